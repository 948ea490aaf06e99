"""Check the table beside a step. Its header gives each column's formula, but the last may hold a value."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import (
    chain_operator,
    comparisons,
    head,
    kind,
    mark_name,
    names_in,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import Meaning, Rows, Scope, Trace
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.problems.class_notation import family_of
from symbound.checking.verifying.problems.cost_formula import cost_at
from symbound.checking.verifying.quantities.extrema import points_of
from symbound.checking.verifying.quantities.mean_values import own_correlation
from symbound.checking.verifying.steps import case_tables, maximiser_columns, outcome_tables
from symbound.checking.verifying.steps.relation_check import demand
from symbound.checking.verifying.steps.verdicts import Verdict, attempt
from symbound.checking.verifying.steps.witnesses import (
    gives_labelings,
    shattered_points,
)
from symbound.derivation import notation as nt
from symbound.derivation.steps import Step

Row = Sequence[sp.Basic | str]
_ROWS = 64


def check(scope: Scope, step: Step, earlier: Sequence[Step]) -> Verdict:
    assert step.table is not None
    heads = [words[0] if len(words) == 1 else None for words in step.table.header]
    rows = step.table.rows
    if any(len(row) != len(heads) for row in rows):
        raise Wrong("its rows differ in length")
    formulas = {k: each for k, each in enumerate(heads) if isinstance(each, sp.Basic)}
    first = formulas.get(0, sp.S.Zero)
    if kind(first) == "Indexed" and first.base.name == "sigma":
        if (own := case_tables.range_of(step)) is not None and not truth(scope, own).all():
            raise Unknown("the table is for other values of the constants")
        _sign_vectors(scope, step, formulas, rows, earlier)
    elif step.lemma.name == case_tables.CANDIDATES:
        return case_tables.candidates(scope, step)
    elif kind(first) == "Call" and head(first.args[0]) == "h":
        _labelings(scope, step, formulas, rows)
    elif outcome_tables.is_of_samples(step.table):
        outcome_tables.samples(scope, step.table, formulas)
    elif heads[0] == "where":
        outcome_tables.stretches(scope, formulas[1], rows)
    elif sets := [
        k
        for each in earlier
        if kind(each.left) == "Star"
        for k in nodes(each.right, "Smallest", "Largest")
        if chain_operator(k.args[0]) == ":"
    ]:
        _sides(scope, sets[0], rows)
    else:
        if heads[-1] == "cost":
            _costs(scope, step, formulas, rows[:_ROWS])
        for index, row in enumerate(rows[:_ROWS], 1):
            named = {
                f.name: row[k] for k, f in formulas.items() if f.is_Symbol and isinstance(row[k], sp.Expr)
            }
            inner = scope.bound({name: scope.value(cell) for name, cell in named.items()})
            if "i" not in named and len(rows) == scope.world.size and first.has(sp.Indexed):
                inner = inner.bound({"i": ar.number(index)})
            for k, formula in formulas.items():
                if not formula.is_Symbol and (named or nodes(formula, "Indexed")):
                    _cell(inner, formula, row[k], index)
    return Verdict("tested", "row by row")


def is_rounding(scope: Scope, shown: sp.Basic, exact: sp.Basic) -> bool:
    """Whether `shown` equals `exact` to about three significant digits."""
    return np.allclose(ar.floats(scope.value(shown)), ar.floats(scope.value(exact)), rtol=1e-3, atol=1e-12)


def _cell(scope: Scope, formula: sp.Basic, cell: sp.Basic | str, index: int) -> None:
    def compared() -> Verdict:
        if kind(cell) == "Decimal" and is_rounding(scope, cell, formula):
            return Verdict("tested", "as rounded")
        return demand(scope, cell, "=", formula, f"row {index} has a wrong entry")

    if isinstance(cell, sp.Basic) and (verdict := attempt(compared)).status == "failed":
        raise Wrong(verdict.reason)


def _costs(scope: Scope, step: Step, formulas: Mapping[int, sp.Basic], rows: Sequence[Row]) -> None:
    """Check a last column of costs against the labels and the predictions, which come just before it."""
    label = next((k for k, each in formulas.items() if names_in(each) - {"i"} == {"y"}), None)
    if label is None:
        return
    for index, row in enumerate(rows, 1):
        with suppress(Unknown):
            if all(isinstance(cell, sp.Basic) for cell in (row[label], *row[-2:])):
                cost = cost_at(scope, scope.value(row[-2]), scope.value(row[label]))
                if not np.allclose(ar.floats(cost), ar.floats(scope.value(row[-1])), 1e-3, 1e-9):
                    raise Wrong(f"row {index} has a wrong cost")
    if (classes := nodes(step.left, "Restriction")) and len(rows) == scope.world.size:
        labeling = [row[-2] for row in rows]
        gives_labelings(scope, family_of(scope, classes[0]), points_of(scope), [(labeling, None)])


def _parameters(scope: Scope, formulas: Mapping[int, sp.Basic], row: Row) -> dict[str, object]:
    return {f.name: row[k] for k, f in formulas.items() if f.is_Symbol and f.name not in scope.definitions}


def _sign_vectors(
    scope: Scope, step: Step, formulas: Mapping[int, sp.Basic], rows: Sequence[Row], earlier: Sequence[Step]
) -> None:
    size = scope.world.size or 0
    vectors = [tuple(nt.plain(cell) for cell in row[:size]) for row in rows]
    if len(set(vectors)) != 2**size or len(rows) != 2**size or not {k for v in vectors for k in v} <= {-1, 1}:
        raise Wrong("it does not list each sign vector once")
    whole = step.left
    if kind(whole) == "Complexity":
        whole = nt.Mean(own_correlation(scope, whole.args[0]))
    means = nodes(whole, "Mean")
    last = -2 if step.table and step.table.header[-1] == ("attained",) else -1  # the column of the suprema
    each = whole.xreplace({mean: mean.args[0] for mean in means[:1]})
    signs = ar.rationals(np.array(vectors, float))[..., None]
    found = _searched_together(scope, each, signs) if len(means) == 1 else []

    def maximiser(inner: Scope, row: Row) -> Verdict:
        if step.table and step.table.header[size] == ("best member",):
            family = family_of(scope, step.left.args[0])
            return maximiser_columns.listed_member(inner, family, row[size], value=row[last])
        if not (given := _parameters(scope, formulas, row)):
            raise Unknown("no maximiser is shown")
        return maximiser_columns.check(inner, given, row[last], earlier)

    for index, row in enumerate(rows, 1):
        inner = replace(scope, tables={**scope.tables, "sigma": Rows(signs[index - 1][None])})
        for k, formula in formulas.items():
            if k >= size and (not formula.is_Symbol or formula.name in scope.definitions):
                _cell(inner, formula, row[k], index)
        if len(means) == 1 and len(row) + last not in formulas and not nodes(step.left, "Cases"):
            pins = {**inner.pins, each: found[index - 1]} if found else inner.pins
            _cell(replace(inner, pins=pins), each, row[last], index)
            if (verdict := attempt(partial(maximiser, inner, row))).status == "failed":
                raise Wrong(f"in row {index}, {verdict.reason}")


def _searched_together(scope: Scope, formula: sp.Basic, signs: Array) -> list[Meaning]:
    """Return the formula's value for each sign vector if it takes a search, since one search serves all."""
    trace, tables = Trace(), {**scope.tables, "sigma": Rows(signs, np.arange(len(signs))[:, None])}

    def recalled(value: Array, at: Scope, _: sp.Basic) -> Array:
        at.trace.absorb(trace)
        return value

    with suppress(Unknown):
        if nodes(formula, "Sup") and not nodes(formula, "Within", "Cases"):
            values = replace(scope, shape=(len(signs),), tables=tables, trace=trace).value(formula)
            if trace.may_be_higher and not trace.is_simulated and values.shape == (len(signs), 1):
                return [partial(recalled, value) for value in values]
    return []


