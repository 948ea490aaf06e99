"""The supremum for one class, sample and convention, reduced once and then solved for any signs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT, SIGMA
from symbound.derivation.steps import Equation, Given, Lemma, Proof, Prose, at, say
from symbound.errors import EmptySetError
from symbound.lemmas.absolute_lemmas import ABSOLUTE_VALUE
from symbound.model.class_tree import FunctionClass
from symbound.model.labels import coding_givens, recoded
from symbound.model.problem_statement import setting_givens
from symbound.model.sample import Sample
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort, Guarantee
from symbound.numerics.facts import Facts
from symbound.solving.context import Context
from symbound.solving.planner import Goal, solve
from symbound.suprema.combined_scores import M_OF_EITHER, M_OF_SIGNS, MaxScore, Mirrored
from symbound.suprema.conventions import Convention
from symbound.suprema.linear_forms import SumValues, evaluated, negated
from symbound.suprema.loss_classes import loss_coding
from symbound.suprema.rewrites import CLASS, FUNCTION, Rewrite, over_class, replay, sentences
from symbound.suprema.scores import Best, Point, Score, UnboundedDirection
from symbound.suprema.signed_sums import SignedSums


@dataclass(frozen=True)
class Solution:
    """The supremum of Σ σ_i f(x_i), without the factor 1/n, and where it is reached."""

    value: sp.Expr
    best: Best
    escape: UnboundedDirection | None = None


class Objective(Goal[Score]):
    """The supremum of Σ σ_i f(x_i) over a class, as a function of the signs: its score.

    The rules that find the score name their signed sums in `sums`, and record their steps in `rewrites`.
    """

    def __init__(
        self,
        hypotheses: FunctionClass,
        sample: Sample | None,
        convention: Convention,
        effort: Effort,
        signs: Sequence[int] | None = None,
    ) -> None:
        """Reduce the class. Given `signs`, it can be solved for those alone, but is more often exact."""
        self._coding = loss_coding(hypotheses, sample)
        self.context = Context(Setting(hypotheses, sample and recoded(sample, self._coding)), effort)
        self.hypotheses, self.convention = hypotheses, convention
        self.sums = SignedSums(self.setting)
        self.rewrites: list[Rewrite] = []
        self.cases = 0  # into which the class has been split so far
        self.asked_signs = None  # the only sign vectors that will be asked about, if known
        if signs and len(signs) == self.setting.count:
            self.asked_signs = [signs, [-sign for sign in signs]] if convention.is_absolute else [signs]
        self.signed = solve(self)
        if self.facts.is_contradictory():
            raise EmptySetError(
                "The parameter set is empty for all values of the constants. Check its bounds."
            )
        self.factor = convention.factor(self.setting.size)
        self.scale = nt.plain(self.factor)

    @property
    def guarantees(self) -> Sequence[Guarantee]:
        """A score equals the supremum under any `method=`, even where its values can only be enclosed."""
        return (Guarantee.EXACT,)

    def correlation(self, prediction: sp.Expr) -> sp.Expr:
        """Write Σ σ_i·prediction, for a prediction at x_i."""
        return nt.Total(nt.product(SIGMA[POINT], prediction), POINT, self.setting.size)

    def over_class(self, name: sp.Expr, factor: sp.Expr = sp.S.One) -> sp.Expr:
        """Write the supremum of Σ σ_i·factor·f(x_i) over the class of this name."""
        prediction = nt.Call(FUNCTION, INPUT[POINT])
        if factor.has(sp.Indexed):
            return over_class(name, self.correlation(nt.Product(factor, prediction)))
        return over_class(name, nt.product(factor, self.correlation(prediction)))

    def rewrite(
        self, before: sp.Expr, after: sp.Expr, lemma: Lemma, reason: Prose, *defined: sp.Expr, **premises: Any
    ) -> None:
        """Record a step of the reduction, with the equations of the signed sums that it has `defined`."""
        self.rewrites.append(Rewrite(before, after, lemma, reason, self.sums.equations(*defined), **premises))

    def escapes_of(self, score: Score) -> list[UnboundedDirection]:
        """The score's unbounded directions that may change a prediction."""
        return [escape for escape in score.escapes() if not self.sums.is_idle(escape.gain)]

    @cached_property
    def takes_both_signs(self) -> bool:
        """Whether the convention takes an absolute value, and that can change the supremum."""
        if not self.convention.is_absolute:
            return False
        odd = self.signed.odd_part()
        gains = [escape.gain for escape in self.escapes_of(self.signed)]
        return odd is None or not self.sums.is_idle(odd) or any(negated(gain) not in gains for gain in gains)

    @cached_property
    def score(self) -> Score:
        return self._either_sign if self.takes_both_signs else self.signed

    @property
    def _either_sign(self) -> Score:
        return MaxScore((self.signed, Mirrored(self.signed)))

    @cached_property
    def escapes(self) -> list[UnboundedDirection]:
        return self.escapes_of(self.score)

    def supremum_at(self, at: SumValues, bounded: bool = False, facts: Facts | None = None) -> Solution:
        """Find the supremum at these signed sums. With `bounded`, the caller deals with `escapes`.

        `facts` may narrow the constants down to one chamber.
        """
        risks, facts = [], facts or self.facts
        for escape in () if bounded else self.escapes:
            gain = evaluated(escape.gain, at)
            if self.facts.positive(gain):
                return Solution(sp.oo, Best(None, False), escape)
            if not self.facts.nonnegative(-gain):
                risks.append(gain)
        value, best = self.score.value(at, facts), self.score.best(at, facts)
        if best.attained is not True and self.convention.is_absolute:
            best = self._either_sign.best(at, facts)  # a half-open set may attain it with the other sign
        if not risks:
            return Solution(value, best)
        return Solution(sp.Piecewise((value, _none_positive(risks)), (sp.oo, True)), Best(best.point, None))

    def written(self) -> sp.Expr:
        """The supremum as the convention defines it."""
        total = self.correlation(nt.Call(FUNCTION, INPUT[POINT]))
        return over_class(
            CLASS, nt.product(self.factor, nt.Bars(total) if self.convention.is_absolute else total)
        )

    def derive(self, proof: Proof, wrap: Callable[[sp.Expr], sp.Expr]) -> None:
        """Add the steps from wrap(written()) to factor·wrap(closed form)."""

        def scaled(inner: sp.Expr) -> sp.Expr:
            return nt.product(self.factor, wrap(inner))

        start, rewrites, uses = self.over_class(CLASS), self.rewrites, [at(F=CLASS, s=SIGMA[POINT])]
        lead = say("The factor {} moves to the front.", self.factor) if self.factor != 1 else ()
        if not self.convention.is_absolute:
            replay(proof, start, scaled, rewrites, lead)
        elif not self.takes_both_signs:
            reason = say(
                "On this sample, changing all signs leaves the supremum as it is, so the absolute value "
                "adds nothing."
            )
            proof.equals(scaled(start), ABSOLUTE_VALUE, sentences(reason, lead), bindings=uses)
            replay(proof, start, scaled, rewrites)
        else:
            both = scaled(M_OF_EITHER)
            reason = say(
                "The absolute value is the larger of the sum and its negative, which is the sum for the "
                "opposite signs."
            )
            proof.equals(
                both,
                ABSOLUTE_VALUE,
                sentences(reason, lead),
                equations=[Equation(M_OF_SIGNS, start)],
                bindings=uses,
            )
            proof.current = M_OF_SIGNS
            replay(proof, start, lambda inner: inner, rewrites)
            proof.current = both

    def givens(self, *more: Given) -> tuple[Given, ...]:
        """Return the statement of the problem, with any `more` lines before the convention."""
        stated = *self.context.givens, *setting_givens(self.setting), *coding_givens(self._coding)
        return *stated, *more, self.convention.given()

    def width_remarks(self, proof: Proof, is_sampled: bool = False) -> Iterator[Prose]:
        """Yield a remark if the enclosure is wider than the tolerance."""
        if not isinstance(proof.current, nt.Within):
            return
        best, lower, upper = (
            float(end.xreplace(dict.fromkeys(end.free_symbols, sp.S.One))) for end in proof.current.args
        )
        if upper - lower <= max(self.effort.tol * abs(best), self.effort.atol):
            return
        if proof.current.args[2].has(sp.oo):
            yield say("No upper bound was found for the predictions, so the value may be infinite.")
        elif self.effort.deadline.has_passed:
            yield say(
                "Time ran out, so this is the enclosure that had been reached. A larger timeout may narrow "
                "it."
            )
        elif not is_sampled:
            yield say(
                "This is wider than the tolerance that was asked for: the methods that apply could not "
                "narrow it further."
            )

    def ordered(self, point: Point) -> list[tuple[sp.Symbol, Any]]:
        """Sort a point's parameters in the order of their declaration, with auxiliary ones last."""
        order = {symbol: index for index, symbol in enumerate(self.setting.declared_names)}
        return sorted(point.items(), key=lambda item: order.get(item[0], len(order)))

    def witness(self, point: Point) -> dict[str, Any]:
        return {
            self.setting.declared_names.get(symbol, str(symbol)): value
            for symbol, value in self.ordered(point)
        }

    def written_point(self, point: Point) -> sp.Expr:
        return nt.Listing(
            *(nt.Chain(symbol, "=", written_value(value)) for symbol, value in self.ordered(point))
        )


def written_value(value: sp.Expr | tuple[sp.Expr, ...]) -> sp.Expr:
    return nt.row(value) if isinstance(value, tuple) else value


def written_direction(escape: UnboundedDirection) -> Prose:
    moving = {symbol: step for symbol, step in escape.direction.items() if step != 0}
    if len(moving) == 1:
        ((symbol, step),) = moving.items()
        return say(
            "{} {} without limit", symbol, "decreases" if step.could_extract_minus_sign() else "increases"
        )
    return say("{} moves without limit in the direction {}", nt.Row(*moving), nt.Row(*moving.values()))


def _none_positive(gains: list[sp.Expr]) -> sp.Basic:
    both_ways = {gain for gain in gains if -gain in gains}
    equalities = {-gain if gain.could_extract_minus_sign() else gain for gain in both_ways}
    return sp.And(
        *(sp.Eq(gain, 0, evaluate=False) for gain in equalities),
        *(sp.Le(gain, 0, evaluate=False) for gain in gains if gain not in both_ways),
    )
