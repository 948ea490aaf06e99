"""Recognise jointly normal features with a residual that is independent of them."""

from dataclasses import dataclass

import sympy as sp

from symbound.learning.spread.forms import shortest_equivalent
from symbound.learning.spread.study import BiasVariance
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.laws import Defined, Normal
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
