"""The numbers that a claim takes from classes and points: R(F), size(F), max(norm(x, 2)) and the like."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

import sympy as sp

from symbound.checking.falsifying.claim_syntax import is_point_name, with_holes
from symbound.checking.falsifying.class_expressions import (
    OPERATIONS,
    SingleFunction,
    has_hull,
    read_term,
    written_set,
)
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.typed_notation import written
from symbound.errors import argument
from symbound.language.syntax import Node
from symbound.language.to_sympy import Reader
from symbound.model.class_tree import FunctionClass, hole
from symbound.model.declaration import coordinate_of
from symbound.model.setting import SIZE
from symbound.suprema.rewrites import FUNCTION

CONVENTIONS = MappingProxyType({"R": "standard", "Rabs": "absolute", "Rbm": "bartlett-mendelson"})
OF_CLASSES = (*CONVENTIONS, "size", "VC", "maxnorm")
OVER_POINTS = ("max", "min", "sum", "mean")


@dataclass(frozen=True, eq=False)
class Quantity:
    """One number that a claim computes from a class expression, such as R(F + G)."""

    function: str
    term: FunctionClass
    node: Node
    order: sp.Expr = sp.S.One  # the p of maxnorm

    @property
    def argument(self) -> Node:
        """The class expression as it was typed."""
        return self.node.children[0]

    def written(self, members: sp.Expr | None = None) -> sp.Expr:
        """Return the quantity in notation. `members`, if given, is shown in place of the class."""
        if self.function in OVER_POINTS and isinstance(self.term, SingleFunction):
            return self._over_points(_at_point(self.term.node))
        is_listed = members is not None
        if members is None:
            members = written_set(self.term)
        domain = nt.Chain(FUNCTION, "∈", members)
        match self.function:
            case "R":
                return nt.Complexity(members)
            case "Rabs" | "Rbm":
                mark = sp.Symbol("abs" if self.function == "Rabs" else "BM")
                return nt.Call(st.Sub(st.Hat(sp.Symbol("R")), mark), members)
            case "size":
                return nt.Bars(members if is_listed else nt.Restriction(members))
            case "VC":
                return nt.Call(nt.Mark("VC"), members)
            case "maxnorm":
                return nt.MaxOf(nt.Norm(nt.Call(FUNCTION, nt.Script("D")), self.order), domain)
        return st.Extremum(self.function, self._over_points(nt.Call(FUNCTION, INPUT[POINT])), domain)

    def _over_points(self, body: sp.Expr) -> sp.Expr:
        if self.function in ("max", "min"):
            return st.Extremum(self.function, body, POINT)
        total = nt.Total(body, POINT, SIZE)
        return total if self.function == "sum" else nt.Product(nt.Over(1, SIZE), total)


def _at_point(node: Node) -> sp.Expr:
    indices = {name: coordinate_of(name)[1] for name in node.names() if is_point_name(name)}
    return written(
        node,
        {name: INPUT[POINT, j] if j else INPUT[POINT] for name, j in indices.items()} | {"y": LABEL[POINT]},
    )


def _is_barred(node: Node) -> bool:
    return node.kind == "call" and node.place.text.startswith(("|", r"\lvert", r"\vert", r"\left"))


@dataclass
class Quantities:
    """The quantities of a claim, each under a placeholder name. Those that are written alike share a name."""

    classes: Collection[str]
    found: dict[str, Quantity] = field(default_factory=dict)

    def lift(self, node: Node, bars: bool = True) -> Node:
        """Replace each quantity in the tree by its placeholder name. With `bars`, |F| means the size of F."""
        return with_holes(node, lambda part: self._name(part, bars))

    def within(self, formula: Node) -> Mapping[str, Quantity]:
        """Return the quantities whose placeholder names occur in the formula."""
        return {name: self.found[name] for name in formula.names() if name in self.found}

    def written(self, formula: Node) -> sp.Expr:
        return written(formula, {name: each.written() for name, each in self.within(formula).items()})

    def _name(self, node: Node, bars: bool) -> str | None:
        if node.kind != "call":
            return None
        has_class = any(name in self.classes for name in node.names())
        is_moving = has_class or any(map(is_point_name, node.names()))
        is_direct = not any(part.kind == "call" and part.text in OF_CLASSES for part in node.walk())
        function = node.text
        if _is_barred(node) and has_class and is_direct and not _reduces(node.children[0]):
            if not bars:
                raise node.place.error(
                    "In a premise, write size(...) for the number of members, or abs(...) for their values."
                )
            function = "size"
        elif function not in OF_CLASSES and not (
            function in OVER_POINTS and len(node.children) == 1 and is_moving
        ):
            return None
        quantity = self._read(function, node)
        form = quantity.written()
        known = next((name for name, other in self.found.items() if other.written() == form), None)
        name = known or hole(len(self.found))
        self.found.setdefault(name, quantity)
        return name

    def _read(self, function: str, node: Node) -> Quantity:
        operand, *rest = node.children
        if len(rest) > (1 if function == "maxnorm" else 0):
            raise node.place.error(f"{function} takes one class. To join two, write union(F, G) or F + G.")
        for part in operand.walk():
            if part.kind == "call" and (part.text in OF_CLASSES or _reduces_class(part, self.classes)):
                raise part.place.error(
                    "A quantity cannot stand inside a class. Name it in a premise, as in ",
                    argument("premises", "'r = maxnorm(G, 2)'"),
                    ", and use that name.",
                )
        term = read_term(operand, self.classes)
        if has_hull(term) and function in ("size", "VC"):
            raise node.place.error("A hull has infinitely many members. Leave the hull out here.")
        if function in ("sum", "mean") and not isinstance(term, SingleFunction):
            raise node.place.error(
                f"{function} takes a formula in the point. For a class, use maxnorm(F, 1)."
            )
        return Quantity(function, term, node, _order(rest[0]) if rest else sp.Integer(2))


def _reduces(node: Node) -> bool:
    return any(part.text in OVER_POINTS and len(part.children) == 1 for part in node.walk())


def _reduces_class(call: Node, classes: Collection[str]) -> bool:
    is_moving = any(part.text in classes or part.text in OPERATIONS for part in call.walk())
    return call.text in OVER_POINTS and len(call.children) == 1 and is_moving


def _order(node: Node) -> sp.Expr:
    order = None if node.names().keys() - {"inf"} else Reader({}).extended(node)
    if order is None or not (order is sp.oo or (order.is_Rational and order >= 1)):
        raise node.place.error("The p of maxnorm must be a number from 1 on, or inf.")
    return order
