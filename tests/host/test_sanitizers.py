# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Both suites, on each C back end and profile, under each checker of memory and arithmetic."""

from dataclasses import dataclass

import pytest

from tools import host
from tools.cross import Fault


@dataclass(frozen=True)
class Checker:
    cc: str
    flags: tuple[str, ...]
    under: tuple[str, ...] = ()

    def run(self, sources, flags=()):
        # Valgrind 3.19 cannot read DWARF 5 from every compiler.
        program = host.build(sources, ("-gdwarf-4", *self.flags, *flags), self.cc)
        return host.run(program, self.under)


CHECKERS = {
    # With the hook, which no other build on the host has.
    "asan-ubsan": Checker(
        "clang-19",
        ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-DP256_YIELD"),
    ),
    "memsan": Checker("clang-19", ("-O1", "-fsanitize=memory")),
    "valgrind": Checker("gcc", ("-O2",), ("valgrind", "--quiet", "--error-exitcode=9")),
}


@pytest.mark.parametrize("suite", host.SUITES)
@pytest.mark.parametrize("variant", host.VARIANTS)
@pytest.mark.parametrize("checker", CHECKERS)
def test_suite_is_clean(checker, variant, suite):
    flags = (*host.VARIANTS[variant], f"-I{host.data_folder('small')}")
    assert CHECKERS[checker].run(host.SUITES[suite], flags) > 0


PLANTED = """
#include "tests/harness/harness.h"
static volatile int one = 1, sink;
int main(void)
{
    int array[4], *volatile pointer = array;
    array[0] = 0;
    %s
    CHECK(one);
    return test_finish();
}
"""
UNSET_BRANCH = "if (pointer[one]) { sink = 1; }"


@pytest.mark.parametrize(
    ("checker", "fault", "report"),
    [
        ("asan-ubsan", "sink = pointer[3 + one];", "stack-buffer-overflow"),
        ("asan-ubsan", "sink = 0x7fffffff + one;", "signed integer overflow"),
        ("memsan", UNSET_BRANCH, "use-of-uninitialized-value"),
        ("valgrind", UNSET_BRANCH, "depends on uninitialised value"),
    ],
)
def test_checker_catches_a_planted_fault(checker, fault, report, tmp_path):
    source = tmp_path / "planted.c"
    source.write_text(PLANTED % fault)
    with pytest.raises(Fault, match=report):
        CHECKERS[checker].run([source, host.PORT])
