"""Costs, predictors and means over a distribution, against values worked out by hand."""

import pytest
import sympy as sp
from scipy import stats

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import SAMPLE
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.notation import probability_nodes as st
from symbound.kernel import terms as t
from symbound.kernel.problems.cost_reader import ACTION, FIT, MEAN_FIT, OPTIMAL, CostReader
from symbound.kernel.problems.law_means import Law, OverDatasets, averaged
from tests.kernel.test_problem_reader import is_unknown, odd

C, a, e, f, g, n, p, x, y = sp.symbols("C a e f g n p x y")
X, Y, E = (t.AtPoint(name, real=True) for name in "xye")
S, THIRD = sp.S, sp.Rational(1, 3)
SQUARED, COST = nt.Power(f - y, 2), nt.Mark("cost")
# x is uniform on [0, 3], and y is normal around 2x with variance 25.
LINE = [Law(X, "Uniform", (S(0), S(3))), Law(Y, "Normal", (2 * X, S(5)))]
# y is 1 with chance 1/3 and else 4, and x is normal around y with variance 4.
LABELS = [Law(Y, "", (THIRD, S(1), 2 * THIRD, S(4))), Law(X, "Normal", (Y, S(2)))]
MEAN_LABEL = nt.average(LABEL[POINT], POINT, n)


def read(node, **scope):
    return CostReader(**scope)(node)


def mean(node, laws, **scope):
    return averaged(read(node, laws=laws, **scope), laws)


def given(value, condition):
    return nt.Chain(value, "|", condition)


def variance(value):
    return nt.Call(nt.Mark("Var"), value)


def test_a_letter_is_random_unless_it_is_declared():
    laws = [Law(E, "Normal", (S(0), S(1)))]
    assert read(e, laws=laws) == E and read(e, laws=laws, variables={"e": S(2)}) == 2
    assert read(a, laws=laws) == read(a, has_distribution=True, declared={"a"}) == sp.Symbol("a", real=True)
    assert t.PLACE in t.free(read(a, has_distribution=True))
    assert read(n, has_distribution=True) == t.N and read(x, has_distribution=True) == X
    assert read(a, has_distribution=True, variables={"a": g}) == g
    assert E in t.free(read(odd(e), laws=laws)) and t.PLACE not in t.free(read(odd(a), laws=laws))


def test_the_value_of_a_predictor():
    at_x, own = nt.Call(f, x), {"predictors": {f: a * x}, "constants": {"a": S(3)}}
    assert read(at_x, **own) == 3 * X == read(at_x, variables={"a": S(9)}, **own)
    assert read(at_x, variables={"f": S(7)}, **own) == 7
    assert read(nt.Call(g, x), **own) == t.AtPoint("g(x)", real=True)
    second = t.AtPoint("x2", real=True)
    fitted = t.free(read(nt.Call(FIT, x), laws=[Law(second, "", (S.One, S.One)), LABELS[0]]))
    assert {t.SAMPLE, X, second} <= fitted and Y not in fitted


def test_the_mean_fit_is_taken_over_the_dataset_at_a_fixed_point():
    fit = {FIT: nt.Product(MEAN_LABEL, x)}
    assert mean(nt.Call(MEAN_FIT, x), LINE, predictors=fit) == 3 * X


def test_a_cost_takes_the_prediction_and_then_the_label():
    assert read(nt.Call(COST, 5, 3), cost=2 * f - y) == 7
    assert read(nt.Call(COST, 5, 3)) == read(nt.Call(COST, 5, 3)) != read(nt.Call(COST, 3, 5))


def test_the_expected_and_the_empirical_cost():
    scope = {"cost": SQUARED, "predictors": {f: x, OPTIMAL: 2 * x}}
    assert mean(st.Risk(C, f), LINE, **scope) == 28 == mean(st.Risk(C, f), LINE, is_over_points=True, **scope)
    assert mean(st.Expectation(nt.Call(COST, x, y)), LINE, **scope) == 28
    assert mean(st.Risk(C, OPTIMAL), LINE, **scope) == 25
    assert read(st.EmpiricalRisk(C, f), **scope) == t.Sum.of(sp.expand((X - Y) ** 2 / t.N))
    assert is_unknown(read(st.Expectation(x))) and is_unknown(read(st.Expectation(nt.Call(g, x))))


