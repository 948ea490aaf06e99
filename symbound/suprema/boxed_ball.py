"""The supremum of a linear class over the intersection of a ball and a box, in any dimension."""

from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound.derivation.steps import Prose, say
from symbound.model.recognition.constraints import Knowledge, Relation
from symbound.model.recognition.factors import recognise
from symbound.model.sets.ball import Ball
from symbound.model.sets.interval import Interval
from symbound.model.sets.region import Region
from symbound.numerics import intervals as iv
from symbound.numerics.box_and_ball import clipped_maximiser
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import Evaluation, array_bounds, constant_bounds
from symbound.numerics.intervals import Bounds, Floats
from symbound.suprema.batches import Batch, Features
from symbound.suprema.linear_forms import SumValues
from symbound.suprema.scores import Best, WrittenScore

_INWARD = 1 - 1e-11  # so that rounding cannot put a point of the boundary outside
_POINTS_AT_ONCE = 2**12


@dataclass(frozen=True, eq=False)
class BoxedBall(WrittenScore):
    """The score over a ball cut by a box that contains its centre. `low` and `high` are relative to it."""

    ball: Ball
    low: Bounds
    high: Bounds

    @staticmethod
    def parts_of(region: Region, facts: Facts) -> tuple[Ball, Bounds, Bounds] | None:
        """Return the ball and the ends of the box, or None if the region is not a ball cut by a box."""
        joint = [c for c in region.constraints if len(c.free_symbols) > 1]
        if len(joint) != 1 or not joint[0].free_symbols <= set(region.symbols):
            return None
        ball = Ball.of_relation(Relation.of(joint[0]), region.symbols, Knowledge(facts))
        if ball is None or ball.operator == "=" or ball.p < 1 or ball.radius == 0 or set(ball.scales) != {1}:
            return None
        box = recognise(
            region.symbols, [c for c in region.constraints if c is not joint[0]], Knowledge(facts)
        )
        spans = [
            span
            for span, c in zip(box, ball.middle)
            if isinstance(span, Interval) and span.contains(c, facts)
        ]
        if len(spans) < len(region.symbols):
            return None
        low = array_bounds([sp.Max(span.low - c, -ball.radius) for span, c in zip(spans, ball.middle)])
        high = array_bounds([sp.Min(span.high - c, ball.radius) for span, c in zip(spans, ball.middle)])
        return ball, low, high

    def _solve(self, v: Bounds) -> tuple[Bounds, Floats]:
        """Enclose the support function at each row of v, and return the feasible points, less the centre."""
        ball, radius, u = self.ball, constant_bounds(self.ball.radius), sp.Dummy(nonnegative=True)
        middle = iv.middle_and_radius(v)[0]
        point, held = clipped_maximiser(
            middle, self.low.high, self.high.low, float(ball.p), float(radius.low)
        )
        point = np.clip(point * _INWARD, self.low.high, self.high.low)
        shares = iv.absolute(iv.exactly(point) * iv.reciprocal(radius))
        point *= (iv.total(Evaluation({u: shares})(u**ball.p)).high < 1)[:, None]
        # For any split of v, the box's support of one part plus the ball's of the other is an upper bound.
        rest = v - iv.exactly(held)
        upper = iv.total(iv.maximum(rest * self.low, rest * self.high)) + ball.enclose_spread(
            iv.exactly(held)
        )
        reached = iv.total(v * iv.exactly(point))
        return Bounds(reached.low, upper.high) + iv.total(v * array_bounds(ball.middle)), point

    def _one(self, at: SumValues) -> tuple[Bounds, Floats]:
        v = array_bounds([symbol if symbol == 0 else at[symbol] for symbol in self.sums])
        return self._solve(Bounds(v.low[None, :], v.high[None, :]))

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return sp.Rational(float(self._one(at)[0].low[0]))

    def upper_value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return sp.Rational(float(self._one(at)[0].high[0]))

    def best(self, at: SumValues, facts: Facts) -> Best:
        offsets = self._one(at)[1][0].tolist()
        return Best(
            {w: c + sp.Rational(y) for w, c, y in zip(self.ball.symbols, self.ball.middle, offsets)}, None
        )

    def enclose(self, batch: Batch) -> Bounds:
        return self._solve(batch.sums(self.sums))[0]

    def prediction_range(self, features: Features) -> Bounds:
        return features.linear_range(self.sums, lambda rows: self._solve(rows)[0], _POINTS_AT_ONCE)

    def operations(self) -> int:
        return 2000 * len(self.sums)

    def method(self) -> Prose:
        return say(
            "Each supremum is at least the value at the ball's maximiser, clipped to the box and scaled to "
            "fit. It is at most the supremum over the box for one part of the signed sums, plus that over "
            "the ball for the rest."
        )

    def is_exact(self) -> bool:
        return False
