"""Scores in floats, for many sign vectors at once, against numpy."""

from itertools import product

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound import HypothesisClass as H
from symbound import limits
from symbound.derivation.indices import INPUT, POINT, SIGMA
from symbound.errors import TooLargeError
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort
from symbound.numerics.sign_blocks import every_vector
from symbound.suprema import unlisted_labelings
from symbound.suprema.batches import Batch, Features
from symbound.suprema.conventions import convention_named
from symbound.suprema.fallback.subclasses import good_rows
from symbound.suprema.linear_forms import written_not_positive
from symbound.suprema.objective import Objective
from symbound.suprema.signed_sums import SignedSums

X = np.array([1, -2, 3])
ANGLES = np.linspace(0, 2 * np.pi, 4001)[:, None]
COS, SIN = np.cos(ANGLES), np.sin(ANGLES)
x = INPUT[POINT]


def objective_of(hypotheses, points, method="auto"):
    return Objective(hypotheses, sb.Sample(points), convention_named("standard"), Effort.of(method))


def batch_of(sums, symbols):
    size = sums.setting.count
    features = Features(sums, [each for each in symbols if each in sums.features])
    return Batch(next(every_vector(size, 2**size)), features, 1e-6, 1e-9, 10**6, Effort.of("auto").deadline)


def sums_on(points):
    return SignedSums(Setting(H("w*x", "w in R"), sb.Sample(points)))


def assert_encloses(bounds, truth, slack=1e-9):
    assert bounds.low == pytest.approx(truth, abs=slack) and bounds.high == pytest.approx(truth, abs=slack)


def test_a_signed_sum_may_be_named_a_single_sign_or_zero():
    sums = sums_on(X)
    symbols = [sums.name(x**2, None), SIGMA[2], sp.S.Zero]
    batch, columns = batch_of(sums, symbols), np.array([X**2, [0, 1, 0], [0, 0, 0]]).T
    assert_encloses(batch.sums(symbols), batch.signs.dense @ columns)
    assert_encloses(batch.features.at_points(symbols, slice(1, 3)), columns[1:])


@pytest.mark.parametrize("size", [3, 1500])
def test_a_form_is_idle_only_if_it_vanishes_at_every_point(size):
    sums = sums_on([1] * (size - 1) + [2])
    one, line, square = (sums.name(x**k, None) for k in range(3))
    assert sums.is_idle({line: sp.S.Zero}) and sums.is_idle({square: 1, line: -3, one: 2})
    assert not sums.is_idle({line: 1}) and not sums.is_idle({line: 1, one: -1})
    assert not sums.is_idle({SIGMA[1]: 1})


def test_a_condition_on_a_sum_is_written_once():
    v, s = sp.symbols("v s")
    up, down, other = {v: sp.S.One}, {v: sp.S.NegativeOne}, {s: sp.S.NegativeOne}
    assert str(written_not_positive([up, other, other, down])) == "v = 0 and s ≥ 0"


@pytest.mark.parametrize(
    ("hypotheses", "rows"),
    [
        (H("a*x + b", "a^2 + b^2 <= 4"), 2 * (COS * X + SIN)),
        (H("a*x + b", "a^2/4 + b^2 <= 1"), 2 * COS * X + SIN),
        (H("a*x + b", "(2*a)^2 + (2*b)^2 <= 1"), (COS * X + SIN) / 2),
        (H("a*x + b", "(a - 1)^2 + b^2 <= 1"), (1 + COS) * X + SIN),
        (H("a*x", "a, b in R; a^2 + b^2 <= 1"), COS * X),
        (H("a*x + b", "a, b, c in R; a, b, c >= 0; a + b + c <= 1"), np.array([X, X**0, 0 * X])),
        (sb.FiniteClass([[1, 0, 2], [-1, 3, 2]]), np.array([[1, 0, 2], [-1, 3, 2]])),
        (H("x > t", "t in (0, 2)"), np.array([[1, -1, 1], [-1, -1, 1]])),
    ],
    ids=range(8),
)
def test_a_score_encloses_the_best_of_the_rows_and_their_range(hypotheses, rows):
    objective = objective_of(hypotheses, X)
    score = objective.score
    batch = batch_of(objective.sums, score.symbols())
    suprema = (batch.signs.dense @ rows.T).max(axis=1)
    assert 0 not in score.symbols()
    assert_encloses(score.enclose(batch), suprema, 1e-5)
    reach = score.prediction_range(batch.features)
    assert (*reach.low, *reach.high) == pytest.approx((*rows.min(axis=0), *rows.max(axis=0)), abs=1e-5)
    if corners := score.corners():
        weights = np.array([objective.sums.weights(form) or (0, 0, 0) for form in corners], dtype=float)
        assert (batch.signs.dense @ weights.T).max(axis=1) == pytest.approx(suprema)


