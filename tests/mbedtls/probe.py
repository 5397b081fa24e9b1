# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Makes psa_* calls in a build, through psa-probe.c. The numbers are the PSA Crypto API's."""

import enum
from dataclasses import dataclass
from pathlib import Path

from tests.mbedtls.builds import Build
from tools.cross import shell

KEY_PAIR, PUBLIC_KEY = 0x7112, 0x4112  # of the family SECP_R1
K1_KEY_PAIR, K1_PUBLIC_KEY = 0x7117, 0x4117

ECDH = 0x09020000
ECDSA_ANY = 0x06000600
ECDSA_SHA256 = 0x06000609
DETERMINISTIC_NO_HASH = 0x06000700
DETERMINISTIC_SHA256, DETERMINISTIC_SHA384 = 0x06000709, 0x0600070A


class Status(enum.IntEnum):
    SUCCESS = 0
    GENERIC_ERROR = -132
    NOT_SUPPORTED = -134
    INVALID_ARGUMENT = -135
    BUFFER_TOO_SMALL = -138
    INSUFFICIENT_ENTROPY = -148
    INVALID_SIGNATURE = -149


@dataclass(frozen=True)
class Result:
    status: Status
    output: bytes  # empty on error
    calls: list[str]  # into the library and to psa_generate_random, in order


def call(
    build: Build,
    operation: str,
    key: bytes = b"",
    data: bytes = b"",
    signature: bytes = b"",
    *,
    key_type: int = KEY_PAIR,
    bits: int = 256,
    alg: int | None = None,
    room: int = 200,
    draws: bytes | None = None,
    storage: Path | None = None,
) -> Result:
    """Import `key` and run one of psa-probe.c's operations on `data`.

    With `draws`, the generator hands out those bytes and then fails. `storage` is the folder of
    the persistent key.
    """
    if alg is None:
        alg = ECDH if operation == "agree" else ECDSA_SHA256
    numbers = [f"{number:x}" for number in (key_type, bits, alg, room)]
    strings = [string.hex() for string in (key, data, signature, draws) if string is not None]
    program = ("env", "-C", storage or build.folder, build.folder / "psa-probe")
    *calls, last = shell(*program, operation, *numbers, *strings).splitlines()
    status, output = last.split(" ")
    return Result(Status(int(status)), bytes.fromhex(output), calls)
