"""Maximise a part of a formula that is not linear in its parameters: exactly, or else by enclosure."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product

import sympy as sp

from symbound import limits, mentions
from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, Prose, say
from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.model.exact_ranges import Point
from symbound.model.sets.interval import Interval
from symbound.model.sets.region import Region
from symbound.numerics.polyhedra import Vector, inner
from symbound.suprema.boxed_ball import BoxedBall
from symbound.suprema.closed_forms.candidate_score import CandidateScore, EscapingScore
from symbound.suprema.closed_forms.limits_of_formulas import limit_at_infinity
from symbound.suprema.closed_forms.maximisation import Maximisation
from symbound.suprema.closed_forms.vertices import KINKS, has_few_vertices, kink_vertices
from symbound.numerics.integer_scaling import as_integer_rows
from symbound.suprema.scores import Score
from symbound.suprema.finite_supremum import best_row
from symbound.suprema.linear_supremum import Piece, over_sets
from symbound.suprema.linearisation import Part
from symbound.suprema.nonlinear_score import Nonlinear
from symbound.suprema.objective import Objective
from symbound.suprema.search_space import landscape_of


def maximise_nonlinear_part(objective: Objective, part: Part, whole: sp.Expr | None) -> Piece:
    """Maximise a nonlinear part. If the part is the whole formula, `whole` is its supremum as written."""
    setting, effort = objective.setting, objective.effort
    formula = inner(list(part.terms), list(part.terms.values()))
    if setting.count is None:
        raise UnsupportedError(
            f"No closed form is known for the term {nt.Terms(formula)}. Give the points as numbers."
        )
    body = objective.correlation(formula)
    supremum = over_sets(body, part.sets) if whole is None else whole

    def numeric() -> Score:
        landscape, complete = landscape_of(formula, part.sets, setting)

        def columns() -> list[Vector]:
            return [setting.values(variable) for variable in formula.atoms(sp.Indexed)]

        return Nonlinear(supremum, objective.sums.signs, landscape, complete, effort, columns)

    if effort.tries_exact_first and has_few_vertices(formula, part.sets, setting.count):
        with suppress(UnsupportedError):
            if score := _by_vertices(objective, formula, part, supremum):
                return Piece(body, supremum, score)
        with suppress(UnsupportedError):
            if score := _by_candidates(objective, formula, part, supremum, numeric):
                return Piece(body, supremum, score)
    if effort.method == "exact":
        raise UnsupportedError(
            f"No exact method applies to the term {nt.Terms(formula)}.",
            remedy=mentions.ALLOW_ENCLOSURE,
        )
    return _boxed_ball(objective, part) or Piece(body, supremum, numeric())


def _boxed_ball(objective: Objective, part: Part) -> Piece | None:
    region = part.sets[0]
    if (
        len(part.sets) > 1
        or not isinstance(region, Region)
        or not part.terms
        or not part.terms.keys() <= set(region.symbols)
    ):
        return None
    found = BoxedBall.parts_of(region, objective.facts)
    if found is None:
        return None
    v = tuple(objective.sums.name(part.terms.get(w, sp.S.Zero), w) for w in region.symbols)
    body = nt.combination(region.symbols, v)
    supremum = over_sets(body, part.sets)
    return Piece(body, supremum, BoxedBall(supremum, v, *found))


def _by_vertices(objective: Objective, formula: sp.Expr, part: Part, supremum: sp.Expr) -> Score | None:
    setting = objective.setting
    if not (points := kink_vertices(formula, part.sets, setting, objective.effort)):
        return None
    rows = {setting.values(substitute(formula, point)): dict(point) for point in points}
    if sp.Tuple(*(value for row in rows for value in row)).free_symbols and not as_integer_rows(list(rows)):
        return None  # which vertex wins depends on the constants
    listing = nt.Braces(*(nt.row([point[symbol] for symbol in part.symbols]) for point in points))
    finite = nt.Sup(
        objective.correlation(formula), nt.Listing(*part.symbols), nt.Chain(nt.row(part.symbols), "∈", listing)
    )
    reason = say(
        "Between its kinks the sum is linear in the parameters, so it is largest where kinks and bounds "
        "meet. That leaves {}.",
        finite.args[2],
    )
    objective.rewrite(supremum, finite, KINKS, reason)
    return best_row(objective, finite, list(rows), rows.get)


def _by_candidates(
    objective: Objective, formula: sp.Expr, part: Part, supremum: sp.Expr, numeric: Callable[[], Score]
) -> Score | None:
    setting, signs = objective.setting, objective.sums.signs
    if len(signs) > limits.CANDIDATE_POINTS_ONE_VECTOR or len(part.symbols) > limits.CANDIDATE_PARAMETERS:
        return None
    predictions = setting.values(formula)
    vectors = list(map(tuple, objective.asked_signs or ()))
    has_symbols = bool(sp.Tuple(*predictions, *(s.written() for s in part.sets)).has(*setting.symbols.values()))
    search = Maximisation(part.sets, setting, objective.effort, len(vectors) or 2 ** min(len(signs), limits.CANDIDATE_POINTS), has_symbols)
    if not vectors:
        if score := _escaping(search, predictions, supremum, objective):
            return score
        if len(signs) > limits.CANDIDATE_POINTS:
            return None
        vectors = list(product((-1, 1), repeat=len(signs)))
    suprema = {
        vector: search.supremum(sp.Add(*(sign * value for sign, value in zip(vector, predictions))))
        for vector in vectors
    }
    search.assume_points()
    for vector, found in suprema.items():
        if escape := next((each for each in found.winners if each.escapes), None):
            return EscapingScore(supremum, signs, escape, vector)
    return CandidateScore(supremum, signs, predictions, part.sets, suprema, search.remarks, numeric)


def _escaping(search: Maximisation, predictions: Vector, supremum: sp.Expr, objective: Objective) -> Score | None:
    """Return the score of a term with an unbounded prediction, whose complexity is infinite."""
    for total in (sign * value for value in dict.fromkeys(predictions) for sign in (1, -1)):
        if escape := search.escape(total):
            with suppress(UnsupportedError):
                ends = [limit_at_infinity(value.xreplace(escape.point), objective.facts) for value in predictions]
                if any(trends := tuple(int(sp.sign(end)) if end.is_infinite else 0 for end in ends)):
                    search.assume_points()
                    return EscapingScore(supremum, objective.sums.signs, escape, trends)
    return None
