"""Steps of the usual course paths are proved from their lemmas, but only where the premises are declared."""

import json
from dataclasses import replace

import pytest
import sympy as sp

import symbound as sb
from symbound.checking.verifying.steps import step_checker
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation import notation as nt

H, ANY = sb.HypothesisClass, sb.Sample.symbolic
LINES, THRESHOLDS = H("w0 + w1*x", "w0, w1 in [-1, 1]"), H("x >= t", "t in R")
IN_A_BALL = ANY("n", where="norm(x, 2) <= C")
TABLE = {(-1, -1): 0, (1, 1): 0, (1, -1): 1, (-1, 1): 5}


def bound(hypotheses, sample, theorem="rademacher-empirical", **more):
    return sb.generalization_bound(hypotheses, sample=sample, delta=0.05, theorem=theorem, **more)


USES = {
    "bias": (
        lambda: sb.rademacher_bound(H("dot(w, x) + b", "norm(w, 2) <= B; abs(b) <= c"), IN_A_BALL),
        "support-lp-ball",
        "jensen",
    ),
    "network": (
        lambda: sb.rademacher_bound(sb.classes.relu_network(["A", "B"]), IN_A_BALL),
        "contraction",
        "jensen",
    ),
    "listed": (lambda: sb.rademacher_bound(sb.FiniteClass([[1, 2], [1, -1]]), lemma="massart"), "massart"),
    "size": (lambda: sb.rademacher_bound(sb.AbstractClass(size=100), ANY("n"), lemma="massart"), "massart"),
    "vc": (
        lambda: sb.rademacher_bound(sb.AbstractClass(vc_dimension=3), ANY("n"), growth="polynomial"),
        "sauer-shelah",
        "sauer-polynomial",
    ),
    "two samples": (lambda: bound(sb.AbstractClass(vc_dimension="d"), ANY("n"), "vc-vapnik"), "sauer-shelah"),
    "hull": (lambda: sb.empirical_rademacher((LINES | 3 * LINES).hull(), [1, 2]), "convex-hull"),
    "0-1": (lambda: bound(THRESHOLDS, sb.Sample(range(20), y=[0, 1] * 10)), "zero-one-loss-class"),
    "table": (lambda: bound(THRESHOLDS, sb.Sample([1, 2], y=[-1, 1]), cost=TABLE), "cost-loss-class"),
    "squared": (
        lambda: bound(H("w*x", "abs(w) <= 1"), ANY("n", where="x, y in [-1, 1]"), cost="squared"),
        "contraction",
    ),
    "odd": (
        lambda: sb.empirical_rademacher(H("w*x + x^2", "w in [-1, 2]"), range(1, 12), convention="absolute"),
        "odd-part",
        "linearity",
    ),
    "ellipse": (
        lambda: sb.empirical_rademacher(H("a*x + b", "2*(a - 1)^2 + a*b + b^2 <= 1"), [1, 2]),
        "support-ellipsoid",
    ),
    "power": (lambda: sb.sample_size(THRESHOLDS, gap="eps", delta="delta"), "one-power"),
}


@pytest.fixture
def kernel_alone(monkeypatch):
    """The evaluator would catch a false step too, so it is made to pass everything."""
    monkeypatch.setattr(step_checker.StepChecker, "_main", lambda *_: Verdict("tested", "unseen"))


def statuses(result, lemma):
    checks = sb.verify(result).steps
    return {check.status for step, check in zip(result.derivation, checks) if step.lemma.name == lemma}


def with_steps(result, lemma, change):
    steps = tuple(change(step) if step.lemma.name == lemma else step for step in result.derivation)
    return replace(result, derivation=replace(result.derivation, steps=steps))


def smaller(step):
    return replace(step, right=nt.Terms(nt.Product(sp.Rational(9, 10), step.right), sp.Rational(-1, 100)))


@pytest.mark.parametrize("name", USES)
def test_the_step_is_proved_and_a_smaller_bound_is_not(name, kernel_alone):
    ask, *lemmas = USES[name]
    saved = sb.Result.from_json(replace(ask(), alternatives=()).to_json())
    for lemma in lemmas:
        assert statuses(saved, lemma) == {"proved"}
    # The kernel also decides a supremum over a few numbers.
    assert statuses(with_steps(saved, lemmas[0], smaller), lemmas[0]) == {
        "failed" if name == "ellipse" else "tested"
    }


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("listed", {"class": {"predictions": [[1, 3], [1, -1]]}}),
        ("listed", {"class": {"predictions": [[1, 2], [1, -1], [0, 0]]}}),
        ("size", {"class": {"size": "101"}}),
        ("vc", {"class": {"vc_dimension": "4"}}),
        ("table", {"cost": [[-1, -1, "0"], [1, 1, "0"], [1, -1, "1"], [-1, 1, "6"]]}),
        ("squared", {"support": "x in [-1, 1]; y in [-1, 2]"}),
    ],
)
def test_the_step_is_not_proved_for_a_problem_that_breaks_its_premise(name, change, kernel_alone):
    ask, lemma, *_ = USES[name]
    data = json.loads(replace(ask(), alternatives=()).to_json())
    assert change.keys() <= data["problem"].keys()
    data["problem"] |= change
    assert statuses(sb.Result.from_json(json.dumps(data)), lemma) == {"tested"}


@pytest.mark.slow
def test_the_loss_class_needs_labels_that_are_declared():
    def status(**support):
        return statuses(bound(THRESHOLDS, ANY("n", **support), "rademacher-expected"), "zero-one-loss-class")

    assert (status(), status(where="y in {-1, 1}")) == ({"tested"}, {"proved"})
