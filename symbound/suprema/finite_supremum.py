"""The supremum over finitely many prediction vectors."""

from collections.abc import Callable, Sequence
from operator import mul

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import say
from symbound.lemmas.support_lemmas import SUPPORT_FINITE
from symbound.model.function_classes import FiniteClass
from symbound.model.problem_statement import finite_given
from symbound.model.sets.finite_set import FiniteSet
from symbound.numerics.polyhedra import Vector
from symbound.suprema.objective import Objective
from symbound.suprema.scores import Point, Score
from symbound.suprema.support_score import SupportScore


def best_row(
    objective: Objective, before: sp.Expr, rows: Sequence[Vector], witness: Callable[[Vector], Point | None]
) -> Score:
    """Return the score of a list of prediction vectors. `witness` gives the parameters of each."""
    signs = objective.sums.signs
    block = SupportScore(
        FiniteSet(tuple(sp.Dummy() for _ in signs), tuple(rows)), signs, lambda row, _: witness(row)
    )
    reason = say(
        "On this sample the class has {} distinct {} of predictions, {}. Each gives one sum, and the "
        "supremum is the largest of them.",
        len(rows),
        "vectors" if len(rows) > 1 else "vector",
        nt.Listing(*map(nt.row, rows)),
    )
    objective.rewrite(before, block.written(), SUPPORT_FINITE, reason)
    return block


def reduce_finite(
    objective: Objective, before: sp.Expr, name: sp.Expr, finite: FiniteClass, factor: sp.Expr
) -> Score:
    setting = objective.setting
    rows, factors = setting.rows(finite._grid), setting.values(factor)
    objective.context.givens.append(finite_given(name, rows))
    key = setting.parameter("f")
    points: dict[Vector, Point] = {tuple(map(mul, factors, row)): {key: row} for row in rows}
    return best_row(objective, before, list(points), points.get)
