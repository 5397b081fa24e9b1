# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The sources inside other people's builds: hardened links, C++, and one translation unit."""

import re
from pathlib import Path

import pytest
from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile

from tests.targets.matrix import matrix
from tests.targets.suites import run_suite
from tools import cross, firmware
from tools.cores import ARM, ASSEMBLY, BACK_ENDS, TARGETS
from tools.cross import COMPILERS, LIBRARY, PROFILES, ROOT, Fault, shell

ON_ARM = [core for name in ASSEMBLY if TARGETS[core := BACK_ENDS[name].core].family == ARM]
SOURCES = [LIBRARY, *sorted(ROOT.glob("extras/*.c")), *sorted(ROOT.glob("verifier/*.c"))]


@pytest.mark.parametrize("profile", PROFILES)
def test_branch_protection_on_a_core_without_it(profile):
    flags = ["-Os", "-mbranch-protection=bti", "-w", *PROFILES[profile]]
    run_suite(TARGETS["m0"], "closedbox", "tiny", "clang-19", flags)


@pytest.mark.parametrize(
    ("core", "cc", "profile"), matrix(ON_ARM, ("gcc", "clang-19"), PROFILES, whole=2)
)
def test_execute_only_code_stays_so(core, cc, profile, tmp_path):
    library = cross.compile_object(TARGETS[core], cc, ["-Os", "-mpure-code", *PROFILES[profile]])
    shell("ld.lld-19", "--gc-sections", f"--entry={cross.ECDH}", library, "-o", tmp_path / "out")
    with (tmp_path / "out").open("rb") as file:
        flags = {segment["p_flags"] for segment in ELFFile(file).iter_segments("PT_LOAD")}
    assert {each for each in flags if each & P_FLAGS.PF_X} == {P_FLAGS.PF_X}


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize(
    ("core", "abi"), [("a7", "-mfloat-abi=hard -mfpu=neon-vfpv4"), ("m7", "-mfloat-abi=hard")]
)
def test_the_assembly_leaves_the_attributes_alone(core, abi, cc):
    target = TARGETS[core].with_flags(abi)
    with_it, without = (
        shell("llvm-readelf-19", "-A", cross.compile_object(target, cc, flags))
        for flags in (["-Os"], ["-Os", "-DP256_NO_ASM"])
    )
    assert "Tag" in with_it and with_it == without


@pytest.mark.parametrize(
    ("core", "profile", "cc"), matrix(("m0", "m4", "rv32"), PROFILES, COMPILERS, whole=2)
)
def test_compiled_as_cpp(core, profile, cc):
    """The caller is told of C's linkage, so a mangled name would not link."""
    texts = [cross.written(f"{path.stem}.cpp", f'#include "{path}"\n') for path in SOURCES]
    flags = ["-Os", "-Wall", "-Wextra", "-Werror", "-fno-exceptions", "-DP256_YIELD"]
    sources = [Path(__file__).with_name("caller.cpp"), *texts]
    program = firmware.build(TARGETS[core], sources, cc, [*flags, *PROFILES[profile]])
    firmware.run_checks(TARGETS[core], program)


@pytest.mark.parametrize(
    ("core", "profile", "order"), matrix(("m0", "m4", "rv32"), PROFILES, ("+", "-"), whole=2)
)
def test_a_unity_build_leaves_only_our_own_macros(core, profile, order):
    def macros(text):
        source, command = cross.written("unity.c", text), TARGETS[core].compiler()
        listing = shell(*command, "-ffreestanding", f"-I{ROOT}", *flags, "-E", "-dM", source)
        return set(re.findall(r"#define (\w+)", listing)), source

    flags = ["-Os", "-Wall", "-Werror", *PROFILES[profile]]
    theirs, _ = macros("#include <stddef.h>\n#include <stdint.h>\n")
    includes = "".join(f'#include "{path}"\n' for path in SOURCES[:: int(f"{order}1")])
    ours, source = macros(includes + "struct user { int TOP, END, LIMBS, MUL, YIELD; };\n")
    assert [name for name in ours - theirs if not name.startswith("P256_")] == []
    cross.compile_object(TARGETS[core], "gcc", flags, source)


@pytest.mark.parametrize(
    "flags",
    [
        *(f"-DSTACK_TO_CLEAR={size}" for size in (0, 4, -4, 508, 1026, "636 -DP256_FAST")),
        *(f"-DP256_HANDLER_STACK={size}" for size in (-32, 6)),
    ],
)
def test_a_depth_that_cannot_be_right_does_not_build(flags):
    with pytest.raises(Fault, match=f"{flags[2:].partition('=')[0]} must be"):
        cross.compile_object(TARGETS["m4"], flags=flags.split())
