/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Takes the place of MCUboot's header of this name, in releases 2.1 to 2.4: the key agreement of
 * encrypted images. It uses the constant-time code of p256-m.c, because the device's key is secret.
 */
#ifndef P256_MCUBOOT_ECDH_P256_H
#define P256_MCUBOOT_ECDH_P256_H

#include "p256-m.h"
#include "sha.h"

/* Some platforms define this in their mcuboot_config.h. */
#ifndef NUM_ECC_BYTES
#define NUM_ECC_BYTES 32
#endif
#define BOOTUTIL_CRYPTO_ECDH_P256_HASH_SIZE 32

/* There is no state to keep. MCUboot 2.3 and later use the second name. */
typedef uint8_t bootutil_ecdh_p256_context;
typedef bootutil_ecdh_p256_context bootutil_key_exchange_ctx;

/* There is nothing to set up. */
static inline void bootutil_ecdh_p256_init(bootutil_ecdh_p256_context *ctx)
{
    (void)ctx;
}

/* There is nothing to release. */
static inline void bootutil_ecdh_p256_drop(bootutil_ecdh_p256_context *ctx)
{
    (void)ctx;
}

/*
 * secret = the X coordinate of priv * point, where point is 04 || X || Y and comes from the image.
 * Returns 0, or a negative status with no secret written if either key is invalid.
 */
static inline int bootutil_ecdh_p256_shared_secret(bootutil_ecdh_p256_context *ctx,
                                                   const uint8_t point[65], const uint8_t priv[32],
                                                   uint8_t secret[32])
{
    (void)ctx;
    if (point[0] != 0x04) {
        return P256_INVALID_PUBKEY;
    }
    return p256_ecdh_shared_secret(secret, priv, point + 1);
}

#endif /* P256_MCUBOOT_ECDH_P256_H */
