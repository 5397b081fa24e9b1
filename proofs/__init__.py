# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Proofs about the sources and objects that ship. docs/proofs.md says what they cover."""
