/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A key that is accepted must be valid, and the input one of its few encodings. */
#include "fuzz.h"

#define HEADER_SIZE 26

static void check_point(const uint8_t pub[64], const uint8_t *data, size_t size)
{
    uint8_t full[65], compressed[33];

    assert(p256_validate_pubkey(pub) == P256_SUCCESS);
    assert(p256_pubkey_to_sec1(full, pub) == P256_SUCCESS);
    assert(p256_pubkey_to_sec1_compressed(compressed, pub) == P256_SUCCESS);
    assert(size == sizeof full || size == sizeof compressed);
    assert(memcmp(data, size == sizeof full ? full : compressed, size) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t pub[64], spki[91];

    if (accepts(p256_pubkey_from_sec1, P256_INVALID_PUBKEY, pub, data, size)) {
        check_point(pub, data, size);
    }
    if (accepts(p256_pubkey_from_spki, P256_INVALID_PUBKEY, pub, data, size)) {
        assert(size > HEADER_SIZE);
        check_point(pub, data + HEADER_SIZE, size - HEADER_SIZE);
        assert(p256_pubkey_to_spki(spki, pub) == P256_SUCCESS);
        /* A compressed point shortens the outer SEQUENCE and the BIT STRING. */
        spki[1] = (uint8_t)(spki[1] - (sizeof spki - size));
        spki[24] = (uint8_t)(spki[24] - (sizeof spki - size));
        assert(memcmp(spki, data, HEADER_SIZE) == 0);
    }
    return 0;
}
