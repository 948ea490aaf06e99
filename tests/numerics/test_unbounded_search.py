"""The numeric search on unbounded ranges and curved equations, against a grid on a chart of each set."""

import random

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import minimize

import symbound as sb
from tests.numerics import reference as ref

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

H = sb.HypothesisClass
LINE, HALF, TURN = (-9, 9), (0, 9), (-4, 4)


def complexity(text, where, x, **options):
    return sb.empirical_rademacher(H(text, where), x, method="enclosure", **options)


def searched(text, x, box, place):
    """The complexity by a grid. `place` maps the box onto the parameter set, or nearly all of it."""
    f, x = ref.function(text), np.array(x, dtype=float)
    with np.errstate(all="ignore"):
        return ref.maxima(lambda *t: f(x=x, **place(*t)), box, ref.all_signs(len(x))).mean()


def far(t):
    return {"w": np.sinh(2 * t)}


def circle(t, power=2):
    size = (abs(np.cos(t)) ** power + abs(np.sin(t)) ** power) ** (1 / power)
    return {"a": np.cos(t) / size, "b": np.sin(t) / size}


def check(text, where, x, box, place, slack=1e-9):
    result = complexity(text, where, x)
    ref.assert_holds(result, searched(text, x, box, place), slack)
    ref.assert_narrow(result)
    assert result.attained is None


def test_a_bump_with_a_free_centre():
    result = sb.empirical_rademacher(H("exp(-(x - c)^2)", "c in R"), [0, 1])
    ref.assert_holds(result, searched("exp(-(x - w)^2)", [0, 1], [LINE], far), 1e-12)
    ref.assert_narrow(result)
    assert sb.verify(result)
    assert sb.Result.from_json(result.to_json()) == result


@pytest.mark.parametrize(
    ("text", "where", "box", "place"),
    [
        ("sigmoid(w*x)", "w in R", LINE, far),
        ("w*exp(-w*(x + 1))", "w >= 0", HALF, far),
        ("x/(1 + w^2*x^2)", "w in R", LINE, far),
        ("w*x/(1 + w^2*x^2)", "w <= 0", (-15, 0), far),
        ("1/(1 + (w*x)^2)", "w > 1", HALF, lambda t: {"w": np.cosh(2 * t)}),
        ("exp(-x^2/w)", "w in (0, 1]", (1e-9, 1), lambda t: {"w": t}),
        ("exp(-(x + 1)^2/w)/sqrt(w)", "w > 0", (-30, 60), lambda t: {"w": np.exp(t)}),
        ("max(x, 1)^w", "w <= 0", (-9, 0), far),
        ("sin(w*x) + cos(w*x/3)", "w > 5", (0, 19), lambda t: {"w": t}),
    ],
)
def test_one_parameter(text, where, box, place):
    check(text, where, [0, 1, 3], [box], place)


@pytest.mark.slow
@pytest.mark.parametrize("seed", ref.seeds(12))
def test_random_formulas_are_never_cut_short(seed):
    draw = random.Random(seed)
    outer = ["tanh({})", "exp(-({})^2)", "1/(1 + ({})^2)", "atan({})", "min(1, abs({}))", "({})/(2 + w^2)"]
    inner = draw.choice(["w*x", "w - x", "w*x + 1/3", "w^2 - x", "x/(1 + abs(w))", "w*exp(-(w - x)^2)"])
    text = draw.choice(outer).format(draw.choice(["{}", *outer]).format(inner))
    where, box = draw.choice([("w in R", (-15, 15)), ("w >= 0", (0, 15)), ("w < 0", (-15, 0))])
    x = [draw.randint(-6, 6) / 2 for _ in range(3)]
    ref.assert_holds(complexity(text, where, x, tol=1e-4), searched(text, x, [box], far), 1e-8)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("exp(-(x - c)^2/s^2)", "c in R; s > 0"),
        ("exp(-(x - c)^2/(2*v))", "c in R; v > 0"),
        ("exp(-g*(x - c)^2)", "c in R; g >= 0"),
        ("exp(-(a*x + b)^2)", "a, b in R"),
    ],
)
def test_bumps_with_a_free_width_however_they_are_written(text, where):
    x, signs = np.array([0, 1, 3]), ref.all_signs(3)
    # Narrow bumps can pick any one point or none, and wide ones all three.
    limits = np.max([(signs == 1).any(axis=1), signs.sum(axis=1)], axis=0) / 3
    finite = ref.maxima(lambda c, s: np.exp(-((x - c) ** 2) / s**2), [(-5, 8), (0.2, 8)], signs)
    result = complexity(text, where, x.tolist())
    ref.assert_holds(result, np.maximum(limits, finite).mean(), 1e-9)
    ref.assert_narrow(result)


