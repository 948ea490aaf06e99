"""Find where a formula in one variable changes sign, and prove that it does so nowhere else."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import isqrt

import sympy as sp
from flint import arb, ctx

from symbound import limits
from symbound.errors import UndecidedError
from symbound.numerics.arb_intervals import BITS, NoBoundError, Slopes, Span, Values
from symbound.numerics.asymptotic_intervals import FIRST_START, Tail
from symbound.numerics.balls import exact_value

_ROOT_BITS = 60


@dataclass(frozen=True)
class EventualSign:
    """The eventual sign of a formula, which holds from `start` on. Zero is allowed unless `is_strict`."""

    start: int
    sign: int
    is_strict: bool


def eventual_sign(formula: sp.Expr, variable: sp.Symbol, start: int = 1) -> EventualSign | None:
    """Prove the formula's eventual sign, trying powers of 10 up to `LARGEST_COUNT` as the start, or give
    None.
    """
    weak, first = None, 100
    with ctx.workprec(BITS):
        while first <= limits.LARGEST_COUNT:
            with suppress(NoBoundError):
                factor = Tail(variable, max(first, start, FIRST_START))(formula).factor
                if factor.sign:
                    return EventualSign(max(first, start), factor.sign, True)
                if weak is None and (factor.low >= 0 or factor.high <= 0):
                    weak = EventualSign(max(first, start), 1 if factor.low >= 0 else -1, False)
            first *= 10
    return weak


def last_failure(
    margin: sp.Expr, variable: sp.Symbol, first: int, last: int, holds: Callable[[int], bool]
) -> int | None:
    """Return the last integer from `first` to `last` at which `holds` is false, or None.

    `holds` must be true wherever `margin` is positive, since such ranges are skipped.
    """
    pending = [(first, last)] if first <= last else []
    for _ in range(limits.INVERSION_RANGES):
        if not pending:
            return None
        low, high = pending.pop()
        if low == high:
            if not holds(low):
                return low
            continue
        with ctx.workprec(BITS):
            if _sign(margin, Values(variable, Span.between(low, high))) == 1:
                continue
        middle = isqrt(low * high) if high > 4 * low > 0 else (low + high) // 2
        pending += [(low, middle), (middle + 1, high)]
    raise _too_close()


def crossings(
    formula: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr
) -> list[tuple[sp.Expr, ...]]:
    """Return narrow rational intervals around all the zeros between `low` and `high`.

    Both ends must be positive, and not zeros. Each interval holds exactly one zero, where the sign changes.
    """
    with ctx.workprec(BITS):
        whole = Span.of(low).hull(Span.of(high))
        runs: list[tuple[Span, int]] = []  # stretches on which the formula is strictly monotone
        for piece, slope in _monotone_pieces(formula, variable, whole):
            if runs and runs[-1][0].high == piece.low and runs[-1][1] == slope:
                piece = piece.hull(runs.pop()[0])
            runs.append((piece, slope))
        found = []
        for run, slope in runs:
            signs = [_sign_at(formula, variable, end) for end in (run.low, run.high)]
            if not all(signs):
                raise _too_close()
            if signs[0] != signs[1]:
                found.append(_narrowed(formula, variable, run, slope))
        return found


def _monotone_pieces(formula: sp.Expr, variable: sp.Symbol, whole: Span) -> Iterator[tuple[Span, int]]:
    """Yield monotone pieces that cover all the zeros, left to right, each with the sign of its slope."""
    pending = [whole]
    for _ in range(limits.INVERSION_RANGES):
        if not pending:
            return
        piece = pending.pop()
        with suppress(NoBoundError):
            if Values(variable, piece)(formula).sign:
                continue
            if slope := Slopes(variable, piece)(formula)[1].sign:
                yield piece, slope
                continue
        middle = _middle(piece)
        if not piece.low < middle < piece.high:
            break
        pending += [Span(middle, piece.high), Span(piece.low, middle)]
    raise _too_close()


def _narrowed(formula: sp.Expr, variable: sp.Symbol, run: Span, slope: int) -> tuple[sp.Expr, ...]:
    while run.high - run.low > run.low / 2**_ROOT_BITS:
        middle = _middle(run)
        if not _sign_at(formula, variable, middle):  # the zero itself
            middle = _middle(Span(run.low, middle))
        sign = _sign_at(formula, variable, middle)
        if not sign:
            break
        run = Span(run.low, middle) if sign == slope else Span(middle, run.high)
    return exact_value(run.low), exact_value(run.high)


def _middle(span: Span) -> arb:
    return (span.low * span.high).sqrt().mid()


def _sign_at(formula: sp.Expr, variable: sp.Symbol, point: arb) -> int:
    return _sign(formula, Values(variable, Span(point, point)))


def _sign(formula: sp.Expr, values: Values) -> int:
    try:
        return values(formula).sign
    except NoBoundError:
        return 0


def _too_close() -> UndecidedError:
    return UndecidedError(
        "Interval arithmetic could not tell the two sides apart everywhere: they touch, jump, have a "
        "pole, or nearly cancel. Simplify the inequality, so that the unknown occurs in fewer places."
    )
