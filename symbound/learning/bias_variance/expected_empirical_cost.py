"""The mean of the empirical cost over datasets, and how far it is from the expected cost."""

import math

import sympy as sp

from symbound import limits, mentions
from symbound.derivation import notation as nt
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.notation.formula_printer import is_rounded
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, say
from symbound.errors import InputError, UnsupportedError, argument
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import Finding, FindingReport
from symbound.learning.bias_variance.fixed_predictor import ASK, fitted_bias_remark, fixed_predictor_result
from symbound.learning.bias_variance.three_terms import find_terms, total_of
from symbound.learning.bias_variance.training import read_size
from symbound.learning.bias_variance.training_cost import TrainingCost
from symbound.learning.costs.expected_cost import expected_cost
from symbound.learning.fitting.task import default_cost
from symbound.lemmas.variance_lemmas import COST_ON_TEST_POINT, OPTIMISM
from symbound.model.aliases import Formula, Formulas, PredictorLike, Seed
from symbound.model.class_tree import FunctionClass
from symbound.model.costs import CostLike
from symbound.model.distributions.distribution import DistributionLike, as_distribution
from symbound.numerics.effort import Effort
from symbound.solving.planner import solve


def expected_empirical_cost(
    predictor_or_class: PredictorLike | FunctionClass,
    distribution: DistributionLike,
    n: Formula,
    *,
    cost: CostLike | None = None,
    constants: Formulas | None = None,
    ridge: Formula | None = None,
    penalise_bias: bool = False,
    method: str = "auto",
    draws: int | None = None,
    rng: Seed = 0,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """Whether the empirical cost is unbiased.

    The value is E[Ĉ], the mean of the empirical cost over datasets of n points. For a fixed predictor, that
    is its expected cost.

    Parameters
    ----------
    predictor_or_class
        A fixed predictor, or a class that `erm` fits to each dataset.
    distribution, n
        The law of (x, y), and the number of points in a dataset, which may be "n".
    cost
        By default zero_one, or for a class that of `erm`.
    constants
        What is known of a fixed predictor's constants.
    ridge, penalise_bias
        For a class, as in `erm`.
    method, draws, rng, timeout
        As in `expected_rademacher`.

    Returns
    -------
    Result
        For a class, `.expected_cost` is the mean cost of the fit on new points, and `.optimism` is by how
        much that exceeds the value.

    Examples
    --------
    >>> import symbound as sb
    >>> constants = sb.HypothesisClass("c", where="c in R")
    >>> r = sb.expected_empirical_cost(constants, "x ~ Uniform(0, 1); y = x", 2)
    >>> r.value, r.expected_cost.value, r.optimism.value
    (1/24, 1/8, 1/12)
    """
    effort = Effort.of(method, timeout=timeout, draws=draws, rng=rng)
    predictor = predictor_or_class
    if not isinstance(predictor, FunctionClass):
        if ridge is not None or penalise_bias:
            raise InputError(
                "A fixed predictor is not fitted. Leave out ", argument("ridge"), ", or give a class."
            )
        size, cost = read_size(n)[0], "zero_one" if cost is None else cost
        expected = expected_cost(
            predictor,
            distribution,
            cost=cost,
            constants=constants,
            method=method,
            draws=draws,
            rng=effort.seed,
        )
        return fixed_predictor_result(expected, size)
    if constants is not None:
        raise InputError(
            mentions.CONSTANTS,
            " goes with a fixed predictor. Declare those of a class on the class.",
            keys=["constants"],
        )
    distribution = as_distribution(distribution)
    chosen = default_cost([predictor], distribution._support(), cost)
    return _of_fitted(TrainingCost.of(predictor, distribution, n, chosen, ridge, penalise_bias, effort))


def _of_fitted(goal: TrainingCost) -> Result:
    costs = solve(goal)
    trained, tested = costs.trained, costs.tested
    if not tested.steps and goal.squares:
        try:
            _by_decomposition(goal.squares, tested)
        except UnsupportedError as obstacle:
            trained.remarks.append(say("The cost on new points was not found. {}", str(obstacle)))
    report = FindingReport(goal.givens(), goal.question(ASK, cost=goal.context.loss.given), goal.own_symbols)
    parts: dict[str, Result | None] = {"expected_cost": None, "optimism": None}
    if tested.steps:
        gap = _optimism(trained, tested)
        parts["expected_cost"] = report.result("Mean cost of the fitted predictor on new points", tested)
        parts["optimism"] = report.result("Optimism of the empirical cost", gap)
        trained.remarks += _comparison(tested, gap)
    trained.remarks.append(fitted_bias_remark())
    return report.result("Mean empirical cost of the fitted predictor", trained, parts=parts)


def _optimism(trained: Finding, tested: Finding) -> Finding:
    """The mean cost on new points, less the mean cost on the dataset."""
    lead = [*trained.steps, *tested.lead, *tested.steps]
    gap = Finding(nt.Terms(tested.subject, nt.Product(-1, trained.subject)), lead)
    gap.remarks = [*trained.remarks, *tested.remarks]
    errors = [each.error for each in (trained, tested) if each.error is not None]  # of separate simulations
    reason = say("Take the cost on the dataset from that on new points.")
    gap.adds([(1, tested), (-1, trained)], OPTIMISM, reason, math.hypot(*errors) if errors else None)
    return gap


def _by_decomposition(goal: BiasVariance, tested: Finding) -> None:
    """Derive the mean cost on new points as the sum of the squared bias, the variance and the noise."""
    terms, _, error = find_terms(goal)
    total = total_of(goal, terms, error)
    reason = say("The test point {} is independent of the dataset.", nt.Row(*sp.symbols("x y")))
    tested.equals(total.subject, COST_ON_TEST_POINT, reason)
    tested.continues(total)


def _comparison(tested: Finding, gap: Finding) -> list[Prose]:
    """The remarks that compare the cost on new points with that on the dataset."""
    if tested.value is sp.oo:
        return [say("On new points the mean cost {} is infinite.", tested.subject)]
    words = say("On new points the mean cost is {}", _statement(tested))
    if gap.is_exact and gap.value == 0:
        return [words + say(". The two agree here, but they need not."), *tested.remarks]
    return [words + say(". The difference, or optimism, is {}.", _brief(gap)), *tested.remarks]


def _brief(finding: Finding) -> sp.Expr:
    is_long = finding.is_exact and finding.value.is_number and printed_length(finding.value) > 30
    return nt.Decimal(finding.value) if is_long else finding.current


def _statement(finding: Finding) -> sp.Expr:
    shown = _brief(finding)
    if shown.has(nt.Within):
        return nt.Chain(finding.subject, "∈", shown)
    return nt.Chain(finding.subject, "≈" if finding.is_estimate or is_rounded(shown) else "=", shown)
