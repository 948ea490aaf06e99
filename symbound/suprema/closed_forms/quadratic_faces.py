"""The candidates of a quadratic on a face: its stationary point, inside the quadric or on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.numerics.algebraic import canonical
from symbound.numerics.quotients import ONE, ZERO, Exact, by_powers, divide, factors_of, fraction
from symbound.numerics.rational_functions import eliminated
from symbound.numerics.real_root import RealRoot
from symbound.numerics.real_zeros import Zero, real_zeros
from symbound.suprema.closed_forms.arrangement import Face
from symbound.suprema.closed_forms.candidates import Candidate, Point
from symbound.suprema.closed_forms.flats import Affine, Flat, QuadraticFunction, Vector, dot

_MULTIPLIER = sp.Symbol("#multiplier", real=True)  # a name that no user can type


def peak_on(face: Face, function: QuadraticFunction) -> Vector | None:
    """Return the stationary point of a function that is strictly concave on the face's flat.

    Any other function that is largest inside the face is as large on the face's boundary.
    """
    return face.flat.peak(function, lambda curvature: face.space.sign(curvature) < 0)


def may_be_level(face: Face, function: QuadraticFunction) -> bool:
    """Whether the function may be largest along a whole segment inside the face."""
    flat: Flat | None = face.flat
    while flat and flat.basis:
        derivative = function.along(flat.basis[0])
        if sign := face.space.sign(dot(derivative.slope, flat.basis[0])):
            flat = flat.where_zero(derivative, bool) if sign < 0 else None
        else:
            rates = [derivative(flat.origin), *(dot(derivative.slope, each) for each in flat.basis)]
            return not any(map(face.space.plain_sign, rates))
    return False


def inner_candidate(
    face: Face, function: QuadraticFunction, room: QuadraticFunction | None, operator: str
) -> Iterator[Candidate]:
    """Yield the candidate inside the quadric, whose slack is `room`."""
    space = face.space
    point = peak_on(face, function)
    admission = None if point is None else face.admission(point) if face.flat.basis else face.vertex_admission
    if point is None or admission is None:
        return
    conditions, attained = admission
    if room:
        slack = room(point)
        if (sign := space.plain_sign(slack)) == -1 or (operator == "=" and not space.vanishes(slack)):
            return
        conditions += (space.expression(slack),) if sign is None else ()
        attained &= not (operator == "<" and space.vanishes(slack))
    height = space.expression(function(point))
    yield Candidate(height, partial(face.point, point), face.kind(), conditions, attained)


@dataclass(frozen=True)
class Section:
    """The part of the quadric's surface that lies in a flat: a sphere, in the metric of the quadric."""

    face: Face
    room: QuadraticFunction
    flat: Flat
    centre: Vector
    is_included: bool  # whether the surface belongs to the set

    @classmethod
    def of(cls, face: Face, room: QuadraticFunction, flat: Flat, operator: str) -> "Section | None":
        centre = flat.peak(room, face.space.sign) if flat.basis else None
        if centre is None or face.space.plain_sign(room(centre)) == -1:
            return None
        return cls(face, room, flat, centre, operator != "<")

    def size(self, direction: Vector) -> Exact:
        """The squared length of a step, which is `room` at the centre for a step to the surface."""
        return divide(self.room.curvature(direction, direction), -2 * ONE)

    def candidate(self, height: sp.Expr, step: list[sp.Expr], *conditions: sp.Expr) -> Iterator[Candidate]:
        """Yield the candidate at this step from the centre, unless it plainly lies outside the face."""
        space, attained = self.face.space, self.is_included
        needed = [space.expression(self.room(self.centre)), *conditions]
        for side, function in self.face.cell.sides:
            change = (space.expression(a) * b for a, b in zip(function.slope, step) if a)
            needed.append(sp.expand_mul(sp.Add(space.expression(function(self.centre)), *change)))
            attained &= not (side.is_strict and space.facts.zero(needed[-1]))

        def locate() -> Point:
            centre = self.face.point(self.centre)
            return {
                w: canonical(c + s if s.has(RealRoot) else sp.factor_terms(sp.expand_mul(c + s)))
                for (w, c), s in zip(centre.items(), step)
            }

        kept = tuple(dict.fromkeys(each for each in needed if not (each.is_Rational and each >= 0)))
        if not any(each.is_Rational for each in kept):
            yield Candidate(height, locate, self.face.kind(is_on_sphere=True), kept, attained)

    def step_along(self, direction: Vector) -> list[sp.Expr]:
        """Return the step from the centre to the surface in this direction."""
        space = self.face.space
        length = root_of(space.expression(divide(self.room(self.centre), self.size(direction))))
        return [length * space.expression(a) for a in direction]


