"""The exceptions. Every refusal names its cause and a remedy, and keeps both as data."""

import difflib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import ClassVar, Self, TypeAlias


@dataclass(frozen=True)
class Mention:
    """Something that a message tells the user to type, which each interface spells in its own way.

    `python` is the spelling in Python. The command line and problem files name instead the first of the
    `keys` that the question has, with its `value` if there is one.
    """

    python: str
    keys: tuple[str, ...]
    value: str | None = None


@dataclass(frozen=True)
class QuestionMention:
    """A question that a message recommends, by the name of its function."""

    python: str


@dataclass(frozen=True)
class ClassMention:
    """A class that a message gives as an example."""

    formula: str
    where: str
    quote: str = "'"  # the quotation mark in the Python spelling

    @property
    def python(self) -> str:
        formula, where = (f"{self.quote}{text}{self.quote}" for text in (self.formula, self.where))
        return f"HypothesisClass({formula}, where={where})"


Piece: TypeAlias = str | Mention | QuestionMention | ClassMention
Words: TypeAlias = Piece | tuple["Words", ...]

# The keys of a problem that may stand for an argument of another name.
_KEYS_FOR = {
    "constants": ("constants", "distribution_constants", "sample_constants", "cost_constants"),
    "sample": ("points",),
}


def argument(name: str, value: str | None = None) -> Mention:
    """Mention a keyword argument, as `name=` or `name=value`. A text value comes with its quotes."""
    return Mention(f"{name}={value or ''}", _KEYS_FOR.get(name, (name,)), value)


def _pieces(words: Words) -> list[Piece]:
    return [piece for part in words for piece in _pieces(part)] if isinstance(words, tuple) else [words]


def in_python(words: Words) -> str:
    """Return the words as text, with each mention spelled as it is in Python."""
    return "".join(piece if isinstance(piece, str) else piece.python for piece in _pieces(words))


class SymboundError(Exception):
    """Base of every refusal. Its message names the cause and a remedy.

    Examples
    --------
    >>> import symbound as sb
    >>> try:
    ...     sb.empirical_rademacher(sb.HypothesisClass("w*x", "w in [0, 1]"))
    ... except sb.SymboundError as refusal:
    ...     print(refusal)
    This class needs a sample. Give its points, as in sample="1, 2".
    """

    is_final: ClassVar[bool] = False  # whether the planner must stop, and not try another method

    def __init__(
        self,
        *cause: Words,
        remedy: Words = (),
        keys: Iterable[str] = (),
        quoted: str | None = None,
        pointer: str = "",
    ) -> None:
        """Build the message from a cause and a remedy.

        `keys` are the problem's keys that are at fault, and `quoted` is the user's text that is at fault.
        `pointer` holds the message's last lines, which show that text with the fault underlined.
        """
        self.cause, self.remedy = tuple(_pieces(cause)), tuple(_pieces(remedy))
        self.keys, self.quoted, self.pointer = tuple(keys), quoted, pointer
        super().__init__(in_python(self.pieces))

    @property
    def sentences(self) -> tuple[Piece, ...]:
        """The cause and the remedy, without the pointer."""
        return (*self.cause, " ", *self.remedy) if self.remedy else self.cause

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """The whole message."""
        return (*self.sentences, self.pointer) if self.pointer else self.sentences

    def advises(self, key: str) -> bool:
        """Whether the message tells the user to set or to leave out this key."""
        return any(isinstance(piece, Mention) and key in piece.keys for piece in self.pieces)

    def prefixed(self, *words: Words) -> Self:
        """Return this error with words put in front, such as the place where it arose."""
        return type(self)(
            words, self.cause, remedy=self.remedy, keys=self.keys, quoted=self.quoted, pointer=self.pointer
        )


class InputError(SymboundError):
    """The declaration or the data is at fault."""

    is_final = True


class AmbiguousError(InputError):
    """A text can be read in more than one way."""


class EmptySetError(InputError):
    """No parameter value meets the constraints."""


class UnsupportedError(SymboundError):
    """The question is well posed, but no method applies to it."""


class UndecidedError(UnsupportedError):
    """A comparison that a method needs does not follow from what is known of the constants."""


class TooLargeError(UnsupportedError):
    """A limit in `symbound.limits` would be passed."""


def nearest(word: str, known: Collection[str]) -> str:
    """Return the remedy for an unknown word: suggest the closest known word, or else list them all."""
    by_folded = {each.casefold(): each for each in known}
    typed = word[:60].casefold()
    swapped = [each for each in by_folded if sorted(each) == sorted(typed)]  # which difflib rates low
    near = swapped or difflib.get_close_matches(typed, by_folded, 1)
    return f"Did you mean {by_folded[near[0]]!r}?" if near else f"Use one of {', '.join(known)}."
