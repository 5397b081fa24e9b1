# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The builds of the library that the measuring tools report on, and the options that pick them."""

import argparse
import functools
import itertools
import shlex
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tools import cross
from tools.cross import CORES, HELPERS, OPERATIONS, PROFILES, Core, Fault

FUNCTIONS = OPERATIONS + HELPERS
SHORT_NAMES = dict(
    zip(
        FUNCTIONS,
        ("keygen", "ECDH", "sign", "verify", "check pub", "check priv", "derive pub"),
        strict=True,
    )
)


@dataclass(frozen=True)
class Build:
    core_name: str
    profile: str = "default"
    cc: str = "gcc"
    flags: str = "-Os"

    @property
    def core(self) -> Core:
        return CORES[self.core_name]

    def image(self, keep: Iterable[str] = OPERATIONS) -> Path:
        """The functions in `keep` and what they reach. The library is compiled once per build."""
        return cross.link(self.core, [_object(self)], keep)

    def __str__(self) -> str:
        return f"{self.core_name} {self.profile} {self.cc} {self.flags}"


@functools.cache
def _object(build: Build) -> Path:
    flags = [*shlex.split(build.flags), *PROFILES[build.profile]]
    return cross.compile_object(build.core, build.cc, flags)


def _list_of(choices: Iterable[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = text.split(",")
        if unknown := [name for name in names if name not in choices]:
            raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not in {','.join(choices)}")
        return names

    return parse


def run_tool(
    name: str, summary: str | None, report: Callable[[list[Build]], None], cores: str, cc: str
) -> None:
    """Call `report` on the builds that the command line picks. A fault ends the process."""
    parser = argparse.ArgumentParser(
        name, description=summary, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--core", type=_list_of(CORES), default=cores, help=",".join(CORES))
    parser.add_argument(
        "--profile", type=_list_of(PROFILES), default=",".join(PROFILES), help="one or both"
    )
    parser.add_argument("--cc", default=cc, help="gcc or Clang commands, comma-separated")
    parser.add_argument("--flags", default="-Os", help="as in --flags='-O2 -DP256_NO_ASM'")
    options = parser.parse_args()
    picked = itertools.product(options.profile, options.core, options.cc.split(","))
    try:
        report([Build(core, profile, cc, options.flags) for profile, core, cc in picked])
    except Fault as fault:
        sys.exit(f"{name}: {fault}")
