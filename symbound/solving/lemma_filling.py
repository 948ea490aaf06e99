"""Write a lemma's formulas and reasons with values in place of its variables, as tidily as by hand."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import X
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.lemma_notation import written_line
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Prose
from symbound.solving import claim_shapes as shape


def function_of(members: Sequence[sp.Basic], body: sp.Basic) -> sp.Basic:
    """Write the value of a variable that depends on these members."""
    return nt.Chain(nt.Listing(*members) if members[1:] else members[0], "↦", body) if members else body


def in_halves(parts: Sequence[sp.Expr]) -> Iterator[tuple[list[sp.Expr], list[sp.Expr]]]:
    """Split the parts in two, and each half again. So a lemma about two classes serves for many."""
    if len(parts) > 1:
        halves = list(parts[: len(parts) // 2]), list(parts[len(parts) // 2 :])
        yield halves
        for half in halves:
            yield from in_halves(half)


def fraction_of(factors: Sequence[sp.Basic]) -> sp.Expr:
    """Write a product, in which some factors may be reciprocals."""
    below, above = sp.sift(factors, lambda each: isinstance(each, nt.Over) and each.args[0] == 1, binary=True)
    return (
        nt.Over(nt.product(*above), nt.product(*(each.args[1] for each in below)))
        if below
        else nt.product(*above)
    )


def tidied(node: sp.Basic, parts: Sequence[sp.Basic]) -> sp.Basic:
    """Rebuild a node from new parts, without the zeros, ones and brackets that they may have left."""
    if isinstance(node, nt.Terms):
        return nt.terms(*(part.args[0] if type(part) is nt.Row else part for part in parts))
    if isinstance(node, nt.Product):
        flat = [each for part in parts for each in (part.args if isinstance(part, nt.Product) else (part,))]
        numbers, others = sp.sift(flat, lambda each: bool(each.is_Rational), binary=True)
        number = sp.Mul(*numbers)
        return (
            nt.Product(-1, nt.product(-number, *others))
            if number < 0 and others
            else nt.product(number, *others)
        )
    if isinstance(node, nt.Over | nt.Power) and (parts[1] == 1 or parts[0] == 0):
        return parts[0]
    if shape.mark_of(node) == "∪":
        return shape.union_of(list(map(shape.as_set, parts[::2])))
    if type(node) is nt.Row and len(parts) == 1 and not isinstance(parts[0], nt.Terms):
        return parts[0]
    return node.func(*parts)


@dataclass(frozen=True)
class Filler:
    values: Mapping[str, sp.Basic]
    constants: Mapping[str, sp.Expr] = field(default_factory=dict)  # with their signs
    letters: Mapping[sp.Basic, sp.Basic] = field(
        default_factory=dict
    )  # other names for the lemma's own letters

    def __call__(self, node: sp.Basic) -> sp.Basic:
        if isinstance(node, nt.Script) and node.args[0].name in self.values:
            return self.values[node.args[0].name]
        if node.is_Symbol and not node.is_Indexed:
            return self.values.get(node.name, self.letters.get(node, node))
        if isinstance(node, nt.Call) and node.args[0].is_Symbol and node.args[0].name in self.values:
            return self._applied(self.values[node.args[0].name], list(map(self, node.args[1:])))
        if node.is_Indexed or not node.args:
            return node
        parts = list(map(self, node.args))
        if shape.is_arithmetic(node) and shape.has_class(node) and not isinstance(node, nt.Chain):
            parts = list(map(shape.as_operand, parts))
        found = _collapsed(tidied(node, parts))
        if (
            found != node
            and shape.is_arithmetic(found)
            and shape.is_constant(found)
            and not isinstance(found, nt.Chain)
            and all(map(shape.is_arithmetic, found.atoms(nt.Call)))
        ):
            return self._evaluated(found)
        return _with_sets(found)

    def prose(self, template: str) -> Prose:
        """Fill a reason, in which formulas stand between braces."""
        pieces = re.split(r"\{([^{}]*)\}", template)
        filled = (
            shape.at_any_point(self(written_line(text))) if k % 2 else text for k, text in enumerate(pieces)
        )
        return tuple(each for each in filled if each != "")

    @staticmethod
    def _applied(function: sp.Basic, arguments: Sequence[sp.Basic]) -> sp.Basic:
        if shape.mark_of(function) == "↦":
            names, _, function = function.args
            pairs = dict(zip(names.args if isinstance(names, nt.Listing) else (names,), arguments))
            # A reason shows the map at a number t, which has no value at a point.
            numbers = {
                nt.Call(old, INPUT[POINT]): new for old, new in pairs.items() if new.name.startswith("t")
            }
            function = function.xreplace(numbers | pairs)
        return shape.at_any_point(function) if X in arguments else function

    def _evaluated(self, node: sp.Basic) -> sp.Basic:
        """Work out a formula in constants, if that makes it shorter."""
        value = shape.as_sympy(
            node, lambda part: self.constants.get(part.name, part) if part.is_Symbol else None
        )
        value = value.xreplace(
            {each: sp.Symbol(each.name) for each in value.free_symbols if each.name in self.constants}
        )
        is_shorter = len(list(sp.preorder_traversal(value))) < len(list(sp.preorder_traversal(node)))
        return value if is_shorter and not value.has(sp.Piecewise, sp.zoo, sp.nan, sp.I) else node


def _collapsed(node: sp.Basic) -> sp.Basic:
    """Write {φ(f) : f ∈ F} as φ(F), if the member occurs once."""
    if not (isinstance(node, nt.Braces) and shape.mark_of(node.args[0]) == ":"):
        return node
    body, _, ranges = node.args[0].args
    pairs = [each.args[::2] for each in (ranges.args if isinstance(ranges, nt.Listing) else (ranges,))]
    bare = body.xreplace({nt.Call(name, X): name for name, _ in pairs})
    if any(bare.count(name) != 1 for name, _ in pairs):
        return nt.Braces(nt.Chain(bare, ":", ranges))
    return shape.as_set(bare.xreplace({name: shape.as_operand(members) for name, members in pairs}))


def _with_sets(node: sp.Basic) -> sp.Basic:
    """Put the class of a quantity in braces, if it has become a single function."""
    if isinstance(node, nt.Complexity | st.ExpectedComplexity | nt.Growth | nt.Restriction):
        return node.func(shape.as_set(node.args[0]), *node.args[1:])
    if isinstance(node, nt.Call) and shape.kind_of(node):
        return nt.Call(node.args[0], shape.as_set(node.args[1]), *node.args[2:])
    return node
