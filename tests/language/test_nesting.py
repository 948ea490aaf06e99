"""Deeply nested formulas are answered or refused. Each of these once took minutes, or never ended."""

import copy
import itertools
import math
import pickle
import random

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.seeding import seeds

LAYERS = {
    "abs(2*{} - 1)": lambda t, w, x: abs(2 * t - 1),
    "abs(x - w*{})": lambda t, w, x: abs(x - w * t),
    "relu(2*{} - 1/4)": lambda t, w, x: np.maximum(0, 2 * t - 1 / 4),
    "relu(w*{} + x)": lambda t, w, x: np.maximum(0, w * t + x),
    "min(x + 1 - {}, w)": lambda t, w, x: np.minimum(x + 1 - t, w),
    "sigmoid({})": lambda t, w, x: 1 / (1 + np.exp(-t)),
    "tanh(w*{} + 1)": lambda t, w, x: np.tanh(w * t + 1),
    "exp(-abs({}))": lambda t, w, x: np.exp(-abs(t)),
    "log(1 + 2*abs({}))": lambda t, w, x: np.log(1 + 2 * abs(t)),
    "sqrt(1 + abs({})/2)": lambda t, w, x: np.sqrt(1 + abs(t) / 2),
    "sign({} + x - 7*w)": lambda t, w, x: np.where(t + x - 7 * w >= 0, 1, -1),
}
WHERE = "w in [-1/2, 1/2]"


def nested(layers, text="w*x"):
    for layer in layers:
        text = layer.format(text)
    return text


def on_a_grid(layers):
    """The complexity on the points 1 and 2, from below."""
    w, x = np.linspace(-0.5, 0.5, 20_001)[:, None], np.array([1, 2])
    t = w * x
    for layer in layers:
        t = LAYERS[layer](t, w, x)
    return np.mean([(t @ signs).max() / 2 for signs in itertools.product((-1, 1), repeat=2)])


def complexity(layers):
    return sb.empirical_rademacher(sb.HypothesisClass(nested(layers), WHERE), [1, 2], tol=1e-3, atol=1e-4)


@pytest.mark.parametrize(
    ("layer", "depth"),
    [("abs(x - w*{})", 16), ("relu(w*{} + x)", 12), ("sigmoid({})", 12), ("tanh(w*{} + 1)", 12)],
)
def test_a_deep_formula_is_answered(layer, depth):
    result = complexity([layer] * depth)
    assert float(result.value) == pytest.approx(on_a_grid([layer] * depth), rel=2e-3, abs=2e-4)
    for twin in (pickle.loads(pickle.dumps(result)), copy.copy(result)):
        assert twin.derivation == result.derivation


@pytest.mark.parametrize("seed", seeds(2))
def test_a_mixed_nest_is_answered_or_refused(seed):
    chance = random.Random(seed)
    layers = chance.choices(list(LAYERS), k=chance.choice([8, 10, 12, 25]))
    try:
        result = complexity(layers)
    except sb.SymboundError as error:
        assert "too large" in str(error)
    else:
        assert float(result.lower) - 0.05 <= on_a_grid(layers) <= float(result.upper) + 1e-9


@pytest.mark.parametrize(
    "layer", ["sigmoid({})", "relu(1 - {})", "sin(2*{})", "(1/2)^({})", "(1 + x*{})^0.5"]
)
def test_a_thirteenth_layer_is_refused(layer):
    sb.HypothesisClass(nested([layer] * 12), WHERE)
    with pytest.raises(sb.SymboundError, match="12 layers"):
        sb.HypothesisClass(nested([layer] * 13), WHERE)


@pytest.mark.parametrize(("name", "function"), [("sin", math.sin), ("relu", abs), ("sqrt", math.sqrt)])
def test_functions_with_no_weights_are_no_layers(name, function):
    expected = 2
    for _ in range(38):
        expected = function(expected)
    found = sb.supremum(sb.HypothesisClass(nested([name + "({})"] * 38, "x")), [2], [1])
    assert float(found) == pytest.approx(expected)


def test_horners_form_at_an_irrational_point():
    found = sb.supremum(sb.HypothesisClass(nested(["(1 + x*{})"] * 30, "1")), ["pi"], [1])
    assert sp.expand(found.value) == sum(sp.pi**k for k in range(31))


def test_a_vote_of_stumps():
    weights, points = [3, -5, 2, 7, -1, 4, -6, 1], list(range(-1, 9))
    vote = " + ".join(f"({a})*sign(x - {k})" for k, a in enumerate(weights))
    wrong = sum(sum(a if x >= k else -a for k, a in enumerate(weights)) < 0 for x in points)
    found = sb.empirical_cost(f"sign({vote})", sb.Sample(points, y=[1] * 10), cost="zero_one")
    assert found.value == sp.Rational(wrong, 10)


@pytest.mark.slow
@pytest.mark.parametrize(
    "formula",
    [
        nested([f"sign({{}} + x - {k}*w)" for k in range(1, 39)]),
        "sign(" + " + ".join(f"sign(x - {k}*w)" for k in range(1, 21)) + ")",
    ],
    ids=["deep", "wide"],
)
def test_too_many_inner_signs_are_refused(formula):
    with pytest.raises(sb.SymboundError, match="comparisons"):
        sb.empirical_rademacher(sb.HypothesisClass(formula, WHERE), [1, 2])


def test_a_constant_under_a_root_of_huge_degree():
    F = sb.HypothesisClass("w*x", "w in [-B, B]", constants="B^0.1234567891 > 1")
    assert str(sb.empirical_rademacher(F, ["1", "B"]).value.free_symbols) == "{B}"


@pytest.mark.slow
def test_other_questions_answer_for_twelve_layers():
    layers = ["sigmoid({})"] * 12
    bound = sb.rademacher_bound(sb.HypothesisClass(nested(layers), WHERE), [1, 2])
    assert on_a_grid(layers) <= float(bound) < 1
    t = x = (np.arange(2000) + 0.5) / 2000
    for _ in layers:
        t = 1 / (1 + np.exp(-t))
    cost = sb.expected_cost(nested(layers, "x"), "x ~ Uniform(0, 1); y = x", cost="squared")
    assert float(cost) == pytest.approx(np.mean((t - x) ** 2), rel=1e-4)


@pytest.mark.slow
def test_labelings_of_nested_sines():
    t = np.linspace(-0.5, 0.5, 20_001)[:, None] * np.array([1, 2])
    for _ in range(12):
        t = np.sin(2 * t)
    found = sb.labelings(sb.HypothesisClass(nested(["sin(2*{})"] * 12) + " >= 1/3", WHERE), [1, 2])
    assert found.lower <= len(np.unique(t >= 1 / 3, axis=0)) <= found.upper
