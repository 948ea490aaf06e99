"""The candidates of a smooth formula on a face: the points at which its derivatives along the face are 0."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import sympy as sp

from symbound.errors import InputError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.model.roots import zeros
from symbound.model.sets.interval import Interval
from symbound.numerics.algebraic import BITS, canonical
from symbound.numerics.balls import ball
from symbound.numerics.functions import calls_in, is_regular
from symbound.numerics.quotients import by_powers, factors_of, fraction, variables_of
from symbound.numerics.rational_functions import Ring, eliminated
from symbound.numerics.real_zeros import Zero, has_no_zero, polynomial_zeros, real_zeros
from symbound.suprema.closed_forms.arrangement import Face
from symbound.suprema.closed_forms.candidates import Candidate, Point
from symbound.suprema.closed_forms.harmonics import harmonic_in
from symbound.suprema.closed_forms.limits_of_formulas import limit_at_end, ridges

_UNSOLVED = "The stationary points have no closed form."
_MOST_POINTS = 400


def value_at(formula: sp.Expr, point: Point) -> sp.Expr | None:
    """Return the formula at a point, or None if it has no real value there."""
    try:
        value = substitute(formula, point)
    except InputError:
        return None
    if value.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I, sp.AccumBounds) or _has_hidden_pole(value):
        return None
    return canonical(value)


def _has_hidden_pole(value: sp.Expr) -> bool:
    """Whether a divisor or the argument of a logarithm is 0 once it is multiplied out."""
    divisors = [power.base for power in value.atoms(sp.Pow) if power.exp.is_negative]
    return any(
        part.is_Add and sp.expand(part.as_numer_denom()[0]) == 0
        for part in (*divisors, *(call.args[0] for call in value.atoms(sp.log)))
    )


def candidate_at(
    face: Face,
    formula: sp.Expr,
    point: Point,
    room: sp.Expr | None,
    operator: str,
    *conditions: sp.Expr,
    height: sp.Expr | None = None,
) -> Iterator[Candidate]:
    """Yield the candidate at a point of the face's flat, unless it lies outside the set."""
    facts, needed, attained = face.space.facts, list(conditions), True
    bounds = [(side.slack, side.is_strict) for side, _ in face.cell.sides]
    for slack, is_strict in bounds if room is None else [*bounds, (room, operator == "<")]:
        value = sp.expand_mul(slack.xreplace(point))
        if value.free_symbols:
            needed += [] if value.is_nonnegative else [value]
        elif (sign := facts.sign(value)) < 0:
            return
        else:
            attained &= not (is_strict and sign == 0)
    if not attained and not is_regular(formula, list(point), everywhere=True):
        if face.flat.basis:
            return  # the end itself is a face
        ((w, end),) = point.items()
        inward = next(facts.sign(s.diff(w)) for s, _ in bounds if sp.expand(s.xreplace(point)) == 0)
        height = limit_at_end(formula, w, end, inward, facts)
    elif height is None:
        height = value_at(formula, point)
    if height is not None and height is not -sp.oo:
        yield Candidate(height, lambda: point, face.kind(), tuple(dict.fromkeys(needed)), attained)


def smooth_candidates(
    face: Face, formula: sp.Expr, room: sp.Expr | None, operator: str
) -> Iterator[Candidate]:
    """Yield the face's candidates inside the quadric, whose slack is `room`."""
    space, flat = face.space, face.flat
    free = [space.parameters[k] for k in flat.free]
    steps = [[w * space.expression(a) for a in direction] for w, direction in zip(free, flat.basis)]
    on_flat = {w: sp.Add(c, *moves) for (w, c), *moves in zip(face.point(flat.origin).items(), *steps)}
    found = partial(candidate_at, face, formula)
    if not free:
        yield from found(on_flat, room, operator)
        return
    restricted = substitute(formula, on_flat)
    forms = sp.Matrix(sorted(ridges(restricted, free), key=sp.count_ops))
    chosen = forms.T.rref()[1] if forms.rows else ()
    if len(chosen) < len(free):
        return  # constant in some direction, along which it reaches the face's boundary
    # In coordinates along the formula's own linear forms, the equations share as few unknowns as they can.
    change = forms[list(chosen), :] if len(free) > 1 else sp.eye(1)
    unknowns = [sp.Dummy(real=True) for _ in free] if len(free) > 1 else free
    back = dict(zip(free, change.inv() * sp.Matrix(unknowns)))
    slopes = [
        [space.ring(row[free.index(w)] if w in free else sp.S.Zero) for w in space.parameters]
        for row in change.tolist()
    ]
    extents = [space.extent(face.rays, face.cell.cone.lines, slope) for slope in slopes]
    for solution, height in _stationary(restricted.xreplace(back), unknowns, extents, face):
        at = {
            w: value.xreplace({z: zero.exact for z, zero in zip(unknowns, solution)})
            for w, value in back.items()
        }
        point = {w: sp.expand_mul(value.xreplace(at)) for w, value in on_flat.items()}
        yield from found(
            point, room, operator, *(c for zero in solution for c in zero.conditions), height=height
        )


