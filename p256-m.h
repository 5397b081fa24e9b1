/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * ECDH and ECDSA on the curve P-256, for microcontrollers.
 *
 * An independent implementation of the interface of Manuel Pegourie-Gonnard's
 * p256-m. These hold for every function:
 *
 * - Integers are big-endian. A public key is X || Y, a signature is r || s.
 * - Buffers may sit at any address, and an output may be the same buffer as an
 *   input.
 * - Inputs must not change during a call, which may read them more than once.
 *   Copy them out of memory that an attacker can write, such as external flash.
 * - On any error, every output is all zeros, and so is an input that shares its
 *   buffer: with secret over priv, a peer's bad key erases the private key.
 * - There is no global state, so calls may run concurrently.
 */
#ifndef P256_M_H
#define P256_M_H

#include <stddef.h>
#include <stdint.h>

#define P256_VERSION_MAJOR 1
#define P256_VERSION_MINOR 0
#define P256_VERSION_PATCH 0
#define P256_VERSION_STRING "1.0.0"

/* Without parentheses, so that code which repeats these definitions builds. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define P256_SUCCESS 0
#define P256_RANDOM_FAILED -1
#define P256_INVALID_PUBKEY -2
#define P256_INVALID_PRIVKEY -3
#define P256_INVALID_SIGNATURE -4
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef __cplusplus
extern "C" {
#endif

/*
 * You supply this: fill output with output_size bytes from a cryptographically
 * secure generator and return 0, or return anything else on failure.
 *
 * Only key generation and signing call it. A predictable or repeated draw
 * gives the private key away.
 */
extern int p256_generate_random(uint8_t *output, unsigned output_size);

/*
 * You supply this if you build with P256_YIELD, for instance to feed a
 * watchdog. It is called at points that do not depend on secrets, while
 * secrets are in registers and on the stack. It must return.
 */
extern void p256_yield(void);

/*
 * Generate a key pair, for ECDH or ECDSA. priv and pub must not overlap.
 *
 * Returns P256_SUCCESS, or P256_RANDOM_FAILED if a draw fails or four draws in
 * a row lie outside [1, n-1].
 */
int p256_gen_keypair(uint8_t priv[32], uint8_t pub[64]);

/*
 * ECDH: secret = the X coordinate of priv * pub, where pub is the peer's key.
 * Pass the secret through a key derivation function before use.
 *
 * Returns P256_SUCCESS, P256_INVALID_PRIVKEY or P256_INVALID_PUBKEY. A bad
 * private key is reported first.
 */
int p256_ecdh_shared_secret(uint8_t secret[32], const uint8_t priv[32], const uint8_t pub[64]);

/*
 * ECDSA: sign a digest of hlen bytes, with a random nonce.
 *
 * A digest counts by its leftmost 256 bits, a shorter one by its value. hlen
 * may be 0, and hash then NULL.
 *
 * Returns P256_SUCCESS, P256_INVALID_PRIVKEY or P256_RANDOM_FAILED (as in key
 * generation, or because r or s came out as 0). A bad private key is reported
 * first.
 */
int p256_ecdsa_sign(uint8_t sig[64], const uint8_t priv[32], const uint8_t *hash, size_t hlen);

/*
 * ECDSA: verify a signature on a digest, which is read as in signing. Both
 * (r, s) and (r, n-s) are accepted. Timing may depend on every argument.
 *
 * WARNING: anyone can forge a signature on a digest of their own choosing,
 * such as zero. Pass a real hash, which you computed from the message.
 *
 * Returns P256_SUCCESS, P256_INVALID_PUBKEY or P256_INVALID_SIGNATURE. A bad
 * public key is reported first.
 */
int p256_ecdsa_verify(const uint8_t sig[64], const uint8_t pub[64], const uint8_t *hash,
                      size_t hlen);

/*
 * Returns P256_SUCCESS if both coordinates are below p and the point is on the
 * curve, else P256_INVALID_PUBKEY. ECDH and verification check this themselves.
 */
int p256_validate_pubkey(const uint8_t pub[64]);

/* Returns P256_SUCCESS if priv is in [1, n-1], else P256_INVALID_PRIVKEY. */
int p256_validate_privkey(const uint8_t priv[32]);

/* pub = priv * G. Returns P256_SUCCESS or P256_INVALID_PRIVKEY. */
int p256_public_from_private(uint8_t pub[64], const uint8_t priv[32]);

#ifdef __cplusplus
}
#endif

#endif /* P256_M_H */
