"""Check a step that goes by cases in the constants, at values that reach each of its cases."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import sympy as sp

from symbound.checking.verifying.evaluation.array_arithmetic import Wrong
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.steps import case_tables, table_check
from symbound.checking.verifying.steps.break_points import BreakPoints
from symbound.checking.verifying.steps.case_tables import CANDIDATES, JOINING, joining, range_of
from symbound.checking.verifying.steps.instances import Instances
from symbound.checking.verifying.steps.piece_checks import in_every_piece
from symbound.checking.verifying.steps.relation_check import Side, compare, demand
from symbound.checking.verifying.steps.verdicts import Verdict, across_instances
from symbound.derivation.steps import Step


def check(instances: Instances, like: Scope, step: Step) -> Verdict | None:
    """Return a verdict that overrules the one from the usual instances, or None if that one stands.

    `like` holds what the steps have defined.
    """
    steps = instances.result.derivation.steps
    place = next(k for k, each in enumerate(steps) if each is step)

    def defined(scope: Scope) -> Scope:
        return replace(scope, definitions=like.definitions, edition=like.edition)

    def around(value: sp.Basic, ranges: Sequence[sp.Basic]) -> list[Scope]:
        points = BreakPoints(instances, value, ranges, finds_jumps=False)
        return [defined(each.world.scope()) for each in points.probes()] if points.names else []

    if (whole := joining(step, steps[place + 1 :])) and (own := range_of(step)) is not None:
        inside = [each for each in around(sp.Tuple(), [own]) or [like] if truth(each, own).all()]
        return _refuted("its table", inside, lambda scope: _for_range(scope, step, whole)) or (
            None if inside else Verdict("not checked", "no instance was found in the table's range")
        )
    if step.lemma.name == JOINING:
        tables = [each for k, each in enumerate(steps) if joining(each, steps[k + 1 :]) is step]
        scopes = around(step.right, [*map(range_of, tables)]) if tables else []
        return _refuted("one of its cases", scopes, lambda scope: _joined(scope, step, tables))
    if step.lemma.name != CANDIDATES:
        return None
    if step.table:
        scopes = around(step.right, case_tables.candidate_ranges(step))
        if fault := _refuted("its table", scopes, lambda scope: table_check.check(scope, step, steps)):
            return fault
    if step is steps[-1]:  # the answer's own check follows
        return None
    points = BreakPoints(instances, sp.Tuple(step.right))
    further = () if points.names else points.ladder(is_short=True)
    return in_every_piece(points, lambda scope: _closely(defined(scope), step), further)


def _refuted(name: str, scopes: list[Scope], test: Callable[[Scope], Verdict]) -> Verdict | None:
    verdict = across_instances(scopes, test)
    return (
        replace(verdict, reason=f"{name} is false: {verdict.reason}") if verdict.status == "failed" else None
    )


def _closely(scope: Scope, step: Step) -> Verdict:
    return compare(Side.of(scope, step.left), "=", Side.known(scope.value(step.right), scope.trace))


def _for_range(scope: Scope, step: Step, whole: Step) -> Verdict:
    """Check the table against the mean that the joining step starts from, and the sum against the table."""
    assert step.table is not None
    table_check.check(scope, replace(step, left=whole.left), ())
    column = next(k for k, words in enumerate(step.table.header) if range_of(step) in words)
    cells = [row[column] for row in step.table.rows]
    mean = sp.Mul(sp.Rational(1, len(cells)), sp.Add(*cells, evaluate=False), evaluate=False)
    demand(scope, step.left, "=", mean, "the sum is not that of the table's rows")
    return demand(scope, step.right, "=", mean, "the mean is not that of the table's rows")


def _joined(scope: Scope, step: Step, tables: Sequence[Step]) -> Verdict:
    if not (holding := [each for each in tables if truth(scope, range_of(each)).all()]):
        raise Wrong("no table covers these constants")
    for each in holding:
        verdict = demand(scope, step.right, "=", each.right, "it is not the mean in the table for its range")
    return verdict
