# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The constant-time audits behind consttime.sh. docs/threat-model.md says what they show."""
