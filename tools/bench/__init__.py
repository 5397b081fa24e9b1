# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Modelled cycles, beside those of other libraries."""
