"""Find values for a lemma's variables at which one side of it is a given formula."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import MEMBERS
from symbound.derivation.indices import INPUT, POINT, SIGMA
from symbound.derivation.lemma_notation import Written
from symbound.solving import claim_shapes as shape
from symbound.solving.lemma_filling import fraction_of, function_of

Values = Mapping[str, sp.Basic]
_ANY_NUMBER_OF_PARTS = (nt.Terms, nt.Largest, nt.Smallest)


@dataclass(frozen=True)
class Matcher:
    """Matches loosely: whether a value may depend on what it does is left to whoever checks the premises."""

    written: Written

    def __call__(self, pattern: sp.Basic, node: sp.Basic, values: Values) -> Iterator[Values]:
        while type(node) is nt.Row and len(node.args) == 1:
            node = node.args[0]
        if type(pattern) is nt.Row:
            pattern = pattern.args[0]
        if isinstance(pattern, nt.Product | nt.Terms):
            node = shape.as_operand(node)
        if (name := self._variable(pattern)) is not None:
            value = self._value(name, node)
            if value is not None and values.get(name, value) == value:
                yield {**values, name: value}
        elif isinstance(pattern, nt.Braces) and shape.mark_of(pattern.args[0]) == ":":
            formula, _, ranges = pattern.args[0].args
            ranges = ranges.args if isinstance(ranges, nt.Listing) else (ranges,)
            for body, classes in _as_composition(node, len(ranges)):
                parts = [each.args[2] for each in ranges]
                function = function_of(sp.symbols(tuple(MEMBERS[: len(parts)])), body)
                yield from self._each(parts, classes, {**values, formula.args[0].name: function})
        elif len(sides := _two_sides(pattern)) == 2 and (cuts := list(_cuts(pattern, node))):
            for first, second in cuts:
                yield from self._each(sides, (first, second), values)
                yield from self._each(sides, (second, first), values)
            if pattern.func == node.func and len(node.args) == 2 and node.args not in cuts:
                yield from self._each(sides, node.args, values)
        elif pattern.func == node.func and len(pattern.args) == len(node.args) and pattern.args:
            yield from self._each(pattern.args, _with_names_of(pattern, node).args, values)
        elif pattern == node:
            yield values

    def _each(
        self, patterns: Sequence[sp.Basic], nodes: Sequence[sp.Basic], values: Values
    ) -> Iterator[Values]:
        if not patterns:
            yield values
            return
        for found in self(patterns[0], nodes[0], values):
            yield from self._each(patterns[1:], nodes[1:], found)

    def _variable(self, pattern: sp.Basic) -> str | None:
        head = pattern.args[0] if isinstance(pattern, nt.Call | nt.Script) else pattern
        name = getattr(head, "name", None)
        return name if name in self.written.variables else None

    def _value(self, name: str, node: sp.Basic) -> sp.Basic | None:
        listed = self.written.variables[name]
        if name in self.written.classes:
            return shape.as_set(node)
        if shape.has_class(node) or (shape.has_point(node) and "x" not in listed):
            return None
        members = [sp.Symbol(each) for each in listed if each in MEMBERS]
        return function_of(members, shape.at_sample_point(node))


def _with_names_of(pattern: sp.Basic, node: sp.Basic) -> sp.Basic:
    """Call the member of a supremum as the pattern does."""
    if shape.kind_of(node) == "Sup" and shape.mark_of(node.args[2]) == shape.mark_of(pattern.args[2]) == "∈":
        ours, theirs = pattern.args[2].args[0], node.args[2].args[0]
        return node if node.has(ours) else node.xreplace({theirs: ours})
    return node


def _two_sides(pattern: sp.Basic) -> Sequence[sp.Basic]:
    if shape.mark_of(pattern) == "∪":
        return pattern.args[::2]  # type: ignore[no-any-return]
    return pattern.args if isinstance(pattern, (*_ANY_NUMBER_OF_PARTS, nt.Product)) else ()


def _cuts(pattern: sp.Basic, node: sp.Basic) -> Iterator[tuple[sp.Basic, sp.Basic]]:
    """Yield the ways to write a sum, a product, a maximum or a union as one of two parts."""
    join: Callable[[Sequence[sp.Basic]], sp.Basic]
    if isinstance(pattern, nt.Product) and isinstance(node, nt.Product | nt.Over):
        parts, join = _factors(node), fraction_of
    elif shape.mark_of(pattern) == shape.mark_of(node) == "∪":
        parts, join = list(node.args[::2]), shape.union_of
    elif isinstance(pattern, _ANY_NUMBER_OF_PARTS) and node.func == pattern.func:
        parts, join = list(node.args), lambda some: node.func(*some) if some[1:] else some[0]
    else:
        return
    tests = (shape.is_constant, lambda part: not shape.has_class(part), lambda part: part != SIGMA[POINT])
    sorts = [*(tuple(map(test, parts)) for test in tests), (*[False] * (len(parts) - 1), True)]
    for sort in dict.fromkeys(sorts):
        if any(sort) and not all(sort):
            first, second = (
                [part for part, own in zip(parts, sort) if own == side] for side in (False, True)
            )
            yield join(first), join(second)


def _factors(node: sp.Basic) -> list[sp.Basic]:
    if isinstance(node, nt.Over) and node.args[0] != 1:
        return [*_factors(node.args[0]), nt.Over(1, node.args[1])]
    return [each for part in node.args for each in _factors(part)] if isinstance(node, nt.Product) else [node]


def _as_composition(node: sp.Basic, count: int) -> Iterator[tuple[sp.Basic, Sequence[sp.Basic]]]:
    """Yield the ways to read a class as a formula in one member of each of `count` classes."""
    letters = [nt.Call(sp.Symbol(each), INPUT[POINT]) for each in MEMBERS[:count]]
    if isinstance(node, nt.Braces) and shape.mark_of(node.args[0]) == ":":
        body, _, ranges = node.args[0].args
        ranges = ranges.args if isinstance(ranges, nt.Listing) else (ranges,)
        if len(ranges) == count:
            named = {each.args[0]: letter for each, letter in zip(ranges, letters)}
            yield shape.at_sample_point(body).xreplace(named), [each.args[2] for each in ranges]
        return
    hole, shell, inner = sp.Dummy(), None, node
    while not shape.is_whole_class(inner):
        moving = [k for k, part in enumerate(inner.args) if shape.has_class(part)]
        if len(moving) > count and count == 2 and isinstance(inner, (*_ANY_NUMBER_OF_PARTS, nt.Product)):
            inner = inner.func(inner.func(*inner.args[: moving[-1]]), *inner.args[moving[-1] :])
            continue
        if len(moving) not in (1, count):
            return
        around = shell or hole
        if len(moving) == count and not any(
            isinstance(inner.args[k], nt.Chain) and not shape.is_whole_class(inner.args[k]) for k in moving
        ):
            own = dict(zip(moving, letters))
            body = inner.func(*(own.get(k, part) for k, part in enumerate(inner.args)))
            yield shape.at_sample_point(around.xreplace({hole: body})), [inner.args[k] for k in moving]
        if len(moving) > 1:
            return
        shell = around.xreplace(
            {hole: inner.func(*(hole if k in moving else part for k, part in enumerate(inner.args)))}
        )
        inner = inner.args[moving[0]]
