"""A threshold that can move in only part of a continuous distribution's support."""

import sympy as sp

from symbound.complexity.absolute_mean import walk_value
from symbound.complexity.expected.expected_problem import SAMPLE, ExpectedRademacher, Solution
from symbound.complexity.expected.line_classes import on_the_line
from symbound.complexity.expected.mean_formulas import as_line, binomial_limit, binomial_mean, readable
from symbound.complexity.labeling_means import threshold_mean
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, say
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.sample_lemmas import BINOMIAL_COUNT, THRESHOLD_WINDOW
from symbound.model.distributions.laws import Law
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.numerics.facts import Facts
from symbound.shattering.line_family import LineFamily
from symbound.solving.context import Context
from symbound.solving.planner import method


def _below(law: Law, t: sp.Expr, facts: Facts) -> sp.Expr | None:
    """The distribution function of a continuous law, where it is known."""
    return sp.Integer(int(t is sp.oo)) if t.is_infinite else law.cdf(t, facts)


def _mass(context: Context, family: LineFamily) -> sp.Expr | None:
    """The probability that the feature lies where the threshold can move."""
    facts, room = context.facts, family.room
    law, slope, level = as_line(context, family.feature) or (None, sp.S.Zero, sp.S.Zero)
    if law is None or not law.is_atomless or not (facts.positive(slope) or facts.positive(-slope)):
        return None
    side = facts.sign(slope)
    low, high = (
        _below(law, side * end if end.is_infinite else (end - level) / slope, facts)
        for end in (room.low, room.high)
    )
    return None if low is None or high is None else side * (high - low)


def _gain(points: sp.Expr) -> sp.Expr:
    """The mean of the best score on this many points, among which the threshold can cut anywhere."""
    return walk_value(points) + walk_value(points + 1) - 1


@method(ExpectedRademacher, Guarantee.EXACT, rank=50)
def by_window(problem: ExpectedRademacher) -> Solution | None:
    """Compute R_n for one threshold, from the binomial number of points that lie within its reach."""
    line = None if problem.convention.is_absolute else on_the_line(problem)
    if line is None or not line.has_one_cut or sorted(line.family.changes) != [0, 1]:
        return None
    feature, room, n = line.family.feature, line.family.room, problem.context.count
    if (mass := _mass(problem.context, line.family)) is None or (n or 0) > binomial_limit([mass]):
        return None
    m, p, count, b = problem.context.symbol("m", integer=True), *map(problem.context.symbol, "pNb")
    form, why = threshold_mean(m)
    window, scale = nt.Span(room.low, room.high, "()"), line.scale
    reason = say(
        "Where {} lies outside {}, all hypotheses agree, so those points add a signed sum of mean 0. Let {} "
        "be the number of the other points. They are distinct with probability 1, and the threshold can cut "
        "them anywhere. ",
        *(feature, window, count),
    )
    reason += why + say(" Call this mean {}.", st.Sub(b, m)) + line.recoding()
    proof, factor = line.core.begin(line.weight), nt.product(scale, problem.convention.factor(SIZE))
    proof.equals(
        nt.product(factor, st.Expectation(st.Sub(b, count), SAMPLE)),
        THRESHOLD_WINDOW,
        reason,
        checked=[say("{} has a continuous law", feature)],
        equations=[Equation(st.Sub(b, m), form), Equation(st.Sub(b, 0), sp.S.Zero)],
    )
    chance = nt.Binomial(SIZE, m), nt.Power(p, m), nt.Power(nt.Terms(1, -p), SIZE - m)
    total = nt.product(factor, nt.Total(nt.Product(*chance, st.Sub(b, m)), m, SIZE))
    if n is None:
        term = sp.binomial(SIZE, m) * mass**m * sp.Pow(1 - mass, SIZE - m)
        value = sp.Sum(term * _gain(m), (m, 1, SIZE))
        total = nt.Shown(total, nt.plain(factor) * value)
    reason = say("Each point lies in {} with probability {}, so {} is binomial.", window, p, count)
    proof.equals(total, BINOMIAL_COUNT, reason, equations=[Equation(p, mass)])
    if n is not None:
        gains = [_gain(sp.Integer(k)) for k in range(n + 1)]
        reason = say("Put in {}, and add up.", nt.Chain(SIZE, "=", problem.context.size))
        proof.equals(readable(scale * binomial_mean(gains, mass) / n), EVALUATION, reason)
    return Solution(proof, line.givens)
