/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * The cryptography of Matter's PASE: SPAKE2+ between a commissioner, which knows
 * the passcode, and a device, which stores only a record made from it.
 *
 *   commissioner                             device
 *   pase_commissioner_start   -- pA ----->
 *                             <-- pB, cB --  pase_device_respond
 *   pase_commissioner_finish  -- cA ----->   pase_device_finish
 *
 * Each function returns a status of p256-extras.h. On any error its outputs are
 * all zeros, and the exchange is over. No two arguments may overlap.
 */
#ifndef PASE_H
#define PASE_H

#include "p256-extras.h"

/* What the passcode gives. Wipe it with p256_wipe once it is used. */
struct pase_secrets {
    uint8_t w0[32], w1[32];
};

/* What a device stores: Matter's passcode verifier, of 97 bytes. It is secret too. */
struct pase_record {
    uint8_t w0[32];
    uint8_t l[65]; /* L = w1 G, as 04 || X || Y */
};

/* What the exchange gives. */
struct pase_keys {
    uint8_t to_device[16], to_commissioner[16]; /* Matter's I2RKey and R2IKey */
    uint8_t attestation_challenge[16];
};

/* An exchange in progress, on each side. All but pa is secret. To abandon one, p256_wipe it. */
struct pase_commissioner {
    uint8_t pa[65]; /* the share to send */
    uint8_t x[32];
    struct pase_secrets secrets;
};

struct pase_device {
    uint8_t ca_ke[32 + 16]; /* the confirmation to expect, then the secret Ke */
    uint8_t waiting;
};

/*
 * Stretch the passcode with PBKDF2. Returns P256_SUCCESS, or P256_INVALID_LENGTH
 * unless salt has 16 to 32 bytes and iterations is from 1,000 to 100,000.
 */
int pase_secrets_from_passcode(struct pase_secrets *secrets, uint32_t passcode, const uint8_t *salt,
                               size_t salt_len, uint32_t iterations);

/* Returns P256_SUCCESS, or P256_INVALID_PRIVKEY if secrets is wiped or out of range. */
int pase_record_from_secrets(struct pase_record *record, const struct pase_secrets *secrets);

/* context = the hash of the payloads of PBKDFParamRequest and PBKDFParamResponse, as sent. */
void pase_context(uint8_t context[32], const uint8_t *request, size_t request_len,
                  const uint8_t *response, size_t response_len);

/*
 * Make the share state->pa. state takes a copy of secrets.
 *
 * Returns P256_SUCCESS, P256_RANDOM_FAILED, or P256_INVALID_PRIVKEY if secrets is wiped or out of
 * range.
 */
int pase_commissioner_start(struct pase_commissioner *state, const struct pase_secrets *secrets);

/*
 * Answer pa with the share pb and the confirmation cb. Each call lets the peer
 * try one passcode, so count it as a failed attempt until the finish succeeds.
 *
 * Returns P256_SUCCESS, P256_RANDOM_FAILED, P256_INVALID_PUBKEY if pa or the
 * record's L is invalid, or P256_INVALID_PRIVKEY if the record's w0 is.
 */
int pase_device_respond(struct pase_device *state, uint8_t pb[65], uint8_t cb[32],
                        const struct pase_record *record, const uint8_t context[32],
                        const uint8_t pa[65]);

/*
 * Check the device's answer, and give the confirmation ca and the keys. Wipes state.
 *
 * Returns P256_SUCCESS, P256_INVALID_PUBKEY if pb is invalid, P256_INVALID_SIGNATURE
 * if cb is wrong, as from another passcode, or P256_INVALID_PRIVKEY if state is wiped.
 */
int pase_commissioner_finish(struct pase_commissioner *state, uint8_t ca[32],
                             struct pase_keys *keys, const uint8_t context[32],
                             const uint8_t pb[65], const uint8_t cb[32]);

/*
 * Check the commissioner's confirmation, and give the keys. Wipes state.
 *
 * Returns P256_SUCCESS, P256_INVALID_SIGNATURE if ca is wrong, or
 * P256_INVALID_PRIVKEY if state is wiped.
 */
int pase_device_finish(struct pase_device *state, struct pase_keys *keys, const uint8_t ca[32]);

#endif /* PASE_H */
