"""Interval arithmetic contains mpmath's values."""

import operator
import random

import mpmath as mp
import numpy as np
import pytest
import sympy as sp

from symbound.numerics import intervals as iv
from symbound.numerics.balls import nearest_float
from symbound.numerics.interval_evaluation import Evaluation
from tests.numerics.reference import seeds

a, b = sp.symbols("a b", real=True)
EXTREMES = [0.0, 5e-324, 1e-308, 1e-160, 1e-17, 1.0, np.pi / 2, np.pi, 710.0, 2.0**53, 1e22, 1e155, 1.7e308]


def tame(function):
    """mpmath would need as many digits as the argument has."""
    return lambda t: (
        function(t) if abs(t) < (1e309 if function in (mp.sin, mp.cos, mp.tan) else 1e6) else mp.nan
    )


UNARY = [
    *((getattr(sp, f), tame(getattr(mp, f))) for f in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")),
    *((getattr(sp, f), getattr(mp, f)) for f in ("log", "sqrt", "atan", "floor")),
    (sp.Abs, abs),
    *((lambda t, k=k: t**k,) * 2 for k in (2, 3, -1, -2, 7)),
    (lambda t: t ** sp.Rational(1, 3), mp.cbrt),
    (lambda t: t + sp.Rational(1, 10), lambda t: t + mp.mpf(1) / 10),
    (lambda t: sp.pi * t, lambda t: mp.pi * t),
]
BINARY = [
    *((f, f) for f in (operator.add, operator.sub, operator.mul, operator.truediv)),
    (lambda s, t: sp.Max(s, t, evaluate=False), max),
    (lambda s, t: sp.Min(s, t, evaluate=False), min),
    (operator.pow, lambda s, t: s**t if abs(t) < 1e4 else mp.nan),
    (lambda s, t: sp.Piecewise((s, a >= b), (t, True)), None),
]


def real(value):
    if isinstance(value, mp.mpc) or not mp.isfinite(value):
        raise ZeroDivisionError
    return value


def random_intervals(draw, count):
    def number():
        size = draw.choice([draw.choice(EXTREMES), draw.uniform(0, 8), 10 ** draw.uniform(-20, 20)])
        return draw.choice((1, 1, -1)) * float(size)

    starts = [number() for _ in range(count)]
    ends = [sorted((t, draw.choice([t, t + 1e-9, t + draw.random(), number()]))) for t in starts]
    return iv.Bounds(*np.array(ends).T)


def check(expression, truth, draw, count):
    first, second = random_intervals(draw, count), random_intervals(draw, count)
    found, checked = Evaluation({a: first, b: second})(expression), 0
    low, high = (np.broadcast_to(end, count) for end in (found.low, found.high))
    with mp.workprec(4000):  # 2200 bits add any two floats exactly, and the rest absorb a cancellation
        for k in range(count):
            for _ in range(3):
                point = [
                    draw.choice([s, t, min(max(0.0, s), t), s / 2 + t / 2 if abs(s) > 1e-300 else s])
                    for s, t in ((first.low[k], first.high[k]), (second.low[k], second.high[k]))
                ]
                try:
                    value = real(truth(*map(mp.mpf, point)))
                except ZeroDivisionError:
                    continue
                value = mp.fadd(value, 0, prec=2200)  # without the noise in mpmath's own last bits
                assert mp.mpf(low[k]) <= value <= mp.mpf(high[k]), (expression, point)
                checked += 1
    return checked


def random_expression(draw, depth):
    if depth == 0:
        return draw.choice([(a, lambda s, t: s), (b, lambda s, t: t)])
    left, f = random_expression(draw, depth - 1)
    if draw.random() < 0.5:
        build, apply = draw.choice(UNARY)
        return build(left), lambda s, t: real(apply(f(s, t)))
    (right, g), (build, apply) = random_expression(draw, draw.randrange(depth)), draw.choice(BINARY)
    if apply is None:
        return build(left, right), lambda s, t: f(s, t) if s >= t else g(s, t)
    if left == right:  # sympy would cancel them exactly, which mpmath cannot
        return left, f
    return build(left, right), lambda s, t: real(apply(f(s, t), g(s, t)))


@pytest.mark.parametrize(("build", "apply"), UNARY)
def test_each_function(build, apply):
    for seed in seeds(1):
        assert check(build(a), lambda s, t: apply(s), random.Random(seed), 80) > 50


@pytest.mark.parametrize(("build", "apply"), BINARY[:-1])
def test_each_operation(build, apply):
    for seed in seeds(1):
        assert check(build(a, b), apply, random.Random(seed + 1), 200) > 100


@pytest.mark.slow
def test_random_expressions():
    draws = [random.Random(seed) for seed in seeds(80)]
    assert sum(check(*random_expression(draw, 3), draw, 10) for draw in draws) > 10 * len(draws)


@pytest.mark.parametrize("seed", seeds(1))
def test_sums_and_products_that_cancel(seed):
    draw = np.random.default_rng(seed)
    half = draw.normal(size=(5, 20)) * 10.0 ** draw.integers(-12, 12, size=(5, 20))
    rows = np.hstack([half, draw.normal(size=(5, 1)), -half])
    total = iv.total(iv.exactly(rows))
    product = iv.matrix_product(iv.exactly(rows), iv.exactly(np.full((41, 1), 0.1)))
    for k, row in enumerate(rows):
        assert total.low[k] <= row[20] <= total.high[k]
        exact = sp.Rational(row[20]) * sp.Rational(0.1)
        assert sp.Rational(product.low[k, 0]) <= exact <= sp.Rational(product.high[k, 0])


@pytest.mark.parametrize("name", ["erf", "erfc", "asin", "acos", "asinh", "acosh", "atanh"])
def test_each_special_function(name):
    draw, checked = random.Random(seeds(1)[0]), 0
    starts = np.array(
        [draw.choice((1, -1)) * draw.choice((1e-9, 1, 1, 3, 28)) * draw.random() for _ in range(150)]
    )
    ends = starts + [draw.choice((0, 0, 1e-9, 0.5)) for _ in starts]
    found = Evaluation({a: iv.Bounds(starts, ends)})(getattr(sp, name)(a))
    with mp.workprec(120):
        for low, high, *points in zip(found.low, found.high, starts, ends):
            for value in map(getattr(mp, name), points):
                if isinstance(value, mp.mpf):
                    checked += 1
                    assert low <= value <= high, points
                    assert points[0] != points[1] or high - low < 1e-11 * abs(value) + 1e-290
    assert checked > 30


@pytest.mark.parametrize("branch", [0, -1])
def test_both_real_branches_of_lambert(branch):
    found = nearest_float(sp.LambertW(sp.Rational(-1, 4), branch))
    assert found == pytest.approx(float(mp.lambertw(-0.25, branch)))
