"""Gather the candidates of a formula from all faces of its cells, and from infinity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations_with_replacement, product

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.model.spans import Span, span_of
from symbound.numerics.chambers import Chamber
from symbound.numerics.facts import Facts
from symbound.numerics.functions import is_regular
from symbound.numerics.polyhedra import inner
from symbound.suprema.closed_forms.arrangement import Arrangement, Cell, Face, kinks_in
from symbound.suprema.closed_forms.candidates import FAR, Budget, Candidate, Point
from symbound.suprema.closed_forms.feasible_set import FeasibleSet, Side
from symbound.suprema.closed_forms.flats import QuadraticFunction, Vector, dot
from symbound.suprema.closed_forms.limits_of_formulas import limit_along, ridges
from symbound.suprema.closed_forms.parameter_space import ParameterSpace
from symbound.suprema.closed_forms.quadratic_faces import (
    Section,
    inner_candidate,
    may_be_level,
    surface_candidates,
)
from symbound.suprema.closed_forms.smooth_faces import candidate_at, smooth_candidates

_QUADRATIC_STEPS, _SURFACE_STEPS, _SMOOTH_STEPS = 10, 100, 300  # for one face
_PLAIN_STEP, _PLAIN_TRIES = 7, 100
_UNKNOWN_GROWTH = "It is not known whether the sum is bounded."


@dataclass
class FaceSearch:
    """The search for one term's candidates. Its cells are shared by all sign vectors."""

    facts: Facts
    shared: Budget  # for the cells
    own: Budget  # for the present sign vector
    _arrangements: dict[object, Arrangement] = field(default_factory=dict)

    def arrangement(self, total: sp.Expr, feasible: FeasibleSet, chamber: Chamber) -> Arrangement:
        if any(jump.free_symbols for jump in total.atoms(sp.Piecewise, sp.floor)):
            raise UnsupportedError("The formula jumps as its parameters or constants move.")
        kinks = kinks_in(total, feasible.parameters)
        is_continuous = feasible.keeps_continuous(total)
        key = (feasible, kinks, is_continuous, tuple(chamber.stretches.values()), chamber.walls)
        if key not in self._arrangements:
            facts = chamber if is_continuous else self.facts
            space = ParameterSpace(feasible.parameters, list(chamber.stretches), facts)
            self._arrangements[key] = Arrangement(space, feasible, kinks, chamber, self.shared)
        return self._arrangements[key]

    def is_bounded_above(self, total: sp.Expr, feasible: FeasibleSet) -> bool:
        """Whether it shows at a glance that the sum grows without limit along no ray."""
        anywhere = dict.fromkeys(feasible.parameters, Span())
        return feasible.is_bounded or span_of(total, anywhere, self.facts).high is not sp.oo

    def candidates(self, total: sp.Expr, feasible: FeasibleSet, chamber: Chamber) -> list[Candidate]:
        """Return candidates of which the highest that counts is the supremum."""
        arrangement = self.arrangement(total, feasible, chamber)
        space, may_tie = arrangement.space, False
        found: list[Candidate] = []
        is_bounded_above = self.is_bounded_above(total, feasible)
        for cell, faces in arrangement.faces:
            formula = cell.without_kinks(total)
            if function := space.quadratic(formula):
                found += self._of_quadratic(arrangement, faces, function)
                may_tie |= feasible.is_open and any(
                    may_be_level(face, function) for face in faces if not face.is_left_out
                )
                if not is_bounded_above and (ray := _rising_ray(arrangement, cell, function)):
                    return [self._escape(arrangement, cell, ray, chamber)]
            else:
                may_tie = True
                found += self._of_smooth(arrangement, faces, formula)
                found += self._at_infinity(arrangement, cell, formula, chamber)
        if may_tie and feasible.is_open and len(space.parameters) > 1:
            # A function that is level inside the set may take there a value that its boundary shows.
            return [replace(each, attained=each.attained or None) for each in found]
        return found

    def _of_quadratic(
        self, arrangement: Arrangement, faces: list[Face], function: QuadraticFunction
    ) -> Iterator[Candidate]:
        quadric = arrangement.feasible.quadric
        room = quadric and arrangement.space.quadratic(quadric.slack)
        for face in faces:
            self.own.spend(_SURFACE_STEPS if quadric else _QUADRATIC_STEPS)
            yield from inner_candidate(face, function, room or None, quadric.operator if quadric else "")
            if quadric and room:
                yield from surface_candidates(face, function, room, quadric.operator)

    def _of_smooth(
        self, arrangement: Arrangement, faces: list[Face], formula: sp.Expr
    ) -> Iterator[Candidate]:
        feasible, space = arrangement.feasible, arrangement.space
        self.own.spend(len(faces) * _SMOOTH_STEPS)
        if (
            feasible.is_open
            and len(space.parameters) > 1
            and not is_regular(formula, space.parameters, everywhere=True)
        ):
            raise UnsupportedError("The formula may have no limit at the edge of the parameter set.")
        quadric = feasible.quadric
        for face in faces:
            if quadric is None:
                yield from smooth_candidates(face, formula, None, "")
                continue
            room = space.quadratic(quadric.slack)
            assert room is not None
            if len(face.flat.basis) > 1:
                raise UnsupportedError("A smooth formula has no closed form on a sphere.")
            if quadric.operator != "=":
                yield from smooth_candidates(face, formula, quadric.slack, quadric.operator)
            section = Section.of(face, room, face.flat, quadric.operator)
            for side in (1, -1) if section else ():
                assert section
                step = section.step_along([side * a for a in face.flat.basis[0]])
                for each in section.candidate(sp.S.Zero, step):
                    yield from candidate_at(
                        face, formula, each.point, quadric.slack, quadric.operator, *each.conditions
                    )

    def _at_infinity(
        self, arrangement: Arrangement, cell: Cell, formula: sp.Expr, chamber: Chamber
    ) -> Iterator[Candidate]:
        """Yield the candidates among the formula's limits, along each edge of the cell's directions.

        The directions are first cut by the formula's linear forms, so that in each part every form keeps its
        sign. Any other direction is reached by going on from an edge.
        """
        space = arrangement.space
        if arrangement.feasible.is_bounded:
            return
        cones = [arrangement.recession(cell)]
        own = ridges(formula, space.parameters)
        forms = [*own, *(list(map(space.expression, function.slope)) for _, function in cell.sides)]
        for ridge in own:
            row = tuple(map(space.ring, ridge))
            cones = [
                part
                for cone in cones
                for part in (
                    [cone.cut(row), cone.cut(tuple(-a for a in row))]
                    if len(cone.sides_of(row)) > 1
                    else [cone]
                )
            ]
        for ray in {str(ray): ray for cone in cones for ray, _ in cone.rays}.values():
            direction = dict(zip(space.parameters, map(space.expression, ray)))
            limit = limit_along(formula, direction, self.facts)
            if limit is sp.oo:
                yield self._escape(arrangement, cell, ray, chamber)
            elif limit is not -sp.oo:
                beyond = self.candidates(limit, _across(arrangement, cell, ray), chamber)
                yield from (_far(each, direction, forms) for each in beyond)

    def _escape(self, arrangement: Arrangement, cell: Cell, ray: Vector, chamber: Chamber) -> Candidate:
        """Return the infinite candidate along a ray, if the cell is empty for no value of the constants."""
        space = arrangement.space
        for start in self.candidates(sp.S.Zero, _across(arrangement, cell, ray), chamber):
            if all(self.facts.positive(condition) for condition in start.conditions):
                direction = dict(zip(space.parameters, map(space.expression, ray)))
                return replace(_far(start, direction, ()), height=sp.oo, conditions=(), escapes=True)
        raise UnsupportedError(_UNKNOWN_GROWTH)


