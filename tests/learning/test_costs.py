"""Expected and empirical costs against sums of Fractions, and how costs, labels and predictors are read."""

import json
import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from scipy import stats

import symbound as sb
from symbound.errors import InputError
from tests.seeding import seeds

COSTS = {
    "squared": lambda f, y: (f - y) ** 2,
    "absolute": lambda f, y: abs(f - y),
    "hinge": lambda f, y: max(0, 1 - y * f),
    "logistic": lambda f, y: math.log1p(math.exp(-y * f)),
    "max(2*(y - f), f - y)": lambda f, y: max(2 * (y - f), f - y),
}
REJECT = sb.Cost.table([[0, 10], [10, 0], [3, 3]], labels=["no", "yes"], predictions=["no", "yes", "reject"])
ANSWERS = sb.Distribution.table({(0, "no"): 0.3, (0, "yes"): 0.1, (1, "no"): 0.2, (1, "yes"): 0.4})
SIGNED = {(1, 1): 0, (-1, -1): 0, (1, -1): 5, (-1, 1): 1}


@pytest.mark.parametrize("seed", seeds(24))
def test_a_sample_and_its_own_table_cost_what_a_loop_says(seed):
    rng = random.Random(seed)
    pairs = [(rng.randint(-4, 4), rng.choice([-1, 1])) for _ in range(rng.choice([1, 3, 7, 20]))]
    a, b = Fraction(rng.randint(-4, 4), 3), Fraction(rng.randint(-2, 2), 2)
    name, cost = rng.choice([*COSTS.items(), ("zero_one", lambda f, y: (1 if f >= 0 else -1) != y)])
    predictor = f"{a}*x + {b}" + " >= 0" * (name == "zero_one")
    truth = sum(cost(a * x + b, y) for x, y in pairs) / Fraction(len(pairs))
    table = sb.Distribution.table({pair: Fraction(pairs.count(pair), len(pairs)) for pair in pairs})
    sample = sb.Sample([x for x, _ in pairs], y=[y for _, y in pairs])
    for result in (
        sb.expected_cost(predictor, table, cost=name),
        sb.empirical_cost(predictor, sample, cost=name),
    ):
        assert (
            float(result) == pytest.approx(truth, rel=1e-10) if name == "logistic" else result.value == truth
        )


def test_a_large_sample_is_enclosed_or_counted():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(20_000, 2)), rng.integers(0, 2, 20_000)
    sample = sb.Sample(x, y=y)
    errors = int(((x[:, 0] >= x[:, 1]) != y).sum())
    assert sb.empirical_cost("x1 >= x2", sample).value == sp.Rational(errors, 20_000)
    squared = sb.empirical_cost("x1/2", sample, cost="squared")
    assert squared.lower < np.mean((x[:, 0] / 2 - y) ** 2) < squared.upper < squared.lower + 1e-9


def test_the_excess_cost_of_a_line_is_a_formula_in_the_users_symbols():
    a, b, c, d, x = sp.symbols("a b c d x")
    noisy = "x ~ Uniform(-10, 10); y = a + b*x + e; e ~ Normal(0, 1)"
    value = sb.expected_cost(c + d * x, noisy, cost="squared").value
    assert value.has(c, d)
    value = value.subs({symbol: sp.Symbol(symbol.name) for symbol in value.free_symbols})
    assert sp.expand(value - 1 - (a - c) ** 2 - 100 * (b - d) ** 2 / 3) == 0


def test_a_half_plane_between_two_normal_classes():
    result = sb.expected_cost("2*x1 - x2 >= 1", "y ~ {-1: 0.25, 1: 0.75}; x ~ Normal(y, 2)^2")
    truth = 0.25 * stats.norm.sf(1, -1, 20**0.5) + 0.75 * stats.norm.cdf(1, 1, 20**0.5)
    assert (result.kind, float(result)) == ("exact", pytest.approx(truth))


@pytest.mark.parametrize(
    ("predictor", "labels", "cost", "errors", "reading"),
    [
        ("x >= 2", [0, 1, 0], "zero_one", 1, "0 is read as -1, and 1 is read as +1"),
        ("x >= 2", ["yes", "yes", "no"], "zero_one", 2, "“no” is read as -1, and “yes” is read as +1"),
        ("x >= 2", [1, 2, 2], "zero_one", 0, "1 is read as -1, and 2 is read as +1"),
        ("indicator(x >= 2)", [0, 1, 0], "zero_one", 1, None),
        ("indicator(x >= 2)", [-1, 1, -1], "zero_one", 1, "-1 is read as 0"),
        ("1", [1, 2, 2], "zero_one", 2, None),
        ("x", [1, 2, 4], "zero_one", 1, None),
        ("1 + indicator(x > 1) + indicator(x > 2)", [1, 3, 3], "zero_one", 1, None),
        ({1: "cat", 2: "dog", "otherwise": "cat"}, ["cat", "dog", "fox"], "zero_one", 1, None),
        ("x - 2", [0, 1, 0], "hinge", 3, "0 is read as -1"),
        ("x - 2", [0, 1, 0], "squared", 3, None),
        ("x >= 2", [0, 1, 0], SIGNED, 5, "0 is read as -1"),
        ("x >= 2", ["no", "yes", "no"], REJECT, 10, "“no” is read as -1"),
        ({"x < 2": "no", "x >= 2": "reject"}, ["yes", "yes", "no"], REJECT, 16, None),
    ],
)
def test_labels_are_recoded_only_where_needed_and_the_output_says_how(
    predictor, labels, cost, errors, reading
):
    table = sb.Distribution.table(dict.fromkeys(zip([1, 2, 3], labels), "1/3"))
    sample = sb.Sample([1, 2, 3], y=labels)
    for result in (
        sb.empirical_cost(predictor, sample, cost=cost),
        sb.expected_cost(predictor, table, cost=cost),
    ):
        text = " ".join(result.to_text().split())
        assert result.value == sp.Rational(errors, 3)
        assert reading in text if reading else "is read as" not in text


