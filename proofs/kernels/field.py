# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Arithmetic modulo p: from operands in [0, p), the right result in [0, p)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from p256 import P, R
from proofs.kernels import numbers
from proofs.kernels.numbers import X, Y, Z
from proofs.symbolic import reason, run
from proofs.symbolic.polynomial import Poly, from_limbs
from proofs.symbolic.processor import Processor


@dataclass(frozen=True)
class Operation:
    claim: str
    error: Callable[[Poly, Poly, Poly], Poly]  # of z, x and y: a multiple of p if z is right
    unary: bool = False


ADD = Operation("z = x + y", lambda z, x, y: z - x - y)
SUB = Operation("z = x - y", lambda z, x, y: z - x + y)
MUL = Operation("z = x * y / 2^256", lambda z, x, y: z * R - x * y)
SQR = Operation("z = x * x / 2^256", lambda z, x, _: z * R - x * x, unary=True)
HALF = Operation("z = x / 2", lambda z, x, _: z * 2 - x, unary=True)

# The addresses of z, x and y, for each way in which they may coincide.
BINARY_OVERLAPS = ((Z, X, Y), (X, X, Y), (Y, X, Y), (Z, X, X), (X, X, X))
UNARY_OVERLAPS = ((Z, X, X), (X, X, X))


def prove(
    cpu: Processor,
    name: str,
    operation: Operation,
    preserves: Iterable[int],
    summaries: run.Summaries | None = None,
) -> None:
    overlaps = UNARY_OVERLAPS if operation.unary else BINARY_OVERLAPS
    z_at, x_at, y_at = overlaps[cpu.arithmetic.choose(range(len(overlaps)))]
    x = numbers.any_number(cpu, x_at, below=P)
    y = x if y_at == x_at else numbers.any_number(cpu, y_at, below=P)
    # x < p bounds every partial product too. The solver is linear, so it has to be told.
    for a, b in ((x, y), (y, x))[: 1 if x is y else 2]:
        cpu.ledger.facts += [(P - 1 - from_limbs(a)) * limb for limb in b]
    numbers.allow_output(cpu, z_at)

    arguments = (z_at, x_at) if operation.unary else (z_at, x_at, y_at)
    run.call(cpu, name, *arguments, preserves=preserves, summaries=summaries)

    z = numbers.number_at(cpu, z_at)
    error = operation.error(z, from_limbs(x), from_limbs(y))
    for case in reason.cases(cpu.ledger, cpu.arithmetic.last_mask, z):
        numbers.claim_multiple(case, error, P, f"{operation.claim} modulo p")
        numbers.claim_within(case, z, 0, P - 1, "z < p")
