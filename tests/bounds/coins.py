"""A class of hypotheses whose costs are independent coin flips, for which the chance of failure is exact.

There the union bound loses almost nothing, so a bound that is too small does fail.
"""

import math

import numpy as np
from scipy import stats


def chance_of_failure(gap, n, size, sides=1):
    """That one of `size` fair coins is further than `gap` from its mean over n flips."""
    one = sides * stats.binom.cdf(math.ceil(n * (0.5 - float(gap))) - 1, n, 0.5)
    return -math.expm1(size * math.log1p(-one)) if one < 1 else 1


def chance_of_passing(n, size):
    """For each k from 0 to n, that one of `size` fair coins shows fewer than k errors in n flips."""
    with np.errstate(divide="ignore"):  # the highest counts are passed for certain, as far as floats tell
        return -np.expm1(size * np.log1p(-stats.binom.cdf(np.arange(n + 1) - 1, n, 0.5)))


def complexity_of_coins(n, size):
    """R_n of `size` independent predictors of -1 or +1: the mean of the highest of as many walks."""
    return round(float(2 * chance_of_passing(n, size)[1:].sum() / n - 1) + 1e-6, 6)
