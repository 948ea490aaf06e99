"""Present several classes in one derivation, under the names H1, H2, ..."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.decimals import decimal_text
from symbound.derivation.steps import Given, renamed, say
from symbound.errors import InputError
from symbound.model.class_tree import FunctionClass, as_class
from symbound.suprema.rewrites import CLASS

_OF_A_CLASS = ("Class", "Combined class")


def as_classes(classes: object, least: int = 1) -> list[FunctionClass]:
    if isinstance(classes, str) or not isinstance(classes, Iterable):
        raise InputError(
            "classes must be a list of classes, such as [polynomials(1), polynomials(2)].", keys=["classes"]
        )
    found = list(map(as_class, classes))
    if not least <= len(found) <= limits.CASES:
        raise InputError(f"Give from {least} to {limits.CASES} classes.")
    return found


def name_of(index: int) -> sp.Expr:
    return nt.Script(f"H{index + 1}")


def names_of(indices: Iterable[int]) -> sp.Expr:
    return nt.Listing(*map(name_of, indices))


def as_candidate(item: Any, index: int) -> Any:
    """Rename the class in these steps or givens to its numbered name. Any H already in them becomes K."""
    inner = {nt.Script(f"H{k or ''}"): nt.Script(f"K{k or ''}") for k in range(limits.CASES + 1)}
    members = {nt.Script(f"F{k}"): nt.Script(f"F{index + 1}{k}") for k in range(1, limits.CASES + 1)}
    return renamed(item, inner | members | {CLASS: name_of(index)})


def stated_together(givens: Sequence[Sequence[Given]]) -> tuple[Given, ...]:
    """Merge the givens of one derivation per class: first every class, then each other given once."""
    classes: list[Given] = []
    owners: dict[Given, list[int]] = {}
    for k, own in enumerate(givens):
        for given in as_candidate(tuple(each for each in own if each.label in _OF_A_CLASS), k):
            is_repeated = given.formula is not None and any(given.words == other.words for other in classes)
            classes.append(replace(given, label=f"Class {k + 1}", words=() if is_repeated else given.words))
        for given in (each for each in own if each.label not in _OF_A_CLASS):
            owners.setdefault(given, []).append(k)
    return (*classes, *_stated_once(owners, len(givens)))


def _stated_once(owners: dict[Given, list[int]], count: int) -> Iterator[Given]:
    """Yield each given once. If the classes code the labels differently, each coding names its classes."""
    samples = [given for given in owners if given.label == "Sample"]
    without_labels = {a for a, b in permutations(samples, 2) if a.words == b.words[: len(a.words)]}
    differs = {
        "Sample": len(samples) - len(without_labels) > 1,
        "Labels": any(given.label == "Labels" and len(owners[given]) < count for given in owners),
    }
    labels = [given.label for given in owners]
    for given in sorted(owners, key=lambda each: labels.index(each.label)):
        if given in without_labels:
            continue
        whose = say("For {}: ", names_of(owners[given])) if differs.get(given.label) else ()
        yield replace(given, words=whose + given.words)


def rounded(value: sp.Expr) -> sp.Expr:
    """Round a number to a short decimal for a table."""
    return nt.Decimal(sp.Rational(text)) if (text := decimal_text(value, 5)) else value
