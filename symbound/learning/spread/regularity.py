"""When the design has full rank, and which moments of the fitted predictor are surely finite."""

import sympy as sp

from symbound import limits
from symbound.learning.spread.linear import Linear, is_analytic
from symbound.learning.spread.study import Study
from symbound.model.distributions.laws import Family, Law, Mixture
from symbound.model.spans import span_of


def used_inputs(study: Study) -> list[sp.Symbol]:
    assert study.linear is not None
    return [x for x in study.inputs if sp.Tuple(*study.linear.features).has(x)]


def has_density(law: Law | None, study: Study) -> bool:
    """Whether the law has a bounded density that is positive throughout the law's intervals."""
    if isinstance(law, Mixture):
        return all(map(study.facts.positive, law.weights)) and all(has_density(p, study) for p in law.parts)
    return isinstance(law, Family) and law.is_atomless


def is_generic(study: Study) -> bool:
    """Whether enough points give the design full rank with probability 1.

    An analytic determinant is either identically 0 or almost never 0.
    """
    linear = study.linear
    if linear is None or not all(has_density(study.joint.law(x), study) for x in used_inputs(study)):
        return False
    return linear.is_independent(study.inputs, study.facts)


def has_full_rank(study: Study) -> bool:
    """Whether the design of a dataset has full rank with probability 1."""
    return study.count is not None and study.count >= len(study.parameters) and is_generic(study)


def intervals_of(study: Study, x: sp.Symbol) -> list[tuple[sp.Expr, sp.Expr]]:
    law = study.joint.law(x)
    assert law is not None
    return law.ends()


def is_affine(study: Study) -> bool:
    """Whether the features are the used coordinates in another basis, and perhaps a constant."""
    assert study.linear is not None
    used = used_inputs(study)
    moving = [feature for feature in study.linear.features if feature.has(*used)]
    return len(moving) == len(used) and not sp.Matrix(moving).jacobian(used).has(*used)


def common_zeros(study: Study, x: sp.Symbol) -> list[tuple[sp.Expr, int]] | None:
    """The common real zeros of polynomial features, with their orders. None if they are not known."""
    assert study.linear is not None
    polynomials = [feature.as_poly(x) for feature in study.linear.features]
    if any(each is None or not (each.domain.is_ZZ or each.domain.is_QQ) for each in polynomials):
        return None
    common = sp.Poly(sp.gcd_list([each.as_expr() for each in polynomials]), x)
    return list(common.real_roots(multiple=False)) if common.degree() <= limits.DEGREE else None


def reaches(study: Study, x: sp.Symbol, place: sp.Expr) -> bool | None:
    """Whether `place` is in the support of x. None if that depends on the constants."""
    answers = {
        study.facts.holds(sp.And(*(sp.Ge(gap, 0) for gap in (place - low, high - place) if gap is not sp.oo)))
        for low, high in intervals_of(study, x)
    }
    if True in answers:
        return True
    return None if None in answers else False


def finite_moments(study: Study) -> sp.Expr:
    """An order below which all moments of the prediction's error are finite. 0 if nothing is known."""
    linear, n = study.linear, study.size
    if not study.is_tame(study.label):
        return sp.S.Zero
    if study.is_tame(study.formula):
        return sp.oo
    if linear is None or not all(map(study.is_tame, (linear.offset, *linear.features))):
        return sp.S.Zero
    used, p = used_inputs(study), len(linear.features)
    if study.facts.positive(study.ridge) or study.points is not None or not used:
        return sp.oo
    if p == 1 and _stays_off_zero(study, linear.features[0]):
        return sp.oo
    if study.free is None or not has_full_rank(study):
        return sp.S.Zero
    if len(used) > 1:
        return n - p + 1 if is_affine(study) else sp.S.Zero
    return _in_one_input(study, linear, used[0])


def _stays_off_zero(study: Study, feature: sp.Expr) -> bool:
    return study.facts.positive(span_of(feature, study.spans, study.facts).absolute(study.facts).low)


def _in_one_input(study: Study, linear: Linear, x: sp.Symbol) -> sp.Expr:
    """`finite_moments` for polynomial features."""
    n, p, label = study.size, len(linear.features), study.target - linear.offset
    # Without noise, least squares is an average of interpolants, which a smooth label keeps bounded.
    is_smooth = study.noise == 0 and is_analytic(label, [x]) and not label.has(*set(study.inputs) - {x})
    is_smooth = is_smooth and study.joint.span(x).is_bounded
    if p > 1:
        if not all(feature.is_polynomial(x) and sp.degree(feature, x) < p for feature in linear.features):
            return sp.S.Zero
        return sp.oo if is_smooth else (n - 1) / (p - 1)
    if (zeros := common_zeros(study, x)) is None:
        return sp.S.Zero
    orders = [
        order
        for root, order in zeros
        if reaches(study, x, root) is not False
        and not (is_smooth and all(label.diff(x, k).xreplace({x: root}) == 0 for k in range(order)))
    ]
    return n / max(orders) if orders else sp.oo
