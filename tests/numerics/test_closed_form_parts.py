"""The parts of the closed forms, each against numpy or against values that are derived by hand."""

import math

import numpy as np
import pytest
import sympy as sp
from sympy import Abs, Max, cos, exp, log, oo, pi, sin, sqrt

from symbound.errors import UnsupportedError
from symbound.model.recognition.constraints import Knowledge
from symbound.model.recognition.factors import recognise
from symbound.numerics.chambers import Chamber
from symbound.numerics.facts import Facts
from symbound.numerics.real_root import RealRoot
from symbound.suprema.closed_forms import pieces
from symbound.suprema.closed_forms.candidate_score import best_of
from symbound.suprema.closed_forms.candidates import Candidate, contest
from symbound.suprema.closed_forms.contest_steps import value_of
from symbound.suprema.closed_forms.feasible_set import FeasibleSet
from symbound.suprema.closed_forms.harmonics import harmonic_in, period_in
from symbound.suprema.closed_forms.maximisation import Supremum
from symbound.suprema.closed_forms.parameter_space import ParameterSpace, piecewise_degree
from symbound.suprema.closed_forms.symmetry import reflections

Q = sp.Rational
u, v, w, c = sp.symbols("u v w c", real=True)
B, C = sp.symbols("B C", positive=True)
DISC = u**2 + v**2 <= 4


def feasible(*constraints):
    symbols = [each for each in (u, v, w) if sp.Tuple(*constraints).has(each)]
    return FeasibleSet.of(recognise(symbols, constraints, Knowledge(Facts())), Facts())


def candidate(height, place=0, **fields):
    return Candidate(sp.S(height), lambda: {w: sp.S(place)}, "end", **fields)


@pytest.mark.parametrize(
    "formula",
    [
        3 - cos(w),
        cos(1 - 2 * w),
        sin(1 - 2 * w) + 2 * cos(2 * w),
        sin(w + 1) - sin(w + 2),
        -B * cos(w + 1) - B * cos(w + 3),
        cos(w) - 2 * sin(w),
        cos(w) + c * sin(w),
        cos(w) - c * sin(w),
        3 * cos(w) + 4 * sin(w) - 5 * cos(w - sp.atan(Q(4, 3))),
        cos(w + 1) - cos(1) * cos(w) + sin(1) * sin(w),
        sin(sp.Mul(-1, w, evaluate=False), evaluate=False) + 2 * cos(w),
    ],
    ids=str,
)
def test_waves_of_one_frequency_peak_at_their_crest(formula):
    wave, values = harmonic_in(formula, w), {B: 2, c: 3}
    heights = sp.lambdify(w, formula.subs(values))
    top = heights(np.linspace(0, 2 * np.pi, 20001)).max()
    assert float((wave.level + wave.amplitude).subs(values)) == pytest.approx(top, abs=1e-6)
    assert heights(float(wave.crest().subs(values))) == pytest.approx(top, abs=1e-6)
    assert wave.rate > 0


@pytest.mark.parametrize(
    ("formula", "period", "is_one_wave"),
    [
        (sin(2 * w) + cos(u), pi, True),
        (sin(2 * w / 3) * cos(w), 6 * pi, False),
        (sin(w) + cos(2 * w), 2 * pi, False),
        (sin(w) + w, None, False),
        (sin(w) + sin(w**2), None, False),
        (sin(w) + sin(sqrt(2) * w), None, False),
        (sin(c * w), None, False),
    ],
    ids=str,
)
def test_periods(formula, period, is_one_wave):
    assert (period_in(formula, w), harmonic_in(formula, w) is not None) == (period, is_one_wave)


@pytest.mark.parametrize(
    ("constraints", "is_bounded", "is_open"),
    [
        ([u >= 0, u <= 1], True, False),
        ([u > 0, u <= 1, v >= 0], False, True),
        ([DISC, u >= 1], True, False),
        ([u**2 + v**2 < 4], True, True),
        ([DISC, w >= u], False, False),
        ([sp.Eq(u**2 + v**2, B), u >= v], True, False),
        ([sp.Eq(u**2 + v**2, 4), u >= 1, w > 0, w <= B], True, True),
    ],
    ids=str,
)
def test_what_a_set_knows_of_itself(constraints, is_bounded, is_open):
    found = feasible(*constraints)
    assert (found.is_bounded, found.is_open) == (is_bounded, is_open)


