# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Build the library with a given compiler and flags, and find out what they select."""

import functools
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from tools import cross
from tools.cross import CODE, CORES, RAM, ROOT, STUBS, Fault, shell

# The cores whose timing is known. Those of one name's architecture are alike in that.
CPUS = {
    **{f"cortex-{name}": name for name in CORES if name != "rv32"},
    "cortex-m0plus": "m0",
}
ARCHITECTURES = {"armv6-m": "m0", "armv6s-m": "m0", "armv7-m": "m3", "armv8-m.base": "m23"}

# Unlike the script for size figures, this places what position-independent code needs.
LINKER_SCRIPT = f"""SECTIONS {{
  .rng {STUBS:#x} : {{ KEEP(*(.rng)) }}
  .text {CODE:#x} : {{ *(.text*) *(.rodata*) *(.srodata*) }}
  .data {RAM:#x} : {{ *(.data*) *(.sdata*) *(.got*) *(.bss*) *(.sbss*) *(COMMON) }}
  /DISCARD/ : {{ *(.ARM.exidx*) *(.ARM.extab*) *(.eh_frame*) *(.note*) }}
}}"""
# The tracker plays the RNG. The bodies differ, so that no tool merges them.
STUB_SOURCE = """
#define STUB __attribute__((section(".rng")))
STUB void p256_generate_random(void) {}
STUB void p256_yield(void) { __asm__ volatile("nop"); }
STUB void __stack_chk_fail(void) { __builtin_trap(); }
const unsigned long __stack_chk_guard = 0x5eed0a00;
const char __aeabi_unwind_cpp_pr0 = 0, __aeabi_unwind_cpp_pr1 = 0;
"""


@dataclass(frozen=True)
class Library:
    """A folder with p256-m.c, and perhaps fast/ and extras/."""

    folder: Path = ROOT

    @property
    def core(self) -> Path:
        if not (path := self.folder / "p256-m.c").is_file():
            raise Fault(f"there is no p256-m.c in {self.folder}")
        return path

    @property
    def extras(self) -> list[Path]:
        return sorted(self.folder.glob("extras/*.c"))

    @property
    def sources(self) -> list[Path]:
        return [self.core, *self.extras]


@dataclass(frozen=True)
class Toolchain:
    cc: tuple[str, ...]
    flags: tuple[str, ...]
    library: Library

    def __str__(self) -> str:
        return f"CC={shlex.quote(shlex.join(self.cc))} CFLAGS={shlex.quote(shlex.join(self.flags))}"

    @property
    def command(self) -> tuple[str, ...]:
        """The user's words, and nothing else that changes the code."""
        return (*self.cc, f"-I{self.library.folder}", "-gdwarf-4", *self.flags)

    @functools.cached_property
    def macros(self) -> dict[str, str]:
        """What is defined at the end of p256-m.c."""
        listing = shell(*self.command, "-E", "-dM", self.library.core)
        return dict(re.findall(r"^#define (\w+) ?(.*)$", listing, re.MULTILINE))

    def _last(self, prefix: str) -> str | None:
        words = [word for word in (*self.cc, *self.flags) if word.startswith(prefix)]
        return words[-1].removeprefix(prefix) if words else None

    @property
    def level(self) -> str:
        level = self._last("-O")
        return f"-O{'0' if level is None else level or '1'}"

    @property
    def assembly(self) -> bool:
        return self.macros.get("P256_BACKEND") in ("P256_BACKEND_UMAAL", "P256_BACKEND_MUL32")

    @property
    def core(self) -> str:
        """The target's name in `CORES`. Any other is a fault, since its timing is unknown."""
        if self.macros.get("__BYTE_ORDER__") == "__ORDER_BIG_ENDIAN__":
            raise Fault("big-endian targets are not modelled")
        if self.macros.get("__riscv_xlen") == "32" and "__riscv_mul" in self.macros:
            return "rv32"
        cpu, architecture = self._last("-mcpu="), self._last("-march=")
        names = CPUS if cpu else ARCHITECTURES
        name = names.get((cpu or architecture or "").split("+")[0])
        if name is None or "__arm__" not in self.macros:
            raise Fault(
                f"unknown core: {cpu or architecture or 'the flags name none'}. The audit knows "
                f"the timing of RV32 with the M extension, and of -mcpu={', '.join(sorted(CPUS))}"
            )
        return name

    def build(self, keep: list[str], sources: list[Path] | None = None) -> Path:
        """Compile and link the library, or `sources` in its place, with no runtime."""
        work, objects = cross.workdir(), []
        (work / "link.ld").write_text(LINKER_SCRIPT)
        (work / "stubs.c").write_text(STUB_SOURCE)
        plain = ("-w", "-O2", "-fno-lto", "-fno-stack-protector", "-fomit-frame-pointer")
        for index, source in enumerate([*(sources or self.library.sources), work / "stubs.c"]):
            objects.append(work / f"{index}.o")
            own = plain if source.parent == work else ()
            shell(*self.command, *own, "-c", source, "-o", objects[-1])
        clang = "__clang__" in self.macros
        shell(
            *self.command,
            *(("-fuse-ld=lld", "-Qunused-arguments") if clang else ()),
            *("-nostdlib", "-static", "-T", work / "link.ld", "-Wl,--build-id=none,-e0"),
            *(f"-Wl,-u,{symbol}" for symbol in keep),
            *(*objects, "-o", work / "image.elf"),
        )
        return work / "image.elf"
