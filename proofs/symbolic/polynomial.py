# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Sparse polynomials with integer coefficients, in variables that are numbered from 0."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

Monomial = tuple[int, ...]  # its variables in rising order, with repeats; () is the constant 1


class Poly:
    """An immutable polynomial. `terms` holds no zero coefficient."""

    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[Monomial, int]) -> None:
        self.terms = {monomial: c for monomial, c in terms.items() if c}

    @staticmethod
    def of(value: Poly | int) -> Poly:
        return value if isinstance(value, Poly) else Poly({(): value})

    @staticmethod
    def variable(number: int) -> Poly:
        return Poly({(number,): 1})

    @property
    def constant(self) -> int | None:
        """The value, if no variable occurs."""
        return None if any(self.terms) else self.terms.get((), 0)

    def variables(self) -> set[int]:
        return {variable for monomial in self.terms for variable in monomial}

    def partition(self, divisor: int) -> tuple[Poly, Poly]:
        """(q, r) with self = divisor * q + r, where r keeps the terms that do not divide."""
        return (
            Poly({m: c // divisor for m, c in self.terms.items() if not c % divisor}),
            Poly({m: c for m, c in self.terms.items() if c % divisor}),
        )

    def factor_out(self, variable: int) -> tuple[Poly, Poly]:
        """(q, r) with self = variable * q + r, where r does not hold the variable."""
        quotient, rest = {}, {}
        for monomial, c in self.terms.items():
            if variable in monomial:
                at = monomial.index(variable)
                quotient[monomial[:at] + monomial[at + 1 :]] = c
            else:
                rest[monomial] = c
        return Poly(quotient), Poly(rest)

    def substitute(self, values: Mapping[int, Poly]) -> Poly:
        """Replace the variables in `values`, all at once."""
        terms: dict[Monomial, int] = {}
        for monomial, coefficient in self.terms.items():
            product = Poly({tuple(v for v in monomial if v not in values): coefficient})
            for variable in monomial:
                if variable in values:
                    product *= values[variable]
            for m, c in product.terms.items():
                terms[m] = terms.get(m, 0) + c
        return Poly(terms)

    def evaluate(self, values: Sequence[int]) -> int:
        total = 0
        for monomial, term in self.terms.items():
            for variable in monomial:
                term *= values[variable]
            total += term
        return total

    def __add__(self, other: Poly | int) -> Poly:
        terms = dict(self.terms)
        for monomial, c in Poly.of(other).terms.items():
            terms[monomial] = terms.get(monomial, 0) + c
        return Poly(terms)

    def __mul__(self, other: Poly | int) -> Poly:
        if isinstance(other, int):
            return Poly({monomial: c * other for monomial, c in self.terms.items()})
        terms: dict[Monomial, int] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                monomial = tuple(sorted(left + right))
                terms[monomial] = terms.get(monomial, 0) + a * b
        return Poly(terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Poly | int) -> Poly:
        return self + -other

    def __rsub__(self, other: int) -> Poly:
        return -self + other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __repr__(self) -> str:
        terms = ("*".join([hex(c), *(f"v{v}" for v in m)]) for m, c in self.terms.items())
        return " + ".join(terms) or "0"


ZERO = Poly({})


def from_limbs(limbs: Iterable[Poly], bits: int = 32) -> Poly:
    """The number with these little-endian limbs."""
    return sum((limb * (1 << bits * i) for i, limb in enumerate(limbs)), ZERO)
