"""Split a written answer into tokens, whether it uses LaTeX, Unicode or keyboard notation."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace

from symbound.errors import AmbiguousError, InputError
from symbound.language.alphabet import FRACTIONS, FUNCTION_ALIASES, MARKS, MINUSES, SUBSCRIPTS, SUPERSCRIPTS
from symbound.language.tokens import Place, Token, canonical_name, check_length
from symbound.numerics.functions import FUNCTIONS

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
# A line that ends with a case's condition, so that the next line is another case.
_CASE_LINE = re.compile(
    r"\b(?:if|for|when)\b.*[^\s,;<=>≤≥+*/(-](?<!and)(?<!or)(?=[ \t\r]*\n(?!\s*(?:and|or)\b)\s*\S)"
)
_RUNS = {"^": re.compile(f"[{SUPERSCRIPTS}]+"), "_": re.compile(f"[{SUBSCRIPTS}]+")}


UNARY_FUNCTIONS = {
    # log2 is read as log with a base, like log10.
    **{name: name for name in (*FUNCTIONS, "factorial", "Gamma") if name != "log2"},
    **FUNCTION_ALIASES,
    "Abs": "abs", "Sqrt": "sqrt", "Log": "log", "Ln": "log", "ln": "log", "ceiling": "ceil",
}  # fmt: skip
OTHER_FUNCTIONS = {
    "max": "max", "Max": "max", "min": "min", "Min": "min", "BinomialSum": "binomials", "norm": "norm",
    **dict.fromkeys(("binomial", "binom", "choose", "comb"), "binomial"),
    "gamma": "Gamma", "Si": "Si", "Ci": "Ci", "Ei": "Ei", "LambertW": "LambertW",
}  # fmt: skip
# These are functions only as whole words before a bracket. Elsewhere Ci is C*i, and gamma is a letter.
_WHOLE_WORDS = (
    "gamma",
    "Si",
    "Ci",
    "Ei",
    "LambertW",
    "Piecewise",
    "MaxOver",
    "CRootOf",
    "RealRoot",
    "indicator",
)
_CALLS = frozenset({*UNARY_FUNCTIONS, *OTHER_FUNCTIONS, "Sum"}).difference(_WHOLE_WORDS)
CONSTANTS = {
    "pi": "pi", "e": "e", "E": "e",
    **dict.fromkeys(("inf", "Inf", "oo", "infty", "infinity", "Infinity"), "inf"),
}  # fmt: skip
EPSILONS = ("eps", "epsilon", "varepsilon")
_LONGEST_WORD = 60


def tokenize_answer(source: str) -> list[Token]:
    """Split a written answer into tokens. A run of letters is one "word", until `split_word` splits it."""
    check_length(source)
    if re.search(r"\.\.\.|…|⋯|\\[cl]?dots", source):
        raise InputError("Dots leave terms out. Write them all, or use a sum with its limits.")
    source, found, start = _spelled_out(source), [], 0
    for match in _TOKEN.finditer(source):
        kind, text = str(match.lastgroup), match[0]
        if kind == "space" or _SIZES.fullmatch(text):
            start = match.end() if kind == "space" else start  # a size, such as \left, leaves no gap
            continue
        if kind == "number":
            text = re.sub(r" |\\,", "", text)
        elif text in _KEYWORDS:
            kind = text = _MARKS.get(text, text)
        elif kind == "mark":
            if sized_bar := _SIZES.match(text) if text.endswith(("|", r"\vert")) else None:
                text = "|)" if sized_bar[0].endswith(("right", "r")) else "|("
            text = _MARKS.get(text, text)
            kind = text[0] if text[0] in "|‖" else text
            if text[0] == "\\" and text[1:].isalpha() and text not in _STRUCTURE:
                kind, text = "word", text[1:]
        found.append(Token(kind, text, Place(source, start, start := match.end())))
    return [*found, Token("end", "", Place(source, start, start))]


def _spelled_out(source: str) -> str:
    source = re.sub(r"[⎧⎪⎨⎩]|(?<=\\\\)\[[0-9.]+(?:ex|em|pt)\]", " ", source)  # as a solution sets out cases
    if "{cases}" not in source:
        source = _CASE_LINE.sub(r"\g<0>;", source)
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


def split_word(
    word: Token, following: Token, names: Collection[str], indexed: Collection[str]
) -> list[Token]:
    """Split a word into the names, functions and numbers that are written side by side in it."""
    own, is_called = {*names, *indexed}, following.kind == "("
    if following.kind == "_":
        own |= {re.split("[0-9_]", name)[0] for name in names}
    if any(spelling in names for spelling in EPSILONS):
        own.update(EPSILONS)
    if is_called and word.text in _WHOLE_WORDS and word.text not in own:
        return [replace(word, kind="call")]
    known = {*own, *_CALLS, *CONSTANTS, *(["C"] if is_called else [])}
    parts = len(word.text) <= _LONGEST_WORD and _fewest_words(word.text, known, {*UNARY_FUNCTIONS, *indexed})
    return [
        replace(
            word, kind="number" if part.isdigit() else "call" if part in _CALLS - own else "name", text=part
        )
        for part in parts or [word.text]
    ]


def _fewest_words(word: str, known: Collection[str], before_digits: Collection[str]) -> list[str] | None:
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


def ambiguous(text: str, *readings: str) -> AmbiguousError:
    """Return the error for ambiguous text, which suggests a spelling for each reading."""
    return AmbiguousError(f"'{text}' can be read in two ways. Write {' or '.join(readings)}.")
