"""The numbers that a claim takes from classes and points: R(F), size(F), E(sup(mean(f), f in F))."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType

import sympy as sp

from symbound.checking.falsifying.claim_syntax import is_point_name, with_calls
from symbound.checking.falsifying.class_expressions import SingleFunction
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import ClaimWriter
from symbound.derivation.typed_notation import written
from symbound.language.syntax import Node
from symbound.model.class_tree import FunctionClass

CONVENTIONS = MappingProxyType({"R": "standard", "Rabs": "absolute", "Rbm": "bartlett-mendelson"})
OF_CLASSES = (*CONVENTIONS, "size", "VC", "maxnorm")
OVER_POINTS = ("max", "min", "sum", "mean", "prod")
RANDOM = ("E", "P", "Rn", "risk", "ghost", "growth")
# What a nested quantity can depend on, besides members. No user can type the last two.
SIGNS, SAMPLE, GHOST = "sigma", "#sample", "#ghost"
_BLANK = "#blank"


@dataclass(frozen=True, eq=False)
class Quantity:
    """One number that a claim computes from a class expression, such as R(F + G)."""

    function: str
    term: FunctionClass
    node: Node
    writer: ClaimWriter
    order: sp.Expr = sp.S.One  # the p of maxnorm
    needs = frozenset({SAMPLE})

    @property
    def argument(self) -> Node:
        """The class expression as it was typed."""
        return self.node.children[0]

    def written(self, members: sp.Expr | None = None) -> sp.Expr:
        """Return the quantity in notation. `members`, if given, is shown in place of the class."""
        if self.function in OVER_POINTS and isinstance(self.term, SingleFunction):
            # Here an inner sum(x) or max(x) is over the coordinates, so the writer gets only the names.
            uses = self.argument.names()
            names = {name: self.writer(with_calls(use)) for name, use in uses.items() if is_point_name(name)}
            return self._around(written(self.argument, names), self.writer)
        if members is None:
            return self.writer(with_calls(self.node))
        if self.function == "size":
            return nt.Bars(members)
        return self._around(members, ClaimWriter([_BLANK]))

    def _around(self, inner: sp.Expr, writer: ClaimWriter) -> sp.Expr:
        blank = Node("name", self.node.place, text=_BLANK)
        form = writer(replace(self.node, children=(blank, *self.node.children[1:])))
        return form.xreplace({sp.Symbol(_BLANK): inner})


@dataclass(frozen=True, eq=False)
class Nested:
    """A quantity with formulas inside it, in which the inner quantities have been replaced by names.

    `needs` holds the members on which it depends, and any of SIGNS, SAMPLE and GHOST.
    """

    function: str
    node: Node
    writer: ClaimWriter
    inner_writer: ClaimWriter  # for its formulas
    formulas: tuple[Node, ...]
    needs: frozenset[str]
    ranges: Mapping[str, FunctionClass] = field(default_factory=dict)  # of the members that it binds
    term: FunctionClass | None = None  # the class of erm, cover or growth

    @property
    def typed(self) -> Node:
        return with_calls(self.node)

    @property
    def is_over_points(self) -> bool:
        return self.function in (*OVER_POINTS, "risk") and not self.ranges

    def written(self) -> sp.Expr:
        return self.writer(self.typed)
