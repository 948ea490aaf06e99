"""What rademacher_bound promises beyond each line: forms, trends, options and refusals."""

import itertools
import math
import pickle

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.chains.interpreter import all_signs, complexity

H, Abstract = sb.HypothesisClass, sb.AbstractClass
B, C = sp.symbols("B C", positive=True)
n, d = sp.symbols("n d", integer=True, positive=True)
IN_BALL = sb.Sample.symbolic("n", where="norm(x, 2) <= C; y in {-1, 1}")
GAUSSIAN = sb.KernelClass("exp(-norm(x - z, 2)^2/2)", radius="B")


def ball(formula="dot(w, x)", p=2, radius="B"):
    return H(formula, f"w in R^d; norm(w, {p}) <= {radius}")


WITH_RADIUS = {
    "l1": lambda r: ball(p=1, radius=r),
    "l3": lambda r: ball(p=3, radius=r),
    "tanh": lambda r: ball("tanh(dot(w, x))", radius=r),
    "squared": lambda r: ball(radius=r).loss_class("squared"),
    "kernel": lambda r: sb.KernelClass("(1 + dot(x, z))^2", radius=r),
    "network": lambda r: sb.classes.relu_network([r, 2, r]),
}


@pytest.mark.parametrize("name", WITH_RADIUS)
def test_bounds_fall_with_n_and_rise_with_the_radius(name):
    sample = sb.Sample.symbolic("n", where="norm(x, 2) <= 2; y in {-1, 1}", dimension=3)
    table = np.array(
        [
            [float(sb.rademacher_bound(WITH_RADIUS[name](r), sample, n=k)) for r in (0.5, 3)]
            for k in (1, 400, 10**12)
        ]
    )
    assert (np.diff(table, axis=0) < 0).all() and (np.diff(table, axis=1) > 0).all()


@pytest.mark.parametrize(
    ("declared", "sample", "rate"),
    [
        (ball(), {"sample": IN_BALL}, 1 / sp.sqrt(n)),
        (H("sign(dot(w, x))", "w in R^d"), {}, sp.sqrt(sp.log(n) / n)),
        (Abstract(vc_dimension=3), {"n": 50}, sp.sqrt(sp.log(n) / n)),
        (Abstract(growth="2^n"), {}, 1),
        (ball(p=3), {"sample": IN_BALL, "n": 50, "lemma": "linear-lp"}, n ** sp.Rational(-1, 3)),
        (H("sin(x)") | H("cos(x)"), {"n": 50}, 1 / sp.sqrt(n)),
        (H("sin(x)"), {"n": 50}, 0),
    ],
)
def test_rate(declared, sample, rate):
    assert sp.simplify(sb.rademacher_bound(declared, **sample).rate - rate).subs(n, 7).equals(0)


@pytest.mark.parametrize(
    ("declared", "predict"),
    [
        (H("w*x", "w in [-1, 2]"), lambda w, x: w * x),
        (H("tanh(w*x)", "w in [-1, 2]"), lambda w, x: np.tanh(w * x)),
        (H("x >= w", "w in R"), lambda w, x: np.where(x >= 2 * w, 1, -1)),
    ],
)
@pytest.mark.parametrize("law", ["table", "normal"])
def test_with_a_distribution_it_is_at_least_the_expected_complexity(declared, predict, law):
    weights = np.linspace(-1, 2, 61)[:, None]
    if law == "table":
        distribution, samples = "x ~ Uniform{-1, 0, 3}", itertools.product((-1, 0, 3), repeat=4)
    else:
        distribution, samples = "x ~ Normal(1, 2)", np.random.default_rng(0).normal(1, 2, (500, 4))
    mean = np.mean([complexity(predict(weights, np.array(points))) for points in samples])
    best = sb.rademacher_bound(declared, distribution=sb.Distribution(distribution), n=4)
    assert 0.3 < mean <= min(float(result) for result in (best, *best.alternatives))


def test_coordinates_are_not_alike_beside_a_label_that_follows_one():
    distribution = sb.Distribution("x ~ Normal(0, 1)^d; y = x1")
    with pytest.raises(sb.SymboundError, match="No finite bound"):
        sb.rademacher_bound(ball("y*dot(w, x)"), distribution=distribution)


def test_an_input_may_be_called_t():
    typed, usual = (H(f"{t}*sin(w*{t})", "w in [-1/100, 1/100]", inputs=t) for t in "tx")
    first, second = (sb.rademacher_bound(declared, [50, 100]) for declared in (typed, usual))
    assert first.value == second.value >= 50 * math.sin(1)


