"""A formula drawn against one of its constants."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
from matplotlib.figure import Figure

import symbound as sb
from symbound.numerics.real_root import RealRoot
from tests.by_cases import HINGE, HINGE_PARTS, TANH, TANH_PARTS, B, claimed, rising

pytestmark = pytest.mark.slow
C = sp.Symbol("C", positive=True)
TWO = claimed(sp.Piecewise((B, 2 * B <= C), (C / 2, True)), TANH | {"ask": "sup"})


def drawn(result, **options):
    axes = sb.plots.plot(result, ax=Figure().add_subplot(), **options)
    return axes, {line.get_label(): line for line in axes.lines}


def break_labels(axes):
    return [label.get_text() for top in axes.child_axes for label in top.get_xticklabels()]


def test_a_complexity_has_its_breaks_and_the_contraction_bound():
    axes, lines = drawn(claimed(rising(*HINGE_PARTS), HINGE))
    at, heights = axes.lines[0].get_data()
    assert heights == pytest.approx(np.min([1.5 * at, (9 * at + 1) / 8, (17 * at + 3) / 16, at + 3 / 8], 0))
    assert break_labels(axes) == ["1/3", "1", "3"] and at[0] == 0 and at[-1] > 4
    bound = lines["contraction bound"]
    assert bound.get_linestyle() == "--" and (bound.get_ydata() >= heights).all()


def test_an_irrational_break_is_labelled_by_its_decimal():
    assert break_labels(drawn(claimed(rising(*TANH_PARTS), TANH))[0]) == ["≈0.5306"]


def test_a_root_that_moves_is_drawn():
    axes, _ = drawn(claimed(rising(0, 1, RealRoot(1, 1 - B, 0, 1)), TANH | {"ask": "erm"}), values=[0, 5])
    at, heights = axes.lines[0].get_data()
    assert heights == pytest.approx(np.sqrt(np.maximum(at - 1, 0)))


def test_other_constants_are_fixed_and_stated():
    axes, lines = drawn(TWO)
    assert axes.get_title().endswith("against $B$, with $C$ = 1") and break_labels(axes) == ["1/2"]
    assert not any("bound" in label for label in lines)
    axes, _ = drawn(TWO, against="C", fixed={"B": "3/2"})
    assert axes.get_title().endswith("with $B$ = 3/2") and break_labels(axes) == ["3"]


def test_the_axis_keeps_to_the_declared_range():
    result = sb.empirical_rademacher(
        sb.HypothesisClass("w*x", "w in [-B, B]", constants="1 <= B <= 2"), [1, 2]
    )
    assert drawn(result)[0].get_xlim() == pytest.approx((1, 2), abs=0.01)


def test_an_enclosure_is_a_band():
    axes, _ = drawn(replace(claimed(B / 2, TANH), kind="enclosure", lower=sp.tanh(B) / 2, upper=sp.Min(B, 1)))
    assert "enclosure" in axes.collections[0].get_label()
    assert axes.lines[1].get_ydata() == pytest.approx(np.minimum(axes.lines[1].get_xdata(), 1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"against": "D"}, "one of B, C"),
        ({"fixed": {"B": 1, "C": 1}}, "must not be fixed"),
        ({"fixed": {"D": 1}}, "holds no D"),
        ({"fixed": {"C": "B"}}, "needs numbers"),
        ({"values": [1]}, "two different values"),
        ({"values": [-2, -1]}, "holds for no B"),
    ],
)
def test_a_wrong_option_is_refused(options, words):
    with pytest.raises(sb.SymboundError, match=words):
        drawn(TWO, **options)


@pytest.mark.slow
def test_a_derived_closed_form_is_drawn_with_its_breaks_and_below_its_bound():
    lines = {line.get_label(): line for line in sb.plots.curve(sb.ask(HINGE)).lines}
    assert list(lines["break"].get_xdata()) == pytest.approx([1 / 3, 1, 3])
    assert list(lines["break"].get_ydata()) == pytest.approx([1 / 2, 5 / 4, 27 / 8])
    (value,) = (line for label, line in lines.items() if "exact" in label)
    assert (lines["contraction bound"].get_ydata() >= value.get_ydata()).all()
