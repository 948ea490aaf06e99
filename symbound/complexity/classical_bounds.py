"""Lower and upper bounds on the mean supremum from classical inequalities, with no visit to the signs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound.language.numbers import renamed
from symbound.model.recognition.constraints import affine
from symbound.model.sets.ball import Ball
from symbound.model.sets.interval import Interval
from symbound.numerics import intervals as iv
from symbound.numerics.derivatives import derivative
from symbound.numerics.interval_evaluation import Evaluation
from symbound.numerics.intervals import Bounds
from symbound.numerics.landscape import Landscape
from symbound.suprema.batches import Features
from symbound.suprema.combined_scores import SumScore
from symbound.suprema.labeling_score import LabelingScore
from symbound.suprema.nonlinear_score import Nonlinear
from symbound.suprema.scores import FixedScore, Score
from symbound.suprema.support_score import SupportScore
from symbound.suprema.unlisted_labelings import UnlistedScore

_SLACK = 1 + 1e-9  # covers the rounding of the few plain operations in each bound


@dataclass(frozen=True)
class ClassicalBounds:
    """A lower and an upper bound on a mean, each with the name of the argument that proves it."""

    low: float
    high: float
    low_name: str = "the fact that no complexity is negative"
    high_name: str = "the range of the predictions"

    def with_low(self, low: float, name: str) -> "ClassicalBounds":
        return (
            ClassicalBounds(low / _SLACK, self.high, name, self.high_name)
            if low / _SLACK > self.low
            else self
        )

    def with_high(self, high: float, name: str) -> "ClassicalBounds":
        return (
            ClassicalBounds(self.low, high * _SLACK, self.low_name, name)
            if high * _SLACK < self.high
            else self
        )


def norm(x: Bounds) -> Bounds:
    """The Euclidean norm of a long vector, scaled so that no square overflows."""
    sizes = iv.absolute(x)
    exponent = math.frexp(float(sizes.high.max()))[1]
    low, high = (np.ldexp(end, -exponent) for end in (sizes.low, sizes.high))
    error = iv.summation_error(len(high) + 2)  # with the last term below, for squares that underflow
    return iv.outward(
        np.ldexp(np.sqrt(low @ low) * (1 - error) - 1e-150, exponent),
        np.ldexp(np.sqrt(high @ high) * (1 + error), exponent),
    )


def classical_bounds(score: Score, features: Features, predictions: Bounds) -> ClassicalBounds:
    """Bound E[score] by the best of the range, Khintchine, Kahane, Jensen, Massart and contraction."""
    spread = (predictions - Bounds(predictions.low, predictions.low)) * iv.exactly(0.5)
    half_widths = Bounds(np.zeros_like(spread.high), spread.high)
    known = ClassicalBounds(0.0, float(iv.total(half_widths).high))
    if isinstance(score, SupportScore) and (isinstance(score.set, Interval) or score.is_root_of_square):
        # Here a point's half-width is its norm, up to the rounding that `reach` allows for.
        root = norm(score.reach(features))
        name = "Khintchine's inequality" if isinstance(score.set, Interval) else "Kahane's inequality"
        return known.with_low(float(root.low) / math.sqrt(2), name).with_high(
            float(root.high), "Jensen's inequality"
        )
    if count := _count(score):
        known = known.with_high(
            float(norm(half_widths).high) * math.sqrt(2 * math.log(count)), "Massart's lemma"
        )
    if isinstance(score, SupportScore) and isinstance(score.set, Ball) and score.set.centre:
        rows = features.at_points(score.v, slice(None))
        norms = [norm(Bounds(low, high)) for low, high in zip(rows.low.T, rows.high.T)]
        size = score.set.enclose_spread(
            Bounds(np.array([n.low for n in norms]), np.array([n.high for n in norms]))
        )
        known = known.with_low(float(size.low) / math.sqrt(2), "Khintchine's inequality")
        if score.set.q is not sp.oo:
            known = known.with_high(
                float(size.high) * math.sqrt(max(1.0, float(score.set.q) - 1)), "Khintchine's inequality"
            )
    if isinstance(score, Nonlinear):
        known = known.with_high(min(_by_contraction(score.landscape), default=math.inf), "contraction")
    return known


def _count(score: Score) -> int | None:
    """Return an upper bound on the number of functions that the supremum needs, or None if none is known."""
    if isinstance(score, LabelingScore):
        return len(score.found.witnesses) + len(score.found.doubtful)
    if isinstance(score, UnlistedScore):
        return score.most_labelings()
    if isinstance(score, SupportScore):
        return len(score.set.corners or ()) or None
    if isinstance(score, FixedScore):
        return 1
    counts = [_count(part) or 0 for part in score.branches()]
    if not counts or not all(counts):
        return None
    return math.prod(counts) if isinstance(score, SumScore) else sum(counts)


def _by_contraction(landscape: Landscape) -> Iterator[float]:
    """Yield upper bounds by contraction, one for each way to write the formula as φ(u).

    Here u is linear in the parameters. The bound is the slope of φ times the complexity of u over their box.
    """
    variables, u = landscape.variables, sp.Dummy(real=True)
    if landscape.support is not None:
        return
    used = landscape.terms[0].free_symbols.intersection(variables)
    for part in dict.fromkeys(sp.preorder_traversal(landscape.terms[0])):
        holds_all = bool(used) and isinstance(part, sp.Expr) and used <= part.free_symbols
        form = affine(part, variables) if holds_all else None
        if form is None:
            continue
        outer = renamed(landscape.terms[0], {part: u})
        if outer.has(sp.Piecewise, sp.floor, *variables):
            continue
        over = landscape.on(landscape.outer.low[None, :], landscape.outer.high[None, :])
        slope = Evaluation({**landscape.data, u: over(part)})(derivative(outer, u)).size
        radii = dict(zip(variables, (landscape.outer.high - landscape.outer.low) / 2))
        weighted = {
            w: np.broadcast_to(over(feature).size * slope, (1, landscape.size))[0]
            for w, feature in form[0].items()
        }
        if all(np.isfinite(column).all() for column in weighted.values()):
            yield sum(radii[w] * float(norm(iv.exactly(column)).high) for w, column in weighted.items())
