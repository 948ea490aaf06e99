"""Read a class expression, such as `union(F, 2*G)`, as a class tree.

Its nodes are `ClassVariable`, `SingleFunction`, `Mapped`, `Union` and `Hull`. Each use of a class picks a
member of its own.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import sympy as sp

from symbound.checking.falsifying.claim_syntax import check_number, is_point_name, with_calls, with_holes
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import MEMBERS, ClaimWriter, bound_members, class_symbol
from symbound.language.syntax import CONDITIONS, Node
from symbound.model.class_tree import Combination, FunctionClass, Hull, Pointwise, Union, hole
from symbound.model.constants import Constants
from symbound.model.declaration import check_calls

OPERATIONS = ("union", "hull", "conv", "compose")


class _Leaf(FunctionClass):
    _constants = Constants()

    def __init__(self, node: Node) -> None:
        self.node = node

    def _as_data(self) -> dict[str, Any]:
        return {"class": self.node.place.text}


class ClassVariable(_Leaf):
    """The name of a class that is drawn or bound."""


class SingleFunction(_Leaf):
    """The class of one function: a formula in the point, the label and constants."""


class Mapped(Pointwise):
    """A class made by applying any formula to its parts' members. `node` is the expression as typed."""

    def __init__(self, node: Node, formula: Node, parts: Sequence[FunctionClass]) -> None:
        super().__init__(*parts)
        self.node, self.formula = node, formula

    @property
    def is_linear(self) -> bool:
        """Whether this is a sum of classes, or one class times fixed functions and constants."""
        if self.node.kind != "multiply":
            return self.node.kind in ("add", "negate")
        moving = [hole(k) for k, part in enumerate(self._parts) if not isinstance(part, SingleFunction)]
        return len(moving) == 1 and any(factor.text in moving for factor in self.formula.children)

    def written(self, names: Sequence[sp.Expr]) -> sp.Expr:
        if self.node.text != "compose":
            return super().written(names)
        members = [sp.Symbol(letter) for letter in composed_members(self.node)]
        function = super().written([*members, *names[len(members) :]])
        ranges = [nt.Chain(member, "∈", name) for member, name in zip(members, names)]
        return nt.Braces(nt.Chain(function, ":", nt.Listing(*ranges) if ranges[1:] else ranges[0]))

    def __repr__(self) -> str:
        return f"<{self.node.place.text}>"


def variable_name(term: FunctionClass) -> str:
    """Return the name of a class variable, and "" for any other expression."""
    return term.node.text if isinstance(term, ClassVariable) else ""


def class_names(term: FunctionClass) -> list[str]:
    """Return the names of the class variables, one for each use."""
    return list(filter(None, map(variable_name, term._leaves())))


def has_hull(term: FunctionClass) -> bool:
    return any(isinstance(part, Hull) for part in term._walk())


def written_term(term: FunctionClass, hulls: bool = True) -> sp.Expr:
    """Return a class expression in notation. Unless `hulls`, a hull is shown as the class that spans it."""
    if isinstance(term, _Leaf):
        if isinstance(term, ClassVariable):
            return class_symbol(term.node.text)
        return ClaimWriter((), is_indexed=False)(with_calls(term.node))
    assert isinstance(term, Combination)
    if isinstance(term, Union):
        sets = (written_set(part, hulls) for part in term._parts)
        return term.written([nt.Row(form) if isinstance(form, nt.Terms) else form for form in sets])
    parts = [written_term(part, hulls) for part in term._parts]
    return parts[0] if isinstance(term, Hull) and not hulls else term.written(parts)


def written_set(term: FunctionClass, hulls: bool = True) -> sp.Expr:
    """Like `written_term`, but put a single function in braces."""
    form = written_term(term, hulls)
    return nt.Braces(form) if isinstance(term, SingleFunction) else form


def read_term(node: Node, classes: Collection[str]) -> FunctionClass:
    """Return the class tree of an expression. `classes` are the names that stand for classes."""
    if not _is_class(node, classes):
        check_calls([node])
        if node.kind in CONDITIONS:
            check_number(node)
        return SingleFunction(node)
    if node.kind == "name":
        return ClassVariable(node)
    operation = node.text if node.kind == "call" else ""
    if operation not in ("union", "hull", "conv"):
        return _read_map(node, classes)
    if operation != "union" and len(node.children) > 1:
        raise node.place.error(f"{operation} takes one class. Write {operation}(union(F, G)).")
    return (Union if operation == "union" else Hull)(*(read_term(child, classes) for child in node.children))


def _is_class(node: Node, classes: Collection[str]) -> bool:
    return any(
        part.text in (classes if part.kind == "name" else OPERATIONS)
        for part in node.walk()
        if part.kind in ("name", "call")
    )


def _read_map(node: Node, classes: Collection[str]) -> Mapped:
    members = composed_members(node)
    is_composed = node.operation == "compose"
    if is_composed and (
        not 1 <= len(node.children) - 1 <= len(MEMBERS)
        or not node.children[0].names().keys() >= set(members)
        or _is_class(node.children[0], classes)
    ):
        raise node.place.error(
            "Write a formula in f, and then a class, as in compose(f - tanh(f), F). "
            "For two classes, write compose(f*g - f, F, G)."
        )
    parts = [read_term(child, classes) for child in node.children[1:]] if is_composed else []

    def name_of(part: Node) -> str | None:
        if not part.names().keys().isdisjoint(members):
            return hole(members.index(part.text)) if part.kind == "name" else None
        is_fixed = not _is_class(part, classes) and not any(map(is_point_name, part.names()))
        if part is node or is_fixed or part.kind in ("invert", "interval", "set", "integers", *CONDITIONS):
            return None
        parts.append(read_term(part, classes))
        return hole(len(parts) - 1)

    formula = with_holes(node.children[0] if is_composed else node, name_of)
    check_number(formula)
    term = Mapped(node, formula, parts)
    if has_hull(term) and not term.is_linear:
        raise node.place.error(
            "A hull has infinitely many members, so it can only be added, scaled or joined in a union. "
            "Take the hull last."
        )
    return term


def composed_members(node: Node) -> list[str]:
    """The names that a call of `compose` gives to the members of its classes."""
    return list(MEMBERS[: len(node.children) - 1]) if node.operation == "compose" else []


def free_names(node: Node) -> Iterator[str]:
    """The names in a tree, without bound members and without the sigma of `Esigma`."""
    if node.kind == "name":
        yield node.text
    members = bound_members(node)
    bound = {*members, *composed_members(node), *(["sigma"] if node.operation == "Esigma" else [])}
    yield from (name for first in node.children[:1] for name in free_names(first) if name not in bound)
    for child in members.values() or node.children[1:]:
        yield from free_names(child)
