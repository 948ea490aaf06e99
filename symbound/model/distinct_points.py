"""Check that a declared support allows the distinct points that a formula in n assumes."""

from collections.abc import Sequence
from itertools import combinations

import sympy as sp

from symbound import mentions
from symbound.derivation.indices import OTHER_POINT, POINT
from symbound.errors import UnsupportedError
from symbound.model.domain import DeclaredDomain
from symbound.model.setting import Setting

_NEAR = sp.Rational(1, 10**12)
_MOST_FEATURES = 5  # the determinant of more features is too long to multiply out


def require_distinct_values(setting: Setting, features: Sequence[sp.Expr], what: str) -> None:
    """Refuse a formula for n points that differ in these features, if the features take only a few values."""
    domain = DeclaredDomain(setting)
    if not any(_has_many_values(domain, feature) for feature in features):
        raise UnsupportedError(
            f"The formula for any n needs n distinct {what}, and the support allows only a few. With ties, "
            "the answer depends on how the points fall. Give the points, or ask for ",
            mentions.RADEMACHER_BOUND,
            ".",
        )


def require_rank(setting: Setting, features: Sequence[sp.Expr], rank: int) -> None:
    """Refuse a formula for features of this rank, if no points of the support give it."""
    if setting.support is sp.true or not 0 < rank <= len(features) <= _MOST_FEATURES:
        return
    points = [{POINT: sp.Integer(k + 1)} for k in range(rank)]
    rows = sp.Matrix([[feature.xreplace(point) for feature in features] for point in points])
    minors = (rows[:, list(columns)].det("berkowitz") for columns in combinations(range(rows.cols), rank))
    independent = sp.Or(*(sp.Ne(minor, 0, evaluate=False) for minor in minors))
    if setting.facts.given([*map(setting.support.xreplace, points), independent]).is_contradictory():
        raise UnsupportedError(
            "The features are linearly dependent on the whole support, so the formula for any n would divide "
            "by 0. Drop a feature, or give the points."
        )


def _has_many_values(domain: DeclaredDomain, feature: sp.Expr) -> bool:
    setting, span = domain.setting, domain.span(feature)
    listed = {variable for variables in domain.extent.counts for variable in variables}
    if feature.atoms(sp.Indexed) <= listed or (span.is_bounded and setting.facts.zero(span.high - span.low)):
        return False
    steps = {part: sp.Dummy() for part in feature.atoms(sp.floor, sp.ceiling, sp.sign)}
    if not feature.xreplace(steps).has(sp.Indexed):
        return not span.is_bounded
    # Without steps, infinitely many values fill an interval, and so come arbitrarily close to each other.
    width = span.high - span.low if span.is_bounded else sp.S.One
    other, support = {POINT: OTHER_POINT}, setting.support
    gap = feature - feature.xreplace(other)
    near = sp.Gt(gap, 0, evaluate=False), sp.Lt(gap, _NEAR * width, evaluate=False)
    return not setting.facts.given([support, support.xreplace(other), *near]).is_contradictory()
