# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""How each Arm and Thumb instruction moves secrets."""

from collections.abc import Callable, Iterator, Sequence

from capstone import CsInsn
from unicorn.arm_const import UC_ARM_REG_CPSR, UC_ARM_REG_SP

from tools.consttime import arm_vector, ops
from tools.consttime.arm_cells import C, N, Q, V, Z, access, cells, transfer_many
from tools.consttime.ops import PUBLIC, Leak, Op, UnmodelledError
from tools.cross import Fault
from tools.instruction import NAMES, Instruction, Operand, Register, parse

FLAGS = N | Z | C | V
# Every register by one name. Those that a function must restore hold its caller's public values.
REGISTERS = {
    **{name: 1 << i for i, name in enumerate(NAMES)},
    **{f"d{i}": 3 << ops.VECTOR_CELLS + 2 * i for i in range(32)},
    "the flags": FLAGS | Q,
}
RESULT, SP, LR, PC = (REGISTERS[name] for name in ("r0", "sp", "lr", "pc"))

# Each condition: its name, its opposite's, the flags that it reads, and when it holds.
_CONDITIONS: tuple[tuple[str, str, int, Callable[[int, int, int, int], object]], ...] = (
    ("eq", "ne", Z, lambda _n, z, _c, _v: z),
    ("hs", "lo", C, lambda _n, _z, c, _v: c),
    ("mi", "pl", N, lambda n, _z, _c, _v: n),
    ("vs", "vc", V, lambda _n, _z, _c, v: v),
    ("hi", "ls", C | Z, lambda _n, z, c, _v: c and not z),
    ("ge", "lt", N | V, lambda n, _z, _c, v: n == v),
    ("gt", "le", N | Z | V, lambda n, z, _c, v: n == v and not z),
)
CONDITIONS = {
    name: (flags, negation ^ sum(bool(holds(*map(int, f"{i:04b}"))) << i for i in range(16)))
    for *names, flags, holds in _CONDITIONS
    for name, negation in zip(names, (0, 0xFFFF), strict=True)
}

WITH_CARRY = {"adc", "sbc", "rsc"}
ARITHMETIC = {"add", "sub", "rsb", "cmp", "cmn", *WITH_CARRY}
SHIFTS = {"lsl", "lsr", "asr", "ror"}
BINARY = {"and", "orr", "eor", "bic", "orn", "addw", "subw", "mul", *SHIFTS, *ARITHMETIC}
COMPARISONS = {"cmp", "cmn", "tst", "teq"}
MAY_SET_FLAGS = {"mov", "mvn", "rrx", "mla", *BINARY, *COMPARISONS}
SAME_OPERANDS_CANCEL = {"eor", "sub", "sbc", "bic"}

HALVES = ("bb", "bt", "tb", "tt")
# The first operand is written, and the others are read.
PLAIN = {
    *("movw", "adr", "clz", "rbit", "rev", "rev16", "revsh", "ubfx", "sbfx", "pkhbt", "pkhtb"),
    *("mls", "smulwb", "smulwt", "smmul", "smmla", "smmls"),
    *(f"{sign}xt{add}{size}" for sign in "su" for add in ("", "a") for size in ("b", "h", "b16")),
    *(f"smul{halves}" for halves in HALVES),
}
# The same, and an overflow sets the flag Q.
OVERFLOWING = {"usat", "ssat", "smuad", "smlad", *(f"smla{x}" for x in ("wb", "wt", *HALVES))}
MERGING = {"movt", "bfi", "bfc"}
LONG_MULTIPLIES = {"umull", "smull"}
LONG_ACCUMULATES = {"umlal", "smlal", "umaal", *(f"smlal{halves}" for halves in HALVES)}
SIZES = {"": 4, "d": 4, "b": 1, "sb": 1, "h": 2, "sh": 2}
MULTIPLE = {"push", "pop"} | {
    name + order for name in ("ldm", "stm") for order in ("", "ib", "da", "db")
}


def group_size(first: bytes) -> int:
    """How many Thumb instructions, starting with these bytes, must be decoded together."""
    mask = first[0] & 15
    return 6 - (mask & -mask).bit_length() if first[1] == 0xBF and mask else 1


def translate(group: list[CsInsn], thumb: bool) -> Iterator[tuple[CsInsn, list[Op]]]:
    """The operations of one instruction, or of an IT instruction and its block."""
    in_block = len(group) > 1
    for insn in group:
        if in_block and insn is group[0]:
            yield insn, [ops.sink(Leak.CONDITION, CONDITIONS.get(insn.op_str, (PUBLIC, 0))[0])]
            continue
        try:
            parsed = parse(insn)
            body = _finish(_translate(parsed, pc=insn.address + (4 if thumb else 8)))
        except (Fault, UnmodelledError):
            raise UnmodelledError(insn.address, f"{insn.mnemonic} {insn.op_str}") from None
        if parsed.condition:
            flags, truth_table = CONDITIONS[parsed.condition]
            guard = [ops.condition(UC_ARM_REG_CPSR, truth_table)] if body else []
            if not in_block:
                leak = Leak.BRANCH if parsed.mnemonic == "b" else Leak.CONDITION
                guard.insert(0, ops.sink(leak, flags))
            elif insn is not group[-1] and any(op.targets & flags for op in body):
                # The rest of the block obeys the new flags, and may never reach the hook.
                body.append(ops.sink(Leak.CONDITION, flags))
            body = guard + body
        yield insn, body


