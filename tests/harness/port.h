/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * All that the suites need from a machine. To run them on another, define these
 * two functions, and have the start-up code set up .data and .bss and call
 * main().
 */
#ifndef TESTS_HARNESS_PORT_H
#define TESTS_HARNESS_PORT_H

/* Show a NUL-terminated string. Lines end with '\n'. */
void port_write(const char *text);

/* End the program. status is 0 if every check passed, else 1. */
void port_exit(int status);

#endif /* TESTS_HARNESS_PORT_H */
