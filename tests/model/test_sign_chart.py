"""The sign chart against the formula's own values on a grid."""

import random

import numpy as np
import pytest
import sympy as sp

from symbound.errors import UnsupportedError
from symbound.model.case_splits import each_case
from symbound.model.sign_chart import sign_chart
from symbound.numerics.facts import Facts
from tests.seeding import seeds

T, B = sp.Symbol("t", real=True), sp.Symbol("B", positive=True)
FACTORS = (
    lambda c: T - c,
    lambda c: (T - c) ** 2,
    lambda c: T**2 - c,
    lambda c: 1 / (T - c),
    lambda c: T**3 - 2 * T - c,
    lambda c: sp.exp(T) - c,
    lambda c: sp.tanh(T) - c,
    lambda c: sp.atan(2 * T) + c,
    lambda c: sp.sinh(T) - c,
    lambda c: sp.cosh(T) - 2 * c,
    lambda c: sp.sin(3 * T + 1) - c,
    lambda c: 2 * sp.cos(T) + c,
    lambda c: sp.log(1 + sp.exp(T)) - c,
)


@pytest.mark.parametrize("seed", seeds(40))
def test_each_run_has_the_sign_of_the_formula(seed):
    draw = random.Random(seed)
    formula = sp.Mul(*(each(sp.Rational(draw.randint(-5, 7), 4)) for each in draw.sample(FACTORS, 2)))
    runs = sign_chart(formula, T, sp.Integer(-3), sp.Integer(4), Facts(), algebraic=True)
    assert [run.low for run in runs[1:]] == [run.high for run in runs[:-1]]
    assert (runs[0].low, runs[-1].high) == (-3, 4)
    for low, high, sign in runs:
        assert float(low) < float(high)
        values = sp.lambdify(T, formula)(np.linspace(float(low), float(high), 200)[1:-1])
        assert set(np.sign(values)) == {sign}, formula


def test_a_chart_splits_on_a_constant():
    cases = dict(each_case(lambda facts: sign_chart(T - 1, T, -B, B, facts), Facts()))
    assert cases == {B <= 1: [(-B, B, -1)], B > 1: [(-B, 1, -1), (1, B, 1)]}


@pytest.mark.parametrize("formula", [T**5 - T - 1, sp.cos(T) - T])
def test_a_root_with_no_short_form_is_refused(formula):
    with pytest.raises(UnsupportedError, match=r"no short exact form|no known closed form"):
        sign_chart(formula, T, sp.Integer(-3), sp.Integer(4), Facts())
