"""Bad input gets a message that points at the cause."""

import numpy as np
import pytest

import symbound as sb

PLANE = [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("formula", "where", "points", "message", "underlined"),
    [
        ("w*x + c", "w in R", [1], "'c' is not declared", "c"),
        ("w*x + B", "w in [-B, B]", [1], "'B' is not declared", "B"),
        ("w0 + w1*x", "w in R^2", [1], "coordinates of w begin at w1", "w0"),
        ("w*x + * 2", "w in R", [1], "Syntax error", "*"),
        ("w 2", "w in R", [1], "operator is missing", "2"),
        ("__import__('os')", None, [1], "Syntax error", "_"),
        ("sine(x)", None, [1], "Did you mean sin", "sine(x)"),
        ("a + b*x", "-1 <= a, b <= 1", [1], "two ways", "-1 <= a, b <= 1"),
        ("w*x", "w in R; x > 0", [1], "is an input", "x"),
        ("n*x", "n in [0, 1]", [1], "reserved", "n"),
        ("w*x", "w in R", PLANE, "Wrong dimension", "w*x"),
        ("dot(w, x)", "w in R^3", PLANE, "dimension 3 and 2", "dot(w, x)"),
        ("w*x3", "w in R", PLANE, "there is no x3", "x3"),
        ("w*x", "w in R^2", PLANE, "Write dot", "w*x"),
        ("w*log(x)", "w in R", [1, 0], "undefined at point 2, x = 0", "log(x)"),
        ("w*x/x", "w in R", [1, 0], "undefined at point 2", "/x"),
        ("w*x^(1/3)", "w in R", [-8], "undefined at point 1", "x^(1/3)"),
        ("w*tan(x)", "w in R", ["pi/2"], "undefined at point 1", "tan(x)"),
        ("x/w", "w in [-1, 1]", [1], "undefined for some parameter values", "/w"),
        ("x/w", "w in {0, 1}", [1], "undefined", "/w"),
        ("9^9^9*x", None, [1], "too large", "9^9^9"),
        ("dot(w, x)", "w in R^1000000000", [1], "A dimension must be", "1000000000"),
    ],
)
def test_the_cause_is_underlined(formula, where, points, message, underlined):
    with pytest.raises(sb.SymboundError, match=message) as caught:
        sb.empirical_rademacher(sb.HypothesisClass(formula, where), points)
    *_, text, marks = str(caught.value).splitlines()
    assert text[marks.index("^") : len(marks)] == underlined


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([], "sample is empty"),
        ("", "sample is empty"),
        ([1, float("nan")], "Point 2 is NaN"),
        ("1, nan", "Point 2: 'nan'"),
        (np.array([[1, 2], [3, np.inf]]), "Point 2, value 2 is infinite"),
        ([1, None], "Point 2"),
        ([1j], "real number"),
        ([(1, 2), (1,)], "point 2 has 1"),
        ([10**5000], "digits"),
        (np.ma.array([1, 2], mask=[0, 1]), "masked"),
        (5, "Expected a list"),
        (None, "needs a sample"),
        (sb.Sample([1, 5], where="x in [0, 4]"), "does not hold at point 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_samples(lines, points, message):
    with pytest.raises(sb.SymboundError, match=message):
        sb.empirical_rademacher(lines, points)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (
            lambda F: sb.empirical_rademacher(sb.HypothesisClass("w*x", "w in [1, -1]"), [1]),
            "bounds reversed",
        ),
        (lambda F: sb.HypothesisClass("(" * 10_000), "nested"),
        (lambda F: sb.empirical_rademacher(F, [1], convention="abs"), "Unknown convention"),
        (lambda F: sb.empirical_rademacher(F, [1], method="guess"), "Unknown method"),
        (lambda F: sb.empirical_rademacher("w*x", [1]), "Expected a class"),
        (lambda F: sb.supremum(F, [1, 2], [1, 0]), r"\+1 or -1"),
        (lambda F: sb.supremum(F, [1, 2], [1]), "2 points but 1 signs"),
        (lambda F: sb.Sample([1, 2], y=[1]), "2 points but 1 labels"),
        (lambda F: sb.empirical_rademacher(sb.FiniteClass([[1, 2]]), [1]), "predicts on 2 points"),
        (lambda F: sb.empirical_rademacher(sb.KernelClass("x + z"), [1, 2]), "not positive semidefinite"),
        (lambda F: sb.empirical_rademacher(sb.KernelClass("tanh(x*z)"), [1, 2]), "not positive semidefinite"),
        (lambda F: sb.empirical_rademacher(sb.KernelClass("x*z^2"), [1, 2]), "not symmetric"),
        (lambda F: sb.empirical_rademacher(F, sb.Sample(["a"], constants="a > 1; a < 0")), "No values"),
        (
            lambda F: sb.empirical_rademacher(F, np.random.default_rng(0).normal(size=99), method="exact"),
            "too large",
        ),
        (
            lambda F: sb.empirical_rademacher(
                sb.HypothesisClass("sin(w*x)", "w in R"), [1, "sqrt(2)"], method="exact"
            ),
            "No exact method",
        ),
        (lambda F: sb.ask({"ask": "sup", "class": "x", "point": [1]}), "Did you mean 'points'"),
    ],
)
def test_bad_questions(lines, ask, message):
    with pytest.raises(sb.SymboundError, match=message):
        ask(lines)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: sb.empirical_cost("ax + b", sb.Sample([1], y=[1]), cost="squared"),
        lambda: sb.Cost("max(0, 1 - yf) + f"),
    ],
)
def test_a_name_that_may_be_a_product_is_not_taken_for_a_constant(ask):
    with pytest.raises(sb.SymboundError, match="one name"):
        ask()


def test_a_high_power_of_a_sum_is_not_multiplied_out():
    result = sb.supremum(sb.HypothesisClass("(w + x)^900", "w in [0, 0.5]"), [0.5], [1])
    assert result.lower <= 1 <= result.upper
