# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Call a function of a linked image on an emulated core, and measure its cycles and stack."""

import ctypes
import functools
import itertools
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import unicorn
from capstone import CsInsn
from unicorn import arm_const as arm
from unicorn import riscv_const as rv
from unicorn.unicorn_py3.unicorn import Uc, UcError

from tools import timing
from tools.cross import CODE, RAM, RNG, YIELD, Core, Fault, shell, workdir
from tools.image import Image

RNG_STACK = 384  # what the user's RNG may take
FLASH_SIZE, RETURN = 0x40000, 0x100
RAM_SIZE, STACK_TOP, STACK_SIZE = 0x10000, RAM + 0x8000, 0x4000
TRACER = Path(__file__).with_name("tracer.c")
PAINT = b"\xa5"
ALIGNED_ONLY = ("ldrd", "strd", "ldm", "stm", "v")  # on every core


@dataclass(frozen=True)
class Abi:
    arguments: list[int]
    preserved: list[int]
    scratch: list[int]  # those that must hold no secret on return
    sp: int
    link: int
    pc: int


ARM = Abi(
    arguments=[arm.UC_ARM_REG_R0 + i for i in range(4)],
    preserved=[arm.UC_ARM_REG_R4 + i for i in range(8)],
    scratch=[arm.UC_ARM_REG_R0 + i for i in (1, 2, 3, 12)],
    sp=arm.UC_ARM_REG_SP,
    link=arm.UC_ARM_REG_LR,
    pc=arm.UC_ARM_REG_PC,
)
RISCV = Abi(
    arguments=[rv.UC_RISCV_REG_A0 + i for i in range(8)],
    preserved=[getattr(rv, f"UC_RISCV_REG_S{i}") for i in range(12)],
    scratch=[],
    sp=rv.UC_RISCV_REG_SP,
    link=rv.UC_RISCV_REG_RA,
    pc=rv.UC_RISCV_REG_PC,
)


