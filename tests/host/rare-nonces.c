/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Signing when the x of kG is 0, n or above n. To find such a nonce is to solve
 * a discrete logarithm, so here the test chooses what multiply_base() gives.
 */

/* Tell the function's declarations from its calls by their first word, and divert the calls. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define multiply_base(argument) DIVERT_##argument)
#define DIVERT_uint32_t real_multiply_base(uint32_t
#define DIVERT_w chosen_multiply_base(w
/* NOLINTEND(bugprone-macro-parentheses) */

#include <stdint.h>

static void chosen_multiply_base(uint32_t *w);

#include "p256-m.c" /* NOLINT(bugprone-suspicious-include) */

#include "tests/harness/harness.h"
#include "tests/harness/rng.h"

static const uint8_t one[32] = {[31] = 1};
static uint32_t chosen_x[TOP];

static void chosen_multiply_base(uint32_t *w)
{
    real_multiply_base(w);
    bytes_copy(w + X1, chosen_x, sizeof chosen_x);
}

/* Sign with d = k = e = 1, so that s = r + 1, as if x were excess, or n + excess. */
static int sign_with_x(uint8_t sig[64], int add_n, uint8_t excess)
{
    for (unsigned i = 0; i < TOP; i++) {
        chosen_x[i] = add_n ? modulus_n.limbs[i] : 0;
    }
    chosen_x[0] += excess;
    bytes_fill(sig, 0xff, 64);
    rng_script(one, 0);
    const int status = p256_ecdsa_sign(sig, one, one, 32);
    CHECK(rng_reset() == 1);
    return status;
}

static void test_r_is_x_modulo_n(void)
{
    static const uint8_t expected[64] = {[31] = 7, [63] = 8};
    uint8_t sig[64];

    for (int add_n = 0; add_n <= 1; add_n++) {
        CHECK(sign_with_x(sig, add_n, 7) == P256_SUCCESS && bytes_equal(sig, expected, 64));
    }
}

static void test_zero_r_is_refused(void)
{
    uint8_t sig[64];

    for (int add_n = 0; add_n <= 1; add_n++) {
        CHECK(sign_with_x(sig, add_n, 0) == P256_RANDOM_FAILED && bytes_are(sig, 0, 64));
    }
}

int main(void)
{
    RUN(test_r_is_x_modulo_n);
    RUN(test_zero_r_is_refused);
    return test_finish();
}
