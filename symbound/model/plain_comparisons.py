"""Undo the monotone functions around a comparison: sigmoid(u) >= 1/2 and u^3 >= 0 both become u >= 0."""

from collections.abc import Collection
from contextlib import suppress

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.language.to_sympy import compare
from symbound.model.case_splits import UndecidedSign
from symbound.model.recognition.constraints import Relation
from symbound.model.sign_chart import sign_factors
from symbound.numerics.facts import Facts
from symbound.numerics.functions import primitive_of


def plain_comparison(comparison: sp.Basic, parameters: Collection[sp.Symbol], facts: Facts) -> sp.Basic:
    """Return a comparison that has the same outcome wherever the facts hold and both sides are defined."""
    relation = Relation.of(comparison)
    count = _wrappers(relation.excess, parameters)
    for rule in (_on_both_sides, _lower_powers, *[_squared, _by_factors] * bool(count)):
        with suppress(UndecidedSign, UnsupportedError):
            excess = rule(relation.excess, facts)
            if excess is not None and (
                rule in (_on_both_sides, _lower_powers) or _wrappers(excess, parameters) < count
            ):
                return plain_comparison(compare(excess, relation.operator, sp.S.Zero), parameters, facts)
    return comparison


def _wrappers(formula: sp.Expr, parameters: Collection[sp.Symbol]) -> int:
    """Count the functions, powers and quotients that keep the point and the parameters from coming apart."""
    is_fixed = not formula.has(*parameters)
    return sum(
        (isinstance(part, sp.Function) or (part.is_Pow and part.exp != 2))
        and (part.has(sp.Indexed) or (part.is_Pow and part.exp.is_negative is True and part.has(*parameters)))
        and (is_fixed or part.has(*parameters))
        for part in sp.preorder_traversal(formula)
    )


def _on_both_sides(excess: sp.Expr, facts: Facts) -> sp.Expr | None:
    """Turn c·φ(u) - c·φ(v) into ±(u - v), for a strictly monotone φ."""
    if not excess.is_Add or len(excess.args) != 2:
        return None
    (scale, first), (opposite, second) = (term.as_coeff_Mul() for term in excess.args)
    first, second = map(_with_base_above_1, (first, second))
    differing = [(u, v) for u, v in zip(first.args, second.args) if u != v]
    if scale + opposite != 0 or first.func != second.func or len(first.args) != len(second.args):
        return None
    if len(differing) != 1 or not (direction := _direction(first, *differing[0], facts)):
        return None
    u, v = differing[0]
    return _on_both_sides(inner := sp.sign(scale) * direction * (u - v), facts) or inner


def _with_base_above_1(call: sp.Expr) -> sp.Expr:
    """sympy writes (1/2)^u in two ways."""
    return (
        sp.Pow(1 / call.base, -call.exp)
        if call.is_Pow and call.base.is_Rational and 0 < call.base < 1
        else call
    )


def _direction(call: sp.Expr, u: sp.Expr, v: sp.Expr, facts: Facts) -> int:
    """1 if the function rises strictly between u and v, -1 if it falls, and else 0."""
    if function := primitive_of(call):
        return function.direction if function.is_monotone and not function.has_steps else 0
    if not call.is_Pow:
        return 0
    base, exponent = call.args
    if u != base:
        return int(sp.sign(base - 1)) if base.is_number and base.is_positive else 0
    is_rising = exponent.is_odd or not exponent.is_integer or (facts.nonnegative(u) and facts.nonnegative(v))
    if exponent.is_Rational and exponent > 0 and is_rising:
        return 1
    return -1 if exponent.is_negative and facts.positive(u) and facts.positive(v) else 0


def _lower_powers(excess: sp.Expr, facts: Facts) -> sp.Expr | None:
    """Take the same root of two powers that are never negative, to make their exponents small and whole."""
    if not excess.is_Add or len(excess.args) != 2:
        return None
    (scale, first), (opposite, second) = (term.as_coeff_Mul() for term in excess.args)
    (u, p), (v, q) = _as_power(first), _as_power(second)
    if scale + opposite != 0 or not all(k.is_Rational and k > 0 for k in (p, q)):
        return None
    signed = [k for base, k in ((u, p), (v, q)) if k.is_integer and not facts.nonnegative(base)]
    root = sp.gcd(p, q)
    root /= 2 if any((k / root).is_odd for k in signed) else 1
    if root == 1 or any(k.is_odd for k in signed):
        return None
    return sp.sign(scale) * (u ** (p / root) - v ** (q / root))


def _as_power(term: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """Return the base and the exponent. sympy writes |u|³ as u²·|u|."""
    for size in (each for each in sp.Mul.make_args(term) if isinstance(each, sp.Abs)):
        base, exponent = (term / size).as_base_exp()
        if exponent.is_even and base in (size.args[0], -size.args[0]):
            return size, exponent + 1
    return term.as_base_exp()  # type: ignore[no-any-return]


def _squared(excess: sp.Expr, facts: Facts) -> sp.Expr | None:
    """Turn sqrt(u) - r into u - r·|r|, and any other root likewise where r is not negative."""
    rest, moving = excess.as_independent(sp.Indexed, as_Add=True)
    scale, root = moving.as_coeff_Mul()
    if not (root.is_Pow and root.exp.is_Rational and root.exp.p == 1 and root.exp.q > 1):
        return None
    level = -rest / scale
    return sp.sign(scale) * (root.base - level * facts.absolute(level) ** (root.exp.q - 1))


def _by_factors(excess: sp.Expr, facts: Facts) -> sp.Expr | None:
    """Drop the factors whose sign is known, if one other is left."""
    inputs = {each: sp.Dummy(real=True) for each in sp.ordered(excess.atoms(sp.Indexed))}
    side, left = 1, []
    for factor in sign_factors(excess.xreplace(inputs), list(inputs.values()), facts):
        for part in sp.Mul.make_args(factor):
            if facts.signs(part) in ({1}, {-1}):
                side *= facts.sign(part)
            else:
                left.append(part)
    return side * left[0].xreplace({v: k for k, v in inputs.items()}) if len(left) == 1 else None
