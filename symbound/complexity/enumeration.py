"""Exact means over the signs, by enumerating the distinct values of the signed sums."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import sympy as sp

from symbound import limits
from symbound.complexity import high_dimension
from symbound.complexity.absolute_mean import absolute_plans
from symbound.complexity.mean_plans import Mean
from symbound.derivation import notation as nt
from symbound.derivation.steps import say
from symbound.lemmas.sign_lemmas import ENUMERATION
from symbound.model.sets.ball import Ball
from symbound.numerics import vector_sums as kernel
from symbound.numerics.balls import nearest_float
from symbound.numerics.facts import Facts
from symbound.numerics.integer_scaling import as_integer_rows, as_integers
from symbound.numerics.polyhedra import Vector
from symbound.solving.planner import Plan
from symbound.suprema.linear_forms import SumWeights
from symbound.suprema.scores import Score
from symbound.suprema.signed_sums import SignedSums
from symbound.suprema.support_score import SupportScore

_SYMPY_STEP = 4_000  # the cost of one step of sympy's arithmetic, in operations
_FACTORING = 3 * 10**11  # the limit on the number of roots times the cube of their digits
_SHORT_DIGITS = 8  # roots of numbers with at most this many digits repeat, or are quick
_MOST_ROOTS = 20_000
_MAXIMISER = 20  # a maximiser costs as much as this many suprema


def has_slow_roots(score: Score, sums: SignedSums, times: int, with_maximiser: bool = False) -> bool:
    """Whether sympy would take too long to compute the score's lp norms this many times.

    sympy tries to factor every number that is under a root.
    """
    for leaf in score.leaves():
        if isinstance(leaf, SupportScore) and isinstance(ball := leaf.set, Ball) and len(leaf.symbols()) > 1:
            columns = [sums.column(symbol) for symbol in leaf.symbols()]
            values = [a for column in columns for a in (*column, sp.Add(*map(abs, _fractions(column))))]
            digits = ball.digits_under_root(values)
            if ball.q.is_Integer:
                is_slow = times * digits**3 * (_MAXIMISER if with_maximiser else 1) > _FACTORING
            else:  # each coordinate has a root of its own
                is_slow = digits > _SHORT_DIGITS and times * len(columns) > _MOST_ROOTS
            if is_slow or digits > limits.NUMBER_DIGITS:
                return True
    return False


def _fractions(values: Vector) -> Iterator[sp.Expr]:
    return (value for value in values if value.is_Rational)


def tally(
    score: Score, sums: SignedSums, facts: Facts, most_values: int = limits.ROOTS
) -> Counter[sp.Expr] | None:
    """Count the sign vectors that give each value of the score, or return None if that costs too much.

    The arithmetic is sympy's, so the points may hold any numbers or symbols.
    """
    symbols = score.symbols()
    if not score.is_exact() or 2 ** min(64, len(symbols) - len(score.named_sums())) > limits.ROOTS:
        return None
    points = list(zip(*map(sums.column, symbols)))
    budget = limits.OPERATIONS // _SYMPY_STEP // len(symbols)
    states = Counter({(sp.S.Zero,) * len(symbols): 1})
    for point in points:
        budget -= 4 * len(states)
        following: Counter[tuple[sp.Expr, ...]] = Counter()
        for state, ways in states.items():
            following[tuple(s + a for s, a in zip(state, point))] += ways
            following[tuple(s - a for s, a in zip(state, point))] += ways
        states = following
        if len(states) > limits.ROOTS or budget < 0:
            return None
    if len(states) * len(score.corners() or symbols) > budget or has_slow_roots(score, sums, len(states)):
        return None
    values: Counter[sp.Expr] = Counter()
    for state, ways in states.items():
        values[score.value(dict(zip(symbols, state)), facts)] += ways
        if len(values) > most_values:
            return None
    return values


def mean_of(values: Mapping[sp.Expr, int], sums: SignedSums) -> Mean:
    """Return the mean of a tally. The sum is shown if it is short enough for a reader to check."""
    vectors = sum(values.values())
    mean = sp.Add(
        *(sp.Rational(ways, vectors) * term for value, ways in values.items() for term in _terms(value))
    )
    if len(values) > limits.SHOWN_TERMS or vectors > 2**limits.TALLY_POINTS:
        return _without_working(mean)
    ordered = sorted(
        values,
        key=lambda value: nearest_float(value.xreplace(dict.fromkeys(value.free_symbols, sp.S.One))) or 0,
    )
    total = nt.Terms(*(nt.Product(values[value], sums.setting.shown(value)) for value in ordered))
    reason = say(
        "Each term below is a number of sign vectors times the value that they give, and there are {} "
        "vectors in all.",
        nt.Chain(nt.Power(2, vectors.bit_length() - 1), "=", vectors),
    )
    return Mean(mean, ENUMERATION, reason, nt.Over(total, vectors))


def _terms(value: sp.Expr) -> tuple[sp.Expr, ...]:
    return tuple(sp.Add.make_args(sp.expand_mul(value, deep=False) if value.is_Mul else value))


def _without_working(mean: sp.Expr) -> Mean:
    """Return an exact mean with no working shown."""
    reason = say(
        "The mean is taken over all sign vectors in exact arithmetic, with equal sums counted together."
    )
    return Mean(mean, ENUMERATION, reason)


def enumeration_plans(score: Score, columns: list[Vector], facts: Facts) -> Iterator[Plan[Mean]]:
    """Yield the integer-arithmetic plans for a maximum of linear forms or a Euclidean norm.

    `columns` hold the coefficients of the signs in each of the score's signed sums.
    """
    if points := as_integer_rows(list(zip(*columns))):
        yield from _largest_form(score, *points, facts)
        yield from _root_of_square(score, *points, facts)


def _largest_form(score: Score, unit: sp.Expr, points: list[list[int]], facts: Facts) -> Iterator[Plan[Mean]]:
    """Yield the plans for a score that is a maximum of finitely many linear forms in the signed sums."""
    corners, symbols = score.corners(), score.symbols()
    if not corners:
        return
    if (
        len(symbols) > high_dimension.WIDE
        and len(corners) > 2
        and all(len(corner) <= 1 for corner in corners)
    ):
        yield from _largest_coordinate(corners, symbols, unit, points, facts)
    elif scaled := as_integer_rows([[corner.get(v, sp.S.Zero) for v in symbols] for corner in corners]):
        yield from largest_form_plans(
            list(dict.fromkeys(map(tuple, scaled[1]))), points, unit * scaled[0], facts
        )


def _largest_coordinate(
    corners: list[SumWeights], symbols: list[sp.Expr], unit: sp.Expr, points: list[list[int]], facts: Facts
) -> Iterator[Plan[Mean]]:
    """Yield a plan for a set whose corners lie on the axes, such as an l1 ball or a simplex."""
    places = {symbol: k for k, symbol in enumerate(symbols)}
    entries = [next(iter(corner.items()), (symbols[0], sp.S.Zero)) for corner in corners]
    if (scaled := as_integers([weight for _, weight in entries])) is None:
        return
    picks = [(places[symbol], weight) for (symbol, _), weight in zip(entries, scaled[1])]
    sums = kernel.VectorSums.of(points, len(picks))
    scale = facts.absolute(unit * scaled[0]) / 2**sums.points
    yield Plan(
        sums.cost(len(picks), high_dimension.largest_pick(sums, picks)),
        lambda: _without_working(scale * high_dimension.total_of_largest_pick(sums, picks)),
    )


def largest_form_plans(
    forms: list[tuple[int, ...]], points: list[list[int]], unit: sp.Expr, facts: Facts
) -> Iterator[Plan[Mean]]:
    """Yield the plans for the mean of unit·max over the forms of <form, Σ σ_i point_i>."""
    if len(forms) == 2:  # max(a, b) = (a + b)/2 + |a - b|/2, and the first part has mean 0
        gaps = (sum((a - b) * x for a, b, x in zip(*forms, point)) for point in points)
        yield from map(_as_absolute_difference, absolute_plans([unit * gap / 2 for gap in gaps], facts))
    sums = kernel.VectorSums.of(points, len(forms))
    # A negative unit turns each σ into -σ, which leaves the mean as it is.
    scale = facts.absolute(unit) / 2**sums.points
    largest = kernel.largest_form(sums, forms)
    # The first block of sums goes through every form, which is most of the work on a few wide points.
    first_block = 2 ** min(sums.points, 10) * len(forms) * sums.dimension * (1 if largest < 2**62 else 40)
    yield Plan(
        max(first_block, sums.cost(len(forms), largest)),
        lambda: _without_working(scale * kernel.total_of_maximum(sums, forms)),
    )


def _as_absolute_difference(plan: Plan[Mean]) -> Plan[Mean]:
    def run() -> Mean | None:
        mean = plan.run()
        lead = say("The larger of two signed sums has the same mean as half of their absolute difference. ")
        return mean and replace(mean, reason=lead + mean.reason)

    return Plan(plan.operations, run)


@dataclass(frozen=True)
class _Square:
    """radius·sqrt(unit·vᵀ·matrix·v), where v is a signed sum of the points."""

    radius: sp.Expr
    unit: sp.Expr
    matrix: list[list[int]]
    points: list[list[int]]


def _as_square(block: SupportScore, points: list[list[int]]) -> _Square | None:
    shape, used = block.set, [k for k, symbol in enumerate(block.v) if symbol != 0]
    if isinstance(shape, Ball) and shape.is_euclidean and len(used) > high_dimension.WIDE >= len(points):
        if (weights := as_integers([shape.scales[k] ** 2 for k in used])) is None:
            return None
        points, matrix = high_dimension.gram_coordinates(points, weights[1])
        return _Square(shape.radius, weights[0], matrix, points)
    if (quadratic := shape.quadratic) is None:
        return None
    scaled = as_integer_rows([[quadratic.matrix[k][m] for m in used] for k in used])
    return None if scaled is None else _Square(quadratic.radius, *scaled, points)


def _root_of_square(
    score: Score, unit: sp.Expr, points: list[list[int]], facts: Facts
) -> Iterator[Plan[Mean]]:
    """Yield a plan for a score that is the square root of a quadratic form in the signed sums."""
    found = _as_square(score, points) if isinstance(score, SupportScore) else None
    if found is None or not facts.nonnegative(found.unit):
        return
    width = len(found.matrix)
    sums = kernel.VectorSums.of(found.points, width)
    scale = found.radius * facts.absolute(unit)
    largest = kernel.largest_square(sums, found.matrix)
    is_short = largest < 2**50

    def run() -> Mean | None:
        # Taking squares out of a long number is slow, and its root tells a reader nothing.
        squares = kernel.tally_of_squares(sums, found.matrix, limits.ROOTS // (1 if is_short else 16))
        if squares is None or sum(math.log10(square + 1) ** 3 for square in squares) > _FACTORING / 2:
            return None
        shares = (
            sp.Rational(ways, 2**sums.points) * sp.sqrt(found.unit * square)
            for square, ways in squares.items()
        )
        return _without_working(scale * sp.Add(*shares))

    # The first block of sums goes through the matrix, which is most of the work on a few wide points.
    first_block = 2 ** min(sums.points, 10) * width**2 * (1 if is_short else 40)
    yield Plan(first_block + sums.cost(width + 60, largest), run)
