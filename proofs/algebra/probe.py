# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Run the compiled library on an emulated core, and look on at the calls that it makes."""

import ctypes
import threading
from collections.abc import Callable

import unicorn
from unicorn.unicorn_py3.unicorn import UcError

from proofs.algebra.library import SLOT_BYTES, Library
from proofs.obligation import Unproved, require
from tools import machine

# Free RAM, above the stack.
WORKSPACE = machine.STACK_TOP + 0x1000
BUFFERS = machine.STACK_TOP + 0x2000

DETOUR = machine.RETURN + 0x40  # where a watched call returns to, on the way to its caller
NOPS = bytes([0x13, 0, 0, 0]) * 4  # never run, but RISC-V does not decode zeros
MOST_SECONDS = 120  # only so that an endless loop fails rather than hangs

# Called as a routine starts. If it returns a function, that is called as the routine returns, and
# no watcher sees the calls in between.
Watcher = Callable[[], Callable[[], None] | None]


class Probe:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._cpu = machine.boot(library.image)
        self._abi = machine.RISCV if library.image.riscv else machine.ARM
        self._thumb = int(not library.image.riscv)
        self._pending: tuple[int, Callable[[], None]] | None = None
        self._cpu.mem_write(DETOUR, NOPS)
        self._hook(DETOUR, self._resume)

    def watch(self, routine: str, watcher: Watcher) -> None:
        """Must come before the first call, since the emulator keeps what it has translated."""

        def enter() -> None:
            if self._pending is None and (after := watcher()):
                self._pending = self._cpu.reg_read(self._abi.link), after
                self._cpu.reg_write(self._abi.link, DETOUR + self._thumb)

        self._hook(self.library.address(routine), enter)

    def _hook(self, address: int, action: Callable[[], None]) -> None:
        self._cpu.hook_add(unicorn.UC_HOOK_CODE, lambda *_: action(), begin=address, end=address)

    def _resume(self) -> None:
        if self._pending is None:
            raise Unproved("a routine returns twice")
        (link, after), self._pending = self._pending, None
        after()
        self._cpu.reg_write(self._abi.pc, link)

    def call(self, routine: str, *arguments: int | bytes) -> int:
        """Returns the result, as an int. Argument i, if it is bytes, is put at `buffer(i)`."""
        for index, argument in enumerate(arguments):
            if isinstance(argument, bytes):
                self._cpu.mem_write(buffer(index), argument)
            word = buffer(index) if isinstance(argument, bytes) else argument % 2**32
            self._cpu.reg_write(self._abi.arguments[index], word)
        self._cpu.reg_write(self._abi.sp, machine.STACK_TOP)
        self._cpu.reg_write(self._abi.link, machine.RETURN + self._thumb)
        start = self.library.address(routine) + self._thumb
        timer = threading.Timer(MOST_SECONDS, self._cpu.emu_stop)  # The emulator's own one spins.
        timer.start()
        try:
            self._cpu.emu_start(start, machine.RETURN)
        except UcError as error:
            raise Unproved(f"{routine} crashes: {error}") from error
        finally:
            timer.cancel()
        require(self._cpu.reg_read(self._abi.pc) == machine.RETURN, f"{routine} does not return")
        return ctypes.c_int32(self.argument(0)).value

    def abandon(self) -> None:
        """From a watcher: end the outermost call here."""
        self._cpu.reg_write(self._abi.pc, machine.RETURN + self._thumb)

    def argument(self, index: int) -> int:
        """As a routine starts, an argument; as it returns, argument 0 is the result."""
        return int(self._cpu.reg_read(self._abi.arguments[index]))

    def number_in_registers(self) -> int:
        """The number in r4-r11."""
        limbs = map(self._cpu.reg_read, self._abi.preserved)
        return sum(int(limb) << 32 * i for i, limb in enumerate(limbs))

    def read(self, address: int, size: int) -> bytes:
        return bytes(self._cpu.mem_read(address, size))

    def number(self, address: int) -> int:
        """The eight limbs at an address."""
        return int.from_bytes(self.read(address, 32), "little")

    def put(self, address: int, number: int) -> None:
        """Fill a slot."""
        self._cpu.mem_write(address, number.to_bytes(SLOT_BYTES, "little"))


def buffer(index: int) -> int:
    return BUFFERS + 0x100 * index
