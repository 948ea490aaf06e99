"""Compare a step's bound on the generalization gap with the second statement of its theorem."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import sympy as sp
from flint import arb

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import kind, mark_name, names_in, nodes
from symbound.checking.verifying.evaluation.scope import Meaning, Scope
from symbound.checking.verifying.problems.class_notation import family_of
from symbound.checking.verifying.problems.label_policy import declared_outputs
from symbound.checking.verifying.quantities.risk_values import observed_cost
from symbound.checking.verifying.steps import theorem_constants
from symbound.checking.verifying.steps.earlier_steps import StepRelations, fixed
from symbound.checking.verifying.steps.relation_check import demand
from symbound.checking.verifying.steps.second_statements import Letters, Statement
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation import notation as nt
from symbound.derivation.steps import Step

_COMPLEXITY, _RISK = ar.number(3, 13), ar.number(17, 19)  # arbitrary stand-in values
AGREES = Verdict("tested", "against a second statement of the theorem and its premises")


def _scalar(values: Array) -> arb:
    return arb(values.item())


def _growth(size: Any) -> Any:
    """An arbitrary growth function, which is used on both sides of the comparison."""
    return size * size + 2


def empirical_cost(scope: Scope, facts: StepRelations) -> Array:
    with suppress(Unknown):
        return observed_cost(scope)
    for node in facts.stated:
        if kind(node) == "EmpiricalRisk":
            return scope.value(facts.end(node)[0])
    return ar.number(2, 17)


def is_on_divergence(step: Step) -> bool:
    """Whether the step bounds kl(empirical cost ‖ expected cost), rather than their difference."""
    return kind(step.left) == "Call" and mark_name(step.left.args[0]) == "kl"


def _named(
    scope: Scope, step: Step, statement: Statement
) -> tuple[dict[sp.Basic, Meaning], bool, fa.Family | None]:
    """Return stand-in values for the theorem's quantities, whether its complexity is empirical, and the
    class.
    """
    right = sp.Tuple(step.right, *(each.right for each in step.equations))
    complexities = nodes(right, "Complexity", "ExpectedComplexity")
    drawn = [k for k in nodes(right, "Sub") if kind(k.args[0]) == "Hat" and str(k.args[0].args[0]) == "R"]
    is_empirical = any(kind(each) == "Complexity" for each in complexities)
    if (
        is_empirical not in statement.forms
        or len(set(complexities)) > 1
        or (complexities and statement.of not in ("class", "loss"))
    ):
        raise Wrong("the theorem does not hold with this kind of complexity")
    for each in complexities:
        is_loss = kind(each.args[0]) == "Call" and mark_name(each.args[0].args[0]) == "loss"
        if is_loss != (statement.of == "loss") and str(mark_name(each.args[0]))[0] != "G":
            raise Wrong(
                "the theorem names the complexity of "
                + ("the costs" if statement.of == "loss" else "the class")
            )
        if each.args[1:] and each.args[1] != scope.world.problem.size:
            demand(scope, each.args[1], "=", sp.Symbol("n"), "the complexity is for another sample size")
    pins = dict.fromkeys([*complexities, *drawn], fixed(_COMPLEXITY))
    pins |= dict.fromkeys(nodes(right, "Growth"), lambda at, node: _growth(at.value(node.args[1])))
    classes = nodes(right, "Script") or [nt.Script("F")]
    with suppress(Unknown):
        return pins, is_empirical, family_of(scope, classes[0])
    return pins, is_empirical, None


def _claimed_gap(scope: Scope, step: Step, pins: dict[sp.Basic, Meaning], empirical: Array) -> arb:
    both = sp.Tuple(step.left, step.right)
    if is_on_divergence(step):
        return _scalar(scope.value(step.right))
    observed = [
        *nodes(both, "EmpiricalRisk", "Extremum"),
        *(k for k in nodes(both, "Call") if nodes(k.args[0], "Hat")),
    ]
    pins = pins | dict.fromkeys(observed, fixed(empirical))
    side = 1 if step.relation == "≤" else -1
    risk = ar.add(empirical, side * _RISK)
    inner = replace(scope, pins=pins | dict.fromkeys(nodes(step.left, "Risk", "Probability"), fixed(risk)))
    return _scalar(ar.add(side * ar.subtract(inner.value(step.right), inner.value(step.left)), _RISK))


def _candidates(scope: Scope, step: Step) -> Iterator[Array]:
    """Yield every value that the step may be using as one of the theorem's constants."""
    spans = [
        k
        for words in (*step.checked, *step.assumed)
        for part in words
        if isinstance(part, sp.Basic)
        for k in nodes(part, "Span")
    ]
    letters = [each.left for each in step.equations if each.left.is_Symbol] + [
        sp.Symbol(k) for k in names_in(step.right)
    ]
    for node in (*letters, *(nt.Terms(k.args[1], nt.Product(-1, k.args[0])) for k in spans), sp.S.One):
        with suppress(Unknown):
            yield scope.value(node)


