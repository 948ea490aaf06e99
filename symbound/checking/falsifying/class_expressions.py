"""Read a class expression, such as `union(F, 2*G)`, as a class tree.

Its nodes are `ClassVariable`, `SingleFunction`, `Mapped`, `Union` and `Hull`. Each use of a class picks a
member of its own.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import sympy as sp

from symbound.checking.falsifying.claim_syntax import check_number, is_point_name, with_holes
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import class_symbol
from symbound.derivation.typed_notation import written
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
        member = sp.Symbol("f")
        function = super().written([member, *names[1:]])
        return nt.Braces(nt.Chain(function, ":", nt.Chain(member, "∈", names[0])))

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
        return class_symbol(term.node.text) if isinstance(term, ClassVariable) else written(term.node)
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
    is_composed = node.kind == "call" and node.text == "compose"
    if is_composed and (
        len(node.children) != 2 or "f" not in node.children[0].names() or _is_class(node.children[0], classes)
    ):
        raise node.place.error("Write a formula in f, and then a class, as in compose(f - tanh(f), F).")
    parts = [read_term(node.children[1], classes)] if is_composed else []

    def name_of(part: Node) -> str | None:
        if is_composed and "f" in part.names():
            return hole(0) if part.kind == "name" else None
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


def free_names(node: Node) -> Iterator[str]:
    """The names in a tree, without the f of `compose`."""
    if node.kind == "name":
        yield node.text
    for index, child in enumerate(node.children):
        is_formula = node.kind == "call" and node.text == "compose" and index == 0
        yield from (name for name in free_names(child) if not (is_formula and name == "f"))
