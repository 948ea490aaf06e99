"""The terms of a bound, against the sample size or the size of the class."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy as sp

from symbound import mentions
from symbound.derivation.result import Result
from symbound.errors import InputError, QuestionMention, argument
from symbound.model.aliases import FilePath
from symbound.plots import canvas as cv
from symbound.plots.selection_plot import class_axis
from symbound.questions.ask import ask

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The axis' title, and where it runs by default
_AXES = {
    "n": ("sample size $n$", 30, 10**5),
    "size": ("number of hypotheses", 2, 10**9),
    "vc_dimension": ("VC dimension", 1, 1000),
}
_POINTS = 25


def bound_terms(
    result: Result,
    against: str = "n",
    values: Iterable[int] | None = None,
    *,
    ax: "Axes | None" = None,
    path: FilePath | None = None,
) -> "Axes":
    """Draw the terms of a bound, stacked so that they add up to it. The empirical cost is held fixed.

    Parameters
    ----------
    result
        Of `generalization_bound` or `holdout_bound`; or of `select_class`, which is drawn against its
        classes.
    against
        "n", or the "size" or "vc_dimension" of an abstract class.
    values
        The values along that axis.
    ax, path
        As in `plots.complexity`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import symbound as sb
    >>> r = sb.generalization_bound(sb.AbstractClass(size=10), n=500, empirical_cost=0.1)
    >>> sb.plots.bound_terms(r, "size", [10, 1000], path="terms.svg").get_xlabel()
    'number of hypotheses'
    """
    problem = cv.problem_of(
        result, ("bound", "holdout", "select-class"), ("a bound, or ", QuestionMention("select_class")), path
    )
    if is_choice := problem["ask"] == "select-class":
        places, bounds = list(range(len(result.bounds))), list(result.bounds)
    elif against not in _AXES:
        raise InputError(f"against must be one of {', '.join(map(repr, _AXES))}.")
    else:
        places = cv.counts(values, *_AXES[against][1:], _POINTS)
        bounds = [ask(_changed(problem, result, against, place)) for place in places]
    names = list(dict.fromkeys(name for bound in bounds for name in bound.terms))
    heights = np.array([[cv.number(b.terms.get(name, sp.S.Zero)) for b in bounds] for name in names])
    colours = [cv.GREY if name == "empirical cost" else cv.COLOURS[k % 6] for k, name in enumerate(names)]
    labels = [name.replace(" and ", " and\n") for name in names]
    with cv.canvas(ax, path) as axes:
        if is_choice:
            for row, below, colour, label in zip(heights, heights.cumsum(0) - heights, colours, labels):
                axes.bar(places, row, 0.7, below, color=colour, label=label, alpha=0.85)
            class_axis(axes, problem)
            top = (result.best, heights.sum(0)[result.best])
            axes.annotate("chosen", top, (0, 6), textcoords="offset points", ha="center", fontsize=12)
        else:
            axes.stackplot(places, heights, colors=colours, labels=labels, alpha=0.85)
            axes.plot(places, heights.sum(0), color="black", label="bound")
            axes.set(xscale="log", xlabel=_AXES[against][0], xlim=(places[0], places[-1]))
            cv.plain_log_axis(axes.xaxis, (1,) if places[-1] > 100 * places[0] else (1, 2, 5))
        vacuous = [total for bound, total in zip(bounds, heights.sum(0)) if bound.vacuous]
        if vacuous:
            spots = [place for place, bound in zip(places, bounds) if bound.vacuous]
            axes.plot(spots, vacuous, "x", color=cv.RED, label="vacuous", clip_on=False, markeredgewidth=2)
        axes.set_ylabel("bound on the expected cost" if "empirical cost" in names else "bound on the gap")
        title = next(step.lemma.title for step in result.derivation if step.lemma.name == result.theorem)
        axes.set_title(f"{title}, $\\delta$ = {cv.number(1 - result.confidence):g}")
        axes.set_ylim(bottom=min(0.0, np.nanmin(heights)))
        cv.legend_beside(axes, reverse=True)
    return axes


def _changed(problem: dict[str, Any], result: Result, against: str, place: int) -> dict[str, Any]:
    """The same problem under the same theorem, with the quantity on the axis set to `place`."""
    changed = problem | {"theorem": result.theorem}
    if against != "n":
        if not isinstance(problem.get("class"), Mapping) or against not in problem["class"]:
            raise InputError(
                f"To draw against {against}, declare the class as ", mentions.abstract_class(against), "."
            )
        return changed | {"class": {**problem["class"], against: place}}
    if {"points", "complexity", "errors", "losses"} & problem.keys():
        raise InputError(
            "This bound rests on data of one size, so n cannot vary. Ask for it with ",
            argument("n"),
            " and ",
            argument("empirical_cost"),
            ".",
        )
    return changed | {"n": place}
