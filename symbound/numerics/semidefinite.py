"""Decide whether a symmetric matrix is positive semidefinite."""

from collections.abc import Sequence

import numpy as np
import sympy as sp
from flint import ctx

from symbound.numerics.balls import ball
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import reduced

_BITS = 1024
_MOST_ELIMINATED = 60


def semidefinite_rank(matrix: Sequence[Sequence[sp.Expr]], facts: Facts) -> int | None:
    """Return the rank if the matrix is positive semidefinite, else None, by exact elimination."""
    rows, rank = [list(row) for row in matrix], 0
    while rows:
        (pivot, *top), *rest = rows
        sign = facts.sign(pivot)
        if sign < 0 or (sign == 0 and any(map(facts.sign, top))):
            return None
        rank += sign
        rows = [
            [reduced(a - row[0] * b / pivot) if sign else a for a, b in zip(row[1:], top)] for row in rest
        ]
    return rank


def is_nearly_semidefinite(matrix: np.ndarray, blur: float = 0.0) -> bool:
    """Whether the matrix is positive semidefinite up to rounding and a change of norm `blur`."""
    slack = blur + 1e-10 * float(np.abs(matrix).sum(axis=1).max()) + 1e-300
    try:
        np.linalg.cholesky(matrix + slack * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        return False
    return True


def is_semidefinite(matrix: Sequence[Sequence[sp.Expr]]) -> bool | None:
    """Whether a constant matrix is positive semidefinite. True is proved; None means up to rounding."""
    distinct = list({tuple(row): index for index, row in enumerate(matrix)}.values())
    entries = [[matrix[i][j] for j in distinct] for i in distinct]
    if len(entries) > _MOST_ELIMINATED:
        floats = np.array([[float(ball(a, 64)) for a in row] for row in entries])
        return None if is_nearly_semidefinite(floats) else False
    if all(entry.is_Rational for row in entries for entry in row):
        return semidefinite_rank(entries, Facts()) is not None
    rows = [[ball(entry, _BITS) for entry in row] for row in entries]
    proved: bool | None = True
    with ctx.workprec(_BITS):
        while rows:
            (pivot, *top), *rest = rows
            if pivot > 0:
                rows = [[a - row[0] * b / pivot for a, b in zip(row[1:], top)] for row in rest]
            elif pivot < 0 or any(pivot * row[k] - b * b < 0 for k, (b, row) in enumerate(zip(top, rest), 1)):
                return False
            else:
                rows, proved = [row[1:] for row in rest], None
    return proved
