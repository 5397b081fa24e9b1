# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The costs that docs/api.md states are current."""

import functools
import re

import pytest

from tests.extras.programs import EXTRAS
from tools import cross
from tools.cross import CORES, LIBRARY, OPERATIONS, ROOT
from tools.image import Image
from tools.machine import Machine, Out
from tools.stack.bound import Analysis

PAGE = (ROOT / "docs/api.md").read_text()
FUNCTIONS = (
    "p256_sha256",
    "p256_ecdsa_sign_deterministic",
    "p256_ecdsa_sign_hedged",
    "p256_signature_from_der",
    "p256_signature_to_der",
    "p256_pubkey_from_spki",
    "p256_pubkey_to_spki",
)


@functools.cache
def objects(core):
    return [cross.compile_object(CORES[core], source=source) for source in (LIBRARY, *EXTRAS)]


@functools.cache
def image(core, *functions):
    return Image(cross.link(CORES[core], objects(core), (*OPERATIONS, *functions)))


@pytest.mark.parametrize("function", FUNCTIONS)
def test_row_is_current(function):
    measured = []
    for core in ("m4", "m0"):
        linked = image(core, function)
        measured += [linked.flash - image(core).flash, Analysis(linked).bound(function).size]
    row = re.search(rf"^\| `{function}` \|([\d |]+)$", PAGE, re.M)
    stated = [int(cell) for cell in re.findall(r"\d+", row[1])] if row else []
    assert stated == pytest.approx(measured, rel=0.05), f"{function} now measures {measured}"


@pytest.mark.parametrize("core", ["m4", "m0"])
def test_cycles_a_byte_are_current(core):
    machine = Machine(cross.link(CORES[core], objects(core), ["p256_sha256"]), CORES[core])
    measured = machine.call("p256_sha256", Out(32), bytes(2048), 2048).cost / 2048
    stated = re.search(rf"(\d+) [^,\d]*on Cortex-{core.upper()}", PAGE)
    assert int(stated[1]) == pytest.approx(measured, rel=0.05)
