"""Cross-validation and structural risk minimisation, compared on the same classes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from symbound import limits
from symbound.derivation.result import Result
from symbound.derivation.steps import Table, say
from symbound.learning.choosing.cross_validate import cross_validate
from symbound.learning.choosing.numbered_classes import as_classes, name_of, rounded
from symbound.learning.choosing.select_class import select_class
from symbound.model.aliases import FoldsLike, Formula, Seed
from symbound.model.class_tree import FunctionClass
from symbound.model.costs import CostLike
from symbound.model.sample import SampleLike


def compare_selection(
    classes: Iterable[FunctionClass],
    sample: SampleLike,
    *,
    cost: CostLike | None = None,
    k: int = 5,
    folds: FoldsLike | None = None,
    rng: Seed = 0,
    delta: Formula = 0.05,
    weights: Iterable[Formula] | None = None,
    theorem: str | None = None,
    growth: str = "best",
    timeout: float | None = limits.SECONDS,
) -> Result:
    """Both ways to choose a class, side by side.

    The result is that of `select_class`, with a table of each class's training cost, cross-validation score
    and bound.

    Parameters
    ----------
    classes, sample, cost, timeout
        Passed to both `select_class` and `cross_validate`.
    k, folds, rng
        As in `cross_validate`.
    delta, weights, theorem, growth
        As in `select_class`.

    Returns
    -------
    Result
        `.by_bound` and `.by_validation` are the two Results. The value is that of the first.

    Examples
    --------
    >>> import symbound as sb
    >>> classes = [sb.classes.constants(), sb.classes.thresholds()]
    >>> r = sb.compare_selection(classes, sb.Sample(range(6), y=[-1, -1, -1, 1, 1, 1]), k=3)
    >>> r.by_bound.best, r.by_validation.best
    (1, 1)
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
