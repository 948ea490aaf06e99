"""A false step or table is rejected, though the answer is true.

The numbers of a step or a row are altered in turn. Each change there leaves it false.
"""

import json
import random
from functools import cache

import pytest

import symbound as sb
from tests.checking.test_verify_tampering import change, numbers, scaled, set_right, verdict_on

H, R, D = sb.HypothesisClass, sb.empirical_rademacher, sb.Distribution
LINES, CUTS, CONSTANTS = H("w0 + w1*x", "w0, w1 in [-1, 1]"), sb.classes.thresholds(), H("c", "c in R")
FREE = H("w0 + w1*x", "w0, w1 in R")
COIN = D.table({(1, 1): 0.25, (1, 3): 0.75})
MOST_NUMBERS = 6  # of one step
WORDS = sb.Sample([1, 2, 3, 4], y=["no", "yes", "no", "yes"])
ASKS = {
    "lines": lambda: R(LINES, [1, 2]),
    "a search": lambda: sb.supremum(H("w^2*x + w", "w in [-1, 1]"), [1, 2], [1, 1]),
    "doubtful": lambda: R(H("x*(cos(w) - w) >= 0", "w in [0, 1]"), [1, -1]),
    "labelings": lambda: sb.labelings(CUTS, [1, 2, 3, 4]),
    "growth": lambda: sb.growth_function(H("sign(dot(w, x))", "w in R^d"), "n"),
    "polytope": lambda: R(H("dot(w, x)", "w in [-1, 1]^2; norm(w, 1) <= B"), [(1, 0), (1, 1)]),
    "weighted": lambda: R(H("w*sign(x - t)", "w in [-1, 2]; t in R"), [1, 2]),
    "waves": lambda: sb.supremum(H("sin(w*x)", "w in R"), [1, 2], [1, 1]),
    "finite": lambda: R(sb.FiniteClass([[1, 0], [0, 3]])),
    "kernel": lambda: R(sb.KernelClass("(1 + x*z)^2", 1), [1, 2]),
    "sum": lambda: R(LINES + H("w*x^2", "w in [-1, 2]"), [1, 3]),
    "samples": lambda: sb.expected_rademacher(CUTS, D.table({1: 0.25, 3: 0.75}), n=2),
    "datasets": lambda: sb.expected_empirical_cost(CONSTANTS, COIN, n=2, cost="squared"),
    "optimal": lambda: sb.optimal_predictor("y ~ Uniform{-1, 1}; x ~ Normal(y, 1)", cost="zero_one"),
    "weights": lambda: sb.bias_variance(FREE, "x ~ Normal(0, 1); y ~ Normal(2*x, 1)", n=12),
    "estimate": lambda: sb.bias_variance(FREE, "x ~ Uniform(-1, 1); y = sin(pi*x)", n=6, draws=200),
    "unbiased": lambda: sb.expected_empirical_cost(
        "x", "x ~ Normal(0, 1); y ~ Normal(2*x, 1)", n=3, cost="squared"
    ),
    "ridge": lambda: sb.erm(FREE, sb.Sample([0, 1, 2], y=[1, 0, 3]), cost="squared", ridge=1),
    "classifier": lambda: sb.erm(CUTS, WORDS),
    "folds": lambda: sb.cross_validate([CUTS], WORDS, folds=[[0, 1], [2, 3]]),
    "counterexample": lambda: sb.falsify("R(union(F, G)) <= R(F) + R(G)").counterexample,
    "abstract": lambda: sb.rademacher_bound(sb.AbstractClass(vc_dimension=10), n=100),
    "contraction": lambda: sb.rademacher_bound(H("tanh(dot(w, x))", "norm(w, 2) <= 1"), [(1, 0), (1, 1)]),
    "on a sample": lambda: sb.generalization_bound(
        CUTS, sample=WORDS, predictor={"t": 2}, theorem="lecture-theorem"
    ),
    "any signs": lambda: sb.supremum(LINES, sb.Sample.symbolic("n")),
    "holdout": lambda: sb.holdout_bound(errors=3, n=200, two_sided=True),
    "bound": lambda: sb.generalization_bound(CUTS, n=50, empirical_cost=0.1, theorem="lecture-theorem"),
}


@cache
def saved(name):
    text = ASKS[name]().to_json()
    assert verdict_on(text) == "confirmed"
    return text


