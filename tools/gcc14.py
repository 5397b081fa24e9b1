# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Install Debian 13's GCC 14 for Arm and RISC-V, beside the Python that runs this.

The commands are arm-none-eabi-gcc-14 and riscv64-unknown-elf-gcc-14, which tools/python.sh puts on
PATH. They need a newer C library than Debian 12 has, so they get a private copy of it.
"""

import shutil
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

from tools import debian13
from tools.cross import shell

TRIPLES = ("arm-none-eabi", "riscv64-unknown-elf")
PACKAGES = ("libc6", *(f"{tool}-{triple}" for triple in TRIPLES for tool in ("gcc", "binutils")))


def loader_of(path: Path) -> str | None:
    """The name of the dynamic loader that a program asks for, or None for any other file."""
    with path.open("rb") as file:
        if file.read(4) != b"\x7fELF":
            return None
        segments = ELFFile(file).iter_segments("PT_INTERP")
        return next((Path(each.data().rstrip(b"\0").decode()).name for each in segments), None)


def unpack(root: Path) -> None:
    """Unpack the packages into `root`, and point each program at the C library there."""
    shutil.rmtree(root, ignore_errors=True)
    for package in debian13.download(*PACKAGES).glob("*.deb"):
        shell("dpkg-deb", "--extract", package, root)
    (libc,) = root.glob("usr/lib/*/libc.so.6")
    for path in root.rglob("*"):
        is_tool = path.is_file() and not path.is_symlink() and libc.parent not in path.parents
        if is_tool and (loader := loader_of(path)):
            shell("patchelf", "--set-interpreter", libc.with_name(loader), path)
            shell("patchelf", "--force-rpath", "--set-rpath", libc.parent, path)


def main() -> None:
    root = Path(sys.prefix, "gcc-14")
    commands = {Path(sys.prefix, f"bin/{triple}-gcc-14"): f"{triple}-gcc" for triple in TRIPLES}
    if all(command.exists() for command in commands):
        return
    print("Installing GCC 14", flush=True)
    unpack(root)
    for command, name in commands.items():
        command.unlink(missing_ok=True)
        command.symlink_to(root / "usr/bin" / name)


if __name__ == "__main__":
    main()
