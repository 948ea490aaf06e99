"""Candidate point sets to shatter. They are guesses: each claim about a set is checked on it."""

import random
from collections.abc import Iterator
from itertools import islice

import sympy as sp

from symbound.language.numbers import substitute
from symbound.numerics.polyhedra import Vector, unit_vector
from symbound.shattering.classifier_problem import ClassifierProblem
from symbound.shattering.labeling_masks import Points
from symbound.shattering.line_family import LineFamily

_POOL = 400
_SCALES = (sp.S.One, sp.S.One, sp.Rational(1, 100))  # used in turn; a formula may be defined only near 0


def _admitted(subject: ClassifierProblem, vectors: list[Vector]) -> Iterator[dict[sp.Expr, sp.Expr]]:
    inputs = subject.inputs
    for vector in vectors:
        point = dict(zip(inputs, map(sp.Rational, vector)))
        if subject.facts.holds(substitute(subject.domain, point)):
            yield point


def _scattered(dimension: int, draw: random.Random, reach: int, scale: sp.Expr) -> Vector:
    return tuple(scale * draw.randint(-reach, reach) for _ in range(dimension))


def candidate_points(subject: ClassifierProblem) -> Iterator[dict[sp.Expr, sp.Expr]]:
    """Yield many distinct points at which the formula is defined, the simplest first."""
    size, draw = subject.dimension, random.Random(0)
    simple = [unit_vector(k, size) for k in range(-1, size)] if size > 1 else [(k,) for k in range(1, 41)]
    scattered = [_scattered(size, draw, 2 + k // 3, _SCALES[k % 3]) for k in range(_POOL)]
    return _admitted(subject, list(dict.fromkeys([*simple, *scattered])))


def point_sets(subject: ClassifierProblem, count: int, random_ones: int) -> Iterator[Points]:
    """Yield sets of `count` points: a few regular layouts, then up to `random_ones` random sets."""
    size, draw = subject.dimension, random.Random(count)
    shapes: list[list[Vector]] = [
        [tuple(k**j for j in range(1, size + 1)) for k in range(1, count + 1)],
        [unit_vector(k // 2, size, sp.Integer(-1) ** k) for k in range(2 * size)],
        [unit_vector(k, size) for k in range(-1, size)],
        [(2**k,) * size for k in range(count)],
    ]
    shapes += (
        [_scattered(size, draw, 3 * count, _SCALES[k % 3]) for _ in range(count)] for k in range(random_ones)
    )
    for shape in shapes:
        points = list(islice(_admitted(subject, list(dict.fromkeys(shape))), count))
        if len(points) == count:
            yield points


def may_be_piecewise(function: sp.Basic) -> bool:
    """Whether a function may follow different formulas in different regions, as sqrt(x² + 2x + 1) does."""
    bases = [power.base for power in function.atoms(sp.Pow) if not power.exp.is_integer]
    angles = [call.args[0] for call in function.atoms(sp.atan)]
    return (
        function.has(sp.Abs, sp.Max, sp.Min, sp.Piecewise, sp.floor)
        or not all(base.is_positive or _is_line(base) for base in bases)
        or not all(angle.is_polynomial(*angle.atoms(sp.Indexed)) for angle in angles if angle.has(sp.Indexed))
    )


def _is_line(base: sp.Expr) -> bool:
    return not any(base.diff(x).has(sp.Indexed) for x in base.atoms(sp.Indexed))


def along_line(subject: ClassifierProblem, family: LineFamily, count: int) -> Points | None:
    """Return `count` points with distinct features inside the family's `room`.

    Return None unless there are arbitrarily many such points.
    """
    feature, room, facts = family.feature, family.room, subject.facts
    if feature.is_Indexed and subject.domain is sp.true:
        if room.rays:
            places = [room.centre[0] + room.rays[0][0] * k for k in range(1, count + 1)]
        else:
            places = [
                room.low + (room.high - room.low) * sp.Rational(k, count + 1) for k in range(1, count + 1)
            ]
        return [dict.fromkeys(subject.inputs, sp.S.Zero) | {feature: place} for place in places]
    if feature == 0:
        return list(islice(candidate_points(subject), count))
    # A continuous feature takes every value between two that it takes.
    if feature.has(sp.Piecewise, sp.floor) or (subject.domain is not sp.true and may_be_piecewise(feature)):
        return None
    inside = {
        value: point
        for point in candidate_points(subject)
        if room.contains(value := substitute(feature, point), facts)
    }
    values = list(inside)[: max(count, 2)]
    distinct = all(facts.nonzero(a - b) for k, a in enumerate(values) for b in values[:k])
    return [inside[value] for value in values[:count]] if distinct and len(values) >= max(count, 2) else None
