# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""A compiler that takes none of GNU's extensions may inline any function that is called by name."""

import pytest

from tools.builds import Build
from tools.consttime import scenarios, target
from tools.consttime.matrix import NOT_GNU


@pytest.mark.parametrize("flags", ["-Os", "-O3 -flto"])
def test_nothing_secret_stays_on_the_stack(flags):
    """Link-time optimisation stands in for compilers that inline across files."""
    build = Build("m4", "fast", "clang-19", f"{flags} {NOT_GNU}")
    assert target.audit(build, scenarios.every(extras=True)).findings == {}
