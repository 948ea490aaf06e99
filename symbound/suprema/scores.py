"""A class, reduced to how its supremum of Σ σ_i f(x_i) depends on a few signed sums."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.model.sets.base import ParameterSet, point_of_largest
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import Vector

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

    def leaves(self) -> Iterator["Score"]:
        yield self

    def is_exact(self) -> bool:
        """Whether `value` is the supremum itself, and not just a value that the class reaches."""
        return True

    def upper_value(self, at: At, facts: Facts) -> sp.Expr:
        """No less than the supremum."""
        return self.value(at, facts)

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

    def odd_part(self) -> Form:
        return self.form

    def corners(self) -> list[Form]:
        return [self.form]


@dataclass(frozen=True)
class Block(Score):
    """The support function of one set, at `v`: a signed sum, or zero, for each of its coordinates.

    Where the set's coordinates are not the declared parameters, `recover` turns one into the other.
    """

    set: ParameterSet
    v: Vector
    recover: Callable[[Vector, At], Point | None] | None = None
    meanings: tuple[sp.Expr, ...] = ()

    def _vector(self, at: At) -> Vector:
        return tuple(symbol if symbol == 0 else at[symbol] for symbol in self.v)

    def _form(self, weights: Vector) -> Form:
        return {symbol: weight for symbol, weight in zip(self.v, weights) if symbol != 0 and weight != 0}

    def value(self, at: At, facts: Facts) -> sp.Expr:
        return self.set.support(self._vector(at), facts)

    def best(self, at: At, facts: Facts) -> Best:
        found = self.set.maximiser(self._vector(at), facts)
        if found.point is None:
            return Best(None, found.attained)
        if self.recover is None or found.attained is False:
            return Best(dict(zip(self.set.symbols, found.point)), found.attained)
        return Best(self.recover(found.point, at), found.attained)

    def written(self) -> sp.Expr:
        return self.set.written_support(self.v)

    def symbols(self) -> list[sp.Expr]:
        return [symbol for symbol in self.v if symbol != 0]

    def escapes(self) -> Iterator[Escape]:
        for ray in self.set.rays:
            yield Escape(dict(zip(self.meanings or self.set.symbols, ray)), self._form(ray))

    def is_closed(self) -> bool:
        return self.set.is_closed

    def odd_part(self) -> Form | None:
        centre = self.set.centre
        return None if centre is None else self._form(centre)

    def corners(self) -> list[Form] | None:
        corners = self.set.corners
        return None if corners is None else list(map(self._form, corners))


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

    def leaves(self) -> Iterator[Score]:
        for part in self.parts:
            yield from part.leaves()

    def is_exact(self) -> bool:
        return all(part.is_exact() for part in self.parts)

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

    def is_exact(self) -> bool:
        return self.original.is_exact()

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
