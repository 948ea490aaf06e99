"""Split a computation into cases when the facts do not decide a comparison."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import sympy as sp

from symbound import limits, mentions
from symbound.errors import UndecidedError
from symbound.numerics.expansion import affine_coefficients, multiply_out
from symbound.numerics.facts import SIGN_TESTS, Facts

_PRUNED = 16
Found = TypeVar("Found")


class UndecidedSign(UndecidedError):
    """The facts do not decide a sign. Exactly one condition in `ways` holds, and each decides the sign."""

    def __init__(self, value: sp.Expr, ways: list[sp.Basic]) -> None:
        super().__init__(
            f"The answer depends on the sign of {value}, which is not known.",
            remedy=mentions.STATE_SIGN,
        )
        self.ways = [] if value.is_number else ways


def sign(value: sp.Expr, facts: Facts) -> int:
    """The sign of the value as -1, 0 or 1. Raises UndecidedSign if the facts do not decide it."""
    signs = facts.signs(value)
    if len(signs) > 1:
        raise UndecidedSign(value, [SIGN_TESTS[each](value, 0, evaluate=False) for each in sorted(signs)])
    return min(signs, default=0)  # no sign at all is left in a case that cannot arise


def at_most(low: sp.Expr, high: sp.Expr, facts: Facts) -> bool:
    """Whether low ≤ high. Raises UndecidedSign if either may be the greater.

    If the two may be equal, False means only that low ≥ high.
    """
    if low.is_infinite or high.is_infinite:
        return bool(low is -sp.oo or high is sp.oo)
    gap = high - low
    if facts.signs(gap) >= {-1, 1}:
        raise UndecidedSign(gap, [sp.Ge(gap, 0, evaluate=False), sp.Lt(gap, 0, evaluate=False)])
    return facts.nonnegative(gap)


def least_by(values: Sequence[sp.Expr], sign_of: Callable[[sp.Expr], int]) -> list[int]:
    """The indices of the least values, where `sign_of` gives the sign of the difference of two."""
    best = [0]
    for index, value in enumerate(values[1:], 1):
        if (order := sign_of(value - values[best[0]])) <= 0:
            best = [*best, index] if order == 0 else [index]
    return best


def each_case(
    work: Callable[[Facts], Found], facts: Facts, way: tuple[sp.Basic, ...] = ()
) -> Iterator[tuple[sp.Basic, Found]]:
    """Run `work`, splitting into cases whenever it raises UndecidedSign, and yield (condition, result) pairs.

    Exactly one of the conditions holds.
    """
    try:
        found = work(facts.given(way) if way else facts)
    except UndecidedSign as error:
        if not error.ways or len(way) >= limits.OPEN_COMPARISONS:
            raise UndecidedError(error.cause, remedy=error.remedy) from None
        for relation in error.ways:
            yield from each_case(work, facts, (*way, relation))
    else:
        cleared = [_cleared(relation, facts.given(way[:k])) for k, relation in enumerate(way)]
        yield sp.And(*(solve_relation(each, facts) for each in drop_implied(cleared, facts))), found


def _cleared(relation: sp.Basic, facts: Facts) -> sp.Basic:
    """Clear a denominator of known sign: for a > 0, c/a > 1 becomes c - a > 0.

    The conditions in an answer are evaluated even where a is 0.
    """
    top, bottom = (relation.lhs - relation.rhs).as_numer_denom()
    if bottom.is_number or facts.signs(bottom) not in ({1}, {-1}):
        return relation
    return relation.func(facts.sign(bottom) * top, 0, evaluate=False)


def drop_implied(conditions: Sequence[sp.Basic], facts: Facts) -> list[sp.Basic]:
    """Drop the conditions that the others imply."""
    kept = [each for each in dict.fromkeys(conditions) if each is not sp.true]
    for condition in kept if 1 < len(kept) <= _PRUNED else ():
        others = [each for each in kept if each != condition]
        denial = sp.to_nnf(~condition, simplify=False)
        kept = others if others and facts.given([*others, denial]).is_contradictory() else kept
    return kept


def by_cases(cases: list[tuple[sp.Basic, sp.Expr]]) -> sp.Expr:
    """Join (condition, value) pairs, of which exactly one applies, into a Piecewise."""
    # sympy multiplies out the conditions of equal values, so the commonest one goes without any.
    values = [value for _, value in cases]
    last = max(reversed(values), key=values.count)
    return sp.Piecewise(*((value, condition) for condition, value in cases if value != last), (last, True))


def solve_relation(relation: sp.Basic, facts: Facts) -> sp.Basic:
    """Solve a relation for a symbol in which it is linear: 3 - 10p < 0 becomes p > 3/10.

    Symbols are tried in reverse alphabetical order, so x usually comes first.
    """
    gap = relation.lhs - relation.rhs
    for symbol in sorted(gap.free_symbols, key=str, reverse=True):
        found = affine_coefficients(gap, symbol)
        if found and facts.signs(found[1]) in ({1}, {-1}) and not found[1].has(sp.Piecewise):
            bound = multiply_out(-found[0] / found[1])
            if len(gap.free_symbols) == 1 or not bound.is_Symbol:  # Piecewise may loop on x < t
                kind = relation.func if facts.positive(found[1]) else relation.reversed.func
                return kind(symbol, bound) if bound.is_number else kind(symbol - bound, 0)
    return relation.func(gap, 0)
