"""A complexity by cases goes into bounds, and can be solved for its constant."""

from functools import cache

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.by_cases import HINGE_PARTS, SQUARED_PARTS, TANH_PARTS, B, Q, rising

HINGE, SQUARED, TANH = (rising(*parts) for parts in (HINGE_PARTS, SQUARED_PARTS, TANH_PARTS))
n = sp.Symbol("n")


@cache
def searched(bound):
    """The complexity of tanh(w*x) on 1 and 2, from a grid."""
    w = np.linspace(-bound, bound, 200_001)
    return sum((a * np.tanh(w) + b * np.tanh(2 * w)).max() for a in (-1, 1) for b in (-1, 1)) / 8


def margin_bound(bound):
    units = sb.HypothesisClass("tanh(w*x)", f"w in [-{bound}, {bound}]")
    return sb.generalization_bound(units, sample=sb.Sample([1, 2], y=[1, -1]), margin=1, empirical_cost=0)


@pytest.mark.slow
def test_a_bound_holds_the_closed_form():
    general = margin_bound("B")
    assert sb.verify(general).ok
    for bound in (0.25, 2):
        expected = pytest.approx(2 * searched(bound) + 3 * np.sqrt(np.log(40) / 4))
        assert float(general.value.subs(B, bound)) == expected
        assert float(margin_bound(bound)) == expected


@pytest.mark.parametrize(
    ("inequality", "keys", "threshold", "words"),
    [
        (HINGE <= 2, {}, Q(29, 17), "B ≤ B*"),
        (Q(1, 2) >= HINGE, {}, Q(1, 3), "B ≤ B*"),
        (Q(5, 4) < HINGE, {}, 1, "B > B*"),
        (HINGE >= 10, {}, Q(77, 8), "B ≥ B*"),
        (SQUARED <= 1, {}, (4 * sp.sqrt(46) - 19) / 25, "B ≤ B*"),
        (rising(1 - B, 1, 0) <= 0, {}, 1, "B ≥ B*"),
        ("B*indicator(B < 1) + 3*B*indicator(B >= 1) <= 2", {}, 1, "B < B*"),
        ("B*indicator(B < 1) + indicator(B >= 1)/B <= 1/2", {"constants": "B > 1"}, 2, "B ≥ B*"),
        ("B*indicator(B < c) + c*indicator(B >= c) <= 2", {"values": {"c": 3}}, 2, "B ≤ B*"),
    ],
)
def test_a_value_by_cases_is_solved_for_its_constant(inequality, keys, threshold, words):
    result = sb.invert(inequality, "B", **keys)
    assert sp.expand(result.value - threshold) == 0
    assert words in " ".join(result.to_text().split())
    assert sb.verify(result).ok


@pytest.mark.parametrize("level", [Q(1, 5), Q(1, 2)])
def test_a_threshold_in_a_smooth_case_is_enclosed(level):
    assert searched(float(sb.invert(level >= TANH, "B"))) == pytest.approx(float(level))


def test_a_value_picks_the_case_for_a_sample_size():
    assert sb.invert(HINGE / sp.sqrt(n) <= Q(1, 10), "n", values={"B": 2}).value == 535  # (370/16)^2 = 534.8


@pytest.mark.parametrize(
    ("inequality", "unknown", "words"),
    [
        (TANH <= 1, "B", "holds for every B"),
        (rising(B, 1, 1 / B) <= Q(1, 2), "B", "2 times"),
        (HINGE / sp.sqrt(n) <= 1, "n", "depends on B"),
        (HINGE / sp.sqrt(n) <= 1, "B", "depends on n"),
    ],
)
def test_what_has_no_single_threshold_is_refused(inequality, unknown, words):
    with pytest.raises(sb.SymboundError, match=words):
        sb.invert(inequality, unknown)
