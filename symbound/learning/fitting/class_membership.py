"""Read the predictor whose excess risk is asked for, and check that it belongs to the class."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from symbound.derivation.result import Result
from symbound.errors import InputError, QuestionMention, SymboundError
from symbound.language.from_sympy import as_text
from symbound.language.numbers import from_python, substitute
from symbound.language.syntax import CONDITIONS
from symbound.learning.costs.population_question import points_of
from symbound.learning.fitting import exact_matrices as mx
from symbound.learning.fitting.erm import computed_fit
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.mean_cost import decided
from symbound.learning.fitting.population_goal import BestInClass
from symbound.learning.fitting.set_geometry import conditions_for, contains_point
from symbound.model.classifier import Classifier, as_classifier
from symbound.model.constants import Constants
from symbound.model.distributions.samples import draw_columns
from symbound.model.function_classes import HypothesisClass
from symbound.model.grid import Grid
from symbound.model.instance import instantiate
from symbound.model.sample import Sample
from symbound.model.single_predictor import Member, singleton_class
from symbound.numerics.facts import Facts
from symbound.numerics.piecewise import choice
from symbound.numerics.rounding import without_floats

NOT_IN_THE_CLASS = (
    "The predictor is not in the class. Give one that is, or ask for its ",
    QuestionMention("expected_cost"),
    ".",
)
_TRIED_POINTS, _TRIED_SECONDS = 12, 2


@dataclass(frozen=True)
class GivenPredictor:
    """The predictor whose excess risk is asked for."""

    formula: sp.Expr
    is_member: bool  # True only if membership was proved
    data: Any  # the predictor as the result's problem records it


def formula_in(result: Result) -> sp.Expr:
    if result.parts.get("formula") is None:
        raise InputError(
            "This fit holds no formula for a predictor. Use a class whose least cost is attained."
        )
    return result.formula


def constants_of(predictor: Any) -> Constants:
    if isinstance(predictor, Mapping):
        names = {name for value in predictor.values() for name in Grid.of([value], "value").names()}
        return Constants().including(names, (), list(predictor.values()))
    return Constants() if predictor is None else singleton_class(predictor)._constants


def read_predictor(goal: BestInClass, predictor: Any, is_member: bool) -> GivenPredictor:
    """Read a predictor given as a formula or as parameters. Raises if it is proved not to be in the class."""
    hypotheses, setting = goal.family.hypotheses, goal.setting
    if isinstance(predictor, Mapping):
        if not isinstance(hypotheses, HypothesisClass):
            raise InputError("Parameters pick a predictor only from a single typed class. Give its formula.")
        member = Member.of(hypotheses, predictor, setting)
        return GivenPredictor(member.formula, True, member.as_data())
    classifier = goal.family.classifier
    predictor = _as_condition(predictor, classifier) if classifier else predictor
    declaration = singleton_class(predictor)._declaration
    formula = instantiate(declaration, setting, len(goal.inputs)).formula
    text = as_text(predictor, "The predictor")
    verdicts: set[bool | None]
    if classifier:
        is_condition = declaration.formula.kind in CONDITIONS
        formula = _with_outputs(classifier, formula, is_condition, setting.facts)
        verdicts = {is_member or None}
    else:
        verdicts = {True} if is_member else {_holds(goal, case, formula) for case in goal.family.cases}
    if verdicts == {False} or (True not in verdicts and _is_refuted(goal, formula)):
        raise InputError(NOT_IN_THE_CLASS)
    return GivenPredictor(formula, True in verdicts, text)


def _as_condition(predictor: Any, classifier: Classifier) -> Any:
    """Convert a Piecewise in the class's two outputs to the condition under which it gives the high one.

    A fitted classifier's formula has that form. Any other predictor is returned unchanged.
    """
    if (
        not isinstance(predictor, sp.Piecewise)
        or len(predictor.args) != 2
        or predictor.args[1].cond != sp.true
    ):
        return predictor
    (first, condition), (second, _) = predictor.args
    return {(second, first): condition, (first, second): ~condition}.get(classifier.outputs, predictor)


def _with_outputs(classifier: Classifier, formula: sp.Expr, is_condition: bool, facts: Facts) -> sp.Expr:
    """Give a condition the class's two outputs. Any other formula must have those outputs already."""
    if formula in classifier.outputs and not is_condition:
        return formula
    own = as_classifier(formula, (), (), (), facts)
    if own is None or not (is_condition or own.outputs == classifier.outputs):
        raise InputError(NOT_IN_THE_CLASS)
    low, high = classifier.outputs
    return choice(own.condition, high, low)


def _holds(goal: BestInClass, case: ClassCase, formula: sp.Expr) -> bool | None:
    if case.linear_form is None:
        return None
    if found := mx.matching_weights(*case.linear_form, formula, goal.inputs):
        inside = contains_point(case.sets, found[0], goal.setting.facts)
        if inside is None and found[1] and len(goal.family.cases) == 1:
            goal.population.assume(conditions_for(case.sets, found[0]))
            inside = contains_point(case.sets, found[0], goal.facts)
        return inside if inside or found[1] else None
    # Distinct powers are independent, while other terms may hide an identity.
    parts = (*case.linear_form[0], case.linear_form[1], formula)
    is_plain = all(each.is_polynomial(*goal.inputs) for each in parts)
    return False if is_plain else None


def _is_refuted(goal: BestInClass, formula: sp.Expr) -> bool:
    """Whether a few points of the support prove that the formula is not in the class.

    If it were, the class could fit its values at those points with zero cost.
    """
    population, outputs = goal.population, goal.family.classifier
    if goal.setting.symbols:
        return False
    points = list(points_of(population) or ())[:_TRIED_POINTS]
    with suppress(SymboundError):
        if not points:
            drawn = draw_columns(
                population.joint, population.joint.inputs, _TRIED_POINTS, np.random.default_rng(0)
            )
            points = [tuple(from_python(float(f"{value:.3g}")) for value in row) for row in zip(*drawn)]
        values = [
            decided(substitute(formula, dict(zip(goal.inputs, point))), population.facts) for point in points
        ]
        data = Sample(points, y=values)
        fit = computed_fit(
            goal.family.hypotheses, data, cost="zero_one" if outputs else "squared", timeout=_TRIED_SECONDS
        )
        return Facts().positive(without_floats(fit.lower))
    return False
