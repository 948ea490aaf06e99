"""Keep sympy from taking exponential time on deeply nested formulas.

Each time sympy builds a maximum, it rebuilds the maxima inside it about three times. To find the sign of a
number, it evaluates each factor of each product twice.
"""

from collections.abc import Callable

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError

_KINKED = (sp.Abs, sp.Max, sp.Min)
_SIMPLIFIED_KINKS = 3
_KEPT_BRACKETS = 5
_SPARE_PRODUCTS = 4  # extra products that a cost and a mean may put around the last layer


def depth(expression: sp.Basic, *kinds: type) -> int:
    """Return how deeply nodes of these kinds are nested in the expression."""
    if expression.is_Atom:
        return 0
    return isinstance(expression, kinds) + max((depth(part, *kinds) for part in expression.args), default=0)


def has_deep_kinks(expression: sp.Basic) -> bool:
    """Whether abs, max and min are nested too deeply for sympy to simplify quickly."""
    return depth(expression, *_KINKED) >= _SIMPLIFIED_KINKS


def build_quickly(head: Callable[..., sp.Basic], *parts: sp.Basic) -> sp.Basic:
    """Return head(*parts), simplified only as far as that is quick."""
    if head in _KINKED and any(has_deep_kinks(part) and not part.is_number for part in parts):
        return head(*parts, evaluate=False)
    expression = head(*parts)
    return _shallower(expression) if expression.is_Mul and expression.is_number else expression


def _shallower(product: sp.Expr) -> sp.Expr:
    """Multiply out the outer bracket of a deeply nested number, such as π(1 + π(1 + ...))."""
    products = depth(product, sp.Mul)
    if products > limits.LAYERS + _SPARE_PRODUCTS:
        raise TooLargeError(f"A number is too large: it may have {limits.LAYERS} layers of functions.")
    deepest = max(product.args, key=_brackets)
    if _brackets(deepest) < _KEPT_BRACKETS:
        return product
    others = [factor for factor in product.args if factor is not deepest]
    return sp.Add(*(sp.Mul(*others, term) for term in deepest.args))


def _brackets(part: sp.Expr) -> int:
    """Return how deeply sums are nested, with only products between them."""
    return part.is_Add + max(map(_brackets, part.args)) if part.is_Add or part.is_Mul else 0
