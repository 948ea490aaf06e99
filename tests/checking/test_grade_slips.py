"""Each slip is named. The slipped answers here are worked out by hand or in floats."""

from functools import cache
from itertools import count
from math import ceil, log, log2, log10, sqrt

import pytest

import symbound as sb
from symbound.checking.grading.slips import SLIPS

H, R, A = sb.HypothesisClass, sb.empirical_rademacher, sb.AbstractClass
BALL, PLANE = H("dot(w, x)", "norm(w, 2) <= B"), [(1, 0), (0, 1), (1, 1)]
VAPNIK = {"theorem": "vc-vapnik", "growth": "polynomial"}
PROBLEMS = {
    "thresholds": lambda: R(sb.classes.thresholds(), [1, 2, 3]),
    "ball": lambda: R(BALL, PLANE),
    "absolute": lambda: R(sb.FiniteClass([[2, 0, 0], [0, 2, 1]]), convention="absolute"),
    "expected": lambda: sb.expected_rademacher(
        H("w", "w in [-1, 1]"), sb.Distribution("x ~ Normal(0, 1)"), n=4
    ),
    "chain": lambda: sb.rademacher_bound(BALL, PLANE, lemma="linear-l2"),
    "massart": lambda: sb.rademacher_bound(
        sb.classes.thresholds(), sb.Sample.symbolic("n"), lemma="growth-bound"
    ),
    "finite": lambda: sb.generalization_bound(A(size=100), n=500, empirical_cost=0.1, theorem="finite-class"),
    "symbolic": lambda: sb.generalization_bound(A(size="M"), delta="delta", theorem="finite-class"),
    "vapnik": lambda: sb.generalization_bound(A(vc_dimension=3), n=1000, empirical_cost=0.1, **VAPNIK),
    "size": lambda: sb.sample_size(A(size=100), gap=0.05),
    "vapnik size": lambda: sb.sample_size(A(vc_dimension=1), gap=0.3, **VAPNIK),
    "invert": lambda: sb.invert("20*exp(-2*n*0.05^2) <= delta", "n", values={"delta": 0.03}),
    "holdout": lambda: sb.holdout_bound(errors=3, n=200, theorem="hoeffding", two_sided=True),
    "any size": lambda: sb.sample_size(A(size="M"), gap="eps", delta="delta"),
    "vc": lambda: sb.vc_dimension(sb.classes.intervals()),
    "labelings": lambda: sb.labelings(sb.classes.intervals(), [1, 2, 3, 4]),
}


def vapnik(n, growth, log=log):
    return sqrt(8 / n * log(4 * growth / 0.05))


def least(gap):
    return next(n for n in count(1) if gap(n) <= 0.3)


CASES = [
    ("thresholds", "2", "no-1/n"),
    ("thresholds", "5/6", "convention"),
    ("thresholds", "5/3", "convention"),
    ("thresholds", "4/3", "convention"),
    ("thresholds", "0", "supremum-outside"),
    ("thresholds", "16/3", "no-average"),
    ("thresholds", sqrt(2 * log(4) / 3), "upper-bound"),
    ("thresholds", "0.7", "rounding"),
    ("ball", "2B/3", "upper-bound"),
    ("ball", "1.707B", "no-1/n"),
    ("absolute", "2/3", "supremum-outside"),
    ("expected", "3/2", "no-1/n"),
    ("expected", "1/2", "upper-bound"),
    ("chain", "B(2 + √2)/6", "value-for-bound"),
    ("massart", "sqrt(2 ln(e n)/n)", "other-chain"),
    ("massart", "sqrt(2 log2(n + 1)/n)", "log-base-2"),
    ("finite", 0.1 + sqrt(log2(2000) / 1000), "log-base-2"),
    ("finite", 0.1 + sqrt(log10(2000) / 1000), "log-base-10"),
    ("finite", 0.1 + sqrt(log(4000) / 1000), "sides"),
    ("finite", 0.1 + sqrt(log(100 / 0.95) / 1000), "confidence-for-delta"),
    ("finite", sqrt(log(2000) / 1000), "only-gap"),
    ("symbolic", "sqrt(ln(M/(1 - δ))/(2n))", "confidence-for-delta"),
    ("symbolic", r"\sqrt{\frac{\log_{10}(M/\delta)}{2n}}", "log-base-10"),
    ("vapnik", 0.1 + vapnik(1000, 1000**3 + 1), "growth-at-n"),
    ("vapnik", 0.1 + vapnik(1000, 1333335001), "other-growth"),
    ("size", 1520, "rounded-down"),
    ("size", "1520.18", "not-rounded"),
    ("size", ceil(200 * log2(2000)), "log-base-2"),
    ("size", ceil(200 * log(4000)), "sides"),
    ("vapnik size", least(lambda n: vapnik(n, n + 1)), "growth-at-n"),
    ("vapnik size", least(lambda n: vapnik(n, 2 * n + 1, log2)), "log-base-2"),
    ("invert", 1300, "rounded-down"),
    ("invert", ceil(200 * log10(20 / 0.03)), "log-base-10"),
    ("invert", ceil(200 * log(20 / 0.97)), "confidence-for-delta"),
    ("holdout", 0.015 + sqrt(log(20) / 400), "sides"),
    ("any size", "floor(ln(M/δ)/(2ε²))", "rounded-down"),
    ("any size", "ln(M/δ)/(2ε²)", "not-rounded"),
    ("vc", 3, "break-point"),
    ("labelings", 16, "all-labelings"),
]


@cache
def problem(name):
    return PROBLEMS[name]()


@pytest.mark.parametrize(("name", "answer", "slip"), CASES)
def test_slip(name, answer, slip):
    grade = sb.grade(problem(name), answer, timeout=None)
    assert grade.correct is False and slip in grade.slips and len(grade.slips) <= 2


def test_every_slip_has_a_case():
    assert {slip.name for slip in SLIPS} <= {slip for *_, slip in CASES}


@pytest.mark.parametrize("name", PROBLEMS)
def test_no_slip_is_made_up(name):
    grade = sb.grade(problem(name), "77777", timeout=None)
    assert grade.verdict == "wrong" and grade.slip is None and "slip" not in grade.feedback


def test_slips_that_coincide_are_all_named(lines):
    grade = sb.grade(R(lines, [1, 2]).to_json(), "3")
    assert grade.slips[:2] == ("no-1/n", "convention") and "Several slips" in grade.feedback
