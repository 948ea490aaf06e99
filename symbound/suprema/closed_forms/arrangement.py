"""Cut the feasible set along the kinks of a formula into cells, and list the faces of each."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import and_

import sympy as sp
from flint import arb

from symbound.errors import UnsupportedError
from symbound.model.sign_chart import sign_factors
from symbound.numerics.axis import sample_in
from symbound.numerics.balls import sign_at
from symbound.numerics.chambers import Chamber
from symbound.numerics.cones import Cone
from symbound.numerics.quotients import ONE, ZERO, Exact, as_rational, divide, fraction
from symbound.numerics.real_zeros import real_zeros
from symbound.suprema.closed_forms.candidates import Budget
from symbound.suprema.closed_forms.feasible_set import FeasibleSet, Side
from symbound.suprema.closed_forms.flats import Affine, Flat, Vector
from symbound.suprema.closed_forms.parameter_space import KINKED, ParameterSpace, piecewise_degree

_CUT_STEPS, _FACE_STEPS = 20, 20


@dataclass(frozen=True)
class Cell:
    """A polyhedron in which each kink takes one branch. The k-th cut of its cone is the k-th wall."""

    cone: Cone
    walls: tuple[tuple[Side | None, Affine], ...] = ()  # a wall with no side only limits the constants
    branches: Mapping[sp.Expr, sp.Expr] = field(default_factory=dict)
    _resolved: dict[sp.Expr, sp.Expr] = field(default_factory=dict, init=False)

    def without_kinks(self, total: sp.Expr) -> sp.Expr:
        for term in sp.Add.make_args(total):
            if term not in self._resolved:
                self._resolved[term] = term.xreplace(self.branches)
        return sp.Add(*(self._resolved[term] for term in sp.Add.make_args(total)))

    @property
    def sides(self) -> list[tuple[Side, Affine]]:
        return [(side, function) for side, function in self.walls if side]


@dataclass(frozen=True)
class Face:
    """The part of a cell that lies on some of its walls: the whole cell, a side, an edge or a vertex."""

    space: ParameterSpace
    cell: Cell
    flat: Flat
    rays: Sequence[Vector]
    roles: frozenset[str]  # of the walls that it lies on
    is_left_out: bool  # whether one of those is strict

    def admission(self, point: Vector) -> tuple[tuple[sp.Expr, ...], bool] | None:
        """Return the conditions for a point to lie in the face, and whether it is then in the set.

        None means that it never lies in the face.
        """
        space, conditions, is_inside = self.space, [], True
        for side, function in self.cell.sides:
            slack = function(point)
            if (sign := space.plain_sign(slack)) is None:
                size = abs(space.ring.polynomial(fraction(slack)[0]).leading_coefficient())
                conditions.append(space.expression(divide(slack, size)))
            elif sign < 0:
                return None
            is_inside &= not (side.is_strict and space.vanishes(slack))
        return tuple(dict.fromkeys(conditions)), is_inside

    @cached_property
    def vertex_admission(self) -> tuple[tuple[sp.Expr, ...], bool] | None:
        return self.admission(self.flat.origin)

    def point(self, coordinates: Vector) -> dict[sp.Symbol, sp.Expr]:
        return dict(zip(self.space.parameters, map(self.space.expression, coordinates)))

    def kind(self, is_on_sphere: bool = False) -> str:
        """Say in a few words what sort of candidate the face has."""
        roles, is_line = self.roles - {"aid"}, len(self.space.parameters) == 1
        on = " and ".join(["the sphere"] * is_on_sphere + [f"a {role}" for role in sorted(roles)])
        if self.flat.basis:
            return f"on {on}" if is_on_sphere else f"stationary on {on}" if on else "stationary"
        if "aid" in self.roles:
            return f"on {on}" if on else "inside"
        if roles == {"side"}:
            return "end" if is_line else "corner"
        return "kink" if is_line else "kinks meet" if roles == {"kink"} else "kink meets side"


class Arrangement:
    """The cells into which some kinks cut a feasible set, for all values of the constants in a chamber."""

    def __init__(
        self,
        space: ParameterSpace,
        feasible: FeasibleSet,
        kinks: Sequence[sp.Expr],
        chamber: Chamber,
        budget: Budget,
    ) -> None:
        """`kinks` has each kink after those inside it."""
        self.space, self.feasible, self._budget = space, feasible, budget
        self._functions: dict[sp.Expr, Affine | None] = {}
        walls = (*(side.slack for side in feasible.sides), *kinks)
        is_joint = all(piecewise_degree(each, (*space.parameters, *space.constants)) <= 1 for each in walls)
        cells = [reduce(self._cut, feasible.sides, self._for_constants(chamber, is_joint))]
        for kink in kinks:
            cells = [part for cell in cells for part in self._resolved(cell, kink)]
        rounded = feasible.quadric.symbols if feasible.quadric else ()
        for k, w in enumerate(() if feasible.is_bounded else space.parameters):
            # A cell that holds a whole line has no vertex to stand for a function that is constant along it.
            place = 1 + len(space.constants) + k
            has_line = [w not in rounded and any(line[place] for line in cell.cone.lines) for cell in cells]
            cells = [
                part
                for cell, is_cut in zip(cells, has_line)
                for part, _ in (self._by_sign(cell, w, "aid") if is_cut else [(cell, 0)])
            ]
        self.cells = cells

    def _for_constants(self, chamber: Chamber, is_joint: bool) -> Cell:
        """Limit the constants roughly to the chamber, so that cells which lie outside it are never built.

        Unless the walls are jointly linear, they would cross each new limit and divide the chamber anew.
        """
        limits = [sp.S.One]
        for symbol, (low, high) in chamber.stretches.items():
            if not is_joint:
                low, high = 0 if low >= 0 else -math.inf, 0 if high <= 0 else math.inf
            limits += [symbol - sp.Rational(math.floor(1024 * low) - bool(low), 1024)] if low > -1e9 else []
            limits += [sp.Rational(math.ceil(1024 * high) + bool(high), 1024) - symbol] if high < 1e9 else []
        cell = Cell(self.space.everything())
        for function in filter(None, map(self.space.affine, limits)):
            cell = Cell(cell.cone.cut(self.space.row(function)), (*cell.walls, (None, function)))
        return cell

    def _function(self, formula: sp.Expr) -> Affine | None:
        if formula not in self._functions:
            self._functions[formula] = self.space.affine(formula)
        return self._functions[formula]

    def _cut(self, cell: Cell, side: Side) -> Cell:
        self._budget.spend(_CUT_STEPS + len(cell.cone.rays))
        if (function := self._function(side.slack)) is None:
            raise UnsupportedError("A bound is not linear in the parameters.")
        return Cell(cell.cone.cut(self.space.row(function)), (*cell.walls, (side, function)), cell.branches)

    def _resolved(self, cell: Cell, kink: sp.Expr) -> Iterator[Cell]:
        parts = [part.xreplace(cell.branches) for part in kink.args]
        first, *others = [parts[0], -parts[0]] if isinstance(kink, sp.Abs) else parts
        cases, better = [(cell, first)], -1 if isinstance(kink, sp.Min) else 1
        for other in others:
            cases = [
                (part, other if sign == better else best)
                for whole, best in cases
                for part, sign in self._by_sign(whole, other - best, "kink")
            ]
        return (replace(part, branches={**part.branches, kink: best}) for part, best in cases)

    def _by_sign(self, cell: Cell, formula: sp.Expr, role: str) -> list[tuple[Cell, int]]:
        """Cut a cell into the parts in which a formula keeps its sign."""
        space = self.space
        self._budget.spend(len(cell.cone.rays))
        if not formula.has(*space.parameters):
            return [(cell, space.facts.sign(formula))]
        if function := self._function(formula):
            if len(signs := sorted(cell.cone.sides_of(space.row(function)))) < 2:
                return [(cell, sum(signs))]
            return [(self._cut(cell, Side(sign * formula, role=role)), sign) for sign in signs]
        factors = sign_factors(sp.factor(formula, deep=False), space.parameters, space.facts)
        cases = [(cell, 1)]
        for factor in factors:
            is_simple = not factor.has(*space.parameters) or self._function(factor)
            divided = self._by_sign if is_simple else self._by_zeros
            cases = [(part, a * b) for whole, a in cases for part, b in divided(whole, factor, role)]
        return cases

    def _by_zeros(self, cell: Cell, formula: sp.Expr, role: str) -> list[tuple[Cell, int]]:
        """Cut a cell at the zeros of a formula in one parameter."""
        if len(formula.free_symbols) > 1:
            raise UnsupportedError("A kink is curved.")
        (w,) = formula.free_symbols
        slope = [ONE if each == w else ZERO for each in self.space.parameters]

        def extent(part: Cell) -> tuple[float, float]:
            return self.space.extent([ray for ray, _ in part.cone.rays], part.cone.lines, slope)

        parts = [cell]
        for zero in (each for root in real_zeros(formula, w) for each in root.between(*extent(cell))):
            parts = [half for part in parts for half, _ in self._by_sign(part, w - zero.exact, role)]
        signs = [sign_at(formula, {w: arb(sample_in(*extent(part)))}) for part in parts]
        if not all(signs):
            raise UnsupportedError("The side of a kink is not known.")
        return [(part, sign or 0) for part, sign in zip(parts, signs)]

    @cached_property
    def faces(self) -> list[tuple[Cell, list[Face]]]:
        """Each cell with those of its faces that no earlier cell has."""
        seen: set[object] = set()
        return [(cell, list(self._faces(cell, seen))) for cell in self.cells]

    def _faces(self, cell: Cell, seen: set[object]) -> Iterator[Face]:
        names, lines = [str(ray) for ray, _ in cell.cone.rays], str(cell.cone.lines)
        pending = [list(range(len(names)))]
        while pending:
            members = pending.pop()
            if not members or (key := (lines, frozenset(names[k] for k in members))) in seen:
                continue
            seen.add(key)
            self._budget.spend(_FACE_STEPS)
            on = reduce(and_, (cell.cone.rays[k][1] for k in members))
            tight = [wall for bit, wall in enumerate(cell.walls) if on >> bit & 1]
            if flat := self._flat([function for _, function in tight]):
                roles = frozenset(side.role for side, _ in tight if side)
                yield Face(
                    self.space,
                    cell,
                    flat,
                    [cell.cone.rays[k][0] for k in members],
                    roles,
                    any(side.is_strict for side, _ in tight if side),
                )
                loose = (bit for bit, (side, _) in enumerate(cell.walls) if side and not on >> bit & 1)
                pending += [[k for k in members if cell.cone.rays[k][1] >> bit & 1] for bit in loose]

    def _flat(self, functions: list[Affine]) -> Flat | None:
        """Return the flat where the functions are 0, unless that needs special values of the constants."""
        flat = Flat.everything(len(self.space.parameters))
        for function in functions:
            if smaller := flat.where_zero(function, self.space.sign):
                flat = smaller
            elif not self._is_zero(function(flat.origin)):
                return None
        return flat

    def _is_zero(self, value: Exact) -> bool:
        if as_rational(value) is not None:
            return not value
        formula = self.space.expression(value)
        facts = self.space.facts
        return (facts.glance(formula) if isinstance(facts, Chamber) else facts.signs(formula)) == {0}

    def recession(self, cell: Cell) -> Cone:
        """Return the cone of the directions in which the cell is unbounded."""
        space, rounded = self.space, self.feasible.quadric.symbols if self.feasible.quadric else ()
        rows = [tuple(function.slope) for _, function in cell.sides]
        rows += [
            tuple(sign * ONE * int(w == v) for v in space.parameters) for w in rounded for sign in (1, -1)
        ]
        return reduce(Cone.cut, rows, Cone.everything(space.arithmetic, len(space.parameters), ONE))


def kinks_in(formula: sp.Expr, parameters: Sequence[sp.Symbol]) -> tuple[sp.Expr, ...]:
    """List the kinks that move with the parameters, each after those inside it."""
    kinks = (kink for kink in formula.atoms(*KINKED) if kink.has(*parameters))
    return tuple(sorted(kinks, key=lambda kink: (len(kink.atoms(*KINKED)), sp.default_sort_key(kink))))
