"""The kernel's means over a distribution, against scipy and against listing every outcome."""

from itertools import product

import pytest
import sympy as sp
from scipy import stats
from sympy.core.symbol import Str

from symbound.kernel import terms as t
from symbound.kernel.problems.laws import Law, averaged, given_the_rest

X, Y, E, F = (t.AtPoint(name, real=True) for name in "xyef")
HALF, THIRD = sp.Rational(1, 2), sp.Rational(1, 3)
COIN = Law(X, "", (THIRD, sp.S(2), 2 * THIRD, sp.S(-1)))


@pytest.mark.parametrize("k", range(1, 7))
@pytest.mark.parametrize(
    ("name", "parts", "oracle"),
    [
        ("Normal", (-2, 3), stats.norm(-2, 3)),
        ("Uniform", (-1, 4), stats.uniform(-1, 5)),
        ("Exponential", (3,), stats.expon(scale=1 / 3)),
    ],
)
def test_a_moment(name, parts, oracle, k):
    law = Law(X, name, tuple(map(sp.S, parts)))
    assert float(averaged(t.Risk.of(5 * X**k + 1), [law])) == pytest.approx(5 * oracle.moment(k) + 1)


def test_a_variable_is_drawn_given_those_before_it():
    laws = [COIN, Law(Y, "Normal", (X, X + 2))]
    truth = sum(p * x * stats.norm(x, x + 2).moment(3) for p, x in ((1 / 3, 2), (2 / 3, -1)))
    assert float(averaged(t.Risk.of(X * Y**3), laws)) == pytest.approx(truth)
    assert given_the_rest(Y**2, laws[1:], laws[:1]) == 2 * X**2 + 4 * X + 4
    assert averaged(t.Risk.of(X * Y), laws, kept=1) == t.Risk.of(X**2)


def test_few_values_need_no_polynomial():
    assert averaged(t.Risk.of(sp.Abs(X - 1)), [COIN]) == sp.Rational(5, 3)


@pytest.mark.parametrize(
    "body",
    [sp.sin(E), 1 / E, E**HALF, E**25, F * E, t.Erm(t.Named(Str("F"))) * E, t.Sum(E) * E],
    ids=sp.srepr,
)
def test_what_it_cannot_average_stays(body):
    assert averaged(t.Risk(body), [Law(E, "Normal", (sp.S.Zero, sp.S.One))]) == t.Risk.of(body)


def test_an_unknown_law_stays():
    assert averaged(t.Risk(X), [Law(X, "Cauchy", (sp.S.Zero, sp.S.One))]) == t.Risk(X)


@pytest.mark.parametrize("powers", [(1,), (2,), (1, 1), (1, 2)])
def test_a_mean_over_datasets_of_sums(powers):
    masses = {2: THIRD, -1: 2 * THIRD}
    truth = sum(
        sp.prod(masses[x] for x in sample) * sp.prod(sum(x**k for x in sample) for k in powers)
        for sample in product(masses, repeat=3)
    )
    mean = t.Expectation.of(sp.prod(t.Sum(X**k) for k in powers))
    assert averaged(mean, [COIN]).subs(t.N, 3) == truth


@pytest.mark.parametrize(
    "body", [t.Sum(X) ** 3, sp.sqrt(t.Sum(X)), t.Sum(t.Sign() * X), t.Sum(X * t.Peak(X))], ids=sp.srepr
)
def test_other_means_over_datasets_stay(body):
    assert averaged(t.Expectation(body), [COIN]) == t.Expectation(body)
