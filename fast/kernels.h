/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */

/*
 * P256_FAST's side of the CPU seam: the field kernels, and FORMULA(), which strings them together.
 * p256-m.c includes this file. docs/fast.md gives an overview of the folder.
 *
 * FORMULA(name, body) defines `void name(uint32_t *w)`, where body is a list of
 *
 *   F_MUL(z, x, y)   F_SQR(z, x)   F_ADD(z, x, y)   F_SUB(z, x, y)   F_HALF(z, x)
 *
 * on the slots X1 to T2. They mean what the core's MUL, ADD and SUB mean, and F_HALF is
 * z = x / 2 mod p. Unlike a table, a formula calls its kernels directly.
 */

/* The deepest that a function which handles a secret goes, with a margin. */
#ifndef STACK_TO_CLEAR
#if defined(__clang__) || !defined(__OPTIMIZE_SIZE__) || !HAVE_ASSEMBLY
#define STACK_TO_CLEAR 1664
#else
#define STACK_TO_CLEAR 1408
#endif
#endif

/* clang-format off */
#if HAVE_ASSEMBLY

/* Starts the declaration of a function that each back end defines in its own way. */
#define KERNEL extern

__asm__(
    ".syntax unified                                         \n"

    /* A global label, so that LTO links, in the instruction set of the C around it. */
    ".macro p256_label name                                  \n"
    "   .global \\name                                       \n"
    "   .hidden \\name                                       \n"
    "   .type   \\name, %function                            \n"
    ASM_STATE
    "\\name:                                                 \n"
    ".endm                                                   \n"

    /* Each routine has a section, so that the linker can drop it. */
    ".macro p256_begin name                                  \n"
    "   .pushsection .text.\\name, \"ax\", %progbits         \n"
    "   .syntax unified                                      \n"
    ASM_CPU
    "   .balign 4                                            \n"
    "   p256_label \\name                                    \n"
    ASM_LANDING
    ".endm                                                   \n"

    ".macro p256_end name                                    \n"
    "   .size   \\name, . - \\name                           \n"
    "   .popsection                                          \n"
    ".endm                                                   \n"
);

#if P256_BACKEND == P256_BACKEND_UMAAL
#include "kernels-umaal.h"
#else
#include "kernels-mul32.h"
#endif

/* A formula keeps the addresses of its slots on the stack, at these offsets. */
__asm__(
    ".set .LX1, 0                                            \n"
    ".set .LY1, 4                                            \n"
    ".set .LZ1, 8                                            \n"
    ".set .LX2, 12                                           \n"
    ".set .LY2, 16                                           \n"
    ".set .LT1, 20                                           \n"
    ".set .LT2, 24                                           \n"

    ".macro p256_formula_begin name                          \n"
    "   p256_begin \\name                                    \n"
    "   p256_enter                                           \n"
    "   movs    r6, #36                                      \n" /* the bytes in a slot */
    "   adds    r0, r0, r6                                   \n" /* X1 */
    "   adds    r1, r0, r6                                   \n"
    "   adds    r2, r1, r6                                   \n"
    "   adds    r3, r2, r6                                   \n"
    "   adds    r4, r3, r6                                   \n"
    "   adds    r5, r4, r6                                   \n"
    "   adds    r6, r5, r6                                   \n"
    "   push    {r0-r6}                                      \n"
    "   .set    .Lp256_last, -1                              \n"
    ".endm                                                   \n"

    ".macro p256_formula_end name                            \n"
    "   add     sp, sp, #28                                  \n"
    "   p256_leave                                           \n"
    "   p256_end \\name                                      \n"
    ".endm                                                   \n"

    /* One operation. If x is the last result, and the kernel has a *_next entry, it takes that. */
    ".macro p256_call kernel, has_next, z, x, y              \n"
    "   ldr     r0, [sp, #.L\\z]                             \n"
    "   .ifnb   \\y                                          \n"
    "   ldr     r2, [sp, #.L\\y]                             \n"
    "   .endif                                               \n"
    "   .if     \\has_next && .L\\x == .Lp256_last           \n"
    "   bl      p256_field_\\kernel\\()_next                 \n"
    "   .else                                                \n"
    "   ldr     r1, [sp, #.L\\x]                             \n"
    "   bl      p256_field_\\kernel                          \n"
    "   .endif                                               \n"
    "   .set    .Lp256_last, .L\\z                           \n"
    ".endm                                                   \n"
);

#define FORMULA(name, body)        \
    KERNEL void name(uint32_t *w); \
    __asm__("p256_formula_begin " #name "\n" body "p256_formula_end " #name "\n");

#define F_CALL(...) "p256_call " #__VA_ARGS__ "\n"
#define F_MUL(z, x, y) F_CALL(mul, 0, z, x, y)
#define F_SQR(z, x) F_CALL(sqr, 0, z, x)
#define F_ADD(z, x, y) F_CALL(add, .Lp256_has_next, z, x, y)
#define F_SUB(z, x, y) F_CALL(sub, .Lp256_has_next, z, x, y)
#define F_HALF(z, x) F_CALL(half, .Lp256_has_next, z, x)

#else

#define KERNEL static NOINLINE

/* The core has the other C kernels, and kernels-c.h the halving. */
#define FORMULA(name, body) KERNEL void name(uint32_t *workspace) { body }

#define F_MUL(z, x, y) YIELD(); p256_field_mul(workspace + (z), workspace + (x), workspace + (y));
#define F_SQR(z, x) F_MUL(z, x, x)
#define F_ADD(z, x, y) p256_field_add(workspace + (z), workspace + (x), workspace + (y));
#define F_SUB(z, x, y) p256_field_sub(workspace + (z), workspace + (x), workspace + (y));
#define F_HALF(z, x) p256_field_half(workspace + (z), workspace + (x));

#endif
/* clang-format on */
