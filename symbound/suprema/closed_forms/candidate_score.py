"""The score of a term whose supremum was found exactly, one sign vector at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Proof, Prose, say
from symbound.errors import UnsupportedError
from symbound.lemmas.supremum_lemmas import CANDIDATES
from symbound.model.sets.parameter_set import Shape
from symbound.numerics.chambers import Chamber
from symbound.numerics.facts import Facts
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector, inner
from symbound.suprema.batches import Batch, Features
from symbound.suprema.closed_forms.candidates import FAR, Candidate, Leaders, Point, attainment, height_of
from symbound.suprema.closed_forms.contest_steps import (
    candidate_table,
    how_candidates_arise,
    value_of,
    where_stationary,
    who_wins,
)
from symbound.suprema.closed_forms.maximisation import Signs, Supremum
from symbound.suprema.closed_forms.pieces import piecewise
from symbound.suprema.linear_forms import SumValues
from symbound.suprema.linear_supremum import over_sets
from symbound.suprema.rewrites import sentences
from symbound.suprema.scores import Best, Score, UnboundedDirection, WrittenScore

_NEEDS_SIGNS = "This supremum has no formula in the signs. Give the signs."
_WITH_TABLES, _WITH_WORDS = 4, 8  # the most sign vectors that get a step of either kind


@dataclass(frozen=True, eq=False)
class CandidateScore(WrittenScore):
    """The supremum of Σ σ_i·predictions[i] over `sets`. `numeric` builds the score that encloses it."""

    predictions: Vector
    sets: Sequence[Shape]
    suprema: Mapping[Signs, Supremum]
    numeric: Callable[[], Score]

    def _supremum(self, at: SumValues) -> Supremum | None:
        signs = [at[sign] for sign in self.sums]
        return self.suprema[tuple(map(int, signs))] if all(sign.is_Integer for sign in signs) else None

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        if (supremum := self._supremum(at)) is None:
            return self._in_signs(at)
        return height_of(supremum.leaders(facts)) if isinstance(facts, Chamber) else value_of(supremum)

    def _in_signs(self, at: SumValues) -> sp.Expr:
        """Return the supremum as a formula in the signs: the best of the winners if they always count."""
        best = [each for supremum in self.suprema.values() for each in supremum.winners]
        signs = [at[sign] for sign in self.sums]
        if all(each.attained and not each.conditions for each in best):
            sums = (inner([value.xreplace(each.point) for value in self.predictions], signs) for each in best)
            return sp.Max(*dict.fromkeys(sums), evaluate=False)
        *arms, (last, _) = (
            (value_of(supremum), sp.And(*(sp.Gt(a * b, 0) for a, b in zip(signs, vector))))
            for vector, supremum in self.suprema.items()
        )
        return sp.Piecewise(*arms, (last, True), evaluate=False)

    def best(self, at: SumValues, facts: Facts) -> Best:
        if (supremum := self._supremum(at)) is None:
            return Best(None, self.is_closed() or None)
        if isinstance(facts, Chamber):
            return best_of([(facts, supremum.leaders(facts))], facts)
        return best_of([case for case in supremum.cases if case[1]], supremum.chamber)

    def is_closed(self) -> bool:
        return all(each.attained for supremum in self.suprema.values() for each in supremum.winners)

    def enclose(self, batch: Batch) -> Bounds:
        return self._numeric.enclose(batch)

    def prediction_range(self, features: Features) -> Bounds:
        return self._numeric.prediction_range(features)

    def operations(self) -> int:
        return self._numeric.operations()

    @cached_property
    def _numeric(self) -> Score:
        return self.numeric()

    def explain(self, proof: Proof) -> Prose:
        """Add a step for each sign vector that deserves one. Return what is left to say of the others."""
        parameters, line = [w for each in self.sets for w in each.symbols], proof.current
        lead = how_candidates_arise(list(self.suprema.values()), is_least=False)
        told = {signs: each for signs, each in self.suprema.items() if not each.image_of}
        is_example, has_tables = False, len(told) <= _WITH_TABLES
        if not has_tables:
            changing = {signs: each for signs, each in told.items() if len(each.cases) > 1}
            has_tables = is_example = not 0 < len(changing) <= _WITH_WORDS
            richest = max(changing or told, key=lambda signs: _variety(told[signs]))
            told = {richest: told[richest]} if is_example else changing
        for signs, supremum in told.items():
            total = nt.terms(
                *(
                    nt.product(sign, nt.Row(value) if value.is_Add else value)
                    for sign, value in zip(signs, self.predictions)
                )
            )
            proof.current = over_sets(total, self.sets)
            which = say("For example, take {}." if is_example else "Take {}.", _named(signs))
            own = [
                remark
                for remark in supremum.remarks
                if any(remark not in s.remarks for s in self.suprema.values())
            ]
            reason = sentences(
                lead,
                which,
                *own,
                where_stationary(supremum, parameters),
                who_wins(supremum, parameters, "largest value"),
                *self._images(signs),
            )
            table = candidate_table(supremum, parameters) if has_tables else None
            proof.equals(factored(value_of(supremum)), CANDIDATES, reason, table=table)
            lead = ()
        proof.current = line
        is_whole = len(told) == sum(not each.image_of for each in self.suprema.values())
        return () if is_whole else say("The other sign vectors go the same way.")

    def _images(self, signs: Signs) -> Iterator[Prose]:
        for other, supremum in self.suprema.items():
            if supremum.image_of and supremum.image_of[0] == signs:
                flip = supremum.image_of[1]
                words = "Replacing {} by {} shows that {} has the same supremum."
                yield say(words, nt.row(list(flip)), nt.row(list(flip.values())), _named(other))


def _variety(supremum: Supremum) -> int:
    """How many kinds of candidate a sum has, where those that win count twice."""
    return sum(len({each.kind for each in some}) for some in (supremum.candidates, supremum.winners))


def _named(signs: Signs) -> sp.Expr:
    return nt.Chain(nt.Mark("sigma"), "=", nt.Row(*map(nt.Signed, signs)))


def best_of(cases: Sequence[tuple[Chamber, Leaders]], whole: Chamber) -> Best:
    """Return the maximiser, or the limit that is approached, by cases where it changes."""
    attained = attainment(tuple(each for _, leaders in cases for each in leaders))
    if attained is None and any(len(leaders) > 1 for _, leaders in cases):
        return Best(None, attained)
    points = [(part, highest_point(leaders)) for part, leaders in cases]
    shared = [w for w in points[0][1] if all(w in point for _, point in points)]
    return Best({w: piecewise([(part, point[w]) for part, point in points], whole) for w in shared}, attained)


def highest_point(leaders: Leaders) -> Point:
    """Return the point of the highest leader, by cases if it is not known which that is."""
    if len(leaders) == 1:
        return leaders[0].limit
    first, rest = leaders[0], highest_point(leaders[1:])
    wins = sp.Ge(first.height, height_of(leaders[1:]), evaluate=False)
    return {
        w: sp.Piecewise((at, wins), (rest[w], True), evaluate=False)
        for w, at in first.limit.items()
        if w in rest
    }


@dataclass(frozen=True, eq=False)
class EscapingScore(WrittenScore):
    """The score of a term that is infinite for some signs, as its parameters run along a ray."""

    escape: Candidate
    trends: Signs  # for each point, 1 or -1 if its prediction tends to that infinity, and else 0

    def escapes(self) -> Iterator[UnboundedDirection]:
        direction = {w: at.diff(FAR) for w, at in self.escape.point.items()}
        yield UnboundedDirection(
            direction, {s: sp.Integer(trend) for s, trend in zip(self.sums, self.trends) if trend}
        )

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        raise UnsupportedError(_NEEDS_SIGNS)

    def best(self, at: SumValues, facts: Facts) -> Best:
        raise UnsupportedError(_NEEDS_SIGNS)
