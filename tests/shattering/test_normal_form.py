"""A class has the same dimension and growth, of the same kind, however its condition is spelled."""

import math
import random
import re

import pytest
import sympy as sp

import symbound as sb
from tests.seeding import seeds

H = sb.HypothesisClass
# The two sides of ≤, the parameters, whether both sides are never negative, and the dimension.
SHAPES = {
    "threshold": ("t", "x", "t in R", False, 1),
    "interval": ("abs(x - c)", "r", "c in R; r >= 0", True, 2),
    "ring": ("sqrt(x1^2 + x2^2)", "r", "r >= 0", True, 1),
    "disc": ("sqrt((x1 - a)^2 + (x2 - b)^2)", "r", "a, b in R; r >= 0", True, 3),
    "half-plane": ("a*x1 + b*x2", "c", "a, b, c in R", False, 3),
    "parabola": ("c", "a*x^2 + b*x", "a, b, c in R", False, 3),
    "wave": ("0", "cos(w*x)", "w in R", False, sp.oo),
}
RISING = ["exp({})", "tanh({})", "({})^3", "atan({})", "2^({})", "sigmoid({})", "3*({}) + 1", "sinh({})"]
RISING_FROM_0 = ["({})^2", "sqrt({})", "log(1 + {})", "({})^4"]
FALLING = ["-({})", "exp(-({}))", "erfc({})", "(1/2)^({})"]


def respelled(shape, draw):
    small, large, where, is_nonnegative, _ = SHAPES[shape]
    for _ in range(draw.randint(1, 2)):
        way = draw.choice(RISING + FALLING + RISING_FROM_0 * 2 * is_nonnegative)
        small, large = (way.format(side) for side in (small, large)[:: -1 if way in FALLING else 1])
        is_nonnegative = False
    text = draw.choice([f"{small} <= {large}", f"{large} >= {small}", f"{large} - ({small}) >= 0"])
    if (name := draw.choice(re.findall("([a-z]) in R", where) or [None])) and draw.random() < 0.5:
        text = re.sub(rf"\b{name}\b", f"({name} - 2)", text)
    renamed = {"a": "q", "b": "p", "c": "m", "r": "rho", "t": "u", "w": "v"}
    return H(*(re.sub(r"\b[abcrtw]\b", lambda m: renamed[m[0]], each) for each in (text, where)))


def answers(hypotheses):
    return [(r.kind, r.lower, r.upper) for r in (sb.vc_dimension(hypotheses), sb.growth_function(hypotheses))]


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_respelling_changes_neither_the_answer_nor_its_kind(shape):
    small, large, where, _, dimension = SHAPES[shape]
    plain = answers(H(f"{small} <= {large}", where))
    assert plain[0] == ("exact", dimension, dimension)
    for seed in seeds(4):
        other = respelled(shape, random.Random(f"{shape} {seed}"))
        assert answers(other) == plain, other


@pytest.mark.parametrize(
    ("formula", "where", "dimension", "count"),
    [
        ("(x - a)*(x - b) <= 0", "a, b in R", 2, 16),
        ("(a - x)*(x - b) < 0", "a, b in R", 2, 16),
        ("(x - c)^2 > r", "c in R; r >= 0", 2, 16),
        ("min(x - a, b - x) >= 0", "a, b in R", 2, 16),
        ("max(a - x, 2*x - 2*b) > 0", "a, b in R", 2, 16),
        ("c - r <= x <= c + r", "c in R; r >= 0", 2, 16),
        ("x >= exp(t) + u", "t, u in [0, 1]", 1, 6),
        ("x >= a*b", "a, b in [1, 2]", 1, 6),
        ("(x - t)/s >= 1", "t in R; s > 0", 1, 6),
        ("exp(w*x)*(x - t) >= 0", "t, w in R", 1, 6),
        ("1/(1 + x^2) >= 1/(1 + t^2)", "t in R", 1, 6),
    ],
)
def test_thresholds_and_intervals_in_disguise(formula, where, dimension, count):
    hypotheses = H(formula, where)
    found, growth = sb.vc_dimension(hypotheses), sb.growth_function(hypotheses, 5)
    assert (found.kind, found.value, growth.kind, growth.value) == ("exact", dimension, "exact", count)
    for each in found.witness["labelings"]:
        values = {name: float(value) for name, value in each["parameters"].items()}
        outcomes = [outcome(formula, x=float(x), **values) for x in found.witness["points"]]
        assert outcomes == [label == 1 for label in each["labeling"]]


def outcome(formula, **values):
    """Python reads these formulas as symbound does."""
    return eval(formula.replace("^", "**"), dict(vars(math)), values)  # noqa: S307


