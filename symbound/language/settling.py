"""Rewrite a formula so that it parses without its declarations."""

from collections.abc import Callable

from symbound.errors import InputError
from symbound.language.parser import parse_clauses, parse_formula
from symbound.language.plain import plain
from symbound.language.vocabulary import Vocabulary


def standalone_formula(text: str, vocabulary: Vocabulary) -> str:
    """Return a spelling of the formula that means the same without the vocabulary."""
    return _standalone(text, vocabulary, lambda known: plain(parse_formula(text, known)))


def standalone_clauses(text: str, vocabulary: Vocabulary) -> str:
    """Return a spelling of the clauses that means the same without the vocabulary."""
    return _standalone(text, vocabulary, lambda known: "; ".join(map(plain, parse_clauses(text, known))))


def _standalone(text: str, vocabulary: Vocabulary, read: Callable[[Vocabulary], str]) -> str:
    """Keep the typed text if it parses the same by itself, so that errors point at what the user wrote."""
    meant = read(vocabulary)
    try:
        return text if read(Vocabulary()) == meant else meant
    except InputError:
        return meant
