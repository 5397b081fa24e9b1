# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""CI's script passes on every failure. It runs here in a mock project, whose steps are instant."""

import os
import shutil
import subprocess

import pytest

from tools.cross import ROOT

MAKEFILE = """
demo lint test-nist: ; @true
test: ; @echo 'closedbox 30 passed, 0 failed'
audit: ; @echo '12 passed in 1.00s'; $(AUDIT)
"""


@pytest.fixture
def ci(tmp_path):
    project = tmp_path / "project"
    (project / "tools").mkdir(parents=True)
    shutil.copytree(ROOT / ".ci", project / ".ci")
    (project / "Makefile").write_text(MAKEFILE)
    for name, body in {"setup.sh": 'eval "$SETUP"', "python.sh": 'eval "$ACCEPT"'}.items():
        (project / "tools" / name).write_text(f"#!/bin/sh\n{body}\n")
        (project / "tools" / name).chmod(0o755)

    def run(shared=False, **commands):
        if shared:
            (tmp_path / "shared").mkdir()
        environment = {"PATH": os.environ["PATH"], **commands}
        done = subprocess.run(project / ".ci/run", env=environment, capture_output=True, text=True)
        return done.returncode, done.stdout.splitlines()

    return run


def test_absent_outside_checks_are_named(ci):
    status, lines = ci()
    assert (status, lines[-1]) == (0, "45 passed, 0 failed")
    assert lines[-2].startswith("NOT RUN")


def test_outside_checks_run(ci):
    status, lines = ci(shared=True)
    assert (status, lines[-1]) == (0, "54 passed, 0 failed")


@pytest.mark.parametrize(
    ("commands", "summary"),
    [
        ({"SETUP": "false"}, "0 passed, 1 failed"),
        ({"AUDIT": "false"}, "54 passed, 1 failed"),
        ({"AUDIT": "echo 2 failed, 1 passed in 3.00s; false"}, "55 passed, 2 failed"),
        ({"ACCEPT": 'case "$*" in *depth*) false; esac'}, "53 passed, 1 failed"),
        ({"ACCEPT": 'case "$*" in *MUL64*) false; esac'}, "53 passed, 1 failed"),
    ],
)
def test_any_failure_fails(ci, commands, summary):
    status, lines = ci(shared=True, **commands)
    assert (status, lines[-1]) == (1, summary)
