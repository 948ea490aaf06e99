"""What is known when a question is asked. All goals of all questions use this one `Context` class."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import sympy as sp

from symbound.derivation.name_clashes import AuxiliarySymbol, free_name
from symbound.derivation.steps import Given
from symbound.model.domain import Domain, domain_of
from symbound.model.losses import BoundLoss
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort
from symbound.numerics.facts import Facts

if TYPE_CHECKING:  # a question about one sample should not wait for the distributions to load
    from symbound.model.distributions.population import Population


@dataclass(frozen=True, eq=False)
class Context:
    """What is known about a question. The class, the sample and the constants are in the `setting`.

    A question about a distribution has a `population`, and a question about a cost has a `loss`. As the rules
    meet the parts of the class, they add the lines that state the problem to `givens`.
    """

    setting: Setting
    effort: Effort
    distribution: "Population | None" = None
    cost: BoundLoss | None = None
    givens: list[Given] = field(default_factory=list)
    reserved: frozenset[str] = frozenset()  # the user's names that the setting does not know

    @property
    def population(self) -> "Population":
        assert self.distribution is not None
        return self.distribution

    @cached_property
    def loss(self) -> BoundLoss:
        """The question's loss, written in the setting's symbols."""
        assert self.cost is not None
        return self.cost.using(self.setting.symbols)

    @property
    def facts(self) -> Facts:
        return self.setting.facts if self.distribution is None else self.distribution.facts

    @property
    def size(self) -> sp.Expr:
        return self.setting.size

    @property
    def count(self) -> int | None:
        """The sample size if it is a number, whether or not the points are given."""
        return int(self.size) if self.size.is_Integer else None

    @cached_property
    def domain(self) -> Domain:
        """The set in which the points may lie."""
        return domain_of(self.setting)

    @property
    def open_names(self) -> list[str]:
        """The constants and sizes that have no value, and that a numeric method would need."""
        sizes = (self.size, self.setting.dimension)
        return list(
            dict.fromkeys([*self.setting.symbols, *(s.name for s in sizes if isinstance(s, sp.Symbol))])
        )

    def letter(self, *choices: str) -> sp.Symbol:
        """Return a symbol for the derivation's lines: the first choice that the user has not used."""
        return AuxiliarySymbol(self.free_name(*choices))

    def symbol(self, *choices: str, **assumptions: bool) -> sp.Symbol:
        """Like `letter`, for a symbol that may reach the answer, such as the index of a sum."""
        return sp.Symbol(self.free_name(*choices), **assumptions)

    def free_name(self, *choices: str) -> str:
        return free_name(choices, self.setting.names | self.reserved)

    def reserving(self, names: Iterable[str]) -> "Context":
        return replace(self, reserved=self.reserved.union(names))

    def twin(self) -> "Context":
        """Return a copy for a side calculation, with no names given out and no givens stated yet."""
        return replace(self, setting=self.setting.twin(), givens=[])
