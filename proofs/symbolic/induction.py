# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Follow a loop one round at a time, so that the cases of its rounds add up, and don't multiply.

The proof names the quantities that a round works on, but not where the compiler keeps them.
After a round, each register or word of memory either holds the same quantity in every case, or
the same value in every case, or is forgotten. The next round starts from arbitrary quantities.
"""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from proofs.obligation import Unproved, require
from proofs.symbolic import reason, run
from proofs.symbolic.polynomial import Poly
from proofs.symbolic.processor import Processor
from proofs.symbolic.words import WORD, Word
from tools.cross import RAM

LONGEST_ROUND = 500  # instructions

Place = int  # a register's number, or the address of a word of RAM


@dataclass(frozen=True)
class Case:
    """The quantities before and after a round. The cases of a round must cover all states."""

    before: Mapping[str, Poly]
    after: Mapping[str, Poly]


class Induction:
    def __init__(self, cpu: Processor, places: Mapping[Place, str], inexact: Sequence[str]) -> None:
        """The quantities named in `inexact` are tracked modulo 2^31, the others modulo 2^32."""
        self.cpu, self.places, self.inexact = cpu, dict(places), inexact
        cpu.arithmetic.choose = _refuse

    def resume(self, quantities: Mapping[str, Poly]) -> Processor:
        """The processor at the start of the next round, if the quantities have these values."""
        cpu = self.cpu.fork()
        for place, name in self.places.items():
            _put(cpu, place, Word(quantities[name]))
        return cpu

    def advance(self, cases: Sequence[Case], enough: Callable[[Collection[str]], bool]) -> None:
        """Run all cases in step, until `enough` of the quantities have their next values."""
        cpus = [self.resume(case.before) for case in cases]

        @functools.cache
        def names_of(words: tuple[Word, ...]) -> list[str]:
            """The quantities that a place holds, if it holds one of these words in each case."""
            return [
                name
                for name in cases[0].after
                if all(
                    self._is_quantity(word, name, case.after[name])
                    for word, case in zip(words, cases, strict=True)
                )
            ]

        for _ in range(LONGEST_ROUND):
            for cpu in cpus:
                run.step(cpu)
            require(len({cpu.next for cpu in cpus}) == 1, "a branch depends on the data")
            if cpus[0].next == run.RETURN:
                break
            states = [_state(cpu) for cpu in cpus]
            held = {
                place: tuple(state[place] for state in states)
                for place in states[0]
                if all(place in state for state in states)
            }
            if enough({name for words in held.values() for name in names_of(words)}):
                self._join(cpus, held, {place: names_of(words) for place, words in held.items()})
                return
        raise Unproved("cannot show that a round of the loop does what it should")

    def _is_quantity(self, word: Word, name: str, value: Poly) -> bool:
        modulus = WORD // 2 if name in self.inexact else WORD
        return reason.is_multiple(self.cpu.ledger, word.value - value, modulus)

    def _join(
        self,
        cpus: list[Processor],
        held: Mapping[Place, tuple[Word, ...]],
        names: Mapping[Place, list[str]],
    ) -> None:
        self.cpu, self.places = cpus[0], {}
        first_copy: dict[str, list[Poly]] = {}
        if None in (flags := {_flags(cpu) for cpu in cpus}) or len(flags) > 1:
            self.cpu.forget_flags()
        self.cpu.memory.bytes.clear()
        for place, words in held.items():
            values = [word.value for word in words]
            same = all(value == values[0] for value in values)
            _put(self.cpu, place, words[0] if same else self.cpu.arithmetic.unknown())
            for name in names[place]:
                # Copies of an inexact quantity must agree in the bit that is not tracked.
                if first_copy.setdefault(name, values) == values or name not in self.inexact:
                    self.places[place] = name


def _refuse(_: Sequence[int]) -> int:
    raise Unproved("a mask is not decided by the cases of a round")


def _flags(cpu: Processor) -> tuple[int, int, bool] | None:
    """The flags, if they are all known, as a loop's counter leaves them."""
    result, carry, overflow = cpu.result.value.constant, cpu.carry().constant, cpu.overflow()
    return (
        None if result is None or carry is None or overflow is None else (result, carry, overflow)
    )


def _state(cpu: Processor) -> dict[Place, Word]:
    known = cpu.memory.bytes
    whole = [a for a in known if a % 4 == 0 and all(a + i in known for i in range(4))]
    return dict(enumerate(cpu.registers)) | {address: cpu.memory.load(address) for address in whole}


def _put(cpu: Processor, place: Place, word: Word) -> None:
    if place >= RAM:
        cpu.memory.place(place, word)
    else:
        cpu.write(place, word)
