"""The public question: the bias, the variance and the noise of the least-squares predictor."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.result import Result
from symbound.derivation.steps import EVALUATION, Given, Lemma, Table, say
from symbound.errors import UnsupportedError
from symbound.learning.integration.working import answer
from symbound.learning.spread.averages import by_sample_mean, by_single_hypothesis, by_unbiasedness
from symbound.learning.spread.datasets import by_datasets, by_few_datasets
from symbound.learning.spread.designs import by_designs
from symbound.learning.spread.findings import (
    FITTED,
    MEAN,
    OPTIMAL,
    UNDEFINED,
    Finding,
    Found,
    Report,
    over_datasets,
    squared_gap,
    tidy,
    variance_of,
)
from symbound.learning.spread.interpolation import by_interpolation, by_quadrature
from symbound.learning.spread.normal import by_normal_design, normal_blowup
from symbound.learning.spread.simulation import by_simulation, simulate_noise
from symbound.learning.spread.study import Study
from symbound.learning.spread.tails import by_blowup
from symbound.learning.spread.training import Training
from symbound.model.classes import FunctionClass
from symbound.model.costs import Cost
from symbound.model.distributions.distribution import Distribution
from symbound.numerics.effort import Effort

BIAS_VARIANCE = Lemma(
    "bias-variance",
    "Decompose",
    "At a fixed x, E(f_D(x) - Y)² = (E f_D(x) - f*(x))² + Var f_D(x) + Var(Y | x), where f*(x) = E[Y | x]. "
    "The average over x is taken last.",
    ("the squared cost", "finite second moments", "the test point is independent of the dataset"),
)
INFINITE_SPREAD = Lemma(
    "infinite-spread",
    "Bound by the variance",
    "The mean squared distance of a prediction from an independent label is at least the prediction's "
    "variance.",
    ("the test point is independent of the dataset",),
)
THREE_TERMS = Lemma(
    "three-terms", "Add the three terms", "A sum is known as well as the least known of its terms."
)
PARTS = ("bias_squared", "variance", "noise", "total", "mean_predictor")
_CELL = 40  # characters
_LABEL = sp.Symbol("y")
# Each gives None where it does not apply.
_EXACT: tuple[Callable[[Study], Found | None], ...] = (
    by_single_hypothesis, by_sample_mean, by_few_datasets, by_designs, by_normal_design,
    by_unbiasedness, by_interpolation, by_datasets,
)  # fmt: skip


def bias_variance(
    hypotheses: FunctionClass,
    distribution: Distribution | str,
    n: Any,
    *,
    at: Any = None,
    ridge: Any = None,
    penalise_bias: bool = False,
    method: str = "auto",
    draws: int | None = None,
    rng: Any = 0,
    timeout: float | None = limits.SECONDS,
    progress: bool = True,
) -> Result:
    """The expected squared cost of the predictor that `erm` fits to n random points, and its three terms.

    It is taken at the input `at`, or else averaged over the input. `.bias_squared`, `.variance`, `.noise`,
    `.total` and `.mean_predictor` are results of their own. Where no exact rule applies, `draws` datasets are
    simulated, and what comes of that is an estimate with a `.standard_error`.
    """
    effort = Effort.of(
        method, limits.TOL, limits.ATOL, timeout, progress, 1 if draws is None else draws, rng=rng
    )
    training = Training(hypotheses, distribution, n, Cost("squared"), ridge, penalise_bias, effort.deadline)
    study = Study(training, at)
    terms, mean, error = find_terms(study, effort, draws and effort.draws)
    options = {"at": study.at, "method": method, "draws": draws and effort.draws, "rng": effort.seed}
    question = training.question("bias-variance") | options | {"timeout": timeout and float(timeout)}
    report = Report(
        [*training.givens(), _notation(study)], question, training.own_symbols, study.point_remarks()
    )
    total, titles = total_of(study, terms, error), ("Squared bias", "Variance", "Noise")
    parts = {name: report.result(title, term) for name, title, term in zip(PARTS, titles, terms)}
    summary = _summary(titles, terms, list(parts.values()))
    parts["total"] = report.result("Bias and variance", total, summary=summary)
    parts["mean_predictor"] = report.result("Mean predictor", mean)
    return report.result("Bias and variance", total, summary=summary, parts=parts)


def _summary(titles: Sequence[str], terms: Sequence[Finding], results: Sequence[Result]) -> Table | None:
    """None if a formula is too long for a table."""
    rows: list[tuple[str, sp.Basic, str]] = []
    for title, term, result in zip(titles, terms, results):
        if not term.is_exact or len(str(term.current)) <= _CELL:
            rows.append((title.lower(), term.current, result.kind))
        elif term.value.is_number:
            rows.append((title.lower(), nt.Decimal(term.value), "exact, but rounded here"))
        else:
            return None
    return Table((say("term"), say("value"), say("kind")), tuple(rows))


def _notation(study: Study) -> Given:
    where = (
        say("Each term is taken at a fixed {}, and averaged over {} last.", study.x, study.x)
        if study.point is None
        else say("The test input is {}.", nt.Chain(study.x, "=", nt.row(list(study.point.values()))))
    )
    mean = nt.Chain(nt.Call(MEAN, study.x), "=", over_datasets(nt.Call(FITTED, study.x)))
    return Given(
        "Notation", say("The mean predictor is {}, and {} is the optimal predictor. {}", mean, OPTIMAL, where)
    )


def find_terms(
    study: Study, effort: Effort, draws: int | None
) -> tuple[list[Finding], Finding, float | None]:
    """The three terms, the mean predictor, and the standard error of the terms' sum."""
    noise = _noise(study, effort)
    found = by_blowup(study, normal_blowup(study)) or Found()
    if fixed := _at_fixed_point(study):
        found.bias, found.variance = fixed
    obstacle = None
    rules = () if effort.method == "monte-carlo" else _EXACT + (by_quadrature,) * (effort.method == "auto")
    for rule in rules:
        try:
            if not (found.mean and found.bias and found.variance) and (more := rule(study)):
                _merge(found, more)
                found.bias = found.bias or _bias(study, found.mean)
        except UnsupportedError as error:
            obstacle = obstacle or error
    if not (found.mean and found.bias and found.variance):
        if effort.method in ("exact", "enclosure"):
            reason = f" {obstacle}" if obstacle else ""
            raise UnsupportedError(
                f"No exact rule applies to this class and distribution.{reason} "
                "Leave out method= to simulate it."
            )
        _merge(found, by_simulation(study, effort, draws))
    assert found.mean and found.bias and found.variance
    terms = [found.bias, found.variance, noise]
    if effort.method == "exact" and not all(term.is_exact for term in terms):
        raise UnsupportedError(
            "An integral over x has no known closed form. Leave out method= to enclose it."
        )
    return terms, found.mean, _error_of_sum(terms, found.error)


