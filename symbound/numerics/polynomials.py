"""The real roots of a polynomial with rational coefficients."""

import sympy as sp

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
