# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The state of a Thumb processor whose data is symbolic and whose control flow is concrete."""

from collections.abc import Callable

from proofs.obligation import Unproved
from proofs.symbolic.decode import PC, SP
from proofs.symbolic.memory import STACK_TOP, Memory
from proofs.symbolic.paths import Choose
from proofs.symbolic.words import HALF, Arithmetic, Word
from tools.image import Image


class Processor:
    """Registers and flags start as unknowns, so a proof holds whatever the caller left there."""

    def __init__(self, image: Image, choose: Choose) -> None:
        self.image = image
        self.arithmetic = Arithmetic(choose)
        self.ledger = self.arithmetic.ledger
        self.memory = Memory(image, self.arithmetic)
        self.registers = [self.arithmetic.unknown() for _ in range(PC)]
        self.registers[SP] = Word(STACK_TOP)
        self.address = 0  # of the current instruction
        self.next = 0  # of the one to follow
        self.executed: set[int] = set()
        self.forget_flags()

    def forget_flags(self) -> None:
        self.result = self.arithmetic.unknown()  # N and Z describe this word
        self.carry = self.arithmetic.unknown_bit()
        self.overflow: Callable[[], bool | None] = lambda: None

    def read(self, register: int) -> Word:
        return Word(self.address + 4) if register == PC else self.registers[register]

    def write(self, register: int, word: Word) -> None:
        if register == PC:
            raise Unproved("this way of writing pc is not modelled")
        if register == SP:
            self.memory.move_stack(self.concrete(word, "the stack pointer"))
        self.registers[register] = word

    def branch_exchange(self, word: Word) -> None:
        target = self.concrete(word, "a branch target")
        if not target & 1:
            raise Unproved("Arm state is not modelled")
        self.next = target - 1

    def concrete(self, word: Word, what: str) -> int:
        if (value := self.arithmetic.constant(word)) is None:
            raise Unproved(f"{what} depends on the data")
        return value

    def holds(self, condition: str) -> bool:
        """A condition code, which must be the same for all inputs on this path."""
        if condition in OPPOSITES:
            return not self.holds(OPPOSITES[condition])
        match condition:
            case "eq":
                return self.concrete(self.result, "a branch") == 0
            case "mi":
                return self.concrete(self.result, "a branch") >= HALF
            case "hs":
                return self.concrete(Word(self.carry()), "a branch") == 1
            case "vs":
                if (overflow := self.overflow()) is None:
                    raise Unproved("a branch depends on the data")
                return overflow
            case "hi":
                return self.holds("hs") and self.holds("ne")
            case "ge":
                return self.holds("mi") == self.holds("vs")
            case _:
                return self.holds("ge") and self.holds("ne")


OPPOSITES = {"ne": "eq", "pl": "mi", "lo": "hs", "vc": "vs", "ls": "hi", "lt": "ge", "le": "gt"}
CONDITIONS = (*OPPOSITES, *OPPOSITES.values())
