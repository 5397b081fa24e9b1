/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Zephyr 4.4 compiles the stock driver even when Kconfig has it off, so a user's own header could
 * turn it on without the module's knowledge. The module then adds this file, which makes no code.
 */
#include "psa/crypto.h"

#if defined(MBEDTLS_PSA_P256M_DRIVER_ENABLED)
#error "p256: the stock driver would be kept. Set CONFIG_MBEDTLS_PSA_P256M_DRIVER_ENABLED=y"
#endif
