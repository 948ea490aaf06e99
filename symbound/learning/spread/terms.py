"""Find the squared bias, the variance and the noise, preferring exact rules, and add them up."""

import math
from collections.abc import Callable

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.steps import EVALUATION, Lemma, say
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
    squared_gap,
    variance_of,
)
from symbound.learning.spread.forms import tidy
from symbound.learning.spread.interpolation import by_interpolation, by_quadrature
from symbound.learning.spread.normal import by_normal_design, normal_blowup
from symbound.learning.spread.simulation import by_simulation, simulate_noise
from symbound.learning.spread.study import Study
from symbound.learning.spread.tails import by_blowup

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
_LABEL = sp.Symbol("y")
# Each gives None where it does not apply.
_EXACT: tuple[Callable[[Study], Found | None], ...] = (
    by_single_hypothesis, by_sample_mean, by_few_datasets, by_designs, by_normal_design,
    by_unbiasedness, by_interpolation, by_datasets,
)  # fmt: skip


def find_terms(study: Study) -> tuple[list[Finding], Finding, float | None]:
    """The three terms, the mean predictor, and the standard error of the terms' sum."""
    noise, method = _noise(study), study.effort.method
    found = by_blowup(study, normal_blowup(study)) or Found()
    if fixed := _at_fixed_point(study):
        found.bias, found.variance = fixed
    obstacle = None
    for rule in {"monte-carlo": (), "auto": (*_EXACT, by_quadrature)}.get(method, _EXACT):
        try:
            if not found.is_complete and (more := rule(study)):
                found.add(more)
                found.bias = found.bias or _bias(study, found.mean)
        except UnsupportedError as error:
            obstacle = obstacle or error
    if not found.is_complete:
        if not study.effort.may_estimate:
            reason = f" {obstacle}" if obstacle else ""
            raise UnsupportedError(
                f"No exact rule applies to this class and distribution.{reason} "
                "Leave out method= to simulate it."
            )
        found.add(by_simulation(study))
    assert found.mean and found.bias and found.variance
    terms = [found.bias, found.variance, noise]
    if method == "exact" and not all(term.is_exact for term in terms):
        raise UnsupportedError(
            "An integral over x has no known closed form. Leave out method= to enclose it."
        )
    return terms, found.mean, _error_of_sum(terms, found.error)


def _error_of_sum(terms: list[Finding], joint_error: float | None) -> float | None:
    """The standard error of the total. Bias and variance share a simulation, and the noise has its own."""
    if all(term.error is None for term in terms):
        return None
    bias, variance, noise = (term.error or 0.0 for term in terms)
    return math.hypot((joint_error or 0.0) if bias and variance else bias + variance, noise)


def _averaged(study: Study, finding: Finding, formula: sp.Expr, written: sp.Expr | None, words: str) -> None:
    """Add the steps that evaluate a term from its formula in x. The formula is shown if it is short."""
    value = tidy(study.over_inputs(formula))
    if (
        written is not None
        and study.point is None
        and formula.has(*study.inputs)
        and printed_length(written) < 120
    ):
        finding.equals(st.Expectation(written, study.x), EVALUATION, say(words))
        words = ""
    if formula.has(*study.inputs) or written is None:
        words = f"{words} {_how(study, value)}".strip()
    finding.equals(answer(value), EVALUATION, say(words))


def _how(study: Study, value: sp.Expr) -> str:
    if study.point is not None:
        return "Evaluate at the test input."
    if study.points:
        return "Sum over the values of the input, with their probabilities."
    if value.has(nt.Within):
        return "Integrate over the input. The integral is enclosed by certified quadrature."
    return "Integrate over the input."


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


def _noise(study: Study) -> Finding:
    given = study.x if study.point is None else nt.Chain(study.x, "=", nt.row(list(study.point.values())))
    finding = Finding(study.averaged(variance_of(nt.Chain(_LABEL, "|", given))), study.target_steps)
    written = None if study.is_tabulated else study.shown(study.noise)
    try:
        _averaged(
            study, finding, study.noise, written, "The noise is the variance of the label at a fixed input."
        )
    except UnsupportedError:
        if not study.effort.may_estimate or study.constants:
            raise
        simulate_noise(study, finding)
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
    fitted, mean, optimal = map(study.call, (FITTED, MEAN, OPTIMAL))
    reason = say(
        "Write the error as the sum of {}, {} and {}. At a fixed input the first is a constant, and the "
        "other two are independent with mean 0. So the cross terms of the square vanish, which leaves the "
        "squared bias, the variance and the noise.",
        *(nt.Terms(a, nt.Product(-1, b)) for a, b in ((mean, optimal), (fitted, mean), (optimal, _LABEL))),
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
