"""The interval kernels under the solver never exclude a true value, as mpmath computes it."""

import random
from contextlib import suppress

import mpmath as mp
import pytest
import sympy as sp
from flint import ctx

from symbound.numerics.arb_intervals import BITS, NoBoundError, Slopes, Span, Values
from symbound.numerics.asymptotic_intervals import Tail
from tests.seeding import SEED, scaled

X = sp.Symbol("x", real=True)


def formula(rng, depth):
    """A sympy tree and, built beside it, the function that it stands for."""
    if depth == 0:
        k = rng.choice((-3, -1, 1, 2, 7))
        return (X, lambda x: x) if rng.random() < 0.65 else (sp.Integer(k), lambda x: mp.mpf(k))
    (a, f), (b, g) = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    p, q = rng.choice([(-1, 1), (2, 1), (3, 1), (-2, 1), (1, 2), (-1, 2)])
    head, parts, function = rng.choice(
        [
            (sp.Add, (a, b), lambda x: f(x) + g(x)),
            (sp.Mul, (a, b), lambda x: f(x) * g(x)),
            (sp.Pow, (a, sp.Rational(p, q)), lambda x: f(x) ** (mp.mpf(p) / q)),
            (sp.log, (a,), lambda x: mp.log(f(x))),
            (sp.exp, (a,), lambda x: mp.exp(tame(f(x)))),
            (sp.sin, (a,), lambda x: mp.sin(tame(f(x)))),
            (sp.atan, (a,), lambda x: mp.atan(f(x))),
            (sp.Abs, (a,), lambda x: abs(f(x))),
        ]
    )
    return head(*parts, evaluate=False), function


def tame(value):
    if abs(value) > 10**20:
        raise OverflowError
    return value


def contains(span, value, slack=1e-60):
    def end(point):
        if not point.is_finite():
            return mp.inf if point > 0 else -mp.inf
        return mp.ldexp(*map(int, point.man_exp()))

    room = slack * (1 + abs(value))
    return end(span.low) - room <= value <= end(span.high) + room


@pytest.mark.slow
def test_values_slopes_and_tails_hold_the_truth():
    rng, checks = random.Random(SEED), 0
    with ctx.workprec(BITS), mp.workdps(120):
        for _ in range(scaled(500)):
            tree, f = formula(rng, rng.randint(1, 4))
            start = rng.choice((16, 100, 10**4))
            with suppress(NoBoundError, OverflowError):
                tail = Tail(X, start)
                span = tail.values(tail(tree))
                for x in (start, start + 1, 3 * start, start**2, start**4):
                    assert contains(span, f(mp.mpf(x))), (tree, x)
                    checks += 1
            low = rng.randint(-4, 6)
            over, x = Span.between(low, low + 2), low + 2 * mp.mpf(rng.random())
            with suppress(NoBoundError, OverflowError):
                assert contains(Values(X, over)(tree), f(x)), (tree, x)
                assert contains(Slopes(X, over)(tree)[1], mp.diff(f, x), 1e-20), (tree, x)
                checks += 1
    assert checks > 2.5 * scaled(500) - 50
