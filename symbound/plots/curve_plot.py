"""A value that is a formula, against one of its constants."""

import textwrap
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from symbound.complexity.chains.chain_names import chain_called
from symbound.derivation.decimals import decimal_text
from symbound.derivation.escaping import latex_name
from symbound.derivation.result import Result
from symbound.errors import InputError, QuestionMention, UnsupportedError
from symbound.model.aliases import FilePath, Formula
from symbound.plots import canvas as cv
from symbound.plots.constant_axis import ConstantAxis, constants_of
from symbound.questions.ask import ask
from symbound.questions.problems import CLASS_KEYS, SAMPLE_KEYS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMES = {
    "rademacher": ("Rademacher complexity", r"$\hat{R}_\mathcal{D}$"),
    "sup": ("supremum", r"$S(\sigma)$"),
    "erm": ("least empirical cost", r"$\hat{C}_\mathcal{D}(\hat{f})$"),
}
_HEADROOM = 2  # how far above the value a bound is followed, as a multiple
_LABELLED_APART = 0.025  # the least distance between two labelled breaks, as a share of the axis


def has_curve(result: Result) -> bool:
    """Whether the result is one that `curve` draws, and holds a constant."""
    return result.problem.get("ask") in _NAMES and bool(constants_of(result))


def curve(
    result: Result,
    against: str | None = None,
    values: Iterable[Formula] | None = None,
    *,
    fixed: Mapping[str, Formula] | None = None,
    ax: "Axes | None" = None,
    path: FilePath | None = None,
) -> "Axes":
    """Draw a value that is a formula against one of its constants, and mark its breaks.

    An enclosure is a band. A complexity also gets the contraction bound of `rademacher_bound`, dashed.

    Parameters
    ----------
    result
        Of `empirical_rademacher`, `supremum` or `erm`, with a constant in its value.
    against
        The constant along the axis. By default the first in the alphabet that is not fixed.
    values
        The axis runs from the least of these to the largest. By default it goes well past the last break.
    fixed
        A number for each other constant. One that is left out is 1. The title states them.
    ax, path
        The axes to draw on, in place of a new figure, and a .pdf, .svg or .png file to write.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import symbound as sb
    >>> r = sb.empirical_rademacher(sb.HypothesisClass("w*x", "w in [-B, B]"), [1, 2])
    >>> sb.plots.curve(r, values=[0, 2], path="curve.svg").get_xlabel()
    '$B$'
    """
    first, second, third = map(QuestionMention, ("empirical_rademacher", "supremum", "erm"))
    problem = cv.problem_of(result, _NAMES, (first, ", ", second, " or ", third), path)
    axis = ConstantAxis.of(result, against, fixed or {})
    ends = (result.value,) if result.kind == "estimate" else (result.lower, result.upper)
    breaks = axis.breaks(sp.Tuple(*ends))
    is_band = ends[0] != ends[-1]
    if is_band:  # its steps are no breaks of the quantity, and the last ones lie far out
        places, breaks = axis.places(values, breaks, len(breaks) * 3 // 4 + 1), []
    else:
        places = axis.places(values, breaks, len(breaks))
    heights = [axis.heights(end, places) for end in ends]
    if not np.isfinite(heights).any():
        raise InputError("The result has no finite value along this axis. Choose other values.")
    title, name = _NAMES[problem["ask"]]
    with cv.canvas(ax, path) as axes:
        if not is_band:
            axes.plot(places, heights[0], color=cv.BLUE, label=f"{name}, {result.kind.replace('_', ' ')}")
        else:
            axes.fill_between(
                places, heights[0], heights[1], color=cv.SKY, alpha=0.35, label=f"{name}, enclosure"
            )
            for each in heights:
                axes.plot(places, each, color=cv.BLUE, linewidth=1.5)
        _mark_breaks(axes, [each for each in breaks if places[0] < each < places[-1]], places, heights[0])
        if problem["ask"] == "rademacher" and result.convention == "standard":
            _draw_bound(axes, problem, axis, places, float(np.nanmax(heights)))
        others = ", ".join(f"${latex_name(key)}$ = {value}" for key, value in axis.fixed.items())
        letter = f"${latex_name(axis.symbol.name)}$"
        axes.set(xlabel=letter, ylabel=title, xlim=(places[0], places[-1]))
        axes.set_title(f"{title[0].upper()}{title[1:]} against {letter}" + (others and f", with {others}"))
        axes.grid(axis="y", alpha=0.25)
        cv.legend_beside(axes)
    return axes


def _mark_breaks(axes: "Axes", breaks: list[sp.Expr], places: NDArray[Any], heights: NDArray[Any]) -> None:
    """Draw a line and a dot at each break, and write its value above unless that would cover another's."""
    if not breaks:
        return
    spots, length = list(map(cv.number, breaks)), places[-1] - places[0]
    axes.vlines(spots, 0, 1, transform=axes.get_xaxis_transform(), colors=cv.GREY, linestyles=":", lw=1.2)
    axes.plot(spots, np.interp(spots, places, heights), "o", color=cv.BLUE, label="break")
    labels: dict[float, str] = {}
    for spot, each in zip(spots, breaks):
        if not labels or spot - max(labels) > _LABELLED_APART * length:
            labels[spot] = str(each) if each.is_Rational and each.q < 1000 else f"≈{decimal_text(each, 4)}"
    is_crowded = np.diff(list(labels)).min(initial=np.inf) < 0.02 * length * max(map(len, labels.values()))
    top = axes.secondary_xaxis("top")
    top.set_xticks(list(labels), list(labels.values()), rotation=90 * int(is_crowded), fontsize="small")
    top.spines["top"].set_visible(False)


def _draw_bound(
    axes: "Axes", problem: dict[str, Any], axis: ConstantAxis, places: NDArray[Any], highest: float
) -> None:
    """Draw the contraction bound, or else the best one, without letting it flatten the value."""
    with suppress(UnsupportedError, InputError):
        keys = {key: problem[key] for key in (*CLASS_KEYS, *SAMPLE_KEYS) if key in problem}
        best = ask({"ask": "rademacher-bound", **keys})
        contracted = [
            chain
            for chain in (best, *best.alternatives)
            if any("contraction" in step.lemma.name for step in chain.derivation)
        ]
        bound = contracted[0] if contracted else best
        if np.isfinite(heights := axis.heights(bound.value, places)).any():
            label = "contraction bound" if contracted else f"bound by {chain_called(str(bound.theorem))}"
            bottom = axes.get_ylim()[0]
            axes.plot(places, heights, "--", color=cv.ORANGE, label=textwrap.fill(label, 20))
            if np.nanmax(heights) > (top := _HEADROOM * max(highest, np.nanmin(heights))) > 0:
                axes.set_ylim(bottom, top)
