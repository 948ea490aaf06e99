"""The law of the label at a given point, up to a factor that does not depend on the label."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.learning.costs.prediction_rule import Point
from symbound.learning.integration.branches import Branch, branches, law_at, needed_laws
from symbound.learning.integration.expectation import expectation
from symbound.learning.optimal.ratios import ratio
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.laws import Defined, Law, Normal
from symbound.model.distributions.population import Population
from symbound.model.labels import Coding, Outcome
from symbound.model.losses import same
from symbound.numerics.expansion import collect_terms
from symbound.numerics.facts import Facts
from symbound.numerics.indicators import IsZero
from symbound.numerics.piecewise import choice

LabelFunction = Callable[[Outcome], sp.Expr]


def _no_density() -> UnsupportedError:
    return UnsupportedError(
        "The law of y given x cannot be derived here.",
        remedy="Declare x first and y from it, or make x a law or a linear formula in the variables that it "
        "depends on.",
    )


class Conditional(ABC):
    """The law of y given x."""

    is_scaled = False  # whether `weigh` is the conditional mean times the density of x

    @abstractmethod
    def weigh(self, charge: LabelFunction) -> sp.Expr:
        """The conditional mean of this function of the label, times the density of x if `is_scaled`."""

    def total(self) -> sp.Expr:
        return self.weigh(lambda _: sp.S.One) if self.is_scaled else sp.S.One


@dataclass
class FiniteConditional(Conditional):
    """Finitely many labels, each with its weight."""

    weights: dict[Outcome, sp.Expr]
    is_scaled: bool = False

    def weigh(self, charge: LabelFunction) -> sp.Expr:
        return sp.Add(*(weight * charge(label) for label, weight in self.weights.items()))


@dataclass
class WeightedConditional(Conditional):
    """A conditional law whose means are sums of weighted expectations, with the inputs held constant."""

    parts: list[tuple[BayesianNetwork, sp.Expr, sp.Expr]]  # the random variables, the weight, and the label
    is_scaled: bool = False
    is_normal: bool = False

    def weigh(self, charge: LabelFunction) -> sp.Expr:
        return sp.Add(
            *(expectation(factor * charge(y), rest, exact=True).value for rest, factor, y in self.parts)
        )

    @cached_property
    def branches(self) -> list[tuple[Branch, sp.Expr]] | None:
        """The branches of the law, each with its formula for the label. None unless y is drawn from x."""
        (rest, factor, label), *others = self.parts
        if others or factor != 1:
            return None
        return [(branch, branch.at(label)) for branch in branches(rest, [label])]


def given_point(
    population: Population, point: Point, mass: sp.Expr
) -> WeightedConditional | FiniteConditional:
    """The law of the label at a point whose probability is `mass`."""
    if population.rows:
        return FiniteConditional({y: ratio(p, mass, ()) for y, p in population.rows[point].items()})
    joint = population.joint
    assert isinstance(joint, BayesianNetwork)
    if (rest := _downstream(joint)) is not None:
        fixed: dict[sp.Symbol, Law] = {x: Defined(value) for x, value in zip(joint.inputs, point)}
        return WeightedConditional([(replace(rest, laws=fixed | rest.laws), sp.S.One, joint.label)])
    here = sp.Mul(*(IsZero(x - value) for x, value in zip(joint.inputs, point)))
    return WeightedConditional([(joint, here / mass, joint.label)])


def at_any_point(joint: BayesianNetwork, facts: Facts) -> WeightedConditional:
    """The law of the label as a formula in the inputs. `facts` may include their support."""
    if (rest := _downstream(joint)) is not None:
        return WeightedConditional([(replace(rest, facts=facts), sp.S.One, joint.label)])
    found = branches(joint, [*joint.inputs, joint.label])
    discrete = [{x for x in joint.inputs if not branch.at(x).has(*branch.laws)} for branch in found]
    if any(each != discrete[0] for each in discrete):
        raise _no_density()
    parts = [_by_density(branch, joint, discrete[0], facts) for branch in found]
    return WeightedConditional(
        parts, is_scaled=True, is_normal=len(found) == 1 and _is_normal(found[0], joint)
    )


def _downstream(joint: BayesianNetwork) -> BayesianNetwork | None:
    """The part of the network that generates y from x, or None if y depends on x's ancestors directly."""
    inputs, reached, new = set(joint.inputs), set[sp.Symbol](), {joint.label}
    while new:
        reached |= new
        new = set(joint.variables_in(p for s in new for p in joint.laws[s].parameters)) - reached - inputs
    if reached.intersection(joint.ancestors(inputs)):
        return None
    return BayesianNetwork(
        {s: law for s, law in joint.laws.items() if s in reached}, (), joint.label, joint.facts
    )


