"""How a classifier is written changes no answer."""

import re

import pytest
from hypothesis import given

import symbound as sb
from tests.properties.checks import examples
from tests.shattering import cases
from tests.shattering.cases import labelings_in, randoms

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_NAMES = {"a": "q", "b": "p", "t": "cut", "s": "z", "k": "j", "r": "rho", "u": "v"}


def renamed(text):
    """The new names sort in another order."""
    return re.sub(r"\b([abtskru])(\d?)\b", lambda m: _NAMES[m[1]] + (m[2] and "hgfe"[int(m[2])]), text)


def respelled(formula, draw):
    for word in (" or ", " and "):
        if word in formula:
            parts = [part[1:-1] if part.startswith("(k") else part for part in formula.split(word)]
            return word.join(f"({respelled(part, draw)})" for part in draw.sample(parts, len(parts)))
    return " ".join(_FLIPPED.get(part, part) for part in reversed(re.split(r" (<=|>=|!=|<|>|=) ", formula)))


def both_ways(case, draw):
    clauses = case.where.split("; ")
    where = "; ".join(draw.sample(clauses, len(clauses)))
    return case.typed(), sb.HypothesisClass(renamed(respelled(case.formula, draw)), renamed(where))


@pytest.mark.parametrize("family", cases.FAMILIES)
@examples(3)
@given(randoms)
def test_on_a_sample(family, draw):
    case = family(draw)
    points, convention = case.sample(draw, 5), draw.choice(cases.CONVENTIONS)
    first, second = (
        (
            labelings_in(sb.labelings(each, points).witness),
            sb.empirical_rademacher(each, points, convention=convention).value,
        )
        for each in both_ways(case, draw)
    )
    assert first == second


@pytest.mark.parametrize("family", [cases.thresholds, cases.two_way, cases.intervals, cases.polynomials])
@examples(3)
@given(randoms)
def test_vc_dimension_and_growth(family, draw):
    first, second = (
        [(r.kind, r.lower, r.upper) for r in (sb.vc_dimension(each), sb.growth_function(each))]
        for each in both_ways(family(draw), draw)
    )
    assert first == second


@pytest.mark.parametrize(
    ("formula", "where", "dimension"),
    [
        ("a1 <= x1 <= b1 and a2 <= x2 <= b2", "a1, b1 in R; a2, b2 in R", 4),
        ("a1 <= x <= b1 or a2 < x < b2", "a1, b1 in R; a2, b2 in R", 4),
        ("(x1 - a)^2 + (x2 - b)^2 <= r^2", "a, b in R; r >= 0", 3),
        ("u0*x1 + u1*x2 + u2 > 0", "u0, u1 in R; u2 in R", 3),
    ],
)
@examples(1)
@given(randoms)
def test_larger_classes(formula, where, dimension, draw):
    spellings = both_ways(cases.Case(formula, where, 2, None, None, None), draw)
    assert {(r.kind, r.value) for r in map(sb.vc_dimension, spellings)} == {("exact", dimension)}
    assert len({(r.kind, r.value) for r in map(sb.growth_function, spellings)}) == 1
