"""The law of one variable, given the earlier ones. Its parameters are formulas in those and in constants.

A new family is one subclass of `Family`, with the spelling of its name in `MARKS`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import sympy as sp

from symbound import limits
from symbound.numerics.facts import Facts
from symbound.numerics.floats import Approximation
from symbound.numerics.piecewise import choice

Atoms = list[tuple[sp.Expr, sp.Expr]]
"""Each value with its probability."""


@dataclass(frozen=True)
class Premise:
    """A requirement that `sides` increase from left to right. `demand` says it in words."""

    sides: tuple[sp.Expr, ...]
    is_strict: bool
    demand: str


def chance(probability: sp.Expr) -> Premise:
    """The premise that a probability lies between 0 and 1."""
    return Premise((sp.S.Zero, probability, sp.S.One), False, "a probability must lie between 0 and 1")


class Law(ABC):
    is_atomless = False

    @property
    def parameters(self) -> tuple[sp.Expr, ...]:
        """The formulas that the law is given by: by default, its dataclass fields."""
        return tuple(vars(self).values())

    @abstractmethod
    def ends(self) -> list[tuple[sp.Expr, sp.Expr]]:
        """Closed intervals that together hold every value."""

    @abstractmethod
    def moment(self, order: int) -> sp.Expr:
        """The mean of the variable to this power."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, size: int, at: Approximation) -> Any:
        """Draw `size` values. `at` evaluates a parameter on the draws of the earlier variables."""

    def premises(self) -> Iterator[Premise]:
        yield from ()

    def atoms(self, given: dict[sp.Expr, sp.Expr]) -> Atoms | None:
        """List each value with its probability, given the earlier variables; None unless that is possible."""
        return None

    def listed(self) -> list[sp.Expr]:
        """The values that the law names, even with probability 0."""
        return [value for value, _ in self.atoms({}) or ()]

    def density(self, t: sp.Expr) -> sp.Expr | None:
        return None

    def cdf(self, t: sp.Expr, facts: Facts) -> sp.Expr | None:
        """The distribution function at a finite t. None unless the law has a density."""
        return None


class Family(Law):
    """A law that is typed as a call. Its dataclass fields are the arguments."""

    usage: ClassVar[str]


@dataclass(frozen=True)
class Uniform(Family):
    low: sp.Expr
    high: sp.Expr
    usage = "Uniform(low, high)"
    is_atomless = True

    def premises(self) -> Iterator[Premise]:
        yield Premise((self.low, self.high), True, "the lower bound must come first, below the upper one")

    def ends(self) -> list[tuple[sp.Expr, sp.Expr]]:
        return [(self.low, self.high)]

    def density(self, t: sp.Expr) -> sp.Expr:
        return choice(sp.And(self.low <= t, t <= self.high), 1 / (self.high - self.low), 0)

    def cdf(self, t: sp.Expr, facts: Facts) -> sp.Expr:
        clipped = -facts.maximum([-facts.maximum([t, self.low]), -self.high])
        return sp.cancel((clipped - self.low) / (self.high - self.low))

    def moment(self, order: int) -> sp.Expr:
        return sp.Add(*(self.low**k * self.high ** (order - k) for k in range(order + 1))) / (order + 1)

    def draw(self, rng: np.random.Generator, size: int, at: Approximation) -> Any:
        return at(self.low) + at(self.high - self.low) * rng.random(size)


@dataclass(frozen=True)
class Normal(Family):
    mean: sp.Expr
    deviation: sp.Expr
    usage = "Normal(mean, standard deviation)"
    is_atomless = True

    def premises(self) -> Iterator[Premise]:
        yield Premise((sp.S.Zero, self.deviation), True, "a standard deviation must be positive")

    def ends(self) -> list[tuple[sp.Expr, sp.Expr]]:
        return [(-sp.oo, sp.oo)]

    def density(self, t: sp.Expr) -> sp.Expr:
        return sp.exp(-(((t - self.mean) / self.deviation) ** 2) / 2) / (self.deviation * sp.sqrt(2 * sp.pi))

    def cdf(self, t: sp.Expr, facts: Facts) -> sp.Expr:
        return (1 + sp.erf((t - self.mean) / (self.deviation * sp.sqrt(2)))) / 2

    def moment(self, order: int) -> sp.Expr:
        return sp.Add(
            *(
                math.comb(order, k) * math.prod(range(1, k, 2)) * self.deviation**k * self.mean ** (order - k)
                for k in range(0, order + 1, 2)
            )
        )

    def draw(self, rng: np.random.Generator, size: int, at: Approximation) -> Any:
        return at(self.mean) + at(self.deviation) * rng.standard_normal(size)


@dataclass(frozen=True)
class Exponential(Family):
    rate: sp.Expr
    usage = "Exponential(rate)"
    is_atomless = True

    def premises(self) -> Iterator[Premise]:
        yield Premise((sp.S.Zero, self.rate), True, "a rate must be positive")

    def ends(self) -> list[tuple[sp.Expr, sp.Expr]]:
        return [(sp.S.Zero, sp.oo)]

    def density(self, t: sp.Expr) -> sp.Expr:
        return choice(t >= 0, self.rate * sp.exp(-self.rate * t), 0)

    def cdf(self, t: sp.Expr, facts: Facts) -> sp.Expr:
        return 1 - sp.exp(-self.rate * facts.maximum([t, sp.S.Zero]))

    def moment(self, order: int) -> sp.Expr:
        return sp.factorial(order) / self.rate**order

    def draw(self, rng: np.random.Generator, size: int, at: Approximation) -> Any:
        return rng.standard_exponential(size) / at(self.rate)


