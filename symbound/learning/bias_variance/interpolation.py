"""Bias and variance when there are as many points as weights, so that the fit interpolates the data."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT
from symbound.derivation.steps import Equation, say
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.double_integrals import mean_on_square
from symbound.learning.bias_variance.finding import RuleFindings
from symbound.learning.bias_variance.linear_features import Linear
from symbound.learning.bias_variance.random_fits import columns_at
from symbound.learning.bias_variance.regularity import finite_moments, has_full_rank
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.bias_variance.term_methods import term_method
from symbound.learning.bias_variance.weight_moments import estimates_from, mean_from, variance_from
from symbound.lemmas.variance_lemmas import GAUSS_RULE, INTERPOLATION
from symbound.model.distributions.laws import Uniform
from symbound.numerics.effort import Guarantee
from symbound.numerics.intervals import Floats

_MOST_POINTS = 4
_NODES = {2: (40, 60), 3: (24, 36)}  # by dataset size: nodes per axis of the rough and the fine rule
_AGREEMENT = 1e-7
Moments = tuple[list[sp.Expr], sp.Matrix]
"""The means of the weights, and of their products."""


def _applies(goal: BiasVariance) -> Linear | None:
    linear = goal.ordinary
    if linear is None or goal.context.count != len(linear.features) or len(linear.features) > _MOST_POINTS:
        return None
    return linear if has_full_rank(goal) and (goal.context.count == 1 or goal.noise == 0) else None


@term_method(Guarantee.EXACT, rank=70)
def by_interpolation(goal: BiasVariance) -> RuleFindings | None:
    if (linear := _applies(goal)) is None:
        return None
    if len(linear.features) == 1:
        return _through_one_point(goal, linear)
    if len(goal.inputs) > 1:
        return None
    (x,), count = goal.inputs, len(linear.features)
    points = [INPUT[i + 1] for i in range(count)]
    design = sp.Matrix([[feature.xreplace({x: point}) for feature in linear.features] for point in points])
    inverse, label = design.adjugate(), goal.target - linear.offset
    weights = inverse * sp.Matrix([label.xreplace({x: point}) for point in points]) / design.det()
    if all(each.is_polynomial(x) for each in (label, *linear.features)):
        weights = weights.applyfunc(sp.cancel)
        moments = _of_polynomials(goal, weights, points)
        how = say("These are polynomials in independent inputs, so the moments of one input give theirs.")
    else:
        weights = weights.applyfunc(sp.factor_terms)
        moments, t = _of_lines(goal, linear, label) if count == 2 else None, goal.context.letter("t")
        how = say(
            "Their moments are double integrals. With {}, that over {} is elementary, and that over {} "
            "brings in the sine, cosine or exponential integral. Quadrature confirms the values. Here {} is "
            "Euler's constant.",
            nt.Chain(t, "=", nt.Terms(points[1], -points[0])),
            points[0],
            t,
            sp.EulerGamma,
        )
    if moments is None:
        return None
    means, products = moments
    reason = say("There is no noise, and the fit passes through every point, which gives the weights. ")
    equations = list(map(Equation, linear.weights, weights))
    covariance = products - sp.Matrix(means) * sp.Matrix(means).T
    words = say("Integrate the products of the weights in the same way, and subtract those of their means.")
    return RuleFindings(
        mean_from(goal, means, INTERPOLATION, reason + how, equations=equations),
        variance_from(goal, covariance, INTERPOLATION, words),
    )


def _through_one_point(goal: BiasVariance, linear: Linear) -> RuleFindings | None:
    if finite_moments(goal) <= 2:
        return None
    (feature,), (weight,) = linear.features, linear.weights
    mean = goal.exact_mean((goal.target - linear.offset) / feature)
    square = goal.exact_mean(((goal.target - linear.offset) ** 2 + goal.noise) / feature**2)
    if mean is None or square is None:
        return None
    fitted = nt.Chain(weight, "=", goal.at_drawn_point((goal.label - linear.offset) / feature, 1))
    reason = say("The fit passes through the one point, so {}. Average that over the point.", fitted)
    words = say(
        "The mean of {} is {}. Subtract the square of its mean.", weight**2, shortest_equivalent(square)
    )
    return RuleFindings(
        mean_from(goal, [mean], INTERPOLATION, reason),
        variance_from(goal, sp.Matrix([square - mean**2]), INTERPOLATION, words),
    )


def _of_polynomials(goal: BiasVariance, weights: sp.Matrix, points: Sequence[sp.Expr]) -> Moments | None:
    law = goal.joint.law(goal.inputs[0])
    if law is None or not all(weight.is_polynomial(*points) for weight in weights):
        return None

    def mean(formula: sp.Expr) -> sp.Expr:
        terms = sp.Poly(formula, *points).terms()
        return sp.Add(*(factor * sp.Mul(*map(law.moment, orders)) for orders, factor in terms))

    return list(map(mean, weights)), (weights * weights.T).applyfunc(mean)


def _of_lines(goal: BiasVariance, linear: Linear, label: sp.Expr) -> Moments | None:
    """The moments of the weights of a line through two uniform points u and v.

    Each weight is (a(v) y(u) - a(u) y(v))/(v - u), for some affine function a.
    """
    (x,), (first, second) = goal.inputs, linear.features
    law, scale = goal.joint.law(x), sp.expand(first * second.diff(x) - second * first.diff(x))
    if not isinstance(law, Uniform) or sp.Tuple(*law.parameters).free_symbols:
        return None
    if any(feature.diff(x).has(x) for feature in linear.features):
        return None
    numerators = [[(label, a), (-a, label)] for a in (second / scale, -first / scale)]
    means = [mean_on_square(each, x, 1, law.low, law.high) for each in numerators]
    products = {
        (j, k): mean_on_square(
            [(g * p, h * q) for g, h in numerators[j] for p, q in numerators[k]], x, 2, law.low, law.high
        )
        for j, k in ((0, 0), (0, 1), (1, 1))
    }
    if None in (*means, *products.values()):
        return None
    moments = means, sp.Matrix(2, 2, lambda j, k: products[min(j, k), max(j, k)])
    return moments if _is_confirmed(goal, moments) else None


def _is_confirmed(goal: BiasVariance, moments: Moments) -> bool:
    """Whether quadrature confirms the moments, at one arbitrary value of each constant."""
    values = {
        s: sp.Rational(5 + 2 * k, 7) * (-1 if s.is_nonpositive else 1)
        for k, s in enumerate(goal.setting.symbols.values())
    }
    means, products = (np.array(sp.Matrix(each).xreplace(values).evalf(30), float) for each in moments)
    found = _quadrature(goal, 2 * _NODES[2][1], values)
    return _agree(_features(goal, values), (means[:, 0], products), found)


def _ends(goal: BiasVariance) -> tuple[float, float]:
    span = goal.joint.span(goal.inputs[0])
    return float(span.low), float(span.high)


def _features(goal: BiasVariance, values: dict[sp.Symbol, sp.Expr]) -> Floats:
    """The values of the features at five inputs spread over the support."""
    (x,) = goal.inputs
    grid = np.linspace(*_ends(goal), 5)
    return columns_at(goal, [each.xreplace(values) for each in goal.form.features], {x: grid})


def _agree(features: Floats, *moments: tuple[Floats, Floats]) -> bool:
    """Whether two sets of weight moments agree.

    They are compared as moments of predictions, since weights may be on very different scales.
    """
    (a, aa), (b, bb) = ((features @ means, features @ products @ features.T) for means, products in moments)
    size = np.abs(bb).max()
    return bool(
        np.abs(aa - bb).max() <= _AGREEMENT * size and np.abs(a - b).max() <= _AGREEMENT * np.sqrt(size)
    )


def _quadrature(goal: BiasVariance, nodes: int, values: dict[sp.Symbol, sp.Expr]) -> tuple[Floats, Floats]:
    (x,), linear, count = goal.inputs, goal.form, len(goal.parameters)
    low, high = _ends(goal)
    # Rules of different even orders on the axes keep the points of a dataset apart.
    rules = [np.polynomial.legendre.leggauss(nodes + 2 * axis) for axis in range(count)]
    points = low + (high - low) * (np.array(list(product(*(rule[0] for rule in rules)))) + 1) / 2
    masses = np.array(list(product(*(rule[1] / 2 for rule in rules)))).prod(axis=1)
    formulas = [each.xreplace(values) for each in (*linear.features, goal.target - linear.offset)]
    table = columns_at(goal, formulas, {x: points})
    weights = np.linalg.solve(table[..., :-1], table[..., -1:])[..., 0]
    return masses @ weights, weights.T @ (masses[:, None] * weights)


@term_method(Guarantee.SAMPLED, rank=10)
def by_quadrature(goal: BiasVariance) -> RuleFindings | None:
    linear = None if goal.effort.method == "monte-carlo" else _applies(goal)
    if linear is None or goal.context.count not in _NODES or len(goal.inputs) > 1 or goal.setting.symbols:
        return None
    if not isinstance(goal.joint.law(goal.inputs[0]), Uniform) or finite_moments(goal) is not sp.oo:
        return None
    rough, fine = (_quadrature(goal, nodes, {}) for nodes in _NODES[goal.context.count])
    if not _agree(features := _features(goal, {}), rough, fine):
        return None
    reason = say(
        "There is no noise, and the fit passes through all {} points. The moments of its weights are "
        "integrals for which no closed form was found. Gauss-Legendre rules with {} and {} nodes on each "
        "axis agree on them to about seven digits.",
        goal.context.count,
        *_NODES[goal.context.count],
    )
    means, products = fine
    return estimates_from(goal, means, products - np.outer(means, means), features, GAUSS_RULE, reason)
