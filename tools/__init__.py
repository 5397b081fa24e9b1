# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Development tools. Run each from the root as `python -m tools.NAME`."""
