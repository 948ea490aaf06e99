"""A complexity and its upper bounds, against the sample size."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from symbound import mentions
from symbound.complexity.chains.chain_names import chain_called
from symbound.derivation.result import Result
from symbound.errors import InputError, QuestionMention, UnsupportedError
from symbound.model.aliases import FilePath
from symbound.model.labels import recoded
from symbound.plots import canvas as cv
from symbound.questions.ask import ask
from symbound.questions.problems import CLASS_KEYS, class_of, sample_of
from symbound.suprema.loss_classes import loss_coding

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DATA_KEYS = ("distribution", "distribution_constants", "support", "sample_constants", "dimension")
_LARGEST, _POINTS = 300, 10
_LEGEND_COLUMNS = 27


def complexity(
    result: Result,
    sizes: Iterable[int] | None = None,
    *,
    ax: "Axes | None" = None,
    path: FilePath | None = None,
) -> "Axes":
    """Draw a class's complexity against the sample size, with each chain that bounds it.

    Under a distribution this is R_n. On a sample it is the empirical complexity of the first n points.

    Parameters
    ----------
    result
        Of `empirical_rademacher`, `expected_rademacher` or `rademacher_bound`.
    sizes
        The values of n. By default up to ten, as far as 300 or the size of the sample.
    ax, path
        The axes to draw on, in place of a new figure, and a .pdf, .svg or .png file to write.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import symbound as sb
    >>> r = sb.empirical_rademacher(sb.classes.linear(), [1, 2, 3])
    >>> sb.plots.complexity(r, sizes=[1, 3], path="complexity.svg").get_ylabel()
    'Rademacher complexity'
    """
    asks = ("rademacher", "expected-rademacher", "rademacher-bound")
    problem = cv.problem_of(
        result,
        asks,
        (
            QuestionMention("empirical_rademacher"),
            ", ",
            QuestionMention("expected_rademacher"),
            " or ",
            mentions.RADEMACHER_BOUND,
        ),
        path,
    )
    if problem.get("convention", "standard") != "standard":
        raise InputError("The upper bounds are for the standard convention. Ask for that one.")
    if not {"points", "distribution", "n"} & problem.keys():
        raise InputError("A listed class has only one sample size, so there is nothing to draw against n.")
    most = len(problem["points"]) if "points" in problem else None
    ns = cv.counts(sizes, 1, most or _LARGEST, _POINTS)
    if most and (ns[-1] > most or len(ns) < 2):
        raise InputError(f"The sample has {most:,} point(s). The sizes must be at least two, and no larger.")
    values, chains = _computed(problem, ns)
    if not values and not chains:
        raise UnsupportedError("Nothing finite is known of this complexity, so there is nothing to draw.")
    with cv.canvas(ax, path) as axes:
        by_height = sorted(chains.items(), key=lambda item: -item[1][max(item[1])])
        for (name, bounds), colour, dashes in zip(by_height, cycle(cv.COLOURS[1:]), cycle(("--", "-.", ":"))):
            label = textwrap.fill(f"bound by {chain_called(name)}", _LEGEND_COLUMNS)
            axes.plot(list(bounds), list(bounds.values()), dashes, color=colour, label=label)
        name = r"$\hat{R}_\mathcal{D}$" if "distribution" not in problem else "$R_n$"
        _draw_values(axes, values, name)
        heights = [h for line in axes.lines for h in np.asarray(line.get_ydata(), float)]
        axes.set(xscale="log", xlabel="sample size $n$", ylabel="Rademacher complexity")
        cv.plain_log_axis(axes.xaxis, (1,) if ns[-1] > 100 * ns[0] else (1, 2, 5))
        if min(heights) > 0:
            axes.set_yscale("log")
            cv.plain_log_axis(axes.yaxis, (1, 2, 5) if max(heights) < 300 * min(heights) else (1,))
        axes.set_title("Complexity and its upper bounds" if values else "Upper bounds on the complexity")
        axes.grid(alpha=0.25)
        cv.legend_beside(axes)
    return axes


def _computed(
    problem: dict[str, Any], ns: list[int]
) -> tuple[dict[int, Result], dict[str, dict[int, float]]]:
    """The complexity at each size, and each chain's bound at each size, wherever they can be found."""
    shared = {key: problem[key] for key in (*CLASS_KEYS, *_DATA_KEYS) if key in problem}
    if "y" in problem:  # the labels are coded once, since the first few points may show only one kind
        sample = sample_of(problem)
        if sample and (coding := loss_coding(class_of(problem), sample)):
            coded = recoded(sample, coding)._as_data()
            problem, shared = problem | coded, {**shared, "support": coded.get("support")}
    values: dict[int, Result] = {}
    chains: dict[str, dict[int, float]] = defaultdict(dict)
    for n in ns:
        first: dict[str, Any] = {key: problem[key][:n] for key in ("points", "y") if key in problem}
        data = first or {"n": n}
        with suppress(UnsupportedError):
            bound = ask({"ask": "rademacher-bound", **shared, **data})
            for chain in (bound, *bound.alternatives):
                chains[str(chain.theorem)][n] = cv.number(chain.value)
        if "points" in problem or "distribution" in problem:
            name = "rademacher" if "points" in problem else "expected-rademacher"
            options = {"tol": 1e-3} if "points" in problem else {}
            with suppress(UnsupportedError):
                value = ask({"ask": name, **shared, **data, **options, "progress": False})
                values |= {n: value} if np.isfinite(cv.number(value.value)) else {}
    return values, chains


def _draw_values(axes: "Axes", values: dict[int, Result], name: str) -> None:
    """Plot the complexities, with filled markers for certain values and hollow ones for sampled values."""
    if not values:
        return
    axes.plot(list(values), [cv.number(each.value) for each in values.values()], color=cv.BLUE)
    groups: dict[str, list[int]] = defaultdict(list)
    for n, each in values.items():
        sampled = f"sampled ({100 * float(each.confidence):g}% interval)"
        kind = "estimate" if each.kind == "estimate" else sampled if each.confidence != 1 else each.kind
        groups[kind].append(n)
    for (kind, ns), marker in zip(groups.items(), cycle("osD^")):
        middle, low, high = (
            np.array([cv.number(getattr(values[n], end)) for n in ns]) for end in ("value", "lower", "upper")
        )
        face = cv.BLUE if kind in ("exact", "enclosure") else "white"
        axes.vlines(ns, np.maximum(low, middle / 10), high, color=cv.BLUE, linewidth=1.5)
        axes.plot(ns, middle, marker, color=cv.BLUE, markerfacecolor=face, label=f"{name}, {kind}")
