"""Maximise a part of a formula that is not linear in its parameters: exactly, or else by enclosure."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import product

import sympy as sp

from symbound import limits, mentions
from symbound.derivation import notation as nt
from symbound.derivation.steps import say
from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.lemmas.supremum_lemmas import KINKS
from symbound.model.sets.parameter_set import Shape
from symbound.model.sets.region import Region
from symbound.numerics.integer_scaling import as_integer_rows
from symbound.numerics.polyhedra import Vector, inner
from symbound.suprema.boxed_ball import BoxedBall
from symbound.suprema.closed_forms.candidate_score import CandidateScore, EscapingScore
from symbound.suprema.closed_forms.feasible_set import FeasibleSet
from symbound.suprema.closed_forms.limits_of_formulas import limit_at_infinity
from symbound.suprema.closed_forms.maximisation import Maximisation, has_constants
from symbound.suprema.closed_forms.vertices import is_within_reach, kink_vertices
from symbound.suprema.finite_supremum import best_row
from symbound.suprema.linear_supremum import Piece, over_sets
from symbound.suprema.linearisation import Part
from symbound.suprema.nonlinear_score import Nonlinear
from symbound.suprema.objective import Objective
from symbound.suprema.scores import Score
from symbound.suprema.search_space import landscape_of


def maximise_nonlinear_part(
    objective: Objective, part: Part, whole: sp.Expr | None, tries_exact: bool
) -> Piece:
    """Maximise a nonlinear part. If the part is the whole formula, `whole` is its supremum as written."""
    formula = inner(list(part.terms), list(part.terms.values()))
    if objective.setting.count is None:
        raise UnsupportedError(
            f"No closed form is known for the term {nt.Terms(formula)}. Give the points as numbers."
        )
    body = objective.correlation(formula)
    supremum = over_sets(body, part.sets) if whole is None else whole
    if tries_exact and (score := exact_supremum(objective, formula, part.sets, supremum)):
        return Piece(body, supremum, score)
    if objective.effort.method == "exact":
        raise UnsupportedError(
            f"No exact method applies to the term {nt.Terms(formula)}.",
            remedy=mentions.ALLOW_ENCLOSURE,
        )
    return _boxed_ball(objective, part) or Piece(
        body, supremum, _searched(objective, formula, part.sets, supremum)
    )


def exact_supremum(
    objective: Objective, formula: sp.Expr, sets: Sequence[Shape], supremum: sp.Expr
) -> Score | None:
    """Return the exact score of a formula on given points, or None if no method reaches it."""
    size = objective.setting.count
    if size is None or not objective.effort.tries_exact_first:
        return None
    methods = (
        (_by_vertices, _escaping, _by_candidates) if is_within_reach(formula, sets, size) else (_escaping,)
    )
    for method in methods:
        with suppress(UnsupportedError):
            if score := method(objective, formula, sets, supremum):
                return score
    return None


def _searched(objective: Objective, formula: sp.Expr, sets: Sequence[Shape], supremum: sp.Expr) -> Score:
    setting = objective.setting
    landscape, complete = landscape_of(formula, sets, setting)

    def columns() -> list[Vector]:
        return [setting.values(variable) for variable in formula.atoms(sp.Indexed)]

    return Nonlinear(supremum, objective.sums.signs, landscape, complete, objective.effort, columns)


def _boxed_ball(objective: Objective, part: Part) -> Piece | None:
    region = part.sets[0]  # and the only set, if no term links it to another
    if not isinstance(region, Region) or not part.terms or not part.terms.keys() <= set(region.symbols):
        return None
    found = BoxedBall.parts_of(region, objective.facts)
    if found is None:
        return None
    v = tuple(objective.sums.name(part.terms.get(w, sp.S.Zero), w) for w in region.symbols)
    body = nt.combination(region.symbols, v)
    supremum = over_sets(body, part.sets)
    return Piece(body, supremum, BoxedBall(supremum, v, *found))


def _by_vertices(
    objective: Objective, formula: sp.Expr, sets: Sequence[Shape], supremum: sp.Expr
) -> Score | None:
    setting, parameters = objective.setting, [symbol for each in sets for symbol in each.symbols]
    if not (points := kink_vertices(formula, sets, setting, objective.effort)):
        return None
    rows = {setting.values(substitute(formula, point)): dict(point) for point in points}
    if sp.Tuple(*(value for row in rows for value in row)).free_symbols and not as_integer_rows(list(rows)):
        return None  # which vertex wins depends on the constants
    listing = nt.Braces(*(nt.row([point[symbol] for symbol in parameters]) for point in points))
    finite = nt.Sup(
        objective.correlation(formula), nt.Listing(*parameters), nt.Chain(nt.row(parameters), "∈", listing)
    )
    reason = say(
        "Between its kinks the sum is linear in the parameters, so it is largest where kinks and bounds "
        "meet. That leaves {}.",
        finite.args[2],
    )
    objective.rewrite(supremum, finite, KINKS, reason)
    return best_row(objective, finite, list(rows), rows.get)


def _by_candidates(
    objective: Objective, formula: sp.Expr, sets: Sequence[Shape], supremum: sp.Expr
) -> Score | None:
    setting, signs = objective.setting, objective.sums.signs
    asked = list(map(tuple, objective.asked_signs or ()))
    if len(signs) > (limits.CANDIDATE_POINTS_ONE_VECTOR if asked else limits.CANDIDATE_POINTS):
        return None
    predictions, vectors = setting.values(formula), asked or list(product((1, -1), repeat=len(signs)))
    has_symbols = has_constants(predictions, sets, setting)
    search = Maximisation(sets, setting, objective.effort, len(vectors), has_symbols)
    suprema = search.suprema(predictions, vectors)
    search.assume_points()
    for vector, found in suprema.items():
        if escape := next((each for each in found.winners if each.escapes), None):
            return EscapingScore(supremum, signs, escape, vector)
    return CandidateScore(
        supremum, signs, predictions, sets, suprema, partial(_searched, objective, formula, sets, supremum)
    )


def _escaping(
    objective: Objective, formula: sp.Expr, sets: Sequence[Shape], supremum: sp.Expr
) -> Score | None:
    """Return the score of a term with an unbounded prediction, whose complexity is infinite."""
    setting, signs = objective.setting, objective.sums.signs
    if (
        objective.asked_signs
        or len(signs) > limits.ESCAPE_POINTS
        or FeasibleSet.of(sets, setting.facts).is_bounded
    ):
        return None
    if not is_within_reach(formula, sets, 1):
        return None
    predictions = setting.values(formula)
    tried = list(dict.fromkeys(predictions))[: limits.CANDIDATE_POINTS]
    search = Maximisation(
        sets, setting, objective.effort, len(tried), has_constants(predictions, sets, setting)
    )
    for total in (sign * value for value in tried for sign in (1, -1)):
        if escape := search.escape(total):
            with suppress(UnsupportedError):
                ends = [
                    limit_at_infinity(value.xreplace(escape.point), objective.facts) for value in predictions
                ]
                if any(trends := tuple(int(sp.sign(end)) if end.is_infinite else 0 for end in ends)):
                    search.assume_points()
                    return EscapingScore(supremum, signs, escape, trends)
    return None
