"""Estimate from its syntax tree how large a formula would grow, and refuse it before anything is computed."""

import math
from dataclasses import dataclass

from symbound import limits
from symbound.language.syntax import Node
from symbound.numerics.functions import FUNCTIONS, STEPPED

_HUGE = 1e300
_NO_LAYERS = (*STEPPED, "abs", "indicator", "dot", "sum")  # these map rationals to rationals
_OWN_WEIGHTS = ("sigmoid", "tanh", "log2")


@dataclass(frozen=True)
class _Size:
    """The estimated size of a formula. `value` is set only for arithmetic on numbers that fits a float."""

    value: float | None = None
    atoms: frozenset[object] = frozenset()  # the names and calls that it is a polynomial in
    degree: float = 0
    terms: float = 1
    exponent: float = 1  # the largest, with nested ones multiplied


def check_sizes(*trees: Node) -> None:
    for tree in trees:
        _size(tree)
        _check_layers(tree)


def _check_layers(node: Node, layers: int = 0, is_weighted: bool = True) -> None:
    """Refuse too many nested layers, since each one at least doubles sympy's work.

    A layer is a function call with a weight, as in a neural network.
    """
    is_exponential = node.kind == "power" and any(
        part.kind in ("name", "call", "power") for part in node.children[1].walk()
    )
    is_root = node.kind == "power" and not node.children[1].text.isdigit()
    if (node.kind == "call" and node.text not in _NO_LAYERS) or is_root:
        layers += is_weighted or is_exponential or node.text in _OWN_WEIGHTS
        is_weighted = False
    if layers > limits.LAYERS:
        raise node.place.error(
            f"This is too large: a formula may have {limits.LAYERS} layers of functions in one another. "
            "For a deep network, use classes.relu_network."
        )
    for child in node.children:
        _check_layers(child, layers, is_weighted or node.kind in ("multiply", "negate") or node.text == "dot")


def _size(node: Node) -> _Size:
    parts = [_size(child) for child in node.children]
    if node.kind == "number" or (node.kind, node.text) == ("name", "pi"):
        return _Size(min(math.pi if node.kind == "name" else float(node.text), _HUGE))
    if node.kind == "product" and parts[1].value is not None and parts[1].value > limits.DIMENSION:
        raise node.children[1].place.error(
            f"A dimension must be a whole number from 1 to {limits.DIMENSION:,}."
        )
    if node.kind == "multiply" and sum(map(_literal_digits, node.children)) > 10 * limits.NUMBER_DIGITS:
        raise node.place.error(f"A number is too large: it may have {limits.NUMBER_DIGITS:,} digits.")
    values = [part.value for part in parts if part.value is not None]
    if parts and len(values) == len(parts) and (value := _value(node, values)) is not None:
        return _Size(max(-_HUGE, min(value, _HUGE)))
    atoms = frozenset().union(*(part.atoms for part in parts))
    exponent = max((part.exponent for part in parts), default=1)
    if node.kind == "add":
        degree, terms = max(part.degree for part in parts), sum(part.terms for part in parts)
    elif node.kind in ("multiply", "negate", "invert"):
        degree, terms = sum(part.degree for part in parts), math.prod(part.terms for part in parts)
    elif node.kind == "power" and parts[1].value is not None and atoms:
        times = abs(parts[1].value)
        degree, terms = parts[0].degree * times, _monomials(parts[0].terms - 1, times)
        is_nested, exponent = min(exponent, times) > 1, exponent * times
        if is_nested and exponent > limits.EXPONENT:
            raise node.place.error(
                f"A power is too large: nested exponents, multiplied, may reach {limits.EXPONENT:,}."
            )
    elif node.kind != "name" and not atoms:
        return _Size()
    else:
        return _Size(None, frozenset({node.text if node.kind == "name" else node.place.text}), 1)
    terms = min(terms, _monomials(len(atoms), degree))
    if terms > limits.TYPED_TERMS and len(atoms) > 1:  # an inequality may well hold (1 - eps)^1000000
        raise node.place.error(
            f"This is too large: multiplied out, it has over {limits.TYPED_TERMS:,} terms. Shorten it."
        )
    return _Size(None, atoms, degree, float(terms), exponent)


def _literal_digits(factor: Node) -> float:
    literal = factor.children[0] if factor.kind in ("negate", "invert") else factor
    digits, _, exponent = literal.text.lower().partition("e")
    return len(digits) - 1 + abs(float(exponent or 0)) if literal.kind == "number" else 0


def _monomials(variables: float, degree: float) -> float:
    if min(variables, degree) == 0 or max(variables, degree) > limits.TYPED_TERMS:
        return 1 if min(variables, degree) == 0 else _HUGE
    logarithm = math.lgamma(variables + degree + 1) - math.lgamma(variables + 1) - math.lgamma(degree + 1)
    return math.exp(min(logarithm, 600))


def _value(node: Node, values: list[float]) -> float | None:
    """Estimate the value of an operation on numbers, capped to fit a float. None if it is not known."""
    first = values[0]
    if node.kind in ("add", "multiply", "negate", "invert"):
        total = sum(values) if node.kind == "add" else math.prod(values)
        found = -total if node.kind == "negate" else 1 / total if node.kind == "invert" and total else total
        return None if math.isnan(found) else found
    if node.kind == "power" and first:
        logarithm, sign = values[1] * math.log(abs(first)), -1 if first < 0 and values[1] % 2 == 1 else 1
    elif node.kind == "call" and getattr(FUNCTIONS.get(node.text), "is_exponential", False):
        logarithm, sign = first if node.text == "exp" else abs(first), 1
    else:
        return None
    if logarithm > limits.TOWER_DIGITS * math.log(10):
        raise node.place.error(f"A power is too large: a number may have {limits.NUMBER_DIGITS:,} digits.")
    return sign * math.exp(min(logarithm, 700))
