"""Build formulas as syntax trees. sympy computes as it builds, so it must never see a student's 9^9^9.

Such a tree records no position in a text, so equal formulas are equal trees. It has these further kinds:

kind        value                                text         children
number      an fmpq                              .            none
decimal     an fmpq, and half its last place     .            none
constant    a sympy constant                     .            none
infinity    .                                    .            none
entry       .                                    x or sigma   the indices

A comparison has 0 on its right.
"""

from collections.abc import Iterable
from typing import Any

from flint import fmpq

from symbound.language.syntax import Node
from symbound.language.tokens import Place
from symbound.numerics.fold import ALLOWED_SIGNS

_NOWHERE = Place("", 0, 0)
_KINDS = ("add", "multiply", "power", "and", "or", "not")


def build(kind: str, children: Iterable[Node] = (), text: str = "", value: Any = None) -> Node:
    return Node(kind, _NOWHERE, tuple(children), text, value)


def apply(operation: str, *operands: Node | int | fmpq) -> Node:
    """Build a tree for an operator or a function. A comparison takes one operand, and compares it with 0."""
    children = [each if isinstance(each, Node) else number(each) for each in operands]
    if operation in ALLOWED_SIGNS:
        return build("compare", [*children, number(0)], operation)
    return build(operation, children) if operation in _KINDS else build("call", children, operation)


def number(value: int | fmpq) -> Node:
    return build("number", value=fmpq(value))


def name(text: str) -> Node:
    return build("name", text=text)


def minus(left: Node | int, right: Node | int | fmpq) -> Node:
    return apply("add", left, apply("multiply", -1, right))


def over(top: Node | int, bottom: Node | int) -> Node:
    return apply("multiply", top, apply("power", bottom, -1))


def root(radicand: Node | int) -> Node:
    return apply("power", radicand, fmpq(1, 2))
