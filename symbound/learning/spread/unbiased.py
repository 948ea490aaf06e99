"""The public question: is the empirical cost an unbiased estimate of the expected cost?"""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.pen import is_rounded
from symbound.derivation.result import Result
from symbound.derivation.steps import EVALUATION, Lemma, Proof, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.learning.costs.expected import expected_cost
from symbound.learning.fitting.task import default_cost
from symbound.learning.spread.findings import DATASET, FITTED, Finding, Report, over_datasets
from symbound.learning.spread.listing import by_listing, is_short
from symbound.learning.spread.optimism import by_formula, by_simulated_costs
from symbound.learning.spread.study import Study
from symbound.learning.spread.terms import find_terms, total_of
from symbound.learning.spread.training import Training, dataset_given, read_size
from symbound.model.classes import FunctionClass
from symbound.model.distributions.distribution import Distribution, as_distribution
from symbound.model.setting import SIZE
from symbound.numerics.effort import Effort

EMPIRICAL_MEAN = Lemma(
    "mean-of-empirical-cost",
    "Use linearity",
    "The empirical cost is the mean of the costs at the n points, so its expectation is the mean of theirs.",
    ("the cost is not negative, or has a mean",),
)
SAME_LAW = Lemma(
    "unbiased-empirical-cost",
    "Each point is like a test point",
    "If f is fixed before the dataset is drawn, cost(f(X_i), Y_i) has the law of cost(f(X), Y). So the "
    "empirical cost of f has expectation C(f).",
    ("f does not depend on the dataset", "every point has the law of a test point"),
)
OPTIMISM = Lemma(
    "optimism",
    "Subtract",
    "The optimism of a fit is the expectation of its expected cost less that of its empirical cost.",
)
TEST_COST = Lemma(
    "cost-on-a-test-point",
    "Definition",
    "The mean over datasets of C(f_D) is the mean cost of f_D on a new point that is independent of the "
    "dataset.",
)
_ASK = "expected-empirical-cost"
_COST, _PREDICTOR = sp.symbols("C f")


