# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Download packages of Debian 13 on Debian 12.

apt verifies each download, and keeps its state in a private folder. So this needs no root, and
leaves the system alone.
"""

import platform
import shutil
from pathlib import Path

from tools.cross import Fault, shell, workdir

SUITE = "trixie"
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def mirror() -> str:
    """The address from which this system takes its own Debian release."""
    if not (shutil.which("apt-get") and KEYRING.exists()):
        raise Fault(f"Debian's packages need apt-get and {KEYRING}")
    query = ("apt-get", "indextargets", "--format", "$(REPO_URI)")
    mirrors = shell(*query, "Origin: Debian", "Label: Debian").split()
    system = platform.freedesktop_os_release()
    if not mirrors and system["ID"] == "debian":
        # Before the first `apt-get update`, apt knows no origins.
        release = f"Release: {system.get('VERSION_CODENAME')}"
        mirrors = shell(*query, "--no-release-info", release, "Component: main").split()
    if not mirrors:
        raise Fault("apt's sources name no Debian mirror")
    return mirrors[0]


def download(*packages: str, source: bool = False) -> Path:
    """A new folder with these binary packages, or with their source packages."""
    apt = workdir()
    for folder in ("parts", "lists/partial", "cache/archives/partial"):
        (apt / folder).mkdir(parents=True)
    kind = "deb-src" if source else "deb"
    (apt / "sources.list").write_text(f"{kind} [signed-by={KEYRING}] {mirror()} {SUITE} main\n")
    (apt / "apt.conf").write_text(
        f'Dir::Etc::sourcelist "{apt}/sources.list";\n'
        f'Dir::Etc::sourceparts "{apt}/parts";\n'
        f'Dir::State::lists "{apt}/lists";\n'
        f'Dir::Cache "{apt}/cache";\n'
        'Acquire::Retries "3";\n'
        "#clear APT::Update;\n"  # the system's hooks, which act on the system's cache
    )
    apt_get = ("env", "-C", apt, "apt-get", "-c", apt / "apt.conf")
    shell(*apt_get, "update", "--error-on=any")
    action = ("source", "--download-only") if source else ("download",)
    shell(*apt_get, *action, *(f"{package}/{SUITE}" for package in packages))
    return apt
