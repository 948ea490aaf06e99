"""An interval. A box is a product of these."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Instance, Prose, at, say
from symbound.lemmas.support_lemmas import SUPPORT_BOX
from symbound.model.sets.parameter_set import Maximiser, ParameterSet
from symbound.numerics.facts import Facts, all_hold
from symbound.numerics.max_over import MaxOver
from symbound.numerics.polyhedra import Vector


@dataclass(frozen=True)
class Interval(ParameterSet):
    lemma = SUPPORT_BOX
    low: sp.Expr = -sp.oo
    high: sp.Expr = sp.oo
    low_closed: bool = False
    high_closed: bool = False

    @property
    def rays(self) -> tuple[Vector, ...]:
        return tuple((sp.sign(end),) for end in (self.high, self.low) if end.is_infinite)

    @property
    def corners(self) -> Sequence[Vector]:
        return [(end,) for end in (self.low, self.high) if not end.is_infinite] or [(sp.S.Zero,)]

    @property
    def centre(self) -> Vector:
        return ((self.corners[0][0] + self.corners[-1][0]) / 2,)

    @property
    def radius(self) -> sp.Expr:
        return (self.corners[-1][0] - self.corners[0][0]) / 2

    @property
    def is_closed(self) -> bool:
        return self.low_closed + self.high_closed + len(self.rays) == 2

    @property
    def is_closed_and_bounded(self) -> bool:
        return self.low_closed and self.high_closed

    @property
    def inside(self) -> sp.Expr:
        """Some point of the interval."""
        if len(self.rays) == 1 and not (self.low_closed or self.high_closed):
            return self.centre[0] + self.rays[0][0]
        return self.centre[0]

    def contains(self, value: sp.Expr, facts: Facts) -> bool | None:
        ends = ((self.low, 1, self.low_closed), (self.high, -1, self.high_closed))
        tests = [
            facts.holds((sp.Ge if closed else sp.Gt)(side * (value - end), 0, evaluate=False))
            for end, side, closed in ends
            if not end.is_infinite
        ]
        return all_hold(tests)

    def support(self, v: Vector, facts: Facts) -> sp.Expr:
        return self.centre[0] * v[0] + self.radius * facts.absolute(v[0])

    def maximiser(self, v: Vector, facts: Facts) -> Maximiser:
        signs = facts.signs(v[0])
        if signs == {0}:
            return Maximiser((self.inside,))
        ends = {-1: (self.low, self.low_closed), 1: (self.high, self.high_closed)}
        sought = [ends[sign] for sign in signs - {0} if not ends[sign][0].is_infinite]
        if not sought:
            return Maximiser((self.inside,))
        closed = {is_closed for _, is_closed in sought}
        is_known = len(closed) == 1 and (True in closed or 0 not in signs)  # at v = 0, any point will do
        attained = closed.pop() if is_known else None
        point = sought[0][0] if len(sought) == 1 else self.centre[0] + self.radius * sp.sign(v[0])
        return Maximiser((point,), attained)

    def written(self) -> sp.Expr:
        return self._member_of(self.span())

    def span(self) -> sp.Expr:
        brackets = ("[" if self.low_closed else "(") + ("]" if self.high_closed else ")")
        return nt.Mark("R") if len(self.rays) == 2 else nt.Span(self.low, self.high, brackets)

    def written_support(self, v: Vector) -> sp.Expr:
        return nt.terms(
            nt.product(factored(self.centre[0]), v[0]), nt.product(factored(self.radius), nt.Bars(v[0]))
        )

    def instance(self, v: Vector) -> Instance:
        ends = {"l": self.low, "u": self.high}
        return at(**{name: end for name, end in ends.items() if not end.is_infinite}, v=v[0])

    def explanation(self, v: Vector) -> Prose:
        (w,), term = self.symbols, nt.Product(*self.symbols, *v)
        if len(self.rays) == 2:
            return say("Nothing limits {}, so {} is unbounded unless {}.", w, term, nt.Chain(v[0], "=", 0))
        if self.rays:
            side = "≤" if self.rays[0][0] > 0 else "≥"
            return say(
                "When {}, the term {} is largest at the end {}; otherwise it is unbounded.",
                nt.Chain(v[0], side, 0),
                term,
                nt.Chain(w, "=", self.centre[0]),
            )
        return say(
            "The term {} is largest {} when {}, and {} when {}. Either way it equals {}.",
            term,
            self._end(self.high, self.high_closed),
            nt.Chain(v[0], ">", 0),
            self._end(self.low, self.low_closed),
            nt.Chain(v[0], "<", 0),
            self.written_support(v),
        )

    def _end(self, end: sp.Expr, closed: bool) -> Prose:
        (w,) = self.symbols
        return say("at {}", nt.Chain(w, "=", end)) if closed else say("as {} approaches {}", w, end)

    def in_any_dimension(self, v: sp.Expr, v_j: sp.Expr, j: sp.Symbol, d: sp.Expr) -> sp.Expr:
        spread = nt.Shown(nt.Norm(v, 1), sp.Sum(sp.Abs(v_j, evaluate=False), (j, 1, d)))
        core = nt.terms(nt.product(self.centre[0], nt.Total(v_j, j, d)), nt.product(self.radius, spread))
        if len(self.rays) == 2:
            return nt.Cases(core, nt.Chain(spread, "=", 0), sp.oo)
        return (
            nt.Cases(core, nt.Chain(MaxOver(self.rays[0][0] * v_j, j, d), "≤", 0), sp.oo)
            if self.rays
            else core
        )

    def explanation_in_any_dimension(self, w: sp.Symbol, v: sp.Expr, v_j: sp.Expr) -> Prose:
        w_j = sp.IndexedBase(w.name)[v_j.indices]
        return say(
            "Each coordinate is chosen on its own. {}", super().explanation_in_any_dimension(w_j, v_j, v_j)
        )
