# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Run NIST's CAVP test vectors for P-256."""
