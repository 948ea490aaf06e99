"""A distribution in the symbols of one question."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeAlias

import sympy as sp

from symbound.derivation.indices import COORDINATE, INPUT, LABEL, POINT
from symbound.errors import InputError, UnsupportedError, Words
from symbound.language.numbers import renamed, substitute
from symbound.language.to_sympy import Requirement
from symbound.model.distributions.almost_surely import holds_surely
from symbound.model.distributions.distribution import Distribution
from symbound.model.distributions.joint import BayesianNetwork, Joint
from symbound.model.distributions.law_checks import Conditions
from symbound.model.distributions.probability_table import Table
from symbound.model.distributions.samples import sample_of
from symbound.model.labels import Coding, Outcome, in_order, outcome_of
from symbound.model.sample import Sample
from symbound.model.setting import SIZE, Setting
from symbound.numerics.facts import Facts

Rows: TypeAlias = dict[tuple[sp.Expr, ...], dict[Outcome, sp.Expr]]
"""For each point, the joint probability of each label."""


class Population:
    """A distribution in the symbols of one question.

    `joint` is the law of the inputs and the label. Labels that are words are numbered 0, 1, ... in it.
    """

    def __init__(self, distribution: Distribution, setting: Setting) -> None:
        self.distribution, self.setting, self._words = distribution, setting, dict[sp.Expr, Outcome]()
        source = distribution._source
        if isinstance(source, Table) and source.words:
            words = list(map(outcome_of, source.words))
            codes = {word: code for code, word in enumerate(in_order(words))}
            self._words = {sp.Integer(code): word for word, code in codes.items()}
            coded = Table([[x, codes[word], p] for (x, _, p), word in zip(source.rows(), words)])
            self.joint: Joint = coded.joint(setting.symbols, setting.facts)
        else:
            self.joint = distribution._joint(setting)

    @property
    def facts(self) -> Facts:
        """The setting's facts and assumptions, with the conditions on the laws' parameters."""
        return self.joint.facts

    def numeric_label(self, *need: Words) -> sp.Symbol:
        """Return the label's symbol. If labels are missing or are words, refuse, beginning with `need`."""
        if self.joint.label is None or self._words:
            lack = "words for labels. Use numbers." if self._words else "no y. Add one."
            raise InputError(need, ", but the distribution has ", lack)
        return self.joint.label

    @cached_property
    def rows(self) -> Rows | None:
        """The joint probabilities of points and labels, or None if the outcomes cannot be listed."""
        outcomes = self.joint.outcomes([*self.joint.inputs, self.joint.label])
        rows: Rows = {}
        for (*point, label), mass in (outcomes or {}).items():
            rows.setdefault(tuple(point), {})[self._words.get(label, label)] = mass
        return rows or None

    @cached_property
    def labels(self) -> list[Outcome] | None:
        """The labels that can occur, if they are finitely many numbers or words."""
        values = self.joint.values(self.joint.label)
        if values is None or not all(value.is_number for value in values):
            return None
        return in_order(self._words.get(value, value) for value in values)

    @cached_property
    def kinds(self) -> list[Outcome] | None:
        """The labels to be coded. If only one can occur, all labels that the declaration names are used."""
        is_alone = self.labels is not None and len(self.labels) == 1
        return in_order(self.distribution._labels() or self.labels or ()) if is_alone else self.labels

    def label(self, coding: Coding) -> sp.Expr:
        """Return the recoded label as a formula in the label, which must be numeric."""
        pairs = [(old, new) for old, new in coding.items() if not isinstance(old, str)]
        if len(pairs) < 2:
            return pairs[0][1] if pairs else self.joint.label
        (a, low), (b, high) = pairs
        return low + (high - low) * (self.joint.label - a) / (b - a)

    def in_variables(self, formula: sp.Basic) -> sp.Basic:
        """Replace the i-th point and its label in a formula by the distribution's variables."""
        joint, setting = self.joint, self.setting
        names = dict(zip(setting.coordinates(len(joint.inputs)), joint.inputs))
        if not isinstance(setting.dimension, int):
            names[INPUT[POINT, COORDINATE]] = joint.inputs[0]  # all coordinates have its law
            if formula.has(LABEL[POINT]) and formula.has(COORDINATE) and self._label_uses_input:
                raise UnsupportedError(
                    "The label depends on x1, so the coordinates are not alike. Give the dimension as a "
                    "number."
                )
        if joint.label is not None and not self._words:
            names[LABEL[POINT]] = joint.label
        if not formula.atoms(sp.Indexed) <= names.keys():
            raise UnsupportedError(
                "No exact rule applies to a formula in several points or coordinates at once."
            )
        return renamed(formula, {**names, SIZE: setting.size})

    @property
    def _label_uses_input(self) -> bool:
        joint = self.joint
        return isinstance(joint, BayesianNetwork) and joint.inputs[0] in joint.ancestors(
            filter(None, [joint.label])
        )

    def discharge(self, setting: Setting) -> bool:
        """Drop a setting's assumptions about the points if all hold almost surely. Return whether they do."""
        assumed = setting.knowledge.assumed
        about_points = [condition for condition in assumed if condition.has(sp.Indexed)]
        if not all(holds_surely(self.in_variables(condition), self.joint) for condition in about_points):
            return False
        assumed[:] = [condition for condition in assumed if condition not in about_points]
        return True

    def assume(self, conditions: Iterable[sp.Basic]) -> None:
        """Assume conditions on the constants. The statement of the problem lists them."""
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
                assert isinstance(self.joint, BayesianNetwork)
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

    def sample_of(self, rows: Sequence[Sequence[Any]]) -> Sample:
        """The sample with these rows, each a point that may be followed by its label."""
        return sample_of(self.distribution, rows, len(self.joint.inputs))
