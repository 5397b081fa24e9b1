# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Mutation testing: plant small faults in copies of the library, and see the tests find them."""
