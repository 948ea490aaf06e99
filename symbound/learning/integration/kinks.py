"""Split a formula with cases, absolute values and maxima into smooth formulas on intervals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError
from symbound.language.numbers import substitute
from symbound.model.sign_chart import sign_chart
from symbound.numerics.facts import Facts
from symbound.numerics.indicators import IsZero
from symbound.numerics.nesting import has_deep_kinks


@dataclass(frozen=True)
class Kink:
    """A part of a formula that becomes simpler once the sign of `test` is known."""

    part: sp.Basic
    test: sp.Expr
    given: Callable[[int], sp.Basic]

    def resolved(self, formula: sp.Basic, sign: int) -> sp.Basic:
        """Simplify the formula, given that the test has this sign.

        xreplace is usually the quicker substitution, but takes exponential time on nested kinks.
        """
        simpler = {self.part: self.given(sign)}
        return substitute(formula, simpler) if has_deep_kinks(formula) else formula.xreplace(simpler)


@dataclass(frozen=True)
class Piece:
    """An open interval, and the formula that holds on it."""

    low: sp.Expr
    high: sp.Expr
    formula: sp.Expr


def kinks(formula: sp.Basic) -> Iterator[Kink]:
    """Yield the formula's relations, absolute values, signs, maxima and minima, innermost first."""
    for part in sp.postorder_traversal(formula):
        if found := kink_of(part):
            yield found


def kink_of(part: sp.Basic) -> Kink | None:
    """The kink that the outermost operation of a formula makes, if any."""
    if part.is_Relational:
        return Kink(part, part.lhs - part.rhs, lambda sign: part.func(sign, 0))
    if isinstance(part, sp.Abs):
        return Kink(part, part.args[0], lambda sign: sign * part.args[0])
    if isinstance(part, sp.sign | IsZero):
        return Kink(part, part.args[0], part.func)
    if isinstance(part, sp.Max | sp.Min):
        a, b, *rest = part.args
        gap = a - b if isinstance(part, sp.Max) else b - a
        return Kink(part, gap, lambda sign: part.func(a if sign > 0 else b, *rest, evaluate=False))
    return None


def _next_kink(formula: sp.Basic, variable: sp.Symbol) -> Kink | None:
    """The next kink to resolve so that the formula becomes smooth in the variable, innermost first."""
    if not formula.has(variable):
        return None
    if isinstance(formula, sp.Piecewise):
        condition = formula.args[0].cond
        return _next_kink(condition, variable) or next(kinks(condition), None)
    return next(filter(None, (_next_kink(part, variable) for part in formula.args)), None) or kink_of(formula)


def pieces(formula: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Facts) -> list[Piece]:
    """Split the formula into pieces that are smooth in the variable, from left to right."""
    found: list[Piece] = []
    waiting = [Piece(low, high, formula)]
    while waiting:
        piece = waiting.pop()
        if kink := _next_kink(piece.formula, variable):
            for a, b, sign in reversed(sign_chart(kink.test, variable, piece.low, piece.high, facts)):
                waiting.append(Piece(a, b, kink.resolved(piece.formula, sign)))
        else:
            found.append(piece)
        if len(found) + len(waiting) > limits.CASES:
            raise TooLargeError(f"The formula falls into more than {limits.CASES} pieces.")
    return found


def merge_pieces(found: list[Piece]) -> list[Piece]:
    """Join neighbouring pieces that have the same formula."""
    joined: list[Piece] = []
    for piece in found:
        is_same = bool(joined) and joined[-1].formula == piece.formula
        joined.append(Piece(joined.pop().low, piece.high, piece.formula) if is_same else piece)
    return joined
