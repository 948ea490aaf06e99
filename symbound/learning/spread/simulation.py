"""Bias and variance from simulated datasets. These are estimates, whatever their standard errors say."""

import math

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import Lemma, Prose, Table, say
from symbound.errors import InputError, TooLargeError, UnsupportedError
from symbound.learning.integration.antiderivatives import MayDiverge
from symbound.learning.integration.expectation import expectation
from symbound.learning.spread.findings import (
    Finding,
    Found,
    as_decimals,
    rounded,
    to_precision,
)
from symbound.learning.spread.fits import (
    Fits,
    Solver,
    Values,
    columns_at,
    draw,
    finite,
    fit_random,
    solver_for,
)
from symbound.learning.spread.regularity import finite_moments, has_full_rank, is_tame
from symbound.learning.spread.study import Study
from symbound.learning.spread.weights import begin_mean, rounded_formula
from symbound.numerics.effort import Effort
from symbound.numerics.intervals import Floats
from symbound.numerics.progress import progress_bar

SIMULATED_FITS = Lemma(
    "simulated-fits",
    "Simulate",
    "Over m independent datasets, the mean of the fitted curves estimates the mean predictor, and their "
    "sample variance v estimates the variance. The squared distance of their mean from f*, less v/m, "
    "estimates the squared bias. None of this guarantees anything.",
    ("the moments are finite",),
)
LEAST_DRAWS = 20
_BATCHES = 20  # each has its own test inputs, so that their error is part of the standard error
_DRAWS = {"free": 100_000, "constrained": 5_000, "one by one": 200}
_TEST_POINTS = 4_000
_NOISE_POINTS = 400_000
_OUTLIER = 0.1  # the share of the variance that one dataset may make before it is pointed out


def require_numbers(study: Study) -> None:
    loose = sp.Tuple(*(study.point or {}).values()).free_symbols
    names = sorted({*map(str, (*study.constants, *loose)), *["n"] * (study.count is None)})
    if names:
        values = "a value" if len(names) == 1 else "values"
        raise UnsupportedError(
            f"No exact rule applies here, and simulation needs numbers: give {', '.join(names)} {values}."
        )
    if study.size * len(study.parameters) > limits.FITTED_CELLS:
        raise TooLargeError(
            f"Simulation is limited to {limits.FITTED_CELLS:,} points times parameters. Lower n."
        )


def _require_second_moment(study: Study) -> None:
    """Where it is not known either way, the simulation carries a warning."""
    try:
        is_infinite = not is_tame(study, study.label) and expectation(study.label**2, study.joint).value.has(
            sp.oo
        )
    except UnsupportedError as error:
        is_infinite = isinstance(error, MayDiverge)
    if is_infinite:
        raise UnsupportedError(
            "The label's mean square is not known to be finite, and the decomposition needs that. Keep x "
            "away from where y grows without bound."
        )


def checked_draws(study: Study, draws: int | None) -> tuple[Solver | None, int]:
    """How the datasets will be fitted, and how many."""
    require_numbers(study)
    if draws is not None and draws < LEAST_DRAWS:
        raise InputError(f"An estimate and its standard error need at least {LEAST_DRAWS} draws.")
    _require_second_moment(study)
    solver = solver_for(study)
    most = _DRAWS["one by one" if solver is None else "free" if study.free else "constrained"]
    affordable = 2 * limits.DRAWN_NUMBERS // (int(study.size) * len(study.parameters) or 1)
    return solver, draws or max(LEAST_DRAWS, min(most, affordable))


def _test_points(study: Study, rng: np.random.Generator) -> tuple[Values, Floats]:
    listed = study.points if study.point is None else [(study.place, sp.S.One)]
    if listed is None:
        return draw(study, (_TEST_POINTS,), rng), np.full(_TEST_POINTS, 1 / _TEST_POINTS)
    columns = {symbol: np.array([point[symbol] for point, _ in listed], float) for symbol in listed[0][0]}
    return columns, np.array([mass for _, mass in listed], float)


