# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Call a routine of the image on a symbolic processor."""

from collections.abc import Callable, Iterable, Mapping

from proofs.obligation import Unproved, require
from proofs.symbolic import thumb
from proofs.symbolic.decode import LR, SP, decode
from proofs.symbolic.memory import STACK_TOP
from proofs.symbolic.processor import Processor
from proofs.symbolic.words import Word
from tools.image import Image

RETURN = 0x100  # the caller's address, where there is no code
MOST_STEPS = 100_000
CALLEE_SAVED = range(4, 12)

# By entry address: a proved contract, to be applied in place of running a subroutine.
Summaries = Mapping[int, Callable[[Processor], None]]


def address_of(image: Image, name: str) -> int:
    require(name in image.symbols, f"the object has no symbol {name}")
    return image.symbols[name] & ~1


def step(cpu: Processor) -> None:
    instruction = decode(cpu.image, cpu.next)
    cpu.executed.add(instruction.address)
    try:
        thumb.execute(cpu, instruction)
    except Unproved as reason:
        name = cpu.image.routine_at(instruction.address)
        offset = instruction.address - address_of(cpu.image, name)
        raise Unproved(f"{name}+{offset:#x}, `{instruction.text}`: {reason}") from None


def run_until(cpu: Processor, stops: Iterable[int], summaries: Summaries | None = None) -> None:
    """Execute one instruction or more, until the next is at one of the addresses `stops`."""
    stops = set(stops)
    for _ in range(MOST_STEPS):
        step(cpu)
        if summaries and cpu.next in summaries:
            summaries[cpu.next](cpu)
        if cpu.next in stops:
            return
    raise Unproved(f"still running after {MOST_STEPS} instructions")


def enter(cpu: Processor, name: str, *arguments: Word | int) -> None:
    """Prepare a call with up to four arguments."""
    require(len(arguments) <= 4, "arguments on the stack are not modelled")
    for register, argument in enumerate(arguments):
        cpu.write(register, argument if isinstance(argument, Word) else Word(argument))
    cpu.write(LR, Word(RETURN | 1))
    cpu.next = address_of(cpu.image, name)


def call(
    cpu: Processor,
    name: str,
    *arguments: Word | int,
    preserves: Iterable[int] = CALLEE_SAVED,
    summaries: Summaries | None = None,
) -> None:
    """Run a routine to its return, and check that it restores sp and the registers it must."""
    enter(cpu, name, *arguments)
    saved = {register: cpu.registers[register] for register in preserves}
    run_until(cpu, [RETURN], summaries)
    require(cpu.concrete(cpu.registers[SP], "sp") == STACK_TOP, "sp is not restored")
    for register, word in saved.items():
        require(cpu.registers[register] is word, f"r{register} is not restored")