@pytest.mark.parametrize(
    ("text", "where", "x", "truth"),
    [
        ("tanh(a + b*x)", "a, b in R", [1, 2, 3], "5/6"),
        ("sigmoid(k*(x - c))", "k, c in R", [1, 2, 3], "5/12"),
        ("tanh(a + b*x)", "a, b in R", [0, 1, 1, 2], "11/16"),
        ("tanh(a*x1 + b*x2 + c)", "a, b, c in R", [[0, 0], [1, 0], [0, 1], [1, 2]], "15/16"),
        ("tanh(dot(w, x))", "norm(w) >= 1", [[1, 0], [0, 1], [1, 1]], "5/6"),
    ],
)
def test_saturated_units_do_as_well_as_half_spaces(text, where, x, truth):
    result = complexity(text, where, x)
    ref.assert_holds(result, truth)
    ref.assert_narrow(result)


@pytest.mark.slow
def test_a_scale_that_a_constraint_lets_vanish():
    """At g = 0 the function is 1 for every c, though c >= 50 as soon as g > 0."""
    hypotheses = H("exp(-g*(x - c)^2) - c^2", "g >= 0; g*(c - 50) >= 0")
    assert sb.supremum(hypotheses, [0, 1], "++", method="enclosure", timeout=0.3).upper >= 1


@pytest.mark.slow
def test_an_unbounded_polyhedron():
    def place(s, t):
        return {"a": np.sinh(s), "b": 1 - np.sinh(s) - np.sinh(t)}

    check("exp(-(a*x + b)^2)", "a >= 0; a + b <= 1", [0, 2], [(0, 4), (0, 4)], place)


@pytest.mark.slow
def test_waves_without_a_common_period_come_near_every_labeling():
    result = complexity("sin(w*x)", "w in R", [1, "sqrt(2)"], tol=1e-4)
    ref.assert_holds(result, 1)
    ref.assert_narrow(result, 1e-4)


def test_a_supremum_at_infinity_has_a_modest_witness_and_is_not_called_attained():
    result = sb.supremum(H("exp(-(x - c)^2)", "c in R"), [0, 1], "--", method="enclosure")
    ref.assert_holds(result, 0)
    ref.assert_narrow(result)
    assert result.attained is None
    assert 4 < abs(result.witness["c"]) < 100


@pytest.mark.slow
@pytest.mark.parametrize(("size", "method"), [(2, "enclosure"), (40, "monte-carlo")])
def test_predictions_without_a_bound_give_no_upper_end(size, method):
    hypotheses = H("w*sin(w^2*x)", "w in R")
    result = sb.empirical_rademacher(hypotheses, list(range(1, size + 1)), method=method, timeout=1)
    assert result.upper is sp.oo
    assert "may be infinite" in str(result)
    assert sb.Result.from_json(result.to_json()) == result


def test_an_unbounded_class_may_have_a_finite_supremum():
    result = sb.supremum(H("-(w - x)^4", "w in R"), [1, 3], "++", method="enclosure")
    ref.assert_holds(result, -1)
    ref.assert_narrow(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("where", "box", "place"),
    [
        ("a^2 + b^2 = 1", TURN, circle),
        ("a^4 + b^4 = 1", TURN, lambda t: circle(t, 4)),
        ("(a^2 + b^2 - 1)^2 = 0", TURN, circle),
        ("a^2 + b^2 = 1; a >= b", (-3 * np.pi / 4, np.pi / 4), circle),
        ("a*b = 1", (-9, 9.001), lambda t: {"a": np.sinh(t) ** 3, "b": np.sinh(t) ** -3}),
        ("b = sin(a); a in [-3, 3]", (-3, 3), lambda t: {"a": t, "b": np.sin(t)}),
        ("a^2 - b^2 = 1; a > 0", LINE, lambda t: {"a": np.cosh(t), "b": np.sinh(t)}),
    ],
)
def test_curves(where, box, place):
    check("tanh(a*x + b)", where, [0, 2, 3], [box], place)


