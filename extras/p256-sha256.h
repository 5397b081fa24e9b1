/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * What the HMAC needs of p256-sha256.c. Not for users.
 *
 * Both functions leave their data on the stack: the caller must call
 * p256_internal_clear_hash().
 */
#ifndef P256_SHA256_H
#define P256_SHA256_H

#include "p256-bytes.h"
#include "p256-extras.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As p256_sha256_update. */
extern void P256_APART_NAME(p256_internal_sha256_absorb)(p256_sha256_context *ctx,
                                                         const uint8_t *data, size_t len);

/* As p256_sha256_final. */
extern void P256_APART_NAME(p256_internal_sha256_finish)(p256_sha256_context *ctx,
                                                         uint8_t digest[32]);

#ifdef __cplusplus
}
#endif

#endif /* P256_SHA256_H */
