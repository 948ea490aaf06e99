"""What all figures share: a look that suits a slide, the checks on a result, and saving."""

import io
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation.files import write_whole
from symbound.derivation.result import Result
from symbound.errors import InputError, UnsupportedError, Words
from symbound.numerics.balls import nearest_float

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Destination: TypeAlias = str | PathLike[str] | None

# Okabe and Ito's colours, which stay apart under colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
COLOURS, GREY = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY), "#6b6b6b"
_SLIDE = (9.6, 5.4)
_UNDATED: dict[str, dict[str, None]] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}, ".png": {}}
_LOOK: Any = {
    "font.size": 15, "axes.titlesize": 17, "axes.titlelocation": "left", "axes.titlepad": 12,
    "axes.spines.top": False, "axes.spines.right": False, "lines.linewidth": 2.4, "lines.markersize": 7,
    "legend.frameon": False, "legend.fontsize": 14, "svg.hashsalt": "symbound", "pdf.fonttype": 42,
}  # fmt: skip


def check_destination(path: Destination) -> None:
    """Refuse a path of an unknown file type, and refuse to draw if matplotlib is missing."""
    if path is not None and Path(path).suffix.lower() not in _UNDATED:
        raise InputError(f"A figure is a .pdf, .svg or .png file, and {Path(path).name} is none of these.")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise UnsupportedError(
            "Figures need matplotlib. Install the extra 'plot', as in: pip install '.[plot]'"
        ) from None


@contextmanager
def new_figure(path: Destination, size: tuple[float, float] = _SLIDE) -> Iterator["Figure"]:
    """Give a new figure, and save it afterwards. Without a path, pyplot makes it, so it can be shown."""
    from matplotlib import figure, pyplot, rc_context

    with rc_context(_LOOK):
        made = (pyplot.figure if path is None else figure.Figure)(figsize=size, layout="constrained")
        yield made
        _save(made, path)


@contextmanager
def canvas(ax: "Axes | None", path: Destination) -> Iterator["Axes"]:
    """Give the caller's axes, whose style is left alone, or else new axes. Save the figure afterwards."""
    if ax is None:
        with new_figure(path) as made:
            yield made.add_subplot()
    else:
        yield ax
        _save(ax.get_figure(), path)


def _save(figure: Any, path: Destination) -> None:
    if path is not None:
        suffix, content = Path(path).suffix.lower(), io.BytesIO()
        figure.savefig(content, format=suffix[1:], dpi=200, metadata=_UNDATED[suffix])
        write_whole(Path(path), content.getvalue())


def legend_beside(ax: "Axes", reverse: bool = False) -> None:
    ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0, reverse=reverse)


def plain_log_axis(axis: Any, ticks: tuple[int, ...] = (1,)) -> None:
    """Label a logarithmic axis with plain numbers such as 0.1 and 100, unless they would be long."""
    from matplotlib import ticker

    def label(value: float, _: object) -> str:
        low, high = axis.get_view_interval()
        return (
            f"{value:,.10g}"
            if (low >= 1e-4 and high < 1e6) or len(ticks) > 1
            else f"$10^{{{np.log10(value):.3g}}}$"
        )

    axis.set_major_locator(ticker.LogLocator(subs=ticks))
    axis.set_major_formatter(ticker.FuncFormatter(label))
    axis.set_minor_formatter(ticker.NullFormatter())


def problem_of(result: object, asks: Collection[str], functions: Words, path: Destination) -> dict[str, Any]:
    """Return the result's problem, after checking the path and that the question is one of `asks`."""
    check_destination(path)
    problem = result.problem if isinstance(result, Result) else {}
    if problem.get("ask") not in asks:
        raise InputError("This figure needs a result of ", functions, ".")
    return problem


def number(value: sp.Expr) -> float:
    """Convert a value to a float. Infinity becomes nan, which leaves a gap in the plot."""
    if value.free_symbols:
        names = ", ".join(sorted(map(str, value.free_symbols)))
        raise InputError(f"A figure needs numbers, and this result holds {names}. Give that a value.")
    nearest = nearest_float(value)
    return np.nan if nearest is None else nearest


def counts(given: object, low: int, high: int, points: int) -> list[int]:
    """Return the given axis values, checked, or else up to `points` integers evenly spread on a log scale."""
    if given is None:
        return sorted({round(value) for value in np.geomspace(low, high, points)})
    values = list(given) if isinstance(given, Iterable) else []
    if not all(isinstance(value, Integral) and int(value) >= 1 for value in values):
        raise InputError("The values along the axis must be whole numbers from 1 on.")
    if not 2 <= len(set(values)) <= limits.AXIS_VALUES:
        raise InputError(f"Give from 2 to {limits.AXIS_VALUES} different values for the axis.")
    return sorted(set(map(int, values)))
