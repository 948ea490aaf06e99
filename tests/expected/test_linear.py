"""Linear classes under continuous distributions, against simulation and quadrature."""

from math import erf, gamma, pi, sqrt

import numpy as np
import pytest
import sympy as sp
from scipy import integrate, special

import symbound as sb
from symbound.errors import UnsupportedError
from tests.expected.brute import CONVENTIONS, simulated

H = sb.HypothesisClass
SCALES = H("w*x", "w in [-1, 1]")


def ball(p):
    return H("dot(w, x)", f"w in R^d; norm(w, {p}) <= 1")


def at(value, **numbers):
    return float(value.subs({symbol: numbers[symbol.name] for symbol in value.free_symbols}).doit())


SCALARS = {
    "x ~ Normal(0, 2)": ("normal-sum", lambda g, s: g.normal(0, 2, s)),
    "z ~ Normal(0, 3); x ~ Normal(z, 4)": ("normal-sum", lambda g, s: g.normal(g.normal(0, 3, s), 4)),
    "x ~ Normal(-2, 1)": ("folded-normal", lambda g, s: g.normal(-2, 1, s)),
    "z ~ Uniform{-3, 3}; x ~ Normal(z, 1)": ("folded-normal", lambda g, s: g.normal(g.choice([-3, 3], s))),
    "x ~ Uniform(-2, 2)": ("irwin-hall", lambda g, s: g.uniform(-2, 2, s)),
    "x ~ Uniform(-3, 0)": ("irwin-hall", lambda g, s: g.uniform(-3, 0, s)),
    "x ~ Uniform(1, 2)": ("irwin-hall", lambda g, s: g.uniform(1, 2, s)),
    "z ~ Uniform(0, 1); x = 1 - 5*z": ("irwin-hall", lambda g, s: g.uniform(-4, 1, s)),
    "x ~ Exponential(2)": ("laplace-sum", lambda g, s: g.exponential(0.5, s)),
    "z ~ Normal(1, 1); x = 2*sign(z)": ("walk-abs", lambda g, s: 2 * np.sign(g.normal(1, 1, s))),
}


@pytest.mark.parametrize("law", SCALARS)
def test_one_signed_sum(law):
    lemma, draw = SCALARS[law]
    result = sb.expected_rademacher(SCALES, law, 5, method="exact")
    mean, error = simulated(lambda x, signs: abs((signs * x).sum(axis=1)), draw, 5)
    assert lemma in {step.lemma.name for step in result.derivation}
    assert float(result) == pytest.approx(mean, abs=error)
    general = sb.expected_rademacher(SCALES, law, "n")
    assert at(general.value, n=5) == pytest.approx(float(result), rel=1e-12)
    large = sb.expected_rademacher(SCALES, law, 100)
    assert at(general.asymptotic, n=100) == pytest.approx(float(large), rel=0.005)


@pytest.mark.slow
def test_uniform_ends_may_be_symbols():
    value = sb.expected_rademacher(SCALES, "x ~ Uniform(a, b)", 2).value
    for a, b in [(1, 2), (-1, 3), (-3, -1)]:
        x = a + (b - a) * (np.arange(1000) + 0.5) / 1000
        truth = (abs(x[:, None] + x) + abs(x[:, None] - x)).mean() / 4
        assert at(value, a=a, b=b) == pytest.approx(truth, abs=1e-5)


def test_a_constant_may_have_the_name_of_a_helper():
    value = sb.expected_rademacher(SCALES, "x ~ Normal(t, 1 + t^2)", 3).value
    assert at(value, t=2) == pytest.approx(float(sb.expected_rademacher(SCALES, "x ~ Normal(2, 5)", 3)))


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_a_box_that_is_off_centre(convention):
    def supremum(x, signs):
        v = (signs * x).sum(axis=1)
        return abs(signs.sum(axis=1)) + np.maximum(v, 3 * v)

    box = H("a + b*x", "a in [-1, 1]; b in [1, 3]")
    result = sb.expected_rademacher(box, "x ~ Uniform(0, 2)", 4, convention=convention, method="exact")
    mean, error = simulated(supremum, lambda g, s: g.uniform(0, 2, s), 4, convention)
    assert float(result) == pytest.approx(mean, abs=error)


def test_a_symbolic_dimension():
    value = sb.expected_rademacher(ball(2), "x ~ Normal(0, s)^d", "n").value
    assert at(value, s=3, d=4, n=7) == pytest.approx(3 * sqrt(2 / 7) * gamma(2.5) / gamma(2))
    cube = sb.expected_rademacher(H("dot(w, x)", "w in [-B, B]^d"), "x ~ Uniform(0, 1)^d", 2).value
    assert at(cube, B=5, d=4) == pytest.approx(5 * 4 / 3)  # each coordinate adds E max(x, x')/2


def chained(g, s, mean=0):
    first = g.normal(mean, 1, s)
    return np.stack([first, g.normal(first, 2)])