def _stationary(
    formula: sp.Expr, unknowns: Sequence[sp.Symbol], extents: Sequence[tuple[float, float]], face: Face
) -> Iterator[tuple[Sequence[Zero], sp.Expr | None]]:
    """Yield points that include every local maximum, each with its height if that comes with it."""
    first = unknowns[0]
    if len(unknowns) == 1 and not formula.free_symbols - {first} and (wave := harmonic_in(formula, first)):
        crest = Zero.of(wave.crest())
        if wave.amplitude != 0:
            repeated = Zero(crest.build, crest.ball, period=wave.period)
            yield from (([zero], wave.level + wave.amplitude) for zero in repeated.between(*extents[0]))
        return
    gradient = [formula.diff(z) for z in unknowns]
    if len(unknowns) == 1:
        solutions = [_zeros_on_line(gradient[0], formula, first, extents[0], face)]
    elif not is_regular(formula, unknowns, everywhere=False):
        raise UnsupportedError(_UNSOLVED)
    else:
        solutions = _coordinates(gradient, unknowns)
    lists = [
        [each for zero in own for each in zero.between(*extent)] for own, extent in zip(solutions, extents)
    ]
    if math.prod(map(len, lists)) > _MOST_POINTS:
        raise UnsupportedError(_UNSOLVED)
    curvatures = [slope.diff(z) for slope, z in zip(gradient, unknowns)] if all(lists) else []
    for solution in product(*lists):
        at = {z: zero.ball for z, zero in zip(unknowns, solution) if zero.ball is not None}
        is_sloped = any(abs(ball(slope, BITS, at)) > 0 for slope in gradient)
        if not is_sloped and not any(ball(curvature, BITS, at) > 0 for curvature in curvatures):
            yield solution, None


def _zeros_on_line(
    slope: sp.Expr, formula: sp.Expr, w: sp.Symbol, extent: tuple[float, float], face: Face
) -> list[Zero]:
    if any(not function.is_analytic and a.has(w) for function, a in calls_in(formula)):
        raise UnsupportedError("An inverse function has a kink where its argument touches 1 or -1.")
    try:
        return real_zeros(slope, w)
    except UnsupportedError:
        if not is_regular(formula, [w], everywhere=False) or not math.isfinite(extent[1] - extent[0]):
            raise
    span = Interval((w,), sp.Integer(math.floor(extent[0]) - 1), sp.Integer(math.ceil(extent[1]) + 1))
    return list(map(Zero.of, zeros(sp.expand(slope), span, face.space.facts)))


def _coordinates(gradient: list[sp.Expr], unknowns: Sequence[sp.Symbol]) -> list[list[Zero]]:
    """Return, for each unknown, values that include those which it has where the gradient is 0."""
    ring = Ring(*gradient)
    tops = [fraction(ring(slope))[0] for slope in gradient]
    owners = [generator.meaning.free_symbols.intersection(unknowns) for generator in ring.generators]
    has_angles = any(
        owned and generator.angle is not None for owned, generator in zip(owners, ring.generators)
    )

    def involved(polynomial: Any) -> set[sp.Symbol]:
        return {z for k in variables_of(polynomial) for z in owners[k]}

    equations = []
    for top in filter(None, tops):
        factors = [
            factor for factor, _ in factors_of(top) if involved(factor) and not has_no_zero(ring, factor)
        ]
        if not factors and not has_angles:  # an angle of π has no finite tangent, and so shows in no factor
            return [[] for _ in unknowns]
        equations.append(ring.polynomial(math.prod(factors, start=ring(sp.S.One))))
    if len(equations) < len(unknowns) or any(len(owned) > 1 for owned in owners):
        raise UnsupportedError(_UNSOLVED)
    solutions = []
    for z, slope, own in zip(unknowns, gradient, equations):
        others = [k for k, owned in enumerate(owners) if owned - {z}]
        if alone := [each for each in equations if involved(each) == {z} and not has_angles]:
            polynomials = alone[:1]
        elif not slope.free_symbols.intersection(unknowns) - {z}:
            polynomials = [own]
        elif len(unknowns) == 2 and len(others) == 1 and ring.generators[others[0]].relation is None:
            polynomials = [eliminated(equations[0], equations[1], others[0])]
            polynomials += [by_powers(each, others[0])[-1] for each in equations if has_angles]
        else:
            raise UnsupportedError(_UNSOLVED)
        if not all(polynomials):  # a whole curve of stationary points
            raise UnsupportedError(_UNSOLVED)
        solutions.append(polynomial_zeros(ring, math.prod(polynomials), z))
        if not solutions[-1]:
            return [[] for _ in unknowns]
    return solutions
