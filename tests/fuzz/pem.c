/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A text decodes alike in place, takes exactly the room that it reports, or leaves zeros. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *const text = (const char *)data;
    uint8_t *const der = malloc(size + 1), *const shared = malloc(size + 1);
    size_t len = 1, other_len = 1;

    assert(der != NULL && shared != NULL);
    memset(der, 0xa5, size);
    memcpy(shared, data, size);

    const int status = p256_pem_decode(der, size, &len, text, size);

    assert(p256_pem_decode(shared, size, &other_len, (const char *)shared, size) == status);
    assert(other_len == len && memcmp(shared, der, len) == 0);
    if (status == P256_SUCCESS) {
        uint8_t *const at_edge = shared + size + 1 - len;

        assert(len > 0 && bytes_are(der + len, 0xa5, size - len));
        assert(p256_pem_decode(at_edge, len, &other_len, text, size) == P256_SUCCESS);
        assert(memcmp(at_edge, der, len) == 0);
        assert(p256_pem_decode(at_edge + 1, len - 1, &len, text, size) == P256_INVALID_LENGTH);
    } else {
        assert(status == P256_INVALID_PEM || status == P256_ENCRYPTED_PEM);
        assert(len == 0 && bytes_are(der, 0, size));
    }
    free(der);
    free(shared);
    return 0;
}