def test_a_set_that_holds_zero_only_in_few_dimensions():
    declared = H("a*dot(w, x)", "a in [0, 1]; w in R^d; norm(w - 1, 2) <= 2")
    bound = sb.rademacher_bound(declared, IN_BALL).value.subs({C: 1, d: 400, n: 1})
    assert bound >= (20 + 2) / 2  # at the point (1, ..., 1)/20, the predictions fill [0, 22]


@pytest.mark.parametrize("formula", ["sign(dot(w, x))", "sign(dot(w, x)) + sign(dot(u, x))"])
def test_a_growth_bound_is_in_the_dimension_of_the_sample(formula):
    declared = H(formula, "w, u in R^d" if "u" in formula else "w in R^d")
    best = sb.rademacher_bound(declared, sb.Sample.symbolic("n", where="x in R^m"))
    assert {s.name for r in (best, *best.alternatives) for s in r.value.free_symbols} == {"n", "m"}


def test_a_constraint_that_cannot_be_read_leaves_the_others():
    result = sb.rademacher_bound(H("w*x", "w in [-2, 2]; sin(w) >= 1/2"), [1, 2])
    assert result.value == sp.sqrt(5) and result.derivation[0].relation == "≤"


def test_points_that_nothing_bounds_stay_in_the_bound():
    result = sb.rademacher_bound(H("w*x", "w in [-B, B]"))
    assert result.value.has(sp.Sum) and "if the points stay bounded" in str(result)


@pytest.mark.parametrize("outer", ["tanh", "relu"])
def test_the_floor_beside_a_composed_kernel_class(outer):
    result = sb.rademacher_bound(GAUSSIAN.compose(outer), [0, 1, 3])
    gram = np.exp(-(np.subtract.outer([0, 1, 3], [0, 1, 3]) ** 2) / 2)
    rows = 2 * (signs := all_signs(3)) @ gram / np.sqrt((signs @ gram * signs).sum(axis=1, keepdims=True))
    truth = complexity(np.tanh(rows) if outer == "tanh" else np.maximum(rows, 0))
    assert truth / 4 < result.lower.subs(B, 2) <= truth <= result.value.subs(B, 2)


def test_the_floor_beside_a_symbolic_radius():
    lower = sb.rademacher_bound(H("sin(w*x)", "w in [-B, B]"), [1, 2]).lower
    for radius in (0.1, 1, 5):
        assert (
            0
            < lower.subs(B, radius)
            <= complexity(np.sin(np.linspace(-radius, radius, 99)[:, None] * [1, 2]))
        )


def test_lemma_picks_a_chain_and_lists_the_best_among_the_others():
    result = sb.rademacher_bound(ball(p=1), IN_BALL, lemma="linear-l1")
    assert result.theorem == "linear-l1" and result.alternatives[0].value == B * C / sp.sqrt(n)
    assert "tightest" not in str(result)


@pytest.mark.parametrize(
    ("declared", "sample", "words"),
    [
        (ball(), [(1, 0), (0, 1), (1, 1)], "is the tightest."),
        (ball(), IN_BALL, "is the tightest for large n."),
        (ball(p=1), sb.Sample.symbolic("n", where="norm(x, inf) <= C"), "is the tightest for large n and d."),
        (H("sin(w*x)", "w in [-B, B]"), IN_BALL, "may depend on the values"),  # Dudley wins for a large B
    ],
)
def test_the_ranking_claims_only_what_is_sure(declared, sample, words):
    assert words in " ".join(str(sb.rademacher_bound(declared, sample)).split())


def test_a_label_of_plus_or_minus_one_goes_into_the_outer_function():
    assert "G = {x ↦ ⟨w, x⟩ :" in str(sb.rademacher_bound(ball().loss_class("hinge"), IN_BALL))


def test_parts_are_numbered_only_when_there_are_several():
    one = str(sb.rademacher_bound(ball("tanh(dot(w, x))"), IN_BALL))
    assert "G = {" in one and "G1" not in one
    several = str(sb.rademacher_bound(H("b + dot(w, x)", "b in [-1, 1]; w in R^d; norm(w, 2) <= B"), IN_BALL))
    assert "G1 = {" in several and "G2 = {" in several and "|1|" not in several


@pytest.mark.parametrize("growth", ["best", "sauer", "polynomial", "exponential"])
def test_no_overflow(growth):
    result = sb.rademacher_bound(Abstract(vc_dimension=10**6), n=10**12, growth=growth)
    logarithm = 10**6 * math.log(10**12 if growth == "polynomial" else math.e * 10**6)
    assert float(result) == pytest.approx(math.sqrt(2 * logarithm / 10**12), rel=1e-6)
    assert sb.Result.from_json(result.to_json()) == result and "Answer" in str(result)


def test_an_abstract_class_uses_the_best_of_what_is_known():
    declared = Abstract(size=10**6, vc_dimension=2, growth="3*n")
    for size, count in ((2, 4), (100, 300), (10**9, 10**6)):
        result = sb.rademacher_bound(declared, n=size, lemma="growth-bound")
        assert float(result) == pytest.approx(math.sqrt(2 * math.log(count) / size))


