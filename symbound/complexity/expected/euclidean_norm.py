"""The Euclidean norm of a vector of signed sums of normal features."""

from collections.abc import Sequence

import sympy as sp

from symbound import limits
from symbound.complexity.expected.mean_formulas import AbsoluteMean, midpoint_and_error
from symbound.complexity.expected.normal_sums import NormalSplit, split_of, written_normal
from symbound.complexity.mean_plans import Mean
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Equation, Prose, say
from symbound.lemmas.sample_lemmas import CHI_MEAN, NORMAL_LENGTH
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.numerics.normal_norms import mean_length
from symbound.solving.context import Context
from symbound.solving.planner import method


def splits_of(context: Context, features: Sequence[sp.Expr]) -> list[NormalSplit] | None:
    """Return the `NormalSplit` of each feature, if they are jointly normal and not all constant.

    A constant counts as normal.
    """
    splits = [split for feature in features if (split := split_of(context, feature))]
    is_normal = len(splits) == len(features) and not any(split.rest.has(sp.Dummy) for split in splits)
    return splits if is_normal and any(split.variance != 0 for split in splits) else None


def are_independent_and_centred(context: Context, splits: Sequence[NormalSplit]) -> bool:
    sources = [source for split in splits for source in split.loadings]
    if any(split.rest != 0 for split in splits):
        return False
    return len(set(sources)) == len(sources) or (
        len(splits) <= limits.INTEGRATED_COORDINATES
        and all(context.facts.zero(a.covariance(b)) for k, a in enumerate(splits) for b in splits[:k])
    )


def unit_of(context: Context, splits: Sequence[NormalSplit]) -> sp.Expr | None:
    """Return a candidate common scale: the root of the first nonzero variance's symbolic factor."""
    variance = sp.factor(next(split.variance for split in splits if split.variance != 0))
    unit = variance.as_independent(*variance.free_symbols, as_Add=False)[1]
    unit = sp.S.One if variance.is_number else unit
    return sp.sqrt(unit) if context.facts.positive(unit) else None


def ball_mean(context: Context, features: Sequence[sp.Expr]) -> Mean | None:
    """Return E‖v‖_2 for the vector v of signed sums, if the features are jointly normal."""
    if (splits := splits_of(context, features)) is None:
        return None
    variance = splits[0].variance
    if are_independent_and_centred(context, splits) and all(
        context.facts.zero(split.variance - variance) for split in splits
    ):
        return _chi(context, nt.Listing(*features), sp.sqrt(variance), sp.Integer(len(features)))
    return _integrated(context, features, splits)


@method(AbsoluteMean, Guarantee.EXACT, rank=60)
def one_dimensional_length(goal: AbsoluteMean) -> Mean | None:
    """Return E|v| as the mean length of a vector with one coordinate."""
    return ball_mean(goal.context, [goal.feature])


def euclidean_mean(context: Context, feature: sp.Expr, dimension: sp.Expr) -> Mean | None:
    """Return E‖v‖_2 in a symbolic dimension, where `feature` is a multiple of any one coordinate."""
    split = split_of(context, feature)
    if split is None or split.rest != 0 or set(split.loadings) != set(context.population.joint.inputs):
        return None
    return _chi(context, feature, sp.sqrt(split.variance), dimension)


def _chi(context: Context, features: sp.Expr, deviation: sp.Expr, dimension: sp.Expr) -> Mean:
    def ratio(d: sp.Expr) -> sp.Expr:
        halves = (d + 1) / 2, d / 2
        return nt.Over(*(nt.Shown(nt.Call(nt.Mark("gamma"), factored(h)), sp.gamma(h)) for h in halves))

    d = dimension if dimension.is_Symbol else context.symbol("d", positive=True)
    reason = say(
        "A sign does not change a centred normal vector. So the signed sums are {} independent normal "
        "variables with mean 0 and standard deviation {}. The length of a standard normal vector in {} "
        "dimensions has the chi distribution, whose mean is {}.",
        dimension,
        nt.product(deviation, nt.Root(SIZE)),
        d,
        nt.Product(nt.Root(2), ratio(d)),
    )
    form = nt.product(deviation, nt.Root(2 * SIZE), ratio(dimension))
    checked = [say("the {} are independent, and each is {}", features, written_normal(0, deviation))]
    return Mean(nt.plain(form).xreplace({SIZE: context.size}), CHI_MEAN, reason, form, checked)


