"""Text past a limit is refused, wherever it is given."""

import pytest
import sympy as sp

import symbound as sb
from symbound.numerics.binomials import BinomialSum
from symbound.numerics.leading_term import leading

DEEP = 500
UNIFORM = "x ~ Uniform(0, 1); y = x"
ENTRIES = {
    "formula": lambda text: sb.supremum(sb.HypothesisClass(text, constants="a, b, c, d > 0"), [1], [1]),
    "where": lambda text: sb.supremum(sb.HypothesisClass("w*x", f"w in [0, {text}]"), [1], [1]),
    "points": lambda text: sb.Sample(text),
    "law": lambda text: sb.Distribution(f"x ~ Normal({text}, 1)"),
    "predictor": lambda text: sb.expected_cost(text, UNIFORM, cost="squared"),
    "cost": lambda text: sb.Cost(f"f + {text}"),
    "inequality": lambda text: sb.invert(f"{text} <= n", "n"),
    "claim": lambda text: sb.falsify(f"R(F) <= {text}"),
    "radius": lambda text: sb.KernelClass("x*z", radius=text),
}
TEXTS = {
    **{
        mark: mark * DEEP + "1"
        for mark in ("(", "{", "|", "‖", "⟨", "-", "√", r"\frac1", r"\left(", "sin ", "2^")
    },
    **{text: text for text in ("9^9^9", "1e999999999", "exp(exp(exp(99)))", "(a+b+c+d)^900")},
    "powers of powers": "((a^1000)^1000)^1000",
    "long numbers": "*".join(["1e3999"] * 100),
    "long text": "1+" * 50_000 + "1",
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_a_formula_past_a_limit(text):
    for entry in ENTRIES.values():
        with pytest.raises(sb.SymboundError, match=r"nested more than|too large|digits|the limit is"):
            entry(text)


@pytest.mark.parametrize(
    ("formula", "where", "points"),
    [
        ("k*x", "k in {1..10^12}", [1]),
        ("dot(w, x)", "w in R^" + "9" * 5000, sb.Sample.symbolic(1)),
        ("w999999999*x", "norm(w) <= 1", [1]),
        ("exp(exp(exp(x)))", None, [99]),
        ("(10^3999 + 7)^(1/3)", None, [1]),
        ("1e3999*x*1e3999", None, [1]),
    ],
    ids=range(6),
)
def test_a_class_past_a_limit(formula, where, points):
    with pytest.raises(sb.SymboundError, match=r"may have|dimension m"):
        sb.empirical_rademacher(sb.HypothesisClass(formula, where), points)


def test_large_formulas_below_the_limits_are_read():
    roots = "".join(f"(x - {k})" for k in range(1, 31))
    for formula, value in [(roots, 0), ("(x + 1)^1000", 2**1000), ("x + " * 500 + "x", 501)]:
        assert sb.supremum(sb.HypothesisClass(formula), [1], [1]).value == value


def test_an_inequality_may_hold_one_large_exponent():
    assert sb.invert("log((2*n)^1000000) <= n", "n").value > 10**6


def test_the_rate_of_a_bound_with_a_huge_vc_dimension():
    n = sp.Symbol("n", integer=True, positive=True)
    order = leading(sp.log(80 * BinomialSum(2 * n, 10**12)), n)
    assert (order.coefficient, order.rate(n)) == (10**12, sp.log(n))
