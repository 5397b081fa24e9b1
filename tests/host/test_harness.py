# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The harness reports what goes wrong, since every C test relies on that."""

import pytest

from tools import host
from tools.cross import Fault

PROGRAM = """#include "tests/harness/arena.h"
#include "tests/harness/rng.h"
static uint8_t bytes[32] = {1};
static void test(void) { %s }
int main(void) { RUN(test); return test_finish(); }
"""


@pytest.fixture
def run(tmp_path):
    def run(body):
        source = tmp_path / "program.c"
        source.write_text(PROGRAM % body)
        return host.run(host.build([source, host.PORT], ()))

    return run


def test_passes_are_counted(run):
    assert run("for (int i = 0; i < 10203; i++) CHECK(1);") == 10203


def test_failure_names_test_case_and_line(run):
    report = "exit status 1\nFAIL test, case 20, line 4\n31 passed, 1 failed\n"
    with pytest.raises(Fault, match=report):
        run("FOR_EACH_CASE(i, bytes) CHECK(i != 20);")


ARENA = "arena_reset(); uint8_t *b = arena_input(bytes, 32); %s; CHECK(arena_is_as_expected());"


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("", id="no check"),
        pytest.param("CHECK(1); p256_generate_random(bytes, 32);", id="unscripted draw"),
        pytest.param("CHECK(1); rng_script(bytes, 0); p256_generate_random(bytes, 31);", id="size"),
        pytest.param(ARENA % "b[31] = 1", id="changed input"),
        pytest.param(ARENA % "b[32] = 0", id="write after"),
        pytest.param(ARENA % "b[-1] = 0", id="write before"),
        pytest.param(ARENA % "arena_expect(arena_output(), NULL, 32)", id="output not zeroed"),
    ],
)
def test_fault_is_reported(run, body):
    with pytest.raises(Fault, match="1 failed"):
        run(body)
