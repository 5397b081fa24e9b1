# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Solve equations in signs s(i) = +-1, the digits of an odd number k' = sum of s(i) 2^i."""

import itertools
from collections.abc import Iterator, Mapping

Form = Mapping[int, int]  # stands for the sum of form[i] s(i)
Signs = Mapping[int, int]  # s(i), for some i


def _lowest_bit(number: int) -> int:
    return number & -number


def solutions(form: Form, target: int) -> Iterator[Signs]:
    """Every choice of the signs in a form that makes it equal to the target.

    With all signs at -1 to start, turning s(i) adds 2 form[i]. The terms are taken by their lowest
    bits, in rising order, so what is left to add must be a multiple of the next one's lowest bit.
    That leaves a choice only where two terms have the same lowest bit.
    """
    terms = sorted(((i, 2 * c) for i, c in form.items() if c), key=lambda t: _lowest_bit(t[1]))
    pending: list[tuple[int, tuple[int, ...]]] = [(target + sum(form.values()), ())]
    while pending:
        rest, chosen = pending.pop()
        if len(chosen) == len(terms):
            if rest == 0:
                yield {i: sign for (i, _), sign in zip(terms, chosen, strict=True)}
        elif rest % _lowest_bit(gain := terms[len(chosen)][1]) == 0:
            pending += [(rest, (*chosen, -1)), (rest - gain, (*chosen, 1))]


def roots(form: Form, modulus: int) -> Iterator[Signs]:
    """Every choice of the signs in a form that makes it a multiple of the modulus."""
    most = sum(map(abs, form.values())) // modulus
    multiples = range(-most * modulus, most * modulus + 1, modulus)
    return itertools.chain.from_iterable(solutions(form, target) for target in multiples)


def completions(signs: Signs, length: int, allowed: range) -> Iterator[int]:
    """Every k' of `length` signs that has the given ones, and lies between the range's ends."""
    # The signs below i add from `fixed[i] - free[i]` to `fixed[i] + free[i]`.
    fixed = [0, *itertools.accumulate(signs.get(i, 0) << i for i in range(length))]
    free = [0, *itertools.accumulate((i not in signs) << i for i in range(length))]
    pending = [(length, 0)]
    while pending:
        i, total = pending.pop()
        if not allowed.start - free[i] <= total + fixed[i] < allowed.stop + free[i]:
            continue
        if i == 0:
            yield total
        else:
            choices = (signs[i - 1],) if i - 1 in signs else (1, -1)
            pending += [(i - 1, total + (sign << i - 1)) for sign in choices]
