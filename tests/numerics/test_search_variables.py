"""The changes of variables before a numeric search lose no value of the parameters, and add none."""

import numpy as np
import pytest
import sympy as sp
from sympy import Abs, cos, exp, log, oo, pi, sin, sqrt, tanh

import symbound as sb
from symbound.derivation.indices import INPUT, POINT
from symbound.errors import UnsupportedError
from symbound.model.recognition.constraints import Knowledge
from symbound.model.recognition.factors import recognise
from symbound.model.sets.interval import Interval
from symbound.model.sets.region import Region
from symbound.model.setting import Setting
from symbound.numerics.facts import Facts
from symbound.numerics.open_ends import Entropy
from symbound.suprema.finite_box import finite_box
from symbound.suprema.leading_powers import with_powers_cancelled
from symbound.suprema.search_space import landscape_of

Q = sp.Rational
a, b, g = sp.symbols("a b g", real=True)
s, t = sp.symbols("s t", positive=True)
x = INPUT[POINT]
LINE, HALF_LINE = (-oo, oo), (0, oo, True)


@pytest.fixture(scope="module")
def setting():
    return Setting(sb.HypothesisClass("w*x", "w in R"), sb.Sample([1, 2]))


def box_for(setting, *formulas, **ranges):
    box = {}
    for name, (low, high, *closed) in ranges.items():
        symbol = sp.Symbol(name, real=True)
        box[symbol] = Interval((symbol,), sp.S(low), sp.S(high), *closed)
    return finite_box(box, sp.Tuple(*formulas), setting)


def values_of(box, parameter):
    """The values that a parameter takes on a grid inside the box, which comes close to its faces."""
    shares = np.array([1e-9, 1e-3, 0.2, 0.499, 0.501, 0.8, 1 - 1e-3, 1 - 1e-9])
    axes = [float(span.low) + float(span.high - span.low) * shares for span in box.spans.values()]
    formula = box.parameters.get(parameter, parameter).xreplace(box.divisors)
    room = {"Room": lambda u: 1 - u**2}
    return sp.lambdify(list(box.spans), formula, [room, "numpy"])(*np.meshgrid(*axes))


@pytest.mark.parametrize(
    ("formula", "span"),
    [
        (exp(-g * (x - a) ** 2), (0, 4, False, True)),
        (exp(-g * (x - a) ** 2), HALF_LINE),
        (exp(-g * (x - a) ** 2), (1, oo, True)),
        (exp(-g * (x - a) ** 2), LINE),
        (exp(-((x - a) ** 2) / g), (0, 9, False, True)),
        (exp(-Abs(x - a) / g**2), (0, 3, False, True)),
        (tanh(g * (x - a)), LINE),
        (tanh(g * (x - a)), (-oo, 2)),
        (tanh(g * (x - a)), (-1, 2)),
    ],
    ids=str,
)
def test_a_width_runs_over_the_whole_range_of_its_scale(setting, formula, span):
    box = box_for(setting, formula, g=span, a=LINE)
    assert all(not each.rays and each.symbols[0].is_real for each in box.spans.values())
    values = values_of(box, g)
    ends = np.arctan([values.min(), values.max()])
    assert ends == pytest.approx(np.arctan([float(span[0]), float(span[1])]), abs=0.01)


