/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * How the extras reach p256-m.c, where each function's full contract stands.
 * This is not part of the interface, and may change in any release.
 */
#ifndef P256_INTERNAL_H
#define P256_INTERNAL_H

#include "p256-m.h"

#undef NOINLINE
#if defined(__clang__) || defined(__CC_ARM)
#define NOINLINE __attribute__((noinline))
#elif defined(__GNUC__)
#define NOINLINE __attribute__((noinline, noclone))
#else
#define NOINLINE
#endif

/* Set size bytes to zero, even if they are never read again. */
void p256_internal_wipe(void *buffer, size_t size);

/* Zero the stack below the caller, as deep as p256_internal_sign() goes. Returns status. */
int p256_internal_clear_stack(int status);

/*
 * As p256_ecdsa_sign(), with this nonce. One outside [1, n-1] gives
 * P256_RANDOM_FAILED. sig may be any input. The caller must clear the stack.
 */
int p256_internal_sign(uint8_t sig[64], const uint8_t priv[32], const uint8_t *hash, size_t hlen,
                       const uint8_t nonce[32]);

/*
 * Carry out a formula on the slots of w. A slot is nine limbs, of which the first eight hold a
 * number in [0, p), least significant first. Here z, x and y count slots, from 0 to 15.
 */
void p256_internal_run(uint32_t *w, const uint16_t *formula);

#define P256_SLOT_LIMBS 9
#define P256_MUL(z, x, y) (0x8000U | (z) << 8 | (x) << 4 | (y)) /* z = x * y / 2^256 mod p */
#define P256_SUB(z, x, y) (0x4000U | (z) << 8 | (x) << 4 | (y)) /* z = x - y mod p */
#define P256_ADD(z, x, y) (0x2000U | (z) << 8 | (x) << 4 | (y)) /* z = x + y mod p */
#define P256_END 0

#endif /* P256_INTERNAL_H */
