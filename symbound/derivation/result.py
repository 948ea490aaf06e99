"""The answer to a question."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import sympy as sp

from symbound import limits
from symbound.derivation import files, latex, saving
from symbound.derivation.conditions import conditions_of, proviso
from symbound.derivation.letters import in_own_symbols, told_apart
from symbound.derivation.long_numbers import with_decimals
from symbound.derivation.markdown import MarkdownWriter
from symbound.derivation.notation import ends
from symbound.derivation.outline import outline
from symbound.derivation.pen import is_rounded
from symbound.derivation.pickling import for_pickle
from symbound.derivation.steps import Derivation, mapped
from symbound.derivation.text import TextWriter
from symbound.errors import InputError
from symbound.numerics.balls import nearest_float

Kind = Literal["exact", "enclosure", "upper_bound", "lower_bound", "estimate"]
_KINDS: dict[str, Kind] = {"=": "exact", "≈": "enclosure", "≤": "upper_bound", "≥": "lower_bound"}
_FITS = ("erm", "cross-validate", "empirical-cost", "expected-cost", "excess-risk")
_PRINTED = 400  # characters of a fraction that the steps show only as a decimal


@dataclass(frozen=True, kw_only=True)
class Result:
    """A quantity, how sure it is, and how it was derived.

    The true quantity lies between `lower` and `upper` with probability `confidence`, for the values of the
    symbols that meet the declarations and `conditions`. `attained` says whether a supremum is reached; it is
    None where that depends on symbols, or nothing was maximised.
    """

    kind: Kind
    value: sp.Expr
    lower: sp.Expr
    upper: sp.Expr
    confidence: sp.Expr = sp.S.One
    conditions: tuple[sp.Basic, ...] = ()  # what had to be assumed of the symbols, beyond the declarations
    witness: Any = field(default=None, hash=False)
    attained: bool | None = None
    convention: str | None = None
    asymptotic: sp.Expr | None = None  # a simpler formula whose ratio to the value tends to 1 as n grows
    theorem: str | None = None  # the theorem or lemma that a bound goes by
    terms: Mapping[str, sp.Expr] = field(default_factory=dict, hash=False)  # which add up to a bound
    rate: sp.Expr | None = None  # the order of a bound in n, such as 1/sqrt(n)
    limit: sp.Expr | None = None  # of a bound, as n grows
    vacuous: bool | None = None  # whether a bound says no more than the range of the cost does
    alternatives: tuple["Result", ...] = ()  # the other bounds that apply
    parts: Mapping[str, Any] = field(default_factory=dict, hash=False)  # also read as attributes
    derivation: Derivation
    # Declarations stay objects until `problem` is read, since a sample may have millions of cells.
    _question: Mapping[str, Any] = field(compare=False)

    def __post_init__(self) -> None:
        digits = limits.FITTED_DIGITS if self._is_about_fit else limits.NUMBER_DIGITS
        for name in ("value", "lower", "upper", "terms", "parts", *["witness"] * self._is_about_fit):
            vars(self)[name] = mapped(vars(self)[name], lambda formula: with_decimals(formula, digits))

    @property
    def _is_about_fit(self) -> bool:
        return self._question.get("ask") in _FITS

    @property
    def problem(self) -> dict[str, Any]:
        """The question as plain data. `symbound.ask` answers it again."""
        problem: dict[str, Any] = {}
        for key, value in self._question.items():
            problem |= value._as_data() if hasattr(value, "_as_data") else {key: value}
        return {key: value for key, value in problem.items() if value is not None}

    def __getattr__(self, name: str) -> Any:
        """What only some questions have, such as `.formula` and `.variance`."""
        parts = vars(self).get("parts", {})
        if name not in parts:
            known = f" Its parts are {', '.join(parts)}." if parts else ""
            raise AttributeError(f"This result has no {name!r}.{known}")
        return parts[name]

    def __getstate__(self) -> dict[str, Any]:
        formulas = ("value", "lower", "upper", "derivation")
        return vars(self) | {name: mapped(vars(self)[name], for_pickle) for name in formulas}

    def __copy__(self) -> "Result":
        return replace(self)  # the state above is only for pickling

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A result may have been pickled before it had these fields."""
        vars(self).update({"terms": {}, "parts": {}} | state)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.parts]

    def to_text(self) -> str:
        """The worked solution for a terminal."""
        text = TextWriter().write(outline(self.derivation, self.kind))
        if self.kind != "exact" or not self.value.is_Rational:
            return text
        exact = saving.value_text(self.value)
        if "/" not in exact or exact in text or (self._is_about_fit and exact != str(self.value)):
            return text
        note = f"Exact value: {exact}" if len(exact) <= _PRINTED else "The JSON output holds the exact value."
        return f"{text}\n{note}\n"

    def to_markdown(self) -> str:
        """The worked solution as Markdown, with mathematics between dollar signs."""
        return MarkdownWriter().write(outline(self.derivation, self.kind))

    def to_latex(self, document: bool = False) -> str:
        """The worked solution as a LaTeX fragment, or as a whole document."""
        fragment = latex.LatexWriter().write(outline(self.derivation, self.kind))
        return latex.document(fragment) if document else fragment

    def to_pdf(self, path: str | PathLike[str]) -> None:
        """Typeset the worked solution with pdflatex."""
        files.write_whole(Path(path), files.compile_pdf(self.to_latex(document=True)))

    def to_json(self) -> str:
        """Everything in the result. `Result.from_json` reads it back."""
        return saving.dump(self)

    @classmethod
    def from_json(cls, text: str) -> "Result":
        """Read a saved result. This runs no code, and does not check that the result is true."""
        return saving.load(text, cls)

    def __float__(self) -> float:
        nearest = float(self.value) if self.value is sp.oo else nearest_float(self.value)
        if nearest is None:
            raise InputError("This value holds symbols, or is beyond the range of a float. Use .value.")
        return nearest

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        convention = f", {self.convention} convention" if self.convention else ""
        shown = self.derivation[-1].right
        about = "≈ " if is_rounded(shown) else ""
        pen = TextWriter().pen
        conditions = "".join(w if isinstance(w, str) else pen.inline(w) for w in proviso(self.derivation))
        where = conditions and f", provided that {conditions}"
        return f"<Result {about}{pen.inline(shown)} ({self.kind}{convention}){where}>"

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


def result_of(
    derivation: Derivation,
    question: Mapping[str, Any],
    own_symbols: Mapping[sp.Symbol, sp.Symbol],
    **fields: Any,
) -> Result:
    """The result that the last step's chain states, written in the caller's own symbols.

    An upper bound may bring a `lower` end that is known from elsewhere.
    """
    derivation = told_apart(derivation, own_symbols.values())
    *_, (_, relation, last) = derivation.conclusions()
    value, lower, upper = in_own_symbols(ends(last.right), own_symbols)
    fields = in_own_symbols(fields | {"conditions": conditions_of(derivation)}, own_symbols)
    if relation == "≤":
        value, lower = upper, fields.pop("lower", -sp.oo)
    elif relation == "≥":
        value, upper = lower, sp.oo
    kind = _KINDS[relation]
    return Result(
        kind=kind, value=value, lower=lower, upper=upper, derivation=derivation, _question=question, **fields
    )
