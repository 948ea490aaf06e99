"""Functions and costs that are applied to a class's predictions, which they call f."""

from types import MappingProxyType

from symbound.errors import InputError
from symbound.language.functions import FUNCTION_NAMES
from symbound.language.parser import parse_formula
from symbound.language.syntax import Node
from symbound.language.writing import as_text

COSTS = MappingProxyType(
    {
        "squared": "(f - y)^2",
        "absolute": "abs(f - y)",
        "hinge": "max(0, 1 - y*f)",
        "logistic": "log(1 + exp(-y*f))",
    }
)


def outer_function(function: object) -> Node:
    text = as_text(function, "The function").strip()
    outer = parse_formula(f"{text}(f)" if text in FUNCTION_NAMES else text)
    if outer.names().keys() - {"y", "pi"} != {"f"}:
        raise InputError(
            f"Unknown cost or function {text[:60]!r}. Give a name such as 'tanh', one of the costs "
            f"zero_one, {', '.join(COSTS)}, or a formula in f and y."
        )
    return outer


def put_in(outer: Node, inner: str) -> str:
    """The text of a formula in f, with another formula in the place of f."""
    text = outer.place.source
    for place in sorted(
        (node.place for node in outer.walk() if node.text == "f"), key=lambda place: -place.start
    ):
        text = f"{text[: place.start]}({inner}){text[place.end :]}"
    return text
