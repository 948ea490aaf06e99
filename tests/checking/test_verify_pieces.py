"""`verify` tries an answer by cases in every piece and beside every break."""

import pytest
import sympy as sp

import symbound as sb
from symbound.numerics.real_root import RealRoot
from tests.by_cases import (
    HINGE,
    HINGE_PARTS,
    SQUARED,
    SQUARED_PARTS,
    TANH,
    TANH_PARTS,
    TURN,
    B,
    Q,
    claimed,
    rising,
    x,
)

pytestmark = pytest.mark.slow
C = sp.Symbol("C", positive=True)
GAIN = sp.tanh(2 * TURN) - sp.tanh(TURN)
PLANE = {"points": [[1, 0], [1, 1]]}
SCALED = {"constants": "B > 0"}


def problem(formula, where, **keys):
    return TANH | {"class": formula, "where": where} | keys


def pieces(value, asked):
    report = sb.verify(claimed(value, asked))
    return report.verdict, next(check for check in report.checks if check.name == "Pieces")


def split(value):
    """The value as two pieces that are equal in disguise."""
    return rising(value, 1, value + (B + 1) ** 2 - B**2 - 2 * B - 1)


TRUE = {
    "squared loss": (rising(*SQUARED_PARTS), SQUARED),
    "hinge loss": (rising(*HINGE_PARTS), HINGE),
    "tanh": (rising(*TANH_PARTS), TANH),
    "a supremum": (
        rising((sp.tanh(2 * B) - sp.tanh(B)) / 2, TURN, GAIN / 2),
        TANH | {"ask": "sup", "signs": [-1, 1]},
    ),
    "a fit": (
        rising(5 * (1 - B) ** 2 / 2, 1, 0),
        problem("w*x", "w in [-B, B]", ask="erm", y=[1, 2], cost="squared"),
    ),
    "two constants": (sp.Piecewise((B, B <= C), (C, True)), problem("w*x", "w in [-B, B]; w in [-C, C]")),
    "roots": (
        rising(RealRoot(0, -B, 1, 0, 0, 0, 1), 2, 1),
        problem("w*x", "w in [-1, 1]; abs(w^5 + w) <= B", **SCALED),
    ),
    "a break that is a root": (
        rising(B**5 + B, sp.CRootOf(x**5 + x - 3, 0), 3),
        problem("w*x", "w in [-3, 3]; abs(w) <= B^5 + B", **SCALED),
    ),
    "a true jump": (
        sp.Piecewise((0, B < 1), (Q(1, 2), True)),
        problem("floor(w)*x", "w in [0, B]; w <= 1", points=[1], **SCALED),
    ),
    "a ball": (split(B**2 * (3 + 3 * sp.sqrt(5)) / 16), problem("dot(w, x)^2", "norm(w, 2) <= B", **PLANE)),
    "a sphere": (split(B**2 * sp.sqrt(5) / 4), problem("dot(w, x)^2", "norm(w, 2) = B", **PLANE)),
    "a cut ball": (
        split(B * (28 + sp.sqrt(14)) / 40),
        problem("dot(w, x)", "norm(w, 2) <= B; norm(w, 1) <= 6*B/5", **PLANE),
    ),
    "an open range": (split(9 * B / 32), problem("B*exp(-w*x)", "w > 0", **SCALED)),
    "a slow limit": (split(B / 2), problem("B*w/(1 + w)", "w > 0", points=[1], **SCALED)),
    "saturation": (split(5 * B / 6), problem("B*tanh(w0 + w1*x)", "w0, w1 in R", points=[1, 2, 3], **SCALED)),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_answer_is_confirmed(name):
    verdict, check = pieces(*TRUE[name])
    assert (verdict, check.status) == ("confirmed", "tested"), check.reason
    assert "no instance" not in check.reason


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize(
    ("parts", "asked", "place"),
    [*((SQUARED_PARTS, SQUARED, k) for k in range(7)), (HINGE_PARTS, HINGE, 5), (TANH_PARTS, TANH, 1)],
)
def test_a_moved_break_or_an_altered_piece_fails(parts, asked, place, side):
    altered = list(parts)
    altered[place] *= 1 + side * (Q(1, 100) if place % 2 else Q(1, 10_000))
    assert pieces(rising(*altered), asked)[1].status == "failed"


def test_a_narrow_false_piece_is_found():
    value = rising(*HINGE_PARTS, 700, B, Q(700_001, 1000), HINGE_PARTS[-1])
    assert pieces(value, HINGE)[0] == "failed"


def test_a_piece_that_is_too_high_without_a_jump_is_not_confirmed():
    value = rising(*HINGE_PARTS[:-1], HINGE_PARTS[-1] + (B - 3) / 10_000)
    assert pieces(value, HINGE)[0] == "not confirmed"
