"""Where a formula is defined and which signs it has, also if it holds a power too large for sympy."""

import pytest
import sympy as sp

from symbound.bounds.inequality import Inequality, SignOracle
from symbound.bounds.notation_values import is_arithmetic, put_values, sign_of, small_value, unevaluated
from symbound.derivation import notation as nt
from symbound.errors import UndecidedError
from symbound.numerics.facts import Facts
from tests.bounds.typed import A, T, U, form

HUGE = "(2*a)^1000000"
TIE = "3^1000000 - 9^500000"


@pytest.mark.parametrize(
    ("exponent", "marks"),
    [
        *((whole, "") for whole in ("0", "1", "2")),
        ("-1", "≠"),
        ("1/2", "≥"),
        ("3/2", "≥"),
        ("-1/2", ">"),
        ("a", ">"),
    ],
)
def test_what_a_power_needs_of_its_base(exponent, marks):
    needs = Inequality(form(f"u^({exponent})"), "≥").domain({})
    assert "".join(each.mark for each in needs if each.left == U) == marks


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        (HUGE, {1}),
        (f"exp(u*{HUGE})", {1}),
        (f"u^3*{HUGE}", {-1, 0, 1}),
        (f"sqrt(u*{HUGE})", {0, 1}),
        (f"sqrt(u) + {HUGE}", {1}),
        (f"-sqrt(u) - {HUGE}", {-1}),
        (f"sqrt(u) + sqrt(v)*{HUGE}", {0, 1}),
        (f"-sqrt(u) - sqrt(v)*{HUGE}", {-1, 0}),
        (f"b - {HUGE}", {-1, 0, 1}),
    ],
)
def test_signs_follow_from_the_parts(text, signs):
    assert SignOracle(T, Facts())(form(text)) == signs


@pytest.mark.parametrize(
    ("granted", "asked", "signs"),
    [
        ("u - 1", "u", {1}),
        ("log(a)", "2*a - 1", {1}),
        ("u - t", "u - t", {1}),
        ("u - t", "u", {-1, 0, 1}),  # it holds only for some t, so u may be such that there is none
    ],
)
def test_what_follows_from_a_positive_formula(granted, asked, signs):
    oracle = SignOracle(T, Facts())
    oracle.grant(Inequality(form(granted), ">"))
    assert oracle(form(asked)) == signs


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("3^1000000 - 2^1000000", 1),
        ("2^1000000 - 3^1000000", -1),
        ("2^1000000/3^1000000", 1),
        ("-2^1000000/3^1000000", -1),
        ("log(4) - 2*log(2)", 0),
        ("log(1 - 2)", None),
        (TIE, None),
    ],
)
def test_the_sign_of_a_constant(text, sign):
    assert sign_of(form(text)) == sign


def test_a_tie_that_cannot_be_seen_is_not_decided():
    assert SignOracle(T, Facts())(form(TIE)) == {-1, 0, 1}
    with pytest.raises(UndecidedError):
        Inequality(form(TIE), "≥").is_true()


def test_putting_in_values_works_nothing_out():
    assert put_values(A**3, {A: sp.Integer(2)}).args == (2, 3)
    assert put_values(sp.Tuple(A, U), {A: sp.Integer(2)}) == (2, U)


def test_a_division_by_zero_is_not_carried_out():
    assert unevaluated(nt.Power(0, -1)).args == (0, -1)
    assert unevaluated(nt.Power(-1, 0)) == 1


def test_a_square_can_be_too_large():
    assert small_value(nt.Power(10**3000 + 1, 2)) is None
    assert small_value(nt.Power(10**3000 + 1, -1)) == sp.Rational(1, 10**3000 + 1)


def test_the_logarithm_of_a_long_square_is_expanded():
    assert small_value(form("log(3*(a + 1000000007)^2)")) == sp.log(3) + 2 * sp.log(A + 1000000007)
    assert small_value(form("log(100000000000000003*a)")) == sp.log(100000000000000003 * A)


def test_the_value_of_cases():
    value = unevaluated(nt.Cases(form("2*u"), nt.Chain(U, "≥", 1), form("u - 5")))
    assert [value.subs(U, k) for k in (0, 1, 3)] == [-5, 2, 6]


def test_a_name_for_a_quantity_is_not_arithmetic():
    assert is_arithmetic(form("erf(u) + 1"))
    assert not is_arithmetic(nt.Terms(nt.Call(nt.Mark("kl"), U), 1))
