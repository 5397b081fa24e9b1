# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The library compiles with no warning, and needs nothing but the user's RNG."""

import re
import shutil

import pytest
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from tests.targets.matrix import matrix
from tools import cross, workload
from tools.builds import FUNCTIONS, Build
from tools.cores import CORES, TARGETS, XTENSA_GCC_13
from tools.cross import CLANGS, COMPILERS, GCCS, LEVELS, LIBRARY, PROFILES, RNG, ROOT, Fault, shell
from tools.machine import Machine

OUR_WARNINGS = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wvla"
MBEDTLS_WARNINGS = "-Wwrite-strings -Wmissing-prototypes -Wformat=2 -Wpointer-arith"
BACK_ENDS = ("", "-DP256_NO_ASM")


def warnings(cc, board=""):
    newer = [] if "avr" in cc + board else ["-Wimplicit-fallthrough"]  # than Debian's avr-gcc
    only_gcc = ["-Wlogical-op"] if cc in GCCS else []
    return ["-Werror", *OUR_WARNINGS.split(), *MBEDTLS_WARNINGS.split(), *newer, *only_gcc]


def needs(path):
    """An object's undefined symbols, and its writable sections."""
    with path.open("rb") as file:
        elf = ELFFile(file)
        symbols = elf.get_section_by_name(".symtab").iter_symbols()
        return {s.name for s in symbols if s.name and s["st_shndx"] == "SHN_UNDEF"} | {
            s.name
            for s in elf.iter_sections()
            if s["sh_flags"] & SH_FLAGS.SHF_WRITE and s["sh_size"]
        }


@pytest.mark.parametrize(
    ("core", "level", "cc", "profile", "back_end"),
    matrix(CORES, LEVELS, COMPILERS, PROFILES, BACK_ENDS, whole=2),
)
def test_no_warning_no_runtime_no_statics(core, level, cc, profile, back_end):
    # Compilers turn loops into memset and memcpy more readily when they are told of a C library.
    hosted = "-fbuiltin" if CORES[core].riscv and cc in GCCS else "-fhosted"
    flags = [level, hosted, *warnings(cc), *PROFILES[profile], *back_end.split()]
    assert needs(cross.compile_object(CORES[core], cc, flags)) == {RNG}


@pytest.mark.parametrize(
    ("cc", "profile", "core", "level"),
    matrix(COMPILERS, PROFILES, ("m4", "rv32"), LEVELS, whole=2),
)
def test_64_bit_products_need_no_runtime(cc, profile, core, level):
    flags = [level, *warnings(cc), *PROFILES[profile], "-DP256_NO_ASM", "-DMUL64_IS_CONSTANT_TIME"]
    assert needs(cross.compile_object(CORES[core], cc, flags)) == {RNG}


@pytest.mark.parametrize(
    ("cc", "level", "profile"), matrix(("gcc", XTENSA_GCC_13), ("-Os", "-O2"), PROFILES, whole=2)
)
def test_nothing_needs_a_runtime_on_xtensa(cc, level, profile):
    extras = "".join(f'#include "{path}"\n' for path in Build("").extras)
    others = ROOT / "verifier/ecdsa-verify.c", ROOT / "ports/micro-ecc/uECC.c"
    flags = [level, f"-I{ROOT}/extras", *PROFILES[profile]]
    for source in (LIBRARY, cross.written("extras.c", extras), *others):
        built = cross.compile_object(TARGETS["xtensa"], cc, flags, source)
        assert [name for name in needs(built) if not re.search("p256_|p384_|rng", name)] == [], (
            source
        )


@pytest.mark.parametrize(
    ("board", "profile", "options"),
    matrix(
        ("avr", "msp430", "aarch64", "m4-be", "a7-arm"),
        PROFILES,
        ("-Os", "-O2 -DP256_YIELD", "-O2 -DMUL64_IS_CONSTANT_TIME"),
        whole=2,
    ),
)
def test_no_warning_elsewhere(board, profile, options):
    core = TARGETS[board]
    flags = [*warnings(core.cc, board), *options.split(), *PROFILES[profile]]
    cross.compile_object(core, core.cc, flags)


@pytest.mark.parametrize(
    ("cc", "profile", "standard", "level"),
    matrix(("gcc", *CLANGS), PROFILES, ("c99", "gnu17", "c2x"), ("-O0", "-Os", "-O3"), whole=2),
)
def test_no_warning_on_the_host(cc, profile, standard, level, tmp_path):
    flags = [f"-std={standard}", level, *warnings(cc), *PROFILES[profile]]
    shell(cc, *flags, "-c", LIBRARY, "-o", tmp_path / "library.o")


@pytest.mark.parametrize(("core", "cc"), matrix(("m0", "m4", "rv32"), COMPILERS))
def test_the_two_files_alone_build_the_same(core, cc, tmp_path):
    """The object file is the same, byte for byte, with no fast/ and with one full of #error."""

    def code(root, *flags):
        flags = ["-ffreestanding", "-Os", *flags]
        shell(*CORES[core].compiler(cc), *flags, "-c", root / "p256-m.c", "-o", tmp_path / "out.o")
        return (tmp_path / "out.o").read_bytes()

    for name in ("p256-m.c", "p256-m.h"):
        shutil.copy(ROOT / name, tmp_path)
    expected = code(ROOT)
    assert code(tmp_path) == expected
    image = cross.link(CORES[core], [tmp_path / "out.o"], FUNCTIONS)
    workload.run(Machine(image, CORES[core], watch_memory=False), cross.SIGN)

    (tmp_path / "fast").mkdir()
    for path in (ROOT / "fast").glob("*.[ch]"):
        (tmp_path / "fast" / path.name).write_text("#error fast/ was read\n")
    assert code(tmp_path) == expected
    with pytest.raises(Fault, match="fast/ was read"):
        code(tmp_path, *PROFILES["fast"])


@pytest.mark.parametrize(
    ("core", "profile", "cc", "level"),
    matrix(("m0", "m4", "rv32"), PROFILES, COMPILERS, ("-O0", "-Os", "-O2"), whole=2),
)
def test_only_keygen_and_signing_link_to_the_rng(core, profile, cc, level):
    library = cross.compile_object(CORES[core], cc, [level, *PROFILES[profile]])
    drawing = {cross.KEYGEN, cross.SIGN}
    for function in drawing:
        with pytest.raises(Fault, match=f"undefined reference to `{RNG}'"):
            cross.link(CORES[core], [library], [function], stubs=False)
    image = cross.link(CORES[core], [library], set(FUNCTIONS) - drawing, stubs=False)
    workload.run(Machine(image, CORES[core], watch_memory=False), cross.VERIFY)
