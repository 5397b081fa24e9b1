# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Arm's registers and addressing modes, read from the disassembly's text."""

import re

from unicorn import arm_const

from tools.consttime import ops
from tools.consttime.ops import Op, UnmodelledError

CORE = (*(f"r{i}" for i in range(9)), "sb", "sl", "fp", "ip", "sp", "lr", "pc")
NUMBERS = {name: getattr(arm_const, f"UC_ARM_REG_{name.upper()}") for name in CORE}
N, Z, C, V, Q = (1 << i for i in range(32, 37))

CELLS = {name: 1 << i for i, name in enumerate(CORE)} | {
    f"{letter}{i}": (2**width - 1) << (ops.VECTOR_CELLS + width * i)
    for letter, width, count in (("s", 1, 32), ("d", 2, 32), ("q", 4, 16))
    for i in range(count)
}
SP, LR, PC = CELLS["sp"], CELLS["lr"], CELLS["pc"]

MEMORY = re.compile(
    r"\[(?P<base>\w+)(?::\w+)?"
    r"(?:, #(?P<offset>-?\w+)|, (?P<minus>-?)(?P<index>\w+)(?:, (?P<shift>\w+) #(?P<by>\w+))?)?\]!?"
)


def registers(text: str) -> list[str]:
    """The registers that `text` names, in order."""
    return [word for word in re.findall(r"\w+", text) if word in CELLS]


def cells(*texts: str) -> int:
    """The cells of all the registers that `texts` name."""
    return sum({cell for name in registers(" ".join(texts)) for cell in words(CELLS[name])})


def words(mask: int) -> list[int]:
    """Each cell of `mask` alone, lowest first."""
    found = []
    while mask:
        found.append(mask & -mask)
        mask &= mask - 1
    return found


def access(operands: list[str], pc: int) -> list[Op]:
    """Set the cursor, and write back, for `[base, offset]` and any post-index after it.

    `pc` is the value that the instruction reads from that register.
    """
    if not (match := MEMORY.fullmatch(operands[0])):
        raise UnmodelledError
    base, offset, sources = match["base"], int(match["offset"] or "0", 0), cells(operands[0])
    if base == "pc":
        result = [ops.address(sources, 0, offset + (pc if match["index"] else pc & ~3))]
    else:
        result = [ops.address(sources, NUMBERS[base], offset)]
    if match["index"]:
        shift, amount = match["shift"] or "lsl", int(match["by"] or "0", 0)
        result.append(
            ops.index(NUMBERS[match["index"]], shift, amount, -1 if match["minus"] else 1)
        )
    if "rrx" in operands:
        raise UnmodelledError
    # Adding a constant changes no taint, but the stack's depth must be noted.
    written_back = operands[0].endswith("!") or len(operands) > 1
    if written_back and (base == "sp" or cells(*operands) != CELLS[base]):
        result.append(ops.flow(CELLS[base], cells(*operands)))
    return result


def access_many(name: str, operands: list[str]) -> tuple[list[Op], list[int]]:
    """Set the cursor for a load or store multiple, and list the cells that it transfers."""
    if name.endswith(("push", "pop")):
        operands = ["sp!", *operands]
    if operands[1].endswith("^"):
        raise UnmodelledError
    base, listed = operands[0].rstrip("!"), words(cells(operands[1]))
    size = 4 * len(listed)
    offset = {"ib": 4, "da": 4 - size, "db": -size}.get(name.replace("push", "db")[-2:], 0)
    result = [ops.address(CELLS[base], NUMBERS[base], offset)]
    if operands[0] == "sp!":
        result.append(ops.flow(SP, SP))
    return result, listed