@pytest.mark.parametrize(
    "constraints",
    [
        [DISC, (u - 1) ** 2 + v**2 <= 4],
        [u**4 + v**2 <= 1],
        [sp.Eq(Abs(u) + Abs(v), 1)],
        [sp.Eq(u**2, 1)],
        [u**2 + B * v**2 <= c, u >= v],
        # A piece of each of these circles can vanish.
        [sp.Eq(u**2 + v**2, 4), u > v],
        [sp.Eq(u**2 + v**2, 4), u >= B - 1],
        [sp.Eq(u**2 + v**2, B), u + v >= 1],
        [sp.Eq((u - 1) ** 2 + v**2, B), u >= v],
    ],
    ids=str,
)
def test_sets_that_have_no_faces_to_search(constraints):
    with pytest.raises(UnsupportedError, match="no polyhedron"):
        feasible(*constraints)


@pytest.mark.parametrize(
    ("constraints", "total", "is_continuous"),
    [
        ([u >= 1, u <= 2], c / u, True),
        ([u > 0, u <= 2], c * u**2 + Abs(u - c), True),
        ([u > 0, u <= 2], c / u, False),
        ([u > 0, u <= 2], c / Abs(u), False),
        ([u > 0, u <= 2], Abs(c * log(u)), False),
        ([u > 0, u <= 2], c / (1 + Abs(u) ** 2), True),
        ([u >= 0], c * u, False),
    ],
    ids=str,
)
def test_a_supremum_may_jump_only_at_a_pole_or_at_infinity(constraints, total, is_continuous):
    assert feasible(*constraints).keeps_continuous(total) == is_continuous


@pytest.mark.parametrize(
    ("predictions", "constraints", "flipped"),
    [
        ([u * exp(v)], [DISC], [{u}]),
        ([exp(u + v), exp(-u - v)], [DISC], [{u, v}]),
        ([u * v], [DISC], [{u}, {v}, {u, v}]),
        ([u * v], [(u - 1) ** 2 + v**2 <= 4], [{v}]),
        ([u * v], [u >= -1, u < 1, v >= -2, v <= 2], [{v}]),
    ],
    ids=range(5),
)
def test_a_reflection_keeps_the_set_and_the_predictions(predictions, constraints, flipped):
    assert list(map(set, reflections(predictions, feasible(*constraints)))) == flipped


@pytest.mark.parametrize(
    ("formula", "degree"),
    [
        (exp(c) * u + v + 1, 1),
        (u * v * (u + 1) + v, 3),
        (Max(u, v + 1) ** 2 * Abs(u), 3),
        (Abs(u * v - 1), math.inf),
        (1 / u, math.inf),
        (sqrt(u), math.inf),
    ],
    ids=str,
)
def test_degrees(formula, degree):
    assert piecewise_degree(formula, [u, v]) == degree


@pytest.mark.parametrize(
    ("value", "sign"),
    [
        (-3, -1),
        (0, 0),
        (B + 1, 1),
        (B * C + B, 1),
        (-B - C, -1),
        (B - 1, None),
        (c, None),
        (1 / (B - 1), None),
    ],
    ids=str,
)
def test_a_sign_is_plain_only_if_no_constant_can_change_it(value, sign):
    space = ParameterSpace([u], [B, C], Facts())
    assert space.plain_sign(space.ring(sp.S(value))) == sign


def test_terms_of_a_higher_degree_may_cancel():
    space = ParameterSpace([u], [], Facts())
    found = space.quadratic((u**2 + 1) ** 2 - u**4 + 3 * u)
    assert [space.expression(each) for each in (*found.hessian[0], *found.slope, found.level)] == [4, 3, 1]
    assert space.quadratic((u**2 + 1) ** 2) is None


