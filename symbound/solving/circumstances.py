"""What is known where lemmas are to be used, and the values that it suggests for their variables."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import MEMBERS
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.lemma_notation import Written, notation_of
from symbound.model.spans import Span
from symbound.solving import claim_shapes as shape
from symbound.solving.lemma_filling import Filler
from symbound.solving.lemma_matching import Matcher, Values
from symbound.solving.lemma_uses import Direction, Use

_VALUES = [nt.Call(sp.Symbol(letter), INPUT[POINT]) for letter in MEMBERS]


class Circumstances(ABC):
    """`prove` knows the premises of a claim, and `rademacher_bound` the parts of a declared class."""

    def __init__(self, constants: Mapping[str, sp.Expr], classes: Sequence[sp.Basic]) -> None:
        self.constants, self.classes = constants, classes  # the constants are those whose signs are known
        self._uses: dict[tuple[int, sp.Basic], list[Use]] = {}

    @abstractmethod
    def term(self, node: sp.Basic) -> sp.Expr | None:
        """A form that two spellings of one formula share, or None if the formula cannot be read."""

    @abstractmethod
    def allows(self, use: Use) -> bool:
        """Whether the premises of the lemma hold."""

    @abstractmethod
    def sign(self, node: sp.Basic) -> int:
        """1 if the formula is never negative, -1 if it is never positive, and 0 if neither is known."""

    @abstractmethod
    def span(self, node: sp.Basic) -> Span:
        """Bound the values of a class, or of a formula in the point."""

    @abstractmethod
    def slopes(self, formula: sp.Basic, members: sp.Basic) -> Iterator[sp.Basic]:
        """Yield Lipschitz constants of a formula in a member's value."""

    def bounds(self, node: sp.Basic, members: sp.Basic | None) -> Iterator[sp.Basic]:
        """Yield upper bounds on a formula at each point, and for each member."""
        high = self.span(node if members is None else node.xreplace(dict.fromkeys(_VALUES, members))).high
        if high.is_finite is not False:
            yield self.written(high)

    def written(self, value: sp.Expr) -> sp.Expr:
        return value

    def are_equal(self, first: sp.Basic, second: sp.Basic) -> bool:
        return self.term(first) is not None and self.term(first) == self.term(second)

    def uses(self, direction: Direction, node: sp.Basic) -> list[Use]:
        """Return the uses of a formula that start from this node. Their premises are yet to be checked."""
        key, written = (id(direction), node), notation_of(direction.form)
        if shape.kind_of(direction.start) == shape.kind_of(node) and key not in self._uses:
            matched = self._matches(direction.start, node, written)
            fillers = (
                Filler(each, self.constants) for own in matched for each in self._completed(written, own)
            )
            self._uses[key] = [Use(direction, tuple(k.values.items()), k(direction.end), k) for k in fillers]
        return self._uses.get(key, [])

    def _matches(self, pattern: sp.Basic, node: sp.Basic, written: Written) -> Iterator[Values]:
        names = [name for name in written.classes if pattern.has(nt.Script(name))]
        if pattern.has(*shape.BINDERS) and written.variables.keys() == set(names):
            # There are many ways to write a supremum or a mean, and only its class is to be found.
            for classes in product(shape.classes_in(node), repeat=len(names)):
                if self.are_equal(Filler(values := dict(zip(names, classes)))(pattern), node):
                    yield values
        else:
            yield from Matcher(written)(pattern, node, {})

    # Values for the variables that only the premises of a lemma have

    def _completed(self, written: Written, values: Values) -> Iterator[Values]:
        if values.keys() >= written.variables.keys():
            yield values
            return
        unset = [
            each for name in written.variables.keys() - values for each in (sp.Symbol(name), nt.Script(name))
        ]
        # A premise such as mu >= 0 suggests nothing, so the others come first.
        premises = sorted(
            (each for each in written.premises if each.has(*unset)), key=lambda each: each.args[-1] == 0
        )
        for more in self.proposals(premises[0], written, values) if premises else ():
            yield from self._completed(written, {**values, **more})

    def proposals(self, premise: sp.Basic, written: Written, values: Values) -> Iterator[Values]:
        """Yield values that should meet a premise, for those of its variables that have none."""

        def is_open(node: sp.Basic) -> bool:
            name = getattr(node.args[0] if isinstance(node, nt.Script) else node, "name", None)
            return name in written.variables and name not in values

        condition, members = premise, None
        if shape.mark_of(premise) == "for all":
            condition, ranges = premise.args[::2]
            members = Filler(values)(
                ranges.args[0].args[2] if isinstance(ranges, nt.Listing) else ranges.args[2]
            )
        left, mark, right = condition.args[0], shape.mark_of(condition), condition.args[-1]
        if mark == "⊆":
            for side in filter(is_open, (left, right)):
                yield from ({side.args[0].name: each} for each in self.classes if each not in values.values())
        elif mark == "∈" and isinstance(right, nt.Span | nt.Braces) and all(map(is_open, right.args[:2])):
            if not values.keys() >= {*written.classes}:
                return
            classes = [values[name] for name in written.classes]
            span = self.span(Filler(values)(left) if members is None else shape.union_of(classes))
            if span.is_bounded:
                yield {
                    right.args[0].name: self.written(span.low),
                    right.args[1].name: self.written(span.high),
                }
        elif mark == "≤" and is_open(right):
            yield from ({right.name: each} for each in self.bounds(Filler(values)(left), members))
        elif mark == "≤" and isinstance(right, nt.Product) and is_open(right.args[0]):
            yield from ({right.args[0].name: each} for each in self.slopes(values["phi"].args[2], members))
