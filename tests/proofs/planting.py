# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Copies of the library's sources, with a fault in them."""

import shutil

from tools import cross


def plant(folder, name, old, new):
    """Copy the sources to `folder`, with `new` in place of `old` in the file `name`."""
    for each in ("p256-m.c", "p256-m.h"):
        shutil.copy(cross.ROOT / each, folder)
    for each in ("fast", "extras"):
        shutil.copytree(cross.ROOT / each, folder / each)
    text = (folder / name).read_text()
    assert text.count(old) == 1, f"{name} must hold `{old}` once"
    (folder / name).write_text(text.replace(old, new))
    return folder
