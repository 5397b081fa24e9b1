/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
#include "le-keys.h"

#include <string.h>

/* Swap the byte order of one number. to may be from. */
static void reverse(uint8_t to[32], const uint8_t from[32])
{
    for (unsigned i = 0; i < 16; i++) {
        const uint8_t first = from[i];

        to[i] = from[31 - i];
        to[31 - i] = first;
    }
}

/* Volatile, so that the compiler keeps the stores. */
static void wipe(volatile uint8_t secret[32])
{
    for (unsigned i = 0; i < 32; i++) {
        secret[i] = 0;
    }
}

int le_keys_generate(struct le_keys *keys)
{
    const int status = p256_gen_keypair(keys->priv, keys->pub);

    reverse(keys->pub, keys->pub);
    reverse(keys->pub + 32, keys->pub + 32);
    return status;
}

int le_keys_agree(uint8_t dhkey[32], struct le_keys *keys, const uint8_t peer[64])
{
    uint8_t point[64];
    int status = P256_INVALID_PUBKEY;

    reverse(point, peer);
    reverse(point + 32, peer + 32);

    /*
     * The library refuses a point that is off the curve. Our own X, sent back,
     * is on it, but would let a peer pass authentication by echoing us.
     */
    if (memcmp(peer, keys->pub, 32) != 0) {
        status = p256_ecdh_shared_secret(dhkey, keys->priv, point);
        reverse(dhkey, dhkey);
    } else {
        wipe(dhkey);
    }
    wipe(keys->priv);
    return status;
}
