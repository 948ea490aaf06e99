"""Methods that go through the distinct values of the signed sums."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.complexity.absolute import absolute_plans
from symbound.complexity.planning import Mean, Plan
from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, say
from symbound.numerics import vector_sums as kernel
from symbound.numerics.balls import nearest_float
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import Vector
from symbound.numerics.scaling import as_integer_rows
from symbound.suprema.block import Block
from symbound.suprema.scores import Score
from symbound.suprema.sums import SignedSums

ENUMERATION = Lemma(
    "enumeration",
    "Average over the sign vectors",
    "All 2^n sign vectors are equally likely, so an expectation over them is a plain mean.",
)
_SYMPY_STEP = 4_000  # operations that one step of sympy's arithmetic is worth


def tally(score: Score, sums: SignedSums, facts: Facts) -> Counter[sp.Expr] | None:
    """How many sign vectors give each value, by sympy, so for any numbers or symbols."""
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
    if len(states) * len(score.corners() or symbols) > budget:
        return None
    values: Counter[sp.Expr] = Counter()
    for state, ways in states.items():
        values[score.value(dict(zip(symbols, state)), facts)] += ways
    return values


def mean_of(values: Mapping[sp.Expr, int], sums: SignedSums) -> Mean:
    """With the working, while a reader could check it."""
    vectors = sum(values.values())
    mean = sp.Add(
        *(sp.Rational(ways, vectors) * term for value, ways in values.items() for term in _terms(value))
    )
    if len(values) > limits.SHOWN_TERMS or vectors > 2**limits.TALLY_POINTS:
        return _by_machine(mean)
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


def _by_machine(mean: sp.Expr) -> Mean:
    reason = say(
        "The mean is taken over all sign vectors in exact arithmetic, with equal sums counted together."
    )
    return Mean(mean, ENUMERATION, reason)


def enumeration_plans(score: Score, columns: list[Vector], facts: Facts) -> Iterator[Plan]:
    """`columns` hold what multiplies the signs in each of the score's sums."""
    if points := as_integer_rows(list(zip(*columns))):
        yield from _largest_form(score, *points, facts)
        yield from _root_of_square(score, *points, facts)


def _largest_form(score: Score, unit: sp.Expr, points: list[list[int]], facts: Facts) -> Iterator[Plan]:
    corners, symbols = score.corners(), score.symbols()
    scaled = corners and as_integer_rows(
        [[corner.get(symbol, sp.S.Zero) for symbol in symbols] for corner in corners]
    )
    if scaled:
        yield from largest_form_plans(
            list(dict.fromkeys(map(tuple, scaled[1]))), points, unit * scaled[0], facts
        )


def largest_form_plans(
    forms: list[tuple[int, ...]], points: list[list[int]], unit: sp.Expr, facts: Facts
) -> Iterator[Plan]:
    """For unit·max over the forms of <form, Σ σ_i point_i>."""
    if len(forms) == 2:  # max(a, b) = (a + b)/2 + |a - b|/2, and the first part has mean 0
        gaps = (sum((a - b) * x for a, b, x in zip(*forms, point)) for point in points)
        yield from map(_as_absolute_difference, absolute_plans([unit * gap / 2 for gap in gaps], facts))
    sums = kernel.VectorSums.of(points, len(forms))
    # A negative unit turns each σ into -σ, which leaves the mean as it is.
    scale = facts.absolute(unit) / 2**sums.points
    yield Plan(
        sums.cost(len(forms), kernel.largest_form(sums, forms)),
        lambda: _by_machine(scale * kernel.total_of_maximum(sums, forms)),
    )


def _as_absolute_difference(plan: Plan) -> Plan:
    def run() -> Mean | None:
        mean = plan.run()
        lead = say("The larger of two signed sums has the same mean as half of their absolute difference. ")
        return mean and replace(mean, reason=lead + mean.reason)

    return Plan(plan.operations, run)


def _root_of_square(score: Score, unit: sp.Expr, points: list[list[int]], facts: Facts) -> Iterator[Plan]:
    if not isinstance(score, Block) or (quadratic := score.set.quadratic) is None:
        return
    used = [k for k, symbol in enumerate(score.v) if symbol != 0]
    scaled = as_integer_rows([[quadratic.matrix[k][m] for m in used] for k in used])
    if scaled is None or not facts.nonnegative(scaled[0]):
        return
    sums = kernel.VectorSums.of(points, len(used))
    scale = quadratic.radius * facts.absolute(unit)
    largest = kernel.largest_square(sums, scaled[1])
    is_short = largest < 2**50

    def run() -> Mean | None:
        # Taking squares out of a long number is slow, and its root tells a reader nothing.
        squares = kernel.tally_of_squares(sums, scaled[1], limits.ROOTS // (1 if is_short else 16))
        if squares is None:
            return None
        shares = (
            sp.Rational(ways, 2**sums.points) * sp.sqrt(scaled[0] * square)
            for square, ways in squares.items()
        )
        return _by_machine(scale * sp.Add(*shares))

    # The first block of sums goes through the matrix, which is most of the work on a few wide points.
    first_block = 2 ** min(sums.points, 10) * len(used) ** 2 * (1 if is_short else 40)
    yield Plan(first_block + sums.cost(len(used) + 60, largest), run)
