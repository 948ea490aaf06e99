import itertools
import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.learning.test_bias_variance_oracle import (
    CONSTANTS,
    LINES,
    POWERS,
    least_squares,
    lemmas,
    random_table,
)
from tests.seeding import seeds

NORMAL = "x ~ Normal(0, 1); y = 2*x + e; e ~ Normal(0, s)"
NOISY = "x ~ Uniform(-1, 1); y = x + e; e ~ Normal(0, 2)"
SIGNS = sb.HypothesisClass("c", where="c in {-1, 1}")
n, s = sp.Symbol("n", integer=True, positive=True), sp.Symbol("s", positive=True)


def enumerated(table, size, fit, cost):
    """The mean cost on the dataset, and on a new point."""
    own = new = 0
    for rows in itertools.product(table, repeat=size):
        f, mass = fit(rows), math.prod(table[row] for row in rows)
        own += mass * sum(cost(f(x), y) for x, y in rows) / size
        new += mass * sum(p * cost(f(x), y) for (x, y), p in table.items())
    return own, new


def squared(f, y):
    return (f - y) ** 2


@pytest.mark.parametrize("seed", seeds(4))
def test_a_fixed_predictor_is_unbiased(seed):
    table = random_table(random.Random(seed), 4)
    result = sb.expected_empirical_cost("2*x - 1", sb.Distribution.table(table), 3, cost="squared")
    assert (result.value, result.expected_cost.value) == enumerated(
        table, 3, lambda _: lambda x: 2 * x - 1, squared
    )


def test_the_proof_holds_for_any_size():
    result = sb.expected_empirical_cost("x", NORMAL, "n", cost="squared")
    assert (result.kind, result.value, result.problem["n"]) == ("exact", 1 + s**2, "n")
    assert [step.lemma.name for step in result.derivation[:2]] == [
        "mean-of-empirical-cost",
        "unbiased-empirical-cost",
    ]
    *_, (subject, _, _) = result.derivation.conclusions()
    assert subject == result.derivation[0].left


@pytest.mark.parametrize("seed", seeds(16))
def test_least_squares_on_a_table(seed):
    rng = random.Random(seed)
    table, size, hypotheses = (
        random_table(rng, rng.randint(2, 5)),
        rng.randint(1, 4),
        rng.choice(list(POWERS)),
    )
    ridge = rng.choice([0, 0, 0.25])
    result = sb.expected_empirical_cost(hypotheses, sb.Distribution.table(table), size, ridge=ridge)
    own, new = enumerated(table, size, least_squares(POWERS[hypotheses], ridge), squared)
    assert result.kind == result.optimism.kind == "exact"
    assert [float(each) for each in (result, result.expected_cost, result.optimism)] == pytest.approx(
        [own, new, new - own], abs=1e-9
    )


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), ("no", "yes")])
def test_the_majority_label_is_optimistic_however_labels_are_spelled(labels):
    table = {(0, -1): Fraction(1, 3), (0, 1): Fraction(2, 3)}
    spelled = sb.Distribution.table({(0, label): p for label, p in zip(labels, table.values())})
    result = sb.expected_empirical_cost(SIGNS, spelled, 3, cost="zero_one")
    truth = enumerated(
        table, 3, lambda rows: lambda _: np.sign(sum(y for _, y in rows)), lambda f, y: Fraction(int(f != y))
    )
    assert (result.value, result.expected_cost.value) == truth
    assert ("is read as" in result.to_text()) == (labels != (-1, 1))
    assert "What fails is the step" in " ".join(result.to_text().split())


def test_a_constant_for_any_size():
    result = sb.expected_empirical_cost(CONSTANTS, NORMAL, "n")
    assert "sample-variance" in lemmas(result)
    assert sp.cancel(result.value - (4 + s**2) * (n - 1) / n) == 0
    assert sp.cancel(result.optimism.value - 2 * (4 + s**2) / n) == 0


def test_a_line_under_noise_keeps_all_but_two_degrees_of_freedom():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (20_000, 8))
    design, y = x[..., None] ** [0, 1], (x + rng.normal(0, 2, x.shape))[..., None]
    truth = np.mean((design @ np.linalg.pinv(design) @ y - y) ** 2)
    result = sb.expected_empirical_cost(LINES, NOISY, 8, draws=200)
    assert "residual-freedom" in lemmas(result)
    assert (result.kind, result.expected_cost.kind, result.optimism.kind) == ("exact", "estimate", "estimate")
    assert float(result) == pytest.approx(truth, rel=0.02)
    simulated = sb.expected_empirical_cost(LINES, NOISY, 8, method="monte-carlo", draws=2000)
    assert (simulated.kind, simulated.upper) == ("estimate", sp.oo)
    assert abs(simulated.value - result.value) < 5 * simulated.standard_error < 0.3


def test_the_squared_cost_may_be_typed_out():
    assert sb.expected_empirical_cost(LINES, NORMAL, 5, cost="(y - f)^2").value == 3 * s**2 / 5


def test_quadrature_claims_no_standard_error():
    optimism = sb.expected_empirical_cost(LINES, "x ~ Uniform(0, 1); y = atan(x)", 2).optimism
    assert optimism.kind == "estimate"
    assert "standard_error" not in optimism.parts


def test_a_perfect_fit_can_cost_infinitely_much():
    result = sb.expected_empirical_cost(LINES, NOISY, 2)
    assert (result.value, result.expected_cost.value, result.optimism.value) == (0, sp.oo, sp.oo)


def test_the_cost_on_new_points_may_be_out_of_reach():
    result = sb.expected_empirical_cost(LINES, NOISY, "n")
    assert sp.cancel(result.value - 4 * (n - 2) / n) == 0
    assert result.expected_cost is result.optimism is None
    assert "was not found" in " ".join(result.to_text().split())


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("x", NOISY, 0), {"cost": "squared"}, "whole number"),
        (("x", NOISY, 3), {"cost": "squared", "ridge": 1}, "not fitted"),
        ((LINES, NOISY, 3), {"cost": "absolute"}, "finitely many outcomes"),
        ((LINES, NOISY, 3), {"constants": "a > 0"}, "on the class"),
        ((LINES, "x ~ Uniform(0, 1)", 3), {}, "no y"),
        ((LINES, "x ~ Uniform(0, 1); y = x^2", 5), {"method": "exact"}, "No exact rule"),
        ((SIGNS, "x ~ Uniform{1..9}; y ~ Bernoulli(1/2)", 9), {"cost": "zero_one"}, "Lower n"),
    ],
)
def test_refusals(arguments, options, message):
    with pytest.raises(sb.SymboundError, match=message):
        sb.expected_empirical_cost(*arguments, **options)


@pytest.mark.slow
def test_results_are_saved_and_typeset(typeset):
    table = sb.Distribution.table({(0, "ham"): 0.4, (1, "ham"): 0.1, (1, "spam"): 0.5})
    fitted = sb.expected_empirical_cost(sb.HypothesisClass("x >= t", where="t in R"), table, 2)
    for result in (fitted, sb.expected_empirical_cost("x >= 1", table, "n")):
        for copy in (sb.Result.from_json(result.to_json()), pickle.loads(pickle.dumps(result))):
            assert (copy.problem, copy.to_text()) == (result.problem, result.to_text())
        assert "Answer (exact)" in typeset(result.to_latex(document=True))
