"""Labels and predictions, which are numbers or words: their order, recoding and display."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeAlias

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, Prose, listed, say
from symbound.errors import InputError, argument
from symbound.language.from_sympy import as_text
from symbound.language.parser import parse_clauses
from symbound.model.declaration import subjects
from symbound.model.grid import Grid
from symbound.model.numeric_arguments import decimal_if_exact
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
    """Sort outcomes: numbers by size, then words like "no", other words by alphabet, and words like "yes"."""

    def rank(word: str) -> tuple[int, str, str]:
        folded = word.casefold()
        return (folded in _POSITIVE_WORDS) - (folded in _NEGATIVE_WORDS), folded, word

    distinct = set(outcomes)
    words = {each for each in distinct if isinstance(each, str)}
    return [*sorted(distinct - words), *sorted(words, key=rank)]


def spelled(outcomes: Iterable[Outcome], most: int = 6) -> str:
    """List the first few outcomes as text, for a message."""
    texts = [repr(each[:30]) if isinstance(each, str) else str(each) for each in in_order(outcomes)]
    return ", ".join(texts if len(texts) <= most else [*texts[:most], "..."])


def labels_of(sample: Sample) -> list[Outcome]:
    """The label of each point of a sample."""
    if sample._labels is None:
        raise InputError(
            "A cost needs labels, but the sample has none. Give them with ",
            argument("y"),
            ", or name a label.",
        )
    known = {label: outcome_of(label) for label in set(sample._labels)}
    return [known[label] for label in sample._labels]


def declared_labels(sample: Sample) -> set[Outcome]:
    """The labels that the sample's support lists, as `y in {1, 2}` does."""
    sets = [c.children[1] for c in sample._support if any(name.text == "y" for name in subjects(c))]
    sets = [each for each in sets if not any(item.kind == "tuple" for item in each.children)]
    pairs = [[outcome_of(item.place.text) for item in each.children] for each in sets]
    return {
        label
        for each, items in zip(sets, pairs)
        if each.kind == "set" or (each.kind == "integers" and _are_neighbours(*items))
        for label in items
    }


def has_range_of_labels(sample: Sample) -> bool:
    """Whether the sample's support bounds the label, but does not list its values."""
    return any("y" in clause.names() for clause in sample._support) and not declared_labels(sample)


def _are_neighbours(first: Outcome, last: Outcome) -> bool:
    return not isinstance(first, str) and last == first + 1


def distinct_labels(sample: Sample) -> set[Outcome]:
    """The distinct labels of the points, with those of the support if there are at most two in all.

    A sample without labels gives all that its support lists.
    """
    seen = set(labels_of(sample)) if sample._labels is not None else set()
    both = seen | declared_labels(sample)
    return both if len(both) <= 2 or not seen else seen


def side_of(label: Outcome) -> int | None:
    """Return 0 for a label that is negative by custom, 1 for a positive one, and else None."""
    folded = str(label).casefold()
    return 0 if folded in {"0", "-1", *_NEGATIVE_WORDS} else 1 if folded in {"1", *_POSITIVE_WORDS} else None


def coding_of(labels: Collection[Outcome], pair: tuple[sp.Expr, sp.Expr] = SIGNS) -> Coding:
    """Map two kinds of label, in order, to the low and the high output. Empty if they are outputs already."""
    ordered = in_order(labels)
    if set(ordered) <= set(pair):
        return {}
    if len(ordered) == 2:
        return dict(zip(ordered, pair))
    if len(ordered) == 1 and (side := side_of(ordered[0])) is not None:
        return {ordered[0]: pair[side]}
    raise InputError(
        f"This cost needs two kinds of label, to stand for {pair[0]} and {pair[1]}, but the labels "
        f"are {spelled(ordered)}. Recode them, or choose another cost."
    )


def recoded(sample: Sample, coding: Coding) -> Sample:
    """Return the sample with its labels mapped by the coding, less the support's clauses on the old ones."""
    if not coding:
        return sample
    support = [clause for clause in sample._support if "y" not in clause.names()]
    if sample._labels is None:
        outputs = ", ".join(as_text(value, "An output") for value in coding.values())
        return sample._with(support=[*support, *parse_clauses(f"y in {{{outputs}}}")])
    plain = {label: plain_outcome(value) for label, value in coding.items()}
    return sample._with(labels=[plain[label] for label in labels_of(sample)], support=support)


def plain_outcome(outcome: Outcome) -> int | str:
    return int(outcome) if isinstance(outcome, sp.Integer) else str(outcome)


def shown_outcome(outcome: Outcome) -> Prose:
    return say("“{}”", outcome) if isinstance(outcome, str) else (outcome,)


def coding_givens(coding: Coding) -> list[Given]:
    def as_typed(label: Outcome) -> Prose:
        return shown_outcome(label if isinstance(label, str) else decimal_if_exact(label))

    pairs = [
        say("{} is read as {}", as_typed(label), nt.Signed(value) if value in SIGNS else value)
        for label, value in coding.items()
    ]
    return [Given("Labels", say("The label {}.", listed(pairs, ", and ")))] if coding else []
