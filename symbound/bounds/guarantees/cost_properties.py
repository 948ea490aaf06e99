"""A cost's range and Lipschitz constant on the declared support, and the complexity of its loss class."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp

from symbound import mentions
from symbound.bounds.cost_range import written_range
from symbound.bounds.guarantees.bound_case import Case
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import Y
from symbound.derivation.indices import LABEL, POINT
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Instance, Lemma, Prose, at, say
from symbound.errors import InputError, argument
from symbound.language.to_sympy import Reader
from symbound.lemmas.calculus_lemmas import CONTRACTION, ZERO_ONE_LOSS_CLASS
from symbound.lemmas.generalization_lemmas import COST_LOSS_CLASS
from symbound.model.abstract_classes import AbstractClass
from symbound.model.costs import Cost
from symbound.model.function_classes import FiniteClass
from symbound.model.labels import SIGNS, declared_labels, spelled
from symbound.model.lipschitz import slope_bound
from symbound.model.spans import Span, hull, largest
from symbound.solving.lemma_filling import function_of
from symbound.suprema.rewrites import CLASS, FUNCTION

DECLARE_SUPPORT = (
    "Bound the parameters, and declare where all points and labels lie, as in ",
    mentions.support("norm(x, 2) <= 1; y in [-1, 1]"),
    ". The observed points do not count.",
)
_OTHER_THEOREMS = (
    "For classification by its sign, use ",
    argument("theorem", '"margin"'),
    " with ",
    argument("margin"),
    ". For regression, use ",
    argument("theorem", '"squared-loss"'),
    ', or "lipschitz-regression" with a cost such as "absolute" or "hinge".',
)
_T = sp.Dummy("t", real=True)
_COST_OF_F = function_of([FUNCTION], nt.Call(nt.Mark("cost"), FUNCTION, Y))


@dataclass(frozen=True)
class CostRange:
    """An interval that holds every cost, with the premises that were checked and assumed for it."""

    low: sp.Expr
    high: sp.Expr
    checked: tuple[Prose, ...] = ()
    assumed: tuple[Prose, ...] = ()

    @property
    def width(self) -> sp.Expr:
        return self.high - self.low


@dataclass(frozen=True)
class Reduction:
    """The relation R(loss class) = factor·R(class), or the same with ≤, and its justification."""

    relation: str
    factor: sp.Expr
    lemma: Lemma
    reason: Prose
    values: Instance


def named_cost(case: Case) -> Cost:
    """Return the case's cost. Refuse if there is none, or only its range was given."""
    if case.cost is not None:
        return case.cost
    if case.cost_range:
        raise InputError(
            "This theorem needs the cost itself, and not just its range. Give ", argument("cost"), "."
        )
    raise InputError("The class is real-valued, so it needs a cost. ", _OTHER_THEOREMS)


def require_classifier(case: Case, name: str) -> tuple[Prose, ...]:
    """Refuse unless the class has two outputs and the cost is 0-1. Return what was checked."""
    if case.outputs is None:
        raise InputError(
            f"{name} is for classifiers with two outputs, such as -1 and +1, and this class is real-valued. ",
            _OTHER_THEOREMS,
        )
    if not case.is_zero_one or case.margin is not None:
        fits = "margin" if case.margin is not None else "rademacher-expected"
        raise InputError(f"{name} is for the 0-1 cost alone. Use ", argument("theorem", f'"{fits}"'), ".")
    if case.hypotheses is None:
        return (say("the cost is 0-1"),)
    return say("the class predicts only {}", nt.Braces(*case.outputs)), say("the cost is 0-1")


