"""What the premises of a claim say, in the forms that the search for a proof needs.

The kernel decides every premise. The ranges and slopes that are worked out here are only proposals.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import SAMPLE, for_all, member_of
from symbound.derivation.indices import INPUT, POINT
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
from symbound.solving.circumstances import Circumstances
from symbound.solving.lemma_uses import Use

_F = sp.Symbol("f")
_VALUE = nt.Call(_F, INPUT[POINT])
_USUAL_SLOPES = (sp.S.Half, sp.S.One, sp.S(2))  # of a map that jumps between the values that occur


class ClaimCircumstances(Circumstances):
    def __init__(self, kernel: Kernel, claim: sp.Basic, premises: Sequence[sp.Basic]) -> None:
        self.kernel, self.premises = kernel, premises
        super().__init__(
            {"n": terms.N, **kernel.reader.constants}, shape.classes_in(sp.Tuple(claim, *premises))
        )
        self.kinds = shape.kinds_in(sp.Tuple(claim, *premises))
        self._terms: dict[sp.Basic, sp.Expr | None] = {}
        self._spans: dict[sp.Basic, Span] = {}
        self._leaves: dict[sp.Basic, sp.Symbol] = {}
        self._allowed: dict[tuple[str, Instance], bool] = {}
        self._proved: dict[sp.Basic, bool] = {}

    def term(self, node: sp.Basic) -> sp.Expr | None:
        if node not in self._terms:
            self._terms[node] = None
            with suppress(terms.Unreadable):
                self._terms[node] = self.kernel.reader(node)
        return self._terms[node]

    def written(self, value: sp.Expr) -> sp.Expr:
        return _plain(value)

    def proves(self, statement: sp.Basic) -> bool:
        with suppress(terms.Unreadable):
            return self._follows(self.kernel.reader.statement(statement))
        return False

    def allows(self, use: Use) -> bool:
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
        return next((side for side, mark in ((1, "≥"), (-1, "≤")) if self.proves(nt.Chain(node, mark, 0))), 0)

    def bounds(self, node: sp.Basic, members: sp.Basic | None) -> Iterator[sp.Basic]:
        if members is None and not shape.has_point(node):
            yield from (end for end in self._ends if self.proves(nt.Chain(node, "≤", end)))
            yield node
            return
        yield from super().bounds(node, members)
        if members is None and "Extremum" in self.kinds:
            yield st.Extremum("max", node, POINT)
        elif members is not None and self.kinds & {"Extremum", "MaxOf"}:
            yield nt.MaxOf(nt.Norm(nt.Call(_F, SAMPLE), sp.oo), member_of(_F, members))

    def slopes(self, formula: sp.Basic, members: sp.Basic) -> Iterator[sp.Basic]:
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
