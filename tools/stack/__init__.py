# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Worst-case stack use, from the disassembly of a linked image."""
