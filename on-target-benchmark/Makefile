# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Build the benchmark for a Cortex-M board. The defaults suit QEMU's mps2-an386.

CPU ?= cortex-m4
FLASH_START ?= 0
RAM_START ?= 0x20000000
RAM_SIZE ?= 0x4000
CONSOLE ?= semihosting.c
TIMER ?= systick.c
CROSS_CC ?= arm-none-eabi-gcc
CFLAGS ?= -Os
BUILD ?= ../build

# Always rebuilt, since any variable above may have changed.
.PHONY: benchmark
benchmark:
	@mkdir -p '$(BUILD)'
	$(CROSS_CC) -mthumb -mcpu=$(CPU) -std=c99 -ffreestanding $(CFLAGS) -I.. -I. \
	    main.c startup.c $(CONSOLE) $(TIMER) ../p256-m.c -nostdlib -lgcc \
	    -Wl,--defsym=FLASH_START=$(FLASH_START),--defsym=RAM_START=$(RAM_START) \
	    -Wl,--defsym=RAM_SIZE=$(RAM_SIZE) -T cortex-m.ld -o '$(BUILD)/benchmark.elf'
