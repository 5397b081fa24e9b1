# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The coverage tool finds planted gaps, and adds up its runs."""

from tools import host
from tools.coverage import Coverage

LIBRARY = """int clamp(int x)
{
    if (x > 9)
        return 9;
    return x;
}
"""
PROGRAM = """#include "tests/harness/harness.h"
int clamp(int x);
int main(void) { CHECK(clamp(INPUT) <= 9); return test_finish(); }
"""


def test_gaps_close_as_runs_are_added(tmp_path):
    library, program = tmp_path.resolve() / "library.c", tmp_path / "program.c"
    library.write_text(LIBRARY)
    program.write_text(PROGRAM)
    coverage = Coverage()
    assert coverage.gaps() == ["gcov reported no line"]

    coverage.add_run([library, program, host.PORT], ["-DINPUT=1"], {library})
    assert coverage.gaps() == [f"{library}:3: a branch is never taken", f"{library}:4: never runs"]

    coverage.add_run([library, program, host.PORT], ["-DINPUT=10"], {library})
    assert coverage.gaps() == []
