"""The figure that goes with each question."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from symbound.derivation.result import Result
from symbound.errors import InputError
from symbound.model.aliases import FilePath
from symbound.plots.bound_terms_plot import bound_terms
from symbound.plots.complexity_plot import complexity
from symbound.plots.curve_plot import curve, has_curve
from symbound.plots.fits_plot import fits
from symbound.plots.labelings_plot import labelings
from symbound.plots.selection_plot import selection
from symbound.questions.ask import QUESTIONS

_FIGURES: Mapping[str, Callable[..., Any]] = MappingProxyType(
    {each.__name__: each for each in (complexity, curve, bound_terms, selection, fits, labelings)}
)


def plot(result: Result, *, path: FilePath | None = None, **options: object) -> Any:
    """Draw the figure that suits the result's question.

    Parameters
    ----------
    result
        A Result of a question that has a figure.
    path
        A .pdf, .svg or .png file to write.
    options
        Further arguments of that figure's own function.

    Returns
    -------
    Axes or array of Axes

    Examples
    --------
    >>> import symbound as sb
    >>> r = sb.holdout_bound(empirical_cost=0.1, n=100)
    >>> sb.plots.plot(r, values=[100, 1000], path="holdout.svg").get_ylabel()
    'bound on the expected cost'
    """
    return figure_for(result)(result, path=path, **options)


def figure_for(result: object) -> Callable[..., Any]:
    """Return the function that draws the figure for this result's question."""
    question = QUESTIONS.get(str(result.problem.get("ask"))) if isinstance(result, Result) else None
    if question is None or question.figure is None:
        drawn = ", ".join(each.function for each in QUESTIONS.values() if each.figure)
        raise InputError(f"This result has no figure. Those of {drawn} have one.")
    return curve if isinstance(result, Result) and has_curve(result) else _FIGURES[question.figure]
