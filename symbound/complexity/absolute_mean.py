"""Exact methods for E|Σ σ_i a_i|. The complexity of a linear class over a box is a sum of these."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import sympy as sp

from symbound import limits
from symbound.complexity.mean_plans import Mean, SignMean
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import Instance, at, say
from symbound.lemmas.sign_lemmas import DOMINANT_TERM, MEET_IN_THE_MIDDLE, SUM_POLYNOMIAL, WALK_ABS
from symbound.model.sets.interval import Interval
from symbound.model.setting import SIZE
from symbound.numerics import absolute_sums as kernel
from symbound.numerics.absolute_sums import Sizes
from symbound.numerics.effort import Guarantee
from symbound.numerics.facts import Facts
from symbound.numerics.integer_scaling import Packing, as_integers
from symbound.solving.planner import Plan, method
from symbound.suprema.all_functions import AllFunctionsScore
from symbound.suprema.linear_forms import SumValues, negated
from symbound.suprema.scores import Score
from symbound.suprema.support_score import SupportScore

_A = sp.IndexedBase(AuxiliarySymbol("a"))[POINT]
_MEETING = say(
    "Split the points in two halves and list the signed sums of each. For each sum of one half, the sorted "
    "list of the other shows where the total changes sign. That averages over all sign vectors, in exact "
    "arithmetic."
)


def interval_of(score: Score) -> Interval | None:
    """Return the interval if the score is a supremum over one weight in an interval, and else None.

    Such a score is a multiple of |v| plus a multiple of v, for one signed sum v.
    """
    return score.set if isinstance(score, SupportScore) and isinstance(score.set, Interval) else None


def mean_slope(score: Score, at_one: SumValues, facts: Facts) -> sp.Expr:
    """Return c such that E[score] = c·E|t|, for a score whose signed sums are t times those of `at_one`.

    The score is linear in t on either side of 0, and t is as likely to be positive as negative.
    """
    return (score.value(at_one, facts) + score.value(negated(at_one), facts)) / 2


def absolute_plans(
    values: Sequence[sp.Expr], facts: Facts, feature: sp.Expr | None = None
) -> Iterator[Plan[Mean]]:
    """Yield the plans that compute E|Σ σ_i a_i| exactly, where the a_i are the `values` of a `feature`."""
    scaled = as_integers(values)
    if scaled is None:
        if len(set(values)) <= 64 and (packing := Packing.of(values)):
            yield from _irrational(packing)
        return
    unit, sizes = facts.absolute(scaled[0]), Counter(abs(a) for a in scaled[1] if a)
    steps, whole = sum(sizes.values()), sum(size * count for size, count in sizes.items())

    def mean(total: int) -> sp.Expr:
        return unit * sp.Rational(total, 2**steps)

    if len(sizes) <= 1:
        yield Plan(0, lambda: _walk(steps, unit, at() if steps == len(values) else at(m=steps)))
        return
    if 2 * max(sizes) >= whole:
        reason = say(
            "The largest term outweighs all others together, so it fixes the sign, and the others average "
            "to 0."
        )
        use = at(u=nt.Row(*values) if feature is None else feature)
        yield Plan(0, lambda: Mean(unit * max(sizes), DOMINANT_TERM, reason, bindings=[use]))
    if (bits := kernel.polynomial_bits(sizes)) <= limits.POLYNOMIAL_BITS:
        z = AuxiliarySymbol("z")
        reason = say(
            "Scale the terms of a signed sum to whole numbers {}, with total {}. The coefficient of {} in "
            "the product of all {} counts the sign vectors whose sum is {}. Multiplying out gives the whole "
            "distribution, and so the exact mean.",
            nt.Chain(_A, "≥", 0),
            AuxiliarySymbol("A"),
            nt.Power(z, AuxiliarySymbol("k")),
            nt.Row(nt.Terms(1, nt.Power(z, _A))),
            nt.Terms(2 * AuxiliarySymbol("k"), -AuxiliarySymbol("A")),
        )
        yield Plan(3 * bits, lambda: Mean(mean(kernel.polynomial_total(sizes)), SUM_POLYNOMIAL, reason))
    price = 2000 + 10 * steps
    yield from meeting_plans(sizes, price, lambda total, _: Mean(mean(total), MEET_IN_THE_MIDDLE, _MEETING))


def meeting_plans(sizes: Sizes, price: int, mean: Callable[[int, int], Mean | None]) -> Iterator[Plan[Mean]]:
    """Yield a plan that meets in the middle, unless a half has too many sums. Each sum costs `price`.

    `mean` takes the total of |Σ σ_i a_i| over all signs, and the smallest such value that is not 0.
    """
    if (length := kernel.half_length(sizes)) <= limits.HALF_SUMS:
        yield Plan(length * price, lambda: mean(*kernel.meet_in_the_middle_total(sizes)))


@method(SignMean, Guarantee.EXACT, rank=30)
def by_equal_points(goal: SignMean) -> Mean | None:
    """Return the mean supremum for the class of all functions into a set.

    Each group of equal points is a random walk of its own. The weights differ at most in sign.
    """
    if not isinstance(score := goal.score, AllFunctionsScore):
        return None
    sizes = Counter(map(len, score.groups))
    walks = nt.terms(
        *(nt.product(count, walk_value(sp.Integer(size))) for size, count in sorted(sizes.items()))
    )
    working = nt.product(score.span.radius * goal.facts.absolute(score.weights[0]), walks)
    m = AuxiliarySymbol("m")
    reason = say(
        "A point that occurs {} times gives a random walk, whose mean distance from 0 is {}. For a single "
        "point that is 1.",
        m,
        walk_mean(m),
    )
    return Mean(nt.plain(working), WALK_ABS, reason, working, bindings=[at(m=size) for size in sorted(sizes)])


def walk_mean(steps: sp.Expr) -> sp.Expr:
    """Return E|σ_1 + ... + σ_m| in display notation, for a number or a symbol m."""
    below = steps - 1
    half = below // 2 if steps.is_Integer else nt.Floor(nt.Over(below, 2))
    return nt.Product(steps, nt.Power(2, -below), nt.Binomial(below, half))


def walk_value(steps: sp.Expr) -> sp.Expr:
    """Return E|σ_1 + ... + σ_m| as a plain sympy expression, for m steps."""
    if steps.is_Integer:
        return sp.Rational(kernel.walk_total(int(steps)), 2 ** int(steps))
    return nt.plain(walk_mean(steps))


def by_central_limit(mean_square: sp.Expr) -> sp.Expr:
    """Return the asymptotic form of E|Σ σ_i a_i|, for independent a_i with this mean square."""
    return sp.sqrt(2 * SIZE * mean_square / sp.pi)


def _walk(steps: int, unit: sp.Expr, use: Instance) -> Mean:
    m = AuxiliarySymbol("m")
    reason = say(
        "A sum of {} signs with equal weights is a random walk, whose mean distance from 0 is {} steps.",
        m,
        walk_mean(m),
    )
    value = unit * walk_value(sp.Integer(steps))
    working = nt.product(unit, walk_mean(sp.Integer(steps))) if steps else None
    return Mean(value, WALK_ABS, reason, working, bindings=[use])


def _irrational(packing: Packing) -> Iterator[Plan[Mean]]:
    """Yield a meet-in-the-middle plan for irrational terms, which `packing` encodes as integers.

    The plan gives up if a signed sum is too close to 0 for its sign to be certain.
    """
    sizes = Counter(abs(a) for a in packing.integers if a)

    def mean(total: int, smallest: int) -> Mean | None:
        if smallest <= packing.doubt:
            return None
        return Mean(packing.unpack(total) / 2 ** sum(sizes.values()), MEET_IN_THE_MIDDLE, _MEETING)

    if sizes:
        yield from meeting_plans(sizes, 2000 + 4 * max(sizes).bit_length(), mean)
