"""Vectors of a few numbers, and the search for the best one that meets a condition."""

import math
from dataclasses import dataclass

import numpy as np

from tests.formulas.definitions import Undefined

REACH, NUDGE = 1024, 1e-4


@dataclass(frozen=True)
class Vector:
    """It can be scaled, or added to another. Any other arithmetic is a TypeError."""

    entries: tuple

    def __add__(self, other):
        if not isinstance(other, Vector):
            return self if other == 0 else NotImplemented
        return Vector(tuple(a + b for a, b in zip(self.entries, other.entries)))

    def __mul__(self, factor):
        return Vector(tuple(float(factor) * a for a in self.entries))

    def __neg__(self):
        return self * -1

    def __truediv__(self, divisor):
        return self * (1 / divisor)

    __radd__, __rmul__ = __add__, __mul__


def total(terms):
    terms = list(terms)
    return sum(terms) if terms and isinstance(terms[0], Vector) else math.fsum(terms)


def dot(first, second):
    return math.fsum(a * b for a, b in zip(first.entries, second.entries))


def norm(vector, p=2):
    if p <= 0:
        raise Undefined(f"the {p}-norm")
    largest = max(map(abs, vector.entries))
    # Relative to the largest entry no power overflows, and p may be infinite.
    return largest and largest * sum((abs(a) / largest) ** p for a in vector.entries) ** (1 / p)


def best_point(score, margin, dimension):
    """The list of numbers with the highest score, among those whose margin is not negative."""
    # The origin may be the only point. A ball with p < 1 is not convex, and has its tips on the axes.
    found = [origin] if margin(origin := [0.0] * dimension) >= 0 else []
    space = np.eye(dimension)
    for basis in (space, *space[:, None]) if dimension > 1 else (space,):
        found += climb(score, margin, basis)
    if not found:
        raise Undefined("a supremum or infimum over an empty set")
    best = max(found, key=score)
    if math.hypot(*best) > REACH / 2:
        raise NotImplementedError("a condition that does not keep the parameter near 0")
    return best


def climb(score, margin, basis):
    """Yield the allowed points that the ellipsoid method visits in the span of the basis.

    If both functions are concave, these come as near as rounding allows to the highest score.
    """
    dimension, axes = len(basis), REACH * basis
    centre = np.sin(np.arange(dimension) + 1) / 8 @ basis  # off the kinks, since slopes are differences
    along, across = dimension / (dimension + 1), dimension / math.sqrt(dimension**2 - 1 or 1)
    for _ in range(64 * dimension**2):
        point = centre.tolist()
        guide, here = margin, margin(point)
        if here >= 0:
            yield point
            guide, here = score, score(point)
        slopes = np.array([guide(near) - here for near in (centre + NUDGE * axes).tolist()]) / NUDGE
        if (gain := math.hypot(*slopes)) < 1e-11:
            break
        # The next ellipsoid is the smallest that holds the better half of this one.
        step = slopes @ axes / gain
        centre = centre + step / (dimension + 1)
        axes = across * axes + (along - across) * np.outer(slopes / gain, step)
