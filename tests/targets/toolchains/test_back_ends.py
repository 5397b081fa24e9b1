# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Each target builds, and gets the back end that it should."""

import re

import pytest

from tests.targets.matrix import matrix
from tools.cross import LIBRARY, PROFILES, ROOT, Fault, shell

# These take GCC and both Clangs.
ARM = {
    "-mcpu=cortex-m0": "MUL32",
    "-mcpu=cortex-m0plus": "MUL32",
    "-mcpu=cortex-m23": "MUL32",
    "-mcpu=cortex-m3": "MUL32",
    "-mcpu=cortex-m33+nodsp": "MUL32",
    "-mcpu=cortex-m4": "UMAAL",
    "-mcpu=cortex-m7": "UMAAL",
    "-mcpu=cortex-m33": "UMAAL",
    "-mcpu=cortex-m55": "UMAAL",
    "-mcpu=cortex-r5 -marm": "UMAAL",
    "-mcpu=cortex-m4 -mbig-endian": "UMAAL",
    "-mcpu=cortex-a7 -mthumb": "UMAAL",
    "-mcpu=cortex-a7 -marm": "UMAAL",
    "-mcpu=cortex-a53 -marm": "UMAAL",
    "-march=armv5te -marm": "C16",
    "-march=armv5te -mthumb": "C16",
    "-mcpu=arm7tdmi -mthumb": "C16",
    "-mcpu=arm1176jzf-s -mthumb": "C16",
    "-mcpu=cortex-m0 -DP256_NO_ASM": "C16",
    "-mcpu=cortex-m4 -DP256_NO_ASM": "C16",
    "-mcpu=cortex-m0 -DMULADD64_IGNORE_ASM": "C16",
    "-mcpu=cortex-m33 -DMULADD64_IGNORE_ASM": "C16",
    "-mcpu=cortex-m4 -DP256_NO_ASM -DMUL64_IS_CONSTANT_TIME": "C64",
    "-mcpu=cortex-m4 -DMUL64_IS_CONSTANT_TIME": "UMAAL",
    "-mcpu=cortex-m0 -U__GNUC__ -U__clang__": "C16",
    "-mcpu=cortex-m4 -U__GNUC__ -U__clang__": "C16",
    "-mcpu=cortex-m4 -D__CC_ARM": "C16",
}
ARM_COMPILERS = (
    "arm-none-eabi-gcc",
    "clang-14 --target=arm-none-eabi",
    "clang-19 --target=arm-none-eabi",
)
OTHERS = {
    "clang-14 --target=aarch64-none-elf": "C16",
    "clang-19 --target=aarch64-none-elf": "C16",
    "clang-19 --target=aarch64-none-elf -DMUL64_IS_CONSTANT_TIME": "C64",
    "clang-19 --target=x86_64-none-elf": "C16",
    "clang-19 --target=msp430": "C16",
    "avr-gcc -mmcu=atmega1284p": "C16",
    "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32": "C16",
    "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -DMUL64_IS_CONSTANT_TIME": "C64",
    # The assembly borrows r9, which here holds the base of static data.
    "clang-19 --target=arm-none-eabi -mcpu=cortex-m4 -frwpi": "C16",
    # The assembly is written for ELF objects.
    "clang-19 --target=thumbv7em-apple-macho -arch armv7em": "C16",
    "clang-19 --target=thumbv7-windows-gnu": "C16",
}


def build_as(back_end, command, profile, folder):
    source = folder / "probe.c"
    source.write_text(
        f'#include "{LIBRARY}"\n'
        f"typedef char wrong_back_end[P256_BACKEND == P256_BACKEND_{back_end} ? 1 : -1];\n"
    )
    flags = ["-std=c99", "-ffreestanding", *PROFILES[profile]]
    shell(*command.split(), *flags, "-c", source, "-o", folder / "probe.o")


@pytest.mark.parametrize(("target", "profile", "cc"), matrix(ARM, PROFILES, ARM_COMPILERS, whole=2))
def test_arm(target, profile, cc, tmp_path):
    build_as(ARM[target], f"{cc} {target}", profile, tmp_path)


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("command", OTHERS)
def test_others(command, profile, tmp_path):
    build_as(OTHERS[command], command, profile, tmp_path)


def test_another_back_end_is_noticed(tmp_path):
    with pytest.raises(Fault, match="wrong_back_end"):
        build_as("MUL32", "arm-none-eabi-gcc -mcpu=cortex-m4", "default", tmp_path)


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("cpu", ["cortex-m0", "cortex-m4"])
def test_no_gnu_syntax_reaches_other_compilers(cpu, profile):
    """GCC and Clang would still accept it, so read what the preprocessor leaves."""
    command = [*ARM_COMPILERS[-1].split(), f"-mcpu={cpu}", "-U__GNUC__", "-U__clang__"]
    for source in (LIBRARY, *sorted((ROOT / "extras").glob("*.c"))):
        text = shell(*command, *PROFILES[profile], "-ffreestanding", f"-I{ROOT}", "-E", source)
        pieces = re.split(r'^# \d+ "(.*)".*$', text, flags=re.MULTILINE)
        files = zip(pieces[1::2], pieces[2::2], strict=True)
        ours = "".join(body for name, body in files if name.startswith(str(ROOT)))
        assert "p256_" in ours
        ours = ours.replace("__builtin_offsetof", "offsetof")  # from the compiler's own stddef.h
        assert not re.findall(r"\b(?:__asm|asm\b|__attribute|__builtin|__typeof)\w*", ours)
