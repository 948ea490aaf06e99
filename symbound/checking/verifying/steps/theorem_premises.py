"""Ask the kernel whether the premises of a theorem follow from what the problem declares."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.node_inspection import (
    SQUARED,
    ZERO_ONE,
    F,
    X,
    Y,
    kind,
    mark_name,
    names_in,
)
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems.cost_formula import cost_formula
from symbound.checking.verifying.problems.declared_families import declared_family
from symbound.checking.verifying.problems.label_policy import coded_labels, cost_entries
from symbound.checking.verifying.steps.cost_notation import COST, Costs
from symbound.checking.verifying.steps.gaps import Use
from symbound.checking.verifying.steps.problem_terms import GIVES_UP, with_definitions
from symbound.checking.verifying.steps.theorem_constants import STATED_AS, allowed_delta, stated_size
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import member_of
from symbound.derivation.typed_notation import written
from symbound.kernel import terms as t
from symbound.kernel.inference import Knowledge
from symbound.kernel.lemma_instances import Misfit, instantiated
from symbound.kernel.problems.cost_reader import CostReader
from symbound.model.abstract_classes import AbstractClass
from symbound.model.labels import SIGNS


def are_shown(scope: Scope, use: Use, ends: int, premises: Knowledge, reader: CostReader) -> bool:
    """Whether the premises hold for all values of the symbols, and the bound fails within its share of δ.

    `ends` is the number of steps that share δ. `premises` and `reader` are those of all the steps.
    """
    problem = scope.world.problem
    # Its formula is about one function, so it says nothing of the posterior or the other hypotheses.
    if "u" in use.values and problem.ask != "holdout":
        return False
    # What the problem declares does not hold of a class to which a step gives the same name.
    if any(isinstance(name, nt.Script) for name in scope.definitions):
        return False
    deadline = scope.world.deadline.within(limits.KERNEL_SECONDS)
    premises.arithmetic.allow(limits.KERNEL_STEP_QUESTIONS, limits.KERNEL_STEP_WORK, deadline)
    costs = _spelled_out(scope, premises, reader)
    reader = with_definitions(reader, (k for name, k in scope.definitions.items() if isinstance(name, str)))
    reader = replace(reader, meanings={**reader.meanings, **costs.reader({}).meanings}, needs=[])
    if problem.ask == "holdout":  # its predictor does not depend on the test set
        reader = replace(reader, predictors={F: nt.Call(sp.Symbol("fixed predictor"), X)})
    for fact in _of_the_costs(scope, costs):
        with suppress(*GIVES_UP):
            premises = premises.given(replace(reader, needs=[]).statement(costs(fact)))
    fixed = [
        nt.Chain(use.values[name], "=", problem.quantities[STATED_AS[name]])
        for name in use.values.keys() & STATED_AS
    ]
    with suppress(Misfit, *GIVES_UP):
        instance = instantiated(use.form, {name: costs(each) for name, each in use.values.items()}, reader)
        goals = [nt.Chain(use.values["delta"], "≤", allowed_delta(problem, ends)), *fixed]
        return premises.proves(t.All(*map(reader.statement, goals))) and any(
            map(premises.proves, instance.premises())
        )
    return False


def _spelled_out(scope: Scope, premises: Knowledge, reader: CostReader) -> Costs:
    """Give the cost its formula, if it reads the labels as the support declares them."""
    problem, costs = scope.world.problem, Costs.of(scope.world.problem)
    if not problem.cost or problem.cost._entries or costs.formula in (ZERO_ONE, SQUARED):
        return costs
    with suppress(*GIVES_UP):
        if not problem.cost._is_classification or (
            ar.floats(coded_labels(scope.world, list(SIGNS))).ravel().tolist() == [-1, 1]
            and premises.proves(reader.statement(member_of(Y, nt.Braces(*SIGNS))))
        ):
            return replace(costs, formula=cost_formula(scope.world))
    return costs


def _of_the_costs(scope: Scope, costs: Costs) -> Iterator[sp.Basic]:
    """Yield what the problem says of its costs, and of the class that has them."""
    problem = scope.world.problem
    if ends := problem.cost_range or (problem.ask == "holdout" and problem.known_cost_range):
        yield nt.Chain(ends[0], "<", ends[1])
        in_range = member_of(COST, nt.Span(*ends, "[]"))
        yield in_range if problem.ask == "holdout" else costs.for_each(in_range)
    if entries := cost_entries(scope.world):
        yield costs.for_each(member_of(COST, nt.Braces(*map(written, entries.values()))))
    if (size := stated_size(problem)) is not None:
        yield nt.Chain(nt.Growth(costs.losses, size), "≤", size)
    if costs.formula == ZERO_ONE and (outputs := _outputs(scope)):
        yield costs.for_each(member_of(nt.Call(F, X), nt.Braces(*outputs)))


def _outputs(scope: Scope) -> tuple[sp.Basic, ...]:
    """The two outputs of a class that is declared as one of classifiers."""
    problem = scope.world.problem
    if ("class" not in problem.data and not problem.classes) or isinstance(problem.subject, AbstractClass):
        return SIGNS
    with suppress(*GIVES_UP):
        family = declared_family(scope.world)
        formula = family.formula if isinstance(family, fa.Formula) else sp.nan
        if kind(formula) == "Call" and mark_name(formula.args[0]) == "indicator":
            return sp.S.Zero, sp.S.One
        if kind(formula) == "Cases":
            outputs = formula.args[2], formula.args[0]
            return outputs if names_in(sp.Tuple(*outputs)) <= problem.constants.names else ()
    return ()
