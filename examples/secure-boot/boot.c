/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A bootloader for Cortex-M0 that starts the application only if its signature holds. */
#include "boot-key.h"
#include "p256-extras.h"
#include "tests/harness/port.h"

/*
 * The linker places these. The application's signature follows its slot, in DER.
 * All of the slot is signed, so there is no length or header to trust.
 */
extern const uint8_t slot[], slot_end[];

static int slot_is_signed(void)
{
    const uint8_t *der = slot_end;
    const size_t der_len = 2U + der[1]; /* a tag, a length, and that many bytes */
    uint8_t sig[64], hash[32];

    if (der_len > 72 || p256_signature_from_der(sig, der, der_len) != P256_SUCCESS) {
        return 0;
    }
    p256_sha256(hash, slot, (uintptr_t)slot_end - (uintptr_t)slot);
    return p256_ecdsa_verify(sig, boot_key, hash, sizeof hash) == P256_SUCCESS;
}

/* Do as a reset does: a vector table starts with the stack pointer and the entry point. */
static void start(const void *vector_table)
{
    const uint32_t *vectors = vector_table;

    __asm__ volatile("msr msp, %0\n\tbx %1" : : "r"(vectors[0]), "r"(vectors[1]) : "memory");
}

int main(void)
{
    if (slot_is_signed()) {
        port_write("boot: signature good\n");
        start(slot);
    }
    port_write("boot: image refused\n");
    return 1;
}