def _error_of_sum(terms: list[Finding], joint_error: float | None) -> float | None:
    """Bias and variance are simulated together, and the noise on its own."""
    if all(term.error is None for term in terms):
        return None
    bias, variance, noise = (term.error or 0.0 for term in terms)
    return math.hypot((joint_error or 0.0) if bias and variance else bias + variance, noise)


def _merge(found: Found, more: Found) -> None:
    found.mean, found.bias = found.mean or more.mean, found.bias or more.bias
    found.variance, found.error = found.variance or more.variance, more.error


def _averaged(study: Study, finding: Finding, formula: sp.Expr, written: sp.Expr | None, words: str) -> None:
    """From a term's name to its value, by way of its formula where that can be shown."""
    value = tidy(study.over_inputs(formula))
    if written is not None and study.point is None and formula.has(*study.inputs) and len(str(written)) < 120:
        finding.equals(st.Expectation(written, study.x), EVALUATION, say(words))
        words = ""
    if formula.has(*study.inputs) or written is None:
        how = (
            "Sum over the values of the input, with their probabilities."
            if study.points
            else "Integrate over the input."
        )
        how += " The integral is enclosed by certified quadrature." * value.has(nt.Within)
        words = f"{words} {how if study.point is None else 'Evaluate at the test input.'}".strip()
    finding.equals(answer(value), EVALUATION, say(words))


