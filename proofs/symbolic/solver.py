# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Ask z3 about the linear problem that is left after unwinding.

Each monomial becomes a real number in its range. That forgets constraints and adds none, so
whatever is impossible here is impossible in the routine.
"""

import math
from collections import defaultdict
from collections.abc import Iterator

import z3

from proofs.obligation import Unproved
from proofs.symbolic.ledger import Ledger
from proofs.symbolic.polynomial import Monomial, Poly
from proofs.symbolic.unwind import Unwinding

TIMEOUT_MS = 120_000


def impossible(solver: z3.Solver, *conditions: z3.BoolRef) -> bool:
    """Whether the conditions contradict what `solver` holds. No answer is a failure."""
    solver.set(timeout=TIMEOUT_MS)
    answer = solver.check(*conditions)
    if answer == z3.unknown:
        raise Unproved(f"z3 gave no answer: {solver.reason_unknown()}")
    return bool(answer == z3.unsat)


class Relaxation:
    """The values that a polynomial might take, given the ledger's facts."""

    def __init__(self, ledger: Ledger, poly: Poly) -> None:
        unwinding = Unwinding(ledger, poly)
        facts = [*ledger.facts, *_incoming_carries(ledger, poly)]
        rows = [unwinding.finish(), *(Unwinding(ledger, fact).finish() for fact in facts)]
        self._scale = unwinding.scale
        script = ["(declare-const goal Real)"]
        sums: list[list[str]] = [["0", "0"] for _ in rows]
        for number, (direction, part) in enumerate(_columns(rows).items()):
            least, most = map(_number, ledger.interval(part))
            script += [f"(declare-const c{number} Real)", f"(assert (<= {least} c{number} {most}))"]
            for row, c in direction:
                sums[row].append(f"(* {_number(c)} c{number})")
        goal, *others = (f"(+ {' '.join(terms)})" for terms in sums)
        script += [f"(assert (= goal {goal}))", *(f"(assert (>= {each} 0))" for each in others)]
        self._solver = z3.SimpleSolver()
        self._solver.from_string("\n".join(script))

    def is_at_most(self, limit: int) -> bool:
        return impossible(self._solver, z3.Real("goal") >= (limit + 1) * self._scale)

    def is_at_least(self, limit: int) -> bool:
        return impossible(self._solver, z3.Real("goal") <= (limit - 1) * self._scale)


def _incoming_carries(ledger: Ledger, poly: Poly) -> Iterator[Poly]:
    """If poly is one carry, the ranges of the carries into its sum, which unwinding would blur."""
    variables = poly.variables()
    if len(variables) == 1 and (split := ledger.split_of.get(min(variables))):
        for variable in sorted(split.total.variables()):
            least, most = ledger.ranges[variable]
            if most == least + 1:
                yield from (Poly.variable(variable) - least, most - Poly.variable(variable))


def _columns(rows: list[Poly]) -> dict[tuple[tuple[int, int], ...], Poly]:
    """Merge the monomials that occur in all rows in the same proportions, as a number's limbs do.

    Row i is the sum of c * part, over the entries whose key holds (i, c).
    """
    columns: dict[Monomial, list[tuple[int, int]]] = defaultdict(list)
    for row, poly in enumerate(rows):
        for monomial, c in poly.terms.items():
            columns[monomial].append((row, c))
    parts: dict[tuple[tuple[int, int], ...], dict[Monomial, int]] = defaultdict(dict)
    for monomial, column in columns.items():
        common = math.gcd(*(c for _, c in column)) * (1 if column[0][1] > 0 else -1)
        parts[tuple((row, c // common) for row, c in column)][monomial] = common
    return {direction: Poly(part) for direction, part in parts.items()}


def _number(value: int) -> str:
    return f"{value}.0" if value >= 0 else f"(- {-value}.0)"