@pytest.mark.parametrize(
    ("formula", "where", "dimension"),
    [
        ("x^2 >= t^2", "t in R", 1),  # which is not x >= t
        ("(w*x)^2 <= t^2", "w in {1}; t in {0}", 0),
        ("(x - c)^2 <= r", "c in R; r <= -1", 0),
        ("abs(x - c) <= r", "c in R; r <= 0", 1),
        ("sqrt((x - c)^2 + 1) <= r", "c in R; r in [-5, 1/2]", 0),
        ("floor(x) >= floor(t)", "t in [0, 1/2]", 0),
        ("abs(x - c) <= 1", "c in [0, 0]", 0),
        ("a <= x <= a + 0*b", "a, b in R", 1),
        ("sin(x) >= t", "t in R", 1),
        ("sin(w*x) >= 2", "w in R", 0),
        ("sin(w*x) >= 0", "w in [3, 3]", 0),
        ("floor(w*x) >= 1", "w > 0", 1),
        ("sin(x + b) >= 0", "b in R", 2),
    ],
)
def test_what_only_looks_like_a_rule(formula, where, dimension):
    result = sb.vc_dimension(H(formula, where), timeout=2)
    assert result.lower <= dimension <= result.upper


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "where"),
    [
        ("sin(w*x + b) >= 1/2", "w in [1, 2]; b in R"),
        ("w*x - floor(w*x) < 1/3", "w <= -3"),
        ("cos(3*w*x) > 0 and sin(2*w*x) > 0", "w >= 5"),
    ],
)
def test_a_wave_comes_with_six_shattered_points(formula, where):
    result = sb.vc_dimension(H(formula, where))
    assert (result.kind, result.value, len(result.witness["labelings"])) == ("exact", sp.oo, 64)
    for each in result.witness["labelings"]:
        values = {name: float(value) for name, value in each["parameters"].items()}
        outcomes = [outcome(formula, x=int(x), **values) for x in result.witness["points"]]
        assert outcomes == [label == 1 for label in each["labeling"]]
    assert sb.verify(result).ok


@pytest.mark.parametrize(
    ("formula", "where"),
    [("(-1)^floor(a*x)", "a in R"), ("sin(w*x2 + v*x1) >= t", "w, v in [0, B]; t in [0, 2]")],
)
def test_other_waves(formula, where):
    result = sb.growth_function(H(formula, where), 20)
    assert (result.kind, result.value) == ("exact", 2**20)


@pytest.mark.parametrize(("sides", "word"), [(2, "or"), (3, "and"), (6, "and")])
def test_polygons(sides, word):
    formula = f" {word} ".join(f"a{j}*x1 + b{j}*x2 >= c{j}" for j in range(sides))
    result = sb.vc_dimension(H(formula, "; ".join(f"a{j}, b{j}, c{j} in R" for j in range(sides))))
    assert (result.kind, result.value, len(result.witness["points"])) == (
        "exact",
        2 * sides + 1,
        2 * sides + 1,
    )
    if sides < 5:
        points, listed = result.witness["points"], result.witness["labelings"]
        found = {
            tuple(bool(outcome(formula, x1=a, x2=b, **k["parameters"])) for a, b in points) for k in listed
        }
        assert len(found) == 2 ** len(points)


@pytest.mark.parametrize(
    ("formula", "where"),
    [
        ("a*x1 + b*x2 >= c and a*x1 + b*x2 <= e", "a, b, c, e in R"),
        ("a*x1 + b*x2 >= 0 and p*x1 + q*x2 >= 0", "a, b, p, q in R"),
        ("a*x1 + b*x2 >= c and p*x1 + q*x2^2 >= r", "a, b, c, p, q, r in R"),
        ("a*x1 + b*x2 >= c and p*x1 + q*x2 >= r", "a, b, p, q >= 0; c, r in R"),
    ],
)
def test_other_pairs_of_conditions_are_no_polygons(formula, where):
    result = sb.vc_dimension(H(formula, where), timeout=0.2)
    assert "vc-polygons" not in {step.lemma.name for step in result.derivation}


@pytest.mark.parametrize(
    ("formula", "where"),
    [
        ("dot(w, x) + min(1, abs(sum(w^0) - 5))*b >= 0", "w in R^d; b in R"),
        ("dot(w, x) + b >= 0", "w in R^d; abs(b) <= min(1, abs(sum(exp(0*w)) - 5))"),
    ],
)
def test_a_class_that_counts_its_coordinates_has_no_formula_in_d(formula, where):
    """It has a bias in every dimension but 5."""
    with pytest.raises(sb.SymboundError, match="No formula in the dimension"):
        sb.vc_dimension(H(formula, where))
