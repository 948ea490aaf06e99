"""The quantities of the language, on numbers and on lists of vectors, straight from their definitions."""

import itertools
import math
import random
from functools import cache

import numpy as np
from scipy.optimize import nnls

TOLERANCE = 1e-10
FAR = 2.0**40  # stands for an infinite end of a range


class Undefined(Exception):
    """A formula has no value in this case."""


def compare(left, operator, right, tolerance=TOLERANCE):
    if left == right or abs(left - right) <= tolerance * (1 + min(abs(left), abs(right))):
        return operator in ("=", "<=", ">=")
    return operator == "!=" or operator[0] == ("<" if left < right else ">")


def whole(number):
    if not compare(number, "=", round(number)):
        raise Undefined(f"{number} is not a whole number")
    return round(number)


def floor(number):
    return math.floor(number + TOLERANCE)


def exp(number):
    if number < -600:
        raise OverflowError  # it would round to 0, which has no logarithm
    return math.exp(number)


def binomial(m, k):
    return math.prod((m - i) / (i + 1) for i in range(whole(k))) if k >= 0 else 0


def kl(q, p):
    """The divergence between coins that show heads with these probabilities."""
    if not all(compare(0, "<=", each) and compare(each, "<=", 1) for each in (q, p)):
        raise Undefined(f"kl({q}, {p})")
    pairs = [(a, b) for a, b in ((q, p), (1 - q, 1 - p)) if compare(a, ">", 0)]
    return sum(a * math.log(a / b) if b > 0 else math.inf for a, b in pairs)


FUNCTIONS = {
    **{name: getattr(math, name) for name in ("log", "log2", "erf", "erfc")},
    **{
        a + f + h: getattr(math, a + f + h)
        for a in ("", "a")
        for f in ("sin", "cos", "tan")
        for h in ("", "h")
    },
    "abs": abs,
    "exp": exp,
    "Gamma": math.gamma,
    "ln": math.log,
    "sqrt": lambda t: math.sqrt(0 if -TOLERANCE < t < 0 else t),
    "floor": floor,
    "ceil": lambda t: -floor(-t),
    "sign": lambda t: compare(t, ">", 0) - compare(t, "<", 0),
    "relu": lambda t: max(t, 0),
    "sigmoid": lambda t: 1 / (1 + exp(-t)),
    "softplus": lambda t: math.log1p(exp(t)),
    "factorial": lambda k: math.factorial(whole(k)),
    "binomial": binomial,
    "kl": kl,
    "binomials": lambda m, d: sum(binomial(m, i) for i in range(floor(d) + 1)),
}


@cache
def sign_vectors(n):
    return list(itertools.product((-1, 1), repeat=n))


@cache
def sign_matrix(n):
    return np.array(sign_vectors(n), float)


def rademacher(vectors, outer=np.positive):
    n = len(vectors[0])
    return float(outer(sign_matrix(n) @ np.array(vectors).T).max(axis=1).mean()) / n


def restricted(members, points):
    """The different vectors of predictions on the points."""
    return list(dict.fromkeys(tuple(member[point] for point in points) for member in members))


def vc_dimension(vectors):
    if len({value for vector in vectors for value in vector}) > 2:
        raise Undefined("VC of a class with more than two values")
    places = range(len(vectors[0]))
    subsets = (part for k in range(len(vectors).bit_length()) for part in itertools.combinations(places, k))
    return max(len(part) for part in subsets if len(restricted(vectors, part)) == 2 ** len(part))


def cover(vectors, radius):
    near = [
        {g for g in vectors if compare(math.dist(f, g) / math.sqrt(len(f)), "<=", radius)} for f in vectors
    ]
    for count in range(1, len(vectors) + 1):
        if any(len(set().union(*balls)) == len(vectors) for balls in itertools.combinations(near, count)):
            return count
    raise Undefined("a cover with a negative radius")


OF_VECTORS = {
    "R": rademacher,
    "Rabs": lambda vectors: rademacher(vectors, np.abs),
    "Rbm": lambda vectors: 2 * rademacher(vectors, np.abs),
    "size": len,
    "VC": vc_dimension,
    "cover": cover,
    "maxnorm": lambda vectors, p=2: float(np.linalg.norm(np.array(vectors, float), p, axis=1).max()),
}


def mixtures(corners):
    """Some convex combinations, which are the same whenever the corners are."""
    draw = random.Random(len(corners))
    weights = np.array([[draw.random() ** 3 for _ in corners] for _ in range(3)])
    return (weights @ np.array(corners) / weights.sum(axis=1, keepdims=True)).tolist()


def is_in_hull(vector, corners):
    """Whether some weights that are not negative, and add up to 1, give the vector."""
    matrix = np.vstack([np.array(corners, float).T, np.ones(len(corners))])
    return nnls(matrix, np.array([*vector, 1.0]))[1] < TOLERANCE


def argmax(function, low, high):
    """The best point of a grid on [low, high], improved by a golden-section search between its neighbours."""
    if math.isinf(high - low):
        start = next((end for end in (low, high) if math.isfinite(end)), 0)
        steps = (start + sign * FAR ** (k / 10) for sign in (-1, 1) for k in range(-10, 11))
        grid = sorted(point for point in (start, *steps) if low <= point <= high)
    else:
        grid = [low + (high - low) * k / 8 for k in range(9)]
    values = [function(point) for point in grid]
    k = values.index(max(values))
    left, right = grid[max(k - 1, 0)], grid[min(k + 1, len(grid) - 1)]
    if k in (0, len(grid) - 1) and function(grid[k] + (left + right - 2 * grid[k]) * 1e-7) <= values[k]:
        return grid[k]
    function, ratio = cache(function), (3 - math.sqrt(5)) / 2
    best = grid[k] if left < grid[k] < right else (left + right) / 2
    for _ in range(48):
        probe = best + ratio * max(left - best, right - best, key=abs)
        best, worse = (probe, best) if function(probe) > function(best) else (best, probe)
        left, right = (worse, right) if worse < best else (left, worse)
    return max(grid[k], best, key=function)