@pytest.mark.parametrize(
    ("formulas", "span", "power"),
    [
        ([exp(-g * (x - a) ** 2)], HALF_LINE, -2),
        ([exp(-g * (x - a) * (x + 2 * a))], HALF_LINE, -2),
        ([exp(-g * (Abs(x - a) + (x - a) ** 4))], HALF_LINE, -4),
        ([tanh(g * (x - a))], LINE, -1),
        ([tanh(g * (x - a)) + tanh(b * (x - a)), b + a <= 1], LINE, -1),
        ([tanh(g * x * a)], HALF_LINE, 1),
        ([tanh(g * a * (x + 1))], HALF_LINE, 1),
        ([tanh(g * x * (a + 1))], HALF_LINE, 1),
        # The value 0 would be lost, and these need it.
        ([sp.floor(g * (x - a))], HALF_LINE, 1),
        ([tanh(g * (x - a)), g + a <= 1], HALF_LINE, 1),
        ([tanh(g * (x - a)) ** (a**2)], HALF_LINE, 1),
    ],
    ids=str,
)
def test_a_scale_becomes_the_power_of_a_width_that_has_a_limit(setting, formulas, span, power):
    box = box_for(setting, *formulas, b=(0, 1), g=span, a=LINE)
    (width,) = (each for each in box.spans if each.name == "g")
    assert box.parameters[g].as_coeff_exponent(width)[1] == power
    is_divided_by = span == LINE and power < 0
    assert [each.rhs for each in box.constraints] == [0] * is_divided_by


@pytest.mark.parametrize(
    ("formula", "span", "period"),
    [
        (sin(a * x), LINE, (-pi, pi, True, True)),
        (sin(a * x / 3) + cos(a), (1, oo, False), (1, 1 + 6 * pi, False, True)),
        (sin(2 * a * x), (-oo, 1, False, False), (1 - pi, 1, True, False)),
        (sin(a * x) + a, LINE, None),
        (sin(a * x) + sin(sqrt(2) * a), LINE, None),
        (sin(a * x) + sin(a * 10**6), LINE, None),
    ],
    ids=str,
)
def test_a_range_is_cut_to_a_period_only_if_all_points_share_it(setting, formula, span, period):
    assert box_for(setting, formula, a=span).spans.get(a) == (
        period and Interval((a,), *map(sp.S, period[:2]), *period[2:])
    )


@pytest.mark.parametrize(("formula", "groups"), [(tanh(a * x + b), 1), (tanh(a * x) + tanh(b), 2)], ids=str)
def test_parameters_that_meet_in_arithmetic_share_a_divisor(setting, formula, groups):
    divisors = box_for(setting, formula, a=LINE, b=LINE).divisors
    assert [each.is_positive for each in divisors] == [True] * groups


@pytest.mark.parametrize(
    ("formulas", "span", "is_open"),
    [
        ([x / a], (0, 1, False, True), True),
        ([log(a)], (0, 1, False, True), True),
        ([x / a, a**3 + a > 0], (0, 1, True, True), True),
        ([x / a], (1, 2, True, True), False),
        ([x * a], (0, 1), False),
    ],
    ids=str,
)
def test_a_box_is_open_if_a_pole_may_lie_on_a_face(setting, formulas, span, is_open):
    assert box_for(setting, *formulas, a=span).is_open == is_open


def test_a_quotient_is_kept_in_both_forms(setting):
    formula = 1 / (1 + x**2 / a**2)
    box, other = box_for(setting, formula, a=(0, 1, False, True)), a**2 / (a**2 + x**2)
    twins = box.twins([formula])
    assert box.rewritten(formula) == twins[formula] == other and twins[other] == formula
    assert twins[1 + x**2 / a**2] == (a**2 + x**2) / a**2
    assert box_for(setting, formula, a=(1, 2, False, True)).twins([formula]) == {}


@pytest.mark.parametrize(
    ("formula", "rewritten"),
    [
        ((x - a / t) / (b / t), (t * x - a) / b),
        (1 / s + 1 / t, 1 / s + 1 / t),
        (1 / (s * t) + 1 / t, (1 + s) / (s * t)),
        (s / t + 1, (s + t) / t),
        (sp.Max(0, a * t) / t, sp.Max(0, a)),
        (exp(-1 / t) * a, exp(-1 / t) * a),
        (exp(-1 / t) * t, exp(-1 / t) * t),
        (exp(-s / t) / t, exp(s * (Entropy(t) / s - 1) / t)),
    ],
    ids=str,
)
def test_vanishing_factors_cancel_and_the_value_stays(formula, rewritten):
    found, at = with_powers_cancelled(formula, [s, t]), {s: Q(1, 3), t: Q(1, 5), a: 2, b: 7, x: 3}
    assert found == rewritten
    plain = found.replace(Entropy, lambda p: -p * log(p))
    assert float(plain.subs(at)) == pytest.approx(float(formula.subs(at)))


