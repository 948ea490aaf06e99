"""One set gives one answer however it is typed, and an empty set gives none."""

from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbound as sb
from tests import oracle
from tests.properties import strategies as some
from tests.properties.checks import (
    check_all,
    check_complexity,
    check_supremum,
    dot_case,
    examples,
    linear_case,
)

UNIT = oracle.interval(-1, 1)
SPELLINGS = [
    (
        oracle.Product(UNIT, UNIT),
        [
            "norm(w, inf) <= 1",
            "max(abs(w1), abs(w2)) <= 1",
            "w1^2 <= 1; 1 >= w2^4",
            "abs(w1 + w2) + abs(w1 - w2) <= 2",
            "not (abs(w1) > 1 or abs(w2) > 1)",
            "min(w1, w2) >= -1; -max(w1, w2) >= -1",
        ],
    ),
    (
        oracle.Hull([(2, 0), (0, 2), (-2, 0), (0, -2)]),
        [
            "norm(w, 1) <= 2",
            "abs(w1) <= 2 - abs(w2)",
            "abs(w1 + w2) <= 2; abs(w1 - w2) <= 2",
            "norm(w/2, 1)^2 <= 1",
        ],
    ),
    (
        oracle.Ellipsoid([(1, 0), (0, 1)], (0, 0), Fraction(2)),
        [
            "norm(w, 2) <= 2",
            "dot(w, w) <= 4",
            "4 - w1^2 >= w2^2",
            "-3*norm(w, 2) >= -6",
            "norm(w, 2) <= 2; w1 <= 2",
        ],
    ),
    (
        oracle.Ellipsoid([(1, 0), (0, 2)], (1, 0), Fraction(1)),
        ["w1^2 + 4*w2^2 <= 2*w1", "(1 - w1)^2 + (2*w2)^2 <= 1", "sqrt((w1 - 1)^2 + 4*w2^2) <= 1"],
    ),
    (
        oracle.Hull([(1, 0), (0, 1)]),
        [
            "w >= 0; sum(w) = 1",
            "0 <= w1 <= 1; w2 = 1 - w1",
            "w >= 0; norm(w, 1) = 1",
            "w <= 1; -2*w1 - 2*w2 = -2",
        ],
    ),
]


@pytest.mark.parametrize(
    ("where", "parameters"), [(where, parameters) for parameters, texts in SPELLINGS for where in texts]
)
def test_spellings(where, parameters):
    case = dot_case(where, parameters, [(1, -2), (3, 1), (-1, 1)], offset=1)
    check_supremum(case, [1, -1, -1], "standard")
    check_complexity(case, "absolute")


@pytest.mark.slow
@examples(20)
@given(st.data(), st.lists(some.numbers, min_size=1, max_size=4), st.sampled_from(["<=", "<", "="]))
def test_a_polynomial_constraint_is_the_intervals_between_its_roots(data, roots, operator):
    cuts = sorted({*roots, -4, 4})

    def holds(w):
        value = Fraction(1)
        for root in roots:
            value *= w - root
        return {"<=": value <= 0, "<": value < 0, "=": value == 0}[operator]

    pieces = [oracle.interval(w, w) for w in cuts if holds(w)]
    pieces += [oracle.interval(a, b, "()") for a, b in pairwise(cuts) if holds(Fraction(a + b, 2))]
    where = f"w in [-4, 4]; {'*'.join(f'(w - ({root}))' for root in roots)} {operator} 0"
    hypotheses, (points, signs) = sb.HypothesisClass("w*x", where), data.draw(some.samples(None))
    if pieces:
        case = linear_case(hypotheses, points, ["w"], oracle.Union(*pieces), [(x,) for x in points])
        check_all(case, signs, data.draw(some.conventions))
    else:
        with pytest.raises(sb.SymboundError, match="empty"):
            sb.supremum(hypotheses, points, signs=signs)


@pytest.mark.parametrize(
    "where",
    [
        "w1 in [2, 1]",
        "w1 in [1, 1)",
        "w1 in [0, 1]; w1 > 1",
        "w1^2 < 0",
        "w1 in {0, 1}; w1 >= 2",
        "w1 in [1, 1]; w1 != 1",
        "w1 in [0, 1] or w1 in [4, 5]; w1 in [2, 3]",
        "norm(w, 2) <= -1",
        "norm(w, 3) < 0",
        "norm(w, 1) = -1",
        "norm(w, 2) <= 1; w1 >= 2",
        "w1^2 + w1*w2 + w2^2 + 1 <= 0",
        "w >= 0; sum(w) = -1",
        "w > 0; sum(w) <= 0",
        "w1 < w2; w2 < w1",
    ],
)
@pytest.mark.parametrize("formula", ["dot(w, x)", "w2*x2"])
def test_empty_sets_are_refused(formula, where):
    with pytest.raises(sb.SymboundError, match="empty"):
        sb.empirical_rademacher(sb.HypothesisClass(formula, f"w in R^2; {where}"), [(1, 2), (0, 1)])
