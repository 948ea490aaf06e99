"""Training cost, cross-validation and the bound, against the class."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from symbound.derivation.result import Result
from symbound.errors import InputError
from symbound.plots import canvas as cv

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POWER = re.compile(r"\w+(?:\*x(?:\^(\d+))?)?")


def selection(
    result: Result,
    labels: Sequence[str] | None = None,
    *,
    ax: "Axes | None" = None,
    path: cv.Destination = None,
) -> "Axes":
    """A line for each way to judge the classes, with a ring on the class that it picks.

    Polynomials are labelled by their degree, and other classes by their number, unless `labels` names them.
    """
    asks = ("compare-selection", "select-class", "cross-validate")
    problem = cv.problem_of(result, asks, "compare_selection, select_class or cross_validate", path)
    ways = {"bound" if problem["ask"] == "select-class" else "cross-validation": result}
    if problem["ask"] == "compare-selection":
        ways = {"bound": result.by_bound, "cross-validation": result.by_validation}
    lines = {name: list(map(cv.number, way.scores)) for name, way in ways.items()}
    lines["training cost"] = list(map(cv.number, next(iter(ways.values())).training_costs))
    if labels is not None and len(labels) != len(problem["classes"]):
        raise InputError(f"labels needs one name for each of the {len(problem['classes'])} classes.")
    looks = {"bound": ("s-", cv.RED), "cross-validation": ("o-", cv.BLUE), "training cost": ("^--", cv.GREY)}
    with cv.canvas(ax, path) as axes:
        for name, heights in lines.items():
            axes.plot(heights, looks[name][0], color=looks[name][1], label=name)
        picks = [(way.best, lines[name][way.best]) for name, way in ways.items()]
        axes.plot(*zip(*picks), "o", markersize=18, markerfacecolor="none", color="black", label="chosen")
        least, most = np.nanmin(list(lines.values())), np.nanmax(list(lines.values()))
        if least > 0 and most > 20 * least:
            axes.set_yscale("log")
            cv.plain_log_axis(axes.yaxis)
        axes.margins(y=0.08)
        class_axis(axes, problem, labels)
        axes.set(ylabel="cost", title="Choosing a class")
        axes.grid(alpha=0.25)
        cv.legend_beside(axes)
    return axes


def class_axis(axes: "Axes", problem: Mapping[str, Any], labels: Sequence[str] | None = None) -> None:
    degrees = [_degree(each["class"]) for each in problem["classes"]]
    is_by_degree = labels is None and None not in degrees and len(set(degrees)) == len(degrees)
    names = degrees if is_by_degree else labels or range(1, len(degrees) + 1)
    axes.set_xticks(range(len(degrees)), list(map(str, names)), parse_math=False)
    axes.set_xlabel("degree" if is_by_degree else "class")


def _degree(formula: object) -> int | None:
    terms = [term.strip() for term in formula.split("+")] if isinstance(formula, str) else []
    matches = [match for term in terms if (match := _POWER.fullmatch(term))]
    if not terms or len(matches) < len(terms):
        return None
    return max(int(match[1] or "*" in match[0]) for match in matches)
