"""The mean and the variance of the label at a fixed input."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, Step, Table, say
from symbound.errors import UnsupportedError
from symbound.learning.bias_variance.finding import OPTIMAL, variance_of
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.integration.expectation import expectation
from symbound.learning.integration.iterated_means import support
from symbound.learning.optimal.conditional_law import Conditional, at_any_point, given_point
from symbound.learning.optimal.ratios import ratio
from symbound.lemmas.variance_lemmas import LABEL_MOMENTS
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.laws import Family
from symbound.model.distributions.population import Population

Point = dict[sp.Symbol, sp.Expr]
_SHOWN_POINTS = 12


@dataclass(frozen=True)
class LabelMoments:
    """The conditional mean and variance of the label, as formulas in the inputs.

    If `is_tabulated`, `mean` and `variance` are placeholder symbols, whose values each of `points` gives.
    """

    inputs: tuple[sp.Symbol, ...]
    mean: sp.Expr
    variance: sp.Expr
    points: list[tuple[Point, sp.Expr]] | None
    is_tabulated: bool = False
    density: sp.Expr = sp.S.One  # the formulas mean nothing where this is 0

    def steps(self, shown: Callable[[sp.Expr], sp.Expr]) -> list[Step]:
        x, y = sp.symbols("x y")
        given, proof = nt.Chain(y, "|", x), Proof(nt.Call(OPTIMAL, x))
        mean, variance = st.Expectation(given), variance_of(given)
        reason = say("Under the squared cost, the best prediction is the mean of the label at that input.")
        if not self.is_tabulated:
            value = shown(self.mean)
            proof.equals(nt.Shown(nt.Chain(mean, "=", value), nt.plain(value)), LABEL_MOMENTS, reason)
            return proof.steps
        assert self.points is not None
        rows = tuple(
            (nt.row([point[each] for each in self.inputs]), mass, point[self.mean], point[self.variance])
            for point, mass in self.points[: _SHOWN_POINTS + 1]
        )
        table = Table(((x,), say("probability"), (mean,), (variance,)), rows)
        proof.equals(mean, LABEL_MOMENTS, reason, table=table if len(rows) <= _SHOWN_POINTS else None)
        return proof.steps


def target_of(population: Population) -> LabelMoments:
    joint = population.joint
    inputs, outcomes = joint.inputs, joint.outcomes(joint.inputs)
    points = None if outcomes is None else [(dict(zip(inputs, row)), mass) for row, mass in outcomes.items()]
    if not isinstance(joint, BayesianNetwork):
        assert points is not None
        return _tabulated(population, points)
    laws = {x: law for x in inputs if isinstance(law := joint.law(x), Family) and law.is_atomless}
    given = at_any_point(joint, joint.facts.given(support(dict(laws))))
    if not given.is_scaled:
        mean = _mean(joint.label, rest := given.parts[0][0])
        return LabelMoments(inputs, mean, _mean((joint.label - mean) ** 2, rest), points)
    if points is not None:
        return _tabulated(population, points)
    total = given.total()
    outside = {sp.nan: sp.S.Zero, sp.zoo: sp.S.Zero}  # 0/0, where the input never falls
    mean, square = (ratio(each, total, inputs).xreplace(outside) for each in _two_moments(given))
    return LabelMoments(
        inputs,
        mean,
        shortest_equivalent(square - mean**2) if given.is_normal else square - mean**2,
        None,
        density=total,
    )


def _mean(formula: sp.Expr, given: BayesianNetwork) -> sp.Expr:
    """The conditional mean. Terms that depend only on the input are kept as they were typed."""
    formula = given.in_drawn_variables(formula)
    fixed, random = formula.as_independent(*given.laws, as_Add=True) if given.laws else (formula, sp.S.Zero)
    value = fixed + (expectation(random, given, exact=True).value if random != 0 else 0)
    if value.has(sp.oo, -sp.oo, sp.zoo, sp.nan):
        raise UnsupportedError(
            "The label has no finite variance at a fixed input, so nothing can be decomposed."
        )
    return value


def _two_moments(given: Conditional) -> list[sp.Expr]:
    return [given.weigh(lambda y: y), given.weigh(lambda y: sp.Pow(y, 2))]


def _tabulated(population: Population, points: list[tuple[Point, sp.Expr]]) -> LabelMoments:
    mean, variance = sp.Dummy(real=True), sp.Dummy(real=True)
    for point, mass in points:
        first, second = _two_moments(given_point(population, tuple(point.values()), mass))
        point |= {mean: shortest_equivalent(first), variance: shortest_equivalent(second - first**2)}
    return LabelMoments(population.joint.inputs, mean, variance, points, is_tabulated=True)
