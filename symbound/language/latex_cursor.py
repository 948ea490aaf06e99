"""A place in the tokens of written mathematics, and the words and numbers that are read there."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from symbound import limits
from symbound.errors import InputError
from symbound.language.functions import FUNCTIONS
from symbound.language.latex_tokens import Piece, ambiguous, split_word

OF_ONE = {
    **{name: name for name in (*FUNCTIONS, "ceil", "factorial", "erf", "erfc", "asin", "acos", "Gamma")},
    "Abs": "abs", "Sqrt": "sqrt", "Log": "log", "Ln": "log", "ln": "log", "ceiling": "ceil", "sgn": "sign",
    "arctan": "atan", "arcsin": "asin", "arccos": "acos",
}  # fmt: skip
del OF_ONE["log2"]  # read as log with a base, like log10
OF_SEVERAL = {
    "max": "max", "Max": "max", "min": "min", "Min": "min", "Sum": "sum", "BinomialSum": "binomials",
    "norm": "norm",
    **dict.fromkeys(("binomial", "binom", "choose", "comb"), "binomial"),
}  # fmt: skip
CONSTANTS = {
    "pi": "pi", "e": "exp(1)", "E": "exp(1)",
    **dict.fromkeys(("inf", "Inf", "oo", "infty", "infinity", "Infinity"), "inf"),
}  # fmt: skip
EPSILONS = ("eps", "epsilon", "varepsilon")
_LONGEST_WORD = 60


class Cursor:
    """A word is split into names and functions only when it is reached, since a sum brings in a name."""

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
        stems = {re.split("[0-9_]", name)[0] for name in self.names} if self.rest[-1].kind == "_" else set()
        own = {*self.names, *self.indexed, *stems, *(EPSILONS if {*EPSILONS} & {*self.names} else ())}
        known = {*own, *OF_ONE, *OF_SEVERAL, *CONSTANTS, *["C"] * (self.rest[-1].kind == "(")}
        parts = None
        if len(word.text) <= _LONGEST_WORD and not (self.is_open and word.text not in ("log2", "log10")):
            parts = split_word(word.text, known, {*OF_ONE, *self.indexed})
        is_known = [part in own or part not in OF_ONE.keys() | OF_SEVERAL for part in parts or [word.text]]
        return [
            Piece("number" if part.isdigit() else "name" if named else "call", part, word.is_spaced and not k)
            for k, (part, named) in enumerate(zip(parts or [word.text], is_known))
        ]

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

    def holds_list(self) -> bool:
        depth = 0
        for piece in reversed(self.rest):
            depth += (piece.kind == "(") - (piece.kind == ")")
            if depth == 0 or (depth == 1 and piece.kind == ","):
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
