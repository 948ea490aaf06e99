"""Check that witnesses are members of the class, and do what is claimed of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.outputs import output_pair
from symbound.checking.verifying.classes.parameter_regions import Region
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import kind, names_in
from symbound.checking.verifying.evaluation.scope import Rows, Scope
from symbound.checking.verifying.problems.declared_families import formula_of, parameters
from symbound.checking.verifying.quantities.mean_values import own_correlation
from symbound.checking.verifying.steps.relation_check import demand
from symbound.checking.verifying.steps.verdicts import Verdict

_FAR = 10**20


def feasible(scope: Scope, family: fa.Formula, given: Mapping[str, Any]) -> Array:
    """Return the parameters as one point, or raise `Wrong` if they are not in the declared set."""
    point = parameters(scope, family.region(scope), given)
    if not np.isfinite(ar.floats(point)).all():
        raise Unknown("a parameter is infinite")
    if not family.region(scope).admits(point):
        raise Wrong("the parameters are not in the declared set")
    return point


def _correlation_at(scope: Scope, family: fa.Formula, point: Array) -> Array:
    x, y = scope.table("x").cells, scope.world.labels
    rows = family.predictions(scope, point[None, None], fa.Points(x, None if y is None else y[None]))[0, 0]
    return correlation_of(scope, rows)


def correlation_of(scope: Scope, rows: Array) -> Array:
    """Return the correlation of these predictions with the scope's signs."""
    inner = scope.knowing("f", lambda at, _: rows[ar.positions(at.names["i"])])
    return inner.value(own_correlation(scope).args[0])


def attains(scope: Scope, given: Mapping[str, Any], value: sp.Basic, relation: str = "=") -> Verdict:
    """Check that the parameters attain `value` for the scope's signs."""
    family = formula_of(scope)
    reached = value_at(scope, family.region(scope), given, partial(_correlation_at, scope, family))
    return demand(scope, reached, relation, value, "the parameters do not attain the supremum")


def value_at(
    scope: Scope, region: Region, given: Mapping[str, Any], function: Callable[[Array], Array]
) -> Array:
    """Return the function's value at a point of the set, or its limit at an open end or far along a ray.

    A ray is written with ±∞, or in a letter that has no value.
    """
    formulas = {name: each for name, each in given.items() if isinstance(each, sp.Basic)}
    known = {*scope.world.values, *scope.definitions, *scope.names, *scope.tables, *given}
    letters = {k.name for each in formulas.values() for k in each.free_symbols if k.is_Symbol} - known
    if len(letters) > 1 or any(kind(each) == "Mark" for each in formulas.values()):
        raise Unknown("not every parameter has a value")

    def placed(far: sp.Integer) -> Array:
        finite = {name: each.xreplace({sp.oo: far, -sp.oo: -far}) for name, each in formulas.items()}
        inner = scope.bound(dict.fromkeys(letters, scope.value(far)))
        return parameters(inner, region, {**given, **{k: v for k, v in finite.items() if k in runs}})

    runs = {k for k, each in formulas.items() if each.is_infinite or names_in(each) & letters}
    point = placed(sp.Integer(_FAR))
    if not runs and not scope.world.is_example and np.isnan(ar.floats(point)).any():
        raise Wrong("a parameter is not a real number")
    if not np.isfinite(ar.floats(point)).all():
        raise Unknown("a parameter is infinite")
    if not region.admits(point):
        raise Wrong("the parameters are not in the declared set")
    value = function(point)
    if np.isnan(ar.floats(value)).any():  # as at an open end where the formula divides by 0
        inward = ar.subtract(ar.rationals(region.cloud(8)[0]), point)
        near, nearer = (function(ar.add(point, ar.divide(inward, ar.number(_FAR**k)))) for k in (1, 2))
        if not np.allclose(ar.floats(near), ar.floats(nearer), 1e-3, 1e-3):
            raise Unknown("the value has no finite limit there, or approaches it too slowly to tell")
        return ar.floats(nearer)
    if not runs:
        return value
    if not np.allclose(ar.floats(value), ar.floats(function(placed(sp.Integer(_FAR // 1000)))), 0, 1e-13):
        raise Unknown("the limit is approached too slowly to tell")
    return ar.floats(value)


def escapes(scope: Scope, witness: Mapping[str, Any]) -> Verdict:
    """Check that far along the direction, the parameters stay feasible and the correlation grows."""
    family = formula_of(scope)
    region = family.region(scope)
    direction = ar.floats(
        parameters(scope, region, dict.fromkeys(region.slots, [0] * region.size) | witness["direction"])
    )
    given = witness.get("signs") or scope.world.problem.data["signs"]
    signs = Rows(scope.value(sp.Tuple(*given)).reshape(1, -1, 1))
    if (np.abs(ar.floats(signs.cells)) != 1).any():
        raise Wrong("a sign is neither -1 nor +1")
    inner, start = replace(scope, tables={**scope.tables, "sigma": signs}), region.cloud(8)[0]
    if not all(map(region.columns, witness["direction"])):  # it is given in a function of the parameters
        whole = own_correlation(scope)
        return demand(inner, whole, "=", sp.oo, "the supremum for these signs is finite")
    values = []
    for length in (1e3, 1e5, 1e7):
        if not region.admits(start + length * direction):
            raise Wrong("the direction leaves the declared set")
        # Precisely, since an exponential overflows a float.
        values.append(_correlation_at(inner, family, ar.rationals(start + length * direction)))
    if not all((ar.order(*pair) < 0).all() for pair in pairwise(values)):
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
