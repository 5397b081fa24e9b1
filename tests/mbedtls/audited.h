/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Each entry point, on a P-256 key pair, in the form that the constant-time
 * audit can call: bytes and numbers in, a PSA status out.
 */
#ifndef TESTS_MBEDTLS_AUDITED_H
#define TESTS_MBEDTLS_AUDITED_H

#include <stdint.h>

int audited_import(uint8_t out[32], const uint8_t key[32]);
int audited_import_public(uint8_t out[65], const uint8_t point[65]);
int audited_export(uint8_t out[65], const uint8_t key[32]);
int audited_generate(uint8_t out[32]);
int audited_agree(uint8_t out[32], const uint8_t key[32], const uint8_t peer[65]);
int audited_sign(uint8_t out[64], const uint8_t key[32], const uint8_t hash[32], uint32_t alg);
int audited_verify(const uint8_t sig[64], const uint8_t key[32], const uint8_t hash[32]);

#endif /* TESTS_MBEDTLS_AUDITED_H */
