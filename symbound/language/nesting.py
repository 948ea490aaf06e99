"""Keeps sympy out of exponential time on deeply nested formulas.

Each time sympy builds a maximum, it builds those inside it again, about three times over. And to learn
the sign of a number, it works out each factor of each product twice.
"""

from collections.abc import Callable

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError

_KINKED = (sp.Abs, sp.Max, sp.Min)
_SIMPLIFIED_KINKS = 3
_KEPT_BRACKETS = 5
_SPARE_PRODUCTS = 4  # that a cost and a mean may put around the last layer


def depth(expression: sp.Basic, *kinds: type) -> int:
    """How many nodes of these kinds lie in one another."""
    if expression.is_Atom:
        return 0
    return isinstance(expression, kinds) + max((depth(part, *kinds) for part in expression.args), default=0)


def has_deep_kinks(expression: sp.Basic) -> bool:
    return depth(expression, *_KINKED) >= _SIMPLIFIED_KINKS


def built(head: Callable[..., sp.Basic], *parts: sp.Basic) -> sp.Basic:
    """head(*parts), simplified as far as that is quick."""
    if head in _KINKED and any(has_deep_kinks(part) and not part.is_number for part in parts):
        return head(*parts, evaluate=False)
    expression = head(*parts)
    return _shallower(expression) if expression.is_Mul and expression.is_number else expression


def _shallower(product: sp.Expr) -> sp.Expr:
    """A number such as π(1 + π(1 + ...)) has its outer bracket multiplied out."""
    products = depth(product, sp.Mul)
    if products > limits.LAYERS + _SPARE_PRODUCTS:
        raise TooLargeError(f"A number is too large: it may have {limits.LAYERS} layers of functions.")
    deepest = max(product.args, key=_brackets)
    if _brackets(deepest) < _KEPT_BRACKETS:
        return product
    others = [factor for factor in product.args if factor is not deepest]
    return sp.Add(*(sp.Mul(*others, term) for term in deepest.args))


def _brackets(part: sp.Expr) -> int:
    """How many sums lie in one another, with only products between them."""
    return part.is_Add + max(map(_brackets, part.args)) if part.is_Add or part.is_Mul else 0
