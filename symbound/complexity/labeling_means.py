"""Exact methods for binary classes: the mean of the best correlation between the signs and a labeling."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import or_

import sympy as sp

from symbound import limits
from symbound.complexity.absolute_mean import walk_mean
from symbound.complexity.enumeration import largest_form_plans
from symbound.complexity.mean_plans import Mean, SignMean
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import Prose, at, say
from symbound.lemmas.calculus_lemmas import MONOTONICITY
from symbound.lemmas.sign_lemmas import HAMMING_DISTANCE, HELD_WALK, WALK_MAX
from symbound.numerics import walks
from symbound.numerics.effort import Guarantee
from symbound.numerics.hypercube import uncovered_counts
from symbound.shattering.labeling_masks import bits, mask_of
from symbound.solving.context import Context
from symbound.solving.planner import Goal, Plan, attempt, costed_method, method
from symbound.suprema.combined_scores import MaxScore, Mirrored, SumScore
from symbound.suprema.labeling_score import LabelingScore
from symbound.suprema.scores import FixedScore, Score
from symbound.suprema.support_score import SupportScore

_H = AuxiliarySymbol("h")
_H_I = sp.IndexedBase(_H)[POINT]


@method(SignMean, Guarantee.EXACT, rank=40)
def by_labelings(goal: SignMean) -> Mean | None:
    """Return E[score] if the score is a maximum over labelings and a plan is affordable.

    If some labelings are neither confirmed nor ruled out, the mean is an enclosure.
    """
    score, size, budget = goal.score, goal.points, goal.budget(Guarantee.EXACT)
    if size is None:
        return None

    def mean_over(vectors: _SignVectors | None) -> Mean | None:
        return attempt(LabelingMean(goal.context, vectors.masks, vectors.scale, budget)) if vectors else None

    least = mean_over(found := _sign_vectors(score, size, doubtful=False))
    if least is None or score.is_exact():
        return least
    most = mean_over(possible := _sign_vectors(score, size, doubtful=True))
    if not (found and possible and most):
        return None
    reason = say(
        "The labelings that were found give a lower bound, and all that may occur give an upper one."
    )
    use = at(F=found.written(size), G=possible.written(size))
    return Mean(nt.within(least.value, least.value, most.value), MONOTONICITY, reason, bindings=[use])


@dataclass(frozen=True)
class _SignVectors:
    """A score of the form scale·max_h Σ σ_i h_i + centre·Σ σ_i. Each ±1 vector h is stored as a bit mask."""

    masks: frozenset[int]
    scale: sp.Expr
    centre: sp.Expr = sp.S.Zero

    def written(self, size: int) -> sp.Expr:
        """The set of the vectors, by their masks, which are far shorter."""
        mask = nt.Total(nt.Product(nt.Power(2, nt.Terms(POINT, -2)), nt.Terms(1, _H_I)), POINT, size)
        return nt.Braces(nt.Chain(_H, ":", nt.Chain(mask, "∈", nt.Braces(*sorted(self.masks)))))


def _sign_vectors(score: Score, size: int, doubtful: bool) -> _SignVectors | None:
    """Write the score as a maximum over ±1 vectors, if it is one.

    With `doubtful`, labelings that could not be ruled out count too.
    """
    if isinstance(score, LabelingScore):
        extra = (mask ^ score.flips for mask in score.found.doubtful if doubtful)
        return _SignVectors(frozenset({*score.masks, *extra}), score.scale)
    if isinstance(score, SupportScore) and score.set.is_finite and score.uses_single_signs:
        rows = score.set.corners or ()
        values = {value for row in rows for value in row}
        if len(values) != 2 or not all(value.is_Rational for value in values):
            return None
        low, high = sorted(values)
        masks = frozenset(mask_of([value == high for value in row]) for row in rows)
        return _SignVectors(masks, (high - low) / 2, (high + low) / 2)
    if isinstance(score, Mirrored):
        found = _sign_vectors(score.original, size, doubtful)
        return found and _SignVectors(_opposites(found.masks, size), found.scale, -found.centre)
    if isinstance(score, SumScore):
        parts = [part for part in score.summands() if not isinstance(part, FixedScore) or part.form]
        return _sign_vectors(parts[0], size, doubtful) if len(parts) == 1 else None
    if isinstance(score, MaxScore):
        options = [found for part in score.parts if (found := _sign_vectors(part, size, doubtful))]
        if len(options) == len(score.parts) and len({(found.scale, found.centre) for found in options}) == 1:
            return _SignVectors(
                frozenset().union(*(found.masks for found in options)), options[0].scale, options[0].centre
            )
    return None


def _opposites(masks: Collection[int], size: int) -> frozenset[int]:
    every_point = (1 << size) - 1
    return frozenset(mask ^ every_point for mask in masks)


@dataclass(frozen=True)
class LabelingMean(Goal[Mean]):
    """The mean of scale·max_h Σ σ_i h_i over the signs. Each ±1 vector h is stored as a bit mask."""

    context: Context
    masks: frozenset[int]
    scale: sp.Expr
    operations: int  # the most that a plan may take

    @property
    def size(self) -> int:
        return int(self.context.size)

    def budget(self, guarantee: Guarantee) -> int:
        return self.operations


@costed_method(LabelingMean, Guarantee.EXACT, rank=10)
def by_walk(goal: LabelingMean) -> Iterator[Plan[Mean]]:
    """Yield a plan for the labelings of thresholds or of intervals, whose best score follows a walk."""
    masks, scale = goal.masks, goal.scale
    if groups := _nested(masks):
        yield _thresholds(groups, scale)
    elif groups := _interval_groups(masks) or _interval_groups(_opposites(masks, goal.size)):
        points = sum(groups)
        reason = say(
            "The labelings are the runs of consecutive points, and tied points step together. Turning a run "
            "round adds twice its sum to a sum of mean 0. The best run that ends at a point is a walk held "
            "at 0, whose highest value is counted step by step."
        )
        yield Plan(
            best_run_cost(points),
            lambda: Mean(2 * scale * sp.Rational(walks.best_run_total(groups), 2**points), HELD_WALK, reason),
        )


def best_run_cost(points: int) -> int:
    """The operations that `walks.best_run_total` takes."""
    return 60 * points**3


@costed_method(LabelingMean, Guarantee.EXACT, rank=10)
def by_hamming_distance(goal: LabelingMean) -> Iterator[Plan[Mean]]:
    if 6 <= goal.size <= limits.CUBE_POINTS:
        yield Plan(2**goal.size * 3, lambda: _by_distance(goal))


@costed_method(LabelingMean, Guarantee.EXACT, rank=10)
def by_largest_form(goal: LabelingMean) -> Iterator[Plan[Mean]]:
    """Yield the plans that take each of a few labelings as a signed sum of its own."""
    count = len(goal.masks)
    if count <= 64 and count * goal.size <= limits.CELLS:
        columns = zip(*(bits(mask, goal.size) for mask in goal.masks))
        rows = [[2 * bit - 1 for bit in column] for column in columns]
        forms = [tuple(int(j == k) for j in range(count)) for k in range(count)]
        yield from largest_form_plans(forms, rows, goal.scale, goal.facts)


def _by_distance(goal: LabelingMean) -> Mean:
    """Compute the mean from each sign vector's Hamming distance to the nearest labeling."""
    size = goal.size
    counts = [2**size, *uncovered_counts(goal.masks, size), 0]
    tally = nt.terms(*(nt.Product(a - b, distance) for distance, (a, b) in enumerate(pairwise(counts))))
    reason = say(
        "The best labeling is the one that differs from the signs in the fewest places, and each such place "
        "costs 2. Each term below is a number of sign vectors times their distance from the nearest "
        "labeling."
    )
    working = nt.product(goal.scale, nt.Terms(size, nt.Product(-2, nt.Over(tally, nt.Power(2, size)))))
    return Mean(nt.plain(working), HAMMING_DISTANCE, reason, working, bindings=[at(s=SIGMA[POINT], u=_H_I)])


