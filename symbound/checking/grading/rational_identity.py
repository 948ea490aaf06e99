"""Prove two terms equal as rational functions, treating each root, logarithm and the like as a variable."""

from functools import reduce
from typing import Any

from flint import fmpq_mpoly_ctx

from symbound.language.syntax import Node
from symbound.numerics.fold import Algebra, Tree

VARIABLES = 24
PRODUCT_SIZE = 20_000  # limits a product's pairs of terms, and the total bits of its coefficients
_Quotient = tuple[Any, Any]


def are_identical(left: Node, right: Node) -> bool:
    """Whether the terms are proved equal wherever both are defined. False proves nothing."""
    if left.has("infinity") or right.has("infinity"):
        return False
    try:
        (a, b), (c, d) = map(_Quotients(), (left, right))
        return bool(b != 0 and d != 0 and _times(a, d) == _times(b, c))
    except OverflowError:
        return False


class _Quotients(Algebra[_Quotient]):
    def __init__(self) -> None:
        super().__init__()
        self._ring, self._variables = fmpq_mpoly_ctx.get(("t", VARIABLES), "lex"), dict[Node, Any]()
        self._one = self._ring.constant(1)

    def fold(self, tree: Tree) -> _Quotient:
        exponent = tree.children[1] if tree.kind == "power" else tree
        is_small = exponent.kind == "number" and exponent.value.q == 1 and abs(exponent.value) <= 12
        return super().fold(tree) if is_small or tree.kind in ("add", "multiply") else self.leaf(tree)

    def leaf(self, tree: Tree) -> _Quotient:
        if tree.kind in ("number", "decimal"):
            return self._one * (tree.value if tree.kind == "number" else tree.value[0]), self._one
        if (index := self._variables.setdefault(tree, len(self._variables))) >= VARIABLES:
            raise OverflowError
        return self._ring.gen(index), self._one

    def add(self, terms: list[_Quotient]) -> _Quotient:
        return reduce(_sum, terms)

    def multiply(self, factors: list[_Quotient]) -> _Quotient:
        return reduce(_product, factors, (self._one, self._one))

    def power(self, base: Tree, exponent: Tree) -> _Quotient:
        return self.multiply([self(base)[:: -1 if exponent.value < 0 else 1]] * abs(int(exponent.value.p)))


def _sum(left: _Quotient, right: _Quotient) -> _Quotient:
    return _times(left[0], right[1]) + _times(right[0], left[1]), _times(left[1], right[1])


def _product(left: _Quotient, right: _Quotient) -> _Quotient:
    return _times(left[0], right[0]), _times(left[1], right[1])


def _times(left: Any, right: Any) -> Any:
    sizes = [coefficient.height_bits() for factor in (left, right) for coefficient in factor.coeffs()]
    if len(left) * len(right) > PRODUCT_SIZE or sum(sizes) > PRODUCT_SIZE:
        raise OverflowError
    return left * right
