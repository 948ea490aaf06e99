"""The bias-variance decomposition of the least-squares predictor."""

from collections.abc import Sequence

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Table, say
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import (
    FITTED,
    MEAN,
    OPTIMAL,
    Finding,
    FindingReport,
    over_datasets,
)
from symbound.learning.bias_variance.three_terms import find_terms, total_of
from symbound.model.aliases import Formula, Seed, TableLike
from symbound.model.class_tree import FunctionClass
from symbound.model.costs import Cost
from symbound.model.distributions.distribution import DistributionLike
from symbound.numerics.effort import Effort

_TERMS = ("bias_squared", "variance", "noise")
_CELL = 40  # characters


def bias_variance(
    hypotheses: FunctionClass,
    distribution: DistributionLike,
    n: Formula,
    *,
    at: Formula | TableLike | None = None,
    ridge: Formula | None = None,
    penalise_bias: bool = False,
    method: str = "auto",
    draws: int | None = None,
    rng: Seed = 0,
    timeout: float | None = limits.SECONDS,
    progress: bool = True,
) -> Result:
    """Squared bias, variance and noise of a fit.

    They add up to the expected squared cost of the predictor that `erm` fits to n random points. Where no
    exact rule applies, datasets are simulated, which gives an estimate with a `.standard_error`.

    Parameters
    ----------
    hypotheses, distribution
        The class, and the law of (x, y).
    n
        The number of points in a dataset: a whole number, or "n" for a formula.
    at
        The test input. By default each term is averaged over the input.
    ridge, penalise_bias
        As in `erm`.
    method, draws, rng, timeout, progress
        As in `expected_rademacher`. A draw is a dataset.

    Returns
    -------
    Result
        `.bias_squared`, `.variance`, `.noise`, `.total` and `.mean_predictor` are Results of their own.

    Examples
    --------
    >>> import symbound as sb
    >>> constants = sb.HypothesisClass("c", where="c in R")
    >>> r = sb.bias_variance(constants, "x ~ Uniform(0, 1); y = x", "n")
    >>> r.bias_squared.value, r.variance.value, r.noise.value
    (1/12, 1/(12*n), 0)
    """
    effort = Effort.of(method, timeout=timeout, progress=progress, draws=draws, rng=rng)
    goal = BiasVariance.of(hypotheses, distribution, n, Cost("squared"), ridge, penalise_bias, effort)
    if at is not None:
        goal.set_point(at)
    terms, mean, error = find_terms(goal)
    question = goal.question("bias-variance", at=goal.at)
    givens = [*goal.givens(), _notation(goal)]
    report = FindingReport(givens, question, goal.own_symbols, goal.point_remarks())
    total, titles = total_of(goal, terms, error), ("Squared bias", "Variance", "Noise")
    parts = {name: report.result(title, term) for name, title, term in zip(_TERMS, titles, terms)}
    summary = _summary(titles, terms, list(parts.values()))
    parts["total"] = report.result("Bias and variance", total, summary=summary)
    parts["mean_predictor"] = report.result("Mean predictor", mean)
    return report.result("Bias and variance", total, summary=summary, parts=parts)


def _summary(titles: Sequence[str], terms: Sequence[Finding], results: Sequence[Result]) -> Table | None:
    """The table of the three terms, or None if a formula is too long for a table."""
    rows: list[tuple[str, sp.Basic, str]] = []
    for title, term, result in zip(titles, terms, results):
        if not term.is_exact or printed_length(term.current) <= _CELL:
            rows.append((title.lower(), term.current, result.kind))
        elif term.value.is_number:
            rows.append((title.lower(), nt.Decimal(term.value), "exact, but rounded here"))
        else:
            return None
    return Table((say("term"), say("value"), say("kind")), tuple(rows))


def _notation(goal: BiasVariance) -> Given:
    where = (
        say("Each term is taken at a fixed {}, and averaged over {} last.", goal.x, goal.x)
        if goal.point is None
        else say("The test input is {}.", goal.test_input)
    )
    mean = nt.Chain(nt.Call(MEAN, goal.x), "=", over_datasets(nt.Call(FITTED, goal.x)))
    return Given(
        "Notation", say("The mean predictor is {}, and {} is the optimal predictor. {}", mean, OPTIMAL, where)
    )
