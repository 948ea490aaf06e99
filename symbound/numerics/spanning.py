"""A quick proof that some rational vectors span the whole space."""

from collections.abc import Sequence

import sympy as sp
from flint import nmod_mat

from symbound.numerics.scaling import as_integers

_PRIME = 2**61 - 1


def spanning_rows(rows: Sequence[Sequence[sp.Expr]]) -> list[int] | None:
    """The places of a basis among them, or None if that is not shown.

    Integer vectors that are independent modulo a prime are independent, and that takes no long numbers.
    """
    if not rows or len(rows) < len(rows[0]) or not all(a.is_Rational for row in rows for a in row):
        return None
    residues = [[a % _PRIME for a in scaled[1]] for row in rows if (scaled := as_integers(row))]
    echelon, rank = nmod_mat(residues, _PRIME).transpose().rref()
    if rank < len(rows[0]):
        return None
    return [next(k for k, a in enumerate(row) if int(a)) for row in echelon.tolist()]
