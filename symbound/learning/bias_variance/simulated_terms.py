"""Estimate bias and variance from simulated datasets. The standard errors give no guarantee."""

import math
from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Prose, Table, say
from symbound.learning.bias_variance.batch_least_squares import Solver
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import Finding, RuleFindings, to_precision
from symbound.learning.bias_variance.random_fits import Fits, Values, columns_at, draw, fit_random
from symbound.learning.bias_variance.regularity import finite_moments, has_full_rank
from symbound.learning.bias_variance.simulation_budget import checked_draws
from symbound.learning.bias_variance.term_methods import term_method
from symbound.learning.bias_variance.weight_moments import begin_mean, rounded_formula
from symbound.lemmas.variance_lemmas import SIMULATED_FITS
from symbound.model.distributions.samples import (
    finite,
)
from symbound.model.distributions.simulation_options import (
    as_decimals,
    rounded,
)
from symbound.numerics.effort import Guarantee
from symbound.numerics.intervals import Floats
from symbound.solving.monte_carlo import monte_carlo, opening

_BATCHES = 20  # each has its own test inputs, so that their error is part of the standard error
_LEAST_BATCHES = 4  # even if time has run out
_TEST_POINTS = 4_000
_OUTLIER = 0.1  # the share of the variance that one dataset may make before it is pointed out


def _test_points(goal: BiasVariance, rng: np.random.Generator) -> tuple[Values, Floats]:
    listed = goal.points if goal.point is None else [(goal.place, sp.S.One)]
    if listed is None:
        return draw(goal, (_TEST_POINTS,), rng), np.full(_TEST_POINTS, 1 / _TEST_POINTS)
    columns = {symbol: np.array([point[symbol] for point, _ in listed], float) for symbol in listed[0][0]}
    return columns, np.array([mass for _, mass in listed], float)


@dataclass(frozen=True)
class _Run:
    batches: list[Fits]  # for a linear class, each keeps only its mean weights
    values: list[float]  # the squared bias, the variance and their sum
    errors: list[float]
    largest: float  # the largest squared distance of a fit from the mean
    done: int


