"""k-fold cross-validation among several classes."""

from collections.abc import Iterable

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.result import Result, marked_as_estimate, result_of
from symbound.errors import InputError
from symbound.learning.choosing.folds import drawn_folds, given_folds
from symbound.learning.choosing.numbered_classes import as_classes, name_of
from symbound.learning.choosing.trials import run_trial
from symbound.learning.choosing.validation_steps import Ranking, derivation_of
from symbound.learning.fitting.erm import fit_problem_keys, fit_result
from symbound.learning.fitting.task import default_cost, make_task, with_labels
from symbound.model.aliases import Array, FoldsLike, Formulas, Seed
from symbound.model.class_tree import FunctionClass
from symbound.model.column_order import with_ordered_columns
from symbound.model.costs import CostLike
from symbound.model.sample import SampleLike
from symbound.numerics.effort import Effort


def cross_validate(
    classes: FunctionClass | Iterable[FunctionClass],
    sample: SampleLike,
    *,
    cost: CostLike | None = None,
    k: int = 5,
    rng: Seed = 0,
    folds: FoldsLike | None = None,
    ridge: Formulas | Array | None = None,
    penalise_bias: bool = False,
    method: str = "auto",
    tol: float = limits.TOL,
    atol: float = limits.ATOL,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """Choose a class by cross-validation.

    The value is the least k-fold score, and the class that has it is refitted on all of the data. A score
    only estimates an expected cost.

    Parameters
    ----------
    classes, sample
        The candidates, and points with labels.
    k, rng
        The number of folds, and the seed that splits the points among them.
    folds
        Fixes the folds, in place of `k` and `rng`.
    ridge
        One penalty for all classes, or one for each.
    cost, penalise_bias, method, tol, atol, timeout
        As in `erm`. The timeout holds for each fit.

    Returns
    -------
    Result
        The parts are `.best` (an index from 0), `.scores`, `.fold_scores`, `.folds`, `.training_costs`,
        and the refit's `.fit`, `.formula` and `.parameters`.

    Examples
    --------
    >>> import symbound as sb
    >>> classes = [sb.classes.polynomials(degree, None) for degree in (0, 1)]
    >>> r = sb.cross_validate(classes, sb.Sample([0, 1, 2, 3], y=[1, 3, 5, 7]), k=2)
    >>> r.best, r.formula
    (1, 2*x + 1)
    """
    candidates = as_classes([classes] if isinstance(classes, FunctionClass) else classes)
    sample = with_labels(with_ordered_columns(sample, *candidates))
    if sample.size is None:
        raise InputError("Cross-validation needs the points and their labels. Give them.")
    effort = Effort.of(method, tol=tol, atol=atol, timeout=timeout, rng=rng)
    chosen = default_cost(candidates, sample, cost)
    split = drawn_folds(sample.size, k, effort.seed) if folds is None else given_folds(folds, sample)
    listed = list(ridge) if isinstance(ridge, list | tuple | np.ndarray) else None
    ridges = [ridge] * len(candidates) if listed is None else listed
    if len(ridges) != len(candidates):
        raise InputError(
            f"There are {len(candidates)} classes but {len(ridges)} values of ridge. Give one for each."
        )
    trials = [
        run_trial(make_task(each, sample, chosen, effort, weight, penalise_bias), name_of(index), split)
        for index, (each, weight) in enumerate(zip(candidates, ridges))
    ]
    ranking = Ranking.of([trial.score for trial in trials], trials[0].task.facts)
    best = ranking.best
    settings = [fit_problem_keys(weight, penalise_bias, effort) for weight in ridges]
    shared = {"sample": sample, "cost": chosen, **settings[best]}
    refit = fit_result(
        trials[best].task, *trials[best].whole, {"ask": "erm", "class": candidates[best], **shared}
    )
    question = {"ask": "cross-validate", "classes": [each._as_data() for each in candidates], **shared}
    question["k"] = len(split.tests)
    question |= {"rng": effort.seed} if folds is None else {"folds": split.as_data()}
    if listed is not None:
        question["ridge"] = [each["ridge"] or "0" for each in settings]
    parts = {
        "best": best,
        "scores": tuple(_printable(trial.score) for trial in trials),
        "fold_scores": tuple(tuple(map(_printable, trial.costs)) for trial in trials),
        "folds": split.tests,
        "training_costs": tuple(_printable(trial.training_cost) for trial in trials),
        "fit": refit,
        "formula": refit.formula,
        "parameters": refit.parameters,
    }
    derivation = derivation_of(trials, split, ranking, penalise_bias)
    own_symbols = {a: b for trial in trials for a, b in trial.task.setting.own_symbols.items()}
    result = result_of(derivation, question, own_symbols, parts=parts)
    is_numeric = any(trial.is_numeric for trial in trials)
    return marked_as_estimate(result) if is_numeric else result


def _printable(value: sp.Expr) -> sp.Expr:
    """Round a score of thousands of digits to a float, since Python would refuse to print it."""
    value = nt.plain(value)
    is_long = value.is_Rational and max(abs(value.p), value.q) >= 10 ** (limits.NUMBER_DIGITS // 2)
    return sp.Float(value, 15) if is_long else value
