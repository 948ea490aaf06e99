"""A simulation counts the draws that fall on a jump as exact arithmetic does, on any scale."""

import pytest
import sympy as sp

import symbound as sb
from symbound.errors import UnsupportedError

COIN = "x ~ Bernoulli(1/2)"


@pytest.mark.parametrize(
    ("predictor", "law", "cost"),
    [
        ("0", f"{COIN}; y = x/10^15", "zero_one"),
        ("x/10^15", f"{COIN}; y = 0", "zero_one"),
        ("0", "x ~ Uniform(0, 1); y ~ {0: 1/2, 1/10^40: 1/2}", "zero_one"),
        ("x/10 + 1/5", f"{COIN}; y = 3/10", "zero_one"),
        ("10^7*x/3 + 10^7/7", f"{COIN}; y = 10^8/21", "zero_one"),
        ("sin(pi*x)", f"{COIN}; y = 0", "zero_one"),
        ("0", f"{COIN}; z ~ Bernoulli(1/2); y = x/10 + z/5 - 3/10", "zero_one"),
        ("0", f"{COIN}; z ~ Bernoulli(1/2); y ~ {{x/10 + z/5 - 3/10: 1/2, 1: 1/2}}", "zero_one"),
        ("0", f"{COIN}; z ~ Bernoulli(1/2); y = indicator(x/10 + z/5 > 3/10)", "squared"),
        ("indicator(x/49 >= 1)", "x ~ {49: 1/2, 0: 1/2}; y = 1", "squared"),
        ("floor(x/49)", "x ~ {49: 1/2, 0: 1/2}; y = 1", "squared"),
        ("0", f"{COIN}; y = x/10^15", sb.Cost.table({(0, 0): 0, (0, sp.Rational(1, 10**15)): 1})),
    ],
)
def test_the_simulated_enclosure_holds_the_exact_cost(predictor, law, cost):
    exact = sb.expected_cost(predictor, law, cost=cost, method="exact")
    simulated = sb.expected_cost(predictor, law, cost=cost, method="monte-carlo", draws=20_000)
    assert simulated.lower <= exact.value <= simulated.upper
    assert simulated.upper - simulated.lower < 0.1


@pytest.mark.slow
def test_ties_count_among_more_outcomes_than_can_be_listed():
    votes = " + ".join(f"x{j}/10" for j in range(1, 21))
    law = f"x ~ Bernoulli(1/2)^20; y = indicator({votes} >= 1)"
    simulated = sb.expected_cost("0", law, method="monte-carlo", draws=20_000)
    assert simulated.lower <= sum(sp.binomial(20, k) for k in range(10, 21)) / 2**20 <= simulated.upper


@pytest.mark.parametrize("label", ["1 + x/10^20", "1 + exp(-800*x)"])
def test_labels_that_floats_cannot_tell_apart_are_refused(label):
    with pytest.raises(UnsupportedError, match="too close"):
        sb.expected_cost("1", f"{COIN}; y = {label}", method="monte-carlo", draws=100)


@pytest.mark.parametrize("seed", range(4))
def test_one_draw_at_an_end_of_the_range_gives_an_interval(seed):
    law, options = "x ~ Uniform(0, 1); y ~ Bernoulli(x)", {"draws": 1, "delta": 0.99, "rng": seed}
    found = sb.expected_cost("x >= 1/2", law, cost="zero_one", method="monte-carlo", **options)
    assert found.kind == "enclosure"
    assert 0 <= found.lower < found.upper <= 1
