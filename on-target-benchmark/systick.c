/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The timer on any Cortex-M with SysTick, which counts processor cycles on a real chip. */
#include "timer.h"

#define SYST_CSR (*(volatile uint32_t *)0xe000e010)
#define SYST_RVR (*(volatile uint32_t *)0xe000e014)
#define SYST_CVR (*(volatile uint32_t *)0xe000e018)

enum { ENABLE = 1, INTERRUPT = 2, PROCESSOR_CLOCK = 4 };

#define PERIOD (UINT32_C(1) << 24) /* the counter has 24 bits, and counts down */

const char timer_unit[] = "ticks";

static volatile uint32_t periods;

void SysTick_Handler(void);

void SysTick_Handler(void)
{
    periods++;
}

void timer_start(void)
{
    periods = 0;
    SYST_RVR = PERIOD - 1;
    SYST_CVR = 0;
    SYST_CSR = PROCESSOR_CLOCK | INTERRUPT | ENABLE;
}

uint32_t timer_stop(void)
{
    SYST_CSR = PROCESSOR_CLOCK;
    __asm__ volatile("dsb\n\tisb" ::: "memory"); /* take a last interrupt, if one is pending */
    return periods * PERIOD + (PERIOD - SYST_CVR) % PERIOD;
}
