# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Cross-compile the library, and link it with no C library and no compiler runtime."""

import functools
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools import timing

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ROOT / "p256-m.c"

OPERATIONS = (
    "p256_gen_keypair",
    "p256_ecdh_shared_secret",
    "p256_ecdsa_sign",
    "p256_ecdsa_verify",
)
HELPERS = ("p256_validate_pubkey", "p256_validate_privkey", "p256_public_from_private")
KEYGEN, ECDH, SIGN, VERIFY = OPERATIONS
VALIDATE_PUBKEY, VALIDATE_PRIVKEY, PUBLIC_FROM_PRIVATE = HELPERS
RNG, YIELD = "p256_generate_random", "p256_yield"

PROFILES: dict[str, tuple[str, ...]] = {"default": (), "fast": ("-DP256_FAST",)}

# The user's functions are empty stubs below CODE, so that they count in no figure.
STUBS, CODE, RAM = 0x200, 0x1000, 0x20000000
LINKER_SCRIPT = f"""SECTIONS {{
  .rng {STUBS:#x} : {{ KEEP(*(.rng)) }}
  .text {CODE:#x} : {{ *(.text*) *(.rodata*) *(.srodata*) }}
  .data {RAM:#x} : {{ *(.data*) *(.sdata*) *(.bss*) *(.sbss*) *(COMMON) }}
  /DISCARD/ : {{ *(.ARM.exidx*) *(.eh_frame*) }}
}}"""
STUB_SOURCE = "".join(
    f'__attribute__((section(".rng"))) void {name}(void) {{}}\n' for name in (RNG, YIELD)
)


class Fault(Exception):
    """A tool is missing, or the library did not build, crashed, hung or wrote where it must not."""


@dataclass(frozen=True)
class Core:
    """A 32-bit little-endian Arm or RISC-V core."""

    flags: str
    model: timing.Model | None = None  # without one, instructions are counted instead
    variable_long_multiply: bool = False
    strict_alignment: bool = False

    @property
    def riscv(self) -> bool:
        return "rv32" in self.flags

    @property
    def gcc(self) -> str:
        return "riscv64-unknown-elf-gcc" if self.riscv else "arm-none-eabi-gcc"

    def compiler(self, cc: str = "gcc") -> list[str]:
        """The command that compiles for this core. `cc` is "gcc" or a Clang command."""
        triple = "riscv32-unknown-elf" if self.riscv else "arm-none-eabi"
        driver = [self.gcc] if cc == "gcc" else [cc, f"--target={triple}"]
        return [*driver, *([] if self.riscv else ["-mfloat-abi=soft"]), *self.flags.split()]


CORES = {
    "m0": Core("-mthumb -mcpu=cortex-m0", timing.cortex_m0, strict_alignment=True),
    "m23": Core("-mthumb -mcpu=cortex-m23", strict_alignment=True),
    "m3": Core("-mthumb -mcpu=cortex-m3", timing.cortex_m3, variable_long_multiply=True),
    "m4": Core("-mthumb -mcpu=cortex-m4", timing.cortex_m4),
    "m33": Core("-mthumb -mcpu=cortex-m33"),
    "a7": Core("-mthumb -mcpu=cortex-a7"),
    "rv32": Core("-march=rv32imc -mabi=ilp32", variable_long_multiply=True, strict_alignment=True),
}
COMPILERS = ("gcc", "clang-14", "clang-19")
LEVELS = ("-O0", "-O1", "-O2", "-O3", "-Os", "-Oz", "-Og")


def require(tool: str) -> str:
    """`tool`, if it is installed."""
    if shutil.which(tool) is None:
        raise Fault(f"{tool} is not installed: run `make setup`")
    return tool


def shell(*command: object) -> str:
    """Run a command and return its output. A failure quotes the command, ready to paste."""
    words = [str(word) for word in command]
    require(words[0])
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Fault(f"{' '.join(words)}\n{done.stderr.strip()[:2000]}")
    return done.stdout


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    parent = ROOT / os.environ.get("BUILD", "build")
    parent.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix="cross-", dir=parent)


def workdir() -> Path:
    """A new empty folder under $BUILD, removed when the process ends."""
    return Path(tempfile.mkdtemp(dir=_scratch().name))


def compile_object(
    core: Core, cc: str = "gcc", flags: Sequence[str] = ("-Os",), source: Path = LIBRARY
) -> Path:
    """One source as an object file, with a section for each function and constant."""
    output = workdir() / f"{source.stem}.o"
    shell(
        *core.compiler(cc),
        *("-std=c99", "-ffreestanding", "-ffunction-sections", "-fdata-sections"),
        *(f"-I{source.parent}", f"-I{ROOT}", *flags, "-c", source, "-o", output),
    )
    return output


def link(
    core: Core,
    objects: Iterable[Path],
    keep: Iterable[str] = OPERATIONS,
    flags: Sequence[str] = (),
    stubs: bool = True,
) -> Path:
    """An image of the symbols in `keep` and what they reach. `stubs` adds the RNG and the hook."""
    work = workdir()
    (work / "link.ld").write_text(LINKER_SCRIPT)
    shell(
        *core.compiler(),
        *("-nostdlib", "-T", work / "link.ld", "-Wl,--gc-sections,-e0"),
        *(f"-Wl,--require-defined={symbol}" for symbol in keep),
        *objects,
        *([_stubs(core)] if stubs else []),
        *(*flags, "-o", work / "image.elf"),
    )
    return work / "image.elf"


@functools.cache
def _stubs(core: Core) -> Path:
    source = workdir() / "stubs.c"
    source.write_text(STUB_SOURCE)
    return compile_object(core, flags=("-Os", "-fno-ipa-icf"), source=source)


def build(
    core: Core,
    cc: str = "gcc",
    flags: Sequence[str] = ("-Os",),
    keep: Iterable[str] = OPERATIONS,
    sources: Iterable[Path] = (LIBRARY,),
) -> Path:
    """Compile `sources` and link them."""
    return link(core, [compile_object(core, cc, flags, source) for source in sources], keep)
