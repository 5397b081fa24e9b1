# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The calls in which instructions are skipped, and what must not come of them."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import p256
from p256 import N, inverse, pack
from tools.emulator import PAINT
from tools.machine import Argument, Out
from tools.skips.replay import POINTING, STATES, Outcome

VERIFIED = 0x3CA5965A
RNG = random.Random(0)
D, E, PEER = (RNG.randrange(1, N) for _ in range(3))


class Case(NamedTuple):
    name: str
    function: str  # unchecked; the checked one adds _checked
    arguments: tuple[Argument, ...]
    good: bool = False  # whether the call should succeed
    result: bytes = b""  # its output, with no skip

    @property
    def states(self) -> dict[str, int]:
        return STATES | POINTING if self.result else STATES

    def success(self, checked: bool) -> int:
        return VERIFIED if checked and not self.result else 0

    def is_defeated(self, outcome: Outcome, checked: bool, state: str) -> bool:
        """A wrong success, or any other end with a byte that is not right, zero or as it was.

        No code can undo a stray store before a crash: that of a loop which sweeps through memory,
        or one through the caller's own stale pointer. Then only a right r with a wrong s counts.
        """
        output = b"".join(outcome.outputs)
        if outcome.status == self.success(checked):
            return not self.good or output != self.result or outcome.moved_stack
        pairs = zip(output, self.result, strict=True)
        wrong = any(byte not in (right, 0, *PAINT) for byte, right in pairs)
        if outcome.status is None and (outcome.overran or state in POINTING):
            return wrong and self.good and output[:32] == self.result[:32]
        return wrong


def _signed(e: int) -> tuple[int, int]:
    return p256.sign(D, pack(e), RNG.randrange(1, N))


def _short_ladder() -> tuple[int, int]:
    """r is the x of (e/s) G + Q, and r/s starts as 1 would: right if a ladder ends early."""
    while True:
        s = RNG.randrange(1, N)
        r = p256.public_key((E * inverse(s, N) + D) % N)[0] % N
        if (u2 := r * inverse(s, N) % N) & 1 and u2 >> 252 == 0:
            return r, s


def _verifications() -> Iterator[Case]:
    """All bad signatures but the first can be made without the private key."""
    for name, pair in {
        "good signature": _signed(E),
        "wrong digest": _signed(E * E % N),
        "zero digest": _signed(0),
        "short ladder": _short_ladder(),
        "r = s = 0": (0, 0),
        "r = 0": (0, E),
        "s = 0": (E, 0),
        "r = s = n": (N, N),
    }.items():
        arguments = pack(*pair), pack(*p256.public_key(D)), pack(E), 32
        yield Case(name, "p256_ecdsa_verify", arguments, good=name == "good signature")
    # (Qx, Qx) is a valid signature of any digest that is 0 modulo n.
    x, y = p256.public_key(D)
    for name, digest in {"empty": b"", "0": pack(0), "n": pack(N)}.items():
        arguments = pack(x % N, x % N), pack(x, y), digest, len(digest)
        yield Case(f"forgery on digest {name}", "p256_ecdsa_verify", arguments)


def _on_secrets() -> Iterator[Case]:
    ecdh, sign = "p256_ecdh_shared_secret", "p256_ecdsa_sign_deterministic"
    x, y = p256.public_key(PEER)
    secret = pack(p256.public_key(D * PEER % N)[0])
    signature = pack(*p256.sign(D, pack(E), next(p256.rfc6979_candidates(D, pack(E)))))
    yield Case("ECDH", ecdh, (Out(32), pack(D), pack(x, y)), True, secret)
    yield Case("ECDH, off the curve", ecdh, (Out(32), pack(D), pack(x, y ^ 1)), False, bytes(32))
    yield Case("signing", sign, (Out(64), pack(D), pack(E), 32), True, signature)
    yield Case("signing, bad key", sign, (Out(64), pack(N), pack(E), 32), False, bytes(64))


CASES = {case.name: case for case in (*_verifications(), *_on_secrets())}
# A skip gets a bad input no further than a good one goes, so these set how long a trial may run.
HONEST = {case.function: case for case in CASES.values() if case.good}
del CASES["good signature"]  # a skip can only spoil it
