/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */

/*
 * P256_FAST's constant-time division modulo p or n.
 *
 * It takes the divsteps of Bernstein and Yang ("Fast constant-time gcd computation and modular
 * inversion", 2019), starting from delta = 1/2. With f odd, a step is
 *
 *   (delta, f, g) = (1 - delta, g, (g - f) / 2)              if delta > 0 and g is odd,
 *                   (1 + delta, f, (g + (g mod 2) f) / 2)    otherwise.
 *
 * For 0 <= g <= f < 2^256, 590 steps reach g = 0 and f = +-gcd. That bound is computed and proved
 * in https://github.com/sipa/safegcd-bounds.
 *
 * The speed comes from the radix. A number is 270 bits in digits of DIGIT_BITS, and a round takes
 * as many steps. So a round drops exactly one digit, and its products add up with no carry chain.
 */
#define DIVSTEPS 600

/* Where a long multiply is missing or leaks, a product of two digits must fit 32 bits. */
#if P256_BACKEND == P256_BACKEND_UMAAL || P256_BACKEND == P256_BACKEND_C64
#define DIGIT_BITS 30
typedef int32_t digit_t;
typedef int64_t product_t;
#else
#define DIGIT_BITS 15
typedef int16_t digit_t;
typedef int32_t product_t;
#endif

/* The top digit is signed, and the others are in [0, 2^DIGIT_BITS). */
#define DIGITS (270 / DIGIT_BITS)
#define DIGIT_MASK (((uint32_t)1 << DIGIT_BITS) - 1)

/*
 * Take DIGIT_BITS steps, which the low DIGIT_BITS bits of f and g decide. zeta stands for
 * -(delta + 1/2); its new value is returned. With matrix = {u, v, q, r},
 *
 *   new f = (u f + v g) / 2^DIGIT_BITS,   new g = (q f + r g) / 2^DIGIT_BITS,
 *
 * and neither |u| + |v| nor |q| + |r| exceeds 2^DIGIT_BITS.
 */
KERNEL uint32_t p256_internal_divsteps(int32_t matrix[4], uint32_t zeta, uint32_t f, uint32_t g);

/*
 * pair = matrix * pair / 2^DIGIT_BITS mod m, for such a matrix and two numbers of size at most
 * S <= 2^262. The results' size is below S + m. A sum that 2^DIGIT_BITS divides, as those for f and
 * g, is divided exactly. minus_inverse is -1 / m mod 2^32.
 *
 * With D = 2^DIGIT_BITS, no sum exceeds D (D - 1) + (D - 1)^2 + 2 D, which is below 2 D^2.
 */
KERNEL void p256_internal_transform(digit_t pair[DIGITS][2], const int32_t matrix[4],
                                    const digit_t m[DIGITS], uint32_t minus_inverse);

#if P256_BACKEND == P256_BACKEND_UMAAL
#include "divide-umaal.h"
#elif P256_BACKEND == P256_BACKEND_MUL32
#include "divide-mul32.h"
#else
#include "divide-c.h"
#endif

/* The 32 bits of x from bit `at` up, for at < 256. */
static NOINLINE uint32_t limbs_bits(const uint32_t x[LIMBS], unsigned at)
{
    return x[at / 32] >> at % 32 | x[at / 32 + 1] << 1 << ~at % 32;
}

/* z = z / y mod m, in [0, m), or 0 if y is 0. z is in [0, 2^256) and y in [0, m). */
static NOINLINE void divide(uint32_t z[LIMBS], const uint32_t y[LIMBS], const struct modulus *m)
{
    digit_t fg[DIGITS][2], de[DIGITS][2], modulus[DIGITS];
    int32_t matrix[4];
    uint32_t zeta = 0xffffffff;

    /* Throughout, d y = f z and e y = g z modulo m. d and e stay below 41 * 2^256 in size. */
    for (unsigned i = 0; i < DIGITS; i++) {
        fg[i][0] = modulus[i] = (digit_t)(limbs_bits(m->limbs, i * DIGIT_BITS) & DIGIT_MASK);
        fg[i][1] = (digit_t)(limbs_bits(y, i * DIGIT_BITS) & DIGIT_MASK);
        de[i][0] = 0;
        de[i][1] = (digit_t)(limbs_bits(z, i * DIGIT_BITS) & DIGIT_MASK);
    }
    for (unsigned done = 0; done < DIVSTEPS; done += DIGIT_BITS) {
        YIELD();
        zeta = p256_internal_divsteps(matrix, zeta, (uint32_t)fg[0][0], (uint32_t)fg[0][1]);
        p256_internal_transform(fg, matrix, modulus, m->minus_inverse);
        p256_internal_transform(de, matrix, modulus, m->minus_inverse);
    }

    /* Now f = +-1 and the quotient is d f; or else y = 0 and d = 0. */
    limbs_clear(z);
    for (unsigned i = 0, at = 0; i < DIGITS; i++, at += DIGIT_BITS) {
        const uint32_t d = (uint32_t)de[i][0];

        z[at / 32] |= d << at % 32;
        z[at / 32 + 1] = d >> 1 >> ~at % 32;
    }
    /* The top limb again, with the sign. Then z += -2z if f is negative. */
    z[TOP] = (uint32_t)(de[DIGITS - 1][0] >> (256 - (DIGITS - 1) * DIGIT_BITS));
    limbs_add_multiple(z, z, 2 * (int32_t)sign_mask((uint32_t)fg[DIGITS - 1][0]));
    limbs_reduce(z, m);
}
