# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The 128-bit products under the fast profile's ARMv6-M multiplication and squaring.

Each is proved once. Its callers are then proved with its contract in place of its code.
"""

from dataclasses import dataclass

from proofs.kernels import numbers
from proofs.obligation import require
from proofs.symbolic import reason, run
from proofs.symbolic.decode import LR, SP
from proofs.symbolic.memory import STACK_TOP
from proofs.symbolic.polynomial import Poly, from_limbs
from proofs.symbolic.processor import Processor
from proofs.symbolic.words import Word

UPPER_HALF = (4, 5, 6, 7)


@dataclass(frozen=True)
class HalfProduct:
    """a * b goes to the four words at sp, then r4-r7. All other registers are destroyed."""

    name: str
    a_registers: tuple[int, ...]
    squares: bool  # Otherwise b is the four words at r1, which the output must not overlap.

    def prove(self, cpu: Processor) -> None:
        if not self.squares:
            cpu.write(1, Word(numbers.Y))
            numbers.place(cpu, numbers.Y, [cpu.arithmetic.unknown().value for _ in range(4)])
        expected = self._product(cpu)
        numbers.allow_output(cpu, STACK_TOP, 16)
        run.call(cpu, self.name, preserves=())
        product = numbers.number_at(cpu, STACK_TOP, 4) + _number_in(cpu, UPPER_HALF) * (1 << 128)
        reason.settle(cpu.ledger, product)
        numbers.claim_equal(cpu.ledger, product, expected, "the result is a * b")

    def apply(self, cpu: Processor) -> None:
        """Do what the contract says, to a processor that has just made the call."""
        output = cpu.concrete(cpu.read(SP), "sp")
        if not self.squares:
            require(abs(cpu.concrete(cpu.read(1), "b's address") - output) >= 16, "b is the output")
        rest, words = self._product(cpu), []
        for _ in range(8):
            rest, limb = cpu.ledger.divide(rest, 32)
            words.append(Word(limb))
        cpu.branch_exchange(cpu.read(LR))
        for register in (*range(SP), LR):
            cpu.write(register, cpu.arithmetic.unknown())
        cpu.forget_flags()
        for i, register in enumerate(UPPER_HALF):
            cpu.memory.store(output + 4 * i, words[i])
            cpu.write(register, words[4 + i])

    def _product(self, cpu: Processor) -> Poly:
        a = _number_in(cpu, self.a_registers)
        if self.squares:
            return a * a
        return a * numbers.number_at(cpu, cpu.concrete(cpu.read(1), "b's address"), 4)


def _number_in(cpu: Processor, registers: tuple[int, ...]) -> Poly:
    return from_limbs(cpu.arithmetic.unsigned(cpu.read(register)) for register in registers)


HALF_PRODUCTS = (
    HalfProduct("p256_mul128", (0, 5, 6, 7), squares=False),
    HalfProduct("p256_sqr128", (4, 5, 6, 7), squares=True),
)
