"""Refute a step that only rewrites a supremum, where its sides take a search.

A search may fall short on either side. But such a step holds for every part of the class as well, and the
supremum over a few members is exact.
"""

from dataclasses import replace
from itertools import permutations

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes.parameter_regions import Region
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import nodes
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems.declared_families import formula_of
from symbound.checking.verifying.quantities.extrema import ranging
from symbound.checking.verifying.steps.relation_check import judge
from symbound.checking.verifying.steps.verdicts import BY_SEARCH, TOO_ROUGH, Verdict, across_instances
from symbound.derivation.steps import Step

_REWRITING = (
    "empirical-rademacher", "substitution", "linear-reduction", "critical-values", "arrangement",
    "subdivision", "empirical-risk-minimisation", "best-labeling", "matrix-form",
)  # fmt: skip
_MEMBERS, _PERMUTED = 12, 4


def refutation(scopes: list[Scope], step: Step, verdict: Verdict) -> Verdict | None:
    """Return a failure if the step is false of a few members, and else None."""
    if not verdict.reason.startswith((TOO_ROUGH, BY_SEARCH)) or step.lemma.name not in _REWRITING:
        return None
    if not 0 < _count(step.left) == _count(step.right):  # else a value was put in, which is the whole class's
        return None
    found = across_instances(
        scopes, lambda scope: judge(_narrowed(scope, step), step.left, step.relation, step.right)
    )
    return (
        replace(found, reason=f"on a few members of the class, {found.reason}")
        if found.status == "failed"
        else None
    )


def _count(side: sp.Basic) -> int:
    return len(nodes(side, "Sup", "MaxOf", "Extremum", "Complexity"))


def _narrowed(scope: Scope, step: Step) -> Scope:
    written = [
        k for k in nodes(sp.Tuple(step.left, step.right), "Sup", "Extremum") if not _is_over_members(k)
    ]
    regions = [formula_of(scope).region(scope), *(ranging(scope, each)[1] for each in written)]
    return replace(
        scope, world=replace(scope.world, few=ar.rationals(_points(regions)), memory={}, shared={})
    )


def _is_over_members(node: sp.Basic) -> bool:
    return bool(nodes(node.args[2], "Script"))


def _points(regions: list[Region]) -> Array:
    """Draw from each set, so that a set which has grown holds points that the others lack."""
    if len({region.size for region in regions}) > 1:
        raise Unknown("the two sides have other parameters")
    points = np.vstack([region.cloud(_MEMBERS)[:, region.by_name] for region in regions])
    if len({frozenset(region.slots) for region in regions}) == 1:
        return points
    if (size := regions[0].size) > _PERMUTED:
        raise Unknown("it is not plain which parameter has become which")
    return np.vstack([points[:, order] for order in permutations(range(size))])
