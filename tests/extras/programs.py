# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The sources of the extras and of their test programs."""

import functools
from pathlib import Path

from tests.extras import generate
from tools.cases.size import Size
from tools.cross import LIBRARY, ROOT, workdir

EXTRAS = sorted(ROOT.glob("extras/*.c"))
SUITE = (ROOT / "tests/extras/suite.c", LIBRARY, *EXTRAS)
KEY_FILES = [
    ROOT / f"extras/p256-{name}.c"
    for name in ("drbg", "hkdf", "hmac", "pem", "privkey", "secret", "sha256")
]
KEYS = (ROOT / "tests/extras/keys.c", LIBRARY, *KEY_FILES)
RETRY = (ROOT / "tests/extras/retry.c", LIBRARY, ROOT / "extras/p256-sha256.c")


@functools.cache
def data_folder(size: Size) -> Path:
    folder = workdir()
    generate.write(size, folder)
    return folder
