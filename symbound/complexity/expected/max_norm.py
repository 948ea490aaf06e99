"""The maximum norm of a vector of signed sums of normal features."""

from collections.abc import Sequence

import sympy as sp

from symbound import limits
from symbound.complexity.expected.euclidean_norm import are_independent_and_centred, splits_of, unit_of
from symbound.complexity.expected.mean_formulas import midpoint_and_error
from symbound.complexity.mean_plans import Mean
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import say
from symbound.lemmas.sample_lemmas import NORMAL_MAXIMUM
from symbound.model.setting import SIZE
from symbound.numerics.normal_norms import mean_largest
from symbound.solving.context import Context


def max_norm_mean(context: Context, features: Sequence[sp.Expr]) -> Mean | None:
    """Return E‖v‖_∞ for the vector v of signed sums, if the features are independent centred normals."""
    splits = splits_of(context, features)
    if splits is None or not are_independent_and_centred(context, splits):
        return None
    variances = [split.variance for split in splits]
    deviations = list(map(sp.sqrt, variances))
    spreads = [nt.product(s, nt.Root(SIZE)) for s in deviations]
    reason = say(
        "A sign does not change a centred normal vector. So the signed sums are independent and centred "
        "normal, with {}. ",
        say("standard deviation {}", spreads[0])
        if len(set(spreads)) == 1
        else say("standard deviations {}", nt.Listing(*spreads)),
    )
    checked = [say("the {} are independent and centred normal", nt.Listing(*features))]
    if len(splits) == 2:
        a, b = map(context.symbol, "ab")
        reason += say(
            "Now {}, and both the sum and the difference are centred normal with variance {}. The mean "
            "distance of such a variable from 0 is {} times its standard deviation.",
            nt.Chain(nt.Largest(nt.Bars(a), nt.Bars(b)), "=", (abs(a + b) + abs(a - b)) / 2),
            SIZE * sum(variances),
            nt.Root(nt.Over(2, sp.pi)),
        )
        form = nt.Root(nt.Over(2 * SIZE * sum(variances), sp.pi))
        return Mean(nt.plain(form).xreplace({SIZE: context.size}), NORMAL_MAXIMUM, reason, form, checked)
    if context.effort.method == "exact" or (unit := unit_of(context, splits)) is None:
        return None
    scaled = [sp.cancel(variance / unit**2) for variance in variances]
    are_numbers = all(v.is_number and v.is_positive for v in scaled)
    if not are_numbers or len(set(scaled)) > limits.INTEGRATED_COORDINATES:
        return None
    if (found := midpoint_and_error(mean_largest(scaled))) is None:
        return None
    t = context.symbol("t")
    factors = (
        (nt.Call(nt.Mark("erf"), nt.Over(t, nt.product(s, nt.Root(2)))), deviations.count(s))
        for s in dict.fromkeys(deviations)
    )
    below = nt.product(*(factor if times == 1 else nt.Power(factor, times) for factor, times in factors))
    reason += say(
        "The largest absolute value is at most {} with probability {}. The mean of a variable that is not "
        "negative is the integral over {} of the probability that it exceeds {}.",
        *(nt.Product(t, nt.Root(SIZE)), below, t, t),
    )
    form = nt.Product(nt.Root(SIZE), st.Integral(nt.Terms(1, nt.Product(-1, below)), t, 0, sp.oo))
    size = unit * sp.sqrt(context.size)
    return Mean(size * found[0], NORMAL_MAXIMUM, reason, form, checked, error=size * found[1])
