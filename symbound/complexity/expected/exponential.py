"""Signed sums of exponential features."""

import sympy as sp

from symbound import limits
from symbound.complexity.absolute_mean import by_central_limit
from symbound.complexity.expected.mean_formulas import AbsoluteMean, as_line, at_size
from symbound.complexity.mean_plans import Mean
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import say
from symbound.lemmas.sample_lemmas import LAPLACE_SUM
from symbound.model.distributions.laws import Exponential
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.solving.planner import method


@method(AbsoluteMean, Guarantee.EXACT, rank=40)
def exponential_mean(goal: AbsoluteMean) -> Mean | None:
    """Return E|v| for the signed sum v, if the feature is a multiple of an exponential variable."""
    context, v, feature = goal.context, goal.v, goal.feature
    law, slope, level = as_line(context, feature) or (None, 0, 0)
    if not isinstance(law, Exponential) or level != 0:
        return None
    scale, t = context.facts.absolute(slope) / law.rate, context.symbol("T")
    ratio = nt.Over(sp.gamma(SIZE + sp.S.Half), sp.gamma(SIZE))
    reason = say(
        "With its sign, each term {} has the Laplace law of scale {}. That is the law of a centred normal "
        "variable whose variance is exponential. So {} is centred normal with variance {}, where {} has the "
        "gamma law of shape {}. Given {}, the mean of {} is {}, and {}.",
        *(nt.product(SIGMA[POINT], feature), scale, v, 2 * scale**2 * t, t, SIZE, t, nt.Bars(v)),
        nt.Product(2 * scale, nt.Root(nt.Over(t, sp.pi))),
        nt.Chain(st.Expectation(nt.Root(t)), "=", ratio),
    )
    form = nt.Product(nt.Over(2 * scale, nt.Root(sp.pi)), ratio)
    checked = [say("{} is exponential, with mean {}", nt.Bars(feature), scale)]
    if (context.count or 0) > limits.BINOMIAL_TERMS:
        value, error = at_size(2 * nt.plain(ratio) / sp.sqrt(sp.pi), context)
        return Mean(scale * value, LAPLACE_SUM, reason, form, checked, error=scale * error)
    value = nt.plain(form).xreplace({SIZE: context.size})
    return Mean(value, LAPLACE_SUM, reason, form, checked, by_central_limit(2 * scale**2))
