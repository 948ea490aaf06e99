"""Convert between sympy's rationals and FLINT's, which are many times as fast."""

import sympy as sp
from flint import fmpq


def to_flint(value: sp.Rational) -> fmpq:
    return fmpq(value.p, value.q)


def from_flint(value: fmpq) -> sp.Rational:
    top, bottom = int(value.p), int(value.q)
    return sp.Integer(top) if bottom == 1 else sp.Rational.from_coprime_ints(top, bottom)
