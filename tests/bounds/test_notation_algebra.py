"""The small steps of algebra on display notation keep the value, and write what one would by hand."""

import pytest
import sympy as sp

from symbound.bounds import notation_algebra as al
from symbound.derivation import notation as nt
from tests.bounds.typed import A, B, T, form


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("-a*log(a/b)*sqrt(b)", "a·log(b/a)·sqrt(b)"),
        ("-log(a)*log(b)", "log(1/a)·log(b)"),
        ("log(a)/2", "log(a)/2"),
        ("-a", "-a"),
    ],
)
def test_a_logarithm_absorbs_a_minus(given, written):
    assert str(al.Factors.of(form(given)).without_minus().form) == written


def test_numbers_go_before_letters_and_letters_before_the_rest():
    assert al.times(form("log(b)*a"), form("0.5")).args == (form("0.5"), A, form("log(b)"))


def test_negative_terms_go_last():
    assert al.total(map(form, ["-b", "a/2", "b", "-5"])).args[:2] == (form("a/2"), B)


@pytest.mark.parametrize(
    ("power", "exponent"), [("1", "0"), ("exp(a)", "a"), ("exp(1)", "1"), ("a", "log(a)")]
)
def test_logarithm_and_exponential_undo_each_other(power, exponent):
    assert al.logarithm(form(power)) == form(exponent)
    assert al.exponential(form(exponent)) == form(power)


@pytest.mark.parametrize(
    ("text", "coefficients"),
    [
        ("(t + a)^2", {0: A**2, 1: 2 * A, 2: 1}),
        ("(3*t)^2/(a*t^3)", {-1: 9 / A}),
        ("(4*t)^0.5 + b", {sp.S.Half: 2, 0: B}),
        ("(t + a)^3", None),
        ("1/(t + a)", None),
        ("t^a", None),
    ],
)
def test_a_sum_of_powers(text, coefficients):
    found = al.powers(form(text), T, T)
    assert (found and {degree: nt.plain(each) for degree, each in found.items()}) == coefficients


def test_algebra_uses_the_value_where_a_quantity_is_only_named():
    shown = form("t*t")
    assert al.as_notation(nt.Shown(shown, T**2), T) == shown
    assert al.as_notation(nt.Shown(nt.Call(nt.Mark("R"), T), T**2), T) == nt.Power(T, 2)
