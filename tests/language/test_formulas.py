from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import symbound as sb
from tests.seeding import SEED, scaled


def value_at(formula, point):
    return sb.supremum(sb.HypothesisClass(formula), [point], [1]).value


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-x^2", -9),
        ("2^x^2", 512),
        ("2**-x", "1/8"),
        ("12/x/2", 2),
        ("1 - x - 1", -3),
        ("1 - (x - 1)", -1),
        ("0.1*x", "3/10"),
        ("1e-2 + .5", "51/100"),
        ("|1 - x|", 2),
        ("sign(x - 3)", 1),
        ("relu(1 - x) + max(x, 4, 2) + min(x, 1)", 5),
        ("indicator(1 < x <= 3 and not x = 2)", 1),
        ("sigmoid(x - 3) + cos(pi*x) + log(exp(1))", "1/2"),
        ("norm((x, 4)) + norm((x, -4), 1) + norm((x, -4), inf) + dot((1, 2), (x, 1))", 21),
    ],
)
def test_precedence_and_functions(formula, expected):
    assert value_at(formula, 3) == sp.Rational(expected)


@pytest.mark.parametrize(
    "points",
    [
        "0.1, 0.2",
        "[1/10, 2e-1]",
        [0.1, "1/5"],
        [Fraction(1, 10), Decimal("0.2")],
        [sp.Float(0.1), sp.Rational(1, 5)],
        np.array([0.1, 0.2], dtype=np.float32),
        np.array([[0.1], [0.2]]),
        pd.DataFrame({"a": [0.1, 0.2]}),
        pd.Series([0.1, 0.2]),
    ],
)
def test_a_tenth_is_a_tenth(lines, points):
    assert sb.empirical_rademacher(lines, points).value == sp.Rational(3, 5)


def test_a_long_integer_beside_a_float_keeps_its_digits():
    assert sb.supremum(sb.HypothesisClass("x"), [2**60 + 1, 0.5], [1, 1]).value == sp.Rational(2**61 + 3, 4)


def test_names_that_sympy_claims_are_ordinary():
    hypotheses = sb.HypothesisClass("lambda*S + beta*N", "lambda, beta in [-E, E]", inputs=["S", "N"])
    result = sb.supremum(hypotheses, [(1, -2)], [1])
    radius = sp.Symbol("E", positive=True)
    assert (result.value, result.witness) == (3 * radius, {"lambda": radius, "beta": -radius})


def test_sympy_input_is_answered_in_the_callers_symbols():
    w, x, a, radius = sp.symbols("w x a B")
    assert sb.empirical_rademacher(
        sb.HypothesisClass(w * x, abs(w) <= radius), [a, 2 * a]
    ).value == radius * abs(a)
    positive = sp.Symbol("a", positive=True)
    assert sb.empirical_rademacher(sb.HypothesisClass(w * x, [w >= -1, w <= 1]), [positive]).value == positive


def test_points_have_a_scope_of_their_own():
    result = sb.supremum(
        sb.HypothesisClass("a*x", "a in [1, 2]"), sb.Sample(["a", "x"], constants="a, x > 0"), [1, 1]
    )
    assert result.value == sum(sp.symbols("a x", positive=True))
    assert result.witness == {"a": 2}


PIECES = [
    "w",
    "x",
    "w1",
    "B",
    "2",
    "0",
    ".5",
    "inf",
    "n",
    "+",
    "-",
    "*",
    "/",
    "^",
    "(",
    ")",
    ",",
    "[",
    "]",
    "{",
    "}",
    "|",
    "<=",
    "=",
    ">",
    " in ",
    "R",
    ";",
    "..",
    "abs(",
    "norm(",
    "dot(",
    "log(",
    " or ",
    " not ",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8)


@pytest.mark.slow
@seed(SEED)
@settings(database=None, deadline=None, max_examples=scaled(400))
@given(TEXTS, st.sampled_from(["formula", "where", "points"]))
def test_any_text_gives_a_result_or_a_refusal(text, role):
    texts = {"formula": "w*x", "where": "w in [-1, 1]", "points": "1, 2", role: text}
    try:
        assert (
            sb.empirical_rademacher(
                sb.HypothesisClass(texts["formula"], texts["where"]), texts["points"]
            ).kind
            == "exact"
        )
    except sb.SymboundError as error:
        assert str(error)
