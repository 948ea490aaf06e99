"""The labelings of a small sample in the plane or on the line, a panel for each."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from symbound import limits
from symbound.derivation.result import Result
from symbound.errors import InputError, SymboundError, TooLargeError
from symbound.model.aliases import FilePath
from symbound.model.class_tree import FunctionClass
from symbound.model.function_classes import HypothesisClass
from symbound.model.sample import Sample
from symbound.model.setting import Setting
from symbound.model.single_predictor import Member
from symbound.numerics.interval_evaluation import Evaluation
from symbound.numerics.intervals import Floats, exactly
from symbound.plots import canvas as cv
from symbound.questions.problems import class_of, sample_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PIXELS = 240


def labelings(result: Result, *, path: FilePath | None = None) -> NDArray[Any]:
    """Draw a panel for each labeling, shaded where a hypothesis that gives it is positive.

    Parameters
    ----------
    result
        Of `labelings`, for points on the line or in the plane.
    path
        A .pdf, .svg or .png file to write.

    Returns
    -------
    array of Axes
        The panels.

    Examples
    --------
    >>> import symbound as sb
    >>> len(sb.plots.labelings(sb.labelings(sb.classes.thresholds(), [1, 2]), path="labelings.svg"))
    3
    """
    problem = cv.problem_of(result, ("labelings",), "labelings", path)
    hypotheses, sample = class_of(problem), sample_of(problem)
    if sample is None or sample.dimension not in (1, 2):
        raise InputError("Labelings can be drawn for points on the line or in the plane.")
    if len(result.witness) > limits.PANELS:
        raise TooLargeError(
            f"There are {len(result.witness):,} labelings, and {limits.PANELS} fit. Use fewer points."
        )
    setting = Setting(hypotheses, sample)
    columns = [[cv.number(v) for v in setting.values(x)] for x in setting.coordinates(sample.dimension)]
    points = np.array([*columns, np.zeros(setting.count or 0)][:2])
    found = sorted(result.witness, key=lambda each: (sum(each["labeling"]), [-v for v in each["labeling"]]))
    outputs = sorted({value for each in found for value in each["labeling"]})
    if len(outputs) > 2:
        raise InputError("Labelings can be drawn for a class with two outputs.")
    high = outputs[-1] if len(outputs) == 2 else sp.Max(1, outputs[0])
    room = 0.3 * np.where(np.ptp(points, axis=1) > 0, np.ptp(points, axis=1), 1)
    mesh = np.meshgrid(*np.linspace(points.min(1) - room, points.max(1) + room, _PIXELS).T)
    is_flat = sample.dimension == 1
    across = min(len(found), math.ceil(math.sqrt(len(found) * (0.7 if is_flat else 1.9))))
    down = math.ceil(len(found) / across)
    across = math.ceil(len(found) / down)
    with cv.new_figure(path) as figure:
        panels = figure.subplots(down, across, squeeze=False).ravel()
        for panel, each in zip(panels, found):
            positive = np.array([value == high for value in each["labeling"]])
            _shade(panel, hypotheses, sample, each["parameters"], mesh, cv.number(high))
            _draw(panel, points, positive, mesh, 220 / math.sqrt(max(4, len(found))) + 15)
            panel.set_box_aspect(0.25 if is_flat else 1)
        for panel in panels[len(found) :]:
            panel.remove()
        known = "" if result.kind == "exact" else "At least "
        title = f"{known}{len(found)} of the {2 ** len(points.T):,} labelings of {len(points.T)} points"
        figure.suptitle(title, fontsize=17)
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    drawn: NDArray[Any] = panels[: len(found)]
    return drawn


def _draw(panel: "Axes", points: Floats, positive: NDArray[np.bool_], mesh: Any, size: float) -> None:
    panel.scatter(points[0, positive], points[1, positive], size, color=cv.BLUE, label="positive", zorder=3)
    hollow: dict[str, Any] = {"facecolors": "white", "edgecolors": cv.RED, "linewidths": 1.8, "marker": "s"}
    panel.scatter(
        points[0, ~positive], points[1, ~positive], 0.8 * size, label="negative", zorder=3, **hollow
    )
    panel.set(xticks=[], yticks=[], xlim=(mesh[0].min(), mesh[0].max()), ylim=(mesh[1].min(), mesh[1].max()))
    panel.spines[:].set(visible=True, color="#bbbbbb")


def _shade(
    panel: "Axes",
    hypotheses: FunctionClass,
    sample: Sample,
    values: Mapping[str, Any],
    mesh: Any,
    high: float,
) -> None:
    """Shade where the hypothesis is positive, if the class has a formula and the parameters are numbers."""
    if not isinstance(hypotheses, HypothesisClass):
        return
    with suppress(SymboundError), np.errstate(all="ignore"):
        setting = Setting(hypotheses, sample)
        formula = Member.of(hypotheses, values, setting).formula
        inputs = dict(zip(setting.coordinates(int(setting.dimension)), map(exactly, mesh)))
        is_high = np.broadcast_to(Evaluation(inputs)(formula).high >= high, mesh[0].shape)
        if is_high.any():
            panel.contourf(*mesh, is_high.astype(float), [0.5, 1.5], colors=[cv.SKY], alpha=0.3)
