"""Ask the kernel whether the premises of a theorem follow from what the problem declares."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.evaluation.array_arithmetic import Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    ZERO_ONE,
    F,
    N,
    X,
    kind,
    mark_name,
    names_in,
)
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems.declared_families import declared_family
from symbound.checking.verifying.problems.instance_conditions import as_links, declared_conditions
from symbound.checking.verifying.steps.cost_notation import COST, Costs
from symbound.checking.verifying.steps.gaps import Use
from symbound.checking.verifying.steps.theorem_constants import STATED_AS, allowed_delta, stated_size
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import member_of
from symbound.kernel import terms as t
from symbound.kernel.inference import Knowledge
from symbound.kernel.lemma_instances import Misfit, instantiated
from symbound.kernel.terms import Unreadable
from symbound.model.abstract_classes import AbstractClass


def are_shown(scope: Scope, use: Use, ends: int) -> bool:
    """Whether the premises hold for all values of the symbols, and the bound fails within its share of δ.

    `ends` is the number of steps that share δ.
    """
    problem = scope.world.problem
    costs, known = Costs.of(problem), Knowledge()
    # Its formula is about one function, so it says nothing of the posterior or the other hypotheses.
    if "u" in use.values and problem.ask != "holdout":
        return False
    reader = costs.reader(_letters(scope))
    for fact in _declared(scope, costs):
        with suppress(Unreadable):
            known = known.given(replace(reader, needs=[]).statement(costs(fact)))
    fixed = [
        nt.Chain(use.values[name], "=", problem.quantities[STATED_AS[name]])
        for name in use.values.keys() & STATED_AS
    ]
    try:
        instance = instantiated(use.form, {name: costs(each) for name, each in use.values.items()}, reader)
        goals = [nt.Chain(use.values["delta"], "≤", allowed_delta(problem, ends)), *fixed]
        return known.proves(t.All(*map(reader.statement, goals))) and any(
            map(known.proves, instance.premises())
        )
    except (Unreadable, Misfit):
        return False


def _letters(scope: Scope) -> dict[str, sp.Basic]:
    """What each of the derivation's own letters stands for."""
    problem = scope.world.problem
    typed = sp.Tuple(*problem.quantities.values(), *problem.other_formulas)
    own = names_in(typed) | problem.constants.names | {"n"}
    letters = {"delta": problem.quantities["delta"]}
    letters |= {name: each.right for name, each in scope.definitions.items() if isinstance(name, str)}
    return {name: value for name, value in letters.items() if name not in own}


def _declared(scope: Scope, costs: Costs) -> Iterator[sp.Basic]:
    """Yield what the problem says of its constants, its points, its costs and its class."""
    problem = scope.world.problem
    yield from as_links([*declared_conditions(problem), *problem.support])
    if problem.size is not None:
        yield nt.Chain(N, "=", problem.size)
    if ends := problem.cost_range or (problem.ask == "holdout" and problem.known_cost_range):
        yield nt.Chain(ends[0], "<", ends[1])
        in_range = member_of(COST, nt.Span(*ends, "[]"))
        yield in_range if problem.ask == "holdout" else costs.for_each(in_range)
    if (size := stated_size(problem)) is not None:
        yield nt.Chain(nt.Growth(costs.losses, size), "≤", size)
    if costs.formula == ZERO_ONE and (outputs := _outputs(scope)):
        yield costs.for_each(member_of(nt.Call(F, X), nt.Braces(*outputs)))


def _outputs(scope: Scope) -> tuple[sp.Basic, ...]:
    """The two outputs of a class that is declared as one of classifiers."""
    problem = scope.world.problem
    if ("class" not in problem.data and not problem.classes) or isinstance(problem.subject, AbstractClass):
        return sp.S.NegativeOne, sp.S.One
    with suppress(Unknown):
        family = declared_family(scope.world)
        formula = family.formula if isinstance(family, fa.Formula) else sp.nan
        if kind(formula) == "Call" and mark_name(formula.args[0]) == "indicator":
            return sp.S.Zero, sp.S.One
        if kind(formula) == "Cases":
            outputs = formula.args[2], formula.args[0]
            return outputs if names_in(sp.Tuple(*outputs)) <= problem.constants.names else ()
    return ()
