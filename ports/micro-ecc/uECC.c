/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * micro-ecc's interface on the library.
 *
 * Keys and nonces are drawn here, not by the core. So they come from the RNG that
 * uECC_set_rng was given, even in a program with a p256_generate_random of its own.
 */
#include "uECC.h"

#define P256_INTERNAL
#include "p256-extras.h"

struct uECC_Curve_t {
    char unused;
};

static uECC_RNG_Function uecc_rng;

uECC_Curve uECC_secp256r1(void)
{
    static const struct uECC_Curve_t curve = {0};

    return &curve;
}

void uECC_set_rng(uECC_RNG_Function rng)
{
    uecc_rng = rng;
}

uECC_RNG_Function uECC_get_rng(void)
{
    return uecc_rng;
}

/* Whether the RNG filled bytes. Some return a count for success, or -1 for failure. */
static int uecc_fill(uint8_t *bytes, unsigned size)
{
    /* An RNG that writes nothing must not leave an old value, which might pass for a draw. */
    p256_internal_wipe(bytes, size);
    return uecc_rng != NULL && uecc_rng(bytes, size) > 0;
}

/* The core does not link without this. Where it can be weak, a program's own replaces it. */
#ifndef P256_UECC_NO_GENERATE_RANDOM
#if P256_GNU_C
#pragma weak p256_generate_random
#endif
int p256_generate_random(uint8_t *output, unsigned output_size)
{
    return uecc_fill(output, output_size) ? 0 : P256_RANDOM_FAILED;
}
#endif

/* scalar = a draw in [1, n-1], in four tries as in the core. Returns 1, or 0 with scalar wiped. */
P256_APART(static, int, uecc_draw, (uint8_t scalar[32]))
{
    for (unsigned i = 0; i < 4 && uecc_fill(scalar, 32); i++) {
        if (p256_validate_privkey(scalar) == P256_SUCCESS) {
            return 1;
        }
    }
    p256_internal_wipe(scalar, 32);
    return 0;
}

int uECC_curve_private_key_size(uECC_Curve curve)
{
    (void)curve;
    return 32;
}

int uECC_curve_public_key_size(uECC_Curve curve)
{
    (void)curve;
    return 64;
}

int uECC_make_key(uint8_t *pub, uint8_t *priv, uECC_Curve curve)
{
    (void)uecc_draw(priv); /* A failure leaves 0, which the next call refuses. */
    return uECC_compute_public_key(priv, pub, curve);
}

int uECC_shared_secret(const uint8_t *pub, const uint8_t *priv, uint8_t *secret, uECC_Curve curve)
{
    (void)curve;
    return p256_ecdh_shared_secret(secret, priv, pub) == P256_SUCCESS;
}

int uECC_compute_public_key(const uint8_t *priv, uint8_t *pub, uECC_Curve curve)
{
    (void)curve;
    return p256_public_from_private(pub, priv) == P256_SUCCESS;
}

int uECC_valid_public_key(const uint8_t *pub, uECC_Curve curve)
{
    (void)curve;
    return p256_validate_pubkey(pub) == P256_SUCCESS;
}

int uECC_sign(const uint8_t *priv, const uint8_t *hash, unsigned hash_size, uint8_t *sig,
              uECC_Curve curve)
{
    uint8_t nonce[32];
    int status = p256_validate_privkey(priv);

    (void)curve;
    if (status == P256_SUCCESS) {
        status = uecc_draw(nonce) ? p256_internal_sign(sig, priv, hash, hash_size, nonce)
                                  : P256_RANDOM_FAILED;
    }
    p256_internal_wipe(nonce, sizeof nonce);
    return p256_internal_clear_sign(p256_internal_zero_on_error(status, sig, 64)) == P256_SUCCESS;
}

int uECC_verify(const uint8_t *pub, const uint8_t *hash, unsigned hash_size, const uint8_t *sig,
                uECC_Curve curve)
{
    (void)curve;
    return p256_ecdsa_verify(sig, pub, hash, hash_size) == P256_SUCCESS;
}

#if uECC_SUPPORT_COMPRESSED_POINT
void uECC_compress(const uint8_t *pub, uint8_t *compressed, uECC_Curve curve)
{
    (void)curve;
    (void)p256_pubkey_to_sec1_compressed(compressed, pub);
}

void uECC_decompress(const uint8_t *compressed, uint8_t *pub, uECC_Curve curve)
{
    (void)curve;
    (void)p256_pubkey_from_sec1(pub, compressed, 33);
}
#endif
