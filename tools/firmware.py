# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Build a program with no C library for an emulated machine, and run it.

The program defines main() and writes through tests/harness/port.h.
"""

import functools
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tools.cross import ROOT, Fault, require, shell, workdir

BENCHMARK = ROOT / "on-target-benchmark"
PORTS = ROOT / "tests/targets/ports"


@dataclass(frozen=True)
class Board:
    """A processor, the port that starts a program on it, and the emulator that runs it."""

    gcc: str | None  # None where only Clang has a back end
    triple: str
    flags: str
    port: tuple[Path, ...]
    emulator: tuple[str, ...]  # "{}" stands for the program
    linker: tuple[str, ...] = ()  # options of ld itself
    libraries: tuple[str, ...] = ("-nostdlib", "-lgcc")  # options of GCC when it links
    timeout: int = 300  # seconds: a guard against hangs, far above any run

    def compiler(self, cc: str) -> list[str]:
        """The command that compiles for this board. `cc` is "gcc" or a Clang command."""
        if cc != "gcc":
            return [cc, f"--target={self.triple}", *self.flags.split()]
        if self.gcc is None:
            raise Fault(f"there is no GCC for {self.triple}")
        return [self.gcc, *self.flags.split()]

    def with_flags(self, flags: str) -> "Board":
        """The same board, with flags that the port must share, such as the float ABI."""
        return replace(self, flags=f"{self.flags} {flags}")


def _cortex_m(cpu: str, machine: str, flash: int = 0, ram: int = 0x20000000) -> Board:
    memory = {"FLASH_START": flash, "RAM_START": ram, "RAM_SIZE": 0x4000}
    return Board(
        "arm-none-eabi-gcc",
        "arm-none-eabi",
        f"-mthumb -mcpu={cpu} -mfloat-abi=soft",
        tuple(BENCHMARK / name for name in ("startup.c", "semihosting.c", "systick.c")),
        (
            *("qemu-system-arm", "-M", machine, "-nodefaults", "-display", "none"),
            *("-semihosting", "-kernel", "{}"),
        ),
        (
            *(f"--defsym={name}={value:#x}" for name, value in memory.items()),
            f"--script={BENCHMARK / 'cortex-m.ld'}",
        ),
    )


def _linux(gcc: str | None, triple: str, flags: str, emulator: str) -> Board:
    port = (BENCHMARK / "linux.c",)
    return Board(gcc, triple, flags, port, (*emulator.split(), "{}"), ("--entry=start",))


def _arm_linux(flags: str, emulator: str) -> Board:
    return _linux("arm-none-eabi-gcc", "arm-none-eabi", f"{flags} -mfloat-abi=soft", emulator)


def _big_endian(cpu: str) -> Board:
    board = _arm_linux(f"-mbig-endian -mthumb -mcpu={cpu}", "qemu-armeb -cpu cortex-a7")
    # There is no big-endian libgcc.
    return replace(board, linker=(*board.linker, "--be8"), libraries=("-nostdlib",))


def _rv32() -> Board:
    flags = "-march=rv32imc -mabi=ilp32"
    board = _linux("riscv64-unknown-elf-gcc", "riscv32-unknown-elf", flags, "qemu-riscv32")
    # Relaxation would use the global pointer, which the port does not set.
    return replace(board, linker=(*board.linker, "--no-relax"))


BOARDS = {
    "m0": _cortex_m("cortex-m0", "microbit"),
    "m3": _cortex_m("cortex-m3", "mps2-an385"),
    "m4": _cortex_m("cortex-m4", "mps2-an386"),
    "m7": _cortex_m("cortex-m7", "mps2-an500"),
    # QEMU has no Cortex-M23, but a Cortex-M33 runs its code.
    "m23": _cortex_m("cortex-m23", "mps2-an505", 0x10000000, 0x38000000),
    "m33": _cortex_m("cortex-m33", "mps2-an505", 0x10000000, 0x38000000),
    "a7": _arm_linux("-mthumb -mcpu=cortex-a7", "qemu-arm -cpu cortex-a7"),
    "a7-arm": _arm_linux("-marm -mcpu=cortex-a7", "qemu-arm -cpu cortex-a7"),
    "armv5te": _arm_linux("-marm -mcpu=arm926ej-s", "qemu-arm -cpu arm926"),
    "m0-be": _big_endian("cortex-m0"),
    "m4-be": _big_endian("cortex-m4"),
    "aarch64": _linux(None, "aarch64-none-elf", "", "qemu-aarch64"),
    "rv32": _rv32(),
    "avr": Board(
        "avr-gcc",
        "avr",
        "-mmcu=atmega1284p",
        (PORTS / "avr.c",),
        ("simavr", "--mcu", "atmega1284p", "--freq", "16000000", "{}"),
        libraries=(),
        timeout=900,
    ),
    "msp430": Board(
        None,
        "msp430",
        "-mhwmult=16bit",
        (PORTS / "msp430.c",),
        (
            *("mspdebug", "-n", "-q", "sim", "simio add console out", "simio add hwmult mul"),
            *("prog {}", "setbreak port_exit", "run"),
        ),
        (f"--script={PORTS / 'msp430.ld'}",),
        timeout=900,
    ),
}


def compile_object(board: Board, source: Path, cc: str, flags: Sequence[str]) -> Path:
    output = workdir() / f"{source.stem}.o"
    shell(
        *board.compiler(cc),
        *([] if source.suffix == ".cpp" else ["-std=c99"]),
        *("-ffreestanding", "-ffunction-sections", "-fdata-sections"),
        *(f"-I{ROOT}", *flags, "-c", source, "-o", output),
    )
    return output


@functools.cache
def _port(board: Board) -> list[Path]:
    cc = "gcc" if board.gcc else "clang-19"
    return [compile_object(board, source, cc, ["-Os"]) for source in board.port]


def link(board: Board, objects: Iterable[Path], cc: str, flags: Sequence[str]) -> Path:
    """Link with the port: by GNU ld for GCC's objects, by LLD for Clang's."""
    program = workdir() / "program.elf"
    options = [*board.linker, "--gc-sections"]
    inputs = [*objects, *_port(board), "-o", program]
    if cc == "gcc":
        passed = [f"-Wl,{option}" for option in options]
        shell(*board.compiler(cc), *flags, *passed, *inputs, *board.libraries)
    else:
        if board.gcc and "-lgcc" in board.libraries:
            inputs.append(shell(*board.compiler("gcc"), "-print-libgcc-file-name").strip())
        # LLD 14 lacks big-endian Arm and RISC-V, so it serves only where it generates the code.
        lto = any(flag.startswith("-flto") for flag in flags)
        shell(cc.replace("clang", "ld.lld") if lto else "ld.lld-19", *options, *inputs)
    return program


def build(
    board: Board, sources: Iterable[Path], cc: str = "gcc", flags: Sequence[str] = ("-Os",)
) -> Path:
    """Compile `sources` and link them."""
    return link(board, [compile_object(board, source, cc, flags) for source in sources], cc, flags)


def run(board: Board, program: Path, options: Sequence[str] = ()) -> tuple[int, str]:
    """The exit status and all output. The AVR and MSP430 simulators always give status 0."""
    command = [*(word.replace("{}", str(program)) for word in board.emulator), *options]
    require(command[0])
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=board.timeout,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise Fault(f"{' '.join(command)} hung") from error
    return done.returncode, re.sub(r"\x1b\[[0-9;]*m", "", done.stdout)  # simavr adds colours


def run_checks(board: Board, program: Path, options: Sequence[str] = ()) -> str:
    """Run a program of tests/harness/harness.h. Returns its output if every check passed."""
    status, output = run(board, program, options)
    if status or not re.search(r"^[1-9][0-9]* passed, 0 failed", output, re.MULTILINE):
        raise Fault(f"{board.emulator[0]} ended with status {status}:\n{output[-2000:]}")
    return output
