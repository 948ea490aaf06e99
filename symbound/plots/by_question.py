"""The figure that goes with each question."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from symbound.derivation.result import Result
from symbound.errors import InputError
from symbound.plots import canvas as cv
from symbound.plots.choices import selection
from symbound.plots.curves import fits
from symbound.plots.growing import complexity
from symbound.plots.panels import labelings
from symbound.plots.terms import bound_terms
from symbound.questions.table import QUESTIONS

_FIGURES: Mapping[str, Callable[..., Any]] = MappingProxyType(
    {each.__name__: each for each in (complexity, bound_terms, selection, fits, labelings)}
)


def plot(result: Result, *, path: cv.Destination = None, **options: Any) -> Any:
    """The figure that suits the result's question. `options` are those of that figure's own function."""
    return figure_for(result)(result, path=path, **options)


def figure_for(result: object) -> Callable[..., Any]:
    question = QUESTIONS.get(str(result.problem.get("ask"))) if isinstance(result, Result) else None
    if question is None or question.figure is None:
        drawn = ", ".join(each.function for each in QUESTIONS.values() if each.figure)
        raise InputError(f"This result has no figure. Those of {drawn} have one.")
    return _FIGURES[question.figure]
