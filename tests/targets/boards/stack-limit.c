/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Runs ECDH on Armv8-M, in a task that has ROOM bytes above its stack limit. Another object lies
 * just below the limit. Prints whether the stack overflowed, and checks that object.
 */
#include "p256-m.h"
#include "tests/harness/harness.h"

#define VTOR (*(volatile uint32_t *)0xe000ed08)
#define CFSR (*(volatile uint32_t *)0xe000ed28)

enum { HARD_FAULT = 3, STACK_OVERFLOW_BIT = 20, PATTERN = 0xa5 };

static struct {
    uint8_t neighbour[1024], stack[ROOM];
} task __attribute__((aligned(8)));
static void (*vectors[16])(void) __attribute__((aligned(512)));
static const uint8_t priv[32] = {7, 7, 7};
static uint8_t pub[64], secret[32];

/* Call p256_ecdh_shared_secret() on the process stack, which starts at top. */
int ecdh_on(uint8_t *out, const uint8_t *key, const uint8_t *peer, uint8_t *top);

/* clang-format off */
__asm__(
    ".syntax unified\n .thumb\n .text\n .global ecdh_on\n .thumb_func\n ecdh_on:\n"
    "   push {r4, lr}\n msr psp, r3\n mrs r4, control\n orr r3, r4, #2\n msr control, r3\n isb\n"
    "   bl p256_ecdh_shared_secret\n"
    "   msr control, r4\n isb\n pop {r4, pc}\n");
/* clang-format on */

static void finish(const char *outcome)
{
    port_write(outcome);
    CHECK(bytes_are(task.neighbour, PATTERN, sizeof task.neighbour));
    port_exit(test_finish());
}

static void on_fault(void)
{
    CHECK(CFSR >> STACK_OVERFLOW_BIT & 1);
    finish("overflow\n");
}

int main(void)
{
    CHECK(p256_public_from_private(pub, priv) == P256_SUCCESS);
    bytes_fill(task.neighbour, PATTERN, sizeof task.neighbour);
    vectors[HARD_FAULT] = on_fault;
    VTOR = (uint32_t)(uintptr_t)vectors;
    __asm__ volatile("msr psplim, %0" : : "r"(task.stack) : "memory");
    CHECK(ecdh_on(secret, priv, pub, task.stack + ROOM) == P256_SUCCESS);
    finish("success\n");
    return 0;
}
