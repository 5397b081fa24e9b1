/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Takes the place of MCUboot's header of this name, in releases 2.1 to 2.4. The functions are in
 * mcuboot_custom_crypto.h, which sha.h includes.
 */
#ifndef P256_MCUBOOT_ECDSA_H
#define P256_MCUBOOT_ECDSA_H

#include "sha.h"

/* MCUboot's image_ecdsa.c expects to get its table of keys from here. */
#include "bootutil/sign_key.h"

#endif /* P256_MCUBOOT_ECDSA_H */
