# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""A missing RNG is a link error for the functions that draw, and for no other."""

import pytest

from tools import host
from tools.cross import HELPERS, KEYGEN, LIBRARY, OPERATIONS, PROFILES, RNG, SIGN, Fault, shell


@pytest.fixture(scope="module", params=PROFILES)
def library(request):
    return host.build([LIBRARY], ("-c", "-Os", "-ffunction-sections", *PROFILES[request.param]))


def link(library, function, folder):
    source = folder / "main.c"
    source.write_text("int main(void) { return 0; }\n")
    return host.build([source, library], [f"-Wl,--gc-sections,--require-defined={function}"])


@pytest.mark.parametrize("function", [KEYGEN, SIGN])
def test_drawing_needs_an_rng(library, function, tmp_path):
    with pytest.raises(Fault, match=f"undefined reference to .{RNG}"):
        link(library, function, tmp_path)


@pytest.mark.parametrize("function", sorted({*OPERATIONS, *HELPERS} - {KEYGEN, SIGN}))
def test_the_rest_links_without(library, function, tmp_path):
    symbols = shell("nm", link(library, function, tmp_path)).split()
    assert function in symbols
    assert RNG not in symbols
