"""Find the least valid values of a theorem's constants, by searching the class and the support."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems.cost_formula import cost_at
from symbound.checking.verifying.problems.drawn_samples import any_points
from symbound.derivation.typed_notation import written
from symbound.model.abstract_classes import AbstractClass

_POINTS = 40


@dataclass(frozen=True)
class Seen:
    """What the search saw: predictions with axes (hypothesis, point), the points' labels, and the costs."""

    predictions: Array
    labels: Array
    costs: Array


def seen(scope: Scope, family: fa.Family) -> Seen:
    return scope.world.remembered(("seen", family), lambda: _seen(scope, family))


def _seen(scope: Scope, family: fa.Family) -> Seen:
    world = scope.world
    x, y = any_points(world, _POINTS)
    if isinstance(family, fa.Formula) and y is not None and not family.outputs(scope):
        # The support may reach past where the formula is defined.
        some = family.region(scope).cloud(8)[:, None]
        kept = np.isfinite(ar.floats(family.predictions(scope, some, fa.Points.one(x, y)))).any((0, 1))
        x, y = (each[np.resize(np.flatnonzero(kept), _POINTS)] for each in (x, y))
    if pair := family.outputs(scope):
        rows = np.repeat(ar.floats(np.array(pair)), _POINTS, 1)
        y = np.resize(ar.floats(np.array(pair)), (_POINTS, 1)) if y is None else y
    elif isinstance(family, fa.Kernel):
        rows = np.linalg.norm(family.features(scope, fa.Points(x[None])), axis=-1) * np.array(
            [[-1], [0], [1]]
        )
    elif family.is_by_position:
        rows, y = ar.floats(family.rows(scope, fa.Points(scope.table("x").cells))), world.labels
    else:
        rows = ar.floats(family.rows(world.scope(), fa.Points.one(x, y)))
    if y is None:
        raise Unknown("nothing is declared of the labels")
    rows, labels = np.sort(rows, axis=0), ar.floats(y)[:, 0]
    costs = cost_at(scope, rows[..., None], labels[:, None])
    if np.isnan(ar.floats(costs)).any():
        raise Unknown("a cost is undefined, or too large for floats")
    return Seen(rows, labels, np.broadcast_to(ar.floats(costs)[..., 0], rows.shape))


def width(scope: Scope, ends: Sequence[sp.Expr]) -> float:
    """Return the distance between the two ends of a range."""
    return float(np.ptp([ar.floats(scope.value(end)) for end in ends]))


def least(scope: Scope, family: fa.Family | None, name: str) -> float:
    """Return the least valid value of the constant with this name.

    M is the width of the costs' range, mu their Lipschitz constant, D the largest error, N the size of the
    class, and m the number of draws.
    """
    problem = scope.world.problem
    if name == "M" and problem.cost_range:
        return width(scope, problem.cost_range)
    if name == "M" and (family is None or "margin" in problem.data):
        return 1.0
    if name == "m":
        return float(problem.data.get("draws", 1))
    if family is None:
        raise Unknown("the class is not given")
    if name == "N":
        return _count(scope, family)
    found = seen(scope, family)
    if name == "M":
        return float(np.ptp(found.costs))
    if name == "D":
        return float(np.abs(found.predictions - found.labels).max())
    runs = np.diff(found.predictions, axis=0)
    return float((np.abs(np.diff(found.costs, axis=0))[runs > 1e-4] / runs[runs > 1e-4]).max(initial=0))


def _count(scope: Scope, family: fa.Family) -> float:
    (leaf, *others) = (scope.world.problem.subject or scope.world.problem.classes[0])._leaves()
    if isinstance(leaf, AbstractClass) and "size" in leaf._facts and not others:
        return float(ar.floats(scope.value(written(leaf._facts["size"]))).item())
    x = scope.table("x").cells if family.is_by_position else any_points(scope.world, _POINTS)[0][None]
    return len(np.unique(ar.floats(family.rows(scope.world.scope(), fa.Points(x))), axis=0))


def require_binary(scope: Scope, family: fa.Family) -> None:
    if family.outputs(scope) is None and len(np.unique(seen(scope, family).predictions.round(9))) > 2:
        raise Wrong("the theorem needs a class with two outputs, and this one has more")
    found = seen(scope, family)
    if not np.allclose(found.costs, found.predictions != found.labels):
        raise Wrong("the theorem needs the 0-1 cost")
