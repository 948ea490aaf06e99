"""The syntax that claims and premises add to the declaration language, and helpers that edit and check it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from symbound.language.formula_grammar import Parser
from symbound.language.numbers import from_decimal
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.tokens import tokenize
from symbound.model.declaration import check_calls, coordinate_of
from symbound.numerics.functions import VECTOR_FUNCTIONS

A_SET = "Expected a set: R, an interval such as [-1, 1], a list such as {0, 1} or {1..9}, or a class."


class _PremiseParser(Parser):
    """A parser that also reads `f in F`, `subset(F, G)` and `symmetric(F)`.

    The class becomes a node of kind "members".
    """

    def comparison(self) -> Node:
        node = super().comparison()
        if node.kind != "call" or node.text not in ("subset", "symmetric"):
            return node
        if len(node.children) != (2 if node.text == "subset" else 1):
            raise node.place.error("Write subset(F, G), or symmetric(F).")
        inner, outer = node.children[0], node.children[-1]
        inner = inner if node.text == "subset" else Node("negate", node.place, (inner,))
        return Node("member", node.place, (inner, Node("members", outer.place, (outer,))), node.text)

    def base_domain(self) -> Node:
        if self.next.kind != "name" or self.next.text == "R":
            return super().base_domain()
        members = self.sum()
        return Node("members", members.place, (members,))


def parse_premises(source: str) -> list[Node]:
    """Parse premises into single conditions: `a, b > 0` and `a > 0 and b > 0` each give two."""
    clauses = _PremiseParser(tokenize(source)).clauses()
    return [part for clause in clauses for part in conjuncts(clause)]


def conjuncts(clause: Node) -> Iterator[Node]:
    """Yield the single conditions that a clause joins by `and` or by a list of subjects."""
    if clause.kind == "and":
        for part in clause.children:
            yield from conjuncts(part)
    elif clause.kind in CONDITIONS and clause.children[0].kind == "tuple" and clause.children[0].text:
        for subject in clause.children[0].children:
            yield replace(clause, children=(subject, *clause.children[1:]))
    else:
        yield clause


def is_point_name(name: str) -> bool:
    """Whether the name is x, a coordinate of x, or the label y."""
    return name == "y" or coordinate_of(name)[0] == "x"


def with_holes(node: Node, name_of: Callable[[Node], str | None]) -> Node:
    """Replace each outermost subtree for which `name_of` returns a name by that name."""
    if (name := name_of(node)) is not None:
        return Node("name", node.place, (), name)
    return replace(node, children=tuple(with_holes(child, name_of) for child in node.children))


def check_number(node: Node) -> None:
    """Refuse what `Calculator` cannot take."""
    if node.kind in CONDITIONS:
        raise node.place.error("A condition cannot be used as a number here. Write indicator(...).")
    if node.kind == "number":
        from_decimal(node.text)
    if node.kind == "tuple" or (node.kind == "call" and node.text in VECTOR_FUNCTIONS):
        raise node.place.error(
            "A number is needed here. For the longest vector of predictions, write maxnorm(F, 2). "
            "For the points, write max(norm(x, 2)) or sum(norm(x, 2)^2)."
        )
    if node.kind == "call":
        check_calls([replace(node, children=())])
        if node.text not in ("max", "min") and len(node.children) != 1:
            raise node.place.error(f"{node.text} takes 1 argument.")
    check = check_condition if node.kind == "call" and node.text == "indicator" else check_number
    for child in node.children:
        check(child)


def check_condition(node: Node) -> None:
    """Refuse what `Calculator.truth` cannot take."""
    if node.kind not in CONDITIONS:
        raise node.place.error("Expected a comparison here, such as 'R(F) <= 1'.")
    operands = node.children
    if node.kind == "member":
        subject, domain = operands
        if domain.kind not in ("reals", "interval", "set", "integers"):
            raise domain.place.error(A_SET)
        operands = (subject, *domain.children)
    check = check_number if node.kind in ("compare", "member") else check_condition
    for operand in operands:
        check(operand)
