# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The effect of Arm and Thumb instructions on the stack pointer and on control flow.

Only moves, sums and word transfers are followed. Any other result becomes unknown.
"""

import operator
from collections.abc import Callable

from capstone import CsInsn, arm

from tools import timing
from tools.image import Image
from tools.stack.state import State, Transfer, plus, to

LINK = "lr"
SCRATCH = ("r0", "r1", "r2", "r3", "ip", "lr")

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


def sets_flags(insn: CsInsn) -> bool:
    return bool(insn.update_flags)


def step(image: Image, insn: CsInsn, state: State) -> Transfer | None:
    """Apply `insn` to `state`. Returns None if the next instruction follows."""
    op = insn.insn_name()
    thumb = image.mark_at(insn.address) == "$t"
    pc = insn.address + (4 if thumb else 8)

    def value(operand: arm.ArmOp) -> int | None:
        if operand.type == arm.ARM_OP_IMM:
            return int(operand.imm)
        if operand.type != arm.ARM_OP_REG or operand.shift.type:
            return None
        return pc if operand.reg == arm.ARM_REG_PC else state.known.get(insn.reg_name(operand.reg))

    if op in ("b", "bx", "bl", "blx", "cbz", "cbnz"):
        return to(value(insn.operands[-1]), call=op in ("bl", "blx"), optional=op[0] == "c")
    if op in ("tbb", "tbh"):
        return _branch_table(image, pc, 1 if op == "tbb" else 2)
    if op in LISTS:
        results = _transfer_list(insn, state, *LISTS[op])
    elif op in ("ldr", "str", "ldrd", "strd"):
        results = _transfer_words(image, insn, state, pc & ~3)
    else:
        results = dict.fromkeys(map(insn.reg_name, insn.regs_access()[1]))
        if op in ("mov", "movs", "movw", "adr") or op in ARITHMETIC:
            values = [value(operand) for operand in insn.operands]
            results[insn.reg_name(insn.operands[0].reg)] = _compute(op, values, pc & ~3)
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


def _transfer_list(insn: CsInsn, state: State, loads: bool, below: bool) -> dict[str, int | None]:
    registers = [insn.reg_name(operand.reg) for operand in insn.operands]
    implicit = insn.op_str.startswith("{")
    base = "sp" if implicit else registers.pop(0)
    size, pointer = 4 * timing.words_moved(insn), state.known.get(base)
    results: dict[str, int | None] = {}
    if implicit or "!" in insn.op_str:
        results[base] = plus(pointer, -size if below else size)
    for index, register in enumerate(registers):
        address = plus(pointer, 4 * index - (size if below else 0))
        if loads:
            results[register] = state.load(address)
        else:
            state.store(address, state.known.get(register))
    return results


def _transfer_words(image: Image, insn: CsInsn, state: State, pc: int) -> dict[str, int | None]:
    op, memory = insn.insn_name(), timing.address_of(insn)
    base, literal = insn.reg_name(memory.base), memory.base == arm.ARM_REG_PC
    first = None if memory.index else plus(pc if literal else state.known.get(base), memory.disp)
    results: dict[str, int | None] = {}
    if "!" in insn.op_str:
        results[base] = first
    elif "], " in insn.op_str:  # post-indexed; Capstone's operands lose the sign in some forms
        offset = insn.op_str.split("], ")[1]
        results[base] = plus(first, int(offset[1:], 0)) if offset[0] == "#" else None
    for index, operand in enumerate(insn.operands[: 2 if op[-1] == "d" else 1]):
        register, address = insn.reg_name(operand.reg), plus(first, 4 * index)
        if op[0] == "s":
            state.store(address, state.known.get(register))
        elif literal and address is not None:
            results[register] = int.from_bytes(image.read(address, 4), "little")
        else:
            results[register] = state.load(address)
    return results
