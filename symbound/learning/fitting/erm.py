"""Empirical risk minimisation: the hypothesis with the least cost on the sample."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.enclosed import between
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Given, Proof, say
from symbound.language.from_sympy import as_text
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.fit_methods import fit_task
from symbound.learning.fitting.fit_notation import (
    COST,
    FITTED,
    at_point,
    mean_cost_written,
    readable_value,
)
from symbound.learning.fitting.fit_report import description, in_plain_inputs, ridge_given
from symbound.learning.fitting.least_cost_bounds import LeastCost
from symbound.learning.fitting.mean_cost import mean_cost
from symbound.learning.fitting.task import BestFit, default_cost, with_labels
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.fitting_lemmas import DEFINITION
from symbound.model.aliases import Formula
from symbound.model.class_tree import FunctionClass, as_class
from symbound.model.column_order import with_ordered_columns
from symbound.model.costs import CostLike
from symbound.model.sample import SampleLike
from symbound.numerics.effort import Effort
from symbound.numerics.rounding import short_decimal
from symbound.suprema.fallback.sure_answer import answered

_FORMULA_DIGITS = 50


def erm(
    hypotheses: FunctionClass,
    sample: SampleLike,
    *,
    cost: CostLike | None = None,
    ridge: Formula | None = None,
    penalise_bias: bool = False,
    method: str = "auto",
    tol: float = limits.TOL,
    atol: float = limits.ATOL,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """The hypothesis of least empirical cost.

    This is empirical risk minimisation: the value is min_f (1/n) Σ cost(f(x_i), y_i).

    Parameters
    ----------
    hypotheses, sample
        The class, and points with labels.
    cost
        By default zero_one for classifiers, and squared for other classes.
    ridge
        Adds this multiple of the squared weights to the mean cost. The value is then the least such sum.
    penalise_bias
        Whether that penalty includes the constant term.
    method, tol, atol, timeout
        As in `empirical_rademacher`, but nothing is sampled.

    Returns
    -------
    Result
        The parts are the fitted predictor's `.formula` and `.parameters`, its empirical `.cost` without
        the penalty, and `.unique`. The first two are None where the least cost is only approached,
        or is only enclosed between formulas in the constants.

    Examples
    --------
    >>> import symbound as sb
    >>> fit = sb.erm(sb.classes.polynomials(1, None), sb.Sample([0, 1, 2], y=[0, 1, 1]))
    >>> fit.formula, fit.value
    (x/2 + 1/6, 1/18)
    """
    effort = Effort.of(method, tol=tol, atol=atol, timeout=timeout)
    return answered(_asked(hypotheses, sample, cost, ridge, penalise_bias, effort))


def computed_fit(
    hypotheses: FunctionClass,
    sample: SampleLike,
    *,
    cost: CostLike | None = None,
    ridge: Formula | None = None,
    penalise_bias: bool = False,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """Like `erm` without the fallback, for callers that need the fitted predictor."""
    return _asked(hypotheses, sample, cost, ridge, penalise_bias, Effort.of(timeout=timeout)).computed()


def _asked(
    hypotheses: FunctionClass,
    sample: SampleLike,
    cost: CostLike | None,
    ridge: Formula | None,
    penalise_bias: bool,
    effort: Effort,
) -> LeastCost:
    hypotheses, sample = as_class(hypotheses), with_labels(with_ordered_columns(sample, hypotheses))
    chosen = default_cost([hypotheses], sample, cost)
    question = {"ask": "erm", "class": hypotheses, "sample": sample, "cost": chosen}
    question |= fit_problem_keys(ridge, penalise_bias, effort)
    return LeastCost(hypotheses, sample, effort, question, chosen, ridge, penalise_bias, _computed)


def _computed(asked: LeastCost) -> Result:
    task = asked.new_task()
    return fit_result(task, *fit_task(task), asked.question)


def fit_problem_keys(ridge: object, penalise_bias: bool, effort: Effort) -> dict[str, Any]:
    """The problem keys that record how a fit was asked for."""
    text = None if ridge is None else as_text(ridge, "ridge")
    return {
        "ridge": text,
        "penalise_bias": penalise_bias or None,
        **effort.keys("method", "tol", "atol", "timeout"),
    }


def fit_result(task: BestFit, fit: Fit, proof: Proof, question: Mapping[str, Any]) -> Result:
    """The Result of a fit, with its formula, parameters and cost as parts."""
    setting, givens = task.setting, task.givens()
    if task.ridge != 0:
        givens.append(ridge_given([task.ridge], bool(question["penalise_bias"])))
    remarks = (*description(task, fit, proof), *fit.remarks)
    formula = None if fit.formula is None else in_plain_inputs(fit.formula, setting)
    if formula is not None and _with_short_weights(formula) != formula:
        formula = _with_short_weights(formula)
        remarks += (say("The exact weights are too long for a formula, which has them rounded."),)
    derivation = Derivation("Empirical risk minimisation", tuple(givens), tuple(proof.steps), remarks)
    parameters = {setting.declared_names.get(w, w.name): value for w, value in fit.point.items()}
    whole = result_of(derivation, question, setting.own_symbols, attained=fit.attained)
    parts: dict[str, Any] = {
        "cost": _cost(task, fit, proof, givens, question) if fit.exists else whole,
        "formula": formula,
        "parameters": parameters if fit.exists else None,
        "unique": fit.unique,
    }
    parts |= task.context.loss.parts()
    if fit.predictions is not None:
        parts["predictions"] = fit.predictions
    if fit.index is not None:
        parts["index"] = fit.index
    fields = {"attained": fit.attained, "witness": parts["parameters"] or None, "parts": parts}
    return result_of(derivation, question, setting.own_symbols, **fields)


def _with_short_weights(formula: sp.Expr) -> sp.Expr:
    """Round very long weights, so that the formula can be squared within the limit on digits.

    Only then can it serve as a predictor in another question.
    """
    long = [number for number in formula.atoms(sp.Rational) if number.q >= 10 ** (limits.NUMBER_DIGITS // 4)]
    return formula.xreplace({number: short_decimal(number, 1, _FORMULA_DIGITS) for number in long})


def _cost(task: BestFit, fit: Fit, proof: Proof, givens: list[Given], question: Mapping[str, Any]) -> Result:
    """The empirical cost of the fitted predictor, without the ridge penalty."""
    own = Proof(st.EmpiricalRisk(COST, FITTED))
    if task.ridge == 0 and isinstance(proof.current, nt.Within):
        reason = say(
            "The fitted predictor was found numerically. Its cost and the least cost both lie in this range."
        )
        own.equals(proof.current, DEFINITION, reason)
    elif task.ridge == 0:
        own.equals(proof.steps[0].left, DEFINITION, say("The fitted predictor minimises the empirical cost."))
        own.steps += proof.steps
    else:
        reason = say("The empirical cost is the mean cost on the sample. The ridge penalty is no part of it.")
        own.equals(mean_cost_written(task, at_point(FITTED)), DEFINITION, reason)
        value = mean_cost(task, fit)
        if isinstance(proof.current, nt.Within) and not isinstance(value, nt.Within):
            # The cost of a numeric fit must not pass for that of the exact minimiser.
            value = nt.Within(*nt.ends(between(value - abs(value) / 10**14, value + abs(value) / 10**14)))
        own.equals(readable_value(value), EVALUATION, say("Put in the fitted predictor and the points."))
    remarks = tuple(description(task, fit, proof))
    derivation = Derivation(
        "Empirical cost of the fitted predictor", tuple(givens), tuple(own.steps), remarks
    )
    return result_of(derivation, question, task.setting.own_symbols)
