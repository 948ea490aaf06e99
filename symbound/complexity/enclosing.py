"""Deterministic enclosures of a mean over the signs."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy as sp

from symbound import limits
from symbound.complexity.absolute import MEET_IN_THE_MIDDLE, interval_of
from symbound.complexity.analytic import Known, known_bounds, norm
from symbound.complexity.enumeration import ENUMERATION
from symbound.complexity.planning import Mean
from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, Prose, say
from symbound.errors import UnsupportedError
from symbound.numerics import absolute_sums, fourier, gram_sums
from symbound.numerics import intervals as iv
from symbound.numerics.effort import Effort
from symbound.numerics.intervals import Bounds
from symbound.numerics.progress import progress_bar
from symbound.numerics.sign_blocks import every_vector
from symbound.solving.planner import Plan
from symbound.suprema.batches import Batch, Features
from symbound.suprema.block import Block
from symbound.suprema.scores import Score

FOURIER_SERIES = Lemma(
    "fourier-series",
    "Use the Fourier series",
    "On [-A, A], |s| = A/2 - (4A/π²) Σ cos(kπs/A)/k² over odd k, and E cos(t Σ σ_i a_i) is the product of "
    "the cos(t a_i). Hoeffding's inequality bounds what lies outside [-A, A].",
)
_BLOCK_CELLS = 2**19


@dataclass(frozen=True, eq=False)
class Task:
    """A request to enclose unit·E[score], where the score has no free constants.

    `atol` is the absolute tolerance for E[score].
    """

    score: Score
    unit: sp.Expr
    features: Features
    effort: Effort
    atol: float
    share: float  # this task's share of the question's budget for searches

    @cached_property
    def predictions(self) -> Bounds:
        return self.score.prediction_range(self.features)

    @cached_property
    def known(self) -> Known:
        return known_bounds(self.score, self.features, self.predictions)

    def why(self, obstacle: Prose) -> Prose:
        """Explain why no better method was used."""
        if self.effort.method != "auto":
            return say('The method "{}" was asked for. ', self.effort.method)
        return (say("The supremum has no closed form here. ") if not self.score.is_exact() else ()) + obstacle

    def mean(
        self, found: Bounds, lemma: Lemma, reason: Prose, best: float | None = None, refine: bool = True
    ) -> Mean:
        """Turn the enclosure `found` into a Mean, intersected with the bounds from classical inequalities.

        Without `refine`, those bounds are used only if the enclosure is wider than the tolerance.
        """
        low, high = float(found.low), float(found.high)
        if refine or not high - low <= max(self.effort.tol * abs(low), self.atol):
            known = self.known
            reason += say(" The lower end is raised by {}.", known.low_name) if known.low > low else ()
            reason += say(" The upper end is lowered by {}.", known.high_name) if known.high < high else ()
            # The two can miss each other only if sampling failed, which the confidence allows for.
            low, high = min(max(low, known.low), known.high), max(min(high, known.high), known.low)
        best = min(max((low + high) / 2 if best is None else best, low), high)
        return Mean(
            nt.Within(*(self.unit * _finite_rational(end) for end in (best, low, high))), lemma, reason
        )


def _finite_rational(value: float) -> sp.Rational:
    if not math.isfinite(value):
        raise UnsupportedError("The values pass the range of floats. Rescale the data.")
    return sp.Rational(value)


def enclosure_plans(task: Task) -> Iterator[Plan[Mean]]:
    """Yield the plans that enclose the task's mean without sampling."""
    score, size = task.score, task.features.size
    if isinstance(score, Block) and interval_of(score):
        yield from _of_absolute_sum(task, score)
    elif isinstance(score, Block) and score.is_root_of_square and 1 < size <= 40:
        yield Plan(2 ** (size - 1) * 4, lambda: _by_gram(task, score))
    elif size <= 40:
        # Visiting every vector is never worse than sampling as many.
        yield Plan(
            0 if 2**size <= task.effort.draws * 2 else 2**size * (score.operations() + 4 * size),
            lambda: _by_enumeration(task),
        )


def _of_absolute_sum(task: Task, block: Block) -> Iterator[Plan[Mean]]:
    """Yield the plans that enclose E|Σ σ_i a_i|: a Fourier series, and meeting in the middle."""
    rows = task.features.at_points(block.v, slice(None))
    values, radius = iv.middle_and_radius(Bounds(rows.low[:, 0], rows.high[:, 0]))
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

        def by_meeting() -> Mean:
            mean = absolute_sums.meeting_total(sizes)[0] / 2 ** sum(sizes.values())
            found = iv.around(np.ldexp(mean, -exponent), np.ldexp(float(len(values)), -exponent))
            reason = task.why(say("Exact arithmetic would take too long. ")) + say(
                "Round the terms to 60 bits, and meet in the middle on the two halves of the points. The "
                "rounding goes into the width."
            )
            return task.mean(blurred(found), MEET_IN_THE_MIDDLE, reason, refine=False)

        if (length := absolute_sums.half_length(sizes)) <= limits.HALF_SUMS:
            yield Plan(length * 800, by_meeting)


def _by_gram(task: Task, block: Block) -> Mean:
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
    if all(isinstance(leaf, Block) and not leaf.uses_single_signs for leaf in leaves):
        cells = max(len(task.score.symbols()) + task.score.operations() // 20 for task in tasks)
        most = min(_BLOCK_CELLS // cells, max(256, _BLOCK_CELLS // size), 2**28 // size)
    else:
        operations = max(task.score.operations() for task in tasks)
        most = min(4 * _BLOCK_CELLS // size, limits.OPERATIONS // operations + 512)
    return max(2, min(most, 2**14))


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
