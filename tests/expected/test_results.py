"""Saving and typesetting each kind of derivation, and refusals."""

import json
import pickle

import pytest
import sympy as sp

import symbound as sb
from symbound.derivation import latex_writer
from symbound.errors import InputError, UnsupportedError

H = sb.HypothesisClass
LINES, THRESHOLDS = H("a + b*x", "a, b in [-B, B]"), H("x >= t", "t in R")
ROUND, DIAMOND = (H("dot(w, x)", f"w in R^d; norm(w, {p}) <= 1") for p in (2, 1))
PROBLEMS = [
    (LINES, "x ~ Uniform(1, 2)", "n"),
    (LINES, "x ~ Normal(1, s)", 3),
    (LINES, "x ~ Exponential(r)", 10**9),
    (LINES, "x ~ Uniform{1..3}", 2),
    (ROUND, "x ~ Normal(0, s)^d", "m"),
    (ROUND, "x1 ~ Normal(1, 1); x2 ~ Normal(x1, 2)", 3),
    (DIAMOND, "x ~ Normal(0, s)^3", "n"),
    (DIAMOND, "x ~ Normal(0, s)^2", 4),
    (DIAMOND, "x ~ Exponential(1)^2", 4),
    (DIAMOND, "x ~ Uniform(0, 1)^2", 4),
    (THRESHOLDS.loss_class("zero_one"), "x ~ Normal(0, 1); y = x > 0", 100),
    (THRESHOLDS, sb.Distribution.table({(0, "50% & $"): "p", (1, "b_c"): "1 - p"}), 2),
    (THRESHOLDS, "x ~ Uniform{1..3}", 10),
    (THRESHOLDS, "x ~ Uniform{1..12}", 10),
    (H("x >= t", "t in [0, 1]", outputs=(0, 1)), "x ~ Normal(0, 1)", "n"),
    (sb.classes.all_functions(values="{-1, 1}"), "x ~ Bernoulli(p)", "n"),
    (H("w*x", "w in R"), "x ~ Normal(0, 1)", "n"),
]


@pytest.fixture(scope="module")
def results():
    return [sb.expected_rademacher(*problem, draws=100) for problem in PROBLEMS]


@pytest.mark.slow
def test_they_read_back_whole(results):
    for result in results:
        copy = sb.Result.from_json(result.to_json())
        assert copy == result
        assert copy.to_text() == result.to_text() == pickle.loads(pickle.dumps(result)).to_text()
        assert json.loads(json.dumps(result.problem))["ask"] == "expected-rademacher"


def test_they_repeat_the_class(results):
    """The problems take every route, and each route states the class on its own."""
    formulas = {
        LINES: ("a + b·x", r"a + b\,x"),
        ROUND: ("‖w‖_2 ≤ 1", r"\le 1"),
        DIAMOND: ("‖w‖_1 ≤ 1", r"\le 1"),
        THRESHOLDS: ("(x ≥ t) : t ∈ ℝ", r"x \ge t"),
    }
    for (hypotheses, *_), result in zip(PROBLEMS, results):
        text, typeset = formulas.get(hypotheses, ("Class", "Class"))
        assert text in result.to_text().partition("Distribution")[0]
        assert typeset in result.to_latex().partition("Distribution")[0]
        assert typeset in result.to_markdown().partition("Distribution")[0]


@pytest.mark.parametrize(
    ("hypotheses", "law", "name"),
    [
        (H("w*x", "w in [-1, 1]"), "x ~ Uniform(0, 1)", "k"),
        (H("w*x", "w in [-1, 1]"), "x ~ Uniform(1, 2)", "j"),
        (H("w*x", "w in [-1, 1]"), "x ~ Normal(1, 1)", "k"),
        (H("x >= t", "t in [0, 1]"), "x ~ Uniform(0, 3)", "m"),
        (sb.classes.all_functions(values="{-1, 1}"), "x ~ Bernoulli(1/3)", "m"),
    ],
)
def test_the_size_may_have_the_name_of_a_summation_index(hypotheses, law, name):
    size = sp.Symbol(name, integer=True)
    formula = sb.expected_rademacher(hypotheses, law, size).value
    assert name not in {index.name for total in formula.atoms(sp.Sum) for index in total.variables}
    assert float(formula.subs(size, 3).doit()) == pytest.approx(
        float(sb.expected_rademacher(hypotheses, law, 3))
    )


def test_a_constant_keeps_its_letter():
    text = " ".join(sb.expected_rademacher(LINES, "x ~ Uniform(0, T)", 2).to_text().split())
    assert "2·T·(T' - n/2), where T' is a sum" in text


def test_a_size_may_be_a_formula():
    assert sb.expected_rademacher(THRESHOLDS, "x ~ Uniform(0, 1)", "10^2").problem["n"] == 100


@pytest.mark.slow
def test_they_compile(results, typeset):
    text = typeset(latex_writer.document("\n".join(result.to_latex() for result in results)))
    assert text.count("Answer") == len(PROBLEMS)


@pytest.mark.parametrize("n", [0, -1, 2.5, True, None, "x", "n + 1"])
def test_a_bad_size(n):
    with pytest.raises(InputError):
        sb.expected_rademacher(THRESHOLDS, "x ~ Uniform(0, 1)", n)


@pytest.mark.parametrize(
    ("hypotheses", "law", "n", "error", "message"),
    [
        (sb.FiniteClass([[1, 0]]), "x ~ Uniform(0, 1)", 2, InputError, "one fixed sample"),
        (sb.AbstractClass(size=3), "x ~ Uniform(0, 1)", 2, UnsupportedError, "rademacher_bound"),
        (THRESHOLDS, [1, 2], 2, InputError, "Expected a distribution"),
        (THRESHOLDS.loss_class("zero_one"), "x ~ Uniform(0, 1)", 2, InputError, "no y"),
        (THRESHOLDS.loss_class("zero_one"), "x ~ Uniform(0, 1); y ~ Uniform{0..2}", 2, InputError, "Recode"),
        (LINES, "x ~ Uniform(0, 1)^2", 2, InputError, "Wrong dimension"),
        (LINES, "x ~ Uniform(0, 1)", "B", InputError, "constant already"),
        (DIAMOND, "x ~ Exponential(r)^2", 2, UnsupportedError, "give r a value"),
        (DIAMOND, "x ~ Exponential(1)^2", 10**12, UnsupportedError, "fewer points"),
        (H("a <= x <= b", "a, b in R"), "x ~ Uniform(0, 1)", "n", UnsupportedError, "Give n as a number"),
        (H("w*x", "w in R"), "x ~ Bernoulli(p)", 2, UnsupportedError, "depends on the constants"),
        (H("w*log(x)", "w in [0, 1]"), "x ~ Normal(0, 1)", 20, InputError, "undefined"),
        (H("w*exp(x)", "w in [0, 1]"), "x ~ Normal(0, 1000)", 5, UnsupportedError, "range of floats"),
        (
            H("w*relu(x - 9)", "w >= 0"),
            "z ~ Uniform(0, 1); x ~ Normal(z, 1)",
            2,
            UnsupportedError,
            "unbounded on some",
        ),
    ],
)
def test_refusals(hypotheses, law, n, error, message):
    with pytest.raises(error, match=message):
        sb.expected_rademacher(hypotheses, law, n, draws=50)
