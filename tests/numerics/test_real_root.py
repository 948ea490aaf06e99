"""Roots of polynomials whose coefficients hold symbols, against mpmath's root finder."""

import math
import random

import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb, ctx, fmpq, fmpz_poly

from symbound.checking.verifying.evaluation.polynomial_roots import real_root
from symbound.derivation.saved_formulas import from_tree, to_tree
from symbound.numerics.balls import ball
from symbound.numerics.polynomials import isolated_roots
from symbound.numerics.real_root import RealRoot

B, x = sp.Symbol("B", positive=True), sp.Symbol("x")
LATE = RealRoot(1, 1 - B, 0, 1)  # sqrt(B - 1), which needs B > 1


def test_rational_coefficients_give_the_exact_number():
    assert LATE.is_real
    assert LATE.subs(B, 5) == 2
    assert LATE.subs(B, 3) == sp.sqrt(2)
    assert RealRoot(0, -B, -1, 0, 0, 0, 1).subs(B, 1) == sp.CRootOf(x**5 - x - 1, 0)
    assert RealRoot(1, 0, 0, -B, 1).subs(B, 2) == 2  # the double root 0 counts once
    assert RealRoot(0, -1, 2, B - 1).subs(B, 1) == sp.Rational(1, 2)
    assert LATE.subs(B, 3.25) == 1.5


@pytest.mark.parametrize("at", [sp.Rational(1, 2), 0.5, sp.log(2)])
def test_a_case_that_does_not_apply_may_hold_a_root_that_does_not_exist(at):
    cases = sp.Piecewise((7, B <= 1), (sp.Max(LATE, 1), B <= LATE + 5), (LATE, True))
    assert cases.subs(B, at) == cases.xreplace({B: sp.sympify(at)}) == 7
    assert not ball(LATE.subs(B, at)).is_finite()
    with pytest.raises(TypeError):
        float(LATE.subs(B, at))


def test_lambdify_takes_numbers_and_arrays():
    cases = sp.Piecewise((7, B <= 1), (LATE, True))
    assert sp.lambdify(B, cases)(np.array([0.5, 5, 10])).tolist() == [7, 2, 3]
    assert sp.lambdify(B, cases, "math")(5) == 2
    assert math.isnan(sp.lambdify(B, LATE)(0.5))


@pytest.mark.parametrize("seed", range(6))
def test_every_evaluator_agrees_with_mpmath(seed):
    draw = random.Random(seed)
    coefficients = [draw.randint(-9, 9) + draw.randint(1, 3) * sp.exp(B) for _ in range(6)]
    values = [each.subs(B, sp.Rational(1, 3)) for each in coefficients]
    with mpmath.workdps(50), ctx.workprec(200):
        roots = mpmath.polyroots([mpmath.mpf(each.evalf(50)) for each in values[::-1]], extraprec=200)
        reals = sorted(root for root in roots if root.imag == 0)
        for rank, truth in enumerate(reals):
            root = RealRoot(rank, *values)
            assert abs(root.evalf(40) - truth) < 1e-37
            assert abs(ball(root) - arb(str(truth))) < 1e-40
            assert abs(real_root(rank, *map(ball, values)).mid() - arb(str(truth))) < 1e-40
            assert sp.lambdify(B, RealRoot(rank, *coefficients))(1 / 3) == pytest.approx(float(truth))
        assert not ball(RealRoot(len(reals), *values)).is_finite()
        assert not real_root(len(reals), *map(ball, values)).is_finite()


def test_a_double_root_has_a_value_but_no_certificate():
    double = RealRoot(0, sp.exp(2), -2 * sp.E, 1)
    assert float(double) == pytest.approx(math.e, rel=1e-15)
    assert not ball(double).is_finite()


def test_the_slope_is_that_of_the_implicit_function():
    assert LATE.diff(B).subs(B, 5) == sp.Rational(1, 4)


def test_it_is_saved_and_read_back():
    assert from_tree(to_tree(LATE + 1)) == LATE + 1


def test_isolated_roots_are_distinct_and_in_order():
    z = fmpz_poly([0, 1])
    roots = isolated_roots((z - 3) ** 2 * (z**2 - 2) * (z**2 + 1) * z**3)
    assert list(map(float, roots)) == pytest.approx([-(2**0.5), 0, 2**0.5, 3])
    assert isolated_roots(fmpz_poly([5])) == []


def test_the_ball_of_a_numbered_root_is_narrow():
    root = sp.CRootOf(x**5 - 4 * x + 1, 1)
    assert ball(root, 2000).rel_accuracy_bits() > 1900
    assert (
        float(ball(root))
        == pytest.approx(float(root))
        == float(real_root(1, *map(fmpq, (1, -4, 0, 0, 0, 1))))
    )
    assert not ball(sp.CRootOf(x**5 - 4 * x + 1, 3)).is_finite()
