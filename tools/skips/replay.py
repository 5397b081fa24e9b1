# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Replay one call many times, each with one execution of one instruction turned into a NOP.

Each instruction is skipped at its first execution, its last, and some drawn between; near the
call's end, where verdicts form, at its last few. So this samples: it gives evidence, not proof.
"""

import ctypes
import functools
import mmap
import random
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from unicorn.unicorn_py3.unicorn import UcError

from tools.cross import CODE, RAM, STUBS, Fault
from tools.emulator import FLASH_SIZE, PAINT, RAM_SIZE, STACK_TOP, Emulator
from tools.image import Image
from tools.machine import Argument, Out

HOOKS = Path(__file__).with_name("hooks.c")
NOP = {2: bytes.fromhex("00bf"), 4: bytes.fromhex("aff30080")}
TRAP = b"\xde"  # fills unused flash, or a wild jump would slide through zeros to RETURN
RETURN = FLASH_SIZE - 0x2B6  # not a round number, which a wild jump could find among the data
TAIL_BLOCKS, TAIL_VISITS = 2000, 8
MOST_BLOCKS = 30_000_000
BUFFERS, BUFFER_SIZE = STACK_TOP + 0x1000, 0x1000  # each argument has its own, the first at BUFFERS
# The word that the caller left in registers and RAM, which a skipped move or store lets through.
PAINTED = 0xA5A5A5A5  # no valid address, length or status
STATES = {"painted": PAINTED, "zeroed": 0}  # zero is a length, and the status of success
# For a call whose first argument is an output. A loop leaves its pointer past the bytes it read.
POINTING = {"pointing at the output": BUFFERS, "pointing past the output": BUFFERS + 64}


class Meter(ctypes.Structure):
    """Mirrors `meter` in hooks.c."""

    _fields_ = (
        ("log", ctypes.POINTER(ctypes.c_uint64)),
        *((field, ctypes.c_uint64) for field in ("blocks", "limit", "ram")),
    )


class Outcome(NamedTuple):
    """How a call ended."""

    status: int | None  # as an unsigned word; None if the call did not return
    outputs: tuple[bytes, ...]  # even after a crash or a hang
    reached_goal: bool
    moved_stack: bool  # if so, a caller would look for its variables in the wrong place
    overran: bool  # whether the memory on either side of an output has changed


@functools.lru_cache(maxsize=1)  # a call takes the same path from every state
def _visits(log: bytes) -> dict[int, list[int]]:
    """For each block in a log, the positions at which it ran."""
    visits = defaultdict[int, list[int]](list)
    for index, block in enumerate(memoryview(log).cast("Q")):
        visits[block].append(index)
    return visits


class Replay:
    def __init__(
        self,
        image: Image,
        function: str,
        *args: Argument,
        memory: Mapping[int, bytes] | None = None,
        goal: int | None = None,
        stale: int = PAINTED,
    ) -> None:
        """Make the call once, with up to four arguments as for Machine.call, and set `outcome`.

        `memory` holds more contents of flash or RAM, by address. A run also ends at the address
        `goal`, such as the entry of what a bootloader starts. `stale` is the word that fills the
        rest of RAM, and each register that holds no argument.
        """
        self.image, self._emulator = image, Emulator(image)
        self._cpu, self._abi, self._meter = self._emulator.cpu, self._emulator.abi, Meter(ram=RAM)
        self._goal = None if goal is None else goal & ~1
        self._cpu.mem_write(0, TRAP * FLASH_SIZE)
        self._filler = stale.to_bytes(4, "little")
        self._cpu.mem_write(RAM, self._filler * (RAM_SIZE // 4))
        for address, data in (*image.sections.values(), *(memory or {}).items()):
            self._cpu.mem_write(address, data)
        self._outputs: list[tuple[int, int]] = []
        words = [self._place(index, arg) for index, arg in enumerate(args)]
        scratch = [*self._abi.arguments[1:], *self._abi.temporaries]
        registers = dict.fromkeys((*scratch, *self._abi.preserved), stale)
        registers |= dict(zip(self._abi.arguments[: len(words)], words, strict=True))
        registers |= {self._abi.sp: STACK_TOP, self._abi.link: RETURN | 1}
        self._set(registers | {self._abi.pc: image.symbols[function]})
        # The caller's scratch registers are overwritten long before a clearing of the stack starts.
        # What that finds in them is up to the compiler, so they are made stale again there.
        for name, address in image.symbols.items():
            if name.startswith("p256_internal_clear_"):
                self._emulator.hook(address & ~1, lambda: self._set(dict.fromkeys(scratch, stale)))
        self._emulator.attach(HOOKS, self._meter)
        if self._goal is not None:
            self._emulator.hook(self._goal, self._cpu.emu_stop)

        self._start = self._save()
        pages = mmap.mmap(-1, 8 * MOST_BLOCKS)  # which cost nothing until they are written
        self._meter.log = (ctypes.c_uint64 * MOST_BLOCKS).from_buffer(pages)
        outcome = self._run(MOST_BLOCKS)
        self._meter.log = None
        if outcome.status is None and not outcome.reached_goal:
            raise Fault(f"{function} crashed or hung with no skip")
        self.outcome, self._blocks = outcome, memoryview(pages).cast("Q")[: self._meter.blocks]

    @property
    def length(self) -> int:
        """How many blocks of instructions the call ran."""
        return len(self._blocks)

    def skips(
        self,
        limit: int,
        samples: int = 1,
        one_in: int = 1,
        always: Container[str] = (),
        at_the_end: Container[str] = (),
    ) -> Iterator[tuple[int, Outcome]]:
        """The address of each skip, and what came of it within `limit` blocks.

        `samples` executions of each instruction are drawn, beside its first and last. `one_in`
        thins them all out, but for those in the routines named in `always`, and near the call's
        end for those in the routines named in `at_the_end`.
        """
        here, position = self._start, 0
        for index in self._choose(samples, one_in, always, at_the_end):
            size, start = divmod(self._blocks[index], 1 << 32)
            self._restore(here)
            self._translate(start)
            self._run(index - position)
            if self._cpu.reg_read(self._abi.pc) != start:
                raise Fault(f"the replay missed the block at {start:#x}")
            here, position = self._save(), index
            for insn in self.image.decode(start, size):
                self._restore(here)
                self._patch(insn.address, NOP[insn.size])
                self._translate(start)
                outcome = self._run(1)
                self._patch(insn.address, bytes(insn.bytes))
                yield insn.address, outcome if self._ended else self._run(limit)
        self._restore(here)
        if self._run(self.length + 1) != self.outcome:
            raise Fault("a skip outlived its trial")

    def ram(self) -> bytes:
        """As the latest trial left it, or before any trial as the call with no skip did."""
        return self._emulator.read(RAM, RAM_SIZE)

    def place(self, address: int) -> str:
        name = self.image.routine_at(address)
        start = max(at for at in self.image.routines if at <= address)
        return f"{name}+{address - start:#x}"

    def _place(self, index: int, arg: Argument) -> int:
        """The word to pass. Buffers are aligned, or a stray store of words would only crash."""
        if isinstance(arg, int):
            return arg
        address = BUFFERS + index * BUFFER_SIZE
        self._cpu.mem_write(
            address, arg.initial.ljust(arg.size, PAINT) if isinstance(arg, Out) else arg
        )
        if isinstance(arg, Out):
            self._outputs.append((address, arg.size))
        return address

    def _set(self, registers: Mapping[int, int]) -> None:
        for register, value in registers.items():
            self._cpu.reg_write(register, value)

    def _choose(
        self, samples: int, one_in: int, always: Container[str], at_the_end: Container[str]
    ) -> list[int]:
        rng, chosen, tail = random.Random(0), set[int](), self.length - TAIL_BLOCKS
        for block, indices in _visits(self._blocks.tobytes()).items():
            if (address := block % 2**32) < CODE or address == self._goal:
                continue
            between = indices[1:-1]
            drawn = [indices[0], indices[-1], *rng.sample(between, min(samples, len(between)))]
            drawn += [i for i in indices[-TAIL_VISITS:] if i >= tail]
            routine = self.image.routine_at(address)
            for index in sorted(set(drawn)):
                kept = routine in always or (routine in at_the_end and index >= tail)
                if kept or rng.randrange(one_in) == 0:
                    chosen.add(index)
        return sorted(chosen)

    def _run(self, blocks: int) -> Outcome:
        self._meter.blocks, self._meter.limit, crashed = 0, blocks, False
        try:
            self._cpu.emu_start(self._cpu.reg_read(self._abi.pc) | 1, RETURN)
        except UcError:
            crashed = True
        pc = self._cpu.reg_read(self._abi.pc)
        self._ended = crashed or pc in (RETURN, self._goal)
        borders = (at for start, size in self._outputs for at in (start - 4, start + size))
        return Outcome(
            status=self._emulator.argument(0) if pc == RETURN and not crashed else None,
            outputs=tuple(self._emulator.read(*each) for each in self._outputs),
            reached_goal=pc == self._goal,
            overran=any(self._emulator.read(at, 4) != self._filler for at in borders),
            moved_stack=self._cpu.reg_read(self._abi.sp) != STACK_TOP,
        )

    def _patch(self, address: int, code: bytes) -> None:
        self._cpu.mem_write(address, code)
        self._cpu.ctl_remove_cache(address, address + len(code))

    def _translate(self, start: int) -> None:
        """Unicorn cannot stop at a block translated just after an IT block. So a stub is first."""
        for address in (STUBS, start):
            self._cpu.ctl_remove_cache(address, address + 2)
            self._cpu.ctl_request_cache(address)

    def _save(self) -> tuple[Any, bytes]:
        return self._cpu.context_save(), self.ram()

    def _restore(self, state: tuple[Any, bytes]) -> None:
        self._cpu.context_restore(state[0])
        self._cpu.mem_write(RAM, state[1])