@dataclass(frozen=True)
class Bernoulli(Family):
    p: sp.Expr
    usage = "Bernoulli(probability of 1)"

    def premises(self) -> Iterator[Premise]:
        yield chance(self.p)

    def ends(self) -> list[tuple[sp.Expr, sp.Expr]]:
        return [(sp.S.Zero, sp.S.Zero), (sp.S.One, sp.S.One)]

    def atoms(self, given: dict[sp.Expr, sp.Expr]) -> Atoms:
        return [(sp.S.Zero, 1 - self.p), (sp.S.One, self.p)]

    def moment(self, order: int) -> sp.Expr:
        return self.p if order else sp.S.One

    def draw(self, rng: np.random.Generator, size: int, at: Approximation) -> Any:
        return 1.0 * (rng.random(size) < at(self.p))


@dataclass(frozen=True)
class Integers(Law):
    """The uniform law on the integers from `first` to `last`."""

    first: sp.Expr
    last: sp.Expr

    def premises(self) -> Iterator[Premise]:
        yield Premise((self.first, self.last), False, "the lower bound must come first")

    def ends(self) -> list[tuple[sp.Expr, sp.Expr]]:
        return [(self.first, self.last)]

    def atoms(self, given: dict[sp.Expr, sp.Expr]) -> Atoms | None:
        first, last = (sp.S.One * end.xreplace(given) for end in self.parameters)
        if not (first.is_Integer and last.is_Integer) or last - first >= limits.FINITE_SET:
            return None
        return [(sp.Integer(k), 1 / (last - first + 1)) for k in range(first, last + 1)]

    def moment(self, order: int) -> sp.Expr:
        total = sp.bernoulli(order + 1, self.last + 1) - sp.bernoulli(order + 1, self.first)  # Faulhaber
        return sp.cancel(total / (order + 1) / (self.last - self.first + 1))

    def draw(self, rng: np.random.Generator, size: int, at: Approximation) -> Any:
        first, last = (np.rint(at(end)) for end in self.parameters)
        return first + np.floor((last - first + 1) * rng.random(size))


@dataclass(frozen=True)
class Defined(Law):
    """The law of a variable that is a formula in the earlier ones."""

    formula: sp.Expr

    def ends(self) -> list[tuple[sp.Expr, sp.Expr]]:
        return [(self.formula, self.formula)]

    def atoms(self, given: dict[sp.Expr, sp.Expr]) -> Atoms:
        return [(self.formula, sp.S.One)]

    def moment(self, order: int) -> sp.Expr:
        return self.formula**order

    def draw(self, rng: np.random.Generator, size: int, at: Approximation) -> Any:
        return at(self.formula) + np.zeros(size)


@dataclass(frozen=True)
class Mixture(Law):
    """One of several laws, each with its probability. A finite law is a mixture of single values."""

    weights: tuple[sp.Expr, ...]
    parts: tuple[Law, ...]

    @property
    def is_atomless(self) -> bool:  # type: ignore[override]
        return all(part.is_atomless for _, part in self._possible)

    @property
    def _possible(self) -> list[tuple[sp.Expr, Law]]:
        return [(weight, part) for weight, part in zip(self.weights, self.parts) if weight != 0]

    @property
    def parameters(self) -> tuple[sp.Expr, ...]:
        return (*self.weights, *(parameter for part in self.parts for parameter in part.parameters))

    def premises(self) -> Iterator[Premise]:
        yield from map(chance, dict.fromkeys(self.weights))
        yield from (premise for part in self.parts for premise in part.premises())

    def ends(self) -> list[tuple[sp.Expr, sp.Expr]]:
        return [ends for _, part in self._possible for ends in part.ends()]

    def listed(self) -> list[sp.Expr]:
        return [value for part in self.parts for value in part.listed()]

    def atoms(self, given: dict[sp.Expr, sp.Expr]) -> Atoms | None:
        found: Atoms = []
        for weight, part in self._possible:
            if (atoms := part.atoms(given)) is None:
                return None
            found += [(value, weight * mass) for value, mass in atoms]
        return found

    def density(self, t: sp.Expr) -> sp.Expr | None:
        if not self.is_atomless:
            return None
        return sp.Add(*(weight * part.density(t) for weight, part in self._possible))

    def cdf(self, t: sp.Expr, facts: Facts) -> sp.Expr | None:
        parts = [(weight, part.cdf(t, facts)) for weight, part in self._possible]
        if any(below is None for _, below in parts):
            return None
        return sp.Add(*(weight * below for weight, below in parts))

    def moment(self, order: int) -> sp.Expr:
        return sp.Add(*(weight * part.moment(order) for weight, part in self._possible))

    def draw(self, rng: np.random.Generator, size: int, at: Approximation) -> Any:
        left, values = rng.random(size), np.zeros(size)
        for weight, part in self._possible:
            values = np.where(left >= 0, part.draw(rng, size, at), values)
            left = left - at(weight)
        return values


FAMILIES: dict[str, type[Family]] = {family.__name__: family for family in Family.__subclasses__()}
