/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Any Cortex-M. Define FLASH_START, RAM_START and RAM_SIZE with --defsym. */
ENTRY(Reset_Handler)

SECTIONS {
    .text FLASH_START : { KEEP(*(.vectors)) *(.text*) *(.rodata*) }
    .ARM.exidx : { *(.ARM.exidx*) }
    .got : ALIGN(4) { *(.got.plt) *(.got) data_image = .; }

    .data RAM_START : AT(data_image) { data_start = .; *(.data*) . = ALIGN(8); data_end = .; }
    .bss data_end (NOLOAD) : { *(.bss*) *(COMMON) . = ALIGN(4); bss_end = .; }

    stack_top = RAM_START + RAM_SIZE;
}

ASSERT(bss_end + 4096 <= stack_top, "less than 4 KiB of RAM is left for the stack")
