"""Samples, and parameter sets as pairs: the text for symbound and the set for the oracle."""

import math
from fractions import Fraction

from hypothesis import strategies as st

from tests import oracle

conventions = st.sampled_from(oracle.CONVENTIONS)
# Few values, so that ties, zeros and parallel constraints are common.
wholes = st.sampled_from([1, -1, 2, 0, -2, 3]).map(Fraction)
numbers = st.sampled_from(["1", "-2", "0", "1/2", "-1", "3", "2", "-3/2"]).map(Fraction)
radii = st.sampled_from(["2", "1", "3/2", "1/3"]).map(Fraction)


def vectors(size, entries=numbers):
    return st.tuples(*[entries] * size)


def sign_vectors(size):
    return vectors(size, st.sampled_from([1, -1])).map(list)


@st.composite
def samples(draw, dimension, low=1, high=6, entries=numbers):
    """Points and signs. Dimension None gives scalars."""
    size = draw(st.sampled_from(range(low, high + 1)))
    point = entries if dimension is None else vectors(dimension, entries)
    return [draw(point) for _ in range(size)], draw(sign_vectors(size))


def names(size, stem="w"):
    return [f"{stem}{k + 1}" for k in range(size)]


def combination(row, terms):
    return " + ".join(f"({a})*{term}" for a, term in zip(row, terms))


def braces(points):
    return "{" + ", ".join("(" + ", ".join(map(str, point)) + ")" for point in points) + "}"


@st.composite
def intervals(draw, name, bounded=False):
    low = draw(numbers)
    high, brackets = low + draw(radii), draw(st.sampled_from(["[]", "[]", "[)", "(]", "()"]))
    kind = draw(st.sampled_from(["finite"] * 5 + ["point"] + ["below", "above", "line"] * (not bounded)))
    if kind == "point":
        high, brackets = low, "[]"
    if kind in ("below", "line"):
        low, brackets = -math.inf, "(" + brackets[1]
    if kind in ("above", "line"):
        high, brackets = math.inf, brackets[0] + ")"
    return f"{name} in {brackets[0]}{low}, {high}{brackets[1]}", oracle.interval(low, high, brackets)


@st.composite
def boxes(draw, variables, bounded=False):
    texts, sides = zip(*(draw(intervals(name, bounded)) for name in variables))
    return " and ".join(texts), oracle.Product(*sides)


@st.composite
def polyhedra(draw, variables, operators=("<=", "<=", "<=", "<", "=")):
    """These may be empty or unbounded."""
    size = len(variables)
    cut = st.tuples(vectors(size, wholes).filter(any), st.sampled_from(operators), numbers)
    cuts = draw(st.lists(cut, min_size=1, max_size=4))
    if draw(st.booleans()):
        cuts += [([side * (k == j) for k in range(size)], "<=", 2) for j in range(size) for side in (1, -1)]
    text = " and ".join(f"{combination(row, variables)} {mark} {bound}" for row, mark, bound in cuts)
    return text, oracle.Polyhedron(size, cuts)


@st.composite
def balls(draw, variables, powers=("2", "1", "3", "3/2", "4", "1/2")):
    size, p, radius = len(variables), Fraction(draw(st.sampled_from(powers))), draw(radii)
    centre = draw(st.just((0,) * size) | vectors(size))
    weights = draw(st.just((1,) * size) | vectors(size, radii))
    operator = draw(st.sampled_from(["<=", "<=", "<", "="]))
    sides = (0,) * size
    if operator != "=" and draw(st.booleans()):
        sides = draw(vectors(size, st.sampled_from([1, 0, -1])))
    total = " + ".join(f"abs({k}*({w} - ({c})))^({p})" for w, c, k in zip(variables, centre, weights))
    clauses = [f"({total})^({1 / p}) {operator} {radius}"]
    clauses += [
        f"{w} {'>=' if side > 0 else '<='} {c}" for w, c, side in zip(variables, centre, sides) if side
    ]
    return " and ".join(clauses), oracle.Ball(p, radius, centre, weights, sides, operator)


@st.composite
def ellipsoids(draw, variables):
    size, radius = len(variables), draw(radii)
    rows = draw(st.lists(vectors(size, wholes).filter(any), min_size=1, max_size=size + 1))
    centre, operator = draw(vectors(size)), draw(st.sampled_from(["<=", "<=", "<", "="]))
    moves = [f"({w} - ({c}))" for w, c in zip(variables, centre)]
    total = " + ".join(f"({combination(row, moves)})^2" for row in rows)
    return f"{total} {operator} {radius**2}", oracle.Ellipsoid(rows, centre, radius, operator)


@st.composite
def simplices(draw, variables):
    size, total, operator = len(variables), draw(radii), draw(st.sampled_from(["=", "<="]))
    floors = [([-(k == j) for k in range(size)], "<=", 0) for j in range(size)]
    text = " and ".join([*(f"{w} >= 0" for w in variables), f"{' + '.join(variables)} {operator} {total}"])
    return text, oracle.Polyhedron(size, [*floors, ([1] * size, operator, total)])


def nonempty_polyhedra(variables):
    return polyhedra(variables).filter(lambda pair: not pair[1].is_empty())


def any_sets(variables):
    kinds = boxes, nonempty_polyhedra, balls, ellipsoids, simplices
    return st.one_of(*(kind(variables) for kind in kinds))
