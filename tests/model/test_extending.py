"""A new parameter set or cost is one definition. docs/architecture.md gives the recipes."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, say
from symbound.model import composing
from symbound.model.recognition import factors
from symbound.model.sets.base import Maximiser, ParameterSet, point_of_largest, unless_zero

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
    """As if the class stood in a module of model/sets."""
    kinds = (*factors.kinds_of_set(), DoubleCone)
    monkeypatch.setattr(factors, "kinds_of_set", lambda: kinds)
    return sb.HypothesisClass("dot(w, x)", "w in R^3; sqrt(w1^2 + w2^2) + abs(w3) <= 1/4")


@pytest.fixture
def exponential(monkeypatch):
    rows = {**composing.COSTS, "exponential": composing.NamedCost("exp(-y*f)", is_margin=True)}
    for module in ("composing", "costs"):
        monkeypatch.setattr(f"symbound.model.{module}.COSTS", rows)
    return "exponential"


@pytest.mark.parametrize("method", ["exact", "enclosure"])
def test_a_new_set_has_a_complexity(cones, method):
    sums = np.array(list(product((-1, 1), repeat=3))) @ POINTS
    truth = np.maximum(np.hypot(sums[:, 0], sums[:, 1]), abs(sums[:, 2])).mean() / 12
    result = sb.empirical_rademacher(cones, POINTS, method=method)
    assert (float(result.lower), float(result.upper)) == pytest.approx((truth, truth))
    assert "support-cone" in {step.lemma.name for step in result.derivation}
    assert sb.verify(result).ok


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
