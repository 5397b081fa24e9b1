/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Public key formats: SEC 1 points and SubjectPublicKeyInfo. All data here is public. */
#include "p256-bytes.h"
#include "p256-extras.h"
#include "p256-internal.h"

/* The first byte of a point (SEC 1, section 2.3.3), and the point's size. */
#define TAG_EVEN_Y 0x02U
#define TAG_ODD_Y 0x03U
#define TAG_UNCOMPRESSED 0x04U
#define COMPRESSED_SIZE 33U
#define UNCOMPRESSED_SIZE 65U

/*
 * DER allows one encoding of each value, so a SubjectPublicKeyInfo is this
 * header and then the point. Only two lengths depend on the point's size.
 */
#define SPKI_HEADER_SIZE 26U
#define SPKI_OUTER_LENGTH_AT 1U
#define SPKI_POINT_LENGTH_AT 24U
static const uint8_t spki_header[SPKI_HEADER_SIZE] = {
    0x30, 0x00,                                                 /* SEQUENCE */
    0x30, 0x13,                                                 /*   SEQUENCE */
    0x06, 0x07, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x02, 0x01,       /*     id-ecPublicKey */
    0x06, 0x08, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x03, 0x01, 0x07, /*     prime256v1 */
    0x03, 0x00, 0x00,                                           /*   BIT STRING, no unused bit */
};

/* The header for a point of point_size bytes, which is at most 65. */
static void write_spki_header(uint8_t header[SPKI_HEADER_SIZE], size_t point_size)
{
    p256_bytes_copy(header, spki_header, SPKI_HEADER_SIZE);
    header[SPKI_OUTER_LENGTH_AT] = (uint8_t)(SPKI_HEADER_SIZE - 2 + point_size);
    header[SPKI_POINT_LENGTH_AT] = (uint8_t)(1 + point_size);
}

/* Whether in is a header followed by a point of the size that the header states. */
static int has_spki_header(const uint8_t *in, size_t len)
{
    uint8_t header[SPKI_HEADER_SIZE];

    if (len != SPKI_HEADER_SIZE + COMPRESSED_SIZE && len != SPKI_HEADER_SIZE + UNCOMPRESSED_SIZE) {
        return 0;
    }
    write_spki_header(header, len - SPKI_HEADER_SIZE);
    for (unsigned i = 0; i < SPKI_HEADER_SIZE; i++) {
        if (in[i] != header[i]) {
            return 0;
        }
    }
    return 1;
}

/* clang-format off */
/* The curve's p and b, and 2^512 mod p, big-endian. */
static const uint8_t field_prime[32] = {
    0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x00, 0x00, 0x00, 0x00, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
};

static const uint8_t plain_b[32] = {
    0x5a, 0xc6, 0x35, 0xd8, 0xaa, 0x3a, 0x93, 0xe7, 0xb3, 0xeb, 0xbd, 0x55, 0x76, 0x98, 0x86, 0xbc,
    0x65, 0x1d, 0x06, 0xb0, 0xcc, 0x53, 0xb0, 0xf6, 0x3b, 0xce, 0x3c, 0x3e, 0x27, 0xd2, 0x60, 0x4b,
};

static const uint8_t two_to_512[32] = {
    0x00, 0x00, 0x00, 0x04, 0xff, 0xff, 0xff, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xfe,
    0xff, 0xff, 0xff, 0xfb, 0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x03,
};

/* The slots of recover_y(). A MUL by SLOT_RR enters Montgomery form, and one by SLOT_1 leaves it. */
enum { SLOT_X, SLOT_Y, SLOT_A, SLOT_RR, SLOT_1, SLOTS };

/* A = Y = x^3 - 3x + b, in Montgomery form, from the plain x in X and b in A. */
static const uint16_t formula_cubic[] = {
    P256_MUL(SLOT_Y, SLOT_X, SLOT_RR),
    P256_MUL(SLOT_Y, SLOT_Y, SLOT_Y),
    P256_MUL(SLOT_Y, SLOT_Y, SLOT_X), /* the plain x^3 */
    P256_SUB(SLOT_Y, SLOT_Y, SLOT_X),
    P256_SUB(SLOT_Y, SLOT_Y, SLOT_X),
    P256_SUB(SLOT_Y, SLOT_Y, SLOT_X),
    P256_ADD(SLOT_Y, SLOT_Y, SLOT_A),
    P256_MUL(SLOT_A, SLOT_Y, SLOT_RR),
    P256_MUL(SLOT_Y, SLOT_Y, SLOT_RR),
    P256_END,
};
/* clang-format on */

