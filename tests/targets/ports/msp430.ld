/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The simulator's memory is all writable above the peripherals. */
ENTRY(start)

SECTIONS {
    .text 0x200 : { *(.text*) *(.rodata*) *(.data*) *(.bss*) *(COMMON) }
    ASSERT(. + 4096 <= stack_top, "less than 4 KiB is left for the stack")
    .reset 0xfffe : { SHORT(start) }
}

stack_top = 0xffc0;
