"""Balls and ellipsoids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sympy as sp

from symbound import limits
from symbound.errors import EmptySetError
from symbound.model.recognition.constraints import HalfSpace, Knowledge, Relation, affine
from symbound.model.sets.ball import Ball
from symbound.model.sets.ellipsoid import Ellipsoid
from symbound.model.sets.interval import Interval
from symbound.numerics.facts import Facts
from symbound.numerics.matrices import semidefinite_rank
from symbound.numerics.polyhedra import inner, unit_vector

_NEGATIVE = "no point is that close to the centre. Check the sign of the radius."


@dataclass(frozen=True)
class _Size:
    """weight·|slope·symbol + shift|^power"""

    symbol: sp.Symbol
    weight: sp.Expr
    slope: sp.Expr
    shift: sp.Expr
    power: sp.Expr


def round_set(
    relation: Relation, symbols: tuple[sp.Symbol, ...], knowledge: Knowledge
) -> Ball | Ellipsoid | None:
    """The ball or ellipsoid, over all of the symbols, that one relation describes."""
    if relation.operator == "!=":
        return None
    for excess in (relation.excess, -relation.excess)[: 1 + (relation.operator == "=")]:
        body, bound = _isolated(excess, symbols, relation.operator == "<", knowledge)
        for recognise in (_ball, _ellipsoid):
            if found := recognise(body, bound, relation.operator, symbols, knowledge):
                return found
    return None


def _isolated(
    excess: sp.Expr, symbols: tuple[sp.Symbol, ...], strict: bool, knowledge: Knowledge
) -> tuple[sp.Expr, sp.Expr]:
    """(body, bound) for body <= bound, with positive factors and outer roots moved to the bound."""
    constant, body = excess.as_independent(*symbols, as_Add=True)
    scale, core = body.as_independent(*symbols, as_Add=False)
    if not knowledge.facts.positive(scale):
        return body, -constant
    bound = -constant / scale
    increases = core.is_Pow and not core.exp.has(*symbols) and knowledge.facts.positive(core.exp)
    if increases and core.base.is_Add and is_never_negative(core.base, symbols, knowledge.facts):
        knowledge.require_order(sp.S.Zero, bound, strict, _NEGATIVE)
        return _isolated(core.base - bound ** (1 / core.exp), symbols, strict, knowledge)
    return core, bound


def is_never_negative(body: sp.Expr, symbols: tuple[sp.Symbol, ...], facts: Facts) -> bool:
    if body.is_nonnegative:
        return True
    if not body.is_polynomial(*symbols) or (polynomial := sp.Poly(body, *symbols)).total_degree() != 2:
        return False
    return bool(
        polynomial.is_homogeneous and semidefinite_rank((sp.hessian(body, symbols) / 2).tolist(), facts)
    )


def _size(term: sp.Expr, symbols: frozenset[sp.Symbol]) -> _Size | None:
    moving = term.free_symbols & symbols
    weight, rest = term.as_independent(*moving, as_Add=False)
    bases, power = set(), sp.S.Zero
    for factor in sp.Mul.make_args(rest):  # sympy writes |w|^3 as w^2·|w|
        base, exponent = factor.as_base_exp()
        if isinstance(base, sp.Abs):
            base = base.args[0]
        elif not exponent.is_even:
            return None
        bases.add(-base if base.could_extract_minus_sign() else base)
        power += exponent
    form = affine(bases.pop(), symbols) if len(bases) == len(moving) == 1 and not power.has(*moving) else None
    if form is None or not form[0]:
        return None
    ((symbol, slope),) = form[0].items()
    return _Size(symbol, weight, slope, form[1], power)


def _ball(
    body: sp.Expr, bound: sp.Expr, operator: str, symbols: tuple[sp.Symbol, ...], knowledge: Knowledge
) -> Ball | None:
    facts, terms, names = knowledge.facts, sp.Add.make_args(body), frozenset(symbols)
    by_symbol = {size.symbol: size for term in terms if (size := _size(term, names))}
    if not len(by_symbol) == len(terms) == len(symbols):
        return None
    sizes = [by_symbol[symbol] for symbol in symbols]
    p = sizes[0].power
    if not all(
        size.power == p and facts.positive(size.weight) and facts.nonzero(size.slope) for size in sizes
    ):
        return None
    scales = tuple(1 / (size.weight ** (1 / p) * facts.absolute(size.slope)) for size in sizes)
    is_round = len(set(scales)) == 1
    if not facts.positive(p):
        return None
    knowledge.require_order(sp.S.Zero, bound, operator == "<", _NEGATIVE)
    if not facts.nonnegative(1 - p):
        knowledge.require_order(sp.S.One, p, True, "")
    radius = _root(bound, p, knowledge.facts) * (scales[0] if is_round else 1)
    return Ball(
        symbols,
        p,
        sp.oo if facts.nonnegative(1 - p) else p / (p - 1),
        radius,
        operator,
        tuple(-size.shift / size.slope for size in sizes),
        (sp.S.One,) * len(symbols) if is_round else scales,
        (0,) * len(symbols),
    )


def _root(bound: sp.Expr, p: sp.Expr, facts: Facts) -> sp.Expr:
    base, exponent = bound.as_base_exp()
    return base ** (exponent / p) if facts.nonnegative(base) else bound ** (1 / p)


def _ellipsoid(
    body: sp.Expr, bound: sp.Expr, operator: str, symbols: tuple[sp.Symbol, ...], knowledge: Knowledge
) -> Ellipsoid | None:
    if len(symbols) > limits.ELLIPSOID_PARAMETERS or not body.is_polynomial(*symbols):
        return None
    if any(power.exp > 2 for power in body.atoms(sp.Pow) if power.base.has(*symbols)):
        return None
    if sp.Poly(body, *symbols).total_degree() != 2:
        return None
    origin = dict.fromkeys(symbols, sp.S.Zero)
    matrix = (sp.hessian(body, symbols) / 2).expand()
    slope = sp.Matrix([body.diff(symbol).xreplace(origin) for symbol in symbols])
    rank = semidefinite_rank(matrix.tolist(), knowledge.facts)
    null_space = [] if rank == len(symbols) else matrix.nullspace(simplify=True)
    if (
        not rank
        or len(null_space) != len(symbols) - rank
        or any(sp.expand(line.dot(slope)) != 0 for line in null_space)
    ):
        return None
    inverse = (matrix.pinv() if null_space else matrix.inv()).applyfunc(sp.cancel)
    centre = (-inverse * slope / 2).applyfunc(sp.cancel)
    square = sp.cancel(bound - body.xreplace(dict(zip(symbols, centre))))
    knowledge.require_order(sp.S.Zero, square, operator == "<", _NEGATIVE)
    rows = [tuple(map(tuple, table.tolist())) for table in (matrix, inverse)]
    radius = _root(sp.factor(square), sp.Integer(2), knowledge.facts)
    return Ellipsoid(
        symbols, rows[0], rows[1], tuple(map(tuple, null_space)), tuple(centre), radius, operator
    )


def as_interval(shape: Ball | Ellipsoid, facts: Facts) -> Interval:
    low, high = (side * shape.support((sp.Integer(side),), facts) for side in (-1, 1))
    return Interval(shape.symbols, low, high, *[shape.operator != "<"] * 2)


def cut_down(shape: Ball | Ellipsoid, cuts: Sequence[HalfSpace], facts: Facts) -> Ball | Ellipsoid | None:
    """The shape within bounds on single coordinates, if each misses it or passes through its centre."""
    for cut in cuts:
        row = cut.row(shape.symbols)
        if any(inner(ray, row) != 0 for ray in shape.rays):
            return None
        if facts.positive(-shape.support(tuple(-a for a in row), facts) - cut.bound):
            raise EmptySetError("a bound leaves out the whole ball.")
        if len(cut.weights) != 1:
            return None
        axis = shape.symbols.index(next(iter(cut.weights)))
        side = facts.sign(row[axis])
        direction, limit = unit_vector(axis, len(row), sp.Integer(side)), cut.bound / (side * row[axis])
        clearance = limit - shape.support(direction, facts)
        if facts.positive(clearance) or (facts.nonnegative(clearance) and not cut.strict):
            continue
        if not isinstance(shape, Ball) or shape.operator == "=" or cut.strict or shape.signs[axis]:
            return None
        if not facts.zero(limit - side * shape.middle[axis]):
            return None
        shape = replace(shape, signs=(*shape.signs[:axis], -side, *shape.signs[axis + 1 :]))
    return shape