def _constant(scope: Scope, chosen: Mapping[str, arb], name: str) -> arb:
    return chosen[name] if name in chosen else _scalar(_given(scope, name))


def _given(scope: Scope, name: str) -> Array:
    problem = scope.world.problem
    if name == "spacing":  # of the two outputs
        return ar.absolute(ar.subtract(*(declared_outputs(scope.world) or (ar.ONE, -ar.ONE))))
    if name != "variance" or name in problem.quantities:
        return scope.quantity(name)
    mean, size = observed_cost(scope), scope.value(sp.Symbol("n"))
    squares = [ar.power(scope.value(loss), ar.TWO) for loss in problem.losses]
    second = ar.divide(ar.add(*squares), size) if squares else mean  # errors are 0 or 1
    return ar.divide(
        ar.multiply(size, ar.subtract(second, ar.multiply(mean, mean))), ar.subtract(size, ar.ONE)
    )


def check(scope: Scope, step: Step, statement: Statement, facts: StepRelations) -> Verdict:
    """Look for admissible constants and a share of δ with which the statement gives the step's bound."""
    problem, empirical = scope.world.problem, empirical_cost(scope, facts)
    sides = 2 if problem.data.get("two_sided") or kind(step.left) == "Bars" else 1
    if step.relation != "≤" and (step.relation != "≥" or sides == 1):
        raise Wrong("the theorem gives an upper bound")
    if is_on_divergence(step) != statement.is_on_divergence:
        raise Wrong("the theorem bounds another quantity")
    if statement.needs_no_error:
        if ar.floats(empirical).any() and "empirical_cost" in problem.data:
            raise Wrong("the theorem needs an empirical cost of 0")
        empirical = ar.ZERO
    pins, is_empirical, family = _named(scope, step, statement)
    claimed, whole = _claimed_gap(scope, step, pins, empirical), _scalar(scope.quantity("delta"))
    least, verdict = _least_constants(scope, step, statement, family)
    options = [*map(_scalar, _candidates(scope, step)), *map(arb, least.values())]
    fault = "it is not what the theorem states, with these constants and this δ"
    for level, *values in product(_shares(scope, step) or [whole], *[options] * len(least)):
        chosen = dict(zip(least, values))
        letters = Letters(
            n=arb(scope.world.size),
            delta=level,
            sides=sides,
            is_empirical=is_empirical,
            R=_scalar(_COMPLEXITY),
            growth=_growth,
            constant=partial(_constant, scope, chosen),
        )
        if not abs(statement.gap(letters) - claimed) < 1e-9 * abs(claimed):
            continue
        if short := [name for name in least if chosen[name] < least[name] * (1 - 1e-7)]:
            fault = f"the theorem's constant {short[0]} must be at least {least[short[0]]:.6g}"
        elif level > whole * (1 + 1e-12):
            fault = "the theorem is used at a larger δ than the problem allows"
        else:
            scope.world.memory.setdefault("levels", []).append(float(level))
            return verdict
    if not claimed.is_finite():
        raise Unknown("the bound is undefined in this instance")
    raise Wrong(fault)


def _shares(scope: Scope, step: Step) -> list[arb]:
    """Return the shares of δ that the step's equations introduce."""
    return [
        _scalar(scope.value(each.left))
        for each in step.equations
        if str(each.left).startswith(("delta", "δ"))
        or ("delta" in names_in(each.right) and not nodes(each.right, "Log"))
    ]


def _least_constants(
    scope: Scope, step: Step, statement: Statement, family: fa.Family | None
) -> tuple[dict[str, float], Verdict]:
    """Return the least valid value of each free constant, and the verdict on a step that meets them."""
    least = dict.fromkeys(statement.free, 0.0)
    try:
        if statement.is_binary and family:
            theorem_constants.require_binary(scope, family)
        least = {name: theorem_constants.least(scope, family, name) for name in statement.free}
        if family:
            _check_ranges(scope, step, family)
    except Unknown as gap:
        return least, Verdict("not checked", f"it is as the theorem states, but its premises are open: {gap}")
    return least, AGREES


def _check_ranges(scope: Scope, step: Step, family: fa.Family) -> None:
    """Check that each range listed as checked holds all the predictions, all the costs or all the labels."""
    for part in (part for words in step.checked for part in words):
        if isinstance(part, sp.Basic) and kind(part) == "Span":
            low, high = (ar.floats(scope.value(end)).item() for end in part.args[:2])
            low, high = low - 1e-7 * (1 + abs(low)), high + 1e-7 * (1 + abs(high))
            seen = theorem_constants.seen(scope, family)
            if not any(
                low <= k.min() and k.max() <= high for k in (seen.predictions, seen.costs, seen.labels)
            ):
                raise Wrong(f"the range {part} is left on the declared support")
