"""The value of a term at a point: a fraction while that stays short, and otherwise a rigorous ball."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias, TypeVar

from flint import arb, ctx, fmpq, fmpq_poly, fmpz

from symbound import limits
from symbound.language.syntax import Node
from symbound.numerics.balls import ball
from symbound.numerics.binomials import binomial_ball
from symbound.numerics.deadline import Deadline
from symbound.numerics.fold import ExactAlgebra, NoValue, Pole, Tree
from symbound.numerics.functions import Function, Primitive
from symbound.numerics.polynomials import isolated_roots
from symbound.numerics.rationals import to_flint
from symbound.numerics.real_root import root_ball

FRACTION_BITS = 60_000
BALL_BITS = 16_384
_FIRST_BITS = 512
_ROOT_BITS = 500  # of a polynomial's coefficient, since the deadline cannot stop FLINT's root finder

Value: TypeAlias = Any  # an fmpq, an arb, or a float that is infinite
_Outcome = TypeVar("_Outcome")


class Unsure(Exception):
    """The working precision is too low to decide."""


class Oversized(Unsure):
    """A number or a sum is too large, so more precision would not help."""


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Point:
    """Values for the names. The entries of sigma, x and y are drawn from the seed as they are needed."""

    values: dict[str, fmpq]
    seed: int = 0

    def entry(self, family: str, indices: list[int]) -> fmpq:
        key = family + "_".join(map(str, indices))
        if key not in self.values:
            draw = random.Random(f"{self.seed} {key}")
            size = fmpq(1)
            if family != "sigma":
                size = fmpq(draw.randrange(1, 60), 7) if draw.random() < 0.9 else fmpq(0)
            self.values[key] = draw.choice((-1, 1)) * size
        return self.values[key]


def at_enough_precision(
    question: Callable[["Arithmetic"], _Outcome], point: Point, deadline: Deadline
) -> _Outcome:
    """Run `question` at rising precision, until it is no longer unsure or the limit is reached."""
    bits = _FIRST_BITS
    while True:
        arithmetic = Arithmetic(point, bits, deadline)
        try:
            with ctx.workprec(bits):
                return question(arithmetic)
        except Unsure as doubt:
            if isinstance(doubt, Oversized) or bits >= BALL_BITS or arithmetic.needed > BALL_BITS:
                raise
            bits = min(BALL_BITS, max(4 * bits, arithmetic.needed))


class Arithmetic(ExactAlgebra[Value]):
    """Evaluates terms at a point, at a given precision.

    Two balls count as equal only if the precision is four times the digits of every intermediate number. So
    sqrt(2) + 10^-900 differs from sqrt(2), and sqrt(2) + exp(-10^9) is left unsure.
    """

    def __init__(self, point: Point, bits: int, deadline: Deadline) -> None:
        super().__init__()
        self.point, self.bits, self.deadline = point, bits, deadline
        self.needed = 0
        self.blur = fmpq(0)  # a decimal whose rounding is within this share of it becomes a ball
        self.has_extreme_ball = False
        self._indices: dict[str, fmpq] = {}
        self._summed = 0

    def fold(self, tree: Tree) -> Value:
        if self.deadline.has_passed:
            raise OutOfTime
        value = super().fold(tree)
        is_short = isinstance(tree, Node) and tree.kind == "number" and value.height_bits() < 64
        return value if is_short else self._noted(value)

    def sign(self, value: Value) -> int:
        if value > 0 or value < 0:
            return 1 if value > 0 else -1
        if not isinstance(value, arb) or value.is_zero():
            return 0
        if self.needed > self.bits or not abs(value) < arb(2) ** -(self.bits * 5 // 8):
            raise Unsure
        return 0

    def order(self, left: Value, right: Value) -> int:
        if isinstance(left, float) or isinstance(right, float):
            left, right = (side if isinstance(side, float) else 0 for side in (left, right))
        elif isinstance(left, arb) or isinstance(right, arb):
            return self.sign(left - right)
        return int(left > right) - int(left < right)

    def _noted(self, value: Value) -> Value:
        """Record the precision that this value calls for, and return the value."""
        if isinstance(value, fmpq):
            size = value.height_bits()
        elif isinstance(value, float):
            return value
        elif not value.is_finite():
            raise Oversized if self.bits > max(_FIRST_BITS, self.needed) else Unsure
        else:
            mantissa, exponent = value.mid().man_exp()
            size = 0 if value.contains(0) else abs(int(exponent) + mantissa.bit_length())
            if size > 2**420:
                raise Oversized
            self.has_extreme_ball |= size > BALL_BITS
        self.needed = max(self.needed, 256 + 4 * size)
        return value

    def leaf(self, tree: Tree) -> Value:
        if not isinstance(tree, Node):  # the end of a domain
            return to_flint(tree)
        match tree.operation:
            case "number":
                return tree.value
            case "decimal":
                value, slack = tree.value
                return arb(value) + arb(0, arb(slack).upper()) if slack <= self.blur * abs(value) else value
            case "constant":
                return ball(tree.value)
            case "infinity":
                return math.inf
            case "name":
                return (
                    self._indices[tree.text] if tree.text in self._indices else self.point.values[tree.text]
                )
            case "entry":
                return self.point.entry(tree.text, [self._whole(self(index)) for index in tree.children])
            case "sum" | "peak":
                return self._series(tree)
        of_several: dict[str, Callable[..., Value]] = {
            "binomial": _binomial, "LambertW": self._lambert, "real_root": self._real_root,
        }  # fmt: skip
        return of_several[tree.operation](*(_finite(self(child)) for child in tree.children))

    def add(self, terms: list[Value]) -> Value:
        return self._folded("add", terms)

    def multiply(self, factors: list[Value]) -> Value:
        return self._folded("multiply", factors)

    def extreme(self, values: list[Value], side: int) -> Value:
        return self._folded("max" if side > 0 else "min", values)

    def power(self, base: Tree, exponent: Tree) -> Value:
        return self._power(_finite(self(base)), _finite(self(exponent)))

    def call(self, function: Function, argument: Value) -> Value:
        return super().call(function, _finite(argument))

    def _folded(self, operation: str, values: list[Value]) -> Value:
        def join(a: Value, b: Value) -> Value:
            if self.deadline.has_passed:
                raise OutOfTime
            if operation in ("max", "min"):
                return a if (self.order(a, b) > 0) == (operation == "max") else b
            if isinstance(a, float) or isinstance(b, float):
                a, b = (side if isinstance(side, float) else self.sign(side) for side in (a, b))
            total = a + b if operation == "add" else a * b
            if isinstance(total, float) and math.isnan(total):
                raise NoValue
            return self._noted(arb(total) if _bits(total) > 2 * FRACTION_BITS else total)

        return reduce(join, values)

    def _series(self, term: Node) -> Value:
        first, last = (self._whole(self(end)) for end in term.children[2:])
        self._summed += max(0, last - first + 1)
        if self._summed > limits.GRADED_TERMS:
            raise Oversized
        outer, values = self._indices, []
        for index in range(first, last + 1):
            self._indices = outer | {str(term.index): fmpq(index)}
            values.append(self(term.children[0]))
        self._indices = outer
        return self._folded("add" if term.operation == "sum" else "max", values or [fmpq(0)])

    def _floor(self, value: Value) -> fmpq:
        if isinstance(value, fmpq):
            return fmpq(value.floor())
        if not abs(value) < arb(2) ** (self.bits // 2):
            raise Unsure
        nearest = fmpq((value.mid() + 0.5).mid().floor().unique_fmpz())
        return nearest - int(self.sign(value - nearest) < 0)

    def _whole(self, value: Value) -> int:
        if isinstance(value, float) or self.sign(value - self._floor(value)):
            raise NoValue
        return int(self._floor(value).p)

    def _power(self, base: Value, exponent: Value) -> Value:
        side = self.sign(base)
        if side == 0:
            if self.sign(exponent) < 0:
                raise Pole
            return fmpq(0 if self.sign(exponent) else 1)
        if side < 0:
            return self._power(-base, exponent) * (-1) ** (self._whole(exponent) % 2)
        if isinstance(base, fmpq) and isinstance(exponent, fmpq):
            if base == 1:
                return base
            if (
                base.height_bits() * abs(exponent.p) <= max(FRACTION_BITS, base.height_bits())
                and exponent.q < 9
            ):
                exact = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
                if exact ** int(exponent.q) == base:
                    return exact ** int(exponent.p)
        return _moderate(arb(base).log() * exponent).exp()

    def _lambert(self, value: Value, branch: Value) -> Value:
        k, edge = self._whole(branch), self.order(value, -arb(-1).exp())
        if k not in (0, -1) or edge < 0 or (k == -1 and self.sign(value) >= 0):
            raise NoValue
        return _moderate(value).lambertw(k) if edge else fmpq(-1)

    def _real_root(self, rank: Value, *coefficients: Value) -> Value:
        if len(coefficients) > limits.DEGREE + 1 or any(_bits(each) > _ROOT_BITS for each in coefficients):
            raise Oversized
        k = self._whole(rank)  # a negative one counts from the largest root
        if not all(isinstance(each, fmpq) for each in coefficients):
            return root_ball(k, list(map(_moderate, coefficients)))
        roots = isolated_roots(fmpq_poly(list(coefficients)).numer())
        if not -len(roots) <= k < len(roots):
            raise NoValue
        return roots[k]

    def apply(self, function: Primitive, argument: Value) -> Value:
        match function.name:
            case "abs":
                return abs(argument)
            case "signum":
                return fmpq(self.sign(argument))
            case "floor":
                return self._floor(argument)
            case "Gamma" if isinstance(argument, fmpq) and argument.q == 1 and argument < 5_000:
                if argument < 1:
                    raise Pole
                return fmpq(fmpz.fac_ui(int(argument.p) - 1))
            case "log":
                return arb(argument).log()
            case "tanh" | "erf" | "erfc":  # how near these come to their limits sets the digits needed
                self._noted((-(abs(_moderate(argument)) ** (1 if function.name == "tanh" else 2)) * 2).exp())
        return function.on_ball(_moderate(argument))


def _finite(value: Value) -> Value:
    if isinstance(value, float):
        raise NoValue
    return value


def _binomial(top: Value, bottom: Value) -> Value:
    if not all(isinstance(value, fmpq) and value.q == 1 for value in (top, bottom)):
        return binomial_ball(*map(_moderate, (top, bottom)))
    if top < 0 <= bottom:
        return (-1) ** int(bottom.p % 2) * _binomial(bottom - top - 1, bottom)
    count = min(bottom, top - bottom).p
    if count < 0:
        return fmpq(0)
    if min(count * top.height_bits(), top) > FRACTION_BITS:
        return binomial_ball(*map(_moderate, (top, bottom)))
    return fmpq(math.comb(int(top.p), int(count)))


def _bits(value: Value) -> int:
    return value.height_bits() if isinstance(value, fmpq) else 0


def _moderate(value: Value) -> arb:
    if not abs(value) < 2**400:
        raise Oversized
    return arb(value)
