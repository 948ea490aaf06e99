"""Symbolic tests that hold for all values of the names: identities, and the degree in the parameters."""

from collections.abc import Callable, Mapping

import sympy as sp

from symbound.checking.verifying.evaluation.node_inspection import kind, mark_name, nodes
from symbound.derivation.steps import Equation

_ALGEBRA = ("Terms", "Product", "Over", "Power", "Root", "Log", "Exp", "Decimal", "Bars")
_ALGEBRA_NODES = 300


def is_identity(left: sp.Basic, right: sp.Basic) -> bool:
    """Whether the two expand to the same expression, treating all that is not arithmetic as an unknown."""
    unknowns: dict[sp.Basic, sp.Dummy] = {}

    def lowered(node: sp.Basic) -> sp.Basic:
        if kind(node) == "Shown":
            return lowered(node.args[0] if nodes(node.args[0], "Mark") == [] else node.args[1])
        if kind(node) == "Row" and len(node.args) == 1:
            return lowered(node.args[0])
        if kind(node) in ("Power", "Pow") and not (node.args[1].is_Rational and abs(node.args[1]) <= 3):
            return unknowns.setdefault(node, sp.Dummy())
        if kind(node) in _ALGEBRA:
            return node.meaning(*map(lowered, node.args))
        if kind(node) in ("Add", "Mul", "Pow", "log", "exp", "Abs"):
            return node.func(*map(lowered, node.args))
        return node if node.is_Atom and not node.is_Float else unknowns.setdefault(node, sp.Dummy())

    both = sp.Tuple(left, right)
    if nodes(both, "Within") or sum(1 for _ in sp.preorder_traversal(both)) > _ALGEBRA_NODES:
        return False
    if any(abs(k.p) + k.q > 10**30 for k in both.atoms(sp.Rational)) or len(nodes(both, "Power", "Pow")) > 30:
        return False
    return bool(sp.expand(lowered(left) - lowered(right)) == 0)


def degree(definitions: Mapping[str, Equation], node: sp.Basic, moves: Callable[[sp.Basic], bool]) -> int:
    """Return 0 if the node is constant in the variables that `moves` selects, 1 if affine, and else more.

    A name in `definitions` stands for the right side of its equation.
    """
    name = kind(node)
    if moves(node):
        return 1
    if node.is_Symbol and node.name in definitions:
        return degree(definitions, definitions[node.name].right, moves)
    parts = [degree(definitions, part, moves) for part in node.args]
    if not any(parts):
        return 0
    if name in ("Product", "Mul", "Inner"):
        return sum(parts)
    is_linear = name in ("Terms", "Add", "Row", "Listing", "Total", "Sum", "Shown", "Indexed", "IndexedBase")
    if (
        is_linear
        or (name == "Over" and not parts[1])
        or (name == "Call" and mark_name(node.args[0]) == "sum")
    ):
        return max(parts)
    return 2
