"""A maximum over an index whose last value may be a symbol."""

import sympy as sp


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
