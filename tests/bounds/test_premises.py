"""A theorem is refused where a premise fails, and what cannot be checked is listed as assumed."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.bounds import theorem_oracle as oracle

bound = sb.generalization_bound
THRESHOLDS = sb.classes.thresholds()
LINES = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]")
BALL = sb.HypothesisClass("dot(w, x)", where="w in R^d; norm(w, 2) <= 1")
LISTED = sb.FiniteClass([[1, -1, 1], [1, 1, 1]])
POINTS = sb.Sample([1, 2, 3], y=[1, -1, 1])
TIED = sb.Sample([1, 1, 1], y=[1, -1, 1])
UNIFORM = "x ~ Uniform(0, 1)"


def refused(words, *arguments, **options):
    with pytest.raises(sb.SymboundError, match=words):
        bound(*arguments, **options)


def assumed(result):
    return "; ".join("".join(map(str, words)) for step in result.derivation for words in step.assumed)


@pytest.mark.parametrize("theorem", ["lecture-theorem", "vc-mohri", "vc-vapnik"])
def test_theorems_for_classifiers(theorem):
    refused("real-valued.*margin.*squared-loss", LINES, n=100, theorem=theorem)
    refused("0-1 cost alone", THRESHOLDS, n=100, theorem=theorem, cost="hinge")


@pytest.mark.slow
def test_an_empirical_complexity_never_stands_for_the_expected_one():
    for found in (sb.empirical_rademacher(THRESHOLDS, POINTS), sb.rademacher_bound(THRESHOLDS, POINTS)):
        refused("cannot stand in", THRESHOLDS, sample=POINTS, complexity=found, form="expected")
        refused("cannot stand in", THRESHOLDS, sample=POINTS, complexity=found, theorem="rademacher-expected")
        assert bound(THRESHOLDS, n=3, complexity=found).form == "empirical"
    assert bound(THRESHOLDS, sample=TIED, form="expected").value == bound(THRESHOLDS, n=3).value


def test_a_formula_in_unknown_points_is_empirical():
    found = sb.rademacher_bound(BALL, sb.Sample.symbolic("n"))
    refused("points that are not given", BALL, n=100, margin=1, complexity=found)
    refused("cannot stand in", BALL, n=100, margin=1, complexity=found, form="expected")


def test_a_bare_number_beside_points_gets_the_form_that_is_valid_either_way():
    result = bound(THRESHOLDS, sample=POINTS, complexity=0.5)
    assert float(result) == pytest.approx(oracle.lecture(0.5, 3, 0.05, empirical=True))
    assert "the given complexity is at least" in assumed(result)


@pytest.mark.parametrize("kind", ["estimate", "lower_bound"])
def test_an_estimate_or_a_lower_bound_never_enters(kind):
    weak = replace(sb.empirical_rademacher(THRESHOLDS, POINTS), kind=kind)
    refused("needs an upper bound", THRESHOLDS, sample=POINTS, complexity=weak)


def test_a_black_box_is_refused():
    refused("estimate", sb.BlackBoxClass(lambda points, signs: signs), sample=POINTS)


def test_the_complexity_of_something_else_never_enters():
    empirical, mean = (
        sb.empirical_rademacher(THRESHOLDS, TIED),
        sb.expected_rademacher(THRESHOLDS, UNIFORM, 50),
    )
    refused("another sample", THRESHOLDS, sample=POINTS, complexity=empirical)
    refused("another class", sb.classes.intervals(), sample=TIED, complexity=empirical)
    refused("for 3 points", THRESHOLDS, n=1000, complexity=empirical)
    refused("for 50 points", THRESHOLDS, n=10, complexity=mean)
    refused("another distribution", THRESHOLDS, n=50, distribution="x ~ Uniform{1..3}", complexity=mean)
    refused("does not bound", THRESHOLDS, n=50, complexity=mean, form="empirical")
    refused("must be a number, or a result", THRESHOLDS, n=50, complexity=sb.vc_dimension(THRESHOLDS))
    refused("their number is not n", LISTED, n=1000, complexity=sb.empirical_rademacher(LISTED))
    near = sb.rademacher_bound(BALL, sb.Sample.symbolic("n", where="norm(x, 2) <= 1"))
    far = sb.Sample.symbolic("n", where="norm(x, 2) <= 9")
    refused("another support", BALL, n=50, sample=far, margin=1, complexity=near)
    of_costs = sb.empirical_rademacher(THRESHOLDS.loss_class("zero_one"), POINTS)
    refused("of a loss class", THRESHOLDS, sample=POINTS, complexity=of_costs)
    result = bound(THRESHOLDS, sample=POINTS, complexity=of_costs, theorem="rademacher-empirical")
    assert result.terms["complexity"] == sp.Rational(2, 3)


def test_a_supplied_bound_keeps_its_conditions():
    binary = sb.AbstractClass(vc_dimension=100)
    found = sb.rademacher_bound(binary, sb.Sample.symbolic("n"), growth="exponential")
    refused("n >= 100", binary, n=40, complexity=found)
    assert "n >= 100" in assumed(bound(binary, complexity=found))
    assert ">=" not in assumed(bound(binary, n=400, complexity=found))


@pytest.mark.parametrize("convention", ["absolute", "bartlett-mendelson"])
def test_other_conventions(convention):
    found = sb.empirical_rademacher(THRESHOLDS, POINTS, convention=convention)
    assert bound(THRESHOLDS, sample=POINTS, complexity=found).terms["complexity"] == sp.Rational(5, 6)


def test_a_sampled_complexity_takes_its_share():
    found = sb.empirical_rademacher(THRESHOLDS, POINTS, method="monte-carlo", delta=0.02)
    result = bound(THRESHOLDS, sample=POINTS, complexity=found)
    assert result.terms["complexity"] >= found.upper and result.confidence == sp.Rational(19, 20)
    assert float(result.terms["confidence"]) == pytest.approx(oracle.deviation(3, 0.03, empirical=True))
    refused("leaves none", THRESHOLDS, sample=POINTS, complexity=found, delta=0.02)
    sampled = bound(THRESHOLDS, sample=POINTS, method="monte-carlo")
    assert float(sampled.terms["confidence"]) == pytest.approx(oracle.deviation(3, 0.045, empirical=True))


def test_ranges_come_from_the_declared_support():
    refused("observed points do not count", LINES, sample=POINTS, cost="squared")
    refused("observed points do not count", LINES, sample=POINTS, cost="hinge")
    refused("normal noise", LINES, n=9, cost="squared", distribution=UNIFORM + "; y ~ Normal(x, 1)")
    refused(
        "does not hold", LINES, sample=sb.Sample([1, 9], y=[0, 0], where="x, y in [0, 4]"), cost="absolute"
    )
    refused("does not hold", THRESHOLDS, sample=POINTS, distribution=UNIFORM)
    wide = sb.Sample([1, 2, 3], y=[1, -1, 1], where="x in [0, 100]")
    confidence = bound(LINES, sample=wide, cost="hinge").terms["confidence"]
    assert float(confidence) == pytest.approx(102 * oracle.deviation(3, 0.05, empirical=True))


def test_a_cost_with_no_class_has_no_range():
    refused("cost_range=", n=100, kl=1, cost="hinge")
    assert "every prediction is in" in assumed(bound(sb.AbstractClass(size=10), n=100, cost="hinge"))
    assert "every prediction is in" in assumed(bound(n=100, complexity=0.1))


@pytest.mark.parametrize("cost", ["zero_one", "sign(f - y)", "sqrt(abs(f - y))"])
def test_a_cost_must_be_lipschitz(cost):
    refused("not Lipschitz", LINES, sample=sb.Sample.symbolic("n", where="x, y in [0, 1]"), cost=cost)


@pytest.mark.slow
def test_a_predictor_must_be_in_the_class():
    vectors = sb.Sample([(1, 0), (0, 1)], y=[1, -1])
    refused("not in the class", BALL, sample=vectors, margin=1, predictor={"w": [0.8, 0.61]})
    assert bound(BALL, sample=vectors, margin=1, predictor={"w": [0.8, 0.6]}).terms["empirical cost"] * 5 == 3
    refused(
        "not in the class", sb.HypothesisClass("x >= k", "k in {1..9}"), sample=POINTS, predictor={"k": 1.5}
    )
    refused(
        "no value for b", sb.HypothesisClass("a <= x <= b", "a, b in R"), sample=POINTS, predictor={"a": 0}
    )
    refused("index of a row", LISTED, sample=POINTS, predictor=2)


def test_a_predictor_in_a_class_with_symbols_is_assumed_to_be_in_it():
    slopes = sb.HypothesisClass("w*x", where="w in [-B, B]")
    assert "3 ≤ B" in bound(slopes, sample=POINTS, margin=1, predictor={"w": 3}).to_text()


@pytest.mark.slow
def test_a_computed_empirical_cost_must_be_the_one_that_the_theorem_names():
    fitted = sb.erm(THRESHOLDS, POINTS, cost="zero_one").cost
    assert bound(THRESHOLDS, sample=POINTS, empirical_cost=fitted).terms["empirical cost"] * 3 == 1
    refused("another sample", THRESHOLDS, sample=TIED, empirical_cost=fitted)
    refused("another sample", THRESHOLDS, n=1000, empirical_cost=fitted)
    refused("another cost", THRESHOLDS, sample=POINTS, empirical_cost=fitted, margin=2)
    refused("another class", sb.classes.intervals(), sample=POINTS, empirical_cost=fitted)
    refused("exact result of", THRESHOLDS, n=3, empirical_cost=sb.empirical_rademacher(THRESHOLDS, POINTS))


@pytest.mark.parametrize(
    "labels", [[-1, 1, 1], [0, 1, 1], [False, True, True], ["no", "yes", "yes"], [3, 7, 7]]
)
@pytest.mark.parametrize("outputs", [(-1, 1), (0, 1)])
def test_labels_are_read_as_the_outputs(labels, outputs):
    cuts = sb.HypothesisClass("x >= t", where="t in R", outputs=outputs)
    result = bound(cuts, sample=sb.Sample([1, 2, 3], y=labels), predictor={"t": 3}, theorem="vc-mohri")
    assert result.terms["empirical cost"] == sp.Rational(1, 3)


def test_what_cannot_be_checked_is_assumed():
    assert "i.i.d." in assumed(bound(THRESHOLDS)) and "fixed before" in assumed(bound(THRESHOLDS))
    assert "the margin was fixed" in assumed(bound(THRESHOLDS, margin=1))
    assert "prior" in assumed(bound(kl=1)) and "prefix-free" in assumed(bound(prior=0.5))
    assert "no error" in assumed(bound(LISTED, theorem="finite-class-realizable"))
    assert "n >= d" in assumed(bound(sb.AbstractClass(vc_dimension="d"), growth="exponential"))


@pytest.mark.parametrize(
    "options",
    [
        *({"delta": bad} for bad in (0, 1, float("nan"), "", True, sp.Symbol("z", negative=True))),
        *({"n": bad} for bad in (0, 2.5, "n - 1", [1], float("inf"))),
        *({"empirical_cost": bad} for bad in (-0.1, 1.1, "1/0", 1j)),
        *(
            {name: np.array([1, 2])}
            for name in ("theorem", "form", "growth", "method", "margin", "two_sided")
        ),
        *({"theorem": bad} for bad in ("hoeffding", "vapnik", "finite-class", "margin", "mcera-direct")),
        {"margin": 0},
        {"margin": 1, "two_sided": True},
        {"margin": 1, "theorem": "vc-mohri"},
        {"kl": -1},
        {"prior": 2},
        {"complexity": -1},
        {"cost_range": "[0, 2]"},
        {"predictor": {"t": 0}},
        {"sample": POINTS},
        {"sample": sb.Sample(range(100), y=[k % 3 for k in range(100)])},
        {"draws": 10},
        {"method": "monte-carlo", "theorem": "vc-mohri"},
        {"theorem": "vc-mohri", "form": "empirical"},
        {"theorem": "erm-excess-risk", "empirical_cost": 0},
    ],
    ids=lambda options: "-".join(options),
)
def test_bad_arguments(options):
    refused(None, THRESHOLDS, **{"n": 100} | options)
