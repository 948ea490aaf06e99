"""Suprema and complexities of any continuous formula, by search in floats. Nothing here comes from symbound.

A problem is (f, bounds, points, labels, project, contains):

- `f(theta, X, y)` gives the predictions of m hypotheses at n points, with shape (m, n). `theta` has shape
  (k, m, 1), so `w, b = theta; return np.tanh(w * X + b)` works. X and y are the points and labels as floats.
- `bounds` has a pair (low, high) for each of the k parameters. An end may be infinite. Give an open end as a
  closed one, which has the same supremum. Parameters at which a prediction is not finite are passed over.
- `project(theta)` maps the box onto a smaller set, and leaves that set's members alone. A set with no volume,
  such as a sphere, needs it. Or `contains(theta)` cuts the box by a test, which is slower, and less sure if
  the set is not convex. Both take theta with shape (k, m).

One quasi-random sample serves all sign vectors, and the best distinct points of each are then polished
together. Infinite ranges are cut at growing radii, until the value settles or is seen to grow without end.

A finite value is reached by a member of the set, so a search can only fall short. It is meant for a few
parameters and points, and no poles. If a formula has many narrow peaks, raise `effort`.
"""

import math
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.stats import qmc

RADII = (3, 12, 100, 1e3, 1e4, 1e6, 1e8)
SAMPLES, STARTS, BROOD, GENERATIONS = 4096, 10, 32, 150
SETTLED = 1e-8
# Taken off each term, so that the rounding errors of huge terms that cancel never look like a gain.
ROUNDING = 1e-14


class Found(NamedTuple):
    """A supremum, and the best parameters that were seen."""

    value: float
    theta: np.ndarray


def supremum(f, bounds, points, labels=None, project=None, contains=None, *, signs, effort=1):
    """The supremum of (1/n) sum_i signs_i f(x_i)."""
    return suprema(f, bounds, points, labels, project, contains, signs=[signs], effort=effort)[0]


def rademacher(f, bounds, points, labels=None, project=None, contains=None, *, effort=1):
    """The mean of that supremum over all sign vectors."""
    found = suprema(f, bounds, points, labels, project, contains, effort=effort)
    return math.fsum(each.value for each in found) / len(found)


def suprema(f, bounds, points, labels=None, project=None, contains=None, *, signs=None, effort=1):
    """A supremum for each row of signs: by default, for those of product((1, -1), repeat=n)."""
    if project and contains:
        raise ValueError("Give a projection or a membership test, not both.")
    X, y = np.array(points, float), None if labels is None else np.array(labels, float)
    weights = np.array(list(product((1, -1), repeat=len(X))) if signs is None else signs, float) / len(X)
    low, high = np.array(bounds, float).T
    centre, bounded = np.clip(0, low, high), np.isfinite([low, high]).all()

    def predict(theta):
        return np.broadcast_to(f(theta.T[..., None], X, y), (len(theta), len(X)))

    values, thetas = np.full(len(weights), -np.inf), np.tile(centre, (len(weights), 1))
    gains, rising = np.full(len(weights), np.inf), np.arange(len(weights))
    with np.errstate(all="ignore"):
        for radius in RADII[:1] if bounded else RADII:
            ends = np.where(np.isfinite([low, high]), [low, high], [centre - radius, centre + radius])
            box = _Box(*ends, predict, project or (contains and _retraction(contains, *ends)))
            value, theta = box.search(weights[rising], thetas[rising], effort)
            gain = value - values[rising]
            thetas[rising[gain > 0]], values[rising[gain > 0]] = theta[gain > 0], value[gain > 0]
            if radius == RADII[-1]:
                values[rising[(gain > 1e-3) & (gain > 0.9 * gains[rising])]] = np.inf
            elif radius >= 100:
                # An exponential overflows, and would then seem to have settled.
                values[rising[(value > 1e30) & (gain > value / 2)]] = np.inf
            gains[rising] = gain
            if radius >= 100:
                rising = rising[~(gain <= SETTLED) & (values[rising] < np.inf)]
            if not len(rising):
                break
    if (values == -np.inf).any():
        raise ValueError("The search met no parameters at which every prediction is finite.")
    return [Found(float(value), theta) for value, theta in zip(values, thetas)]


def onto_ball(radius, p=2):
    """A projection that pulls outside points in along their rays."""
    return lambda theta: theta / np.maximum(1, np.linalg.norm(theta, p, axis=0) / radius)


def onto_sphere(radius, p=2):
    return lambda theta: theta * radius / np.linalg.norm(theta, p, axis=0)


def _retraction(contains, low, high):
    """A projection from a test: outside points go towards a central member, until they meet the boundary."""
    sample = (low + high + (high - low) * _cube(len(low), 1)[0]) / 2
    members = sample[contains(sample.T)]
    if not len(members):
        raise ValueError("The search met no member of the set. A thin set needs a projection.")
    anchor = members[np.linalg.norm(members - members.mean(axis=0), axis=1).argmin()][:, None]

    def project(theta):
        theta, outside = theta.copy(), ~contains(theta)
        step = np.ascontiguousarray(theta[:, outside] - anchor)
        inner = anchor + 0 * step
        for _ in range(34 if outside.any() else 0):
            step /= 2
            inner += step * contains(inner + step)
        theta[:, outside] = inner
        return theta

    return project


