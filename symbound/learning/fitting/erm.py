"""The public question: which hypothesis has the least cost on the sample?"""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arranging import relation_mark
from symbound.derivation.indices import INPUT
from symbound.derivation.pen import is_rounded
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import EVALUATION, Derivation, Given, Proof, Prose, say
from symbound.language.numbers import renamed
from symbound.language.writing import as_text
from symbound.learning.fitting.fit import (
    COST,
    FITTED,
    FUNCTION,
    Fit,
    at_point,
    mean_cost_written,
    readable,
    written_point,
)
from symbound.learning.fitting.measuring import between, mean_cost
from symbound.learning.fitting.solving import DEFINITION, solve
from symbound.learning.fitting.task import Task, default_cost, pose, with_labels
from symbound.model.classes import FunctionClass, as_class
from symbound.model.sample import as_sample
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort


def erm(
    hypotheses: FunctionClass,
    sample: Any,
    *,
    cost: Any = None,
    ridge: Any = None,
    penalise_bias: bool = False,
    method: str = "auto",
    tol: float = limits.TOL,
    atol: float = limits.ATOL,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """The least empirical cost over the class, and a hypothesis that has it.

    The cost is zero_one for classifiers and squared for other classes, unless one is given. `ridge` adds
    that multiple of the squared weights to the mean cost, and the value is then the least of this sum.

    The parts are `.formula` and `.parameters` of the fitted predictor, its empirical `.cost` without the
    penalty, and `.unique`. The first two are None where the least cost is only approached.
    """
    hypotheses, sample = as_class(hypotheses), with_labels(as_sample(sample))
    effort, chosen = Effort.of(method, tol, atol, timeout), default_cost([hypotheses], sample, cost)
    task = pose(hypotheses, sample, chosen, effort, ridge, penalise_bias)
    question = {"ask": "erm", "class": hypotheses, "sample": sample, "cost": chosen}
    return fitted(task, *solve(task), question | options(ridge, penalise_bias, effort, timeout))


def options(ridge: Any, penalise_bias: bool, effort: Effort, timeout: float | None) -> dict[str, Any]:
    text = None if ridge is None else as_text(ridge, "ridge")
    return {"ridge": text, "penalise_bias": penalise_bias or None, **effort.options(timeout)}


def fitted(task: Task, fit: Fit, proof: Proof, question: Mapping[str, Any]) -> Result:
    setting, givens = task.setting, task.givens()
    if task.ridge != 0:
        givens.append(task.ridge_given(bool(question["penalise_bias"])))
    remarks = (*_description(task, fit, proof), *fit.remarks)
    derivation = Derivation("Empirical risk minimisation", tuple(givens), tuple(proof.steps), remarks)
    parameters = {setting.declared_names.get(w, w.name): value for w, value in fit.point.items()}
    whole = result_of(derivation, question, setting.own_symbols, attained=fit.attained)
    parts: dict[str, Any] = {
        "cost": _cost(task, fit, proof, givens, question) if fit.exists else whole,
        "formula": None if fit.formula is None else in_plain_inputs(fit.formula, setting),
        "parameters": parameters if fit.exists else None,
        "unique": fit.unique,
    }
    parts |= {} if fit.predictions is None else {"predictions": fit.predictions}
    parts |= {} if fit.index is None else {"index": fit.index}
    fields = {"attained": fit.attained, "witness": parts["parameters"] or None, "parts": parts}
    return result_of(derivation, question, setting.own_symbols, **fields)


def plain_inputs(setting: Setting) -> dict[sp.Expr, sp.Symbol]:
    point = setting.coordinates(int(setting.dimension))
    return {x: sp.Symbol("x" if len(point) == 1 else f"x{j}") for j, x in enumerate(point, 1)}


def in_plain_inputs(formula: sp.Expr, setting: Setting) -> sp.Expr:
    """Sums over the sample keep their x_i."""
    return renamed(formula, {**{each: each for each in formula.atoms(sp.Sum)}, **plain_inputs(setting)})


def written_predictor(name: sp.Expr, task: Task, fit: Fit) -> sp.Expr:
    """With the terms of a linear formula in the order of its parameters."""
    assert fit.formula is not None
    setting, case = task.setting, fit.case
    shown = in_plain_inputs(fit.formula, setting)
    if isinstance(shown, sp.Piecewise) and task.family.classifier:
        (high, condition), (low, _) = shown.args
        shown = nt.Cases(high, _solved(condition, setting), low)
    elif case and case.linear_form:
        features, offset = case.linear_form
        pairs = [(sp.S.One, offset), *zip((fit.point[w] for w in case.parameters), features)]
        shown = nt.terms(*(_term(weight, in_plain_inputs(feature, setting)) for weight, feature in pairs))
    else:
        shown = shown.xreplace(
            {
                value: readable(value)
                for value in fit.point.values()
                if value.is_Rational and value.q > 9_999 and not shown.has(sp.Piecewise, sp.Max, sp.Min)
            }
        )
    return nt.Chain(nt.Call(name, sp.Symbol(INPUT.name)), "≈" if is_rounded(shown) else "=", shown)


def _term(weight: sp.Expr, feature: sp.Expr) -> sp.Expr:
    if weight.is_Rational and weight < 0 and feature != 0:
        return nt.Product(-1, nt.product(readable(-weight), feature))
    return nt.product(readable(weight), feature)


def _solved(condition: sp.Basic, setting: Setting) -> sp.Basic:
    """x ≥ 2 in the place of x - 2 ≥ 0."""
    if not condition.is_Relational:
        parts = [_solved(part, setting) for part in sp.ordered(condition.args)]
        return (
            nt.joined(condition.func.__name__.lower(), parts)
            if isinstance(condition, sp.And | sp.Or)
            else condition
        )
    level, moving = (condition.lhs - condition.rhs).as_independent(
        *plain_inputs(setting).values(), as_Add=True
    )
    relation = condition.func(moving, -level, evaluate=False)
    relation = relation.reversedsign if moving.could_extract_minus_sign() else relation
    return nt.Chain(relation.lhs, relation_mark(relation.rel_op), setting.shown(relation.rhs))


def _description(task: Task, fit: Fit, proof: Proof) -> list[Prose]:
    if not fit.exists:
        return [say("No hypothesis has this cost: it is an infimum that is not attained.")] * (
            fit.attained is False
        )
    if fit.formula is None:
        assert fit.predictions is not None
        name = FITTED if fit.index is None else nt.Chain(FITTED, "=", st.Sub(FUNCTION, fit.index + 1))
        return [say("The fitted predictor {} predicts {} on the sample.", name, nt.row(fit.predictions))]
    is_short = len(str(shown := written_predictor(FITTED, task, fit))) <= (
        110 if task.family.classifier else 600
    )
    words = say("The fitted predictor is {}", shown) if is_short else ()
    if fit.point and not (is_short and fit.case and fit.case.linear_form and not fit.case.pinned):
        words += say(", with {}" if is_short else "The fitted predictor has {}", written_point(fit.point))
    words += say(".") if words else ()
    if isinstance(proof.current, nt.Within):
        words += say(" Its objective lies in the range above, but it need not be an exact minimiser.")
    return [words]


def _cost(task: Task, fit: Fit, proof: Proof, givens: list[Given], question: Mapping[str, Any]) -> Result:
    own = Proof(st.EmpiricalRisk(COST, FITTED))
    if task.ridge == 0:
        reason = say("The fitted predictor minimises the empirical cost.")
        if isinstance(proof.current, nt.Within):
            reason = say(
                "The fitted predictor was found numerically. Its cost and the least cost both lie in the range found."
            )
            own.equals(proof.current, DEFINITION, reason)
        else:
            own.equals(proof.steps[0].left, DEFINITION, reason)
            own.steps += proof.steps
    else:
        reason = say("The empirical cost is the mean cost on the sample. The ridge penalty is no part of it.")
        own.equals(mean_cost_written(task, at_point(FITTED)), DEFINITION, reason)
        value = mean_cost(task, fit)
        if isinstance(proof.current, nt.Within) and not isinstance(value, nt.Within):
            value = nt.Within(*nt.ends(between(value - abs(value) / 10**14, value + abs(value) / 10**14)))
        own.equals(readable(value), EVALUATION, say("Put in the fitted predictor and the points."))
    remarks = tuple(_description(task, fit, proof))
    derivation = Derivation(
        "Empirical cost of the fitted predictor", tuple(givens), tuple(own.steps), remarks
    )
    return result_of(derivation, question, task.setting.own_symbols)
