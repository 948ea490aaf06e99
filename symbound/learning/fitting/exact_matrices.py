"""Exact linear algebra: FLINT's for rational entries, and over a field of fractions for the others."""

from collections.abc import Sequence
from itertools import chain
from typing import TypeAlias

import sympy as sp
from flint import fmpq_mat
from sympy.polys.fields import sfield
from sympy.polys.matrices import DomainMatrix

from symbound.errors import TooLargeError, UndecidedError
from symbound.numerics.expansion import collect_terms
from symbound.numerics.polyhedra import Vector, unit_vector
from symbound.numerics.rationals import from_flint, to_flint

Rows: TypeAlias = Sequence[Sequence[sp.Expr]]


def is_rational(rows: Rows) -> bool:
    return all(value.is_Rational for row in rows for value in row)


def transposed(rows: Rows) -> list[Vector]:
    return list(zip(*rows))


def lowest_terms(value: sp.Expr) -> sp.Expr:
    """Reduce to lowest terms, so that a value that is algebraically zero becomes 0."""
    if value.is_Rational:
        return value
    return sfield([value])[1][0].as_expr()


def simplest(value: sp.Expr) -> sp.Expr:
    """Simplify for an answer: clear roots from a number's denominator, or factor a symbolic value."""
    if value.is_Rational or value.has(sp.Min, sp.Max):
        return value
    if value.is_number:
        return sp.expand(sp.radsimp(value)) if not value.has(sp.Function, sp.pi) else lowest_terms(value)
    sums = {each: sp.Dummy() for each in sp.ordered(value.atoms(sp.Sum))}
    return sp.factor(value.xreplace(sums)).xreplace({name: each for each, name in sums.items()})


def _flint_matrix(rows: Rows) -> fmpq_mat:
    return fmpq_mat(len(rows), len(rows[0]), [to_flint(value) for row in rows for value in row])


def _rows_of(matrix: fmpq_mat) -> list[Vector]:
    return [tuple(map(from_flint, row)) for row in matrix.tolist()]


def _over_field(rows: Rows) -> DomainMatrix:
    field, cells = sfield([value for row in rows for value in row], domain=sp.QQ)
    return DomainMatrix.from_list_flat(cells, (len(rows), len(rows[0])), field.to_domain())


def inner_products(left: Rows, right: Rows) -> list[Vector]:
    """The matrix of inner products of each row of `left` with each row of `right`."""
    if not left or not right:
        return [() for _ in left]
    if is_rational(left) and is_rational(right):
        first = _flint_matrix(left)
        return _rows_of(first * (first if right is left else _flint_matrix(right)).transpose())
    return [tuple(lowest_terms(sp.Add(*map(sp.Mul, a, b))) for b in right) for a in left]


def times(rows: Rows, vector: Sequence[sp.Expr]) -> Vector:
    """The product of a matrix and a vector."""
    return inner_products([vector], rows)[0]


def echelon(rows: Rows) -> tuple[list[Vector], list[int]]:
    """The nonzero rows of the reduced echelon form, and their pivots. Symbols are taken to be generic."""
    if is_rational(rows):
        reduced, rank = _flint_matrix(rows).rref()
        kept = _rows_of(reduced)[:rank]
    else:
        reduced, pivots = _over_field(rows).rref(method="CD")
        kept = [tuple(cell.as_expr() for cell in row) for row in reduced.to_list()[: len(pivots)]]
    return kept, [next(k for k, value in enumerate(row) if value != 0) for row in kept]


def determinant(rows: Rows) -> sp.Expr:
    if not rows:
        return sp.S.One
    return from_flint(_flint_matrix(rows).det()) if is_rational(rows) else _over_field(rows).det().as_expr()


def solutions(rows: Rows, right: Sequence[sp.Expr]) -> tuple[Vector, list[Vector], list[int]]:
    """Solve rows·w = right. Returns one solution, a basis of the null space, and the pivots."""
    size = len(rows[0])
    reduced, pivots = echelon([(*row, value) for row, value in zip(rows, right)])
    if size in pivots:
        raise UndecidedError("The equations could not be solved exactly. Give the data as plain numbers.")
    by_pivot = dict(zip(pivots, reduced))
    null = [
        tuple(-by_pivot[j][k] if j in by_pivot else one for j, one in enumerate(unit_vector(k, size)))
        for k in range(size)
        if k not in by_pivot
    ]
    return tuple(by_pivot[j][-1] if j in by_pivot else sp.S.Zero for j in range(size)), null, pivots


def without_part_along(vector: Vector, directions: Rows) -> Vector:
    """The shortest vector that differs from this one by a combination of the directions."""
    if not directions:
        return vector
    shares = solutions(inner_products(directions, directions), times(directions, vector))[0]
    return tuple(lowest_terms(a - b) for a, b in zip(vector, times(transposed(directions), shares)))


def matching_weights(
    features: Sequence[sp.Expr], offset: sp.Expr, formula: sp.Expr, inputs: Sequence[sp.Expr]
) -> tuple[Vector, bool] | None:
    """The weights at which offset + Σ weight·feature equals the formula, and whether they are unique.

    They are found by comparing terms in the inputs. None means that this finds none.
    """
    try:
        *columns, target = (collect_terms(sp.expand(each), inputs) for each in (*features, formula - offset))
        units = dict.fromkeys(chain([sp.S.One], *columns, target))
        rows = [[column.get(unit, sp.S.Zero) for column in columns] for unit in units]
        weights, null, _ = solutions(rows, [target.get(unit, sp.S.Zero) for unit in units])
    except (TooLargeError, UndecidedError):
        return None
    return weights, not null
