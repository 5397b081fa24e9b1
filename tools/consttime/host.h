/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What the program that host.py writes needs: an RNG, and ways to mark and check secrets. */
#ifndef P256_CONSTTIME_HOST_H
#define P256_CONSTTIME_HOST_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef CT_MEMSAN
#include <sanitizer/msan_interface.h>

#define mark_secret(p, size) __msan_poison(p, size)
#define mark_public(p, size) __msan_unpoison(p, size)

static int is_secret(const uint8_t *byte)
{
    return __msan_test_shadow(byte, 1) == 0;
}
#else
#include <valgrind/memcheck.h>

#define mark_secret(p, size) (void)VALGRIND_MAKE_MEM_UNDEFINED(p, size)
#define mark_public(p, size) (void)VALGRIND_MAKE_MEM_DEFINED(p, size)

static int is_secret(const uint8_t *byte)
{
    uint8_t undefined_bits = 0;
    (void)VALGRIND_GET_VBITS(byte, &undefined_bits, 1);
    return undefined_bits != 0;
}
#endif

static const char *scenario;
static const char *draws;
static size_t draws_left;

/* Start a scenario, whose RNG gives these bytes and then fails. */
static void begin(const char *name, const char *random, size_t size)
{
    scenario = name;
    draws = random;
    draws_left = size;
}

int p256_generate_random(uint8_t *output, unsigned output_size)
{
    if (output_size > draws_left) {
        /* An RNG that fails may have written secrets all the same. */
        memset(output, 0x11, output_size);
        mark_secret(output, output_size);
        return -1;
    }
    memcpy(output, draws, output_size);
    mark_secret(output, output_size);
    draws += output_size;
    draws_left -= output_size;
    return 0;
}

static void fail(const char *reason)
{
    (void)fprintf(stderr, "%s: %s\n", scenario, reason);
    exit(EXIT_FAILURE);
}

/* The checker reports this branch if the library did not declassify the status. */
static void check_status(int status, int expected)
{
    if (status != expected) {
        fail("wrong status");
    }
}

/* A result made from a secret must still be marked, or the checker was blind. */
static void check_output(uint8_t *output, const char *expected, size_t size, int secret)
{
    for (size_t i = 0; i < size; i++) {
        if (secret && !is_secret(&output[i])) {
            fail("the secret was lost on its way to the output");
        }
    }
    mark_public(output, size);
    if (memcmp(output, expected, size) != 0) {
        fail("wrong output");
    }
}

#endif
