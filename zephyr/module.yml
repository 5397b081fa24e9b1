# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# There is no "depends: mbedtls", which would stop every build in a workspace without Mbed TLS.
name: p256
build:
  cmake: zephyr
  kconfig: zephyr/Kconfig
