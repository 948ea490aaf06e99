"""The class of all functions into a set: the signs at each distinct point form a random walk of their own."""

from collections import Counter

import sympy as sp

from symbound import limits
from symbound.complexity.absolute_mean import by_central_limit, walk_mean, walk_value
from symbound.complexity.expected.expected_problem import SAMPLE, ExpectedRademacher, Solution
from symbound.complexity.expected.inner_class import InnerClass
from symbound.complexity.expected.mean_formulas import binomial_limit, binomial_mean, readable
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, Proof, Table, say
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.counting_lemmas import ALL_FUNCTIONS
from symbound.lemmas.sample_lemmas import BINOMIAL_COUNT
from symbound.model.distributions.almost_surely import coinciding
from symbound.model.function_classes import AllFunctions
from symbound.model.setting import SIZE
from symbound.model.value_sets import finite_values, value_interval
from symbound.numerics.effort import Guarantee
from symbound.solving.context import Context
from symbound.solving.planner import method

_X = sp.Symbol("x")
_SHOWN_MASSES = 3


@method(ExpectedRademacher, Guarantee.EXACT, rank=20)
def by_distinct_points(problem: ExpectedRademacher) -> Solution | None:
    """Compute R_n for the class of all functions, under a continuous or a finite distribution."""
    core, setting = InnerClass.of(problem), problem.setting.twin()
    if not isinstance(functions := core.named.hypotheses, AllFunctions):
        return None
    span = value_interval(functions, setting)
    is_binary = functions._range.kind != "interval" and len(finite_values(functions, setting)) == 2
    weight = core.weight((span.low, span.high) if is_binary else None)
    if weight is None or (problem.convention.is_absolute and span.centre[0] != 0):
        return None
    proof, scale = core.begin(weight), weight * span.radius
    givens = core.givens(setting)
    reason = say(
        "Each distinct point gets its own value: {} where its signs add up to more than 0, and else {}. ",
        span.high,
        span.low,
    )
    if span.centre[0] != 0:
        reason += say("The middle of the two adds a signed sum of mean 0. ")
    if any(map(problem.joint.is_atomless, problem.joint.inputs)):
        reason += say("With probability 1 the points are distinct, so each adds {}.", span.radius)
        checked = [say("the points have a continuous law")]
        proof.equals(scale * problem.convention.numerator, ALL_FUNCTIONS, reason, checked=checked)
        return Solution(proof, givens, proof.current if problem.context.count is None else None)
    if (masses := _masses(problem)) is None:
        return None
    (m, a), count = _letters(problem.context), st.Sub(problem.context.symbol("N"), _X)
    reason += say(
        "The signs of a point that occurs {} times are a random walk, whose mean distance from 0 is {}. "
        "Let {} be the number of times that {} occurs.",
        m,
        a[m],
        count,
        _X,
    )
    factor = nt.product(scale, problem.convention.factor(SIZE))
    each = st.Expectation(st.Sub(a.label, count), SAMPLE)
    equations = [Equation(a[m], walk_mean(m)), Equation(a[0], sp.S.Zero)]
    proof.equals(nt.product(factor, st.Summation(each, _X)), ALL_FUNCTIONS, reason, equations=equations)
    _add_binomial_sums(problem.context, proof, factor, masses)
    if problem.context.count is not None:
        return Solution(proof, givens)
    leading = sp.Add(*(points * by_central_limit(mass) for mass, points in masses.items()))
    return Solution(proof, givens, sp.factor_terms(nt.plain(factor) * leading))


def _letters(context: Context) -> tuple[sp.Symbol, sp.IndexedBase]:
    """Return the letters for a number of steps, and for the mean distance of a walk after them."""
    return context.symbol("m", integer=True), sp.IndexedBase(context.symbol("a"))


def _masses(problem: ExpectedRademacher) -> Counter[sp.Expr] | None:
    """Count the points of each probability. Return None if points may coincide or the sums cost too much."""
    outcomes = problem.joint.outcomes(problem.joint.inputs)
    if outcomes is None or coinciding(outcomes, problem.facts):
        return None
    masses, count = Counter(outcomes.values()), problem.context.count or 1
    most = binomial_limit(masses)
    return masses if count <= most and len(masses) * count <= 10 * most else None


def _add_binomial_sums(context: Context, proof: Proof, factor: sp.Expr, masses: Counter[sp.Expr]) -> None:
    m, a = _letters(context)

    def written(mass: sp.Expr) -> sp.Expr:
        if mass == 1:
            return nt.Shown(a[SIZE], walk_value(SIZE))
        chance = nt.Binomial(SIZE, m), nt.Power(mass, m), nt.Power(1 - mass, SIZE - m)
        return nt.Total(nt.Product(*chance, nt.Shown(a[m], walk_value(m))), m, SIZE)

    reason = say(
        "The number of times that a point occurs is binomial. Points of equal probability add the same."
    )
    total = nt.product(factor, nt.terms(*(nt.product(points, written(p)) for p, points in masses.items())))
    if context.count is None:
        proof.equals(total, BINOMIAL_COUNT, reason)
        return
    n, table = context.count, None
    distances = [walk_value(sp.Integer(k)) for k in range(n + 1)]
    if n <= limits.TALLY_POINTS and len(masses) <= _SHOWN_MASSES:
        header = [say("probability, for {}", nt.Chain(st.Probability(_X), "=", mass)) for mass in masses]
        rows = (
            (sp.Integer(k), distances[k], *(sp.binomial(n, k) * p**k * (1 - p) ** (n - k) for p in masses))
            for k in range(1, n + 1)
        )
        table = Table(((m,), (a[m],), *header), tuple(rows))
    proof.equals(total, BINOMIAL_COUNT, reason, table=table)
    value = sp.Add(*(points * binomial_mean(distances, mass) for mass, points in masses.items()))
    value = sp.expand(value * nt.plain(factor).xreplace({SIZE: context.size}))
    reason = say("Put in {}, and add up.", nt.Chain(SIZE, "=", context.size))
    proof.equals(readable(value), EVALUATION, reason)
