"""Numbers reach Z3 and come back, however many digits they have."""

import pytest
import sympy as sp

import symbound as sb
from symbound.numerics.deadline import Deadline
from symbound.numerics.z3_solver import Query, contradictory

A = sp.Symbol("a", real=True)


def test_more_digits_than_python_prints():
    query, number = Query(), sp.Rational(10**4400 + 1, 3)
    query.add(query.term(A) == query.term(number))
    assert query.check(Deadline()) and query.value(A) - number == 0


@pytest.mark.parametrize("where", ["a, b in [-1, 1]", "a, b in R"])
@pytest.mark.parametrize("far", [100, 1000])
def test_a_tiny_constant(where, far):
    # (a, b) = (0, 0), (1, 0), (0.4, 1) and (0.6, -1) give the four labelings.
    assert sb.labelings(sb.HypothesisClass("a*b*exp(-x^2) + a >= 1/2", where), [1, far]).value == 4


def test_a_tiny_constant_keeps_its_sign():
    tiny = sp.exp(-10_000)
    assert contradictory([tiny < A, A < 0]) and not contradictory([tiny > A, A > 0])
