"""The exact minimum of an absolute or hinge cost, from the points that a numeric fit puts on the kink."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import sympy as sp

from symbound import limits
from symbound.learning.fitting import exact_matrices as mx
from symbound.learning.fitting.duality import ConvexProblem
from symbound.learning.fitting.interior import Interior
from symbound.learning.fitting.newton import NewtonStage
from symbound.learning.fitting.set_geometry import contains_mixture
from symbound.numerics.polyhedra import Vector


@dataclass(frozen=True)
class ActiveSet:
    """A guess at the active set: which points lie on the cost's kink, and which constraints are tight."""

    sides: tuple[int, ...]  # each point's side of the kink: -1, 1, or 0 if on it
    tight: tuple[int, ...]  # the slacks that vanish

    @classmethod
    def of(
        cls, problem: ConvexProblem, interior: Interior, earlier: NewtonStage, later: NewtonStage
    ) -> "ActiveSet":
        """Guess from two consecutive stages: a quantity that tends to 0 shrinks tenfold with the blur."""
        u, v = (problem.matrix.low @ stage.weights + problem.offsets.low for stage in (earlier, later))
        before, after = (s.blur / (s.blur + np.abs(t)) for s, t in ((earlier, u), (later, v)))
        sides = np.where((after > 0.4 * before) | (after > 0.1), 0, np.sign(v)).astype(int)
        tight = interior.barrier.slacks(later.z) < 0.4 * interior.barrier.slacks(earlier.z)
        return cls(tuple(sides.tolist()), tuple(np.flatnonzero(tight).tolist()))


@dataclass(frozen=True)
class ExactMinimum:
    """An exact minimiser, with its total objective and the slopes that prove it optimal."""

    weights: Vector
    total: sp.Expr
    slopes: Vector
    on_kink: list[int]
    unique: bool | None


def exact_minimum(
    problem: ConvexProblem, interior: Interior, pattern: ActiveSet, stage: NewtonStage
) -> ExactMinimum | None:
    """Solve the optimality conditions that the pattern makes linear, and check all of the others."""
    kinked = [i for i, side in enumerate(pattern.sides) if side == 0]
    size, columns = len(interior.moves), problem.exact_columns
    unknowns = size + len(kinked) + len(pattern.tight)
    is_rational = mx.is_rational([*interior.moves, interior.origin, problem.ridge])
    if columns is None or not is_rational or not 0 < unknowns <= limits.EXACT_KINK_UNKNOWNS:
        return None
    ends = tuple(map(sp.Integer, problem.loss.slopes))
    slopes = [ends[side > 0] if side else sp.S.Zero for side in pattern.sides]
    system = _conditions(problem, interior, columns, slopes, kinked, pattern.tight)
    reduced, pivots = mx.echelon(system)
    if unknowns in pivots:
        return None
    guess = [
        *stage.z,
        *stage.slopes[kinked],
        *(stage.blur / interior.barrier.slacks(stage.z)[list(pattern.tight)]),
    ]
    for denominator in (1, 10, 10**4, 10**12) if len(pivots) < unknowns else (1,):
        values = [sp.Rational(Fraction(float(v)).limit_denominator(denominator)) for v in guess]
        rest = [sp.S.Zero if k in pivots else -value for k, value in enumerate(values)]
        for pivot, value in zip(pivots, mx.times(reduced, [*rest, -sp.S.One])):
            values[pivot] = value
        z, own, pushes = values[:size], values[size : size + len(kinked)], values[size + len(kinked) :]
        weights = interior.weights(z)
        u = mx.times(mx.transposed(columns), (*weights, sp.S.One))
        room = mx.times(interior.slacks, (*z, sp.S.One))
        primal = [side * value for side, value in zip(pattern.sides, u) if side]
        primal += [value for k, value in enumerate(room) if k not in pattern.tight]
        dual = [*pushes, *(a - ends[0] for a in own), *(ends[1] - a for a in own)]
        if all(value >= 0 for value in (*primal, *dual)) and contains_mixture(
            problem.sets, weights, problem.task.facts
        ):
            for i, value in zip(kinked, own):
                slopes[i] = value
            total = mx.times([(*slopes, *problem.ridge)], (*u, *(w * w for w in weights)))[0]
            unique = _is_unique(system, interior, primal, dual)
            return ExactMinimum(weights, total, tuple(slopes), kinked, unique)
    return None


def _is_unique(
    system: list[Vector], interior: Interior, primal: list[sp.Expr], dual: list[sp.Expr]
) -> bool | None:
    """Whether the minimiser is unique, or None if a tight inequality leaves that open.

    `primal` and `dual` are the slacks of the inequalities.
    """
    null = mx.solutions([row[:-1] for row in system], [sp.S.Zero] * len(system))[1]
    if any(interior.weights(v[: len(interior.moves)]) != interior.origin for v in null):
        return None if 0 in primal or interior.barrier.curved else False
    return None if 0 in dual else True


def _conditions(
    problem: ConvexProblem,
    interior: Interior,
    columns: list[list[sp.Expr]],
    slopes: list[sp.Expr],
    kinked: list[int],
    tight: tuple[int, ...],
) -> list[Vector]:
    """The optimality conditions, as rows r with r·(z, slopes on the kink, multipliers, 1) = 0."""
    *features, offsets = columns
    places = [*interior.moves, interior.origin]
    on_kink = mx.inner_products([[column[i] for column in features] for i in kinked], places)
    bent = mx.inner_products(interior.moves, [[2 * r * a for r, a in zip(problem.ridge, v)] for v in places])
    pull = mx.times(interior.moves, mx.times(features, slopes))
    bounds, zeros = [interior.slacks[k] for k in tight], (sp.S.Zero,) * (len(kinked) + len(tight))
    return [
        *(
            (*row[:-1], *(u[k] for u in on_kink), *(-s[k] for s in bounds), row[-1] + pull[k])
            for k, row in enumerate(bent)
        ),
        *((*u[:-1], *zeros, u[-1] + offsets[i]) for i, u in zip(kinked, on_kink)),
        *((*s[:-1], *zeros, s[-1]) for s in bounds),
    ]
