# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""A scalar multiplication as moves in the group, and the scalars for which an addition fails.

Q is the running sum, and a table's digit is the sum of +-2^t over its teeth t. Every formula is
right unless it adds Q to +-Q or to infinity. No digit is 0 modulo n, so infinity first arises from
such a sum. Hence a scalar fails exactly if, in some addition, the sum or the difference of the two
multipliers is 0 modulo n. Both are linear in the signs, and signs.py finds all their roots.
"""

import enum
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from proofs.algebra import signs
from proofs.algebra.signs import Form, Signs
from proofs.obligation import require

Teeth = tuple[int, ...]


class Kind(enum.Enum):
    START = "Q = a digit's point"
    DOUBLE = "Q = 2Q"
    ADD = "Q = Q + a digit's point"
    ADD_AGAIN = "Q = Q + what Q was before the last addition"


class Move(NamedTuple):
    kind: Kind
    table: int | None = None  # that of the digit, for START and ADD


def digits_of(teeth: Teeth) -> list[int]:
    """All the digits of a table. Bit i of the index is set if the sign of tooth i is +1."""
    return [
        sum((2 * (index >> i & 1) - 1) << t for i, t in enumerate(teeth))
        for index in range(1 << len(teeth))
    ]


def combine(left: Form, right: Form, sign: int = 1) -> Form:
    return {i: left.get(i, 0) + sign * right.get(i, 0) for i in {*left, *right}}


def follow(moves: Sequence[Move], digits: Sequence[Form]) -> tuple[Form, list[tuple[Form, Form]]]:
    """The last Q and the operands of each addition, given a linear form for each digit."""
    q: Form = {}
    additions: list[tuple[Form, Form]] = []
    remaining = iter(digits)
    for kind, _ in moves:
        if kind is Kind.START:
            q = next(remaining)
        elif kind is Kind.DOUBLE:
            q = combine(q, q)
        else:
            additions.append((q, next(remaining) if kind is Kind.ADD else additions[-1][0]))
            q = combine(*additions[-1])
    return q, additions


@dataclass(frozen=True)
class Plan:
    moves: tuple[Move, ...]
    tables: tuple[Teeth, ...]
    multiples: tuple[int, int]  # k' = k + multiples[k % 2] n

    @functools.cached_property
    def lookups(self) -> list[Teeth]:
        """The teeth of each digit, in the order of use."""
        return [self.tables[move.table] for move in self.moves if move.table is not None]

    @functools.cached_property
    def weights(self) -> list[int]:
        """The result is the sum of each digit times its weight."""
        result, _ = follow(self.moves, [{j: 1} for j in range(len(self.lookups))])
        return [result.get(j, 0) for j in range(len(self.lookups))]

    @functools.cached_property
    def places(self) -> list[list[int]]:
        """For each digit, the i of the s(i) at each tooth."""
        pairs = zip(self.weights, self.lookups, strict=True)
        powers = [[weight << t for t in teeth] for weight, teeth in pairs]
        every = sorted(itertools.chain(*powers))
        require(
            every == [1 << i for i in range(len(every))],
            "the moves do not count each sign s(i) once, with the weight 2^i",
        )
        return [[power.bit_length() - 1 for power in each] for each in powers]

    @property
    def length(self) -> int:
        return sum(map(len, self.places))

    def recode(self, k: int, n: int) -> int:
        return k + self.multiples[k % 2] * n

    def indices(self, k: int, n: int) -> list[int]:
        """Where each of a scalar's digits stands in `digits_of` its table."""
        bits = self.recode(k, n) + (1 << self.length) >> 1
        return [sum((bits >> at & 1) << i for i, at in enumerate(each)) for each in self.places]

    def scalars_with(self, given: Signs, n: int) -> Iterator[int]:
        """Every k in [1, n-1] whose k' has the given signs."""
        for parity, multiple in enumerate(self.multiples):
            allowed = range(multiple * n + 1, multiple * n + n)
            require((parity + multiple * n) % 2, "the recoded scalar is not odd")
            require(max(-allowed[0], allowed[-1]) >> self.length == 0, "k' has too few signs")
            yield from (k % n for k in signs.completions(given, self.length, allowed))

    def exceptions(self, n: int) -> Iterator[tuple[int, int]]:
        """Every k in [1, n-1] that meets an exception, with the number of the addition."""
        require(all(d % n for teeth in self.tables for d in digits_of(teeth)), "a digit is 0")
        digits = [
            {at: 1 << t for at, t in zip(places, teeth, strict=True)}
            for places, teeth in zip(self.places, self.lookups, strict=True)
        ]
        for number, (q, t) in enumerate(follow(self.moves, digits)[1], 1):
            for sign in (1, -1):
                for root in signs.roots(combine(q, t, sign), n):
                    yield from ((k, number) for k in self.scalars_with(root, n))

    @property
    def steps(self) -> int:
        """A step takes one digit from each table."""
        return len(self.lookups) // len(self.tables)

    def shortened(self, steps: int) -> "Plan":
        """The same plan with only its first steps, and a comb's teeth drawn together to match."""
        uses = [at for at, move in enumerate(self.moves) if move.table == 0]
        end = len(self.moves) - (self.steps - steps) * (uses[-1] - uses[-2])
        shift = self.weights[-1 - len(self.tables)].bit_length() - 1  # bits from step to step
        old, new = shift * self.steps, shift * steps
        tables = tuple(tuple(t // old * new + t % old for t in teeth) for teeth in self.tables)
        return replace(self, moves=self.moves[:end], tables=tables)
