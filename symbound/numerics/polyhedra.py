"""Convert exactly between the inequalities of a polyhedron and its vertices and rays."""

from collections.abc import Sequence

import sympy as sp

from symbound.numerics.cones import Arithmetic, Cone
from symbound.numerics.facts import Facts

Vector = tuple[sp.Expr, ...]


def inner(left: Sequence[sp.Expr], right: Sequence[sp.Expr]) -> sp.Expr:
    total = sp.Add(*(a * b for a, b in zip(left, right) if a != 0 and b != 0))
    return total if total.is_Rational else sp.expand_mul(total, deep=False)


def unit_vector(index: int, size: int, length: sp.Expr = sp.S.One) -> Vector:
    return tuple(length if k == index else sp.S.Zero for k in range(size))


def reduced(value: sp.Expr) -> sp.Expr:
    """Simplify a value: rationalise the denominator of a number, or cancel common factors of a formula."""
    if value.is_Rational:
        return value
    return sp.expand(sp.radsimp(value)) if value.is_number else sp.cancel(value)


def exact_arithmetic(facts: Facts) -> Arithmetic:
    def shortened(vector: list[sp.Expr]) -> Vector:
        entries = list(map(reduced, vector))
        scale = next((facts.absolute(a) for a in entries if facts.nonzero(a)), sp.S.One)
        return tuple(reduced(a / scale) for a in entries)

    return Arithmetic(inner, facts.sign, shortened)


def generators(
    rows: Sequence[Vector], bounds: Sequence[sp.Expr], facts: Facts
) -> tuple[list[Vector], list[Vector]]:
    """Return points and directions with {w : rows·w <= bounds} = hull(points) + cone(directions).

    They are read off the cone {(t, w) : rows·w <= bounds·t, t >= 0}. An empty polyhedron has no points.
    """
    size = len(rows[0]) + 1
    cone = Cone.everything(exact_arithmetic(facts), size, sp.S.One).cut(unit_vector(0, size))
    for row, bound in zip(rows, bounds):
        cone = cone.cut((bound, *(-a for a in row)))
    points = [tuple(reduced(a / ray[0]) for a in ray[1:]) for ray, _ in cone.rays if facts.sign(ray[0])]
    directions = [ray[1:] for ray, _ in cone.rays if not facts.sign(ray[0])]
    return points, directions + [tuple(sign * a for a in line[1:]) for line in cone.lines for sign in (1, -1)]


def hull_facets(points: Sequence[Vector], facts: Facts) -> tuple[list[Vector], list[Vector]]:
    """Describe the points' convex hull by rows (b, a): those with b + <a, w> >= 0, then those with = 0."""
    cone = Cone.everything(exact_arithmetic(facts), len(points[0]) + 1, sp.S.One)
    for point in points:
        cone = cone.cut((sp.S.One, *point))
    return [ray for ray, _ in cone.rays], list(cone.lines)
