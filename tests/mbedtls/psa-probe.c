/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Makes one PSA call and reports what it did; probe.py drives it.
 *
 *   psa-probe OPERATION TYPE BITS ALG ROOM KEY INPUT SIGNATURE [DRAWS]
 *
 * Numbers and bytes are in hexadecimal. ROOM is the output buffer's size. With
 * DRAWS, psa_generate_random hands out those bytes and then fails.
 *
 * Prints one line for each call into the library or the generator, which the
 * linker's --wrap sends through this file, then the status and the output.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "p256-m.h"
#include "psa/crypto.h"

/* The one persistent key, in the working directory */
#define STORED_KEY 1

typedef struct {
    uint8_t data[256];
    size_t length;
} bytes;

static bytes draws;
static size_t drawn;
static int scripted;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
psa_status_t __real_psa_generate_random(uint8_t *output, size_t size);

psa_status_t __wrap_psa_generate_random(uint8_t *output, size_t size)
{
    puts("psa_generate_random");
    if (!scripted) {
        return __real_psa_generate_random(output, size);
    }
    if (size > draws.length - drawn) {
        /* A valid scalar, to catch a caller that ignores the status. */
        memset(output, 1, size);
        return PSA_ERROR_HARDWARE_FAILURE;
    }
    memcpy(output, draws.data + drawn, size);
    drawn += size;
    return PSA_SUCCESS;
}

#if defined(MBEDTLS_PSA_P256M_DRIVER_ENABLED)
#define TRACE(name, parameters, arguments) \
    int __real_##name parameters;          \
    int __wrap_##name parameters           \
    {                                      \
        puts(#name);                       \
        return __real_##name arguments;    \
    }

/* clang-format off */
TRACE(p256_gen_keypair, (uint8_t *d, uint8_t *q), (d, q))
TRACE(p256_ecdh_shared_secret, (uint8_t *z, const uint8_t *d, const uint8_t *q), (z, d, q))
TRACE(p256_ecdsa_sign, (uint8_t *s, const uint8_t *d, const uint8_t *h, size_t n), (s, d, h, n))
TRACE(p256_ecdsa_verify, (const uint8_t *s, const uint8_t *q, const uint8_t *h, size_t n),
      (s, q, h, n))
TRACE(p256_validate_pubkey, (const uint8_t *q), (q))
TRACE(p256_validate_privkey, (const uint8_t *d), (d))
TRACE(p256_public_from_private, (uint8_t *q, const uint8_t *d), (q, d))
/* clang-format on */
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void require(int condition, const char *message)
{
    if (!condition) {
        (void)fprintf(stderr, "psa-probe: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static uint32_t parse_number(const char *hex)
{
    return (uint32_t)strtoul(hex, NULL, 16);
}

static bytes parse_bytes(const char *hex)
{
    bytes result = {{0}, strlen(hex) / 2};

    require(result.length <= sizeof result.data, "argument too long");
    for (size_t i = 0; i < result.length; i++) {
        const char pair[3] = {hex[2 * i], hex[2 * i + 1], 0};

        result.data[i] = (uint8_t)parse_number(pair);
    }
    return result;
}

/* Generate a key, import one, or with no key material take the stored one. */
static psa_status_t get_key(const char *operation, psa_key_attributes_t *attributes,
                            const bytes *material, psa_key_id_t *key)
{
    if (strcmp(operation, "generate") == 0) {
        return psa_generate_key(attributes, key);
    }
    if (strcmp(operation, "store") == 0) {
        psa_set_key_id(attributes, STORED_KEY);
    }
    if (material->length == 0) {
        *key = STORED_KEY;
        return PSA_SUCCESS;
    }
    return psa_import_key(attributes, material->data, material->length, key);
}

/* Run an operation. On entry, out->length is the room in out. */
static psa_status_t use_key(const char *operation, psa_key_id_t key, psa_algorithm_t alg,
                            const bytes *in, const bytes *signature, bytes *out)
{
    const size_t room = out->length;

    out->length = 0;
    if (strcmp(operation, "public") == 0) {
        return psa_export_public_key(key, out->data, room, &out->length);
    }
    if (strcmp(operation, "agree") == 0) {
        return psa_raw_key_agreement(alg, key, in->data, in->length, out->data, room, &out->length);
    }
    if (strcmp(operation, "sign") == 0) {
        return psa_sign_hash(key, alg, in->data, in->length, out->data, room, &out->length);
    }
    if (strcmp(operation, "sign-message") == 0) {
        return psa_sign_message(key, alg, in->data, in->length, out->data, room, &out->length);
    }
    if (strcmp(operation, "verify") == 0) {
        return psa_verify_hash(key, alg, in->data, in->length, signature->data, signature->length);
    }
    /* generate, import and store show the key that they made. */
    return psa_export_key(key, out->data, room, &out->length);
}

int main(int argc, char **argv)
{
    require(argc == 9 || argc == 10, "wrong number of arguments");
    require(psa_crypto_init() == PSA_SUCCESS, "psa_crypto_init failed");

    const char *operation = argv[1];
    const psa_algorithm_t alg = parse_number(argv[4]);
    const bytes material = parse_bytes(argv[6]);
    const bytes in = parse_bytes(argv[7]);
    const bytes signature = parse_bytes(argv[8]);
    bytes out = {{0}, parse_number(argv[5])};
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    psa_key_id_t key = PSA_KEY_ID_NULL;

    require(out.length <= sizeof out.data, "ROOM too large");
    scripted = argc == 10;
    draws = parse_bytes(scripted ? argv[9] : "");
    psa_set_key_type(&attributes, (psa_key_type_t)parse_number(argv[2]));
    psa_set_key_bits(&attributes, parse_number(argv[3]));
    psa_set_key_algorithm(&attributes, alg);
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_EXPORT | PSA_KEY_USAGE_DERIVE |
                                             PSA_KEY_USAGE_SIGN_HASH | PSA_KEY_USAGE_VERIFY_HASH);

    psa_status_t status = get_key(operation, &attributes, &material, &key);
    if (status == PSA_SUCCESS) {
        status = use_key(operation, key, alg, &in, &signature, &out);
    }

    printf("%d ", (int)status);
    for (size_t i = 0; status == PSA_SUCCESS && i < out.length; i++) {
        printf("%02x", out.data[i]);
    }
    puts("");
    mbedtls_psa_crypto_free();
    return EXIT_SUCCESS;
}
