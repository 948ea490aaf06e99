"""Classifiers on the line under continuous distributions."""

from fractions import Fraction
from itertools import pairwise, product
from math import comb, pi, sqrt

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.errors import UnsupportedError
from tests.expected.brute import CONVENTIONS, best_threshold, over_signs, simulated

H = sb.HypothesisClass
THRESHOLDS = H("x >= t", "t in R")


def labelings(n, changes, outputs=(-1, 1)):
    """Those that begin low and change at most changes[0] times, or high and at most changes[1] times."""
    return [
        tuple(outputs[bit] for bit in bits)
        for bits in product((0, 1), repeat=n)
        if sum(a != b for a, b in pairwise(bits)) <= changes[bits[0]]
    ]


@pytest.mark.parametrize("convention", CONVENTIONS[:2])
@pytest.mark.parametrize(
    ("formula", "where", "changes", "lemma"),
    [
        ("x >= t", "t in R", (1, 0), "walk-max"),
        ("x^3 < t", "t in R", (0, 1), "walk-max"),
        ("s*sign(x - t)", "t in R; s in {-1, 1}", (1, 1), "walk-in-a-strip"),
        ("sign(w*x + b)", "w, b in [-1, 1]", (1, 1), "walk-in-a-strip"),
        ("a <= x <= b", "a, b in R", (2, 1), "held-walk"),
        ("abs(x - c) <= r", "c in R; r > 0", (2, 1), "held-walk"),
        ("(x - c)^2 > r^2", "c, r in R", (1, 2), "held-walk"),
        ("a + b*x + c*x^2 >= 0", "a, b, c in R", (2, 2), "best-changes"),
        ("a <= x <= b or x >= c", "a, b, c in R", (3, 2), "best-changes"),
    ],
)
def test_only_the_order_matters(formula, where, changes, lemma, convention):
    result = sb.expected_rademacher(H(formula, where), "x ~ Exponential(r)", 6, convention=convention)
    assert (result.kind, result.value) == ("exact", over_signs(labelings(6, changes), convention))
    names = {step.lemma.name for step in result.derivation}
    assert "order-only" in names
    assert lemma in names or convention != "standard"


def test_outputs_losses_and_the_doubled_convention_scale_it():
    law = "x ~ 0.3*Normal(0, 1) + 0.7*Uniform(2, 3); y ~ {-1: 0.2, 1: 0.8}"
    plain = over_signs(labelings(5, (1, 0)))
    recoded = H("x >= t", "t in R", outputs=(2, 7))
    assert sb.expected_rademacher(recoded, law, 5).value == over_signs(labelings(5, (1, 0), (2, 7)))
    assert sb.expected_rademacher(THRESHOLDS.loss_class("zero_one"), law, 5).value == plain / 2
    assert sb.expected_rademacher(THRESHOLDS.hull(), law, 5).value == plain
    doubled = sb.expected_rademacher(THRESHOLDS, law, 5, convention=CONVENTIONS[2])
    assert doubled.value == over_signs(labelings(5, (1, 0)), CONVENTIONS[2])


def test_thresholds_for_a_hundred_points_and_in_a_symbolic_size():
    truth = Fraction(201 * comb(100, 50) - 2**100, 100 * 2**100)
    assert sb.expected_rademacher(THRESHOLDS, "x ~ Normal(0, 1)", 100, method="exact").value == truth
    m = sp.Symbol("m", integer=True, positive=True)
    result = sb.expected_rademacher(THRESHOLDS, "x ~ Uniform(0, 1)", m, method="exact")
    assert result.value.subs(m, 100) == truth
    assert float((result.value / result.asymptotic).subs(m, 4000)) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("n", [10**6, 10**12])
