"""Thresholds under a finite distribution: a walk along the outcomes, where equal points step together."""

import math

import sympy as sp

from symbound import limits
from symbound.complexity.expected.discrete import law_of
from symbound.complexity.expected.expected_problem import ExpectedRademacher, Solution
from symbound.complexity.expected.line_classes import on_the_line
from symbound.complexity.expected.mean_formulas import readable
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, say
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.sample_lemmas import TIED_WALK
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.numerics.walks import drawn_prefix_total
from symbound.solving.planner import method


@method(ExpectedRademacher, Guarantee.EXACT, rank=80)
def by_ties(problem: ExpectedRademacher) -> Solution | None:
    """Compute R_n exactly for one-way thresholds under a finite distribution with rational probabilities."""
    outcomes, n = problem.outcomes, problem.context.count
    if outcomes is None or n is None or problem.convention.is_absolute:
        return None
    if not all(mass.is_Rational for mass in outcomes.values()) or (line := on_the_line(problem)) is None:
        return None
    if sorted(line.family.changes) != [0, 1] or not line.family.is_unrestricted:
        return None
    law = law_of(problem.context, problem.context.population.in_variables(line.family.feature))
    assert law is not None  # the outcomes are listed
    masses = {value: mass for (value,), mass in law.items()}
    whole = math.lcm(*(sp.denom(mass) for mass in masses.values()))
    cost = len(masses) * n * n * (30 + n * (1 + whole.bit_length() // 8))
    if cost > limits.TIED_WALK_OPERATIONS or not all(value.is_Rational for value in masses):
        return None
    total = drawn_prefix_total([int(masses[value] * whole) for value in sorted(masses)], n)

    k = problem.context.symbol("k")
    height, z = (sp.IndexedBase(problem.context.symbol(name)) for name in "Hz")
    reason = say(
        "Order the {} possible values of {}, and let {} be the sum of the signs of the points at value {}. "
        "Moving a cut across these points changes the score by twice {}. So, apart from a sum of mean 0, the "
        "best cut scores twice the largest sum of the last few {}. That is {}, where the recursion starts "
        "from {}.",
        *(len(masses), line.family.feature, z[k], k, z[k], z[k], height[len(masses)]),
        nt.Chain(height[0], "=", 0),
    )
    proof, factor = line.core.begin(line.weight), problem.convention.factor(SIZE)
    proof.equals(
        nt.product(2 * line.scale, factor, st.Expectation(height[len(masses)])),
        TIED_WALK,
        reason + line.recoding(),
        checked=[say("the class can cut anywhere")],
        equations=[Equation(height[k], nt.Largest(nt.Terms(height[k - 1], z[k]), 0))],
    )
    reason = say(
        "The numbers of points at the values are multinomial, with {}. The joint law of {} and the number "
        "of points used so far follows value by value, in exact arithmetic, and gives the mean.",
        nt.Chain(SIZE, "=", n),
        height[k],
    )
    proof.equals(readable(2 * line.scale * sp.Rational(total, n * (2 * whole) ** n)), EVALUATION, reason)
    return Solution(proof, line.givens)
