"""The vertices and rays of a polyhedron, exactly, by the double description method."""

from collections.abc import Sequence

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError
from symbound.numerics.facts import Facts

Vector = tuple[sp.Expr, ...]


def inner(left: Sequence[sp.Expr], right: Sequence[sp.Expr]) -> sp.Expr:
    total = sp.Add(*(a * b for a, b in zip(left, right) if a != 0 and b != 0))
    return total if total.is_Rational else sp.expand_mul(total, deep=False)


def unit_vector(index: int, size: int, length: sp.Expr = sp.S.One) -> Vector:
    return tuple(length if k == index else sp.S.Zero for k in range(size))


def generators(
    rows: Sequence[Vector], bounds: Sequence[sp.Expr], facts: Facts
) -> tuple[list[Vector], list[Vector]]:
    """Points and directions with {w : rows·w <= bounds} = hull(points) + cone(directions).

    It works on the cone {(t, w) : rows·w <= bounds·t, t >= 0} and cuts by one row at a time.
    No points come back if the polyhedron is empty.
    """
    size = len(rows[0]) + 1
    cuts = [unit_vector(0, size), *((bound, *(-a for a in row)) for row, bound in zip(rows, bounds))]
    lines = [unit_vector(k, size) for k in range(size)]
    rays: list[tuple[Vector, int]] = []  # each with a bit for every cut that it lies on
    for count, cut in enumerate(cuts):
        crossing = next((line for line in lines if facts.sign(inner(cut, line))), None)
        if crossing is None:
            rays = _cut_rays(rays, cut, 1 << count, size - len(lines), facts)
            continue
        lines.remove(crossing)
        pivot = tuple(a * facts.sign(inner(cut, crossing)) for a in crossing)
        lines = [_meet(pivot, line, cut, facts) for line in lines]
        rays = [(_meet(pivot, ray, cut, facts), on | 1 << count) for ray, on in rays]
        rays.append((pivot, (1 << count) - 1))
    points = [tuple(_reduced(a / ray[0]) for a in ray[1:]) for ray, _ in rays if facts.sign(ray[0])]
    directions = [ray[1:] for ray, _ in rays if not facts.sign(ray[0])]
    return points, directions + [tuple(sign * a for a in line[1:]) for line in lines for sign in (1, -1)]


def _cut_rays(
    rays: list[tuple[Vector, int]], cut: Vector, bit: int, dimension: int, facts: Facts
) -> list[tuple[Vector, int]]:
    sides: dict[int, list[tuple[Vector, int]]] = {-1: [], 0: [], 1: []}
    for ray, on in rays:
        sides[facts.sign(inner(cut, ray))].append((ray, on))
    kept = sides[1] + [(ray, on | bit) for ray, on in sides[0]]
    for inside, inside_on in sides[1]:
        for outside, outside_on in sides[-1]:
            shared = inside_on & outside_on
            # Two rays span an edge when no third one lies on all the cuts that they share.
            if shared.bit_count() >= dimension - 2 and sum(on & shared == shared for _, on in rays) == 2:
                kept.append((_meet(inside, outside, cut, facts), shared | bit))
        if len(kept) > limits.POLYTOPE_VERTICES:
            raise TooLargeError(
                f"The parameter set takes more than {limits.POLYTOPE_VERTICES} vertices to describe. "
                "Use fewer parameters or fewer constraints."
            )
    return kept


def _meet(inside: Vector, other: Vector, cut: Vector, facts: Facts) -> Vector:
    """The combination of the two that lies on the cut, with a positive weight on `other`."""
    height, depth = inner(cut, inside), inner(cut, other)
    combined = [_reduced(height * b - depth * a) for a, b in zip(inside, other)]
    scale = next((facts.absolute(a) for a in combined if facts.nonzero(a)), sp.S.One)
    return tuple(_reduced(a / scale) for a in combined)


def _reduced(value: sp.Expr) -> sp.Expr:
    if value.is_Rational:
        return value
    return sp.expand(sp.radsimp(value)) if value.is_number else sp.cancel(value)
