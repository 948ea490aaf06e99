"""Exact bias and variance for a finite distribution, by fitting every possible dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, Table, say
from symbound.errors import TooLargeError, UnsupportedError, argument
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import (
    DATASET,
    FITTED,
    MEAN,
    Finding,
    RuleFindings,
    over_datasets,
)
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.bias_variance.term_methods import term_method
from symbound.learning.bias_variance.training import Training
from symbound.learning.integration.expectation_steps import shown_answer
from symbound.lemmas.variance_lemmas import EVERY_DATASET
from symbound.model.distributions.joint import Outcomes
from symbound.model.distributions.samples import (
    count_multisets,
    multisets,
)
from symbound.numerics.effort import Guarantee

SHOWN_DATASETS = 12
_SHOWN_POINTS = 4
_SHORT = 44  # characters in a cell


@dataclass(frozen=True)
class Dataset:
    rows: tuple[tuple[sp.Expr, ...], ...]  # each a point followed by its label
    mass: sp.Expr
    fit: Result
    formula: sp.Expr


def fit_every_dataset(training: Training[Any], outcomes: Outcomes) -> list[Dataset]:
    count = training.context.count
    assert count is not None
    if count_multisets(outcomes, count) > limits.FITTED_DATASETS:
        raise TooLargeError(
            f"The distribution gives more than {limits.FITTED_DATASETS:,} datasets of this size. Lower n."
        )
    listed, found = list(outcomes), []
    for counts, mass in multisets(list(outcomes.values()), count):
        if training.effort.deadline.has_passed:
            raise TooLargeError(
                "Time ran out while the datasets were being fitted. Raise ",
                argument("timeout"),
                ", or lower n.",
            )
        rows = tuple(listed[k] for k in counts.elements())
        fit = training.fit(rows)
        if fit.kind != "exact":
            raise UnsupportedError("The fit to one of the datasets is known only numerically.")
        found.append(Dataset(rows, mass, fit, training.formula_of(fit)))
    return found


def describe(datasets: Sequence[Dataset], is_least_squares: bool) -> Prose:
    words = say(
        "Up to the order of the points, there {} {} possible dataset{}, each with its multinomial "
        "probability.",
        "are" if len(datasets) > 1 else "is",
        len(datasets),
        "s" * (len(datasets) > 1),
    )
    if any(each.formula.is_Piecewise for each in datasets) and not is_least_squares:
        words += say(" Many hypotheses may fit equally well, and the choice can matter: erm's is taken.")
    elif ties := sum(each.fit.unique is not True for each in datasets):
        words += say(
            " On {} of them several hypotheses may fit equally well, and the choice can matter: {}.",
            ties,
            "the weights of least norm are taken"
            if is_least_squares
            else "the one that erm returns is taken",
        )
    return words


def table_of(
    datasets: Sequence[Dataset], formulas: Sequence[sp.Expr], more: Mapping[sp.Expr, Sequence[sp.Expr]]
) -> Table | None:
    """A table of the datasets and their fits, or None if it would be too long or too wide."""
    if len(datasets) > SHOWN_DATASETS or len(datasets[0].rows) > _SHOWN_POINTS:
        return None
    if any(isinstance(row[-1], str) for each in datasets for row in each.rows):
        return None
    points = [nt.Listing(*(nt.Row(nt.row(row[:-1]), row[-1]) for row in each.rows)) for each in datasets]
    columns = [points, [each.mass for each in datasets], formulas, *more.values()]
    if sum(max(printed_length(cell) for cell in column) for column in columns) > 2 * _SHORT - 6 * len(more):
        return None
    x, y = sp.symbols("x y")
    header = (
        say("points {}", nt.Row(x, y)),
        say("probability"),
        (nt.Call(FITTED, x),),
        *((name,) for name in more),
    )
    return Table(header, tuple(zip(*columns)))


@term_method(Guarantee.EXACT, rank=30)
def by_few_datasets(goal: BiasVariance) -> RuleFindings | None:
    """List the datasets early if they fit in a short table, which is the plainest derivation."""
    outcomes = goal.joint.outcomes([*goal.inputs, goal.label])
    return _over_datasets(goal) if count_multisets(outcomes, goal.context.count) <= SHOWN_DATASETS else None


@term_method(Guarantee.EXACT, rank=80)
def by_datasets(goal: BiasVariance) -> RuleFindings | None:
    return _over_datasets(goal)


def _over_datasets(goal: BiasVariance) -> RuleFindings | None:
    outcomes = goal.joint.outcomes([*goal.inputs, goal.label])
    if outcomes is None or goal.context.count is None:
        return None
    datasets = fit_every_dataset(goal, outcomes)
    masses: dict[sp.Expr, sp.Expr] = {}
    for each in datasets:
        masses[each.formula] = masses.get(each.formula, sp.S.Zero) + each.mass
    predictor = sp.Add(*(mass * formula for formula, mass in masses.items()))
    if goal.linear is not None and not predictor.has(sp.Piecewise):
        predictor = sp.collect(sp.expand_mul(predictor), goal.inputs, shortest_equivalent)
    square = sp.Add(*(mass * formula**2 for formula, mass in masses.items()))
    return RuleFindings(_mean(goal, datasets, predictor), _variance(goal, predictor, square))


def _mean(goal: BiasVariance, datasets: Sequence[Dataset], predictor: sp.Expr) -> Finding:
    mean = goal.begin_mean()
    reason = describe(datasets, goal.free is not None) + say(" Fit each, and average the fits.")
    table = table_of(datasets, [goal.briefly(each.formula) for each in datasets], {})
    shown = goal.shown(predictor)
    if shown.has(nt.Mark("sign")):
        reason += say(" The sign of 0 is {}.", nt.Signed(1))
    if printed_length(shown) > 4 * _SHORT:
        form = st.Summation(nt.Product(st.Probability(DATASET), nt.Call(FITTED, goal.x)), DATASET)
        shown = nt.Shown(form, nt.plain(shown))
    mean.equals(shown, EVERY_DATASET, reason, table=table)
    return mean


def _variance(goal: BiasVariance, predictor: sp.Expr, square: sp.Expr) -> Finding:
    """Derive the variance from the mean of the fits and the mean of their squares."""
    variance = goal.begin_variance()
    form = nt.Terms(
        over_datasets(nt.Power(goal.call(FITTED), 2)), nt.Product(-1, nt.Power(goal.call(MEAN), 2))
    )
    variance.equals(
        goal.averaged(form), EVERY_DATASET, say("A variance is the mean square less the square of the mean.")
    )
    values = [shortest_equivalent(goal.over_inputs(each)) for each in (square, predictor**2)]
    words = say("Sum over the datasets{}.", " and the values of the input" if goal.point is None else "")
    if max(printed_length(value) for value in values) <= _SHORT:
        words += say(" The mean square is {}, and the square of the mean is {}.", *map(shown_answer, values))
    variance.equals(shown_answer(shortest_equivalent(values[0] - values[1])), EVERY_DATASET, words)
    return variance
