"""Scores that are made of other scores."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.model.sets.parameter_set import point_of_largest
from symbound.numerics import intervals as iv
from symbound.numerics.facts import Facts, all_hold
from symbound.numerics.intervals import Bounds
from symbound.suprema.batches import Batch, Features
from symbound.suprema.linear_forms import SumValues, SumWeights, added, negated
from symbound.suprema.scores import Best, Point, Score, UnboundedDirection

M_OF_SIGNS = nt.Call(nt.Mark("M"), nt.Mark("sigma"))
M_OF_OPPOSITE = nt.Call(nt.Mark("M"), nt.Product(-1, nt.Mark("sigma")))
M_OF_EITHER = nt.Largest(M_OF_SIGNS, M_OF_OPPOSITE)


@dataclass(frozen=True)
class _Joined(Score):
    parts: tuple[Score, ...]

    def branches(self) -> tuple[Score, ...]:
        return self.parts

    def _corners_of_parts(self) -> list[list[SumWeights]] | None:
        found = [corners for part in self.parts if (corners := part.corners()) is not None]
        return found if len(found) == len(self.parts) else None


class SumScore(_Joined):
    """The sum of scores whose functions are chosen independently."""

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return sp.Add(*(part.value(at, facts) for part in self.parts))

    def upper_value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return sp.Add(*(part.upper_value(at, facts) for part in self.parts))

    def best(self, at: SumValues, facts: Facts) -> Best:
        bests = [part.best(at, facts) for part in self.parts]
        attained = all_hold({best.attained for best in bests})
        if any(best.point is None for best in bests):
            return Best(None, attained)
        return Best(
            {symbol: value for best in bests for symbol, value in (best.point or {}).items()}, attained
        )

    def written(self) -> sp.Expr:
        return nt.terms(*(part.written() for part in self.parts))

    def enclose(self, batch: Batch) -> Bounds:
        return sum((part.enclose(batch) for part in self.parts), iv.exactly(0.0))

    def prediction_range(self, features: Features) -> Bounds:
        return sum((part.prediction_range(features) for part in self.parts), iv.exactly(0.0))

    def summands(self) -> Iterator[Score]:
        for part in self.parts:
            yield from part.summands()

    def odd_part(self) -> SumWeights | None:
        found = [form for part in self.parts if (form := part.odd_part()) is not None]
        return added(*found) if len(found) == len(self.parts) else None

    def corners(self) -> list[SumWeights] | None:
        found = self._corners_of_parts()
        if found is None or sp.prod(map(len, found)) > limits.FINITE_SET:
            return None
        return [added(*choice) for choice in product(*found)]


class MaxScore(_Joined):
    """The maximum of several scores, as for a union of classes."""

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return facts.maximum([part.value(at, facts) for part in self.parts])

    def upper_value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return facts.maximum([part.upper_value(at, facts) for part in self.parts])

    def best(self, at: SumValues, facts: Facts) -> Best:
        ranked = [(part.value(at, facts), part.best(at, facts)) for part in self.parts]
        # A tie goes to a part that attains its supremum.
        ranked.sort(key=lambda pair: (True, None, False).index(pair[1].attained))
        kept = [ranked[index] for index in facts.contenders([value for value, _ in ranked])]
        point = _point_by_cases(kept, facts)
        if all(best.attained for _, best in kept):
            return Best(point)
        may_be_attained = any(
            best.attained is not False and not any(facts.positive(top - value) for top, _ in kept)
            for value, best in ranked
        )
        return Best(point, None if may_be_attained else False)

    def enclose(self, batch: Batch) -> Bounds:
        return reduce(iv.maximum, (part.enclose(batch) for part in self.parts))

    def prediction_range(self, features: Features) -> Bounds:
        ranges = [part.prediction_range(features) for part in self.parts]
        return Bounds(reduce(iv.minimum, ranges).low, reduce(iv.maximum, ranges).high)

    def written(self) -> sp.Expr:
        return nt.Largest(*(part.written() for part in self.parts))

    def corners(self) -> list[SumWeights] | None:
        found = self._corners_of_parts()
        return None if found is None else [corner for corners in found for corner in corners]


def _point_by_cases(contenders: list[tuple[sp.Expr, Best]], facts: Facts) -> Point | None:
    """Return the maximiser of the contender with the largest value, by cases if that is undecided.

    Cases need the same scalar parameters in every contender. Otherwise the result is None.
    """
    if len(contenders) == 1:
        return contenders[0][1].point
    points = [best.point for _, best in contenders if best.point is not None]
    alike = len(points) == len(contenders) and all(point.keys() == points[0].keys() for point in points)
    if not alike or any(isinstance(value, tuple) for value in points[0].values()):
        return None
    rows = [tuple(point[symbol] for symbol in points[0]) for point in points]
    chosen = point_of_largest([value for value, _ in contenders], rows, facts)
    return None if chosen is None else dict(zip(points[0], chosen))


@dataclass(frozen=True)
class Mirrored(Score):
    """A score evaluated at the opposite signs, -σ."""

    original: Score

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return self.original.value(negated(at), facts)

    def upper_value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return self.original.upper_value(negated(at), facts)

    def branches(self) -> tuple[Score, ...]:
        return (self.original,)

    def enclose(self, batch: Batch) -> Bounds:
        return self.original.enclose(batch.negated())

    def prediction_range(self, features: Features) -> Bounds:
        return -self.original.prediction_range(features)

    def best(self, at: SumValues, facts: Facts) -> Best:
        return self.original.best(negated(at), facts)

    def written(self) -> sp.Expr:
        return M_OF_OPPOSITE

    def escapes(self) -> Iterator[UnboundedDirection]:
        return (replace(escape, gain=negated(escape.gain)) for escape in self.original.escapes())

    def corners(self) -> list[SumWeights] | None:
        corners = self.original.corners()
        return corners and list(map(negated, corners))
