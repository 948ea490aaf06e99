"""Deterministic enclosures of a mean over the signs."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from symbound import limits
from symbound.complexity.absolute_mean import interval_of, meeting_plans
from symbound.complexity.classical_bounds import norm
from symbound.complexity.mean_plans import Mean, SignMean, Task
from symbound.derivation import notation as nt
from symbound.derivation.steps import say
from symbound.lemmas.sign_lemmas import ENUMERATION, FOURIER_SERIES, MEET_IN_THE_MIDDLE
from symbound.numerics import fourier, gram_sums
from symbound.numerics import intervals as iv
from symbound.numerics.effort import Guarantee
from symbound.numerics.intervals import Bounds
from symbound.numerics.progress import progress_bar
from symbound.numerics.sign_blocks import every_vector
from symbound.solving.planner import Plan, costed_method
from symbound.suprema.batches import Batch
from symbound.suprema.support_score import SupportScore

_BLOCK_CELLS = 2**19
_MOST_POINTS = 40  # for which every sign vector may be visited


@costed_method(SignMean, Guarantee.ENCLOSURE, rank=10)
def by_absolute_sum(goal: SignMean) -> Iterator[Plan[Mean]]:
    """Yield the plans that enclose E|Σ σ_i a_i|: a Fourier series, and meeting in the middle."""
    task, block = goal.task, goal.task.score
    if not (isinstance(block, SupportScore) and interval_of(block)):
        return
    rows = task.features.at_points(block.v, slice(None))
    values, radius = iv.middle_and_radius(rows[:, 0])
    blur = iv.exactly(norm(iv.exactly(radius)).high)  # E|Σ σ_i d_i| is at most the norm of d

    def blurred(found: Bounds) -> Bounds:
        return found + Bounds(-blur.high, blur.high)

    def by_series() -> Mean:
        tolerance = max(task.effort.tol, task.atol / (float(norm(iv.exactly(values)).high) + iv.TINY))
        with progress_bar("Fourier series", task.effort.progress) as report:
            found = (
                fourier.mean_absolute(values, tolerance, task.effort.deadline, report)
                if values.any()
                else iv.exactly(0.0)
            )
        reason = task.why(say("The terms have too many digits for an exact count. ")) + say(
            "The Fourier series of the absolute value turns the mean into a sum of products of cosines. What "
            "is left out of the series, and all rounding, goes into the width."
        )
        return task.mean(blurred(found), FOURIER_SERIES, reason, refine=False)

    yield Plan(limits.OPERATIONS, by_series)  # last, since its width shrinks slowly
    if len(np.unique(np.abs(values[:4000]))) <= 64 and len(values) <= 4000 and values.any():
        exponent = 60 - math.frexp(float(np.abs(values).sum()))[1]
        sizes = Counter(abs(a) for a in np.rint(np.ldexp(values, exponent)).astype(np.int64).tolist() if a)

        def by_meeting(total: int, _: int) -> Mean:
            mean = total / 2 ** sum(sizes.values())
            found = iv.around(np.ldexp(mean, -exponent), np.ldexp(float(len(values)), -exponent))
            reason = task.why(say("Exact arithmetic would take too long. ")) + say(
                "Round the terms to 60 bits, and meet in the middle on the two halves of the points. The "
                "rounding goes into the width."
            )
            return task.mean(blurred(found), MEET_IN_THE_MIDDLE, reason, refine=False)

        yield from meeting_plans(sizes, 800, by_meeting)


@costed_method(SignMean, Guarantee.ENCLOSURE, rank=20)
def by_gram_matrix(goal: SignMean) -> Iterator[Plan[Mean]]:
    block, size = goal.task.score, goal.task.features.size
    if isinstance(block, SupportScore) and block.is_root_of_square and 1 < size <= _MOST_POINTS:
        yield Plan(2 ** (size - 1) * 4, lambda: _by_gram(goal.task, block))


def _by_gram(task: Task, block: SupportScore) -> Mean:
    """Enclose the mean of a Euclidean norm by visiting every sign vector, using the Gram matrix."""
    with progress_bar("Sign vectors", task.effort.progress) as report:
        found = gram_sums.mean_root(block.gram(task.features), task.effort.deadline, report)
    reason = task.why(say("An exact form would hold too many roots. ")) + say(
        "All sign vectors are visited in floating point, with a bound on the rounding."
    )
    return task.mean(found, ENUMERATION, reason, refine=False)


def rows_at_once(tasks: list[Task]) -> int:
    """Return how many sign vectors to process in one block.

    A block can be larger if the scores need only signed sums, since its bits are then never all unpacked.
    """
    size = tasks[0].features.size
    leaves = [leaf for task in tasks for leaf in task.score.leaves() if leaf.symbols()]
    if all(isinstance(leaf, SupportScore) and not leaf.uses_single_signs for leaf in leaves):
        cells = max(len(task.score.symbols()) + task.score.operations() // 20 for task in tasks)
        most = min(_BLOCK_CELLS // cells, max(256, _BLOCK_CELLS // size), 2**28 // size)
    else:
        operations = max(task.score.operations() for task in tasks)
        most = min(4 * _BLOCK_CELLS // size, limits.OPERATIONS // operations + 512)
    return max(2, min(most, 2**14))


@costed_method(SignMean, Guarantee.ENCLOSURE, rank=30)
def by_every_vector(goal: SignMean) -> Iterator[Plan[Mean]]:
    task, size = goal.task, goal.task.features.size
    if size <= _MOST_POINTS:
        # Visiting every vector is never worse than sampling as many.
        operations = 0 if 2**size <= goal.effort.draws * 2 else 2**size * (task.score.operations() + 4 * size)
        yield Plan(operations, lambda: _by_enumeration(task))


def _by_enumeration(task: Task) -> Mean:
    size, effort, rows = task.features.size, task.effort, rows_at_once([task])
    total, done = iv.exactly(0.0), 0
    with progress_bar("Sign vectors", effort.progress) as report:
        for block in every_vector(size, rows):
            budget = int(limits.SEARCH_CELLS * task.share * len(block) / 2**size)
            batch = Batch(block, task.features, effort.tol, task.atol, budget, effort.deadline)
            total += iv.total(task.score.enclose(batch))
            done += len(block)
            report(done / 2**size)
            if effort.deadline.has_passed:
                break
    if done < 2**size:  # a vector and its negative add up to at least 0, and to at most the sum of the widths
        widths = iv.total(task.predictions - task.predictions).high
        total += Bounds(0.0, widths) * iv.exactly((2**size - done) / 2)
    obstacle = say("Exact arithmetic would take too long. ") if task.score.is_exact() else ()
    reason = task.why(obstacle) + say(
        "The mean over all {} sign vectors is taken in floating point, rounded outward.",
        nt.Power(2, size),
    )
    found = total * iv.exactly(2.0**-size)
    return task.mean(
        found, ENUMERATION, reason + task.score.methods(), None if task.score.is_tight() else float(found.low)
    )