def root_of(square: sp.Expr) -> sp.Expr:
    return sp.sqrt(sp.factor_terms(square))


def surface_candidates(
    face: Face, function: QuadraticFunction, room: QuadraticFunction, operator: str
) -> Iterator[Candidate]:
    """Yield the points of the face on the quadric's surface that include every local maximum there."""
    flat = _across_the_quadric(face, function, room)
    if flat is None or (section := Section.of(face, room, flat, operator)) is None:
        return
    space, centre = face.space, section.centre
    is_linear = not any(function.curvature(a, b) for a in flat.basis for b in flat.basis)
    if space.vanishes(room(centre)):
        yield from section.candidate(space.expression(function(centre)), [sp.S.Zero] * len(centre))
    elif len(flat.basis) == 1:
        yield from (
            c for side in (1, -1) for c in _towards(section, function, [side * a for a in flat.basis[0]])
        )
    elif is_linear:  # by Cauchy-Schwarz, the best direction is that of the gradient in the quadric's metric
        steepest = _step_to_peak(section, function.plus(ONE, room))
        yield from _towards(
            section, function, flat.basis[0] if all(map(space.vanishes, steepest)) else steepest
        )
    else:
        yield from _by_multiplier(section, function)


def _across_the_quadric(face: Face, function: QuadraticFunction, room: QuadraticFunction) -> Flat | None:
    """Make the function stationary in the directions that the quadric leaves free, if it is concave."""
    free: Flat = face.flat
    for row in room.hessian:
        free = free.where_zero(Affine(row, ZERO), face.space.sign) or free
    flat: Flat | None = face.flat
    while flat and free.basis:
        derivative = function.along(free.basis[0])
        if face.space.sign(dot(derivative.slope, free.basis[0])) >= 0:
            return None
        flat = flat.where_zero(derivative, face.space.sign)
        free = free.where_zero(derivative, bool) or free
    return flat


def _step_to_peak(section: Section, function: QuadraticFunction) -> Vector:
    peak = section.flat.peak(function, bool)
    if peak is None:
        raise UnsupportedError("The conditions for a maximum on the sphere are singular.")
    return [a - b for a, b in zip(peak, section.centre)]


def _towards(section: Section, function: QuadraticFunction, direction: Vector) -> Iterator[Candidate]:
    space, centre = section.face.space, section.centre
    square, rate = divide(section.room(centre), section.size(direction)), function.along(direction)(centre)
    even = function(centre) + square * divide(function.curvature(direction, direction), 2 * ONE)
    odd = space.expression(rate) * root_of(space.expression(square))
    if space.expression(fraction(square)[1]).free_symbols:  # which may be 0 together with the rate
        size = sp.sqrt(sp.factor(space.expression(rate * rate * square)))
        odd = size if rate == 2 * section.size(direction) else space.sign(rate) * size
    yield from section.candidate(space.expression(even) + odd, section.step_along(direction))


