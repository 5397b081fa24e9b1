# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""How the VFP and NEON instructions that compilers emit for integer code move secrets.

Moves, loads and stores are followed word by word. Any other result is secret as a whole if any
operand is. Floating-point arithmetic, whose time may vary, is left unmodelled.
"""

import re

from tools.consttime import ops
from tools.consttime.arm_operands import CELLS, access, access_many, cells, registers, words
from tools.consttime.ops import Op, UnmodelledError

# The first operand is written, and the others are read.
PLAIN = {
    *("vadd", "vaddl", "vaddw", "vaddhn", "vsub", "vsubl", "vsubw", "vsubhn", "vneg", "vpadd"),
    *("vpaddl", "vmul", "vmull", "vand", "vorr", "veor", "vbic", "vorn", "vmvn", "vtst", "vceq"),
    *("vcge", "vcgt", "vcle", "vclt", "vmax", "vmin", "vshl", "vshll", "vshr", "vshrn", "vmovl"),
    *("vmovn", "vdup", "vext", "vrev16", "vrev32", "vrev64", "vtbl"),
}
# The first operand is read too.
MERGING = {"vmla", "vmlal", "vmls", "vmlsl", "vpadal", "vsra", "vsli", "vsri", "vtbx"} | {
    *("vbsl", "vbit", "vbif")
}
PERMUTING = {"vzip", "vuzp", "vtrn", "vswp"}
MULTIPLE = {"vpush", "vpop", "vldmia", "vstmia", "vldmdb", "vstmdb"}
STRUCTURES = {f"v{direction}{count}" for direction in ("ld", "st") for count in "1234"}


def translate(name: str, types: str, operands: list[str], pc: int) -> list[Op]:
    """`types` is the mnemonic's suffix, such as ".i32"; `pc` is what that register reads as."""
    bits = int(match[0]) if (match := re.search(r"\d+", types)) else 32
    transfer = ops.load if name.startswith(("vld", "vpop")) else ops.store
    if name in MULTIPLE:
        cursor, listed = access_many(name, operands)
        return cursor + [transfer(cell, 4) for cell in listed]
    if name in ("vldr", "vstr") and bits != 16:
        return access(operands[1:], pc) + [transfer(cell, 4) for cell in words(cells(operands[0]))]
    if name in STRUCTURES:
        return access(operands[1:], pc) + _structures(name, bits, operands[0])
    if name == "vmov" or (name == "vorr" and operands[1:] == 2 * operands[-1:]):
        return _move(bits, operands if name == "vmov" else operands[:2])
    if "f" in types:
        raise UnmodelledError
    if name in PERMUTING:
        return [ops.flow(cells(*operands), cells(*operands))]
    if name in MERGING or (name in ("vorr", "vbic") and len(operands) == 2):
        return [ops.flow(cells(operands[0]), cells(*operands))]
    if name in PLAIN:
        return [ops.flow(cells(operands[0]), sum({*_operands(operands[1:], bits)}))]
    raise UnmodelledError


def _operands(operands: list[str], bits: int) -> list[int]:
    """The cells of each operand in order. A lane such as d1[3] gives the one that holds it."""
    found = []
    for operand in operands:
        if match := re.fullmatch(r"(d\d+)\[(\d)\]", operand):
            found.append(words(CELLS[match[1]])[int(match[2]) * bits // 32])
        else:
            found += words(cells(operand))
    return found


def _move(bits: int, operands: list[str]) -> list[Op]:
    found = _operands(operands, bits)
    if operands[-1].startswith("#"):
        return [ops.flow(sum(found), ops.PUBLIC)]
    if "[" in operands[0] and bits < 32:
        return [ops.flow(found[0], sum(found))]
    half = len(found) // 2
    return [ops.flow(*pair) for pair in zip(found[:half], found[half:], strict=True)]


def _structures(name: str, bits: int, listed: str) -> list[Op]:
    """The transfers of vld1 to vld4 and vst1 to vst4."""
    loading, count, size = name[1] == "l", int(name[3]), bits // 8
    if "[]" in listed:  # one element to all the lanes of each register
        return [ops.load(cells(listed), size * count)]
    if "[" in listed:
        lanes = _operands(ops.split(listed.strip("{}")), bits)
        if loading:
            return [ops.load(cell, size, merge=cell if size < 4 else ops.PUBLIC) for cell in lanes]
        return [ops.store(cell, size) for cell in lanes]
    transfer = ops.load if loading else ops.store
    if count == 1:
        return [transfer(cell, 4) for cell in words(cells(listed))]
    return [transfer(cells(listed), 8 * len(registers(listed)))]
