"""Optimal predictors against brute force on tables, and against fine grids for densities."""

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
from symbound.errors import InputError, UnsupportedError
from tests.seeding import seeds

x, f = sp.symbols("x f")
REJECT = sb.Cost.table([[0, 10], [10, 0], [3, 3]], labels=[0, 1], predictions=[0, 1, "reject"])
COSTS = {
    "zero_one": lambda a, y: int(a != y),
    "squared": lambda a, y: (a - y) ** 2,
    "absolute": lambda a, y: abs(a - y),
    "max(3*(y - f), f - y)": lambda a, y: max(3 * (y - a), a - y),
    "max(0, abs(f - y) - 1)": lambda a, y: max(0, abs(a - y) - 1),
    "min(1, abs(f - y))": lambda a, y: min(1, abs(a - y)),
    "indicator(abs(f - y) > 1)": lambda a, y: int(abs(a - y) > 1),
    "(1 + y^2)*(f - y)^2": lambda a, y: (1 + y * y) * (a - y) ** 2,
}
ACTIONS = {
    None: [Fraction(k, 4) for k in range(-12, 25)],
    "[1/2, 2]": [Fraction(k, 4) for k in range(2, 9)],
    "{0, 2, 3}": [0, 2, 3],
}


def optimal_at(result, point, action):
    if dict(result.rule)[point] == action:
        return True
    tied = dict(result.ties).get(point, ())
    return any(each == action if isinstance(each, sp.Expr) else each.subs(f, action) for each in tied)


@pytest.mark.parametrize("seed", seeds(24))
def test_no_predictor_beats_the_optimal_one_on_a_table_and_all_ties_are_listed(seed):
    rng = random.Random(seed)
    draws = [(rng.randint(0, 2), rng.randint(0, 4)) for _ in range(rng.randint(2, 9))]
    masses = {pair: Fraction(draws.count(pair), len(draws)) for pair in draws}
    (name, cost), actions = rng.choice(list(COSTS.items())), rng.choice(list(ACTIONS))
    actions = None if name == "zero_one" and actions == "[1/2, 2]" else actions
    table = sb.Distribution.table(masses)
    result = sb.optimal_predictor(table, cost=name, actions=actions)
    total = 0
    for point, best in result.rule:
        own = {y: p for (at, y), p in masses.items() if at == point}
        least = sum(p * cost(Fraction(best.p, best.q), y) for y, p in own.items())
        for action in ACTIONS[actions]:
            rival = sum(p * cost(action, y) for y, p in own.items())
            assert rival >= least
            assert (rival == least) == optimal_at(result, point, sp.Rational(action))
        assert result.formula.subs(x, point) == best
        total += least
    assert result.value == result.cost.value == total
    assert sb.expected_cost(result.formula, table, cost=name).value == total


