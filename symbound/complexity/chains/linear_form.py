"""Formulas that are linear in their weights, with the weights split into blocks that each lie in a ball."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import sympy as sp

from symbound.complexity.chains.calculus import by_summands
from symbound.complexity.chains.chain_names import EXPANDED
from symbound.complexity.chains.norm_balls import ball_routes, conjugate
from symbound.complexity.chains.route import Part, Route
from symbound.derivation import notation as nt
from symbound.derivation.indices import COORDINATE, INPUT, LABEL, POINT
from symbound.errors import TooLargeError
from symbound.model.norms import NormBall
from symbound.model.separation import separated
from symbound.model.spans import Span, scaled
from symbound.model.subformulas import Subformulas


@dataclass(frozen=True)
class LinearForm:
    """A formula as Σ weight·feature + offset.

    A weight is a parameter, the j-th coordinate of a vector of symbolic length, or a formula in those.
    """

    features: dict[sp.Expr, sp.Expr]
    offset: sp.Expr
    generic: Subformulas

    @classmethod
    def of(cls, formula: sp.Expr, generic: Subformulas) -> "LinearForm | None":
        parameters = generic.parameters
        sums = {
            total: sp.Dummy(real=True)
            for total in sp.ordered(formula.atoms(sp.Sum))
            if total.has(*parameters)
        }
        try:
            terms = separated(formula.xreplace(sums), parameters | set(sums.values()))
            for total, name in sums.items():
                if name in terms:
                    factor, inside = terms.pop(name), separated(total.function, parameters)
                    if factor.has(sp.Sum) or not inside.keys() - {1} <= generic.vectors.keys():
                        return None
                    inside |= {sp.S.One: sp.Sum(inside[1], *total.limits)} if 1 in inside else {}
                    terms |= {w: terms.get(w, 0) + factor * feature for w, feature in inside.items()}
        except TooLargeError:
            return None
        offset = terms.pop(sp.S.One, sp.S.Zero)
        return None if any(w.has(sp.Indexed, *sums.values()) for w in terms) else cls(terms, offset, generic)

    @property
    def is_plain(self) -> bool:
        """Whether each weight is a single parameter, and not a formula in parameters."""
        return all(weight.is_Symbol for weight in self.features)

    @cached_property
    def coverings(self) -> list[tuple[NormBall, ...]]:
        """The ways to split the weights into blocks that each lie in a ball or a box."""
        balls = [
            b for b in self.generic.extent.balls if not self.features.keys().isdisjoint(b.variables.items)
        ]
        orders = [[first, *balls] for first in balls]
        if not balls or not all(ball.is_tight for ball in balls):
            orders.append([])  # a box alone
        found = {
            frozenset(blocks): blocks for order in orders if (blocks := self._covering(order)) is not None
        }
        return list(found.values())

    def _covering(self, balls: list[NormBall]) -> tuple[NormBall, ...] | None:
        left, blocks = dict.fromkeys(self.features), []
        for ball in balls:
            if not left.keys().isdisjoint(ball.variables.items):
                blocks.append(ball.restricted(left))
                left = {weight: None for weight in left if weight not in ball.variables.items}
        for vector in self.generic.grouped({weight: weight for weight in left}):
            spans = list(map(self.generic.span, vector.items))
            if not all(span.is_bounded for span in spans):
                return None
            radii = tuple(sp.expand(span.radius) for span in spans)
            radius, scales = (
                (radii[0], (sp.S.One,) * len(radii)) if len(set(radii)) == 1 else (sp.S.One, radii)
            )
            is_tight = all(w.is_Symbol and w not in self.generic.extent.loose for w in vector.items)
            middle = tuple(sp.expand(span.middle) for span in spans)
            blocks.append(NormBall(vector, sp.oo, radius, middle, scales, (), is_tight))
        return tuple(blocks)

    def _features_of(self, block: NormBall) -> tuple[sp.Expr, ...]:
        return tuple(self.features[weight] for weight in block.variables.items)

    def _inner(self, block: NormBall, weights: tuple[sp.Expr, ...]) -> sp.Expr:
        total = sp.Add(*(w * feature for w, feature in zip(weights, self._features_of(block))))
        return (
            sp.Sum(total, (COORDINATE, 1, block.variables.size))
            if block.variables.is_general and total != 0
            else total
        )

    def _span_of(self, blocks: tuple[NormBall, ...], offset: sp.Expr) -> Span:
        """Bound the range of the predictions by Hölder's inequality."""
        domain = self.generic.domain
        centre = sp.Add(offset, *(self._inner(block, block.middle) for block in blocks))
        reach = (
            scaled(b.radius, domain.norm(b.pulled(self._features_of(b)), conjugate(b.p))) for b in blocks
        )
        return domain.span(centre) + Span.around_zero(sp.Add(*reach))

    def spans(self) -> list[Span]:
        return [self._span_of(blocks, self.offset) for blocks in self.coverings]

    def routes(self, part: Part) -> Iterator[Route]:
        """Yield the chains for this form.

        A chain that treats products of parameters as weights gets a name of its own, so that it displaces no
        other.
        """
        for route in self._by_blocks(part):
            is_named = self.is_plain or route.rate == 1
            yield route if is_named else replace(route, name=route.name + EXPANDED)

    def _by_blocks(self, part: Part) -> Iterator[Route]:
        for blocks in self.coverings:
            if len(blocks) == 1:
                yield from self._routes(blocks[0], self.offset != 0, part)
            else:
                inner = [self._part(block, part) for block in blocks]
                yield from by_summands(inner, part)

    def _routes(self, block: NormBall, has_offset: bool, part: Part) -> Iterator[Route]:
        yield from ball_routes(
            block, block.pulled(self._features_of(block)), self._name(block), has_offset, part
        )

    def _name(self, block: NormBall) -> sp.Expr:
        items = block.variables.items
        own = self.generic.vectors.get(items[0], items)
        instance = self.generic.instance
        names = (name for name, vector in instance.vectors.items() if vector == own)
        return next((instance.renamed.get(name, sp.Symbol(name)) for name in names), nt.row(items))

    def _part(self, block: NormBall, whole: Part) -> Part:
        """Return the part for one block's terms, with its weights in their declared set."""
        name, features = self._name(block), self._features_of(block)
        formula = self._inner(block, block.variables.items)
        inputs = {v: _at_any_point(v) for v in formula.atoms(sp.Indexed)}
        if name.is_Symbol and block.variables.size != 1 and features == self.generic.domain.point.items:
            formula = nt.Inner(name, sp.Symbol("x"))
        definition = self.generic.written_class(formula.xreplace(inputs), block.variables.items)
        rules = [partial(self._routes, block, False)]
        return Part(
            next(whole.search.names), whole.search, self._span_of((block,), sp.S.Zero), rules, definition
        )


def _at_any_point(variable: sp.Indexed) -> sp.Expr:
    """Drop the point's index from a variable: x_i becomes x, and x_ij becomes x_j."""
    if variable.base == LABEL or variable.indices == (POINT,):
        return sp.Symbol(variable.base.name)
    return INPUT[variable.indices[1]]
