"""True values by routes that share no code with symbound."""

import itertools
import math
import random
from collections import Counter
from fractions import Fraction

import mpmath as mp
import numpy as np
import sympy as sp

from tests.seeding import seeds as seeds

CONVENTIONS = ("standard", "absolute", "bartlett-mendelson")
FUNCTIONS = {
    **{name: getattr(np, name) for name in ("tanh", "sin", "cos", "exp", "log", "sqrt", "abs", "floor")},
    "atan": np.arctan,
    "max": np.maximum,
    "min": np.minimum,
    "relu": lambda t: np.maximum(t, 0),
    "sigmoid": lambda t: 1 / (1 + np.exp(-t)),
    "indicator": lambda t: 1.0 * t,
}


def function(text):
    """The formula as Python reads it, on arrays."""
    code = compile(text.replace("^", "**"), "formula", "eval")
    return lambda **values: eval(code, dict(FUNCTIONS), values)  # noqa: S307


def all_signs(size):
    return np.array(list(itertools.product((1, -1), repeat=size)))


def random_signs(size, seed):
    return random.Random(seed).choices((1, -1), k=size)


def maxima(predict, box, signs):
    """For each row of signs, the largest mean of σ_i·predict(w)_i: a grid, refined around its best peaks."""
    low, high = np.array(box, dtype=float).T
    count = 20001 if len(box) == 1 else 201

    def mesh(axes):
        return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(box))

    def at(points):
        return predict(*(column[:, None] for column in points.T))

    grid, offsets = mesh(np.linspace(low, high, count).T), mesh([np.linspace(-1, 1, 21)] * len(box))
    table, found = at(grid), []
    for sigma in np.array(signs):
        values = (table @ sigma).reshape((count,) * len(box))
        padded, is_peak = np.pad(values, 1, constant_values=-np.inf), True
        for shift in itertools.product(range(3), repeat=len(box)):
            is_peak &= values >= padded[tuple(slice(k, k + count) for k in shift)]
        best = values.max()
        for start in np.argsort(np.where(is_peak, values, -np.inf).ravel())[-3:]:
            point, reach = grid[start], 2 * (high - low) / count
            for _ in range(26):
                near = np.clip(point + offsets * reach, low, high)
                heights = at(near) @ sigma
                point, reach, best = near[heights.argmax()], reach / 3, max(best, heights.max())
        found.append(best / len(sigma))
    return np.array(found)


def by_convention(plain, negated, convention):
    if convention == "standard":
        return plain
    return np.maximum(plain, negated) * (2 if convention == "bartlett-mendelson" else 1)


def complexity(suprema, convention="standard"):
    """From the suprema in the order of `all_signs`, which reversing negates."""
    return by_convention(suprema, suprema[::-1], convention).mean()


def mean_absolute(wholes):
    """E|Σ σ_i a_i|, by the distribution of the sum."""
    ways = {0: 1}
    for size, count in Counter(map(abs, wholes)).items():
        steps, new = [(size * (count - 2 * k), math.comb(count, k)) for k in range(count + 1)], Counter()
        for total, number in ways.items():
            for step, weight in steps:
                new[total + step] += number * weight
        ways = new
    return Fraction(sum(abs(total) * number for total, number in ways.items()), 2 ** len(wholes))


def lemmas(result):
    return {step.lemma.name for step in result.derivation}


def words(result):
    return " ".join(str(result.derivation).split())


def assert_holds(result, truth, slack=0.0):
    """`slack` is the oracle's own error."""
    truth = sp.Float(truth, 50) if isinstance(truth, mp.mpf) else sp.Rational(truth)
    slack = sp.Rational(slack)
    assert result.kind != "estimate"
    assert result.lower - slack <= truth <= result.upper + slack, (
        sp.N(result.lower, 18),
        sp.N(truth, 18),
        sp.N(result.upper, 18),
    )


def assert_narrow(result, tol=1e-6, atol=1e-12):
    assert float(result.upper - result.lower) <= max(tol * abs(float(result.value)), atol)
