"""Resolve a derivation's notation for classes to `Family` objects, and infer the sizes of parameters."""

import re

import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.combined import Combined, Mapped
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import (
    F,
    as_prediction,
    chain_operator,
    coordinate,
    items,
    kind,
    mark_name,
    names_in,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.evaluation.truth_values import elements
from symbound.checking.verifying.problems.cost_formula import cost_formula
from symbound.checking.verifying.problems.declared_families import declared_family
from symbound.derivation import notation as nt
from symbound.model.function_classes import HypothesisClass


def family_of(scope: Scope, node: sp.Basic) -> fa.Family:
    """Return the class that the notation stands for."""
    return scope.world.remembered(("class", node, scope.edition), lambda: _family(scope, node))


def _family(scope: Scope, node: sp.Basic) -> fa.Family:
    world, name, parts = scope.world, kind(node), node.args
    if name == "Script":
        return _named(scope, node)
    if name == "Restriction" or (name == "Row" and len(parts) == 1):
        return family_of(scope, parts[0])
    if (
        name == "Braces"
        and chain_operator(parts[0]) == ":"
        and chain_operator(among := parts[0].args[2]) == "∈"
        and nodes(among, "Script")
    ):
        return Mapped(parts[0].args[0], {str(among.args[0]): family_of(scope, among.args[2])})
    if name == "Braces" and len(parts) == 1 and nodes(node, "Chain"):
        return _written(scope, parts[0])
    if name == "Braces" and not nodes(node, "Chain", "Mark"):
        return fa.Table(elements(scope, node))
    if chain_operator(node) == "∪":
        return Combined("union", [family_of(scope, part) for part in parts[::2]])
    if name == "Terms" and all(nodes(part, "Script") for part in parts):
        return Combined("sum", [family_of(scope, part) for part in parts])
    if name == "Call" and mark_name(parts[0]) == "conv":
        return Combined("hull", [family_of(scope, parts[1])])
    if name == "Call" and mark_name(parts[0]) == "loss":
        return Mapped(cost_formula(world), {"f": family_of(scope, parts[1])})
    inner = {f"f_{k}": part for k, part in enumerate(parts) if nodes(part, "Script")}
    if not inner and world.problem.ask == "falsify" and not nodes(node, "Chain", "Braces"):
        return fa.Formula(node)  # one function
    if not inner or chain_operator(node) or name == "Braces":
        raise Unknown("a class cannot be read")
    formula = node.func(*(sp.Symbol(f"f_{k}") if f"f_{k}" in inner else part for k, part in enumerate(parts)))
    return Mapped(formula, {key: family_of(scope, part) for key, part in inner.items()})


def _named(scope: Scope, node: sp.Basic) -> fa.Family:
    world, problem, name = scope.world, scope.world.problem, str(mark_name(node))
    if node in scope.definitions:
        return family_of(scope, scope.definitions[node].right)
    whole = str(mark_name(world.memory.get("wholes", {}).get(node, node)))
    if re.fullmatch(r"H[1-9][0-9]*", whole) and (part := re.fullmatch(rf"{whole}([1-9][0-9]*)", name)):
        # H12 is the second part of H1.
        number = 1 if problem.ask == "erm" else int(whole[1:])
        for declared in problem.classes[number - 1 : number]:
            for leaf in list(declared._leaves())[int(part[1]) - 1 : int(part[1])]:
                return declared_family(world, leaf)
        raise Wrong(f"the problem has no class {name}")
    if name in ("F", "H") or (problem.ask == "erm" and name[0] == "H"):
        return declared_family(world)
    if name == "L" and problem.distribution:  # the labelings of any sample, by the classifiers inside
        own = declared_family(world, problem.leaves[0] if len(problem.leaves) == 1 else None)
        is_absolute = problem.data.get("convention", "standard") != "standard"
        return Combined("union", [own, Mapped(nt.Product(-1, F), {"f": own})]) if is_absolute else own
    numbered = re.fullmatch(r"([FH])([1-9][0-9]*)", name)
    if numbered and (numbered[1] == "H") == ("classes" in problem.data):
        listed = problem.classes if numbered[1] == "H" else problem.leaves
        if int(numbered[2]) <= len(listed):
            return declared_family(world, listed[int(numbered[2]) - 1])
    raise Unknown(f"the class {name} is described only in words")


def _written(scope: Scope, inside: sp.Basic) -> fa.Formula:
    """Read a class that is written as {x ↦ formula : conditions}."""
    function, conditions = inside, []
    if chain_operator(inside) == ":":
        function, conditions = inside.args[0], list(items(inside.args[2]))
    is_abridged = "…" in map(mark_name, nodes(inside, "Mark")) and not nodes(inside, "Braces")
    if chain_operator(function) != "↦" or is_abridged:
        raise Unknown("a class cannot be read")
    inputs, formula = tuple(each.name for each in nodes(function.args[0], "Symbol")), function.args[2]
    inputs = tuple(name for name in inputs if name != "y") or inputs
    coordinates = (each for each in nodes(formula, "Indexed") if each.base.name in inputs)
    formula = formula.xreplace(
        {each: sp.Symbol(f"{each.base.name}{each.indices[0]}") for each in coordinates}
    )
    known = {*scope.world.values, *scope.definitions, *inputs, "y", "j"}
    used = {
        name.removesuffix("_j") for name in names_in(inside) - known if coordinate(name)[0] not in inputs
    } - known
    names = sorted(name for name in used if not coordinate(name)[1] or coordinate(name)[0] not in used)
    return fa.Formula(
        as_prediction(formula),
        tuple(conditions),
        sizes_of(scope.bound({"x": ar.stack([ar.ONE] * scope.world.dimension)}), names, inside),
        inputs,
    )


def sizes_of(scope: Scope, names: list[str], context: sp.Basic) -> dict[str, int]:
    """The number of coordinates of each parameter, from how it is declared and used."""
    return {name: _size(scope, name, context) for name in names}


def _size(scope: Scope, name: str, context: sp.Basic) -> int:
    for chain in nodes(context, "Chain"):
        if chain_operator(chain) == "∈" and name in [
            str(each) for each in items(chain.args[0]) if each.is_Symbol
        ]:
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
            family = declared_family(scope.world, leaf)
            assert isinstance(family, fa.Formula)
            return family.sizes[name.rstrip("'")]
    return highest or 1
