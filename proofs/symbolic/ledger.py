# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The variables of one path through a routine, and all that is known about them.

A variable is an input, or one half of a split: total = 2^bits * high + low, with low in
[0, 2^bits). Every carry, shift and truncation is such a split, so the record is exact.
"""

import copy
from collections.abc import Iterator
from dataclasses import dataclass

from proofs.obligation import require
from proofs.symbolic.polynomial import Monomial, Poly

Range = tuple[int, int]  # both ends included


@dataclass(frozen=True)
class Split:
    """total = 2^bits * high + low. The two variables are later than any in `total`."""

    total: Poly
    bits: int
    high: int
    low: int

    def identity(self) -> Poly:
        """A polynomial whose value is 0."""
        return self.total - Poly({(self.high,): 1 << self.bits, (self.low,): 1})


class Ledger:
    def __init__(self) -> None:
        self.ranges: list[Range] = []
        self.split_of: dict[int, Split] = {}  # by either of its variables
        self.pins: dict[int, Poly] = {}  # variable = a polynomial in earlier variables
        self.facts: list[Poly] = []  # each is at least 0
        self.rows: list[tuple[int, int, int]] = []  # (u, v, norm): |u| + |v| <= norm
        self._splits: dict[tuple[Poly, int], Split] = {}
        self._signs: dict[Poly, Poly] = {}
        self._monomial_ranges: dict[Monomial, Range] = {}

    def splits(self) -> Iterator[Split]:
        """Oldest first."""
        return iter(self._splits.values())

    def fresh(self, least: int, most: int) -> Poly:
        """A new variable, about which only its range is known."""
        require(least <= most, "a variable's range is empty")
        self.ranges.append((least, most))
        return Poly.variable(len(self.ranges) - 1)

    def fresh_row(self, norm: int) -> tuple[Poly, Poly]:
        """Two new variables whose sizes add up to `norm` or less."""
        self.rows.append((len(self.ranges), len(self.ranges) + 1, norm))
        return self.fresh(-norm, norm), self.fresh(-norm, norm)

    def monomial_range(self, monomial: Monomial) -> Range:
        if (known := self._monomial_ranges.get(monomial)) is None:
            known = 1, 1
            for variable in monomial:
                corners = [a * b for a in known for b in self.ranges[variable]]
                known = min(corners), max(corners)
            self._monomial_ranges[monomial] = known
        return known

    def interval(self, poly: Poly) -> Range:
        """Bounds that treat the terms as independent of each other, except for `rows`."""
        least, most = self._box(poly)
        for u, v, norm in self.rows:
            if {u, v} <= poly.variables():
                a, rest = poly.factor_out(u)
                b, rest = rest.factor_out(v)
                size = norm * max(map(abs, (*self._box(a), *self._box(b))))  # of u a + v b
                others = self._box(rest)
                least, most = max(least, others[0] - size), min(most, others[1] + size)
        return least, most

    def _box(self, poly: Poly) -> Range:
        least = most = 0
        for monomial, c in poly.terms.items():
            a, b = self.monomial_range(monomial)
            least += c * (a if c > 0 else b)
            most += c * (b if c > 0 else a)
        return least, most

    def simplify(self, poly: Poly) -> Poly:
        """The same value, with no pinned variable."""
        while self.pins and not self.pins.keys().isdisjoint(poly.variables()):
            poly = poly.substitute(self.pins)
        return poly

    def pin(self, poly: Poly, value: int) -> None:
        """Record that poly = value, by solving for its last variable if that is possible."""
        zero, last = self._in_free_variables(poly - value)
        sign = zero.terms.get((last,), 0)
        rest = zero - Poly({(last,): sign})
        if abs(sign) == 1 and last not in rest.variables():
            self.pins[last] = rest * -sign

    def assume_equal(self, poly: Poly, value: int) -> None:
        """Restrict this path to poly = value."""
        zero, last = self._in_free_variables(poly - value)
        self.facts += [zero, -zero]
        # Pinning makes a variable vanish from later bounds, so restate the ranges that go with it.
        split = self.split_of.get(last)
        for variable in sorted({last, split.low if split else last} - {-1}):
            least, most = self.ranges[variable]
            self.facts += [Poly.variable(variable) - least, most - Poly.variable(variable)]
        self.pin(zero, 0)
        for later in self.splits():
            if later.high > last and (total := self.simplify(later.total).constant) is not None:
                halves = map(Poly.of, divmod(total, 1 << later.bits))
                self.pins.update(zip((later.high, later.low), halves, strict=True))

    def where_equal(self, poly: Poly, value: int) -> "Ledger":
        """A view restricted to poly = value. Neither ledger may be given new variables."""
        case = copy.copy(self)
        case.pins, case.facts = dict(self.pins), list(self.facts)
        case.assume_equal(poly, value)
        return case

    def _in_free_variables(self, poly: Poly) -> tuple[Poly, int]:
        """The same value, and its last variable (or -1), which no pin determines."""
        while True:
            poly = self.simplify(poly)
            last = max(poly.variables(), default=-1)
            split = self.split_of.get(last)
            if split is None or split.high not in self.pins:
                return poly, last
            poly = poly.substitute({last: Poly.variable(last) + split.identity()})

    def divide(self, total: Poly, bits: int) -> tuple[Poly, Poly]:
        """floor(total / 2^bits), and the remainder. Equal requests get the same variables."""
        unit = 1 << bits
        total = self.simplify(total)
        quotient, rest = (total - total.terms.get((), 0) % unit).partition(unit)
        rest += total.terms.get((), 0) % unit
        high, low = self._divide(rest, bits)
        return quotient + high, low

    def _divide(self, total: Poly, bits: int) -> tuple[Poly, Poly]:
        least, most = self.interval(total)
        if least >> bits == most >> bits:
            return Poly.of(least >> bits), total - (least >> bits << bits)
        if (known := self._interpolate(total, bits) or self._peel(total, bits)) is not None:
            return known
        if (total, bits) not in self._splits:
            self._add_split(total, bits, least >> bits, most >> bits)
        split = self._splits[total, bits]
        return self.simplify(Poly.variable(split.high)), Poly.variable(split.low)

    def _interpolate(self, total: Poly, bits: int) -> tuple[Poly, Poly] | None:
        """Any function of a variable with two values is linear in it."""
        variable, *others = total.variables()
        least, most = self.ranges[variable]
        if others or most != least + 1:
            return None
        first, second = (
            total.substitute({variable: Poly.of(value)}).evaluate([]) >> bits
            for value in (least, most)
        )
        high = (Poly.variable(variable) - least) * (second - first) + first
        return high, total - high * (1 << bits)

    def _peel(self, total: Poly, bits: int) -> tuple[Poly, Poly] | None:
        """If total = 2^shift * upper + lower with lower in [0, 2^shift), divide `upper` alone."""
        shifts = {(c & -c).bit_length() - 1 for m, c in total.terms.items() if m}
        for shift in sorted(shifts - {0}, reverse=True):
            upper, lower = total.partition(1 << shift)
            least, most = self.interval(lower)
            if (spill := least >> shift) == most >> shift:
                high, low = self.divide(upper + spill, bits - shift)
                return high, low * (1 << shift) + lower - (spill << shift)
        return None

    def _add_split(self, total: Poly, bits: int, least: int, most: int) -> None:
        high = self.fresh(least, most)
        self.fresh(0, (1 << bits) - 1)
        split = Split(total, bits, high=len(self.ranges) - 2, low=len(self.ranges) - 1)
        self._splits[total, bits] = self.split_of[split.high] = self.split_of[split.low] = split
        if most == least + 1:
            # The quotient only tells whether total < 2^bits * most. Splits at other widths that
            # make the same comparison, such as the sign and the wrap of a small word, share it.
            comparison, negative = total - (most << bits), most - high
            if comparison in self._signs:
                self.pin(negative - self._signs[comparison], 0)
            else:
                self._signs[comparison] = negative
