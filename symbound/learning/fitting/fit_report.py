"""Report a fitted predictor, as a formula for the caller and in words."""

from collections.abc import Collection, Sequence

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, plain_point
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.formula_printer import is_rounded
from symbound.derivation.notation.textbook_form import relation_mark
from symbound.derivation.steps import Given, Proof, Prose, say
from symbound.errors import InputError
from symbound.language.numbers import renamed
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.fit_notation import (
    FITTED,
    FUNCTION,
    SQUARED_WEIGHTS,
    in_one_form,
    written_choice,
)
from symbound.learning.fitting.task import RIDGE, BestFit
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort

_ROUNDING = 1e-12
_SHOWN_CONDITION, _SHOWN_FORMULA = 110, 600  # in characters


def _plain_inputs(setting: Setting) -> dict[sp.Expr, sp.Symbol]:
    point = setting.coordinates(int(setting.dimension))
    return dict(zip(point, plain_point(len(point))))


def in_plain_inputs(formula: sp.Expr, setting: Setting) -> sp.Expr:
    """Rename the point's coordinates to x, or x1, x2, ... Sums over the sample keep their x_i."""
    inputs = _plain_inputs(setting)
    if clash := setting.symbols.keys() & {x.name for x in inputs.values()}:
        raise InputError(
            f"'{min(clash)}' is an input of the fitted formula, so it cannot be a constant too. Rename the "
            "constant."
        )
    return renamed(formula, {**{each: each for each in formula.atoms(sp.Sum)}, **inputs})


def written_formula(name: sp.Expr, formula: sp.Expr, setting: Setting) -> sp.Expr:
    shown = in_plain_inputs(formula, setting)
    if isinstance(shown, sp.Piecewise) and len(shown.args) == 2:
        (high, condition), (low, _) = shown.args
        return _defined(name, nt.Cases(high, _solved(condition, setting), low))
    inputs = _plain_inputs(setting).values()
    terms = [
        term.as_coeff_Mul()
        for term in sorted(
            sp.Add.make_args(shown),
            key=lambda term: (term.has(*inputs), sp.default_sort_key(term.as_independent(*inputs)[1])),
        )
    ]
    return _defined(name, _weighted_sum(*zip(*terms)))


def _written_predictor(task: BestFit, fit: Fit) -> sp.Expr:
    """The fitted predictor for display, with linear terms in the order of their parameters."""
    assert fit.formula is not None
    if not fit.case or not fit.case.sets or not fit.case.linear_form:
        return written_formula(FITTED, fit.formula, task.setting)
    features, offset = fit.case.linear_form
    weights = [sp.S.One, *(fit.point[w] for w in fit.case.parameters)]
    plain = in_plain_inputs(sp.Tuple(offset, *features), task.setting)
    return _defined(FITTED, _weighted_sum(weights, list(plain.args)))


def _defined(name: sp.Expr, shown: sp.Expr) -> sp.Expr:
    return nt.Chain(nt.Call(name, sp.Symbol(INPUT.name)), "≈" if is_rounded(shown) else "=", shown)


def _weighted_sum(weights: Sequence[sp.Expr], features: Sequence[sp.Expr]) -> sp.Expr:
    signs = [-1 if weight.is_Rational and weight < 0 else 1 for weight in weights]
    terms = map(nt.product, in_one_form(map(sp.Mul, signs, weights)), features)
    return nt.terms(*map(nt.product, signs, terms))


def _solved(condition: sp.Basic, setting: Setting) -> sp.Basic:
    """Move constants to the right for display: x - 2 ≥ 0 becomes x ≥ 2."""
    if not condition.is_Relational:
        parts = [_solved(part, setting) for part in sp.ordered(condition.args)]
        return (
            nt.joined(condition.func.__name__.lower(), parts)
            if isinstance(condition, sp.And | sp.Or)
            else condition
        )
    level, moving = (condition.lhs - condition.rhs).as_independent(
        *_plain_inputs(setting).values(), as_Add=True
    )
    relation = condition.func(moving, -level, evaluate=False)
    relation = relation.reversedsign if moving.could_extract_minus_sign() else relation
    return nt.Chain(relation.lhs, relation_mark(relation.rel_op), setting.shown(relation.rhs))


def description(task: BestFit, fit: Fit, proof: Proof) -> list[Prose]:
    if fit.predictions is not None:
        name = FITTED if fit.index is None else nt.Chain(FITTED, "=", st.Sub(FUNCTION, fit.index + 1))
        return [say("The fitted predictor {} predicts {} on the sample.", name, nt.row(fit.predictions))]
    if (
        isinstance(fit.formula, sp.Piecewise)
        and fit.case
        and not any(c.has(sp.Indexed) for _, c in fit.formula.args)
    ):
        starts = [
            "If {}, the fitted predictor is {}.",
            *["Else, if {}, it is {}."] * (len(fit.formula.args) - 2),
        ]
        *arms, (last, _) = ((written_formula(FITTED, f, task.setting), c) for f, c in fit.formula.args)
        return [*(say(words, c, f) for words, (f, c) in zip(starts, arms)), say("Otherwise it is {}.", last)]
    if fit.formula is not None:
        return [_predictor_words(task, fit) + _range_words(proof.current, task.effort)]
    if fit.attained is False:
        return [say("No hypothesis has this cost: it is an infimum that is not attained.")]
    return []


def _predictor_words(task: BestFit, fit: Fit) -> Prose:
    shown, choice = _written_predictor(task, fit), written_choice(FITTED, task.family, fit.point)
    if len(str(shown)) > (_SHOWN_CONDITION if task.family.classifier else _SHOWN_FORMULA):
        return say("The fitted predictor has {}.", choice) if fit.point else ()
    shows_weights = fit.case and fit.case.linear_form and not fit.case.pinned
    if shows_weights or not fit.point:
        return say("The fitted predictor is {}.", shown)
    return say("The fitted predictor is {}, with {}.", shown, choice)


def _range_words(objective: sp.Expr, effort: Effort) -> Prose:
    if not isinstance(objective, nt.Within):
        return ()
    value, low, high = objective.args
    words = say(" Its objective lies in the range above, but it need not be an exact minimiser.")
    if value.is_number and high - low > max(max(2 * effort.tol, _ROUNDING) * abs(value), effort.atol):
        words += say(" The range is wider than was asked for, since no better lower end could be proved.")
    return words


def ridge_given(values: Collection[sp.Expr], penalises_bias: bool) -> Given:
    value, *others = values
    shown = nt.Chain(RIDGE, "=", nt.Decimal(value) if value.is_Rational else value)
    words = say(
        "A fit minimises the empirical cost plus {} times {}, the sum of the squared weights. A bias, which "
        "only adds a constant, is {}.",
        RIDGE if others or str(value) == RIDGE.name else shown,
        SQUARED_WEIGHTS,
        "counted too" if penalises_bias else "left out of that sum",
    )
    return Given("Ridge", words)
