"""The indexed symbols that answers are written in: σ_i, x_i, y_i, and the size n."""

import sympy as sp

SIGMA = sp.IndexedBase("sigma", real=True)
INPUT = sp.IndexedBase("x", real=True)
LABEL = sp.IndexedBase("y", real=True)
POINT = sp.Symbol("i", integer=True, positive=True)
COORDINATE = sp.Symbol("j", integer=True, positive=True)
OTHER_POINT = sp.Symbol("l", integer=True, positive=True)


def plain_point(dimension: int) -> tuple[sp.Symbol, ...]:
    """The coordinates of a point as a user writes them: x, or x1, x2, ..."""
    return (sp.Symbol("x"),) if dimension == 1 else tuple(sp.symbols(f"x1:{dimension + 1}"))