def last_step(name, lemma):
    """Return the saved result, and the index of its last step by this lemma."""
    data = json.loads(saved(name))
    data.pop("alternatives", None)
    return data, max(k for k, step in enumerate(data["steps"]) if step["lemma"]["name"] == lemma)


def is_rejected(data):
    return verdict_on(json.dumps(data)) == "failed"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "lemma"),
    [
        ("lines", "empirical-rademacher"),
        ("a search", "supremum"),
        ("doubtful", "subdivision"),
        ("labelings", "labelings"),
        ("growth", "cover-count"),
        ("polytope", "support-duality"),
        ("weighted", "critical-values"),
        ("optimal", "label-given-point"),
        ("weights", "bias-variance"),
        ("weights", "label-moments"),
        ("estimate", "simulated-fits"),
        ("unbiased", "mean-of-empirical-cost"),
        ("ridge", "matrix-form"),
        ("classifier", "best-labeling"),
        ("folds", "k-fold"),
    ],
)
def test_each_number_of_a_step_matters(name, lemma):
    data, index = last_step(name, lemma)
    verdicts = []
    for place in range(len(numbers(data["steps"][index]["right"])))[:MOST_NUMBERS]:
        data, _ = last_step(name, lemma)
        right = json.loads(json.dumps(data["steps"][index]["right"]))
        change(numbers(right)[place], random.Random(0))
        set_right(data, index, right)
        verdicts.append(is_rejected(data))
    assert set(verdicts) == {True}, verdicts


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "lemma", "columns"),
    [
        ("waves", "critical-points", slice(1, None)),
        ("finite", "enumeration", slice(2, None)),
        ("kernel", "enumeration", slice(2, None)),
        ("sum", "enumeration", slice(2, None)),
        ("weighted", "critical-values", slice(0, 2)),
        ("samples", "multisets", slice(None)),
        ("datasets", "every-dataset", slice(None)),
        ("optimal", "cheapest-action", slice(None)),
        ("classifier", "cheapest-changes", slice(None)),
        ("counterexample", "listed-complexity", slice(None)),
    ],
)
def test_each_number_in_the_last_row_of_a_table_matters(name, lemma, columns):
    def cells(data):
        return numbers(data["steps"][index]["table"]["rows"][-1][columns])

    data, index = last_step(name, lemma)
    verdicts = []
    for place in range(len(cells(data))):
        data, _ = last_step(name, lemma)
        change(cells(data)[place], random.Random(0))
        verdicts.append(is_rejected(data))
    assert set(verdicts) == {True}, verdicts


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "lemma", "relation"),
    [("abstract", "sauer-shelah", "≥"), ("estimate", "simulated-fits", "="), ("bound", "every-sample", "≥")],
)
def test_a_relation_that_holds_only_in_an_example_is_rejected(name, lemma, relation):
    data, index = last_step(name, lemma)
    data["steps"][index]["relation"] = relation
    assert is_rejected(data)


@pytest.mark.slow
def test_a_lower_limit_may_not_be_rounded_up():
    data, _ = last_step("holdout", "certified-limit")
    next(step for step in data["steps"] if step["lemma"]["name"] == "certified-limit")["relation"] = "≤"
    assert is_rejected(data)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "lemma"),
    [
        ("folds", "k-fold"),
        ("classifier", "empirical-risk-minimisation"),
        ("weights", "bias-variance"),
        ("estimate", "simulated-fits"),
        ("contraction", "contraction"),
    ],
)
def test_a_step_that_the_answer_needs_cannot_be_dropped(name, lemma):
    data, index = last_step(name, lemma)
    del data["steps"][index]
    assert is_rejected(data)


@pytest.mark.slow
def test_a_bound_cannot_use_an_empirical_cost_that_is_not_worked_out():
    data, index = last_step("on a sample", "mean-cost")
    del data["steps"][index + 1]
    assert is_rejected(data)


@pytest.mark.slow
def test_a_maximiser_in_the_signs_is_tried_on_many_signs():
    data = json.loads(saved("any signs"))
    change(numbers(data["witness"])[0], random.Random(0))  # the sum of the signs begins at 2
    assert is_rejected(data)


@pytest.mark.slow
def test_an_enclosure_must_be_that_of_its_own_equation():
    data, index = last_step("doubtful", "monotonicity")
    for k in range(len(data["steps"]) - 1, index - 1, -1):
        set_right(data, k, scaled(data["steps"][k]["right"], "2"))
    data["exact"] |= {name: scaled(data["exact"][name], "2") for name in ("value", "lower", "upper")}
    assert is_rejected(data)
