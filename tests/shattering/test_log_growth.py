"""The logarithm of a growth bound that is too large to work out, against Python's integers."""

import math

import pytest
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.errors import TooLargeError
from symbound.model.setting import SIZE
from symbound.shattering.log_growth import log_at, relaxed_log

n, d = SIZE, sp.Symbol("d", positive=True)


@pytest.mark.parametrize(
    "formula",
    [
        3 * n**2000 + 5,
        n**50 + 7 * n**49 - n + 1,
        n**50 + n,
        n**2000 - 1,
        (n**200 + n + 1) ** 2,
        2 * n * (n**200 + 3 * n**199 + 1) + n,
    ],
    ids=str,
)
def test_the_relaxed_logarithm_is_above_and_closes_in(formula):
    for size in (2, 3, 1000):
        truth = math.log(int(formula.xreplace({n: sp.Integer(size)})))
        assert -1e-9 <= float(nt.plain(relaxed_log(formula, sp.Integer(size)))) - truth <= 10 / size


@pytest.mark.parametrize(
    "formula",
    [n**50 + 1, d * n**2000 + 1, n**2000 + sp.sqrt(n), 1 - n**2000, (n**200 + 1) ** 2, (n**200 + n + 1) / n],
    ids=str,
)
def test_other_formulas_are_left_alone(formula):
    assert relaxed_log(formula, n) is None


def test_the_limit_on_a_sum_inside_another_formula(monkeypatch):
    formula = sp.sqrt(n**7 + n + 1)
    monkeypatch.setattr(limits, "GROWTH_DEGREE", 7)
    assert relaxed_log(formula, n) is None
    monkeypatch.setattr(limits, "GROWTH_DEGREE", 6)
    with pytest.raises(TooLargeError):
        relaxed_log(formula, n)


@pytest.mark.parametrize(
    ("formula", "size", "value"),
    [(sp.exp(2 * n), 5, 10), (2**n + d, 5, sp.log(32 + d)), (n**2 + d, 10**6, sp.log(10**12 + d))],
)
def test_an_exact_logarithm(formula, size, value):
    assert log_at(formula, sp.Integer(size)) == (value, True)


@pytest.mark.parametrize("power", [1, 3])
def test_a_huge_count_is_rounded_up(power):
    value, is_exact = log_at((2**n + 1) ** power, sp.Integer(10**12))
    assert not is_exact and 0 < (value - power * 10**12 * sp.log(2)).evalf(40) < 1e-6
