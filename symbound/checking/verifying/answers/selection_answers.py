"""Check the answers of cross-validation and of model selection by bounds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import sympy as sp

from symbound.checking.verifying.answers.answer_case import Case
from symbound.checking.verifying.answers.bound_answers import bound
from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.supremum_search import differential_evolution
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import nodes
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems.cost_formula import cost_at
from symbound.checking.verifying.problems.declared_families import declared_family
from symbound.checking.verifying.problems.label_policy import coded_labels
from symbound.checking.verifying.problems.verified_problem import notation_of
from symbound.checking.verifying.quantities import refits
from symbound.checking.verifying.steps.relation_check import demand
from symbound.checking.verifying.steps.result_bindings import chosen
from symbound.checking.verifying.steps.table_check import is_rounding
from symbound.checking.verifying.steps.verdicts import Verdict, attempt, weakest
from symbound.derivation import notation as nt
from symbound.model.labels import labels_of

_REFITTED = 20  # the most folds that are fitted again


def _is_least(scope: Scope, scores: Sequence[sp.Expr], best: int, value: sp.Expr) -> None:
    demand(scope, scores[best], "=", value, "the value is not the chosen class's score")
    for score in scores:
        demand(scope, scores[best], "≤", score, "another class has a better score")


def _check_table(case: Case, rows: Sequence[Sequence[sp.Expr]]) -> None:
    """Check that each table with a row for each class and the width of `rows` shows these values."""
    for table in (step.table for step in case.result.derivation if step.table):
        if (
            len(table.rows) == len(rows)
            and len(table.header) == 1 + len(rows[0])
            and nodes(sp.Tuple(*(k for k in table.rows[0] if not isinstance(k, str))), "Script")
        ):
            for cell, found in (pair for row, each in zip(table.rows, rows) for pair in zip(row[1:], each)):
                if isinstance(cell, sp.Basic) and not is_rounding(case.scope, cell, found):
                    raise Wrong("the table of the classes does not show their scores")


def _for_class(scope: Scope, number: int) -> Scope:
    problem = scope.world.problem
    world = replace(scope.world, problem=problem.about(number), memory={})
    assert world.problem.sample is not None
    world.labels = coded_labels(world, labels_of(world.problem.sample))
    return world.scope()


def _splits(scope: Scope, folds: Sequence[Sequence[int]]) -> list[tuple[list[int], list[int]]]:
    """Return the training and test points of each fold.

    The folds must partition the sample, unless the problem gives explicit (train, test) pairs.
    """
    given, everything = scope.world.problem.data.get("folds"), range(scope.world.size or 0)
    if isinstance(given, list) and isinstance(given[0], list) and isinstance(given[0][0], list):
        if [sorted(test) for _, test in given] != list(map(sorted, folds)):
            raise Wrong("the folds are not those of the problem")
        return [(list(train), list(test)) for train, test in given]
    if sorted(k for fold in folds for k in fold) != list(everything):
        raise Wrong("the folds do not hold each point once")
    return [(np.setdiff1d(everything, fold).tolist(), list(fold)) for fold in folds[:_REFITTED]]


def _check_fold(scope: Scope, rest: list[int], fold: list[int], claimed: float) -> None:
    """Check that some best fit to the points in `rest` has the claimed cost on the fold."""
    family, x, y = declared_family(scope.world), scope.table("x").cells, scope.table("y").cells
    if len(formulas := refits.smooth_parts(scope, family)) != 1:
        costs = ar.floats(cost_at(scope, family.rows(scope, fa.Points(x))[..., None], y))[..., 0]
        training = costs[:, rest].mean(-1)
        is_met = np.isclose(
            costs[training <= training.min() + 1e-12][:, fold].mean(-1), claimed, 1e-4, 1e-7
        ).any()
    else:
        (family,) = formulas
        seen, unseen = (fa.Points(x[:, part], y[:, part]) for part in (rest, fold))
        best, gain = refits.fit(scope, family, seen), refits.fit_objective(scope, family, seen)

        def miss(at: Array) -> Array:
            return np.abs(refits.mean_costs(scope, family, at, unseen) - claimed) / (claimed + 1e-3)

        is_met, top = miss(best[None, None]).item() < 1e-4, gain(best[None, None]).item()
        if not is_met and scope.trace.may_be_lower:  # another may fit as well
            scale = abs(top) + 1e-3
            found, _ = differential_evolution(
                family.region(scope), lambda at: gain(at) - 0.01 * scale * miss(at), best
            )
            is_met = abs(found - top) < 1e-6 * scale
    if not is_met and (scope.trace.may_be_higher or scope.trace.may_be_lower):
        raise Unknown("a search found no best fit with the cost that is claimed on a fold")
    if not is_met:
        raise Wrong("no best fit to the other points has the cost that is claimed on a fold")


def cross_validation(case: Case) -> Verdict:
    """Check the choice and the scores, and refit each class on the folds."""
    case.is_about("Extremum")
    case.speaks_of("Script")
    scope, parts, problem = case.scope, case.result.parts, case.scope.world.problem
    splits = _splits(scope, parts["folds"])
    _is_least(scope, parts["scores"], parts["best"], case.result.value)
    _check_table(
        case,
        [
            (*each, *rest)
            for each, *rest in zip(parts["fold_scores"], parts["scores"], parts["training_costs"])
        ],
    )
    for listed in (k for step in case.result.derivation for k in nodes(step.right, "Smallest")):
        if not all(is_rounding(scope, shown, score) for shown, score in zip(listed.args, parts["scores"])):
            raise Wrong("a step lists other scores than those of the classes")
    for score, each in zip(parts["scores"], parts["fold_scores"], strict=True):
        if not np.isclose(
            np.mean([ar.floats(scope.value(k)) for k in each]), ar.floats(scope.value(score)), 1e-6
        ):
            raise Wrong("a score is not the mean of its folds")

    def refitted(number: int, each: Sequence[sp.Expr]) -> Verdict:
        own = _for_class(scope, number)
        for split, value in zip(splits[:_REFITTED], each):
            _check_fold(own, *split, ar.floats(scope.value(value)).item())
        return Verdict("tested", "each class was fitted again without each fold")

    numbered = zip(range(len(problem.classes)), parts["fold_scores"], strict=True)
    return weakest(attempt(partial(refitted, *each)) for each in numbered)


def selection(case: Case) -> Verdict:
    """Check that the chosen class has the least bound, and that the shares of δ add up."""
    scope, parts, problem = case.scope, chosen(case.result).parts, case.scope.world.problem
    if "bounds" not in parts or not nodes(case.subject, "Risk", "Probability"):
        raise Unknown("the two ways to choose are verified as parts")
    _is_least(scope, parts["scores"], parts["best"], case.result.value)
    _check_table(
        case, list(zip(*(parts[name] for name in ("weights", "training_costs", "penalties", "scores"))))
    )
    demand(scope, nt.Terms(*parts["weights"]), "≤", ar.ONE, "the weights add up to more than 1")
    for number, (inner, weight) in enumerate(zip(parts["bounds"], parts["weights"], strict=True)):
        share = nt.Product(weight, problem.quantities["delta"])
        demand(scope, inner.value, "=", parts["scores"][number], "a score is not its class's bound")
        demand(
            scope,
            notation_of(inner.problem["delta"]),
            "=",
            share,
            "a class has another share of δ than its weight",
        )
        if "empirical_costs" in problem.data:
            stated = notation_of(problem.data["empirical_costs"][number])
            demand(
                scope, inner.terms["empirical cost"], "=", stated, "an empirical cost is not the problem's"
            )
        if number == parts["best"]:
            demand(
                scope,
                scope.world.memory.get("levels", [ar.ZERO])[0],
                "≤",
                share,
                "the theorem takes more than its share of δ",
            )
    return bound(case).as_tested("the chosen class has the least of the bounds, whose shares of δ add up")
