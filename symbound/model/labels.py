"""Labels and actions, which are numbers or words, and how two of them become a classifier's outputs."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeAlias

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, Prose, listed, say
from symbound.errors import InputError
from symbound.model.arguments import shown
from symbound.model.grid import Grid
from symbound.model.sample import Sample

Outcome: TypeAlias = sp.Expr | str
Coding: TypeAlias = Mapping[Outcome, sp.Expr]

SIGNS = (sp.S.NegativeOne, sp.S.One)
_NEGATIVE_WORDS = frozenset({"no", "n", "false", "f", "negative", "neg", "-"})
_POSITIVE_WORDS = frozenset({"yes", "y", "true", "t", "positive", "pos", "+"})


def outcome_of(value: object) -> Outcome:
    """The number that a label spells, or else the word."""
    try:
        grid = Grid.of([int(value) if isinstance(value, bool | np.bool_) else value], "label")
        if grid.cells.size == 1 and not grid.names() - {"pi"}:
            return grid.exact(grid.cells[0], {})[0]
    except InputError:
        if not isinstance(value, str):
            raise
    if not isinstance(value, str):
        raise InputError(f"A label or a prediction is one number or word, not {str(value)[:40]}.")
    return value.strip()


def in_order(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Numbers by size, then words: "no" and its like first, "yes" last, and the others by the alphabet."""

    def rank(word: str) -> tuple[int, str, str]:
        folded = word.casefold()
        return (folded in _POSITIVE_WORDS) - (folded in _NEGATIVE_WORDS), folded, word

    distinct = set(outcomes)
    words = {each for each in distinct if isinstance(each, str)}
    return [*sorted(distinct - words), *sorted(words, key=rank)]


def spelled(outcomes: Iterable[Outcome], most: int = 6) -> str:
    """For a message."""
    texts = [repr(each[:30]) if isinstance(each, str) else str(each) for each in in_order(outcomes)]
    return ", ".join(texts if len(texts) <= most else [*texts[:most], "..."])


def labels_of(sample: Sample) -> list[Outcome]:
    """One for each point."""
    if sample._labels is None:
        raise InputError("A cost needs labels, but the sample has none. Give them with y=, or name a label.")
    known = {label: outcome_of(label) for label in set(sample._labels)}
    return [known[label] for label in sample._labels]


def coding_of(labels: Collection[Outcome], outputs: tuple[sp.Expr, sp.Expr] = SIGNS) -> Coding:
    """From two-valued labels to the low and the high output. Empty if they are outputs already."""
    ordered = in_order(labels)
    if set(ordered) <= set(outputs):
        return {}
    if len(ordered) == 2:
        return dict(zip(ordered, outputs))
    folded = str(ordered[0]).casefold()
    if len(ordered) == 1 and folded in {"0", "-1", "1", *_NEGATIVE_WORDS, *_POSITIVE_WORDS}:
        return {ordered[0]: outputs[folded in {"1", *_POSITIVE_WORDS}]}
    raise InputError(
        f"This cost needs two kinds of label, to stand for {outputs[0]} and {outputs[1]}, but the labels "
        f"are {spelled(ordered)}. Recode them, or choose another cost."
    )


def recoded(sample: Sample, coding: Coding) -> Sample:
    """With numbers for its labels. What the support says of y concerns the old ones, so it is left out."""
    if not coding:
        return sample
    plain = {label: int(value) if value.is_Integer else str(value) for label, value in coding.items()}
    return sample._with(
        labels=[plain[label] for label in labels_of(sample)],
        support=[clause for clause in sample._support if "y" not in clause.names()],
    )


def shown_outcome(outcome: Outcome) -> Prose:
    return say("“{}”", outcome) if isinstance(outcome, str) else (outcome,)


def coding_givens(coding: Coding) -> list[Given]:
    def as_typed(label: Outcome) -> Prose:
        return shown_outcome(label if isinstance(label, str) else shown(label))

    pairs = [
        say("{} is read as {}", as_typed(label), nt.Signed(value) if value in SIGNS else value)
        for label, value in coding.items()
    ]
    return [Given("Labels", say("The label {}.", listed(pairs, ", and ")))] if coding else []
