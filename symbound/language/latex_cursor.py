"""The position in the tokens of a written answer, and the rules for reading its words and numbers."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from symbound import limits
from symbound.errors import InputError
from symbound.language.alphabet import FUNCTION_ALIASES
from symbound.language.latex_tokens import Piece, ambiguous, split_word
from symbound.numerics.functions import FUNCTIONS

OF_ONE = {
    # log2 is read as log with a base, like log10.
    **{name: name for name in (*FUNCTIONS, "factorial", "Gamma") if name != "log2"},
    **FUNCTION_ALIASES,
    "Abs": "abs", "Sqrt": "sqrt", "Log": "log", "Ln": "log", "ln": "log", "ceiling": "ceil",
}  # fmt: skip
OF_SEVERAL = {
    "max": "max", "Max": "max", "min": "min", "Min": "min", "BinomialSum": "binomials", "norm": "norm",
    **dict.fromkeys(("binomial", "binom", "choose", "comb"), "binomial"),
    "gamma": "Gamma", "Si": "Si", "Ci": "Ci", "Ei": "Ei", "LambertW": "LambertW",
}  # fmt: skip
# These are functions only as whole words before a bracket. Elsewhere Ci is C*i, and gamma is a letter.
_WHOLE_WORDS = ("gamma", "Si", "Ci", "Ei", "LambertW", "Piecewise", "MaxOver")
_CALLS = frozenset({*OF_ONE, *OF_SEVERAL, "Sum"}).difference(_WHOLE_WORDS)
CONSTANTS = {
    "pi": "pi", "e": "exp(1)", "E": "exp(1)",
    **dict.fromkeys(("inf", "Inf", "oo", "infty", "infinity", "Infinity"), "inf"),
}  # fmt: skip
EPSILONS = ("eps", "epsilon", "varepsilon")
_LONGEST_WORD = 60


class PieceCursor:
    """A cursor over tokens, which splits a word into names and functions only on reaching it.

    The split has to wait because a sum adds its index to the known names.
    """

    def __init__(self, pieces: list[Piece], names: Collection[str] | None, indexed: Collection[str]) -> None:
        self.rest = pieces[::-1]
        self.is_open, self.names, self.indexed = names is None, list(names or ()), indexed
        self.enclosing: list[str] = []  # the open brackets, with "," for a list of arguments

    @property
    def next(self) -> Piece:
        if self.rest[-1].kind == "word":
            self.rest += self.words(self.rest.pop())[::-1]
        return self.rest[-1]

    def take(self, *kinds: str) -> Piece | None:
        return self.rest.pop() if self.next.kind in kinds else None

    def expect(self, kind: str) -> Piece:
        if piece := self.take(kind):
            return piece
        raise self.unexpected("nothing more" if kind == "end" else repr(kind.strip("()") or kind))

    def unexpected(self, wanted: str) -> InputError:
        found = "the text ends" if self.next.kind == "end" else f"found {self.next.text[:20]!r}"
        return InputError(f"Expected {wanted}, but {found}.")

    @contextmanager
    def inside(self, bracket: str = "") -> Iterator[None]:
        if len(self.enclosing) >= limits.NESTING:
            raise InputError(f"The formula is nested more than {limits.NESTING} deep.")
        self.enclosing.append(bracket or "".join(self.enclosing[-1:]))
        yield
        self.enclosing.pop()

    def words(self, word: Piece) -> list[Piece]:
        """Split a word into the names, functions and numbers that are written side by side in it."""
        own, is_called = self.own_names(), self.rest[-1].kind == "("
        if is_called and word.text in _WHOLE_WORDS and word.text not in own:
            return [Piece("call", word.text, word.is_spaced)]
        parts = [word.text]
        if len(word.text) <= _LONGEST_WORD and (not self.is_open or word.text in ("log2", "log10")):
            known = {*own, *_CALLS, *CONSTANTS, *(["C"] if is_called else [])}
            parts = split_word(word.text, known, {*OF_ONE, *self.indexed}) or parts

        def kind_of(part: str) -> str:
            if part.isdigit():
                return "number"
            return "call" if part in _CALLS and part not in own else "name"

        return [Piece(kind_of(part), part, word.is_spaced and k == 0) for k, part in enumerate(parts)]

    def own_names(self) -> set[str]:
        """Return the words that may begin one of the problem's names at this position."""
        own = {*self.names, *self.indexed}
        if self.rest[-1].kind == "_":
            own |= {re.split("[0-9_]", name)[0] for name in self.names}
        if any(spelling in self.names for spelling in EPSILONS):
            own.update(EPSILONS)
        return own

    def number(self) -> str:
        text = self.expect("number").text
        if re.fullmatch("[0-9]+e[+-]1", text):
            raise ambiguous(text, text.replace("e", "*e"), text.replace("e", "*10^"))
        while self.next.kind == "," and self.rest[-2].kind == "number" and self.enclosing[-1] != ",":
            comma, digits = self.rest.pop(), self.rest.pop()
            if comma.is_spaced or digits.is_spaced:
                raise InputError("This is a list. Give one value.")
            text += "," + digits.text
        if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", text):
            raise ambiguous(text, text.replace(",", ""), text.replace(",", "."))
        if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?", text):
            return text.replace(",", "")
        if text.count(",") + text.count(".") > 1:
            raise InputError(f"'{text[:40]}' is not a number.")
        return text.replace(",", ".")

    def holds(self, *marks: str) -> bool:
        """Whether any of the marks stands directly inside the bracket that comes next."""
        depth = 0
        for piece in reversed(self.rest):
            depth += (piece.kind == "(") - (piece.kind == ")")
            if depth == 0 or (depth == 1 and piece.kind in marks):
                return depth == 1
        return False

    def subscript(self) -> str:
        if self.rest[-1].kind in ("word", "number"):
            return self.rest.pop().text
        self.expect("{")
        text = ""
        while self.rest[-1].kind in ("word", "number", ","):
            text += self.rest.pop().text.replace(",", "_")
        self.expect("}")
        return text

    def index(self) -> str:
        if self.rest[-1].kind not in ("word", "name") or len(self.rest[-1].text) > 1:
            raise InputError("The index of a sum must be one letter.")
        return self.rest.pop().text
