"""The goal of finding the mean cost of a fit on its own dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property

import sympy as sp

from symbound import mentions
from symbound.derivation.notation import probability_nodes as st
from symbound.errors import UnsupportedError
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import FITTED, Finding, over_datasets
from symbound.learning.bias_variance.training import Training
from symbound.learning.costs.population_question import check_labelled
from symbound.learning.fitting.convex_losses import convex_loss_name

TRAINING_COST = st.EmpiricalRisk(sp.Symbol("C"), FITTED)
TEST_COST = st.Risk(sp.Symbol("C"), FITTED)


@dataclass(frozen=True)
class MeanCosts:
    """The mean cost of the fit on its dataset and on new points. `tested` has no steps until it is found."""

    trained: Finding = field(default_factory=lambda: Finding(over_datasets(TRAINING_COST)))
    tested: Finding = field(default_factory=lambda: Finding(over_datasets(TEST_COST)))


@dataclass(eq=False)
class TrainingCost(Training[MeanCosts]):
    """The mean over datasets of the fit's empirical cost. A method may give the cost on new points too."""

    def __post_init__(self) -> None:
        check_labelled(self.context.population.distribution, self.setting.constants)

    @property
    def is_squared(self) -> bool:
        return convex_loss_name(self.context.loss.given) == "squared"

    @cached_property
    def squares(self) -> BiasVariance | None:
        """The goal of bias and variance for the same fit, or None unless the cost is the squared one."""
        shared = (getattr(self, each.name) for each in fields(Training))
        return BiasVariance(*shared) if self.is_squared else None

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> UnsupportedError:
        if obstacles:
            return obstacles[-1]
        if self.is_squared:
            return UnsupportedError(
                "No exact rule applies to this class and distribution. ", mentions.ALLOW_SIMULATION
            )
        return UnsupportedError(
            "Under this cost the datasets must be listed. Give a distribution with finitely many outcomes "
            "and a small n, and leave out ",
            mentions.METHOD,
            ".",
        )
