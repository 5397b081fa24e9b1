#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Print a P-256 public key as the C header that boot.c includes."""

import argparse
import base64
import contextlib
import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes

T = TypeVar("T")

FORMS = "plain PEM, OpenSSH, a JWK, or else DER, a SEC 1 point or X || Y as bytes, hex or base64"
READS = f"this script reads {FORMS}"
DAMAGED = f"the key is damaged or truncated, or its point is not on the curve; {READS}"
PRIVATE = "this is a private key; get its public key with `openssl pkey -in FILE -pubout`"
CERTIFICATE = "this is a certificate; get its key with `openssl x509 -in FILE -pubkey -noout`"
REQUEST = "this is a CSR; get its key with `openssl req -inform {} -in FILE -pubkey -noout`"
PKCS7 = (
    "this is a PKCS#7 bundle; get its first certificate's key with "
    "`openssl pkcs7 -inform {} -in FILE -print_certs | openssl x509 -pubkey -noout`"
)
PKCS12 = (
    "this is a PKCS#12 bundle; get its public key with "
    "`openssl pkcs12 -in FILE -nocerts -nodes | openssl pkey -pubout`"
)
SSH_PRIVATE = "this is an OpenSSH private key; get its public key with `ssh-keygen -y -f FILE`"
SSH2 = "this is an SSH2 key (RFC 4716); convert it with `ssh-keygen -i -f FILE`"

# How these bundles' outer SEQUENCEs begin: with version 3, and with the OID of signed data.
DER_OPENINGS = {"02010330": PKCS12, "06092a864886f70d010702": PKCS7}


class KeyFileError(Exception):
    """Why a file gives no key."""


def only(keys: Sequence[T]) -> T:
    if len(keys) != 1:
        raise KeyFileError(f"the file holds {len(keys)} public keys; keep only the one to trust")
    return keys[0]


def load_pem(text: str) -> PublicKeyTypes:
    """The key in a file with PEM blocks, whatever stands around them."""
    if private := re.search(r"-----BEGIN ([A-Z ]*)PRIVATE KEY", text):
        raise KeyFileError(SSH_PRIVATE if private[1] == "OPENSSH " else PRIVATE)
    blocks = re.findall(r"-----BEGIN ([^-]+)-----(.*?)-----END \1-----", text, re.DOTALL)
    if len(blocks) < text.count("-----BEGIN"):
        raise KeyFileError("the file is truncated: a PEM block lacks its END line")
    keys = [(label, body) for label, body in blocks if label.endswith("PUBLIC KEY")]
    label, body = only(keys) if keys else blocks[0]
    if not re.search("PUBLIC KEY|CERTIFICATE|PKCS7", label):
        raise KeyFileError(f"expected a PUBLIC KEY, found {label}")
    if stray := re.search(r"[^A-Za-z0-9+/=\s]", body):
        raise KeyFileError(f"the PEM block holds a stray {stray[0]} character; {READS}")
    return load_der(base64.b64decode(body), "PEM")


def load_der(data: bytes, file_format: str = "DER") -> PublicKeyTypes:
    """The key in a DER SEQUENCE, which white space may follow."""
    size = int.from_bytes(data[1:2], "big")
    start = 2 + max(0, size - 0x80)
    end = start + (size if size < 0x80 else int.from_bytes(data[2:start], "big"))
    for opening, message in DER_OPENINGS.items():
        if data.startswith(bytes.fromhex(opening), start):
            raise KeyFileError(message.format(file_format))
    if len(data) < end:
        raise KeyFileError("the file is truncated: it is shorter than its DER says")
    der = data[:end]
    with contextlib.suppress(ValueError):
        with contextlib.suppress(TypeError):  # which an encrypted private key raises
            serialization.load_der_private_key(der, password=None)
        raise KeyFileError(PRIVATE)
    with contextlib.suppress(ValueError):
        x509.load_der_x509_certificate(der)
        raise KeyFileError(CERTIFICATE)
    with contextlib.suppress(ValueError):
        x509.load_der_x509_csr(der)
        raise KeyFileError(REQUEST.format(file_format))
    key = serialization.load_der_public_key(der)
    if data[end:].strip():
        raise KeyFileError(f"{len(data) - end} bytes follow the key's DER; keep only the one key")
    return key


