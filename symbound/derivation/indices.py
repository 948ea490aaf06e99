"""The indexed symbols that answers are written in: σ_i, x_i, y_i, and the size n."""

import sympy as sp

SIGMA = sp.IndexedBase("sigma", real=True)
INPUT = sp.IndexedBase("x", real=True)
LABEL = sp.IndexedBase("y", real=True)
POINT = sp.Symbol("i", integer=True, positive=True)
COORDINATE = sp.Symbol("j", integer=True, positive=True)
OTHER_POINT = sp.Symbol("l", integer=True, positive=True)


class MaxOver(sp.Function):  # type: ignore[misc]
    """MaxOver(term, index, last): the largest term for index = 1..last.

    It expands to a `Max` once `last` is a number.
    """

    is_real = True

    @classmethod
    def eval(cls, term: sp.Expr, index: sp.Symbol, last: sp.Expr) -> sp.Expr | None:
        if last.is_Integer:
            return sp.Max(
                *(term.xreplace({index: sp.Integer(k)}) for k in range(1, last + 1)), evaluate=False
            )
        return None

    @property
    def free_symbols(self) -> set[sp.Basic]:
        term, index, last = self.args
        return {symbol for symbol in term.free_symbols if not symbol.has(index)} | set(last.free_symbols)
