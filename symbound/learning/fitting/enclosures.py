"""The mean and the least of several costs, each of which is exact or enclosed in an interval."""

from collections.abc import Sequence

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.enclosed import between, ends_of_sum
from symbound.learning.fitting.exact_matrices import simplest
from symbound.model.case_splits import least_by
from symbound.numerics.facts import Facts


def average(values: Sequence[sp.Expr]) -> sp.Expr:
    """The mean of values that may be enclosures."""
    _, low, high = (end / len(values) for end in ends_of_sum(values))
    return between(low, high) if low.is_number else simplest(low)


def smallest(values: Sequence[sp.Expr], facts: Facts) -> list[int]:
    """The indices of the least exact values. Refuses where that depends on symbols."""
    return least_by(values, lambda gap: facts.sign(gap if gap.is_number else sp.factor(gap)))


def least_of(values: Sequence[sp.Expr], facts: Facts) -> tuple[sp.Expr, sp.Expr, list[int]]:
    """The lower and upper bound on the least value, and the indices of the values that attain the upper."""
    _, lows, highs = zip(*map(nt.ends, values))
    reached = smallest(highs, facts)
    return lows[smallest(lows, facts)[0]], highs[reached[0]], reached
