"""The growth function and the VC dimension of a class that is given as a table of predictions."""

import math
from itertools import combinations

import sympy as sp

from symbound import limits
from symbound.derivation.steps import Lemma
from symbound.errors import InputError, TooLargeError
from symbound.numerics.polyhedra import Vector
from symbound.shattering.found import mask_of
from symbound.shattering.subject import NOT_A_CLASSIFIER

EVERY_SUBSET = Lemma(
    "every-subset",
    "Try every subset",
    "A class on finitely many points has finitely many subsets of each size, and each can be checked.",
)


def best_subset(rows: list[Vector], size: int) -> tuple[int, tuple[int, ...]]:
    """Return the most labelings on any `size` of the points, and the indices of points that have them."""
    values = {value for row in rows for value in row}
    if len(values) > 2 or not all(value.is_Rational for value in values):
        raise InputError(NOT_A_CLASSIFIER)
    if math.comb(len(rows[0]), size) * len(rows) > 10 * limits.CELLS:
        raise TooLargeError("There are too many subsets to try. Use fewer points or fewer hypotheses.")
    top = sp.Max(*values)
    masks = [mask_of([value == top for value in row]) for row in rows]

    def count(subset: tuple[int, ...]) -> int:
        chosen = sum(1 << index for index in subset)
        return len({mask & chosen for mask in masks})

    best = max(combinations(range(len(rows[0])), size), key=count)
    return count(best), best
