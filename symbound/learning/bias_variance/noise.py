"""The noise term: the variance of the label at a fixed input, integrated or else simulated."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import say
from symbound.errors import UnsupportedError
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import Finding, variance_of
from symbound.learning.bias_variance.random_fits import columns_at, draw
from symbound.learning.bias_variance.term_methods import add_value, passing_over_divergence
from symbound.lemmas.variance_lemmas import SIMULATED_FITS
from symbound.model.distributions.samples import finite
from symbound.numerics.effort import Guarantee
from symbound.numerics.intervals import Floats
from symbound.solving.context import Context
from symbound.solving.monte_carlo import monte_carlo
from symbound.solving.planner import Goal, method

_POINTS = 400_000


@dataclass(frozen=True)
class Noise(Goal[Finding]):
    """The noise term of a decomposition into bias and variance."""

    context: Context
    study: BiasVariance

    @property
    def guarantees(self) -> Sequence[Guarantee]:
        """The noise needs no datasets, so it is integrated first even if those are to be simulated."""
        may_simulate = self.effort.may_estimate and not self.setting.symbols
        return tuple(Guarantee) if may_simulate else (Guarantee.EXACT,)

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> UnsupportedError:
        return obstacles[-1]

    def begin(self) -> Finding:
        goal = self.study
        given = goal.x if goal.point is None else goal.test_input
        return Finding(goal.averaged(variance_of(nt.Chain(sp.Symbol("y"), "|", given))), goal.target_steps)


@method(Noise, Guarantee.EXACT, rank=10)
@passing_over_divergence()
def by_integration(noise: Noise) -> Finding:
    goal, finding = noise.study, noise.begin()
    written = None if goal.is_tabulated else goal.shown(goal.noise)
    add_value(goal, finding, goal.noise, written, "The noise is the variance of the label at a fixed input.")
    return finding


@method(Noise, Guarantee.SAMPLED, rank=10)
def by_simulation(noise: Noise) -> Finding:
    goal, finding = noise.study, noise.begin()
    rng = np.random.default_rng([goal.effort.seed, 1])

    def variances(count: int) -> Floats:
        return finite(columns_at(goal, [goal.noise], draw(goal, (count,), rng))[:, 0])

    tally = monte_carlo(variances, _POINTS, _POINTS, goal.effort, "Points")
    reason = say(
        "The integral has no known closed form or enclosure. Average the variance of the label over {} "
        "inputs, drawn with seed {}.",
        _POINTS,
        str(goal.effort.seed),
    )
    finding.estimates_by(tally, SIMULATED_FITS, reason)
    finding.remarks += goal.tail_warnings("the true noise")
    return finding
