"""The objective of branch and bound: a signed sum, as a function of the parameters that enter nonlinearly."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from symbound.numerics import intervals as iv
from symbound.numerics.derivatives import derivative, jumps
from symbound.numerics.floats import Approximation
from symbound.numerics.interval_evaluation import Evaluation
from symbound.numerics.intervals import Bounds, Floats
from symbound.numerics.open_ends import SignedEvaluation

_NEWTON_ROUNDS = 5
_LARGEST_RADIUS = 1e280  # a radius includes the rounding, so below this no sum overflows


@dataclass(frozen=True, eq=False)
class Landscape:
    """The objective v_0 + support(v_1, ..., v_k), where v_k = Σ σ_i·terms[k](variables, x_i).

    The support function stands for the parameters that enter linearly. The variables meet `constraints` and
    lie in a box, which `outer` contains and which contains `inner`.
    """

    variables: tuple[sp.Symbol, ...]
    outer: Bounds
    inner: Bounds
    constraints: tuple[sp.Basic, ...]
    terms: tuple[sp.Expr, ...]
    support: Callable[[Bounds], Bounds] | None
    data: Mapping[sp.Expr, Bounds]
    size: int
    is_open: bool = False  # whether the terms may have a pole on the edge of the set
    twins: Mapping[sp.Expr, sp.Expr] = field(default_factory=dict)  # other forms of parts, for a pole
    was_unbounded: bool = False  # whether the box stands for an unbounded one
    _constants: dict[sp.Expr, Bounds] = field(default_factory=dict)

    @cached_property
    def equations(self) -> list[sp.Expr]:
        """The continuous equations, as functions that are 0 where they hold."""
        return [c.lhs - c.rhs for c in self.constraints if self._is_equation(c)]

    def _is_equation(self, constraint: sp.Basic) -> bool:
        return bool(constraint.is_Equality) and not jumps(constraint, self.variables)

    @cached_property
    def excesses(self) -> list[sp.Expr]:
        """The continuous constraints, as functions that are at most 0 where they hold."""
        found = [c.lts - c.gts for c in self.constraints if c.is_Relational and c.rel_op not in ("==", "!=")]
        found += [side * g for g in self.equations for side in (1, -1)]
        return [excess for excess in found if not jumps(excess, self.variables)]

    @cached_property
    def gradients(self) -> dict[sp.Expr, list[sp.Expr]]:
        return {
            f: [derivative(f, variable) for variable in self.variables] for f in (*self.terms, *self.excesses)
        }

    @cached_property
    def _jumps(self) -> list[sp.Basic]:
        return jumps(sp.Tuple(*self.terms), self.variables)

    def on(self, low: Floats, high: Floats) -> Evaluation:
        """Return an interval evaluator on boxes (rows). Its values have a column for each sample point."""
        boxes = {variable: Bounds(low, high)[:, j, None] for j, variable in enumerate(self.variables)}
        if self.is_open:
            return SignedEvaluation({**self.data, **boxes}, self._constants, self.twins)
        return Evaluation({**self.data, **boxes}, self._constants)

    def near(self, points: Floats) -> Approximation:
        """Return a float evaluator at the parameter values in the rows of `points`."""
        values = {variable: points[:, j, None] for j, variable in enumerate(self.variables)}
        return Approximation({**{x: bounds.low for x, bounds in self.data.items()}, **values})

    def allows(self, evaluation: Evaluation, boxes: int, equations: bool = True) -> tuple[Any, Any]:
        """Return which boxes surely meet the constraints throughout, and which may meet them somewhere."""
        asked = (c for c in self.constraints if equations or not self._is_equation(c))
        surely, possibly = evaluation.join(map(evaluation.truth, asked), is_and=True)
        return np.broadcast_to(surely, (boxes, 1))[:, 0], np.broadcast_to(possibly, (boxes, 1))[:, 0]

    def slopes(self, evaluation: Evaluation, term: sp.Expr) -> list[Bounds]:
        """Return bounds on each partial derivative, which are infinite where the term may jump."""
        slopes = [evaluation(partial) for partial in self.gradients[term]]
        for jump in self._jumps:
            ends = evaluation(jump) if isinstance(jump, sp.floor) else Bounds(*evaluation.truth(jump))
            slopes = [iv.where(ends.low == ends.high, slope, iv.WHOLE_LINE) for slope in slopes]
        return slopes

    def combined(self, sums: Bounds) -> Bounds:
        """Return bounds on the objective, given bounds on v_0, ..., v_k in the last axis."""
        return sums[..., 0] if self.support is None else sums[..., 0] + self.support(sums[..., 1:])

    def pulled_in(self, points: Floats) -> Floats:
        """Move the points into the box, and by Newton steps to just inside any violated constraint."""
        low, high = self.inner.low, self.inner.high
        points = np.clip(points, low, high)
        for excess in self.excesses * _NEWTON_ROUNDS:
            points = np.clip(points - self._newton_step(excess, points), low, high)
        return points

    def _newton_step(self, excess: sp.Expr, points: Floats) -> Floats:
        here, widths = self.near(points), self.outer.high - self.outer.low
        slope = np.hstack([np.broadcast_to(here(g), (len(points), 1)) for g in self.gradients[excess]])
        reach = np.abs(slope * points).sum(axis=1, keepdims=True) + np.abs(slope) @ widths[:, None]
        leaves_box = (points <= self.inner.low) & (slope > 0) | (points >= self.inner.high) & (slope < 0)
        slope = np.where(leaves_box, 0.0, slope)
        with np.errstate(all="ignore"):
            overshoot = np.maximum(here(excess) + 1e-13 * reach, 0)
            step = overshoot / (slope * slope).sum(axis=1, keepdims=True) * slope
        return np.where(np.isfinite(step), step, 0.0)

    def grid(self, halvings: int) -> tuple[Floats, Floats]:
        """Return boxes that cover the feasible set, by halving the outer box repeatedly."""
        low, high = self.outer.low[None, :], self.outer.high[None, :]
        for step in range(halvings):
            low, high = halved(low, high, np.full(len(low), step % len(self.variables)))
        possible = self.allows(self.on(low, high), len(low))[1]
        return low[possible], high[possible]

    def prediction_range(self, halvings: int) -> Bounds:
        """Return bounds on the predictions of all hypotheses at each sample point."""
        low, high = self.grid(halvings)
        evaluation, shape = self.on(low, high), (len(low), self.size)
        terms = iv.stack([evaluation(term).broadcast(shape) for term in self.terms], axis=-1)
        with np.errstate(all="ignore"):
            return Bounds(
                -self.combined(-terms).high.max(axis=0, initial=-np.inf),
                self.combined(terms).high.max(axis=0, initial=-np.inf),
            )


def halved(low: Floats, high: Floats, axes: Any) -> tuple[Floats, Floats]:
    """Split each box along its entry of `axes`. Return all the lower halves, then all the upper halves."""
    rows = np.arange(len(low))
    start, stop = low.copy(), high.copy()
    start[rows, axes] = stop[rows, axes] = low[rows, axes] / 2 + high[rows, axes] / 2
    return np.concatenate([low, start]), np.concatenate([stop, high])


def signed_sums(
    values: list[Bounds], boxes: int, signs: Floats, box: Any, vector: Any
) -> tuple[Floats, Floats]:
    """Return the midpoint and radius of Σ σ_i·value_i.

    There is a row for each pair of a box and a sign vector, and a column for each value.
    """
    size = signs.shape[1]
    middles, radii = np.empty((boxes, len(values), size)), np.empty((boxes, len(values)))
    for index, value in enumerate(values):
        middles[:, index], radius = iv.middle_and_radius(value)
        slack = radius + iv.summation_error(size) * np.abs(middles[:, index])
        radii[:, index] = slack.sum(axis=1) * (1 + iv.summation_error(size + 2))
    radii[radii > _LARGEST_RADIUS] = np.inf
    if boxes * len(signs) <= 8 * len(box):
        every_pair = (middles.reshape(-1, size) @ signs.T).reshape(boxes, len(values), -1)
        return every_pair[box, :, vector], radii[box]
    step = max(1, 2**20 // middles[0].size)
    parts = [
        np.einsum("pqn,pn->pq", middles[box[k : k + step]], signs[vector[k : k + step]])
        for k in range(0, len(box), step)
    ]
    return np.concatenate(parts), radii[box]
