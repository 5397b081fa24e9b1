/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A key agreement and a signature between two parties. `make demo` runs this. */
#include "p256-m.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The library's one dependency. Firmware would read its hardware generator here. */
int p256_generate_random(uint8_t *output, unsigned output_size)
{
    FILE *source = fopen("/dev/urandom", "rb");
    if (source == NULL) {
        return -1;
    }
    /* Unbuffered, so that no copy of a key stays behind in stdio. */
    const int filled = setvbuf(source, NULL, _IONBF, 0) == 0 &&
                       fread(output, 1, output_size, source) == output_size;
    return fclose(source) == 0 && filled ? 0 : -1;
}

static void show(const char *label, const uint8_t *bytes, size_t size)
{
    printf("  %-22s", label);
    for (size_t i = 0; i < size; i++) {
        printf("%02x", bytes[i]);
    }
    printf("\n");
}

static void require(int condition, const char *step)
{
    if (!condition) {
        printf("FAILED: %s\n", step);
        exit(EXIT_FAILURE);
    }
}

static void agree_on_a_secret(void)
{
    uint8_t alice_priv[32], alice_pub[64], alice_secret[32];
    uint8_t bob_priv[32], bob_pub[64], bob_secret[32];

    require(p256_gen_keypair(alice_priv, alice_pub) == P256_SUCCESS, "Alice's key pair");
    require(p256_gen_keypair(bob_priv, bob_pub) == P256_SUCCESS, "Bob's key pair");

    /* Each sends the other a public key. */
    require(p256_ecdh_shared_secret(alice_secret, alice_priv, bob_pub) == P256_SUCCESS,
            "Alice's secret");
    require(p256_ecdh_shared_secret(bob_secret, bob_priv, alice_pub) == P256_SUCCESS,
            "Bob's secret");

    /* A real program would derive its keys from the secret, then wipe it, and print nothing. */
    printf("Key agreement (ECDH)\n");
    show("Alice's secret", alice_secret, sizeof alice_secret);
    show("Bob's secret", bob_secret, sizeof bob_secret);
    require(memcmp(alice_secret, bob_secret, sizeof bob_secret) == 0, "the secrets agree");
    printf("  The secrets agree.\n");
}

static void sign_and_verify(void)
{
    /* SHA-256 of "abc". The library signs digests: hash the message yourself. */
    uint8_t hash[32] = {0xba, 0x78, 0x16, 0xbf, 0x8f, 0x01, 0xcf, 0xea, 0x41, 0x41, 0x40,
                        0xde, 0x5d, 0xae, 0x22, 0x23, 0xb0, 0x03, 0x61, 0xa3, 0x96, 0x17,
                        0x7a, 0x9c, 0xb4, 0x10, 0xff, 0x61, 0xf2, 0x00, 0x15, 0xad};
    uint8_t priv[32], pub[64], sig[64];

    require(p256_gen_keypair(priv, pub) == P256_SUCCESS, "the signer's key pair");
    require(p256_ecdsa_sign(sig, priv, hash, sizeof hash) == P256_SUCCESS, "signing");

    printf("Signature (ECDSA)\n");
    show("SHA-256 of \"abc\"", hash, sizeof hash);
    show("r", sig, 32);
    show("s", sig + 32, 32);
    require(p256_ecdsa_verify(sig, pub, hash, sizeof hash) == P256_SUCCESS, "verification");
    printf("  The signature verifies.\n");

    hash[0] ^= 1;
    require(p256_ecdsa_verify(sig, pub, hash, sizeof hash) == P256_INVALID_SIGNATURE,
            "a changed digest is refused");
    printf("  With one bit of the digest changed, it is refused.\n");
}

int main(void)
{
    agree_on_a_secret();
    sign_and_verify();
    return EXIT_SUCCESS;
}
