"""Class expressions, such as `union(F, 2*G)`. Each use of a class picks a member of its own."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import sympy as sp

from symbound.checking.falsifying.grammar import check_number, is_point_name, with_holes
from symbound.derivation import notation as nt
from symbound.language.syntax import CONDITIONS, Node
from symbound.model.class_tree import hole
from symbound.model.declaration import check_calls
from symbound.model.written import written

OPERATIONS = ("union", "hull", "conv", "compose")


def class_symbol(name: str) -> sp.Expr:
    return nt.Script(name) if re.fullmatch("[A-Z][0-9]*", name) else sp.Symbol(name)


@dataclass(frozen=True, eq=False)
class Term:
    """A class, by its `kind`.

    named      a class that is drawn or bound
    single     one function: a formula in the point, the label and constants
    union      of the parts
    hull       of the one part
    map        `formula`, point by point, with a member of each part in that part's hole
    """

    kind: str
    node: Node
    parts: tuple["Term", ...] = ()
    formula: Node | None = None

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def class_names(self) -> list[str]:
        """One for each use."""
        return [term.node.text for term in self.walk() if term.kind == "named"]

    @property
    def has_hull(self) -> bool:
        return any(term.kind == "hull" for term in self.walk())

    @property
    def is_linear(self) -> bool:
        """Whether this is a sum of classes, or one class times things that are fixed."""
        if self.node.kind != "multiply":
            return self.node.kind in ("add", "negate")
        moving = [part.node for part in self.parts if part.kind != "single"]
        return len(moving) == 1 and moving[0] in self.node.children

    def written(self, hulls: bool = True) -> sp.Expr:
        parts = [part.written(hulls) for part in self.parts]
        if self.kind == "named":
            return class_symbol(self.node.text)
        if self.kind == "single":
            return written(self.node)
        if self.kind == "union":
            sets = [nt.Braces(form) if p.kind == "single" else form for p, form in zip(self.parts, parts)]
            return nt.joined("∪", [nt.Row(form) if isinstance(form, nt.Terms) else form for form in sets])
        if self.kind == "hull":
            return nt.Call(nt.Mark("conv"), parts[0]) if hulls else parts[0]
        assert self.formula is not None
        holes = {hole(index): part for index, part in enumerate(parts)}
        if self.node.text != "compose":
            return written(self.formula, holes)
        member = sp.Symbol("f")
        function = written(self.formula, holes | {hole(0): member})
        return nt.Braces(nt.Chain(function, ":", nt.Chain(member, "∈", parts[0])))


def read_term(node: Node, classes: Collection[str]) -> Term:
    if not _is_class(node, classes):
        check_calls([node])
        if node.kind in CONDITIONS:
            check_number(node)
        return Term("single", node)
    if node.kind == "name":
        return Term("named", node)
    operation = node.text if node.kind == "call" else ""
    if operation not in ("union", "hull", "conv"):
        return _read_map(node, classes)
    if operation != "union" and len(node.children) > 1:
        raise node.place.error(f"{operation} takes one class. Write {operation}(union(F, G)).")
    parts = tuple(read_term(child, classes) for child in node.children)
    return Term("union" if operation == "union" else "hull", node, parts)


def _is_class(node: Node, classes: Collection[str]) -> bool:
    return any(
        part.text in (classes if part.kind == "name" else OPERATIONS)
        for part in node.walk()
        if part.kind in ("name", "call")
    )


def _read_map(node: Node, classes: Collection[str]) -> Term:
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
    term = Term("map", node, tuple(parts), formula)
    if term.has_hull and not term.is_linear:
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
