"""Scores: the supremum of Σ σ_i f(x_i) over a class, as a function of a few signed sums."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, listed
from symbound.errors import UnsupportedError
from symbound.numerics import intervals as iv
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import array_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector
from symbound.suprema.batches import Batch, Features
from symbound.suprema.linear_forms import SumValues, SumWeights, evaluated, written_form

Point = dict[sp.Symbol, sp.Expr | Vector]


@dataclass(frozen=True)
class Best:
    """The maximiser or, where the supremum is not attained, the limit that is approached."""

    point: Point | None
    attained: bool | None = True


@dataclass(frozen=True)
class UnboundedDirection:
    """A direction in which the parameters are unbounded, and what a unit step along it adds to the sum."""

    direction: dict[sp.Expr, sp.Expr]
    gain: SumWeights


class Score(ABC):
    """The supremum over a class, as a function of signed sums.

    `value` and `best` are valid only where the supremum is finite, so where no unbounded direction gains.
    """

    @abstractmethod
    def value(self, at: SumValues, facts: Facts) -> sp.Expr: ...

    @abstractmethod
    def best(self, at: SumValues, facts: Facts) -> Best: ...

    @abstractmethod
    def written(self) -> sp.Expr: ...

    def symbols(self) -> list[sp.Expr]:
        """The signed sums that the score depends on."""
        return list(dict.fromkeys(symbol for part in self.branches() for symbol in part.symbols()))

    def escapes(self) -> Iterator[UnboundedDirection]:
        return (escape for part in self.branches() for escape in part.escapes())

    def is_closed(self) -> bool:
        """Whether every finite supremum is sure to be attained."""
        return all(part.is_closed() for part in self.branches())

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

    def upper_value(self, at: SumValues, facts: Facts) -> sp.Expr:
        """An upper bound on the supremum."""
        return self.value(at, facts)

    def enclose(self, batch: Batch) -> Bounds:
        """Bounds on the supremum for each sign vector of a block."""
        raise UnsupportedError("No numeric method applies to this class.")

    def prediction_range(self, features: Features) -> Bounds:
        """Bounds on the predictions at each point."""
        raise UnsupportedError("No numeric method applies to this class.")

    def operations(self) -> int:
        """The rough number of operations that `enclose` takes for each sign vector."""
        return 20 * len(self.symbols()) + sum(part.operations() for part in self.branches())

    def method(self) -> Prose:
        """How `enclose` works, if a reader needs to be told."""
        return ()

    def methods(self) -> Prose:
        """The `method` texts of all leaves, with a leading space so that they can follow a sentence."""
        found = [each for each in dict.fromkeys(leaf.method() for leaf in self.leaves()) if each]
        return (" ", *listed(found, " ")) if found else ()

    def is_tight(self) -> bool:
        """Whether `enclose` can be as narrow as is wanted."""
        return all(part.is_tight() for part in self.branches())

    def normalised(self) -> tuple[sp.Expr, "Score"]:
        """Factor the score as (unit, score), keeping its mean. Symbols go into the unit if possible."""
        return sp.S.One, self

    def named_sums(self) -> list[sp.Expr]:
        """The signed sums that the score depends on, other than single signs."""
        return [symbol for symbol in self.symbols() if not symbol.is_Indexed]

    def summands(self) -> Iterator["Score"]:
        yield self

    def odd_part(self) -> SumWeights | None:
        """A linear form L such that value - L is the same for σ and -σ, if there is one."""
        return None

    def corners(self) -> list[SumWeights] | None:
        """Linear forms whose maximum is the value, if there are few enough."""
        return None


@dataclass(frozen=True)
class FixedScore(Score):
    """The score of a single function, with the parameter values that give the function."""

    form: SumWeights
    point: Point

    @classmethod
    def of(cls, offset: sp.Expr, point: Point | None = None) -> "FixedScore":
        """Make the score that equals `offset`, which is a signed sum or zero."""
        return cls({offset: sp.S.One} if offset != 0 else {}, point or {})

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return evaluated(self.form, at)

    def best(self, at: SumValues, facts: Facts) -> Best:
        return Best(self.point)

    def written(self) -> sp.Expr:
        return written_form(self.form)

    def symbols(self) -> list[sp.Expr]:
        return list(self.form)

    def enclose(self, batch: Batch) -> Bounds:
        return iv.total(batch.sums(self.symbols()) * array_bounds(list(self.form.values())))

    def prediction_range(self, features: Features) -> Bounds:
        return iv.total(
            features.at_points(self.symbols(), slice(None)) * array_bounds(list(self.form.values()))
        )

    def odd_part(self) -> SumWeights:
        return self.form

    def corners(self) -> list[SumWeights]:
        return [self.form]


@dataclass(frozen=True, eq=False)
class WrittenScore(Score):
    """A score that a proof writes as `form`, and that depends on the signed sums or signs in `sums`."""

    form: sp.Expr
    sums: Vector

    def written(self) -> sp.Expr:
        return self.form

    def symbols(self) -> list[sp.Expr]:
        return [symbol for symbol in self.sums if symbol != 0]


@dataclass(frozen=True)
class FormulaScore(WrittenScore):
    """A score on a sample of symbolic size, as a formula in signed sums that may have further indices."""

    is_even: bool

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return nt.plain(self.form).xreplace(dict(at))

    def best(self, at: SumValues, facts: Facts) -> Best:
        return Best(None, None)

    def odd_part(self) -> SumWeights | None:
        return {} if self.is_even else None
