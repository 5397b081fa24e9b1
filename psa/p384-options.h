/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Append this to a driver-only configuration, of Mbed TLS 3.6 or TF-PSA-Crypto,
 * to verify P-384 certificates. It needs our entry points and the dispatch patch.
 *
 * Mbed TLS will believe that it has all of P-384, but only public keys are served:
 * there is no key pair, no signing and no ECDH. Keep the curve out of key exchange
 * with p384-groups.patch, or with mbedtls_ssl_conf_groups().
 *
 * In version 4, do not also define PSA_WANT_ALG_DETERMINISTIC_ECDSA. TLS 1.2 would
 * ask for deterministic signatures with SHA-384, which the driver cannot make.
 */
#define P256_PSA_VERIFY_P384
#define PSA_WANT_ECC_SECP_R1_384 1
#define MBEDTLS_PSA_ACCEL_ECC_SECP_R1_384
#define PSA_WANT_ALG_SHA_384 1
