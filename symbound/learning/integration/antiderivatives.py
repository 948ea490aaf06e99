"""Integrate smooth formulas from a short table of antiderivatives.

sympy's own `integrate` is not used, because it can hang and can be wrong.
"""

from typing import Any

import sympy as sp
from sympy.simplify.fu import TR8

from symbound import limits
from symbound.errors import UnsupportedError, Words
from symbound.model.case_splits import sign
from symbound.model.sign_chart import sign_chart
from symbound.numerics.expansion import affine_coefficients, coefficients, collect_terms, split_exponent
from symbound.numerics.facts import Facts
from symbound.numerics.functions import calls_in
from symbound.numerics.nesting import depth

NO_FORM = "An integral has no known closed form."
_RATIONAL_DEGREE = 8


class MayDiverge(UnsupportedError):
    """The expectation may be infinite. Callers must not fall back on simulation, which would hide that."""

    is_final = True

    def __init__(self, *cause: Words, **details: Any) -> None:
        if not cause:  # pickle passes the whole message back
            cause = ("The expectation may be infinite.",)
            details["remedy"] = "Bound the formula, or narrow the laws."
        super().__init__(*cause, **details)


def integral(formula: sp.Expr, v: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Facts) -> sp.Expr:
    """The integral of a smooth formula in v from `low` to `high`. Either end may be infinite."""
    for function in {function for function, _ in calls_in(formula) if function.in_exponentials}:
        formula = formula.replace(function.apply, function.in_exponentials)
    for power in formula.atoms(sp.Pow):
        may_have_poles = power.base.has(v) and not power.exp.is_nonnegative
        if may_have_poles and len(sign_chart(power.base, v, low, high, facts)) > 1:
            raise MayDiverge
    whole, rest = [], []
    for unit, coefficient in _terms(formula, v).items():
        if any(_explodes(unit, v, side, facts) for side, end in ((-1, low), (1, high)) if end.is_infinite):
            raise MayDiverge
        if (low, high) == (-sp.oo, sp.oo) and unit.has(sp.sin, sp.cos):
            whole.append(coefficient * _gaussian_wave_integral(unit, v, facts))
        else:
            rest.append(coefficient * _of_unit(unit, v, facts))
    primitive = sp.Add(*rest)
    return sp.Add(*whole, _at(primitive, v, high, facts), -_at(primitive, v, low, facts))


def _explodes(unit: sp.Expr, v: sp.Symbol, side: int, facts: Facts) -> bool:
    exponent, rest = split_exponent(unit)
    found = coefficients(exponent, v) or [sp.S.Zero]
    return bool(rest.is_polynomial(v)) and facts.positive(found[-1] * side ** (len(found) - 1))


def _terms(formula: sp.Expr, v: sp.Symbol) -> dict[sp.Expr, sp.Expr]:
    """Collect the formula's terms in v, with products of sines and cosines turned into sums."""
    terms = collect_terms(formula, [v])
    for _ in range(limits.DEGREE):
        waves = {unit: unit.as_independent(sp.sin, sp.cos, as_Add=False) for unit in terms}
        spread = {u: rest * (TR8(w) if w.is_Mul or w.is_Pow else w) for u, (rest, w) in waves.items()}
        if all(new == old for old, new in spread.items()):
            break
        terms = collect_terms(sp.Add(*(terms[unit] * new for unit, new in spread.items())), [v])
    return terms


def _primitive(formula: sp.Expr, v: sp.Symbol, facts: Facts) -> sp.Expr:
    return sp.Add(*(c * _of_unit(unit, v, facts) for unit, c in _terms(formula, v).items()))


def _parts(unit: sp.Expr, v: sp.Symbol) -> tuple[sp.Expr, list[sp.Expr] | None, sp.Expr]:
    """Split v^k·exp(q)·r into k, the coefficients of q (None unless q is a polynomial), and r."""
    exponent, rest = split_exponent(unit)
    powers = [each for each in sp.Mul.make_args(rest) if each.as_base_exp()[0] == v]
    order = sp.Add(*(each.as_base_exp()[1] for each in powers))
    if not order.is_Rational:
        raise UnsupportedError(NO_FORM)
    return order, coefficients(exponent, v), rest / sp.Mul(*powers)


def _of_unit(unit: sp.Expr, v: sp.Symbol, facts: Facts) -> sp.Expr:
    k, exponent, rest = _parts(unit, v)
    is_whole = bool(k.is_Integer and 0 <= k <= 2 * limits.DEGREE)
    inner = affine_coefficients(rest.args[0], v) if rest.args and not rest.is_Mul else None
    if exponent == [0] and rest == 1:
        return sp.log(sp.Abs(v)) if k == -1 else v ** (k + 1) / (k + 1)
    if exponent and is_whole and len(exponent) == 3 and rest == 1:
        return _gaussian_antiderivative(int(k), -exponent[2], exponent[1], v, facts)
    is_wave = inner is not None and rest.func in (sp.sin, sp.cos)
    if exponent and is_whole and len(exponent) < 3 and (rest == 1 or is_wave):
        rate, turn = [*exponent, sp.S.Zero][1], inner[1] if inner else sp.S.Zero
        if sign(rate, facts) == 0 and sign(turn, facts) == 0:
            return v ** (k + 1) / (k + 1) * rest.xreplace({v: 0})
        once = sp.exp(rate * v) * (rate * rest - rest.diff(v)) / (rate**2 + turn**2)
        return v**k * once - _primitive(k * v ** (k - 1) * once, v, facts)  # by parts
    if exponent == [0] and inner:
        if sign(inner[1], facts) == 0:
            return _of_unit(v**k, v, facts) * rest.xreplace({v: 0})
        if (rest.func in (sp.erf, sp.erfc) and is_whole) or (rest == sp.log(v) and k != -1):
            raised = v ** (k + 1) / (k + 1)
            return raised * rest - _primitive(raised * rest.diff(v), v, facts)
        if is_whole and (rest.func is sp.log or (rest.is_Pow and rest.exp.is_Rational)):
            u = sp.Dummy(real=True)
            shifted = ((u - inner[0]) / inner[1]) ** k * rest.func(u, *rest.args[1:]) / inner[1]
            return _primitive(shifted, u, facts).xreplace({u: rest.args[0]})
    return _rational_in_exponential(unit, v, facts)