def _nested(masks: Collection[int]) -> list[int] | None:
    """If the labelings' positive sets form a chain, return how many points each adds to the one before."""
    chain = sorted(masks, key=int.bit_count)
    if any(a & b != a for a, b in pairwise(chain)):
        return None
    return [(b ^ a).bit_count() for a, b in pairwise(chain)]


def _interval_groups(masks: Collection[int]) -> list[int] | None:
    """Recognise the labelings of an interval class, and return the sizes of the groups of tied points.

    In some order of the groups, the labelings must be all the consecutive runs and the empty one.
    """
    groups, seen = [], 0
    for mask in sorted(masks, key=int.bit_count):
        if mask and not mask & seen:
            groups.append(mask)
            seen |= mask
    if len(groups) < 2 or len(masks) != len(groups) * (len(groups) + 1) // 2 + 1 or 0 not in masks:
        return None
    neighbours = {a: [b for b in groups if b != a and a | b in masks] for a in groups}
    row = [min(groups, key=lambda group: len(neighbours[group]))]
    while following := [group for group in neighbours[row[-1]] if group not in row]:
        row.append(following[0])
    prefixes = [0, *accumulate(row, or_)]
    is_complete = len(row) == len(groups) and all(
        a ^ b in masks for k, a in enumerate(prefixes) for b in prefixes[:k]
    )
    return [group.bit_count() for group in row] if is_complete else None


def threshold_mean(steps: sp.Expr) -> tuple[sp.Expr, Prose]:
    """Return twice the mean maximum of a random walk with this many steps, and its explanation."""
    m, a = AuxiliarySymbol("m"), sp.IndexedBase(AuxiliarySymbol("a"))
    reason = say(
        "Apart from a sum of mean 0, the best cut gains twice the highest point of a random walk. By the "
        "reflection principle, for {} steps that has mean {}, where {} is the walk's mean distance from 0.",
        m,
        nt.Terms(a[m], a[m + 1], -1),
        nt.Chain(a[m], "=", walk_mean(m)),
    )
    return nt.Terms(walk_mean(steps), walk_mean(steps + 1), -1), reason


def _thresholds(groups: list[int], scale: sp.Expr) -> Plan[Mean]:
    """Return the plan for nested labelings. `groups` are the sizes of the groups of tied points."""
    points = sum(groups)
    if set(groups) == {1}:
        working, reason = threshold_mean(sp.Integer(points))
        reason = (
            say("The labelings are nested, so choosing one is choosing a cut among {} points. ", points)
            + reason
        )
        return Plan(0, lambda: Mean(scale * nt.plain(working), WALK_MAX, reason, nt.product(scale, working)))
    reason = say(
        "The labelings are nested, and tied points step together. The best cut adds twice the highest point "
        "of that walk to a sum of mean 0. Read backwards, the highest point is a walk held at 0, whose "
        "distribution is built step by step."
    )
    return Plan(
        len(groups) * points * (points + 64) // 4,
        lambda: Mean(2 * scale * sp.Rational(walks.best_prefix_total(groups), 2**points), HELD_WALK, reason),
    )
