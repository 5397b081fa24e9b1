# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The extras build cleanly, need no runtime, and link with only the files that they name."""

import re
import subprocess

import pytest

from tests.extras.programs import EXTRAS
from tests.targets.matrix import matrix
from tests.targets.toolchains.test_freestanding import warnings
from tools import cross, extras, host
from tools.cores import CORES
from tools.cross import COMPILERS, GCCS, LEVELS, LIBRARY, RNG, ROOT, Fault, shell
from tools.image import Image


@pytest.fixture(scope="module")
def all_in_one():
    """One translation unit, as the PSA driver makes. It also takes a fifth of the compiler runs."""
    return cross.written("all.c", "".join(f'#include "{path}"\n' for path in EXTRAS))


@pytest.mark.parametrize(("cc", "level", "core"), matrix(COMPILERS, LEVELS, CORES, whole=2))
def test_no_warning_runtime_or_writable_static(cc, level, core, all_in_one):
    # Without -ffreestanding, compilers are freer to call memset. This GCC has no hosted headers.
    hosted = "-fbuiltin" if cc in GCCS and core == "rv32" else "-fhosted"
    built = cross.compile_object(CORES[core], cc, (level, hosted, *warnings(cc)), all_in_one)
    for line in shell("nm", built).splitlines():
        kind, name = line.split()[-2:]
        assert kind in "TtRrn" or (kind == "U" and name.startswith("p256_")), line


@pytest.mark.parametrize(
    "compiler", ["avr-gcc -mmcu=atmega1284p", "clang-19 --target=msp430", "gcc", "clang-19"]
)
def test_no_warning_with_other_sizes_of_int_and_pointer(compiler, all_in_one):
    flags = ("-std=c99", "-O2", "-ffreestanding", "-DP256_YIELD", f"-I{ROOT}", *warnings(compiler))
    assert shell(*compiler.split(), *flags, "-S", "-o", "-", all_in_one)


def test_one_include_flag_is_enough(tmp_path):
    done = subprocess.run(["cc", "-c", f"-I{ROOT}", *EXTRAS], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert len(list(tmp_path.glob("*.o"))) == len(EXTRAS)


def test_callable_from_cpp(tmp_path):
    source = tmp_path / "user.cpp"
    source.write_text('#include "extras/p256-extras.h"\nauto hash = p256_sha256;\n')
    built = host.build([source], ("-c", "-std=c++11"), "g++")
    assert "p256_sha256" in shell("nm", built).split()


def test_the_table_has_each_function_and_file():
    header = (ROOT / "extras/p256-extras.h").read_text()
    assert sorted(extras.EXTRA_FUNCTIONS) == sorted(re.findall(r"^\w+ (p\d+_\w+)\(", header, re.M))
    files = {f"p256-{name}.c" for extra in extras.EXTRAS for name in extra.files.split()}
    assert files == {path.name for path in EXTRAS}
    assert files == set(re.findall(r"extras/(\S+\.c)", (ROOT / "CMakeLists.txt").read_text()))


@pytest.fixture(scope="module", params=cross.PROFILES)
def objects(request):
    flags = ("-Os", *cross.PROFILES[request.param])
    return {
        source.stem.removeprefix("p256-"): cross.compile_object(CORES["m0"], "gcc", flags, source)
        for source in (LIBRARY, *EXTRAS)
    }


@pytest.mark.parametrize("extra", extras.EXTRAS, ids=lambda extra: extra.title)
def test_links_with_its_files_and_an_rng_only_if_it_draws(extra, objects):
    needed = [objects[name] for name in ("m", *extra.files.split())]
    cross.link(CORES["m0"], needed, extra.functions, stubs=extra.draws)
    if extra.draws:
        with pytest.raises(Fault, match=f"undefined reference to .{RNG}"):
            cross.link(CORES["m0"], needed, extra.functions, stubs=False)


def test_what_the_standalone_verifier_needs_takes_no_arithmetic_from_the_core(objects):
    readers = ["p256_signature_from_der", "p256_pubkey_from_spki_small", "p256_sha256"]
    readers += ["p384_signature_from_der", "p384_pubkey_from_spki", "p256_sha384"]
    image = cross.link(CORES["m0"], objects.values(), readers, stubs=False)
    taken = set(Image(image).routines.values()) & set(shell("nm", "-g", objects["m"]).split())
    clearing = {name for name in taken if name.startswith(cross.CLEARING)}
    assert taken - clearing == {"p256_internal_wipe", "p256_internal_push_zeros"}