def _gaussian_antiderivative(k: int, a: sp.Expr, b: sp.Expr, v: sp.Symbol, facts: Facts) -> sp.Expr:
    """An antiderivative of v^k·exp(-a·v² + b·v)."""
    if not facts.positive(a):
        raise UnsupportedError(NO_FORM)
    centre, bell = b / (2 * a), sp.exp(-a * v**2 + b * v)
    before = sp.S.Zero
    current = sp.sqrt(sp.pi / a) / 2 * sp.exp(b**2 / (4 * a)) * sp.erf(sp.sqrt(a) * (v - centre))
    for j in range(k):
        before, current = (
            current,
            sp.expand_mul(centre * current + (j * before - v**j * bell) / (2 * a), deep=False),
        )
    return current


def _gaussian_wave_integral(unit: sp.Expr, v: sp.Symbol, facts: Facts) -> sp.Expr:
    """The integral over the real line of v^k·exp(-a·v² + b·v) times a sine or cosine.

    It is the k-th derivative in b of the integral for k = 0.
    """
    k, exponent, wave = _parts(unit, v)
    inner = affine_coefficients(wave.args[0], v) if wave.func in (sp.sin, sp.cos) else None
    is_bell = exponent and len(exponent) == 3 and facts.positive(-exponent[2])
    if not (inner and exponent and is_bell and k.is_Integer and 0 <= k <= _RATIONAL_DEGREE):
        raise UnsupportedError(NO_FORM)
    a, b = -exponent[2], sp.Dummy(real=True)
    whole = sp.sqrt(sp.pi / a) * sp.exp((b**2 - inner[1] ** 2) / (4 * a)) * wave.xreplace({v: b / (2 * a)})
    return whole.diff(b, k).xreplace({b: exponent[1]})


def _rational_in_exponential(unit: sp.Expr, v: sp.Symbol, facts: Facts) -> sp.Expr:
    """An antiderivative of a rational function of exp(a·v + b), such as a sigmoid.

    Substitutes u = exp(a·v + b) and takes partial fractions.
    """
    below, u = sp.denom(unit), sp.Dummy(positive=True)
    inside = [part for base in below.atoms(sp.Add) for part in base.atoms(sp.exp) if part.has(v)]
    chosen = min(inside, key=sp.default_sort_key, default=None)
    if chosen is None or depth(unit, sp.exp) > 1 or not (found := affine_coefficients(chosen.exp, v)):
        raise UnsupportedError(NO_FORM)
    names = {}
    for part in unit.atoms(sp.exp):
        ratio = sp.cancel(part.exp.diff(v) / found[1])
        if ratio.is_Integer and abs(ratio) <= _RATIONAL_DEGREE:
            names[part] = u**ratio * sp.exp(sp.expand(part.exp - ratio * chosen.exp))
    ratio = unit.xreplace(names) / u
    if ratio.free_symbols != {u} or ratio.has(sp.Function) or not ratio.is_rational_function(u):
        raise UnsupportedError(NO_FORM)
    if sp.degree(sp.denom(sp.together(ratio)), u) > _RATIONAL_DEGREE:
        raise UnsupportedError(NO_FORM)
    if sign(found[1], facts) == 0:
        return v * unit.xreplace({v: 0})
    primitive = _primitive(sp.apart(ratio, u), u, facts).xreplace({sp.log(u): chosen.exp})
    return primitive.xreplace({u: chosen}) / found[1]


def _at(primitive: sp.Expr, v: sp.Symbol, end: sp.Expr, facts: Facts) -> sp.Expr:
    """The limit of an antiderivative at one end of the interval."""
    if end.is_infinite:
        side = 1 if end is sp.oo else -1
        return sp.Add(
            *(
                c * _limit_at_infinity(unit, v, side, facts)
                for unit, c in collect_terms(primitive, [v]).items()
            )
        )
    # t^k·log(t) tends to 0 with t, so hide such logarithms and see whether their factors vanish.
    logs = {
        part: sp.Dummy() for part in primitive.atoms(sp.log) if facts.zero(part.args[0].xreplace({v: end}))
    }
    value = primitive.xreplace(logs).xreplace({v: end})
    value = sp.expand(value) if logs else value
    if value.has(sp.zoo, sp.nan, sp.oo, -sp.oo, sp.I, *logs.values()):
        raise MayDiverge
    return value.replace(sp.Abs, facts.absolute)


def _limit_at_infinity(unit: sp.Expr, v: sp.Symbol, side: int, facts: Facts) -> sp.Expr:
    _, exponent, rest = _parts(unit, v)
    if exponent and len(exponent) > 1 and (rest == 1 or rest.func in (sp.sin, sp.cos, sp.erf, sp.erfc)):
        if facts.positive(-exponent[-1] * side ** (len(exponent) - 1)):
            return sp.S.Zero
    elif unit == 1:
        return unit
    elif (
        unit.func in (sp.erf, sp.erfc)
        and (inner := affine_coefficients(unit.args[0], v))
        and sign(inner[1], facts)
    ):
        return unit.func(side * sign(inner[1], facts) * sp.oo)
    raise MayDiverge if rest == 1 else UnsupportedError(NO_FORM)
