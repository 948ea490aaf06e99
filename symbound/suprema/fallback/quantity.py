"""What the fallback needs to know of a complexity, a supremum or a least cost."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import textbook
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Instance, Lemma, Proof, Prose, Step, at
from symbound.model.class_tree import FunctionClass
from symbound.model.sample import Sample
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort
from symbound.numerics.rounding import short_decimal, without_floats
from symbound.solving.lemma_filling import function_of
from symbound.suprema.rewrites import CLASS, FUNCTION

BELOW, ABOVE = -1, 1
_DIGITS, _FINEST = 3, sp.Rational(1, 10**9)
_COARSE_TOL, _COSTLY_TOL, _COARSE_ATOL = 2e-3, 3e-2, 1e-5
_CHEAP_POINTS = 10


@dataclass(frozen=True)
class Bound:
    """A formula in the constants that lies on one side of a quantity, and the steps that show it."""

    side: int
    value: sp.Expr
    steps: tuple[Step, ...] = ()
    is_sampled: bool = False


@dataclass(frozen=True)
class Finding:
    """A finished proof, with what the result says beside it."""

    proof: Proof
    remarks: tuple[Prose, ...] = ()
    confidence: sp.Expr = sp.S.One
    witness: Any = None
    is_wide: bool = False  # whether it rests on bounds that may be far apart


@dataclass(frozen=True)
class Quantity(ABC):
    """A number that is asked of a class on a sample, and that can be asked of other classes too."""

    hypotheses: FunctionClass
    sample: Sample | None
    effort: Effort
    question: Mapping[str, Any]

    title: ClassVar[str]
    noun: ClassVar[str]
    direction: ClassVar[int] = 1  # 1 if a larger class has a larger value, and -1 if it has a smaller one
    is_homogeneous: ClassVar[bool] = True  # whether doubling all functions doubles it
    is_mean: ClassVar[bool] = False  # whether it is a mean over all sign vectors

    @abstractmethod
    def computed(self) -> Result:
        """The answer of the exact and numeric methods, or their refusal."""

    @property
    @abstractmethod
    def setting(self) -> Setting:
        """The setting in which the fallback's own steps are written."""

    @property
    @abstractmethod
    def score(self) -> sp.Expr:
        """What the best function f makes largest, or least."""

    @abstractmethod
    def opening(self) -> Proof:
        """A new proof that has got as far as writing the quantity in terms of the class."""

    @abstractmethod
    def bounds(self) -> Iterator[Bound]:
        """Bounds that hold for all values of the constants."""

    @abstractmethod
    def state(self) -> list[Given]:
        """Check the class, and return the lines that state it."""

    @abstractmethod
    def circumstances(self) -> list[Given]:
        """The rest of the statement. It is read last, so that it lists all that had to be assumed."""

    def completed(self, result: Result) -> Result:
        """Add the fields that only this kind of result has."""
        return result

    @cached_property
    def open_constants(self) -> dict[str, sp.Symbol]:
        """The constants that the class uses, and that have no value."""
        used = {name for each in self.hypotheses._walk() for name in each._names_used()}
        return {name: symbol for name, symbol in self.setting.symbols.items() if name in used}

    @property
    def outside_names(self) -> set[str]:
        """The constants that occur elsewhere than in the class."""
        return set(self.sample._constants.names) if self.sample else set()

    @property
    def is_costly(self) -> bool:
        """Whether one numeric answer takes a thousand searches or more."""
        has_many = (self.setting.count or 0) > _CHEAP_POINTS
        return self.is_mean and (has_many or self.effort.method == "monte-carlo")

    def of(self, hypotheses: FunctionClass) -> Self:
        return replace(self, hypotheses=hypotheses)

    def coarsely(self, hypotheses: FunctionClass, seconds: float, share: int = 1) -> Self:
        """The question for another class, to a few digits, and with one part in `share` of δ."""
        effort = self.effort
        coarse = replace(
            effort,
            tol=max(effort.tol, _COSTLY_TOL if self.is_costly else _COARSE_TOL),
            atol=max(effort.atol, _COARSE_ATOL),
            deadline=effort.deadline.within(seconds),
            delta=effort.delta / share,
        )
        return replace(self, hypotheses=hypotheses, effort=coarse)

    def side_setting(self) -> Setting:
        """A setting with no names given out, whose assumptions reach the statement all the same."""
        twin = self.setting.twin()
        twin.knowledge = self.setting.knowledge
        return twin

    def bound(self, side: int, value: sp.Expr, lemma: Lemma, reason: Prose, *uses: Instance) -> Bound:
        """A bound that one step shows."""
        proof = Proof(self.opening().current)
        if value.is_number and value.is_finite and not (value.is_Rational and value.q < 100):
            value = short_decimal(value, side, _DIGITS)
            shown = nt.Decimal(value)
        else:
            shown = textbook(value)
        proof.advance("≤" if side == ABOVE else "≥", shown, lemma, reason, bindings=uses)
        return Bound(side, value, tuple(proof.steps))

    def inclusion(self, part: sp.Expr, whole: sp.Expr = CLASS) -> Instance:
        """The values of the lemma by which no part of a class has a better function than the whole."""
        return at(F=part, G=whole, a=function_of([FUNCTION], self.score))


def written_class(result: Result) -> sp.Expr:
    """The class of a result, with the formulas of its parts in place of their names."""
    stated = dict(class_definitions(result))
    # A class of all functions into a set has no formula. It is the first part of what it was taken from.
    return stated.get(CLASS, nt.Script("F1")).xreplace(stated)


def class_definitions(result: Result) -> list[tuple[sp.Expr, sp.Expr]]:
    """The name and the formula of each class that a result states."""
    stated = (given for given in result.derivation.givens if given.label in ("Class", "Combined class"))
    return [given.formula.args[::2] for given in stated if given.formula]


def at_each_point(values: Sequence[sp.Expr]) -> sp.Expr:
    """Write a function by its values on the sample."""
    return values[0] if len(set(values)) == 1 else nt.Row(*values)


def short_end(result: Result, side: int) -> sp.Expr:
    """One end of a numeric result, rounded outward to a short decimal."""
    end = without_floats(result.upper if side == ABOVE else result.lower)
    if end.is_infinite:
        return end
    return side * sp.ceiling(side * short_decimal(end, side, _DIGITS) / _FINEST) * _FINEST
