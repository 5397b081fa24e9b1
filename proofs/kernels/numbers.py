# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Multi-limb numbers in a symbolic processor's memory, and claims about them."""

from collections.abc import Sequence

from proofs.obligation import require
from proofs.symbolic import reason
from proofs.symbolic.ledger import Ledger
from proofs.symbolic.polynomial import Poly, from_limbs
from proofs.symbolic.processor import Processor
from proofs.symbolic.words import Word
from tools.cross import RAM

# Buffers for a kernel's arguments. Like a caller's, they are aligned to a word and no better.
Z, X, Y = RAM + 0x1004, RAM + 0x0A08, RAM + 0x170C
LIMBS = 8


def place(cpu: Processor, address: int, limbs: Sequence[Poly | int], size: int = 4) -> None:
    for i, limb in enumerate(limbs):
        cpu.memory.place(address + size * i, Word(limb), size)


def any_number(cpu: Processor, address: int, below: int = 1 << 256) -> list[Poly]:
    """Put an arbitrary number in [0, below) at `address`, and return its limbs."""
    limbs = [cpu.arithmetic.unknown().value for _ in range(LIMBS)]
    if below < 1 << 256:
        cpu.ledger.facts.append(below - 1 - from_limbs(limbs))
    place(cpu, address, limbs)
    return limbs


def allow_output(cpu: Processor, address: int, size: int = 4 * LIMBS) -> None:
    cpu.memory.outputs.append(range(address, address + size))


def number_at(cpu: Processor, address: int, count: int = LIMBS) -> Poly:
    return from_limbs(
        cpu.arithmetic.unsigned(cpu.memory.load(address + 4 * i)) for i in range(count)
    )


def claim_equal(ledger: Ledger, left: Poly, right: Poly | int, claim: str) -> None:
    _claim(ledger, reason.is_zero(ledger, left - right), claim)


def claim_multiple(ledger: Ledger, poly: Poly, modulus: int, claim: str) -> None:
    _claim(ledger, reason.is_multiple(ledger, poly, modulus), claim)


def claim_within(ledger: Ledger, poly: Poly, least: int, most: int, claim: str) -> None:
    _claim(ledger, reason.is_within(ledger, poly, least, most), claim)


def _claim(ledger: Ledger, proved: bool, claim: str) -> None:
    require(proved or reason.is_unreachable(ledger), f"cannot show that {claim}")
