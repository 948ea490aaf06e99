"""Comparisons of suprema over numbers, which may be infinite. Each answer was worked out by hand."""

import pytest
import sympy as sp
from sympy.core.symbol import Str

from symbound.kernel import terms as t
from symbound.kernel.problems.quantified import Comparer, Infinity
from symbound.kernel.real_arithmetic import Arithmetic
from symbound.kernel.real_functions import sigmoid

w, v, a = sp.symbols("w v a", real=True)
c = sp.Symbol("c", nonnegative=True)
OO, S = Infinity(sp.S.One), sp.S


def sup(body, *ranges, over=(w,)):
    conditions = (t.holds(S(left), mark, S(right)) for left, mark, right in ranges)
    return t.Sup.of(sp.expand(body), t.All(*conditions), *over)


def is_at_most(small, large, *facts):
    try:
        return Comparer(facts, Arithmetic()).is_at_most(S(small), S(large))
    except t.Unreadable:
        return False


VALUES = [
    (sup(w, (w, "<", 2)), 2),
    (sup(w - w**2), S(1) / 4),
    (sup(w * v, (w**2 + v**2, "≤", 1), over=(w, v)), S(1) / 2),
    (sup(w * v + w, (1, "≤", w), (w, "≤", 2), (0, "≤", v), (v, "≤", 3), over=(w, v)), 8),
    (sup(-abs(w - 1) - abs(w + 2)), -3),
    (sup(sp.sqrt(w) - w, (w, "≥", 0)), S(1) / 4),
    (sup(sp.exp(w) - sp.exp(2 * w)), S(1) / 4),
    (sup(sp.exp(w / 2), (w, "≤", 0)), 1),
    (sup(-sp.exp(-3 * w), (-2 * w, "≥", 0)), -1),
    (sup(-sp.exp(w)), 0),
    (sup(sp.tanh(w), (w, "≤", 0)), 0),
    (sup(sp.tanh(-2 * w) + 3 * sp.tanh(w)), 2),
    (sup(sigmoid(w), (w, "<", 0)), S(1) / 2),
    (sup(sigmoid(-w) - sigmoid(w), (w, "≥", 0)), 0),
    (sup(3 * sp.sin(2 * w) + 4 * sp.cos(2 * w)), 5),
    (sup(sp.sin(w) + sp.cos(2 * w)), S(9) / 8),
    (sup(sp.exp(2 * w) - sp.exp(w), (3 * w, "≤", 3 * sp.log(2)), (w, "≥", 0)), 2),
    (sup(sp.exp(-2 * w), (w, "≥", -sp.log(3))), 9),
    (sup(sp.exp(w) * v - sp.exp(2 * w), (v, "≤", 2), (v, "≥", 0), over=(w, v)), 1),
    (sup(sp.tanh(w), (w, "≤", sp.log(2))), S(3) / 5),
    (sup(sigmoid(w), (w, "≤", sp.log(3))), S(3) / 4),
    (sup(abs(w - 1) + w, (w, "≥", -3), (w, "≤", 2)), 3),
    (sup(t.If.of(t.holds(w, ">", S(1)), 3 - w, w)), 2),
    (sup(-1 / w - w, (w, ">", 0)), -2),
    (t.Top.of(sup(w, (w, "≤", 1)), S(3)) + 2 * sup(-(w**2)), 3),
]


@pytest.mark.parametrize(("supremum", "value"), VALUES, ids=range(len(VALUES)))
def test_a_supremum_is_its_value_and_no_other(supremum, value):
    assert is_at_most(supremum, value) and is_at_most(value, supremum)
    near = S(1) / 1000
    assert not is_at_most(supremum, value - near) and not is_at_most(value + near, supremum)
    comparer = Comparer((), Arithmetic())
    assert comparer.is_less(supremum, value + near) and not comparer.is_less(supremum, S(value))


