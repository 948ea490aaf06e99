"""Decide whether the design has full rank, and which moments of the fitted predictor are surely finite."""

import sympy as sp

from symbound import limits
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.linear_features import Linear, is_analytic
from symbound.model.distributions.laws import Family, Law, Mixture
from symbound.model.spans import span_of


def used_inputs(goal: BiasVariance) -> list[sp.Symbol]:
    return [x for x in goal.inputs if sp.Tuple(*goal.form.features).has(x)]


def has_density(law: Law | None, goal: BiasVariance) -> bool:
    """Whether the law has a bounded density that is positive throughout the law's intervals."""
    if isinstance(law, Mixture):
        return all(map(goal.facts.positive, law.weights)) and all(has_density(p, goal) for p in law.parts)
    return isinstance(law, Family) and law.is_atomless


def is_generic(goal: BiasVariance) -> bool:
    """Whether enough points give the design full rank with probability 1.

    An analytic determinant is either identically 0 or almost never 0.
    """
    linear = goal.linear
    if linear is None or not all(has_density(goal.joint.law(x), goal) for x in used_inputs(goal)):
        return False
    return linear.is_independent(goal.inputs, goal.facts)


def has_full_rank(goal: BiasVariance) -> bool:
    """Whether the design of a dataset has full rank with probability 1."""
    return goal.context.count is not None and goal.context.count >= len(goal.parameters) and is_generic(goal)


def intervals_of(goal: BiasVariance, x: sp.Symbol) -> list[tuple[sp.Expr, sp.Expr]]:
    law = goal.joint.law(x)
    assert law is not None
    return law.ends()


def is_affine(goal: BiasVariance) -> bool:
    """Whether the features are the used coordinates in another basis, and perhaps a constant."""
    used = used_inputs(goal)
    moving = [feature for feature in goal.form.features if feature.has(*used)]
    return len(moving) == len(used) and not sp.Matrix(moving).jacobian(used).has(*used)


def common_zeros(goal: BiasVariance, x: sp.Symbol) -> list[tuple[sp.Expr, int]] | None:
    """The common real zeros of polynomial features, with their orders. None if they are not known."""
    polynomials = [feature.as_poly(x) for feature in goal.form.features]
    if any(each is None or not (each.domain.is_ZZ or each.domain.is_QQ) for each in polynomials):
        return None
    common = sp.Poly(sp.gcd_list([each.as_expr() for each in polynomials]), x)
    return list(common.real_roots(multiple=False)) if common.degree() <= limits.DEGREE else None


def in_support(goal: BiasVariance, x: sp.Symbol, place: sp.Expr) -> bool | None:
    """Whether `place` is in the support of x. None if that depends on the constants."""
    answers = {
        goal.facts.holds(sp.And(*(sp.Ge(gap, 0) for gap in (place - low, high - place) if gap is not sp.oo)))
        for low, high in intervals_of(goal, x)
    }
    if True in answers:
        return True
    return None if None in answers else False


def finite_moments(goal: BiasVariance) -> sp.Expr:
    """An order below which all moments of the prediction's error are finite. 0 if nothing is known."""
    linear, n = goal.linear, goal.context.size
    if not goal.is_tame(goal.label):
        return sp.S.Zero
    if goal.is_tame(goal.formula):
        return sp.oo
    if linear is None or not all(map(goal.is_tame, (linear.offset, *linear.features))):
        return sp.S.Zero
    used, p = used_inputs(goal), len(linear.features)
    if any(map(goal.facts.positive, goal.ridges)) or goal.points is not None or not used:
        return sp.oo
    if p == 1 and _stays_off_zero(goal, linear.features[0]):
        return sp.oo
    if goal.free is None or not has_full_rank(goal):
        return sp.S.Zero
    if len(used) > 1:
        return n - p + 1 if is_affine(goal) else sp.S.Zero
    return _in_one_input(goal, linear, used[0])


def _stays_off_zero(goal: BiasVariance, feature: sp.Expr) -> bool:
    return goal.facts.positive(span_of(feature, goal.spans, goal.facts).absolute(goal.facts).low)


def _in_one_input(goal: BiasVariance, linear: Linear, x: sp.Symbol) -> sp.Expr:
    """`finite_moments` for polynomial features."""
    n, p, label = goal.context.size, len(linear.features), goal.target - linear.offset
    # Without noise, least squares is an average of interpolants, which a smooth label keeps bounded.
    is_smooth = goal.noise == 0 and is_analytic(label, [x]) and not label.has(*set(goal.inputs) - {x})
    is_smooth = is_smooth and goal.joint.span(x).is_bounded
    if p > 1:
        if not all(feature.is_polynomial(x) and sp.degree(feature, x) < p for feature in linear.features):
            return sp.S.Zero
        return sp.oo if is_smooth else (n - 1) / (p - 1)
    if (zeros := common_zeros(goal, x)) is None:
        return sp.S.Zero
    orders = [
        order
        for root, order in zeros
        if in_support(goal, x, root) is not False
        and not (is_smooth and all(label.diff(x, k).xreplace({x: root}) == 0 for k in range(order)))
    ]
    return n / max(orders) if orders else sp.oo
