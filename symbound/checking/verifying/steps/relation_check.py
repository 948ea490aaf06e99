"""Decide whether a relation holds between two expressions, and how certain that is."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.scope import FreeSigns, Rows, Scope, Trace
from symbound.checking.verifying.quantities.mean_values import EXACT_SIGNS, REPEATS, all_signs, drawn_signs
from symbound.checking.verifying.steps.verdicts import (
    BY_EVALUATION,
    BY_SEARCH,
    BY_SIMULATION,
    TOO_ROUGH,
    Verdict,
    text_of,
)

STANDARD_ERRORS = 8  # with 16 repeats, a true claim is this far off about once in a million
PASSING_ERRORS = 5
_DOUBTFUL_ERRORS = 3  # a true claim is this many standard errors off about once in a hundred
_MORE_RUNS = 7
_FEW_SIGNS = 4
SEARCH_SHORTFALL, SHARP_SHORTFALL = 0.005, 1e-6
_NEAR_ZERO = 1e-9  # how near a search comes to a supremum of 0 at an open end


@dataclass(frozen=True)
class Side:
    """One side of a relation: a value or the ends of an enclosure, with the trace of how it was computed."""

    low: Array
    high: Array
    trace: Trace

    @classmethod
    def of(cls, scope: Scope, node: sp.Basic) -> "Side":
        inner = replace(scope, trace=Trace())
        best = inner.value(node)
        if not inner.trace.has_ends:
            return cls.known(best, inner.trace)
        ends = [replace(inner, end=end).value(node) for end in (1, 2)]
        return cls(ar.smallest(*ends), ar.largest(*ends), inner.trace)

    @classmethod
    def known(cls, value: Array, trace: Trace | None = None) -> "Side":
        return cls(value, value, trace or Trace())

    def __str__(self) -> str:
        low, high = text_of(self.low), text_of(self.high)
        text = low if low == high else f"between {low} and {high}"
        return f"about {text}" if self.trace.is_simulated else text


def _at_most(small: Array, large: Array, lower: Trace, upper: Trace) -> bool | None:
    """Whether small ≤ large, within the errors that the traces allow. None if they are too large to tell."""
    orders = ar.order(small, large)
    if np.isnan(orders).any():
        raise Unknown("a side is undefined in this instance")
    is_simulated = lower.is_simulated or upper.is_simulated
    is_excused = upper.may_be_higher or lower.may_be_lower
    if (orders <= 0).all() and not is_simulated:
        return True
    if (is_endless := np.isinf(ar.floats(small)) | np.isinf(ar.floats(large))).any():
        if (orders <= 0).all():
            return True
        if is_simulated or (orders[is_endless] > 0).any():
            return None if is_excused or is_simulated else False
        small, large = (np.where(is_endless, 0, ar.floats(side)) for side in (small, large))
    sizes = ar.largest(ar.absolute(small), ar.absolute(large))
    size, gap = ar.floats(sizes).max(), ar.floats(ar.subtract(small, large))
    if ar.is_precise(small) and ar.is_precise(large) and not (is_excused or is_simulated):
        is_exact = ar.is_exact(small) and ar.is_exact(large)
        return not is_exact and bool(
            (ar.floats(ar.divide(ar.subtract(small, large), sizes))[orders > 0] < 1e-11).all()
        )
    is_overshot = lower.may_be_higher or upper.may_be_lower  # a search may step just outside its set
    room = 2e-8 * (size + lower.scale + upper.scale) + (1e-9 if is_overshot else 1e-12)
    doubt = 0.0  # the outer part of the room, in which a simulation neither passes nor fails
    if is_simulated:
        gaps = gap.reshape(-1, gap.shape[-1])
        error = STANDARD_ERRORS * gaps.std(axis=0, ddof=len(gaps) > 1).max() / len(gaps) ** 0.5
        gap = gaps.mean(axis=0)
        if error > max(size, room, 0.5 * (lower.scale + upper.scale)) and (np.abs(gap) < error).all():
            return None
        # Draws that are all alike may have missed a rare event.
        is_excused |= lower.is_erratic or upper.is_erratic
        is_excused |= error <= room and gap.max() < 0.01 * (1 + size)
        doubt = error * (1 - PASSING_ERRORS / STANDARD_ERRORS)
        room += error + 0.005 * size if error > room else error
    if is_excused:
        share = SHARP_SHORTFALL if lower.is_sharp or upper.is_sharp else SEARCH_SHORTFALL
        room += share * (size + 0.01 * (lower.scale + upper.scale)) + lower.shortfall + upper.shortfall
        room += _NEAR_ZERO
    if (gap <= room).all():
        return True if (gap <= room - doubt).all() else None
    # Heavy tails leave a simulation further off than its own spread suggests.
    is_in_tails = (gap <= room + (lower.unseen + upper.unseen) * size).all()
    return None if is_excused or is_in_tails else False


def compare(left: Side, relation: str, right: Side) -> Verdict:
    """Return the verdict on a relation between two values. With ≈, the right side must enclose the left."""
    below = _at_most(left.high, right.high, left.trace, right.trace) if relation != "≥" else True
    above = _at_most(right.low, left.low, right.trace, left.trace) if relation != "≤" else True
    if below is False or above is False:
        return Verdict("failed", f"it claims {left} {relation} {right}")
    if below is None or above is None:
        return Verdict("not checked", f"{TOO_ROUGH}: it gave {left} and {right}")
    traces = left.trace, right.trace
    if any(trace.is_simulated for trace in traces):
        gaps = ar.floats(ar.subtract(left.high, right.high if relation != "≥" else right.low))
        gaps = gaps.reshape(-1, gaps.shape[-1])
        error = gaps.std(axis=0).max() / len(gaps) ** 0.5
        return Verdict(
            "tested", BY_SIMULATION + f" with a standard error of {error:.2g}" * bool(error > 1e-12)
        )
    if any(trace.may_be_higher or trace.may_be_lower or trace.is_scanned for trace in traces):
        return Verdict("tested", BY_SEARCH)
    if all(map(ar.is_exact, (left.low, left.high, right.low, right.high))):
        return Verdict("proved", f"by exact {BY_EVALUATION}")
    return Verdict("tested", f"by numerical {BY_EVALUATION}")


def is_doubtful(left: Side, relation: str, right: Side, verdict: Verdict) -> bool:
    """Whether a simulation is unusually far from the claim. Never for a search: more draws do not help."""
    traces = left.trace, right.trace
    if any(k.may_be_higher or k.may_be_lower for k in traces) or not any(k.is_simulated for k in traces):
        return False
    above, below = (
        ar.floats(ar.subtract(*pair)) for pair in ((left.high, right.high), (right.low, left.low))
    )
    gaps = [above] * (relation != "≥") + [below] * (relation != "≤")
    if not all(gap.shape == (REPEATS, 1) and not np.isposinf(gap).any() for gap in gaps):
        return False
    rooms = (_DOUBTFUL_ERRORS * gap.std(ddof=1) / REPEATS**0.5 for gap in gaps)
    return not verdict.has_passed or any(1e-12 < room < gap.mean() for gap, room in zip(gaps, rooms))


def with_more_draws(scope: Scope, node: sp.Basic, first: Side) -> Side:
    if not first.trace.is_simulated:
        return first
    runs = [first]
    for seed in scope.world.random(17).integers(2**31, size=_MORE_RUNS).tolist():
        runs.append(Side.of(replace(scope, world=replace(scope.world, seed=seed, memory={})), node))
        first.trace.absorb(runs[-1].trace)
    ends = ([np.broadcast_to(ar.floats(k), (REPEATS, 1)) for k in (run.low, run.high)] for run in runs)
    low, high = map(np.vstack, zip(*ends))
    return Side(low, high, first.trace)


def _settled(scope: Scope, left: sp.Basic, relation: str, right: sp.Basic) -> Verdict:
    """Compare two expressions, with more draws if a simulation neither bears the claim out nor refutes it."""
    one, other = Side.of(scope, left), Side.of(scope, right)
    verdict = compare(one, relation, other)
    if verdict.status == "failed" or not is_doubtful(one, relation, other, verdict):
        return verdict
    return compare(with_more_draws(scope, left, one), relation, with_more_draws(scope, right, other))


def judge(scope: Scope, left: sp.Basic, relation: str, right: sp.Basic) -> Verdict:
    """Evaluate and compare two expressions. If they depend on the signs, try all or many sign vectors."""
    try:
        verdict = _settled(scope, left, relation, right)
    except FreeSigns:
        if (scope.world.size or 0) > 20_000:
            raise
        return _for_all_signs(scope, left, relation, right)
    problem = scope.world.problem
    if problem.ask == "sup" and "signs" not in problem.data and (scope.world.size or 0) <= _FEW_SIGNS:
        with suppress(Unknown):  # the instance's signs are only an example
            if (other := _for_all_signs(scope, left, relation, right)).status == "failed":
                return other
    return verdict


def _for_all_signs(scope: Scope, left: sp.Basic, relation: str, right: sp.Basic) -> Verdict:
    size = scope.world.size or 0
    is_listed = size <= EXACT_SIGNS
    signs = all_signs(size) if is_listed else drawn_signs(scope.world, 32, size)
    tables = {**scope.tables, "sigma": Rows(signs, np.arange(len(signs))[:, None])}
    inner = replace(scope, shape=(len(signs),), tables=tables)
    verdict = compare(Side.of(inner, left), relation, Side.of(inner, right))
    which = "every sign vector" if is_listed else "some sign vectors"
    return verdict.because(f"{verdict.reason}, for {which}")


def demand(
    scope: Scope, left: sp.Basic | Array, relation: str, right: sp.Basic | Array, fault: str
) -> Verdict:
    """Compare two values, and raise `Wrong` with `fault` and both values if the relation fails."""
    sides = [
        Side.of(scope, each) if isinstance(each, sp.Basic) else Side.known(each) for each in (left, right)
    ]
    verdict = compare(sides[0], relation, sides[1])
    if verdict.status == "failed":
        raise Wrong(f"{fault}: {sides[0]} against {sides[1]}")
    return verdict
