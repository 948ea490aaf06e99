"""Maximise a part of a formula that is not linear in its parameters: exactly, or else by enclosure."""

from collections.abc import Sequence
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
from symbound.suprema.critical_points import CRITICAL_POINTS, KINKS, critical_points, kink_vertices
from symbound.suprema.finite_supremum import best_row
from symbound.suprema.linear_supremum import Piece, over_sets
from symbound.suprema.linearisation import Part
from symbound.suprema.nonlinear_score import Nonlinear
from symbound.suprema.objective import Objective
from symbound.suprema.search_space import landscape_of


def maximise_nonlinear_part(objective: Objective, part: Part, whole: sp.Expr | None) -> Piece:
    """Maximise a nonlinear part. If the part is the whole formula, `whole` is its supremum as written."""
    setting = objective.setting
    formula = inner(list(part.terms), list(part.terms.values()))
    if setting.count is None:
        raise UnsupportedError(
            f"No closed form is known for the term {nt.Terms(formula)}. Give the points as numbers."
        )
    if objective.effort.method != "exact" and (piece := _boxed_ball(objective, part)):
        return piece
    body = objective.correlation(formula)
    supremum = over_sets(body, part.sets) if whole is None else whole
    box = [each for each in part.sets if isinstance(each, Interval) and each.is_closed_and_bounded]
    if (
        len(box) == len(part.sets)
        and objective.effort.tries_exact_first
        and (found := _candidates(objective, formula, box))
    ):
        points, lemma, reason = found
        rows = {setting.values(substitute(formula, point)): dict(point) for point in points}
        variables = nt.row(part.symbols)
        listing = nt.Braces(*(nt.row([point[symbol] for symbol in part.symbols]) for point in points))
        finite = nt.Sup(body, nt.Listing(*part.symbols), nt.Chain(variables, "∈", listing))
        objective.rewrite(supremum, finite, lemma, reason + say(" That leaves {}.", finite.args[2]))
        return Piece(body, supremum, best_row(objective, finite, list(rows), rows.get))
    if objective.effort.method == "exact":
        raise UnsupportedError(
            f"No exact method applies to the term {nt.Terms(formula)}.",
            remedy=mentions.ALLOW_ENCLOSURE,
        )
    landscape, complete = landscape_of(formula, part.sets, setting)

    def columns() -> list[Vector]:
        return [setting.values(variable) for variable in formula.atoms(sp.Indexed)]

    score = Nonlinear(supremum, objective.sums.signs, landscape, complete, objective.effort, columns)
    return Piece(body, supremum, score)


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


def _candidates(
    objective: Objective, formula: sp.Expr, box: Sequence[Interval]
) -> tuple[list[Point], Lemma, Prose] | None:
    """Return finitely many points that include a maximiser, with the lemma and the reason, or None."""
    size = objective.setting.count or 0
    if points := kink_vertices(formula, box, objective.setting):
        reason = say(
            "Between its kinks the sum is linear in the parameters, so it is largest where kinks and "
            "bounds meet."
        )
        return points, KINKS, reason
    if objective.asked_signs is not None and size <= limits.CRITICAL_POINTS_ONE_VECTOR:
        vectors, which = objective.asked_signs, "these signs"
    elif size <= limits.CRITICAL_POINTS:
        vectors, which = list(product((-1, 1), repeat=size)), "each sign vector"
    else:
        return None
    points = critical_points(formula, box, vectors, objective.setting)
    reason = say(
        "For {}, a parameter in which the sum only rises or only falls goes to one end of its range. For a "
        "parameter that is left, compare the ends, the kinks and the zeros of the derivative.",
        which,
    )
    return (points, CRITICAL_POINTS, reason) if points else None