def test_the_least_cost_is_that_of_the_best_action_at_each_point():
    coin = [Law(X, "", (THIRD, S(0), 2 * THIRD, S(6))), Law(Y, "Normal", (X, S(1)))]
    scope = {"cost": SQUARED, "is_over_points": True}
    assert mean(st.Risk(C, OPTIMAL), coin, actions=nt.Braces(1, 4), **scope) == 4  # 1 + 1/3 + 2·4/3
    assert mean(st.Risk(C, OPTIMAL), coin, **scope).atoms(t.Opaque)
    assert is_unknown(read(st.Extremum("max", ACTION, ACTION), actions=nt.Braces(1, 4)))


def test_densities():
    first, second = stats.norm(1, 2).pdf(2) / 3, 2 * stats.norm(4, 2).pdf(2) / 3
    for arguments, truth in (([], first + second), ([nt.Chain(y, "=", 1)], first)):
        assert float(read(nt.Call(p, x, *arguments), laws=LABELS).subs(X, 2)) == pytest.approx(truth)
    for arguments in ([y], [x, nt.Chain(y, "=", 2)], [x, nt.Chain(y, "≥", 1)], [x, nt.Chain(a, "=", 1)]):
        assert not read(nt.Call(p, *arguments), laws=LABELS).has(sp.exp)
    assert read(nt.Call(p, x), laws=LABELS, meanings={"p": lambda *_: S(7)}) == 7
    assert read(nt.Call(p, x)) == t.AtPoint("p(x)", real=True)
    assert read(nt.Call(g, x), laws=LABELS) == t.AtPoint("g(x)", real=True)


def test_variances():
    assert mean(variance(x), LINE) == S(3) / 4 and mean(variance(y), LINE) == 28
    assert mean(variance(given(y, x)), LINE) == 25
    assert mean(variance(MEAN_LABEL), LINE) == 28 / t.N
    assert is_unknown(read(variance(x)))


def test_means_given_a_value():
    assert read(st.Expectation(given(y**2, x)), laws=LINE) == 4 * X**2 + 25
    assert read(st.Expectation(given(x**2 + y, nt.Chain(y, "=", 4))), laws=LABELS) == 24


@pytest.mark.parametrize(
    ("condition", "laws"),
    [
        (nt.Chain(y, "=", 2), LABELS),
        (nt.Chain(y, "=", THIRD), LABELS),
        (nt.Chain(y, "=", 2 * THIRD), LABELS),
        (nt.Chain(y, "≥", 1), LABELS),
        (nt.Chain(x, "=", 1), LABELS),
        (nt.Listing(nt.Chain(y, "=", 1), nt.Chain(x, ">", 0)), LABELS),
        (nt.Chain(x, "=", 3), LINE),
        (nt.Chain(y, "=", 1), []),
        (y, LINE),
    ],
    ids=range(9),
)
def test_other_conditional_means_are_unknown(condition, laws):
    assert is_unknown(read(st.Expectation(given(x * y, condition)), laws=laws))


def test_a_mean_over_datasets_keeps_a_new_point_and_averages_a_point_of_the_dataset():
    def over_datasets(body, **scope):
        return read(st.Expectation(body, SAMPLE), **{"is_over_points": True} | scope)

    total = nt.Total(LABEL[POINT], POINT, n)
    assert over_datasets(x) == X and over_datasets(LABEL[POINT]) == t.Risk(Y)
    assert over_datasets(total) == t.Expectation(t.Sum(Y))
    fit = {FIT: nt.Bars(nt.Terms(total, x))}
    assert over_datasets(nt.Call(FIT, x), predictors=fit) == OverDatasets(abs(t.Sum(Y) + X))
    assert is_unknown(over_datasets(nt.Product(INPUT[POINT], x)))
    assert is_unknown(over_datasets(nt.Product(INPUT[POINT], total)))
    assert is_unknown(over_datasets(x, is_over_points=False))
    assert mean(st.Expectation(nt.Product(total, x)), LINE, is_over_points=True) == 9 * t.N / 2
