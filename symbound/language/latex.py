"""Mathematics as people write it, in simple LaTeX, on a keyboard or as sympy prints it, in our own grammar.

Nothing is evaluated here. A spelling that has two readings is refused, with both of them.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from symbound.errors import InputError
from symbound.language.latex_grammar import Translator
from symbound.language.latex_tokens import pieces_of

_RELATIONS = {"Eq": "=", "Ne": "!="}


def from_latex(source: str, names: Collection[str] | None = None, indexed: Collection[str] = ()) -> str:
    """With `names`, only they may be used, and BC is B*C. A name in `indexed` gives x(i, j) for x_{i,j}.

    Beside the grammar's functions, the text may call factorial, binomial, binomials, Gamma, Si, Ci, Ei,
    LambertW, cases(condition, value, ...), sum(term, index, first, last) and its like for a maximum, peak.
    """
    translator = _WithSympyForms(pieces_of(source), names, indexed)
    text = translator.cases()
    translator.expect("end")
    return text


class _WithSympyForms(Translator):
    """The value in a saved result or an answer key is in sympy's notation."""

    def call(self, spelling: str) -> str:
        match spelling:
            case "Sum":
                return self.sympy_sum()
            case "MaxOver":
                return self.sympy_peak()
            case "Piecewise":
                return self.sympy_cases()
        return super().call(spelling)

    @contextmanager
    def with_indices(self, before: str) -> Iterator[None]:
        """An index is named after its use: behind these marks, and before a comma."""
        ahead = self.rest[::-1]
        indices = [
            piece.text
            for k, piece in enumerate(ahead[:-1])
            if piece.kind == "word"
            and ahead[k + 1].kind == ","
            and "".join(mark.kind for mark in ahead[k - len(before) : k]) == before
        ]
        self.names += indices
        yield
        del self.names[len(self.names) - len(indices) :]

    def sympy_sum(self) -> str:
        """Sum(term, (k, first, last), ...)"""
        with self.with_indices(",("), self.inside(","):
            self.expect("(")
            text = self.sum()
            while self.take(","):
                text = f"sum({text}, {', '.join(self.arguments())})"
            self.expect(")")
        return f"({text})"

    def sympy_peak(self) -> str:
        """MaxOver(term, j, last)"""
        with self.with_indices(","):
            term, *limits = self.arguments()
        if len(limits) != 2:
            raise InputError("Write MaxOver(term, index, last).")
        return f"peak({term}, {limits[0]}, 1, {limits[1]})"

    def sympy_cases(self) -> str:
        """Piecewise((value, condition), ...)"""
        parts: list[str] = []
        self.expect("(")
        with self.inside(","):
            while not parts or self.take(","):
                self.expect("(")
                value = self.sum()
                self.expect(",")
                parts += self.sympy_condition(), value
                self.expect(")")
        self.expect(")")
        return f"cases({', '.join(parts)})"

    def sympy_condition(self) -> str:
        text = self.sympy_comparison()
        while mark := self.take("&", "|"):
            text += f" {'and' if mark.kind == '&' else 'or'} {self.sympy_comparison()}"
        return text

    def sympy_comparison(self) -> str:
        word = self.rest[-1].text  # before it is split into letters
        if word == "True":
            self.rest.pop()
            return "0 = 0"
        if word in _RELATIONS:
            self.rest.pop()
            return f" {_RELATIONS[word]} ".join(self.arguments())
        if word != "(" or not self.holds("<", "<=", ">", ">=", "&", "|"):
            return self.condition()
        self.expect("(")
        with self.inside():
            text = self.sympy_condition()
        self.expect(")")
        return f"({text})"
