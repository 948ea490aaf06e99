"""Costs that are linear in the error on each side, and the quantiles that minimise them."""

from itertools import pairwise

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.learning.integration.branches import Branch, needed_laws
from symbound.learning.integration.kinks import merge_pieces, pieces
from symbound.learning.optimal.actions import ActionInterval
from symbound.learning.optimal.conditional_law import Conditional, FiniteConditional, WeightedConditional
from symbound.model.distributions.laws import Exponential, Law, Normal, Uniform
from symbound.numerics.expansion import collect_terms
from symbound.numerics.facts import Facts


def level_of(cost: sp.Expr, f: sp.Symbol, y: sp.Symbol, facts: Facts) -> sp.Expr | None:
    """The level of the quantile that minimises this cost, if one does."""
    error = sp.Dummy(real=True)
    try:
        in_error = substitute(cost, {f: y + error})
        if in_error.has(y) or substitute(in_error, {error: sp.S.Zero}) != 0:
            return None
        found = merge_pieces(pieces(in_error, error, -sp.oo, sp.oo, facts))
    except UnsupportedError:
        return None
    if len(found) != 2 or found[0].high != 0:
        return None
    under, over = (sp.cancel(side * piece.formula / error) for side, piece in zip((-1, 1), found))
    is_linear = all(not rate.has(error) and facts.positive(rate) for rate in (under, over))
    return sp.cancel(under / (under + over)) if is_linear else None


def quantiles(conditional: Conditional, level: sp.Expr, facts: Facts) -> ActionInterval | None:
    """The interval of all quantiles at this level, or None if no simple rule gives them."""
    if isinstance(conditional, FiniteConditional):
        return _of_shares(conditional, level)
    assert isinstance(conditional, WeightedConditional)
    found = [_of_branch(branch, label, level, facts) for branch, label in conditional.branches or ()]
    # A quantile that all parts of a mixture share is that of the whole.
    if found and None not in found and len({sp.expand(each) for each in found}) == 1:
        return ActionInterval.point(found[0])
    return None


def _of_shares(shares: FiniteConditional, level: sp.Expr) -> ActionInterval | None:
    if not all(isinstance(part, sp.Rational) for pair in shares.weights.items() for part in (*pair, level)):
        return None
    labels, left = sorted(shares.weights), level * sp.Add(*shares.weights.values())
    for label, following in pairwise(labels):
        left -= shares.weights[label]
        if left <= 0:
            return ActionInterval(label, following if left == 0 else label, True, True)
    return ActionInterval.point(labels[-1])


def _of_branch(branch: Branch, label: sp.Expr, level: sp.Expr, facts: Facts) -> sp.Expr | None:
    """The quantile of a label that is affine in independent variables, each with a density on an interval."""
    laws = needed_laws(branch.laws, label)
    slopes = collect_terms(label, list(laws)) if laws else {sp.S.One: label}
    centre = slopes.pop(sp.S.One, sp.S.Zero)
    fixed = sp.Tuple(branch.weight, *(p for law in laws.values() for p in law.parameters))
    if fixed.has(*branch.laws) or not slopes.keys() <= laws.keys():
        return None
    if level == sp.S.Half and all(isinstance(laws[noise], Normal | Uniform) for noise in slopes):
        return centre + sp.Add(*(slope * laws[noise].moment(1) for noise, slope in slopes.items()))
    if len(slopes) != 1:
        return None if slopes else centre
    ((noise, slope),) = slopes.items()
    is_rising = facts.nonnegative(slope) or level == sp.S.Half
    own = _of_law(laws[noise], level if is_rising else 1 - level)
    return centre + slope * own if own is not None and (is_rising or facts.nonnegative(-slope)) else None


def _of_law(law: Law, level: sp.Expr) -> sp.Expr | None:
    if isinstance(law, Uniform):
        return law.low + level * (law.high - law.low)
    return -sp.log(1 - level) / law.rate if isinstance(law, Exponential) else None
