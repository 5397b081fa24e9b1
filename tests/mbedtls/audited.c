/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What Mbed TLS's core is to our entry points, for the constant-time audit. */
#include "audited.h"

#include "psa/crypto.h"

#include "p256-m.h"
#include "p256-m_driver_entrypoints.h"

static size_t length;

/* The audit plays p256_generate_random. */
psa_status_t psa_generate_random(uint8_t *output, size_t output_size)
{
    const int status = p256_generate_random(output, (unsigned)output_size);

    return status == 0 ? PSA_SUCCESS : PSA_ERROR_HARDWARE_FAILURE;
}

static const psa_key_attributes_t *key_pair(void)
{
    static psa_key_attributes_t attributes;

    psa_set_key_type(&attributes, PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_SECP_R1));
    psa_set_key_bits(&attributes, 256);
    return &attributes;
}

int audited_import(uint8_t out[32], const uint8_t key[32])
{
    size_t bits;

    return p256_transparent_import_key(key_pair(), key, 32, out, 32, &length, &bits);
}

int audited_import_public(uint8_t out[65], const uint8_t point[65])
{
    static psa_key_attributes_t attributes;
    size_t bits;

    psa_set_key_type(&attributes, PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_ECC_FAMILY_SECP_R1));
    return p256_transparent_import_key(&attributes, point, 65, out, 65, &length, &bits);
}

int audited_export(uint8_t out[65], const uint8_t key[32])
{
    return p256_transparent_export_public_key(key_pair(), key, 32, out, 65, &length);
}

int audited_generate(uint8_t out[32])
{
    return p256_transparent_generate_key(key_pair(), out, 32, &length);
}

int audited_agree(uint8_t out[32], const uint8_t key[32], const uint8_t peer[65])
{
    return p256_transparent_key_agreement(key_pair(), key, 32, PSA_ALG_ECDH, peer, 65, out, 32,
                                          &length);
}

int audited_sign(uint8_t out[64], const uint8_t key[32], const uint8_t hash[32], uint32_t alg)
{
    return p256_transparent_sign_hash(key_pair(), key, 32, alg, hash, 32, out, 64, &length);
}

int audited_verify(const uint8_t sig[64], const uint8_t key[32], const uint8_t hash[32])
{
    return p256_transparent_verify_hash(key_pair(), key, 32, PSA_ALG_ECDSA_ANY, hash, 32, sig, 64);
}
