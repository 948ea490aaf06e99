"""Signed sums of normal features, which are normal themselves."""

from dataclasses import dataclass

import sympy as sp

from symbound import limits
from symbound.complexity.expected.discrete import common_size
from symbound.complexity.expected.forms import TermMean, by_central_limit, sum_from_zero, summed
from symbound.complexity.expected.problem import Problem
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arranging import factored
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.steps import Equation, Lemma, Prose, say
from symbound.model.distributions.joint import Network
from symbound.model.distributions.laws import Defined, Normal
from symbound.model.setting import SIZE

NORMAL_SUM = Lemma(
    "normal-sum",
    "A sum of normal variables",
    "If the a_i are independent and normal with mean 0 and standard deviation s, then Σ σ_i a_i is normal "
    "with mean 0 and standard deviation s sqrt(n), and its absolute value has mean s sqrt(2n/π).",
    ("the a_i are centred normal",),
)
FOLDED_NORMAL = Lemma(
    "folded-normal",
    "Condition on the signs",
    "If Z is normal with mean t and standard deviation τ, then E|Z| = τ sqrt(2/π) exp(-t²/(2τ²)) + "
    "t erf(t/(τ sqrt(2))).",
    ("τ > 0",),
)
CHI_MEAN = Lemma(
    "chi-mean",
    "The length of a normal vector",
    "A vector of d independent standard normal coordinates has mean length sqrt(2) Γ((d + 1)/2)/Γ(d/2).",
    ("the coordinates are independent", "they are centred normal, with one standard deviation"),
)


@dataclass(frozen=True)
class _Split:
    """A feature as `rest`, plus normal noise with this variance that is independent of it."""

    rest: sp.Expr
    variance: sp.Expr
    sources: frozenset[sp.Symbol]


def _split(problem: Problem, feature: sp.Expr) -> _Split | None:
    joint, rest = problem.joint, problem.in_variables(feature)
    if not isinstance(joint, Network):
        return None
    variance, sources = sp.S.Zero, set()
    while open_ones := [s for s in joint.variables_in([rest]) if isinstance(joint.laws[s], Normal | Defined)]:
        symbol = open_ones[-1]
        law, line = joint.laws[symbol], rest.as_poly(symbol)
        if isinstance(law, Normal):
            if line is None or line.degree() != 1 or joint.variables_in([line.LC(), law.deviation]):
                return None
            variance, sources = variance + (line.LC() * law.deviation) ** 2, {*sources, symbol}
        rest = rest.xreplace({symbol: law.moment(1)})
    if not sources or not sources.isdisjoint(joint.ancestors(joint.variables_in([rest]))):
        return None
    return _Split(rest, variance, frozenset(sources))


def _normal(mean: sp.Expr | int, deviation: sp.Expr) -> sp.Expr:
    return nt.Call(nt.Mark("Normal"), mean, deviation)


def normal_mean(problem: Problem, v: sp.Expr, feature: sp.Expr) -> TermMean | None:
    split = _split(problem, feature)
    if split is None or (shift := common_size(problem, split.rest)) is None:
        return None
    deviation = sp.sqrt(split.variance)
    if shift != 0:
        return _shifted(problem, v, feature, shift, deviation)
    reason = say(
        "A sign does not change a centred normal law, so {} is a sum of {} independent normal variables: {}. "
        "The mean distance of such a variable from 0 is {} times its standard deviation.",
        v,
        SIZE,
        nt.Chain(v, "∼", _normal(0, nt.product(deviation, nt.Root(SIZE)))),
        nt.Root(nt.Over(2, sp.pi)),
    )
    form = nt.product(deviation, nt.Root(nt.Over(2 * SIZE, sp.pi)))
    checked = [say("{}", nt.Chain(feature, "∼", _normal(0, deviation)))]
    return TermMean(form, nt.plain(form).xreplace({SIZE: problem.size}), NORMAL_SUM, reason, checked)


def _shifted(
    problem: Problem, v: sp.Expr, feature: sp.Expr, shift: sp.Expr, deviation: sp.Expr
) -> TermMean | None:
    if (problem.count or 0) > limits.BINOMIAL_TERMS or not problem.facts.positive(deviation):
        return None
    k, t, g = sp.Symbol("k", integer=True), sp.Symbol("t", real=True), sp.Symbol("g")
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
    term = sp.binomial(SIZE, k) * nt.plain(folded).xreplace({t: nt.plain(centre)})
    value = summed(term.xreplace({SIZE: problem.size}), k, problem.size) / 2**problem.size
    reason = say(
        "Each term {} is normal with standard deviation {}, and its mean is {} or {} with equal probability. "
        "Given that {} of the means are positive, {}. Its absolute value then has the mean of a folded "
        "normal law, which is {} for a centre {}. The number {} is binomial.",
        nt.product(SIGMA[POINT], feature),
        deviation,
        shift,
        -shift,
        k,
        nt.Chain(v, "∼", _normal(nt.plain(centre), nt.product(deviation, nt.Root(SIZE)))),
        nt.Call(g, t),
        t,
        k,
    )
    return TermMean(
        nt.Product(nt.Power(2, -SIZE), sum_from_zero(weighted, k, SIZE)),
        value,
        FOLDED_NORMAL,
        reason,
        [say("{} is normal noise plus an independent term of size {}", feature, shift)],
        by_central_limit(shift**2 + deviation**2),
        [Equation(nt.Call(g, t), folded)],
    )


def ball_mean(problem: Problem, features: list[sp.Expr]) -> TermMean | None:
    """E‖v‖ for the vector of these features' signed sums."""
    splits = [split for feature in features if (split := _split(problem, feature)) and split.rest == 0]
    sources = [source for split in splits for source in split.sources]
    if len(splits) < len(features) or len(set(sources)) < len(sources):
        return None
    if not all(problem.facts.zero(split.variance - splits[0].variance) for split in splits):
        return None
    return _chi(problem, nt.Listing(*features), sp.sqrt(splits[0].variance), sp.Integer(len(features)))


def euclidean_mean(problem: Problem, feature: sp.Expr, dimension: sp.Expr) -> TermMean | None:
    """The same for a symbolic number of coordinates, of which `feature` is a multiple of any one."""
    split = _split(problem, feature)
    if split is None or split.rest != 0 or split.sources != set(problem.joint.inputs):
        return None
    return _chi(problem, feature, sp.sqrt(split.variance), dimension)


def _chi(problem: Problem, features: sp.Expr, deviation: sp.Expr, dimension: sp.Expr) -> TermMean:
    def ratio(d: sp.Expr) -> sp.Expr:
        halves = (d + 1) / 2, d / 2
        return nt.Over(*(nt.Shown(nt.Call(nt.Mark("gamma"), factored(h)), sp.gamma(h)) for h in halves))

    d = dimension if dimension.is_Symbol else sp.Symbol("d", positive=True)
    reason: Prose = say(
        "A sign does not change a centred normal vector. So the signed sums are {} independent normal "
        "variables with mean 0 and standard deviation {}. The length of a standard normal vector in {} "
        "dimensions has the chi distribution, whose mean is {}.",
        dimension,
        nt.product(deviation, nt.Root(SIZE)),
        d,
        nt.Product(nt.Root(2), ratio(d)),
    )
    form = nt.product(deviation, nt.Root(2 * SIZE), ratio(dimension))
    checked = [say("the {} are independent, and each is {}", features, _normal(0, deviation))]
    return TermMean(form, nt.plain(form).xreplace({SIZE: problem.size}), CHI_MEAN, reason, checked)
