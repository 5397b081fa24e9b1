# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The tracker's model of each instruction, against the emulator."""

import itertools
import random

import pytest
from unicorn import arm_const

from tests.consttime import instructions
from tools import cross
from tools.builds import Build
from tools.consttime import arm, arm_cells, riscv, toolchain
from tools.consttime.matrix import ZICOND
from tools.consttime.ops import VECTOR_CELLS, Leak, UnmodelledError
from tools.consttime.tracker import Tracker
from tools.image import Image
from tools.instruction import NAMES

NEON = "arm-none-eabi-gcc -mcpu=cortex-a7 -mfloat-abi=softfp -mfpu=neon-vfpv4"
TARGETS = {
    "thumb1": "arm-none-eabi-gcc -mthumb -mcpu=cortex-m0",
    "thumb2": f"{NEON} -mthumb",
    "arm": f"{NEON} -marm",
    "riscv": "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32",
    "riscv-newer": f"riscv64-unknown-elf-gcc-14 {ZICOND} -mabi=ilp32",
}
WINDOW, WINDOW_SIZE = cross.RAM + 0x4000, 192
FLAGS = (arm_cells.V, arm_cells.C, arm_cells.Z, arm_cells.N)
DOUBLES = (*range(6), 8, 9, 16, 17)  # those that the instructions name
EXTREMES = (0, 1, 31, 32, 2**31, 2**32 - 1)


def assemble(target, snippets):
    """A tracker, and the addresses at which each snippet starts and ends."""
    thumb = target.startswith("thumb")
    state = "" if "riscv" in target else f".syntax unified; {'.thumb' if thumb else '.arm'}"
    source = cross.workdir() / "snippets.s"
    source.write_text(
        f"{state}\n"
        + "".join(f"start{i}: {text}\nend{i}: nop\n" for i, text in enumerate(snippets))
    )
    source.with_name("p256-m.c").touch()
    build = Build("", cc=TARGETS[target], flags="", root=source.parent)
    image = Image(toolchain.link(build, [], [source]))
    return Tracker(image), [
        (image.symbols[f"start{i}"] | thumb, image.symbols[f"end{i}"]) for i in range(len(snippets))
    ]


class Bench:
    """Runs a snippet on a state: a value for each cell, and a window of memory."""

    def __init__(self, tracker, text):
        self.tracker, self.cpu, self.riscv = tracker, tracker.cpu, tracker.image.riscv
        if self.riscv:
            named = f"{text} a0 a1"  # Zcmp's moves use these two without naming them
            numbers = {name: number for name, number in riscv.NUMBERS.items() if name in named}
            cells, bases = riscv.REGISTERS, instructions.BASES
        else:
            numbers = dict(zip(NAMES, arm_cells.NUMBERS, strict=True))
            cells, bases = arm.REGISTERS, instructions.BASES[:2]
        self.core = {cells[name]: numbers[name] for name in numbers if name not in ("pc", "zero")}
        self.bases = {cells[name] for name in bases if name in cells}
        self.indices = {cells[name] for name in instructions.INDICES if name in cells}
        self.doubles = {i: 1 << VECTOR_CELLS + 2 * i for i in DOUBLES if text[0] == "v"}
        self.flags = () if self.riscv else FLAGS
        halves = [low << half for low in self.doubles.values() for half in (0, 1)]
        self.cells = [*self.core, *self.flags, *halves]

    def draw(self, rng, cell):
        if cell in self.flags:
            return rng.getrandbits(1)
        if cell in self.bases:
            return WINDOW + 64 + 16 * rng.randrange(2)
        if cell in self.indices:
            return 16 * rng.randrange(2)
        return rng.choice(EXTREMES) if rng.random() < 0.3 else rng.getrandbits(32)

    def run(self, span, values, memory):
        cpu = self.cpu
        for cell, number in self.core.items():
            cpu.reg_write(number, values[cell])
        for i, low in self.doubles.items():
            cpu.reg_write(arm_const.UC_ARM_REG_D0 + i, values[low] | values[low << 1] << 32)
        if self.flags:
            nzcv = sum(values[flag] << 28 + i for i, flag in enumerate(self.flags))
            cpu.reg_write(arm_const.UC_ARM_REG_APSR_NZCV, nzcv)
        cpu.mem_write(WINDOW, memory)
        self.tracker.execute(*span)
        after = {cell: cpu.reg_read(number) for cell, number in self.core.items()}
        for i, low in self.doubles.items():
            after[low << 1], after[low] = divmod(cpu.reg_read(arm_const.UC_ARM_REG_D0 + i), 2**32)
        for i, flag in enumerate(self.flags):
            after[flag] = cpu.reg_read(arm_const.UC_ARM_REG_CPSR) >> 28 + i & 1
        return after, cpu.mem_read(WINDOW, WINDOW_SIZE)


