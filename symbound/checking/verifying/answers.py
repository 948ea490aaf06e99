"""The answer against the problem, without the steps. A question's check is one function in `ANSWERS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

import sympy as sp

from symbound.checking.verifying import arithmetic as ar
from symbound.checking.verifying import families as fa
from symbound.checking.verifying import premises, theorems, witnesses
from symbound.checking.verifying.arithmetic import Unknown, Wrong
from symbound.checking.verifying.following import Facts
from symbound.checking.verifying.formulas import comparisons, truth
from symbound.checking.verifying.judging import Side, Verdict, compare, demand
from symbound.checking.verifying.problem import ZERO_ONE, notation_of
from symbound.checking.verifying.scope import Scope, kind, nodes
from symbound.checking.verifying.structure import conclusions
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Step

CLASS, N = nt.Script("F"), sp.Symbol("n")


@dataclass(frozen=True)
class Case:
    """A result in one instance of its problem. The scope holds none of the steps' definitions."""

    scope: Scope
    result: Result
    final: Scope  # after the last step
    facts: Facts

    @property
    def subject(self) -> sp.Basic:
        return list(conclusions(self.result.derivation.steps))[-1][0]

    def is_about(self, *kinds: str) -> None:
        if kind(self.subject) not in kinds:
            raise Wrong("the last step's chain does not begin with the quantity that was asked for")

    def encloses(self, quantity: sp.Basic | Side) -> Verdict:
        found = quantity if isinstance(quantity, Side) else Side.of(self.scope, quantity)
        if self.result.kind == "estimate":
            near = compare(found, "=", Side.of(self.scope, self.result.value))
            return (
                near
                if near.has_passed
                else Verdict("not checked", f"an estimate carries no guarantee; a recomputation gave {found}")
            )
        ends = [self.scope.value(end) for end in (self.result.lower, self.result.upper)]
        claimed = Side(ends[0], ends[1], self.scope.trace)
        relation = (
            "≤"
            if self.result.lower == -sp.oo
            else "≥"
            if self.result.upper == sp.oo != self.result.lower
            else "≈"
        )
        verdict = compare(found, relation, claimed)
        if verdict.status == "failed":
            raise Wrong(f"the quantity is {found}, but the result says {claimed}")
        return (
            replace(verdict, reason=f"recomputed from the problem, {verdict.reason}")
            if verdict.has_passed
            else verdict
        )


Answer = Callable[[Case], Verdict]


def quantity(node: sp.Basic, *kinds: str) -> Answer:
    def answer(case: Case) -> Verdict:
        case.is_about(kind(node), *kinds)
        return case.encloses(node)

    return answer


def complexity_bound(case: Case) -> Verdict:
    case.is_about("Complexity", "ExpectedComplexity")
    is_expected = case.scope.world.problem.distribution is not None
    return case.encloses(st.ExpectedComplexity(CLASS, N) if is_expected else nt.Complexity(CLASS))


def maximiser(case: Case) -> Verdict:
    if "direction" in case.result.witness:
        return witnesses.escapes(case.scope, case.result.witness)
    if case.result.kind == "enclosure":
        return witnesses.attains(case.scope, case.result.witness, case.result.lower, "≥").as_tested(
            "it is in the class, and reaches the lower end"
        )
    return witnesses.attains(case.scope, case.result.witness, case.result.value).as_tested(
        "it is in the class, and attains the value"
    )


def labelings(case: Case) -> Verdict:
    scope, witness = case.scope, case.result.witness
    is_shattered = isinstance(witness, Mapping)
    points = witnesses.shattered_points(scope) if is_shattered else fa.Points(scope.table("x").cells)
    entries = [
        (each["labeling"], each.get("parameters"))
        for each in (witness["labelings"] if is_shattered else witness)
    ]
    if scope.world.problem.ask == "vc":
        if len(entries) != 2 ** points.x.shape[1]:
            raise Wrong("not every labeling of the shattered set is listed")
        if case.result.lower.is_Integer and points.x.shape[1] != case.result.lower:
            raise Wrong("the shattered set is not of the size that is claimed")
    elif case.result.lower.is_Integer and len(entries) != case.result.lower:
        raise Wrong("the number of labelings listed is not the one that is claimed")
    return witnesses.gives_labelings(scope, scope.world.problem.family(scope.world), points, entries)


def _theorem(case: Case) -> Step:
    steps = theorems.applied_in(case.result)
    asked = case.scope.world.problem.data.get("theorem")
    if not steps or {asked, case.result.theorem} - {None, steps[-1].lemma.name}:
        raise Wrong("no step applies the theorem that is named")
    return steps[-1]