def test_a_search_leaves_the_signs_of_repeated_points_as_they_were():
    objective = objective_of(H("sin(w*x)", "w in [0, 1]"), [1, 1], "enclosure")
    batch = batch_of(objective.sums, ())
    before = batch.signs.dense.copy()
    assert_encloses(objective.score.enclose(batch), np.maximum(before.sum(axis=1), 0) * np.sin(1), 1e-5)
    assert (batch.signs.dense == before).all()


def test_parts_that_nearly_cancel_are_enclosed_to_the_tolerance_of_their_sum():
    waves = H("-abs(exp(w) - 3*x) + sin(w*x) - 0.88", "w in [0, 2]")
    found, truth = sb.supremum(waves, [1], [1], method="enclosure", tol=1e-3), np.sin(np.log(3)) - 0.88
    assert found.lower <= truth <= found.upper <= found.lower + 1e-3 * truth


@pytest.fixture
def unlisted(monkeypatch):
    for name in ("CUBE_POINTS", "CELLS", "NESTED_POINTS", "LABELINGS"):
        monkeypatch.setattr(limits, name, 1)
    monkeypatch.setattr(unlisted_labelings, "_SAMPLED_CELLS", 4000)


def test_points_that_floats_cannot_tell_apart_keep_their_order(unlisted):
    objective = objective_of(H("x > t", "t in R"), [2**53 + 1, 2**53, 0, 0])
    (score,) = (each for each in objective.score.leaves() if each.symbols())
    assert score.most_labelings() == 4
    assert score.value(objective.sums.at(score.symbols(), [1, -1, -1, -1]), objective.facts) == 4


@pytest.mark.parametrize(
    ("where", "signs", "best"),
    [
        ("a, b in R", [1, -1, -1], 3),
        ("a, b in R", [-1, -1, 1], 3),
        ("a >= 500; b <= -900", [-1, 1, 1], 3),
        ("a in [500, 501]; b in [-1200, -1100]", [-1, -1, 1], 3),
        ("a in [500, 501]; b in [-1200, -1100]", [-1, 1, 1], 1),
    ],
)
def test_sampled_parameters_lie_in_their_ranges_and_find_the_plain_labelings(unlisted, where, signs, best):
    objective = objective_of(H("a*x^3 + b*x^2 + x/10 > 0", where), [1, 2, 3])
    at = objective.sums.at(objective.score.symbols(), signs)
    assert objective.score.value(at, objective.facts) == best


def test_a_set_that_no_draw_meets_is_refused(unlisted):
    objective = objective_of(H("a*x + b*x^2 > 1", "a^2 + b^2 = 7"), [1, 2, 3])
    with pytest.raises(TooLargeError, match="no parameters could be sampled"):
        objective.supremum_at(objective.sums.at(objective.score.symbols(), [1, 1, 1]))


def rows_for(hypotheses, points, signs=None):
    setting = Setting(hypotheses, sb.Sample(points))
    return np.array(good_rows(hypotheses, setting, Effort.of("auto"), signs), dtype=float)


@pytest.mark.parametrize("values", ["[0, 1]", "(0, 1)"])
def test_good_members_of_all_functions_follow_the_signs(values):
    rows = rows_for(sb.classes.all_functions(values), [1, 2, 2, 2], [1, -1, -1, 1])
    assert rows == pytest.approx(np.array([[1, 0, 0, 0], [0, 1, 1, 1]]), abs=0.01)
    assert ((rows > 0) & (rows < 1)).all() == (values == "(0, 1)")


def test_good_members_suit_all_signs_of_a_few_points_and_opposite_signs_of_many():
    anything = sb.classes.all_functions("[-1, 1]")
    assert set(map(tuple, rows_for(anything, range(4)))) == set(product((1, -1), repeat=4))
    many = set(map(tuple, rows_for(anything, range(9))))
    assert len(many) > 8 and many == {tuple(-np.array(row)) for row in many}


def test_a_falling_function_of_a_class_takes_the_member_for_the_opposite_signs():
    rows = rows_for(sb.KernelClass("x*z").compose("exp(-f)"), [1, 2], [1, 1])
    assert rows[0] == pytest.approx(np.exp([1, 2]))


@pytest.mark.parametrize(
    ("formula", "where", "rows"),
    [
        ("w*x", "w in [0, 1)", [[0]]),
        ("w*x", "w >= 1", [[1]]),
        ("exp(a*x) + a*exp(b)", "a, b in (0, 1)", []),
        ("sin(w*x)/w", "w in [1, 2]", [[np.sin(1)], [np.sin(2) / 2]]),
    ],
)
def test_a_limit_is_no_member(formula, where, rows):
    assert rows_for(H(formula, where), [1], [1]) == pytest.approx(np.array(rows), abs=1e-5)
