"""Where a smooth formula in one variable is positive, and where negative. Roots are exact, or we refuse."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import sympy as sp

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.learning.integration.cases import at_most, sign
from symbound.learning.integration.terms import coefficients, collected, line, split_exponent, spread
from symbound.numerics.facts import Facts

Run = tuple[sp.Expr, sp.Expr, int]
"""An open interval, and the sign that a formula has on all of it."""

_FACTORED_SIZE = 120  # in operations, since factoring can take very long
_INCREASING = {
    sp.log: (sp.exp, sp.oo),
    sp.tanh: (lambda t: sp.log((1 + t) / (1 - t)) / 2, sp.S.One),
    sp.atan: (sp.tan, sp.pi / 2),
}  # the inverse, and the size that the values stay below


def runs(formula: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Facts) -> list[Run]:
    """From left to right. Every root and pole is an end of a run."""
    found: list[Run] = [(low, high, 1)]
    for factor in sign_factors(formula, [variable], facts):
        found = [(c, d, s * t) for a, b, s in found for c, d, t in _runs(factor, variable, a, b, facts)]
    return found


def sign_factors(formula: sp.Expr, variables: Sequence[sp.Symbol], facts: Facts) -> list[sp.Expr]:
    """Simpler formulas whose product has the sign of this one, wherever that is defined."""
    if not formula.has(*variables) or (formula.is_Add and formula.is_polynomial(*variables)):
        return [formula]
    if formula.is_positive or isinstance(formula, sp.exp):
        return []
    if formula.is_Mul:
        return [factor for part in formula.args for factor in sign_factors(part, variables, facts)]
    if formula.is_Pow and formula.exp.is_Rational:
        return sign_factors(formula.base, variables, facts) * (1 if formula.exp.is_odd else 2)
    simpler = _unwrapped(formula, variables, facts)
    if simpler is None:
        simpler = _factored(formula, variables)
    return [formula] if simpler is None else sign_factors(simpler, variables, facts)


def _unwrapped(formula: sp.Expr, variables: Sequence[sp.Symbol], facts: Facts) -> sp.Expr | None:
    """An increasing function is taken off both sides."""
    terms = {unit: c for unit, c in collected(formula, variables).items() if not facts.zero(c)}
    if all(split_exponent(unit)[1] == 1 for unit in terms):
        signs = {unit: sign(c, facts) for unit, c in terms.items()}
        if len(set(signs.values())) < 2:
            return sp.Integer(min(signs.values(), default=0))
        if len(terms) > 2:
            return None
        down, up = sorted(terms, key=signs.__getitem__)
        number, rest = (sp.factor_terms(terms[up]) / sp.factor_terms(-terms[down])).as_content_primitive()
        exponent, rest = split_exponent(rest)
        ratio = exponent + _log(sp.factor(number * rest) if rest.is_rational_function() else number * rest)
        return split_exponent(up)[0] - split_exponent(down)[0] + ratio
    fixed = terms.pop(sp.S.One, sp.S.Zero)
    if len(terms) != 1:
        return None
    ((unit, scale),) = terms.items()
    if unit.func in _INCREASING:
        inverse, size = _INCREASING[unit.func]
        side, level = sign(scale, facts), -fixed / scale
        for end in (1, -1):
            if size is not sp.oo and sign(end * level - size, facts) >= 0:
                return sp.Integer(-end * side)
        return side * (unit.args[0] - inverse(level))
    if unit.is_Pow and unit.exp.is_Rational and unit.exp > 0 and not unit.exp.is_Integer:
        side, level = sign(scale, facts), -fixed / scale
        return side * (unit.base - level ** (1 / unit.exp) if sign(level, facts) >= 0 else sp.S.One)
    if isinstance(unit, sp.erf | sp.erfc) and facts.zero(scale * unit.func(0) + fixed):
        return scale * unit.args[0] * (1 if isinstance(unit, sp.erf) else -1)
    return None


def _log(value: sp.Expr) -> sp.Expr:
    """Of a number above 1, so that a root is written alike from either side."""
    return -sp.log(1 / value) if value.is_number and value < 1 else sp.log(value)


def _factored(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> sp.Expr | None:
    if not formula.is_Add or formula.count_ops() > _FACTORED_SIZE:
        return None
    # exp(1000·x) must not become a polynomial of degree 1000.
    names: dict[sp.Expr, sp.Expr] = {}
    for part in sp.ordered(formula.atoms(sp.exp)):
        mirror = names.get(1 / part)
        names[part] = sp.Dummy(positive=True) if mirror is None else 1 / mirror
    back = {name: part for part, name in names.items() if name.is_Symbol}
    factors = [each.xreplace(back) for each in sp.Mul.make_args(sp.factor(formula.xreplace(names)))]
    moving = [factor for factor in factors if factor.has(*variables)]
    return None if len(moving) == 1 and moving[0].is_Add else sp.Mul(*factors, evaluate=False)


def _runs(factor: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Facts) -> Iterator[Run]:
    polynomial = coefficients(factor, variable)
    if polynomial is None:
        yield from _wave_runs(factor, variable, low, high, facts)
        return
    while polynomial and sign(polynomial[-1], facts) == 0:
        polynomial.pop()
    roots = _roots(polynomial, facts)
    current = sign(polynomial[-1], facts) * (-1) ** len(roots) if polynomial else 0
    for root in roots:
        if not at_most(root, low, facts):
            if at_most(high, root, facts):
                break
            yield low, root, current
            low = root
        current = -current
    yield low, high, current


def _roots(polynomial: list[sp.Expr], facts: Facts) -> list[sp.Expr]:
    """The real ones in order, each as often as it divides."""
    if len(polynomial) < 3:
        return [spread(-polynomial[0] / polynomial[1])] if len(polynomial) == 2 else []
    if len(polynomial) == 3:
        c, b, a = polynomial
        middle, square = spread(-b / (2 * a)), spread((b**2 - 4 * a * c) / (4 * a**2))
        if not at_most(sp.S.Zero, square, facts):
            return []
        return [middle - sp.sqrt(square), middle + sp.sqrt(square)]
    monic = [spread(each / polynomial[-1]) for each in reversed(polynomial)]
    if len(monic) <= limits.DEGREE and all(each.is_Rational for each in monic):
        roots: list[sp.Expr] = sp.Poly(monic, sp.Dummy()).real_roots()
        if not sp.Tuple(*roots).has(sp.CRootOf):
            return roots
    raise UnsupportedError("The roots of a polynomial have no short exact form.")


def _wave_runs(factor: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Facts) -> list[Run]:
    """For a·sin(b·x + c) + d and its like, on a bounded interval."""
    terms = collected(factor, [variable])
    fixed = terms.pop(sp.S.One, sp.S.Zero)
    wave = next(iter(terms), sp.S.One)
    inner = line(wave.args[0], variable) if len(terms) == 1 and isinstance(wave, sp.sin | sp.cos) else None
    is_numeric = factor.free_symbols == {variable} and all(e.is_number and e.is_finite for e in (low, high))
    if inner is None or not is_numeric or abs(inner[1]) * (high - low) > limits.CASES:
        raise UnsupportedError("The formula changes its form at a place that has no known closed form.")
    level, (phase, rate) = -fixed / terms[wave], inner
    angles = []
    if at_most(abs(level), sp.S.One, facts):
        is_sine = isinstance(wave, sp.sin)
        angles = [sp.asin(level), sp.pi - sp.asin(level)] if is_sine else [sp.acos(level), -sp.acos(level)]
    first, last = sorted(int((phase + rate * end) / (2 * sp.pi)) for end in (low, high))
    roots = {spread((a + 2 * sp.pi * k - phase) / rate) for a in angles for k in range(first - 2, last + 3)}
    inside = [root for root in roots if not at_most(root, low, facts) and not at_most(high, root, facts)]
    cuts = [low, *sorted(inside, key=lambda root: root.evalf(40)), high]
    return [(a, b, sign(factor.xreplace({variable: (a + b) / 2}), facts)) for a, b in pairwise(cuts)]
