"""Read a premise as a comparison of numbers, a condition at every point, or an inclusion of classes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import sympy as sp

from symbound.checking.falsifying.claim_syntax import A_SET, check_condition, is_function_name, is_point_name
from symbound.checking.falsifying.class_expressions import (
    Mapped,
    SingleFunction,
    has_hull,
    read_term,
    variable_name,
    written_term,
)
from symbound.checking.falsifying.quantity_reader import Quantities
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import QUANTITIES, bound_members, class_symbol
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.steps import Prose, say
from symbound.derivation.typed_notation import written
from symbound.language.syntax import Node
from symbound.model.class_tree import FunctionClass
from symbound.model.declaration import check_calls
from symbound.suprema.rewrites import FUNCTION


@dataclass(frozen=True, eq=False)
class Comparison:
    """A condition on constants, n and quantities."""

    formula: Node
    words: Prose


@dataclass(frozen=True, eq=False)
class Pointwise:
    """A condition that holds at every point. Its `subject` is x, y, a fixed function or a class."""

    formula: Node
    subject: str
    words: Prose


@dataclass(frozen=True, eq=False)
class Inclusion:
    """On the sample, each member of one class is a member of another."""

    formula: Node
    inner: FunctionClass
    outer: FunctionClass
    words: Prose

    @property
    def names(self) -> tuple[str, str]:
        """The names of the inner and the outer class, with "" for one that is more than a name."""
        return variable_name(self.inner), variable_name(self.outer)

    @property
    def is_symmetry(self) -> bool:
        """Whether this says that -F lies in F."""
        is_negated = isinstance(self.inner, Mapped) and self.inner.node.kind == "negate"
        return is_negated and written_term(self.inner._parts[0]) == written_term(self.outer)


Premise = Comparison | Pointwise | Inclusion


def read_premise(clause: Node, quantities: Quantities) -> Iterator[Premise]:
    """Yield the premises that one clause states. An equation between classes gives two inclusions."""
    classes = quantities.classes
    if clause.kind == "member" and clause.children[1].kind == "members":
        operands = (clause.children[0], *clause.children[1].children)
        inner, outer = (read_term(side, classes) for side in operands)
        if isinstance(outer, SingleFunction):
            raise outer.node.place.error(A_SET)
        _refuse_hulls(zip(operands, (inner, outer)))
        mark = "∈" if isinstance(inner, SingleFunction) else "⊆"
        relation = nt.Chain(written_term(inner), mark, written_term(outer))
        if clause.text == "symmetric":
            relation = nt.Chain(written_term(outer), "=", written_term(inner))
        yield Inclusion(clause, inner, outer, (relation,))
        return
    if clause.kind == "every":
        yield _for_every(clause, quantities)
        return
    # Beside the bare point, sum(x) and max(x) are about its coordinates, as in the support of a sample.
    has_function = any(name in classes or is_function_name(name) for name in clause.names())
    is_support = not has_function and _has_bare_point(clause)
    formula = clause if is_support else quantities.lift(clause, bars=False)
    subjects = [name for name in formula.names() if name in classes]
    sides = [[name for name in side.names() if name in classes] for side in formula.children]
    if formula.kind == "compare" and formula.text == "=" and all(sides):
        left, right = (read_term(side, classes) for side in formula.children)
        _refuse_hulls(zip(formula.children[::-1], (right, left)))
        yield Inclusion(formula, right, left, (nt.Chain(written_term(left), "=", written_term(right)),))
        yield Inclusion(formula, left, right, ())
    elif subjects or any(map(is_point_name, formula.names())):
        yield _pointwise(formula, subjects, quantities)
    else:
        check_condition(formula)
        yield Comparison(formula, (quantities.written(formula),))


def _for_every(clause: Node, quantities: Quantities) -> Premise:
    """Read `every`. Cases can be built to meet it if it is about the values of one class."""
    test = quantities.lift(clause)  # 1 where it holds
    (member, members), *others = bound_members(clause).items()
    (body,) = quantities.nested(test.text).formulas
    if others or members.text not in quantities.classes or quantities.within(body):
        formula = Node("compare", clause.place, (test, Node("number", clause.place, text="1")), "=")
        return Comparison(formula, say("{} at every point", quantities.written(test)))
    return _pointwise(body.renamed({member: members.text}), [members.text], quantities)


def _has_bare_point(node: Node) -> bool:
    if node.kind == "call" and node.text in ("max", "min", "sum", "mean") and len(node.children) == 1:
        return node.text != "mean" and node.children[0].text == "x"
    if node.kind == "call" and (node.text[0].isupper() or node.text in QUANTITIES):
        return False
    return is_point_name(node.text) if node.kind == "name" else any(map(_has_bare_point, node.children))


def _refuse_hulls(sides: Iterable[tuple[Node, FunctionClass]]) -> None:
    for node, term in sides:
        if has_hull(term):
            raise node.place.error("A hull has infinitely many members. Leave it out of this premise.")


def _pointwise(formula: Node, subjects: list[str], quantities: Quantities) -> Pointwise:
    if len(subjects) > 1:
        raise formula.place.error(
            "A premise about values takes one class at a time. To relate two, write subset(F, G)."
        )
    if quantities.within(formula):
        raise formula.place.error(
            "A premise about each point cannot hold a quantity. Name the quantity in a premise of its own."
        )
    check_calls([formula])
    if any(part.kind == "members" for part in formula.walk()):
        raise formula.place.error("A premise about the members of a class must be a clause of its own.")
    functions = sorted(filter(is_function_name, formula.names()))  # in the order in which they are drawn
    names = {name: written_term(SingleFunction(formula.names()[name])) for name in functions}
    if not subjects:
        subject = functions[-1] if functions else "y" if "y" in formula.names() else "x"
        return Pointwise(formula, subject, say("{} at every point", written(formula, names)))
    names = {name: form.xreplace({sp.Symbol("x"): INPUT[POINT]}) for name, form in names.items()}
    value = nt.Call(FUNCTION, INPUT[POINT])
    member = nt.Chain(FUNCTION, "∈", class_symbol(subjects[0]))
    words = say("{} at every point, for all {}", written(formula, names | {subjects[0]: value}), member)
    return Pointwise(formula, subjects[0], words)
