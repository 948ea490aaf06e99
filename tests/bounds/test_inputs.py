"""What a bound reads from its arguments and from other results, and the problem that it stores."""

import math

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.errors import InputError

CUTS = sb.HypothesisClass("x >= t", "t in R")
DATA = sb.Sample([1, 2, 3], y=[1, -1, 1])
FOUR = sb.AbstractClass(size=4)


@pytest.mark.parametrize(
    "arguments", [{"empirical_cost": 0.1, "n": "-2*n + 1"}, {"errors": "-k - 1", "n": 10}], ids=str
)
def test_a_formula_for_a_count_cannot_be_negative(arguments):
    with pytest.raises(InputError, match="must be at least"):
        sb.holdout_bound(**arguments, theorem="hoeffding")


def test_a_formula_for_a_count_is_assumed_to_be_one():
    assert list(map(str, sb.holdout_bound(empirical_cost=0.1, n="n - 5").conditions)) == ["n - 5 >= 1"]
    assert sb.holdout_bound(errors="k", n="k + 1", theorem="hoeffding").conditions == ()


@pytest.mark.parametrize("losses", [np.zeros((2, 2)), np.array(1), {0, 1}, {0: 1}, b"ab"], ids=type)
def test_losses_are_a_flat_list(losses):
    with pytest.raises(InputError, match=r"each test point\.$"):
        sb.holdout_bound(losses=losses)


def test_losses_are_stored_exactly():
    result = sb.holdout_bound(losses=np.array([0, 1, 0.5, 2]), cost_range=sp.Interval(0, 2))
    assert (result.problem["losses"], result.problem["cost_range"]) == ([0, 1, "1/2", "2"], "[0, 2]")
    assert float(result) == pytest.approx(7 / 8 + 2 * math.sqrt(math.log(20) / 8))


def test_an_inequality_is_stored_with_its_values_and_constants():
    problem = sb.invert("a*b/n <= 1", "n", values={"a": 3}, constants="b > 2").problem
    assert (problem["values"], problem["constants"]) == ({"a": 3}, "b > 2")


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ({}, {"cost": None, "draws": None}),
        ({"cost": "zero_one", "timeout": 7}, {"cost": "zero_one", "timeout": 7}),
        ({"timeout": math.inf}, {"timeout": None}),
        ({"timeout": None}, {"timeout": None}),
    ],
)
def test_a_bound_stores_the_options_that_were_given(given, stored):
    problem = sb.generalization_bound(FOUR, n=9, **given).problem
    assert {key: problem.get(key) for key in stored} == stored


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"prior": "1/4"}, {"method": "monte-carlo"}], ids=str)
def test_each_compared_bound_can_be_asked_on_its_own(options):
    rows = sb.compare_bounds(CUTS, sample=DATA, draws=5, **options).alternatives
    assert len(rows) > 5
    for row in rows:
        assert sb.ask(row.problem).value == row.value, row.problem


def test_a_symbol_must_fit_its_use():
    with pytest.raises(InputError, match="do not fit"):
        sb.generalization_bound(FOUR, n=sp.Symbol("m", negative=True))


def test_an_empirical_cost_must_be_for_this_sample_and_cost():
    measured = sb.empirical_cost("sign(x - 3/2)", DATA, cost="zero_one")

    def start(hypotheses=CUTS, **arguments):
        bound = sb.generalization_bound(hypotheses, empirical_cost=measured, **arguments)
        return bound.terms["empirical cost"]

    third = sp.Rational(1, 3)
    assert start(FOUR, sample=DATA) == start(FOUR, n=3) == 2 * third
    assert start(FOUR, sample=sb.Sample.symbolic(3), cost_range="[0, 1]") == 2 * third
    for other in ({"n": 4}, {"sample": sb.Sample([1, 2, 3], y=[1, 1, -1])}):
        with pytest.raises(InputError, match="another sample"):
            start(FOUR, **other)
    for other in ({"cost": "hinge"}, {"margin": 1}):
        with pytest.raises(InputError, match="another cost"):
            start(FOUR, sample=DATA, **other)


def test_an_enclosed_empirical_cost_is_rounded_outward():
    points = range(1, 10)
    data = sb.Sample(list(points), y=[1] * 8 + [-1], where="x in [0, 9]; y in {-1, 1}")
    slopes = sb.HypothesisClass("w*x", "w in [-1, 1]")
    options = {"sample": data, "cost": "logistic", "complexity": 9, "two_sided": True}
    mean = sum(sp.log(1 + sp.exp(x if x == 9 else -x)) for x in points) / 9
    gap = sb.generalization_bound(slopes, **options).value
    result = sb.generalization_bound(slopes, predictor={"w": 1}, **options)
    assert 0 < (result.value - gap - mean).evalf(30) < 1e-9
    assert 0 < (mean - gap - result.lower).evalf(30) < 1e-9


def test_a_complexity_is_used_only_where_its_assumptions_hold():
    complexity = sb.rademacher_bound(sb.AbstractClass(vc_dimension=5), n="n", growth="exponential")
    options = {"complexity": complexity, "theorem": "lecture-theorem"}
    with pytest.raises(InputError, match="holds only where"):
        sb.generalization_bound(sb.AbstractClass(vc_dimension=5), n=4, **options)
    assert sb.generalization_bound(sb.AbstractClass(vc_dimension=5), n=5, **options).conditions == ()
    (condition,) = sb.generalization_bound(sb.AbstractClass(vc_dimension=5), **options).conditions
    assert str(condition) == "n >= 5"