def bound(case: Case) -> Verdict:
    """The steps compare it with the theorem. What is left is that it bounds the right thing."""
    scope, result, step = case.scope, case.result, _theorem(case)
    subject = case.subject
    if not nodes(subject, "Risk", "Probability"):
        raise Wrong("the last step's chain does not begin with the expected cost")
    floor, relations = case.facts.end(subject, "≥")
    if "≥" in relations:
        demand(case.final, result.lower, "=", floor, "lower is not what the steps give")
    elif result.lower != -sp.oo and kind(subject) != "Bars":
        raise Wrong("no step gives the lower end")
    if result.vacuous is not None and not result.value.free_symbols:
        _vacuity(case, kind(subject) in ("Risk", "Probability"))
    if not scope.world.memory.get("levels") and step.lemma.name not in theorems.LIMITS:
        raise Unknown("the theorem's step was not confirmed")
    return Verdict("tested", "it is the named theorem's bound on the expected cost")


def _vacuity(case: Case, is_on_cost: bool) -> None:
    scope, problem = case.scope, case.scope.world.problem
    value = ar.floats(scope.value(case.result.value)).item()
    if problem.cost_range or "margin" in problem.data or not problem.cost or problem.has_cost(ZERO_ONE):
        low, high = (ar.floats(end).item() for end in problem.cost_ends(scope))
        is_wrong = case.result.vacuous != (value >= high - low * (not is_on_cost))
    else:  # a search finds only part of the range
        costs = premises.seen(scope, problem.family(scope.world)).costs
        is_wrong = bool(case.result.vacuous) and value < costs.max() - costs.min() * (not is_on_cost) - 1e-9
    if is_wrong:
        raise Wrong("it is wrong on whether the bound is vacuous")


def _from_there_on(case: Case, holds: Callable[[ar.Array], bool]) -> Verdict:
    least = ar.whole(case.scope.value(case.result.value))
    for size in (least, least + 1, least + 2, least + 7, 2 * least, 10 * least, 1000 * least):
        if not holds(ar.number(size)):
            raise Wrong(f"the inequality fails at {size}")
    if least > 1 and case.result.kind == "exact" and holds(ar.number(least - 1)):
        raise Wrong(f"the inequality holds at {least - 1} already")
    return Verdict(
        "tested", "the inequality fails just below the answer, and holds at it and at six sizes beyond"
    )


def sample_size(case: Case) -> Verdict:
    case.is_about("Star")
    step, gap = _theorem(case), case.scope.world.problem.quantity(case.scope, "gap")
    inner = replace(case.final, pins=case.facts.pins({}), end=2)
    verdict = _from_there_on(
        case, lambda size: bool(ar.order(inner.bound({"n": size}).value(step.right), gap) <= 0)
    )
    if not theorems.is_stated(step.lemma.name):
        raise Unknown("the theorem's step was not confirmed")
    return verdict


def inversion(case: Case) -> Verdict:
    case.is_about("Star")
    data, scope = case.scope.world.problem.data, case.scope
    inequality = notation_of(data["inequality"])

    def holds(value: ar.Array) -> bool:
        return bool(truth(scope.bound({data["unknown"]: value}), inequality).all())

    if data.get("integer", data["unknown"] == "n"):
        return _from_there_on(case, holds)
    ends = [scope.value(end) for end in (case.result.lower, case.result.upper)]
    ((left, _, right),) = comparisons(inequality)
    near = [ar.multiply(end, ar.number(10**9 + shift, 10**9)) for end, shift in zip(ends, (-1, 1))]
    below, above = (
        ar.order(*map(scope.bound({data["unknown"]: at}).value, (left, right))).item() for at in near
    )
    if below == above and ar.floats(ends[0]).item() > 0:
        if "constants" in data:
            raise Unknown("the answer may be an end of the declared range")
        raise Wrong("the two sides do not cross at the answer")
    if case.result.vacuous is not None and case.result.vacuous != (ar.floats(ends[1]).item() >= 1):
        raise Wrong("it is wrong on whether the bound is vacuous")
    return Verdict("tested", "the two sides of the inequality cross at the answer")


def growth(case: Case) -> Verdict:
    case.is_about("Growth")
    return case.encloses(nt.Growth(CLASS, case.scope.world.problem.size))


ANSWERS: Mapping[str, Answer] = MappingProxyType(
    {
        "rademacher": quantity(nt.Complexity(CLASS)),
        "sup": quantity(nt.Call(nt.Mark("S"), nt.Mark("sigma"))),
        "labelings": quantity(nt.Bars(nt.Restriction(CLASS))),
        "growth": growth,
        "vc": quantity(nt.Call(nt.Mark("VC"), CLASS)),
        "expected-rademacher": quantity(st.ExpectedComplexity(CLASS, N)),
        "rademacher-bound": complexity_bound,
        **dict.fromkeys(("bound", "compare", "holdout"), bound),
        "sample-size": sample_size,
        "invert": inversion,
    }
)
WITNESSES: Mapping[str, Answer] = MappingProxyType(
    {
        **dict.fromkeys(("rademacher", "sup"), maximiser),
        **dict.fromkeys(("labelings", "growth", "vc"), labelings),
    }
)
