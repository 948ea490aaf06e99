"""A new parameter set, cost or method is one definition. docs/architecture.md gives the recipes."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.complexity.absolute_mean import interval_of
from symbound.complexity.mean_plans import Mean, SignMean
from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, say
from symbound.kernel import step_rules
from symbound.model import composition
from symbound.model.recognition import factors
from symbound.model.sets.parameter_set import Maximiser, ParameterSet, point_of_largest, unless_zero
from symbound.numerics.effort import Guarantee
from symbound.solving import planner

POINTS = np.array([(1, 2, 2), (3, -1, 0), (0, 1, 5)])


@dataclass(frozen=True)
class DoubleCone(ParameterSet):
    """||(a, b)|| + |c| <= radius"""

    lemma = Lemma("support-cone", "Maximise over the cone", "The supremum is B max(||(v1, v2)||, |v3|).")
    radius: sp.Expr

    @classmethod
    def matching(cls, symbols, relations, knowledge):
        if len(symbols) != 3 or [each.operator for each in relations] != ["<="]:
            return None
        a, b, c = symbols
        radius = sp.sqrt(a**2 + b**2) + abs(c) - relations[0].excess
        return cls(symbols, radius) if not radius.has(*symbols) and knowledge.facts.positive(radius) else None

    def support(self, v, facts):
        return self.radius * facts.maximum([sp.sqrt(v[0] ** 2 + v[1] ** 2), facts.absolute(v[2])])

    def maximiser(self, v, facts):
        length, zero = sp.sqrt(v[0] ** 2 + v[1] ** 2), sp.S.Zero
        tip = (zero, zero, self.radius * sp.sign(v[2]))
        if facts.zero(length):
            return Maximiser(tip)
        rim = unless_zero(
            length, (self.radius * v[0] / length, self.radius * v[1] / length, zero), tip, facts
        )
        return Maximiser(point_of_largest([length, facts.absolute(v[2])], [rim, tip], facts))

    def written(self):
        return nt.Listing(*self.constraints)

    def written_support(self, v):
        return nt.product(self.radius, nt.Largest(nt.Norm(nt.Row(*v[:2]), 2), nt.Bars(v[2])))

    def explanation(self, v):
        return say("It is best to spend the whole radius on the group whose sums are longest.")


@pytest.fixture
def cones(monkeypatch):
    """As if the class stood in a module of model/sets, and its lemma in one of lemmas."""
    lemmas = {**step_rules.all_lemmas(), DoubleCone.lemma.name: DoubleCone.lemma}
    monkeypatch.setattr(step_rules, "all_lemmas", lambda: lemmas)
    kinds = (*factors.kinds_of_set(), DoubleCone)
    monkeypatch.setattr(factors, "kinds_of_set", lambda: kinds)
    return sb.HypothesisClass("dot(w, x)", "w in R^3; sqrt(w1^2 + w2^2) + abs(w3) <= 1/4")


@pytest.fixture
def exponential(monkeypatch):
    rows = {**composition.COSTS, "exponential": composition.NamedCost("exp(-y*f)", is_margin=True)}
    for module in ("composition", "costs"):
        monkeypatch.setattr(f"symbound.model.{module}.COSTS", rows)
    return "exponential"


@pytest.mark.slow
@pytest.mark.parametrize("method", ["exact", "enclosure"])
def test_a_new_set_has_a_complexity(cones, method):
    sums = np.array(list(product((-1, 1), repeat=3))) @ POINTS
    truth = np.maximum(np.hypot(sums[:, 0], sums[:, 1]), abs(sums[:, 2])).mean() / 12
    result = sb.empirical_rademacher(cones, POINTS, method=method)
    assert (float(result.lower), float(result.upper)) == pytest.approx((truth, truth))
    assert "support-cone" in {step.lemma.name for step in result.derivation}
    assert sb.verify(result).ok


@pytest.mark.slow
def test_a_new_set_is_fitted(cones):
    fit = sb.erm(cones, sb.Sample([(3, 4, 1)], y=[2]), cost="squared")
    assert float(fit.cost) == pytest.approx((2 - 5 / 4) ** 2, rel=1e-5)


def test_a_new_margin_cost_reads_words_as_signs(exponential):
    sample = sb.Sample([1, 1, 1], y=["yes", "yes", "no"], where="x in [0, 1]")
    slopes = sb.HypothesisClass("w*x", "w in [-1, 1]")
    fit = sb.erm(slopes, sample, cost=exponential)
    assert float(fit.cost) == pytest.approx(2 * math.sqrt(2) / 3, rel=1e-5)
    bound = sb.generalization_bound(slopes, sample=sample, predictor={"w": 1}, cost=exponential, delta=0.05)
    assert any(float(term) == pytest.approx((2 / math.e + math.e) / 3) for term in bound.terms.values())


POWERS_OF_TWO = Lemma(
    "powers-of-two", "Count in binary", "The signed sums of 1, 2, ..., 2^(n-1) are the odd numbers below 2^n."
)


@planner.method(SignMean, Guarantee.EXACT, rank=5)
def by_powers_of_two(goal):
    if goal.points is None or not interval_of(goal.score):
        return None
    (v,) = goal.score.symbols()
    if sorted(goal.sums.column(v)) != [2**k for k in range(goal.points)]:
        return None
    return Mean(sp.Integer(2) ** (goal.points - 1), POWERS_OF_TWO, say("Each odd sum occurs once."))


@pytest.fixture
def new_method(monkeypatch):
    """As if the method stood in a module of complexity."""
    known = planner.methods_for

    def methods_for(goal):
        offered = [by_powers_of_two] if goal is SignMean else []
        return sorted([*known(goal), *offered], key=lambda each: each.rank)

    monkeypatch.setattr("symbound.solving.planner.methods_for", methods_for)


def test_a_new_method_for_a_mean_is_chosen_and_shown(new_method):
    points = [2**k for k in range(8)]
    truth = sp.Rational(int(abs(np.array(list(product((-1, 1), repeat=8))) @ points).sum()), 2**8)
    result = sb.empirical_rademacher(sb.HypothesisClass("w*x", "w in [-3, 3]"), points)
    assert (result.kind, result.value) == ("exact", 3 * truth / 8)
    assert POWERS_OF_TWO in {step.lemma for step in result.derivation}
    assert POWERS_OF_TWO.title in str(result) and "Each odd sum occurs once." in str(result)


def test_a_new_method_for_a_mean_leaves_other_problems_alone(new_method):
    result = sb.empirical_rademacher(sb.HypothesisClass("w*x", "w in [-3, 3]"), range(1, 9))
    assert result.kind == "exact" and POWERS_OF_TWO not in {step.lemma for step in result.derivation}
