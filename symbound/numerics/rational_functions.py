"""Write a formula as a rational function of a few generators, by the substitutions that a course uses.

With u = exp(g·w), the functions exp, tanh and sigmoid of multiples of g·w are rational in u. With
t = tan(g·w/2), so are sin and cos. A root is a generator that satisfies a polynomial, and resultants remove
it. Any other part is a generator about which nothing is known, so an identity that is found is always true.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from operator import add, mul
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_mpoly_ctx

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.numerics.fold import Algebra, Tree
from symbound.numerics.functions import primitive_of
from symbound.numerics.quotients import ONE, ZERO, Exact, by_powers, divide, fraction, raised, variables_of
from symbound.numerics.rationals import from_flint, to_flint
from symbound.numerics.real_root import RealRoot

ANGLES = (sp.atan, sp.acos, sp.asin)
_TOO_LARGE = "The polynomials of this formula are too large for an exact method."


@dataclass(frozen=True)
class Generator:
    """A variable of the ring and the formula that it stands for."""

    meaning: sp.Expr
    relation: Any = None  # a polynomial in this and earlier generators that is 0, if the generator is a root
    exponent: sp.Expr | None = None  # if the meaning is exp(exponent)
    angle: sp.Expr | None = None  # if the meaning is tan(angle/2)


class Ring(Algebra[Exact]):
    """The rational functions in the generators met so far. Call it on a formula.

    Exponentials and sines are related to each other only if they occur in `formulas`, which fix the units g.
    """

    def __init__(self, *formulas: sp.Expr, size: int = 14) -> None:
        super().__init__()
        self._context = fmpq_mpoly_ctx.get(("g", size + 1), "lex")
        self.spare = size  # the index of a variable that stands for nothing
        self.generators: list[Generator] = []
        self._indices: dict[sp.Expr, int] = {}
        self._rewritten = {formula: elementary(formula) for formula in formulas}
        self._units: dict[tuple[bool, sp.Expr], sp.Rational] = {}
        for call in (c for each in self._rewritten.values() for c in each.atoms(sp.exp, sp.sin, sp.cos)):
            for term, multiple in linear_terms(call.args[0]).items():
                key = (isinstance(call, sp.exp), term)
                self._units[key] = from_flint(
                    to_flint(multiple).gcd(to_flint(self._units.get(key, multiple)))
                )

    def variable(self, index: int) -> Any:
        return self._context.gen(index)

    def polynomial(self, value: Any) -> Any:
        """Return a rational or a polynomial as a polynomial."""
        return self._context.constant(value) if isinstance(value, fmpq) else value

    def index(self, meaning: sp.Expr, *relation: Exact, **kind: sp.Expr) -> int:
        """Return the index of a generator, which is added if it is new. `relation` holds its coefficients."""
        if meaning not in self._indices:
            if (index := len(self.generators)) == self.spare:
                raise UnsupportedError(_TOO_LARGE)
            vanishing = sum((each * self.variable(index) ** k for k, each in enumerate(relation)), ZERO)
            self._indices[meaning] = index
            self.generators.append(Generator(meaning, fraction(vanishing)[0] if relation else None, **kind))
        return self._indices[meaning]

    def expression(self, value: Exact, names: Mapping[sp.Expr, sp.Expr] | None = None) -> sp.Expr:
        """Return the formula that a value stands for, with some generators under other names."""
        top, bottom = fraction(value)
        if bottom is not ONE:
            return self.expression(top, names) / self.expression(bottom, names)
        if isinstance(value, fmpq):
            return from_flint(value)
        meanings = [(names or {}).get(each.meaning, each.meaning) for each in self.generators]
        return sp.Add(
            *(
                sp.Mul(from_flint(coefficient), *(g ** int(k) for g, k in zip(meanings, powers) if k))
                for powers, coefficient in value.terms()
            )
        )

    def without_roots(self, polynomial: Any) -> Any:
        """Return a polynomial in the other generators that is 0 wherever this one is."""
        roots, involved = [], variables_of(polynomial)
        for index, generator in reversed(list(enumerate(self.generators))):
            if generator.relation is not None and index in involved:
                roots.append((generator.relation, index))
                involved |= variables_of(generator.relation)
        if len(roots) > 2:
            _checked(math.prod(relation.degrees()[index] for relation, index in roots))
        for relation, index in roots:
            if polynomial.degrees()[index] > 0:
                polynomial = eliminated(polynomial, relation, index)
        return polynomial

    def annihilator(self, value: Exact) -> list[Any]:
        """Return the coefficients of a polynomial, free of roots, of which the value is a zero."""
        top, bottom = fraction(value)
        return by_powers(self.without_roots(self.variable(self.spare) * bottom - top), self.spare)

    def fold(self, tree: Tree) -> Exact:
        if (rewritten := self._rewritten.get(tree, tree)) != tree:
            return self(rewritten)
        if tree.is_Rational:
            return to_flint(tree)
        if tree.is_Add or tree.is_Mul or (tree.is_Pow and tree.exp.is_Rational):
            return super().fold(tree)
        if isinstance(tree, sp.exp | sp.sin | sp.cos) or tree is sp.E:
            argument, is_exp = tree.args[0] if tree.args else sp.S.One, not isinstance(tree, sp.sin | sp.cos)
            terms = linear_terms(argument)
            if all((is_exp, term) in self._units for term in terms):
                if is_exp:
                    return self.multiply([self._exponential(*term) for term in terms.items()])
                return reduce(_turned, (self._wave(*term) for term in terms.items()))[
                    isinstance(tree, sp.sin)
                ]
        return self.variable(self.index(tree, *self._relation(tree)))

    def _relation(self, tree: sp.Expr) -> list[Exact]:
        """Return the coefficients of a polynomial of which this part is a root, or none."""
        if isinstance(tree, sp.CRootOf):
            return list(map(to_flint, reversed(tree.poly.all_coeffs())))
        if isinstance(tree, RealRoot):
            return list(map(self, tree.args[1:]))
        if isinstance(tree, sp.Abs):
            return [-raised(self(tree.args[0]), 2), ZERO, ONE]
        if isinstance(tree, sp.Max | sp.Min) and len(tree.args) == 2:
            a, b = map(self, tree.args)
            return [a * b, -a - b, ONE]
        return []

    def add(self, terms: list[Exact]) -> Exact:
        return reduce(add, terms)

    def multiply(self, factors: list[Exact]) -> Exact:
        return reduce(mul, factors)

    def power(self, base: Tree, exponent: Tree) -> Exact:
        if exponent.q == 1:
            return _power(self(base), exponent.p)
        relation = (-self(base), *[ZERO] * (_checked(exponent.q) - 1), ONE)
        root = self.index(sp.Pow(base, sp.Rational(1, exponent.q), evaluate=False), *relation)
        return _power(self.variable(root), exponent.p)

    def _exponential(self, term: sp.Expr, multiple: sp.Rational) -> Exact:
        if isinstance(term, sp.log):
            return self.power(term.args[0], multiple)
        unit = self._units[True, term]
        index = self.index(sp.exp(unit * term), exponent=unit * term)
        return _power(self.variable(index), int(multiple / unit))

    def _wave(self, term: sp.Expr, multiple: sp.Rational) -> tuple[Exact, Exact]:
        """Return the cosine and the sine of a multiple of an angle."""
        if term is sp.pi:
            known = (sp.cos(multiple * term), sp.sin(multiple * term))
            return tuple(self.variable(self.index(e)) if e.is_Function else self(e) for e in known)
        if isinstance(term, sp.atan) and multiple.is_even:
            unit, (cosine, sine) = sp.Integer(2), _from_half_tangent(self(term.args[0]))
        elif isinstance(term, ANGLES) and multiple.is_Integer:
            unit, cosine, sine = sp.S.One, self(sp.cos(term)), self(sp.sin(term))
        else:
            unit = self._units[False, term]
            index = self.index(sp.tan(unit * term / 2, evaluate=False), angle=unit * term)
            cosine, sine = _from_half_tangent(self.variable(index))
        steps = [(cosine, sine if multiple > 0 else -sine)] * _checked(2 * abs(int(multiple / unit)))
        return reduce(_turned, steps[::2], (ONE, ZERO))


def _from_half_tangent(t: Exact) -> tuple[Exact, Exact]:
    return divide(1 - t * t, 1 + t * t), divide(2 * t, 1 + t * t)


def _turned(first: tuple[Exact, Exact], second: tuple[Exact, Exact]) -> tuple[Exact, Exact]:
    """Return the cosine and sine of the sum of two angles."""
    return first[0] * second[0] - first[1] * second[1], first[0] * second[1] + first[1] * second[0]


def _checked(degree: int) -> int:
    if abs(degree) > limits.SUBSTITUTED_DEGREE:
        raise UnsupportedError(_TOO_LARGE)
    return degree


def _power(base: Exact, exponent: int) -> Exact:
    for part in fraction(base):
        if not isinstance(part, fmpq) and len(part) ** min(abs(exponent), 4) > limits.ELIMINATION_SIZE:
            raise UnsupportedError(_TOO_LARGE)
    return raised(base, _checked(exponent))


def eliminated(first: Any, second: Any, index: int) -> Any:
    """Return the resultant in one variable, which is 0 wherever both polynomials are."""
    a, b = first.degrees(), second.degrees()
    degrees = [a[k] * b[index] + b[k] * a[index] for k in range(len(a)) if k != index]
    if math.prod(int(degree) + 1 for degree in degrees) * (a[index] + b[index]) > limits.ELIMINATION_SIZE:
        raise UnsupportedError(_TOO_LARGE)
    return first.resultant(second, index)


def linear_terms(formula: sp.Expr) -> dict[sp.Expr, sp.Rational]:
    """Multiply a formula out, outside its functions, and return the rational multiple of each term."""
    if formula.is_Add or formula.is_Mul or (formula.is_Pow and formula.exp == 2):
        parts = list(map(linear_terms, [formula.base] * 2 if formula.is_Pow else formula.args))
        pairs = (
            [pair for part in parts for pair in part.items()] if formula.is_Add else [(sp.S.One, sp.S.One)]
        )
        for part in () if formula.is_Add else parts:
            _checked(len(pairs) * len(part))
            pairs = [(term * other, a * b) for term, a in pairs for other, b in part.items()]
        found: dict[sp.Expr, sp.Rational] = {}
        for product, multiple in pairs:
            number, term = product.as_coeff_Mul(rational=True)
            found[term] = found.get(term, 0) + number * multiple
        return {term: multiple for term, multiple in found.items() if multiple} or {sp.S.One: sp.S.Zero}
    return {sp.S.One: formula} if formula.is_Rational else {formula: sp.S.One}


def elementary(formula: sp.Expr) -> sp.Expr:
    """Rewrite hyperbolic functions, tangents and powers of constants in exp, log, sin and cos."""
    if formula.is_Atom or isinstance(formula, sp.CRootOf | sp.Piecewise):
        return sp.exp(1, evaluate=False) if formula is sp.E else formula
    parts = list(map(elementary, formula.args))
    if formula.is_Pow and not formula.exp.is_Rational and formula.base.is_positive:
        return sp.exp(parts[1] * sp.log(parts[0]))
    if (function := primitive_of(formula)) and (rule := function.in_exponentials or function.in_elementary):
        return rule(parts[0])
    is_same = all(new is old for new, old in zip(parts, formula.args))
    return formula if is_same else formula.func(*parts, evaluate=False)


def exponentiated(formula: sp.Expr) -> tuple[sp.Expr, int] | None:
    """Return exp(k·formula) and the least k > 0 that frees it of logarithms, or None if it has none."""
    terms = linear_terms(elementary(formula))
    if not (multiples := [multiple for term, multiple in terms.items() if isinstance(term, sp.log)]):
        return None
    k = math.lcm(*(multiple.q for multiple in multiples))
    return sp.exp(sp.Add(*(k * a * term for term, a in terms.items())), evaluate=False), k
