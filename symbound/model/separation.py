"""Write a formula as a sum of products: a coefficient in the parameters times a feature of the point."""

from collections.abc import Collection, Sequence

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError
from symbound.model.recognition.constraints import affine
from symbound.numerics.expansion import summed

Terms = dict[sp.Expr, sp.Expr]
"""The feature of each coefficient. The coefficient 1 has the fixed offset. A term that does not come
apart, such as sin(w*x), is its own coefficient."""


def separated(formula: sp.Expr, parameters: Collection[sp.Symbol]) -> Terms:
    """Split a formula into terms, as a map from each coefficient to its feature."""
    if formula.free_symbols.isdisjoint(parameters):
        return _sum([{sp.S.One: formula}])
    if formula.is_Add:
        return _sum([separated(term, parameters) for term in formula.args])
    if not formula.has(sp.Indexed):
        return _coefficient(formula, parameters)
    factors = _factors(formula)
    if len(factors) == 1:
        return {formula: sp.S.One}
    apart = [factor for factor in factors if factor.has(sp.Indexed)]
    terms = separated(sp.Mul(*(factor for factor in factors if not factor.has(sp.Indexed))), parameters)
    for factor in apart:
        others = separated(factor, parameters)
        if len(terms) * len(others) > limits.EXPANDED_TERMS:
            raise TooLargeError(
                f"The formula has more than {limits.EXPANDED_TERMS:,} terms.", remedy="Use a shorter one."
            )
        terms = _sum([_times(g * h, a * b, parameters) for g, a in terms.items() for h, b in others.items()])
    return terms


def linear_form(
    formula: sp.Expr, parameters: Sequence[sp.Symbol]
) -> tuple[tuple[sp.Expr, ...], sp.Expr] | None:
    """The feature of each parameter and the offset, if the formula is linear in the parameters."""
    terms = separated(formula, frozenset(parameters))
    if not terms.keys() <= {sp.S.One, *parameters}:
        return None
    return tuple(terms.get(w, sp.S.Zero) for w in parameters), terms.get(sp.S.One, sp.S.Zero)


def offset_and_terms(formula: sp.Expr, parameters: Collection[sp.Symbol]) -> tuple[sp.Expr, Terms] | None:
    """Split a formula into its fixed offset and its other terms; None if some term does not come apart."""
    terms = separated(formula, parameters)
    offset = terms.pop(sp.S.One, sp.S.Zero)
    return None if any(coefficient.has(sp.Indexed) for coefficient in terms) else (offset, terms)


def _times(coefficient: sp.Expr, feature: sp.Expr, parameters: Collection[sp.Symbol]) -> Terms:
    if coefficient.has(sp.Indexed) or coefficient.is_Symbol:
        return {coefficient: feature}
    return {g: scale * feature for g, scale in separated(coefficient, parameters).items()}


def _coefficient(expression: sp.Expr, parameters: Collection[sp.Symbol]) -> Terms:
    if form := affine(expression, parameters):
        return _sum([form[0], {sp.S.One: form[1]}])
    scale, rest = expression.as_independent(*parameters, as_Add=False)
    return {rest: scale}


def _factors(formula: sp.Expr) -> list[sp.Expr]:
    if formula.is_Mul:
        return list(formula.args)
    base, exponent = formula.as_base_exp()
    if base.is_Add and exponent.is_Integer and 1 < exponent <= limits.DEGREE:
        return [base] * int(exponent)
    if exponent.is_Add and base.is_positive:
        return [base**term for term in exponent.args]
    if isinstance(formula, sp.Abs) and formula.args[0].is_Mul:
        return [sp.Abs(factor) for factor in formula.args[0].args]
    return [formula]


def _sum(parts: list[Terms]) -> Terms:
    return summed(term for part in parts for term in part.items())


def as_one_term(terms: Terms) -> tuple[sp.Expr, sp.Expr] | None:
    """Merge the terms into one (coefficient, feature), if all the features are multiples of one."""
    if any(coefficient.has(sp.Indexed) for coefficient in terms):
        return None
    feature = next(iter(terms.values()))
    ratios = [sp.S.One if other == feature else sp.cancel(other / feature) for other in terms.values()]
    if any(ratio.has(sp.Indexed) for ratio in ratios):
        return None
    return sp.Add(*(ratio * coefficient for ratio, coefficient in zip(ratios, terms))), feature


def feature_basis(features: list[sp.Expr]) -> list[sp.Expr]:
    """Choose a basis among the features, treating distinct terms of their expansions as independent."""
    rows = [
        sp.expand(feature).as_coefficients_dict(*feature.atoms(sp.Indexed))
        if feature.has(sp.Indexed)
        else {sp.S.One: feature}
        for feature in features
    ]
    terms = list(dict.fromkeys(term for row in rows for term in row))
    matrix = sp.Matrix([[row.get(term, 0) for row in rows] for term in terms])
    return [features[k] for k in matrix.rref()[1]] if terms else []
