# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""What a proof is to the runner: a name, and a function that returns or raises `Unproved`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


class Unproved(Exception):
    """A claim is false, or the method could not decide it."""


@dataclass(frozen=True)
class Obligation:
    """One claim. `prove` takes the root of the source tree to read, and may return a remark."""

    name: str
    prove: Callable[[Path], str | None]


def require(condition: object, message: str) -> None:
    """Fail the proof unless `condition` holds. Unlike `assert`, this survives `python -O`."""
    if not condition:
        raise Unproved(message)
