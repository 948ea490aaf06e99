"""The public question: which class predicts held-out points best?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.result import Result, result_of
from symbound.errors import InputError
from symbound.learning.choosing.candidates import as_classes, name_of
from symbound.learning.choosing.folds import drawn_folds, given_folds
from symbound.learning.choosing.scoring import derivation_of
from symbound.learning.choosing.trials import run_trial
from symbound.learning.fitting.enclosures import smallest
from symbound.learning.fitting.erm import fitted, options
from symbound.learning.fitting.task import default_cost, pose, with_labels
from symbound.model.classes import FunctionClass
from symbound.model.columns import arranged
from symbound.numerics.effort import Effort


def cross_validate(
    classes: Sequence[FunctionClass],
    sample: Any,
    *,
    cost: Any = None,
    k: int = 5,
    rng: Any = 0,
    folds: Any = None,
    ridge: Any = None,
    penalise_bias: bool = False,
    method: str = "auto",
    tol: float = limits.TOL,
    atol: float = limits.ATOL,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """The least k-fold score among the classes, and the class that has it, refitted on all of the data.

    `folds` fixes the folds, in the place of `k` and `rng`. `ridge` is one value, or one for each class. The
    other arguments are those of `erm`, and `timeout` holds for each fit.

    The parts are `.best` (an index from 0), `.scores`, `.fold_scores`, `.folds`, `.training_costs`, and the
    refit's `.fit`, `.formula` and `.parameters`. A score only estimates an expected cost.
    """
    candidates = as_classes([classes] if isinstance(classes, FunctionClass) else classes)
    sample = with_labels(arranged(sample, *candidates))
    if sample.size is None:
        raise InputError("Cross-validation needs the points and their labels. Give them.")
    effort, chosen = Effort.of(method, tol, atol, timeout, rng=rng), default_cost(candidates, sample, cost)
    split = drawn_folds(sample.size, k, effort.seed) if folds is None else given_folds(folds, sample)
    is_each = isinstance(ridge, list | tuple | np.ndarray)
    ridges = list(ridge) if is_each else [ridge] * len(candidates)
    if len(ridges) != len(candidates):
        raise InputError(
            f"There are {len(candidates)} classes but {len(ridges)} values of ridge. Give one for each."
        )
    trials = [
        run_trial(pose(each, sample, chosen, effort, weight, penalise_bias), name_of(index), split, timeout)
        for index, (each, weight) in enumerate(zip(candidates, ridges))
    ]
    best, *tied = smallest([nt.plain(trial.score) for trial in trials], trials[0].task.setting.facts)
    settings = [options(weight, penalise_bias, effort, timeout) for weight in ridges]
    shared = {"sample": sample, "cost": chosen, **settings[best]}
    refit = fitted(
        trials[best].task, *trials[best].whole, {"ask": "erm", "class": candidates[best], **shared}
    )
    question = {"ask": "cross-validate", "classes": [each._as_data() for each in candidates], **shared}
    question["k"] = len(split.tests)
    question |= {"rng": effort.seed} if folds is None else {"folds": split.as_data()}
    if is_each:
        question["ridge"] = [each["ridge"] or "0" for each in settings]
    parts = {
        "best": best,
        "scores": tuple(_manageable(trial.score) for trial in trials),
        "fold_scores": tuple(tuple(map(_manageable, trial.costs)) for trial in trials),
        "folds": split.tests,
        "training_costs": tuple(_manageable(trial.training_cost) for trial in trials),
        "fit": refit,
        "formula": refit.formula,
        "parameters": refit.parameters,
    }
    derivation = derivation_of(trials, split, best, tied, penalise_bias)
    own_symbols = {a: b for trial in trials for a, b in trial.task.setting.own_symbols.items()}
    result = result_of(derivation, question, own_symbols, parts=parts)
    is_numeric = any(trial.is_numeric for trial in trials)
    return replace(result, kind="estimate", lower=-sp.oo, upper=sp.oo) if is_numeric else result


def _manageable(value: sp.Expr) -> sp.Expr:
    """Scores get subtracted and printed, which Python refuses with thousands of digits."""
    value = nt.plain(value)
    is_long = value.is_Rational and max(abs(value.p), value.q) >= 10 ** (limits.NUMBER_DIGITS // 2)
    return sp.Float(value, 15) if is_long else value
