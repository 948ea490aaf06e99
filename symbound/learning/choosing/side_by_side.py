"""The public question: cross-validation and the bound, side by side on the same classes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from symbound import limits
from symbound.derivation.result import Result
from symbound.derivation.steps import Table, say
from symbound.learning.choosing.candidates import as_classes, name_of, rounded
from symbound.learning.choosing.selection import select_class
from symbound.learning.choosing.validation import cross_validate
from symbound.model.classes import FunctionClass


def compare_selection(
    classes: Sequence[FunctionClass],
    sample: Any,
    *,
    cost: Any = None,
    k: int = 5,
    folds: Any = None,
    rng: Any = 0,
    delta: Any = 0.05,
    weights: Sequence[Any] | None = None,
    theorem: str | None = None,
    growth: str = "best",
    timeout: float | None = limits.SECONDS,
) -> Result:
    """`select_class`, with a table that sets the training cost, `cross_validate` and the bound side by side.

    `.by_bound` and `.by_validation` are the two Results. The value is that of the first.
    """
    candidates = as_classes(classes)
    options: dict[str, Any] = {"cost": cost, "timeout": timeout}
    by_bound = select_class(
        candidates, sample, delta=delta, weights=weights, theorem=theorem, growth=growth, **options
    )
    by_validation = cross_validate(candidates, sample, k=k, folds=folds, rng=rng, **options)
    choices = {"cross-validation": by_validation.best, "bound": by_bound.best}
    columns = (by_bound.training_costs, by_validation.scores, by_bound.scores)
    rows = tuple(
        (name_of(j), *map(rounded, values), ", ".join(way for way, best in choices.items() if best == j))
        for j, values in enumerate(zip(*columns))
    )
    titles = ("class", "training cost", "cross-validation", "bound", "chosen by")
    remark = say(
        "Cross-validation on {} folds picks {}. Its score estimates the expected cost and guarantees "
        "nothing, while the bound is a guarantee and may be far above the truth.",
        len(by_validation.folds),
        name_of(by_validation.best),
    )
    if by_validation.best != by_bound.best:
        remark += say(" Here the two disagree.")
    derivation = replace(
        by_bound.derivation,
        title="Choosing a class: bound against cross-validation",
        remarks=(*by_bound.derivation.remarks, remark),
        summary=Table(tuple(map(say, titles)), rows),
    )
    own = {key: by_validation.problem.get(key) for key in ("k", "folds", "rng")}
    return replace(
        by_bound,
        derivation=derivation,
        parts={"by_bound": by_bound, "by_validation": by_validation},
        _question={**by_bound._question, **own, "ask": "compare-selection"},
    )