def random_class(rng):
    a, b = rng.randint(-2, 2), rng.randint(1, 3)
    return rng.choice(
        [
            (f"Normal({a}, {b}/2)", stats.norm(a, b / 2)),
            (f"Normal({a}, {b}/2)", stats.norm(a, b / 2)),
            (f"Uniform({a}, {a + b})", stats.uniform(a, b)),
            (f"Exponential({b})", stats.expon(0, 1 / b)),
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(8))
def test_class_densities_against_a_grid(seed):
    rng = random.Random(seed)
    priors = rng.choice([[0.5, 0.5], [0.2, 0.8], [0.3, 0.3, 0.4]])
    classes, labels = [random_class(rng) for _ in priors], list(range(len(priors)))
    matrix = np.array([[rng.randint(1, 5) * (a != y) for y in labels] for a in labels])
    if (
        len(labels) > 2 and seed % 8 != 3
    ):  # mostly with one price for each label, so that thresholds are exact
        matrix = matrix.max(axis=0) * (matrix > 0)
    cost = sb.Cost.table(matrix, labels=labels)
    parts = " + ".join(f"indicator(y = {y})*{'uvw'[y]}" for y in labels)
    parts += "".join(f"; {name} ~ {law}" for name, (law, _) in zip("uvw", classes))
    laws = "y ~ {" + ", ".join(f"{y}: {p}" for y, p in enumerate(priors)) + "}; x = " + parts
    result = sb.optimal_predictor(laws, cost=cost)
    grid = np.arange(-12, 20, 0.001) + 0.0005
    scores = matrix @ np.array([p * law.pdf(grid) for p, (_, law) in zip(priors, classes)])
    assert result.confidence == 1
    assert float(result) == pytest.approx(scores.min(axis=0).sum() * 0.001, abs=1e-5)
    for k in range(9_000, 17_000, 800):
        action = int(result.formula.subs(x, sp.Rational(grid[k])))
        assert scores[action, k] == pytest.approx(scores[:, k].min())
    assert float(sb.expected_cost(result.formula, laws, cost=cost)) == pytest.approx(float(result))


@pytest.mark.slow
def test_when_to_abstain():
    result = sb.optimal_predictor(sb.Distribution.table({(0, 1): "p", (0, 0): "1 - p"}), cost=REJECT)
    (p,) = result.value.free_symbols
    assert result.thresholds == (sp.Rational(3, 10), sp.Rational(7, 10))
    for chance in (sp.Rational(k, 10) for k in range(11)):
        costs = {0: 10 * chance, 1: 10 - 10 * chance, "reject": 3}
        assert result.value.subs(p, chance) == min(costs.values())
        best = {action for where, action in result.rule if where.subs({x: 0, p: chance})}
        assert best == {action for action in costs if costs[action] == min(costs.values())}
    assert not hasattr(result, "formula")


def test_a_rule_in_words_is_fed_back():
    laws = "x ~ Uniform(0, 1); y ~ Bernoulli(x)"
    result = sb.optimal_predictor(laws, cost=REJECT)
    assert [action for _, action in result.rule] == [0, "reject", 1]
    assert [where for where, _ in result.ties] == [sp.Eq(x, cut) for cut in result.thresholds]
    for predictor in (result, dict(result.rule)):
        assert sb.expected_cost(predictor, laws, cost=REJECT).value == result.value == sp.Rational(21, 10)


def test_two_words_become_signs_in_the_formula():
    table = sb.Distribution.table({(0, "no"): 0.3, (0, "yes"): 0.1, (1, "no"): 0.2, (1, "yes"): 0.4})
    result = sb.optimal_predictor(table)
    assert dict(result.rule) == {0: "no", 1: "yes"}
    assert [result.formula.subs(x, point) for point in (0, 1)] == [-1, 1]
    assert sb.expected_cost(result.formula, table).value == result.value == sp.Rational(3, 10)


TWO = "y ~ Uniform{-1, 1}; x ~ Normal(y, 1)"
NOISY = "x ~ Uniform(0, 4); y ~ Normal(x, 1)"
ABSOLUTE = math.sqrt(2 / math.pi)


@pytest.mark.parametrize(
    ("laws", "cost", "actions", "formula", "least"),
    [
        (NOISY, "squared", None, x, 1),
        (NOISY, "absolute", None, x, ABSOLUTE),
        (NOISY, "squared", "[1, 3]", sp.Min(3, sp.Max(1, x)), 7 / 6),
        (NOISY, "squared", "{1..3}", sp.Piecewise((1, x < 1.5), (2, x < 2.5), (3, True)), 29 / 24),
        (NOISY, "exp(f - y) - (f - y) - 1", None, x - 0.5, 0.5),
        (
            "x ~ Uniform(0, 1); y ~ Exponential(1/(1 + x))",
            "absolute",
            None,
            (1 + x) * sp.log(2),
            1.5 * math.log(2),
        ),
        ("x ~ Uniform(0, 1); y ~ Uniform(0, x)", "max(9*(y - f), f - y)", None, 0.9 * x, 9 / 40),
        ("x ~ Uniform(0, 1); y = -x*e; e ~ Uniform(0, 1)", "max(9*(y - f), f - y)", None, -0.1 * x, 9 / 40),
        ("x ~ Uniform(0, 1); y = x + e; e ~ {-1: 0.3, 2: 0.7}", "absolute", None, x + 2, 0.9),
        (
            "x ~ Uniform(0, 1); y = x + e; e ~ 0.9*Normal(0, 1) + 0.1*Normal(0, 5)",
            "absolute",
            None,
            x,
            1.4 * ABSOLUTE,
        ),
        ("x ~ Uniform{1..10}; y ~ Uniform{1..x}", "squared", None, (x + 1) / 2, 25 / 8),
        ("x ~ Uniform{0, 1}; y ~ Normal(x, 1 + x)", "absolute", None, x, 1.5 * ABSOLUTE),
        ("y ~ Normal(0, 1); x ~ Normal(y, 2)", "squared", None, x / 5, 0.8),
        ("y ~ Normal(0, 1); x = y + e; e ~ Normal(0, 2)", "absolute", None, x / 5, ABSOLUTE * 0.8**0.5),
        (
            "y ~ Bernoulli(1/2); x ~ Uniform(y, y + 2)",
            "squared",
            None,
            sp.Piecewise((0, x < 1), (0.5, x < 2), (1, True)),
            1 / 8,
        ),
        ("z ~ Uniform(0, 1); x = 2*z; y = z + e; e ~ Normal(0, 1)", "squared", None, x / 2, 1),
        ("y ~ Normal(0, 1); x = indicator(y > 0)", "squared", None, (2 * x - 1) * ABSOLUTE, 1 - 2 / math.pi),
        (TWO, "hinge", None, sp.sign(x), 2 * stats.norm.sf(1)),
        (TWO, "exp(-y*f)", None, x, math.exp(-0.5)),
        (TWO, "logistic", None, 2 * x, stats.norm(1).expect(lambda t: np.logaddexp(0, -2 * t))),
        (TWO, "squared", None, sp.tanh(x), stats.norm(1).expect(lambda t: (1 - np.tanh(t)) ** 2)),
        ("x ~ Uniform(0, 1); y ~ Bernoulli(x)", "-y*log(f) - (1 - y)*log(1 - f)", "(0, 1)", x, 0.5),
        ("x ~ Uniform(-1, 1); y = sign(x)*s; s ~ {1: 0.9, -1: 0.1}", "zero_one", None, sp.sign(x), 0.1),
    ],
)
def test_known_optima(laws, cost, actions, formula, least):
    result = sb.optimal_predictor(laws, cost=cost, actions=actions)
    is_binary = "{0, 1}" in laws or "indicator" in laws
    for point in (0, 1) if is_binary else (0.25, 0.75, 1.25)[: 2 if "Uniform(0, 1)" in laws else 3]:
        assert float(result.formula.subs(x, point)) == pytest.approx(float(formula.subs(x, point)))
    assert (float(result), result.confidence) == (pytest.approx(least), 1)
    assert float(sb.expected_cost(result.formula, laws, cost=cost)) == pytest.approx(least)


def test_correlated_normal_classes_are_split_by_a_line():
    laws = "y ~ Uniform{-1, 1}; x1 ~ Normal(y, 1); x2 = x1 + y + e; e ~ Normal(0, 2)"
    mean, covariance = np.array([1, 2]), np.array([[1, 1], [1, 5]])
    distance = math.sqrt(mean @ np.linalg.solve(covariance, mean))
    result = sb.optimal_predictor(laws)
    assert (result.kind, float(result)) == ("exact", pytest.approx(stats.norm.sf(distance)))


@pytest.mark.slow
def test_many_points():
    laws = "x ~ Uniform{1..70}; y ~ Bernoulli(1/x)"
    result = sb.optimal_predictor(laws, cost="squared")
    assert all(result.formula.subs(x, k) == sp.Rational(1, k) for k in (1, 35, 36, 70))
    assert result.value == sum(Fraction(k - 1, 70 * k * k) for k in range(1, 71))
    assert sb.expected_cost(result.formula, laws, cost="squared").value == result.value


def test_many_binary_features():
    laws = "y ~ Bernoulli(0.4); x ~ Bernoulli(0.2 + 0.5*y)^5"
    ones = np.arange(6)
    truth = np.minimum(0.6 * stats.binom.pmf(ones, 5, 0.2), 0.4 * stats.binom.pmf(ones, 5, 0.7)).sum()
    result = sb.optimal_predictor(laws)
    assert float(result) == pytest.approx(truth)
    assert sb.expected_cost(result.formula, laws).value == result.value


@pytest.mark.slow
def test_a_threshold_in_symbols():
    result = sb.optimal_predictor("y ~ Bernoulli(p); x ~ Normal(m*y, s)", constants="m > 0")
    values = {symbol: {"p": 0.3, "m": 2, "s": 1.5}[symbol.name] for symbol in result.value.free_symbols}
    cut = 1 + 1.5**2 * math.log(7 / 3) / 2
    assert float(result.thresholds[0].subs(values)) == pytest.approx(cut)
    truth = 0.7 * stats.norm.sf(cut, 0, 1.5) + 0.3 * stats.norm.cdf(cut, 2, 1.5)
    assert float(result.value.subs(values)) == pytest.approx(truth)


def test_a_tie_on_an_interval_and_no_tie_at_a_jump():
    result = sb.optimal_predictor("y ~ Bernoulli(1/2); x ~ Uniform(y, y + 2)")
    assert result.ties == (((x > 1) & (x < 2), (0, 1)),)
    result = sb.optimal_predictor("x ~ Uniform(-1, 1); y = x > 0")
    assert (result.ties, result.formula.subs(x, 0)) == ((), -1)


@pytest.mark.parametrize(
    ("laws", "options", "error", "message"),
    [
        ("x ~ Uniform{0, 1}; y = 2*x - 1", {"cost": "logistic"}, UnsupportedError, "keeps falling"),
        (NOISY, {"cost": "squared", "actions": "(0, 1)"}, UnsupportedError, "keeps falling"),
        (NOISY, {"cost": "max(9*(y - f), f - y)"}, UnsupportedError, "List the predictions"),
        ("z ~ Normal(0, 1); x = z^2; y = z", {"cost": "squared"}, UnsupportedError, "cannot be derived"),
        (NOISY, {}, InputError, 'cost="squared"'),
        (TWO, {"cost": "log(f)^2 + y"}, InputError, "may be undefined"),
        (NOISY, {"cost": "squared", "actions": "[2, 1]"}, InputError, "low end"),
        (NOISY, {"cost": "squared", "actions": "[0, x]"}, InputError, "cannot use x"),
        (NOISY, {"cost": "squared", "actions": "some"}, InputError, "actions is a set"),
        (NOISY, {"cost": "squared", "actions": [1, "reject"]}, InputError, "needs numbers"),
        ("x ~ Uniform{0, 1}; y ~ Uniform{0..2}", {"cost": REJECT}, InputError, "does not know the label 2"),
        ("x ~ Uniform{a, b}; y = x", {"cost": "squared"}, UnsupportedError, "may be equal"),
    ],
)
def test_refusals(laws, options, error, message):
    with pytest.raises(error, match=message):
        sb.optimal_predictor(laws, **options)


@pytest.mark.parametrize(
    ("laws", "options"),
    [
        (TWO, {"actions": [-1, 1]}),
        ("x ~ Uniform(0, 1); y ~ Bernoulli(x)", {"cost": REJECT}),
        (
            "x ~ Uniform{1..4}; y ~ Uniform{1..x}",
            {"cost": "absolute", "actions": "[0, B]", "constants": "B > 5"},
        ),
    ],
)
def test_a_result_is_saved_and_asked_again(laws, options):
    result = sb.optimal_predictor(laws, **options)
    assert sb.Result.from_json(result.to_json()) == result == pickle.loads(pickle.dumps(result))
    assert sb.ask(json.loads(json.dumps(result.problem))).to_text() == result.to_text()


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (("ill", "ill", "ill"), "“ill” everywhere."),
        (("ill", "well", "ill"), "“ill” where x = 0 or x = 2; “well” where x = 1."),
    ],
)
def test_points_with_the_same_prediction_are_named_together(labels, words):
    table = sb.Distribution.table(dict.fromkeys(enumerate(labels), "1/3"))
    assert f"which predicts {words}" in " ".join(sb.optimal_predictor(table).to_text().split())


def test_labels_that_may_coincide_get_no_probabilities_of_their_own():
    def text(label):
        law = f"x ~ 0.5*Uniform(0, 1) + 0.5*{{0: 1}}; y = {label}; e ~ Bernoulli(1/3)"
        return sb.optimal_predictor(law, cost="squared").to_text()

    assert "P(y = x | x)" in text("x + e") and "P(y = x | x)" not in text("x*e")