def _integrated(context: Context, features: Sequence[sp.Expr], splits: Sequence[NormalSplit]) -> Mean | None:
    """Enclose E‖v‖_2 by numerical integration, for any mean and covariance."""
    unit, is_centred = unit_of(context, splits), all(split.rest == 0 for split in splits)
    if context.effort.method == "exact" or unit is None or len(splits) > limits.INTEGRATED_COORDINATES:
        return None
    if not is_centred and not 0 < (context.count or 0) <= limits.BINOMIAL_TERMS:
        return None
    covariance = sp.Matrix([[a.covariance(b) for a in splits] for b in splits])
    mean = sp.Matrix([split.rest for split in splits])
    scaled = (covariance / unit**2).applyfunc(sp.cancel), (mean / unit).applyfunc(sp.cancel)
    if any(part.free_symbols for part in scaled):
        return None
    if (found := midpoint_and_error(mean_length(*scaled, context.count or 1))) is None:
        return None
    form, reason, equations = _written_length(context, covariance, mean)
    size = unit * sp.sqrt(context.size)
    return Mean(
        size * found[0],
        NORMAL_LENGTH,
        reason,
        form,
        [say("the features are {}", nt.Listing(*features))],
        equations=equations,
        error=size * found[1],
    )


def _written_length(
    context: Context, covariance: sp.Matrix, mean: sp.Matrix
) -> tuple[sp.Expr, Prose, list[Equation]]:
    """Return the integral for E‖v‖_2 in display notation, with its explanation and equations."""
    t, c, mu, k, g, u, d = map(context.symbol, ("t", "C", "mu", "k", "g", "u", "Delta"))
    spread, root = nt.Terms(context.symbol("I"), nt.Product(t, c)), nt.Root(nt.Call(d, t))
    if covariance.is_diagonal():
        entries = say("is diagonal, with entries {}", nt.Listing(*covariance.diagonal()))
    else:
        entries = say("has the rows {}", nt.Listing(*map(nt.row, covariance.tolist())))
    reason = say(
        "The features of a point are jointly normal, with mean {}. Their covariance matrix {} {}. Let {} be "
        "the vector of signed sums, divided by {}. ",
        *(nt.Chain(mu, "=", nt.row(list(mean))), c, entries, u, nt.Root(SIZE)),
    )
    if any(mean):
        total = nt.Terms(2 * k, -SIZE)
        reason += say(
            "The number {} of positive signs is binomial. Given {}, the vector {} is normal with mean {} and "
            "covariance {}. ",
            *(k, k, u, nt.Over(nt.Product(total, mu), nt.Root(SIZE)), c),
        )
        pull = nt.Over(nt.Product(t, nt.Power(total, 2)), 2 * SIZE)
        power = nt.Product(-1, pull, nt.Inner(mu, nt.Product(nt.Power(spread, -1), mu)))
        transform = nt.Over(st.Expectation(st.Exp(power), k), root)
    else:
        reason += say("A sign does not change a centred normal law, so {} has that law too. ", u)
        transform = nt.Over(1, root)

    def integrand(part: sp.Expr) -> sp.Expr:
        return nt.Over(nt.Terms(1, nt.Product(-1, part)), nt.Root(nt.Product(2, sp.pi, t**3)))

    exponential = st.Exp(nt.Product(-1, nt.Over(nt.Product(t, nt.Power(nt.Norm(u, 2), 2)), 2)))
    reason += say(
        "For any vector, {}. The mean {} of the exponential is a Gaussian integral, in which {} is the "
        "determinant of {}.",
        nt.Chain(nt.Norm(u, 2), "=", st.Integral(integrand(exponential), t, 0, sp.oo)),
        *(nt.Call(g, t), nt.Call(d, t), spread),
    )
    form = nt.Product(nt.Root(SIZE), st.Integral(integrand(nt.Call(g, t)), t, 0, sp.oo))
    return form, reason, [Equation(nt.Call(g, t), transform)]
