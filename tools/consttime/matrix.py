# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The target builds in which the library is claimed to be clean."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from tools import cross
from tools.consttime.toolchain import Library, Toolchain

CORES = ("m0", "m23", "m3", "m4", "m33", "a7", "rv32")
BACK_ENDS = {"asm": (), "no-asm": ("-DP256_NO_ASM",)}


class Build(NamedTuple):
    core: str
    compiler: str
    level: str
    back_end: str
    profile: str
    other: str = ""  # more flags

    def __str__(self) -> str:
        return " ".join(self).strip()

    def toolchain(self, library: Library) -> Toolchain:
        cc, *target = cross.CORES[self.core].compiler(self.compiler)
        options = (*BACK_ENDS[self.back_end], *cross.PROFILES[self.profile], *self.other.split())
        return Toolchain((cc,), (*target, "-ffreestanding", self.level, *options), library)


# What users add that brings other instructions, or other stack frames.
FRAMES = ("-DP256_YIELD", "-flto", "-fno-omit-frame-pointer")
M0_PLUS = "-mcpu=cortex-m0plus"  # the instructions of Cortex-M0, tuned otherwise
VARIANTS = {
    "a7": ("-marm", "-mfloat-abi=hard -mfpu=neon-vfpv4", "-marm -mfloat-abi=hard -mfpu=neon-vfpv4"),
    "m4": ("-mfloat-abi=hard -mfpu=fpv4-sp-d16", *FRAMES),
    "m0": (M0_PLUS, *FRAMES),
    "rv32": ("-DMUL64_IS_CONSTANT_TIME", *FRAMES),
}


def whole() -> Iterator[Build]:
    """Every core, compiler, level, back end and profile; then the variants, at -Os and -O2."""
    for choice in itertools.product(
        CORES, cross.COMPILERS, cross.LEVELS, BACK_ENDS, cross.PROFILES
    ):
        # RV32 has no assembly, so P256_NO_ASM would give the same build again.
        if (build := Build(*choice)).core != "rv32" or build.back_end == "no-asm":
            yield build
    for core, variants in VARIANTS.items():
        back_end = "no-asm" if core == "rv32" else "asm"
        for other, compiler, level, profile in itertools.product(
            variants, cross.COMPILERS, ("-Os", "-O2"), cross.PROFILES
        ):
            yield Build(core, compiler, level, back_end, profile, other)


# Each core, compiler, level, back end and profile, with the slow levels on the quick cores.
SLICE = (
    Build("m0", "gcc", "-Os", "asm", "default"),
    Build("m0", "clang-19", "-O2", "asm", "default"),
    Build("m0", "gcc", "-O2", "asm", "fast", M0_PLUS),
    Build("m0", "clang-14", "-Oz", "no-asm", "fast"),
    Build("m23", "gcc", "-Os", "asm", "default"),
    Build("m3", "clang-14", "-O3", "asm", "default"),
    Build("m3", "clang-19", "-Os", "no-asm", "default"),
    Build("m4", "gcc", "-Os", "asm", "default"),
    Build("m4", "gcc", "-Os", "asm", "fast"),
    Build("m4", "clang-19", "-O0", "asm", "default"),
    Build("m4", "clang-19", "-O2", "asm", "fast"),
    Build("m33", "clang-14", "-Os", "asm", "default"),
    Build("m33", "gcc", "-Og", "asm", "fast"),
    Build("a7", "gcc", "-O1", "no-asm", "default"),
    Build("a7", "clang-19", "-O2", "asm", "default", "-marm -mfloat-abi=hard -mfpu=neon-vfpv4"),
    Build("rv32", "gcc", "-O2", "no-asm", "default"),
    Build("rv32", "clang-19", "-Os", "no-asm", "fast", "-DMUL64_IS_CONSTANT_TIME"),
    # The quickest to turn a mask into a branch or a long multiply.
    Build("m0", "clang-19", "-Os", "asm", "default"),
    Build("m3", "clang-19", "-O2", "no-asm", "default"),
    Build("m4", "clang-19", "-Os", "asm", "default", "-flto"),
    # The least room in the part of the stack that is cleared.
    Build("m0", "gcc", "-Os", "no-asm", "default"),
    Build("m0", "gcc", "-Os", "no-asm", "fast"),
    Build("m0", "gcc", "-Os", "asm", "fast", "-fno-omit-frame-pointer"),
    Build("rv32", "gcc", "-Os", "no-asm", "default"),
)