@pytest.mark.parametrize(
    ("slacks", "extent"),
    [([u + 1, 3 - u], (-1, 3)), ([2 - u], (-oo, 2)), ([], (-oo, oo)), ([u - B**2, B**2 + 1 - u], (-oo, oo))],
    ids=str,
)
def test_the_extent_of_a_cone_holds_it_for_all_constants(slacks, extent):
    space = ParameterSpace([u], [], Facts())
    cone = space.everything().cut(space.row(space.affine(sp.S.One)))
    for slack in slacks:
        cone = cone.cut(space.row(space.affine(slack)))
    found = space.extent([ray for ray, _ in cone.rays], cone.lines, space.affine(u).slope)
    assert found == tuple(map(float, extent))


@pytest.mark.parametrize(
    ("value", "form"),
    [
        (B * (B + 1) / (B + 2), B - 1 + 2 / (B + 2)),
        (B / (B + 1) + 1 / (B + 1), 1),
        (B / (B + C), B / (B + C)),
        (exp(B) / (exp(B) + 1), exp(B) / (exp(B) + 1)),
        (sqrt(B) / (B + 1), sqrt(B) / (B + 1)),
    ],
    ids=str,
)
def test_equal_fractions_in_one_constant_read_alike(value, form):
    assert pieces.multiplied_out(value) == form


def test_cases_that_are_equal_in_disguise_become_one():
    whole = Chamber.of([B], Facts())
    (left, _), (right, _) = whole.split(lambda part: part.sign(B - 1))
    assert pieces.piecewise([(left, B / (B + 1)), (right, 1 - 1 / (B + 1))], whole) == B / (B + 1)


def test_cases_along_one_constant_are_joined_and_no_others():
    first, second = sp.Piecewise((B, B <= 1), (1, True)), sp.Piecewise((0, B <= 2), (B - 2, True))
    assert pieces.in_one_piecewise(first + second) == sp.Piecewise((B, B <= 1), (1, B <= 2), (B - 1, True))
    for test in (B <= C, B > 2, C <= 2, B + C <= 2):
        total = first + sp.Piecewise((0, test), (B, True))
        assert pieces.in_one_piecewise(total) == total
    total = 1 + sp.Piecewise((0, B + C <= 2), (B, True))
    assert pieces.in_one_piecewise(total) == total


def test_a_part_of_the_chamber_without_candidates_is_left_out():
    whole = Chamber.of([B], Facts())
    listed = [candidate(B, conditions=(B - 1,)), candidate(2, conditions=(B - 1,))]
    found = Supremum(whole, listed, contest(listed, whole), w, ())
    cases = pieces.cases_of(found.leaders, whole)
    assert [(part.stretches[B], *leaders) for part, leaders in cases] == [
        ((1, 2), listed[1]),
        ((2, math.inf), listed[0]),
    ]
    assert value_of(found) == sp.Piecewise((2, B <= 2), (B, True))


def test_of_equal_heights_one_that_is_attained_wins():
    listed = [candidate(1, 0, attained=False), candidate(1, 1), candidate(1, 2, attained=None)]
    assert [leaders for _, leaders in contest(listed, Chamber.of([], Facts()))] == [(listed[1],)]


@pytest.mark.parametrize("flag", [True, False])
def test_an_undecided_contest_has_a_maximiser_only_if_the_leaders_agree_on_attaining(flag):
    whole = Chamber.of([B, C], Facts())
    best = best_of([(whole, (candidate(B, 1), candidate(C, 2, attained=flag)))], whole)
    assert best.attained is (flag or None)
    assert best.point == ({w: sp.Piecewise((1, B >= C), (2, True))} if flag else None)


@pytest.mark.parametrize(
    "height",
    [
        sp.CRootOf(w**3 - 4 * w + 1, 0),
        3 * sp.CRootOf(w**3 - 4 * w + 1, 2),
        RealRoot(0, B, -4, 0, 1),
        RealRoot(-2, B, -5, 1, 1),
    ],
    ids=str,
)
@pytest.mark.parametrize("scale", [Q(-1, 2), Q(1, 2)])
def test_a_root_that_is_scaled_keeps_its_value_and_gets_no_minus_sign(height, scale):
    whole, only = Chamber.of([B], Facts()), candidate(height)
    value = value_of(Supremum(whole, [only], [(whole, (only,))], w, ()), scale)
    assert float(value.subs(B, 1)) == pytest.approx(scale * float(height.subs(B, 1)))
    assert value.as_coeff_Mul()[0] > 0
