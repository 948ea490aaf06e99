"""A quick proof that some rational vectors span the whole space."""

from collections.abc import Sequence

import sympy as sp
from flint import nmod_mat

from symbound.numerics.scaling import as_integers

_PRIME = 2**61 - 1


def spanning_rows(rows: Sequence[Sequence[sp.Expr]]) -> list[int] | None:
    """Return the indices of rows that form a basis, or None if no basis is found.

    It works modulo a prime to keep the numbers short: vectors independent modulo a prime are independent.
    """
    if not rows or len(rows) < len(rows[0]) or not all(a.is_Rational for row in rows for a in row):
        return None
    residues = [[a % _PRIME for a in scaled[1]] for row in rows if (scaled := as_integers(row))]
    echelon, rank = nmod_mat(residues, _PRIME).transpose().rref()
    if rank < len(rows[0]):
        return None
    return [next(k for k, a in enumerate(row) if int(a)) for row in echelon.tolist()]
