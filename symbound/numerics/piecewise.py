"""Expand signs and indicators inside a condition, as in x + sign(x) >= 0, where sympy cannot keep them."""

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError

_TIDIED = 40  # with more comparisons than this, sympy's own expansion takes seconds
_SETTLED = 2  # the factor by which a weighted vote shrinks, as cases that its weights decide drop out


def _unfolded_if_large(condition: sp.Basic) -> sp.Basic:
    """Expand a large condition into if-then-else form, or refuse it if it is too large.

    A small condition is left for sympy, whose expansion is tidier but much slower.
    """
    if any(len(cases.args) > 2 for cases in condition.atoms(sp.Piecewise)):  # a table, which stays flat
        return condition
    size = _comparisons(condition) if condition.has(sp.Piecewise) else 0
    if size <= _TIDIED:
        return condition
    if size <= _SETTLED * limits.INNER_COMPARISONS:
        condition = condition.replace(lambda part: part.is_Relational, _unfolded)
    if _comparisons(condition) > limits.INNER_COMPARISONS:
        raise TooLargeError(
            "This is too large: with its inner signs and indicators spelled out, a condition may have "
            f"{limits.INNER_COMPARISONS:,} comparisons.",
            remedy="Use fewer of them.",
        )
    return condition


def _comparisons(condition: sp.Basic) -> int:
    """Count the comparisons after expansion into `and` and `or`. An if-then-else's test counts twice."""
    if not condition.is_Relational:
        parts = list(map(_comparisons, condition.args))
        return sum(parts) + (parts[0] if isinstance(condition, sp.ITE) else 0)
    size = 1
    for test in sorted(_comparisons(cases.args[0].cond) for cases in condition.atoms(sp.Piecewise)):
        size = 2 * (test + size)
    return size


def _unfolded(relation: sp.Basic) -> sp.Basic:
    """Expand a relation into if-then-else form. The longest test goes first, so it is repeated least."""
    inner = sp.ordered(relation.atoms(sp.Piecewise))
    cases = max(inner, key=lambda cases: _comparisons(cases.args[0].cond), default=None)
    if cases is None:
        return relation
    found = sp.false
    for value, test in reversed(cases.args):
        found = sp.ITE(test, _unfolded(relation.xreplace({cases: value})), found)
    return found


def choice(condition: sp.Basic, if_true: sp.Expr | int, if_false: sp.Expr | int) -> sp.Expr:
    """The formula that is `if_true` where the condition holds, and `if_false` elsewhere."""
    # Against 0, because Piecewise can recurse without end on a relation with two symbolic sides.
    condition = condition.replace(
        lambda part: part.is_Relational, lambda part: part.func(part.lhs - part.rhs, 0)
    )
    return sp.Piecewise((if_true, _unfolded_if_large(condition)), (if_false, True))