def _by_density(
    branch: Branch, joint: BayesianNetwork, discrete: set[sp.Symbol], facts: Facts
) -> tuple[BayesianNetwork, sp.Expr, sp.Expr]:
    """Condition one branch on the inputs by a change of variables, to get a part of a WeightedConditional.

    Each input replaces one random variable, whose density becomes a factor of the weight.
    """
    values: dict[sp.Symbol, sp.Expr] = {x: x for x in joint.inputs if x in branch.laws}
    factor = sp.Mul(*(choice(sp.Eq(x, branch.at(x)), 1, 0) for x in discrete))
    for x in (x for x in joint.inputs if x not in discrete and x not in values):
        formula = sp.expand(branch.at(x).xreplace(values))
        free = [s for s in branch.laws if s not in values and formula.has(s)]
        slopes = {s: formula.diff(s) for s in reversed(free) if formula.is_polynomial(s)}
        fixed = (s for s, slope in slopes.items() if not slope.has(*branch.laws, *joint.inputs))
        chosen = next((s for s in fixed if facts.nonzero(slopes[s])), None)
        if chosen is None:
            raise _no_density()
        solved = {chosen: (x - formula.xreplace({chosen: 0})) / slopes[chosen]}
        values = {s: value.xreplace(solved) for s, value in values.items()} | solved
        factor /= facts.absolute(slopes[chosen])
    rest = {s: law_at(law, values) for s, law in branch.laws.items() if s not in values}
    order = list(rest)
    if any(sp.Tuple(*law.parameters).has(*order[k:]) for k, law in enumerate(rest.values())):
        raise _no_density()
    factor *= sp.Mul(*(law_at(branch.laws[s], values).density(value) for s, value in values.items()))
    label = substitute(branch.at(joint.label), values)
    return BayesianNetwork(rest, (), None, facts), factor * substitute(branch.weight, values), label


def _is_normal(branch: Branch, joint: BayesianNetwork) -> bool:
    """Whether the point and the label are jointly normal."""
    formulas, variables = [*map(branch.at, (*joint.inputs, joint.label))], list(branch.laws)
    for law in needed_laws(branch.laws, sp.Tuple(*formulas)).values():
        if not isinstance(law, Normal) or law.deviation.has(*variables):
            return False
        formulas.append(law.mean)
    return all(unit == 1 or unit.is_Symbol for each in formulas for unit in collect_terms(each, variables))


def listed_labels(
    conditional: WeightedConditional | FiniteConditional, labels: list[Outcome] | None, coding: Coding
) -> Conditional:
    """Make a FiniteConditional of the coded labels, if they are finitely many numbers or formulas in x."""
    weights = (
        _label_weights(conditional, labels)
        if isinstance(conditional, WeightedConditional)
        else conditional.weights
    )
    if weights is None:
        return conditional
    return FiniteConditional(
        {coding.get(y, y): weight for y, weight in weights.items()}, conditional.is_scaled
    )


def _label_weights(law: WeightedConditional, labels: list[Outcome] | None) -> dict[Outcome, sp.Expr] | None:
    if labels is not None:
        return {label: weight for label in labels if (weight := law.weigh(partial(same, b=label))) != 0}
    if law.branches is None or any(branch.laws for branch, _ in law.branches):
        return None
    weights: dict[Outcome, sp.Expr] = {}
    for branch, label in law.branches:
        weights[label] = weights.get(label, sp.S.Zero) + branch.weight
    return weights
