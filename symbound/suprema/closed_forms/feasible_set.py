"""A product of parameter sets as linear bounds, with at most one ball, ellipsoid or sphere."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.model.recognition.constraints import Knowledge, Relation, half_spaces
from symbound.model.sets.ball import Ball
from symbound.model.sets.ellipsoid import Ellipsoid
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import ParameterSet, Shape
from symbound.numerics.facts import Facts
from symbound.numerics.functions import is_regular
from symbound.numerics.polyhedra import inner

_NO_SHAPE = "The parameter set is no polyhedron, and no ellipsoid that is cut by one."


@dataclass(frozen=True)
class Side:
    """The half-space in which an affine formula is not negative, or is positive if the side is strict."""

    slack: sp.Expr
    is_strict: bool = False
    role: str = "side"  # or "kink", or "aid" for a cut that only serves the method


@dataclass(frozen=True)
class Quadric:
    """The set in which a concave quadratic is not negative (<=), positive (<) or zero (=)."""

    symbols: tuple[sp.Symbol, ...]
    slack: sp.Expr
    operator: str


@dataclass(frozen=True)
class FeasibleSet:
    parameters: tuple[sp.Symbol, ...]
    sides: tuple[Side, ...]
    quadric: Quadric | None
    is_bounded: bool  # False if that is not known

    @property
    def is_open(self) -> bool:
        """Whether some of the boundary is left out."""
        return any(side.is_strict for side in self.sides) or bool(
            self.quadric and self.quadric.operator == "<"
        )

    def keeps_continuous(self, total: sp.Expr) -> bool:
        """Whether the supremum of a sum is sure to be continuous in the constants, as chambers need.

        On an unbounded set, or beside a pole at an open end, it may jump where a coefficient is 0.
        """
        if not self.is_bounded or not self.is_open:
            return self.is_bounded
        bars = total.atoms(sp.Abs)
        parts = sp.Tuple(total, *(each.args[0] for each in bars))
        plain = parts.xreplace(dict.fromkeys(bars, hidden := sp.Dummy(real=True)))
        return is_regular(plain, (*self.parameters, hidden), everywhere=True)

    @classmethod
    def of(cls, sets: Sequence[Shape], facts: Facts) -> "FeasibleSet":
        sides: list[Side] = []
        quadrics: list[Quadric] = []
        is_bounded = True
        for each in sets:
            own = [] if isinstance(each, Interval) else _parts(each, facts)
            sides += _ends(each) if isinstance(each, Interval) else [p for p in own if isinstance(p, Side)]
            quadrics += [part for part in own if isinstance(part, Quadric)]
            is_enclosed = any(isinstance(part, Quadric) and part.symbols == each.symbols for part in own)
            is_bounded &= not each.rays if isinstance(each, ParameterSet) else is_enclosed
        if len(quadrics) > 1:
            raise UnsupportedError(_NO_SHAPE)
        parameters = tuple(symbol for each in sets for symbol in each.symbols)
        if quadrics and quadrics[0].operator == "=" and _may_come_apart(quadrics[0], sides, parameters):
            raise UnsupportedError(_NO_SHAPE)
        return cls(parameters, tuple(sides), quadrics[0] if quadrics else None, is_bounded)


def _may_come_apart(sphere: Quadric, sides: list[Side], parameters: tuple[sp.Symbol, ...]) -> bool:
    """Whether a cut sphere may lose a piece, as a constant moves or a strict side leaves out one point."""
    cutting = [side for side in sides if side.slack.has(*sphere.symbols)]
    if any(side.is_strict for side in cutting):
        return True
    origin = dict.fromkeys(parameters, sp.S.Zero)
    is_cone = all(side.slack.xreplace(origin) == 0 for side in cutting) and not any(
        sphere.slack.diff(w).xreplace(origin) for w in sphere.symbols
    )
    moving = [sphere.slack - (sphere.slack.xreplace(origin) if is_cone else 0), *(s.slack for s in cutting)]
    return bool(cutting and sp.Tuple(*moving).free_symbols - set(parameters))


def _ends(span: Interval) -> list[Side]:
    (w,) = span.symbols
    ends = ((span.low, 1, span.low_closed), (span.high, -1, span.high_closed))
    return [Side(sign * (w - end), not closed) for end, sign, closed in ends if not end.is_infinite]


def _parts(shape: Shape, facts: Facts) -> list[Side | Quadric]:
    if shape.is_finite or (isinstance(shape, Ball) and shape.operator == "=" and shape.p != 2):
        raise UnsupportedError(_NO_SHAPE)
    parts: list[Side | Quadric] = []
    for condition in shape.conditions(facts):
        if not condition.is_Relational:
            raise UnsupportedError(_NO_SHAPE)
        relation = Relation.of(condition)
        if (cuts := half_spaces(relation, shape.symbols, facts)) is None:
            parts.append(_quadric(relation, tuple(w for w in shape.symbols if condition.has(w)), facts))
        for cut in cuts or ():
            parts.append(Side(cut.bound - inner(list(cut.weights.values()), list(cut.weights)), cut.strict))
    if not parts:
        raise UnsupportedError(_NO_SHAPE)
    return parts


def _quadric(relation: Relation, symbols: tuple[sp.Symbol, ...], facts: Facts) -> Quadric:
    for kind in (Ball, Ellipsoid):
        knowledge = Knowledge(facts)
        shape = kind.of_relation(relation, symbols, knowledge)
        if shape and shape.quadratic and not shape.rays and not knowledge.assumed:
            offset = sp.Matrix([w - c for w, c in zip(symbols, shape.middle)])
            size = offset.dot(sp.Matrix(shape.quadratic.matrix).inv() * offset)
            return Quadric(symbols, sp.expand(shape.radius**2 - size), shape.operator)
    raise UnsupportedError(_NO_SHAPE)
