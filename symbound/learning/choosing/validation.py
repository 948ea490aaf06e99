"""The public question: which class predicts held-out points best?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.indices import LABEL, POINT
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import (
    EVALUATION,
    Derivation,
    Given,
    Lemma,
    Proof,
    Prose,
    Step,
    Table,
    listed,
    say,
)
from symbound.errors import InputError, UnsupportedError
from symbound.learning.choosing.candidates import as_classes, name_of, rounded
from symbound.learning.choosing.folds import Folds, drawn_folds, given_folds
from symbound.learning.fitting.erm import fitted, options
from symbound.learning.fitting.fit import FITTED, Fit, at_point, readable
from symbound.learning.fitting.measuring import average, mean_cost, smallest
from symbound.learning.fitting.reporting import description, ridge_given
from symbound.learning.fitting.solving import solve
from symbound.learning.fitting.task import RIDGE, Task, default_cost, pose, with_labels
from symbound.model.classes import FunctionClass
from symbound.model.sample import as_sample
from symbound.numerics.deadline import Deadline
from symbound.numerics.effort import Effort

K_FOLD = Lemma(
    "k-fold",
    "Definition",
    "The k-fold score of a class is the mean, over the folds, of the mean cost on a fold of the predictor "
    "that is fitted without it.",
    ("no fold is empty", "no point of a fold is used in its fit"),
)
LEAST_SCORE = Lemma("least-score", "Choose the class", "Cross-validation picks a class whose score is least.")
_SHOWN_FOLDS = 5
_CLASS, _FOLD = sp.symbols("p j")


@dataclass(frozen=True)
class _Trial:
    """One class on every fold, and on the whole sample."""

    task: Task
    costs: tuple[sp.Expr, ...]
    is_numeric: bool
    ambiguous: int  # folds whose fit may be one of several
    whole: tuple[Fit, Proof]

    @property
    def score(self) -> sp.Expr:
        return average(self.costs)

    @property
    def training_cost(self) -> sp.Expr:
        fit, proof = self.whole
        return nt.plain(mean_cost(self.task, fit) if self.task.ridge != 0 and fit.exists else proof.current)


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
    sample = with_labels(as_sample(sample))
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
        _trial(pose(each, sample, chosen, effort, weight, penalise_bias, name_of(index)), split, timeout)
        for index, (each, weight) in enumerate(zip(candidates, ridges))
    ]
    scores = [trial.score for trial in trials]
    best, *tied = smallest(list(map(nt.plain, scores)), trials[0].task.setting.facts)
    settings = [options(weight, penalise_bias, effort, timeout) for weight in ridges]
    shared = {"sample": sample, "cost": chosen, **settings[best]}
    refit = fitted(
        trials[best].task, *trials[best].whole, {"ask": "erm", "class": candidates[best], **shared}
    )
    question = {"ask": "cross-validate", "classes": [each._as_data() for each in candidates], **shared}
    question |= {"k": len(split.tests)} | (
        {"rng": effort.seed} if folds is None else {"folds": split.as_data()}
    )
    question |= {"ridge": [each["ridge"] or "0" for each in settings]} if is_each else {}
    training = [trial.training_cost for trial in trials]
    parts = {
        "best": best,
        "scores": tuple(map(_printable, scores)),
        "fold_scores": tuple(tuple(map(_printable, trial.costs)) for trial in trials),
        "folds": split.tests,
        "training_costs": tuple(map(_printable, training)),
        "fit": refit,
        "formula": refit.formula,
        "parameters": refit.parameters,
    }
    derivation = Derivation(
        "Cross-validation",
        tuple(_givens(trials, split, None if folds is not None else effort.seed, penalise_bias)),
        _steps(trials, split, scores, training, best),
        tuple(_remarks(trials, best, tied)),
    )
    own_symbols = {a: b for trial in trials for a, b in trial.task.setting.own_symbols.items()}
    result = result_of(derivation, question, own_symbols, parts=parts)
    is_numeric = any(trial.is_numeric for trial in trials)
    return replace(result, kind="estimate", lower=-sp.oo, upper=sp.oo) if is_numeric else result


def _trial(task: Task, split: Folds, timeout: float | None) -> _Trial:
    def fit_on(rows: Sequence[int]) -> tuple[Fit, Proof]:
        return solve(replace(task, rows=rows, effort=replace(task.effort, deadline=Deadline.after(timeout))))

    costs, is_numeric, ambiguous = [], False, 0
    for fold, test in enumerate(split.tests):
        fit, proof = fit_on(split.train(fold))
        if not fit.exists:
            raise UnsupportedError(
                f"Without fold {fold + 1}, no hypothesis of {task.family.name} was found to have the least "
                "cost, so there is none to test. Give the parameters closed bounds, or use ridge=."
            )
        costs.append(mean_cost(task.on(test), fit))
        is_numeric |= isinstance(proof.current, nt.Within)
        ambiguous += fit.unique is False or (fit.unique is None and not isinstance(proof.current, nt.Within))
    return _Trial(task, tuple(costs), is_numeric, ambiguous, fit_on(task.rows))


def _printable(value: sp.Expr) -> sp.Expr:
    """Python refuses to print an integer of thousands of digits."""
    value = nt.plain(value)
    is_long = value.is_Rational and max(abs(value.p), value.q) >= 10**limits.NUMBER_DIGITS
    return sp.Float(value, 15) if is_long else value


def _givens(
    trials: Sequence[_Trial], split: Folds, seed: int | None, penalises_bias: bool
) -> Iterator[Given]:
    said = set()
    for number, trial in enumerate(trials, 1):
        for given in trial.task.family.givens:
            yield replace(
                given,
                label=f"Class {number}",
                words=() if given.words in said and given.formula is not None else given.words,
            )
            said.add(given.words)
    yield from dict.fromkeys(given for trial in trials for given in trial.task.data_givens())
    if any(trial.task.ridge != 0 for trial in trials):
        yield ridge_given({trial.task.ridge for trial in trials}, penalises_bias)
    sizes = sorted({len(test) for test in split.tests})
    words = say(
        "{} folds of {} point{}, {}.",
        nt.Chain(sp.Symbol("k"), "=", len(split.tests)),
        say("{} to {}", sizes[0], sizes[-1]) if len(sizes) > 1 else sizes[0],
        "s" * (sizes[-1] > 1),
        "as they were given" if seed is None else f"drawn at random with the seed {seed}",
    )
    if split.size <= limits.SHOWN_TERMS:
        members = nt.Listing(*(nt.Braces(*(index + 1 for index in test)) for test in split.tests))
        words += say(" Counting the points from 1, they are {}.", members)
    yield Given("Folds", words + say(" Each has its own given points to fit on.") * bool(split.trains))


def _steps(
    trials: Sequence[_Trial], split: Folds, scores: Sequence[sp.Expr], training: Sequence[sp.Expr], best: int
) -> tuple[Step, ...]:
    count, fold, own = (
        len(split.tests),
        st.Sub(sp.Symbol("I"), _FOLD),
        st.Sub(FITTED, nt.Listing(_CLASS, _FOLD)),
    )
    name = st.Sub(nt.Script("H"), _CLASS)
    proof = Proof(st.Extremum("min", nt.Call(nt.Mark("CV"), name), _CLASS))
    total = st.Summation(
        trials[0].task.cost._written(at_point(own), LABEL[POINT]), nt.Chain(POINT, "∈", fold)
    )
    mean = nt.Product(nt.Over(1, count), nt.Total(nt.Product(nt.Over(1, nt.Bars(fold)), total), _FOLD, count))
    reason = say(
        "Hold out fold {}, and let {} be the empirical risk minimiser in {} on {}. Test it on the fold. The "
        "score of a class is the mean of these test costs.",
        fold, own, name, "the fold's training points" if split.trains else "the other points",
    )  # fmt: skip
    proof.equals(st.Extremum("min", mean, _CLASS), K_FOLD, reason)
    shown = count * (count <= _SHOWN_FOLDS)
    varies = len({trial.task.ridge for trial in trials}) > 1
    header = [say("class"), *[(RIDGE,)] * varies, *(say("fold {}", j + 1) for j in range(shown))]
    costs = [
        list(map(nt.plain, (*trial.costs[:shown], scores[p], training[p]))) for p, trial in enumerate(trials)
    ]
    is_simple = all(_is_simple(cost) for row in costs for cost in row)  # else all are decimals, to compare
    rows = (
        (name_of(p), *[_short(trial.task.ridge)] * varies, *(row if is_simple else map(rounded, row)))
        for p, (trial, row) in enumerate(zip(trials, costs))
    )
    table = Table((*header, (nt.Mark("CV"),), say("training")), tuple(rows))
    reason = say(
        "Make the {} fits of each class and test them. The last column is the cost of the fit on all of the "
        "points, for comparison.{}",
        count,
        " The numbers are rounded." * (not is_simple),
    )
    values = [readable(nt.plain(score)) for score in scores]
    smallest_one = nt.Smallest(*values) if len(values) > 1 else values[0]
    is_exact = not any(
        trial.is_numeric or isinstance(score, nt.Within) for trial, score in zip(trials, scores)
    )
    proof.advance("=" if is_exact else "≈", smallest_one, EVALUATION, reason, table=table)
    reason = say("The least score is that of {}.", name_of(best))
    if any(trial.is_numeric for trial in trials):
        proof.advance("≈", nt.Decimal(nt.plain(scores[best])), LEAST_SCORE, reason)
    elif not is_exact:
        lows = [nt.ends(score)[1] for score in scores]
        value, _, high = nt.ends(scores[best])
        proof.equals(
            nt.within(value, lows[smallest(lows, trials[0].task.setting.facts)[0]], high), LEAST_SCORE, reason
        )
    else:
        proof.equals(readable(scores[best]), LEAST_SCORE, reason)
    return tuple(proof.steps)


def _is_simple(value: sp.Expr) -> bool:
    return bool(value.is_Rational and value.q < 100)


def _short(value: sp.Expr) -> sp.Expr:
    return value if _is_simple(value) else rounded(value)


def _remarks(trials: Sequence[_Trial], best: int, tied: Sequence[int]) -> Iterator[Prose]:
    def names(indices: Sequence[int]) -> sp.Expr:
        return nt.Listing(*map(name_of, indices))

    ties = say(" It ties with {}, and the first of them is taken.", names(tied)) if tied else ()
    refit = description(trials[best].task, *trials[best].whole)
    yield listed(
        [
            say("Cross-validation picks {}, which is refitted on all of the points.{}", name_of(best), ties),
            *refit,
        ],
        " ",
    )
    words = say("A score is computed from this sample and these folds, and only estimates an expected cost.")
    yield words + say(
        " The least score is optimistic, since it was picked for being least. Judge the chosen class on "
        "fresh data."
    ) * (len(trials) > 1)
    if numeric := [p for p, trial in enumerate(trials) if trial.is_numeric]:
        yield say(
            "The fits of {} are numeric. The scores are those of the predictors that were found, which need "
            "not be exact minimisers.",
            names(numeric),
        )
    if ambiguous := [p for p, trial in enumerate(trials) if trial.ambiguous]:
        yield say(
            "For {}, the fit on some fold is not known to be the only minimiser, and another could score "
            "differently. Least squares takes the shortest weights if they are allowed, and a classifier on "
            "a line takes the fewest changes of label, and then the leftmost.",
            names(ambiguous),
        )
    if any(trial.task.family.classifier and trial.task.family.classifier.parameters for trial in trials):
        yield say(
            "The boundary of a classifier can move between the training points at no cost, and a score "
            "depends on where it is put. On a line it is put midway."
        )
