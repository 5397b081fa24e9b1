/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A user's program, with no RNG: prints the version, and RFC 6979's signature on "sample". */
#include <stdio.h>

#include "p256-extras.h"
#include "p256-m.h"

static const char pem[] = "-----BEGIN EC PRIVATE KEY-----\n"
                          "MDECAQEEIMmvqdhFunUWa1whV2ex1pNOUMPbNuibEnuKYisSD2choAoGCCqGSM49\n"
                          "AwEH\n"
                          "-----END EC PRIVATE KEY-----\n";

int main(void)
{
    uint8_t priv[32], pub[64], spki[91], hash[32], sig[64], der[72];
    size_t der_len = 0;

    p256_sha256(hash, (const uint8_t *)"sample", 6);
    if (p256_pem_decode(der, sizeof der, &der_len, pem, sizeof pem) != P256_SUCCESS ||
        p256_privkey_from_der(priv, der, der_len) != P256_SUCCESS ||
        p256_public_from_private(pub, priv) != P256_SUCCESS ||
        p256_pubkey_to_spki(spki, pub) != P256_SUCCESS ||
        p256_ecdsa_sign_deterministic(sig, priv, hash, sizeof hash) != P256_SUCCESS ||
        p256_ecdsa_verify(sig, pub, hash, sizeof hash) != P256_SUCCESS ||
        p256_signature_to_der(der, &der_len, sig) != P256_SUCCESS) {
        return 1;
    }
    printf("%s %d.%d.%d ", P256_VERSION_STRING, P256_VERSION_MAJOR, P256_VERSION_MINOR,
           P256_VERSION_PATCH);
    for (size_t i = 0; i < der_len; i++) {
        printf("%02x", der[i]);
    }
    printf("\n");
    return 0;
}
