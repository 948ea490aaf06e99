"""Least squares on jointly normal features, where the inverse of the design has known moments."""

from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Equation, Lemma, Prose, say
from symbound.learning.spread.findings import Finding, Found, tidy
from symbound.learning.spread.study import Study
from symbound.learning.spread.tails import Blowup
from symbound.learning.spread.weights import mean_from
from symbound.model.distributions.joint import Network
from symbound.model.distributions.laws import Defined, Normal
from symbound.model.setting import SIZE

_PREMISE = "the label is a hypothesis plus a residual that is independent of the features"
INVERSE_WISHART = Lemma(
    "inverse-wishart",
    "A normal design",
    "If S is the sum of z zᵀ over m independent z ~ N(0, Σ) in d dimensions, then E[S⁻¹] = Σ⁻¹/(m - d - 1). "
    "Least-squares slopes are unbiased, and their covariance is E[S⁻¹] times the mean square of the "
    "residual. An intercept centres the data, which leaves m = n - 1.",
    (_PREMISE, "m > d + 1"),
)
RANDOM_PROJECTION = Lemma(
    "random-projection",
    "Fewer points than weights",
    "With n < d - 1 points from N(0, s²I) in d dimensions, the least-norm fit is Pw* plus a term in the "
    "residuals, where P projects on a uniformly random subspace of dimension n. E[P] = (n/d) I, E[<Pw, x>²] "
    "= n((nd + d - 2)<w, x>² + (d - n)|w|²|x|²)/(d(d - 1)(d + 2)), and the other term has mean 0 and "
    "covariance n r²/(s² d (d - n - 1)) I, where r² is the mean square of the residual.",
    (_PREMISE, "the features are centred and isotropic"),
)
WISHART_TAIL = Lemma(
    "inverse-wishart-tail",
    "Nearly singular designs",
    "The least singular value of a normal design with n points and p weights is below ε with probability of "
    "order ε^(|n - p| + 1). So the least-squares weights have no moments of order |n - p| + 1 or more.",
    (_PREMISE, "the residual is not 0"),
)
_MOST_FEATURES = 60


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


def _standardised(joint: Network) -> tuple[dict[sp.Symbol, sp.Expr], dict[sp.Symbol, sp.Symbol]]:
    """Each variable in independent standard normals as far as possible, and whose each of those is."""
    forms: dict[sp.Symbol, sp.Expr] = {}
    owners = {}
    for symbol, law in joint.laws.items():
        if isinstance(law, Defined):
            forms[symbol] = law.formula.xreplace(forms)
        elif isinstance(law, Normal):
            owners[unit := sp.Dummy(real=True)] = symbol
            forms[symbol] = law.mean.xreplace(forms) + law.deviation.xreplace(forms) * unit
    return forms, owners


def normal_design(study: Study) -> NormalDesign | None:
    linear, joint = study.free, study.joint
    if (
        linear is None
        or study.ridge != 0
        or not isinstance(joint, Network)
        or len(linear.features) > _MOST_FEATURES
    ):
        return None
    forms, owners = _standardised(joint)
    moving = [feature for feature in linear.features if feature.has(*study.inputs)]
    fixed = [feature for feature in linear.features if feature not in moving]
    features = sp.Matrix([feature.xreplace(forms) for feature in moving])
    units = [unit for unit in owners if features.has(unit)]
    if not units or len(fixed) > 1 or not all(map(study.facts.nonzero, fixed)):
        return None
    label, origin = (study.label - linear.offset).xreplace(forms), dict.fromkeys(units, sp.S.Zero)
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
    if not covariance.is_diagonal() and len(moving) > 8:
        return None
    if not study.facts.nonzero(
        sp.factor(
            covariance.det(method="berkowitz")
            if not covariance.is_diagonal()
            else sp.prod(covariance.diagonal())
        )
    ):
        return None
    slopes = covariance.inv() * loads * pull
    gap = study.label - linear.offset - slopes.dot(moving)
    mean, square = study.exact_mean(gap), study.exact_mean(gap**2)
    if mean is None or square is None:
        return None
    weights = [slopes[moving.index(each)] if each in moving else mean / each for each in linear.features]
    residual = tidy(square - mean**2 * len(fixed))
    return NormalDesign(sp.Matrix(moving) - centres, covariance, bool(fixed), weights, residual)


