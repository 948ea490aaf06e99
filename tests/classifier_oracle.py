"""Classifiers by brute force from the definitions. It shares no code, and no method, with the package.

A labeling is a tuple of booleans, and a class on a sample is a set of labelings or of rows of predictions.
"""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np


def grid(low, high, parts):
    """With parts = k + 1, it holds every order of k parameters among the integers between the ends."""
    return [Fraction(k, parts) for k in range(low * parts, high * parts + 1)]


def on_grid(predict, allows, grids, points):
    """`grids` maps each parameter's name to the values to try."""
    choices = (dict(zip(grids, values)) for values in product(*grids.values()))
    return {tuple(bool(predict(x, **w)) for x in points) for w in choices if allows(**w)}


def joined(join, *classes):
    """One labeling from each class, joined pointwise by `any` or `all`."""
    return {tuple(map(join, zip(*choice))) for choice in product(*classes)}


def is_feasible(rows):
    """Fourier-Motzkin. A row ((c, a1, ..., ak), strict) says c + a·w >= 0, or > 0."""
    rows = set(rows)
    while rows and len(next(iter(rows))[0]) > 1:
        lower, upper = ([(row, strict) for row, strict in rows if side * row[-1] > 0] for side in (1, -1))
        rows = {(row[:-1], strict) for row, strict in rows if row[-1] == 0} | {
            (tuple(Fraction(a) / p[-1] - Fraction(b) / q[-1] for a, b in zip(p[:-1], q[:-1])), s or t)
            for (p, s), (q, t) in product(lower, upper)
        }
    return all(row[0] > 0 if strict else row[0] >= 0 for row, strict in rows)


def linear(rows, strict=False, walls=()):
    """The labelings by c + a·w >= 0 (or > 0), with one row (c, *a) for each point."""
    found = {(): list(walls)}
    for row in rows:
        sides = {True: (tuple(row), strict), False: (tuple(-a for a in row), not strict)}
        found = {
            (*labels, label): [*system, side]
            for labels, system in found.items()
            for label, side in sides.items()
            if is_feasible([*system, side])
        }
    return set(found)


def squares(points, reach):
    """For a fixed side the axes are independent. Only the side's place among the integers matters."""
    found = set()
    for s in grid(0, 2 * reach + 1, 2):
        corners = grid(-3 * reach - 2, reach + 1, 4)
        axes = ({tuple(a <= x[k] <= a + s for x in points) for a in corners} for k in (0, 1))
        found |= joined(all, *axes)
    return found


def discs(points, strict=False):
    """u = r² - a² - b² is free once a point is inside, and a far disc holds none."""
    return linear([(-x * x - y * y, 2 * x, 2 * y, 1) for x, y in points], strict) | {(False,) * len(points)}


def sine_sign(turns):
    """The sign of sin(pi·turns)."""
    return 0 if turns % 1 == 0 else 1 if turns % 2 < 1 else -1


def rows_of(labelings, outputs=(-1, 1)):
    return {tuple(outputs[label] for label in labeling) for labeling in labelings}


def score(row, signs, convention):
    mean = Fraction(sum(sign * value for sign, value in zip(signs, row))) / len(signs)
    return {"standard": mean, "absolute": abs(mean), "bartlett-mendelson": 2 * abs(mean)}[convention]


def supremum(rows, signs, convention):
    return max(score(row, signs, convention) for row in rows)


def rademacher(rows, convention):
    """Every sign vector against every row, in integers."""
    rows = list(rows)
    size, unit = len(rows[0]), math.lcm(*(Fraction(value).denominator for row in rows for value in row))
    best = None
    for row in rows:
        sums = np.zeros(1, dtype=np.int32)
        for value in row:
            sums = np.concatenate([sums - int(value * unit), sums + int(value * unit)])
        sums = sums if convention == "standard" else np.abs(sums)
        best = sums if best is None else np.maximum(best, sums)
    factor = 2 if convention == "bartlett-mendelson" else 1
    return Fraction(factor * int(best.sum(dtype=np.int64)), unit * size * 2**size)


def most_on_subsets(labelings, size):
    subsets = combinations(range(len(next(iter(labelings)))), size)
    return max(len({tuple(row[k] for k in subset) for row in labelings}) for subset in subsets)


def vc_dimension(labelings):
    """The largest shattered part of the sample."""
    sizes = range(len(next(iter(labelings))) + 1)
    return max(size for size in sizes if most_on_subsets(labelings, size) == 2**size)


def sauer(n, dimension):
    return sum(math.comb(n, k) for k in range(dimension + 1))
