"""Constraints in one normal form, and the linear ones among them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TypeAlias

import sympy as sp

from symbound import limits
from symbound.errors import EmptySetError, TooLargeError
from symbound.language.to_sympy import compare
from symbound.numerics.facts import Facts
from symbound.numerics.fold import ALLOWED_SIGNS
from symbound.numerics.polyhedra import Vector, inner


@dataclass(frozen=True)
class Among:
    """The constraint that the symbols are one of the points or, for a hull, a convex combination of them."""

    symbols: tuple[sp.Symbol, ...]
    points: tuple[Vector, ...]
    is_hull: bool = False

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return set(self.symbols)

    def is_listed(self, values: Sequence[sp.Expr]) -> sp.Basic:
        """The condition that these values are one of the points."""
        return sp.Or(*(all_equal(zip(values, point)) for point in self.points))

    def as_mixture(self, values: Sequence[sp.Expr]) -> tuple[list[sp.Symbol], list[sp.Basic]]:
        """A new variable for each point's share, and the relations that make the values their mixture."""
        shares = [sp.Dummy(real=True) for _ in self.points]
        relations = [compare(share, ">=", sp.S.Zero) for share in shares]
        relations.append(compare(sp.Add(*shares), "=", sp.S.One))
        relations += [
            compare(value, "=", inner(shares, row)) for value, row in zip(values, zip(*self.points))
        ]
        return shares, relations


Symbols: TypeAlias = tuple[sp.Symbol, ...]
Constraint: TypeAlias = sp.Basic | Among


@dataclass(frozen=True)
class Relation:
    """The comparison excess `operator` 0, where the operator is <, <=, = or !=."""

    excess: sp.Expr
    operator: str

    @property
    def signs(self) -> set[int]:
        """The signs of the excess for which the relation holds."""
        return ALLOWED_SIGNS[self.operator]

    @classmethod
    def of(cls, relation: sp.Basic) -> "Relation":
        if relation.rel_op in (">", ">="):
            return cls(relation.rhs - relation.lhs, relation.rel_op.replace(">", "<"))
        return cls(relation.lhs - relation.rhs, relation.rel_op.replace("==", "="))


@dataclass(frozen=True)
class HalfSpace:
    """The half-space <weights, w> <= bound, or < if it is strict."""

    weights: dict[sp.Symbol, sp.Expr]
    bound: sp.Expr
    strict: bool = False

    def row(self, symbols: Sequence[sp.Symbol]) -> Vector:
        return tuple(self.weights.get(symbol, sp.S.Zero) for symbol in symbols)


@dataclass
class Knowledge:
    """The facts, and what had to be assumed of the constants so that no set is empty."""

    facts: Facts
    assumed: list[sp.Basic] = field(default_factory=list)

    def admit(self, condition: sp.Basic) -> bool:
        """Assume a condition unless it is decided already. Return False if it is known to be false."""
        holds = self.facts.holds(condition)
        if holds is None:
            self.assumed.append(condition)
            self.facts = self.facts.given([condition])
        return holds is not False

    def require(self, condition: sp.Basic, otherwise: str) -> None:
        """Admit a condition. If it is false, raise EmptySetError(otherwise)."""
        if not self.admit(condition):
            raise EmptySetError(otherwise)

    def require_order(self, low: sp.Expr, high: sp.Expr, strict: bool, otherwise: str) -> None:
        self.require((sp.Lt if strict else sp.Le)(low, high, evaluate=False), otherwise)


def all_equal(pairs: Iterable[tuple[sp.Expr, sp.Expr]]) -> sp.Basic:
    return sp.And(*(compare(left, "=", right) for left, right in pairs))


def check_listable(count: int) -> None:
    if count > limits.FINITE_SET:
        raise TooLargeError(
            f"The parameters take more than {limits.FINITE_SET:,} values together.", remedy="List fewer."
        )


