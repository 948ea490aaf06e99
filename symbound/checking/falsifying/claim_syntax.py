"""Helpers that edit and check the syntax trees of claims and premises."""

from collections.abc import Callable
from dataclasses import replace

from symbound.derivation.claim_notation import is_fixed_function
from symbound.language.numbers import from_decimal
from symbound.language.syntax import CONDITIONS, Node
from symbound.model.declaration import check_calls, coordinate_of
from symbound.numerics.functions import VECTOR_FUNCTIONS

A_SET = "Expected a set: R, an interval such as [-1, 1], a list such as {0, 1} or {1..9}, or a class."


def is_coordinate(name: str) -> bool:
    """Whether the name is x, or a coordinate of x."""
    return coordinate_of(name)[0] == "x"


def is_function_name(name: str) -> bool:
    """Whether `with_function_names` made this name."""
    return name.endswith("(x)")


def is_point_name(name: str) -> bool:
    """Whether the name has a value at each point: x, a coordinate, the label y, or a fixed function."""
    return name == "y" or is_coordinate(name) or is_function_name(name)


def with_function_names(node: Node) -> Node:
    """Turn each fixed function, such as u(x), into a name with that spelling. It then behaves as y does."""
    return with_holes(node, lambda part: f"{part.text}(x)" if is_fixed_function(part) else None)


def with_calls(node: Node) -> Node:
    """Undo `with_function_names`."""

    def restored(part: Node) -> Node:
        if part.kind != "name" or not is_function_name(part.text):
            return part
        return Node("call", part.place, (replace(part, text="x"),), part.text.removesuffix("(x)"))

    return node.rewritten(restored)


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
