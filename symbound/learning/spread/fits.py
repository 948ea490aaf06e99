"""Random datasets and the hypotheses fitted to them, in floats and many at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.learning.spread.regularity import has_full_rank
from symbound.learning.spread.study import Study
from symbound.model.distributions.joint import Network
from symbound.model.sets.ball import Ball
from symbound.model.sets.interval import Interval
from symbound.numerics.floats import Approximation
from symbound.numerics.intervals import Floats

_SINGULAR = 1e-13  # a singular value below this share of the largest counts as 0
_PIVOT = 1e-10
_DEPENDENT = "The features are too nearly dependent for floats. Centre and rescale x, or use fewer of them."
_BISECTIONS = 60
Values = Mapping[sp.Expr, Any]
Solver = Callable[[Floats, Floats], Floats]
"""From triangular designs and their labels to weights, a row for each dataset."""


def columns_at(formulas: Sequence[sp.Expr], values: Values) -> Floats:
    """The last axis runs over the formulas."""
    at, shape = Approximation(values), np.shape(next(iter(values.values())))
    try:
        return np.stack([np.broadcast_to(np.asarray(at(each), float), shape) for each in formulas], axis=-1)
    except KeyError as error:
        raise UnsupportedError(
            f"{error.args[0].__name__} cannot be simulated. Simplify the label's law."
        ) from None


def draw(study: Study, shape: tuple[int, ...], rng: np.random.Generator) -> dict[sp.Expr, Floats]:
    """Independent points with their labels."""
    variables, size = [*study.inputs, study.label], int(np.prod(shape))
    if isinstance(study.joint, Network):
        columns = study.joint.draw(variables, size, rng)
    else:
        outcomes = study.joint.outcomes(variables) or {}
        masses = np.array(list(outcomes.values()), float)
        columns = list(
            np.array(list(outcomes), float)[rng.choice(len(masses), size, p=masses / masses.sum())].T
        )
    return {variable: finite(column).reshape(shape) for variable, column in zip(variables, columns)}


def finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise UnsupportedError(
            "The simulated values pass the range of floats. Rescale the class or the distribution."
        )
    return values


@dataclass(frozen=True)
class Fits:
    """A linear class gives rows of weights, and any other gives formulas."""

    study: Study
    weights: Floats | None = None
    formulas: Sequence[sp.Expr] = ()
    costs: Sequence[float] = ()  # of each fit on its own dataset

    def basis(self, points: Values) -> tuple[Floats, Floats]:
        """The offset and the features."""
        assert self.study.linear is not None
        table = columns_at([self.study.linear.offset, *self.study.linear.features], points)
        return table[:, 0], table[:, 1:]

    def curves(self, points: Values) -> Floats:
        """A row for each dataset, and a column for each point."""
        if self.weights is None:
            return columns_at(self.formulas, points).T
        offset, features = self.basis(points)
        return offset + self.weights @ features.T

    def summary(self, points: Values, masses: Floats) -> tuple[Floats, Floats]:
        """The mean curve, and each curve's mean squared distance from it."""
        if self.weights is None:
            curves = self.curves(points)
            return curves.mean(axis=0), np.square(curves - curves.mean(axis=0)) @ masses
        (offset, features), mean = self.basis(points), self.weights.mean(axis=0)
        root = np.asarray(np.linalg.qr(finite(features) * np.sqrt(masses)[:, None], mode="r"))
        return offset + features @ mean, np.square((self.weights - mean) @ root.T).sum(axis=1)


def _scaled(designs: Floats) -> Floats:
    """With columns of length 1, so that units do not decide what counts as singular."""
    lengths = np.linalg.norm(designs, axis=1, keepdims=True)
    return np.asarray(designs / np.where(lengths > 0, lengths, 1))


def _solved(designs: Floats, labels: Floats) -> Floats:
    p = designs.shape[-1]
    return np.asarray(np.linalg.solve(designs[:, :p], labels[:, :p, None])[..., 0])


def _least_norm(designs: Floats, labels: Floats) -> Floats:
    count, rows, p = designs.shape
    weights = np.empty((count, p))
    is_singular = (np.abs(_scaled(designs).diagonal(0, 1, 2)) < _PIVOT).any(axis=1) | (rows < p)
    if not is_singular.all():
        weights[~is_singular] = _solved(designs[~is_singular], labels[~is_singular])
    if is_singular.any():
        singular = designs[is_singular]
        ranks = [
            np.linalg.matrix_rank(each, rtol=_SINGULAR) for each in (singular[:99], _scaled(singular[:99]))
        ]
        if np.mean(ranks[0] != ranks[1]) > 0.05:
            raise UnsupportedError(_DEPENDENT)
        weights[is_singular] = np.einsum(
            "mpn,mn->mp", np.linalg.pinv(singular, _SINGULAR), labels[is_singular]
        )
    return weights


