"""Small random ingredients, and comparisons that the entries share."""

from fractions import Fraction

import sympy as sp

from tests.oracle import CONVENTIONS
from tests.properties.checks import assert_equal, number


def ratio(draw, low=-3, high=3):
    return Fraction(draw.randint(2 * low, 2 * high), 2)


def radius(draw):
    return Fraction(draw.randint(1, 6), 2)


def nonzero(draw):
    return draw.choice((-1, 1)) * radius(draw)


def signs(draw, size):
    return draw.choices((-1, 1), k=size)


def convention(draw):
    return draw.choice(CONVENTIONS)


def vectors(draw, size, dimension=2):
    """No coordinate is 0, so that no parameter drops out."""
    return [tuple(nonzero(draw) for _ in range(dimension)) for _ in range(size)]


def masses(draw, outcomes):
    weights = {outcome: draw.randint(1, 5) for outcome in outcomes}
    return {outcome: Fraction(weight, sum(weights.values())) for outcome, weight in weights.items()}


def at(formula, **values):
    return formula.subs({s: sp.Rational(values[s.name]) for s in formula.free_symbols}).doit()


def exact(result, truth, **values):
    assert (result.kind, result.confidence) == ("exact", 1)
    assert_equal(at(result.value, **values), truth)
    return result


def encloses(result, truth, slack=1e-9, width=1e-5):
    """`slack` is the oracle's own error."""
    low, high = number(result.lower), number(result.upper)
    assert result.kind in ("exact", "enclosure")
    assert low - slack <= truth <= high + slack, (float(low), float(truth), float(high))
    assert high - low <= width * (1 + abs(truth))
    return result


def estimates(result, truth, error):
    """An estimate claims nothing, and is near the truth all the same."""
    assert (result.kind, result.lower, result.upper) == ("estimate", -sp.oo, sp.oo)
    assert abs(float(result) - truth) <= error, (float(result), truth, error)
    return result
