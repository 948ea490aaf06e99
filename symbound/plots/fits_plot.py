"""The curves that are fitted to random datasets, with their mean and spread."""

from typing import TYPE_CHECKING

import numpy as np

from symbound.derivation.result import Result
from symbound.errors import InputError, QuestionMention
from symbound.learning.bias_variance.fitted_curves import fitted_curves
from symbound.model.aliases import FilePath
from symbound.model.distributions.distribution import Distribution, distribution_of
from symbound.model.distributions.joint import BayesianNetwork
from symbound.plots import canvas as cv
from symbound.questions.problems import class_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TERMS = (("bias$^2$", "bias_squared"), ("variance", "variance"))
_SHOWN, _GRID, _DRAWN_INPUTS = 40, 200, 4000


def fits(
    result: Result, *, draws: int = 1000, rng: int = 0, ax: "Axes | None" = None, path: FilePath | None = None
) -> "Axes":
    """Draw predictors that were fitted to random datasets, with their mean and spread.

    Parameters
    ----------
    result
        Of `bias_variance`, with one input.
    draws, rng
        The number of datasets, of which the first 40 are drawn as curves, and the seed.
    ax, path
        As in `plots.complexity`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import symbound as sb
    >>> r = sb.bias_variance(sb.HypothesisClass("c", where="c in R"), "x ~ Uniform(0, 1); y = x", 3)
    >>> sb.plots.fits(r, draws=20, path="fits.svg").get_ylabel()
    'prediction'
    """
    problem = cv.problem_of(result, ("bias-variance",), QuestionMention("bias_variance"), path)
    distribution = distribution_of(problem)
    if distribution._dimension != 1:
        raise InputError("Fitted curves can be drawn for one input only.")
    grid, is_discrete = _grid(distribution)
    curves = fitted_curves(
        class_of(problem), distribution, problem["n"], grid, draws=draws, ridge=problem.get("ridge"), rng=rng
    )
    # Where the variance is infinite, sample moments would only show the luck of the draws.
    has_moments = np.isfinite(cv.number(result.variance.value))
    if has_moments:
        middle, spread = curves.fitted.mean(0), curves.fitted.std(0)
        low, high, names = middle - spread, middle + spread, ("mean fit", "± one standard\ndeviation")
    else:
        low, middle, high = np.quantile(curves.fitted, (0.16, 0.5, 0.84), axis=0)
        names = ("median fit", "middle 68%")
    style = "o-" if is_discrete else "-"
    with cv.canvas(ax, path) as axes:
        axes.fill_between(grid, low, high, color=cv.SKY, alpha=0.35, linewidth=0, label=names[1])
        lines = axes.plot(grid, curves.fitted[:_SHOWN].T, color=cv.GREY, alpha=0.3, linewidth=0.9)
        lines[0].set_label("fits")
        axes.plot(grid, middle, style, color=cv.BLUE, linewidth=3, label=names[0])
        axes.plot(grid, curves.optimal, style, color=cv.RED, linewidth=3, label="optimal $f^*$")
        bottom, top = np.nanmin([low, curves.optimal]), np.nanmax([high, curves.optimal])
        room = 0.25 * (top - bottom) or 1.0
        axes.set(xlabel="$x$", ylabel="prediction", ylim=(bottom - room, top + room))
        axes.margins(x=0.03 * is_discrete)
        sizes = (f"{name} {_shown(result.parts[key])}" for name, key in _TERMS)
        at = " at the chosen input" * ("at" in problem)
        axes.set_title(f"Fits to {problem['n']} points: {', '.join(sizes)}{at}")
        cv.legend_beside(axes, reverse=True)
    return axes


def _shown(part: Result) -> str:
    value = cv.number(part.value)
    if np.isnan(value):
        return "= ∞"
    return f"{'=' if part.kind == 'exact' and float(f'{value:.3g}') == value else '≈'} {value:.3g}"


def _grid(distribution: Distribution) -> tuple[np.ndarray, bool]:
    """The inputs at which the curves are drawn, and whether they are all the values of a discrete input."""
    joint = distribution._own
    (x,) = joint.inputs
    if (values := joint.values(x)) is not None:
        return np.sort([cv.number(value) for value in values]), True
    span = joint.span(x)
    ends = np.array([cv.number(span.low), cv.number(span.high)])
    if isinstance(joint, BayesianNetwork) and np.isnan(ends).any():
        (drawn,) = joint.draw([x], _DRAWN_INPUTS, np.random.default_rng(0))
        ends = np.where(np.isnan(ends), np.quantile(drawn, (0.01, 0.99)), ends)
    return np.linspace(float(ends[0]), float(ends[1]), _GRID), False