def test_a_minimum_of_numbers_is_worked_out():
    assert sb.rademacher_bound(H("sign(dot(w, x))", "w in R^3"), n=100).value == sp.sqrt(sp.log(9903) / 50)


@pytest.mark.slow
def test_results_are_saved_asked_again_and_typeset(typeset):
    results = [
        sb.rademacher_bound(H("b + tanh(dot(w, x))", "b in [0, 1]; w in R^d; norm(w, 1) <= B"), IN_BALL),
        sb.rademacher_bound(ball("sin(dot(w, x))", p=3), IN_BALL, lemma="dudley"),
        sb.rademacher_bound(sb.classes.relu_network(["B", 2]) | GAUSSIAN.compose("tanh"), [1, 2]),
        sb.rademacher_bound(Abstract(vc_dimension="d").loss_class(), growth="exponential"),
        sb.rademacher_bound(ball(), distribution=sb.Distribution("x ~ Normal(0, s)^d")),
    ]
    for result in results:
        assert sb.Result.from_json(result.to_json()) == pickle.loads(pickle.dumps(result)) == result
        assert sb.ask(result.problem).value == result.value
        assert "upper bound" in typeset(result.to_latex(document=True))


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: sb.rademacher_bound(H("w*x", "w in R"), [1]), "Bound the parameters"),
        (lambda: sb.rademacher_bound(ball("exp(dot(w, x))")), "declare a support"),
        (lambda: sb.rademacher_bound(GAUSSIAN.compose("log"), [1]), "always defined"),
        (lambda: sb.rademacher_bound(ball(), IN_BALL, lemma="massart"), "Those that apply are: linear-l2"),
        (lambda: sb.rademacher_bound(GAUSSIAN.compose("sign"), [1], lemma="contraction"), "No chain"),
        (lambda: sb.rademacher_bound(ball(), IN_BALL, growth="fast"), "Choose one of"),
        (lambda: sb.rademacher_bound(ball(), [1], n=5), "size of its own"),
        (lambda: sb.rademacher_bound(ball(), IN_BALL, n=0), "whole number"),
        (
            lambda: sb.rademacher_bound(ball(), [1], distribution=sb.Distribution("x ~ Normal(0, 1)")),
            "not both",
        ),
        (lambda: sb.rademacher_bound(ball().loss_class(), IN_BALL), "classifier"),
        (lambda: sb.rademacher_bound(sb.BlackBoxClass(lambda x, y: y), [1]), "black box"),
        (lambda: sb.rademacher_bound(sb.KernelClass("-1 - x*z")), "no kernel"),
        (lambda: sb.rademacher_bound(Abstract(growth="5 - n")), "at least 1"),
        (lambda: sb.rademacher_bound(sb.classes.relu_network([-1, 2])), "negative"),
        (lambda: sb.classes.relu_network([]), "a bound for each"),
        (lambda: Abstract(), "Say what is known"),
        (lambda: Abstract(size=0), "whole number"),
        (lambda: Abstract(vc_dimension="n"), "cannot depend on n"),
        (lambda: sb.empirical_rademacher(Abstract(size=2), [1]), "Ask for rademacher_bound"),
    ],
)
def test_refusal(ask, words):
    with pytest.raises(sb.SymboundError, match=words):
        ask()


def test_the_mean_trace_counts_every_coordinate():
    kernel = sb.KernelClass("1 + dot(x, z)", radius=1)
    for law in ("x ~ Normal(0, 3)^4", "x ~ Normal(0, 3)^d"):
        value = sb.rademacher_bound(kernel, distribution=law, n=100).value
        assert value.subs(dict.fromkeys(value.free_symbols, 4)) == sp.sqrt(1 + 4 * 9) / 10


def test_the_diagonal_of_a_gaussian_kernel_is_one_in_any_dimension():
    result = sb.rademacher_bound(
        sb.KernelClass("exp(-norm(x - z, 2)^2)", radius=2), n=100, lemma="kernel-trace"
    )
    assert result.value == sp.Rational(1, 5) and "the trace is 100" in " ".join(result.to_text().split())


@pytest.mark.parametrize(("growth", "n"), [("n^2 + c", 100), ("n^2 + 7", "n")])
def test_a_declared_growth_may_keep_a_symbol(growth, n):
    value = sb.rademacher_bound(sb.AbstractClass(growth=growth), n=n, lemma="declared-growth").value
    numbers = {symbol: {"c": 7, "n": 100}[symbol.name] for symbol in value.free_symbols}
    assert float(value.subs(numbers)) == pytest.approx(np.sqrt(2 * np.log(10_007) / 100))
