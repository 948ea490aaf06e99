"""The goal of finding a class's best hypothesis under a distribution, and the expected cost of a formula."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Proof, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.language.numbers import renamed, substitute
from symbound.learning.costs.average import AverageCost
from symbound.learning.costs.population_question import display_names, labelled_population
from symbound.learning.fitting.exact_matrices import simplest
from symbound.learning.fitting.family import CLASS, PreparedClass, family_of
from symbound.learning.fitting.fit_notation import (
    COST,
    readable_value,
)
from symbound.learning.fitting.mean_cost import decided
from symbound.learning.integration.formula_display import DisplayNames
from symbound.learning.optimal.optimal_predictor import optimal_predictor
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.model.class_tree import FunctionClass
from symbound.model.classifier import Point
from symbound.model.constants import Constants
from symbound.model.costs import Cost
from symbound.model.distributions.distribution import Distribution
from symbound.model.distributions.population import Population
from symbound.model.labels import Outcome
from symbound.model.losses import BoundLoss, bind_loss
from symbound.numerics.effort import Effort
from symbound.numerics.indicators import plain_cost
from symbound.numerics.polyhedra import Vector
from symbound.solving.context import Context
from symbound.solving.planner import Goal, solve

LEAST = st.Extremum("inf", st.Risk(COST, AuxiliarySymbol("g")), nt.Chain(AuxiliarySymbol("g"), "∈", CLASS))


@dataclass(frozen=True)
class BestHypothesis:
    """The best hypothesis under the distribution. Its expected cost is the last value of the proof."""

    formula: sp.Expr | None
    point: Point = field(default_factory=dict)
    remarks: tuple[Prose, ...] = ()
    gram: tuple[Vector, ...] | None = None  # of the features, if the weights solve the normal equations


@dataclass(frozen=True)
class BestInClass(Goal[BestHypothesis]):
    """The hypothesis of least expected cost in a class. A method adds its steps to `proof`."""

    falls_back = False
    context: Context
    family: PreparedClass
    stated: str | None  # the constants as the class and the predictor declare them
    names: DisplayNames
    proof: Proof = field(default_factory=lambda: Proof(LEAST))

    @classmethod
    def of(
        cls,
        hypotheses: FunctionClass,
        distribution: Distribution,
        cost: Cost,
        more: Constants,
        effort: Effort,
    ) -> "BestInClass":
        population = labelled_population(distribution, hypotheses._constants | more | cost._constants)
        stated = (hypotheses._constants | more).text or None
        family, labels = family_of(hypotheses, population.setting), population.kinds
        if family.listed or not (family.cases or family.classifier):
            raise InputError("The excess risk needs a class that is typed as a formula in x. Declare one.")
        if not cost._is_classification:
            cost._check((), labels or ())
        elif labels is None:
            raise InputError("This cost needs finitely many labels, but y has more. Choose another cost.")
        if cost._is_discrete and any(case.sets for case in family.cases):
            raise InputError(
                "This cost is for classifiers. Type the class as a condition, or choose another cost."
            )
        loss = bind_loss(cost, family.classifier.outputs if family.classifier else None, labels or ())
        return cls(
            Context(population.setting, effort, population, loss), family, stated, display_names(population)
        )

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> UnsupportedError:
        return UnsupportedError(
            "The best hypothesis of this class is not known under this distribution. It is for the squared "
            "cost of a class that is linear in its parameters, for finitely many outcomes or hypotheses, "
            "and for thresholds and intervals on the line."
        )

    @property
    def population(self) -> Population:
        return self.context.population

    @property
    def loss(self) -> BoundLoss:
        return self.context.loss

    @property
    def inputs(self) -> tuple[sp.Expr, ...]:
        return self.setting.coordinates(len(self.population.joint.inputs))

    def optimum(self, actions: Sequence[Outcome] | None = None) -> Result:
        """The optimal predictor, for the labels as they were given and not as they are read."""
        distribution, cost = self.population.distribution, self.loss.given._with_coding({})
        return optimal_predictor(
            distribution, cost=cost, actions=actions, constants=self.stated, method="enclosure"
        )

    def adopted(self, formula: sp.Basic) -> sp.Basic:
        """Rewrite a formula from another result in this question's symbols, matching them by name."""
        known = {**self.setting.symbols, "x": self.population.joint.inputs[0]}
        return renamed(formula, {symbol: known.get(symbol.name, symbol) for symbol in formula.free_symbols})

    def write_cost(self, formula: sp.Expr, proof: Proof) -> None:
        """Add the steps that compute the expected cost of the formula."""
        population, loss = self.population, self.loss
        if rows := population.rows:
            at = {x: decided(substitute(formula, dict(zip(self.inputs, x))), self.facts) for x in rows}
            total = plain_cost(sp.Add(*(weighted_cost(loss, at[x], masses) for x, masses in rows.items())))
            population.require(loss.requirements)
            reason = say("Weigh the cost of each outcome by its probability.")
            proof.equals(
                readable_value(total if total.has(sp.Piecewise) else simplest(total)), EVALUATION, reason
            )
            return
        charge = _by_cases(loss, population.in_variables(formula), population.label(loss.coding))
        population.require(loss.requirements)
        if not charge.has(sp.Piecewise):
            proof.equals(
                st.Expectation(self.names(charge)), EVALUATION, say("Put in the cost and the predictor.")
            )
        unsampled = replace(self.context, effort=replace(self.effort, method="enclosure"))
        solve(AverageCost(unsampled, charge, proof))

    def cost_of(self, formula: sp.Expr) -> sp.Expr:
        """The expected cost of the formula, as an exact value or a `Within`."""
        self.write_cost(formula, proof := Proof(sp.Dummy()))
        return proof.current if isinstance(proof.current, nt.Within) else nt.plain(proof.current)


def weighted_cost(loss: BoundLoss, prediction: sp.Expr, masses: Mapping[Outcome, sp.Expr]) -> sp.Expr:
    """Sum the prediction's cost over the labels, as they were given, weighted by their probabilities."""
    return sp.Add(*(mass * loss(prediction, loss.read(label)) for label, mass in masses.items()))


def _by_cases(loss: BoundLoss, prediction: sp.Expr, label: sp.Expr) -> sp.Expr:
    """The cost in standard sympy, with a case for each case of the prediction."""
    if isinstance(prediction, sp.Piecewise):
        return sp.Piecewise(*((_by_cases(loss, value, label), where) for value, where in prediction.args))
    return plain_cost(loss(prediction, label))
