"""Whether two expressions are the same by algebra alone."""

import sympy as sp

from symbound.checking.verifying.scope import kind, nodes

_ALGEBRA = ("Terms", "Product", "Over", "Power", "Root", "Log", "Exp", "Decimal", "Bars")
_ALGEBRA_NODES = 300


def is_identity(left: sp.Basic, right: sp.Basic) -> bool:
    """Whether the two expand to the same, with all that is not arithmetic taken as an unknown."""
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
