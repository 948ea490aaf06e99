"""An lp ball or sphere: shifted, stretched along the axes, or cut down to an orthant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import factored, relation_mark
from symbound.derivation.steps import Instance, Prose, at, say
from symbound.errors import TooLargeError
from symbound.lemmas.support_lemmas import SUPPORT_LP_BALL
from symbound.model.recognition.constraints import Knowledge, Symbols
from symbound.model.recognition.norm_constraints import as_powers, require_radius, root_of
from symbound.model.sets.parameter_set import (
    Maximiser,
    Quadratic,
    Sparse,
    at_corners,
    point_of_largest,
    unless_zero,
)
from symbound.model.sets.round_set import RoundSet
from symbound.numerics import intervals as iv
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import Evaluation, array_bounds, constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.max_over import MaxOver
from symbound.numerics.polyhedra import Vector, inner, unit_vector

_STEEP = 16  # an exponent past which the powers of ordinary data overflow


def dual_norm_at(v: sp.Expr, p: sp.Expr, radius: sp.Expr) -> Instance:
    """The values of the lemma for a centred ball. It has formulas of their own for p = 1 and p = ∞."""
    return at(v=v, B=radius) if p in (1, sp.oo) else at(v=v, p=p, B=radius)


@dataclass(frozen=True)
class Ball(RoundSet):
    """The set ||(w - middle)/scales||_p `operator` radius, with signs_j·(w_j - middle_j) >= 0."""

    lemma = SUPPORT_LP_BALL
    p: sp.Expr
    q: sp.Expr
    scales: Vector
    signs: tuple[int, ...]

    @classmethod
    def _of_bound(
        cls, body: sp.Expr, operator: str, bound: sp.Expr, symbols: Symbols, knowledge: Knowledge
    ) -> Self | None:
        powers = as_powers(body, symbols, knowledge.facts)
        if powers is None:
            return None
        p, size = powers[0].exponent, len(symbols)
        scales = tuple(1 / (each.weight ** (1 / p) * knowledge.facts.absolute(each.slope)) for each in powers)
        require_radius(bound, operator == "<", knowledge)
        if knowledge.facts.nonnegative(1 - p):
            q = sp.oo
        else:
            knowledge.require_order(sp.S.One, p, True, "")
            q = p / (p - 1)
        radius = root_of(bound, p, knowledge.facts)
        if len(set(scales)) == 1:
            radius, scales = radius * scales[0], (sp.S.One,) * size
        middle = tuple(-each.shift / each.slope for each in powers)
        return cls(symbols, middle, radius, operator, p, q, scales, (0,) * size)

    def _half(self, axis: int, sign: int) -> Self | None:
        if self.operator == "=" or self.signs[axis]:
            return None
        return replace(self, signs=(*self.signs[:axis], sign, *self.signs[axis + 1 :]))

    @property
    def centre(self) -> Vector | None:
        return None if any(self.signs) else self.middle

    @property
    def corners(self) -> Sequence[Vector] | None:
        if self.q is not sp.oo:
            return None
        tips = [self._tip(axis, side) for axis, side in self._sides()]
        return [self.middle, *tips] if any(self.signs) else tips

    @property
    def sparse_corners(self) -> Sequence[Sparse] | None:
        if self.q is not sp.oo or self.radius == 0 or any(self.middle):
            return super().sparse_corners
        tips = [{axis: side * self.radius * self.scales[axis]} for axis, side in self._sides()]
        return [{}, *tips] if any(self.signs) else tips

    def _sides(self) -> list[tuple[int, int]]:
        """The (axis, direction) pairs in which the ball extends from its middle."""
        return [(axis, side) for axis, sign in enumerate(self.signs) for side in (1, -1) if side != -sign]

    @property
    def quadratic(self) -> Quadratic | None:
        if not self.is_euclidean:
            return None
        return Quadratic(
            self.radius, [unit_vector(k, len(self.scales), s**2) for k, s in enumerate(self.scales)]
        )

    @property
    def is_euclidean(self) -> bool:
        return self.p == 2 and not any(self.signs)

    @cached_property
    def form_bounds(self) -> Bounds:
        squares = array_bounds([(self.radius * scale) ** 2 for scale in self.scales])
        return Bounds(np.diag(squares.low), np.diag(squares.high))

    @property
    def support_operations(self) -> int:
        return 100 * len(self.symbols)

    def enclose_support(self, v: Bounds) -> Bounds:
        signs = np.array(self.signs)
        spread = self.enclose_spread(
            Bounds(*(np.where(signs * end < 0, 0.0, end) for end in (v.low, v.high)))
        )
        return spread + iv.total(v * array_bounds(self.middle)) if any(self.middle) else spread

    def enclose_spread(self, v: Bounds) -> Bounds:
        """Enclose the radius times the dual norm of v."""
        pulls = iv.absolute(v if set(self.scales) == {1} else v * array_bounds(self.scales))
        if self.q is sp.oo:
            size = Bounds(pulls.low.max(axis=-1), pulls.high.max(axis=-1))
        elif self.q.is_Rational and self.q > _STEEP:
            # In units of the largest coordinate, the powers stay within the range of floats.
            unit = iv.exactly(np.clip(pulls.high.max(axis=-1, keepdims=True), 1e-300, 1e300))
            size = self._enclose_norm(pulls * iv.reciprocal(unit)) * iv.exactly(unit.low[..., 0])
            size = Bounds(np.fmax(size.low, pulls.low.max(axis=-1)), size.high)
        else:
            size = self._enclose_norm(pulls)
        return size * constant_bounds(self.radius)

    def _enclose_norm(self, pulls: Bounds) -> Bounds:
        u = sp.Dummy(nonnegative=True)
        return Evaluation({u: iv.total(Evaluation({u: pulls})(u**self.q))})(u ** (1 / self.q))

    def digits_under_root(self, v: Sequence[sp.Expr]) -> float:
        """Estimate the digits of the sum of powers in the dual norm, for coordinates like these."""
        fractions = [a for a in v if a.is_Rational and a != 0]
        if not fractions or not self.q.is_Rational:
            return 0.0
        return float(self.q) * max(math.log10(max(abs(a.p), a.q)) for a in fractions)

    def support(self, v: Vector, facts: Facts) -> sp.Expr:
        return inner(self.middle, v) + self.radius * self._dual_norm(self._pulls(v, facts), facts)

    def maximiser(self, v: Vector, facts: Facts) -> Maximiser:
        pulls = self._pulls(v, facts)
        size = self._dual_norm(pulls, facts)
        anywhere = self._tip(0, 1) if self.operator == "=" else self.middle
        if facts.zero(size):
            return Maximiser(anywhere)
        attained = self._attains(size, facts)
        if (corners := self.corners) is not None:
            return Maximiser(point_of_largest(at_corners(self, v), corners, facts), attained)
        shares = [
            u / size if self.q == 2 else sp.sign(u) * (facts.absolute(u) / size) ** (self.q - 1)
            for u in pulls
        ]
        point = tuple(c + self.radius * s * share for c, s, share in zip(self.middle, self.scales, shares))
        return Maximiser(unless_zero(size, point, anywhere, facts), attained)

    def _tip(self, axis: int, side: int) -> Vector:
        reach = side * self.radius * self.scales[axis]
        return (*self.middle[:axis], self.middle[axis] + reach, *self.middle[axis + 1 :])

    def _pulls(self, v: Vector, facts: Facts) -> list[sp.Expr]:
        """Multiply v by the scales, with 0 for each coordinate whose sign the ball excludes."""
        return [
            scale * (sign * facts.maximum([sign * v_j, sp.S.Zero]) if sign else v_j)
            for v_j, scale, sign in zip(v, self.scales, self.signs)
        ]

    def _dual_norm(self, pulls: list[sp.Expr], facts: Facts) -> sp.Expr:
        if self.q is sp.oo:
            return facts.maximum([facts.absolute(u) for u in pulls])
        if self.digits_under_root(pulls) > limits.NUMBER_DIGITS:
            if len(moving := [u for u in pulls if u != 0]) == 1:
                return facts.absolute(moving[0])
            raise TooLargeError(
                f"The exact dual norm of this ball holds a number of over {limits.NUMBER_DIGITS:,} digits. "
                "Take a p that is further from 1, or round the data to fewer digits."
            )
        return sp.Add(*((u if self.q == 2 else facts.absolute(u)) ** self.q for u in pulls)) ** (1 / self.q)

    def written(self) -> sp.Expr:
        units = [(w - c) / s for w, c, s in zip(self.symbols, self.middle, self.scales)]
        cuts = [
            nt.Chain(w, "≥" if sign > 0 else "≤", c)
            for w, c, sign in zip(self.symbols, self.middle, self.signs)
            if sign
        ]
        return nt.Listing(
            nt.Chain(nt.Norm(nt.Row(*units), self.p), relation_mark(self.operator), self.radius), *cuts
        )

    def _written_pulls(self, v: Vector) -> sp.Expr:
        pulls = [
            nt.product(scale, (nt.Largest if sign > 0 else nt.Smallest)(v_j, 0) if sign and v_j != 0 else v_j)
            for v_j, scale, sign in zip(v, self.scales, self.signs)
        ]
        return nt.Row(*pulls)

    def written_support(self, v: Vector) -> sp.Expr:
        spread = nt.product(factored(self.radius), nt.Norm(self._written_pulls(v), self.q))
        return nt.terms(nt.combination(self.middle, v), spread)

    def instance(self, v: Vector) -> Instance:
        """In its own units and from its middle, the ball is a plain one. For p < 1, its hull has p = 1."""
        return dual_norm_at(self._written_pulls(v), sp.S.One if self.q is sp.oo else self.p, self.radius)

    def explanation(self, v: Vector) -> Prose:
        words: Prose = ()
        if any(self.middle) or set(self.scales) != {1}:
            centre, units = nt.row(self.middle), nt.row(self.scales)
            words += say("Measure each weight from the centre {}, in units of {}. ", centre, units)
        weights, sums = nt.row(self.symbols), nt.row(v)
        if len(v) > 2:
            w_all, v_all = sp.symbols("w v")
            words += say("Write {} and {}. ", nt.Chain(w_all, "=", weights), nt.Chain(v_all, "=", sums))
            weights, sums = w_all, v_all
        words += self._duality(weights, sums)
        if any(self.signs):
            words += say(
                " A weight that may not take the sign of its sum stays at the centre, and adds nothing."
            )
        return words

    def _duality(self, w: sp.Expr, v: sp.Expr) -> Prose:
        if self.q is sp.oo:
            return say(
                "The best use of the radius is to spend it all on the coordinate of {} that is largest in "
                "absolute value, with that coordinate's sign.",
                v,
            )
        bound = nt.Chain(nt.Inner(w, v), "≤", nt.Product(nt.Norm(w, self.p), nt.Norm(v, self.q)))
        if self.p == 2:
            return say("By Cauchy-Schwarz, {}, with equality when the two point the same way.", bound)
        return say(
            "By Hölder's inequality, {}, since {}. Equality holds when each weight has the sign of its sum "
            "and a size proportional to that sum's absolute value to the power {}.",
            bound,
            nt.Chain(nt.Terms(nt.Over(1, self.p), nt.Over(1, self.q)), "=", 1),
            factored(sp.cancel(self.q - 1)),
        )

    def in_any_dimension(self, v: sp.Expr, v_j: sp.Expr, j: sp.Symbol, d: sp.Expr) -> sp.Expr:
        sign = self.signs[0]
        if sign:
            pull = sp.Max(sign * v_j, 0, evaluate=False)
        else:
            pull = v_j if self.q == 2 else sp.Abs(v_j, evaluate=False)
        size = MaxOver(pull, j, d) if self.q is sp.oo else sp.Sum(pull**self.q, (j, 1, d)) ** (1 / self.q)
        spread = nt.Shown(nt.Norm(nt.Largest(nt.product(sign, v), 0) if sign else v, self.q), size)
        return nt.terms(
            nt.product(self.middle[0], nt.Total(v_j, j, d)), nt.product(self.radius * self.scales[0], spread)
        )
