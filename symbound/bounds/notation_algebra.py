"""Arithmetic on formulas in display notation, with only the small simplifications that one makes by hand."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import mul

import sympy as sp

from symbound import limits
from symbound.bounds.notation_values import is_arithmetic
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.textbook_form import outermost_as_notation

_OPERATIONS = (nt.Terms, nt.Product, nt.Over, nt.Power, nt.Root, st.Log, st.Exp)


def as_notation(form: sp.Expr, unknown: sp.Symbol) -> sp.Expr:
    """Rewrite a formula so that each operation that contains the unknown is a notation node."""
    if not form.has(unknown):
        return form
    if isinstance(form, nt.Shown | nt.Row):
        return as_notation(form.args[0 if is_arithmetic(form.args[0]) else -1], unknown)
    if isinstance(form, sp.log | sp.exp):
        form = (st.Log if isinstance(form, sp.log) else st.Exp)(*form.args)
    form = outermost_as_notation(form) if form.is_Add or form.is_Mul or form.is_Pow else form
    if not isinstance(form, _OPERATIONS):
        return form
    return form.func(*(as_notation(part, unknown) for part in form.args))


@dataclass(frozen=True)
class Factors:
    """A product in the form number·Π top/Π bottom. Multiplying cancels equal factors."""

    number: sp.Rational = sp.S.One
    top: tuple[sp.Expr, ...] = ()
    bottom: tuple[sp.Expr, ...] = ()

    @classmethod
    def of(cls, form: sp.Expr) -> "Factors":
        form = outermost_as_notation(form) if form.is_Mul else form
        if form.is_Rational:
            return cls(form)
        if isinstance(form, nt.Over):
            return cls.of(form.args[0]) * cls.of(form.args[1]).inverse()
        if not isinstance(form, nt.Product):
            return cls(top=(form,))
        return reduce(mul, map(cls.of, form.args))

    def __mul__(self, other: "Factors") -> "Factors":
        top, bottom = [*self.top, *other.top], []
        for factor in (*self.bottom, *other.bottom):
            if factor in top:
                top.remove(factor)
            else:
                bottom.append(factor)
        return Factors(self.number * other.number, tuple(top), tuple(bottom))

    def inverse(self) -> "Factors":
        return Factors(1 / self.number, self.bottom, self.top)

    def holding(self, unknown: sp.Expr) -> "Factors":
        """Return only the factors that contain the unknown."""
        top, bottom = (tuple(f for f in side if f.has(unknown)) for side in (self.top, self.bottom))
        return Factors(sp.S.One, top, bottom)

    def without_minus(self) -> "Factors":
        """Absorb a minus sign into a logarithm, if there is one: -log(a/b) becomes log(b/a)."""
        for i, factor in enumerate(self.top):
            if self.number < 0 and isinstance(factor, st.Log):
                turned = (*self.top[:i], st.Log(over(sp.S.One, factor.args[0])), *self.top[i + 1 :])
                return Factors(-self.number, turned, self.bottom)
        return self

    @property
    def form(self) -> sp.Expr:
        """The product in display notation."""
        if self.number < 0:
            size = Factors(-self.number, self.top, self.bottom).form
            return -size if size.is_Rational else nt.Product(-1, size)
        if self.number == 0 or not (self.top or self.bottom):
            return self.number
        top = nt.product(self.number.p, *sorted(self.top, key=_rank))
        bottom = nt.product(self.number.q, *sorted(self.bottom, key=_rank))
        return top if bottom == 1 else nt.Over(top, bottom)


def _rank(factor: sp.Expr) -> int:
    """Return the sort key of a factor: numbers go before letters, and letters before the rest."""
    return 0 if isinstance(factor, nt.Decimal) else 1 if factor.is_Symbol else 2


def times(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    return (Factors.of(first) * Factors.of(second)).form


def over(top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
    return (Factors.of(top) * Factors.of(bottom).inverse()).form


def negated(form: sp.Expr) -> sp.Expr:
    if isinstance(form, nt.Terms):
        return total(map(negated, form.args))
    return times(sp.S.NegativeOne, form)


def terms_of(form: sp.Expr) -> list[sp.Expr]:
    if isinstance(form, nt.Terms):
        return [term for part in form.args for term in terms_of(part)]
    return [form]


def total(parts: Iterable[sp.Expr]) -> sp.Expr:
    """Return the sum, with its rational terms added up and its negative terms last."""
    terms = [term for part in parts for term in terms_of(part)]
    number = sp.Add(*(term for term in terms if term.is_Rational))
    others = [term for term in terms if not term.is_Rational]
    return nt.terms(*sorted([number, *others], key=lambda term: bool(Factors.of(term).number < 0)))


def minus(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    return total([first, negated(second)])


def squared(form: sp.Expr) -> sp.Expr:
    factors = Factors.of(form)
    found = Factors(factors.number**2)
    for side, is_top in ((factors.top, True), (factors.bottom, False)):
        for factor in side:
            square = Factors.of(factor.args[0] if isinstance(factor, nt.Root) else nt.Power(factor, 2))
            found *= square if is_top else square.inverse()
    return found.form


def raised(form: sp.Expr, degree: sp.Expr) -> sp.Expr:
    """Return form^degree, for a formula that is not negative."""
    if degree.is_Rational and degree < 0:
        return over(sp.S.One, raised(form, -degree))
    if degree in (0, 1) or form == 1:
        return form if degree else sp.S.One
    return squared(form) if degree == 2 else nt.Root(form) if degree == sp.S.Half else nt.Power(form, degree)


def logarithm(form: sp.Expr) -> sp.Expr:
    return form.args[0] if isinstance(form, st.Exp) else sp.S.Zero if form == 1 else st.Log(form)


def exponential(form: sp.Expr) -> sp.Expr:
    return form.args[0] if isinstance(form, st.Log) else sp.S.One if form == 0 else st.Exp(form)


def powers(form: sp.Expr, base: sp.Expr, unknown: sp.Symbol) -> dict[sp.Rational, sp.Expr] | None:
    """Write a formula as Σ c_k·base^k, and return the coefficient c_k of each degree k.

    The base must not be negative. Return None if the unknown also occurs in another way.
    """
    if form == base or not form.has(unknown):
        return {sp.S.One: sp.S.One} if form == base else {sp.S.Zero: form}
    if isinstance(form, nt.Root | nt.Power):
        degree = sp.S.Half if isinstance(form, nt.Root) else form.args[1]
        degree = degree.args[0] if isinstance(degree, nt.Decimal) else degree
        inside = powers(form.args[0], base, unknown)
        if inside is None or not degree.is_Rational:
            return None
        if len(inside) == 1:
            return {own * degree: raised(coefficient, degree) for own, coefficient in inside.items()}
        return _product(inside, inside) if degree == 2 else None
    if not isinstance(form, nt.Terms | nt.Product | nt.Over):
        return None
    parts = [found for part in form.args if (found := powers(part, base, unknown)) is not None]
    if len(parts) < len(form.args) or sum(map(len, parts)) > limits.SHOWN_TERMS:
        return None
    if isinstance(form, nt.Terms):
        return _collected(item for part in parts for item in part.items())
    if isinstance(form, nt.Over):
        if len(parts[1]) > 1:
            return None
        parts[1] = {-degree: over(sp.S.One, coefficient) for degree, coefficient in parts[1].items()}
    return reduce(_product, parts)


def _product(
    first: dict[sp.Rational, sp.Expr], second: dict[sp.Rational, sp.Expr]
) -> dict[sp.Rational, sp.Expr]:
    return _collected((i + j, times(a, b)) for i, a in first.items() for j, b in second.items())


def _collected(terms: Iterable[tuple[sp.Rational, sp.Expr]]) -> dict[sp.Rational, sp.Expr]:
    groups = defaultdict(list)
    for degree, coefficient in terms:
        groups[degree].append(coefficient)
    return {degree: total(group) for degree, group in groups.items()}
