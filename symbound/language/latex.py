"""Translate a written answer (simple LaTeX, keyboard notation or sympy's output) into our own grammar.

Nothing is evaluated here. Ambiguous text is refused, and the error shows both readings.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from symbound.errors import InputError
from symbound.language.latex_grammar import Translator
from symbound.language.latex_tokens import pieces_of

_RELATIONS = {"Eq": "=", "Ne": "!="}


def from_latex(source: str, names: Collection[str] | None = None, indexed: Collection[str] = ()) -> str:
    """Return `source` as text of our own grammar.

    If `names` is given, only those may be used, and BC means B*C. If x is in `indexed`, x_{i,j} becomes x(i,
    j). Besides the grammar's functions, the result may call factorial, binomial, binomials, Gamma, Si, Ci,
    Ei, LambertW, cases(condition, value, ...), sum(term, index, first, last), and peak, which takes the same
    arguments as sum and gives the maximum.
    """
    translator = _WithSympyForms(pieces_of(source), names, indexed)
    text = translator.cases()
    translator.expect("end")
    return text


class _WithSympyForms(Translator):
    """A translator that also reads sympy's notation, which saved results and answer keys use."""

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
        """Declare the indices of a sum in advance, since sympy names them after the term that uses them.

        An index is any word ahead that follows the marks in `before` and precedes a comma.
        """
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
        """Translate Sum(term, (k, first, last), ...)."""
        with self.with_indices(",("), self.inside(","):
            self.expect("(")
            text = self.sum()
            while self.take(","):
                text = f"sum({text}, {', '.join(self.arguments())})"
            self.expect(")")
        return f"({text})"

    def sympy_peak(self) -> str:
        """Translate MaxOver(term, j, last)."""
        with self.with_indices(","):
            term, *limits = self.arguments()
        if len(limits) != 2:
            raise InputError("Write MaxOver(term, index, last).")
        return f"peak({term}, {limits[0]}, 1, {limits[1]})"

    def sympy_cases(self) -> str:
        """Translate Piecewise((value, condition), ...)."""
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