@cache
def _cube(size, effort):
    """Quasi-random points of [-1, 1]^size, and the grid of its corners and midpoints."""
    power = math.ceil(math.log2(SAMPLES * effort * (1 if size < 3 else 2)))
    spread = 2 * qmc.Sobol(size, seed=0).random_base2(power) - 1
    return spread, np.array(list(product((-1, 0, 1), repeat=size)), float)


def _scores(totals, rows):
    scores = totals - ROUNDING * (np.abs(rows) @ np.ones(rows.shape[-1]))
    return np.where(np.isfinite(scores), scores, -np.inf)


class _Box:
    """A search within finite bounds. Here the last axis of theta runs over the parameters."""

    def __init__(self, low, high, predict, project):
        self.low, self.high, self.predict, self.project = low, high, predict, project
        self.middle, self.half = (low + high) / 2, (high - low) / 2

    def member(self, theta):
        theta = np.minimum(np.maximum(theta, self.low), self.high)
        return theta if self.project is None else self.project(theta.T).T

    def search(self, weights, known, effort):
        """The best value and parameters for each row of weights. `known` are the best of a smaller box."""
        spread, grid = _cube(len(self.low), effort)
        origin, few = np.clip(0, self.low, self.high), spread[: len(spread) // 8]
        # Overshooting puts points on the faces. Small weights, where units are not saturated, get more.
        clouds = [self.middle + self.half * cloud for cloud in (1.15 * spread, grid)]
        clouds += [origin + self.half * few / shrink for shrink in (4, 16)]
        sample = self.member(np.concatenate([*clouds, known]))
        rows = self.predict(sample)
        starts = self._starts(sample, rows, _scores(weights @ rows.T, rows), STARTS * effort)
        count = starts.shape[1]
        value, theta = self._polish(np.concatenate(starts), np.repeat(weights, count, axis=0), 0.04, effort)
        best = value.reshape(-1, count).argmax(axis=1) + count * np.arange(len(weights))
        # A cloud can flatten against a kink before it reaches the top, so the winners start afresh.
        return self._polish(theta[best], weights, 0.002, 2 * effort)

    def _starts(self, sample, rows, scores, count):
        """Good points that lie apart, and predict differently, so that no peak or plateau takes them all."""
        places = np.nan_to_num((sample - self.middle) / self.half)
        rows, chosen = np.nan_to_num(np.arcsinh(rows), posinf=0, neginf=0), []
        spaces = [(space, (space**2).sum(axis=1)) for space in (places, rows)]
        for _ in range(count):
            best = scores.argmax(axis=1)
            chosen.append(sample[best])
            for (space, squares), reach in zip(spaces, (0.15, 0.02 * rows.std(axis=0).max())):
                near = squares - 2 * space[best] @ space.T <= (reach**2 - squares[best])[:, None]
                scores[near] = -np.inf
        return np.stack(chosen, axis=1)

    def _polish(self, starts, weights, step, effort):
        """Climb from all starts at once, each with a normal cloud that takes the shape of its best moves.

        The cloud stretches along a kink or a curved boundary, where gradients and simplices stall.
        """
        random, (count, size) = np.random.default_rng(0), starts.shape
        shares = np.log(BROOD / 4 + 0.5) - np.log(np.arange(1, BROOD // 4 + 1))
        shares /= shares.sum()
        best, values = starts.copy(), np.full(count, -np.inf)
        means, shapes = starts.copy(), np.tile(step * np.eye(size), (count, 1, 1))
        live, drift = np.arange(count), np.zeros((count, size))
        for generation in range(GENERATIONS * effort):
            draws = random.standard_normal((BROOD, size))
            if generation == 0:
                draws[0] = 0
            moves = draws @ shapes.transpose(0, 2, 1)
            tried = (means[:, None] + self.half * moves).reshape(-1, size)
            members = self.member(tried)
            rows = self.predict(members).reshape(len(live), BROOD, -1)
            scores = _scores((rows @ weights[live, :, None])[..., 0], rows)
            each, top = np.arange(len(live)), scores.argmax(axis=1)
            better = scores[each, top] > values[live]
            values[live[better]] = scores[each, top][better]
            best[live[better]] = members[BROOD * each + top][better]

            # Outside the set the scores are flat, and a small charge keeps the cloud from straying there.
            strayed = np.nan_to_num((tried - members) / self.half) ** 2 @ np.ones(size)
            ranked = np.argsort(strayed.reshape(scores.shape) - scores, axis=1)[:, : len(shares)]
            kept = moves[each[:, None], ranked]
            move = shares @ kept
            means, drift = means + self.half * move, 0.6 * drift + 0.8 * move
            cover = 0.35 * shapes @ shapes.transpose(0, 2, 1) + 0.25 * drift[:, :, None] * drift[:, None]
            cover += 0.55 * (kept.transpose(0, 2, 1) * shares) @ kept
            extent = np.trace(cover, axis1=1, axis2=2)[:, None, None]
            shapes = np.linalg.cholesky(
                (cover + (1e-14 * extent + 1e-40) * np.eye(size)) / np.maximum(1, extent)
            )
            going = ~(np.ptp(scores, axis=1) <= 1e-10 + 1e-13 * np.abs(values[live]))
            live, means, shapes, drift = live[going], means[going], shapes[going], drift[going]
            if not len(live):
                break
        return values, best
