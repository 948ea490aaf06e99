"""Isolate the unknown of an inequality as a student would, by steps that keep the same solutions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce

import sympy as sp

from symbound.bounds import notation_algebra as al
from symbound.bounds.inequality import REVERSED, Inequality, SignOracle
from symbound.bounds.notation_algebra import Factors
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Instance, Lemma, Prose, at, say
from symbound.lemmas.inequality_lemmas import BOTH_SIDES, QUADRATIC, REARRANGE

_MOST_MOVES = 30


@dataclass(frozen=True)
class Move:
    """One step of algebra: the inequality that results, its reason, and its checked and assumed premises."""

    result: Inequality
    lemma: Lemma
    reason: Prose
    checked: tuple[Prose, ...]
    assumed: tuple[Inequality, ...]
    bindings: tuple[Instance, ...]


class _StuckError(Exception):
    """No rule applies, or a premise fails."""


def isolate(inequality: Inequality, signs: SignOracle) -> list[Move] | None:
    """Return the moves that leave the unknown alone on the left, or None if the rules get stuck.

    What the moves assume is recorded in `signs`.
    """
    isolation = _Isolation(inequality, signs)
    try:
        for _ in range(_MOST_MOVES):
            if isolation.now.left == signs.unknown and not isolation.now.right.has(signs.unknown):
                return isolation.moves
            isolation.advance()
    except _StuckError:
        pass
    return None


@dataclass
class _Isolation:
    """The state of `isolate`: the current inequality, the moves so far, and the next move's premises."""

    now: Inequality
    signs: SignOracle
    moves: list[Move] = field(default_factory=list)
    checked: list[Prose] = field(default_factory=list)
    assumed: list[Inequality] = field(default_factory=list)

    def advance(self) -> None:
        left, right, unknown = self.now.left, self.now.right, self.signs.unknown
        if not left.has(unknown) and right.has(unknown):
            self.rearrange(right, left, say("Put the side with {} first.", unknown), sp.S.NegativeOne, -1)
        elif right.has(unknown):
            self.gather()
        elif isinstance(left, nt.Terms) and sum(term.has(unknown) for term in al.terms_of(left)) == 1:
            self.subtract()
        elif isinstance(left, nt.Product | nt.Over):
            self.divide()
        elif isinstance(left, nt.Root | nt.Power | st.Log | st.Exp):
            self.undo()
        else:
            self.gather()

    def move(
        self,
        left: sp.Expr,
        right: sp.Expr,
        lemma: Lemma,
        reason: Prose,
        direction: int = 1,
        uses: Sequence[Instance] = (),
    ) -> None:
        """Record a move to these sides. A direction of -1 reverses the inequality."""
        self.now = Inequality(left, self.now.mark if direction == 1 else REVERSED[self.now.mark], right)
        self.moves.append(
            Move(self.now, lemma, reason, tuple(self.checked), tuple(self.assumed), tuple(uses))
        )
        self.checked, self.assumed = [], []

    def rearrange(
        self, left: sp.Expr, right: sp.Expr, reason: Prose, factor: sp.Expr = sp.S.One, direction: int = 1
    ) -> None:
        """Move to these sides, by multiplying both by `factor` and then adding one term, which may be 0."""
        sides, added = (self.now.left, self.now.right), nt.terms(left, nt.product(-1, factor, self.now.left))
        # The lemma is about a ≤ b, and so about its opposite a > b too.
        pairs = [sides] * (self.now.mark in "≤>=") + [sides[::-1]] * (self.now.mark in "≥<=")
        uses = [at(a=a, b=b, c=factor) for a, b in pairs if factor != 1]
        uses += (at(a=nt.product(factor, a), b=nt.product(factor, b), c=added) for a, b in pairs)
        self.move(left, right, REARRANGE, reason, direction, uses)

    def need(self, form: sp.Expr, mark: str = ">") -> None:
        """Check a premise. One that depends on other symbols, and not on the unknown, may be assumed."""
        condition = Inequality(form, mark)
        if self.signs.proves(condition):
            if not isinstance(form, sp.Rational | nt.Decimal):
                self.checked.append(say("{}", condition.form))
            return
        condition = self.signs.essence(condition)
        is_open = condition.put(self.signs.values).left.free_symbols and self.signs.allows(condition)
        if condition.left.has(self.signs.unknown) or not is_open:
            raise _StuckError
        self.assumed.append(self.signs.assume(condition))

    def sign(self, form: sp.Expr) -> int:
        """Return the sign of a formula. If it is not known, assume the sign that it is written with."""
        possible = self.signs.usual(form) - {0}
        as_written = -1 if Factors.of(form).number < 0 else 1
        sign = min(possible) if len(possible) == 1 else as_written
        self.need(form, ">" if sign == 1 else "<")
        return sign

    def reversal(self, sign: int) -> Prose:
        return say(" This reverses the inequality.") if sign == -1 and self.now.mark != "=" else ()

    def subtract(self) -> None:
        terms = al.terms_of(self.now.left)
        (moving,) = (term for term in terms if term.has(self.signs.unknown))
        fixed = nt.terms(*(term for term in terms if term != moving))
        is_negative = Factors.of(fixed).number < 0
        words = "Add {} to both sides." if is_negative else "Subtract {} from both sides."
        reason = say(words, al.negated(fixed) if is_negative else fixed)
        self.rearrange(moving, al.minus(self.now.right, fixed), reason)

    def divide(self) -> None:
        whole, right = Factors.of(self.now.left), self.now.right
        if whole.number == 0:
            raise _StuckError
        moving = whole.holding(self.signs.unknown)
        fixed = whole * moving.inverse()
        if moving.bottom and not moving.top:
            below = moving.inverse().form
            direction = self.sign(below) * self.sign(right)
            words = "Multiply both sides by {}, and exchange them."
            reason = say(words, al.over(below, right)) + self.reversal(direction)
            self.rearrange(
                below, al.over(fixed.form, right), reason, nt.Product(-1, nt.Over(below, right)), -direction
            )
        elif len(moving.top) == 1 and not moving.bottom:
            is_fraction = bool(fixed.bottom) or fixed.number.q > 1
            factor = (fixed.inverse() if is_fraction else fixed).form
            direction = self.sign(factor)
            reason = say("Multiply both sides by {}." if is_fraction else "Divide both sides by {}.", factor)
            quotient = (fixed.inverse() * Factors.of(right)).without_minus().form
            quotient = al.negated(right) if factor == -1 and isinstance(right, nt.Terms) else quotient
            self.rearrange(
                moving.form, quotient, reason + self.reversal(direction), fixed.inverse().form, direction
            )
        else:
            self.gather()

    def undo(self) -> None:
        """Apply to both sides the inverse of the left side's outermost function."""
        left, right, unknown = self.now.left, self.now.right, self.signs.unknown
        inside = left.args[0]
        if isinstance(left, st.Log):
            self.move(inside, al.exponential(right), BOTH_SIDES, say("Exponentiate both sides."))
            return
        self.need(right)
        if isinstance(left, nt.Root):
            self.move(inside, al.squared(right), BOTH_SIDES, say("Square both sides."))
        elif isinstance(left, st.Exp):
            self.move(inside, al.logarithm(right), BOTH_SIDES, say("Take logarithms."))
        elif not inside.has(unknown):
            self.need(inside)
            scaled = al.times(left.args[1], al.logarithm(inside))
            self.move(scaled, al.logarithm(right), BOTH_SIDES, say("Take logarithms."))
        elif not left.args[1].has(unknown):
            self.need(inside, "≥" if self.signs(inside) != {1} else ">")
            direction, degree = self.sign(left.args[1]), al.over(sp.S.One, left.args[1])
            is_square = degree == sp.S.Half
            reason = (
                say("Take square roots.") if is_square else say("Raise both sides to the power {}.", degree)
            )
            self.move(
                inside, al.raised(right, degree), BOTH_SIDES, reason + self.reversal(direction), direction
            )
        else:
            raise _StuckError

    def gather(self) -> None:
        """Handle an unknown that occurs in several places: collect powers of one base, or square a root."""
        left, right, unknown = self.now.left, self.now.right, self.signs.unknown
        for base in self.bases():
            found = al.powers(al.minus(left, right), base, unknown)
            if found is not None:
                self.solve_powers(base, {k: c for k, c in found.items() if self.signs(c) != {0}})
                return
        if not any(
            isinstance(f, nt.Root) and f.has(unknown) for s in (left, right) for f in Factors.of(s).top
        ):
            raise _StuckError
        for side in (left, right):
            if not isinstance(side, nt.Root):
                self.need(side, "≥")
        self.move(al.squared(left), al.squared(right), BOTH_SIDES, say("Square both sides."))

    def bases(self) -> Iterator[sp.Expr]:
        """Yield the unknown, and each logarithm or exponential of it that is never negative."""
        yield self.signs.unknown
        for part in sp.preorder_traversal(self.now.form):
            is_moving = isinstance(part, st.Log | st.Exp) and part.has(self.signs.unknown)
            if is_moving and -1 not in self.signs(part):
                yield part

    def solve_powers(self, base: sp.Expr, terms: dict[sp.Rational, sp.Expr]) -> None:
        """Make the moves for a sum of two powers of the base, or for a quadratic in one power."""
        degrees = sorted(terms)
        if len(degrees) == 2 and 0 in degrees:
            (degree,) = (degree for degree in degrees if degree)
            left, right = al.times(terms[degree], al.raised(base, degree)), al.negated(terms[sp.S.Zero])
            self.rearrange(left, right, say("Collect the terms in {}.", al.raised(base, abs(degree))))
            return
        is_quadratic = len(degrees) == 3 and degrees[1] - degrees[0] == degrees[2] - degrees[1]
        if len(degrees) != 2 and not is_quadratic:
            raise _StuckError
        t = al.raised(base, degrees[1] - degrees[0])
        common = _denominator(list(terms.values()))
        scale = al.times(common, al.raised(base, -degrees[0]))
        direction = self.sign(scale)
        scaled = [_distributed(common, terms[degree]) for degree in degrees]
        if not is_quadratic:
            reason = say("Multiply by {}, and collect the terms.", scale) + self.reversal(direction)
            self.rearrange(al.times(scaled[1], t), al.negated(scaled[0]), reason, scale, direction)
            return
        # Write it with a negative constant term.
        possible, factor = self.signs(scaled[0]), scale
        if possible == {1} or (len(possible) > 1 and Factors.of(scaled[0]).number > 0):
            scaled, factor, direction = list(map(al.negated, scaled)), al.negated(scale), -direction
        c, b, a = scaled
        words = say("Multiply by {}, and bring", scale) if scale != 1 else say("Bring")
        reason = say("{} all terms to one side. This is a quadratic in {}.", words, t)
        quadratic = nt.terms(nt.product(a, al.squared(t)), _term(b, t), c)
        self.rearrange(quadratic, sp.S.Zero, reason, factor, direction)
        self.need(a)
        self.need(al.negated(c))
        reason = say(
            "The leading coefficient is positive and the constant term is negative. So the quadratic has "
            "one positive root, is negative from 0 up to it, and is positive beyond it."
        )
        root = _positive_root(a, al.negated(b), al.negated(c))
        self.move(t, root, QUADRATIC, reason, uses=[at(a=a, b=b, c=c, t=t)])


