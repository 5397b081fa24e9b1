#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Install whatever is missing of tools/debian-packages.txt, as root or through
# sudo, then put the packages of tools/requirements.txt into the folder VENV.
set -eu
cd "$(dirname "$0")/.."
venv=${VENV:-.venv}
python=${PYTHON3:-python3}

apt_get() {
    if [ "$(id -u)" = 0 ]; then
        DEBIAN_FRONTEND=noninteractive apt-get "$@"
    elif command -v sudo >/dev/null; then
        sudo DEBIAN_FRONTEND=noninteractive apt-get "$@"
    else
        echo "There is no sudo. As root, run: apt-get $*" >&2
        exit 1
    fi
}

install_debian_packages() {
    packages=$(sed 's/#.*//' tools/debian-packages.txt)
    set --
    for package in $packages; do
        if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            set -- "$@" "$package"
        fi
    done
    if [ $# -gt 0 ]; then
        echo "Installing $*"
        apt_get update -qq
        apt_get install -y -qq --no-install-recommends "$@"
    fi
}

install_python_packages() {
    if [ ! -x "$venv/bin/pip" ]; then
        if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
            echo "The tools need Python 3.11 or later: set PYTHON3." >&2
            exit 1
        fi
        "$python" -m venv "$venv"
    fi
    "$venv/bin/python" -m pip install -q --disable-pip-version-check -r tools/requirements.txt
}

if command -v apt-get >/dev/null; then
    install_debian_packages
    install_python_packages
    echo "Ready for 'make lint' and 'make audit'."
else
    install_python_packages
    echo "The Python packages are ready, but there is no apt-get here." >&2
    echo "Install your system's equivalents of tools/debian-packages.txt." >&2
    exit 1
fi
