"""Every algebra of the fold agrees with mpmath on random formulas, and every stated fact is true."""

import random
from contextlib import suppress
from itertools import pairwise

import mpmath as mp
import numpy as np
import pytest
import sympy as sp
from flint import fmpq

from symbound.checking.falsifying.calculator import Calculator, Undecided, Undefined
from symbound.checking.grading.term_conversion import of_node
from symbound.checking.grading.term_values import Point, Unsure, at_enough_precision
from symbound.language.parser import parse_formula
from symbound.language.to_sympy import Reader
from symbound.model.spans import Span, span_of
from symbound.numerics import arb_intervals
from symbound.numerics.balls import ball
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import Facts
from symbound.numerics.floats import Approximation
from symbound.numerics.fold import NoValue
from symbound.numerics.functions import FUNCTIONS, Primitive
from symbound.numerics.interval_evaluation import Evaluation
from symbound.numerics.intervals import Bounds
from tests.seeding import seeds

X = sp.Symbol("x", real=True)
TRUTHS = {name: getattr(mp, name, None) for name in FUNCTIONS} | {
    "abs": abs,
    "log2": lambda t: mp.log(t, 2),
    "relu": lambda t: max(t, 0),
    "sign": lambda t: 1 if t >= 0 else -1,
    "softplus": lambda t: mp.log1p(mp.exp(t)),
}
OPERATORS = {
    "({} + {})": mp.fadd,
    "({} - {})": mp.fsub,
    "({}*{})": mp.fmul,
    "({}/{})": mp.fdiv,
    "max({}, {})": max,
    "min({}, {})": min,
}
PRIMITIVES = [each for each in FUNCTIONS.values() if isinstance(each, Primitive)]


def real(value):
    if isinstance(value, mp.mpc) or not abs(value) < 1e6:
        raise ArithmeticError
    return value


def formula(draw, depth):
    """Its text, and its value as a function of x."""
    if depth == 0:
        number = draw.choice((3, 7, 13, 19))
        return (
            ("x", lambda x: x) if draw.random() < 0.7 else (f"({number}/11)", lambda _: mp.mpf(number) / 11)
        )
    text, inner = formula(draw, depth - 1)
    if draw.random() < 0.6:
        name = draw.choice(sorted(FUNCTIONS))
        return f"{name}({text})", lambda x: real(TRUTHS[name](inner(x)))
    (other, right), template = formula(draw, draw.randrange(depth)), draw.choice(sorted(OPERATORS))
    return template.format(text, other), lambda x: real(OPERATORS[template](inner(x), right(x)))


def defined_case(draw):
    """A formula and a point near which it is defined and does not jump."""
    while True:
        (text, truth), at = formula(draw, draw.randint(1, 3)), sp.Rational(draw.randint(-300, 300), 101)
        with suppress(ArithmeticError):
            near = [truth(mp.mpf(at.p) / at.q + step) for step in (0, -1e-9, 1e-9)]
            if max(near) - min(near) < 1e-5:
                return text, at, float(near[0])


@pytest.mark.parametrize("seed", seeds(60))
def test_each_algebra_has_the_value(seed):
    text, at, truth = defined_case(random.Random(seed))
    node, close, slack = (
        parse_formula(text),
        pytest.approx(truth, rel=1e-7, abs=1e-9),
        1e-9 * (1 + abs(truth)),
    )
    tree, low, high = Reader({"x": X}).scalar(node), at - sp.Rational(1, 50), at + sp.Rational(1, 70)

    assert float(Approximation({X: np.float64(at)})(tree)) == close, text
    assert float(ball(tree.subs(X, at), 128)) == close, text
    bounds = Evaluation({X: Bounds(np.float64(low), np.float64(high))})(tree)
    assert bounds.low - slack <= truth <= bounds.high + slack, text
    span = span_of(tree, {X: Span(low, high)}, Facts())
    assert span.low - slack <= truth <= span.high + slack, text
    with suppress(arb_intervals.NoBoundError):
        wide = arb_intervals.Values(X, arb_intervals.Span.between(ball(low), ball(high)))(tree)
        assert wide.low - slack <= truth <= wide.high + slack, text
    with suppress(Undecided):  # two equal numbers, as in max(x, log(exp(x)))
        assert float(Calculator({"x": at})(node)) == close, text
    with suppress(Unsure):
        point = Point({"x": fmpq(at.p, at.q)})
        assert float(at_enough_precision(lambda value: value(of_node(node)), point, Deadline())) == close, (
            text
        )


@pytest.mark.parametrize(
    "text", ["log(0)", "log2(-1)", "sqrt(-1)", "asin(2)", "atanh(1)", "acosh(0)", "cot(0)"]
)
def test_the_exact_algebras_know_each_domain(text):
    with pytest.raises(Undefined):
        Calculator({})(parse_formula(text))
    with pytest.raises(NoValue):
        at_enough_precision(lambda value: value(of_node(parse_formula(text))), Point({}), Deadline())


@pytest.mark.parametrize("function", PRIMITIVES, ids=lambda each: each.name)
def test_the_facts_of_a_function_are_true(function):
    truth, (low, high) = TRUTHS[function.name], function.domain
    grid = [mp.mpf(k) / 17 for k in range(-90, 91) if k]
    inside = [t for t in grid if low < float(t) < high]
    assert all(isinstance(truth(t), mp.mpc) for t in grid if not low <= float(t) <= high)
    assert all(function.values[0] <= float(truth(t)) <= function.values[1] for t in inside)
    if function.is_even:
        assert all(truth(t) == truth(-t) for t in inside)
        inside = [t for t in inside if t > 0]
    rises = [function.direction * (truth(b) - truth(a)) for a, b in pairwise(inside)]
    assert not function.direction or (min(rises) == 0 if function.has_steps else min(rises) > 0)
    for t in inside[::9]:
        value = sp.Float(truth(t))
        assert not function.inverse or float(function.inverse(value)) == pytest.approx(float(t))
        assert not function.in_exponentials or float(function.in_exponentials(sp.Float(t))) == pytest.approx(
            value
        )
        assert not function.is_periodic or truth(t + 2 * mp.pi) == pytest.approx(truth(t))
