"""How a lemma is entered. The other modules of this folder hold the entries, and test_lemmas.py runs them."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Valid:
    lemmas: tuple[str, ...]
    check: Callable
    examples: int


@dataclass(frozen=True)
class Attained:
    lemmas: tuple[str, ...]
    instance: Callable


@dataclass(frozen=True)
class Loose:
    lemmas: tuple[str, ...]
    reason: str


ENTRIES: list[Valid | Attained | Loose] = []


def valid(*lemmas, examples=2):
    """Decorates a property. It takes a random.Random, and yields each result that it held against an oracle.

    For every seed, the derivations of those results must cite all of the lemmas.
    """
    return lambda check: ENTRIES.append(Valid(lemmas, check, examples)) or check


def attained(*lemmas):
    """Decorates a function that returns a result that cites the lemmas, and the true value of what it bounds.

    Where the lemma bounds something other than the answer, such as a chance, that bound comes third.
    """
    return lambda instance: ENTRIES.append(Attained(lemmas, instance)) or instance


def loose(*lemmas, reason):
    """Says why no instance comes within 5% of these inequalities."""
    ENTRIES.append(Loose(lemmas, reason))


def faults(names, exempt, inequalities, entries):
    """What is missing from the entries, or stale in them. The exempt lemmas are tested elsewhere."""
    checked, reached, excused = (
        {name for entry in entries if isinstance(entry, kind) for name in entry.lemmas}
        for kind in (Valid, Attained, Loose)
    )
    unexplained = {n for e in entries if isinstance(e, Loose) and not e.reason.strip() for n in e.lemmas}
    found = {
        "no @valid entry": names - exempt - checked,
        "no such lemma": (checked | reached | excused) - names,
        "an inequality with neither @attained nor loose()": (inequalities - exempt - reached - excused)
        | unexplained,
        "both @attained and loose()": reached & excused,
    }
    return {fault: sorted(lemmas) for fault, lemmas in found.items() if lemmas}
