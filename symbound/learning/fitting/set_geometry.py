"""Geometry of parameter sets for fitting: their corners and rays, and whether they contain a point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.language.numbers import substitute
from symbound.model.sets.ball import Ball
from symbound.model.sets.finite_set import FiniteSet
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import ParameterSet, Shape
from symbound.numerics.facts import Facts, all_hold
from symbound.numerics.polyhedra import Vector, unit_vector


@dataclass(frozen=True, eq=False)
class Generator:
    """A corner or a ray of one set, with zeros for the parameters of the other sets."""

    block: int
    vector: Vector
    is_ray: bool


def is_polyhedral(shape: Shape) -> bool:
    """Whether the set's closure is the convex hull of its corners plus the cone of its rays."""
    if isinstance(shape, Ball):
        return bool(shape.p == 1 and shape.operator != "=")
    return isinstance(shape, Interval | FiniteSet)


def is_free(shape: Shape) -> bool:
    """Whether the set is the whole real line."""
    return isinstance(shape, Interval) and len(shape.rays) == 2


def parameter_slices(sets: Sequence[Shape]) -> Iterator[tuple[Shape, slice]]:
    """Yield each set with the slice of the parameter vector that it constrains."""
    start = 0
    for each in sets:
        yield each, slice(start, start + len(each.symbols))
        start += len(each.symbols)


def padded(vector: Vector, place: slice, size: int) -> Vector:
    """Extend a vector over one set's parameters to all parameters, with zeros."""
    return (*[sp.S.Zero] * place.start, *vector, *[sp.S.Zero] * (size - place.stop))


def generators_of(sets: Sequence[Shape]) -> tuple[list[Generator], bool]:
    """The corners and rays of the sets, and whether all the sets are polyhedra.

    A set that is not a polyhedron is replaced by its whole space.
    """
    size, found = sum(len(each.symbols) for each in sets), []
    for block, (each, place) in enumerate(parameter_slices(sets)):
        width = len(each.symbols)
        corners: Sequence[Vector] = [(sp.S.Zero,) * width]
        rays: Sequence[Vector] = [unit_vector(k, width, sp.Integer(s)) for k in range(width) for s in (1, -1)]
        if is_polyhedral(each):
            assert isinstance(each, ParameterSet) and each.corners
            corners, rays = each.corners, each.rays
        found += [Generator(block, padded(corner, place, size), False) for corner in corners]
        found += [Generator(block, padded(ray, place, size), True) for ray in rays]
    return found, all(map(is_polyhedral, sets))


def contains_point(sets: Sequence[Shape], point: Vector, facts: Facts) -> bool | None:
    """Whether the sets contain the point. None if symbols decide that, or a set has only corners."""
    verdicts: set[bool | None] = set()
    for each, place in parameter_slices(sets):
        if isinstance(each, Interval):
            verdicts.add(each.contains(point[place][0], facts))
        else:
            verdicts |= set(map(facts.holds, conditions_for([each], point[place]))) or {None}
    return all_hold(verdicts)


def conditions_for(sets: Sequence[Shape], point: Vector) -> Iterator[sp.Basic]:
    """Yield the sets' constraints at the point. A set that was given by its corners has none."""
    for each, place in parameter_slices(sets):
        values = dict(zip(each.symbols, point[place]))
        yield from (substitute(condition, values) for condition in each.constraints)


def contains_limit(sets: Sequence[Shape], point: Vector, facts: Facts) -> bool | None:
    """Whether the sets contain a point that is known to lie in their closure."""
    verdicts = {
        contains_point([each], point[place], facts)
        for each, place in parameter_slices(sets)
        if isinstance(each, ParameterSet) and not each.is_closed
    }
    return all_hold(verdicts)


def contains_mixture(sets: Sequence[Shape], point: Vector, facts: Facts) -> bool:
    """Whether the sets contain a point that is known to mix the corners and rays of each polyhedron."""
    round_ones = (
        contains_point([each], point[at], facts)
        for each, at in parameter_slices(sets)
        if not is_polyhedral(each)
    )
    return all(round_ones) and bool(contains_limit(sets, point, facts))
