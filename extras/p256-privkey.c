/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Private keys in DER: SEC 1's ECPrivateKey (RFC 5915), bare or inside PKCS#8 (RFC 5208).
 *
 * DER allows one encoding of each value, and no two forms below have the same
 * size. So the reader parses nothing. The size tells it where the key lies; it
 * encodes that key, and compares. No byte of the input steers it.
 */
#include "p256-bytes.h"
#include "p256-extras.h"

struct key_form {
    uint8_t size;
    uint8_t in_pkcs8;
    uint8_t has_curve;  /* in the ECPrivateKey. PKCS#8 always names it too. */
    uint8_t point_size; /* of the public key: 65, 33 if compressed, or 0 if there is none */
};

enum { KEY_BARE, KEY_IN_PKCS8 };
enum { KEY_NO_CURVE, KEY_WITH_CURVE };
enum { LARGEST_KEY_FORM = 150, KEY_FORMS = 12 };

/* The first is the one that is written. */
/* clang-format off */
static const struct key_form key_forms[KEY_FORMS] = {
    {138, KEY_IN_PKCS8, KEY_NO_CURVE, 65},
    {105, KEY_IN_PKCS8, KEY_NO_CURVE, 33},
    {67, KEY_IN_PKCS8, KEY_NO_CURVE, 0},
    {150, KEY_IN_PKCS8, KEY_WITH_CURVE, 65},
    {117, KEY_IN_PKCS8, KEY_WITH_CURVE, 33},
    {79, KEY_IN_PKCS8, KEY_WITH_CURVE, 0},
    {109, KEY_BARE, KEY_NO_CURVE, 65},
    {77, KEY_BARE, KEY_NO_CURVE, 33},
    {39, KEY_BARE, KEY_NO_CURVE, 0},
    {121, KEY_BARE, KEY_WITH_CURVE, 65},
    {89, KEY_BARE, KEY_WITH_CURVE, 33},
    {51, KEY_BARE, KEY_WITH_CURVE, 0},
};
/* clang-format on */

static const uint8_t pkcs8_fields[] = {
    0x02, 0x01, 0x00,                                           /* version 0 */
    0x30, 0x13,                                                 /* SEQUENCE */
    0x06, 0x07, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x02, 0x01,       /*   id-ecPublicKey */
    0x06, 0x08, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x03, 0x01, 0x07, /*   prime256v1 */
};
static const uint8_t before_scalar[] = {
    0x02, 0x01, 0x01, /* version 1 */
    0x04, 0x20,       /* OCTET STRING */
};
static const uint8_t curve_field[] = {
    0xa0, 0x0a,                                                 /* [0] */
    0x06, 0x08, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x03, 0x01, 0x07, /*   prime256v1 */
};

enum {
    KEY_TAG_BIT_STRING = 0x03,
    KEY_TAG_OCTET_STRING = 0x04,
    KEY_TAG_SEQUENCE = 0x30,
    KEY_TAG_POINT_FIELD = 0xa1,
    POINT_FIELD_OVERHEAD = 5 /* two headers, and the count of unused bits */
};

/* Put size bytes before at. Returns where they start. */
static uint8_t *put_before(uint8_t *at, const uint8_t *bytes, size_t size)
{
    p256_bytes_copy(at - size, bytes, size);
    return at - size;
}

/* Make the bytes from at to end, fewer than 256, an element. Returns where it starts. */
static uint8_t *enclose(uint8_t *at, const uint8_t *end, uint8_t tag)
{
    const uint8_t length = (uint8_t)(end - at);

    *--at = length;
    if (length >= 0x80) {
        *--at = 0x81;
    }
    *--at = tag;
    return at;
}

/*
 * Write form->size bytes of der, from the back. der does not overlap priv.
 * Returns P256_SUCCESS, or P256_INVALID_PRIVKEY if priv is not in [1, n-1].
 */
static P256_NOINLINE int encode_key(uint8_t *der, const struct key_form *form,
                                    const uint8_t priv[32])
{
    uint8_t *const end = der + form->size;
    uint8_t *at = end;
    int status;

    if (form->point_size == 0) {
        status = p256_validate_privkey(priv);
    } else {
        uint8_t pub[64];

        status = p256_public_from_private(pub, priv);
        at = put_before(at, pub, form->point_size - 1U);
        *--at = (uint8_t)(form->point_size == 65 ? 0x04 : 0x02 | (pub[63] & 1));
        *--at = 0; /* unused bits */
        at = enclose(at, end, KEY_TAG_BIT_STRING);
        at = enclose(at, end, KEY_TAG_POINT_FIELD);
    }
    if (form->has_curve) {
        at = put_before(at, curve_field, sizeof curve_field);
    }
    at = put_before(at, priv, 32);
    at = put_before(at, before_scalar, sizeof before_scalar);
    at = enclose(at, end, KEY_TAG_SEQUENCE);
    if (form->in_pkcs8) {
        at = enclose(at, end, KEY_TAG_OCTET_STRING);
        at = put_before(at, pkcs8_fields, sizeof pkcs8_fields);
        (void)enclose(at, end, KEY_TAG_SEQUENCE);
    }
    return status;
}

/* The work of p256_privkey_from_der(), for der of form->size bytes. An error leaves priv unset. */
P256_APART(static, int, read_key,
           (uint8_t priv[32], const uint8_t *der, const struct key_form *form))
{
    uint8_t expected[LARGEST_KEY_FORM];
    size_t key_at = form->size - 32U;
    int status = P256_INVALID_PRIVKEY;

    if (form->has_curve) {
        key_at -= sizeof curve_field;
    }
    if (form->point_size > 0) {
        key_at -= POINT_FIELD_OVERHEAD + (size_t)form->point_size;
    }
    if (encode_key(expected, form, der + key_at) == P256_SUCCESS &&
        p256_bytes_match(expected, der, form->size)) {
        p256_bytes_copy(priv, expected + key_at, 32);
        status = P256_SUCCESS;
    }
    p256_internal_wipe(expected, sizeof expected);
    return status;
}

/* The work of p256_privkey_to_der(). */
P256_APART(static, int, write_key, (uint8_t der[138], const uint8_t priv[32]))
{
    uint8_t key[32];

    p256_bytes_copy(key, priv, sizeof key); /* since der may be priv */
    const int status = encode_key(der, &key_forms[0], key);

    p256_internal_wipe(key, sizeof key);
    return status;
}

int p256_privkey_from_der(uint8_t priv[32], const uint8_t *der, size_t len)
{
    int status = P256_INVALID_PRIVKEY;

    for (unsigned i = 0; i < KEY_FORMS; i++) {
        if (key_forms[i].size == len) {
            status = read_key(priv, der, &key_forms[i]);
        }
    }
    return p256_internal_clear_keygen(p256_internal_zero_on_error(status, priv, 32));
}

int p256_privkey_to_der(uint8_t der[138], const uint8_t priv[32])
{
    return p256_internal_clear_keygen(p256_internal_zero_on_error(write_key(der, priv), der, 138));
}
