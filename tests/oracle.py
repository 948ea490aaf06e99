"""Suprema and Rademacher complexities from their definitions. Nothing here comes from symbound.

The methods differ from the package's on purpose: Fourier-Motzkin elimination instead of vertices, a line
search instead of Hölder's inequality, least squares instead of an inverse, and every sign vector in turn.
Values are Fractions where the data allow it, and floats elsewhere.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

CONVENTIONS = ("standard", "absolute", "bartlett-mendelson")
ROUNDING = 1e-9


class Best(NamedTuple):
    """Tuples compare by value first, so max() prefers an attained supremum among equal ones."""

    value: Fraction | float
    attained: bool


UNBOUNDED = Best(math.inf, False)


def dot(a, b):
    return sum((p * q for p, q in zip(a, b, strict=True)), Fraction(0))


def _within(size, operator, bound):
    slack = ROUNDING if isinstance(size, float) else 0
    if operator == "<":
        return size < bound - slack
    return size <= bound + slack and (operator == "<=" or size >= bound - slack)


# Parameter sets. Each has best(v), the supremum of <w, v>, and contains(w).


class Polyhedron:
    """Constraints (row, operator, bound), with operators <, <= and =."""

    def __init__(self, size, constraints):
        self.size, self.constraints = size, list(constraints)
        self._cuts = [
            (tuple(side * Fraction(a) for a in row), side * Fraction(bound), operator == "<")
            for row, operator, bound in self.constraints
            for side in ((1, -1) if operator == "=" else (1,))
        ]

    def contains(self, w):
        return all(_within(dot(row, w), operator, bound) for row, operator, bound in self.constraints)

    def is_empty(self):
        cuts = self._cuts
        for axis in range(self.size):
            cuts = _eliminate(cuts, axis)
        return any(bound < 0 or (strict and bound == 0) for _, bound, strict in cuts)

    def best(self, v):
        pivot = next((k for k, a in enumerate(v) if a), None)
        if pivot is None:
            return Best(Fraction(0), True)
        # Make <w, v> the pivot coordinate, and project the others away.
        v, cuts = [Fraction(a) for a in v], []
        for row, bound, strict in self._cuts:
            share = row[pivot] / v[pivot]
            changed = tuple(share if k == pivot else a - share * v[k] for k, a in enumerate(row))
            cuts.append((changed, bound, strict))
        for axis in set(range(self.size)) - {pivot}:
            cuts = _eliminate(cuts, axis)
        caps = [Best(bound / row[pivot], not strict) for row, bound, strict in cuts if row[pivot] > 0]
        return min(caps, default=UNBOUNDED)


def _eliminate(cuts, axis):
    kept = {cut for cut in cuts if not cut[0][axis]}
    above, below = ([cut for cut in cuts if side * cut[0][axis] > 0] for side in (1, -1))
    for (a, p, s), (b, q, t) in product(above, below):
        row = tuple(x / a[axis] - y / b[axis] for x, y in zip(a, b))
        kept.add((row, p / a[axis] - q / b[axis], s or t))
    return kept


def interval(low, high, brackets="[]"):
    ends = (((-1,), brackets[0] == "[", -low), ((1,), brackets[1] == "]", high))
    return Polyhedron(
        1, [(row, "<=" if closed else "<", end) for row, closed, end in ends if end != math.inf]
    )


class Points:
    def __init__(self, points):
        self.points, self.size = list(points), len(points[0])

    def contains(self, w):
        return tuple(w) in self.points

    def best(self, v):
        return Best(max(dot(point, v) for point in self.points), True)


class Hull(Points):
    def contains(self, w):
        # w is outside exactly when some direction separates it strictly from every point.
        rows = [[a - b for a, b in zip(point, w)] for point in self.points]
        return Polyhedron(self.size, [(row, "<", 0) for row in rows]).is_empty()


@dataclass
class Ball:
    """||weights·(w - centre)||_p `operator` radius, with sides_j·(w_j - centre_j) >= 0."""

    p: Fraction | float
    radius: Fraction
    centre: Sequence
    weights: Sequence
    sides: Sequence
    operator: str = "<="

    @property
    def size(self):
        return len(self.centre)

    def contains(self, w):
        moves = [float(k * (a - c)) for a, c, k in zip(w, self.centre, self.weights)]
        size = float(np.linalg.norm(moves, float(self.p)))
        in_orthant = all(side * move >= -ROUNDING for side, move in zip(self.sides, moves))
        return in_orthant and _within(size, self.operator, self.radius)

    def best(self, v):
        gain = 0.0
        for a, weight, side in zip(v, self.weights, self.sides):
            pull = max(0, *(step * a / weight for step in (1, -1) if step != -side))
            gain = _best_split(gain, float(pull), float(1 / self.p))
        return Best(dot(self.centre, v) + self.radius * gain, self.operator != "<" or gain == 0)


def _best_split(a, b, power):
    """The most that a unit budget earns, when a share t of it earns a·t^power and the rest goes to b."""

    def earned(t):
        return a * t**power + b * (1 - t) ** power

    low, high = 0.0, 1.0
    for _ in range(60 if a and b else 0):
        left, right = low + 0.382 * (high - low), low + 0.618 * (high - low)
        low, high = (left, high) if earned(left) < earned(right) else (low, right)
    return max(earned(0.0), earned(low), earned(1.0))


@dataclass
class Ellipsoid:
    """||rows·(w - centre)||_2 `operator` radius"""

    rows: Sequence
    centre: Sequence
    radius: Fraction
    operator: str = "<="

    @property
    def size(self):
        return len(self.centre)

    def contains(self, w):
        move = [a - c for a, c in zip(w, self.centre)]
        return _within(sum(dot(row, move) ** 2 for row in self.rows), self.operator, self.radius**2)

    def best(self, v):
        columns, target = np.array(self.rows, float).T, np.array(v, float)
        y = np.linalg.lstsq(columns, target)[0]
        if not np.allclose(columns @ y, target, atol=ROUNDING, rtol=0):
            return UNBOUNDED
        value = dot(self.centre, v) + self.radius * float(np.linalg.norm(y))
        return Best(value, self.operator != "<" or not any(v))


class Product:
    def __init__(self, *sets):
        self.sets, self.size = sets, sum(each.size for each in sets)

    def _split(self, vector):
        rest = iter(vector)
        return [(each, [next(rest) for _ in range(each.size)]) for each in self.sets]

    def contains(self, w):
        return all(each.contains(part) for each, part in self._split(w))

    def best(self, v):
        return _added([each.best(part) for each, part in self._split(v)])


class Union:
    def __init__(self, *sets):
        self.sets, self.size = sets, sets[0].size

    def contains(self, w):
        return any(each.contains(w) for each in self.sets)

    def best(self, v):
        return max(each.best(v) for each in self.sets)


def _added(parts):
    return Best(sum(part.value for part in parts), all(part.attained for part in parts))


# Classes on a fixed sample. Each is a function from weights c to the supremum of the sum of c_i f(x_i).

Class = Callable[[Sequence], Best]


def linear(parameters, features, offsets=None) -> Class:
    """f(x_i) = <w, features[i]> + offsets[i]"""
    columns, known = list(zip(*features)), {}

    def best(c):
        v = tuple(dot(c, column) for column in columns)
        if v not in known:
            known[v] = parameters.best(v)
        return Best(known[v].value + (dot(c, offsets) if offsets else 0), known[v].attained)

    return best


def listed(rows) -> Class:
    return lambda c: Best(max(dot(c, row) for row in rows), True)


def kernel_ball(gram, radius) -> Class:
    """Through explicit features, whose inner products are the Gram matrix."""
    values, vectors = np.linalg.eigh(np.array(gram, float))
    features = vectors * np.sqrt(np.where(values > 1e-13 * values.max(), values, 0))
    return lambda c: Best(radius * float(np.linalg.norm(np.array(c, float) @ features)), True)


def plus(*classes: Class) -> Class:
    return lambda c: _added([each(c) for each in classes])


def either(*classes: Class) -> Class:
    return lambda c: max(each(c) for each in classes)


def times(factor, inner: Class) -> Class:
    return lambda c: inner([factor * a for a in c])


# The questions


def normaliser(size, convention):
    return Fraction(2 if convention == "bartlett-mendelson" else 1, size)


def supremum(hypotheses: Class, signs, convention="standard") -> Best:
    best = hypotheses(signs)
    if convention != "standard":
        best = max(best, hypotheses([-sign for sign in signs]))
    return Best(best.value * normaliser(len(signs), convention), best.attained)


def score(predictions, signs, convention="standard"):
    """What one function contributes to the supremum."""
    total = dot(signs, predictions) * normaliser(len(signs), convention)
    return total if convention == "standard" else abs(total)


def rademacher(hypotheses: Class, size, convention="standard") -> Best:
    suprema = [supremum(hypotheses, signs, convention) for signs in product((1, -1), repeat=size)]
    total = _added(suprema)
    return Best(total.value / 2**size, total.attained)


def rademacher_by_counting(parameters, features, convention="standard"):
    """For many points with small whole features: count the sign vectors that reach each signed sum."""
    ways = Counter({(0,) * parameters.size: 1})
    for point in features:
        following = Counter()
        for (state, count), sign in product(ways.items(), (1, -1)):
            following[tuple(s + sign * a for s, a in zip(state, point))] += count
        ways = following
    values = {v: parameters.best(v).value for v in ways}
    if convention != "standard":
        values = {v: max(value, values[tuple(-a for a in v)]) for v, value in values.items()}
    total = sum(values[v] * Fraction(count, 2 ** len(features)) for v, count in ways.items())
    return total * normaliser(len(features), convention)
