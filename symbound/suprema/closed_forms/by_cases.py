"""The supremum of a whole class, some of whose terms go by candidates, as a function of the constants."""

from collections.abc import Sequence
from functools import partial

import sympy as sp

from symbound.derivation.steps import Proof, Prose
from symbound.numerics.chambers import Chamber
from symbound.suprema.closed_forms.candidate_score import CandidateScore
from symbound.suprema.closed_forms.contest_steps import how_candidates_arise
from symbound.suprema.closed_forms.maximisation import chamber_of
from symbound.suprema.closed_forms.pieces import cases_of, multiplied_out, piecewise
from symbound.suprema.linear_forms import SumValues
from symbound.suprema.objective import Objective, Solution
from symbound.suprema.rewrites import sentences
from symbound.suprema.scores import Best


def _leaves(objective: Objective) -> list[CandidateScore]:
    return list(dict.fromkeys(leaf for leaf in objective.score.leaves() if isinstance(leaf, CandidateScore)))


def has_candidates(objective: Objective) -> bool:
    """Whether the score is exact, and some term of it goes by candidates."""
    return bool(_leaves(objective)) and objective.score.is_exact() and not objective.escapes


def whole_chamber(objective: Objective) -> Chamber:
    """Return the chamber of all values of the constants, with the signs already found in it if possible."""
    whole = chamber_of(objective.setting)
    used = next(iter(_leaves(objective)[0].suprema.values())).chamber
    return used if (used.stretches, used.walls) == (whole.stretches, whole.walls) else whole


def explain_candidates(objective: Objective, proof: Proof) -> Prose:
    """Add the steps that compare candidates. Return what the next step should say of them, if anything."""
    return sentences(*dict.fromkeys([leaf.explain(proof) for leaf in _leaves(objective)]))


def where_candidates_lie(objective: Objective) -> Prose:
    """Say where the terms that go by candidates can be largest, if there are such terms."""
    places = (how_candidates_arise([*leaf.suprema.values()], is_least=False) for leaf in _leaves(objective))
    return sentences(*dict.fromkeys(places))


def value_in(objective: Objective, at: SumValues, chamber: Chamber) -> sp.Expr:
    return multiplied_out(objective.score.value(at, chamber))


def solution_by_cases(objective: Objective, at: SumValues, whole: Chamber | None = None) -> Solution:
    """Return the supremum and its maximiser for given signs, by cases where they change in the chamber."""
    whole = whole or whole_chamber(objective)
    cases = cases_of(partial(objective.supremum_at, at, True), whole)
    value = piecewise([(part, multiplied_out(each.value)) for part, each in cases], whole)
    return Solution(value, _best_by_cases([(part, each.best) for part, each in cases], whole))


def _best_by_cases(cases: Sequence[tuple[Chamber, Best]], whole: Chamber) -> Best:
    flags = {best.attained for _, best in cases}
    attained = flags.pop() if len(flags) == 1 else None
    points = [(part, best.point) for part, best in cases if best.point is not None]
    if len(cases) == 1:
        return cases[0][1]
    if len(points) < len(cases) or any(point.keys() != points[0][1].keys() for _, point in points):
        return Best(None, attained)
    if any(isinstance(value, tuple) for _, point in points for value in point.values()):
        return Best(None, attained)
    return Best(
        {w: piecewise([(part, point[w]) for part, point in points], whole) for w in points[0][1]}, attained
    )