@pytest.mark.slow
def test_a_sphere_and_a_curve_on_it():
    def sphere(s, t):
        return {"a": np.cos(s) * np.cos(t), "b": np.cos(s) * np.sin(t), "c": np.sin(s)}

    def curve(t):
        return sphere(np.arcsin((np.sqrt(1 + np.sin(2 * t) ** 2) - 1) / np.sin(2 * t)), t)

    text, where = "tanh(a*x^2 + b*x + c)", "a^2 + b^2 + c^2 = 1"
    check(text, where, [-1, 0, 2], [(-2, 2), TURN], sphere)
    check(text, where + "; a*b = c", [-1, 0, 2], [(-4, 4.001)], curve)


def test_the_witness_on_a_circle_reaches_the_lower_end():
    result = sb.supremum(H("tanh(a*x + b)", "a^2 + b^2 = 1"), [0, 1, 2], "+-+", method="enclosure")
    a, b = (float(result.witness[name]) for name in "ab")
    assert abs(a**2 + b**2 - 1) < 1e-14
    assert np.tanh(a * np.arange(3) + b) @ [1, -1, 1] / 3 >= float(result.lower) - 1e-14


@pytest.mark.slow
def test_sets_that_floats_miss():
    touching = H("tanh(a*x + b)", "a^2 + b^2 <= 2/9; a + b >= 2/3")
    narrow = H("tanh(w*x + w)", "w in [1/3, 1/3 + 10^-30]")
    for hypotheses in (touching, narrow):
        result = sb.supremum(hypotheses, [1, 2], "++", method="enclosure", tol=1e-4)
        ref.assert_holds(result, (np.tanh(2 / 3) + np.tanh(1)) / 2, 1e-15)
        ref.assert_narrow(result, 1e-4)


def test_an_empty_curve_is_refused():
    with pytest.raises(sb.SymboundError, match="set is empty"):
        complexity("tanh(a*x + b)", "a^4 + b^2 + a*b = -1", [0, 1])


def test_a_pole_on_the_open_edge_of_a_region():
    def place(c, t):
        return {"c": c, "s": (3 - c) * t}

    check("tanh(x/s + c)", "s > 0; s + c <= 3; c in [0, 2]", [1, 2], [(0, 2), (1e-9, 1)], place)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cost", "y"),
    [
        ("sigmoid(a*x + b)", "(f - y)^2", [0.1, 0.4, 0.7, 0.8]),
        ("relu(a*x + b)", "(f - y)^2", [0.1, 0.4, 0.7, 0.8]),
        ("a*x + b", "(f - y)^4", [1, 3, 4, 8]),
        ("a*x + b", "log(1 + (f - y)^2)", [0.1, 0.4, 0.7, 0.8]),
        ("a*x + b", "exp(-y*f)", [-1, 1, -1, 1]),
    ],
)
def test_fits_with_free_weights(text, cost, y):
    x, f, loss = np.arange(4), ref.function(text), ref.function(cost)

    def mean_cost(w):
        return loss(f=f(x=x, a=w[0], b=w[1]), y=np.array(y)).mean()

    least = minimize(mean_cost, [0.5, 0.1], method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-15}).fun
    fit = sb.erm(H(text, "a, b in R"), sb.Sample(x, y=y), cost=cost, method="enclosure")
    ref.assert_holds(fit, least, 1e-12)
    ref.assert_narrow(fit)
    assert mean_cost([float(fit.parameters[name]) for name in "ab"]) <= float(fit.upper) + 1e-12


def test_an_infimum_on_a_closed_half_line_is_not_called_attained():
    fit = sb.erm(H("w*x", "w >= 0"), sb.Sample([-1, 2], y=[-1, 1]), cost="exp(-y*f)", method="enclosure")
    ref.assert_holds(fit, 0)
    ref.assert_narrow(fit)
    assert not fit.attained


@pytest.mark.slow
def test_a_cost_without_a_lower_bound():
    fit = sb.erm(H("w^3*x", "w in R"), sb.Sample([1, 2], y=[-1, 1]), cost="-y*f", method="enclosure")
    assert fit.lower is -sp.oo
    assert not fit.attained


@pytest.mark.slow
def test_a_missing_upper_end_is_not_read_as_infinity():
    bumps, damped = H("exp(-(x - c)^2)", "c in R"), H("sin(w*x)/w", "w > 0")
    assert sb.compare_classes([bumps, damped], [1, 2], method="enclosure").ratios[1] is None
    with pytest.raises(sb.SymboundError, match="may be infinitely rich"):
        sb.compare_classes([damped, bumps], [1, 2], method="enclosure")