def _bias(study: Study, mean: Finding | None) -> Finding | None:
    if mean is None:
        return None
    predictor = mean.value.xreplace({plain: x for x, plain in study.training.plain.items()})
    finding = study.begin_bias([*study.target_steps, *mean.lead, *mean.steps])
    finding.remarks = list(mean.remarks)
    gap = predictor - study.target
    if sp.expand(gap) == 0:
        finding.equals(sp.S.Zero, EVALUATION, say("The mean predictor is the optimal one."))
        return finding
    written = None if study.is_tabulated else squared_gap(study.shown(predictor), study.shown(study.target))
    _averaged(study, finding, gap**2, written, "Put in the mean predictor and the optimal one.")
    return finding


def _at_fixed_point(study: Study) -> tuple[Finding, Finding] | None:
    """The bias and the variance, if all hypotheses agree at the asked point."""
    linear = study.linear
    if study.point is None or linear is None or any(study.over_inputs(each) != 0 for each in linear.features):
        return None
    bias, variance = study.begin_bias(study.target_steps), study.begin_variance()
    reason = say("Every hypothesis predicts {} at the test input.", study.over_inputs(linear.offset))
    bias.equals(tidy(study.over_inputs((linear.offset - study.target) ** 2)), EVALUATION, reason)
    variance.equals(sp.S.Zero, EVALUATION, reason)
    return bias, variance


def _noise(study: Study, effort: Effort) -> Finding:
    given = study.x if study.point is None else nt.Chain(study.x, "=", nt.row(list(study.point.values())))
    finding = Finding(study.averaged(variance_of(nt.Chain(_LABEL, "|", given))), study.target_steps)
    written = None if study.is_tabulated else study.shown(study.noise)
    try:
        _averaged(
            study, finding, study.noise, written, "The noise is the variance of the label at a fixed input."
        )
    except UnsupportedError:
        if effort.method in ("exact", "enclosure") or study.constants:
            raise
        simulate_noise(study, effort, finding)
    return finding


def total_of(study: Study, terms: list[Finding], error: float | None) -> Finding:
    bias, variance, noise = terms
    total = Finding(st.Expectation(squared_gap(study.call(FITTED), _LABEL)))
    total.remarks = [remark for term in terms for remark in term.remarks]
    if bias.value == UNDEFINED:
        total.lead = [*bias.lead, *bias.steps, *variance.steps, *noise.steps]
        reason = say(
            "The decomposition into bias and variance needs a mean predictor, so it does not apply. But the "
            "label is independent of the dataset, so the expected cost is at least the variance."
        )
        total.equals(sp.oo, INFINITE_SPREAD, reason)
        return total
    reason = say(
        "Write the error as the sum of {}, {} and {}. At a fixed input the first is a constant, and the "
        "other two are independent with mean 0. So the cross terms of the square vanish, which leaves the "
        "squared bias, the variance and the noise.",
        *(
            nt.Terms(a, nt.Product(-1, b))
            for a, b in (
                (study.call(MEAN), study.call(OPTIMAL)),
                (study.call(FITTED), study.call(MEAN)),
                (study.call(OPTIMAL), _LABEL),
            )
        ),
    )
    total.equals(nt.Terms(*(term.subject for term in terms)), BIAS_VARIANCE, reason)
    total.steps += [step for term in terms for step in (*term.lead, *term.steps)]
    total.adds(
        [(1, term) for term in terms],
        THREE_TERMS,
        say("Add the squared bias, the variance and the noise."),
        error,
    )
    return total
