"""Expected complexities from the definition. Nothing here comes from the package."""

from fractions import Fraction
from itertools import product
from math import prod

import numpy as np

CONVENTIONS = ("standard", "absolute", "bartlett-mendelson")


def over_signs(rows, convention="standard"):
    """The empirical complexity of these vectors of predictions."""
    rows, n = set(rows), len(next(iter(rows)))
    size = (lambda total: total) if convention == "standard" else abs
    total = sum(
        max(size(sum(s * value for s, value in zip(signs, row))) for row in rows)
        for signs in product((-1, 1), repeat=n)
    )
    return Fraction(total) / (n * 2**n) * (2 if convention == "bartlett-mendelson" else 1)


def over_samples(functions, masses, n, convention="standard"):
    """Every ordered sample from a finite distribution."""
    return sum(
        prod(masses[point] for point in sample)
        * over_signs([tuple(map(f, sample)) for f in functions], convention)
        for sample in product(masses, repeat=n)
    )


def simulated(supremum, draw, n, convention="standard", draws=40_000):
    """(mean, five standard errors). `supremum` takes what `draw` gives and the signs, a row to a sample."""
    rng = np.random.default_rng(11)
    points, signs = draw(rng, (draws, n)), rng.choice([-1.0, 1.0], (draws, n))
    values = supremum(points, signs)
    if convention != "standard":
        values = np.maximum(values, supremum(points, -signs))
    values = values / n * (2 if convention == "bartlett-mendelson" else 1)
    return values.mean(), 5 * values.std() / draws**0.5 + 1e-9


def best_threshold(low=-np.inf, high=np.inf):
    """The supremum of x >= t over t in [low, high]."""

    def supremum(x, signs):
        cuts = np.clip(np.concatenate([x, x + 1e-9], axis=1), low, high)
        return (signs[:, None] * np.where(x[:, None] >= cuts[:, :, None], 1, -1)).sum(axis=2).max(axis=1)

    return supremum
