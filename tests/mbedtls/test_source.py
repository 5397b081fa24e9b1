# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Taking the user's tree in MBEDTLS_DIR."""

import pytest

from tests.mbedtls import source
from tools.cross import Fault

BUILD_INFO = "include/mbedtls/build_info.h"


@pytest.fixture
def tree(tmp_path):
    """The least that passes for Mbed TLS 3.6."""
    tree = tmp_path / "user"
    for name in source.REQUIRED:
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).touch()
    (tree / BUILD_INFO).write_text('#define MBEDTLS_VERSION_STRING "3.6.1"')
    source.check(tree)
    return tree


@pytest.mark.parametrize("missing", source.REQUIRED)
def test_a_missing_part_is_named(tree, missing):
    (tree / missing).unlink()
    with pytest.raises(Fault, match=f"has no {missing}"):
        source.check(tree)


def test_another_version_is_refused(tree):
    (tree / BUILD_INFO).write_text('#define MBEDTLS_VERSION_STRING "3.5.2"')
    with pytest.raises(Fault, match=r"is not Mbed TLS 3\.6"):
        source.check(tree)


def test_the_copy_leads_nowhere_into_the_original(tree, tmp_path):
    (tree / "link").symlink_to(tree / BUILD_INFO)
    (tree / "dangling").symlink_to("nowhere")
    (tree / "library/stale.o").touch()
    (tree / "old-build").mkdir()
    (tree / "old-build/CMakeCache.txt").touch()
    before = source.fingerprint(tree)

    copy = tmp_path / "copy"
    source.copy(tree, copy)
    (copy / "link").write_text("edited")
    assert source.fingerprint(tree) == before
    assert not (copy / "library/stale.o").exists()
    assert not (copy / "old-build").exists()

    (tree / "link").write_text("edited")
    assert source.fingerprint(tree) != before
    with pytest.raises(Fault, match="lies inside"):
        source.copy(tree, tree / "build")
