"""Each function of the language has its value, and what we print can be typed back in."""

import itertools

import mpmath as mp
import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.language.answer_parser import parse_answer
from symbound.language.unparse import plain
from symbound.numerics.functions import FUNCTIONS

TRUTHS = {
    "abs": abs,
    "log2": lambda t: mp.log(t, 2),
    "relu": lambda t: max(t, 0),
    "sign": lambda t: 1 if t >= 0 else -1,
    "softplus": lambda t: mp.log1p(mp.exp(t)),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_its_value(name):
    point = 1.25 if name == "acosh" else 0.25
    result = sb.supremum(sb.HypothesisClass(f"{name}(x)"), [point], [1])
    truth = TRUTHS.get(name) or getattr(mp, name)
    assert float(result) == pytest.approx(float(truth(point)))
    assert sb.Result.from_json(result.to_json()).to_latex() == result.to_latex()


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("erfc(w*x - 1) + w", lambda w, x: mp.erfc(w * x - 1) + w),
        ("asin(w*x/2)", lambda w, x: mp.asin(w * x / 2)),
        ("acos(cos(w*x + 2)) - w/2", lambda w, x: mp.acos(mp.cos(w * x + 2)) - w / 2),  # which has kinks
    ],
)
def test_a_class_with_a_function_that_answers_hold(formula, truth):
    rows = np.array([[float(truth(w, x)) for x in (1, 2)] for w in np.linspace(-1, 1, 1001)])
    expected = np.mean([(rows @ signs).max() / 2 for signs in itertools.product((-1, 1), repeat=2)])
    found = sb.empirical_rademacher(sb.HypothesisClass(formula, "w in [-1, 1]"), [1, 2], tol=1e-4)
    assert float(found) == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("formula", ["asin(x)", "acos(-x)", "atanh(x/2)", "acosh(x/3)", "cot(x - 2)"])
def test_outside_its_domain(formula):
    with pytest.raises(sb.SymboundError, match="undefined"):
        sb.supremum(sb.HypothesisClass(formula), [2], [1])


def test_an_optimal_predictor_can_be_typed_back():
    P = sb.Distribution("x ~ Uniform(-1, 1); e ~ Normal(0, 1); y = sign(x + e)")
    best = sb.optimal_predictor(P, cost="squared")
    assert best.formula.has(sp.erf, sp.erfc)
    assert float(sb.expected_cost(str(best.formula), P, cost="squared")) == pytest.approx(float(best.cost))


def test_a_ceiling_in_each_spelling():
    for formula in ("ceil(x)", "⌈x⌉", r"\lceil x \rceil", sp.ceiling(sp.Symbol("x"))):
        assert sb.supremum(sb.HypothesisClass(formula), [1.5], [1]).value == 2


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("gamma(d/2)", ["d"], "Gamma(d/2)"),
        ("gamma(d + 2)", ["d", "gamma"], "gamma*(d + 2)"),
        ("Ci(1) + Ci", ["C", "i"], "Ci(1) + C*i"),
        ("LambertW(-1/9, -1)", [], "LambertW(-1/9, -1)"),
        ("nᵈ", ["n", "d"], "n^d"),
        ("MaxOver(Abs(x[j]), j, d)", ["d"], "peak(abs(x(j)), j, 1, d)"),
        (
            "Piecewise((a, Eq(a, 0) & ((b > 0) | (a < b))), (1, (a + b)/2 > 1), (oo, True))",
            ["a", "b"],
            "cases(a = 0 and (b > 0 or a < b), a, (a + b)/2 > 1, 1, 0 = 0, inf)",
        ),
    ],
)
def test_an_answer_in_sympys_notation(text, names, expected):
    assert plain(parse_answer(text, names, ["x"])) == expected