def _checked(study: Study, design: NormalDesign) -> list[Prose]:
    assert study.free is not None
    best = study.shown(study.free.at(list(map(tidy, design.weights))))
    return [
        say("the features are jointly normal"),
        say("the residual of {} from {} is independent of them", study.shown(study.label), best),
    ]


def normal_blowup(study: Study) -> Blowup | None:
    design = normal_design(study)
    if design is None or study.count is None or not study.facts.positive(design.residual):
        return None
    p = len(design.weights)
    if study.count < p and not design.is_isotropic:
        return None
    order = abs(study.count - p) + 1
    reason = say(
        "With {} and {} weight{}, the least singular value of the design is below {} with probability of "
        "order {}, and the weights are then of order {}.",
        nt.Chain(SIZE, "=", study.size),
        p,
        "s" * (p > 1),
        epsilon := sp.Symbol("epsilon"),
        epsilon**order,
        1 / epsilon,
    )
    assert study.free is not None
    return Blowup(sp.Integer(order), WISHART_TAIL, reason, _checked(study, design), study.free.features)


def by_normal_design(study: Study) -> Found | None:
    design = normal_design(study)
    if design is None:
        return None
    p, n = len(design.weights), study.size
    if study.count is not None and study.count < p:
        return _wide(study, design) if design.is_isotropic else None
    if study.count == p:
        return None
    enough = [nt.Chain(SIZE, ">", p + 1)]
    assumed = [say("{}", enough[0])] * (study.count is None)
    reason = say(
        "The fitted weights are those of the best hypothesis plus a term in the residuals, whose mean is 0 "
        "by the symmetry of the normal law."
    )
    mean = mean_from(
        study, design.weights, INVERSE_WISHART, reason, checked=_checked(study, design), assumed=assumed
    )
    if study.count == p + 1:
        return Found(mean)
    r, q, d = map(study.letter, "rqd")
    distance = study.call(q)
    freedom = nt.Terms(SIZE, nt.Product(-1, d), -1 - design.has_intercept)
    form = nt.Over(distance, freedom)
    if design.has_intercept:
        form = nt.Terms(nt.Over(1, SIZE), nt.Over(nt.Terms(distance, nt.Over(d, SIZE)), freedom))
    count, square = len(design.centred), tidy(design.centred.dot(design.covariance.inv() * design.centred))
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
        Equation(distance, study.shown(square) if study.point is None else tidy(study.over_inputs(square))),
    ]
    variance = study.begin_variance()
    variance.equals(
        study.averaged(nt.Product(r**2, form)),
        INVERSE_WISHART,
        reason,
        equations=equations,
        assumed=assumed,
        checked=[say("{}", enough[0])] * (not assumed),
    )
    size = sp.Integer(count) if study.point is None else study.over_inputs(square)
    value = size / (n - p - 1) if not design.has_intercept else 1 / n + (size + count / n) / (n - p - 1)
    words = say("The mean of {} is {}.", distance, d) if study.point is None else say("Put in the values.")
    variance.equals(tidy(design.residual * value), INVERSE_WISHART, words)
    if assumed:
        variance.remarks.append(say("The formula for the variance holds only for {}.", enough[0]))
    return Found(mean, variance)


def _wide(study: Study, design: NormalDesign) -> Found:
    n, d, best, x = study.size, len(design.weights), sp.Matrix(design.weights), design.centred
    reason = say(
        "Of the many perfect fits, take the one of least norm. It keeps the part of the best weights that "
        "lies in the span of the {} points, a random subspace of {} dimensions, so on average the share {}.",
        n,
        d,
        n / d,
    )
    mean = mean_from(study, list(best * n / d), RANDOM_PROJECTION, reason, checked=_checked(study, design))
    if n == d - 1:
        return Found(mean)
    share = n / (d * (d - 1) * (d + 2))
    from_span = (share * (n * d + d - 2) - (n / d) ** 2) * best.dot(x) ** 2 + share * (d - n) * best.dot(
        best
    ) * x.dot(x)
    from_residual = design.residual * n * x.dot(x) / (design.covariance[0, 0] * d * (d - n - 1))
    parts = [tidy(study.over_inputs(each)) for each in (from_span, from_residual)]
    variance: Finding = study.begin_variance()
    words = say(
        "The random subspace contributes {}. The residuals contribute {}, by the mean of the inverse Wishart "
        "law of the points' inner products. The two parts are uncorrelated.",
        *parts,
    )
    variance.equals(tidy(sp.Add(*parts)), RANDOM_PROJECTION, words)
    return Found(mean, variance)
