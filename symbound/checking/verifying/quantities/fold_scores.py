"""Evaluate the notation of cross-validation from the costs on the folds, which the answer's check refits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import F, Y, kind, nodes
from symbound.checking.verifying.evaluation.scope import Meaning, Scope
from symbound.checking.verifying.problems.cost_formula import cost_at
from symbound.derivation.indices import LABEL, POINT

_TRIED = np.array([[-1.0], [0.0], [1.0], [2.5]])  # predictions and labels at which two costs are compared


def meanings(sides: sp.Basic, parts: Mapping[str, Any]) -> dict[sp.Basic, Meaning]:
    """Give a meaning to each minimum over the classes, min_p, in these sides of steps."""

    def least(scope: Scope, node: sp.Basic) -> Array:
        by_class = zip(parts["scores"], parts["fold_scores"], strict=True)
        return ar.smallest(*(_score(scope, node.args[1], parts["folds"], *each) for each in by_class))

    return {node: least for node in nodes(sides, "Extremum") if node.args[2].is_Symbol}


def _score(
    scope: Scope, body: sp.Basic, folds: Sequence[Sequence[int]], score: sp.Expr, costs: Sequence[sp.Expr]
) -> Array:
    """Evaluate a formula for one class. In it, |I_j| is the size of a fold, and Σ_{i ∈ I_j} sums over it."""
    sizes = np.array([ar.number(len(fold)) for fold in folds])
    totals = ar.multiply(sizes, np.array(ar.alike(*map(scope.value, costs))))

    def at_fold(values: Array) -> Meaning:
        def meaning(inner: Scope, node: sp.Basic) -> Array:
            if kind(node) == "Summation":
                _require_cost(scope, node.args[0])
            if (index := ar.positions(inner.value(sp.Symbol("j"))))[..., 0].max() >= len(folds):
                raise Wrong(f"there are only {len(folds)} folds")
            return values[index[..., 0]]

        return meaning

    own = {node: at_fold(totals) for node in nodes(body, "Summation")}
    own |= {node: at_fold(sizes) for node in nodes(body, "Bars") if kind(node.args[0]) == "Sub"}
    return replace(scope, findings=own).knowing("CV", lambda *_: scope.value(score)).value(body)


def _require_cost(scope: Scope, term: sp.Basic) -> None:
    fits = [each for each in nodes(term, "Call") if kind(each.args[0]) == "Sub"]
    if not fits:
        raise Unknown("it is not plain what is summed over a fold")
    formula = term.xreplace(dict.fromkeys(fits, F) | {LABEL[POINT]: Y})
    prediction, label = _TRIED[:, None], _TRIED[None]
    shown = replace(scope, shape=(len(_TRIED),) * 2).bound({"f": prediction, "y": label}).value(formula)
    if not np.allclose(ar.floats(shown), ar.floats(cost_at(scope, prediction, label)), equal_nan=True):
        raise Wrong("what is summed over a fold is not the problem's cost")