def test_a_huge_size_is_enclosed_or_refused(n):
    result = sb.expected_rademacher(THRESHOLDS, "x ~ Normal(0, 1)", n)
    assert (result.kind, result.confidence) == ("enclosure", 1)
    walk = sqrt(2 * n / pi) * (1 - 1 / (4 * n))  # Stirling's series
    assert float(result) == pytest.approx((walk * (2 + 1 / n) - 1) / n, rel=1e-11)
    for hypotheses in (THRESHOLDS, H("a <= x <= b", "a, b in R")):
        with pytest.raises(UnsupportedError, match="Leave out method"):
            sb.expected_rademacher(hypotheses, "x ~ Normal(0, 1)", n, method="exact")


@pytest.mark.parametrize(
    ("where", "ends", "law", "draw"),
    [
        ("t in [0, 1]", (0, 1), "x ~ Normal(1, 2)", lambda g, s: g.normal(1, 2, s)),
        ("t >= 1", (1, np.inf), "x ~ Exponential(2)", lambda g, s: g.exponential(0.5, s)),
        ("t <= 0", (-np.inf, 0), "z ~ Uniform(0, 1); x = 1 - 3*z", lambda g, s: g.uniform(-2, 1, s)),
        ("t in [5, 6]", (5, 6), "x ~ Uniform(0, 1)", lambda g, s: g.random(s)),
        (
            "t in [0, 2]",
            (0, 2),
            "x ~ 0.5*Uniform(0, 1) + 0.5*Uniform(2, 3)",
            lambda g, s: g.random(s) + g.choice([0, 2], s),
        ),
    ],
)
def test_a_threshold_that_does_not_cover_the_support(where, ends, law, draw):
    mean, error = simulated(best_threshold(*ends), draw, 4)
    result = sb.expected_rademacher(H("x >= t", where), law, 4, method="exact")
    assert result.derivation[1].lemma.name == "threshold-window"
    assert float(result) == pytest.approx(mean, abs=error)
    formula = sb.expected_rademacher(H("x >= t", where), law, "n").value
    at_four = formula.subs(sp.Symbol("n", integer=True, positive=True), 4).doit()
    assert float(at_four) == pytest.approx(float(result))


@pytest.mark.parametrize(
    ("formula", "where", "law"),
    [
        ("x >= t", "t in R", "x ~ 0.5*Uniform(0, 1) + 0.5*{0: 1}"),
        ("x >= t", "t in R", "z ~ Normal(0, 1); x = max(z, 0)"),
        ("x >= t", "t in R", "z ~ Uniform(-1, 1); x = z + abs(z)"),
        ("x >= t", "t in R", "z ~ Normal(0, 1); b ~ Bernoulli(0.5); x = b*z"),
        ("x >= t", "t in R", "z ~ Normal(0, 1); x = c*z"),
        ("floor(x) >= t", "t in R", "x ~ Normal(0, 1)"),
        ("x >= t", "t in {0, 1, 2}", "x ~ Normal(0, 1)"),
        ("a <= x <= b", "a, b in [0, 1]", "x ~ Uniform(0, 2)"),
        ("a <= x <= a + 0.1", "a in R", "x ~ Uniform(0, 1)"),
        ("abs(x - c) <= r", "c in R; r in [0, 0.1]", "x ~ Uniform(0, 1)"),
        ("abs(x - c) <= r", "c in [0, 0.1]; r > 0", "x ~ Uniform(0, 1)"),
        ("w*x + b >= 0", "w in [1, 2]; b in [-1, 1]", "x ~ Normal(0, 1)"),
        ("a + b*x^2 >= 0", "a, b in [0, 1]", "x ~ Normal(0, 1)"),
        ("a*x + b*x^2 + c*(x + x^2) >= 0", "a, b, c in R", "x ~ Normal(0, 1)"),
        ("x^2 + w*x + b >= 0", "w, b in [-1, 1]", "x ~ Normal(0, 1)"),
    ],
)
def test_where_more_than_the_order_matters_nothing_is_called_exact(formula, where, law):
    with pytest.raises(UnsupportedError):
        sb.expected_rademacher(H(formula, where), law, 4, method="exact")
