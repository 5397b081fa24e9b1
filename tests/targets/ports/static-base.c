/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Point r9 at the global offset table, as a loader would. Link with --wrap=main. */
__asm__(".pushsection .text.wrap_main, \"ax\"\n"
        ".global __wrap_main\n"
        ".type __wrap_main, %function\n"
        "__wrap_main:\n"
        "    ldr r0, =static_base\n"
        "    mov r9, r0\n"
        "    ldr r0, =__real_main\n"
        "    bx r0\n"
        ".ltorg\n"
        ".popsection\n");
