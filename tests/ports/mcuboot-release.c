/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What a release of MCUboot takes from our headers, beyond the functions that mcuboot.c calls. */
#include "bootutil/crypto/ecdh_p256.h"
#include "bootutil/crypto/ecdsa.h"
#include "bootutil/crypto/sha.h"

/* From MCUboot's image format */
#define IMAGE_TLV_SHA256 0x10
#define IMAGE_TLV_SHA384 0x11

extern const int constants[6];
const int constants[6] = {IMAGE_HASH_SIZE,
                          EXPECTED_HASH_TLV,
                          BOOTUTIL_CRYPTO_SHA256_BLOCK_SIZE,
                          BOOTUTIL_CRYPTO_SHA256_DIGEST_SIZE,
                          BOOTUTIL_CRYPTO_ECDH_P256_HASH_SIZE,
                          NUM_ECC_BYTES};

int agree(uint8_t *secret, const uint8_t *point, const uint8_t *priv);

/* The first step in decrypting an image's key. */
int agree(uint8_t *secret, const uint8_t *point, const uint8_t *priv)
{
    bootutil_key_exchange_ctx ctx;
    int status;

    bootutil_ecdh_p256_init(&ctx);
    status = bootutil_ecdh_p256_shared_secret(&ctx, point, priv, secret);
    bootutil_ecdh_p256_drop(&ctx);
    return status;
}
