"""Integrate smooth functions. sympy proposes an antiderivative, which counts if its derivative fits."""

import sympy as sp
from sympy.core.cache import cacheit

from symbound.kernel import terms as t
from symbound.kernel.terms import Term, Unreadable

_SMOOTH = (sp.exp, sp.sin, sp.cos, sp.erf, sp.erfc)
_MOST_NODES = 40
_U = sp.Symbol("variable of integration", real=True)


def integral(body: Term, variable: sp.Symbol, low: Term, high: Term) -> Term:
    """Integrate between two ends, in order. Where the body has cases, the breaks must be numbers."""
    for condition in (each for each in body.atoms(t.Holds) if variable in t.free(each)):
        operator, gap = condition.args
        level, slope = gap.subs(variable, 0), gap.diff(variable)
        if gap.has(t.Operator) or not (slope.is_Rational and level.is_number and (high - low).is_number):
            continue
        cut = sp.Min(high, sp.Max(low, -level / slope))
        is_met = [operator.name != "=" and bool(side * slope > 0) for side in (-1, 1)]
        bodies = [t.put(body, {condition: t.TRUE if each else t.FALSE}) for each in is_met]
        return integral(bodies[0], variable, low, cut) + integral(bodies[1], variable, cut, high)
    if low == high:
        return sp.S.Zero
    pairs = (t.split(term, [variable]) for term in sp.Add.make_args(body))
    return sp.Add(
        *(
            t.times(fixed, _of_one_term(rest.xreplace({variable: _U}), low, high))
            for fixed, rest in pairs
            if fixed
        )
    )


@cacheit  # type: ignore[untyped-decorator]
def _of_one_term(term: Term, low: Term, high: Term) -> Term:
    is_plain = all(each.args[0].is_polynomial(_U) for each in term.atoms(sp.Function))
    if term.free_symbols - {_U} or not (is_plain and _is_smooth(term)) or sp.count_ops(term) > _MOST_NODES:
        raise Unreadable("it does not know this integral")
    found = sp.integrate(term, _U, heurisch=False, meijerg=False)
    if not _is_smooth(found) or sp.expand((found.diff(_U) - term).rewrite(sp.exp)) != 0:
        raise Unreadable("no antiderivative was found")
    value = found.subs(_U, high) - found.subs(_U, low)
    if value.has(sp.oo, -sp.oo, sp.nan, sp.AccumBounds):
        raise Unreadable("the limit at an end is not plain")
    return sp.expand(value)


def _is_smooth(term: Term) -> bool:
    """Whether it is a polynomial in the variable, and in functions that are smooth on the whole line."""
    own = [part for part in sp.preorder_traversal(term) if part.has(_U) and part != _U]
    return not term.has(sp.I) and all(
        isinstance(part, (sp.Add, sp.Mul, *_SMOOTH)) or (part.is_Pow and part.exp.is_Integer and part.exp > 0)
        for part in own
    )
