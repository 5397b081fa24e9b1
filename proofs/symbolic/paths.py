# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Case analysis: run a proof once for every sequence of choices that it can make."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from proofs.obligation import require

MOST_PATHS = 256

Result = TypeVar("Result")
Choose = Callable[[Sequence[int]], int]


def explore(attempt: Callable[[Choose], Result]) -> list[Result]:
    """The results of `attempt(choose)` on all paths. `choose(options)` returns one of them."""
    results: list[Result] = []
    waiting: list[list[tuple[Sequence[int], int]]] = [[]]
    script: list[tuple[Sequence[int], int]] = []
    depth = 0

    def choose(options: Sequence[int]) -> int:
        nonlocal depth
        if depth == len(script):
            waiting.extend([*script, (options, other)] for other in options[1:])
            script.append((options, options[0]))
        offered, choice = script[depth]
        require(offered == options, "a replayed path met different choices")
        depth += 1
        return choice

    while waiting:
        require(len(results) < MOST_PATHS, f"more than {MOST_PATHS} cases")
        script, depth = waiting.pop(), 0
        results.append(attempt(choose))
        require(depth == len(script), "a replayed path met fewer choices")
    return results
