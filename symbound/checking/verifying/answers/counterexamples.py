"""Check a counterexample against the claim that it refutes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import sympy as sp

from symbound.checking.verifying.answers.answer_case import Case
from symbound.checking.verifying.answers.listed_case import (
    NESTED,
    OF_A_CLASS,
    OVER_POINTS,
    ListedCase,
    listed_case,
)
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import (
    F,
    chain_operator,
    items,
    kind,
    mark_name,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import Scope, fixed
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.problems.class_notation import family_of
from symbound.checking.verifying.problems.verified_problem import notation_of
from symbound.checking.verifying.quantities.extrema import points_of
from symbound.checking.verifying.quantities.mean_values import correlation
from symbound.checking.verifying.steps.relation_check import demand
from symbound.checking.verifying.steps.verdicts import UNFORESEEN, Verdict
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import bound_members
from symbound.derivation.steps import Prose
from symbound.language.claim_grammar import conjuncts, parse_claim, parse_premises
from symbound.language.syntax import Node

_CONVENTIONS = {"Rabs": "absolute", "Rbm": "bartlett-mendelson"}
_RECOMPUTED = "the premises hold, and the claim's two sides were recomputed: it fails"


def _at_points(scope: Scope) -> Scope:
    inner = scope.counting("i", 1, scope.world.size or 0)
    return inner.bound({name: table.cells[0][:, None] for name, table in scope.tables.items()})


def _rows(scope: Scope, node: sp.Basic) -> Array:
    """Return the predictions of each member of the class, as rows."""
    return family_of(scope, node).rows(scope, points_of(scope))


def _summary(scope: Scope, name: str | None, inner: list[sp.Basic]) -> Array | None:
    """Evaluate maxnorm, max, min, sum or mean of a class's predictions, or of a formula over the points.

    Return None for any other call.
    """
    if name not in ("maxnorm", "Largest", "Smallest", "sum", "mean") or len(inner) > 1 + (name == "maxnorm"):
        return None
    rows = _rows(scope, inner[0])
    if name == "maxnorm":
        return ar.peak(ar.norm(rows, scope.value(inner[1]) if inner[1:] else ar.TWO))
    if name in ("Largest", "Smallest"):
        return (ar.largest if name == "Largest" else ar.smallest)(*rows.reshape(-1, 1))
    return ar.divide(ar.total(rows[0]), ar.number(rows.size if name == "mean" else 1))


def _claim(scope: Scope, node: sp.Basic, is_quantity: bool = True) -> sp.Basic:
    """Translate a claim to notation. A part that has no notation is evaluated, and pinned in the scope."""
    if node.is_Symbol:
        return nt.Script(node.name) if nt.Script(node.name) in scope.definitions else node
    if not node.args or kind(node) == "Mark":
        return node
    name = mark_name(node.args[0]) if kind(node) == "Call" else kind(node)
    is_of_class = name in ("R", "size", "VC", "maxnorm", *_CONVENTIONS) or len(node.args) == 1
    parts = [_claim(scope, part, is_quantity and not is_of_class) for part in node.args]
    inner = parts[kind(node) == "Call" :]
    if name == "union":
        return nt.joined("∪", inner)
    if name == "hull":
        return nt.Call(nt.Mark("conv"), *inner)
    if name == "compose":
        return nt.Braces(nt.Chain(inner[0], ":", nt.Chain(F, "∈", inner[1])))
    if name == "R" or name in _CONVENTIONS:
        return nt.Complexity(inner[0]) if name == "R" else nt.Mean(correlation(inner[0], _CONVENTIONS[name]))
    if name == "size" or (name == "Bars" and is_quantity and kind(inner[0]) == "Script"):
        return nt.Bars(nt.Restriction(inner[0]))
    if (value := _summary(scope, name, inner)) is not None:
        scope.pins[letter := sp.Symbol(f"quantity {len(scope.pins)}")] = fixed(value)  # type: ignore[index]
        return letter
    return node.func(*parts)


def _check_premises(scope: Scope, words: Prose) -> None:
    """Check the premises as shown. Each may be followed by "at every point" and "for all f ∈ F"."""
    for is_gap, group in groupby(words, lambda part: part == "; "):
        parts = list(group)
        if is_gap or not (formulas := [part for part in parts if isinstance(part, sp.Basic)]):
            continue
        premise, inner = formulas[0], scope
        if any("every point" in part for part in parts if isinstance(part, str)):
            inner = _at_points(scope)
        for name, _, among in (each.args for listing in formulas[1:] for each in items(listing)):
            inner, member = inner.axis(len(rows := _rows(scope, among)))
            inner = inner.knowing(name.name, fixed(rows[member, ar.positions(inner.names["i"])]))
        if chain_operator(premise) in ("∈", "⊆", "=") and _is_class(premise.args[2]):
            left, right = ({*map(tuple, ar.floats(_rows(scope, k)).round(12))} for k in premise.args[::2])
            is_met = left == right if chain_operator(premise) == "=" else left <= right
        else:
            is_met = bool(truth(inner, premise).all())
        if not is_met:
            raise Wrong(f"the premise {premise} does not hold in this case")


def _is_class(node: sp.Basic) -> bool:
    is_quantity = kind(node) in ("Complexity", "Extremum", "Restriction") or (
        kind(node) == "Call" and nodes(node.args[0], "Hat")
    )
    is_quantity = is_quantity or (kind(node) == "Call" and mark_name(node.args[0]) == "VC")
    return kind(node) == "Script" or (not is_quantity and any(map(_is_class, node.args)))


def _meeting(case: Case, premises: Sequence[Node]) -> ListedCase:
    """Return the witness's case, if it meets the problem's premises and has its values."""
    values = case.result.problem.get("values", {})
    if not all(isinstance(value, str | int) for value in values.values()):
        raise Unknown("a claim of this kind is checked only for classes that are not bound")
    listed = listed_case(replace(case.scope, pins={}, definitions={}), case.result.witness)
    for premise in (*premises, *parse_premises("; ".join(f"{k} = {v}" for k, v in values.items()))):
        if not listed.meets(premise):
            raise Wrong(f"the premise {premise.place.text} does not hold in this case")
    return listed


def _by_listing(case: Case, claim: Node, premises: Sequence[Node]) -> Verdict:
    listed, witness = _meeting(case, premises), case.result.witness
    scope = listed.scope
    links = [
        replace(part, children=part.children[k : k + 2], text=operator)
        for part in conjuncts(claim)
        for k, operator in enumerate(part.text.split())
    ]
    for each in (listed, replace(listed, tie=-1))[: 1 + claim.has("erm")]:
        if (link := next((link for link in links if not each.value(link).item()), None)) is None:
            raise Wrong("the claim holds in this case")
        for side, name in zip(link.children, ("left", "right")):
            verdict = demand(
                scope, each.value(side), "=", witness[name], f"the {name} side has another value"
            )
            if not verdict.has_passed:
                return verdict
    case.encloses(nt.Bars(nt.Terms(witness["left"], nt.Product(-1, witness["right"]))))
    return Verdict("tested", _RECOMPUTED)


def counterexample(case: Case) -> Verdict:
    scope, witness = replace(case.scope, pins={}), case.result.witness
    trees = [
        parse_claim(case.result.problem["claim"]),
        *parse_premises(case.result.problem.get("premises", "")),
    ]
    is_nested = any(
        node.operation in NESTED
        or bound_members(node)
        or (node.operation == "compose" and len(node.children) > 2)
        or (
            node.operation in OVER_POINTS
            and len(node.children) == 1
            and node.children[0].has("mean", *OF_A_CLASS)
        )
        for tree in trees
        for node in tree.walk()
    )
    if is_nested or witness.keys() & {"families", "functions"}:
        return _by_listing(case, trees[0], trees[1:])
    claim = _claim(scope, notation_of(scope.world.problem.data["claim"]))
    if not chain_operator(claim) or len(claim.args) != 3:
        raise Unknown("the claim is not one comparison")
    for side, name in zip(claim.args[::2], ("left", "right")):
        verdict = demand(scope, side, "=", witness[name], f"the {name} side has another value")
        if not verdict.has_passed:
            return verdict
    if truth(scope, nt.Chain(witness["left"], claim.args[1], witness["right"])).all():
        raise Wrong("the claim holds in this case")
    case.encloses(nt.Bars(nt.Terms(witness["left"], nt.Product(-1, witness["right"]))))
    for given in case.result.derivation.givens:
        _check_premises(case.scope, given.words if given.label == "Premises" else ())
    with suppress(Unknown, *UNFORESEEN):  # the page may leave out a premise of the problem
        _meeting(case, trees[1:])
    return Verdict("tested", _RECOMPUTED)
