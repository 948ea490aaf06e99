"""A labelled distribution in the symbols of one question, and expected costs under it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Derivation, Given, Proof, say
from symbound.errors import InputError, UnsupportedError
from symbound.language.meaning import Requirement
from symbound.language.numbers import substitute
from symbound.learning.costs.rules import Point, same
from symbound.learning.integration.antiderivatives import MayDiverge
from symbound.learning.integration.expectation import expectation
from symbound.learning.integration.showing import Names
from symbound.learning.integration.simulation import ESTIMATED_MEAN, simulate
from symbound.learning.integration.working import write_steps
from symbound.model.constants import Constants
from symbound.model.costs import Cost
from symbound.model.distributions.distribution import Distribution
from symbound.model.distributions.joint import Joint, Network
from symbound.model.distributions.premises import Conditions
from symbound.model.distributions.table import Table
from symbound.model.labels import Coding, Outcome, in_order, outcome_of
from symbound.model.predictor import single
from symbound.model.sample import Sample
from symbound.model.setting import Setting
from symbound.model.spans import Span, hull
from symbound.model.statement import constant_givens
from symbound.numerics.effort import Effort
from symbound.numerics.facts import Facts

Rows = dict[Point, dict[Outcome, sp.Expr]]
"""For each point, the joint probability of each label."""


class Population:
    """A labelled distribution and a cost, with what is known and assumed about their constants."""

    def __init__(self, distribution: Distribution, cost: Cost, more: Constants) -> None:
        if not distribution._has_label:
            raise InputError("A cost needs labels, but the distribution has no y. Add a clause for it.")
        if distribution._dimension is None:
            raise InputError(
                "This question needs a fixed dimension. Give it as a number, as in Normal(0, 1)^3."
            )
        more, source = more | cost._constants, distribution._source
        if taken := sorted(filter(source.is_variable, more.names)):
            raise InputError(
                f"'{taken[0]}' is a variable of the distribution, so it cannot be a constant too. Rename one."
            )
        self.distribution, self.cost = distribution, cost
        points = Sample.symbolic("n", dimension=distribution._dimension)
        self.setting = Setting(single("0"), points, more=distribution._constants | more)
        self._words: dict[sp.Expr, Outcome] = {}
        if isinstance(source, Table) and source.words:
            words = list(map(outcome_of, source.words))
            codes = {word: code for code, word in enumerate(in_order(words))}
            source = Table([[x, codes[word], p] for (x, _, p), word in zip(source.rows(), words)])
            self._words = {sp.Integer(code): word for word, code in codes.items()}
        self.joint: Joint = source.joint(self.setting.symbols, self.setting.facts)
        self.names = Names.beside(self.setting.symbols.values(), self.joint.inputs)

    @property
    def facts(self) -> Facts:
        return self.joint.facts

    @cached_property
    def rows(self) -> Rows | None:
        """The joint probability of each point and label, or None if the outcomes cannot be listed."""
        outcomes = self.joint.outcomes([*self.joint.inputs, self.joint.label])
        rows: Rows = {}
        for (*point, label), mass in (outcomes or {}).items():
            rows.setdefault(tuple(point), {})[self._words.get(label, label)] = mass
        return rows or None

    @cached_property
    def points(self) -> dict[Point, sp.Expr] | None:
        """The probability of each point, or None if the points cannot be listed."""
        inputs = self.joint.inputs
        if (outcomes := self.joint.outcomes(inputs)) is not None:
            return outcomes
        # A step function of a continuous variable takes few values too.
        values = [self.joint.values(x) or [] for x in inputs]
        if not 0 < prod(map(len, values)) <= limits.SHOWN_TERMS:
            return None
        hits = {point: sp.Mul(*map(same, inputs, point)) for point in product(*values)}
        try:
            masses = {point: expectation(hit, self.joint, exact=True).value for point, hit in hits.items()}
        except UnsupportedError:
            return None
        return {point: mass for point, mass in masses.items() if mass != 0}

    @cached_property
    def labels(self) -> list[Outcome] | None:
        """The labels that can occur, or None unless they are finitely many numbers or words."""
        values = self.joint.values(self.joint.label)
        if values is None or not all(value.is_number for value in values):
            return None
        return in_order(self._words.get(value, value) for value in values)

    @cached_property
    def kinds(self) -> list[Outcome] | None:
        """The labels from which the coding is chosen.

        These are `labels`, except that if only one label can occur, the declaration may name a second.
        """
        is_alone = self.labels is not None and len(self.labels) == 1
        return in_order(self.distribution._labels() or self.labels or ()) if is_alone else self.labels

    def label(self, coding: Coding) -> sp.Expr:
        """The label y after the coding, as a formula in y. The labels must be numbers."""
        pairs = [(old, new) for old, new in coding.items() if not isinstance(old, str)]
        if len(pairs) < 2:
            return pairs[0][1] if pairs else self.joint.label
        (a, low), (b, high) = pairs
        return low + (high - low) * (self.joint.label - a) / (b - a)

    def assume(self, conditions: Iterable[sp.Basic]) -> None:
        """Assume these conditions on the constants. The statement of the problem will list them."""
        if new := [each for each in dict.fromkeys(conditions) if self.facts.holds(each) is None]:
            self.setting.knowledge.assumed += new
            self.joint = replace(self.joint, facts=self.facts.given(new))  # type: ignore[type-var]

    def require(self, requirements: Iterable[Requirement]) -> None:
        """Refuse a formula that may be undefined on the support."""
        for requirement in dict.fromkeys(requirements):
            condition, place = requirement.condition, requirement.place
            variables = [s for s in (*self.joint.inputs, self.joint.label) if condition.has(s)]
            outcomes = self.joint.outcomes(variables)
            if outcomes is None:
                assert isinstance(self.joint, Network)
                check = Conditions(self.facts)
                check.check_defined(requirement, self.joint)
                self.assume(check.facts.relations)
            for row in outcomes or ():
                there = substitute(condition, dict(zip(variables, row)))
                if self.facts.holds(there) is False:
                    raise place.error(
                        f"'{place.text}' is undefined at an outcome that can occur. Correct it."
                    )
                self.assume([there])

    def givens(self) -> list[Given]:
        return [self.distribution._given(), self.cost._given(), *constant_givens(self.setting)]

    def average(self, proof: Proof, formula: sp.Expr, effort: Effort) -> sp.Expr:
        """Add the steps that compute the expected value of `formula`, and return their confidence."""
        if effort.method != "monte-carlo":
            try:
                mean = expectation(formula, self.joint, exact=effort.method == "exact")
            except UnsupportedError as error:
                if isinstance(error, MayDiverge):
                    raise
                if effort.method != "auto":
                    advice = "Leave out method= to try the other methods."
                    remedy = (error.remedy, " ", advice) if error.remedy else advice
                    raise UnsupportedError(error.cause, remedy=remedy) from None
            else:
                write_steps(proof, mean)
                return sp.S.One
        if not isinstance(self.joint, Network):
            raise UnsupportedError("A table is summed exactly, and is not simulated. Leave out method=.")
        return simulate(proof, formula, self.joint, effort, self._cost_span())

    def _cost_span(self) -> Span | None:
        cost = self.cost
        if cost._name == "table":
            entries = (cost._at(*pair, self.setting.symbols) for pair in cost._entries)
            return hull((Span(entry, entry) for entry in entries), self.facts)
        return Span(sp.S.Zero, sp.S.One) if cost._name == "zero_one" else None

    def result(
        self, derivation: Derivation, question: dict[str, Any], confidence: sp.Expr, **fields: Any
    ) -> Result:
        if confidence != 1:
            remark = say("This holds with probability at least {} over the draws.", nt.Decimal(confidence))
            derivation = replace(derivation, remarks=(remark, *derivation.remarks))
        found = result_of(derivation, question, self.setting.own_symbols, confidence=confidence, **fields)
        if derivation[-1].lemma == ESTIMATED_MEAN:
            return replace(found, kind="estimate", lower=-sp.oo, upper=sp.oo)
        return found


def effort_of(method: str, draws: int | None, delta: float, rng: Any) -> tuple[Effort, dict[str, Any]]:
    """Return the Effort for these options, and the keys that record them in a problem."""
    effort = Effort.of(method, draws=draws, default_draws=limits.MEAN_DRAWS, delta=delta, rng=rng)
    return effort, effort.keys("method", "draws", "delta", "rng")
