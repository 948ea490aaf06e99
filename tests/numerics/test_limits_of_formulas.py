"""Limits along rays, against values that are derived by hand. None stands for a refusal."""

import pytest
import sympy as sp
from sympy import Abs, atan, cos, exp, floor, log, oo, sin, sqrt, tanh

from symbound.errors import UnsupportedError
from symbound.numerics.facts import Facts
from symbound.suprema.closed_forms.candidates import FAR as t
from symbound.suprema.closed_forms.limits_of_formulas import final_direction, limit_along, limit_at_infinity

a, b, c = sp.symbols("a b c", real=True)
P, Z = sp.Symbol("P", positive=True), sp.Symbol("Z", nonnegative=True)
FACTS = Facts((a > 1, b < -1))  # and nothing is known of c


def or_refusal(function, *arguments):
    try:
        return function(*arguments)
    except UnsupportedError:
        return None


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        (t + tanh(t), oo),
        (atan(t) - t, -oo),
        (t * tanh(-t), -oo),
        (b * t * atan(t), -oo),
        (t * exp(-t), 0),
        (exp(t) - t**3, oo),
        (t**3 - exp(t), -oo),
        (exp(t**2) - exp(9 * t), oo),
        ((3 * t + 1) / (2 * t + 5), sp.Rational(3, 2)),
        ((3 * exp(t) + t) / (2 * exp(t) + 5), sp.Rational(3, 2)),
        ((3 * t * exp(t) + 1) / (t * exp(t) + 5), 3),
        ((t + 1) / (t**2 + 5), 0),
        ((t**2 + 1) / (5 - t), -oo),
        ((t + 1) ** 2 - t**2 - 2 * t - 1, 0),
        (log(1 + exp(t)) - t, 0),
        (log(1 + exp(t)) - 2 * t, -oo),
        (sqrt(t) - log(t), oo),
        (log(t) - sqrt(t), -oo),
        (log(t) / sqrt(t), 0),
        (sqrt(4 * t**2 + 1) / t, 2),
        (cos(1 / t), 1),
        (log(tanh(t)), 0),
        (log(1 - tanh(t)), -oo),
        (log(a + tanh(t)), log(a + 1)),
        (log(1 + log(t)), oo),
        (tanh(c + 1 / t), tanh(c)),
        (sp.asin(tanh(t)), sp.pi / 2),
        (1 / (a + tanh(t)), 1 / (a + 1)),
        (1 / (b + tanh(t)), 1 / (b + 1)),
        (1 / (a + atan(t)), 1 / (a + sp.pi / 2)),
        (1 / (b - atan(t)), 1 / (b - sp.pi / 2)),
        (log(a + atan(t)), log(a + sp.pi / 2)),
        (sp.sinh(-t * atan(t)), -oo),
        (log(2 + t * atan(t)) ** -2, 0),
        ((atan(t) - t) ** 3, -oo),
        (1 / (exp(-t) + exp(-sqrt(t)) / log(t + 2) ** 2), oo),
        # No limit, or one that depends on the constants.
        (sin(t), None),
        (t * cos(t), None),
        (c * t, None),
        (Z * t, None),
        (1 / (Z + exp(-t)), None),
        (1 / (c + 1 / t), None),
        (log(Z + 1 / t), None),
        (exp(P * t) - exp(t), None),
    ],
    ids=str,
)
def test_limits_at_infinity(formula, limit):
    assert or_refusal(limit_at_infinity, formula, FACTS) == limit


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        (1 / sp.asinh(exp(-t)) ** 2, oo),
        (floor(tanh(t)), 0),
        (exp(c / t) * t - t, c),
        (exp(1 / t) * t - t, 1),
        (exp(t * tanh(t)) - exp(t), 0),
    ],
    ids=str,
)
def test_a_limit_that_its_parts_do_not_show_is_right_or_refused(formula, limit):
    assert or_refusal(limit_at_infinity, formula, FACTS) in (limit, None)


u, v = sp.symbols("u v", real=True)


@pytest.mark.parametrize(
    ("formula", "direction", "limit"),
    [
        (tanh(u) + tanh(v), (1, 0), 1 + tanh(v)),
        (tanh(u) * tanh(u - v), (-1, -1), -tanh(u - v)),
        (exp(u) + tanh(v), (1, 0), oo),
        (tanh(v) - exp(u), (1, 0), -oo),
        (exp(u) * tanh(v), (1, 1), oo),
        (exp(u) * tanh(v), (1, -1), -oo),
        (log(2 + exp(u) + exp(v)), (1, 0), oo),
        (1 / (2 + exp(u) + exp(v)), (-1, 0), 1 / (2 + exp(v))),
        (Abs(exp(u) + tanh(v)), (-1, 1), 1),
        # These depend on the path.
        (exp(u) * tanh(v), (1, 0), None),
        (exp(u) * (1 + tanh(v)), (1, -1), None),
        (exp(u) - exp(v), (1, 1), None),
        (1 / (exp(u) + v**2), (-1, 0), None),
        (1 / (exp(u) - exp(v)), (-1, -1), None),
        (sin(exp(u) + tanh(v)), (1, 0), None),
    ],
    ids=str,
)
def test_a_limit_along_a_ray_holds_on_every_path(formula, direction, limit):
    steps = dict(zip((u, v), map(sp.Integer, direction)))
    assert or_refusal(limit_along, formula, steps, Facts()) == limit


@pytest.mark.parametrize(
    ("vector", "direction"),
    [
        ((tanh(t), c), (1, c)),
        ((2 * t, t), (1, sp.S.Half)),
        ((1 - t, 3 * t, 5), (-1, 3, 0)),
        ((t, -exp(t), 2 * exp(t)), (0, -1, 2)),
    ],
    ids=str,
)
def test_a_vector_that_grows_keeps_the_ratios_of_its_coordinates(vector, direction):
    assert final_direction(sp.Tuple(*vector), Facts()) == direction
