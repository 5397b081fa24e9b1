# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The calls that are measured: each public function on valid input, checked against the model."""

import functools
import random
from dataclasses import dataclass

import p256
from p256 import N, pack
from tools import cross
from tools.cross import Fault
from tools.machine import Argument, Machine, Out, Result

PEER = p256.public_key(0xC0FFEE << 200)
DIGEST = bytes(range(32))


def _seeded_secrets() -> list[tuple[int, int]]:
    rng = random.Random(1)
    return [(rng.randrange(1, N), rng.randrange(1, N)) for _ in range(4)]


SECRETS = _seeded_secrets()  # pairs of a private key and a nonce


@dataclass(frozen=True)
class Call:
    args: tuple[Argument, ...]
    outputs: tuple[bytes, ...] = ()
    draws: tuple[bytes, ...] = ()


@functools.cache
def _calls(d: int, k: int) -> dict[str, Call]:
    priv, pub, sig = pack(d), pack(*p256.public_key(d)), pack(*p256.sign(d, DIGEST, k))
    return {
        cross.KEYGEN: Call((Out(32), Out(64)), (priv, pub), (priv,)),
        cross.ECDH: Call((Out(32), priv, pack(*PEER)), (pack(p256.ecdh(d, PEER)),)),
        cross.SIGN: Call((Out(64), priv, DIGEST, 32), (sig,), (pack(k),)),
        cross.VERIFY: Call((sig, pub, DIGEST, 32)),
        cross.VALIDATE_PUBKEY: Call((pub,)),
        cross.VALIDATE_PRIVKEY: Call((priv,)),
        cross.PUBLIC_FROM_PRIVATE: Call((Out(64), priv), (pub,)),
    }


def run(machine: Machine, function: str, secrets: tuple[int, int] = SECRETS[0]) -> Result:
    """Call a public function. Raises Fault on a wrong answer, so that no figure hides one."""
    call = _calls(*secrets)[function]
    result = machine.call(function, *call.args, rng=call.draws)
    if result.status or tuple(result.outputs) != call.outputs:
        raise Fault(f"{function} is wrong for d={secrets[0]:#x}, k={secrets[1]:#x}")
    return result
