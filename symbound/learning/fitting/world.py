"""A class and a cost under a distribution, and the expected cost of a formula in that setting."""

from dataclasses import dataclass, field, replace

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import EVALUATION, Proof, Prose, say
from symbound.errors import InputError
from symbound.language.meaning import Reader
from symbound.language.numbers import renamed, substitute
from symbound.learning.costs.population import Population
from symbound.learning.fitting.family import Family, family_of
from symbound.learning.fitting.matrices import simplest
from symbound.learning.fitting.measuring import decided
from symbound.learning.fitting.showing import (
    readable,
)
from symbound.model.class_tree import FunctionClass
from symbound.model.classifier import Point
from symbound.model.coding import coding_for
from symbound.model.constants import Constants
from symbound.model.costs import Cost
from symbound.model.distributions.distribution import Distribution
from symbound.model.labels import Coding, Outcome
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort
from symbound.numerics.polyhedra import Vector


@dataclass(frozen=True)
class Best:
    """The best hypothesis under the distribution. Its expected cost is the last value of the proof."""

    formula: sp.Expr | None
    point: Point = field(default_factory=dict)
    remarks: tuple[Prose, ...] = ()
    gram: tuple[Vector, ...] | None = None  # of the features, if the weights solve the normal equations


@dataclass(frozen=True)
class World:
    """A class, a cost and a distribution, in the symbols of one question."""

    population: Population
    family: Family
    cost: Cost  # for the labels after coding
    coding: Coding
    effort: Effort
    stated: str | None  # the constants as the class and the predictor declare them

    @classmethod
    def of(
        cls,
        hypotheses: FunctionClass,
        distribution: Distribution,
        cost: Cost,
        more: Constants,
        effort: Effort,
    ) -> "World":
        population = Population(distribution, cost._with_coding({}), hypotheses._constants | more)
        stated = (hypotheses._constants | more).text or None
        family, labels = family_of(hypotheses, population.setting), population.kinds
        if family.listed or not (family.cases or family.classifier):
            raise InputError("The excess risk needs a class that is typed as a formula in x. Declare one.")
        if not cost._is_classification:
            cost._check((), labels or ())
            return cls(population, family, cost, {}, effort, stated)
        if labels is None:
            raise InputError("This cost needs finitely many labels, but y has more. Choose another cost.")
        if cost._is_discrete and any(case.sets for case in family.cases):
            raise InputError(
                "This cost is for classifiers. Type the class as a condition, or choose another cost."
            )
        coding = coding_for(cost, family.classifier.outputs if family.classifier else None, labels)
        return cls(population, family, cost._recoded(coding), coding, effort, stated)

    @property
    def setting(self) -> Setting:
        return self.population.setting

    @property
    def inputs(self) -> tuple[sp.Expr, ...]:
        return self.setting.coordinates(len(self.population.joint.inputs))

    def drawn(self, formula: sp.Expr) -> sp.Expr:
        """Rewrite a formula in the class's inputs in terms of the distribution's variables."""
        return renamed(formula, dict(zip(self.inputs, self.population.joint.inputs)))

    def adopted(self, formula: sp.Basic) -> sp.Basic:
        """Rewrite a formula from another result in this question's symbols, matching them by name."""
        known = {**self.setting.symbols, "x": self.population.joint.inputs[0]}
        return renamed(formula, {symbol: known.get(symbol.name, symbol) for symbol in formula.free_symbols})

    def price(self, prediction: sp.Expr, label: Outcome) -> sp.Expr:
        """The cost of a prediction for one label, which is given before coding."""
        return self.cost._at(prediction, self.coding.get(label, label), self.setting.symbols)

    def charge(self, prediction: sp.Expr) -> sp.Expr:
        """The cost of a prediction, as a formula in the distribution's variables."""
        prediction = self.drawn(prediction)
        if isinstance(prediction, sp.Piecewise):
            return sp.Piecewise(*((self.charge(value), condition) for value, condition in prediction.args))
        if self.cost._name == "table":
            self.cost._check([prediction], ())
        reader = Reader({**self.setting.symbols, "f": prediction, "y": self.population.label(self.coding)})
        formula = self.cost._formula(reader)
        self.population.require(reader.requirements)
        return formula

    def write_cost(self, formula: sp.Expr, proof: Proof) -> None:
        """Add the steps that compute the expected cost of the formula."""
        if rows := self.population.rows:
            at = {
                x: decided(substitute(formula, dict(zip(self.inputs, x))), self.population.facts)
                for x in rows
            }
            total = sp.Add(
                *(p * self.price(at[x], y) for x, masses in rows.items() for y, p in masses.items())
            )
            reason = say("Weigh the cost of each outcome by its probability.")
            proof.equals(readable(total if total.has(sp.Piecewise) else simplest(total)), EVALUATION, reason)
            return
        charge = self.charge(formula)
        if not charge.has(sp.Piecewise):
            shown = st.Expectation(self.population.names(charge))
            proof.equals(shown, EVALUATION, say("Put in the cost and the predictor."))
        self.population.average(proof, charge, replace(self.effort, method="enclosure"))

    def cost_of(self, formula: sp.Expr) -> sp.Expr:
        """The expected cost of the formula, as an exact value or a `Within`."""
        self.write_cost(formula, proof := Proof(sp.Dummy()))
        return proof.current if isinstance(proof.current, nt.Within) else nt.plain(proof.current)
