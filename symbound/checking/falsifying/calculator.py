"""Evaluate formulas at exact, infinite or enclosed values. Every comparison is proved or left open."""

import math
from collections.abc import Mapping

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.numbers import check_root, from_decimal, power, product_of, sum_of
from symbound.language.syntax import Node
from symbound.numerics.balls import ball, constant_sign, nearest_float
from symbound.numerics.fold import ExactAlgebra, NoValue, Tree
from symbound.numerics.functions import Function, Primitive
from symbound.numerics.interval_evaluation import Evaluation
from symbound.numerics.intervals import Bounds

Enclosures = Mapping[sp.Symbol, Bounds]
INFINITIES = (sp.oo, -sp.oo)
_SIMPLIFIED_OPERATIONS = 12  # sympy's search for an identity has no time limit
_CONSTANTS = {"pi": sp.pi, "inf": sp.oo}


class NoVerdict(Exception):
    """A case shows neither that the claim holds nor that it fails. The arguments are `Words` that say why."""


class Undefined(NoVerdict):
    """An expression has no value, as with 1/0 and ∞ - ∞."""


class Undecided(NoVerdict):
    """Two numbers could not be told apart."""


class Unanswered(Undecided):
    """A quantity could not be computed."""


class Calculator(ExactAlgebra[sp.Expr]):
    """Evaluates formulas exactly. A value that is only enclosed is a symbol, so that it cancels itself."""

    def __init__(self, values: Mapping[str, sp.Expr], enclosures: Enclosures | None = None) -> None:
        super().__init__()
        self.values, self.enclosures = values, enclosures or {}

    def fold(self, tree: Tree) -> sp.Expr:
        if not isinstance(tree, Node):
            return super().fold(tree)
        try:
            return super().fold(tree)
        except NoValue:
            raise Undefined("This has no value.", tree.place.pointer) from None
        except TooLargeError as error:  # which spoils this trial, and not the search
            raise Unanswered(error.pieces) from None

    def leaf(self, tree: Tree) -> sp.Expr:
        if not isinstance(tree, Node):
            return tree
        if tree.kind == "number":
            return from_decimal(tree.text)
        return _CONSTANTS[tree.text] if tree.text in _CONSTANTS else self.values[tree.text]

    def add(self, terms: list[sp.Expr]) -> sp.Expr:
        _require(not all(end in terms for end in INFINITIES))
        return next((term for term in terms if term in INFINITIES), None) or sum_of(*terms)

    def multiply(self, factors: list[sp.Expr]) -> sp.Expr:
        if not any(factor in INFINITIES for factor in factors):
            return product_of(*factors)
        direction = math.prod(map(self.sign, factors))
        _require(direction != 0)
        return direction * sp.oo

    def power(self, base: Tree, exponent: Tree) -> sp.Expr:
        base, exponent = self(base), self(exponent)
        _require(exponent not in INFINITIES)
        if base in INFINITIES:
            _require(self.sign(exponent) != 0 and (base is sp.oo or bool(exponent.is_Integer)))
            if exponent.is_Integer:
                return base**exponent
            return sp.oo if self.sign(exponent) > 0 else sp.S.Zero
        if not (exponent.is_Integer and exponent >= 0):
            sign = self.sign(base)
            if sign == 0:
                _require(self.sign(exponent) > 0)
                return sp.S.Zero
            _require(sign > 0 or bool(exponent.is_Integer))
        if not exponent.is_Integer:
            check_root(base)
        return power(base, exponent)

    def extreme(self, values: list[sp.Expr], side: int) -> sp.Expr:
        return side * self.largest([side * value for value in values])

    def call(self, function: Function, argument: sp.Expr) -> sp.Expr:
        _require(not (isinstance(function, Primitive) and function.is_periodic and argument in INFINITIES))
        return super().call(function, argument)

    def apply(self, function: Primitive, argument: sp.Expr) -> sp.Expr:
        if function.apply is sp.Abs:
            return self.largest([argument, -argument])
        if function.apply is sp.floor:
            return self._floor(argument)
        if function.is_exponential and _may_explode(argument):
            raise TooLargeError(f"A value of {function.name} is too large.")
        return function.apply(argument)

    def order(self, left: sp.Expr, right: sp.Expr) -> int:
        """The sign of left - right, where ∞ equals ∞."""
        if left == right:
            return 0
        if left in INFINITIES or right in INFINITIES:
            return self.sign(left if left in INFINITIES else -right)
        return self.sign(left - right)

    def sign(self, value: sp.Expr) -> int:
        if value.is_Rational or value in INFINITIES:
            sign = constant_sign(value)
        elif value.free_symbols:
            low, high = self.bounds(value)
            if low > 0 or high < 0:
                return 1 if low > 0 else -1
            sign = 0 if sp.expand_mul(value) == 0 else None
        else:
            sign = _irrational_sign(value)
        if sign is None:
            raise Undecided("Two numbers are too close to tell apart.")
        return sign

    def bounds(self, value: sp.Expr) -> tuple[float, float]:
        try:
            found = Evaluation(self.enclosures)(value)
        except UnsupportedError as error:
            raise Undecided(error.pieces) from None
        if not (math.isfinite(found.low) and math.isfinite(found.high)):
            raise Undecided("An enclosure is beyond the range of floats.")
        return float(found.low), float(found.high)

    def largest(self, values: list[sp.Expr]) -> sp.Expr:
        best = values[0]
        for value in values[1:]:
            try:
                best = value if self.order(value, best) > 0 else best
            except Undecided:
                best = sp.Max(best, value, evaluate=False)
        return best

    def _floor(self, value: sp.Expr) -> sp.Expr:
        if value.is_Rational or value in INFINITIES:
            return sp.floor(value)
        near = self.bounds(value)[0] if value.free_symbols else nearest_float(value)
        if near is None or not abs(near) < 2**50:
            raise Undecided("A number is too large to round.")
        whole = sp.Integer(round(near))
        whole -= int(self.order(value, whole) < 0)
        if self.order(value, whole + 1) >= 0:
            raise Undecided("An enclosure is too wide to round.")
        return whole


EXACT = Calculator({})  # for values that hold no name


def _may_explode(argument: sp.Expr) -> bool:
    """Whether exp of this argument may be a huge exact number: sympy works out exp(k log 2) for any k."""
    return argument.has(sp.log) and any(abs(k) > limits.NUMBER_DIGITS for k in argument.atoms(sp.Rational))


def _require(is_defined: bool) -> None:
    if not is_defined:
        raise NoValue


def _irrational_sign(value: sp.Expr) -> int | None:
    for bits in (64, 1024):
        enclosed = ball(value, bits)
        if enclosed > 0 or enclosed < 0:
            return 1 if enclosed > 0 else -1
    if not enclosed.is_finite():
        return None
    if sp.count_ops(value) <= _SIMPLIFIED_OPERATIONS:
        return constant_sign(value)
    return 0 if sp.expand(value, multinomial=False) == 0 else None
