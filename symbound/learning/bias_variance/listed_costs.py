"""The mean training cost and test cost of the fit under any cost, by listing every dataset."""

from functools import cache

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import say
from symbound.language.numbers import substitute
from symbound.learning.bias_variance.every_dataset import (
    SHOWN_DATASETS,
    describe,
    fit_every_dataset,
    table_of,
)
from symbound.learning.bias_variance.finding import DATASET
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.bias_variance.training_cost import TEST_COST, TRAINING_COST, MeanCosts, TrainingCost
from symbound.lemmas.variance_lemmas import EVERY_DATASET
from symbound.model.distributions.joint import Outcomes
from symbound.model.distributions.samples import (
    count_multisets,
)
from symbound.numerics.effort import Guarantee
from symbound.solving.planner import method


@method(TrainingCost, Guarantee.EXACT, rank=10)
def by_short_listing(goal: TrainingCost) -> MeanCosts | None:
    """List the datasets first if they fit in a short table, which is the plainest derivation."""
    return _listed(goal) if count_multisets(_outcomes(goal), goal.context.count) <= SHOWN_DATASETS else None


@method(TrainingCost, Guarantee.EXACT, rank=50)
def by_listing(goal: TrainingCost) -> MeanCosts | None:
    return _listed(goal)


def _outcomes(goal: TrainingCost) -> Outcomes | None:
    """The probability of each outcome: a point followed by its label as it is read, which may be a word."""
    rows, read = goal.context.population.rows or {}, goal.context.loss.read
    return {(*point, read(y)): mass for point, labels in rows.items() for y, mass in labels.items()} or None


def _listed(goal: TrainingCost) -> MeanCosts | None:
    if goal.context.count is None or (outcomes := _outcomes(goal)) is None:
        return None
    cost, size, costs = goal.context.loss.cost, goal.context.size, MeanCosts()
    cost._check((), {row[-1] for row in outcomes})

    @cache
    def cost_at(formula: sp.Expr, row: tuple[sp.Expr, ...]) -> sp.Expr:
        prediction = substitute(formula, dict(zip(goal.inputs, row[:-1])))
        return goal.context.loss.at(prediction, row[-1])

    datasets = fit_every_dataset(goal, outcomes)
    own = [shortest_equivalent(sp.Add(*(cost_at(d.formula, row) for row in d.rows)) / size) for d in datasets]
    new = [
        shortest_equivalent(sp.Add(*(mass * cost_at(d.formula, row) for row, mass in outcomes.items())))
        for d in datasets
    ]
    formulas = [goal.briefly(each.formula) for each in datasets]
    is_least_squares = goal.is_squared and goal.free is not None
    for finding, name, values, where in (
        (costs.trained, TRAINING_COST, own, "that dataset"),
        (costs.tested, TEST_COST, new, "new points"),
    ):
        table = table_of(datasets, formulas, {name: values})
        reason = describe(datasets, is_least_squares) + say(
            " Fit each, and take the fit's cost on {}.", where
        )
        terms = [nt.Product(each.mass, value) for each, value in zip(datasets, values) if value != 0]
        general = st.Summation(nt.Product(st.Probability(DATASET), name), DATASET)
        finding.equals(nt.terms(*terms) if table else general, EVERY_DATASET, reason, table=table)
        if terms or not table:
            finding.collect(sp.Add(*map(nt.plain, terms)))
    return costs
