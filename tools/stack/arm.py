# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The effect of Arm and Thumb instructions on the stack pointer and on control flow.

Only moves, sums and word transfers are followed. Any other result becomes unknown.
"""

import operator
from collections.abc import Callable, Sequence

from capstone import CsInsn, arm

from tools.image import Image
from tools.instruction import NAMES, PC, SP, Address, Operand, Register, Vector, parse
from tools.stack.state import State, Transfer, plus, to

LINK = "lr"
SCRATCH = ("r0", "r1", "r2", "r3", "ip", "lr")

Results = dict[str, int | None]  # by register; None is an unknown value

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "addw": operator.add,
    "sub": operator.sub,
    "subw": operator.sub,
    "rsb": lambda x, y: y - x,
    "lsl": lambda x, y: x << (y & 0xFF),
    "bic": lambda x, y: x & ~y,
    "movt": lambda x, y: x & 0xFFFF | y << 16,
}
# For each transfer of a list: whether it loads, and whether it lies below its base.
LISTS = {
    "push": (False, True),
    "vpush": (False, True),
    "stmdb": (False, True),
    "stm": (False, False),
    "pop": (True, False),
    "vpop": (True, False),
    "ldm": (True, False),
    "ldmdb": (True, True),
}


def condition(insn: CsInsn) -> tuple[int, bool] | None:
    """None if `insn` always runs; else a test of the flags, and the outcome on which it runs."""
    if insn.cc in (arm.ARM_CC_AL, arm.ARM_CC_INVALID) or insn.id == arm.ARM_INS_IT:
        return None
    test, negated = divmod(insn.cc - arm.ARM_CC_EQ, 2)
    return test, not negated


def flags_after(
    insn: CsInsn, state: State, before: tuple[int, bool] | None
) -> tuple[int, bool] | None:
    """What is known of the flags, in the form of `condition`, now that `insn` has run."""
    if insn.mnemonic == "subs" and insn.operands[0].type == arm.ARM_OP_REG:
        result = state.known.get(insn.reg_name(insn.operands[0].reg))
        return None if result is None else (0, result == 0)
    return None if insn.update_flags else before


def step(image: Image, insn: CsInsn, state: State) -> Transfer | None:
    """Apply `insn` to `state`. Returns None if the next instruction follows."""
    parsed = parse(insn)
    op, operands = parsed.mnemonic.removesuffix("s"), parsed.operands
    thumb = image.mark_at(insn.address) == "$t"
    pc = insn.address + (4 if thumb else 8)

    def value(operand: Operand) -> int | None:
        match operand:
            case Register(number, ""):
                return pc if number == PC else state.known.get(NAMES[number])
        return operand if isinstance(operand, int) else None

    match operands:
        case (*_, target) if op in ("b", "bx", "bl", "blx", "cbz", "cbnz"):
            return to(value(target), call=op in ("bl", "blx"), optional=op[0] == "c")
        case _ if op in ("tbb", "tbh"):
            return _branch_table(image, pc, 1 if op == "tbb" else 2)
        case (Register() as base, tuple() | Vector() as listed) if op in LISTS:
            results = _transfer_list(base, listed, state, *LISTS[op])
        case (tuple() | Vector() as listed,) if op in LISTS:
            results = _transfer_list(Register(SP, writeback=True), listed, state, *LISTS[op])
        case _ if op in ("ldr", "str", "ldrd", "strd"):
            results = _transfer_words(image, op, operands, state, pc & ~3)
        case (Register(number), *_) if op in ("mov", "movw", "adr", *ARITHMETIC):
            results = {NAMES[number]: _compute(op, [*map(value, operands)], pc & ~3)}
        case _:
            results = dict.fromkeys(map(insn.reg_name, insn.regs_access()[1]))
    for register, result in results.items():
        state.put(register, result)
    return to(results["pc"]) if "pc" in results else None


def _compute(op: str, values: list[int | None], aligned_pc: int) -> int | None:
    if op == "adr":
        return plus(aligned_pc, values[-1])
    if op not in ARITHMETIC:
        return values[-1]
    x, y = values[-2:]
    return None if x is None or y is None else ARITHMETIC[op](x, y)


def _branch_table(image: Image, start: int, width: int) -> Transfer:
    end = start
    while image.mark_at(end) == "$d":
        end += width
    offsets = (int.from_bytes(image.read(at, width), "little") for at in range(start, end, width))
    return Transfer(tuple(start + 2 * offset for offset in offsets if start + 2 * offset >= end))


def _transfer_list(
    base: Register, listed: tuple[int, ...] | Vector, state: State, loads: bool, below: bool
) -> Results:
    if isinstance(listed, Vector):
        registers = [f"s{word}" for word in listed.words]
    else:
        registers = [NAMES[number] for number in listed]
    size, pointer = 4 * len(registers), state.known.get(NAMES[base.number])
    results: Results = {}
    if base.writeback:
        results[NAMES[base.number]] = plus(pointer, -size if below else size)
    for index, register in enumerate(registers):
        address = plus(pointer, 4 * index - (size if below else 0))
        if loads:
            results[register] = state.load(address)
        else:
            state.store(address, state.known.get(register))
    return results


def _transfer_words(
    image: Image, op: str, operands: Sequence[Operand], state: State, pc: int
) -> Results:
    count, memory = next((i, each) for i, each in enumerate(operands) if isinstance(each, Address))
    base, literal = NAMES[memory.base], memory.base == PC
    offset, *post_index = (
        each if isinstance(each, int) else None for each in (memory.offset, *operands[count + 1 :])
    )
    first = plus(pc if literal else state.known.get(base), offset)
    results: Results = {}
    if memory.writeback or post_index:
        results[base] = plus(first, post_index[0]) if post_index else first
    registers = (NAMES[each.number] for each in operands[:count] if isinstance(each, Register))
    for index, register in enumerate(registers):
        address = plus(first, 4 * index)
        if op[0] == "s":
            state.store(address, state.known.get(register))
        elif literal and address is not None:
            results[register] = int.from_bytes(image.read(address, 4), "little")
        else:
            results[register] = state.load(address)
    return results
