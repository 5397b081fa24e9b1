/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Operations that one skipped instruction does not defeat. Each runs twice, so
 * a skip either spoils one run, which the other exposes, or leaves both right
 * and falls in the code below. That code is written so that no one of its steps
 * turns right results into a wrong success. Whether a compiler keeps it so is
 * for tools/skips to say: run it after any change here.
 *
 * The second run takes its arguments from volatile copies. If both took one from
 * the same register, the skip of the move that fills it would spoil both alike.
 * The copies are scalars, since a compiler may fill a struct with memcpy.
 */
#include "p256-bytes.h"
#include "p256-extras.h"

int32_t p256_ecdsa_verify_checked(const uint8_t sig[64], const uint8_t pub[64], const uint8_t *hash,
                                  size_t hlen)
{
    const uint8_t *const volatile sig2 = sig;
    const uint8_t *const volatile pub2 = pub;
    const uint8_t *const volatile hash2 = hash;
    const volatile size_t hlen2 = hlen;
    /*
     * Every error sets bits that P256_VERIFIED lacks, and an OR cannot clear them, as a sum or an
     * XOR could. Being volatile, the word takes each status in a step of its own.
     */
    volatile int32_t verdict = P256_VERIFIED;

    verdict = verdict | p256_ecdsa_verify(sig, pub, hash, hlen);
    verdict = verdict | p256_ecdsa_verify(sig2, pub2, hash2, hlen2);
    return verdict;
}

/*
 * What two runs gave, but for the second's output. That goes straight to the
 * caller, since a copy could be spoiled too. The statuses stay in memory, where
 * a skipped move cannot replace one by whatever 0 a register held.
 */
struct checked_runs {
    uint8_t first[64];
    volatile int first_status, status;
};

/*
 * Returns the runs' status if they have the same one, and the first wrote the
 * size bytes of out. Else returns P256_FAULT_DETECTED, with out zeroed. No one
 * skip reaches the wipe but not the status, which would release zeros.
 *
 * The verdict is public: without a fault the runs agree, whatever the secrets.
 */
P256_APART(static, int, checked_conclude, (struct checked_runs * runs, uint8_t *out, size_t size))
{
    if (runs->first_status != runs->status || !p256_bytes_match(runs->first, out, size)) {
        runs->status = P256_FAULT_DETECTED;
        p256_internal_wipe(out, size);
    }
    return runs->status;
}

/*
 * These two leave the first output for their caller to clear with the stack. A wipe of it could
 * be turned on the second output, by the skip of one move, after the comparison.
 *
 * Both read the status again. After a skipped move, checked_conclude may take other memory for
 * the runs, and return a 0 that it found there.
 */

P256_APART(static, int, checked_ecdh,
           (uint8_t secret[32], const uint8_t priv[32], const uint8_t pub[64]))
{
    uint8_t *const volatile secret2 = secret;
    const uint8_t *const volatile priv2 = priv;
    const uint8_t *const volatile pub2 = pub;
    struct checked_runs runs;

    runs.first_status = p256_ecdh_shared_secret(runs.first, priv, pub);
    runs.status = p256_ecdh_shared_secret(secret2, priv2, pub2);
    const int status = checked_conclude(&runs, secret, 32);

    return status | runs.status;
}

P256_APART(static, int, checked_sign,
           (uint8_t sig[64], const uint8_t priv[32], const uint8_t *hash, size_t hlen))
{
    uint8_t *const volatile sig2 = sig;
    const uint8_t *const volatile priv2 = priv;
    const uint8_t *const volatile hash2 = hash;
    const volatile size_t hlen2 = hlen;
    struct checked_runs runs;

    runs.first_status = p256_ecdsa_sign_deterministic(runs.first, priv, hash, hlen);
    runs.status = p256_ecdsa_sign_deterministic(sig2, priv2, hash2, hlen2);
    const int status = checked_conclude(&runs, sig, 64);

    return status | runs.status;
}

int p256_ecdh_shared_secret_checked(uint8_t secret[32], const uint8_t priv[32],
                                    const uint8_t pub[64])
{
    return p256_internal_clear_hash(checked_ecdh(secret, priv, pub));
}

int p256_ecdsa_sign_deterministic_checked(uint8_t sig[64], const uint8_t priv[32],
                                          const uint8_t *hash, size_t hlen)
{
    return p256_internal_clear_hash(checked_sign(sig, priv, hash, hlen));
}
