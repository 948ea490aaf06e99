"""The excess risk of a predictor, split into approximation and estimation error."""

from collections.abc import Sequence
from typing import Any

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Given, Prose, Step, say
from symbound.errors import InputError, UnsupportedError
from symbound.learning.costs.population_question import population_givens
from symbound.learning.fitting.class_membership import (
    GivenPredictor,
    constants_of,
    formula_in,
    read_predictor,
)
from symbound.learning.fitting.erm import computed_fit
from symbound.learning.fitting.excess_steps import approximation_error, estimation_error, excess
from symbound.learning.fitting.fit_notation import (
    BEST_IN_CLASS,
    FUNCTION,
)
from symbound.learning.fitting.fit_report import in_plain_inputs, written_formula
from symbound.learning.fitting.population_goal import BestHypothesis, BestInClass
from symbound.learning.fitting.task import default_cost
from symbound.model.aliases import Formula, HypothesisLike
from symbound.model.class_tree import FunctionClass, as_class
from symbound.model.column_order import with_ordered_columns
from symbound.model.costs import CostLike
from symbound.model.distributions.distribution import DistributionLike, as_distribution
from symbound.model.label_coding import as_fitted
from symbound.model.labels import labels_of, spelled
from symbound.model.problem_statement import source_words
from symbound.model.sample import Sample, SampleLike
from symbound.numerics.effort import Effort
from symbound.solving.planner import solve


def excess_risk(
    hypotheses: FunctionClass,
    distribution: DistributionLike,
    *,
    predictor: Formula | HypothesisLike | None = None,
    sample: SampleLike | None = None,
    cost: CostLike | None = None,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """Approximation and estimation error.

    They add up to the excess risk C(f) - C(f*), where f* is the optimal predictor. The first is due to the
    class, and the second to the choice of f within it.

    Parameters
    ----------
    hypotheses, distribution
        The class, and the law of (x, y).
    predictor, sample
        f, as a formula, a dict of parameters or a result of `erm`; or else a sample on which to fit it.
        With neither, the value is the approximation error alone.
    cost, timeout
        As in `erm`.

    Returns
    -------
    Result
        The parts are the Results `.bayes`, `.approximation` and `.estimation`, and `.best_formula`, the
        best hypothesis of the class. The last two are None where there is no such thing.

    Examples
    --------
    >>> import symbound as sb
    >>> constants = sb.HypothesisClass("c", where="c in R")
    >>> r = sb.excess_risk(constants, "x ~ Uniform(0, 1); y = x", predictor={"c": 0})
    >>> r.approximation.value, r.estimation.value
    (1/12, 1/4)
    """
    hypotheses, distribution = as_class(hypotheses), as_distribution(distribution)
    if predictor is not None and sample is not None:
        raise InputError("Give either a predictor or a sample to fit one on, not both.")
    sample = None if sample is None else with_ordered_columns(sample, hypotheses)
    cost = default_cost([hypotheses], Sample.symbolic("n", dimension=distribution._dimension), cost)
    cost = as_fitted(cost, predictor)
    is_member = isinstance(predictor, Result) and hypotheses._as_data().items() <= predictor.problem.items()
    predictor = formula_in(predictor) if isinstance(predictor, Result) else predictor
    effort = Effort.of(timeout=timeout)
    goal = BestInClass.of(
        hypotheses, distribution, cost, sample._constants if sample else constants_of(predictor), effort
    )
    if sample:
        predictor, is_member = formula_in(_fit_on(sample, goal, timeout)), True
    own = None if predictor is None else read_predictor(goal, predictor, is_member)
    best, least = solve(goal), goal.proof
    bayes = _optimal(goal)
    optimal = nt.within(*(goal.adopted(end) for end in (bayes.value, bayes.lower, bayes.upper)))
    approximation = approximation_error(least.current, optimal)
    shared = [*bayes.derivation.steps, *least.steps, *approximation.steps]
    estimation = None if own is None else estimation_error(goal, own, best, least.current)
    givens = _givens(goal, own, sample, bayes)
    question = {
        "ask": "excess-risk",
        "class": hypotheses,
        "distribution": distribution,
        "cost": cost,
        "sample": sample,
        "predictor": own.data if own and not sample else None,
        "timeout": effort.timeout,
    }
    remarks = _remarks(goal, best)

    def result(title: str, steps: Sequence[Step], **fields: Any) -> Result:
        derivation = Derivation(title, givens, tuple(steps), remarks)
        return result_of(derivation, question, goal.setting.own_symbols, **fields)

    parts = {
        "bayes": bayes,
        "approximation": result("Approximation error", shared),
        "estimation": estimation and result("Estimation error", [*least.steps, *estimation.steps]),
        "best_formula": None if best.formula is None else in_plain_inputs(best.formula, goal.setting),
    }
    if own is None or estimation is None:
        return result("Approximation error", shared, parts=parts)
    first, last = excess(approximation.current, estimation.current, own.is_member)
    return result("Excess risk", [first, *shared, *estimation.steps, last], parts=parts)


def _optimal(goal: BestInClass) -> Result:
    try:
        return goal.optimum()
    except UnsupportedError as error:
        raise UnsupportedError(
            "The optimal cost was not found. ", error.cause, remedy="Choose another cost."
        ) from None


def _fit_on(sample: Sample, goal: BestInClass, timeout: float | None) -> Result:
    """Fit the class to the sample, whose labels are recoded as those of the distribution are."""
    if sample.dimension != len(goal.inputs):
        raise InputError(
            f"Wrong dimension: the points of the distribution have {len(goal.inputs)} coordinate(s)."
        )
    if goal.loss.cost._is_classification and (
        unknown := set(labels_of(sample)) - set(goal.population.labels or ())
    ):
        raise InputError(f"The distribution never gives the label {spelled(unknown)}. Make the labels agree.")
    return computed_fit(
        goal.family.hypotheses, goal.loss.recoded(sample), cost=goal.loss.cost, timeout=timeout
    )


def _givens(
    goal: BestInClass, own: GivenPredictor | None, sample: Sample | None, bayes: Result
) -> tuple[Given, ...]:
    givens = [*goal.family.givens, *population_givens(goal.context), *goal.loss.givens()]
    if goal.loss.coding:
        words = say("The steps that find the optimal predictor use the labels as they were given.")
        givens.append(Given("Notation", words))
    givens += [given for given in bayes.derivation.givens if given.is_assumption]
    if own:
        origin = _origin(sample) if sample else ()
        givens.append(Given("Predictor", origin, written_formula(FUNCTION, own.formula, goal.setting)))
    return tuple(dict.fromkeys(givens))


def _origin(sample: Sample) -> Prose:
    size = sample.size or 0
    return say("The empirical risk minimiser on the given sample of {} points{}.", size, source_words(sample))


def _remarks(goal: BestInClass, best: BestHypothesis) -> tuple[Prose, ...]:
    if best.formula is None:
        return best.remarks
    shown = written_formula(BEST_IN_CLASS, best.formula, goal.setting)
    return say("The best hypothesis of the class is {}.", shown), *best.remarks