def expected_empirical_cost(
    predictor_or_class: Any,
    distribution: Distribution | str,
    n: Any,
    *,
    cost: Any = None,
    constants: Any = None,
    ridge: Any = None,
    penalise_bias: bool = False,
    method: str = "auto",
    draws: int | None = None,
    rng: Any = 0,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """The mean of the empirical cost over datasets of n points.

    For a fixed predictor, given as a formula, that is its expected cost. For a class, the predictor is the
    one that `erm` fits to each dataset. `.expected_cost` is then the mean of its cost on new points, and
    `.optimism` is by how much that is larger.
    """
    effort = Effort.of(method, limits.TOL, limits.ATOL, timeout, draws=1 if draws is None else draws, rng=rng)
    predictor = predictor_or_class
    if not isinstance(predictor, FunctionClass):
        if ridge is not None or penalise_bias:
            raise InputError("A fixed predictor is not fitted. Leave out ridge=, or give a class.")
        size, named = read_size(n)[0], {} if cost is None else {"cost": cost}
        keys = {"constants": constants, "method": method, "draws": draws, "rng": effort.seed, **named}
        return _of_fixed(expected_cost(predictor, distribution, **keys), size)
    if constants is not None:
        raise InputError("constants= goes with a fixed predictor. Declare those of a class on the class.")
    distribution = as_distribution(distribution)
    chosen = default_cost([predictor], distribution._support(), cost)
    training = Training(predictor, distribution, n, chosen, ridge, penalise_bias, effort.deadline)
    options = {"cost": chosen, "method": method, "draws": draws and effort.draws, "rng": effort.seed}
    question = training.question(_ASK) | options | {"timeout": timeout and float(timeout)}
    return _of_fitted(training, effort, draws and effort.draws, question)


def _cost_at(predictor: sp.Expr) -> sp.Expr:
    return nt.Call(nt.Mark("cost"), nt.Call(predictor, INPUT[POINT]), LABEL[POINT])


def _mean(term: sp.Expr) -> sp.Expr:
    return nt.Product(nt.Over(1, SIZE), nt.Total(term, POINT, SIZE))


def _of_fixed(inner: Result, size: sp.Expr) -> Result:
    """From the derivation of its expected cost."""
    *_, (risk, _, _) = inner.derivation.conclusions()
    proof = Proof(over_datasets(st.EmpiricalRisk(_COST, _PREDICTOR)))
    reason = say(
        "The empirical cost is {}, and the expectation of a sum is the sum of the expectations.",
        _mean(_cost_at(_PREDICTOR)),
    )
    proof.equals(_mean(over_datasets(_cost_at(_PREDICTOR))), EMPIRICAL_MEAN, reason)
    reason = say(
        "Each point {} has the law of a test point, and {} is fixed before any is drawn. So each term is {}.",
        nt.Row(INPUT[POINT], LABEL[POINT]),
        _PREDICTOR,
        risk,
    )
    proof.equals(
        _mean(risk), SAME_LAW, reason, checked=[say("{} does not depend on {}", _PREDICTOR, DATASET)]
    )
    proof.equals(
        risk,
        EVALUATION,
        say("The {} terms are equal, so the empirical cost is unbiased, whatever {} is.", SIZE, SIZE),
    )
    remark = say(
        "Step 2 fails for a predictor that is chosen by looking at {}. That is why the cost on the training "
        "set does not estimate the cost of a fitted predictor.",
        DATASET,
    )
    derivation = replace(
        inner.derivation,
        title="Mean of the empirical cost",
        givens=(*inner.derivation.givens, dataset_given(size)),
        steps=(*proof.steps, *inner.derivation.steps),
        remarks=(*inner.derivation.remarks, remark),
    )
    question = {**inner._question, "ask": _ASK, "n": int(size) if size.is_Integer else "n", "delta": None}
    return replace(inner, derivation=derivation, parts={"expected_cost": inner}, _question=question)


def _of_fitted(training: Training, effort: Effort, draws: int | None, question: dict[str, Any]) -> Result:
    trained = Finding(over_datasets(st.EmpiricalRisk(_COST, FITTED)))
    tested = Finding(over_datasets(st.Risk(_COST, FITTED)))
    _solve(training, effort, draws, trained, tested)
    report = Report(training.givens(), question, training.own_symbols)
    parts: dict[str, Result | None] = {"expected_cost": None, "optimism": None}
    gap = None
    if tested.steps:
        gap = Finding(nt.Terms(tested.subject, nt.Product(-1, trained.subject)))
        gap.lead = [*trained.steps, *tested.lead, *tested.steps]
        gap.remarks = [*trained.remarks, *tested.remarks]
        error = (
            math.hypot(trained.error or 0, tested.error or 0)
            if trained.is_estimate or tested.is_estimate
            else None
        )
        gap.adds(
            [(1, tested), (-1, trained)],
            OPTIMISM,
            say("Take the cost on the dataset from that on new points."),
            error,
        )
        parts["expected_cost"] = report.result("Mean cost of the fitted predictor on new points", tested)
        parts["optimism"] = report.result("Optimism of the empirical cost", gap)
    trained.remarks = [*trained.remarks, *_comparison(tested, gap), _why_not()]
    return report.result("Mean empirical cost of the fitted predictor", trained, parts=parts)


def _solve(training: Training, effort: Effort, draws: int | None, trained: Finding, tested: Finding) -> None:
    is_squared, is_exact = training.cost._name == "squared", effort.method != "monte-carlo"
    if not is_squared:
        if not is_exact or not by_listing(training, trained, tested):
            raise UnsupportedError(
                "Under this cost the datasets must be listed. Give a distribution with finitely many "
                "outcomes and a small n, and leave out method=."
            )
        return
    if is_exact and is_short(training):
        with suppress(UnsupportedError):  # a table is plainest, but a formula may still apply
            by_listing(training, trained, tested)
            return
    study = Study(training)
    if not (is_exact and by_formula(study, trained)):
        try:
            if is_exact and by_listing(training, trained, tested):
                return
        except UnsupportedError:
            if effort.method != "auto":
                raise
        if effort.method in ("exact", "enclosure"):
            raise UnsupportedError(
                "No exact rule applies to this class and distribution. Leave out method= to simulate it."
            )
        by_simulated_costs(study, effort, draws, trained)
    try:
        terms, _, error = find_terms(study, effort, draws)
    except UnsupportedError as obstacle:
        trained.remarks.append(say("The cost on new points was not found. {}", str(obstacle)))
        return
    total = total_of(study, terms, error)
    tested.equals(
        total.subject,
        TEST_COST,
        say("The test point {} is independent of the dataset.", nt.Row(*sp.symbols("x y"))),
    )
    tested.steps += [*total.lead, *total.steps]
    tested.current, tested.remarks = total.current, total.remarks
    tested.is_estimate, tested.error = total.is_estimate, total.error


def _comparison(tested: Finding, gap: Finding | None) -> list[Prose]:
    if gap is None:
        return []
    if tested.value is sp.oo:
        return [say("On new points the mean cost {} is infinite.", tested.subject)]
    words = say("On new points the mean cost is {}", _statement(tested))
    if gap.is_exact and gap.value == 0:
        return [words + say(". The two agree here, but they need not."), *tested.remarks]
    return [words + say(". The difference, or optimism, is {}.", _brief(gap)), *tested.remarks]


def _brief(finding: Finding) -> sp.Expr:
    is_long = finding.is_exact and finding.value.is_number and len(str(finding.value)) > 30
    return nt.Decimal(finding.value) if is_long else finding.current


def _statement(finding: Finding) -> sp.Expr:
    shown = _brief(finding)
    mark = "∈" if shown.has(nt.Within) else "≈" if finding.is_estimate or is_rounded(shown) else "="
    return nt.Chain(finding.subject, mark, shown)


def _why_not() -> Prose:
    return say(
        "For a fixed {}, the proof that {} has two steps. Linearity of expectation still holds here. What "
        "fails is the step {}: it needs a predictor that is independent of the point, and {} was chosen to "
        "make these very costs small.",
        _PREDICTOR,
        nt.Chain(over_datasets(st.EmpiricalRisk(_COST, _PREDICTOR)), "=", st.Risk(_COST, _PREDICTOR)),
        nt.Chain(over_datasets(_cost_at(_PREDICTOR)), "=", st.Risk(_COST, _PREDICTOR)),
        FITTED,
    )
