"""Check that a step follows from the earlier ones, without computing its quantities afresh."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import kind, nodes
from symbound.checking.verifying.evaluation.scope import Meaning, Scope, fixed
from symbound.checking.verifying.steps.relation_check import judge
from symbound.checking.verifying.steps.verdicts import Verdict

_QUANTITIES = (
    "Complexity", "ExpectedComplexity", "Growth", "Risk", "EmpiricalRisk", "Mean", "Expectation",
    "Probability", "Star", "Hat", "Overline", "Extremum", "Sup", "MaxOf", "Script", "Summation", "Call",
)  # fmt: skip
_OFTEN_KNOWN = ("Call", "Expectation", "Mean")


@dataclass
class StepRelations:
    """The equalities and bounds that the steps so far state, keyed by their left sides."""

    stated: dict[sp.Basic, dict[str, sp.Basic]] = field(default_factory=dict)

    def add(self, left: sp.Basic, relation: str, right: sp.Basic) -> None:
        if not left.is_number and not right.has(left):
            self.stated.setdefault(left, {})[relation] = right

    def end(self, node: sp.Basic, direction: str = "≤") -> tuple[sp.Basic, set[str]]:
        """Follow the chain of steps from this node. Return its current end, and the relations on the way."""
        relations = set()
        for _ in self.stated:
            known = self.stated.get(node, {})
            if (relation := next((r for r in ("=", "≈", direction) if r in known), None)) is None:
                break
            node = known[relation]
            relations.add(relation)
        return node, relations

    def settle(self) -> None:
        """Link each left side straight to the end of its chain, since the middle may use a redefined name."""
        ends = {node: [self.end(node, direction) for direction in "≤≥"] for node in self.stated}
        self.stated = {}
        for node, both in ends.items():
            for end, relations in [each for each in both if each[1] & {"≤", "≥"}] or both:
                self.add(node, min(relations, key="≤≥≈=".index), end)

    def pins(self, used: dict[sp.Basic, set[str]], direction: str = "≤") -> dict[sp.Basic, Meaning]:
        """Map each quantity to the value at the end of its chain. Those that get evaluated are noted in
        `used`.
        """

        def pinned(scope: Scope, node: sp.Basic) -> Array:
            end, used[node] = self.end(node, direction)
            return scope.value(end)

        return {
            node: pinned
            for node in self.stated
            if (node.is_Symbol or nodes(node, *_QUANTITIES)) and self.end(node, direction)[1]
        }


def _shared(scope: Scope, left: sp.Basic, right: sp.Basic) -> dict[sp.Basic, Meaning]:
    """Assign arbitrary values to the unknown quantities that stand on both sides."""
    kinds = "Growth", "Risk", "EmpiricalRisk", "Complexity", "ExpectedComplexity", *_OFTEN_KNOWN
    both = [node for node in nodes(left, *kinds) if right.has(node)]
    values = {}
    for index, node in enumerate(both):
        with suppress(Unknown):
            if kind(node) in _OFTEN_KNOWN and scope.value(node).size:
                continue
        values[node] = fixed(ar.number(index + 20, 7))
    return values


def follows(
    scope: Scope,
    facts: StepRelations,
    left: sp.Basic,
    relation: str,
    right: sp.Basic,
    own: Mapping[sp.Basic, sp.Basic],
) -> Verdict:
    """Judge the relation with each quantity at its value or bound from earlier steps or from `own`."""
    earlier = facts.stated.get(left, {})
    if relation == "=" and {"≤", "≥"} <= earlier.keys():
        for bound in (earlier["≤"], earlier["≥"]):
            if (verdict := judge(scope, bound, "=", right)).status == "failed":
                return verdict
        return verdict.as_tested("from the two bounds before it")
    used: dict[sp.Basic, set[str]] = {}
    pins = facts.pins(used, "≥" if relation == "≥" else "≤")
    pins = {node: pin for node, pin in pins.items() if (node != left or node in own) and not right.has(node)}
    shared = _shared(scope, left, right)
    verdict = judge(replace(scope, pins=shared | pins), left, relation, right)
    if not used and not shared:
        raise Unknown("no earlier step bears on it")
    if relation == "=" and any(relations & {"≤", "≥"} for relations in used.values()):
        raise Wrong("it claims equality, but puts in what is only a bound")
    return verdict.as_tested("by putting in what the earlier steps found")
