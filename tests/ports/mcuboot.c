/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The port's functions, in the order in which a bootloader calls them. */
#if !defined(MCUBOOT_SIGN_EC384)
#define MCUBOOT_SIGN_EC256
#endif
#include "ports/mcuboot/mcuboot_custom_crypto.h"

int hash_image(uint8_t *hash, const uint8_t *image, uint32_t size, uint32_t piece);
int check(uint8_t *spki, size_t spki_len, uint8_t *hash, size_t hlen, uint8_t *der, size_t der_len);

/* In pieces, as from a flash driver. A bootloader that can address its flash passes just one. */
int hash_image(uint8_t *hash, const uint8_t *image, uint32_t size, uint32_t piece)
{
    bootutil_sha_context ctx;
    int status = bootutil_sha_init(&ctx);

    for (uint32_t at = 0; at < size; at += piece) {
        status |= bootutil_sha_update(&ctx, image + at, size - at < piece ? size - at : piece);
    }
    status |= bootutil_sha_finish(&ctx, hash);
    return status | bootutil_sha_drop(&ctx);
}

/* Bit 0 is set if the key was refused, and bit 1 if the signature was. spki may be NULL. */
int check(uint8_t *spki, size_t spki_len, uint8_t *hash, size_t hlen, uint8_t *der, size_t der_len)
{
    static bootutil_ecdsa_context ctx; /* static, so that the last call's key is there to forget */
    int refused = 0;

    bootutil_ecdsa_init(&ctx);
    if (spki != NULL) {
        refused = bootutil_ecdsa_parse_public_key(&ctx, &spki, spki + spki_len) != 0;
    }
    refused |= 2 * (bootutil_ecdsa_verify(&ctx, spki, spki_len, hash, hlen, der, der_len) != 0);
    bootutil_ecdsa_drop(&ctx);
    return refused;
}
