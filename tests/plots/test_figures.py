"""Each figure draws the numbers that an independent calculation gives."""

import math
import sys
from itertools import product

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

import symbound as sb

matplotlib.use("agg")
THRESHOLDS = sb.classes.thresholds()


@pytest.fixture
def ax():
    return Figure().add_subplot()


def drawn(axes):
    return {line.get_label(): np.asarray(line.get_ydata(), float) for line in axes.lines}


def threshold_complexity(n):
    cuts = [[-1] * k + [1] * (n - k) for k in range(n + 1)]
    return np.mean([max(np.dot(s, h) for h in cuts) for s in product((-1, 1), repeat=n)]) / n


def a_bound(**changes):
    return sb.generalization_bound(sb.AbstractClass(size=50), **{"n": 100, "empirical_cost": 0.1} | changes)


@pytest.mark.slow
def test_complexity_lies_under_its_bounds(ax):
    result = sb.expected_rademacher(THRESHOLDS, "x ~ Normal(0, 1)", 3)
    assert sb.plots.complexity(result, [2, 5, 8], ax=ax) is ax
    lines = drawn(ax)
    assert lines["$R_n$, exact"] == pytest.approx(list(map(threshold_complexity, (2, 5, 8))))
    assert lines["bound by Massart's lemma\nand the growth function"] == pytest.approx(
        [math.sqrt(2 * math.log(n + 1) / n) for n in (2, 5, 8)]
    )


def test_on_a_sample_it_takes_the_first_points(ax, lines):
    sb.plots.complexity(sb.empirical_rademacher(lines, [1, 2, 7]), [1, 2], ax=ax)
    assert drawn(ax)[r"$\hat{R}_\mathcal{D}$, exact"] == pytest.approx([2, 1.5])


@pytest.mark.parametrize(
    ("against", "cases"), [("n", [(50, 2), (50, 400)]), ("size", [(2, 100), (400, 100)])]
)
def test_terms_add_up_to_the_bound_and_vacuous_ones_are_marked(ax, against, cases):
    sb.plots.bound_terms(a_bound(), against, [2, 400], ax=ax)
    expected = [0.1 + math.sqrt(math.log(size / 0.05) / (2 * n)) for size, n in cases]
    assert drawn(ax)["bound"] == pytest.approx(expected)
    assert list(drawn(ax).get("vacuous", [])) == pytest.approx([value for value in expected if value >= 1])


@pytest.mark.slow
def test_the_three_ways_to_judge_a_degree(ax):
    x = np.arange(-6, 6) / 6
    y = np.round(x**2 + np.resize([0.1, -0.1, 0.05], 12), 3)
    sample = sb.Sample(np.round(x, 3), y=y, where="x in [-1, 1]; y in [-2, 2]")
    result = sb.compare_selection([sb.classes.polynomials(k, 3) for k in (1, 2)], sample, k=3)
    sb.plots.selection(result, ax=ax)
    lines, beside, x = drawn(ax), drawn(ax.figure.axes[1]), np.round(x, 3)
    residuals = [np.mean((np.polyval(np.polyfit(x, y, k), x) - y) ** 2) for k in (1, 2)]
    assert lines["training cost"] == pytest.approx(residuals)
    assert [*beside["chosen"], *lines["chosen"]] == [
        beside["bound (right scale)"][0],
        lines["cross-validation"][1],
    ]
    assert (ax.get_xlabel(), [tick.get_text() for tick in ax.get_xticklabels()]) == ("degree", ["1", "2"])
    bars = sb.plots.bound_terms(result.by_bound, ax=Figure().add_subplot()).patches
    assert sum(bar.get_height() for bar in bars) == pytest.approx(beside["bound (right scale)"].sum())


def test_fitted_constants_have_the_mean_and_spread_of_a_sample_mean(ax):
    result = sb.bias_variance(sb.HypothesisClass("c", "c in R"), "x ~ Uniform(0, 1); y = x", 3)
    sb.plots.fits(result, draws=4000, ax=ax)
    assert drawn(ax)["mean fit"] == pytest.approx(0.5, abs=0.015)
    assert drawn(ax)["optimal $f^*$"] == pytest.approx(np.linspace(0, 1, 200))
    assert np.ptp(ax.collections[0].get_paths()[0].vertices[:, 1]) == pytest.approx(2 / 6, rel=0.05)


@pytest.mark.slow
def test_a_panel_for_each_labeling_shades_just_its_positive_points(tmp_path):
    corners = [(0, 0), (0, 1), (1, 0), (1, 1)]
    panels = sb.plots.labelings(sb.labelings(sb.classes.rectangles(), corners), path=tmp_path / "a.png")
    seen = set()
    for panel in panels:
        marks = {each.get_label(): each for each in panel.collections}
        positive = frozenset(map(tuple, marks.pop("positive").get_offsets().tolist()))
        regions = [path for name, each in marks.items() if name != "negative" for path in each.get_paths()]
        shaded = {point for point in corners if any(path.contains_point(point) for path in regions)}
        assert shaded == positive
        seen.add(positive)
    assert sorted(map(len, seen)) == [0, 1, 1, 1, 1, 2, 2, 2, 2, 4]


@pytest.mark.slow
@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_a_saved_figure_has_the_same_bytes_each_time_and_leaves_no_state(tmp_path, suffix, start):
    from matplotlib import pyplot

    look, paths = dict(matplotlib.rcParams), [tmp_path / f"{name}.{suffix}" for name in "ab"]
    pyplot.close("all")  # a figure that another test drew without a path is meant to stay open
    for path in paths:
        sb.plots.plot(a_bound(), path=path, values=[10, 100])
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert paths[0].read_bytes().startswith(start)
    assert (pyplot.get_fignums(), dict(matplotlib.rcParams)) == ([], look)


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: sb.plots.plot(a_bound(), path="a.gif"), ".pdf, .svg or .png"),
        (lambda: sb.plots.plot(a_bound(delta="delta")), "needs numbers"),
        (lambda: sb.plots.plot(sb.vc_dimension(THRESHOLDS)), "no figure"),
        (lambda: sb.plots.fits(a_bound()), "bias_variance"),
        (lambda: sb.plots.bound_terms(a_bound(), "vc_dimension"), "AbstractClass"),
        (lambda: sb.plots.bound_terms(a_bound(), values=[1.5, 2]), "whole numbers"),
        (lambda: sb.plots.plot(sb.holdout_bound(errors=1, n=9)), "one size"),
        (lambda: sb.plots.complexity(sb.empirical_rademacher(THRESHOLDS, [1, 2]), [1, 3]), "no larger"),
        (lambda: sb.plots.plot(sb.labelings(sb.classes.all_functions("{0, 1}"), range(7))), "fewer points"),
    ],
)
def test_refusals(draw, cause):
    with pytest.raises(sb.SymboundError, match=cause):
        draw()


def test_without_matplotlib_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(sb.SymboundError, match="extra 'plot'"):
        sb.plots.plot(a_bound())
