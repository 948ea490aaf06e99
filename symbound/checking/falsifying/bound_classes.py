"""Turn a class expression over bound classes into a FunctionClass, which symbound's questions can take."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import sympy as sp

from symbound.checking.falsifying.calculator import Calculator
from symbound.checking.falsifying.claim_syntax import is_function_name, is_point_name
from symbound.checking.falsifying.class_expressions import (
    OPERATIONS,
    ClassVariable,
    Mapped,
    class_names,
    composed_members,
    written_set,
)
from symbound.checking.falsifying.listed_quantities import Rows
from symbound.derivation import notation as nt
from symbound.language.parser import parse_formula
from symbound.model.class_tree import FunctionClass, Hull, Scale, Sum, Union, hole
from symbound.model.fixed_constants import substituted, with_constants
from symbound.model.function_classes import FiniteClass, HypothesisClass


def is_classifier(hypotheses: FunctionClass) -> bool:
    return isinstance(hypotheses, HypothesisClass) and (
        hypotheses._declaration.is_condition or hypotheses._declaration.formula.text == "sign"
    )


class NotDeclarable(Exception):
    """The expression uses an operation that no FunctionClass can express."""


@dataclass
class ClassBuilder:
    """Builds the FunctionClass of a class expression.

    `bound` holds the classes that have formulas. Every other part becomes a finite class, listed by `rows`.
    """

    bound: Mapping[str, FunctionClass]
    scope: Mapping[str, sp.Expr]
    rows: Callable[[FunctionClass], Rows]
    names: list[tuple[FunctionClass, sp.Expr]] = field(default_factory=list)  # how each part is written

    def declare(self, term: FunctionClass) -> FunctionClass:
        declared = self._declared(term)
        self.names.append((declared, written_set(term, hulls=False)))
        return declared

    def _declared(self, term: FunctionClass) -> FunctionClass:
        if self.bound.keys().isdisjoint(class_names(term)):
            return FiniteClass(self.rows(term))
        if isinstance(term, ClassVariable):
            return with_constants(self.bound[term.node.text], self.scope)
        if isinstance(term, Union | Hull):
            return term.of(*map(self.declare, term._parts))
        assert isinstance(term, Mapped)
        if not term.is_linear or (term.node.kind == "multiply" and len(term._parts) > 1):
            return self._composed(term)
        parts = tuple(map(self.declare, term._parts))
        holes = list(map(hole, range(len(parts))))
        if term.node.kind != "add":
            factor = Calculator({**self.scope, holes[0]: sp.S.One})(term.formula)
            return Scale.of(*parts, argument=factor)
        shift = Calculator({**self.scope, **dict.fromkeys(holes, sp.S.Zero)})(term.formula)
        if shift == 0:
            return Sum.of(*parts)
        constant = FiniteClass([[shift] * int(self.scope["n"])])
        self.names.append((constant, nt.Braces(shift)))
        return Sum.of(*parts, constant)

    def _composed(self, term: Mapped) -> FunctionClass:
        member = sp.Symbol("f")
        if any(map(is_function_name, term.node.names())) or len(composed_members(term.node)) > 1:
            raise NotDeclarable
        if term.node.text == "compose":
            inner, source, name = self.declare(term._parts[0]), term.node.children[0].place.text, "f"
        elif len(class_names(term)) == 1 and not term.node.has(*OPERATIONS):
            (name,) = class_names(term)
            inner, source = with_constants(self.bound[name], self.scope), term.node.place.text
        else:
            raise NotDeclarable
        outer = parse_formula(substituted(source, {**self.scope, name: member}))
        inputs = {leaf._declaration.inputs for leaf in inner._leaves() if isinstance(leaf, HypothesisClass)}
        if inputs != {("x",)} and any(map(is_point_name, outer.names().keys() - {"y"})):
            raise NotDeclarable  # x would mean something else in that class
        return inner._composed(outer)
