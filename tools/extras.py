# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The table of extras. Each row gets its figures, a stack bound and a test of how it links."""

from typing import NamedTuple


class Extra(NamedTuple):
    title: str
    names: str  # of its functions, without "p256_"
    files: str  # all that it needs beside the core: NAME stands for extras/p256-NAME.c
    draws: bool = False  # whether it needs the RNG

    @property
    def functions(self) -> list[str]:
        return [name if name[:5] == "p384_" else f"p256_{name}" for name in self.names.split()]


EXTRAS = (
    Extra("SHA-256", "sha256 sha256_init sha256_update sha256_final", "sha256"),
    Extra("SHA-384", "sha384 sha384_init sha384_update sha384_final", "sha512"),
    Extra("SHA-512", "sha512 sha512_init sha512_update sha512_final", "sha512"),
    Extra("wiping and comparing", "wipe compare", "secret"),
    Extra(
        "HMAC",
        "hmac_sha256 hmac_sha256_init hmac_sha256_update hmac_sha256_final",
        "hmac sha256",
    ),
    Extra("HKDF", "hkdf_sha256 hkdf_sha256_extract hkdf_sha256_expand", "hkdf hmac sha256"),
    Extra("DRBG", "drbg_init drbg_reseed drbg_generate", "drbg sha256"),
    Extra("deterministic signing", "ecdsa_sign_deterministic", "rfc6979 sha256"),
    Extra("hedged signing", "ecdsa_sign_hedged", "hedged rfc6979 sha256", draws=True),
    Extra("reading DER signatures", "signature_from_der", "signature"),
    Extra("writing DER signatures", "signature_to_der", "signature"),
    Extra("low s", "signature_to_low_s", "signature"),
    Extra("reading SEC 1 and SPKI keys", "pubkey_from_sec1 pubkey_from_spki", "pubkey"),
    Extra("writing SEC 1 keys", "pubkey_to_sec1 pubkey_to_sec1_compressed", "pubkey"),
    Extra("writing SPKI keys", "pubkey_to_spki", "pubkey"),
    Extra("reading SPKI keys, unchecked", "pubkey_from_spki_small", "pubkey"),
    Extra("reading P-384 keys", "p384_pubkey_from_sec1 p384_pubkey_from_spki", "pubkey"),
    Extra("reading P-384 signatures", "p384_signature_from_der", "signature"),
    Extra("writing P-384 signatures", "p384_signature_to_der", "signature"),
    Extra(
        "group operations",
        "point_mul point_add point_negate scalar_reduce scalar_muladd scalar_negate",
        "group",
    ),
    Extra("reading private keys", "privkey_from_der", "privkey"),
    Extra("writing private keys", "privkey_to_der", "privkey"),
    Extra("decoding PEM", "pem_decode", "pem"),
    Extra("checked verification", "ecdsa_verify_checked", "checked"),
    Extra("checked ECDH", "ecdh_shared_secret_checked", "checked"),
    Extra("checked signing", "ecdsa_sign_deterministic_checked", "checked rfc6979 sha256"),
)
EXTRA_FUNCTIONS = [function for extra in EXTRAS for function in extra.functions]
