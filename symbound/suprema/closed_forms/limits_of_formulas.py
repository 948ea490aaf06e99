"""Limits of a formula along a ray, which stand for the values that an unbounded set only approaches."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.model.recognition.constraints import affine
from symbound.numerics.facts import Facts
from symbound.numerics.functions import primitive_of
from symbound.numerics.leading_term import leading
from symbound.numerics.quotients import fraction
from symbound.numerics.rational_functions import Ring, exponentiated
from symbound.suprema.closed_forms.candidates import FAR

_NO_LIMIT = "A limit at the edge of the parameter set is not known."


def ridges(formula: sp.Expr, parameters: Sequence[sp.Symbol]) -> list[tuple[sp.Expr, ...]]:
    """List the weights of the linear forms through which the formula depends on the parameters."""

    def walk(part: sp.Expr) -> Iterator[tuple[sp.Expr, ...]]:
        linear = [term for term in sp.Add.make_args(part) if affine(term, parameters)]
        if (form := affine(sp.Add(*linear), parameters)) and form[0]:
            yield tuple(form[0].get(w, sp.S.Zero) for w in parameters)
        for term in sp.Add.make_args(part):
            if term not in linear:
                yield from (ridge for inner in term.args for ridge in walk(inner))

    return list(dict.fromkeys(walk(formula)))


def limit_along(formula: sp.Expr, direction: dict[sp.Symbol, sp.Expr], facts: Facts) -> sp.Expr:
    """Return the limit as the parameters move far in this direction, as a formula in where they start.

    It is the limit along every path with that direction, since each part in one linear form has its own.
    """
    parameters = list(direction)
    if not (forms := ridges(formula, parameters)):
        return formula
    if len(forms) == 1 or sp.Matrix(forms).rank() == 1:
        if not facts.sign(sp.Add(*(a * direction[w] for a, w in zip(forms[0], parameters)))):
            return formula
        return limit_at_infinity(formula.xreplace({w: FAR * step for w, step in direction.items()}), facts)
    parts = [limit_along(part, direction, facts) for part in formula.args]
    if formula.is_Add or not any(part.is_infinite for part in parts):
        if (value := _combined(formula, parts, facts)) is not None:
            return value
    elif not sp.Tuple(*parts).has(*parameters) and (value := _combined(formula, parts, facts)) in (
        sp.oo,
        -sp.oo,
    ):
        return value
    raise UnsupportedError(_NO_LIMIT)


def limit_at_end(formula: sp.Expr, w: sp.Symbol, end: sp.Expr, inward: int, facts: Facts) -> sp.Expr:
    return limit_at_infinity(formula.xreplace({w: end + inward / FAR}), facts)


def limit_at_infinity(formula: sp.Expr, facts: Facts) -> sp.Expr:
    if not formula.has(FAR) or formula == FAR:
        return sp.oo if formula == FAR else formula
    with suppress(UnsupportedError):
        parts = [limit_at_infinity(part, facts) for part in formula.args]
        if (value := _combined(formula, parts, facts)) is not None:
            return value
    with suppress(UnsupportedError):
        return _by_leading_powers(formula, facts)
    if undone := exponentiated(formula):
        value = _by_leading_powers(undone[0], facts)
        return -sp.oo if value == 0 else sp.log(value) / undone[1]
    term = leading(formula, FAR)
    if term is None or term.trend is None or not term.coefficient.is_real:
        raise UnsupportedError(_NO_LIMIT)
    return facts.sign(term.coefficient) * sp.oo if term.trend > 0 else term.limit


def final_direction(vector: Sequence[sp.Expr], facts: Facts) -> tuple[sp.Expr, ...]:
    """Return a vector's limit or, if that is infinite, its limit in units of its fastest coordinate."""
    ends = tuple(limit_at_infinity(each, facts) for each in vector)
    for unit, end in zip(vector, ends):
        if end.is_infinite:
            return final_direction([sp.sign(end) * (each / unit) for each in vector], facts)
    return ends


def _combined(formula: sp.Expr, parts: list[sp.Expr], facts: Facts) -> sp.Expr | None:
    """Return the formula's outermost operation at the limits of its parts, if it is continuous there."""
    if (infinite := [part for part in parts if part.is_infinite]) and (formula.is_Add or formula.is_Mul):
        signs = [facts.sign(part) for part in (parts if formula.is_Mul else infinite)]
        if formula.is_Mul:
            return sp.prod(signs) * sp.oo if all(signs) else None
        return infinite[0] if len(set(signs)) == 1 else None
    function = primitive_of(formula)
    if function and (function.has_steps or (infinite and function.is_periodic)):
        return None
    if formula.is_Pow and (parts[1].is_infinite or not parts[1].is_positive) and not parts[0].is_infinite:
        if formula.exp.is_negative and parts[0].is_zero and formula.base.is_positive:
            return sp.oo
        if parts[0].is_zero is not False and not facts.signs(parts[0]) <= {-1, 1}:
            return None  # near a pole, the limit depends on the path
    if isinstance(formula, sp.log) and parts[0] == 0:
        return -sp.oo
    is_inside = isinstance(formula, sp.log) and (parts[0].is_infinite or facts.positive(parts[0]))
    if function and not function.is_total and parts[0].free_symbols and not is_inside:
        return None
    value = formula.func(*parts)
    return value if value in (sp.oo, -sp.oo) or not value.has(sp.oo, -sp.oo, sp.zoo, sp.nan, sp.I) else None


def _by_leading_powers(formula: sp.Expr, facts: Facts) -> sp.Expr:
    """Return the limit of a rational function of the variable and of exponentials of its powers."""
    ring = Ring(formula)
    top, bottom = map(ring.polynomial, fraction(ring(formula)))
    if not top:
        return sp.S.Zero
    speeds = {}
    for index, generator in enumerate(ring.generators):
        if generator.meaning.has(FAR):
            rate, power = (generator.exponent or sp.S.One).as_coeff_exponent(FAR)
            is_known = generator.meaning == FAR or (
                generator.exponent and power.is_positive and not rate.has(FAR)
            )
            if not is_known or power in speeds:
                raise UnsupportedError(_NO_LIMIT)
            speeds[power] = (index, facts.sign(rate))
    order = [speeds[power] for power in sorted(speeds, reverse=True)]

    def leading_part(polynomial: Any) -> tuple[list[int], sp.Expr]:
        terms = [
            ([sign * int(powers[k]) for k, sign in order], powers, c) for powers, c in polynomial.terms()
        ]
        growth = max(each for each, *_ in terms)
        kept = polynomial.context().from_dict({powers: c for each, powers, c in terms if each == growth})
        return growth, ring.expression(kept.subs({k: 1 for k, _ in order}))

    (up, above), (down, below) = leading_part(top), leading_part(bottom)
    if not (sign := facts.sign(above) * facts.sign(below)):
        raise UnsupportedError(_NO_LIMIT)
    return above / below if up == down else sp.S.Zero if up < down else sign * sp.oo