def _across(arrangement: Arrangement, cell: Cell, ray: Vector) -> FeasibleSet:
    """Return a cross-section of the points from which the ray ends up inside the cell."""
    space, whole = arrangement.space, arrangement.feasible
    kept = [side for side, function in cell.sides if not space.sign(dot(function.slope, ray))]
    along = inner(list(map(space.expression, ray)), space.parameters)
    sides = (*kept, Side(along, role="aid"), Side(-along, role="aid"))
    return FeasibleSet(whole.parameters, sides, whole.quadric, is_bounded=False)


def _far(start: Candidate, direction: Point, forms: Sequence[Sequence[sp.Expr]]) -> Candidate:
    """Return the limit of a candidate that moves in this direction.

    If it moves already, the new direction is made fast enough to decide the sign of each linear form.
    """

    def locate() -> Point:
        drift = [start.point[w].diff(FAR) for w in direction]
        rates = [(inner(form, drift), inner(form, list(direction.values()))) for form in forms]
        speed = max(
            [
                1,
                *(
                    sp.floor(-slow / fast) + 1
                    for slow, fast in rates
                    if fast != 0 and (slow / fast).is_number
                ),
            ]
        )
        steps = _plainest([slow + speed * fast for slow, fast in zip(drift, direction.values())], forms)
        return {w: start.point[w].xreplace({FAR: 0}) + step * FAR for w, step in zip(direction, steps)}

    return replace(start, locate=locate, kind="limit", attained=False, escapes=False)


def _plainest(steps: Sequence[sp.Expr], forms: Sequence[Sequence[sp.Expr]]) -> Sequence[sp.Expr]:
    """Return a direction in small integers that gives each form the same sign, and so has the same limit."""
    scale = sp.ilcm(1, 1, *(each.as_coeff_Mul()[0].q for each in steps))
    if forms and all(a.is_Rational for row in (steps, *forms) for a in row):
        wanted = [sp.sign(inner(form, steps)) for form in forms]
        sizes = [range(1, _PLAIN_STEP + 1) if step else [0] for step in steps]
        for lengths in sorted(product(*sizes), key=sum)[:_PLAIN_TRIES]:
            plain = [length * sp.sign(step) for length, step in zip(lengths, steps)]
            if all(sp.sign(inner(form, plain)) == sign for form, sign in zip(forms, wanted)):
                return plain
    return [scale * step for step in steps]


def _rising_ray(arrangement: Arrangement, cell: Cell, function: QuadraticFunction) -> Vector | None:
    """Return a direction of the cell in which a quadratic grows without limit, or None if it is bounded."""
    space, rays = arrangement.space, [ray for ray, _ in arrangement.recession(cell).rays]
    is_bounded = all(
        space.sign(function.curvature(a, b)) <= 0 for a, b in combinations_with_replacement(rays, 2)
    )
    for ray in rays:
        derivative = function.along(ray)
        if not any(map(space.sign, derivative.slope)):
            growth = space.sign(derivative.level)
        else:
            growth = space.sign(dot(derivative.slope, ray))
            is_bounded &= growth < 0
        if growth > 0:
            return ray
    if not is_bounded:
        raise UnsupportedError(_UNKNOWN_GROWTH)
    return None