def _unique(designs: Floats, labels: Floats) -> Floats:
    """Nearly singular designs make the variance, so none of them may be cut off as singular."""
    if np.median(np.linalg.cond(_scaled(designs[:9]))) * _SINGULAR > 1 or not designs.diagonal(0, 1, 2).all():
        raise UnsupportedError(_DEPENDENT)
    return _solved(designs, labels)


def _in_box(low: Floats, high: Floats, designs: Floats, labels: Floats) -> Floats:
    from scipy.optimize import lsq_linear

    weights, p = _least_norm(designs, labels), len(low)
    for k in np.flatnonzero(((weights < low) | (weights > high)).any(axis=1)):
        # A faint penalty picks the least norm among equally good weights.
        design = np.vstack(
            [designs[k], 1e-5 * np.linalg.norm(designs[k], axis=0).min(initial=1).clip(1e-3) * np.eye(p)]
        )
        weights[k] = lsq_linear(design, np.append(labels[k], np.zeros(p)), (low, high), "bvls", tol=1e-15).x
    return weights


def _in_ball(radius: float, designs: Floats, labels: Floats) -> Floats:
    """The ridge fit whose norm is the radius, unless the free one is shorter."""
    left, values, right = np.linalg.svd(designs, full_matrices=False)
    pulls = np.einsum("mnk,mn->mk", left, labels) * values * (values > _SINGULAR * values[:, :1])
    low = np.zeros((len(designs), 1))
    high = np.linalg.norm(pulls, axis=1, keepdims=True) / radius + 1e-300
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        is_long = np.linalg.norm(pulls / (values**2 + middle), axis=1, keepdims=True) > radius
        low, high = np.where(is_long, middle, low), np.where(is_long, high, middle)
    return np.asarray(np.einsum("mkp,mk->mp", right, pulls / (values**2 + high)))


def _is_closed(interval: Interval) -> bool:
    ends = ((interval.low, interval.low_closed), (interval.high, interval.high_closed))
    return all(is_closed or end.is_infinite for end, is_closed in ends)


def solver_for(study: Study) -> Solver | None:
    """None where each dataset must go to `erm`."""
    if study.linear is None:
        return None
    if study.free is not None:
        return _unique if has_full_rank(study) or all(study.ridges) else _least_norm
    factors = study.training.factors
    if all(isinstance(f, Interval) and f.low != f.high and _is_closed(f) for f in factors):
        spans = [study.spans[weight] for weight in study.parameters]
        return partial(_in_box, *np.array([(span.low, span.high) for span in spans], float).T)
    ball = factors[0]
    if (
        len(factors) == 1
        and isinstance(ball, Ball)
        and ball.p == 2
        and ball.operator == "<="
        and ball.radius != 0
    ):
        is_round = not any((*ball.middle, *ball.signs)) and len(set(ball.scales)) == 1
        return partial(_in_ball, float(ball.radius * abs(ball.scales[0]))) if is_round else None
    return None


def fit_random(study: Study, solver: Solver | None, count: int, rng: np.random.Generator) -> Fits:
    n, linear = study.count, study.linear
    assert n is not None
    if solver is None or linear is None:
        datasets = np.stack(list(draw(study, (count, n), rng).values()), axis=-1)
        fits = [study.training.fit(rows.tolist()) for rows in datasets]
        return Fits(
            study, None, list(map(study.training.formula_of, fits)), [float(fit.cost) for fit in fits]
        )
    p, blocks, costs = len(linear.features), [], []
    at_once = max(1, limits.FITTED_CELLS // ((n + p) * p))
    for start in range(0, count, at_once):
        drawn = draw(study, (min(at_once, count - start), n), rng)
        table = finite(columns_at([*linear.features, study.label - linear.offset], drawn))
        if study.ridge != 0:  # a penalty is p more points, whose labels are 0
            penalty = np.sqrt(n * np.array(study.ridges, float))[:, None] * np.eye(p, p + 1)
            table = np.concatenate([table, np.broadcast_to(penalty, (len(table), p, p + 1))], axis=1)
        small = np.asarray(np.linalg.qr(table, mode="r"))  # the same problem, in at most p + 1 rows
        blocks.append(solver(small[..., :-1], small[..., -1]))
        residuals = np.einsum("mnp,mp->mn", table[:, :n, :-1], blocks[-1]) - table[:, :n, -1]
        costs += np.square(residuals).mean(axis=1).tolist()
    return Fits(study, finite(np.concatenate(blocks)), (), costs)