def cost_range(case: Case) -> CostRange:
    """Return the range of the cost, as given or as computed on the support. Refuse if it is unbounded."""
    if case.cost_range:
        return CostRange(
            *case.cost_range, assumed=(say("every cost lies in {}", written_range(*case.cost_range)),)
        )
    cost = named_cost(case)
    if cost._name == "zero_one":
        return CostRange(sp.S.Zero, sp.S.One)
    domain, predictions = case.context.domain, _predictions(case)
    if case.outputs:
        spans = [domain.span(value) for pair in _at_outputs(case, case.outputs) for value in pair]
    else:
        spans = [domain.span_with(formula, {_T: predictions}) for formula in _in_prediction(case)]
    span = hull(spans, case.facts)
    if not span.is_bounded:
        raise InputError("The theorem needs a bounded cost, and this one may be unbounded. ", DECLARE_SUPPORT)
    low = sp.S.Zero if cost._name != "table" and case.facts.nonnegative(span.low) else span.low
    words = say("on the declared support, every cost lies in {}", written_range(low, span.high))
    return CostRange(low, span.high, (*checked_predictions(case), words), assumed_labels(case))


def assumed_labels(case: Case) -> tuple[Prose, ...]:
    """Return the assumptions that no other labels or predictions occur, where nothing declares that."""
    assumed = list(_on_labels(case))
    if isinstance(case.hypotheses, FiniteClass) and case.outputs:
        assumed.append(say("off the sample too, every prediction is in {}", nt.Braces(*case.outputs)))
    elif isinstance(case.described, AbstractClass) and case.outputs and _values_matter(case):
        assumed.append(say("every prediction is in {}", nt.Braces(*case.outputs)))
    return tuple(assumed)


def _on_labels(case: Case) -> Iterator[Prose]:
    cost, anywhere, label = case.cost, case.setting.sample, LABEL[POINT]
    is_listed = (case.distribution and case.distribution._has_label) or (
        anywhere and declared_labels(anywhere)
    )
    if not cost or not cost._is_classification or is_listed or _takes_numbers(case):
        return
    labels, counts_errors = _labels(case), case.is_zero_one and case.margin is None
    if case.has_open_labels and not case.coding:
        # A third label is always an error, and a smaller one only flattens the margin cost.
        is_small = case.facts.nonnegative(1 - case.context.domain.span(label).size(case.facts))
        if counts_errors or (case.margin is not None and is_small):
            return
    if counts_errors or any(isinstance(each, str) for each in labels):
        yield say("every label is in {}", nt.Braces(*labels))
        return
    if case.coding and not any(isinstance(each, str) for each in case.coding):
        labels = tuple(case.coding) if len(case.coding) == 2 else labels  # as they were typed
    among = sp.Or(*(sp.Eq(label, each, evaluate=False) for each in labels))
    if not case.coding and case.facts.given([case.setting.support, among]).is_contradictory():
        raise InputError(f"The support allows none of the cost's labels, {spelled(labels)}. Make them agree.")
    yield (nt.Shown(nt.Chain(label, "∈", nt.Braces(*labels)), among),)


def _takes_numbers(case: Case) -> bool:
    """Whether the label is any number in its support, and not one of a few kinds.

    For a margin cost such as the hinge, that is so where the support does not list two kinds of label.
    """
    cost = named_cost(case)
    return not cost._is_classification or (cost._is_margin and case.has_open_labels and not case.coding)


def _values_matter(case: Case) -> bool:
    """Whether the bound depends on what the two outputs are.

    Any two will do for counting errors, but not for a margin, another cost or a supplied complexity.
    """
    if case.margin is not None:
        return case.hypotheses is not None
    return case.cost is not None and (not case.is_zero_one or case.stated_complexity is not None)


def checked_predictions(case: Case) -> tuple[Prose, ...]:
    """Return the checked premise on the range of the predictions, for a bounded real-valued class."""
    span = _predictions(case)
    if case.outputs or not span.is_bounded:
        return ()
    return (say("every prediction lies in {}", written_range(span.low, span.high)),)


def largest_error(case: Case) -> sp.Expr:
    """Return an upper bound on |f(x) - y| over the class and the support. Refuse if there is none."""
    span = case.context.domain.span_with(_T - LABEL[POINT], {_T: _predictions(case)})
    if not span.is_bounded:
        raise InputError(
            "squared-loss needs a bound on |f(x) - y| on the whole support, and there is none (nor can "
            "there be, under normal noise). ",
            DECLARE_SUPPORT,
        )
    return span.size(case.facts)


