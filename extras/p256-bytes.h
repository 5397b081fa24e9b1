/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * What the extras share: the hook, and helpers for byte strings. Not for users.
 *
 * Stores are volatile, or compilers would turn these loops into calls to a C
 * library that may not be there.
 */
#ifndef P256_BYTES_H
#define P256_BYTES_H

#include "p256-m.h"

#ifdef P256_YIELD
#define YIELD() p256_yield()
#else
#define YIELD() ((void)0)
#endif

/* Copy size bytes. to may be from, or lie before it. */
static inline void p256_bytes_copy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
}

/* Set size bytes to value. */
static inline void p256_bytes_fill(void *to, uint8_t value, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((volatile uint8_t *)to)[i] = value;
    }
}

/*
 * The way out of a conversion, which stages its result so that out may be its
 * input: out = staged if status is P256_SUCCESS, else zeros. Returns status.
 */
static inline int p256_bytes_deliver(uint8_t *out, const uint8_t *staged, size_t size, int status)
{
    if (status == P256_SUCCESS) {
        p256_bytes_copy(out, staged, size);
    } else {
        p256_bytes_fill(out, 0, size);
    }
    return status;
}

/*
 * z = x - y mod 2^256, on big-endian numbers. Returns 1 if x < y, else 0.
 * z may be x or y.
 */
static inline unsigned p256_bytes_subtract(uint8_t z[32], const uint8_t x[32], const uint8_t y[32])
{
    unsigned borrow = 0;

    for (unsigned i = 32; i-- > 0;) {
        const unsigned difference = (unsigned)x[i] - y[i] - borrow;

        z[i] = (uint8_t)difference;
        borrow = difference >> 8 & 1;
    }
    return borrow;
}

/* n, the order of the group, big-endian. */
static inline const uint8_t *p256_group_order(void)
{
    static const uint8_t n[32] = {
        0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x00, 0x00, 0xff, 0xff, 0xff,
        0xff, 0xff, 0xff, 0xff, 0xff, 0xbc, 0xe6, 0xfa, 0xad, 0xa7, 0x17,
        0x9e, 0x84, 0xf3, 0xb9, 0xca, 0xc2, 0xfc, 0x63, 0x25, 0x51,
    };

    return n;
}

#endif /* P256_BYTES_H */
