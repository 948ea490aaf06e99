"""Signed sums of uniform features."""

import math

import sympy as sp

from symbound import limits
from symbound.complexity.absolute_mean import by_central_limit
from symbound.complexity.expected.mean_formulas import AbsoluteMean, as_line, mean_over_signs, sum_from_zero
from symbound.complexity.mean_plans import Mean
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, Prose, say
from symbound.lemmas.sample_lemmas import IRWIN_HALL
from symbound.model.distributions.laws import Uniform
from symbound.model.setting import SIZE
from symbound.numerics.absolute_sums import binomials
from symbound.numerics.effort import Guarantee
from symbound.solving.context import Context
from symbound.solving.planner import method

_SYMBOLIC_POINTS = 6


@method(AbsoluteMean, Guarantee.EXACT, rank=30)
def uniform_mean(goal: AbsoluteMean) -> Mean | None:
    """Return E|v| for the signed sum v by the Irwin-Hall distribution, if the feature is uniform."""
    context, v, feature = goal.context, goal.v, goal.feature
    law, slope, level = as_line(context, feature) or (None, 0, 0)
    if not isinstance(law, Uniform):
        return None
    facts = context.facts
    middle = sp.expand(slope * (law.low + law.high) / 2 + level)
    radius = sp.expand(facts.absolute(slope) * (law.high - law.low) / 2)
    checked = [
        say("{}", nt.Chain(feature, "∼", nt.Call(nt.Mark("Uniform"), middle - radius, middle + radius)))
    ]
    term = nt.product(SIGMA[POINT], feature)
    if facts.zero(middle) or facts.zero(middle**2 - radius**2):
        return _centred(context, v, term, radius if facts.zero(middle) else 2 * radius, checked)
    return _off_centre(context, v, term, facts.absolute(middle), radius, checked)


def _alternating_sum(z: sp.Expr, context: Context) -> sp.Expr:
    """Return (n + 1)!·E max(z - T, 0) in display notation, for T as in `_shortfall`."""
    k = context.symbol("k", integer=True)
    term = nt.Product(nt.Power(-1, k), nt.Binomial(SIZE, k), nt.Power(nt.Terms(z, -k), SIZE + 1))
    return sum_from_zero(term, k, z)


def _shortfall(z: sp.Expr, context: Context) -> sp.Expr:
    """Return E max(z - T, 0), where T is a sum of n independent variables uniform on [0, 1]."""
    n = context.size
    if context.count is not None and z.is_Rational:
        ways = binomials(context.count)[: max(0, z.p // z.q + 1)]
        total = sum(
            (-1) ** k * count * (z.p - k * z.q) ** (context.count + 1) for k, count in enumerate(ways)
        )
        return sp.Rational(total, z.q ** (context.count + 1) * math.factorial(context.count + 1))
    if context.count is not None:
        excesses = (context.facts.maximum([z - k, sp.S.Zero]) for k in range(n + 1))
        terms = ((-1) ** k * sp.binomial(n, k) * excess ** (n + 1) for k, excess in enumerate(excesses))
        return sp.Add(*terms) / sp.factorial(n + 1)
    k = context.symbol("k", integer=True)
    term = (-1) ** k * sp.binomial(n, k) * sp.Max(z - k, 0, evaluate=False) ** (n + 1)
    return sp.Sum(term, (k, 0, n)) / sp.factorial(n + 1)


def _centred(
    context: Context, v: sp.Expr, term: sp.Expr, reach: sp.Expr, checked: list[Prose]
) -> Mean | None:
    """Return E|v| where each signed term is uniform on [-reach, reach]."""
    if (context.count or 0) > limits.BINOMIAL_TERMS:
        return None
    half, total = nt.Over(SIZE, 2), context.symbol("T")
    reason = say(
        "With its sign, each term {} is uniform on {}. So {}, where {} is a sum of {} independent variables "
        "uniform on {}. By symmetry, {}. Integrating the Irwin-Hall distribution function of {} up to {} "
        "gives that mean.",
        term,
        nt.Span(-reach, reach, "[]"),
        nt.Chain(v, "=", nt.product(2 * reach, nt.Terms(total, nt.Product(-1, half)))),
        total,
        SIZE,
        nt.Span(0, 1, "[]"),
        nt.Chain(
            st.Expectation(nt.Bars(v)),
            "=",
            nt.product(4 * reach, st.Expectation(nt.Largest(nt.Terms(half, -total), 0))),
        ),
        total,
        half,
    )
    form = nt.Product(nt.Over(4 * reach, sp.factorial(SIZE + 1)), _alternating_sum(SIZE / 2, context))
    value = 4 * reach * _shortfall(context.size / 2, context)
    return Mean(value, IRWIN_HALL, reason, form, checked, by_central_limit(reach**2 / 3))


def _off_centre(
    context: Context, v: sp.Expr, term: sp.Expr, middle: sp.Expr, radius: sp.Expr, checked: list[Prose]
) -> Mean | None:
    """Return E|v| where each signed term is ±middle plus noise that is uniform on [-radius, radius]."""
    ratio, count = sp.cancel(middle / radius), context.count or 0
    if not context.facts.positive(radius):
        return None
    digits = max(ratio.p, ratio.q).bit_length() + 8 if ratio.is_Rational else 0
    if count > _SYMBOLIC_POINTS and not 0 < count**3 * digits <= limits.OPERATIONS // 4:
        return None
    j, z = context.symbol("j", integer=True), context.symbol("z", real=True)
    total, g, z_j = context.symbol("T"), context.symbol("G"), sp.IndexedBase(z.name)[j]
    level = SIZE / 2 + ratio * (SIZE / 2 - j)
    reason = say(
        "With its sign, each term {} is {} or {}, plus independent noise that is uniform on {}. If {} of the "
        "terms take {}, then {}, where {} is a sum of {} independent variables uniform on {}. The number {} "
        "is binomial. By symmetry, the mean of {} is twice that of its negative part. Integrating the "
        "Irwin-Hall distribution function gives {}.",
        term,
        middle,
        -middle,
        nt.Span(-radius, radius, "[]"),
        j,
        middle,
        nt.Chain(v, "=", nt.product(2 * radius, nt.Terms(total, -z_j))),
        total,
        SIZE,
        nt.Span(0, 1, "[]"),
        j,
        nt.Bars(v),
        nt.Chain(nt.Call(g, z), "=", st.Expectation(nt.Largest(nt.Terms(z, -total), 0))),
    )
    weighted = nt.Product(nt.Binomial(SIZE, j), nt.Call(g, z_j))
    form = nt.Product(nt.Over(4 * radius, nt.Power(2, SIZE)), sum_from_zero(weighted, j, SIZE))

    def shortfall_at(count: sp.Expr) -> sp.Expr:
        there = level.xreplace({SIZE: context.size, j: count})
        return _shortfall(there if context.count is None else sp.expand(there), context)

    value = 4 * radius * mean_over_signs(shortfall_at, j, context)
    shortfall = nt.Product(nt.Over(1, sp.factorial(SIZE + 1)), _alternating_sum(z, context))
    return Mean(
        value if context.count is None or value.has(sp.Max) else sp.factor(value),
        IRWIN_HALL,
        reason,
        form,
        checked,
        by_central_limit(sp.expand(middle**2 + radius**2 / 3)),
        [Equation(z_j, sp.expand(level)), Equation(nt.Call(g, z), shortfall)],
    )
