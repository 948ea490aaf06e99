"""Signed sums of normal features, which are normal themselves."""

from dataclasses import dataclass

import sympy as sp

from symbound import limits
from symbound.complexity.absolute_mean import by_central_limit
from symbound.complexity.expected.discrete import common_size
from symbound.complexity.expected.mean_formulas import AbsoluteMean, mean_over_signs, sum_from_zero
from symbound.complexity.mean_plans import Mean
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, say
from symbound.lemmas.sample_lemmas import FOLDED_NORMAL, NORMAL_SUM
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.laws import Defined, Normal
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.solving.context import Context
from symbound.solving.planner import method


@dataclass(frozen=True)
class NormalSplit:
    """A feature written as `rest` plus a linear combination of standard normal variables.

    These are independent of each other and of `rest`. `loadings` maps each normal variable of the
    distribution to the coefficient of its standardised noise.
    """

    rest: sp.Expr
    loadings: dict[sp.Symbol, sp.Expr]

    def covariance(self, other: "NormalSplit") -> sp.Expr:
        return sp.Add(*(weight * other.loadings.get(source, 0) for source, weight in self.loadings.items()))

    @property
    def variance(self) -> sp.Expr:
        return self.covariance(self)


def split_of(context: Context, feature: sp.Expr) -> NormalSplit | None:
    """Separate a feature into normal noise and an independent rest, or return None if that fails."""
    joint, rest = context.population.joint, context.population.in_variables(feature)
    if not isinstance(joint, BayesianNetwork):
        return None
    loadings = {}
    while open_ones := [s for s in joint.variables_in([rest]) if isinstance(joint.laws[s], Normal | Defined)]:
        symbol = open_ones[-1]
        law, line = joint.laws[symbol], rest.as_poly(symbol)
        if isinstance(law, Normal):
            if line is None or line.degree() != 1 or joint.variables_in([line.LC(), law.deviation]):
                return None
            loadings[symbol] = line.LC() * law.deviation
        rest = rest.xreplace({symbol: law.moment(1)})
    is_independent = loadings.keys().isdisjoint(joint.ancestors(joint.variables_in([rest])))
    return NormalSplit(rest, loadings) if is_independent else None


def written_normal(mean: sp.Expr | int, deviation: sp.Expr) -> sp.Expr:
    return nt.Call(nt.Mark("Normal"), mean, deviation)


@method(AbsoluteMean, Guarantee.EXACT, rank=20)
def normal_mean(goal: AbsoluteMean) -> Mean | None:
    """Return E|v| for the signed sum v, if the feature is normal noise plus a term of constant size."""
    context, v, feature = goal.context, goal.v, goal.feature
    split = split_of(context, feature)
    if split is None or not split.loadings or (shift := common_size(context, split.rest)) is None:
        return None
    deviation = sp.sqrt(split.variance)
    if shift != 0:
        return _shifted(context, v, feature, shift, deviation)
    reason = say(
        "A sign does not change a centred normal law, so {} is a sum of {} independent normal variables: {}. "
        "The mean distance of such a variable from 0 is {} times its standard deviation.",
        v,
        SIZE,
        nt.Chain(v, "∼", written_normal(0, nt.product(deviation, nt.Root(SIZE)))),
        nt.Root(nt.Over(2, sp.pi)),
    )
    form = nt.product(deviation, nt.Root(nt.Over(2 * SIZE, sp.pi)))
    checked = [say("{}", nt.Chain(feature, "∼", written_normal(0, deviation)))]
    return Mean(nt.plain(form).xreplace({SIZE: context.size}), NORMAL_SUM, reason, form, checked)


def _shifted(
    context: Context, v: sp.Expr, feature: sp.Expr, shift: sp.Expr, deviation: sp.Expr
) -> Mean | None:
    """Return E|v| as a binomial mixture of folded normal means, where the added term is ±shift."""
    if (context.count or 0) > limits.SYMBOLIC_TERMS or not context.facts.positive(deviation):
        return None
    k, t = context.symbol("k", integer=True), context.symbol("t", real=True)
    g = context.symbol("g" + str(v).removeprefix("v") if v.is_Symbol else "g")  # each sum has its own
    spread, centre = deviation * sp.sqrt(SIZE), nt.product(shift, nt.Row(nt.Terms(2 * k, -SIZE)))
    folded = nt.Terms(
        nt.product(deviation, nt.Root(nt.Over(2 * SIZE, sp.pi)), st.Exp(-(t**2) / (2 * spread**2))),
        nt.Product(
            t,
            nt.Shown(
                nt.Call(nt.Mark("erf"), nt.Over(t, nt.product(deviation, nt.Root(2 * SIZE)))),
                sp.erf(t / (spread * sp.sqrt(2))),
            ),
        ),
    )
    weighted = nt.Product(nt.Binomial(SIZE, k), nt.Call(g, centre if shift != 1 else nt.Terms(2 * k, -SIZE)))
    conditional = nt.plain(folded).xreplace({t: nt.plain(centre)}).xreplace({SIZE: context.size})
    reason = say(
        "Each term {} is normal with standard deviation {}, and its mean is {} or {} with equal probability. "
        "Given that {} of the means are positive, {}. Its absolute value then has the mean of a folded "
        "normal law, which is {} for a centre {}. The number {} is binomial.",
        nt.product(SIGMA[POINT], feature),
        deviation,
        shift,
        -shift,
        k,
        nt.Chain(v, "∼", written_normal(nt.plain(centre), nt.product(deviation, nt.Root(SIZE)))),
        nt.Call(g, t),
        t,
        k,
    )
    return Mean(
        mean_over_signs(lambda count: conditional.xreplace({k: count}), k, context),
        FOLDED_NORMAL,
        reason,
        nt.Product(nt.Power(2, -SIZE), sum_from_zero(weighted, k, SIZE)),
        [say("{} is normal noise plus an independent term of size {}", feature, shift)],
        by_central_limit(shift**2 + deviation**2),
        [Equation(nt.Call(g, t), folded)],
    )