def test_the_inner_box_of_floats_leaves_out_open_ends(setting):
    sets = [Interval((a,), Q(1), Q(2), False, True), Interval((b,), Q(1), Q(2), True, False)]
    inner = landscape_of(sin(a * b * x), sets, setting)[0].inner
    assert inner.low[0] > inner.low[1] == 1 and inner.high[1] < inner.high[0] == 2


def test_a_set_that_enters_linearly_is_searched_only_on_request(setting):
    sets = [Interval((each,), Q(1), Q(2), True, True) for each in (a, b)]
    assert landscape_of(a * sin(b * x), sets, setting)[0].variables == (b,)
    assert landscape_of(a * sin(b * x), sets, setting, linear=False)[0].variables == (a, b)


def test_a_finite_set_is_not_searched(setting):
    with pytest.raises(UnsupportedError, match="finite set"):
        landscape_of(sin(a * x), recognise([a], [sp.Eq(a**2, 1)], Knowledge(Facts())), setting)


def test_a_region_is_boxed_by_each_bound_that_it_has(setting):
    region = Region((a, b), (a >= 1, a <= 2, b**2 <= 9, b >= a - 3, sin(a * b) >= 0))
    landscape, _ = landscape_of(sin(a * x + b), [region], setting)
    assert (landscape.variables, *landscape.inner.low, *landscape.inner.high) == ((a, b), 1, -2, 2, 3)
    half_strip = Region((a, b), (a >= 1, a <= 2, b >= a, sin(a * b) >= 0))
    assert landscape_of(tanh(a * x + b), [half_strip], setting)[0].variables[0] == a


@pytest.mark.parametrize(
    ("constraints", "ends"),
    [((b**2 >= 4, b >= 0, b <= 3), (2, 3)), ((b <= a, -b <= a, a <= 1, g >= a), (-1, 1))],
    ids=str,
)
def test_bounds_that_follow_from_several_constraints_box_a_region(setting, constraints, ends):
    region = Region((b, a, g), (*constraints, sin(a * b * g) >= 0))
    landscape, _ = landscape_of(tanh(a * x + b + g), [region], setting)
    assert (landscape.variables[0], landscape.inner.low[0], landscape.inner.high[0]) == (b, *ends)


@pytest.mark.parametrize(
    ("equations", "searched", "left"),
    [
        ([a + 2 * b - 3], 1, 0),
        ([a * b - 3], 1, 0),
        ([b + sin(a)], 1, 0),
        ([a * b - 3, sp.expand((a * b - 3) * (a + b) / (a + 1))], 1, 0),
        # To divide by a would lose the line a = 0.
        ([a * b - a**2], 2, 1),
        ([a * b], 2, 1),
        ([a + 2 * b - 3, a**3 - b], 1, 1),
    ],
    ids=str,
)
def test_an_equation_is_solved_for_a_parameter_if_that_loses_nothing(setting, equations, searched, left):
    region = Region((a, b), tuple(sp.Eq(each, 0) for each in equations))
    landscape, complete = landscape_of(tanh(a * x + b), [region], setting)
    assert (len(landscape.variables), len(landscape.equations)) == (searched, left)
    if not left:
        point = complete(np.array([0.25]), np.ones(2))
        assert [float(each.subs(point)) for each in equations] == pytest.approx([0] * len(equations))


@pytest.mark.parametrize("hiding", [Abs, lambda excess: excess**2])
def test_an_equation_changes_sign_at_its_solutions(setting, hiding):
    region = Region((a, b), (a**2 <= 4, b**2 <= 4, sp.Eq(hiding(a**3 + b**3 - 1), 0)))
    landscape, _ = landscape_of(sin(a * x + b), [region], setting)
    assert sp.Eq(a**3 + b**3 - 1, 0) in landscape.constraints
