#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Run the Python that `make setup` prepared, or say that it is missing. VENV
# names its folder, which if relative starts at the project's root.
set -eu

venv=${VENV:-.venv}
case $venv in
/*) ;;
*) venv=$(cd "$(dirname "$0")/.." && pwd)/$venv ;;
esac
if [ ! -x "$venv/bin/python" ]; then
    echo "The Python environment $venv is missing: run 'make setup'." >&2
    exit 2
fi
# The tools start builds of their own, which cannot reach the job server of an outer make.
unset MAKEFLAGS MFLAGS MAKELEVEL
# The commands of tools/newer_tools.py lie there too.
PATH=$PATH:$venv/bin
exec "$venv/bin/python" "$@"