def _run(goal: BiasVariance, solver: Solver | None, planned: int, rng: np.random.Generator) -> _Run:
    count = max(min(_BATCHES, planned // 5), planned * len(goal.parameters) // limits.FITTED_CELLS)
    batches: list[Fits] = []
    sizes: list[int] = []
    farthest: list[float] = []

    def draw_batch(_: int) -> Floats:
        sizes.append(size := (planned + len(sizes)) // count)
        fits, (points, masses) = fit_random(goal, solver, size, rng), _test_points(goal, rng)
        mean, distances = fits.summary(points, masses)
        variance = distances.sum() / (size - 1)
        bias = np.square(mean - columns_at(goal, [goal.target], points)[:, 0]) @ masses - variance / size
        farthest.append(distances.max())
        batches.append(fits if fits.weights is None else Fits(goal, fits.weights.mean(axis=0, keepdims=True)))
        return finite(np.array([[bias], [variance], [bias + variance]]))

    tally = monte_carlo(draw_batch, count, 1, goal.effort, "Datasets", least=_LEAST_BATCHES)
    done = sum(sizes[: tally.done])
    return _Run(batches, tally.estimate.tolist(), tally.standard_error.tolist(), max(farthest), done)


@term_method(Guarantee.SAMPLED, rank=20)
@np.errstate(all="ignore")
def by_simulation(goal: BiasVariance) -> RuleFindings:
    (solver, planned), rng = checked_draws(goal), np.random.default_rng(goal.effort.seed)
    run = _run(goal, solver, planned, rng)
    story = opening(goal.effort, run.done, planned, "datasets with", goal.context.letter("m")) + say(
        ", and fit each."
    )
    if not goal.penalised and not has_full_rank(goal):
        choice = "the one that erm returns" if solver is None else "the one whose weights have the least norm"
        story += say(" If several hypotheses fit equally well, take {}.", choice)
    mean = _mean(goal, run.batches, story, rng)
    bias, variance = goal.begin_bias(goal.target_steps), goal.begin_variance()
    methods = (
        " Take the squared distance of the mean fit from the optimal prediction, less the part of it that "
        "chance alone explains.",
        " Take the sample variance of the predictions.",
    )
    for finding, method, value, error in zip((bias, variance), methods, run.values, run.errors):
        reason = story + say(method)
        if goal.point is None and goal.points is None:
            reason += say(" Average over test inputs that are drawn too.")
        finding.estimates(to_precision(max(value, 0.0), error), SIMULATED_FITS, reason, error)
    order = finite_moments(goal)
    mean.remarks += _warnings(order, 1)
    bias.remarks += _warnings(order, 1)
    variance.remarks += _warnings(order, 2) + _outlier(run)
    return RuleFindings(mean, variance, bias, run.errors[2])


def _outlier(run: _Run) -> list[Prose]:
    total = run.values[1] * run.done
    if run.done < 1_000 or not run.largest > _OUTLIER * total > 0:
        return []
    words = (
        "Warning: one dataset alone makes {}% of the simulated variance. Another seed may change it greatly."
    )
    return [say(words, math.floor(100 * run.largest / total))]


def _warnings(order: sp.Expr, power: int) -> list[Prose]:
    """Warnings about heavy tails, for the prediction's mean (`power` 1) or variance (`power` 2).

    Moments are finite below `order`, and a standard error needs the moment of twice the power.
    """
    quantity, doubt = (
        ("mean predictor", "The mean predictor and the bias may not exist")
        if power == 1
        else ("variance", "The true variance may be infinite")
    )
    if order <= power:
        words = (
            "Warning: heavy tails are not ruled out. {}. A simulation gives a finite number all the same, "
            "and its standard error then means nothing."
        )
        return [say(words, doubt)]
    words = (
        "Warning: the {} is finite, but rare datasets give extreme fits. Its simulation settles slowly, and "
        "the standard error may understate the error."
    )
    return [say(words, quantity)] if order <= 2 * power else []


def _mean(goal: BiasVariance, batches: list[Fits], story: Prose, rng: np.random.Generator) -> Finding:
    if batches[0].weights is None:
        finding, formulas = goal.begin_mean(), [formula for fits in batches for formula in fits.formulas]
        k, m = goal.context.letter("k"), goal.context.letter("m")
        form = nt.average(nt.Call(st.Sub(sp.Symbol("f"), k), goal.x), k, m)
        value = sp.Add(*(formula / len(formulas) for formula in formulas)).xreplace(goal.plain)
        value = value if value.free_symbols else rounded(float(value), 4)
        reason = story + say(" Average the fits {}.", st.Sub(sp.Symbol("f"), k))
        finding.estimates(nt.Shown(form, value) if value.free_symbols else value, SIMULATED_FITS, reason)
        return finding
    weights = np.concatenate([fits.weights for fits in batches if fits.weights is not None])
    means, errors = weights.mean(axis=0), weights.std(axis=0, ddof=1) / math.sqrt(len(weights))
    rows = tuple(
        (weight, as_decimals(to_precision(mean, error)), as_decimals(rounded(error, 2)))
        for weight, mean, error in zip(goal.parameters[: limits.SHOWN_TERMS], means.tolist(), errors.tolist())
    )
    features = batches[0].basis(draw(goal, (200,), rng))[1]
    error = float(np.sqrt((weights @ features.T).var(axis=0, ddof=1).mean() / len(weights)))
    finding = begin_mean(goal)
    finding.estimates(
        goal.shown(rounded_formula(goal, means, features, error)),
        SIMULATED_FITS,
        story + say(" Average their weights."),
        table=Table((say("weight"), say("mean"), say("standard error")), rows),
    )
    return finding
