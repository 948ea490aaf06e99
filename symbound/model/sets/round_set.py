"""The base class of balls and ellipsoids, which bound a norm of the offset from their middle."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import sympy as sp

from symbound.errors import EmptySetError
from symbound.model.recognition.constraints import HalfSpace, Knowledge, Relation, Symbols, half_spaces
from symbound.model.recognition.norm_constraints import isolated
from symbound.model.sets.parameter_set import ParameterSet
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import Vector, inner, unit_vector


@dataclass(frozen=True)
class RoundSet(ParameterSet):
    """The set size(w - middle) `operator` radius, where the operator is <, <= or =."""

    middle: Vector
    radius: sp.Expr
    operator: str

    @classmethod
    def matching(cls, symbols: Symbols, relations: Sequence[Relation], knowledge: Knowledge) -> Self | None:
        """Match one relation that links the parameters, with any others bounding single parameters."""
        joint = [each for each in relations if len(each.excess.free_symbols.intersection(symbols)) > 1]
        shape = cls.of_relation(joint[0], symbols, knowledge) if len(joint) == 1 else None
        if shape is None:
            return None
        bounds = [half_spaces(each, symbols, knowledge.facts) for each in relations if each is not joint[0]]
        if None in bounds:
            return None
        for cut in (cut for cuts in bounds for cut in cuts or ()):
            if (shape := shape._within(cut, knowledge.facts)) is None:
                return None
        return shape

    @classmethod
    def of_relation(cls, relation: Relation, symbols: Symbols, knowledge: Knowledge) -> Self | None:
        """The set, over all of the symbols, that one relation describes."""
        if relation.operator == "!=":
            return None
        for side in (1, -1) if relation.operator == "=" else (1,):
            body, bound = isolated(side * relation.excess, symbols, relation.operator == "<", knowledge)
            if found := cls._of_bound(body, relation.operator, bound, symbols, knowledge):
                return found
        return None

    @classmethod
    @abstractmethod
    def _of_bound(
        cls, body: sp.Expr, operator: str, bound: sp.Expr, symbols: Symbols, knowledge: Knowledge
    ) -> Self | None: ...

    def _within(self, cut: HalfSpace, facts: Facts) -> Self | None:
        """Cut the set by a bound on one coordinate; None unless that cuts nothing off, or just half."""
        row = cut.row(self.symbols)
        if any(inner(ray, row) != 0 for ray in self.rays):
            return None
        if facts.positive(-self.support(tuple(-a for a in row), facts) - cut.bound):
            raise EmptySetError("a bound leaves out the whole ball.")
        if len(cut.weights) != 1:
            return None
        axis = self.symbols.index(next(iter(cut.weights)))
        side = facts.sign(row[axis])
        direction, limit = unit_vector(axis, len(row), sp.Integer(side)), cut.bound / (side * row[axis])
        clearance = limit - self.support(direction, facts)
        if facts.positive(clearance) or (facts.nonnegative(clearance) and not cut.strict):
            return self
        is_halved = not cut.strict and facts.zero(limit - side * self.middle[axis])
        return self._half(axis, -side) if is_halved else None

    def _half(self, axis: int, sign: int) -> Self | None:
        """The half of the set on one side of its middle, if that is a set of the same kind."""
        return None

    @property
    def is_closed(self) -> bool:
        return self.operator != "<"

    def normalised(self) -> tuple[sp.Expr, ParameterSet]:
        return self.radius, replace(self, radius=sp.S.One, middle=(sp.S.Zero,) * len(self.middle))

    def _attains(self, spread: sp.Expr, facts: Facts) -> bool | None:
        """Whether the supremum is attained. An open set attains it only if the sum is constant on it."""
        if self.is_closed:
            return True
        return False if facts.nonzero(spread) else None
