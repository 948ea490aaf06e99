"""Check the maximiser that a row of a table of signs shows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Wrong
from symbound.checking.verifying.evaluation.name_lookup import kernel_at
from symbound.checking.verifying.evaluation.node_inspection import CLASS, coordinate, nodes
from symbound.checking.verifying.evaluation.scope import Rows, Scope
from symbound.checking.verifying.problems.class_notation import family_of
from symbound.checking.verifying.quantities.extrema import points_of, ranging
from symbound.checking.verifying.steps.relation_check import demand
from symbound.checking.verifying.steps.verdicts import Verdict, attempt
from symbound.checking.verifying.steps.witnesses import attains, correlation_of, value_at
from symbound.derivation.steps import Step

_MISSED = "the maximiser does not attain the supremum"


def check(scope: Scope, given: Mapping[str, Any], value: sp.Basic, steps: Sequence[Step]) -> Verdict:
    """`steps` end with the one that has the table."""
    family = family_of(scope, CLASS) if scope.world.problem.subject else None
    if isinstance(family, fa.Formula):
        return attains(scope, given, value)
    if isinstance(family, fa.Table) and len(given) == 1:
        return listed_member(scope, family, *given.values(), value=value)
    if isinstance(family, fa.Kernel) and len(given) == 1:
        return _in_kernel_ball(scope, family, *given.values(), value=value)
    for supremum in _of_parts(steps):
        verdicts = [attempt(partial(_in_part, each, supremum, given)) for each in _both(scope)]
        if all(each.status == "failed" for each in verdicts):
            return verdicts[0]
    return Verdict("tested", "part by part")


def listed_member(scope: Scope, family: fa.Family, member: sp.Basic, *, value: sp.Basic) -> Verdict:
    """Check a member that is given by its predictions."""
    predictions, rows = scope.value(member), family.rows(scope, points_of(scope))
    is_found = np.isclose(ar.floats(rows), ar.floats(predictions)).all(-1).any()
    if not (is_found or scope.trace.may_be_higher):
        raise Wrong("the maximiser is no member of the class")
    return demand(scope, correlation_of(scope, predictions), "=", value, _MISSED)


def _in_kernel_ball(scope: Scope, family: fa.Kernel, weights: sp.Basic, *, value: sp.Basic) -> Verdict:
    """Check the function Σ α_i k(x_i, ·)."""
    x, alpha = points_of(scope).x[0], scope.value(weights)
    gram = kernel_at(scope, family.kernel, x[:, None], x[None])[..., 0]
    predictions = ar.multiply(gram, alpha).sum(-1)
    length = ar.root(ar.total(ar.multiply(predictions, alpha)))
    demand(scope, length, "≤", family.radius, "the maximiser is not in the ball")
    return demand(scope, correlation_of(scope, predictions), "=", value, _MISSED)


def _of_parts(steps: Sequence[Step]) -> Iterator[sp.Basic]:
    """Yield the suprema that the last step's chain has written out, one for each formula in the class."""
    end = steps[-1].right if steps else None
    for step in reversed(steps):
        if step.right == end:
            end = step.left
            if step.lemma.name == "substitution":
                yield from (k for k in nodes(step.right, "Sup") if not step.left.has(k))


def _both(scope: Scope) -> list[Scope]:
    """The signs and their negatives, since a part may be subtracted or stand under an absolute value."""
    flipped = Rows(-scope.table("sigma").cells)
    return [scope, replace(scope, tables={**scope.tables, "sigma": flipped})]


def _in_part(scope: Scope, supremum: sp.Basic, given: Mapping[str, Any]) -> Verdict:
    body, region = ranging(scope, supremum)
    whole = given.keys() & region.slots.keys()  # w0 is no coordinate of w if another part has it
    names = whole or [name for name in given if coordinate(name)[0] in region.slots]
    own = {name: given[name] for name in names if isinstance(given[name], sp.Basic)}
    found = value_at(scope, region, own, lambda point: scope.bound(region.names(point[None])).value(body))
    return demand(scope, found, "=", supremum, _MISSED)
