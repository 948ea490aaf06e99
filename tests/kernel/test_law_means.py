"""The kernel's means over a distribution, against scipy and against listing every outcome."""

import math
from itertools import pairwise, product

import pytest
import sympy as sp
from scipy import stats
from sympy.core.symbol import Str

from symbound.kernel import terms as t
from symbound.kernel.problems.integrals import integral
from symbound.kernel.problems.law_means import (
    Law,
    OverDatasets,
    averaged,
    given_the_input,
    given_the_rest,
    joint_densities,
)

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
    assert averaged(t.Risk.of(X * Y), laws, keeps_input=True) == t.Risk.of(X**2)


def test_few_values_need_no_polynomial():
    assert averaged(t.Risk.of(sp.Abs(X - 1)), [COIN]) == sp.Rational(5, 3)


@pytest.mark.parametrize(
    "body",
    [sp.tanh(E), 1 / E, E**HALF, F * E, t.Erm(t.Named(Str("F"))) * E, t.Sum(E) * E],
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


def cases(condition, value, otherwise):
    return t.If.of(t.holds(*condition), sp.S(value), sp.S(otherwise))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "parts", "oracle"),
    [
        ("Normal", (1, 2), stats.norm(1, 2)),
        ("Uniform", (-1, 4), stats.uniform(-1, 5)),
        ("Exponential", (3,), stats.expon(scale=1 / 3)),
    ],
)
@pytest.mark.parametrize(
    ("body", "function"),
    [
        (cases((X, "≥", HALF), 1, 0), lambda x: x >= 0.5),
        (cases((2 * X, "<", sp.S(1)), 7, 3), lambda x: 7 if x < 0.5 else 3),
        (cases((X, "=", HALF), 7, 3), lambda x: 3),
        (
            cases((X, "<", sp.S(-3)), 1, cases((X, ">", sp.S(9)), 2, 5)),
            lambda x: 1 if x < -3 else 2 if x > 9 else 5,
        ),
    ],
    ids=range(4),
)
def test_a_mean_by_cases(name, parts, oracle, body, function):
    ends = sorted({*oracle.support(), *(k for k in (-3, 0.5, 9) if 0 < oracle.cdf(k) < 1)})
    truth = sum(oracle.expect(function, lb=low, ub=high) for low, high in pairwise(ends))
    assert float(averaged(t.Risk.of(body), [Law(X, name, tuple(map(sp.S, parts)))])) == pytest.approx(truth)


def test_a_mean_of_a_smooth_function():
    found = averaged(t.Risk.of(X * sp.sin(X) + sp.cos(X) ** 2), [Law(X, "Uniform", (sp.S(1), sp.S(3)))])
    assert float(found) == pytest.approx(
        stats.uniform(1, 2).expect(lambda x: x * math.sin(x) + math.cos(x) ** 2)
    )


def test_an_antiderivative_that_does_not_fit_is_refused(monkeypatch):
    monkeypatch.setattr(sp, "integrate", lambda _, variable, **__: sp.cos(variable))
    with pytest.raises(t.Unreadable):
        integral(sp.sin(X), X, sp.S.Zero, sp.S.One)


def test_the_mean_given_the_point_follows_bayes_rule():
    laws = [Law(Y, "", COIN.parts), Law(X, "Normal", (Y, Y + 2))]
    weights = {2: stats.norm(2, 4).pdf(0.5) / 3, -1: stats.norm(-1, 1).pdf(0.5) * 2 / 3}
    truth = sum(weight * (y**3 + 0.5) for y, weight in weights.items()) / sum(weights.values())
    assert float(given_the_input(Y**3 + X, laws).subs(X, HALF)) == pytest.approx(truth)
    assert given_the_input(X**2, laws) == X**2


A, ZERO, ONE = sp.Symbol("a", real=True), sp.S.Zero, sp.S.One
LABEL, NORMAL = Law(Y, "", COIN.parts), Law(X, "Normal", (Y, ONE))


@pytest.mark.parametrize(
    ("body", "low", "high", "value"),
    [
        (A * X + 1, 1, 3, 4 * A + 2),
        (1 / X, 2, 2, 0),
        (ZERO, 0, sp.oo, 0),
        (cases((A, ">", ZERO), 3, 5), 0, 2, 2 * cases((A, ">", ZERO), 3, 5)),
        (cases((3 * X, ">", ONE), X, 0), 0, 1, sp.Rational(4, 9)),
        (cases((3 * X, "≤", ONE), X, 0), 0, 1, sp.Rational(1, 18)),
        (cases((X, ">", ONE), sp.exp(-X), 0), -sp.oo, sp.oo, sp.exp(-1)),
        (X, 0, A, A**2 / 2),
    ],
    ids=range(8),
)
def test_an_integral(body, low, high, value):
    assert integral(body, X, sp.S(low), sp.S(high)) == value


@pytest.mark.parametrize(
    ("body", "high"),
    [
        (X**-2, ONE),
        (sp.sqrt(X + 1), ONE),
        (sp.exp(A * X), ONE),
        (sp.exp(sp.exp(X)) * sp.exp(X), ONE),
        (sp.sin(X), sp.oo),
        (X, sp.oo),
        (cases((X**2, ">", HALF), 1, 0), ONE),
        (cases((X, ">", A), 1, 0), ONE),
        (cases((X, ">", HALF), 1, 0), A**2),
        (cases((X + t.Top.of(X, ZERO), ">", HALF), 1, 0), ONE),
    ],
    ids=range(10),
)
def test_an_integral_that_is_not_plain_is_refused(body, high):
    with pytest.raises(t.Unreadable):
        integral(body, X, -ONE, high)


@pytest.mark.parametrize(
    "laws",
    [
        [LABEL],
        [LABEL, Law(X, "Uniform", (Y, Y + 1))],
        [Law(Y, "", (HALF, ONE, HALF, ONE)), NORMAL],
        [Law(Y, "", (HALF, ONE, HALF, A)), NORMAL],
    ],
    ids=range(4),
)
def test_densities_need_distinct_labels_and_a_normal_point(laws):
    with pytest.raises(t.Unreadable):
        joint_densities(laws)


def test_the_mean_given_the_point_keeps_each_of_its_coordinates():
    first, second = (Law(t.AtPoint(name, real=True), "Normal", (ZERO, ONE)) for name in ("x1", "x2"))
    noise, point = Law(E, "Uniform", (ZERO, ONE)), first.variable * second.variable
    assert given_the_input(point * E, [first, second, noise]) == point / 2
    for laws in ([first, noise, second], [noise]):
        with pytest.raises(t.Unreadable):
            given_the_input(E, laws)
    with pytest.raises(t.Unreadable):
        given_the_input(t.Erm(t.Named(Str("F"))), [LABEL, NORMAL])


def test_a_mean_over_datasets_is_one_over_samples_unless_a_point_stays():
    assert bool(OverDatasets.of(X * t.Sum(Y)) == X * t.Expectation(t.Sum(Y)))
    assert bool(OverDatasets.of(abs(X + t.Sum(Y))) == OverDatasets(abs(X + t.Sum(Y))))


def test_only_positive_factors_come_out_of_a_maximum():
    weight = sp.exp(X)
    found = averaged(t.Risk(t.Top.of(-4 * A * weight, -6 * A * weight * X - 2 * A * weight)), [])
    assert found == 2 * t.Risk(weight * t.Top.of(-2 * A, -3 * A * X - A))