def _by_multiplier(section: Section, function: QuadraticFunction) -> Iterator[Candidate]:
    """Solve ∇function + λ·∇room = 0 on the surface.

    A local maximum has one of the two largest λ that put the solution on the surface, or else the largest
    λ that makes the system singular (Martínez, 1994).
    """
    space, room, centre = section.face.space, section.room, section.centre
    multiplier, square = space.ring(_MULTIPLIER), room(centre)
    lagrangian = function.plus(multiplier, room)
    step = _step_to_peak(section, lagrangian)
    rate = function.along(step)(centre)
    level, gain = function(centre) + multiplier * square, divide(rate, 2 * ONE)
    exact_height, height = level + gain, space.expression(level) + space.expression(gain)
    steps = [sp.factor(space.expression(a)) for a in step]
    is_cut = any(dot(each.slope, d) for _, each in section.face.cell.sides for d in section.flat.basis)

    secular = fraction(section.size(step) - square)[0]
    for zero in _largest_roots(section, secular, 1 + is_cut):
        at = {_MULTIPLIER: zero.exact}
        if isinstance(zero.exact, RealRoot):
            value = _value_as_root(section, secular, exact_height, int(zero.exact.args[0]))
        else:
            value = canonical(height.xreplace(at))
            value = value if value.is_number else sp.factor(sp.radsimp(value, symbolic=False))
        yield from section.candidate(value, [each.xreplace(at) for each in steps], *zero.conditions)

    for zero, direction in _eigenvectors(section, lagrangian):
        at = {_MULTIPLIER: zero.exact}
        poles = (space.expression(fraction(a)[1]).xreplace(at) for a in step)
        if any(sp.expand(pole) == 0 or (pole.is_number and not space.facts.sign(pole)) for pole in poles):
            continue
        left = sp.expand(space.expression(square - section.size(step)).xreplace(at))
        length = root_of(left) / sp.sqrt(
            canonical(sp.expand(space.expression(section.size(direction)).xreplace(at)))
        )
        for side in (1, -1):
            total = [(a + side * length * space.expression(b)).xreplace(at) for a, b in zip(steps, direction)]
            value = canonical(sp.expand(sp.radsimp(height.xreplace(at), symbolic=False)))
            yield from section.candidate(value, total, *zero.conditions, left)


def _value_as_root(section: Section, secular: Exact, height: Exact, rank: int) -> sp.Expr:
    """Return the height at the multiplier of this rank, as a root of a polynomial of its own.

    It has the same rank: the height is real only at a real solution, and rises with the multiplier
    (Forsythe and Golub, 1965).
    """
    ring = section.face.space.ring
    top, bottom = fraction(height)
    resultant = eliminated(ring.variable(ring.spare) * bottom - top, secular, ring.index(_MULTIPLIER))
    moving = math.prod(factor for factor, _ in factors_of(resultant) if factor.degrees()[ring.spare])
    return RealRoot(rank, *map(ring.expression, by_powers(moving, ring.spare)))


def _largest_roots(section: Section, polynomial: Exact, count: int) -> list[Zero]:
    """Return roots in the multiplier that include the largest `count`."""
    space = section.face.space
    index = space.ring.index(_MULTIPLIER)
    moving = [factor for factor, _ in factors_of(polynomial) if factor.degrees()[index]]
    try:
        zeros = [zero for each in moving for zero in real_zeros(space.expression(each), _MULTIPLIER)]
    except UnsupportedError:
        coefficients = list(map(space.expression, by_powers(math.prod(moving), index)))
        return [Zero.of(RealRoot(-1 - rank, *coefficients)) for rank in range(count)]  # there are always two
    if all(zero.ball is not None for zero in zeros):
        return sorted(zeros, key=float)[-count:]
    return zeros


def _eigenvectors(section: Section, lagrangian: QuadraticFunction) -> list[tuple[Zero, Vector]]:
    """Return the largest λ at which the system is singular, with a direction in its null space.

    The solution for some right-hand side has a pole there, and its residue is such a direction.
    """
    found: list[tuple[Zero, Vector]] = []
    through_zero = Flat([ZERO] * len(section.centre), section.flat.basis, section.flat.free)
    for direction in section.flat.basis:
        response = through_zero.peak(QuadraticFunction(lagrangian.hessian, direction, ZERO), bool) or []
        common = ONE
        for each in response:
            common = common * fraction(each * common)[1]
        found += [(zero, [each * common for each in response]) for zero in _largest_roots(section, common, 1)]
    if found and all(zero.ball is not None for zero, _ in found):
        return [max(found, key=lambda pair: float(pair[0]))]
    return found
