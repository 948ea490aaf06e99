"""Signed sums of features that take finitely many values."""

import math

import sympy as sp
from flint import fmpz_poly

from symbound import limits
from symbound.complexity.absolute_mean import by_central_limit, walk_mean
from symbound.complexity.expected.mean_formulas import AbsoluteMean, sum_of_walk_means
from symbound.complexity.mean_plans import Mean
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.steps import Table, at, say
from symbound.language.numbers import substitute
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.sample_lemmas import CONVOLUTION
from symbound.lemmas.sign_lemmas import WALK_ABS
from symbound.model.distributions.joint import BayesianNetwork, Outcomes, add_outcome
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.numerics.integer_scaling import as_integers
from symbound.solving.context import Context
from symbound.solving.planner import method

_SHOWN_VALUES = 12


def law_of(context: Context, formula: sp.Expr, absolute: bool = False) -> Outcomes | None:
    """Return the distribution of a formula or of |formula|, if its variables have finitely many outcomes."""
    joint = context.population.joint
    variables = [*joint.inputs, *filter(None, [joint.label])]
    if isinstance(joint, BayesianNetwork):
        variables = joint.variables_in([formula])
    if (outcomes := joint.outcomes(variables)) is None:
        return None
    found: Outcomes = {}
    for row, mass in outcomes.items():
        value = substitute(formula, dict(zip(variables, row)))
        add_outcome(found, (context.facts.absolute(value) if absolute else value,), mass)
    return found


def common_size(context: Context, formula: sp.Expr) -> sp.Expr | None:
    """Return |formula| if that is the same for every value of the random variables, and else None."""
    if (law := law_of(context, formula, absolute=True)) is not None:
        sizes = {size for (size,) in law}
    else:
        assert isinstance(context.population.joint, BayesianNetwork)
        sizes = set(map(context.facts.absolute, context.population.joint.values_of(formula) or ()))
    return sizes.pop() if len(sizes) == 1 else None


@method(AbsoluteMean, Guarantee.EXACT, rank=10)
def constant_size_mean(goal: AbsoluteMean) -> Mean | None:
    """Return E|v| if |feature| is constant, so that the signed sum v is a simple random walk."""
    context, v, feature = goal.context, goal.v, goal.feature
    size = common_size(context, context.population.in_variables(feature))
    if size is None:
        return None
    reason = say(
        "Each term of {} is {} or {} with equal probability, whatever the points are. So it is a simple "
        "random walk, whose mean distance from 0 is known.",
        v,
        size,
        -size,
    )
    if size == 0:
        return Mean(size, EVALUATION, say("Each term of {} is 0.", v))
    form, (value, error) = nt.product(size, walk_mean(SIZE)), sum_of_walk_means(context, SIZE)
    asymptotic = by_central_limit(size**2)
    return Mean(
        size * value, WALK_ABS, reason, form, asymptotic=asymptotic, error=size * error, bindings=[at()]
    )


@method(AbsoluteMean, Guarantee.EXACT, rank=50)
def lattice_mean(goal: AbsoluteMean) -> Mean | None:
    """Return E|v| by convolution, if the feature's finitely many values are multiples of one unit."""
    context, v, feature = goal.context, goal.v, goal.feature
    law, count = law_of(context, context.population.in_variables(feature), absolute=True), context.count
    if law is None or count is None or not all(mass.is_Rational for mass in law.values()):
        return None
    if (scaled := as_integers([size for (size,) in law])) is None:
        return None
    unit, steps = context.facts.absolute(scaled[0]), list(map(abs, scaled[1]))
    whole, reach = 2 * math.lcm(*(mass.q for mass in law.values())), max(steps)
    if 2 * reach * count * (count * whole.bit_length() + 64) > limits.POLYNOMIAL_BITS // 8:
        return None
    weights = [0] * (2 * reach + 1)
    for step, mass in zip(steps, law.values()):
        for place in (reach - step, reach + step):
            weights[place] += int(mass * whole / 2)
    ways = (fmpz_poly(weights) ** count).coeffs()[reach * count :]  # weights of the sums 0, 1, ...
    value = unit * sp.Rational(2 * int(sum(m * each for m, each in enumerate(ways))), whole**count)
    z, m = map(context.symbol, "zm")
    single = nt.terms(
        *(
            nt.product(sp.Rational(w, whole), nt.Power(z, k - reach) if k != reach else 1)
            for k, w in enumerate(weights)
            if w
        )
    )
    reason = say(
        "The terms {} are independent. The probability that one of them is {} is the coefficient of {} in "
        "{}. The same coefficient of the power {} of this is the probability that {} is {}. Multiplying out "
        "gives the whole law of {}, and so the exact mean.",
        nt.product(SIGMA[POINT], feature),
        unit * m,
        nt.Power(z, m),
        single,
        SIZE,
        v,
        unit * m,
        nt.Bars(v),
    )
    table = None
    if sum(map(bool, ways)) <= _SHOWN_VALUES:
        rows = (
            (unit * k, sp.Rational(int(w) * (1 + (k > 0)), whole**count)) for k, w in enumerate(ways) if w
        )
        table = Table(((nt.Bars(v),), say("probability")), tuple(rows))
    return Mean(value, CONVOLUTION, reason, table=table)
