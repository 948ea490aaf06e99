"""Split a written answer into tokens, whether it uses LaTeX, Unicode or keyboard notation."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from symbound.errors import InputError
from symbound.language.alphabet import FRACTIONS, LOWERED, MARKS, MINUSES, RAISED
from symbound.language.tokens import canonical_name, check_length

_TOKEN = re.compile(
    r"""(?P<space>\s+|~|\\[,;:! ]|\\(?:q?quad|displaystyle|textstyle|limits|rm)(?![a-z])|\\mathopen\{\})
      | (?P<number>[0-9]{1,3}(?:(?:\ |\\,)[0-9]{3})+(?![0-9./])
                  |(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<word>[A-Za-z][A-Za-z0-9]*)
      | (?P<mark>\\(?:left|right|[bB]igg?[lr])\s*(?:\||\\vert)|\\(?:begin|end)\{cases\}|\\[A-Za-z]+
                |\*\*|\{,\}|[<>=]=|(?<=\s)!=|\\?.)""",
    re.VERBOSE | re.DOTALL,
)
_SHARED = (
    "^", "*", "/", "=", "!=", "<", "<=", ">", ">=", "and", "or",
    "|", "|(", "|)", "‖", "‖(", "‖)", "⌊", "⌋", "⌈", "⌉", r"\frac",
)  # fmt: skip
_OWN = {
    "%": r"\%", ",": "{,}", ";": r"\\", "⟮": r"\{ \lbrace", "⟯": r"\} \rbrace",
    "if": "for when", "else": "otherwise", "⟦": r"\begin{cases}", "⟧": r"\end{cases}",
    r"\sum": "∑ Σ", r"\binom": r"\dbinom \tbinom",
}  # fmt: skip
_MARKS = {
    **{spelling: mark for spelling, mark in MARKS.items() if mark in _SHARED},
    **{spelling: "*" for spelling, mark in MARKS.items() if mark == "·"},  # an answer holds no inner product
    **dict.fromkeys(MINUSES, "-"),
    **{spelling: mark for mark, spellings in _OWN.items() for spelling in spellings.split()},
}
_STRUCTURE = (r"\frac", r"\binom", r"\sqrt", r"\sum", r"\choose", r"\over")
_KEYWORDS = ("if", "for", "when", "else", "otherwise", "and", "or", "is", "even", "odd")
_SIZES = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)")
_UPRIGHT = re.compile(r"\\(?:operatorname\*?|math(?:rm|it)|text(?:rm|it)?|mbox)\s*\{([^{}]*)\}")
_RUNS = {"^": re.compile(f"[{RAISED}]+"), "_": re.compile(f"[{LOWERED}]+")}


@dataclass(frozen=True)
class Piece:
    """A token of a written answer."""

    kind: str  # "number", "word", "end", or the mark itself
    text: str
    is_spaced: bool = False  # from what comes before it


def pieces_of(source: str) -> list[Piece]:
    """Split a written answer into tokens. The last has the kind "end"."""
    check_length(source)
    if re.search(r"\.\.\.|…|⋯|\\[cl]?dots", source):
        raise InputError("Dots leave terms out. Write them all, or use a sum with its limits.")
    found, is_spaced = [], False
    for match in _TOKEN.finditer(_spelled_out(source)):
        kind, text = str(match.lastgroup), match[0]
        if kind == "space" or _SIZES.fullmatch(text):
            is_spaced |= kind == "space"
            continue
        if kind == "number":
            text = re.sub(r" |\\,", "", text)
        elif text in _KEYWORDS:
            kind = text = _MARKS.get(text, text)
        elif kind == "mark":
            if sized_bar := _SIZES.match(text) if text.endswith(("|", r"\vert")) else None:
                text = "|)" if sized_bar[0].endswith(("right", "r")) else "|("
            kind = text = _MARKS.get(text, text)
            if text[0] == "\\" and text[1:].isalpha() and text not in _STRUCTURE:
                kind, text = "word", text[1:]
        found.append(Piece(kind, text, is_spaced))
        is_spaced = False
    return [*found, Piece("end", "")]


def _spelled_out(source: str) -> str:
    for mark, run in _RUNS.items():
        source = run.sub(mark + r"{\g<0>}", source)
    source = re.sub(f"[{FRACTIONS}]", _as_frac, source)
    source = _plain(_UPRIGHT.sub(r" \1", source)).replace("∞", r"\infty ").replace("∛", r"\sqrt[3]")
    source = re.sub(r"\|\|([^|]+)\|\|(?=[_^])", r"‖\1‖", source)
    source = re.sub("[\u200b-\u200f\u2060-\u2063\ufeff]", "", source)
    return re.sub("[α-ωΑ-ΡΤ-Ω]", lambda letter: canonical_name(letter[0]), source)


def _as_frac(fraction: re.Match[str]) -> str:
    top, bottom = _plain(fraction[0]).split("⁄")
    return rf"\frac{{{top}}}{{{bottom}}}"


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def split_word(word: str, known: Collection[str], before_digits: Collection[str]) -> list[str] | None:
    """Split a word into the fewest known words, as Bsqrtn into B, sqrt and n. None if it cannot be split."""
    ways: dict[int, list[list[str]]] = {0: [[]]}
    for start in range(len(word)):
        for way in ways.get(start, []):
            options = [name for name in known if word.startswith(name, start)]
            if way and way[-1] in before_digits:
                options += re.findall("^[0-9]+", word[start:])
            for option in options:
                end = start + len(option)
                ways[end] = sorted([*ways.get(end, []), [*way, option]], key=len)[:2]
    best, *others = ways.get(len(word), [[]])
    if others and len(others[0]) == len(best):
        raise ambiguous(word, "*".join(best), "*".join(others[0]))
    return best or None


def ambiguous(text: str, *readings: str) -> InputError:
    """Return the error for ambiguous text, which suggests a spelling for each reading."""
    return InputError(f"'{text}' can be read in two ways. Write {' or '.join(readings)}.")
