"""Means of N(u, v)/(v - u)^m over a square, for N built from polynomials, sines, cosines and exponentials.

With t = v - u the integral over u is elementary, and that over t gives Si, Ci and Ei. Single terms diverge at
t = 0 although their sum does not, so each is given its finite part there. sympy's `integrate` is not used:
it can take minutes on these, and does not cancel the poles.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import comb, factorial

import sympy as sp

from symbound.numerics.expansion import collect_terms, split_exponent

_MOST_TERMS = 400
Powers = dict[tuple[int, sp.Expr], sp.Expr]
"""The factor of t^k exp(rate·t), by (k, rate)."""


def _powers(formula: sp.Expr, x: sp.Symbol) -> Powers | None:
    """Expand the formula into terms x^k·exp(rate·x) with numeric rates, or return None if it has others."""
    if any(part.exp.is_Integer and part.exp > 8 for part in formula.atoms(sp.Pow)):
        return None
    formula = formula.replace(
        lambda part: isinstance(part, sp.Function) and part.has(x), lambda part: part.rewrite(sp.exp)
    )
    found: Powers = defaultdict(lambda: sp.S.Zero)
    for unit, factor in collect_terms(sp.expand(formula), [x]).items():
        exponent, rest = split_exponent(unit)
        if not (rest.is_polynomial(x) and (rate := sp.expand(exponent / x)).is_number):
            return None
        found[int(sp.degree(rest, x)), rate] += factor
    return found


def _antiderivative(power: int, rate: sp.Expr) -> Iterator[tuple[int, sp.Expr]]:
    """An antiderivative of u^power·exp(rate·u), as pairs of k and the coefficient of u^k·exp(rate·u)."""
    if rate == 0:
        yield power + 1, sp.Rational(1, power + 1)
        return
    for j in range(power + 1):
        yield power - j, (-1) ** j * sp.ff(power, j) / rate ** (j + 1)


def _finite_part(power: int, rate: sp.Expr, end: sp.Expr) -> sp.Expr:
    """The Hadamard finite part of the integral of t^power·exp(rate·t) from 0 to `end`."""
    if rate == 0:
        return sp.log(end) if power == -1 else end ** (power + 1) / (power + 1)
    if power >= 0:
        return sp.Add(
            *(c * (end**k * sp.exp(rate * end) - int(k == 0)) for k, c in _antiderivative(power, rate))
        )
    if power < -1:
        k = -power - 1
        edges = rate**k / factorial(k) - sp.exp(rate * end) / end**k
        return (edges + rate * _finite_part(power + 1, rate, end)) / k
    size = abs(rate)
    main = sp.Ei(rate * end) if rate.is_real else sp.Ci(size * end) + rate / size * sp.Si(size * end)
    return main - sp.EulerGamma - sp.log(size)


def mean_on_square(
    products: list[tuple[sp.Expr, sp.Expr]], x: sp.Symbol, order: int, low: sp.Expr, high: sp.Expr
) -> sp.Expr | None:
    """The mean of Σ g(u) h(v)/(v - u)^order over the pairs (g, h), for u and v uniform on [low, high].

    The whole must be bounded, and stay the same when u and v change places.
    """
    terms: dict[tuple[int, sp.Expr, int, sp.Expr], sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for pair in products:
        first, second = (_powers(each, x) for each in pair)
        if first is None or second is None:
            return None
        for (a, alpha), c in first.items():
            for (b, beta), d in second.items():
                terms[a, alpha, b, beta] += c * d
    rates = {rate for key in terms for rate in key[1::2]}
    if len(terms) > _MOST_TERMS or not all(rate.is_real or rate.is_imaginary for rate in rates):
        return None
    in_gap: Powers = defaultdict(lambda: sp.S.Zero)
    for (a, alpha, b, beta), c in terms.items():
        rate = alpha + beta
        for j in range(b + 1):  # v^b = (u + t)^b, and u runs from low to high - t
            for k, factor in _antiderivative(a + j, rate):
                share = c * comb(b, j) * factor
                in_gap[b - j, beta] -= share * low**k * sp.exp(rate * low)
                for i in range(k + 1):
                    in_gap[b - j + i, -alpha] += (
                        share * comb(k, i) * (-1) ** i * high ** (k - i) * sp.exp(rate * high)
                    )
    width = high - low
    total = sp.Add(*(sp.expand(c * _finite_part(k - order, rate, width)) for (k, rate), c in in_gap.items()))
    total = total.replace(sp.exp, lambda z: sp.exp(sp.re(z)) * (sp.cos(sp.im(z)) + sp.I * sp.sin(sp.im(z))))
    return sp.expand(sp.expand(2 * total / width**2).xreplace({sp.I: sp.S.Zero}))
