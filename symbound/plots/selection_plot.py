"""Training cost, cross-validation and the bound, against the class."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from symbound.derivation.result import Result
from symbound.errors import InputError, QuestionMention
from symbound.model.aliases import FilePath
from symbound.plots import canvas as cv

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RING: Mapping[str, Any] = {
    "marker": "o", "linestyle": "", "markersize": 18, "markerfacecolor": "none", "color": "black",
    "label": "chosen",
}  # fmt: skip
_POWER = re.compile(r"\w+(?:\*x(?:\^(\d+))?)?")


def selection(
    result: Result,
    labels: Sequence[str] | None = None,
    *,
    ax: "Axes | None" = None,
    path: FilePath | None = None,
) -> "Axes":
    """Draw a line for each way to judge the classes, with a ring on the class that it picks.

    Parameters
    ----------
    result
        Of `compare_selection`, `select_class` or `cross_validate`.
    labels
        A name for each class. By default polynomials are labelled by degree, and other classes by number.
    ax, path
        As in `plots.complexity`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import symbound as sb
    >>> classes = [sb.AbstractClass(size=10), sb.AbstractClass(size=1000)]
    >>> r = sb.select_class(classes, empirical_costs=[0.3, 0.1], n=500)
    >>> sb.plots.selection(r, ["small", "large"], path="selection.svg").get_xlabel()
    'class'
    """
    asks = ("compare-selection", "select-class", "cross-validate")
    problem = cv.problem_of(
        result,
        asks,
        (
            QuestionMention("compare_selection"),
            ", ",
            QuestionMention("select_class"),
            " or ",
            QuestionMention("cross_validate"),
        ),
        path,
    )
    ways = {"bound" if problem["ask"] == "select-class" else "cross-validation": result}
    if problem["ask"] == "compare-selection":
        ways = {"bound": result.by_bound, "cross-validation": result.by_validation}
    lines = {name: list(map(cv.number, way.scores)) for name, way in ways.items()}
    lines["training cost"] = list(map(cv.number, next(iter(ways.values())).training_costs))
    if labels is not None and len(labels) != len(problem["classes"]):
        raise InputError(f"labels needs one name for each of the {len(problem['classes'])} classes.")
    looks = {"bound": ("s-", cv.RED), "cross-validation": ("o-", cv.BLUE), "training cost": ("^--", cv.GREY)}
    with cv.canvas(ax, path) as axes:
        # A bound far above the costs would flatten them, so it gets a scale of its own.
        costs = [heights for name, heights in lines.items() if name != "bound"]
        is_apart = "bound" in lines and np.nanmin(lines["bound"]) > 3 * np.nanmax(costs)
        beside = axes.twinx() if is_apart else axes
        drawn = []
        for name, heights in lines.items():
            own = beside if name == "bound" else axes
            label = name if own is axes else f"{name} (right scale)"
            drawn += own.plot(heights, looks[name][0], color=looks[name][1], label=label)
            if name in ways:
                ring = own.plot(ways[name].best, heights[ways[name].best], **_RING)
        for own in {axes, beside}:
            _scale(own)
        if is_apart:
            beside.set_ylabel("bound", color=cv.RED)
            beside.tick_params(axis="y", which="both", colors=cv.RED)
            beside.spines["right"].set(visible=True, color=cv.RED)
        class_axis(axes, problem, labels)
        axes.set(ylabel="cost", title="Choosing a class")
        axes.legend(
            handles=[*drawn, *ring], loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=4, columnspacing=1
        )
    return axes


def _scale(axes: "Axes") -> None:
    least, most = axes.dataLim.intervaly
    if least > 0 and most > 20 * least:
        axes.set_yscale("log")
        cv.plain_log_axis(axes.yaxis)
    axes.margins(y=0.1)


def class_axis(axes: "Axes", problem: Mapping[str, Any], labels: Sequence[str] | None = None) -> None:
    """Label the x axis with the classes: by `labels`, by polynomial degree, or else by number."""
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