def test_labels_of_a_density_are_recoded_too():
    laws = "x ~ Uniform(0, 1); y ~ Bernoulli(x)"
    assert sb.expected_cost("x >= 1/2", laws).value == sp.Rational(1, 4)
    assert sb.expected_cost("indicator(x >= 1/2)", laws).value == sp.Rational(1, 4)
    assert sb.expected_cost("x >= 1/2", laws, cost=SIGNED).value == sp.Rational(5 + 1, 8)
    assert sb.expected_cost("2*x - 1", laws, cost="hinge").value == sp.Rational(2, 3)


def test_a_constant_of_the_distribution_keeps_its_sign_in_the_predictor():
    result = sb.expected_cost("s", "x ~ Uniform(0, 1); y ~ Uniform(-s, s)", cost="absolute")
    assert str(result.value) == "s"


THREE = sb.Sample([1, 2, 3], y=["cat", "dog", "fox"])
LINE = "x ~ Uniform(-1, 1); y = x + e; e ~ Normal(0, 1)"


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: sb.Distribution.table({(0, 1): 0.5, (1, 1): 0.4}), "sum to 1"),
        (lambda: sb.Cost.table([[0, 1, 2], [1, 0, 2]], labels=[0, 1]), "wrong shape"),
        (lambda: sb.Cost.table({(0, 0): 0, (0, 1): 1, (1, 0): 1}), "wrong shape"),
        (lambda: sb.Cost.table([[0, 1], [1, 0]], labels=[0, 0]), "twice"),
        (lambda: sb.Cost("sqared"), "Unknown cost"),
        (lambda: sb.expected_cost("x", ANSWERS, cost=[[0, 1], [1, 0]]), "needs its labels"),
        (lambda: sb.empirical_cost({"otherwise": "no"}, THREE, cost=REJECT), "does not know the label 'cat'"),
        (
            lambda: sb.expected_cost({0: "no", 1: "maybe"}, ANSWERS, cost=REJECT),
            "not know the prediction 'maybe'",
        ),
        (lambda: sb.expected_cost("x", ANSWERS, cost="squared"), "needs numbers"),
        (lambda: sb.empirical_cost("x", THREE, cost="hinge"), "two kinds of label"),
        (lambda: sb.empirical_cost("x >= 2", THREE), "two kinds of label"),
        (lambda: sb.empirical_cost("x", THREE), "Make them agree"),
        (lambda: sb.expected_cost("x", LINE, cost="hinge"), "finitely many"),
        (lambda: sb.expected_cost("2*x", LINE), 'cost="squared"'),
        (lambda: sb.expected_cost({0: "no"}, ANSWERS), "no prediction at x = 1"),
        (lambda: sb.expected_cost({"x < 0": 1}, LINE, cost="squared"), "no prediction for some x"),
        (lambda: sb.expected_cost("log(x)", LINE, cost="squared"), "must be defined"),
        (lambda: sb.expected_cost("1/x", ANSWERS, cost="hinge"), "undefined"),
        (lambda: sb.empirical_cost("x - 1", sb.Sample([1], y=[1]), cost="log(f)"), "undefined"),
        (lambda: sb.expected_cost("x + e", LINE, cost="squared"), "'e' is a variable"),
        (lambda: sb.expected_cost("y", LINE, cost="squared"), "label y"),
        (lambda: sb.expected_cost("x2", LINE, cost="squared"), "Wrong dimension"),
        (lambda: sb.expected_cost(abs, LINE, cost="squared"), "A predictor is"),
        (lambda: sb.expected_cost("x", "x ~ Uniform(0, 1)"), "no y"),
        (lambda: sb.empirical_cost("x", sb.Sample([1, 2])), "has none"),
        (lambda: sb.empirical_cost("x", [1, 2]), "points with labels"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


@pytest.mark.parametrize(
    "ask",
    [
        lambda: sb.expected_cost({0: "reject", 1: "yes"}, ANSWERS, cost=REJECT),
        lambda: sb.expected_cost("x >= t", "x ~ Uniform(0, 1); y = sign(x - 1/2)", constants="t > 0"),
        lambda: sb.expected_cost(
            sp.Piecewise((0, sp.Symbol("x") < 0), (sp.Symbol("x"), True)), LINE, cost="squared"
        ),
        lambda: sb.empirical_cost("a*x", sb.Sample([1, 2.5], y=[1, 2]), cost="absolute"),
    ],
)
def test_a_result_is_saved_and_asked_again(ask):
    result = ask()
    assert sb.Result.from_json(result.to_json()) == result == pickle.loads(pickle.dumps(result))
    assert sb.ask(json.loads(json.dumps(result.problem))).to_text() == result.to_text()


@pytest.mark.slow
def test_the_cases_of_an_answer_can_be_read_where_a_divisor_is_zero():
    value = sb.expected_cost("a*x + c > 0", "x ~ Uniform(0, 1); y = x > 1/2").value
    assert len(str(value)) < 300
    for a, c, truth in [(0, 3, 0.5), (0, -1, 0.5), (4, -1, 0.25), (-4, 1, 0.75)]:
        numbers = {s: sp.Integer({"a": a, "c": c}[s.name]) for s in value.free_symbols}
        assert float(value.xreplace(numbers)) == truth


def test_labels_that_depend_on_a_constant_are_refused():
    with pytest.raises(sb.SymboundError, match="needs known labels"):
        sb.expected_empirical_cost(sb.classes.constants(), "x ~ Uniform{-1, 1}; y = indicator(x >= b)", 2)
