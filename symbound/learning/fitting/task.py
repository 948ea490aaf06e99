"""A class, a labelled sample and a cost, ready to be fitted on some or all of the points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import sympy as sp

from symbound import mentions
from symbound.derivation.indices import LABEL, POINT
from symbound.derivation.steps import Given, Proof
from symbound.errors import InputError, UnsupportedError, argument
from symbound.language.from_sympy import as_text
from symbound.language.parser import parse_formula
from symbound.learning.fitting.family import ClassCase, PreparedClass, family_of
from symbound.learning.fitting.fit import NOT_EXACT, Fit
from symbound.model.class_tree import FunctionClass, constant_formula
from symbound.model.constants import Constants, factor_names
from symbound.model.costs import Cost, as_cost
from symbound.model.labels import (
    Outcome,
    labels_of,
    outcome_of,
)
from symbound.model.losses import bind_loss
from symbound.model.pointwise import column_bounds
from symbound.model.problem_statement import setting_givens
from symbound.model.sample import Sample
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector
from symbound.shattering.classifier_problem import outputs_of
from symbound.solving.context import Context
from symbound.solving.planner import Goal

TARGET = LABEL[POINT]
RIDGE = sp.Symbol("lambda")
_SHORT_NAME = re.compile(r"(?![ny]$)[A-Za-z](_?[0-9]+)?")


@dataclass(frozen=True, eq=False)
class BestFit(Goal[Fit]):
    """The hypothesis of least cost on the points of the sample that `rows` selects.

    A method adds its steps to `proof`, which then ends at the least value of the objective.
    """

    falls_back = False
    context: Context
    family: PreparedClass
    rows: Sequence[int]  # the indices of the points to fit; empty for a sample of symbolic size
    ridge: sp.Expr = sp.S.Zero
    all_labels: Sequence[Outcome] = ()  # only for classification; other labels are read on demand
    proof: Proof = field(default_factory=lambda: Proof(sp.S.Zero))

    def on(self, rows: Sequence[int]) -> "BestFit":
        return replace(self, rows=rows)

    def with_effort(self, **changes: Any) -> "BestFit":
        return replace(self, context=replace(self.context, effort=replace(self.effort, **changes)))

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> UnsupportedError:
        if self.rows:
            return UnsupportedError(NOT_EXACT)
        return UnsupportedError(
            "These constraints leave no formula for a symbolic number of points. Give points."
        )

    @property
    def cost(self) -> Cost:
        """The cost, for the labels as they are read."""
        return self.context.loss.cost

    @property
    def size(self) -> sp.Expr:
        return sp.Integer(len(self.rows)) if self.rows else self.setting.size

    @property
    def labels(self) -> list[Outcome]:
        return [self.all_labels[row] for row in self.rows] if self.all_labels else self.values(TARGET)

    def values(self, formula: sp.Expr) -> list[sp.Expr]:
        everywhere = self.setting.values(formula)
        return [everywhere[row] for row in self.rows]

    def bounds(self, formula: sp.Expr) -> Bounds:
        everywhere, rows = column_bounds(self.setting, formula), np.asarray(self.rows)
        return everywhere[rows]

    def has_symbols(self, *formulas: sp.Basic) -> bool:
        """Whether these formulas contain symbolic constants once the data are substituted."""
        together = sp.Tuple(*formulas)
        grids = {self.setting.stored(variable)[0] for variable in together.atoms(sp.Indexed)}
        return together.has(*self.setting.symbols.values()) or any(grid.names() - {"pi"} for grid in grids)

    def ridges(self, case: ClassCase) -> Vector:
        """The coefficient of each squared parameter in n times the objective."""
        return tuple(self.size * self.ridge * int(w in case.penalised) for w in case.parameters)

    def fixed_penalty(self, case: ClassCase) -> sp.Expr:
        """The ridge penalty of the parameters that the case fixes."""
        return self.ridge * case.penalty(dict.fromkeys(case.parameters, sp.S.Zero))

    def givens(self) -> list[Given]:
        data = (*setting_givens(self.setting), *self.context.loss.givens())
        return [*self.family.givens, *data, self.cost._given()]


def default_cost(classes: Sequence[FunctionClass], sample: Sample | None, cost: object) -> Cost:
    if cost is not None:
        return as_cost(cost)
    verdicts = {outputs_of(each, Setting(each, sample)) is not None for each in classes}
    if len(verdicts) > 1:
        raise InputError(
            "Some of the classes are classifiers and some are not. Say which ", argument("cost"), " to use."
        )
    return Cost("zero_one" if True in verdicts else "squared")


def with_labels(sample: Sample) -> Sample:
    """Give an unlabelled sample of arbitrary symbolic points the symbolic labels y1, y2, ..."""
    if sample._labels is not None or not sample._is_arbitrary:
        return sample
    return sample._with(labels=[f"y{i}" for i in range(1, (sample.size or 0) + 1)])


def make_task(
    hypotheses: FunctionClass,
    sample: Sample,
    cost: Cost,
    effort: Effort,
    ridge: Any = None,
    penalises_bias: bool = False,
    known: Constants | None = None,
) -> BestFit:
    """Check the arguments of a fit, recode the labels, and build the BestFit.

    `known` are the constants of a larger question, if this fit is part of one.
    """
    if effort.method == "monte-carlo":
        raise InputError("A fit involves no sampling. Choose the method 'auto', 'exact' or 'enclosure'.")
    if isinstance(ridge, bool) or not isinstance(penalises_bias, bool):
        raise InputError(
            "ridge is a number, such as 0.1, and penalise_bias is True or False.", keys=["ridge"]
        )
    weight = constant_formula(0 if ridge is None else as_text(ridge, "ridge"), "ridge")
    more = cost._constants.including(weight.names(), factor_names(weight), ridge) | (known or Constants())
    labels: Sequence[Outcome] = ()
    if sample.size is not None and (cost._is_classification or sample._labels is None):
        labels = labels_of(sample)
        loss = bind_loss(cost, outputs_of(hypotheses, Setting(hypotheses, sample)), sample)
        sample, labels = loss.recoded(sample), list(map(loss.read, labels))
        loss = replace(loss, labels=set(labels))  # a result records only the labels that the fit saw
    else:
        loss = bind_loss(cost, None)
        if words := {outcome_of(label) for label in set(sample._labels or ()) if isinstance(label, str)}:
            declared = sample._constants | hypotheses._constants | more
            more = more.including(_names_among(words, declared, cost), ())
    setting = Setting(hypotheses, sample, more=more)
    if not isinstance(setting.dimension, int):
        raise UnsupportedError("A fit needs points of a known dimension. ", mentions.GIVE_DIMENSION)
    if sample._labels and not any(isinstance(label, str) for label in labels):
        setting.read_labels(setting.constants.names)
    strength = setting.constant(weight)
    if not setting.facts.nonnegative(strength):
        raise InputError(
            "ridge must not be negative. Give a number such as 0.1, or one name.", keys=["ridge"]
        )
    family = family_of(hypotheses, setting, penalises_bias)
    context = Context(setting, effort, cost=loss)
    return BestFit(context, family, range(setting.count or 0), strength, labels)


def _names_among(labels: set[Outcome], declared: Constants, cost: Cost) -> set[str]:
    """The names used in labels that are given as text. Raises if a label is a word and not a formula.

    A formula may use declared constants, and short names such as a and y1.
    """
    names: set[str] = set()
    for label in (label for label in labels if isinstance(label, str)):
        try:
            used = parse_formula(label).names().keys() - {"pi"}
        except InputError:
            used = {"?"}
        if not all(name in declared.names or _SHORT_NAME.fullmatch(name) for name in used):
            cost._check((), labels)
        names |= used
    return names
