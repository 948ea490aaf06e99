"""A class, reduced to how its supremum of Σ σ_i f(x_i) depends on a few signed sums."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import TYPE_CHECKING

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, listed
from symbound.errors import UnsupportedError
from symbound.model.sets.base import point_of_largest
from symbound.numerics import intervals as iv
from symbound.numerics.evaluation import array_bounds
from symbound.numerics.facts import Facts
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector

if TYPE_CHECKING:
    from symbound.suprema.batches import Batch, Features

At = Mapping[sp.Expr, sp.Expr]
"""The value of each signed sum, by its symbol. A single sign σ_i counts as a signed sum too."""
Form = dict[sp.Expr, sp.Expr]
"""A linear form in the signed sums: a weight for each symbol."""
Point = dict[sp.Symbol, sp.Expr | Vector]


@dataclass(frozen=True)
class Best:
    """The maximiser or, where the supremum is not attained, the limit that is approached."""

    point: Point | None
    attained: bool | None = True


@dataclass(frozen=True)
class Escape:
    """A direction in which the parameters can run on, and what a unit step adds to the sum."""

    direction: dict[sp.Expr, sp.Expr]
    gain: Form


def evaluated(form: Form, at: At) -> sp.Expr:
    return sp.Add(*(weight * at[symbol] for symbol, weight in form.items()))


def written_form(form: Form) -> sp.Expr:
    return nt.combination(list(form.values()), tuple(form))


def _added(*forms: Form) -> Form:
    total: Form = {}
    for symbol, weight in (item for form in forms for item in form.items()):
        total[symbol] = total.get(symbol, sp.S.Zero) + weight
    return {symbol: weight for symbol, weight in total.items() if weight != 0}


def negated(form: Form) -> Form:
    return {symbol: -weight for symbol, weight in form.items()}


class Score(ABC):
    """`value` and `best` hold where no escape gains."""

    @abstractmethod
    def value(self, at: At, facts: Facts) -> sp.Expr: ...

    @abstractmethod
    def best(self, at: At, facts: Facts) -> Best: ...

    @abstractmethod
    def written(self) -> sp.Expr: ...

    @abstractmethod
    def symbols(self) -> list[sp.Expr]:
        """The signed sums that it depends on."""

    def escapes(self) -> Iterator[Escape]:
        yield from ()

    def is_closed(self) -> bool:
        """Whether every finite supremum is sure to be attained."""
        return True

    def branches(self) -> tuple["Score", ...]:
        return ()

    def leaves(self) -> Iterator["Score"]:
        for part in self.branches():
            yield from part.leaves()
        if not self.branches():
            yield self

    def is_exact(self) -> bool:
        """Whether `value` is the supremum itself, and not just a value that the class reaches."""
        return all(part.is_exact() for part in self.branches())

    def upper_value(self, at: At, facts: Facts) -> sp.Expr:
        """No less than the supremum."""
        return self.value(at, facts)

    def enclose(self, batch: "Batch") -> Bounds:
        """Bounds on the supremum for each sign vector of a block."""
        raise UnsupportedError("No numeric method applies to this class.")

    def prediction_range(self, features: "Features") -> Bounds:
        """Bounds on the predictions at each point."""
        raise UnsupportedError("No numeric method applies to this class.")

    def operations(self) -> int:
        """About what `enclose` costs for each sign vector."""
        return 20 * len(self.symbols()) + sum(part.operations() for part in self.branches())

    def method(self) -> Prose:
        """How `enclose` works, if a reader needs to be told."""
        return ()

    def methods(self) -> Prose:
        found = [each for each in dict.fromkeys(leaf.method() for leaf in self.leaves()) if each]
        return (" ", *listed(found, " ")) if found else ()

    def is_tight(self) -> bool:
        """Whether `enclose` can be as narrow as is wanted."""
        return all(part.is_tight() for part in self.branches())

    def normalised(self) -> tuple[sp.Expr, "Score"]:
        """(unit, score) with the same mean as this one, and the symbols in the unit if that can be done."""
        return sp.S.One, self

    def named_sums(self) -> list[sp.Expr]:
        """Its signed sums other than single signs."""
        return [symbol for symbol in self.symbols() if not symbol.is_Indexed]

    def summands(self) -> Iterator["Score"]:
        yield self

    def odd_part(self) -> Form | None:
        """A linear form L such that value - L is the same for σ and -σ, if there is one."""
        return None

    def corners(self) -> list[Form] | None:
        """Linear forms whose maximum is the value, if there are few enough."""
        return None


@dataclass(frozen=True)
class Fixed(Score):
    """A single function, with the parameter values that give it."""

    form: Form
    point: Point

    @classmethod
    def of(cls, offset: sp.Expr, point: Point | None = None) -> "Fixed":
        """`offset` is a signed sum, or zero."""
        return cls({offset: sp.S.One} if offset != 0 else {}, point or {})

    def value(self, at: At, facts: Facts) -> sp.Expr:
        return evaluated(self.form, at)

    def best(self, at: At, facts: Facts) -> Best:
        return Best(self.point)

    def written(self) -> sp.Expr:
        return written_form(self.form)

    def symbols(self) -> list[sp.Expr]:
        return list(self.form)

    def enclose(self, batch: "Batch") -> Bounds:
        return iv.total(batch.sums(self.symbols()) * array_bounds(list(self.form.values())))

    def prediction_range(self, features: "Features") -> Bounds:
        return iv.total(
            features.at_points(self.symbols(), slice(None)) * array_bounds(list(self.form.values()))
        )

    def odd_part(self) -> Form:
        return self.form

    def corners(self) -> list[Form]:
        return [self.form]


@dataclass(frozen=True)
class _Joined(Score):
    parts: tuple[Score, ...]

    def symbols(self) -> list[sp.Expr]:
        return list(dict.fromkeys(symbol for part in self.parts for symbol in part.symbols()))

    def escapes(self) -> Iterator[Escape]:
        for part in self.parts:
            yield from part.escapes()

    def is_closed(self) -> bool:
        return all(part.is_closed() for part in self.parts)

    def branches(self) -> tuple[Score, ...]:
        return self.parts

    def _corners_of_parts(self) -> list[list[Form]] | None:
        found = [corners for part in self.parts if (corners := part.corners()) is not None]
        return found if len(found) == len(self.parts) else None


class Added(_Joined):
    """Parts that are chosen independently, and add up."""

    def value(self, at: At, facts: Facts) -> sp.Expr:
        return sp.Add(*(part.value(at, facts) for part in self.parts))

    def upper_value(self, at: At, facts: Facts) -> sp.Expr:
        return sp.Add(*(part.upper_value(at, facts) for part in self.parts))

    def best(self, at: At, facts: Facts) -> Best:
        bests = [part.best(at, facts) for part in self.parts]
        flags = {best.attained for best in bests}
        attained = False if False in flags else None if None in flags else True
        if any(best.point is None for best in bests):
            return Best(None, attained)
        return Best(
            {symbol: value for best in bests for symbol, value in (best.point or {}).items()}, attained
        )

    def written(self) -> sp.Expr:
        return nt.terms(*(part.written() for part in self.parts))

    def enclose(self, batch: "Batch") -> Bounds:
        return sum((part.enclose(batch) for part in self.parts), iv.exactly(0.0))

    def prediction_range(self, features: "Features") -> Bounds:
        return sum((part.prediction_range(features) for part in self.parts), iv.exactly(0.0))

    def summands(self) -> Iterator[Score]:
        for part in self.parts:
            yield from part.summands()

    def odd_part(self) -> Form | None:
        found = [form for part in self.parts if (form := part.odd_part()) is not None]
        return _added(*found) if len(found) == len(self.parts) else None

    def corners(self) -> list[Form] | None:
        found = self._corners_of_parts()
        if found is None or sp.prod(map(len, found)) > limits.FINITE_SET:
            return None
        return [_added(*choice) for choice in product(*found)]


class Either(_Joined):
    """The best of several parts."""

    def value(self, at: At, facts: Facts) -> sp.Expr:
        return facts.maximum([part.value(at, facts) for part in self.parts])

    def upper_value(self, at: At, facts: Facts) -> sp.Expr:
        return facts.maximum([part.upper_value(at, facts) for part in self.parts])

    def best(self, at: At, facts: Facts) -> Best:
        ranked = [(part.value(at, facts), part.best(at, facts)) for part in self.parts]
        ranked.sort(
            key=lambda pair: (True, None, False).index(pair[1].attained)
        )  # a tie goes to one that attains
        kept = [ranked[index] for index in facts.contenders([value for value, _ in ranked])]
        flags = {best.attained for _, best in kept}
        may_tie = any(
            best.attained is not False and not any(facts.positive(top - value) for top, _ in kept)
            for value, best in ranked
        )
        attained = True if flags == {True} else None if may_tie else False
        points = [best.point for _, best in kept if best.point is not None]
        if len(kept) == 1:
            return Best(kept[0][1].point, attained)
        alike = len(points) == len(kept) and all(point.keys() == points[0].keys() for point in points)
        if not alike or any(isinstance(value, tuple) for value in points[0].values()):
            return Best(None, attained)
        rows = [tuple(point[symbol] for symbol in points[0]) for point in points]
        chosen = point_of_largest([value for value, _ in kept], rows, facts)
        return Best(None if chosen is None else dict(zip(points[0], chosen)), attained)

    def enclose(self, batch: "Batch") -> Bounds:
        return reduce(iv.maximum, (part.enclose(batch) for part in self.parts))

    def prediction_range(self, features: "Features") -> Bounds:
        ranges = [part.prediction_range(features) for part in self.parts]
        return Bounds(reduce(iv.minimum, ranges).low, reduce(iv.maximum, ranges).high)

    def written(self) -> sp.Expr:
        return nt.Largest(*(part.written() for part in self.parts))

    def corners(self) -> list[Form] | None:
        found = self._corners_of_parts()
        return None if found is None else [corner for corners in found for corner in corners]


@dataclass(frozen=True)
class Mirrored(Score):
    """The same supremum for the signs -σ."""

    original: Score

    def value(self, at: At, facts: Facts) -> sp.Expr:
        return self.original.value(negated(dict(at)), facts)

    def upper_value(self, at: At, facts: Facts) -> sp.Expr:
        return self.original.upper_value(negated(dict(at)), facts)

    def branches(self) -> tuple[Score, ...]:
        return (self.original,)

    def enclose(self, batch: "Batch") -> Bounds:
        return self.original.enclose(batch.negated())

    def prediction_range(self, features: "Features") -> Bounds:
        return -self.original.prediction_range(features)

    def best(self, at: At, facts: Facts) -> Best:
        return self.original.best(negated(dict(at)), facts)

    def written(self) -> sp.Expr:
        return nt.Call(nt.Mark("M"), nt.Product(-1, nt.Mark("sigma")))

    def symbols(self) -> list[sp.Expr]:
        return self.original.symbols()

    def escapes(self) -> Iterator[Escape]:
        return (replace(escape, gain=negated(escape.gain)) for escape in self.original.escapes())

    def corners(self) -> list[Form] | None:
        corners = self.original.corners()
        return corners and list(map(negated, corners))


@dataclass(frozen=True)
class Formula(Score):
    """A supremum on a sample of symbolic size, as a formula in signed sums that hold further indices."""

    form: sp.Expr
    sums: tuple[sp.Expr, ...]
    is_even: bool

    def value(self, at: At, facts: Facts) -> sp.Expr:
        return nt.plain(self.form).xreplace({symbol: at[symbol] for symbol in self.sums})

    def best(self, at: At, facts: Facts) -> Best:
        return Best(None, None)

    def written(self) -> sp.Expr:
        return self.form

    def symbols(self) -> list[sp.Expr]:
        return list(self.sums)

    def odd_part(self) -> Form | None:
        return {} if self.is_even else None
