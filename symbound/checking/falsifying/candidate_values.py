"""The numbers to try for a name: a fixed list, and values at and near the boundaries of its premises."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, pairwise

import sympy as sp

from symbound.checking.falsifying.calculator import Calculator, NoVerdict
from symbound.checking.falsifying.claim_syntax import check_number
from symbound.errors import InputError
from symbound.language.numbers import plainness
from symbound.language.syntax import Node

_POSITIVE = [
    sp.Rational(top, bottom)
    for top, bottom in ((1, 1), (2, 1), (1, 2), (3, 1), (10, 1), (1, 10), (100, 1), (1, 100))
]
USUAL_VALUES = (sp.S.Zero, *(sign * value for value in _POSITIVE for sign in (1, -1)))
_LISTED_INTEGERS = 16
_SURROUNDED_MARKS = 6  # how many boundary values also have their neighbours tried


def candidates(name: str, conditions: Sequence[Node], values: Mapping[str, sp.Expr]) -> list[sp.Expr]:
    """Return the numbers to try for a name, plainest first. They may not all meet the conditions."""
    turns = list(
        dict.fromkeys(mark for condition in conditions for mark in boundary_values(name, condition, values))
    )
    first = turns[:_SURROUNDED_MARKS]
    near = [
        value
        for mark in first
        for value in (-mark, mark / 2, 2 * mark, mark + 1, mark - 1)
        if value.is_Rational
    ]
    between = [(low + high) / 2 for low, high in combinations(first, 2)]
    between += [
        sp.Integer(round(float(mark))) + k
        for mark in first
        if not mark.is_Rational and abs(mark) < 10**9
        for k in (-1, 0, 1)
    ]
    between += [-mark for mark in first]
    return sorted(dict.fromkeys([*USUAL_VALUES, *turns, *near, *between]), key=plainness)


def boundary_values(name: str, condition: Node, values: Mapping[str, sp.Expr]) -> Iterator[sp.Expr]:
    """Yield the values of the name at which the condition may begin or cease to hold."""
    for node in condition.walk():
        if node.kind not in ("compare", "interval", "set", "integers"):
            continue
        operands = [
            part for child in node.children for part in (child.children if child.kind == "tuple" else [child])
        ]
        ends = [value for part in operands if name not in part.names() for value in _value(part, values)]
        yield from ends
        if node.kind == "integers" and len(ends) == 2 and ends[0].is_Integer:
            yield from (ends[0] + step for step in range(_LISTED_INTEGERS))
        if node.kind == "compare":
            for left, right in pairwise(node.children):
                yield from _crossing(name, left, right, values)


def _crossing(name: str, left: Node, right: Node, values: Mapping[str, sp.Expr]) -> Iterator[sp.Expr]:
    """Yield the value of the name at which the two sides are equal, supposing that they are linear in it."""
    sides = [_value(side, {**values, name: sp.Integer(k)}) for k in (1, 2) for side in (left, right)]
    if all(sides):
        at_one, at_two = sides[0][0] - sides[1][0], sides[2][0] - sides[3][0]
        if (slope := at_two - at_one).is_Rational and slope != 0:
            yield 1 - at_one / slope


def _value(node: Node, values: Mapping[str, sp.Expr]) -> list[sp.Expr]:
    """Return the node's value in a list, or an empty list unless the value is a known finite number."""
    if all(name in values or name == "pi" for name in node.names()):
        with suppress(NoVerdict, InputError):
            check_number(node)
            value = Calculator(values)(node)
            return [value] if value.is_number and value.is_finite else []
    return []