def escapes(bench, span, rng):
    """Whether changing some secrets changes something that the tracker calls public."""
    tracker = bench.tracker
    values = {cell: bench.draw(rng, cell) for cell in bench.cells}
    memory = rng.randbytes(WINDOW_SIZE)
    secrets = [cell for cell in bench.cells if rng.random() < 0.2]
    tracker.secret = sum(secrets)
    tracker.write(WINDOW, memory, secret=False)
    other_memory = bytearray(memory)
    for offset in rng.sample(range(WINDOW_SIZE), WINDOW_SIZE // 8):
        tracker.write(WINDOW + offset, b"\0", secret=True)
        other_memory[offset] ^= 0xFF
    tracker.take_leaks()
    first, first_memory = bench.run(span, values, memory)
    secret, shadow = tracker.secret, tracker.secrecy(WINDOW, WINDOW_SIZE)
    if any(leak in (Leak.ADDRESS, Leak.CONDITION) for _, leak in tracker.take_leaks()):
        return None
    other_values = values | {cell: bench.draw(rng, cell) for cell in secrets}
    second, second_memory = bench.run(span, other_values, bytes(other_memory))
    return any(first[cell] != second[cell] and not cell & secret for cell in bench.cells) or any(
        a != b and not marked
        for a, b, marked in zip(first_memory, second_memory, shadow, strict=True)
    )


@pytest.mark.parametrize(
    ("target", "snippets"),
    [
        ("thumb1", instructions.THUMB1),
        ("thumb2", instructions.THUMB2),
        ("arm", instructions.ARM),
        ("thumb2", instructions.VECTOR),
        ("riscv", instructions.RISCV),
        ("riscv-newer", instructions.RISCV_STAND_INS),
    ],
    ids=["thumb1", "thumb2", "arm", "vector", "riscv", "riscv-newer"],
)
def test_whatever_a_secret_changes_is_secret(target, snippets):
    tracker, spans = assemble(target, snippets)
    rng, unsound = random.Random(1), []
    for text, span in zip(snippets, spans, strict=True):
        bench = Bench(tracker, text)
        trials = [escapes(bench, span, rng) for _ in range(30)]
        if True in trials or False not in trials:
            unsound.append(text)
    assert unsound == []


@pytest.mark.parametrize("target", ["thumb2", "arm"])
def test_a_conditional_move_carries_a_secret_exactly_when_it_runs(target):
    snippets = [f"it {name}; mov{name} r0, r1" for name in instructions.CONDITIONS]
    tracker, spans = assemble(target, snippets)
    for (text, span), nzcv in itertools.product(zip(snippets, spans, strict=True), range(16)):
        tracker.cpu.reg_write(arm_const.UC_ARM_REG_APSR_NZCV, nzcv << 28)
        tracker.cpu.reg_write(arm_const.UC_ARM_REG_R0, 0)
        tracker.cpu.reg_write(arm_const.UC_ARM_REG_R1, 1)
        tracker.secret = tracker.registers["r1"]
        tracker.execute(*span)
        moved = tracker.cpu.reg_read(arm_const.UC_ARM_REG_R0)
        assert bool(tracker.secret & tracker.registers["r0"]) == moved, (text, nzcv)


def leaks_of(target, text, secret):
    """What is reported when the one register `secret` is secret, and what is secret after."""
    tracker, (span,) = assemble(target, [text])
    tracker.secret = tracker.registers[secret]
    tracker.cpu.reg_write(tracker.abi.sp, WINDOW)
    tracker.execute(*span)
    after = [name for name, cell in tracker.registers.items() if cell & tracker.secret]
    return [leak for _, leak in tracker.take_leaks()], after


@pytest.mark.parametrize(
    ("target", "secret", "text", "leak"),
    [
        ("thumb1", "r0", "cmp r0, #1; beq 1f; nop; 1:", Leak.BRANCH),
        ("thumb1", "r0", "lsrs r0, #1; movs r1, #1; bcs 1f; nop; 1:", Leak.BRANCH),
        ("thumb1", "r0", "ldr r1, =1f+1; adds r1, r0; bx r1; 1:", Leak.BRANCH),
        ("thumb1", "r0", "ldr r1, =1f+1; adds r1, r0; blx r1; 1:", Leak.BRANCH),
        ("thumb1", "r0", "ldr r1, =1f+1; adds r1, r0; push {r1}; pop {pc}; 1:", Leak.BRANCH),
        ("thumb1", "r0", "add pc, r0; nop", Leak.BRANCH),
        ("thumb1", "r0", "add sp, r0; push {r1}", Leak.ADDRESS),
        ("thumb2", "r0", "cbz r0, 1f; nop; 1:", Leak.BRANCH),
        ("thumb2", "r0", "tbb [pc, r0]; .byte 1, 1; nop", Leak.BRANCH),
        ("thumb2", "r0", "cmp r0, #1; it eq; moveq r1, #1", Leak.CONDITION),
        ("thumb2", "r0", "cmp r1, r1; itt eq; cmpeq r0, #1; moveq r1, #1", Leak.CONDITION),
        ("thumb2", "r0", "pld [r0]", Leak.ADDRESS),
        ("thumb2", "r0", "mov r1, sp; vld1.8 {d0}, [r1], r0; ldr r2, [r1]", Leak.ADDRESS),
        ("thumb2", "r0", "udiv r1, r0, r2", Leak.DIVIDE),
        ("thumb2", "r0", "umlal r0, r1, r2, r3", Leak.LONG_MULTIPLY),
        ("arm", "r0", "cmp r0, #1; moveq r1, #1", Leak.CONDITION),
        ("arm", "r0", "ldr r1, [pc, r0, lsl #2]", Leak.ADDRESS),
        ("arm", "r0", "add pc, pc, r0; nop; nop", Leak.BRANCH),
        ("riscv", "a0", "beqz a0, 1f; nop; 1:", Leak.BRANCH),
        ("riscv", "a0", "bltu a1, a0, 1f; nop; 1:", Leak.BRANCH),
        ("riscv", "a0", "la a1, 1f; add a1, a1, a0; jr a1; 1:", Leak.BRANCH),
        ("riscv", "a0", "la a1, 1f; add a1, a1, a0; jalr t0, 0(a1); 1:", Leak.BRANCH),
        ("riscv", "a0", "la ra, 1f; add ra, ra, a0; .option norvc; ret; 1:", Leak.BRANCH),
        ("riscv", "a0", "add a1, sp, a0; sb zero, 0(a1)", Leak.ADDRESS),
        ("riscv", "a0", "remu a1, a2, a0", Leak.DIVIDE),
        ("riscv", "a0", "mulhu a1, a0, a2", Leak.LONG_MULTIPLY),
        ("riscv-newer", "a0", "add a1, sp, a0; c.sh a2, 0(a1)", Leak.ADDRESS),
        (
            "riscv-newer",
            "a0",
            "la ra, 1f; add ra, ra, a0; cm.push {ra}, -16; cm.popret {ra}, 16; 1:",
            Leak.BRANCH,
        ),
    ],
)
def test_each_sink_reports(target, secret, text, leak):
    assert leaks_of(target, text, secret)[0] == [leak]


@pytest.mark.parametrize(
    ("target", "secret", "text", "left"),
    [
        ("thumb1", "r0", "cmp r0, #1; movs r1, #1; bne 1f; nop; 1:", ["r0", "the flags"]),
        ("thumb1", "r0", "cmp r1, #1; sbcs r0, r0", []),
        ("thumb1", "r0", "eors r0, r0", []),
        ("thumb1", "r0", "push {r0, r1}; movs r0, #0; pop {r2, r3}", ["r2"]),
        ("thumb2", "r0", "cmp r1, r1; ite ne; movne r2, r0; moveq r0, #0", []),
        ("thumb2", "r0", "cmp r1, r1; itt eq; addeq r2, r0; moveq r0, #0", ["r2"]),
        ("thumb2", "r0", "vmov d3, r1, r0; vmov r0, r2, d3", ["r2", "d3"]),
        ("riscv", "a0", "sb a0, 1(sp); lbu a0, 0(sp); lhu a1, 0(sp)", ["a1"]),
        ("riscv-newer", "a0", "czero.eqz a1, a2, a0; czero.nez a3, a2, a0", ["a0", "a1", "a3"]),
        ("riscv-newer", "s1", "cm.push {ra, s0-s1}, -16; li s1, 0; lw a1, 12(sp)", ["a1"]),
        ("riscv-newer", "s0", "sw s0, 12(sp); cm.pop {ra, s0-s1}, 16", ["s1"]),
    ],
)
def test_public_values_stay_public(target, secret, text, left):
    assert leaks_of(target, text, secret) == ([], left)


def test_no_secret_stays_in_a_stand_ins_scratch_registers():
    tracker, (span,) = assemble("riscv-newer", ["minu a0, a0, a1; li a0, 0"])
    tracker.secret = tracker.registers["a0"]
    tracker.execute(*span)
    assert tracker.secret == 0


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("thumb2", "msr apsr_g, r0"),
        ("thumb2", "uadd8 r0, r1, r2"),
        ("thumb2", "vdiv.f32 s0, s1, s2"),
        ("thumb2", "vadd.f32 s0, s1, s2"),
        ("thumb2", "cmp r0, r0; it eq; seleq r0, r1, r2"),
        ("arm", "ldrex r0, [sp]"),
        ("riscv", "amoadd.w a0, a1, (sp)"),
        ("riscv", ".insn r 0x33, 7, 0x20, a0, a1, a2"),
        ("riscv-newer", ".insn 0xa002"),  # Zcmt's cm.jt
    ],
)
def test_an_unmodelled_instruction_is_refused(target, text):
    with pytest.raises(UnmodelledError):
        leaks_of(target, text, "sp")
