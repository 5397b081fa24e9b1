# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Arm and Thumb instructions, parsed from Capstone's text. Anything unexpected in it is refused."""

import functools
import re
from dataclasses import dataclass

from capstone.arm_const import ARM_CC_AL, ARM_CC_INVALID, ARM_INS_IT

from proofs.obligation import Unproved
from tools.image import Image

SP, LR, PC = 13, 14, 15
REGISTERS = {f"r{number}": number for number in range(13)} | {
    **{"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": SP, "lr": LR, "pc": PC}
}


@dataclass(frozen=True)
class Register:
    number: int
    shift: str = ""  # "lsl", "lsr", "asr", "ror" or "rrx"
    amount: "int | Register" = 0
    writeback: bool = False


@dataclass(frozen=True)
class Address:
    base: int
    offset: Register | int
    writeback: bool


Operand = Register | Address | int | tuple[int, ...]  # a tuple is a list of registers


@dataclass(frozen=True)
class Instruction:
    address: int
    size: int
    mnemonic: str  # without its condition and its width suffix
    operands: tuple[Operand, ...]
    text: str
    condition: str = ""


@functools.cache
def decode(image: Image, address: int) -> Instruction:
    found = image.decode(address, 4, count=1) if image.mark_at(address) != "$d" else []
    if not found:
        raise Unproved(f"no instruction at {address:#x}")
    mnemonic, operands = found[0].mnemonic, found[0].op_str
    text = f"{mnemonic} {operands}".strip()
    name, condition = mnemonic.split(".")[0], ""
    if found[0].cc not in (ARM_CC_AL, ARM_CC_INVALID) and found[0].id != ARM_INS_IT:
        name, condition = name[:-2], name[-2:]
    try:
        return Instruction(address, found[0].size, name, _parse(operands), text, condition)
    except (KeyError, ValueError):
        raise Unproved(f"`{text}` at {address:#x} is not modelled") from None


def _parse(text: str) -> tuple[Operand, ...]:
    # Split at the commas that are outside brackets and do not introduce a shift.
    items = re.split(r", (?![^\[{]*[\]}]|lsl|lsr|asr|ror|rrx)", text)
    return tuple(_operand(item) for item in items if item)


def _operand(text: str) -> Operand:
    if match := re.fullmatch(r"\{(.*)\}", text):
        return tuple(REGISTERS[name] for name in match[1].split(", "))
    if match := re.fullmatch(r"\[(\w+)(?:, (.*))?\](!?)", text):
        return Address(REGISTERS[match[1]], _value(match[2] or "#0"), bool(match[3]))
    return _value(text)


def _value(text: str) -> Register | int:
    if text.startswith("#"):
        return int(text[1:], 0)
    if match := re.fullmatch(r"(\w+)(!?)(?:, (lsl|lsr|asr|ror|rrx)(?: (\S+))?)?", text):
        name, writeback, shift, amount = match.groups()
        return Register(REGISTERS[name], shift or "", _value(amount or "#0"), bool(writeback))
    raise ValueError(text)
