# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Mbed TLS's own suites, on the driver-only builds."""

import re
import subprocess

import pytest

from tests.mbedtls.builds import DRIVER_ONLY, SUITES

# The stock entry points answer NOT_SUPPORTED where this case wants INVALID_ARGUMENT.
FAILS_WITH_STOCK = {"PSA import into PSA: opaque ECC to public, different bits (bad)"}


@pytest.mark.parametrize("suite", SUITES)
@pytest.mark.parametrize("build", DRIVER_ONLY, indirect=True)
def test_suite(build, suite):
    done = subprocess.run(
        [build.folder / f"test_suite_{suite}"],
        cwd=build.folder,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    summary = re.search(r"^\w+ \((\d+) / (\d+) tests \((\d+) skipped\)\)", done.stdout, re.M)
    assert summary, f"the suite stopped early:\n{done.stdout[-1000:]}{done.stderr}"
    good, total, skipped = map(int, summary.groups())
    failed = re.findall(r"^(.*?) \.* ?FAILED$", done.stdout, re.M)

    assert set(failed) <= (set() if build.our_entry_points else FAILS_WITH_STOCK)
    assert total - good == len(failed)
    assert done.returncode == (1 if failed else 0)
    assert good > skipped, "the configuration skips every case"
