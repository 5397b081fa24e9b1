# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Install Debian 13's cross compilers and QEMU, beside the Python that runs this.

Each command ends in its version, as in arm-none-eabi-gcc-14, and tools/python.sh puts it on PATH.
The compilers need a newer C library than Debian 12 has, so they get a private copy of it.
"""

import shutil
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

from tools import debian13
from tools.cross import shell

# By the folder that they are unpacked into: the programs that become commands, and their packages.
# The folder's name ends in the version.
TOOLS = {
    "gcc-14": (
        "arm-none-eabi-gcc riscv64-unknown-elf-gcc",
        "gcc-arm-none-eabi binutils-arm-none-eabi "
        "gcc-riscv64-unknown-elf binutils-riscv64-unknown-elf",
    ),
    "xtensa-gcc-13": ("xtensa-lx106-elf-gcc", "gcc-xtensa-lx106 binutils-xtensa-lx106"),
    "qemu-10": ("qemu-riscv32", "qemu-user"),
}


def loader_of(path: Path) -> str | None:
    """The name of the dynamic loader that a program asks for, or None for any other file."""
    with path.open("rb") as file:
        if file.read(4) != b"\x7fELF":
            return None
        segments = ELFFile(file).iter_segments("PT_INTERP")
        return next((Path(each.data().rstrip(b"\0").decode()).name for each in segments), None)


def unpack(root: Path, packages: list[str]) -> None:
    """Unpack the packages into `root`, and point each program at the C library there."""
    shutil.rmtree(root, ignore_errors=True)
    for package in debian13.download("libc6", *packages).glob("*.deb"):
        shell("dpkg-deb", "--extract", package, root)
    (libc,) = root.glob("usr/lib/*/libc.so.6")
    for path in root.rglob("*"):
        is_tool = path.is_file() and not path.is_symlink() and libc.parent not in path.parents
        if is_tool and (loader := loader_of(path)):
            shell("patchelf", "--set-interpreter", libc.with_name(loader), path)
            shell("patchelf", "--force-rpath", "--set-rpath", libc.parent, path)


def main() -> None:
    """Install each row of TOOLS that lacks a command, and leave the others alone."""
    for folder, (programs, packages) in TOOLS.items():
        root, version = Path(sys.prefix, folder), folder.rpartition("-")[2]
        commands = {Path(sys.prefix, f"bin/{name}-{version}"): name for name in programs.split()}
        if all(command.exists() for command in commands):
            continue
        print(f"Installing {folder}", flush=True)
        unpack(root, packages.split())
        for command, name in commands.items():
            command.unlink(missing_ok=True)
            command.symlink_to(root / "usr/bin" / name)


if __name__ == "__main__":
    main()
