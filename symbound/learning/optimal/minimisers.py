"""Minimise a formula in one variable, from the signs of its derivative."""

from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from symbound.errors import UnsupportedError, Words, argument
from symbound.language.numbers import substitute
from symbound.learning.integration.kinks import pieces
from symbound.learning.optimal.actions import ActionInterval
from symbound.model.case_splits import least_by, sign
from symbound.model.sign_chart import sign_chart
from symbound.numerics.facts import Facts


class NotAttained(UnsupportedError):
    """The infimum of the conditional cost may not be attained by an allowed prediction."""

    is_final = True

    def __init__(self, *cause: Words, **details: Any) -> None:
        if not cause:  # pickle passes the whole message back
            cause = (
                "No prediction may be optimal: at some x, the cost keeps falling towards an end that the "
                "predictions cannot reach.",
            )
            details["remedy"] = ("Give a closed interval, as in ", argument("actions", '"[-10, 10]"'), ".")
        super().__init__(*cause, **details)


@dataclass(frozen=True)
class _Slope:
    low: sp.Expr
    high: sp.Expr
    formula: sp.Expr
    sign: int


def find_minimisers(
    formula: sp.Expr, a: sp.Symbol, allowed: ActionInterval, facts: Facts, is_continuous: bool
) -> list[ActionInterval]:
    """All the minimisers of the formula over the allowed `a`, as intervals from left to right."""
    slopes = [
        _Slope(low, high, piece.formula, direction)
        for piece in pieces(formula, a, allowed.low, allowed.high, facts)
        for low, high, direction in sign_chart(piece.formula.diff(a), a, piece.low, piece.high, facts)
    ]
    if not is_continuous and any(slope.sign for slope in slopes):
        _check_no_jump(formula, a, slopes, allowed, facts)
        is_continuous = True
    if (slopes[0].sign > 0 and not allowed.has_low) or (slopes[-1].sign < 0 and not allowed.has_high):
        raise NotAttained
    candidates: list[tuple[ActionInterval, sp.Expr]] = []
    for left, right in zip([None, *slopes], [*slopes, None]):
        is_allowed = (left or allowed.has_low) and (right or allowed.has_high)
        if is_allowed and (not left or left.sign <= 0) and (not right or right.sign >= 0):
            cut = right.low if right else allowed.high
            smooth = (right or left or slopes[0]).formula if is_continuous else formula
            candidates.append((ActionInterval.point(cut), substitute(smooth, {a: cut})))
        if right and right.sign == 0:
            flat = ActionInterval(right.low, right.high)
            candidates.append((flat, substitute(right.formula, {a: representative([flat])})))
    stretches, values = zip(*candidates)
    return _joined([stretches[k] for k in least_by(values, lambda gap: sign(sp.expand(gap), facts))])


def _check_no_jump(
    formula: sp.Expr, a: sp.Symbol, slopes: list[_Slope], allowed: ActionInterval, facts: Facts
) -> None:
    for slope in slopes:
        for end in (slope.low, slope.high):
            is_allowed = {allowed.low: allowed.has_low, allowed.high: allowed.has_high}.get(end, True)
            if is_allowed and not facts.zero(sp.expand(substitute(formula - slope.formula, {a: end}))):
                raise UnsupportedError(
                    "The cost may jump.",
                    remedy=("List the actions, as in ", argument("actions", '"{0..10}"'), "."),
                )


def _joined(stretches: list[ActionInterval]) -> list[ActionInterval]:
    found: list[ActionInterval] = []
    for each in stretches:
        touches = bool(found) and found[-1].high == each.low and (found[-1].has_high or each.has_low)
        found.append(replace(found.pop(), high=each.high, has_high=each.has_high) if touches else each)
    return found


def representative(stretches: list[ActionInterval]) -> sp.Expr:
    """One point of the first interval: its lower end if included, else its upper end, else an inner point."""
    first = stretches[0]
    if first.has_low or first.has_high:
        return first.low if first.has_low else first.high
    if first.low.is_infinite:
        return sp.S.Zero if first.high.is_infinite else first.high - 1
    return first.low + 1 if first.high.is_infinite else (first.low + first.high) / 2
