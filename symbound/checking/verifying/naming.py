"""What a derivation's names of classes and of parameters stand for."""

import re

import sympy as sp

from symbound.checking.verifying import arithmetic as ar
from symbound.checking.verifying import families as fa
from symbound.checking.verifying.arithmetic import Unknown, Wrong
from symbound.checking.verifying.formulas import coordinate, elements
from symbound.checking.verifying.problem import as_prediction
from symbound.checking.verifying.scope import Scope, items, kind, link, names_in, nodes, word
from symbound.model.classes import HypothesisClass


def family_of(scope: Scope, node: sp.Basic) -> fa.Family:
    return scope.world.remembered(("class", node, scope.edition), lambda: _family(scope, node))  # type: ignore[no-any-return]


def _family(scope: Scope, node: sp.Basic) -> fa.Family:
    world, name, parts = scope.world, kind(node), node.args
    if name == "Script":
        return _named(scope, node)
    if name == "Restriction" or (name == "Row" and len(parts) == 1):
        return family_of(scope, parts[0])
    if name == "Braces" and len(parts) == 1 and nodes(node, "Chain"):
        return _written(scope, parts[0])
    if name == "Braces" and not nodes(node, "Chain", "Mark"):
        return fa.Table(elements(scope, node))
    if link(node) == "∪":
        return fa.Combined("union", [family_of(scope, part) for part in parts[::2]])
    if name == "Terms" and all(nodes(part, "Script") for part in parts):
        return fa.Combined("sum", [family_of(scope, part) for part in parts])
    if name == "Call" and word(parts[0]) == "conv":
        return fa.Combined("hull", [family_of(scope, parts[1])])
    if name == "Call" and word(parts[0]) == "loss":
        return fa.Mapped(world.problem.cost_formula(world), {"f": family_of(scope, parts[1])})
    inner = {f"f_{k}": part for k, part in enumerate(parts) if nodes(part, "Script")}
    if not inner or link(node) or name == "Braces":
        raise Unknown("a class cannot be read")
    formula = node.func(*(sp.Symbol(f"f_{k}") if f"f_{k}" in inner else part for k, part in enumerate(parts)))
    return fa.Mapped(formula, {key: family_of(scope, part) for key, part in inner.items()})


def _named(scope: Scope, node: sp.Basic) -> fa.Family:
    world, problem, name = scope.world, scope.world.problem, str(word(node))
    if node in scope.definitions:
        return family_of(scope, scope.definitions[node].right)
    whole = str(word(world.memory.get("wholes", {}).get(node, node)))
    if re.fullmatch(r"H[1-9][0-9]*", whole) and (part := re.fullmatch(rf"{whole}([1-9][0-9]*)", name)):
        # H12 is the second part of H1.
        number = 1 if problem.ask == "erm" else int(whole[1:])
        for declared in problem.classes[number - 1 : number]:
            for leaf in list(declared._leaves())[int(part[1]) - 1 : int(part[1])]:
                return problem.family(world, leaf)
        raise Wrong(f"the problem has no class {name}")
    if (
        name in ("F", "H")
        or (problem.ask == "erm" and name[0] == "H")
        or (name == "L" and problem.distribution)
    ):  # L lists the labelings of any sample
        return problem.family(world)
    numbered = re.fullmatch(r"([FH])([1-9][0-9]*)", name)
    if numbered and (numbered[1] == "H") == ("classes" in problem.data):
        listed = problem.classes if numbered[1] == "H" else problem.leaves
        if int(numbered[2]) <= len(listed):
            return problem.family(world, listed[int(numbered[2]) - 1])
    raise Unknown(f"the class {name} is described only in words")


def _written(scope: Scope, inside: sp.Basic) -> fa.Formula:
    """{x ↦ formula : conditions}"""
    function, conditions = (
        (inside.args[0], list(items(inside.args[2]))) if link(inside) == ":" else (inside, [])
    )
    if link(function) != "↦" or any(
        word(each) == "…" for each in nodes(inside, "Mark") if not nodes(inside, "Braces")
    ):
        raise Unknown("a class cannot be read")
    inputs, formula = tuple(each.name for each in nodes(function.args[0], "Symbol")), function.args[2]
    inputs = tuple(name for name in inputs if name != "y") or inputs
    known = {*scope.world.values, *scope.definitions, *inputs, "y", "j"}
    used = {
        name.removesuffix("_j") for name in names_in(inside) - known if coordinate(name)[0] not in inputs
    } - known
    names = sorted(name for name in used if not coordinate(name)[1] or coordinate(name)[0] not in used)
    is_condition = (
        kind(formula) == "Row"
        and bool(nodes(formula.args[0], "Chain"))
        and (link(formula.args[0]) or word(formula.args[0].args[0]) == "not")
    )
    formula = as_prediction(formula, [], bool(is_condition))
    return fa.Formula(
        formula,
        tuple(conditions),
        sizes_of(scope.bound({"x": ar.stack([ar.ONE] * scope.world.dimension)}), names, inside),
        inputs,
    )


def sizes_of(scope: Scope, names: list[str], context: sp.Basic) -> dict[str, int]:
    """The number of coordinates of each parameter, from how it is declared and used."""
    return {name: _size(scope, name, context) for name in names}


def _size(scope: Scope, name: str, context: sp.Basic) -> int:
    for chain in nodes(context, "Chain"):
        if link(chain) == "∈" and name in [str(each) for each in items(chain.args[0]) if each.is_Symbol]:
            domain = chain.args[2]
            if kind(domain) == "Power":
                return ar.whole(scope.value(domain.args[1]))
            if (listed := nodes(domain, "Braces")) and kind(listed[0].args[0]) == "Row":
                return len(listed[0].args[0].args)
    for inner in nodes(context, "Inner"):
        for own, partner in (inner.args, inner.args[::-1]):
            if own.is_Symbol and own.name == name:
                try:
                    return int(scope.bound({"i": ar.ONE}).value(partner).shape[-1])
                except Unknown:
                    continue
    highest = max((index for stem, index in map(coordinate, names_in(context)) if stem == name), default=0)
    is_vector = highest or any(name in names_in(each) for each in nodes(context, "Norm", "Inner", "Call"))
    for leaf in scope.world.problem.leaves if is_vector else ():
        if isinstance(leaf, HypothesisClass) and name.rstrip("'") in leaf._declaration.vectors:
            family = scope.world.problem.family(scope.world, leaf)
            assert isinstance(family, fa.Formula)
            return family.sizes[name.rstrip("'")]
    return highest or 1