def load_point(point: bytes) -> PublicKeyTypes:
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def load_binary(data: bytes, form: str) -> PublicKeyTypes:
    """The key in DER, a SEC 1 point or X || Y, which the file spells in this form."""
    if len(data) == 64:
        with contextlib.suppress(ValueError):  # X may start as DER does
            return load_point(b"\x04" + data)
    if len(data) in (33, 65) and data[0] in (2, 3, 4):
        return load_point(data)
    if data.startswith(b"0") and not re.fullmatch(rb"[ -~\s]{4,}", data):  # 0x30, but not in text
        return load_der(data)
    if len(data) == 32:
        raise KeyFileError(f"32 bytes in {form} are a private key or X alone, not a public key")
    raise KeyFileError(f"{len(data)} bytes in {form} are no DER and no point of P-256; {READS}")


def load_jwk(text: str) -> PublicKeyTypes:
    """The key in a JWK, or in a set of one (RFC 7517)."""
    try:
        document = json.loads(text)
        jwk = only(document.get("keys", [document]))
        if "d" in jwk:
            raise KeyFileError('this JWK is a private key; without its "d" it is the public key')
        if (kind := jwk.get("crv", jwk["kty"])) != "P-256":
            raise KeyFileError(f"the JWK's key is {kind}, not P-256")
        x, y = (base64.urlsafe_b64decode(jwk[name] + "==") for name in "xy")
    except KeyError as error:
        raise KeyFileError(f"this JSON is no JWK: it lacks {error}; {READS}") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise KeyFileError(f"the JWK is malformed: {error}") from error
    return load_point(b"\x04" + x + y)


def load_any(data: bytes) -> PublicKeyTypes | serialization.SSHPublicKeyTypes:
    """The key in a file, whose format shows in its contents."""
    if not data.strip():
        raise KeyFileError("the file is empty")
    # Every text form is ASCII, so this also drops a byte order mark and the zeros of UTF-16.
    text = data.decode("ascii", errors="ignore").replace("\0", "")
    if "-----BEGIN" in (uncommented := re.sub(r"#[^\r\n]*", "", text)):
        return load_pem(uncommented)
    if "BEGIN SSH2 PUBLIC KEY" in text:
        raise KeyFileError(SSH2)
    if keys := re.findall(r"(?<!\S)(?:ecdsa-sha2|ssh)-\w+[ \t]+AAAA\S*", text):
        return serialization.load_ssh_public_key(only(keys).encode())
    if re.match(r'\s*{\s*"\w+"', text):
        return load_jwk(text)
    if re.fullmatch(r"[0-9a-fA-F]{32,}", digits := re.sub(r"0[xX]|[\s:,]", "", text)):
        if len(digits) % 2:
            raise KeyFileError(f"the hex has an odd number of digits, {len(digits)}")
        return load_binary(bytes.fromhex(digits), "hex")
    if re.fullmatch(r"[A-Za-z0-9+/]{32,}=*", letters := "".join(text.split())):
        return load_binary(base64.b64decode(letters), "base64")
    if "-----END" in text:
        raise KeyFileError("the file is truncated: it has no PEM BEGIN line")
    return load_binary(data, "the file")


def load(data: bytes) -> bytes:
    """X || Y of the one P-256 public key in a file's contents."""
    try:
        key = load_any(data)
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
    parser.add_argument("key", type=Path, help=f"a file with {FORMS}")
    path = parser.parse_args().key
    try:
        print(header(load(path.read_bytes())))
    except OSError as error:
        sys.exit(f"{path}: {error.strerror}")
    except KeyFileError as error:
        sys.exit(f"{path}: {error}")


if __name__ == "__main__":
    main()
