# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""What divsteps keep true. These are facts about `step`, which the code is proved to follow."""

import sympy
import z3

from proofs.kernels.divstep import CASES, product, step
from proofs.obligation import require
from proofs.symbolic.solver import impossible


def _holds(claim: z3.BoolRef, given: list[z3.BoolRef], text: str) -> None:
    solver = z3.Solver()
    solver.add(*given)
    require(not impossible(solver), f"the premises contradict each other: {text}")
    require(impossible(solver, z3.Not(claim)), f"cannot show that {text}")


def _norm(row: list[z3.ArithRef]) -> z3.ArithRef:
    return z3.Abs(row[0]) + z3.Abs(row[1])


def one_step() -> None:
    """After k steps, with scale = 2^k: the matrix gives f and g, and its entries are in range."""
    zeta, f, g, u, v, q, r, scale = z3.Ints("zeta f g u v q r scale")
    for negative, odd in CASES:
        new_zeta, (twice_f, *upper), (twice_g, *lower) = step(
            negative, odd, zeta, [f, u, v], [g, q, r]
        )
        case = [(zeta < 0) == negative, f % 2 == 1, g % 2 == int(odd)]
        _holds(z3.And(twice_f % 4 == 2, twice_g % 2 == 0), case, "f stays odd, and g whole")
        _holds(z3.Abs(new_zeta) <= z3.Abs(zeta) + 2, case, "zeta is far from overflowing")
        _holds(
            z3.And(_norm(upper) <= 2 * scale, _norm(lower) <= 2 * scale),
            [_norm([u, v]) <= scale, _norm([q, r]) <= scale],
            "a row's size at most doubles",
        )
        _holds(
            z3.And([z3.And(-2 * scale < e, e <= 2 * scale) for e in (*upper, *lower)]),
            [z3.And(-scale < e, e <= scale) for e in (u, v, q, r)],
            "an entry stays in (-2^k, 2^k]",
        )
        # The step is linear, so if 2^k (f, g) is the matrix times (f0, g0), that stays so.
        f0, g0 = z3.Ints("f0 g0")
        _, *rows = step(negative, odd, zeta, [u * f0 + v * g0, u, v], [q * f0 + r * g0, q, r])
        for value, left, right in rows:
            _holds(value == left * f0 + right * g0, [], "the matrix gives f and g")


def two_runs() -> None:
    """A row's size in a product of matrices is at most the product of the sizes."""
    u, v, first, second = z3.Reals("u v first second")
    earlier = z3.Reals("U V Q R")
    row = product([u, v, 0, 0], earlier)[:2]
    for signs in (1, 1), (1, -1), (-1, 1), (-1, -1):
        # Each of these four sums is at most a row's size, and one of them is the size.
        a, b = (signs[0] * earlier[i] + signs[1] * earlier[i + 1] for i in (0, 2))
        _holds(signs[0] * row[0] + signs[1] * row[1] == u * a + v * b, [], "sums distribute")
    a, b = z3.Reals("a b")
    given = [_norm([u, v]) <= second, z3.Abs(a) <= first, z3.Abs(b) <= first]
    _holds(z3.Abs(u * a + v * b) <= first * second, given, "|u a + v b| <= (|u| + |v|) max(a, b)")


def one_round() -> None:
    """A round adds less than m to the numbers' size, and keeps d y = f z modulo m."""
    total, size, j, m, scale = z3.Reals("total size j m scale")
    given = [z3.Abs(total) <= scale * size, j >= 0, j < scale, m > 0]
    _holds(z3.Abs(total + j * m) < scale * (size + m), given, "a round adds less than m")

    u, v, f, g, d, e, y, z, j, m = sympy.symbols("u v f g d e y z j m")
    scaled_error = (u * d + v * e + j * m) * y - (u * f + v * g) * z
    rest = sympy.reduced(scaled_error, [d * y - f * z, e * y - g * z, m])[1]
    require(rest == 0, "cannot show that d y = f z and e y = g z are kept")


def prove() -> None:
    one_step()
    two_runs()
    one_round()
