#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Print the library's flash on each core. See --help.
set -eu

cd "$(dirname "$0")"
exec tools/python.sh -m tools.sizes "$@"
