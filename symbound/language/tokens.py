"""Text to tokens, and errors that point into the text."""

import re
import unicodedata
from dataclasses import dataclass

from symbound import limits
from symbound.errors import InputError

KEYWORDS = frozenset({"and", "or", "not", "in"})

_TOKEN = re.compile(
    r"""(?P<space>[^\S\n]+)
      | (?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<name>[A-Za-zα-ωΑ-Ω][A-Za-z0-9_]*)
      | (?P<symbol>\*\*|<=|>=|==|!=|\.\.\.?|[-+*/^<>=(),;\[\]{}|~:\n∼≤≥≠−∈∞ℝ])""",
    re.VERBOSE,
)
_SYNONYMS = {
    "**": "^", "==": "=", "...": "..", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "∈": "in", "∼": "~",
}  # fmt: skip
_NAMED_SYMBOLS = {"∞": "inf", "ℝ": "R", "oo": "inf"}


@dataclass(frozen=True)
class Place:
    """A stretch of the user's text."""

    source: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    def until(self, other: "Place") -> "Place":
        return Place(self.source, self.start, other.end)

    def point(self, message: str) -> str:
        """The message, then the text with this stretch underlined."""
        first = max(0, self.start - 40)
        excerpt = "".join(c if c.isprintable() else " " for c in self.source[first : first + 90])
        underline = "^" * max(1, min(self.end, first + 90) - self.start)
        return f"{message}\n    {excerpt}\n    {' ' * (self.start - first)}{underline}"

    def error(self, message: str) -> InputError:
        return InputError(self.point(message))


@dataclass(frozen=True)
class Token:
    kind: str  # "number", "name", "end", or the symbol or keyword itself
    text: str
    place: Place


def canonical_name(name: str) -> str:
    """One spelling for each name: `w_0` is `w0`, and `θ` is `theta`."""
    if not name[0].isascii():
        letter = unicodedata.name(name[0], "?").split()[-1].lower().replace("lamda", "lambda")
        name = (letter.capitalize() if name[0].isupper() else letter) + name[1:]
    return re.sub(r"(?<=[A-Za-z])_([0-9]+)$", r"\1", name)


def tokenize(source: str) -> list[Token]:
    if len(source) > limits.TEXT_LENGTH:
        raise InputError(f"The text has {len(source):,} characters; the limit is {limits.TEXT_LENGTH:,}.")
    tokens = []
    position = 0
    while position < len(source):
        match = _TOKEN.match(source, position)
        if match is None:
            raise Place(source, position, position + 1).error(
                f"Syntax error: the character {source[position]!r} has no meaning in a formula."
            )
        place, position = Place(source, *match.span()), match.end()
        text = _SYNONYMS.get(match.group(), match.group())
        if text in _NAMED_SYMBOLS:
            tokens.append(Token("name", _NAMED_SYMBOLS[text], place))
        elif match.lastgroup == "symbol" or text in KEYWORDS:
            tokens.append(Token(text, text, place))
        elif match.lastgroup == "name":
            tokens.append(Token("name", canonical_name(text), place))
        elif match.lastgroup == "number":
            tokens.append(Token("number", text, place))
    return [*tokens, Token("end", "", Place(source, position, position))]
