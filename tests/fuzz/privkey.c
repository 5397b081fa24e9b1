/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A key that is accepted must be valid, stand in the input with its curve, and fill the input. */
#include "fuzz.h"

/* Whether the input has these bytes. */
static int holds(const uint8_t *data, size_t size, const uint8_t *part, size_t part_size)
{
    for (size_t at = 0; at + part_size <= size; at++) {
        if (memcmp(data + at, part, part_size) == 0) {
            return 1;
        }
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum {
        CURVE_AT = 17,
        CURVE_SIZE = 10,
        SCALAR_AT = 36,
        X_AT = 74
    }; /* in what the library writes */
    uint8_t priv[32], der[138];
    size_t zeros = 0;

    if (accepts(p256_privkey_from_der, P256_INVALID_PRIVKEY, priv, sizeof priv, data, size)) {
        assert(p256_privkey_to_der(der, priv) == P256_SUCCESS);
        while (priv[zeros] == 0) {
            zeros++;
        }
        assert(holds(data, size, priv + zeros, sizeof priv - zeros));
        assert(holds(data, size, der + CURVE_AT, CURVE_SIZE) || holds(data, size, der + X_AT, 32));
        /* If it starts as the written form does, the public key can only be the right one. */
        assert(size < SCALAR_AT || memcmp(data, der, SCALAR_AT) != 0 ||
               (size == sizeof der && memcmp(data, der, size) == 0));
        assert(p256_privkey_from_der(priv, data, size - 1) == P256_INVALID_PRIVKEY);
    }
    return 0;
}
