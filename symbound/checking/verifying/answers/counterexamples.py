"""A counterexample, against the claim that it refutes."""

from dataclasses import replace

import sympy as sp

from symbound.checking.verifying.answers.case import Case
from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation.arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.conditions import truth
from symbound.checking.verifying.evaluation.forms import F, is_condition, kind, link, nodes, word
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems.naming import family_of
from symbound.checking.verifying.problems.problem import notation_of
from symbound.checking.verifying.quantities.averages import correlation
from symbound.checking.verifying.quantities.extrema import points_of
from symbound.checking.verifying.steps.comparing import demand
from symbound.checking.verifying.steps.following import fixed
from symbound.checking.verifying.steps.judging import Verdict
from symbound.derivation import notation as nt

_CONVENTIONS = {"Rabs": "absolute", "Rbm": "bartlett-mendelson"}


def _rows(scope: Scope, node: sp.Basic) -> Array:
    """Each member's predictions. A formula without a class is one function."""
    if nodes(node, "Script"):
        return family_of(scope, node).rows(scope, points_of(scope))
    inner, which = scope.axis(scope.world.size or 0)
    names = {name: table.cells[0][which[..., 0]] for name, table in scope.tables.items()}
    return inner.along(inner.bound(names).value(node)).reshape(1, -1)


def _summary(scope: Scope, name: str | None, inner: list[sp.Basic]) -> Array | None:
    """Of the predictions of a class, or of a formula over the points."""
    if name not in ("maxnorm", "Largest", "Smallest", "sum", "mean") or len(inner) > 1 + (name == "maxnorm"):
        return None
    rows = _rows(scope, inner[0])
    if name == "maxnorm":
        return ar.peak(ar.norm(rows, scope.value(inner[1]) if inner[1:] else ar.TWO))
    if name in ("Largest", "Smallest"):
        return (ar.largest if name == "Largest" else ar.smallest)(*rows.reshape(-1, 1))
    return ar.divide(ar.total(rows[0]), ar.number(rows.size if name == "mean" else 1))


def _claim(scope: Scope, node: sp.Basic, is_quantity: bool = True) -> sp.Basic:
    """From the language of claims to notation. What has none is worked out, and pinned in the scope."""
    if node.is_Symbol:
        return nt.Script(node.name) if nt.Script(node.name) in scope.definitions else node
    if not node.args or kind(node) == "Mark":
        return node
    name = word(node.args[0]) if kind(node) == "Call" else kind(node)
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


def _is_met(scope: Scope, premise: sp.Basic) -> bool:
    """As the derivation shows it. One on a class is about its members, or about each of its predictions."""
    sides = [
        each for each in premise.args[::2] if kind(each) in ("Script", "Product", "Terms") or each.is_number
    ]
    is_on_members = len(sides) == 2 and link(premise) in ("∈", "⊆", "=") and bool(nodes(sides[1], "Script"))
    if is_on_members and not nodes(premise, "Complexity", "Call", "Extremum", "Restriction"):
        left, right = ({*map(tuple, ar.floats(_rows(scope, each)).round(12) + 0)} for each in sides)
        return left == right if link(premise) == "=" else left <= right
    whole = dict.fromkeys(nodes(premise, "Complexity", "Extremum", "Restriction", "Total", "Peak"))
    whole |= dict.fromkeys(k for k in nodes(premise, "Call") if word(k.args[0]) == "VC")
    classes = set(nodes(premise.xreplace(dict.fromkeys(whole, sp.S.One)), "Script"))
    inner, which = scope.axis(scope.world.size or 0)
    names = {name: table.cells[0][which[..., 0]] for name, table in scope.tables.items()}
    pins = {each: fixed(scope.value(each)) for each in whole if kind(each) != "Restriction"}
    for each in classes:
        inner, member = inner.axis(len(rows := _rows(scope, each)))
        pins[each] = fixed(rows[member, which])
    return bool(truth(replace(inner.bound(names), pins=pins), premise).all())


def counterexample(case: Case) -> Verdict:
    scope, witness = replace(case.scope, pins={}), case.result.witness
    claim = _claim(scope, notation_of(scope.world.problem.data["claim"]))
    if not link(claim) or len(claim.args) != 3:
        raise Unknown("the claim is not one comparison")
    for side, name in zip(claim.args[::2], ("left", "right")):
        verdict = demand(scope, side, "=", witness[name], f"the {name} side has another value")
        if not verdict.has_passed:
            return verdict
    if truth(scope, nt.Chain(witness["left"], claim.args[1], witness["right"])).all():
        raise Wrong("the claim holds in this case")
    case.encloses(nt.Bars(nt.Terms(witness["left"], nt.Product(-1, witness["right"]))))
    shown = (
        part for given in case.result.derivation.givens if given.label == "Premises" for part in given.words
    )
    for premise in (part for part in shown if isinstance(part, sp.Basic) and is_condition(part)):
        if not _is_met(case.scope, premise):
            raise Wrong(f"the premise {premise} does not hold in this case")
    return Verdict("tested", "the premises hold, and the claim's two sides were recomputed: it fails")
