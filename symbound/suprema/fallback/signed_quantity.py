"""The fallback's view of the two questions about signs, and its bounds on a supremum."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT, SIGMA
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Proof, at, say
from symbound.errors import UnsupportedError
from symbound.lemmas.proof_lemmas import SUBCLASS
from symbound.lemmas.supremum_lemmas import POINT_BY_POINT, SUPREMUM
from symbound.model.class_tree import FunctionClass
from symbound.model.domain import domain_of
from symbound.model.function_classes import FiniteClass
from symbound.model.labels import Coding, coding_givens, recoded
from symbound.model.problem_statement import setting_givens
from symbound.model.setting import Setting
from symbound.solving.lemma_filling import function_of
from symbound.suprema.conventions import Convention
from symbound.suprema.fallback.few_members import few_members
from symbound.suprema.fallback.prediction_ranges import PredictionRanges
from symbound.suprema.fallback.quantity import (
    ABOVE,
    BELOW,
    Bound,
    Quantity,
    at_each_point,
    short_end,
    written_class,
)
from symbound.suprema.fallback.subclasses import ROUNDING, good_rows, without_hulls
from symbound.suprema.loss_classes import loss_coding
from symbound.suprema.rewrites import CLASS, FUNCTION, over_class

_TERM = nt.product(SIGMA[POINT], nt.Call(FUNCTION, INPUT[POINT]))


def opened_supremum(written: sp.Expr) -> Proof:
    """Start the proof of a supremum with its definition."""
    proof = Proof(nt.Call(nt.Mark("S"), nt.Mark("sigma")))
    reason = say("For fixed signs, find the function whose predictions correlate best with them.")
    proof.equals(written, SUPREMUM, reason)
    return proof


def signs_given(signs: Sequence[int]) -> Given:
    return Given("Signs", say("{}.", nt.Chain(nt.Mark("sigma"), "=", nt.Row(*map(nt.Signed, signs)))))


@dataclass(frozen=True)
class SignedQuantity(Quantity):
    """A supremum for given signs, or the mean of all suprema."""

    convention: Convention
    compute: Callable[[Any], Result]

    def computed(self) -> Result:
        return self.compute(self)

    @cached_property
    def _coding(self) -> Coding:
        return loss_coding(self.hypotheses, self.sample)

    @cached_property
    def setting(self) -> Setting:
        return Setting(self.hypotheses, self.sample and recoded(self.sample, self._coding))

    @cached_property
    def ranges(self) -> PredictionRanges:
        return PredictionRanges.of(self.hypotheses, self.side_setting())

    @property
    def score(self) -> sp.Expr:
        total = nt.Total(_TERM, POINT, self.setting.size)
        body = nt.Bars(total) if self.convention.is_absolute else total
        return nt.product(self.convention.factor(self.setting.size), body)

    def circumstances(self) -> list[Given]:
        return [*setting_givens(self.setting), *coding_givens(self._coding), self.convention.given()]

    def completed(self, result: Result) -> Result:
        return replace(result, convention=self.convention.name)

    def from_subclass(self, signs: Sequence[int] | None = None) -> Iterator[Bound]:
        """Bound the quantity below by that of a part of the class, if everything is a number."""
        if self.open_constants or self.outside_names:
            return
        with suppress(UnsupportedError):
            if inner := without_hulls(self.hypotheses):
                words = "Each class is a part of its convex hull, so leave out the hulls."
                yield self._below(inner, words, sp.S.Zero)
                return
        with suppress(UnsupportedError):
            coarse = self.coarsely(self.hypotheses, limits.SLACK_SECONDS).effort
            if rows := good_rows(self.hypotheses, self.side_setting(), coarse, signs):
                words = (
                    f"Keep only {len(rows)} of the functions, which are built from members of the parts that "
                    "correlate well with some signs."
                )
                yield self._below(FiniteClass(rows), words, self.convention.numerator * ROUNDING)

    def _below(self, part: FunctionClass, words: str, error: sp.Expr) -> Bound:
        found = self.coarsely(part, self.effort.deadline.left).computed()
        reason = say("{} The {} of what is left can be computed.", words, self.noun)
        value = short_end(replace(found, lower=found.lower - error), BELOW)
        bound = self.bound(BELOW, value, SUBCLASS, reason, self.inclusion(written_class(found)))
        return replace(bound, is_sampled=found.confidence != 1)


@dataclass(frozen=True)
class SupremumQuantity(SignedQuantity):
    signs: list[int] | None

    title, noun = "Supremum", "supremum"

    def opening(self) -> Proof:
        return opened_supremum(over_class(CLASS, self.score))

    def state(self) -> list[Given]:
        return self.ranges.givens

    def circumstances(self) -> list[Given]:
        *others, convention = super().circumstances()
        return [*others, signs_given(self.signs or ()), convention]

    def bounds(self) -> Iterator[Bound]:
        signs, spans = self.signs or (), self.ranges.spans
        terms = [span if sign > 0 else -span for sign, span in zip(signs, spans)]
        total = sum(terms[1:], terms[0])
        total = total.absolute(self.setting.facts) if self.convention.is_absolute else total
        ends = {
            side: at(F=CLASS, phi=function_of([FUNCTION], _TERM), **{name: at_each_point(values)})
            for side, name, values in (
                (BELOW, "a", [k.low for k in terms]),
                (ABOVE, "b", [k.high for k in terms]),
            )
        }
        for side, end, word in ((BELOW, total.low, "smallest"), (ABOVE, total.high, "largest")):
            reason = say("{} Give each point the one that makes the sum {}.", self.ranges.in_words(), word)
            uses = ends.values() if self.convention.is_absolute else [ends[side]]
            yield self.bound(side, self._scale * end, POINT_BY_POINT, reason, *uses)
        yield from self._from_member(signs)
        yield from self.from_subclass(signs)

    @property
    def _scale(self) -> sp.Expr:
        return self.convention.numerator / self.setting.size

    def _from_member(self, signs: Sequence[int]) -> Iterator[Bound]:
        domain = domain_of(self.side_setting())
        for member in few_members(self.hypotheses, domain) if len(signs) <= limits.SHOWN_TERMS else ():
            total = sp.Add(*(sign * value for sign, value in zip(signs, domain.setting.values(member))))
            total = sp.Abs(total) if self.convention.is_absolute else total
            reason = say(
                "One of the functions has {}.", nt.Chain(nt.Call(FUNCTION, INPUT[POINT]), "=", member)
            )
            yield self.bound(BELOW, self._scale * total, SUBCLASS, reason, self.inclusion(nt.Braces(member)))
