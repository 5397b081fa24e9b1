# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Prove bounds, equations and congruences about the values on one path."""

from collections.abc import Iterator

from proofs.obligation import require
from proofs.symbolic.ledger import Ledger, Range, Split
from proofs.symbolic.polynomial import ZERO, Poly
from proofs.symbolic.solver import Relaxation
from proofs.symbolic.unwind import Unwinding

FEW = 16  # The solver narrows a range one value at a time, so only a range this small.


def bounds(ledger: Ledger, poly: Poly) -> Range:
    """The best bounds seen at any step of unwinding."""
    least, most = ledger.interval(poly)
    unwinding = Unwinding(ledger, poly)
    for _ in unwinding.steps():
        a, b = unwinding.bounds()
        least, most = max(least, a), min(most, b)
        if least >= most:
            break
    return least, most


def tight_bounds(ledger: Ledger, poly: Poly) -> Range:
    """The same, narrowed by the ledger's facts if few values are left."""
    least, most = bounds(ledger, poly)
    if 0 < most - least < FEW and ledger.facts:
        relaxation = Relaxation(ledger, poly)
        while least < most and relaxation.is_at_most(most - 1):
            most -= 1
        while least < most and relaxation.is_at_least(least + 1):
            least += 1
    return least, most


def is_within(ledger: Ledger, poly: Poly, least: int, most: int) -> bool:
    """Whether least <= poly <= most is proved."""
    a, b = bounds(ledger, poly)
    if least <= a and b <= most:
        return True
    relaxation = Relaxation(ledger, poly)
    return (least <= a or relaxation.is_at_least(least)) and (
        b <= most or relaxation.is_at_most(most)
    )


def is_multiple(ledger: Ledger, poly: Poly, modulus: int) -> bool:
    """Whether poly is proved to be a multiple of `modulus`, term by term."""
    unwinding = Unwinding(ledger, poly, keep_quotients=True)
    coefficients = unwinding.finish().terms.values()
    # The scale is a power of two, so an odd modulus does not notice it.
    divisor = modulus if modulus % 2 else modulus * unwinding.scale
    return not any(c % divisor for c in coefficients)


def is_unreachable(ledger: Ledger) -> bool:
    """Whether the cases taken on this path are proved to contradict one another."""
    return Relaxation(ledger, ZERO).is_at_most(-1)


def has_witness(ledger: Ledger) -> bool:
    """Whether all that the ledger holds is true with every input near 0, or every input near 1.

    This is plain evaluation, so it also refuses contradictions that the solver cannot see.
    """
    return any(_holds_near(ledger, target) for target in (0, 1))


def _holds_near(ledger: Ledger, target: int) -> bool:
    values = [min(max(target, least), most) for least, most in ledger.ranges]
    for split in ledger.splits():
        values[split.high], values[split.low] = divmod(
            split.total.evaluate(values), 1 << split.bits
        )
    return (
        all(fact.evaluate(values) >= 0 for fact in ledger.facts)
        and all(poly.evaluate(values) == values[pinned] for pinned, poly in ledger.pins.items())
        and all(abs(values[u]) + abs(values[v]) <= norm for u, v, norm in ledger.rows)
    )


def cases(ledger: Ledger, mask: Poly, *results: Poly) -> Iterator[Ledger]:
    """A settled ledger for each value that `mask` can take."""
    settle(ledger, mask, *results)
    least, most = tight_bounds(ledger, mask)
    require(most - least < FEW, "cannot show that the final mask has few values")
    for value in range(least, max(least, most) + 1):
        case = ledger.where_equal(mask, value)
        settle(case, *results)
        yield case


def is_zero(ledger: Ledger, poly: Poly) -> bool:
    """Whether poly = 0 is proved, from its lowest word up.

    This succeeds where a routine computes one carry in two ways, and discards a part of each.
    """
    while residue := Unwinding(ledger, poly, keep_quotients=True).finish().terms:
        weight = min(c & -c for c in residue.values())
        lowest = Poly({m: c // weight for m, c in residue.items() if c % (weight << 16)})
        pinned = len(ledger.pins)
        _pin_if_constant(ledger, lowest)
        if len(ledger.pins) == pinned:
            return False
    return True


def settle(ledger: Ledger, *results: Poly) -> None:
    """Pin what the routine discards: carries that are constant, and low words that are 0.

    This only adds proved equations. What it cannot pin stays, and fails the claims it affects.
    """
    used = {
        variable
        for poly in (*results, *(split.total for split in ledger.splits()))
        for variable in poly.variables()
    }
    dropped: set[Split] = set()
    for split in ledger.splits():
        if split.high in ledger.pins or split.low in ledger.pins:
            continue
        if split.high not in used and split.low in used:
            carry = Poly.variable(split.high)
            if not _pin_if_constant(ledger, carry) and not (
                dropped and _pin_if_constant(ledger, _with_partners(ledger, carry, dropped))
            ):
                dropped.add(split)
        elif split.low not in used and is_multiple(ledger, split.total, 1 << split.bits):
            ledger.pin(Poly.variable(split.low), 0)


def _pin_if_constant(ledger: Ledger, poly: Poly) -> bool:
    least, most = tight_bounds(ledger, poly)
    if least >= most:  # If the bounds cross, no input takes this path, and any claim holds.
        ledger.pin(poly, least)
    return least >= most


def _with_partners(ledger: Ledger, carry: Poly, dropped: set[Split]) -> Poly:
    """Guess a constant: `carry` plus earlier dropped carries of the same weight.

    A word that is computed modulo 2^32 may wrap at one step and wrap back at another.
    """
    unwinding = Unwinding(ledger, carry)
    for split in unwinding.steps():
        if split is not None and split in dropped:
            missing = (unwinding.coefficient(split.low) << split.bits) - unwinding.coefficient(
                split.high
            )
            if missing % unwinding.scale == 0:
                unwinding.add(Poly.variable(split.high), missing)
                carry += Poly.variable(split.high) * (missing // unwinding.scale)
    return carry