@pytest.mark.parametrize(
    ("small", "large", "holds"),
    [
        (OO, sup(w), True),
        (sup(w), OO, True),
        (OO, sup(w, (w, "≤", 9)), False),
        (sup(w), 10**9, False),
        (c * sup(w), 0, False),
        (1, c * sup(w), False),  # 0·∞ is 0
        (0, c * sup(w), True),
        (t.If.of(t.holds(a, "=", S(0)), S(0), OO), t.If.of(t.holds(a, ">", S(0)), OO, S(0)), False),
        (t.If.of(t.holds(a, ">", S(0)), OO, S(0)), t.If.of(t.holds(a, "=", S(0)), S(0), OO), True),
        (sup(w) - Infinity(S(2)), 0, False),
        (a * sup(w, (w, "≤", 1)), abs(a) - 1, False),
        (t.Top.of(sup(w, (w, "<", 0), (w, ">", 1)), S(5)), 3, False),  # an empty range proves nothing
        (OO, OO, True),
        (OO, 3, False),
        (3, t.Top.of(OO, a), True),
        (3, a + OO, True),
        (3, 2 * OO, True),
        (3, c * OO, False),
        (c, c * OO, True),
        (3, t.If.of(t.holds(a, ">", S(0)), S(3), OO), True),
        (4, t.If.of(t.holds(a, ">", S(0)), S(3), OO), False),
        (4, t.If.of(t.holds(a, ">", S(0)), OO, S(3)), False),
        (0, -sup(w), False),
        (0, sup(w) * sup(-1 - w**2), False),
        (t.If.of(t.holds(sup(w), ">", S(0)), S(1), S(0)), 0, False),
        (1, sup(t.Opaque(Str("g"), w)), False),
        (1, sup(sp.floor(w), (w, "<", 1)), False),
        (1, sup(sp.sin(w) * sp.exp(w) - 9, (w, "≤", 0)), False),
        (2, sup(sp.exp(w), (w**2, "≤", S(1) / 4)), False),
        (1, sup(sp.sin(w), (0, "≤", w), (w, "≤", 1)), False),
        (2, sup(sp.sin(w) + sp.sin(w + sp.pi * w**2)), False),
        (1, sup(sp.exp(w) - w**2 * sp.exp(w) - 5), False),
    ],
)
def test_infinite_and_unreadable_suprema(small, large, holds):
    assert is_at_most(small, large) == holds


def test_infinity_is_not_less_than_itself():
    assert not Comparer((), Arithmetic()).is_less(sup(w), OO)


def test_the_facts_about_the_constants_count():
    supremum = sup(w, (0, "≤", w), (w, "≤", a))
    assert not is_at_most(supremum, a) and is_at_most(supremum, a, t.holds(a, "≥", S(0)))


@pytest.mark.parametrize("limit", [(w, "≠", 0), (t.Top.of(w, S(1)), "≤", 2), (w**2, "≤", 1)], ids=range(3))
def test_a_new_variable_needs_a_range_with_plain_ends(limit):
    with pytest.raises(t.Unreadable):
        Comparer((), Arithmetic()).is_at_most(sup(sp.exp(w), limit), S(9))


def test_facts_that_are_not_linear_serve_a_linear_claim():
    assert is_at_most(sup(w, (w, "≤", a)), 2, t.holds(a**2, "≤", S(4)))
    assert not is_at_most(sup(w, (w, "≤", a)), 1, t.holds(a**2, "≤", S(4)))


def test_what_may_be_infinite_is_not_less_than_infinity():
    comparer = Comparer((), Arithmetic())
    assert comparer.is_less(S(5), OO) and not comparer.is_less(t.Mean(sup(w * t.Sign())), OO)


@pytest.mark.parametrize("body", [sp.exp(w) + sp.exp(99 * w), sp.exp(w) + w, sp.exp(a * w), sp.exp(a) * w])
def test_what_is_not_algebraic_is_refused(body):
    with pytest.raises(t.Unreadable):
        Comparer((), Arithmetic()).is_at_most(sup(body), S(0))
