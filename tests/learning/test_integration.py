"""Expectations against scipy's quadrature of plain Python functions."""

import math
import random
from itertools import pairwise, product

import numpy as np
import pytest
import sympy as sp
from scipy import integrate, stats

import symbound as sb
from symbound.errors import UnsupportedError
from tests.seeding import seeds


def mean(formula, laws, **options):
    """E[formula], as the cost "f" of the predictor."""
    laws = laws if "y" in laws else laws + "; y = 0"
    return sb.expected_cost(formula, laws, cost="f", **options)


def holds(result, truth, slack=1e-7):
    slack *= 1 + abs(truth)
    return float(result.lower) - slack <= truth <= float(result.upper) + slack


def random_law(rng):
    a, b = rng.randint(-2, 2), rng.randint(1, 3)
    return rng.choice(
        [
            (f"Uniform({a}, {a + b})", lambda t: 1 / b, a, a + b),
            (
                f"Normal({a}, {b}/2)",
                lambda t: math.exp(-2 * ((t - a) / b) ** 2) / b * math.sqrt(2 / math.pi),
                a - 6 * b,
                a + 6 * b,
            ),
            (f"Exponential({b})", lambda t: b * math.exp(-b * t), 0, 60 / b),
        ]
    )


def random_formula(rng, depth):
    a, b = rng.choice([-2, -1, 1, 2, 3]), rng.randint(-2, 2)
    if depth == 0:
        return rng.choice(
            [
                (f"({a}*x + {b})", lambda t: a * t + b),
                (f"({a}*x + {b})", lambda t: a * t + b),
                (f"(x^2/{a} + {b}*x - 1)", lambda t: t * t / a + b * t - 1),
                (f"sin({a}*x + {b})", lambda t: math.sin(a * t + b)),
                (f"(cos({a}*x) - 1/2)", lambda t: math.cos(a * t) - 0.5),
                (f"(exp(-x^2/{abs(a)}) - 1/3)", lambda t: math.exp(-t * t / abs(a)) - 1 / 3),
                (f"(sigmoid({a}*x + {b}) - 1/4)", lambda t: 1 / (1 + math.exp(-a * t - b)) - 0.25),
                (f"(exp(x/{4 * a}) - 1)", lambda t: math.exp(t / (4 * a)) - 1),
                (f"tanh(x - {b})", lambda t: math.tanh(t - b)),
                ("(log(1 + abs(x)) - 1)", lambda t: math.log(1 + abs(t)) - 1),
                (f"(sqrt(abs(x - {b})) - 1)", lambda t: math.sqrt(abs(t - b)) - 1),
            ]
        )
    (u, f), (v, g) = random_formula(rng, depth - 1), random_formula(rng, 0)
    return rng.choice(
        [
            (f"abs({u})", lambda t: abs(f(t))),
            (f"max({u}, {v})", lambda t: max(f(t), g(t))),
            (f"min({u}, {b})", lambda t: min(f(t), b)),
            (f"({u}*{v})", lambda t: f(t) * g(t)),
            (f"({u} - {v})", lambda t: f(t) - g(t)),
            (f"(sign({v})*{u})", lambda t: f(t) * (1 if g(t) >= 0 else -1)),
            (f"(indicator({v} < 0 or x > {b})*{u})", lambda t: f(t) * (g(t) < 0 or t > b)),
        ]
    )


@pytest.mark.filterwarnings("ignore::scipy.integrate.IntegrationWarning")
@pytest.mark.parametrize("seed", seeds(24))
def test_random_formulas_match_quadrature(seed):
    rng = random.Random(seed)
    (law, density, low, high), (text, function) = random_law(rng), random_formula(rng, rng.randint(1, 2))
    edges = pairwise(np.linspace(low, high, 62))
    truth = sum(integrate.quad(lambda t: function(t) * density(t), a, b, epsabs=1e-10)[0] for a, b in edges)
    assert holds(mean(text, f"x ~ {law}", method="enclosure"), truth, 2e-5), (text, law)


