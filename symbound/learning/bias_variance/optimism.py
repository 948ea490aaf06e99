"""The mean cost of least squares on its own dataset, where the datasets are too many to fit one by one."""

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Equation, Prose, at, say
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import OPTIMAL, variance_of
from symbound.learning.bias_variance.finite_designs import describe, over_designs
from symbound.learning.bias_variance.random_fits import fit_random
from symbound.learning.bias_variance.regularity import is_generic
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.bias_variance.simple_fits import sample_mean
from symbound.learning.bias_variance.simulation_budget import checked_draws
from symbound.learning.bias_variance.training_cost import MeanCosts, TrainingCost
from symbound.learning.bias_variance.wishart import normal_design
from symbound.lemmas.variance_lemmas import (
    GIVEN_THE_INPUTS,
    RESIDUAL_FREEDOM,
    SAMPLE_VARIANCE,
    SIMULATED_COSTS,
)
from symbound.model.distributions.samples import (
    finite,
)
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.numerics.intervals import Floats
from symbound.solving.monte_carlo import monte_carlo
from symbound.solving.planner import method


@method(TrainingCost, Guarantee.EXACT, rank=20)
def by_sample_variance(sought: TrainingCost) -> MeanCosts | None:
    goal, costs = sought.squares, MeanCosts()
    if goal is None or goal.penalised or (found := sample_mean(goal)) is None:
        return None
    term, square, spread = found.term, found.square, found.variance
    name = variance_of(goal.shown(term))
    reason = say(
        "The fitted weight is the sample mean of {}. The points lie closer to their own mean than to the "
        "true one, by the variance of that mean, {}.",
        goal.shown(term),
        nt.Over(name, SIZE),
    )
    form = nt.product(square, nt.Over(nt.Terms(SIZE, -1), SIZE), name)
    use = at(u=goal.shown(term))
    costs.trained.equals(form, SAMPLE_VARIANCE, reason, equations=[Equation(name, spread)], bindings=[use])
    costs.trained.collect(square * spread * (goal.context.size - 1) / goal.context.size)
    return costs


def _residual(goal: BiasVariance) -> tuple[sp.Expr, Prose] | None:
    """The mean square of the errors, and the reason why they meet the premises of RESIDUAL_FREEDOM."""
    if (design := normal_design(goal)) is not None:
        return design.residual, say(
            "the features are jointly normal, and the best hypothesis's residual is independent of them"
        )
    if goal.ordinary is None or not is_generic(goal) or goal.noise.has(*goal.inputs):
        return None
    if goal.is_tabulated or goal.target_weights is None:
        return None
    return goal.noise, say("{} is in the class, and the noise has the same variance at every input", OPTIMAL)


@method(TrainingCost, Guarantee.EXACT, rank=30)
def by_freedom(sought: TrainingCost) -> MeanCosts | None:
    goal, costs = sought.squares, MeanCosts()
    if goal is None:
        return None
    count, full = len(goal.parameters), say("the design has full rank with probability 1")
    if goal.ordinary and goal.context.count and goal.context.count <= count and is_generic(goal):
        reason = say("There are no more points than weights, so the fit passes through every point.")
        costs.trained.equals(sp.S.Zero, RESIDUAL_FREEDOM, reason, checked=[full])
        return costs
    if (found := _residual(goal)) is None or (goal.context.count and goal.context.count < count):
        return None
    r, p = map(goal.context.letter, "rp")
    reason = say(
        "The fit takes up the part of the errors that lies in {} of their {} dimensions, one for each "
        "weight. Each of the others keeps its mean square {}.",
        p,
        SIZE,
        r**2,
    )
    costs.trained.equals(
        nt.Product(nt.Over(nt.Terms(SIZE, nt.Product(-1, p)), SIZE), r**2),
        RESIDUAL_FREEDOM,
        reason,
        checked=[found[1], full],
        assumed=[] if goal.context.count else [say("{}", nt.Chain(SIZE, "≥", count))],
        equations=[Equation(p, sp.Integer(count)), Equation(r**2, found[0])],
    )
    costs.trained.collect(found[0] * (goal.context.size - count) / goal.context.size)
    return costs


@method(TrainingCost, Guarantee.EXACT, rank=40)
def by_designs(sought: TrainingCost) -> MeanCosts | None:
    goal, costs = sought.squares, MeanCosts()
    if goal is None or (designs := over_designs(goal)) is None:
        return None
    reason = say(" In each case the residuals are linear in the labels, which gives their mean square.")
    costs.trained.equals(
        shortest_equivalent(designs.empirical_cost), GIVEN_THE_INPUTS, describe(designs) + reason
    )
    return costs


@method(TrainingCost, Guarantee.SAMPLED, rank=10)
@np.errstate(all="ignore")
def by_simulated_costs(sought: TrainingCost) -> MeanCosts | None:
    goal, costs = sought.squares, MeanCosts()
    if goal is None:
        return None
    (solver, planned), effort = checked_draws(goal), goal.effort
    rng, at_once = np.random.default_rng([effort.seed, 2]), max(10, min(planned // 20, 10**5))

    def draw(count: int) -> Floats:
        return finite(np.array(fit_random(goal, solver, count, rng).costs))

    tally = monte_carlo(draw, planned, at_once, effort, "Datasets")
    reason = say(
        "Draw {} datasets with seed {}, fit each, and average the cost of each fit on its own dataset.",
        tally.done,
        str(effort.seed),
    )
    costs.trained.estimates_by(tally, SIMULATED_COSTS, reason)
    costs.trained.remarks += goal.tail_warnings("the expectation")
    return costs
