"""The fallback's bounds on an empirical complexity: chains and ranges above, and parts of the class below."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symbound.complexity.chains.chain_names import chain_called
from symbound.complexity.chains.class_parts import root_part
from symbound.complexity.chains.lower_bounds import lower_bound_of
from symbound.complexity.chains.route import ChainSearch, Part, Route
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, Proof, at, say
from symbound.errors import UnsupportedError
from symbound.lemmas.absolute_lemmas import FROM_STANDARD
from symbound.lemmas.calculus_lemmas import MONOTONICITY
from symbound.lemmas.proof_lemmas import SUBCLASS
from symbound.lemmas.supremum_lemmas import POINT_BY_POINT
from symbound.model.domain import domain_of
from symbound.solving.context import Context
from symbound.suprema.fallback.quantity import ABOVE, BELOW, Bound, at_each_point
from symbound.suprema.fallback.signed_quantity import SignedQuantity
from symbound.suprema.rewrites import CLASS


@dataclass(frozen=True)
class ComplexityQuantity(SignedQuantity):
    title, noun, is_mean = "Empirical Rademacher complexity", "complexity", True

    @cached_property
    def _part(self) -> Part:
        return root_part(self.hypotheses, ChainSearch(Context(self.setting, self.effort)))

    def opening(self) -> Proof:
        return Proof(nt.Complexity(CLASS))

    def state(self) -> list[Given]:
        return self._part.context.givens

    def bounds(self) -> Iterator[Bound]:
        reason = say("A single function has a complexity of at least 0, since each sign has mean 0.")
        yield self.bound(BELOW, sp.S.Zero, MONOTONICITY, reason, at(F=CLASS))
        for source in (self._from_members(), self.from_subclass(), self._from_chains(), self._from_ranges()):
            with suppress(UnsupportedError):
                yield from source

    def _from_members(self) -> Iterator[Bound]:
        if found := lower_bound_of(self.hypotheses, domain_of(self.side_setting())):
            value = self.convention.numerator * found.value
            yield self.bound(BELOW, value, SUBCLASS, found.reason, self.inclusion(found.part))

    def _from_chains(self) -> Iterator[Bound]:
        for route in self._part.routes:
            yield (
                self._absolute(route)
                if self.convention.is_absolute
                else Bound(ABOVE, route.value, route.steps)
            )

    def _absolute(self, route: Route) -> Bound:
        part, value, use = self._part, route.value, at(F=CLASS)
        reason = say("Without the absolute value, {} gives at most {}. ", chain_called(route.name), value)
        if part.is_symmetric:
            reason += say(
                "The class holds the negative of each function, so the absolute value adds nothing."
            )
        elif part.holds_zero:
            reason += say("The class holds 0, so the absolute value at most doubles that.")
            value *= 2
        else:
            size = part.span.size(self.setting.facts)
            offset = size / sp.sqrt(self.setting.size)
            reason += say(
                "Subtract one function from all. Then the class holds 0, so the absolute value at most "
                "doubles that. The function itself is at most {} in size, and adds at most {}.",
                size,
                offset,
            )
            value, use = 2 * value + offset, at(F=CLASS, a=size)
        if self.convention.numerator != 1:
            reason += say(" This convention has a further factor {}.", self.convention.numerator)
        return self.bound(ABOVE, self.convention.numerator * value, FROM_STANDARD, reason, use)

    def _from_ranges(self) -> Iterator[Bound]:
        spans, facts = self.ranges.spans, self.setting.facts
        is_absolute = self.convention.is_absolute
        gains = [span.size(facts) if is_absolute else span.radius for span in spans]
        reason = say(
            "{} At best, each point gets the end that its sign asks for, which gains {}.",
            self.ranges.in_words(),
            "at most the size of the larger end" if is_absolute else "half the width on average",
        )
        value = self.convention.numerator * sp.Add(*gains) / self.setting.size
        low, high = at_each_point([span.low for span in spans]), at_each_point([span.high for span in spans])
        yield self.bound(ABOVE, sp.factor_terms(value), POINT_BY_POINT, reason, at(F=CLASS, a=low, b=high))
