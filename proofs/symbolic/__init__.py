# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Run Thumb code on integer polynomials, and prove facts about the results."""