@pytest.mark.parametrize(
    ("p", "law", "draw", "kind", "lemma"),
    [
        (2, "x ~ Normal(0, 2)^3", lambda g, s: g.normal(0, 2, (3, *s)), "exact", "chi-mean"),
        (
            2,
            "u, v ~ Normal(0, 1); x1 = u + v; x2 = u - v",
            lambda g, s: g.normal(0, 2**0.5, (2, *s)),
            "exact",
            "chi-mean",
        ),
        (2, "x ~ Normal(1, 2)^3", lambda g, s: g.normal(1, 2, (3, *s)), "enclosure", "normal-length"),
        (2, "x1 ~ Normal(0, 1); x2 ~ Normal(x1, 2)", chained, "enclosure", "normal-length"),
        (
            2,
            "x1 ~ Normal(2, 1); x2 ~ Normal(x1, 2)",
            lambda g, s: chained(g, s, 2),
            "enclosure",
            "normal-length",
        ),
        (
            2,
            "x1 ~ Normal(0, 1); x2 = 1",
            lambda g, s: np.stack([g.normal(0, 1, s), np.ones(s)]),
            "enclosure",
            "normal-length",
        ),
        (
            1,
            "x1 ~ Normal(0, 1); x2 ~ Normal(0, 3)",
            lambda g, s: g.normal(0, [[[1]], [[3]]], (2, *s)),
            "exact",
            "normal-maximum",
        ),
        (1, "x ~ Normal(0, 2)^4", lambda g, s: g.normal(0, 2, (4, *s)), "enclosure", "normal-maximum"),
        (1, "x1 ~ Normal(0, 1); x2 ~ Normal(x1, 2)", chained, "estimate", "simulated-mean"),
        (
            2,
            "z ~ Uniform{-2, 2}; x ~ Normal(z, 1)^2",
            lambda g, s: g.normal(g.choice([-2, 2], s), 1, (2, *s)),
            "estimate",
            "simulated-mean",
        ),
    ],
)
def test_balls_under_normal_inputs(p, law, draw, kind, lemma):
    def supremum(x, signs):
        return np.linalg.norm((signs * x).sum(axis=2), {1: np.inf, 2: 2}[p], axis=0)

    result = sb.expected_rademacher(ball(p), law, 4, draws=40_000)
    mean, error = simulated(supremum, draw, 4)
    assert result.kind == kind
    assert lemma in {step.lemma.name for step in result.derivation}
    assert float(result) == pytest.approx(mean, abs=error * (2 if kind == "estimate" else 1))
    if kind != "exact":
        with pytest.raises(UnsupportedError):
            sb.expected_rademacher(ball(p), law, 4, method="exact")


def holds(result, truth, **numbers):
    low, high = at(result.lower, **numbers), at(result.upper, **numbers)
    return result.confidence == 1 and low - 1e-13 <= truth <= high + 1e-13 and high - low < 1e-7 * truth


@pytest.mark.slow
def test_the_integrals_are_certified_and_narrow():
    ellipse = sb.expected_rademacher(ball(2), "x1 ~ Normal(0, 2*s); x2 ~ Normal(0, s)", "n")
    assert holds(ellipse, 3 * 2 * sqrt(2 / pi) * special.ellipe(3 / 4) / sqrt(5), s=3, n=5)
    largest, _ = integrate.quad(lambda t: 1 - erf(t / sqrt(2)) ** 5, 0, 15, epsabs=1e-13)
    assert holds(sb.expected_rademacher(ball(1), "x ~ Normal(0, 1)^5", 9), largest / 3)
    centres = 2 * np.arange(201) - 200
    folded = sqrt(400 / pi) * np.exp(-(centres**2) / 400) + centres * special.erf(centres / 20)
    truth = special.binom(200, np.arange(201)) @ folded / 2.0**200 / 200
    assert holds(sb.expected_rademacher(SCALES, "x ~ Normal(1, 1)", 200), truth)


@pytest.mark.parametrize(("law", "square"), [("x ~ Normal(0, s)", 9), ("x ~ Exponential(1/s)", 18)])
def test_a_huge_size_follows_the_central_limit(law, square):
    result = sb.expected_rademacher(H("a + b*x", "a, b in [-1, 1]"), law, 10**12)
    assert holds(result, sqrt(2 / pi / 10**12) * (1 + sqrt(square)), s=3)


def test_only_a_label_of_plus_or_minus_one_is_absorbed_by_the_signs():
    margins, law = H("y*dot(w, x)", "w in R^d; norm(w, 2) <= 1"), "x ~ Normal(0, 1)^2; y = "

    def supremum(x, signs):
        return np.linalg.norm((signs * np.sign(x[0]) * x).sum(axis=2), axis=0)

    mean, error = simulated(supremum, lambda g, s: g.normal(0, 1, (2, *s)), 3)
    assert float(sb.expected_rademacher(margins, law + "sign(x1)", 3, method="exact")) == pytest.approx(
        mean, abs=error
    )
    with pytest.raises(UnsupportedError):
        sb.expected_rademacher(margins, law + "sign(x1) + 1", 3, method="exact")


@pytest.mark.parametrize(
    ("formula", "where", "law", "value"),
    [
        ("w*x", "w in R", "x ~ Normal(0, 1)", sp.oo),
        ("dot(w, x)", "w in R^d", "x ~ Uniform(0, 1)^d", sp.oo),
        ("w*x", "w >= 0", "x ~ Bernoulli(0.01)", sp.oo),
        ("w*relu(x - 9)", "w >= 0", "x ~ Normal(0, 1)", sp.oo),
        ("w*relu(x - 9)", "w >= 0", "x ~ Uniform(0, 9)", 0),
        ("w*x", "w in R", "x = 0", 0),
    ],
)
def test_an_unbounded_class_is_infinite_if_it_can_ever_move(formula, where, law, value):
    result = sb.expected_rademacher(H(formula, where), law, 3, draws=2)
    assert (result.kind, result.value) == ("exact", value)
