"""Read the tables of a derivation by cases, and check a table of candidates."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import is_condition, kind
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.quantities.extrema import ranging
from symbound.checking.verifying.steps.relation_check import demand
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.checking.verifying.steps.witnesses import value_at
from symbound.derivation import notation as nt
from symbound.derivation.steps import Step

CANDIDATES, JOINING = "critical-points", "pieces"  # the names of lemmas


def range_of(step: Step) -> sp.Basic | None:
    """Return the values of the constants for which the step's table holds, if its header names them."""
    parts = (part for words in step.table.header if len(words) > 1 for part in words) if step.table else ()
    return next((part for part in parts if isinstance(part, sp.Basic) and is_condition(part)), None)


def joining(step: Step, later: Sequence[Step]) -> Step | None:
    """Return the step that puts this one's table together with those for the other ranges."""
    if range_of(step) is None:
        return None
    return next((each for each in later if each.lemma.name == JOINING), None)


def candidate_ranges(step: Step) -> list[sp.Basic]:
    """Return the conditions under which the rows of a table of candidates apply."""
    rows = step.table.rows if step.table and step.lemma.name == CANDIDATES else ()
    return list(dict.fromkeys(cell for row in rows for cell in _conditions(row)))


def _conditions(row: Sequence[sp.Basic | str]) -> list[sp.Basic]:
    return [cell for cell in row[3:] if isinstance(cell, sp.Basic) and not _is_rounded(cell)]


def _is_rounded(cell: sp.Basic | str) -> bool:
    return isinstance(cell, sp.Basic) and (kind(cell) == "Decimal" or cell in (sp.oo, -sp.oo))


def candidates(scope: Scope, step: Step) -> Verdict:
    """Check that each candidate that applies is in the set and has its value, and that the best one wins.

    A row has a kind, a point, a value, and perhaps that value as a decimal, and a condition.
    """
    assert step.table is not None
    body, region = ranging(scope, step.left)
    names, values = [each.name for each in _coordinates(step.table.header[1][0])], []

    def function(point: Array) -> Array:
        return scope.bound(region.names(point[None])).value(body)

    for index, row in enumerate(step.table.rows, 1):
        _, place, value, *others = row
        for decimal in filter(_is_rounded, others):
            demand(scope, decimal, "=", value, f"in row {index}, the decimal is not the value")
        if all(truth(scope, each).all() for each in _conditions(row)):
            values.append(value)
            try:
                with suppress(Unknown):
                    found = value_at(scope, region, dict(zip(names, _coordinates(place))), function)
                    demand(scope, found, "=", value, "the value is not that at the point")
            except Wrong as fault:
                raise Wrong(f"in row {index}, {fault}") from None
    if not values:
        raise Wrong("no candidate applies")
    heights = np.array([ar.floats(scope.value(each)).item() for each in values])
    best = values[int(heights.argmax() if kind(step.left) == "Sup" else heights.argmin())]
    demand(scope, best, "=", step.right, "the best candidate does not have the step's value")
    return Verdict("tested", "row by row")


def _coordinates(point: sp.Basic) -> Sequence[sp.Basic]:
    return point.args if isinstance(point, nt.Row) else [point]
