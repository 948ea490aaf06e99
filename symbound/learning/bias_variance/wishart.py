"""Least squares on jointly normal features, where the inverse of the design has known moments."""

from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Equation, Prose, say
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import Finding, RuleFindings
from symbound.learning.bias_variance.heavy_tails import HeavyTail
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.bias_variance.term_methods import term_method
from symbound.learning.bias_variance.weight_moments import mean_from
from symbound.lemmas.variance_lemmas import INVERSE_WISHART, RANDOM_PROJECTION, WISHART_TAIL
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.laws import Defined, Normal
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.numerics.facts import Facts

_MOST_FEATURES = 60
_MOST_CORRELATED = 8


@dataclass(frozen=True)
class NormalDesign:
    centred: sp.Matrix  # the features that are not constant, less their means
    covariance: sp.Matrix
    has_intercept: bool
    weights: list[sp.Expr]  # of the best hypothesis
    residual: sp.Expr  # its expected cost

    @property
    def is_isotropic(self) -> bool:
        return not self.has_intercept and self.covariance == self.covariance[0, 0] * sp.eye(len(self.centred))


def _standardised(joint: BayesianNetwork) -> tuple[dict[sp.Symbol, sp.Expr], dict[sp.Symbol, sp.Symbol]]:
    """Rewrite the variables in terms of independent standard normals, as far as possible.

    Also returns the variable for which each standard normal was introduced.
    """
    forms: dict[sp.Symbol, sp.Expr] = {}
    owners = {}
    for symbol, law in joint.laws.items():
        if isinstance(law, Defined):
            forms[symbol] = law.formula.xreplace(forms)
        elif isinstance(law, Normal):
            owners[unit := sp.Dummy(real=True)] = symbol
            forms[symbol] = law.mean.xreplace(forms) + law.deviation.xreplace(forms) * unit
    return forms, owners


def normal_design(goal: BiasVariance) -> NormalDesign | None:
    linear, joint = goal.ordinary, goal.joint
    if linear is None or len(linear.features) > _MOST_FEATURES or not isinstance(joint, BayesianNetwork):
        return None
    forms, owners = _standardised(joint)
    moving = [feature for feature in linear.features if feature.has(*goal.inputs)]
    fixed = [feature for feature in linear.features if feature not in moving]
    features = sp.Matrix([feature.xreplace(forms) for feature in moving])
    units = [unit for unit in owners if features.has(unit)]
    if not units or len(fixed) > 1 or not all(map(goal.facts.nonzero, fixed)):
        return None
    label, origin = (goal.label - linear.offset).xreplace(forms), dict.fromkeys(units, sp.S.Zero)
    if not all(each.is_polynomial(*units) for each in (label, *features)):
        return None
    loads, pull = features.jacobian(units), sp.Matrix([label]).jacobian(units).T
    centres, rest = features.xreplace(origin), label.xreplace(origin)
    if sp.Tuple(*loads, *pull, *centres).has(*owners, *joint.laws):
        return None
    others = joint.ancestors(joint.variables_in([rest]))
    if any(owners[unit] in others for unit in units) or not (fixed or centres.is_zero_matrix):
        return None
    covariance = (loads * loads.T).expand()
    if not _is_invertible(covariance, goal.facts):
        return None
    slopes = covariance.inv() * loads * pull
    gap = goal.label - linear.offset - slopes.dot(moving)
    mean, square = goal.exact_mean(gap), goal.exact_mean(gap**2)
    if mean is None or square is None:
        return None
    weights = [slopes[moving.index(each)] if each in moving else mean / each for each in linear.features]
    residual = shortest_equivalent(square - mean**2 * len(fixed))
    return NormalDesign(sp.Matrix(moving) - centres, covariance, bool(fixed), weights, residual)


def _is_invertible(covariance: sp.Matrix, facts: Facts) -> bool:
    if covariance.is_diagonal():
        return facts.nonzero(sp.factor(sp.prod(covariance.diagonal())))
    return covariance.rows <= _MOST_CORRELATED and facts.nonzero(
        sp.factor(covariance.det(method="berkowitz"))
    )


def _checked(goal: BiasVariance, design: NormalDesign) -> list[Prose]:
    best = goal.shown(goal.form.at(list(map(shortest_equivalent, design.weights))))
    return [
        say("the features are jointly normal"),
        say("the residual of {} from {} is independent of them", goal.shown(goal.label), best),
    ]


def normal_heavy_tail(goal: BiasVariance) -> HeavyTail | None:
    design = normal_design(goal)
    if design is None or goal.context.count is None or not goal.facts.positive(design.residual):
        return None
    p = len(design.weights)
    if goal.context.count < p and not design.is_isotropic:
        return None
    order, epsilon = abs(goal.context.count - p) + 1, goal.context.letter("epsilon")
    reason = say(
        "With {} and {} weight{}, the least singular value of the design is below {} with probability of "
        "order {}, and the weights are then of order {}.",
        nt.Chain(SIZE, "=", goal.context.size),
        p,
        "s" * (p > 1),
        epsilon,
        epsilon**order,
        1 / epsilon,
    )
    return HeavyTail(sp.Integer(order), WISHART_TAIL, reason, _checked(goal, design), goal.form.features)