def cost_lipschitz_constant(case: Case) -> sp.Expr:
    """The Lipschitz constant of the cost in the prediction."""
    domain, span = case.context.domain, _predictions(case)
    if case.outputs:
        changes = (domain.span(high - low).size(case.facts) for low, high in _at_outputs(case, case.outputs))
        return largest(changes, case.facts) / (case.outputs[1] - case.outputs[0])
    for stretch in (Span(), span):  # a constant for the whole line is the one that books use
        slopes = (slope_bound(formula, _T, {_T: stretch}, domain) for formula in _in_prediction(case))
        if (slope := largest(slopes, case.facts)) is not sp.oo:
            return slope
    advice = _OTHER_THEOREMS if span.is_bounded or case.is_zero_one else DECLARE_SUPPORT
    raise InputError("This cost is not Lipschitz on the predictions of this class. ", advice)


def reduction(case: Case) -> Reduction:
    """Relate the complexity of the loss class to that of the predictors."""
    cost, slope = named_cost(case), cost_lipschitz_constant(case)
    if case.outputs is None:
        reason = say("As a function of the prediction, the cost has slope at most {}.", factored(slope))
        return Reduction("≤", slope, CONTRACTION, reason, at(F=CLASS, phi=_COST_OF_F, mu=slope))
    low, high = case.outputs
    gap = high - low
    if cost._name == "zero_one" and (case.coding or not case.has_open_labels):
        reason = say(
            "At each point the cost is a constant, plus or minus {} times the prediction. Constants and "
            "fixed signs change no complexity.",
            slope,
        )
        return Reduction("=", slope, ZERO_ONE_LOSS_CLASS, reason, at(H=CLASS, a=low, b=high))
    reason = say(
        "The two predictions are {} apart, and their costs at most {} apart.", gap, factored(slope * gap)
    )
    values = at(H=CLASS, phi=_COST_OF_F, a=low, b=high, c=slope * gap)
    return Reduction("≤", slope, COST_LOSS_CLASS, reason, values)


def _predictions(case: Case) -> Span:
    if case.outputs:
        return Span(*case.outputs)
    if isinstance(case.hypotheses, FiniteClass):
        raise InputError(
            "A listed class is known only on the sample. Give ",
            argument("cost_range"),
            " in place of the cost.",
        )
    return case.part.span


def _labels(case: Case) -> tuple[sp.Expr, ...]:
    cost = named_cost(case)
    if cost._name == "table":
        return tuple(cost._labels)
    if _takes_numbers(case):
        return (LABEL[POINT],)
    return case.outputs if cost._name == "zero_one" and case.outputs and case.margin is None else SIGNS


def _cost_at(case: Case, prediction: sp.Expr, label: sp.Expr) -> sp.Expr:
    cost, reader = named_cost(case), Reader({**case.setting.symbols, "f": prediction, "y": label})
    if cost._name == "table":
        if prediction == _T:
            raise InputError("A cost table needs a class with two outputs. ", _OTHER_THEOREMS)
        return cost._at(prediction, label, case.setting.symbols)
    formula = cost._formula(reader)
    case.context.domain.require(reader.requirements, {_T: _predictions(case)})
    return formula


def _in_prediction(case: Case) -> list[sp.Expr]:
    """Return the cost as a formula in the prediction, once for each label."""
    return [_cost_at(case, _T, label) for label in _labels(case)]


def _at_outputs(case: Case, outputs: tuple[sp.Expr, sp.Expr]) -> list[tuple[sp.Expr, sp.Expr]]:
    """Return the costs of the two outputs, as one pair for each label."""
    return [(_cost_at(case, outputs[0], label), _cost_at(case, outputs[1], label)) for label in _labels(case)]
