"""Which kind of answer a mean gets, and how its derivation ends."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.derivation.notation.formula_printer import Pen
from tests.numerics import reference as ref
from tests.properties.checks import number, put

H, ANY = sb.HypothesisClass, sb.Sample.symbolic("n")


def test_a_large_sample_is_exact_if_its_terms_are_small_multiples_of_one_number():
    points = [0] * 2100 + list(range(1, 80))
    np.random.default_rng(0).shuffle(points)
    result = sb.empirical_rademacher(H("w*x/3", "w in [-1, 1]"), np.array(points, dtype=float))
    assert result.kind == "exact"
    assert number(result.value) == ref.mean_absolute(range(1, 80)) / Fraction(3 * len(points))


def test_a_large_sample_with_many_digits_is_never_made_rational(monkeypatch):
    monkeypatch.setattr("symbound.suprema.signed_sums.SignedSums.column", None)
    points = np.random.default_rng(0).normal(size=5000)
    assert sb.empirical_rademacher(H("w*x", "w in [-1, 1]"), points, tol=1e-2).kind == "enclosure"


@pytest.mark.parametrize("radius", ["n", "log(n)", "sqrt(n)", "2^n"])
def test_the_asymptotic_form_of_a_class_that_grows_with_n(radius):
    result = sb.empirical_rademacher(H("w", f"w in [-{radius}, {radius}]"), ANY)
    assert abs(sp.N(put(result.value, {"n": 400}) / put(result.asymptotic, {"n": 400})) - 1) < 0.01


@pytest.mark.parametrize(
    ("question", "hypotheses", "sample"),
    [
        (sb.empirical_rademacher, sb.classes.thresholds(), ANY),
        (sb.empirical_rademacher, H("x"), range(7)),
        (sb.supremum, sb.KernelClass("(1 + dot(x, z))^2"), ANY),
        (sb.supremum, sb.KernelClass("1 + x*z"), [1, 2]),
        (sb.supremum, sb.classes.thresholds(), [1, 2, 3]),
    ],
)
def test_no_step_repeats_the_line_before_it(question, hypotheses, sample):
    pen = Pen(latex=False)
    assert all(pen.inline(s.left) != pen.inline(s.right) for s in question(hypotheses, sample).derivation)