@term_method(Guarantee.EXACT, rank=50)
def by_normal_design(goal: BiasVariance) -> RuleFindings | None:
    design = normal_design(goal)
    if design is None:
        return None
    p = len(design.weights)
    if goal.context.count is not None and goal.context.count < p:
        return _wide(goal, design) if design.is_isotropic else None
    if goal.context.count == p:
        return None
    assumed = [] if goal.context.count else [_enough(design)]
    reason = say(
        "The fitted weights are those of the best hypothesis plus a term in the residuals, whose mean is 0 "
        "by the symmetry of the normal law."
    )
    mean = mean_from(
        goal, design.weights, INVERSE_WISHART, reason, checked=_checked(goal, design), assumed=assumed
    )
    return RuleFindings(mean) if goal.context.count == p + 1 else RuleFindings(mean, _variance(goal, design))


def _enough(design: NormalDesign) -> Prose:
    return say("{}", nt.Chain(SIZE, ">", len(design.weights) + 1))


def _variance(goal: BiasVariance, design: NormalDesign) -> Finding:
    p, n = len(design.weights), goal.context.size
    r, q, d = map(goal.context.letter, "rqd")
    distance = goal.call(q)
    freedom = nt.Terms(SIZE, nt.Product(-1, d), -1 - design.has_intercept)
    form = nt.Over(distance, freedom)
    if design.has_intercept:
        form = nt.Terms(nt.Over(1, SIZE), nt.Over(nt.Terms(distance, nt.Over(d, SIZE)), freedom))
    count, square = (
        len(design.centred),
        shortest_equivalent(design.centred.dot(design.covariance.inv() * design.centred)),
    )
    reason = say(
        "Let {} be the mean square of the residual, {} the number of features that are not constant, and {} "
        "their squared distance from their mean, in units of their covariance. The inverse of the design's "
        "sum of squares has an inverse Wishart law, whose mean gives the variance.",
        r**2,
        d,
        distance,
    )
    equations = [
        Equation(r**2, design.residual),
        Equation(d, sp.Integer(count)),
        Equation(
            distance,
            goal.shown(square) if goal.point is None else shortest_equivalent(goal.over_inputs(square)),
        ),
    ]
    variance = goal.begin_variance()
    variance.equals(
        goal.averaged(nt.Product(r**2, form)),
        INVERSE_WISHART,
        reason,
        equations=equations,
        assumed=[] if goal.context.count else [_enough(design)],
        checked=[_enough(design)] if goal.context.count else [],
    )
    size = sp.Integer(count) if goal.point is None else goal.over_inputs(square)
    value = size / (n - p - 1) if not design.has_intercept else 1 / n + (size + count / n) / (n - p - 1)
    words = say("The mean of {} is {}.", distance, d) if goal.point is None else say("Put in the values.")
    variance.equals(shortest_equivalent(design.residual * value), INVERSE_WISHART, words)
    if goal.context.count is None:
        variance.remarks.append(say("The formula for the variance holds only for {}.", _enough(design)))
    return variance


def _wide(goal: BiasVariance, design: NormalDesign) -> RuleFindings:
    n, d, best, x = goal.context.size, len(design.weights), sp.Matrix(design.weights), design.centred
    reason = say(
        "Of the many perfect fits, take the one of least norm. It keeps the part of the best weights that "
        "lies in the span of the {} points, a random subspace of {} dimensions, so on average the share {}.",
        n,
        d,
        n / d,
    )
    mean = mean_from(goal, list(best * n / d), RANDOM_PROJECTION, reason, checked=_checked(goal, design))
    is_noiseless = design.residual == 0
    if n == d - 1 and not is_noiseless:
        return RuleFindings(mean)
    share = n / (d * (d - 1) * (d + 2))
    along, across = share * (n * d + d - 2) - (n / d) ** 2, share * (d - n)
    from_span = along * best.dot(x) ** 2 + across * best.dot(best) * x.dot(x)
    if is_noiseless:
        variance = goal.begin_variance()
        words = say("There are no residuals, so all of the variance comes from the random subspace.")
        variance.equals(shortest_equivalent(goal.over_inputs(from_span)), RANDOM_PROJECTION, words)
        return RuleFindings(mean, variance)
    from_residual = design.residual * n * x.dot(x) / (design.covariance[0, 0] * d * (d - n - 1))
    parts = [shortest_equivalent(goal.over_inputs(each)) for each in (from_span, from_residual)]
    variance = goal.begin_variance()
    words = say(
        "The random subspace contributes {}. The residuals contribute {}, by the mean of the inverse Wishart "
        "law of the points' inner products. The two parts are uncorrelated.",
        *parts,
    )
    variance.equals(shortest_equivalent(sp.Add(*parts)), RANDOM_PROJECTION, words)
    return RuleFindings(mean, variance)
