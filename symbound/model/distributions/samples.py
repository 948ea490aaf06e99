"""Samples of independent points from a distribution: every one that can occur, or random ones."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.language.from_sympy import as_text
from symbound.model.distributions.distribution import Distribution
from symbound.model.distributions.joint import BayesianNetwork, Joint, Outcomes
from symbound.model.sample import Sample
from symbound.numerics.intervals import Floats


def multisets(masses: Sequence[Any], size: int) -> Iterator[tuple[Counter[int], Any]]:
    """Yield each sample up to its order: how often each outcome is drawn, and the probability of that."""
    for indices in combinations_with_replacement(range(len(masses)), size):
        counts = Counter(indices)
        ways = math.factorial(size) // math.prod(map(math.factorial, counts.values()))
        yield counts, ways * math.prod(masses[k] ** times for k, times in counts.items())


def count_multisets(outcomes: Sequence[object] | Outcomes | None, size: int | None) -> float:
    """Count the samples up to order. Infinite if the outcomes are not listed, or the size is too large."""
    if outcomes is None or size is None or size > limits.SOLVED_POINTS:
        return math.inf
    return math.comb(len(outcomes) + size - 1, size)


def sample_of(distribution: Distribution, rows: Sequence[Sequence[Any]], width: int) -> Sample:
    """Make a sample from rows of `width` coordinates and perhaps a label. They may contain constants."""
    cells = [
        [as_text(v, "A value") if isinstance(v, sp.Expr) and not v.is_Rational else v for v in row]
        for row in rows
    ]
    labels = [row[width] for row in cells] if len(cells[0]) > width else None
    return Sample([row[:width] for row in cells], labels)._with(constants=distribution._constants)


def probabilities(outcomes: Outcomes) -> Floats:
    masses = np.array(list(outcomes.values()), float)
    return np.asarray(masses / masses.sum())


def draw_columns(
    joint: Joint, variables: Sequence[sp.Symbol], count: int, rng: np.random.Generator
) -> list[Floats]:
    """Draw independent points, as a column for each variable. The constants must be numbers."""
    if isinstance(joint, BayesianNetwork):
        columns = joint.draw(variables, count, rng)
    else:
        outcomes = joint.outcomes(variables) or {}
        chosen = rng.choice(len(outcomes), count, p=probabilities(outcomes))
        columns = list(np.array(list(outcomes), float)[chosen].T)
    return list(map(finite, columns))


def finite(values: Floats) -> Floats:
    """Return the values, or refuse them if any is infinite or NaN."""
    if not np.isfinite(values).all():
        raise UnsupportedError(
            "The simulated values pass the range of floats. Rescale the formula or the distribution."
        )
    return values
