# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""No scalar in [1, n-1] makes an addition of the window or the comb fail.

The plan is read from the compiled code, not from the comments, whose arguments this replaces by a
search that misses nothing. The moves are the same for every scalar, as consttime.sh checks. That
the digits are the plan's is checked for every digit that can occur at every place, with the other
digits at random.
"""

import functools
import itertools
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import p256
from p256 import N
from proofs.algebra.library import Library, library
from proofs.algebra.moves import Tracer, Walk, entries_of, tables_of
from proofs.algebra.plan import Plan, digits_of
from proofs.algebra.probe import buffer
from proofs.obligation import require
from tools import cross

METHODS = ("window", "comb")
PEER = p256.public_key(random.Random(0).randrange(1, N))


class Multiplication:
    """The compiled window, by way of ECDH, or the comb, by way of deriving a public key."""

    def __init__(self, lib: Library, method: str) -> None:
        self._tracer, self._comb = Tracer(lib), method == "comb"
        self._point, tables = p256.G if self._comb else PEER, tables_of(lib, method)
        self._entries = entries_of(tables, self._point)
        # Any two scalars would do that are even and odd, and meet no exception.
        samples = N // 4 * 2, N // 6 * 2 + 1
        walks = [self._run(k) for k in samples]
        self.plan = Plan(walks[0].moves, tables, (0, 0))
        even, odd = (self._recoded(walk) // N for walk in walks)
        self.plan = replace(self.plan, multiples=(even, odd))

    def _run(self, k: int) -> Walk[int]:
        if self._comb:
            status = self._tracer.run(cross.PUBLIC_FROM_PRIVATE, bytes(64), p256.pack(k))
        else:
            status = self._tracer.run(cross.ECDH, bytes(32), p256.pack(k), p256.pack(*PEER))
        require(status == 0, f"k = {k:#x} is refused")
        walk = self._tracer.walk(self._entries)
        expected = p256.pack(*walk.result)[: 64 if self._comb else 32]
        output = self._tracer.probe.read(buffer(0), len(expected))
        require(output == expected, "the output is not the last Q")
        return walk

    def _recoded(self, walk: Walk[int]) -> int:
        require(walk.moves == self.plan.moves, "the moves depend on the scalar")
        return sum(w * d for w, d in zip(self.plan.weights, walk.digits, strict=True))

    def check(self, k: int) -> None:
        """The code follows the plan for this scalar. Equal sums mean equal digits."""
        walk = self._run(k)
        require(self._recoded(walk) == self.plan.recode(k, N), f"k = {k:#x} gets wrong digits")
        require(walk.result == p256.multiply(k, self._point), f"k = {k:#x} gets a wrong result")


@functools.cache
def compiled(root: Path, profile: str, method: str) -> Multiplication:
    return Multiplication(library(root, profile), method)


def covering_scalars(plan: Plan) -> Iterator[int]:
    """Scalars that between them put each digit at each place, if any scalar does."""
    rng = random.Random(0)
    wanted = [rng.sample(range(count := len(digits_of(teeth))), count) for teeth in plan.lookups]
    while any(wanted):
        # Greedily: a digit that is impossible even on its own is dropped.
        given: dict[int, int] = {}
        k = None
        for places, indices in zip(plan.places, wanted, strict=True):
            for index in list(indices):
                more = {at: 2 * (index >> i & 1) - 1 for i, at in enumerate(places)}
                found = next(plan.scalars_with(given | more, N), None)
                if found or not any(plan.scalars_with(more, N)):
                    indices.remove(index)
                if found:
                    given, k = given | more, found
                    break
        if k:
            yield k


def prove(root: Path, profile: str, method: str) -> str:
    code = compiled(root, profile, method)
    plan = code.plan
    for k, addition in itertools.islice(plan.exceptions(N), 1):
        require(False, f"addition {addition} fails for k = {k:#x}")
    scalars = [1, 2, N - 2, N - 1, *covering_scalars(plan)]
    for k in scalars:
        code.check(k)
    return f"{len(plan.moves)} moves on {plan.length} signs, followed in {len(scalars)} runs"