static const uint16_t formula_square[] = {P256_MUL(SLOT_Y, SLOT_Y, SLOT_Y), P256_END};
static const uint16_t formula_times_a[] = {P256_MUL(SLOT_Y, SLOT_Y, SLOT_A), P256_END};
static const uint16_t formula_plain_y[] = {P256_MUL(SLOT_Y, SLOT_Y, SLOT_1), P256_END};

/* slot = 32 big-endian bytes. It must hold 0 before. */
static void load_slot(uint32_t slot[P256_SLOT_LIMBS], const uint8_t bytes[32])
{
    for (unsigned i = 0; i < 32; i++) {
        slot[7 - i / 4] = slot[7 - i / 4] << 8 | bytes[i];
    }
}

/*
 * Complete pub, whose X is set, with the Y of this parity (0 or 1). If no point
 * has this X, the result fails p256_validate_pubkey().
 *
 * Since p = 3 mod 4, a square a has the root a^((p + 1) / 4).
 *
 * Not inlined, so that its slots are off the stack during the validation.
 */
static NOINLINE void recover_y(uint8_t pub[64], unsigned parity)
{
    uint32_t w[SLOTS * P256_SLOT_LIMBS];
    uint8_t *const y = pub + 32;

    if (p256_bytes_subtract(y, pub, field_prime) == 0) {
        return; /* X >= p, which the formulas do not take */
    }
    p256_internal_wipe(w, sizeof w);
    load_slot(w + SLOT_X * P256_SLOT_LIMBS, pub);
    load_slot(w + SLOT_A * P256_SLOT_LIMBS, plain_b);
    load_slot(w + SLOT_RR * P256_SLOT_LIMBS, two_to_512);
    w[SLOT_1 * P256_SLOT_LIMBS] = 1;
    p256_internal_run(w, formula_cubic);

    /* (p + 1) / 4 has the bits 253 to 222, 190 and 94. */
    for (unsigned bit = 253; bit-- > 0;) {
        YIELD();
        p256_internal_run(w, formula_square);
        if (bit >= 222 || bit == 190 || bit == 94) {
            p256_internal_run(w, formula_times_a);
        }
    }
    p256_internal_run(w, formula_plain_y);

    for (unsigned i = 0; i < 32; i++) {
        y[31 - i] = (uint8_t)(w[SLOT_Y * P256_SLOT_LIMBS + i / 4] >> 8 * (i % 4));
    }
    if ((y[31] & 1U) != parity) {
        (void)p256_bytes_subtract(y, field_prime, y);
    }
}

int p256_pubkey_from_sec1(uint8_t pub[64], const uint8_t *in, size_t len)
{
    uint8_t staged[64];

    if (len == UNCOMPRESSED_SIZE && in[0] == TAG_UNCOMPRESSED) {
        p256_bytes_copy(staged, in + 1, 64);
    } else if (len == COMPRESSED_SIZE && (in[0] == TAG_EVEN_Y || in[0] == TAG_ODD_Y)) {
        p256_bytes_copy(staged, in + 1, 32);
        recover_y(staged, in[0] == TAG_ODD_Y);
    } else {
        p256_bytes_fill(pub, 0, 64);
        return P256_INVALID_PUBKEY;
    }
    return p256_bytes_deliver(pub, staged, sizeof staged, p256_validate_pubkey(staged));
}

int p256_pubkey_to_sec1(uint8_t out[65], const uint8_t pub[64])
{
    uint8_t staged[UNCOMPRESSED_SIZE];

    staged[0] = TAG_UNCOMPRESSED;
    p256_bytes_copy(staged + 1, pub, 64);
    return p256_bytes_deliver(out, staged, sizeof staged, p256_validate_pubkey(pub));
}

int p256_pubkey_to_sec1_compressed(uint8_t out[33], const uint8_t pub[64])
{
    uint8_t staged[COMPRESSED_SIZE];

    staged[0] = (uint8_t)(TAG_EVEN_Y + (pub[63] & 1U));
    p256_bytes_copy(staged + 1, pub, 32);
    return p256_bytes_deliver(out, staged, sizeof staged, p256_validate_pubkey(pub));
}

int p256_pubkey_from_spki(uint8_t pub[64], const uint8_t *in, size_t len)
{
    if (!has_spki_header(in, len)) {
        p256_bytes_fill(pub, 0, 64);
        return P256_INVALID_PUBKEY;
    }
    return p256_pubkey_from_sec1(pub, in + SPKI_HEADER_SIZE, len - SPKI_HEADER_SIZE);
}

int p256_pubkey_to_spki(uint8_t out[91], const uint8_t pub[64])
{
    uint8_t staged[SPKI_HEADER_SIZE + UNCOMPRESSED_SIZE];

    write_spki_header(staged, UNCOMPRESSED_SIZE);
    return p256_bytes_deliver(out, staged, sizeof staged,
                              p256_pubkey_to_sec1(staged + SPKI_HEADER_SIZE, pub));
}
