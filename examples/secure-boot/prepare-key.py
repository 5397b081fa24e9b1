#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Print a P-256 public key, given in PEM or DER, as the C header that boot.c includes."""

import argparse
import codecs
import contextlib
import re
import sys
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes

PRIVATE = "this is a private key; get its public key with `openssl pkey -in FILE -pubout`"
CERTIFICATE = "this is a certificate; get its key with `openssl x509 -in FILE -pubkey -noout`"
DAMAGED = "the public key is damaged or truncated, or its point is not on the curve"


class KeyFileError(Exception):
    """Why a file gives no key."""


def load_pem(data: bytes) -> PublicKeyTypes:
    """The key in a file with PEM blocks, whatever stands around them."""
    blocks = list(re.finditer(rb"-----BEGIN ([A-Z0-9 ]+)-----.*?-----END \1-----", data, re.DOTALL))
    keys = [block[0] for block in blocks if block[1].endswith(b"PUBLIC KEY")]
    if re.search(rb"-----BEGIN [A-Z ]*PRIVATE KEY", data):
        raise KeyFileError(PRIVATE)
    if len(blocks) < data.count(b"-----BEGIN"):
        raise KeyFileError("the file is truncated: a PEM block lacks its END line")
    if len(keys) > 1:
        raise KeyFileError(f"the file holds {len(keys)} public keys; keep only the one to trust")
    if keys:
        return serialization.load_pem_public_key(keys[0])
    if blocks[0][1] == b"CERTIFICATE":
        raise KeyFileError(CERTIFICATE)
    raise KeyFileError(f"expected a PUBLIC KEY block, found {blocks[0][1].decode()}")


def load_der(data: bytes) -> PublicKeyTypes:
    """The key in a file that starts as a DER SEQUENCE does."""
    try:
        return serialization.load_der_public_key(data)
    except ValueError as error:
        if len(data) < 2 or len(data) - 2 < data[1] < 0x80:
            raise KeyFileError("the file is truncated: it is shorter than its DER says") from error
        if is_private_der(data):
            raise KeyFileError(PRIVATE) from error
        with contextlib.suppress(ValueError):
            x509.load_der_x509_certificate(data)
            raise KeyFileError(CERTIFICATE) from error
        raise


def is_private_der(data: bytes) -> bool:
    try:
        serialization.load_der_private_key(data, password=None)
    except TypeError:  # an encrypted one
        return True
    except ValueError:
        return False
    return True


def load(data: bytes) -> bytes:
    """X || Y of the one P-256 public key in a file's contents."""
    if data.startswith(codecs.BOM_UTF16_LE):  # as the > of Windows PowerShell writes
        data = data.decode("utf-16", errors="replace").encode()
    try:
        if b"-----BEGIN" in data:
            key = load_pem(data)
        elif data.startswith(b"\x30"):
            key = load_der(data)
        elif not data.strip():
            raise KeyFileError("the file is empty")
        else:
            raise KeyFileError("found no DER and no PEM BEGIN line")
    except ValueError as error:
        raise KeyFileError(DAMAGED) from error
    except UnsupportedAlgorithm as error:
        raise KeyFileError(f"the key is not on the named curve P-256: {error}") from error
    if not isinstance(key, ec.EllipticCurvePublicKey):
        raise KeyFileError(f"the key is {type(key).__name__.removesuffix('PublicKey')}, not P-256")
    if not isinstance(key.curve, ec.SECP256R1):
        raise KeyFileError(f"the key is on the curve {key.curve.name}, not P-256")
    numbers = key.public_numbers()
    return numbers.x.to_bytes(32, "big") + numbers.y.to_bytes(32, "big")


def header(key: bytes) -> str:
    rows = (" ".join(f"0x{byte:02x}," for byte in key[at : at + 8]) for at in range(0, 64, 8))
    return (
        "/* Written by prepare-key.py: X || Y. */\n#include <stdint.h>\n\n"
        "static const uint8_t boot_key[64] = {\n    " + "\n    ".join(rows) + "\n};"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key", type=Path, help="a file from `openssl pkey -pubout`")
    path = parser.parse_args().key
    try:
        print(header(load(path.read_bytes())))
    except OSError as error:
        sys.exit(f"{path}: {error.strerror}")
    except KeyFileError as error:
        sys.exit(f"{path}: {error}")


if __name__ == "__main__":
    main()
