# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Run each libFuzzer target under ASan and UBSan, from generated inputs.

The variables RUNS and SEED change the run. An input that fails is kept in $BUILD.
"""

import os
import random
import subprocess

import pytest

from p256 import N, pack
from tests.extras import cases, key_cases
from tests.extras.programs import EXTRAS
from tools import cross, host


def signature_inputs(rng):
    for n, packed in (N, pack), (cases.N384, cases.pack384):
        for pair in cases.signatures(rng, n) + cases.signatures_out_of_range(n):
            yield from (cases.der(*pair), packed(*pair))
        yield from cases.bad_der(n)


def pubkey_inputs(rng):
    good = [form(point) for point in cases.points(rng) for form in (cases.sec1, cases.compressed)]
    wide = [b"\x04" + rng.randbytes(96), b"\x02" + rng.randbytes(48)]
    wide += [cases.spki(point, cases.SECP384R1) for point in wide]
    return [*good, *map(cases.spki, good), *wide, *cases.bad_sec1(), *cases.bad_spki()]


def privkey_inputs(rng):
    return [*(der for _, der in key_cases.good_private_keys(rng)), *key_cases.bad_private_keys(rng)]


def pem_inputs(rng):
    good = [text for text, _ in key_cases.good_pems(rng)]
    return [*good, *key_cases.bad_pems(), *key_cases.ENCRYPTED_PEMS]


# Each target's first inputs, and its number of runs.
TARGETS = {
    "signature": (signature_inputs, 200_000),
    "pubkey": (pubkey_inputs, 20_000),
    "privkey": (privkey_inputs, 20_000),
    "pem": (pem_inputs, 20_000),
}
SANITIZERS = ("-g", "-O1", "-fno-sanitize-recover=all", "-fsanitize=address,undefined")


@pytest.fixture(scope="module")
def core():
    """Without coverage feedback, which constant-time code cannot give."""
    flags = (*SANITIZERS, "-c", "-DMUL64_IS_CONSTANT_TIME")
    return host.build([cross.LIBRARY], flags, "clang-19")


@pytest.mark.parametrize("target", TARGETS)
def test_fuzzer_finds_nothing(target, core, tmp_path):
    inputs, runs = TARGETS[target]
    runs, seed = int(os.environ.get("RUNS", runs)), int(os.environ.get("SEED", 256))
    for number, data in enumerate(inputs(random.Random(seed))):
        (tmp_path / str(number)).write_bytes(data)
    sources = [cross.ROOT / f"tests/fuzz/{target}.c", *EXTRAS, core]
    program = host.build(sources, (*SANITIZERS, "-fsanitize=fuzzer"), "clang-19")
    kept = cross.ROOT / os.environ.get("BUILD", "build") / f"fuzz-{target}-"
    options = [f"-seed={seed}", f"-runs={runs}", "-max_len=300", f"-artifact_prefix={kept}"]
    done = subprocess.run([program, *options, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    assert f"Done {runs} runs" in done.stderr
