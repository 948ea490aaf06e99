"""Inspect the structure of notation without evaluating it."""

from collections.abc import Iterator, Sequence
from types import MappingProxyType

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import relation_mark
from symbound.derivation.saved_names import NODE_NAMES
from symbound.model.declaration import coordinate_of

X, Y, N, F, C, UNDEFINED = sp.symbols("x y n f C undefined")
CLASS, DATA = nt.Script("F"), nt.Script("D")
_ERROR = nt.Terms(F, nt.Product(-1, Y))
# Costs of which something more is known than their values.
ZERO_ONE = nt.Call(nt.Mark("indicator"), nt.Chain(F, "≠", Y))
SQUARED, ABSOLUTE = nt.Power(_ERROR, 2), nt.Bars(_ERROR)
SIGNS_OF = MappingProxyType({"<": (-1,), "≤": (-1, 0), "=": (0,), "≠": (-1, 1), "≥": (0, 1), ">": (1,)})
_BRACKET_MARKS = {"[": "≥", "(": ">", "]": "≤", ")": "<"}


def kind(node: sp.Basic) -> str:
    """Return the node's name in the saved format, or else the name of its sympy class."""
    return NODE_NAMES.get(type(node)) or type(node).__name__


def mark_name(node: sp.Basic) -> str | None:
    """Return the key of a `Mark` or the name of a function class, and None for any other node."""
    return node.args[0].name if kind(node) in ("Mark", "Script") else None


def chain_operator(node: sp.Basic) -> str | None:
    """Return the first operator of a `Chain`, such as "∈" or "≤", and None for any other node."""
    return node.args[1].name if kind(node) == "Chain" else None


def items(node: sp.Basic) -> Iterator[sp.Basic]:
    """Yield the entries of a listing, however it is nested."""
    if kind(node) == "Listing" or (kind(node) == "Row" and len(node.args) == 1):
        for part in node.args:
            yield from items(part)
    else:
        yield node


def nodes(node: sp.Basic, *kinds: str) -> list[sp.Basic]:
    """Return all the subexpressions of these kinds."""
    found, walk = [], sp.preorder_traversal(node)
    for part in walk:
        if (name := kind(part)) in kinds:
            found.append(part)
        if name == "ComplexRootOf":  # the x of its polynomial is not the problem's
            walk.skip()
    return found


def names_in(node: sp.Basic) -> set[str]:
    return {part.name for part in nodes(node, "Symbol")}


def coordinate(name: str) -> tuple[str, int]:
    """Split a name into its vector and its index, as w2' into ("w'", 2)."""
    bare = name.rstrip("'")
    stem, index = coordinate_of(bare)
    return stem + name[len(bare) :], index


def head(node: sp.Basic) -> object:
    """Return the key under which a function is looked up."""
    return node.name if node.is_Symbol else mark_name(node) or str(node)


def parameters_of(left: sp.Basic) -> list[sp.Basic]:
    """Return the arguments or indices on the left of an equation that defines a function or a sequence."""
    given = left.indices if kind(left) == "Indexed" else left.args[1:]
    return [part for each in given for part in (each.args[::2] if chain_operator(each) == "‖" else [each])]


def comparisons(node: sp.Basic) -> list[tuple[sp.Basic, str, sp.Basic]]:
    """Return (left, operator, right) for each comparison in a relation or a chain. Empty for other nodes."""
    if node.is_Relational:
        return [(node.lhs, relation_mark(node.rel_op), node.rhs)]
    if chain_operator(node) in SIGNS_OF and all(mark.name in SIGNS_OF for mark in node.args[1::2]):
        return [(a, mark.name, b) for a, mark, b in zip(node.args[::2], node.args[1::2], node.args[2::2])]
    return []


def span_limits(span: sp.Basic) -> list[tuple[str, sp.Basic]]:
    """Return how a member of an interval compares with each end: [0, 1) gives ("≥", 0) and ("<", 1)."""
    return [(_BRACKET_MARKS[bracket], end) for bracket, end in zip(span.args[2].name, span.args)]


def is_condition(node: sp.Basic) -> bool:
    return bool(chain_operator(node) or comparisons(node)) or kind(node) in ("And", "Or", "Not")


def as_prediction(formula: sp.Basic, outputs: Sequence[sp.Expr] = ()) -> sp.Basic:
    """Rewrite a condition or a sign as a choice between two outputs. Other formulas stay as they are."""
    low, high = outputs or (-1, 1)
    inside = formula.args[0] if kind(formula) == "Row" and len(formula.args) == 1 else formula
    if chain_operator(inside) or (kind(inside) == "Call" and mark_name(inside.args[0]) == "not"):
        return nt.Cases(high, inside, low)
    if kind(formula) == "Call" and mark_name(formula.args[0]) == "sign":
        return nt.Cases(high, nt.Chain(formula.args[1], "≥", 0), low)
    return formula
