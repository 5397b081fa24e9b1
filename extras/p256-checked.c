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

/* Whether the integer that ECDSA takes from this digest is 0 modulo n. The digest is public. */
P256_APART(static, int, checked_digest_is_zero, (const uint8_t *hash, size_t hlen))
{
    uint32_t e[LIMBS];

    p256_limbs_load(e, hash, hlen);
    p256_limbs_reduce(e, &modulus_n);
    return !p256_limbs_nonzero(e);
}

/*
 * As p256_ecdsa_verify(), but returns P256_INVALID_SIGNATURE for a digest that is 0 modulo n.
 * Anyone can sign that digest, and one skip in the caller's hashing is enough to produce it.
 */
P256_APART(static, int, checked_verify_once,
           (const uint8_t sig[64], const uint8_t pub[64], const uint8_t *hash, size_t hlen))
{
    if (checked_digest_is_zero(hash, hlen)) {
        return P256_INVALID_SIGNATURE;
    }
    return p256_ecdsa_verify(sig, pub, hash, hlen);
}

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

    verdict = verdict | checked_verify_once(sig, pub, hash, hlen);
    verdict = verdict | checked_verify_once(sig2, pub2, hash2, hlen2);
    return verdict;
}

/*
 * What two runs gave. Neither run writes to the caller's buffer, where a faulty output would stay
 * if the core crashed before the comparison. The statuses stay in memory, where a skipped move
 * cannot replace a status by whatever 0 a register held.
 *
 * The arrays come first, which keeps them away from the top of the stack frame. A clearing that is
 * written in C does not reach the top.
 */
struct checked_runs {
    uint8_t first[64], second[64];
    uint8_t *volatile start, *volatile end; /* of the caller's buffer */
    volatile int first_status, second_status;
    volatile int status; /* P256_FAULT_DETECTED, until the caller's buffer has been checked */
};

/*
 * If the runs have the same status and the same size bytes of output, copies that output to out and
 * takes that status. Otherwise zeroes out, and the status is P256_FAULT_DETECTED. Stores the status
 * in runs, and returns it too. size is at most 64, and out spans runs->start to runs->end.
 *
 * A skip can spoil the copy too, so the copy is compared in turn. That comparison finds the buffer
 * through runs, because a wrong out or size would mislead it just as it misled the copy. The status
 * is stored again before the wipe, or a skipped branch could release zeros as a success.
 *
 * The comparisons' results are public: without a fault the runs agree, whatever the secrets.
 */
P256_APART(static, int, checked_conclude, (struct checked_runs * runs, uint8_t *out, size_t size))
{
    /*
     * The last test fails if a skipped move has left runs pointing at other memory, such as the
     * private key. It follows a call, so that it sees the same register as the copy does.
     */
    if (runs->first_status == runs->second_status &&
        p256_bytes_match(runs->first, runs->second, size) && runs->status == P256_FAULT_DETECTED) {
        p256_bytes_copy(out, runs->first, size);
        const uint8_t *const start = runs->start;

        if (p256_bytes_match(runs->second, start, (size_t)(runs->end - start))) {
            runs->status = runs->first_status;
            return runs->second_status;
        }
    }
    runs->status = P256_FAULT_DETECTED;
    p256_internal_wipe(out, size);
    return P256_FAULT_DETECTED;
}

/*
 * The next two functions do the work of the public ones. They do not wipe the runs' outputs, but
 * leave them to be cleared with the stack. A wipe would come after the last comparison, and the
 * skip of one move could aim it at the caller's buffer.
 *
 * Both keep the buffer's address in memory during the runs. In a register, it could become the
 * destination of a run's arithmetic by the skip of one move.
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

    runs.start = secret;
    runs.end = secret + 32;
    runs.status = P256_FAULT_DETECTED;
    runs.first_status = p256_ecdh_shared_secret(runs.first, priv, pub);
    runs.second_status = p256_ecdh_shared_secret(runs.second, priv2, pub2);
    const int status = checked_conclude(&runs, secret2, 32);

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

    runs.start = sig;
    runs.end = sig + 64;
    runs.status = P256_FAULT_DETECTED;
    runs.first_status = p256_ecdsa_sign_deterministic(runs.first, priv, hash, hlen);
    runs.second_status = p256_ecdsa_sign_deterministic(runs.second, priv2, hash2, hlen2);
    const int status = checked_conclude(&runs, sig2, 64);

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
