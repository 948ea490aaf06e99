"""Formulas at exact values, which may be infinite or enclosed. Every comparison is proved or left open."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.functions import FUNCTIONS
from symbound.language.numbers import check_root, from_decimal, power, product_of, sum_of
from symbound.language.syntax import Node
from symbound.numerics.balls import ball, constant_sign, nearest_float
from symbound.numerics.evaluation import Evaluation
from symbound.numerics.facts import ALLOWED_SIGNS
from symbound.numerics.intervals import Bounds

Enclosures = Mapping[sp.Symbol, Bounds]
INFINITIES = (sp.oo, -sp.oo)
_SIMPLIFIED_OPERATIONS = 12  # sympy's search for an identity has no time limit
_CONSTANTS = {"pi": sp.pi, "inf": sp.oo}
_ARGUMENT = sp.Symbol("#argument", real=True)


class NoVerdict(Exception):
    """A case shows neither that the claim holds nor that it fails. The argument says why."""


class Undefined(NoVerdict):
    """An expression has no value, as with 1/0 and ∞ - ∞."""


class Undecided(NoVerdict):
    """Two numbers could not be told apart."""


class Unanswered(Undecided):
    """A quantity could not be computed."""


@dataclass(frozen=True)
class Calculator:
    """A value that is only enclosed is a symbol, so that it cancels against itself."""

    values: Mapping[str, sp.Expr]
    enclosures: Enclosures = field(default_factory=dict)

    def value(self, node: Node) -> sp.Expr:
        if node.kind == "number":
            return from_decimal(node.text)
        if node.kind == "name":
            return _CONSTANTS[node.text] if node.text in _CONSTANTS else self.values[node.text]
        if node.text == "indicator":
            return sp.Integer(int(self.holds(node.children[0])))
        parts = list(map(self.value, node.children))
        match node.kind:
            case "negate":
                return -parts[0]
            case "invert":
                return self._power(node, parts[0], sp.S.NegativeOne)
            case "power":
                return self._power(node, *parts)
            case "call":
                return self._call(node, parts)
            case "add":
                _require(not all(end in parts for end in INFINITIES), node)
                return next((part for part in parts if part in INFINITIES), None) or _limited(sum_of, *parts)
        if not any(part in INFINITIES for part in parts):
            return _limited(product_of, *parts)
        direction = math.prod(map(self.sign, parts))
        _require(direction != 0, node)
        return direction * sp.oo

    def holds(self, node: Node) -> bool:
        if node.kind == "compare":
            sides = list(map(self.value, node.children))
            links = zip(node.text.split(), sides, sides[1:])
            return all(self.order(left, right) in ALLOWED_SIGNS[operator] for operator, left, right in links)
        if node.kind == "member":
            return self._lies_in(self.value(node.children[0]), node.children[1])
        answers = map(self.holds, node.children)
        if node.kind == "not":
            return not all(answers)
        return any(answers) if node.kind == "or" else all(answers)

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
            raise Undecided(str(error)) from None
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

    def _lies_in(self, value: sp.Expr, domain: Node) -> bool:
        if domain.kind == "reals":
            return value not in INFINITIES
        orders = [self.order(value, self.value(end)) for end in domain.children]
        if domain.kind == "set":
            return 0 in orders
        if domain.kind == "integers":
            is_within = orders[0] >= 0 >= orders[1] and value not in INFINITIES
            return is_within and self.order(value, self._floor(value)) == 0
        is_above = orders[0] > 0 if domain.text[0] == "(" else orders[0] >= 0
        is_below = orders[1] < 0 if domain.text[1] == ")" else orders[1] <= 0
        return is_above and is_below

    def _power(self, node: Node, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        _require(exponent not in INFINITIES, node)
        if base in INFINITIES:
            _require(self.sign(exponent) != 0 and (base is sp.oo or bool(exponent.is_Integer)), node)
            if exponent.is_Integer:
                return base**exponent
            return sp.oo if self.sign(exponent) > 0 else sp.S.Zero
        if not (exponent.is_Integer and exponent >= 0):
            sign = self.sign(base)
            if sign == 0:
                _require(self.sign(exponent) > 0, node)
                return sp.S.Zero
            _require(sign > 0 or bool(exponent.is_Integer), node)
        if not exponent.is_Integer:
            _limited(check_root, base)
        return _limited(power, base, exponent)

    def _call(self, node: Node, parts: list[sp.Expr]) -> sp.Expr:
        name, argument = node.text, parts[0]
        if name in ("max", "abs", "relu"):
            return self.largest(parts + {"abs": [-argument], "relu": [sp.S.Zero]}.get(name, []))
        if name == "min":
            return -self.largest([-part for part in parts])
        if name == "sign":
            return sp.S.One if self.sign(argument) >= 0 else sp.S.NegativeOne
        if name == "sqrt":
            return self._power(node, argument, sp.S.Half)
        if name == "floor":
            return self._floor(argument)
        if name == "ceil":
            return -self._floor(-argument)
        function, is_periodic = FUNCTIONS[name], name in ("sin", "cos", "tan", "cot")
        _require(not (is_periodic and argument in INFINITIES), node)
        if function.defined:
            _require(self._meets(function.defined(_ARGUMENT), argument), node)
        elif not is_periodic and _may_explode(argument):
            raise Unanswered(f"'{node.place.text}' is too large.")
        return function.apply(argument)

    def _meets(self, domain: sp.Basic, argument: sp.Expr) -> bool:
        """Whether a function's domain holds the argument. sympy itself would compare in floats."""
        for test in sp.And.make_args(domain):
            left, right = (side.xreplace({_ARGUMENT: argument}) for side in test.args)
            if self.order(left, right) not in ALLOWED_SIGNS[test.rel_op]:
                return False
        return True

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
    """sympy works out exp(k log 2) for any k."""
    return argument.has(sp.log) and any(abs(k) > limits.NUMBER_DIGITS for k in argument.atoms(sp.Rational))


def _require(is_defined: bool, node: Node) -> None:
    if not is_defined:
        raise Undefined(node.place.point("This has no value."))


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


def _limited(operation: Callable[..., sp.Expr | None], *operands: sp.Expr) -> sp.Expr:
    """A number that is too large spoils this trial, and not the search."""
    try:
        return operation(*operands)
    except TooLargeError as error:
        raise Unanswered(str(error)) from None
