"""Check tables whose rows are whole samples, or stretches of the input."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import factorial, prod

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import C, X, head, items, names_in, nodes
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.problems import listed_outcomes
from symbound.checking.verifying.problems.random_outcomes import draw
from symbound.checking.verifying.problems.recoding import as_read
from symbound.checking.verifying.quantities.dataset_means import FITTED, training_cost
from symbound.checking.verifying.quantities.extrema import member, points_of
from symbound.checking.verifying.steps.relation_check import demand
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Prose, Table

Row = Sequence[sp.Basic | str]
_POINTS = 400
_FIT = nt.Call(FITTED, X)


def is_of_samples(table: Table) -> bool:
    title = table.header[0][:1]
    is_named = isinstance(title[0], str) and title[0].startswith(("sample", "points", "counts of"))
    return bool(title) and is_named and table.header[1:2] == (("probability",),)


def samples(scope: Scope, table: Table, formulas: Mapping[int, sp.Basic]) -> None:
    """Check that each sample is listed once, with its probability and with what is computed on it.

    Rows that differ as written are one sample where constants coincide, and then share its probability.
    """
    outcomes = listed_outcomes.listed(scope.world)
    if outcomes is None or outcomes.masses is None:
        raise Unknown("the outcomes cannot be listed")
    labels = as_read(scope.world, outcomes.names["y"]) if "y" in outcomes.names else None
    seen, groups = set(), dict[tuple[int, ...], tuple[Array, list[int]]]()
    demand(
        scope, nt.Terms(*(row[1] for row in table.rows)), "=", ar.ONE, "the probabilities do not add up to 1"
    )
    for index, row in enumerate(table.rows, 1):
        if not ar.floats(scope.value(row[1])).any():  # in this instance of the constants
            continue
        points = _points(table.header[0], row[0])
        chances = [_outcome(scope, outcomes, labels, point) for point in points]
        sample = tuple(sorted(first for first, _ in chances))
        written = frozenset(
            Counter(k if names_in(k) else first for k, (first, _) in zip(points, chances)).items()
        )
        if len(sample) != scope.world.size or written in seen:
            raise Wrong(f"row {index} is not a further sample of the problem's size")
        seen.add(written)
        orders = ar.number(factorial(len(sample)) // prod(map(factorial, Counter(sample).values())))
        chance = ar.multiply(orders, *(mass for _, mass in chances))
        groups.setdefault(sample, (chance, []))[1].append(index)
        rows = list(sample)
        own = replace(scope.world, points=outcomes.x[rows], labels=None if labels is None else labels[rows])
        with suppress(Unknown):
            _on_sample(replace(own, memory={}).scope(), formulas, row, index)
    for chance, indices in groups.values():
        total = nt.Terms(*(table.rows[index - 1][1] for index in indices))
        demand(scope, total, "=", chance, f"row {' or '.join(map(str, indices))} has a wrong probability")


def _points(title: Prose, cell: sp.Basic | str) -> list[sp.Basic]:
    assert isinstance(cell, sp.Basic)
    if not str(title[0]).startswith("counts of"):
        return list(items(cell))
    return [point for point, count in zip(items(title[1]), items(cell), strict=True) for _ in range(count)]


def _outcome(
    scope: Scope, outcomes: listed_outcomes.Outcomes, labels: Array | None, point: sp.Basic
) -> tuple[int, Array]:
    """Return the first outcome that is this point, and the probability of all that are."""
    assert outcomes.masses is not None
    shown, known = scope.value(point), outcomes.x
    if labels is not None and shown.shape[-1] > known.shape[-1]:
        known = ar.stack([known, labels])
    if not len(same := np.flatnonzero(np.isclose(ar.floats(known), ar.floats(shown), 1e-12, 0).all(-1))):
        if labels is not None and known is not outcomes.x and labels is not outcomes.names["y"]:
            return _outcome(scope, outcomes, outcomes.names["y"], point)  # the labels as they were typed
        raise Wrong(f"{point} is no outcome of the distribution")
    return int(same[0]), outcomes.masses[same].sum(axis=0)


def _on_sample(scope: Scope, formulas: Mapping[int, sp.Basic], row: Row, index: int) -> None:
    cells = {formula: row[k] for k, formula in formulas.items() if isinstance(row[k], sp.Basic)}
    if (fit := cells.pop(_FIT, None)) is not None:
        least = training_cost(scope, points_of(scope))
        scope = member(scope, head(FITTED), fa.Formula(fit), {})
        demand(scope, st.EmpiricalRisk(C, FITTED), "=", least, f"row {index} does not show a best fit")
    for formula, cell in cells.items():
        demand(scope, formula, "≈" if nodes(cell, "Within") else "=", cell, f"row {index} has a wrong entry")


def stretches(scope: Scope, formula: sp.Basic, rows: Sequence[Row]) -> None:
    """Check that the rows cover the inputs that are drawn, and give the formula's value at them."""
    x = draw(scope.world, _POINTS, 1).x
    is_covered = np.zeros(len(x), bool)
    for index, (where, value) in enumerate(rows, 1):
        is_in = ~is_covered
        if isinstance(where, sp.Basic):
            is_in &= truth(replace(scope, shape=(len(x),)).bound({"x": x}), where)[..., 0]
        is_covered |= is_in
        if is_in.any() and isinstance(value, sp.Basic):
            there = replace(scope, shape=(int(is_in.sum()),)).bound({"x": x[is_in]})
            demand(there, value, "=", formula, f"row {index} has a wrong entry")
    if not is_covered.all():
        raise Wrong("its rows leave out some inputs")