def _labelings(scope: Scope, step: Step, formulas: Mapping[int, sp.Basic], rows: Sequence[Row]) -> None:
    size = sum(kind(formula) == "Call" for formula in formulas.values())
    new = [k for k in nodes(step.right, "Restriction") if not step.left.has(k)]
    family = family_of(scope, new[0] if new else nt.Script("F"))
    equations = (each for each in getattr(family, "conditions", ()) if chain_operator(each) == "=")
    settled = {each.args[0].name: each.args[2] for each in equations if each.args[0].is_Symbol}
    shown = (_parameters(scope, formulas, row) for row in rows)
    entries = [(row[:size], own and settled | own) for row, own in zip(rows, shown)]
    if scope.world.problem.ask in ("vc", "growth"):
        points = shattered_points(scope)
    else:
        points = fa.Points(
            scope.table("x").cells, None if scope.world.labels is None else scope.world.labels[None]
        )
    if points.x.shape[1] != size:
        raise Unknown("the table shows only some of the points")
    gives_labelings(scope, family, points, entries)


def _sides(scope: Scope, threshold: sp.Basic, rows: Sequence[Row]) -> None:
    """Check rows that give the unknown, the two sides there, perhaps their difference, and a verdict."""
    subject, _, condition = threshold.args[0].args
    ((left, _, right),) = comparisons(condition)
    for index, (value, *sides, verdict) in enumerate(rows, 1):
        inner = scope.bound({nodes(subject, "Symbol")[0].name: scope.value(value)})
        for side, cell in zip((left, right, nt.Terms(left, nt.Product(-1, right))), sides):
            _cell(inner, side, cell, index)
        # The set under a maximum is that of the failures.
        holds = bool(truth(inner, condition).all()) == (kind(threshold) == "Smallest")
        if (said := verdict if isinstance(verdict, str) else mark_name(verdict)) in (
            "yes",
            "no",
        ) and holds != (said == "yes"):
            raise Wrong(f"row {index} is wrong on whether the inequality holds")
