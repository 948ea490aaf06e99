"""Compute quantities from their definitions, for a class that is given as a list of prediction vectors."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np
import sympy as sp

from symbound import limits
from symbound.checking.falsifying.calculator import EXACT, Unanswered, Undefined
from symbound.errors import SymboundError
from symbound.language.to_sympy import Vector
from symbound.numerics.balls import nearest_float
from symbound.shattering.subset_search import best_subset
from symbound.suprema.conventions import Convention

Rows = tuple[Vector, ...]


@dataclass(frozen=True)
class Choice:
    """The row that attains the supremum for a sign vector. `side` is -1 if abs negates its sum."""

    signs: tuple[int, ...]
    row: int
    side: int

    def score(self, rows: Rows) -> sp.Expr:
        return _weighted_sum(rows[self.row], [self.side * sign for sign in self.signs])


def _weighted_sum(values: Iterable[sp.Expr], weights: Iterable[int]) -> sp.Expr:
    """Add up the weights of equal values first, since sympy's arithmetic is slow."""
    totals: Counter[sp.Expr] = Counter()
    for value, weight in zip(values, weights):
        totals[value] += weight
    return sp.Add(*(total * value for value, total in totals.items() if total))


def distinct(rows: Sequence[Vector]) -> Rows:
    """Return the different rows. Numbers that are equal but written differently count as the same."""
    values = sorted({value for row in rows for value in row}, key=lambda v: (not v.is_Rational, str(v)))
    if not all(value.is_Rational for value in values):
        near = dict(zip(values, map(_float, values)))
        first = {
            value: next(
                other
                for other in values
                if math.isclose(near[value], near[other], abs_tol=1e-200) and not EXACT.order(value, other)
            )
            for value in values
        }
        rows = [tuple(first[value] for value in row) for row in rows]
    return tuple(dict.fromkeys(rows))


def best_choices(rows: Rows, is_absolute: bool) -> list[Choice]:
    """Return the row that attains the supremum, for each sign vector."""
    if len(rows[0]) > limits.CLAIM_LISTED_POINTS:
        raise Unanswered(f"A listed class may have {limits.CLAIM_LISTED_POINTS} points. Use fewer of them.")
    vectors = list(product((-1, 1), repeat=len(rows[0])))
    sides = (1, -1) if is_absolute else (1,)
    members = [(row, side) for side in sides for row in range(len(rows))]
    floats = {value: _float(value) for value in {value for row in rows for value in row}}
    table = np.array([[side * floats[value] for value in rows[row]] for row, side in members])
    slack = 1e-12 * float(np.abs(table).max()) + 1e-300  # far above the rounding of so short a sum
    denominators = {value.q if value.is_Rational else 0 for value in floats}
    # Sums of fractions that differ at all then differ by more than the slack, so a near tie is a tie.
    ties_are_exact = 0 < math.lcm(*denominators) < 0.1 / slack
    scores = np.array(vectors) @ table.T
    near_best = scores >= scores.max(axis=1, keepdims=True) - slack
    choices = []
    for signs, best, is_near in zip(vectors, near_best.argmax(axis=1).tolist(), near_best):
        choice = Choice(signs, *members[best])
        if not ties_are_exact:
            for rival in (Choice(signs, *members[index]) for index in np.flatnonzero(is_near)[1:]):
                if EXACT.order(rival.score(rows), choice.score(rows)) > 0:
                    choice = rival
        choices.append(choice)
    return choices


def complexity(rows: Rows, convention: Convention) -> sp.Expr:
    """Return the exact empirical Rademacher complexity of the rows."""
    choices = best_choices(rows, convention.is_absolute)
    totals = np.zeros((len(rows), len(rows[0])), dtype=int)  # of the signs that each prediction is given
    np.add.at(
        totals, [each.row for each in choices], [[each.side * s for s in each.signs] for each in choices]
    )
    share = sp.Rational(convention.numerator, len(choices) * len(rows[0]))
    return share * _weighted_sum(chain(*rows), totals.ravel().tolist())


def norm(row: Vector, order: sp.Expr) -> sp.Expr:
    sizes = [EXACT.largest([value, -value]) for value in row]
    if order is sp.oo:
        return EXACT.largest(sizes)
    return sp.Add(*(size**order for size in sizes)) ** (1 / order)


def shattered(rows: Rows) -> tuple[int, ...]:
    """Return the indices of a largest set of points that the rows shatter."""
    labels = list(dict.fromkeys(value for row in rows for value in row))
    if len(labels) > 2:
        raise Undefined("A VC dimension needs a class with two values. Add a premise such as 'H in {-1, 1}'.")
    coded = [tuple(sp.Integer(labels.index(value)) for value in row) for row in rows]
    largest: tuple[int, ...] = ()
    for size in range(1, min(len(rows[0]), len(rows).bit_length() - 1) + 1):
        try:
            count, subset = best_subset(coded, size)
        except SymboundError as error:
            raise Unanswered(error.pieces) from None
        if count < 2**size:
            break
        largest = subset
    return largest


def _float(value: sp.Expr) -> float:
    is_short = value.is_Rational and max(abs(value.p), value.q) < 2**53
    near: float | None = value.p / value.q if is_short else nearest_float(value)
    if near is None or abs(near) > 1e300:
        raise Unanswered("A prediction is too large to work with.")
    return near
