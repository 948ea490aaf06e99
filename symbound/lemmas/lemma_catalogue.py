"""Find a lemma by its name."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType

from symbound.derivation.steps import Lemma
from symbound.discovery import definitions


@cache
def all_lemmas() -> Mapping[str, Lemma]:
    """Return every lemma by its name."""
    return MappingProxyType({lemma.name: lemma for lemma in definitions("symbound.lemmas", Lemma)})
