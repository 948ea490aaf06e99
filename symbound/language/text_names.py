"""Find the names in a text of the language, and substitute values for them in that text."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from symbound.errors import InputError
from symbound.language.alphabet import SUBSCRIPTS, SUPERSCRIPTS
from symbound.language.operands import STARTS
from symbound.language.tokens import Token, tokenize
from symbound.language.vocabulary import Vocabulary
from symbound.numerics.functions import FUNCTION_NAMES

_ENDS = ("number", "name", ")", "}", "]", "⟩", "⌋", "⌉", "|", "‖", "√", r"\frac", r"\sqrt")
_APPLIED = frozenset({*FUNCTION_NAMES, "Uniform", "hull", "R"})
_SCRIPT = re.compile(rf"[{SUPERSCRIPTS}]+|(?<=[|‖∥])[{SUBSCRIPTS}]+")


def names_in_text(text: str) -> set[str]:
    """Return the names, without functions, in canonical spelling (w0 for w_0).

    The set is empty if the text cannot be tokenized.
    """
    try:
        return {token.text for _, token, _ in _uses(text)}
    except InputError:
        return set()


def with_values(text: str, values: Mapping[str, str]) -> str:
    """Replace names by values, in brackets where needed. Text that cannot be tokenized is left as it is."""
    by_name = {min(names_in_text(name), default=name): value for name, value in values.items()}
    if by_name.keys().isdisjoint(names_in_text(text)):
        return text
    text = _SCRIPT.sub(_spelled_out, text)
    pieces: list[str] = []
    position = 0
    for before, token, after in _uses(text):
        if token.text in by_name:
            is_a_name = before.kind == "name" and before.text not in (*by_name, *FUNCTION_NAMES)
            value = by_name[token.text]
            is_alone = before.kind not in _ENDS and after.kind not in (*STARTS, "..")
            if not (is_alone and re.fullmatch(r"[0-9]+(\.[0-9]+)?|[A-Za-z]\w*", value)):
                value = f"{{({value})}}" if is_a_name else f"({value})"  # after a name, ( would call it
            elif re.search(r"\\[A-Za-z]+$", before.place.text) or before.kind in ("in", "and", "or", "not"):
                value = " " * (before.place.end == token.place.start) + value
            pieces += text[position : token.place.start], value
            position = token.place.end
    return "".join((*pieces, text[position:]))


def _spelled_out(script: re.Match[str]) -> str:
    parts = re.findall("[0-9]+|.", unicodedata.normalize("NFKC", script[0]))
    mark = "^" if script[0][0] in SUPERSCRIPTS else "_"
    return f"{mark}{{{' '.join(parts)}}}" if any(map(str.islower, parts)) else script[0]


def _uses(text: str) -> Iterator[tuple[Token, Token, Token]]:
    """Yield (token before, name, token after) for each name that stands for a number."""
    vocabulary = Vocabulary()
    tokens = vocabulary.separated(tokenize(text))
    for before, token, after in zip([tokens[-1], *tokens], tokens, tokens[1:]):
        is_applied = after.kind in (*STARTS, "[", "|") and token.text in _APPLIED
        is_called = after.kind == "(" and vocabulary.is_word(token.text)
        is_the_reals = token.text == "R" and before.kind == "in"
        if token.kind == "name" and not (is_applied or is_called or is_the_reals):
            yield before, token, after
