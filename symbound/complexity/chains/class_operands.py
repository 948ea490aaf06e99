"""Put one operation on classes before the search over lemmas, with what is known of its operands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp
from sympy.core.symbol import Str

from symbound.complexity.chains.route import Part
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import N
from symbound.derivation.lemma_notation import notation_of
from symbound.derivation.steps import Step, renamed
from symbound.model.spans import Span, hull
from symbound.numerics.deadline import Deadline
from symbound.solving import claim_shapes as shape
from symbound.solving.circumstances import Circumstances
from symbound.solving.lemma_search import PathSearch
from symbound.solving.lemma_uses import Direction, Use
from symbound.solving.path_steps import merged, steps_of


class Operands(Circumstances):
    """`slope` is a Lipschitz constant of the operation, if that is a map of one class."""

    def __init__(self, inner: Sequence[Part], slope: sp.Expr | None = None) -> None:
        super().__init__({}, ())
        self.inner, self.slope, self.facts = inner, slope, inner[0].context.facts
        self.search = inner[0].search
        self.ends = {each.complexity for each in inner}

    def steps(self, built: sp.Basic, part: Part) -> Iterator[list[Step]]:
        """Yield the ways to bound the part, which is `built` from the operands, by their complexities."""
        search = PathSearch(self, frozenset({"Complexity"}), self._is_wanted, Deadline())
        for path in search.paths(nt.Complexity(built), 1, 0):
            first, *others = merged(steps_of(path), "=≤")
            yield list(renamed((replace(first, left=part.complexity), *others), {N: part.search.n}))

    def _is_wanted(self, end: sp.Expr, _: bool) -> bool:
        return bool(end.atoms(nt.Complexity) <= self.ends)

    def uses(self, direction: Direction, node: sp.Basic) -> list[Use]:
        is_through = direction.end.has(nt.Complexity) and node not in self.ends
        return super().uses(direction, node) if is_through else []

    def term(self, node: sp.Basic) -> sp.Expr:
        return node

    def sign(self, node: sp.Basic) -> int:
        return int(self.facts.nonnegative(nt.plain(node))) if shape.is_constant(node) else 0

    def _among(self, members: sp.Basic) -> list[Part]:
        """The operands of which this class is the union, if it is one."""
        names = members.args[::2] if shape.mark_of(members) == "∪" else (members,)
        found = [each for each in self.inner if each.name in names]
        return found if len(found) == len(names) else []

    def span(self, node: sp.Basic) -> Span:
        if len(self.inner) > 2:  # ranges would multiply the ways to take the operands two at a time
            return Span()
        if isinstance(node, nt.Bars):
            return Span(sp.S.Zero, self.span(node.args[0]).size(self.search.facts))
        own = self._among(node)
        return hull((each.span for each in own), self.search.facts) if own else Span()

    def slopes(self, formula: sp.Basic, members: sp.Basic) -> Iterator[sp.Basic]:
        yield from () if self.slope is None else (self.slope,)

    def allows(self, use: Use) -> bool:
        written, values = notation_of(use.direction.form), dict(use.instance)
        shown = {each.name for each in use.direction.start.atoms(sp.Symbol, Str)}
        matched = {name: value for name, value in values.items() if name in shown}

        def holds(premise: sp.Basic) -> bool:
            left, mark, right = premise.args[0], shape.mark_of(premise), premise.args[-1]
            if (left, mark) == (0, "∈"):
                return any(each.holds_zero for each in self._among(use.filler(right)))
            if (mark, right) == ("≥", 0):
                return use.filler(left) == self.slope or self.sign(use.filler(left)) == 1
            # The ranges and the slope are sure, so each value that they suggest meets its premise.
            return any(own.items() <= values.items() for own in self.proposals(premise, written, matched))

        return all(map(holds, written.premises))
