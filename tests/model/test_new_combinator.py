"""A pointwise combinator that is defined outside the package works in every question."""

from itertools import product

import numpy as np
import pytest

import symbound as sb
from symbound.model.class_tree import Pointwise


class Maximum(Pointwise):
    key, arity, member = "maximum", 2, "max(f1, f2)"


SLOPES, LEVELS = sb.HypothesisClass("w*x", "w in [-1, 1]"), sb.HypothesisClass("w", "w in [0, 2]")
MAXIMA, POINTS = Maximum(SLOPES, LEVELS), [-1, 2, 3]
ROWS = np.array(
    [np.maximum(a * np.array(POINTS), b) for a in np.arange(-12, 13) / 12 for b in np.arange(25) / 12]
)
COMPLEXITY = np.mean([(ROWS @ signs).max() / 3 for signs in product((-1, 1), repeat=3)])


@pytest.mark.slow
def test_its_complexity_is_found_saved_and_verified(typeset):
    found = sb.empirical_rademacher(MAXIMA, POINTS)
    assert float(found) == pytest.approx(COMPLEXITY)
    saved = sb.Result.from_json(found.to_json())
    assert sb.ask(saved.problem).value == found.value
    assert sb.verify(saved).verdict == "confirmed"
    assert "max" in typeset(found.to_latex(document=True))


@pytest.mark.slow
def test_it_is_bounded_through_its_parts():
    bound = sb.rademacher_bound(MAXIMA, sb.Sample.symbolic("n", where="x in [-3, 3]"))
    assert "max-of-classes" in {step.lemma.name for step in bound.derivation}
    assert float(sb.rademacher_bound(MAXIMA, POINTS)) >= COMPLEXITY
    assert sb.verify(bound).verdict == "confirmed"


def test_it_is_fitted():
    fit = sb.erm(MAXIMA, sb.Sample(POINTS, y=[1, 2, 4]), cost="absolute")
    assert float(fit.cost) == pytest.approx(np.abs(ROWS - [1, 2, 4]).mean(axis=1).min(), abs=1e-4)


def test_its_members_are_counted():
    few = Maximum(sb.HypothesisClass("w*x", "w in {0, 1}"), sb.HypothesisClass("b", "b in {0, 0.5, 1}"))
    sample = sb.Sample.symbolic("n", where="x, y in [0, 1]")
    bound = sb.generalization_bound(
        few, sample=sample, n=50, cost="absolute", theorem="finite-class", empirical_cost=0
    )
    assert float(bound) == pytest.approx(np.sqrt(np.log(6 / 0.05) / 100))
