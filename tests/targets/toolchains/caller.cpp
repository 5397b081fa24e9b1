/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A C++ program that calls the library, and supplies its RNG and hook with no extern "C". */
#include "extras/p256-extras.h"
#include "p256-m.h"

extern "C" {
#include "tests/harness/harness.h"
int main();
}

static uint8_t draws;
static bool yielded;

int p256_generate_random(uint8_t *output, unsigned output_size)
{
    bytes_fill(output, ++draws, output_size);
    return 0;
}

void p256_yield()
{
    yielded = true;
}

namespace
{
struct Party {
    uint8_t priv[32], pub[64], secret[32];
};

void test_every_function()
{
    Party a;
    Party b;
    uint8_t out[64];

    CHECK(p256_gen_keypair(a.priv, a.pub) == P256_SUCCESS);
    CHECK(p256_gen_keypair(b.priv, b.pub) == P256_SUCCESS);
    CHECK(p256_validate_privkey(a.priv) == P256_SUCCESS);
    CHECK(p256_validate_pubkey(a.pub) == P256_SUCCESS);
    CHECK(p256_public_from_private(out, a.priv) == P256_SUCCESS);
    CHECK(bytes_equal(out, a.pub, sizeof out));

    CHECK(p256_ecdh_shared_secret(a.secret, a.priv, b.pub) == P256_SUCCESS);
    CHECK(p256_ecdh_shared_secret(b.secret, b.priv, a.pub) == P256_SUCCESS);
    CHECK(bytes_equal(a.secret, b.secret, sizeof a.secret));

    CHECK(p256_ecdsa_sign(out, a.priv, a.secret, 32) == P256_SUCCESS);
    CHECK(p256_ecdsa_verify(out, a.pub, a.secret, 32) == P256_SUCCESS);
    CHECK(p256_ecdsa_sign_deterministic(out, b.priv, a.secret, 32) == P256_SUCCESS);
    CHECK(p256_ecdsa_verify(out, b.pub, a.secret, 32) == P256_SUCCESS);
    CHECK(p256_ecdsa_verify(out, a.pub, a.secret, 32) == P256_INVALID_SIGNATURE);
    CHECK(yielded);
}
} // namespace

int main()
{
    RUN(test_every_function);
    return test_finish();
}