@pytest.mark.parametrize(
    ("formula", "laws", "truth"),
    [
        ("abs(sin(10*x))", "x ~ Uniform(0, 1)", (7 + math.cos(10)) / 10),
        ("abs(x1 - x2)", "x ~ Uniform(0, 1)^2", 1 / 3),
        ("abs(x1 + x2 + x3 - 3/2)", "x ~ Uniform(0, 1)^3", 13 / 32),
        ("abs(x1 - 2*x2)", "x ~ Normal(0, 1)^2", math.sqrt(10 / math.pi)),
        ("x1*indicator(x1 + x2 > 0)", "x ~ Normal(0, 1)^2", 1 / math.sqrt(4 * math.pi)),
        ("indicator(x2 > 1)", "x1 ~ Normal(1, 3); x2 ~ Normal(2*x1, 8)", stats.norm.sf(1, 2, 10)),
        ("max(x1, x2)", "x ~ Exponential(2)^2", 3 / 4),
        ("abs(x2 - x1/2)", "x1 ~ Uniform(1, 2); x2 ~ Uniform(0, x1)", 3 / 8),
        ("(x*sin(x))^2", "x ~ Normal(0, 1)", (1 + 3 * math.exp(-2)) / 2),
        ("(x1 - 1/4)/sqrt(x2)", "x ~ Uniform(0, 1)^2", 1 / 2),
        ("exp(x1)*cos(x2)", "x ~ Normal(0, 1)^2", 1),
        ("x*log(x)", "x ~ Uniform(0, 1)", -1 / 4),
        ("sigmoid(x)", "x ~ Uniform(0, 1)", math.log((1 + math.e) / 2)),
        ("abs(x)", "x ~ 0.5*Uniform(-2, 0) + 0.5*Exponential(2)", 3 / 4),
        ("x^2", "x ~ Uniform{1..1000000}", (10**6 + 1) * (2 * 10**6 + 1) / 6),
        ("sum(x)^2", "x ~ Uniform(-1, 1)^12", 4),
    ],
)
def test_closed_forms(formula, laws, truth):
    result = mean(formula, laws)
    assert result.kind == "exact"
    assert float(result) == pytest.approx(truth, rel=1e-12)


@pytest.mark.slow
def test_nested_kinks():
    nested = "relu(2*" * 9 + "x" + " - 1)" * 9  # which is relu(512x - 511)
    assert mean(nested, "x ~ Uniform(0, 1)").value == sp.Rational(1, 1024)


@pytest.mark.slow
def test_open_comparisons_become_cases():
    cases = mean("max(0, a*x + b)", "x ~ Uniform(0, 1)").value
    for a, b in product([-2, 0, 1], [-1, -0.5, 0, 0.5, 3]):
        value = cases.subs(
            {symbol: sp.Rational({"a": a, "b": b}[symbol.name]) for symbol in cases.free_symbols}
        )
        truth = np.maximum(0, a * np.linspace(0.0005, 0.9995, 1000) + b).mean()
        assert float(value) == pytest.approx(truth, abs=1e-6)


@pytest.mark.parametrize(
    ("formula", "laws", "truth"),
    [
        ("indicator(x1^2 + x2^2 < 1)", "x ~ Uniform(0, 1)^2", math.pi / 4),
        ("floor(x)", "x ~ Exponential(1)", 1 / (math.e - 1)),
        ("exp(9*x)*(tanh(x)^2 + 1/cosh(x)^2)", "x ~ Normal(0, 1)", math.exp(81 / 2)),  # the mass is far out
    ],
)
def test_enclosures_are_narrow(formula, laws, truth):
    result = mean(formula, laws)
    assert (result.kind, result.confidence) == ("enclosure", 1)
    assert holds(result, truth, 1e-14)
    assert result.upper - result.lower < 1e-6 * truth


@pytest.mark.parametrize(
    ("formula", "laws"),
    [
        ("exp(x)", "x ~ Exponential(1)"),
        ("1/x^2", "x ~ Uniform(-1, 1)"),
        ("1/x", "x ~ Uniform(0, 1)"),
        ("exp(x^2)", "x ~ Normal(0, 1)"),
        # Averaged over the symmetric variable first, each of these gives 0.
        ("x1/x2", "x ~ Normal(0, 1)^2"),
        ("x1/x2", "x1 ~ Uniform{-1, 1}; x2 ~ Uniform(0, 1)"),
        ("x1*exp(x2)", "x1 ~ Uniform(-1, 1); x2 ~ Exponential(1)"),
        ("x", "u ~ Uniform(0, 1); x ~ Normal(0, 1/u)"),
    ],
)
def test_an_infinite_mean_gets_no_number(formula, laws):
    with pytest.raises(UnsupportedError, match="may be infinite"):
        mean(formula, laws)


def test_simulation_says_what_it_guarantees():
    laws = "x ~ Normal(0, 1)^2"
    bounded = mean("indicator(x1 > 1)", laws, method="monte-carlo", draws=20_000, delta=0.01)
    assert (bounded.kind, bounded.confidence) == ("enclosure", sp.Rational(99, 100))
    assert holds(bounded, stats.norm.sf(1))
    assert float(bounded.upper - bounded.lower) == pytest.approx(
        2 * math.sqrt(math.log(200) / 40_000), rel=0.02
    )
    unbounded = mean("x1^2", laws, method="monte-carlo", draws=20_000)
    assert (unbounded.kind, unbounded.lower, unbounded.upper) == ("estimate", -sp.oo, sp.oo)
    assert float(unbounded) == pytest.approx(1, abs=0.05)


def test_the_standard_error_survives_a_large_mean():
    result = mean("x + 10^9", "x ~ Normal(0, 1)", method="monte-carlo", draws=10_000)
    assert "standard error is about 0.01." in " ".join(result.to_text().split())


def test_a_forced_method_that_cannot_apply_is_refused():
    with pytest.raises(UnsupportedError, match="Leave out method"):
        mean("tanh(x)^2", "x ~ Normal(0, 1)", method="exact")
    with pytest.raises(UnsupportedError, match="give a a value"):
        mean("tanh(a*x)^2", "x ~ Normal(0, 1)")
