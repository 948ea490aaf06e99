"""A fitted predictor as a formula for the caller, and in words."""

from collections.abc import Collection

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arranging import relation_mark
from symbound.derivation.indices import INPUT
from symbound.derivation.pen import is_rounded
from symbound.derivation.steps import Given, Proof, Prose, say
from symbound.language.numbers import renamed
from symbound.learning.fitting.fit import (
    FITTED,
    FUNCTION,
    Fit,
    readable,
    written_point,
)
from symbound.learning.fitting.task import RIDGE, Task
from symbound.model.setting import Setting

_ROUNDING = 1e-12


def plain_inputs(setting: Setting) -> dict[sp.Expr, sp.Symbol]:
    point = setting.coordinates(int(setting.dimension))
    return {x: sp.Symbol("x" if len(point) == 1 else f"x{j}") for j, x in enumerate(point, 1)}


def in_plain_inputs(formula: sp.Expr, setting: Setting) -> sp.Expr:
    """Sums over the sample keep their x_i."""
    return renamed(formula, {**{each: each for each in formula.atoms(sp.Sum)}, **plain_inputs(setting)})


def written_formula(name: sp.Expr, formula: sp.Expr, setting: Setting) -> sp.Expr:
    shown = in_plain_inputs(formula, setting)
    if isinstance(shown, sp.Piecewise) and len(shown.args) == 2:
        (high, condition), (low, _) = shown.args
        return _defined(name, nt.Cases(high, _solved(condition, setting), low))
    inputs = plain_inputs(setting).values()
    terms = [
        term.as_coeff_Mul()
        for term in sorted(
            sp.Add.make_args(shown),
            key=lambda term: (term.has(*inputs), sp.default_sort_key(term.as_independent(*inputs)[1])),
        )
    ]
    return _defined(name, nt.terms(*(_term(*pair) for pair in terms)) if shown.is_Add else _term(*terms[0]))


def written_predictor(name: sp.Expr, task: Task, fit: Fit) -> sp.Expr:
    """With the terms of a linear formula in the order of its parameters."""
    assert fit.formula is not None
    if not fit.case or not fit.case.sets or not fit.case.linear_form:
        return written_formula(name, fit.formula, task.setting)
    features, offset = fit.case.linear_form
    pairs = [(sp.S.One, offset), *zip((fit.point[w] for w in fit.case.parameters), features)]
    return _defined(name, nt.terms(*(_term(weight, in_plain_inputs(f, task.setting)) for weight, f in pairs)))


def _defined(name: sp.Expr, shown: sp.Expr) -> sp.Expr:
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


def description(task: Task, fit: Fit, proof: Proof) -> list[Prose]:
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
        value, low, high = proof.current.args
        if value.is_number and high - low > max(
            2 * task.effort.tol * abs(value), task.effort.atol, _ROUNDING * abs(value)
        ):
            words += say(" The range is wider than was asked for, since no better lower end could be proved.")
    return [words]


def ridge_given(values: Collection[sp.Expr], penalises_bias: bool) -> Given:
    value, *others = values
    shown = nt.Chain(RIDGE, "=", nt.Decimal(value) if value.is_Rational else value)
    words = say(
        "A fit minimises the empirical cost plus {} times {}, the sum of the squared weights. A bias, which "
        "only adds a constant, is {}.",
        RIDGE if others or str(value) == RIDGE.name else shown,
        nt.Power(nt.Norm(sp.Symbol("w"), 2), 2),
        "counted too" if penalises_bias else "left out of that sum",
    )
    return Given("Ridge", words)