def _term(coefficient: sp.Expr, t: sp.Expr) -> sp.Expr:
    if Factors.of(coefficient).number < 0:
        return nt.Product(-1, nt.product(al.negated(coefficient), t))
    return nt.product(coefficient, t)


def _denominator(coefficients: list[sp.Expr]) -> sp.Expr:
    """A common denominator."""
    terms = [Factors.of(term) for coefficient in coefficients for term in al.terms_of(coefficient)]
    below: tuple[sp.Expr, ...] = ()
    for term in terms:
        below += (Factors(top=term.bottom) * Factors(bottom=below)).top
    return Factors(sp.Integer(reduce(sp.ilcm, (term.number.q for term in terms))), below).form


def _distributed(factor: sp.Expr, form: sp.Expr) -> sp.Expr:
    return al.total(al.times(factor, term) for term in al.terms_of(form))


def _positive_root(a: sp.Expr, b: sp.Expr, c: sp.Expr) -> sp.Expr:
    """Return the positive root of a t² = b t + c, with a factor 2 cancelled where b has one."""
    if Factors.of(b).number % 2 == 0:
        b, product, below = al.over(b, sp.Integer(2)), al.times(a, c), a
    else:
        product, below = al.times(sp.Integer(4), al.times(a, c)), al.times(sp.Integer(2), a)
    return al.over(al.total([b, nt.Root(al.total([al.squared(b), product]))]), below)
