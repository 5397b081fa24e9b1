# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""A linked image on an emulated core. All that measures, audits or probes a call starts here."""

import ctypes
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import unicorn
from unicorn import arm_const as arm
from unicorn import riscv_const as rv
from unicorn.unicorn_py3.unicorn import Uc, UcError

from tools.cross import RAM, Fault, shell, workdir
from tools.image import Image

FLASH_SIZE, RETURN = 0x40000, 0x100
RAM_SIZE, STACK_TOP, STACK_SIZE = 0x18000, RAM + 0x8000, 0x4000
PAINT = b"\xa5"


@dataclass(frozen=True)
class Abi:
    architecture: tuple[int, int]
    arguments: list[int]
    preserved: list[int]
    temporaries: list[int]  # what a callee may destroy, beside the arguments
    sp: int
    link: int
    pc: int
    code_bit: int = 0  # set in an address to jump to
    at_reset: tuple[tuple[int, int], ...] = ()  # registers and their values
    static_base: tuple[int, ...] = ()  # where -msingle-pic-base may expect the GOT's address


ABIS = {
    "arm": Abi(
        architecture=(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB),
        arguments=[arm.UC_ARM_REG_R0 + i for i in range(4)],
        preserved=[arm.UC_ARM_REG_R4 + i for i in range(8)],
        temporaries=[arm.UC_ARM_REG_R12],
        sp=arm.UC_ARM_REG_SP,
        link=arm.UC_ARM_REG_LR,
        pc=arm.UC_ARM_REG_PC,
        code_bit=1,
        at_reset=((arm.UC_ARM_REG_FPEXC, 1 << 30),),
        static_base=(arm.UC_ARM_REG_R9, arm.UC_ARM_REG_R10),
    ),
    "riscv": Abi(
        architecture=(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32),
        arguments=[rv.UC_RISCV_REG_A0 + i for i in range(8)],
        preserved=[getattr(rv, f"UC_RISCV_REG_S{i}") for i in range(12)],
        temporaries=[getattr(rv, f"UC_RISCV_REG_T{i}") for i in range(7)],
        sp=rv.UC_RISCV_REG_SP,
        link=rv.UC_RISCV_REG_RA,
        pc=rv.UC_RISCV_REG_PC,
    ),
}


class Redirects(ctypes.Structure):
    """Mirrors `redirects` in lowering/redirect.c."""

    _fields_ = (("stand_ins", ctypes.POINTER(ctypes.c_uint32)), ("flash_size", ctypes.c_uint32))


@functools.cache
def _compiled(source: Path) -> ctypes.CDLL:
    package, library = Path(unicorn.__file__).parent, workdir() / f"{source.stem}.so"
    shell(
        *("cc", "-O2", "-shared", "-fPIC", f"-I{package}/include"),
        *(source, package / "lib/libunicorn.so.2", f"-Wl,-rpath,{package}/lib", "-o", library),
    )
    return ctypes.CDLL(str(library))


class Emulator:
    """Add hooks before the first run, since the emulator keeps what it has translated."""

    def __init__(self, image: Image) -> None:
        """A core with the image loaded and its RAM painted."""
        self.image, self.abi = image, ABIS[image.isa]
        if image.six_arguments:
            self.abi = replace(self.abi, arguments=self.abi.arguments[:6])
        got = image.symbols.get("_GLOBAL_OFFSET_TABLE_")
        self.reserved = dict.fromkeys(self.abi.static_base, got) if got else {}
        self.cpu = cpu = Uc(*self.abi.architecture)
        for register, value in self.abi.at_reset:
            cpu.reg_write(register, value)
        cpu.mem_map(0, FLASH_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        cpu.mem_map(RAM, RAM_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        cpu.mem_write(RAM, PAINT * RAM_SIZE)
        for address, data in image.sections.values():
            cpu.mem_write(address, data)
        if redirects := image.lowered.redirects:
            self._redirects = Redirects((ctypes.c_uint32 * (FLASH_SIZE // 2))(), FLASH_SIZE)
            for address, stand_in in redirects.items():
                self._redirects.stand_ins[address // 2] = stand_in
            self.attach(Path(__file__).with_name("lowering") / "redirect.c", self._redirects)

    def hook(self, address: int, action: Callable[[], None]) -> None:
        """Call `action` before the instruction at `address`."""
        self.cpu.hook_add(unicorn.UC_HOOK_CODE, lambda *_: action(), begin=address, end=address)

    def attach(self, source: Path, state: ctypes.Structure, *options: int) -> None:
        """Add hooks written in C, by the function `attach` of that file."""
        if _compiled(source).attach(self.cpu._uch, ctypes.byref(state), *options):
            raise Fault(f"the emulator refused the hooks of {source.name}")

    def execute(self, start: int, end: int) -> None:
        """Run from the present registers and memory until the address `end`."""
        try:
            self.cpu.emu_start(start, end)
        except UcError as error:
            raise Fault(f"crashed at {self.cpu.reg_read(self.abi.pc):#x}: {error}") from error
        if (pc := self.cpu.reg_read(self.abi.pc)) != end:
            raise Fault(f"did not return, and is at {pc:#x}")

    def invoke(self, function: str, words: Sequence[int]) -> int:
        """Call a function on an empty stack, and return its result as an int."""
        if function not in self.image.symbols:
            raise Fault(f"the build has no function {function}")
        for index, word in enumerate(words[len(self.abi.arguments) :]):
            self.cpu.mem_write(STACK_TOP + 4 * index, (word % 2**32).to_bytes(4, "little"))
        for register, word in zip(self.abi.arguments, words, strict=False):
            self.cpu.reg_write(register, word % 2**32)
        for register, value in self.reserved.items():
            self.cpu.reg_write(register, value)
        self.cpu.reg_write(self.abi.sp, STACK_TOP)
        self.cpu.reg_write(self.abi.link, RETURN | self.abi.code_bit)
        try:
            self.execute(self.image.lowered.entry(self.image.symbols[function]), RETURN)
        except Fault as fault:
            raise Fault(f"{function}: {fault}") from fault
        return ctypes.c_int32(self.argument(0)).value

    def stacked(self, count: int) -> int:
        """How many bytes `count` arguments take from STACK_TOP up. The callee may write there."""
        return 4 * max(0, count - len(self.abi.arguments))

    def argument(self, index: int) -> int:
        """As a routine starts, an argument; as it returns, argument 0 is the result."""
        return int(self.cpu.reg_read(self.abi.arguments[index]))

    def read(self, address: int, size: int) -> bytes:
        return bytes(self.cpu.mem_read(address, size))
