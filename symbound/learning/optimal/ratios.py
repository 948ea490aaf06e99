"""Simplify quotients of densities and of probabilities."""

from collections.abc import Iterator

import sympy as sp

from symbound.learning.costs.prediction_rule import Point
from symbound.numerics.expansion import collect_terms, shortest_of, split_exponent, tidy


def ratio(top: sp.Expr, bottom: sp.Expr, inputs: Point) -> sp.Expr:
    """top/bottom, with a common exponential divided out."""
    if not bottom.has(sp.exp) or not inputs or not bottom.has(*inputs):
        return _cancelled(top, bottom)
    unit, coefficient = next(iter(sorted(collect_terms(bottom, inputs).items(), key=sp.default_sort_key)))
    scale = sp.exp(-split_exponent(unit)[0]) / (1 if coefficient.is_Add else coefficient)
    return _cancelled(*(sp.Add(*_scaled(part * scale, inputs)) for part in (top, bottom)))


def _scaled(formula: sp.Expr, inputs: Point) -> Iterator[sp.Expr]:
    return (tidy(unit * coefficient) for unit, coefficient in collect_terms(formula, inputs).items())


def _cancelled(top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
    plain = top / bottom
    if plain.is_Rational or plain.has(sp.Function, sp.Max, sp.Min) or plain.count_ops() > 200:
        return plain
    return shortest_of(plain, sp.expand, sp.factor)


def odds_of(towards: sp.Expr, against: sp.Expr, inputs: Point) -> sp.Expr:
    """The simplified ratio of two probabilities, both of which may be sigmoids."""
    if sp.denom(towards).has(sp.exp):
        names = {part: sp.Dummy() for part in (towards + against).atoms(sp.exp) | towards.atoms(sp.exp)}
        return sp.cancel((towards / against).xreplace(names)).xreplace({v: k for k, v in names.items()})
    return ratio(towards, against, inputs)


def cancel_logs(formula: sp.Expr) -> sp.Expr:
    """Simplify log(exp(x)) to x, and cancel quotients."""
    plain = formula.replace(lambda part: isinstance(part, sp.log) and part.has(sp.exp), sp.expand_log)
    return shortest_of(plain, sp.expand, *([sp.cancel] if plain.is_rational_function() else []))
