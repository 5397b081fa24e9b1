#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Print a worst-case stack bound for each function, beside a measured run. See --help.
set -eu

cd "$(dirname "$0")"
exec tools/python.sh -m tools.stack "$@"
