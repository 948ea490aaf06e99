"""Check that witnesses are members of the class, and do what is claimed of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.outputs import output_pair
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.scope import Rows, Scope
from symbound.checking.verifying.problems.declared_families import formula_of, parameters
from symbound.checking.verifying.quantities.mean_values import own_correlation
from symbound.checking.verifying.steps.relation_check import demand
from symbound.checking.verifying.steps.verdicts import Verdict


def feasible(scope: Scope, family: fa.Formula, given: Mapping[str, Any]) -> Array:
    """Return the parameters as one point, or raise `Wrong` if they are not in the declared set."""
    point = parameters(scope, family, given)
    if not np.isfinite(ar.floats(point)).all():
        raise Unknown("a parameter is infinite")
    if not family.region(scope).admits(point):
        raise Wrong("the parameters are not in the declared set")
    return point


def _correlation_at(scope: Scope, family: fa.Formula, point: Array) -> Array:
    x, y = scope.table("x").cells, scope.world.labels
    rows = family.predictions(scope, point[None, None], fa.Points(x, None if y is None else y[None]))[0, 0]
    inner = scope.knowing("f", lambda at, _: rows[ar.positions(at.names["i"])])
    return inner.value(own_correlation(scope).args[0])


def attains(scope: Scope, given: Mapping[str, Any], value: sp.Basic, relation: str = "=") -> Verdict:
    """Check that the parameters attain `value` for the scope's signs."""
    family = formula_of(scope)
    reached = _correlation_at(scope, family, feasible(scope, family, given))
    return demand(scope, reached, relation, value, "the parameters do not attain the supremum")


def escapes(scope: Scope, witness: Mapping[str, Any]) -> Verdict:
    """Check that far along the direction, the parameters stay feasible and the correlation grows."""
    family = formula_of(scope)
    region = family.region(scope)
    direction = ar.floats(
        parameters(scope, family, dict.fromkeys(region.slots, [0] * region.size) | witness["direction"])
    )
    given = witness.get("signs") or scope.world.problem.data["signs"]
    signs = Rows(ar.floats(scope.value(sp.Tuple(*given))).reshape(1, -1, 1))
    if (np.abs(signs.cells) != 1).any():
        raise Wrong("a sign is neither -1 nor +1")
    inner, start = replace(scope, tables={**scope.tables, "sigma": signs}), region.cloud(8)[0]
    if not all(map(region.columns, witness["direction"])):  # it is given in a function of the parameters
        whole = own_correlation(scope)
        return demand(inner, whole, "=", sp.oo, "the supremum for these signs is finite")
    values = []
    for length in (1e3, 1e5, 1e7):
        if not region.admits(start + length * direction):
            raise Wrong("the direction leaves the declared set")
        values.append(ar.floats(_correlation_at(inner, family, start + length * direction)).item())
    if not values[0] < values[1] < values[2]:
        raise Wrong("the correlation does not grow along the direction")
    return Verdict("tested", "the correlation grows along the direction, which stays in the declared set")


def shattered_points(scope: Scope) -> fa.Points:
    if not (offered := scope.world.memory.get("shattered")):
        raise Unknown("the points are not recorded")
    return fa.Points(offered[0][None])


def gives_labelings(
    scope: Scope,
    family: fa.Family,
    points: fa.Points,
    entries: Sequence[tuple[Sequence[Any], Mapping[str, Any] | None]],
) -> Verdict:
    """Check that the class gives each labeling.

    An entry is a labeling, in the class's outputs or in signs, with the parameters that give it, if any.
    """
    claimed = np.array(
        [
            [ar.floats(scope.value(sp.Integer(k) if isinstance(k, int) else k)).item() for k in labeling]
            for labeling, _ in entries
        ]
    )
    if len(np.unique(claimed, axis=0)) < len(claimed):
        raise Wrong("a labeling is listed twice")
    readings = [claimed]
    if pair := output_pair(scope, family):
        low, high = sorted(ar.floats(end).item() for end in pair)
        readings.append(np.select([claimed == 1, claimed == -1], [high, low], np.nan))
    # Both readings are left only where a lone 1 or -1 may be an output or a sign.
    readings = [each for each in readings if not pair or np.isin(each, (low, high)).all()] or readings
    for index, ((_, given), *ways) in enumerate(zip(entries, *readings), 1):
        if isinstance(family, fa.Formula) and given:
            point = feasible(scope, family, given)
            rows = family.predictions(scope, point[None, None], points)[0]
        else:
            rows = family.rows(scope, points)
        if not any(np.isclose(ar.floats(rows), labeling).all(-1).any() for labeling in ways):
            if not given and scope.trace.may_be_higher:
                raise Unknown("a search did not find a labeling that comes without parameters")
            raise Wrong(f"labeling {index} is not what its hypothesis gives")
    return Verdict("tested", f"each of the {len(entries)} labelings is given by a member of the class")
