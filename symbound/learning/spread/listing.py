"""The mean training cost and test cost of the fit under any cost, by listing every dataset."""

from functools import cache

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import say
from symbound.language.numbers import substitute
from symbound.learning.costs.population import Population
from symbound.learning.fitting.losses import kind_of
from symbound.learning.spread.datasets import (
    EVERY_DATASET,
    SHOWN_DATASETS,
    describe,
    fit_every_dataset,
    table_of,
)
from symbound.learning.spread.findings import DATASET, FITTED, Finding
from symbound.learning.spread.forms import tidy
from symbound.learning.spread.training import Training
from symbound.model.coding import coding_for
from symbound.model.distributions.joint import Outcomes
from symbound.model.distributions.samples import (
    count_multisets,
)
from symbound.shattering.subject import outputs_of


def _outcomes(training: Training) -> Outcomes | None:
    """The probability of each outcome: a point followed by its label, which may be a word."""
    population = Population(training.distribution, training.cost, training.setting.constants)
    rows = population.rows or {}
    return {(*point, y): mass for point, labels in rows.items() for y, mass in labels.items()} or None


def is_short(training: Training) -> bool:
    """Whether a table can show every dataset."""
    return count_multisets(_outcomes(training), training.count) <= SHOWN_DATASETS


def by_listing(training: Training, trained: Finding, tested: Finding) -> bool:
    """Derive both costs by listing the datasets. Returns False if they cannot be listed."""
    if training.count is None or (outcomes := _outcomes(training)) is None:
        return False
    if training.cost._is_classification:
        # The labels are coded once, since a small dataset may hold only one of them.
        outputs = outputs_of(training.hypotheses, training.setting.twin())
        training.coding = coding_for(
            training.cost, outputs, training.distribution._labels() or {row[-1] for row in outcomes}
        )
        outcomes = {
            (*row[:-1], training.coding.get(row[-1], row[-1])): mass for row, mass in outcomes.items()
        }
    cost = training.cost._recoded(training.coding)
    cost._check((), {row[-1] for row in outcomes})

    @cache
    def cost_at(formula: sp.Expr, row: tuple[sp.Expr, ...]) -> sp.Expr:
        prediction = substitute(formula, dict(zip(training.joint.inputs, row[:-1])))
        return cost._at(prediction, row[-1], training.setting.symbols)

    datasets, letter = fit_every_dataset(training, outcomes), sp.Symbol("C")
    own = [tidy(sp.Add(*(cost_at(d.formula, row) for row in d.rows)) / training.size) for d in datasets]
    new = [
        tidy(sp.Add(*(mass * cost_at(d.formula, row) for row, mass in outcomes.items()))) for d in datasets
    ]
    columns = {st.EmpiricalRisk(letter, FITTED): own, st.Risk(letter, FITTED): new}
    formulas = [training.briefly(each.formula) for each in datasets]
    is_least_squares = kind_of(cost) == "squared" and training.is_free_and_linear
    for finding, (name, values), where in zip(
        (trained, tested), columns.items(), ("that dataset", "new points")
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
    return True