def affine(
    expression: sp.Expr, symbols: Collection[sp.Symbol]
) -> tuple[dict[sp.Symbol, sp.Expr], sp.Expr] | None:
    """The weights and the constant of an expression that is affine in the symbols."""
    if expression.free_symbols.isdisjoint(symbols):
        return {}, expression
    if expression.is_Symbol:
        return {expression: sp.S.One}, sp.S.Zero
    if expression.is_Mul:
        moving = [factor for factor in expression.args if not factor.free_symbols.isdisjoint(symbols)]
        inside = affine(moving[0], symbols) if len(moving) == 1 else None
        scale = sp.Mul(*(factor for factor in expression.args if factor not in moving))
        return inside and ({w: scale * weight for w, weight in inside[0].items()}, scale * inside[1])
    if not expression.is_Add:
        return None
    weights: dict[sp.Symbol, sp.Expr] = {}
    constants = []
    for term in expression.args:
        part = affine(term, symbols)
        if part is None:
            return None
        constants.append(part[1])
        for symbol, weight in part[0].items():
            weights[symbol] = weights.get(symbol, sp.S.Zero) + weight
    return {symbol: weight for symbol, weight in weights.items() if weight != 0}, sp.Add(*constants)


def half_spaces(relation: Relation, symbols: Collection[sp.Symbol], facts: Facts) -> list[HalfSpace] | None:
    """The relation as an intersection of half-spaces, if it is linear, or convex through abs, max and min."""
    if relation.operator == "!=":
        return None
    found = []
    for side in (1, -1) if relation.operator == "=" else (1,):
        pieces = _pieces(side * relation.excess, symbols, facts)
        if pieces is None:
            return None
        for form in filter(None, (affine(piece, symbols) for piece in pieces)):
            found.append(HalfSpace(form[0], -form[1], relation.operator == "<"))
    return found


def _pieces(expression: sp.Expr, symbols: Collection[sp.Symbol], facts: Facts) -> list[sp.Expr] | None:
    """Return affine functions whose maximum is the expression, or None."""
    if affine(expression, symbols) is not None:
        return [expression]
    scale, body = expression.as_independent(*symbols, as_Add=False)
    sign = 1 if facts.nonnegative(scale) else -1 if facts.nonnegative(-scale) else 0
    if body.is_Add:
        options = body.args
    elif isinstance(body, sp.Abs) and sign > 0:
        options = (body.args[0], -body.args[0])
    elif (isinstance(body, sp.Max) and sign > 0) or (isinstance(body, sp.Min) and sign < 0):
        options = body.args
    else:
        return None
    parts = []
    for option in options:
        if (pieces := _pieces(scale * option, symbols, facts)) is None:
            return None
        parts.append(pieces)
    return _sums(parts) if body.is_Add else [piece for part in parts for piece in part]


def _sums(parts: list[list[sp.Expr]]) -> list[sp.Expr]:
    faces, longest = sp.prod(map(len, parts)), max(parts, key=len)
    is_box = faces == len(longest) and all(len(piece.free_symbols) == 1 for piece in longest)
    if faces > limits.POLYTOPE_FACES and not is_box:
        raise TooLargeError(
            f"The parameter set has more than {limits.POLYTOPE_FACES:,} faces.",
            remedy="Use fewer parameters.",
        )
    return [sp.Add(*choice) for choice in product(*parts)]


def connected_groups(
    symbols: Iterable[sp.Symbol], links: Iterable[Collection[sp.Symbol]]
) -> list[tuple[sp.Symbol, ...]]:
    """Group the symbols into connected components under the links, keeping their order."""
    ordered = list(symbols)
    groups = {symbol: frozenset({symbol}) for symbol in ordered}
    for link in links:
        touched = {groups[symbol] for symbol in link if symbol in groups}
        if len(touched) > 1:
            merged = frozenset().union(*touched)
            groups |= dict.fromkeys(merged, merged)
    members: dict[frozenset[sp.Symbol], list[sp.Symbol]] = {}
    for symbol in ordered:
        members.setdefault(groups[symbol], []).append(symbol)
    return list(map(tuple, members.values()))


def conjuncts(constraints: Iterable[Constraint]) -> Iterator[Constraint]:
    """Flatten constraints into the parts that `and` joins."""
    for constraint in constraints:
        if isinstance(constraint, sp.And):
            yield from conjuncts(sp.ordered(constraint.args))
        elif isinstance(constraint, sp.Not | sp.ITE):
            yield from conjuncts([sp.to_nnf(constraint, simplify=False)])
        elif constraint is not sp.true:
            yield constraint


def comparisons_in(condition: sp.Basic) -> list[sp.Basic]:
    """The distinct comparisons that `and` and `or` join in a condition."""
    if condition.is_Relational:
        return [condition]
    return list(dict.fromkeys(found for part in sp.ordered(condition.args) for found in comparisons_in(part)))
