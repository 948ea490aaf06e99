"""What the premises of a claim say, in the forms that the search for a proof needs.

The kernel decides every premise. The ranges and slopes that are worked out here are only proposals.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import MEMBERS, SAMPLE, for_all, member_of
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.lemma_notation import Written
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Instance
from symbound.errors import SymboundError
from symbound.kernel import terms
from symbound.kernel.lemma_instances import Misfit, instantiated
from symbound.kernel.step_rules import Kernel
from symbound.model.lipschitz import lipschitz_constant
from symbound.model.spans import Span, hull, span_of
from symbound.numerics.facts import Facts
from symbound.solving import claim_shapes as shape
from symbound.solving.lemma_filling import Filler
from symbound.solving.lemma_matching import Values
from symbound.solving.lemma_uses import Direction, Use, uses

_F = sp.Symbol("f")
_VALUE = nt.Call(_F, INPUT[POINT])
_VALUES = [nt.Call(sp.Symbol(letter), INPUT[POINT]) for letter in MEMBERS]
_USUAL_SLOPES = (sp.S.Half, sp.S.One, sp.S(2))  # of a map that jumps between the values that occur


class ClaimCircumstances:
    def __init__(self, kernel: Kernel, claim: sp.Basic, premises: Sequence[sp.Basic]) -> None:
        self.kernel, self.premises = kernel, premises
        self.constants = {"n": terms.N, **kernel.reader.constants}
        self.classes = shape.classes_in(sp.Tuple(claim, *premises))
        self.kinds = shape.kinds_in(sp.Tuple(claim, *premises))
        self._terms: dict[sp.Basic, sp.Expr | None] = {}
        self._spans: dict[sp.Basic, Span] = {}
        self._leaves: dict[sp.Basic, sp.Symbol] = {}
        self._uses: dict[tuple[int, sp.Basic], list[Use]] = {}
        self._allowed: dict[tuple[str, Instance], bool] = {}
        self._proved: dict[sp.Basic, bool] = {}

    def term(self, node: sp.Basic) -> sp.Expr | None:
        """The kernel's normal form, if it has one."""
        if node not in self._terms:
            self._terms[node] = None
            with suppress(terms.Unreadable):
                self._terms[node] = self.kernel.reader(node)
        return self._terms[node]

    def are_equal(self, first: sp.Basic, second: sp.Basic) -> bool:
        return self.term(first) is not None and self.term(first) == self.term(second)

    def proves(self, statement: sp.Basic) -> bool:
        with suppress(terms.Unreadable):
            return self._follows(self.kernel.reader.statement(statement))
        return False

    def uses(self, direction: Direction, node: sp.Basic) -> list[Use]:
        key = id(direction), node
        if key not in self._uses:
            self._uses[key] = list(uses(direction, node, self))
        return self._uses[key]

    def allows(self, use: Use) -> bool:
        """Whether the premises of the lemma hold."""
        key = use.direction.form.claim, use.instance
        if key not in self._allowed:
            self._allowed[key] = False
            with suppress(terms.Unreadable, Misfit):
                found = instantiated(use.direction.form, dict(use.instance), self.kernel.reader)
                self._allowed[key] = any(map(self._follows, found.premises()))
        return self._allowed[key]

    def _follows(self, statement: sp.Expr) -> bool:
        for part in terms.each_of(statement):
            if part not in self._proved:
                self._proved[part] = self.kernel.shown.proves(part)
            if not self._proved[part]:
                return False
        return True

    def sign(self, node: sp.Basic) -> int:
        """1 if the formula is never negative, -1 if it is never positive, and otherwise 0."""
        return next((side for side, mark in ((1, "≥"), (-1, "≤")) if self.proves(nt.Chain(node, mark, 0))), 0)

    # Values for the variables that only the premises of a lemma have

    def completed(self, written: Written, values: Values) -> Iterator[Values]:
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
        for more in self._proposals(premises[0], written, values) if premises else ():
            yield from self.completed(written, {**values, **more})

    def _proposals(self, premise: sp.Basic, written: Written, values: Values) -> Iterator[Values]:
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
        elif mark == "∈" and isinstance(right, nt.Span) and all(map(is_open, right.args[:2])):
            if not values.keys() >= {*written.classes}:
                return
            classes = [values[name] for name in written.classes]
            span = self.span(Filler(values)(left) if members is None else shape.union_of(classes))
            if span.is_bounded:
                yield {right.args[0].name: _plain(span.low), right.args[1].name: _plain(span.high)}
        elif mark == "≤" and is_open(right):
            yield from ({right.name: each} for each in self._bounds(Filler(values)(left), members))
        elif mark == "≤" and isinstance(right, nt.Product) and is_open(right.args[0]):
            yield from ({right.args[0].name: each} for each in self._slopes(values["phi"].args[2], members))

    def _bounds(self, node: sp.Basic, members: sp.Basic | None) -> Iterator[sp.Basic]:
        """Yield upper bounds on a quantity, or on a formula at each point and for each member."""
        if members is None and not shape.has_point(node):
            yield from (end for end in self._ends if self.proves(nt.Chain(node, "≤", end)))
            yield node
            return
        high = self.span(node if members is None else node.xreplace(dict.fromkeys(_VALUES, members))).high
        if high.is_finite is not False:
            yield _plain(high)
        if members is None and "Extremum" in self.kinds:
            yield st.Extremum("max", node, POINT)
        elif members is not None and self.kinds & {"Extremum", "MaxOf"}:
            yield nt.MaxOf(nt.Norm(nt.Call(_F, SAMPLE), sp.oo), member_of(_F, members))

    def _slopes(self, formula: sp.Basic, members: sp.Basic) -> Iterator[sp.Basic]:
        t = sp.Dummy(real=True)
        outer = self._as_sympy(formula.xreplace({_VALUE: t}))
        with suppress(SymboundError):
            if (slope := lipschitz_constant(outer, t, self.span(members), self).constant) is not sp.oo:
                yield _plain(slope)
            elif outer.has(sp.Piecewise, sp.floor):
                yield from _USUAL_SLOPES
        if "Extremum" in self.kinds and isinstance(formula, nt.Product) and formula.args.count(_VALUE) == 1:
            weight = nt.product(*(each for each in formula.args if each != _VALUE))
            yield from [st.Extremum("max", nt.Bars(weight), POINT)] * shape.has_point(weight)

    # Ranges

    def span(self, node: sp.Basic) -> Span:
        """Bound the values of a class, or of a formula in the point."""
        if node not in self._spans:
            self._spans[node] = self._span(node)
        return self._spans[node]

    def _span(self, node: sp.Basic) -> Span:
        if shape.mark_of(node) == "∪":
            return hull(map(self.span, node.args[::2]), self.facts)
        if isinstance(node, nt.Braces) and shape.mark_of(node.args[0]) == ":":
            body, _, ranges = node.args[0].args
            pairs = (
                each.args[::2] for each in (ranges.args if isinstance(ranges, nt.Listing) else (ranges,))
            )
            return self.span(body.xreplace(dict(pairs)))
        if shape.is_whole_class(node) and not isinstance(node, nt.Script):
            return self.span(node.args[-1])
        if shape.is_arithmetic(node):
            with suppress(SymboundError):
                return self.span_with(self._as_sympy(node), {})
            return Span()
        return Span(-self._least_bound(nt.Product(-1, node)), self._least_bound(node))

    def _least_bound(self, node: sp.Basic) -> sp.Expr:
        """The least of the premises' numbers that bounds each value."""
        best = None
        for end in self._ends:
            statement = nt.Chain(shape.at_sample_point(node), "≤", end)
            for members in node.atoms(nt.Script) if shape.has_class(node) else ():
                statement = for_all(statement.xreplace({members: _VALUE}), member_of(_F, members))
            if self.proves(statement) and (best is None or self.proves(nt.Chain(end, "≤", best))):
                best = end
        return sp.oo if best is None else self._as_sympy(best)

    @cached_property
    def _ends(self) -> list[sp.Basic]:
        """The constants that the premises compare something with, and their negatives."""
        found: list[sp.Basic] = []
        for node in (each for premise in self.premises for each in sp.preorder_traversal(premise)):
            is_bound = shape.mark_of(node) in ("<", "≤", "=", "≥", ">") and not shape.is_constant(node)
            if is_bound or isinstance(node, nt.Span | nt.Braces):
                found += [each for each in node.args if isinstance(each, sp.Expr) and self._is_number(each)]
        values = dict.fromkeys(side * self._as_sympy(each) for each in found for side in (1, -1))
        return list(map(_plain, values))

    def _is_number(self, node: sp.Basic) -> bool:
        return shape.is_constant(node) and not node.has(sp.oo, nt.Mark("…")) and self.term(node) is not None

    def span_with(self, formula: sp.Expr, known: Mapping[sp.Expr, Span]) -> Span:
        leaves = {name: self.span(node) for node, name in list(self._leaves.items()) if formula.has(name)}
        return span_of(formula, {**leaves, **known}, self.facts)

    @cached_property
    def facts(self) -> Facts:
        stated = (each for each in self.premises if shape.is_constant(each) and shape.is_arithmetic(each))
        ranges = (
            each for each in self.premises if shape.is_constant(each) and isinstance(each.args[-1], nt.Span)
        )
        chains = (
            nt.Chain(each.args[2].args[0], "≤", each.args[0], "≤", each.args[2].args[1]) for each in ranges
        )
        relations = (part for each in (*stated, *chains) for part in sp.And.make_args(self._as_sympy(each)))
        return Facts(tuple(each for each in relations if each.is_Relational and not each.has(sp.oo, -sp.oo)))

    def _as_sympy(self, node: sp.Basic) -> sp.Expr:
        """Each use of a class has a value of its own, and each function of the point has one throughout."""

        def leaf(part: sp.Basic) -> sp.Basic | None:
            if isinstance(part, sp.Dummy):
                return part
            if shape.is_arithmetic(part):
                return (
                    self.constants.get(part.name, sp.Symbol(part.name, real=True)) if part.is_Symbol else None
                )
            while shape.is_whole_class(part) and used.count(part):
                part = nt.Braces(part)
            used.append(part)
            return self._leaves.setdefault(part, sp.Dummy(real=True))

        used: list[sp.Basic] = []
        return shape.as_sympy(node, leaf)


def _plain(value: sp.Expr) -> sp.Expr:
    """Drop the signs of the symbols, which a page does not show."""
    return value.xreplace({each: sp.Symbol(each.name) for each in value.free_symbols})
