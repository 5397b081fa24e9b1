# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The tables of tests/openbox/default.h, which declares their types."""

from __future__ import annotations

import itertools
import random

import p256
from p256 import N, P, Point, R
from tests.generate import operands, points, scalars
from tests.generate.ctext import Row, braces, limbs, table, word
from tests.generate.size import Size

COMB_TEETH = 3


def _divsteps_row(steps: int, zeta: int, f: int, g: int) -> Row:
    """Bernstein and Yang's steps as they define them, on twice delta so that it is whole."""
    inputs = word(zeta), word(f), word(g)
    twice_delta, (u, v, q, r) = -2 * zeta - 1, (1, 0, 0, 1)
    for _ in range(steps):
        if twice_delta > 0 and g & 1:
            twice_delta, f, g, u, v, q, r = -twice_delta, g, -f, q, r, -u, -v
        odd = g & 1
        twice_delta, g = twice_delta + 2, (g + odd * f) // 2
        u, v, q, r = 2 * u, 2 * v, q + odd * u, r + odd * v
    matrix = braces(*map(word, (r, q, v, u)))
    return f"zeta = {zeta}", braces(*inputs, word(-(twice_delta + 1) // 2), matrix)


def _divsteps_table(steps: int, size: Size, rng: random.Random) -> str:
    zetas, words = [-1, 0, -2, 13, -591, 590], [*operands.WORDS, rng.getrandbits(32)]
    cases = list(itertools.product(zetas, (f for f in words if f & 1), words))
    rng.shuffle(cases)
    rows = [_divsteps_row(steps, *case) for case in size.take(cases, 8, 64)]
    text = table("struct divsteps_case divsteps_cases[]", rows)
    return f"#if BATCH_STEPS == {steps}\n{text}#endif\n"


def division_rows(size: Size, rng: random.Random) -> list[Row]:
    divisors = itertools.chain(
        (0, N - 1, 1, 2**255, 2, N // 2, P - N, 2**26, 2**224 - 1),
        itertools.chain.from_iterable(zip(scalars.extremes(rng), scalars.uniform(rng))),
    )
    dividends = itertools.chain((1, R - 1, N, P, 0), operands.field_elements(rng))

    def quotient(z: int, y: int, m: int) -> str:
        return limbs(z * p256.inverse(y, m) % m if y else 0)

    return [
        (f"by {y:#x}", braces(limbs(z), limbs(y), quotient(z, y, P), quotient(z, y, N)))
        for z, y in size.take(zip(dividends, divisors), 3, 24, 400)
    ]


def _affine(point: Point | None, scale: int = 1) -> str:
    return braces(*(limbs(c * scale % P) for c in p256.finite(point)))


def _formula_row(label: str, q: Point, z: int, t: Point) -> Row:
    jacobian = (limbs(c * R % P) for c in (q[0] * z**2, q[1] * z**3, z))
    plain = q, t, p256.add(q, q), p256.add(q, t), p256.add(p256.add(q, t), q)
    return label, braces(*jacobian, _affine(t, R), *map(_affine, plain))


def formula_rows(size: Size, rng: random.Random) -> list[Row]:
    other, zero = points.first_from(rng.randrange(P)), points.first_from(0)
    pairs = [
        ("ordinary", p256.G, other),
        ("the sum has x = 0", p256.finite(p256.add(zero, p256.negate(other))), other),
        ("T = 2Q", other, p256.finite(p256.add(other, other))),
    ]
    for label, point in itertools.chain(
        points.special(), size.take(points.extremes(rng), 0, 0, 40)
    ):
        pairs += [(f"Q: {label}", point, other), (f"T: {label}", other, point)]
    heights = (z * operands.R_INVERSE for z in operands.field_elements(rng) if z)
    return [
        _formula_row(label, q, z, t) for (label, q, t), z in zip(size.take(pairs, 1, 7), heights)
    ]


def header(size: Size, rng: random.Random) -> str:
    """The text of default-data.h."""
    digits = [(hex(d), _affine(p256.public_key(d), R)) for d in scalars.comb_digits(COMB_TEETH)]
    return "\n".join(
        [
            *(_divsteps_table(steps, size, rng) for steps in (14, 26)),
            table("struct division_case divisions[]", division_rows(size, rng)),
            table("struct formula_case formula_cases[]", formula_rows(size, rng)),
            table("struct affine comb_digits[]", digits),
        ]
    )
