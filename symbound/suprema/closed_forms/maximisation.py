"""The exact suprema of some sums over one parameter set, for all values of the constants."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import sympy as sp

from symbound import limits
from symbound.derivation.steps import Prose
from symbound.errors import EmptySetError, UnsupportedError
from symbound.model.sets.parameter_set import Shape
from symbound.model.sets.region import Region
from symbound.model.setting import Setting
from symbound.numerics.chambers import Chamber, joined
from symbound.numerics.effort import Effort
from symbound.numerics.exact_member import EMPTY
from symbound.numerics.polyhedra import inner
from symbound.suprema.closed_forms.candidates import Budget, Candidate, Leaders, contest, leaders_in
from symbound.suprema.closed_forms.face_search import FaceSearch
from symbound.suprema.closed_forms.pieces import EmptyChamber
from symbound.suprema.closed_forms.reductions import Reducer
from symbound.suprema.closed_forms.symmetry import Reflection, reflected, reflections

Signs = tuple[int, ...]


@dataclass(frozen=True)
class Supremum:
    """The supremum of one sum: all its candidates, and the leaders in each part of the chamber."""

    chamber: Chamber
    candidates: Sequence[Candidate]
    cases: Sequence[tuple[Chamber, Leaders]]
    total: sp.Expr
    remarks: Sequence[Prose]  # the reductions that were used, each in a sentence
    image_of: tuple[Signs, Reflection] | None = None  # the sign vector whose supremum this one mirrors

    @cached_property
    def winners(self) -> list[Candidate]:
        return list(dict.fromkeys(each for _, leaders in self.cases for each in leaders))

    def leaders(self, chamber: Chamber) -> Leaders:
        """Return the leaders, as part of some work that `cases_of` runs."""
        if not (leaders := self.cases[0][1] if len(self.cases) == 1 else leaders_in(self.winners, chamber)):
            raise EmptyChamber
        return leaders

    def mirrored(self, total: sp.Expr, signs: Signs, flip: Reflection) -> "Supremum":
        """Return the supremum of the sum that the reflection turns into this one, which has these signs."""
        images = {each: reflected(each, flip) for each in self.candidates}
        cases = [(part, tuple(images[each] for each in leaders)) for part, leaders in self.cases]
        return replace(self, candidates=[*images.values()], cases=cases, total=total, image_of=(signs, flip))


def chamber_of(setting: Setting) -> Chamber:
    """Return a chamber that holds all values which the question's constants may have."""
    return Chamber.of([each for each in setting.symbols.values() if each.is_Symbol], setting.facts)


def has_constants(formulas: Sequence[sp.Expr], sets: Sequence[Shape], setting: Setting) -> bool:
    """Whether the formulas or the sets hold a constant that has no value."""
    constants = [each for each in setting.symbols.values() if each.is_Symbol]
    return bool(sp.Tuple(*formulas, *(each.written() for each in sets)).has(*constants))


class Maximisation:
    """Finds exact suprema over one product of sets, or raises UnsupportedError.

    Where the set is empty for some values of a constant, those values are assumed away.
    """

    def __init__(
        self, sets: Sequence[Shape], setting: Setting, effort: Effort, sums: int, has_symbols: bool
    ) -> None:
        """The budget is shared by this many `sums`. Some is kept back if a numeric method could take over."""
        steps = limits.CANDIDATE_STEPS * (4 if effort.method == "exact" else 1) // (1 if has_symbols else 4)
        self.sets, self._setting, self._share = tuple(sets), setting, steps // sums
        self.chamber = chamber_of(setting)
        deadline = effort.deadline.within(effort.deadline.left / (1 if effort.method == "exact" else 2))
        budgets = Budget(steps, deadline), Budget(steps, deadline)
        self._reducer = Reducer(setting, FaceSearch(setting.facts, *budgets))
        self._needed = self._conditions_for_points() if any(isinstance(each, Region) for each in sets) else []

    def _conditions_for_points(self) -> list[sp.Basic]:
        whole, facts = self.chamber, self._setting.facts
        is_open = self._reducer.feasible(self.sets).is_open
        # Candidates lie in the closure, which has a point even where a strict bound only touches a sphere.
        if (
            is_open
            and facts.given(c for each in self.sets for c in each.conditions(facts)).is_contradictory()
        ):
            raise EmptySetError(EMPTY)
        cases = contest(self._reducer.candidates(sp.S.Zero, self.sets, whole), whole)
        parts = [
            part for part, has_point in joined((part, bool(leaders)) for part, leaders in cases) if has_point
        ]
        if len(parts) != 1 or (parts[0].conditions(whole) and is_open):
            raise UnsupportedError("The parameter set may be empty.")
        self.chamber = parts[0]
        return [sp.Ge(gap, 0, evaluate=False) for gap in parts[0].conditions(whole)]

    def assume_points(self) -> None:
        """Record what the suprema that were found assume of the constants."""
        for condition in self._needed:
            self._setting.knowledge.require(condition, "its constraints cannot all hold.")

    def supremum(self, total: sp.Expr) -> Supremum:
        self._reducer.faces.own.steps, self._reducer.remarks = self._share, {}
        candidates = self._reducer.candidates(total, self.sets, self.chamber)
        cases = contest(candidates, self.chamber, self._reducer.faces.own)
        if any(each.attained is False for each in candidates) and self._may_level_off(total, len(cases)):
            candidates = [replace(each, attained=each.attained or None) for each in candidates]
            cases = contest(candidates, self.chamber)
        for part in (part for part, leaders in cases if not leaders):
            inside = [sp.Gt(gap, 0, evaluate=False) for gap in part.conditions(self.chamber)]
            if not self._setting.facts.given([*self._needed, *inside]).is_contradictory():
                raise UnsupportedError("The parameter set may be empty.")
        return Supremum(self.chamber, candidates, cases, total, list(self._reducer.remarks))

    def _may_level_off(self, total: sp.Expr, cases: int) -> bool:
        """Whether a limit may be attained at a single value of a constant, which chambers pass over."""
        parameters = [w for each in self.sets for w in each.symbols]
        moving = total.as_independent(*parameters, as_Add=True)[1]
        if not (constants := moving.free_symbols - set(parameters)):
            return False
        scale = sp.factor_terms(moving).as_independent(*parameters, as_Add=False)[0]
        return cases > 1 or not all(map(self._setting.facts.positive, [*constants, scale**2]))

    def suprema(self, predictions: Sequence[sp.Expr], vectors: Sequence[Signs]) -> Mapping[Signs, Supremum]:
        """Return the supremum of Σ σ_i·predictions[i] for each sign vector σ."""
        flips: list[Reflection] = []
        with suppress(UnsupportedError):
            flips += reflections(predictions, self._reducer.feasible(self.sets)) if len(vectors) > 1 else ()
        found: dict[Signs, Supremum] = {}
        images: dict[sp.Expr, tuple[Signs, Reflection]] = {}
        for signs in vectors:
            total = inner(list(map(sp.Integer, signs)), predictions)
            if total in images:
                found[signs] = found[images[total][0]].mirrored(total, *images[total])
            else:
                found[signs] = self.supremum(total)
                images = {total.xreplace(flip): (signs, flip) for flip in reversed(flips)} | images
        return found

    def escape(self, total: sp.Expr) -> Candidate | None:
        """Return a ray of the set along which the sum grows without limit, if one is found."""
        if not self._reducer.faces.is_bounded_above(total, self._reducer.feasible(self.sets)):
            with suppress(UnsupportedError):
                return next((each for each in self.supremum(total).winners if each.escapes), None)
        return None