def _finish(body: list[Op]) -> list[Op]:
    """Add what follows from writing the program counter or the stack pointer."""
    if any(op.targets & PC for op in body):
        body += [ops.sink(Leak.BRANCH, PC), ops.flow(PC, PUBLIC)]
    if any(op.targets & SP for op in body):
        body.append(ops.stack(UC_ARM_REG_SP))
    return body


def _translate(instruction: Instruction, pc: int) -> list[Op]:
    name, operands = instruction.mnemonic, instruction.operands
    if name.startswith("v"):
        return arm_vector.translate(name, instruction.suffix, operands, pc)
    if name in MULTIPLE:
        return transfer_many(name, operands)
    if name[:3] in ("ldr", "str") and name[3:] in SIZES:
        count, transfer = 2 if name[3:] == "d" else 1, ops.load if name[0] == "l" else ops.store
        transfers = [transfer(cells(word), SIZES[name[3:]]) for word in operands[:count]]
        return access(operands[count:], pc) + transfers
    if name in MAY_SET_FLAGS or (name[-1] == "s" and name[:-1] in MAY_SET_FLAGS):
        sets_flags = name in COMPARISONS or name not in MAY_SET_FLAGS
        return _data_processing(name if name in MAY_SET_FLAGS else name[:-1], sets_flags, operands)
    return _other(name, operands)


def _data_processing(name: str, sets_flags: bool, operands: Sequence[Operand]) -> list[Op]:
    if name in COMPARISONS:
        targets, inputs = PUBLIC, operands
    else:
        targets = cells(operands[0])
        inputs = operands if name in BINARY and len(operands) == 2 else operands[1:]
    cancels = name in SAME_OPERANDS_CANCEL and len(inputs) == 2 and inputs[0] == inputs[1]
    sources = PUBLIC if cancels else cells(*inputs)
    shift, amount = name, inputs[-1]
    if isinstance(amount, Register) and amount.shift:
        shift, amount = amount.shift, amount.amount
    if name in WITH_CARRY or name == "rrx":
        sources |= C
    if not sets_flags:
        return [ops.flow(targets, sources)]
    if name in ARITHMETIC:
        return [ops.flow(targets | FLAGS, sources)]
    if shift == "rrx" or (shift in SHIFTS and isinstance(amount, int)):
        return [ops.flow(targets | N | Z | C, sources)]
    # A shift by a register keeps the carry if its amount is 0.
    carry = [ops.flow(C, sources | C)] if shift in SHIFTS else []
    return [*carry, ops.flow(targets | N | Z, sources)]


def _other(name: str, operands: Sequence[Operand]) -> list[Op]:
    every, first, rest = cells(*operands), cells(*operands[:1]), cells(*operands[1:])
    if name in PLAIN or name in MERGING:
        return [ops.flow(first, every if name in MERGING else rest)]
    if name in OVERFLOWING:
        return [ops.flow(Q, Q | rest), ops.flow(first, rest)]
    # Clang saves a carry this way.
    if name == "mrs" and operands[1] == "apsr":
        return [ops.flow(first, FLAGS | Q)]
    if name == "msr" and operands[0] == "apsr_nzcvq":
        return [ops.flow(FLAGS | Q, rest)]
    if name in LONG_MULTIPLIES or name in LONG_ACCUMULATES:
        sources = cells(*operands[2:]) if name in LONG_MULTIPLIES else every
        return [ops.sink(Leak.LONG_MULTIPLY, sources), ops.flow(cells(*operands[:2]), sources)]
    if name in ("udiv", "sdiv"):
        return [ops.sink(Leak.DIVIDE, rest), ops.flow(first, rest)]
    if name in ("bl", "blx"):
        return [ops.sink(Leak.BRANCH, every), ops.flow(LR, PUBLIC)]
    if name in ("bx", "cbz", "cbnz", "tbb", "tbh"):
        return [ops.sink(Leak.BRANCH, every)]
    if name in ("pld", "pldw"):
        return [ops.sink(Leak.ADDRESS, every)]
    # Without bti, pac and aut, r12 keeps its mark, where they would make it public.
    if name in ("b", "nop") or (name == "hint" and operands[0] in (0x0F, 0x0D, 0x1D, 0x2D)):
        return []
    raise UnmodelledError
