# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The verifier builds alone, beside the library and inside it, and calls the hook."""

import random
import re
import shutil

import pytest

from p256 import P384
from tests.targets.matrix import EXHAUSTIVE, matrix
from tests.targets.toolchains.test_freestanding import needs, warnings
from tools import cross, verifier
from tools.cases.verifier import FUNCTIONS, digests, slowest
from tools.cores import CORES
from tools.cross import COMPILERS, GCCS, LEVELS, LIBRARY, ROOT, YIELD, Fault, shell
from tools.verifier import FILE, KERNELS, SOURCE

PUBLIC = {*FUNCTIONS.values(), "p384_validate_pubkey"}
HEADERS = '#include "p256-m.h"\n', '#include "verifier/ecdsa-verify.h"\n'


@pytest.mark.parametrize(("core", "level", "cc"), matrix(CORES, LEVELS, COMPILERS))
def test_no_warning_no_runtime_no_statics(core, level, cc):
    hosted = "-fbuiltin" if CORES[core].riscv and cc in GCCS else "-fhosted"
    flags = [level, hosted, "-Wundef", *warnings(cc)]
    assert needs(cross.compile_object(CORES[core], cc, flags, SOURCE)) == set()


def test_the_two_files_build_anywhere_and_export_three_functions(tmp_path):
    for path in SOURCE, SOURCE.with_suffix(".h"):
        shutil.copy(path, tmp_path)
    shell("env", "-C", tmp_path, "cc", "-c", SOURCE.name)
    assert set(shell("nm", "-gj", tmp_path / "ecdsa-verify.o").split()) == PUBLIC


@pytest.mark.parametrize("order", [1, -1])
def test_headers_in_either_order(order):
    source = cross.written("both.c", "".join(HEADERS[::order]))
    assert shell("cc", "-std=c99", *warnings("gcc"), f"-I{ROOT}", "-fsyntax-only", source) == ""


def test_links_beside_the_library():
    keep = [*PUBLIC, *cross.OPERATIONS]
    assert cross.build(CORES["m4"], flags=["-O0"], keep=keep, sources=[LIBRARY, SOURCE]).exists()


@pytest.mark.parametrize("order", [1, -1])
def test_included_with_the_library_and_extras(order):
    library = "".join(
        f'#include "{path}"\n' for path in (LIBRARY, *sorted(ROOT.glob("extras/*.c")))
    )
    source = cross.written("unity.c", "".join([library, f'#include "{SOURCE}"\n'][::order]))
    flags = "-std=c99", *warnings("gcc"), f"-I{ROOT}", "-DP256_YIELD"
    assert shell("cc", *flags, "-fsyntax-only", source) == ""


def test_leaves_only_prefixed_macros():
    def macros(source):
        return set(re.findall(r"#define (\w+)", shell("cc", "-E", "-dM", source)))

    standard = cross.written("standard.c", "#include <stddef.h>\n#include <stdint.h>\n")
    assert {name[:5] for name in macros(SOURCE) - macros(standard)} == {"P256_"}


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("standard", ["c++11", "c++20"])
def test_as_cpp(standard, kernel, tmp_path):
    flags = "-xc++", f"-std={standard}", KERNELS[kernel], *warnings("clang-19")
    shell("clang-19", *flags, "-c", SOURCE, "-o", tmp_path / "cpp.o")
    assert set(shell("nm", "-gj", tmp_path / "cpp.o").split()) == PUBLIC


@pytest.mark.parametrize(
    ("flag", "used"), [("-Os", True), ("-DP256_NO_ASM", False), ("-DMULADD64_IGNORE_ASM", False)]
)
def test_assembly_can_be_turned_off(flag, used):
    assert ("umaal" in shell(*CORES["m4"].compiler(), flag, "-E", SOURCE)) == used


def test_another_product_size_is_refused():
    with pytest.raises(Fault, match="must be 32 or 64"):
        shell("cc", "-E", "-DP256_VERIFY_PRODUCT_BITS=16", ROOT / FILE)


def test_the_hook_is_all_that_it_may_need():
    assert needs(cross.compile_object(CORES["m0"], "gcc", ["-DP256_YIELD"], SOURCE)) == {YIELD}


@pytest.mark.parametrize(
    ("core", "flags"), [("m0", ""), *[("m4", ""), ("m4", "-DP256_NO_ASM")] * EXHAUSTIVE]
)
def test_longest_gap(core, flags):
    """The larger curve on the slower core bounds the rest."""
    rng = random.Random(1)
    for case in [slowest(P384, rng), *[next(digests(P384, rng))] * EXHAUSTIVE]:
        assert verifier.longest_gap(core, case, flags) <= verifier.LONGEST_GAP
