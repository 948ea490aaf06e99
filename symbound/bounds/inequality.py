"""An inequality in one unknown, where it is defined, and what is known of the signs of its parts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

import sympy as sp

from symbound.bounds.notation_algebra import Factors, minus, terms_of
from symbound.bounds.notation_values import put_values, sign_of, small_value, unevaluated
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.provisos import comparison
from symbound.errors import InputError, UndecidedError
from symbound.numerics.facts import Facts

SIGNS = {"<": {-1}, "≤": {-1, 0}, "=": {0}, "≥": {0, 1}, ">": {1}, "≠": {-1, 1}}
REVERSED = {"<": ">", "≤": "≥", "=": "=", "≥": "≤", ">": "<", "≠": "≠"}
_ANY = frozenset({-1, 0, 1})


@dataclass(frozen=True)
class Inequality:
    """`left mark right`, where the sides are in display notation and `mark` is a relation such as "≤"."""

    left: sp.Expr
    mark: str
    right: sp.Expr = sp.S.Zero
    is_natural: bool = field(default=False, compare=False)  # whether the natural ranges imply it

    @property
    def form(self) -> sp.Expr:
        return nt.Chain(self.left, self.mark, self.right)

    @property
    def margin(self) -> sp.Expr:
        """The side that should be larger minus the other, as an unevaluated sympy tree."""
        small, large = (self.right, self.left) if self.mark in "≥>" else (self.left, self.right)
        # One flat sum, so that small terms are each measured against the largest, and not against each other.
        return unevaluated(nt.Terms(*terms_of(large), *(nt.Product(-1, term) for term in terms_of(small))))

    def put(self, values: Mapping[sp.Symbol, sp.Expr]) -> "Inequality":
        return Inequality(put_values(self.left, values), self.mark, put_values(self.right, values))

    def swapped(self) -> "Inequality":
        return Inequality(self.right, REVERSED[self.mark], self.left)

    def domain(self, values: Mapping[sp.Symbol, sp.Expr]) -> list["Inequality"]:
        """Return the conditions under which both sides are defined, innermost first."""
        return list(dict.fromkeys([*_domain(self.left, values), *_domain(self.right, values)]))

    def is_defined(self) -> bool:
        """Whether both sides are defined. They must have no symbols."""
        return all(condition.is_true() for condition in self.domain({}))

    def is_true(self) -> bool:
        """Whether the inequality holds. Both sides must be defined and have no symbols."""
        sign = sign_of(nt.Terms(self.left, nt.Product(-1, self.right)))
        if sign is None:
            raise UndecidedError(
                f"Whether {self.form} could not be decided. Simplify it, or change a constant slightly."
            )
        return sign in SIGNS[self.mark]


def _domain(form: sp.Basic, values: Mapping[sp.Symbol, sp.Expr]) -> Iterator[Inequality]:
    if isinstance(form, nt.Shown | nt.Cases | sp.Piecewise):
        return
    for part in form.args:
        yield from _domain(part, values)
    if isinstance(form, nt.Over):
        yield Inequality(form.args[1], "≠")
    elif isinstance(form, nt.Root | st.Log):
        yield Inequality(form.args[0], "≥" if isinstance(form, nt.Root) else ">")
    elif isinstance(form, nt.Power):
        degree = unevaluated(put_values(form.args[1], values))
        if not (degree.is_Integer and degree >= 0):
            mark = "≠" if degree.is_Integer else "≥" if degree.is_Rational and degree > 0 else ">"
            yield Inequality(form.args[0], mark)


@dataclass
class SignOracle:
    """Decides the signs of formulas, from the values of some names and from facts about the others.

    It also remembers the conditions that are assumed while an inequality is solved.
    """

    unknown: sp.Symbol
    facts: Facts
    values: Mapping[sp.Symbol, sp.Expr] = field(default_factory=dict)
    natural: tuple[sp.Basic, ...] = ()  # ranges such as δ < 1, which no assumption may contradict
    # The conditions for both sides to be defined that `admit` has put on the constants, and on the unknown.
    assumed: list[Inequality] = field(default_factory=list)
    restrictions: list[Inequality] = field(default_factory=list)
    _granted: dict[sp.Expr, frozenset[int]] = field(default_factory=dict)

    def __call__(self, form: sp.Expr) -> frozenset[int]:
        """The signs that the formula may have where it is defined."""
        valued = put_values(form, self.values)
        if not valued.free_symbols:
            sign = sign_of(valued)
            return _ANY if sign is None else frozenset({sign})
        possible = self._granted.get(form, _ANY) & self._by_structure(form)
        if len(possible) > 1 and (value := small_value(valued)) is not None:
            possible &= self.facts.signs(value)
        return possible

    def _by_structure(self, form: sp.Expr) -> frozenset[int]:
        if isinstance(form, nt.Product | nt.Over):
            return frozenset(map(prod, product(*map(self, form.args))))
        if isinstance(form, st.Log):
            return self(minus(form.args[0], sp.S.One))
        if isinstance(form, st.Exp) or (isinstance(form, nt.Power) and self(form.args[0]) == {1}):
            return frozenset({1})
        if isinstance(form, nt.Root):
            return self(form.args[0]) - {-1}
        if isinstance(form, nt.Terms):
            parts = list(map(self, form.args))
            for side in (1, -1):
                if all(-side not in part for part in parts):
                    return frozenset({side} if {side} in parts else {side, 0})
        return _ANY

    def proves(self, condition: Inequality) -> bool:
        """Whether the condition surely holds. Like all conditions here, it must compare with zero."""
        return self(condition.left) <= SIGNS[condition.mark]

    def allows(self, condition: Inequality) -> bool:
        """Whether the condition may hold within the natural ranges."""
        return bool(self.usual(condition.left) & SIGNS[condition.mark])

    def usual(self, form: sp.Expr) -> frozenset[int]:
        """The signs that the formula may have within the natural ranges."""
        return replace(self, facts=self.facts.given(self.natural))(form) if self.natural else self(form)

    def essence(self, condition: Inequality) -> Inequality:
        """Simplify a condition by dropping the factors that are known to be positive."""
        if isinstance(condition.left, nt.Root) and condition.mark in ">≠":
            return self.essence(Inequality(condition.left.args[0], ">"))
        if not isinstance(condition.left, nt.Product | nt.Over):
            return condition
        factors = Factors.of(condition.left)
        top, bottom = (tuple(f for f in side if self(f) != {1}) for side in (factors.top, factors.bottom))
        top, bottom = (top, bottom) if top else (bottom, ())  # 1/t has the sign of t
        mark = condition.mark if factors.number > 0 else REVERSED[condition.mark]
        return Inequality(Factors(sp.S.One, top, bottom).form, mark) if top or bottom else condition

    def assume(self, condition: Inequality) -> Inequality:
        """Take the condition as true, and return it in the form in which the derivation lists it."""
        is_natural = bool(self.natural) and self.usual(condition.left) <= SIGNS[condition.mark]
        self.grant(condition)
        return replace(condition, is_natural=is_natural)

    def grant(self, condition: Inequality) -> None:
        """Take the condition as true from now on."""
        self._granted[condition.left] = self._granted.get(condition.left, _ANY) & SIGNS[condition.mark]
        form = condition.left
        if form.has(self.unknown):  # it holds only for some values, so nothing about constants may follow
            return
        if isinstance(form, st.Log):  # the solver knows no logarithms
            form = minus(form.args[0], sp.S.One)
        if (value := small_value(put_values(form, self.values))) is not None:
            self.facts = self.facts.given([comparison(value, condition.mark, sp.S.Zero)])

    def admit(self, inequality: Inequality) -> None:
        """Assume that both sides are defined."""
        for condition in inequality.domain(self.values):
            if self.proves(condition):
                continue
            if not self.allows(condition):
                raise InputError(f"The inequality is undefined: it needs {condition.form}, which is false.")
            condition = self.assume(self.essence(condition))
            (self.restrictions if condition.left.has(self.unknown) else self.assumed).append(condition)
