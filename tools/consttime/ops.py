# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The operations that say how one instruction moves secrets. taint.c runs them.

A cell is a 32-bit register or a flag, and is secret or public as a whole. A set of cells is a bit
mask: 64 for the core, then 64 for the vector unit. Memory is tracked by the byte, through a cursor
that `address` sets and that each `load` and `store` advances.
"""

import enum
import re
from typing import NamedTuple

PUBLIC = 0  # the empty set of cells
VECTOR_CELLS = 64  # the number of the first vector cell


class UnmodelledError(Exception):
    """An instruction whose effect on secrets is not known. Its arguments: address and text."""


class Leak(enum.IntFlag):
    """What a secret reached."""

    BRANCH = 1
    CONDITION = 2
    ADDRESS = 4
    DIVIDE = 8
    LONG_MULTIPLY = 16


class Kind(enum.IntEnum):
    END = 0
    FLOW = 1
    SINK = 2
    ADDRESS = 3
    INDEX = 4
    LOAD = 5
    STORE = 6
    CONDITION = 7
    STACK = 8
    CALL = 9


class Op(NamedTuple):
    kind: Kind
    sources: int = PUBLIC
    targets: int = PUBLIC
    reg: int = 0  # a register's number in the emulator, or 0 for none
    mode: int = 0
    value: int = 0


def flow(targets: int, sources: int) -> Op:
    """The targets become secret if any source is, else public."""
    return Op(Kind.FLOW, sources, targets)


def sink(leak: Leak, sources: int) -> Op:
    """Report `leak` if any source is secret."""
    return Op(Kind.SINK, sources, value=leak)


def address(sources: int, base: int, offset: int) -> Op:
    """Set the cursor to the register `base` plus `offset`, and report a secret among `sources`."""
    return Op(Kind.ADDRESS, sources, reg=base, value=offset)


def index(reg: int, shift: str, amount: int, sign: int) -> Op:
    """Add a shifted register to the cursor, or subtract it if `sign` is -1."""
    if shift not in (shifts := ("lsl", "lsr", "asr")) or amount >= 32:
        raise UnmodelledError
    return Op(Kind.INDEX, reg=reg, mode=shifts.index(shift) << 8 | amount, value=sign)


def load(targets: int, size: int, merge: int = PUBLIC) -> Op:
    """The targets become secret if any of `size` bytes is, or any cell in `merge`."""
    return Op(Kind.LOAD, merge, targets, value=size)


def store(sources: int, size: int) -> Op:
    """`size` bytes become secret if any source is, else public."""
    return Op(Kind.STORE, sources, value=size)


def condition(status_register: int, truth_table: int) -> Op:
    """Go on only if the bit of `truth_table` that the flags NZCV select is set."""
    return Op(Kind.CONDITION, reg=status_register, value=truth_table)


def stack(sp: int) -> Op:
    """Note the depth of the stack once the instruction has run."""
    return Op(Kind.STACK, reg=sp)


def split(operands: str) -> list[str]:
    """Split at the commas that are outside brackets and braces."""
    return [word.strip() for word in re.findall(r"(?:\{.*?\}|\[.*?\]|[^,])+", operands)]
