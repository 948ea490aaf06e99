"""Decide a comparison of suprema over real parameters, as a first-order statement about real numbers.

Unlike the rest of the kernel, this allows a supremum to be infinite.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import sympy as sp

from symbound.kernel import terms as t
from symbound.kernel.real_arithmetic import Arithmetic, Translation
from symbound.kernel.real_functions import REAL_FUNCTIONS, sigmoid
from symbound.kernel.term_reader import Range
from symbound.kernel.terms import Term, Unreadable

_ZERO, _ONE = sp.S.Zero, sp.S.One
_HIGHEST_POWER = 6
_LEVEL, _MARGIN = sp.Symbol("level"), sp.Rational(1, 10**9)


class Infinity(t.Operator):
    """Infinity(number). Each has a number of its own, so that ∞ - ∞ does not cancel."""


@dataclass(frozen=True)
class Comparer:
    facts: Sequence[Term]
    arithmetic: Arithmetic

    def is_at_most(self, small: Term, large: Term) -> bool:
        """Whether the facts are shown to imply small ≤ large.

        If that were false, then some values under the suprema of `small` would pass some upper bounds on
        those of `large`.
        """
        case = _Counterexample()
        (low, _), (high, is_infinite) = case.near(small, is_bound=False), case.near(large, is_bound=True)
        picked = [ranges for ranges, _ in case.picked]
        return self._is_absurd(
            [t.Not.of(is_infinite), t.holds(low, ">", high), *picked], case.bounds
        ) and all(
            self._is_absurd([], [(t.Not.of(ranges), own)]) for ranges, own in case.picked if ranges != t.TRUE
        )

    def is_less(self, small: Term, large: Term) -> bool:
        """Whether `small` is shown to be finite, and to fall short of `large` by a margin."""
        return self.is_at_most(small + _MARGIN, large) and self.is_at_most(small, 1 / _MARGIN)

    def _is_absurd(self, statements: Sequence[Term], general: Sequence[Range]) -> bool:
        problem = Translation(exact_roots=True)
        lines = [*map(problem.text, statements), *(_for_all(problem, *each) for each in general)]
        if any(type(each).__name__ in REAL_FUNCTIONS and not each.is_number for each in problem.unknowns):
            raise Unreadable("a transcendental function of a constant is left")
        lines += map(problem.text, self.facts)
        parts = [part for each in (*statements, *(k for k, _ in general)) for part in t.parts_of(each)]
        is_curved = any(k.is_Pow or (k.is_Mul and k.as_coeff_Mul()[1].is_Mul) for k in parts)
        return self.arithmetic.is_absurd(
            problem.whole(lines, with_slopes=False), ["NRA" if is_curved else "LRA"]
        )


@dataclass(frozen=True)
class _Counterexample:
    picked: list[Range] = field(default_factory=list)  # the values under suprema, with their ranges
    bounds: list[Range] = field(default_factory=list)  # statements that hold for all their variables

    def near(self, term: Term, is_bound: bool) -> tuple[Term, Term]:
        """Return any number above the term, or any below, and when there is none. 0·∞ is 0."""
        if not any(isinstance(part, t.Sup | Infinity) for part in t.parts_of(term)):
            return term, t.FALSE
        if isinstance(term, Infinity):
            self.picked.append((t.TRUE, (level := t.fresh(_LEVEL),)))
            return level, t.TRUE if is_bound else t.FALSE
        if isinstance(term, t.Sup) and not is_bound:
            body, ranges, variables = _algebraic(*term.opened())
            self.picked.append((ranges, tuple(variables)))
            return self.near(body, is_bound)
        if isinstance(term, t.Sup):
            level, is_infinite = t.fresh(_LEVEL), t.holds(t.fresh(_LEVEL), ">", _ZERO)
            value, _ = (every := _Counterexample()).near(term, is_bound=False)
            is_outside = t.Not.of(t.All(*(ranges for ranges, _ in every.picked)))
            is_above = t.either([is_infinite, is_outside, t.holds(value, "≤", level)])
            self.bounds.append((is_above, tuple(v for _, own in every.picked for v in own)))
            return level, is_infinite
        if isinstance(term, t.If) and not (test := term.args[0]).has(t.Sup, Infinity):
            (yes, lacks_yes), (no, lacks_no) = (self.near(part, is_bound) for part in term.args[1:])
            return t.If.of(test, yes, no), t.either([t.All(test, lacks_yes), t.All(t.Not.of(test), lacks_no)])
        if isinstance(term, sp.Add | t.Top):
            values, lacking = zip(*(self.near(part, is_bound) for part in term.args))
            return t.rebuilt(term, values), t.either(lacking)
        weight, rest = term.as_independent(t.Sup, Infinity, as_Add=False)
        if rest == term or not weight.is_nonnegative:
            raise Unreadable("this may not grow with its suprema")
        value, is_lacking = self.near(rest, is_bound)
        return t.times(weight, value), t.All(is_lacking, t.holds(weight, ">", _ZERO))


def _for_all(outer: Translation, statement: Term, variables: Sequence[sp.Symbol]) -> str:
    inner = _Inside(outer, variables)
    text = inner.text(statement)
    names = "".join(f"({name} Real)" for name in inner.unknowns.values())
    return f"(forall ({names}) (=> (and true {' '.join(inner.known)}) {text}))" if names else text


class _Inside(Translation):
    """Under "for all", each unknown must be fixed by its facts. Those of algebraic functions are."""

    def __init__(self, outer: Translation, variables: Iterable[sp.Symbol]) -> None:
        super().__init__("u")
        self.outer, self.variables = outer, {*variables}

    def text(self, term: Term) -> str:
        if not t.free(term) & self.variables:
            return self.outer.text(term)
        if isinstance(term, sp.Abs):  # without a further unknown, which Z3 finds much harder here
            return self.text(t.If(t.holds(term.args[0], "≥", _ZERO), term.args[0], -term.args[0]))
        return super().text(term)

    def facts(self, term: Term, name: str) -> Iterator[str]:
        is_root = term.is_Pow and term.exp.is_Rational and max(abs(term.exp.p), term.exp.q) <= _HIGHEST_POWER
        if not (is_root or isinstance(term, sp.Symbol | t.Top)):
            raise Unreadable("a supremum is not of an algebraic function")
        return super().facts(term, name)


def _algebraic(body: Term, ranges: Term, variables: list[sp.Symbol]) -> tuple[Term, Term, list[sp.Symbol]]:
    """Replace a single parameter w by exp(kw), or by cos(kw) and sin(kw), if it occurs only so."""
    w, (u, v) = variables[0], (t.fresh(sp.Symbol(name)) for name in "uv")
    calls = {each for each in body.atoms(sp.exp, sp.tanh, sigmoid, sp.sin, sp.cos) if w in t.free(each)}
    rates = {each: each.args[0] / w for each in calls}
    if variables[1:] or not calls or not all(rate.is_Rational for rate in rates.values()):
        return body, ranges, variables
    unit = abs(sp.gcd_list(list(rates.values())))
    is_wave = all(isinstance(each, sp.sin | sp.cos) for each in calls)
    values = {}
    for call, rate in rates.items():
        if abs(k := rate / unit) > _HIGHEST_POWER:
            raise Unreadable("the degree is too high")
        if is_wave:
            values[call] = sp.expand(sp.expand_trig(call.func(k * w)).xreplace({sp.cos(w): u, sp.sin(w): v}))
        else:
            powers = {sp.exp: u**k, sp.tanh: 1 - 2 / (1 + u ** (2 * k)), sigmoid: 1 / (1 + u**-k)}
            values[call] = powers.get(call.func, call)
    limits = [t.holds(u**2 + v**2, "=", _ONE) if is_wave else t.holds(u, ">", _ZERO)]
    for limit in t.each_of(ranges):
        slope = (
            limit.args[1].diff(w) if isinstance(limit, t.Holds) and not limit.args[1].has(t.Operator) else w
        )
        if is_wave or not (slope.is_Rational and slope):
            raise Unreadable("the range is not one of the new variable")
        end = sp.exp(t.times(w - t.times(limit.args[1], 1 / slope), unit))
        limits.append(t.Holds.of(limit.args[0], t.times(slope, u - end)))
    if w in t.free(body := t.put(body, values)):
        raise Unreadable("the parameter also occurs in another way")
    return body, t.All(*limits), [u, v] if is_wave else [u]
