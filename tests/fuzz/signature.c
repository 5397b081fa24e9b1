/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* DER has one encoding for each signature, so decoding and encoding must undo each other. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t sig[64], der[72];
    size_t len = 0;

    if (accepts(p256_signature_from_der, P256_INVALID_SIGNATURE, sig, data, size)) {
        assert(p256_signature_to_der(der, &len, sig) == P256_SUCCESS);
        assert(len == size && memcmp(der, data, size) == 0);
    }
    if (size == 64 && p256_signature_to_der(der, &len, data) == P256_SUCCESS) {
        assert(accepts(p256_signature_from_der, P256_INVALID_SIGNATURE, sig, der, len));
        assert(memcmp(sig, data, 64) == 0);
    }
    return 0;
}
