"""Conditions in one parameter that are not polynomial."""

import math
from fractions import Fraction

import pytest
import sympy as sp
from hypothesis import given

import symbound as sb
from tests import classifier_oracle as oracle
from tests.properties.checks import examples, lemmas, number
from tests.shattering.cases import CONVENTIONS, labelings_in, randoms

H = sb.HypothesisClass


@pytest.mark.slow
@examples(15)
@given(randoms)
def test_waves_by_their_roots(draw):
    """With w = pi·u, every zero has u in Z/24, so steps of 1/48 meet each zero and each gap."""
    wave, shift = draw.choice([("sin", 0), ("cos", Fraction(1, 2))])
    mark, signs = draw.choice([(">=", {0, 1}), (">", {1}), ("<=", {0, -1}), ("=", {0})])
    points = [draw.randint(-4, 4) for _ in range(draw.randint(1, 4))]
    low, high, opening, closing = (
        draw.choice([-1, 0]),
        draw.choice([1, 2]),
        draw.choice("[("),
        draw.choice("])"),
    )

    def predict(x, u):
        return oracle.sine_sign(u * x + shift) in signs

    def allows(u):
        return low < u < high or (u, opening) == (low, "[") or (u, closing) == (high, "]")

    result = sb.labelings(H(f"{wave}(w*x) {mark} 0", f"w in {opening}{low}*pi, {high}*pi{closing}"), points)
    assert (result.kind, "critical-values" in lemmas(result)) == ("exact", True)
    assert labelings_in(result.witness) == oracle.on_grid(
        predict, allows, {"u": oracle.grid(-1, 2, 48)}, points
    )
    for each in result.witness:
        u = number(each["parameters"]["w"] / sp.pi)
        assert allows(u)
        assert tuple(1 if predict(x, u) else -1 for x in points) == each["labeling"]


def test_a_labeling_at_a_single_point():
    result = sb.labelings(H("sin(w*x) >= 0", "w in [1, 4]"), [1, -1])
    found = {each["labeling"]: each["parameters"]["w"] for each in result.witness}
    assert (result.kind, set(found), found[1, 1]) == ("exact", {(1, -1), (1, 1), (-1, 1)}, sp.pi)


@pytest.mark.parametrize(
    ("formula", "predict"),
    [
        ("cos(w) >= w*x", lambda x, w: math.cos(w) >= w * x),
        ("exp(w) + w > x", lambda x, w: math.exp(w) + w > x),
        ("sin(w*x) >= w/3", lambda x, w: math.sin(w * x) >= w / 3),
        ("sin(w*x) > 1/2", lambda x, w: math.sin(w * x) > 0.5),
    ],
)
@examples(2)
@given(randoms)
def test_every_labeling_on_a_fine_grid_is_counted(formula, predict, draw):
    points = [draw.randint(-3, 4) for _ in range(4)]
    seen = oracle.on_grid(predict, lambda w: True, {"w": [k / 1000 for k in range(-1000, 2001)]}, points)
    result = sb.labelings(H(formula, "w in [-1, 2]"), points)
    assert seen <= labelings_in(result.witness)
    assert result.lower == len(result.witness) <= result.upper
    assert result.kind == ("exact" if result.lower == result.upper else "enclosure")


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize(("mark", "at_the_root"), [(">=", (True, True)), (">", (False, False))])
def test_the_enclosure_holds_a_labeling_that_it_cannot_find(mark, at_the_root, convention):
    """Both labels change at the root of cos(w) = w."""
    hypotheses, points = H(f"x*(cos(w) - w) {mark} 0", "w in [0, 1]"), [1, -1]
    rows = oracle.rows_of({(True, False), (False, True), at_the_root})
    count = sb.labelings(hypotheses, points)
    assert "subdivision" in lemmas(count)
    truths = [
        (count, 3),
        (
            sb.empirical_rademacher(hypotheses, points, convention=convention),
            oracle.rademacher(rows, convention),
        ),
        (
            sb.supremum(hypotheses, points, [1, 1], convention=convention),
            oracle.supremum(rows, [1, 1], convention),
        ),
    ]
    for result, truth in truths:
        assert result.kind == "enclosure"
        assert number(result.lower) <= truth <= number(result.upper)
