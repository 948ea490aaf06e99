"""The labelings, growth function and VC dimension of a class that is given as a table of predictions."""

import math
from itertools import combinations

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT
from symbound.derivation.steps import say
from symbound.errors import InputError, TooLargeError, UnsupportedError
from symbound.lemmas.counting_lemmas import DISTINCT_ROWS, EVERY_SUBSET
from symbound.numerics.effort import Guarantee
from symbound.numerics.polyhedra import Vector
from symbound.shattering.class_goals import Finding, GrowthFunction, LabelingCount, VCDimension
from symbound.shattering.classifier_problem import NOT_A_CLASSIFIER
from symbound.shattering.labeling_masks import mask_of
from symbound.shattering.labeling_tables import without_parameters
from symbound.shattering.vc_upper_bounds import vc_upper_bound
from symbound.solving.planner import method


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


@method(LabelingCount, Guarantee.EXACT, rank=20)
def count_rows(goal: LabelingCount) -> Finding | None:
    if (rows := goal.rows) is None:
        return None
    if not all(value.is_Rational for row in rows for value in row):
        raise InputError("Counting labelings needs predictions that are rational numbers.")
    reason = say("The class is listed, so count its distinct rows.")
    goal.proof.equals(sp.Integer(len(rows)), DISTINCT_ROWS, reason)
    return Finding(without_parameters(rows))


@method(GrowthFunction, Guarantee.EXACT, rank=20)
def most_labelled_subset(goal: GrowthFunction) -> Finding | None:
    if (rows := goal.rows) is None:
        return None
    if not goal.size.is_Integer:
        raise UnsupportedError("A listed class has no formula in n. Give n a value.")
    count, _ = best_subset(rows, min(int(goal.size), len(rows[0])))
    reason = say("The class is known only on its {} points, and every subset was tried.", len(rows[0]))
    goal.proof.equals(sp.Integer(count), EVERY_SUBSET, reason)
    return Finding()


@method(VCDimension, Guarantee.EXACT, rank=20)
def largest_shattered_subset(goal: VCDimension) -> Finding | None:
    if (rows := goal.rows) is None:
        return None
    chosen: tuple[int, ...] = ()
    for size in range(1, len(rows[0]) + 1):
        count, subset = best_subset(rows, size)
        if count < 2**size:
            break
        chosen = subset
    points = nt.Listing(*(INPUT[k + 1] for k in chosen))
    why = say("The rows show every labeling on the points {}.", points) if chosen else ()
    upper = vc_upper_bound(len(chosen), EVERY_SUBSET, say("Every subset of that size was tried."))
    goal.conclude(upper.value, why, upper)
    shown = {tuple(row[k] for k in chosen): row for row in rows}
    labelings = tuple({"labeling": labels, "parameters": {"f": row}} for labels, row in shown.items())
    return Finding({"points": tuple(sp.Integer(k + 1) for k in chosen), "labelings": labelings})
