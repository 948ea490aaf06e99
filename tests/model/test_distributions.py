"""Declaring a distribution, and what its joint law reports."""

import json
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from scipy import stats

import symbound as sb
from symbound.errors import InputError
from symbound.model.distributions.distribution import distribution_of

LAWS = {
    "x ~ Uniform(-1, 3)": stats.uniform(-1, 4),
    "x ~ Normal(1, 2)": stats.norm(1, 2),
    "x ~ Exponential(4)": stats.expon(scale=0.25),
    "x ~ Bernoulli(0.3)": stats.bernoulli(0.3),
    "x ~ Uniform{-2..5}": stats.randint(-2, 6),
    "x ~ {0: 1/4, 1: 1/2, 2: 1/4}": stats.binom(2, 0.5),
    "x ~ 0.25*Uniform(0, 1) + 0.75*Uniform(1, 4)": stats.uniform(0, 4),
    "x ~ Normal(z, 4); z ~ Normal(1, 3)": stats.norm(1, 5),
    "x = u + v; u, v ~ Exponential(1)": stats.gamma(2),
    "p ~ Uniform(0, 1); x ~ Bernoulli(p)": stats.bernoulli(0.5),
}


@pytest.mark.parametrize("text", LAWS)
def test_moments_support_and_draws(text):
    joint, truth = sb.Distribution(text)._own, LAWS[text]
    (x,) = joint.inputs
    for order in range(1, 5):
        assert float(joint.mean(x**order)) == pytest.approx(truth.moment(order))
    assert (float(joint.span(x).low), float(joint.span(x).high)) == truth.support()
    assert joint.is_atomless(x) == hasattr(truth, "pdf")
    (drawn,) = joint.draw([x], 20_000, np.random.default_rng(0))
    for cut in truth.ppf([0.1, 0.4, 0.8]):
        assert (drawn <= cut).mean() == pytest.approx(truth.cdf(cut), abs=0.018)  # five standard errors


def test_a_conditional_law_lists_its_outcomes():
    joint = sb.Distribution("y ~ Uniform{1..x}; x ~ Uniform{1..3}")._own
    truth = {(x, y): Fraction(1, 3 * x) for x in range(1, 4) for y in range(1, x + 1)}
    assert joint.outcomes([*joint.inputs, joint.label]) == truth


def test_the_coordinates_of_a_power_are_independent_given_what_they_share():
    joint = sb.Distribution("z ~ Normal(0, s); x ~ Normal(z, 1)^3")._own
    first, second, _ = joint.inputs
    s = sp.Symbol("s", positive=True)
    assert (joint.mean(first * second), joint.mean(first**2)) == (s**2, s**2 + 1)


def test_floats_that_mean_thirds_are_thirds():
    joint = sb.Distribution.table(dict.fromkeys(range(3), 1 / 3))._own
    assert set(joint.outcomes(joint.inputs).values()) == {sp.Rational(1, 3)}


def test_what_a_law_needs_of_its_constants_is_stated():
    everything = sb.classes.all_functions(values="{-1, 1}")
    assert "0 ≤ p ≤ 1" in sb.expected_rademacher(everything, "x ~ Bernoulli(p)", 2).to_text()
    with pytest.raises(InputError, match="between 0 and 1"):
        sb.Distribution("x ~ Bernoulli(p)", constants="p > 1")


@pytest.mark.parametrize(
    "distribution",
    [
        sb.Distribution("x ~ Uniform(0, c); y = x > 1", constants="c > 1"),
        sb.Distribution.table({((0, 1), -1): "p", ((1, 0.5), 1): "1 - p"}),
        sb.Distribution.table({(0, "cat"): Fraction(1, 3), (1, "dog"): Fraction(2, 3)}),
    ],
)
def test_it_survives_as_data(distribution):
    data = distribution._as_data()
    for copy in (distribution_of(json.loads(json.dumps(data))), pickle.loads(pickle.dumps(distribution))):
        assert (copy._as_data(), copy._given()) == (data, distribution._given())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x ~ {0: 0.5, 1: 0.4}", "sum to 0.9"),
        ("x ~ {0: p, 1: q}", "1 minus the others"),
        ("x ~ {0: -0.5, 1: 1.5}", "between 0 and 1"),
        ("x ~ 0.5*Normal(0, 1) + 0.6*Normal(1, 1)", "sum to 1.1"),
        ("x ~ Normal(0, 1) + Normal(1, 1)", "needs its probability"),
        ("z ~ Uniform{1..3}; x ~ {0: indicator(z = 1), 1: indicator(z = 2)}", "sum to 0 at z = 3"),
        ("z ~ Normal(0, 1); x ~ {0: indicator(z < 0), 1: indicator(z > 0)}", "ties included"),
        ("z ~ Bernoulli(1/2); x = z*Normal(0, 1) + (1 - z)*Uniform(0, 1)", "mixture takes '~'"),
        ("x ~ Normal(0, 0)", "must be positive"),
        ("x ~ Exponential(-1)", "must be positive"),
        ("x ~ Uniform(1, 0)", "lower bound"),
        ("x ~ Uniform{1..N}", "whole numbers"),
        ("x ~ Uniform{1, 1}", "listed twice"),
        ("x ~ normal(0, 1)", "Did you mean Normal"),
        ("x ~ Normal(0)", "number of arguments"),
        ("y ~ Normal(0, 1)", "does not define x"),
        ("x1, x3 ~ Normal(0, 1)", "not x2"),
        ("x = y; y = x", "cycle"),
        ("x ~ Normal(0, 1); x = 1", "defined twice"),
        ("x ~ Normal(0, 1); y ~ Bernoulli(x)", "all values of x"),
        ("x ~ Uniform{0..2}; y ~ Bernoulli(x)", "fails at x = 2"),
        ("x ~ Normal(0, 1); y = log(x)", "must be defined"),
        ("x ~ Bernoulli(0.5); y = 1/x", "may be undefined"),
        ("x ~ Normal(0, 1); y = x + Normal(0, 1)", "Give it a name"),
        ("x ~ Normal(0, 1)^0", "whole number"),
        ("x ~ Normal(0, 1)^2; y = x", "not a vector"),
        ("x ~ Normal(0, 1)^d; y = sum(x)", "only x1"),
        ("x ~ Normal(0, 1/n)", "reserved"),
        ({0: 1}, "Distribution.table"),
    ],
)
def test_bad_text(text, message):
    with pytest.raises(InputError, match=message):
        sb.Distribution(text)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({0: 0.33, 1: 0.33, 2: 0.33}, "sum to 0.99"),
        ({0: -1, 1: 2}, "row 1"),
        ({0: float("nan"), 1: 1}, "NaN"),
        ({}, "from 1 to"),
        ([0.5, 0.5], "is a dict"),
        ({(0, 1): 0.5, 1: 0.5}, "same form"),
        ({((0, 1), 1): 0.5, ((1,), 1): 0.5}, "Wrong dimension"),
        ({0: [0.5, 0.5]}, "one number"),
    ],
)
def test_a_bad_table(table, message):
    with pytest.raises(InputError, match=message):
        sb.Distribution.table(table)


def test_weights_need_to_sum_to_one_only_where_they_are_used():
    law = "y ~ {-1: 1/4, 1: 3/4}; x ~ indicator(y = 1)*Uniform(0, 3) + indicator(y = -1)*Uniform(-2, 1)"
    assert sb.expected_cost("x > 0", law, cost="zero_one").value == sp.Rational(1, 4) / 3
    assert sb.optimal_predictor(law, cost="zero_one").cost.value == sp.Rational(1, 4) / 3
