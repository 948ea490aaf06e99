"""Enclose the labelings for one bounded parameter by bisection, where the zeros have no closed form."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.errors import EmptySetError, TooLargeError
from symbound.language.numbers import substitute
from symbound.lemmas.counting_lemmas import SUBDIVISION
from symbound.model.recognition.single_parameter import span_within
from symbound.model.sets.interval import Interval
from symbound.numerics.effort import Guarantee
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import Evaluation, constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.shattering.labeling_masks import BranchLabelings, Labelings, Witnesses, mask_of
from symbound.solving.planner import method

_REASON = (
    "The parameter's range was halved again and again, and interval arithmetic settled the labels on each "
    "piece."
)
_HALVINGS = 46
_MOST_OPEN_LABELS = 12


@method(BranchLabelings, Guarantee.ENCLOSURE, rank=10)
def by_subdivision(goal: BranchLabelings) -> Labelings | None:
    branch, points, facts = goal.branch, goal.points, goal.facts
    if len(branch.parameters) != 1:
        return None
    (t,), allowed = branch.parameters, sp.And(*branch.constraints)
    try:
        span = span_within(t, branch.constraints, facts)
    except EmptySetError:
        return goal.found({}, SUBDIVISION, _REASON)
    if span.rays:
        return None
    conditions = [substitute(branch.condition, point) for point in points]
    distinct = list(dict.fromkeys(conditions))
    columns = list(map(distinct.index, conditions))
    found = _at_likely_ties(span, allowed, conditions, facts)
    low, high = np.array([constant_bounds(span.low).low]), np.array([constant_bounds(span.high).high])
    constants: dict[sp.Expr, Bounds] = {}
    for halving in range(_HALVINGS + 1):
        evaluation = Evaluation({t: Bounds(low, high)}, constants)
        surely, possibly = (
            np.stack(np.broadcast_arrays(low, *side)[1:], axis=1)
            for side in zip(*map(evaluation.truth, [allowed, *distinct]))
        )
        settled = (surely == possibly).all(axis=1) & surely[:, 0]
        firsts = np.unique(surely[settled], axis=0, return_index=True)[1]
        for index in np.flatnonzero(settled)[firsts]:
            if (mask := mask_of(surely[index, 1:][columns].tolist())) not in found:
                found[mask] = {t: _short_number(low[index], high[index])}.copy
        keep = possibly[:, 0] & ~settled
        if halving == _HALVINGS or not keep.any() or keep.sum() * len(distinct) > limits.CELLS // 4:
            break
        middle = (low[keep] + high[keep]) / 2
        low, high = np.concatenate([low[keep], middle]), np.concatenate([middle, high[keep]])
    possible = set(_completions(surely[keep, 1:], possibly[keep, 1:], columns))
    return goal.found(found, SUBDIVISION, _REASON, possible - found.keys())


def _at_likely_ties(span: Interval, allowed: sp.Basic, conditions: list[sp.Basic], facts: Facts) -> Witnesses:
    """Try the ends and 0 exactly, since interval arithmetic never settles a piece that contains a tie."""
    found: Witnesses = {}
    for point in ({span.symbols[0]: value} for value in (span.low, span.high, sp.S.Zero)):
        if facts.holds(substitute(allowed, point)):
            flags = [facts.holds(substitute(condition, point)) for condition in conditions]
            if None not in flags:
                found.setdefault(mask_of(list(map(bool, flags))), point.copy)
    return found


def _completions(surely: Any, possibly: Any, columns: list[int]) -> Iterator[int]:
    """Every labeling that agrees with the settled labels of some piece. Each piece is a row."""
    for row in np.unique(surely.astype(int) + possibly, axis=0):  # 1 marks an open label
        if (row == 1).sum() > _MOST_OPEN_LABELS:
            raise TooLargeError(
                "Too many labels change at one parameter value to enclose them.",
                remedy="Narrow its range, or use fewer points.",
            )
        for flags in product(*([False, True] if state == 1 else [bool(state)] for state in row)):
            yield mask_of([flags[column] for column in columns])


def _short_number(low: float, high: float) -> sp.Rational:
    start, stop = sp.Rational(float(low)), sp.Rational(float(high))
    candidates = (sp.Rational(sp.ceiling(start * 10**digits), 10**digits) for digits in range(20))
    return next((value for value in candidates if value <= stop), start)
