"""The real roots of a polynomial with rational coefficients."""

from functools import lru_cache

import sympy as sp
from flint import arb, ctx, fmpz, fmpz_poly

from symbound import limits


def real_roots(expression: sp.Expr, symbol: sp.Symbol, repeated: bool = False) -> list[sp.Expr] | None:
    """Return the real roots in order, or None unless this is a rational polynomial of allowed degree.

    Each root is listed once, or with its multiplicity if `repeated`.
    """
    if expression.free_symbols != {symbol} or not expression.is_polynomial(symbol):
        return None
    if any(power.exp > limits.DEGREE for power in expression.atoms(sp.Pow)):
        return None
    polynomial = sp.Poly(expression, symbol)
    if not (polynomial.domain.is_QQ or polynomial.domain.is_ZZ) or polynomial.degree() > limits.DEGREE:
        return None
    roots: list[sp.Expr] = polynomial.replace(symbol, sp.Symbol("x")).real_roots()
    return roots if repeated else list(dict.fromkeys(roots))


def isolated_roots(polynomial: fmpz_poly) -> list[arb]:
    """Return the distinct real roots in order, as disjoint balls at the working precision."""
    return list(_isolated(tuple(polynomial.coeffs()), ctx.prec))


@lru_cache(maxsize=1024)
def _isolated(coefficients: tuple[fmpz, ...], bits: int) -> tuple[arb, ...]:
    polynomial = fmpz_poly(list(coefficients))
    if polynomial.degree() < 1:
        return ()
    # FLINT separates the roots of one squarefree factor, and gives a real one no imaginary part.
    squarefree = polynomial // polynomial.gcd(polynomial.derivative())
    with ctx.workprec(bits):
        reals = [root.real for root, _ in squarefree.complex_roots() if root.imag.is_zero()]
    return tuple(sorted(reals, key=arb.mid))
