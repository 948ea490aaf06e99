"""Right answers to everyday learning problems pass, and fail once they are passed off as another's."""

import dataclasses
import json

import pytest
import sympy as sp

import symbound as sb
from tests.seeding import SEED

H, S, K = sb.HypothesisClass, sb.Sample, sb.classes
LINES, CONSTANTS = H("w0 + w1*x", "w0, w1 in R"), H("c", "c in R")
WORDS = sb.Distribution.table({(0, "no"): 0.4, (0, "yes"): 0.1, (1, "no"): 0.2, (1, "yes"): 0.3})
SWAPPED = {"distribution": [[0, "no", 0.1], [0, "yes", 0.2], [1, "no", 0.65], [1, "yes", 0.05]]}
BY_LABEL = "y ~ Uniform{{-1, 1}}; x ~ indicator(y = 1)*Normal({}, 1) + indicator(y = -1)*Normal(-1, 1)"
NUMBERS = S([1, 2, 3, 4], y=[0, 1, 3, 1])


def table(labels, predictions=None):
    return sb.Cost.table([[0, 5], [1, 0]], labels=labels, predictions=predictions or labels)


def answer_as(result, keys):
    """The check of the answer, for another problem."""
    data = json.loads(result.to_json())
    data["problem"] |= keys
    report = sb.verify(dataclasses.replace(sb.Result.from_json(json.dumps(data)), alternatives=()), rng=SEED)
    return next(check.status for check in report.checks if check.name == "Answer")


CASES = {
    "word labels": (lambda: sb.optimal_predictor(WORDS), SWAPPED),
    "numbers to predict for words": (
        lambda: sb.optimal_predictor(WORDS, cost=table(["no", "yes"], [0, 1])),
        SWAPPED,
    ),
    "a table in 0 and 1 for a condition": (
        lambda: sb.erm(K.thresholds(), S([0, 1, 2], y=[1, 0, 1]), cost=table([0, 1])),
        {"y": [0, 1, 1]},
    ),
    "an indicator": (
        lambda: sb.erm(H("indicator(x >= t)", "t in {1, 2}"), S([0, 1, 2], y=["dog", "cat", "dog"])),
        {"y": ["cat", "cat", "dog"]},
    ),
    "an indicator's labelings": (
        lambda: sb.empirical_rademacher(H("indicator(x >= t)/3", "t in R"), [1, 2]),
        {"points": [1, 1]},
    ),
    "two values only on the sample": (
        lambda: sb.empirical_cost("x", S([0, 1, 1], y=["no", "yes", "no"])),
        {"y": ["yes", "no", "no"]},
    ),
    "a rare label": (
        lambda: sb.expected_cost("x > 1/2", "x ~ Uniform(0, 1); y = indicator(x > 0.9999)"),
        {"predictor": "x > 1/4"},
    ),
    "a penalised bias": (
        lambda: sb.erm(LINES, NUMBERS, ridge=1, penalise_bias=True),
        {"penalise_bias": False},
    ),
    "a union in cross-validation": (
        lambda: sb.cross_validate([K.thresholds() | K.constants()], S([0, 1, 2, 3], y=[1, -1, 1, 1]), k=2),
        None,
    ),
    "classes with other outputs": (
        lambda: sb.cross_validate(
            [H("x >= t", "t in R", outputs=(0, 1)), K.constants()], S(range(4), y=list("abab")), k=2
        ),
        None,
    ),
    "points to fit on": (
        lambda: sb.cross_validate([CONSTANTS], NUMBERS, folds=[([0, 1], [2]), ([0, 1, 2], [3])]),
        {"folds": [[[0], [2]], [[0, 1, 2], [3]]]},
    ),
    "a table at one point": (
        lambda: sb.bias_variance(
            CONSTANTS, sb.Distribution.table({(0, 0): 0.4, (0, 1): 0.1, (1, 1): 0.5}), n=2, at=0
        ),
        {"distribution": [[0, 0, 0.1], [0, 1, 0.4], [1, 1, 0.5]]},
    ),
    "a certain label": (
        lambda: sb.optimal_predictor("x ~ Uniform(-1, 1); y = sign(x)", cost=table([-1, 1])),
        None,
    ),
    "declared and recoded labels": (
        lambda: sb.excess_risk(K.thresholds(), "x ~ Uniform(0, 1); y ~ Bernoulli(x)"),
        None,
    ),
    "a law for each label": (
        lambda: sb.expected_cost("x", BY_LABEL.format(1), cost="hinge"),
        {"distribution": BY_LABEL.format(2)},
    ),
    "a fit that is searched for far out": (
        lambda: sb.erm(H("w0 + w1*x", "w0 in R; w1 >= 2"), NUMBERS, cost="squared"),
        {"where": "w0 in R; w1 >= 1.9"},
    ),
    "points with names": (lambda: sb.erm(H("w*x", "w in R"), S.symbolic(2)), None),
    "a rule by cases": (lambda: sb.expected_cost({0: "no", 1: "yes"}, WORDS), None),
}


@pytest.mark.parametrize("name", CASES)
def test_no_false_alarm_and_no_blindness(name):
    ask, other = CASES[name]
    result = ask()
    assert sb.verify(result, rng=SEED).failures == ()
    if other:
        assert answer_as(result, other) == "failed"


@pytest.mark.slow
def test_a_mean_is_taken_over_the_law_that_it_names():
    result = sb.expected_cost("x", BY_LABEL.format(1), cost="hinge")
    assert "not checked" not in {step.status for step in sb.verify(result, rng=SEED).steps}


def test_a_part_of_a_union_is_still_compared_with_the_problem():
    result = sb.cross_validate([K.thresholds() | K.constants()], S([0, 1, 2, 3], y=[1, -1, 1, 1]), k=2)
    altered = sb.Result.from_json(result.to_json().replace("c in {-1, 1}", "c in {1}"))
    assert "class that is shown" in str(sb.verify(altered))


@pytest.mark.slow
def test_each_class_s_bound_stands_at_its_own_share():
    def chosen(weights):
        classes = [sb.AbstractClass(size=10), sb.AbstractClass(size=1000)]
        return sb.select_class(classes, empirical_costs=[0.1, 0.2], n=300, weights=weights)

    result, greedy = chosen([0.5, 0.25]), chosen([0.25, 0.75])
    assert sb.verify(result).ok
    first, second = result.bounds

    def reasons(**parts):
        return str(sb.verify(dataclasses.replace(result, parts={**result.parts, **parts})))

    assert "not 1 - δ" in reasons(bounds=(first, dataclasses.replace(second, confidence=result.confidence)))
    assert "not its class's bound" in reasons(bounds=(first, greedy.bounds[1]))
    steps = [dataclasses.replace(step, table=None) for step in result.derivation]
    result = dataclasses.replace(
        result, derivation=dataclasses.replace(result.derivation, steps=tuple(steps))
    )
    assert "more than 1" in reasons(weights=(sp.Rational(1, 2), sp.Rational(3, 4)))
