"""The formulas on the way to an expected complexity have the values that their steps give them."""

import math

import numpy as np
import pytest
from scipy import integrate, special

import symbound as sb
from tests.chains.interpreter import World, kind, nodes

H = sb.HypothesisClass


class Reader(World):
    def __init__(self, n, **constants):
        super().__init__(np.zeros((n, 1)), None, constants, {})

    def _Call(self, node, local):
        assert node.args[0].args[0].name == "erf"
        return special.erf(self.value(node.args[1], local))

    def _Infinity(self, node, local):
        return math.inf

    def _Integral(self, node, local):
        body, variable, *ends = node.args
        return integrate.quad(lambda t: self.value(body, {**local, variable.name: t}), *map(float, ends))[0]


def cited(result, lemma):
    return next(step for step in result.derivation if step.lemma.name == lemma)


def formulas(step):
    return [node for part in step.reason if not isinstance(part, str) for node in nodes(part)]


def ball(p):
    return H("dot(w, x)", f"w in R^d; norm(w, {p}) <= 1")


@pytest.mark.parametrize("law", ["x ~ Normal(0, 2)^3", "x1, x2 ~ Normal(0, 1); x3 ~ Normal(0, 3)"])
def test_the_integral_for_the_largest_coordinate(law):
    result = sb.expected_rademacher(ball(1), law, 4)
    (integral,) = (node for node in nodes(cited(result, "normal-maximum").right) if kind(node) == "Integral")
    assert Reader(4).number(integral) / math.sqrt(4) == pytest.approx(float(result))


def test_the_mean_distance_of_a_normal_variable():
    result = sb.expected_rademacher(H("w*x", "w in [-1, 1]"), "x ~ Normal(0, 3)", 4)
    *_, factor = (part for part in cited(result, "normal-sum").reason if kind(part) == "Root")
    assert Reader(4).number(factor) * 3 / math.sqrt(4) == pytest.approx(float(result))


def test_the_mean_of_the_signed_sums_given_the_signs():
    """With 4 positive signs among 5, the signs add up to 3."""
    step = cited(sb.expected_rademacher(ball(2), "x ~ Normal(1, 2)^2", 5), "normal-length")
    mean = next(
        node for node in formulas(step) if kind(node) == "Over" and "mu" in map(str, node.free_symbols)
    )
    assert Reader(5, k=4.0, mu=7.0).number(mean) == pytest.approx(3 * 7 / math.sqrt(5))


def test_the_multiple_of_the_irwin_hall_mean():
    """For two points T has the density t on [0, 1], so E max(1 - T, 0) = 1/6."""
    result = sb.expected_rademacher(H("w*x", "w in [-1, 1]"), "x ~ Uniform(-3, 3)", 2)
    step = cited(result, "irwin-hall")
    found = (node for node in formulas(step) if kind(node) == "Product")
    factor, _ = next(node.args for node in found if kind(node.args[-1]) == "Expectation")
    assert Reader(2).number(factor) / 6 / 2 == pytest.approx(float(result))
