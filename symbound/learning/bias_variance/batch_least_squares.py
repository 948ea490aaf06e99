"""Least squares in floats for many datasets at once, with free weights or in a box or a ball."""

from collections.abc import Callable
from functools import partial

import numpy as np

from symbound.errors import UnsupportedError
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.regularity import has_full_rank
from symbound.model.sets.ball import Ball
from symbound.model.sets.interval import Interval
from symbound.numerics.intervals import Floats

_SINGULAR = 1e-13  # a singular value below this share of the largest counts as 0
_PIVOT = 1e-10
_DEPENDENT = "The features are too nearly dependent for floats. Centre and rescale x, or use fewer of them."
_BISECTIONS = 60
Solver = Callable[[Floats, Floats], Floats]
"""Maps triangular design matrices and their labels to weights, with a row for each dataset."""


def _scaled(designs: Floats) -> Floats:
    """Scale the columns to length 1, so that units do not decide what counts as singular."""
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
    """Solve designs of full rank. Nearly singular ones drive the variance, so none is treated as singular."""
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
    """Least squares in a ball: the free fit if it lies inside, or else the ridge fit whose norm is the
    radius.
    """
    left, values, right = np.linalg.svd(designs, full_matrices=False)
    pulls = np.einsum("mnk,mn->mk", left, labels) * values * (values > _SINGULAR * values[:, :1])
    low = np.zeros((len(designs), 1))
    high = np.linalg.norm(pulls, axis=1, keepdims=True) / radius + 1e-300
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        is_long = np.linalg.norm(pulls / (values**2 + middle), axis=1, keepdims=True) > radius
        low, high = np.where(is_long, middle, low), np.where(is_long, high, middle)
    return np.asarray(np.einsum("mkp,mk->mp", right, pulls / (values**2 + high)))


def _is_round(ball: Ball) -> bool:
    """Whether the set is a whole closed Euclidean ball centred at 0."""
    is_closed = ball.is_euclidean and ball.operator == "<=" and ball.radius != 0
    return is_closed and not any(ball.middle) and len(set(ball.scales)) == 1


def solver_for(goal: BiasVariance) -> Solver | None:
    """A vectorised solver for the class, or None if each dataset must be fitted by `erm`."""
    if goal.linear is None:
        return None
    if goal.free is not None:
        return _unique if has_full_rank(goal) or all(goal.ridges) else _least_norm
    factors = goal.factors
    if all(isinstance(f, Interval) and f.low != f.high and f.is_closed for f in factors):
        spans = [goal.spans[weight] for weight in goal.parameters]
        return partial(_in_box, *np.array([(span.low, span.high) for span in spans], float).T)
    if len(factors) == 1 and isinstance(ball := factors[0], Ball) and _is_round(ball):
        return partial(_in_ball, float(ball.radius * abs(ball.scales[0])))
    return None