class Trace(ctypes.Structure):
    """Mirrors `trace` in tracer.c."""

    _fields_ = (
        *((field, ctypes.c_uint64) for field in ("digest", "blocks", "block_limit")),
        *(
            (field, ctypes.c_uint32)
            for field in ("sp_reg", "pc_reg", "lowest_sp", "previous", "seen_count")
        ),
        *(
            (field, ctypes.c_uint32 * (FLASH_SIZE // 2))
            for field in ("seen", "entered", "jumped_from", "length", "misaligned")
        ),
    )


@functools.cache
def load_hooks(source: Path) -> ctypes.CDLL:
    """Compile a C file against the emulator's library, and load it."""
    package, library = Path(unicorn.__file__).parent, workdir() / f"{source.stem}.so"
    shell(
        *("cc", "-O2", "-shared", "-fPIC", f"-I{package}/include"),
        *(source, package / "lib/libunicorn.so.2", f"-Wl,-rpath,{package}/lib", "-o", library),
    )
    return ctypes.CDLL(str(library))


def boot(image: Image) -> Uc:
    """A core with the image loaded and its RAM painted."""
    if image.riscv:
        cpu = Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32)
    else:
        cpu = Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        cpu.reg_write(arm.UC_ARM_REG_FPEXC, 1 << 30)
    cpu.mem_map(0, FLASH_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
    cpu.mem_map(RAM, RAM_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
    cpu.mem_write(RAM, PAINT * RAM_SIZE)
    for address, data in image.sections.values():
        cpu.mem_write(address, data)
    return cpu


@dataclass(frozen=True, eq=False)
class Out:
    """An output buffer. Passed again as a later argument, it is also that input."""

    size: int
    initial: bytes = b""


Argument = bytes | Out | int


@dataclass
class Result:
    status: int
    outputs: list[bytes]
    cost: int  # modelled cycles, or instructions on a core without a model
    profile: Counter[str]  # the cost by routine, callees excluded
    yields: list[int]  # the cost so far at each call of the hook
    stack: int  # with RNG_STACK where the RNG is called
    digest: int  # of the branches taken and the addresses used
    dead_stack: bytes
    scratch: tuple[int, ...]
    variable_time: set[str]

    @property
    def longest_gap(self) -> int:
        """The most cost between two calls of the hook. Entry and return count as calls."""
        return max(b - a for a, b in itertools.pairwise([0, *self.yields, self.cost]))


@dataclass(frozen=True)
class Block:
    """Instructions that run in a row."""

    instructions: list[CsInsn]
    cost: int
    routine: str
    variable_time: frozenset[str]


class Machine:
    def __init__(self, image: Path, core: Core, watch_memory: bool = True) -> None:
        """Without `watch_memory` it runs nine times faster, but sees no data addresses."""
        self.image, self.core, self.watch_memory = Image(image), core, watch_memory
        self.abi = RISCV if core.riscv else ARM
        self._refill = timing.REFILL if core.model else 0
        self._blocks: dict[tuple[int, int], Block] = {}

    def call(
        self, function: str, *args: Argument, rng: Iterable[bytes] = (), kernel: bool = False
    ) -> Result:
        """Run `function` from a fresh boot. The RNG serves `rng`, one item a draw, then fails.

        Buffers sit at odd addresses. A `kernel` gets aligned ones, and may destroy any register.
        """
        cpu, abi = boot(self.image), self.abi
        buffers = self._pass(cpu, args, misalignment=int(not kernel))
        before = self._all_but(cpu, buffers)
        trace = Trace(block_limit=200_000_000, sp_reg=abi.sp, pc_reg=abi.pc, lowest_sp=STACK_TOP)
        yields = self._hook(cpu, trace, iter(rng))
        preserved = {register: 0x5EED0000 + register for register in abi.preserved if not kernel}
        preserved[abi.sp] = STACK_TOP
        for register, value in preserved.items():
            cpu.reg_write(register, value)
        cpu.reg_write(abi.link, RETURN + (not self.core.riscv))
        try:
            cpu.emu_start(self.image.symbols[function], RETURN)
        except UcError as error:
            raise Fault(f"{function} crashed at {cpu.reg_read(abi.pc):#x}: {error}") from error
        if cpu.reg_read(abi.pc) != RETURN:
            raise Fault(f"{function} did not return")
        if any(cpu.reg_read(register) != value for register, value in preserved.items()):
            raise Fault(f"{function} changed a register that belongs to its caller")
        if self._all_but(cpu, buffers) != before:
            raise Fault(f"{function} wrote outside its output buffers")
        self._check_alignment(trace)
        profile = self._profile(trace)
        dead_stack = bytes(cpu.mem_read(STACK_TOP - STACK_SIZE, STACK_SIZE))
        return Result(
            status=ctypes.c_int32(cpu.reg_read(abi.arguments[0])).value,
            outputs=[bytes(cpu.mem_read(address, size)) for address, size in buffers],
            cost=profile.total(),
            profile=profile,
            yields=yields,
            stack=max(STACK_TOP - trace.lowest_sp, len(dead_stack.lstrip(PAINT))),
            digest=trace.digest,
            dead_stack=dead_stack,
            scratch=tuple(map(cpu.reg_read, abi.scratch)),
            variable_time={op for _, block in self._ran(trace) for op in block.variable_time},
        )

    def _pass(
        self, cpu: Uc, args: tuple[Argument, ...], misalignment: int
    ) -> list[tuple[int, int]]:
        """Place the arguments, and return the address and size of each output buffer."""
        outputs, registers = [], self.abi.arguments
        for index, arg in enumerate(args):
            address = STACK_TOP + 0x1000 * (1 + args.index(arg)) + misalignment
            if isinstance(arg, bytes):
                if len(arg) >= 0x1000 and any(not isinstance(a, int) for a in args[index + 1 :]):
                    raise Fault("only the last buffer may take 4 KiB or more")
                cpu.mem_write(address, arg)
            elif isinstance(arg, Out) and index == args.index(arg):
                cpu.mem_write(address, arg.initial)
                outputs.append((address, arg.size))
            word = arg if isinstance(arg, int) else address
            if index < len(registers):
                cpu.reg_write(registers[index], word)
            else:
                cpu.mem_write(STACK_TOP + 4 * (index - len(registers)), word.to_bytes(4, "little"))
        return outputs

    @staticmethod
    def _all_but(cpu: Uc, buffers: list[tuple[int, int]]) -> bytearray:
        """The caller's memory, with the output buffers blanked."""
        memory = bytearray(cpu.mem_read(STACK_TOP, RAM + RAM_SIZE - STACK_TOP))
        for address, size in buffers:
            memory[address - STACK_TOP : address - STACK_TOP + size] = bytes(size)
        return memory

    def _hook(self, cpu: Uc, trace: Trace, draws: Iterator[bytes]) -> list[int]:
        """Attach the tracer and play the user's functions. Returns the list that yields fill."""
        yields: list[int] = []
        costs: dict[int, int] = {}
        for name, action in (
            (RNG, lambda *_: self._draw(cpu, trace, draws)),
            (YIELD, lambda *_: yields.append(self._yield(cpu, trace, costs))),
        ):
            if (address := self.image.symbols.get(name, CODE) & ~1) < CODE:
                cpu.hook_add(unicorn.UC_HOOK_CODE, action, begin=address, end=address)
        if load_hooks(TRACER).attach(cpu._uch, ctypes.byref(trace), self.watch_memory):
            raise Fault("the emulator refused the tracer")
        return yields

    def _draw(self, cpu: Uc, trace: Trace, draws: Iterator[bytes]) -> None:
        output, size = map(cpu.reg_read, self.abi.arguments[:2])
        trace.lowest_sp = min(trace.lowest_sp, cpu.reg_read(self.abi.sp) - RNG_STACK)
        if (data := next(draws, None)) is not None:
            cpu.mem_write(output, (data * (size // len(data) + 1))[:size])
        cpu.reg_write(self.abi.arguments[0], int(data is None))

    def _yield(self, cpu: Uc, trace: Trace, costs: dict[int, int]) -> int:
        """Destroy the registers that a real hook may destroy, and return the cost so far.

        `costs` keeps each block's cost, by slot, from one yield to the next.
        """
        for register in {*self.abi.arguments, *self.abi.scratch}:
            cpu.reg_write(register, 0xDEAD0000 + register)
        costs.update((slot, block.cost) for slot, block in self._ran(trace, but=costs))
        entered, jumped, refill = trace.entered, trace.jumped_from, self._refill
        return sum(cost * entered[slot] + refill * jumped[slot] for slot, cost in costs.items())

    def _ran(self, trace: Trace, but: Container[int] = ()) -> Iterator[tuple[int, Block]]:
        """Each of the library's blocks that has run, with its slot in `trace`."""
        for slot in trace.seen[: trace.seen_count]:
            if 2 * slot >= CODE and slot not in but:
                key = 2 * slot, trace.length[slot]
                if key not in self._blocks:
                    self._blocks[key] = self._decode(*key)
                yield slot, self._blocks[key]

    def _decode(self, address: int, size: int) -> Block:
        instructions, model = self.image.decode(address, size), self.core.model
        if sum(insn.size for insn in instructions) != size:
            raise Fault(f"cannot decode the block at {address:#x}")
        cost = sum(map(model, instructions, [None, *instructions])) if model else len(instructions)
        variable_time = frozenset(
            op
            for op in map(timing.name, instructions)
            if timing.DIVIDE.fullmatch(op)
            or (self.core.variable_long_multiply and timing.LONG_MULTIPLY.fullmatch(op))
        )
        return Block(instructions, cost, self.image.routine_at(address), variable_time)

    def _profile(self, trace: Trace) -> Counter[str]:
        profile: Counter[str] = Counter()
        for slot, block in self._ran(trace):
            profile[block.routine] += (
                block.cost * trace.entered[slot] + self._refill * trace.jumped_from[slot]
            )
        return profile

    def _check_alignment(self, trace: Trace) -> None:
        for _, block in self._ran(trace):
            for insn in block.instructions:
                if trace.misaligned[insn.address // 2] and (
                    self.core.strict_alignment or timing.name(insn).startswith(ALIGNED_ONLY)
                ):
                    raise Fault(f"misaligned {insn.mnemonic} at {insn.address:#x}")
