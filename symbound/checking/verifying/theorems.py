"""Steps that hold with some probability cannot be tried out. They are compared with a second statement."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import sympy as sp
from flint import arb

from symbound.checking.verifying import arithmetic as ar
from symbound.checking.verifying import families as fa
from symbound.checking.verifying import premises
from symbound.checking.verifying.arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.costs import observed_cost
from symbound.checking.verifying.following import Facts, fixed
from symbound.checking.verifying.judging import Verdict, demand
from symbound.checking.verifying.naming import family_of
from symbound.checking.verifying.problem import Problem
from symbound.checking.verifying.scope import Meaning, Scope, kind, names_in, nodes, word
from symbound.checking.verifying.statements import STATEMENTS, Letters, Statement, binomial_limit, kl_limit
from symbound.derivation import notation as nt
from symbound.derivation.steps import Step

LIMITS = ("clopper-pearson", "kl-inversion")  # theorems that give a limit, and not a gap
_QUESTIONS = ("bound", "compare", "sample-size", "holdout", "select-class", "compare-selection")
_COMPLEXITY, _RISK = ar.number(3, 13), ar.number(17, 19)  # any values will do
_AGREES = Verdict("tested", "against a second statement of the theorem and its premises")


def is_theorem(step: Step) -> bool:
    return step.lemma.name in STATEMENTS or step.lemma.name in LIMITS


def concerns(problem: Problem, step: Step) -> bool:
    if step.lemma.name == "supplied-complexity":
        return True
    return problem.ask in _QUESTIONS and (is_theorem(step) or kind(step.left) in ("Risk", "Probability"))


def check(scope: Scope, step: Step, earlier: Sequence[Step], facts: Facts) -> Verdict:
    if step.lemma.name == "supplied-complexity":
        if "complexity" in scope.world.problem.quantities:
            demand(
                scope,
                scope.world.problem.quantity(scope, "complexity"),
                "≤",
                step.right,
                "the complexity is not the one supplied",
            )
        raise Unknown("the complexity was supplied with the question")
    if step.lemma.name in LIMITS:
        return _limit(scope, step)
    if is_theorem(step):
        return _gap(scope, step, STATEMENTS[step.lemma.name], facts)
    return _consequence(scope, step, earlier, facts)


def _scalar(values: Array) -> arb:
    return arb(values.item())


def _empirical(scope: Scope, facts: Facts) -> Array:
    with suppress(Unknown):
        return observed_cost(scope)
    for node in facts.stated:
        if kind(node) == "EmpiricalRisk":
            return scope.value(facts.end(node)[0])
    return ar.number(2, 17)


def _width(scope: Scope) -> tuple[Array, Array]:
    """The least cost, and the width of the range, by which a kl bound rescales."""
    low, high = map(scope.value, scope.world.problem.cost_range or (sp.S.Zero, sp.S.One))
    return low, ar.subtract(high, low)


def _limit(scope: Scope, step: Step) -> Verdict:
    problem, (low, width) = scope.world.problem, _width(scope)
    size, delta = float(scope.world.size or 0), ar.floats(problem.quantity(scope, "delta")).item()
    delta /= 1 + bool(problem.data.get("two_sided"))
    mean, end = (
        ar.floats(ar.divide(ar.subtract(observed_cost(scope), low), width)).item(),
        float(step.relation == "≤"),
    )
    errors = ar.number(round(mean * size))
    if step.lemma.name == "kl-inversion":
        limit = kl_limit(mean, -np.log(delta) / size, end)
    else:
        limit = binomial_limit(round(mean * size), size, delta, end)
    scope.world.values["k"] = errors  # the letter is explained only in words
    if kind(step.left) != "Risk" or step.relation not in "≤≥":
        raise Wrong("the theorem bounds the expected cost")
    demand(
        scope,
        step.right,
        "=",
        ar.add(low, ar.multiply(width, np.array([limit]))),
        "the theorem gives another limit",
    )
    return _AGREES


def _named(
    scope: Scope, step: Step, statement: Statement
) -> tuple[dict[sp.Basic, Meaning], bool, fa.Family | None]:
    """Values for the quantities that the theorem names, whether one is of the sample, and the class."""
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
        is_loss = kind(each.args[0]) == "Call" and word(each.args[0].args[0]) == "loss"
        if is_loss != (statement.of == "loss") and str(word(each.args[0]))[0] != "G":
            raise Wrong(
                "the theorem names the complexity of "
                + ("the costs" if statement.of == "loss" else "the class")
            )
        if each.args[1:] and each.args[1] != scope.world.problem.size:
            demand(scope, each.args[1], "=", sp.Symbol("n"), "the complexity is for another sample size")
    pins = dict.fromkeys([*complexities, *drawn], fixed(_COMPLEXITY))
    pins |= dict.fromkeys(
        nodes(right, "Growth"), lambda at, node: ar.add(ar.power(at.value(node.args[1]), ar.TWO), ar.TWO)
    )
    classes = nodes(right, "Script") or [nt.Script("F")]
    with suppress(Unknown):
        return pins, is_empirical, family_of(scope, classes[0])
    return pins, is_empirical, None


def _claimed_gap(scope: Scope, step: Step, pins: dict[sp.Basic, Meaning], empirical: Array) -> arb:
    both = sp.Tuple(step.left, step.right)
    if step.lemma.name == "pac-bayes-kl":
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
    """Whatever the step may be using as a constant."""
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


def _given(scope: Scope, name: str) -> Array:
    problem = scope.world.problem
    if name == "spacing":  # of the two outputs
        return ar.absolute(ar.subtract(*(problem.outputs(scope.world) or (ar.ONE, -ar.ONE))))
    if name != "variance" or name in problem.quantities:
        return problem.quantity(scope, name)
    mean, size = observed_cost(scope), scope.value(sp.Symbol("n"))
    squares = [ar.power(scope.value(loss), ar.TWO) for loss in problem.losses]
    second = ar.divide(ar.add(*squares), size) if squares else mean  # errors are 0 or 1
    return ar.divide(
        ar.multiply(size, ar.subtract(second, ar.multiply(mean, mean))), ar.subtract(size, ar.ONE)
    )


def _gap(scope: Scope, step: Step, statement: Statement, facts: Facts) -> Verdict:
    problem, empirical = scope.world.problem, _empirical(scope, facts)
    sides = 2 if problem.data.get("two_sided") or kind(step.left) == "Bars" else 1
    if step.relation != "≤" and (step.relation != "≥" or sides == 1):
        raise Wrong("the theorem gives an upper bound")
    if step.lemma.name == "finite-class-realizable":
        if ar.floats(empirical).any() and "empirical_cost" in problem.data:
            raise Wrong("the theorem needs an empirical cost of 0")
        empirical = ar.ZERO
    pins, is_empirical, family = _named(scope, step, statement)
    claimed, whole = _claimed_gap(scope, step, pins, empirical), _scalar(problem.quantity(scope, "delta"))
    least, is_searched = dict.fromkeys(statement.free, 0.0), True
    try:
        if statement.is_binary and family:
            premises.require_binary(scope, family)
        least = {name: premises.least(scope, family, name) for name in statement.free}
        _check_ranges(scope, step, family)
    except Unknown:
        is_searched = False
    shares = [
        scope.value(each.left)
        for each in step.equations
        if str(each.left).startswith(("delta", "δ"))
        or (nodes(each.right, "Symbol") and "delta" in names_in(each.right) and not nodes(each.right, "Log"))
    ]
    levels = list(map(_scalar, shares)) or [whole]
    options = [*map(_scalar, _candidates(scope, step)), *map(arb, least.values())]
    fault = "it is not what the theorem states, with these constants and this δ"
    for level, *values in product(levels, *[options] * len(least)):
        chosen = dict(zip(least, values))
        letters = Letters(
            arb(scope.world.size), level, sides, is_empirical, _scalar(_COMPLEXITY), lambda n: n * n + 2,
            lambda name, chosen=chosen: chosen[name] if name in chosen else _scalar(_given(scope, name)),  # type: ignore[misc]
        )  # fmt: skip
        if not abs(statement.gap(letters) - claimed) < 1e-9 * abs(claimed):
            continue
        if short := [name for name in least if chosen[name] < least[name] * (1 - 1e-7)]:
            fault = f"the theorem's constant {short[0]} must be at least {least[short[0]]:.6g}"
        elif level > whole * (1 + 1e-12):
            fault = "the theorem is used at a larger δ than the problem allows"
        else:
            scope.world.memory.setdefault("levels", []).append(float(level))
            return (
                _AGREES
                if is_searched
                else _AGREES.as_tested("against a second statement of the theorem, but not its premises")
            )
    if not claimed.is_finite():
        raise Unknown("the bound is undefined in this instance")
    raise Wrong(fault)


def _check_ranges(scope: Scope, step: Step, family: fa.Family | None) -> None:
    """A range that is listed as checked must hold all the predictions, all the costs or all the labels."""
    for part in (part for words in step.checked for part in words if isinstance(part, sp.Basic) and family):
        if kind(part) == "Span":
            assert family is not None
            low, high = (ar.floats(scope.value(end)).item() for end in part.args[:2])
            found = vars(premises.seen(scope, family)).values()
            if not any(
                low - 1e-7 * (1 + abs(low)) <= k.min() and k.max() <= high + 1e-7 * (1 + abs(high))
                for k in found
            ):
                raise Wrong(f"the range {part} is left on the declared support")


def _consequence(scope: Scope, step: Step, earlier: Sequence[Step], facts: Facts) -> Verdict:
    """A bound on the expected cost, from the last theorem's bound on a gap or on a divergence."""
    theorem = next((each for each in reversed(earlier) if is_theorem(each)), None)
    if (
        theorem is None
        or step.relation not in "≤≥"
        or (step.relation == "≥" and kind(theorem.left) not in ("Bars", "Call"))
    ):
        raise Wrong("no theorem before it gives such a bound on the expected cost")
    inner = replace(scope, pins=facts.pins({}), end=2)
    gap, empirical = inner.value(facts.end(theorem.right)[0]), _empirical(scope, facts)
    side = 1 if step.relation == "≤" else -1
    limit = ar.add(empirical, side * gap)
    if theorem.lemma.name == "pac-bayes-kl":
        if (
            not scope.world.problem.cost_range
            and scope.world.problem.cost
            and scope.world.problem.cost._name != "zero_one"
        ):
            raise Unknown("the range by which the costs are rescaled is not declared")
        low, width = _width(scope)
        mean = ar.floats(ar.divide(ar.subtract(empirical, low), width)).item()
        limit = ar.add(
            low, ar.multiply(width, np.array([kl_limit(mean, ar.floats(gap).item(), float(side > 0))]))
        )
    pins = dict.fromkeys(nodes(step.right, "EmpiricalRisk"), fixed(empirical))
    verdict = demand(
        replace(scope, pins=pins), limit, step.relation, step.right, "the theorem gives a weaker bound"
    )
    return verdict.as_tested("from the theorem's step")