@np.errstate(all="ignore")
def by_simulation(study: Study, effort: Effort, draws: int | None) -> Found:
    (solver, planned), rng = checked_draws(study, draws), np.random.default_rng(effort.seed)
    count = max(min(_BATCHES, planned // 5), planned * len(study.parameters) // limits.FITTED_CELLS)
    batches: list[Fits] = []
    rows, largest, done = [], 0.0, 0
    with progress_bar("Datasets", effort.progress) as report:
        for k in range(count):
            if effort.deadline.has_passed and k >= 4:
                break
            size = (planned + k) // count
            fits, (points, masses) = fit_random(study, solver, size, rng), _test_points(study, rng)
            mean, distances = fits.summary(points, masses)
            variance = distances.sum() / (size - 1)
            bias = np.square(mean - columns_at([study.target], points)[:, 0]) @ masses - variance / size
            rows.append((bias, variance, bias + variance))
            largest, done = max(largest, distances.max()), done + size
            batches.append(
                fits if fits.weights is None else Fits(study, fits.weights.mean(axis=0, keepdims=True))
            )
            report(done / planned)
    table = finite(np.array(rows))
    values, errors = table.mean(axis=0).tolist(), (table.std(axis=0, ddof=1) / math.sqrt(len(table))).tolist()
    story = say(
        "{}Draw {} datasets with seed {}{}, and fit each.",
        "No exact rule is within reach. " * (effort.method == "auto"),
        nt.Chain(study.letter("m"), "=", done),
        str(effort.seed),
        say(", before time ran out on the {} that were planned", planned) if done < planned else "",
    )
    if study.ridge == 0 and not has_full_rank(study):
        choice = "the one that erm returns" if solver is None else "the one whose weights have the least norm"
        story += say(" If several hypotheses fit equally well, take {}.", choice)
    tests = say(" Average over test inputs that are drawn too.") * (
        study.point is None and study.points is None
    )
    found = Found(
        _mean(study, batches, story, rng),
        study.begin_variance(),
        study.begin_bias(study.target_steps),
        errors[2],
    )
    assert found.mean and found.variance and found.bias
    words = say(
        " Take the squared distance of the mean fit from the optimal prediction, less the part of it that "
        "chance alone explains."
    )
    order = finite_moments(study)
    found.mean.remarks += _warnings(order, 1)
    for power, finding, reason in (
        (1, found.bias, words),
        (2, found.variance, say(" Take the sample variance of the predictions.")),
    ):
        value, error = max(values[power - 1], 0.0), errors[power - 1]
        finding.remarks += _warnings(order, power)
        finding.estimates(to_precision(value, error), SIMULATED_FITS, story + reason + tests, error)
    if largest > _OUTLIER * values[1] * done > 0 and done >= 1_000:
        share = math.floor(100 * largest / (values[1] * done))
        found.variance.remarks.append(
            say(
                "Warning: one dataset alone makes {}% of the simulated variance. Another seed may change it "
                "greatly.",
                share,
            )
        )
    return found


def _warnings(order: sp.Expr, needed: int) -> list[Prose]:
    """For the mean of a power of the prediction, whose standard error needs twice that power."""
    quantity = "variance" if needed == 2 else "mean predictor"
    if order <= needed:
        doubt = (
            "The true variance may be infinite"
            if needed == 2
            else "The mean predictor and the bias may not exist"
        )
        return [
            say(
                "Warning: heavy tails are not ruled out. {}. A simulation gives a finite number all the "
                "same, and its standard error then means nothing.",
                doubt,
            )
        ]
    if order <= 2 * needed:
        return [
            say(
                "Warning: the {} is finite, but rare datasets give extreme fits. Its simulation settles "
                "slowly, and the standard error may understate the error.",
                quantity,
            )
        ]
    return []


def _mean(study: Study, batches: list[Fits], story: Prose, rng: np.random.Generator) -> Finding:
    if batches[0].weights is None:
        finding, formulas = study.begin_mean(), [formula for fits in batches for formula in fits.formulas]
        k, m = study.letter("k"), study.letter("m")
        form = nt.Product(nt.Over(1, m), nt.Total(nt.Call(st.Sub(sp.Symbol("f"), k), study.x), k, m))
        value = sp.Add(*(formula / len(formulas) for formula in formulas)).xreplace(study.training.plain)
        value = value if value.free_symbols else rounded(float(value), 4)
        reason = story + say(" Average the fits {}.", st.Sub(sp.Symbol("f"), k))
        finding.estimates(nt.Shown(form, value) if value.free_symbols else value, SIMULATED_FITS, reason)
        return finding
    weights = np.concatenate([fits.weights for fits in batches if fits.weights is not None])
    means, errors = weights.mean(axis=0), weights.std(axis=0, ddof=1) / math.sqrt(len(weights))
    rows = tuple(
        (weight, as_decimals(to_precision(mean, error)), as_decimals(rounded(error, 2)))
        for weight, mean, error in zip(
            study.parameters[: limits.SHOWN_TERMS], means.tolist(), errors.tolist()
        )
    )
    features = batches[0].basis(draw(study, (200,), rng))[1]
    error = float(np.sqrt((weights @ features.T).var(axis=0, ddof=1).mean() / len(weights)))
    finding = begin_mean(study)
    finding.estimates(
        study.shown(rounded_formula(study, means, features, error)),
        SIMULATED_FITS,
        story + say(" Average their weights."),
        table=Table((say("weight"), say("mean"), say("standard error")), rows),
    )
    return finding


def simulate_noise(study: Study, effort: Effort, finding: Finding) -> None:
    points = draw(study, (_NOISE_POINTS,), np.random.default_rng([effort.seed, 1]))
    values = finite(columns_at([study.noise], points))
    error = float(values.std()) / math.sqrt(_NOISE_POINTS)
    reason = say(
        "The integral has no known closed form or enclosure. Average the variance of the label over {} "
        "inputs, drawn with seed {}.",
        _NOISE_POINTS,
        str(effort.seed),
    )
    finding.estimates(to_precision(float(values.mean()), error), SIMULATED_FITS, reason, error)
    if not is_tame(study, study.label):
        finding.remarks.append(
            say("Warning: heavy tails are not ruled out, and the true noise may be infinite.")
        )
