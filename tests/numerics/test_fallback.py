"""Answers that no method computes: by scaling, from a ladder, or between bounds. See docs/fallback.md."""

from itertools import product

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.errors import EmptySetError, UnsupportedError
from tests import search_oracle as search

H = sb.HypothesisClass
PLANE, LINE = [(1, 0), (0, 1), (1, 1)], [0, 1, 3]
BUMPS = H("exp(-(x - c)^2)", "c in [-B, B]")
LINES, RBF = H("w*x", "w in [-1, 1]"), sb.KernelClass("exp(-(x - z)^2)")

pytestmark = pytest.mark.slow


def ends(result, **values):
    pair = result.lower, result.upper
    return [float(end.subs({s: values[s.name] for s in end.free_symbols})) for end in pair]


def check(result, truth, **values):
    low, high = ends(result, **values)
    assert low - 1e-7 <= truth <= high + 1e-6, values
    return low, high


def lemmas(result):
    return {step.lemma.name for step in result.derivation}


def bump(theta, x, y):
    return np.exp(-((x - theta[0]) ** 2))


def unit(theta, x, y):
    return np.tanh(theta[0] * x[:, 0] + theta[1] * x[:, 1])


def test_a_ladder_holds_the_complexity_closely_and_goes_to_zero():
    found = sb.empirical_rademacher(H("tanh(dot(w, x))", "norm(w) <= B"), PLANE)
    for b in (0.001, 0.1, 0.45, 1, 2.5, 10, 40):
        truth = search.rademacher(unit, [(-b, b)] * 2, PLANE, project=search.onto_ball(b))
        low, high = check(found, truth, B=b)
        assert high <= 2.1 * low
    assert found.kind == "enclosure" and "write a number in place of B" in " ".join(str(found).split())
    assert sb.Result.from_json(found.to_json()) == found and sb.verify(found).ok


@pytest.mark.parametrize(
    ("where", "interval", "values"),
    [
        ("abs(c) <= 1/B", lambda b: (-1 / b, 1 / b), (0.05, 0.6, 1, 30)),
        ("c in [-2, B]", lambda b: (-2, b), (-1.5, 0, 0.75, 12)),
        ("c in [-B, B]; B in [2, 3]", lambda b: (-b, b), (2, 2.55, 3)),
        ("c in [B, 2*B]", lambda b: (b, 2 * b), (0.05, 0.6, 1, 5)),
    ],
)
def test_sets_that_shrink_grow_on_one_side_or_move(where, interval, values):
    found = sb.empirical_rademacher(H("exp(-(x - c)^2)", where), LINE)
    assert ("nested-classes" in lemmas(found)) == ("2*B" not in where)
    for b in values:
        check(found, search.rademacher(bump, [interval(b)], LINE), B=b)


def test_a_constant_in_the_formula_gives_no_ladder():
    found = sb.empirical_rademacher(H("exp(-(x - c - B)^2)", "c in [-B, B]", constants="B > 0"), LINE)
    assert "nested-classes" not in lemmas(found)
    check(found, search.rademacher(bump, [(0, 3)], LINE), B=1.5)


@pytest.mark.parametrize(
    ("formula", "where", "factor"),
    [
        ("a*exp(-(x - c)^2)", "a in [B, 2*B]; c in [-1, 1]", 3),
        ("a^2*exp(-(x - c)^2)", "a^4 <= B; c in [-1, 1]", 3**0.5),
        ("exp(-(x - c/B)^2)", "c in [-B, B]", 1),
        ("max(a, B)*exp(-(x - c)^2)/B^2", "a in [0, 2*B]; c in [-1, 1]", 1 / 3),
    ],
)
def test_a_scale_comes_out_and_leaves_a_narrow_answer(formula, where, factor):
    constants = "B > 0" if "B" in formula else None
    found = sb.empirical_rademacher(H(formula, where, constants=constants), LINE)
    typed = H(formula.replace("B", "3"), where.replace("B", "3"))
    low, high = check(found, float(sb.empirical_rademacher(typed, LINE, tol=1e-8)), B=3)
    assert high - low < 1e-5 and high == pytest.approx(factor * ends(found, B=1)[1])
    assert sb.verify(found).ok


def test_a_factor_of_unknown_sign_comes_out_of_a_mean_but_not_of_a_supremum():
    scaled = H("k*exp(-(x - c)^2)", "c in [-1, 1]", constants="k in R")
    mean, best = sb.empirical_rademacher(scaled, LINE), sb.supremum(scaled, LINE, "++-")
    assert "homogeneity" in lemmas(mean) - lemmas(best)
    for k in (-2, 2):
        arguments = (lambda t, x, y, k=k: k * bump(t, x, y)), [(-1, 1)], LINE
        check(mean, search.rademacher(*arguments), k=k)
        check(best, search.supremum(*arguments, signs=[1, 1, -1]).value, k=k)


def test_a_kink_keeps_a_factor_of_unknown_sign_inside():
    found = sb.empirical_rademacher(H("relu(k*exp(-(x - c)^2))", "c in [-1, 1]", constants="k in R"), LINE)
    check(found, 0, k=-1)


def test_the_witness_of_a_supremum_is_scaled_too():
    found = sb.supremum(H("a*exp(-(x - c)^2)", "a in [-A, A]; c in [-1, 1]"), LINE, "--+")
    assert found.witness["a"] == -sp.Symbol("A", positive=True) and sb.verify(found).ok


def test_sampled_values_share_delta():
    found = sb.empirical_rademacher(BUMPS, LINE, method="monte-carlo", draws=200, delta=0.01)
    assert found.confidence == sp.Rational(99, 100) and "probability at least 0.99" in str(found)
    check(found, search.rademacher(bump, [(-2, 2)], LINE), B=2)


def test_a_margin_loss_reads_its_labels_as_signs_at_each_value():
    losses = H("dot(w, x)", "norm(w) <= B").loss_class("logistic")
    found = sb.supremum(losses, sb.Sample(PLANE, y=[1, 0, 1]), "+-+")

    def loss(theta, x, y):
        return np.log1p(np.exp(-y * (theta[0] * x[:, 0] + theta[1] * x[:, 1])))

    for b in (0.05, 1.2, 20):
        truth = search.supremum(loss, [(-b, b)] * 2, PLANE, [1, -1, 1], search.onto_ball(b), signs=[1, -1, 1])
        check(found, truth.value, B=b)


@pytest.mark.parametrize("ridge", [None, 0.1])
def test_a_least_cost_falls_along_the_ladder(ridge):
    labels = np.array([0, 1, 0.5])
    found = sb.erm(BUMPS, sb.Sample(LINE, y=labels), ridge=ridge)
    for b in (0.01, 0.6, 1, 4, 25):
        c = np.linspace(-b, b, 100_001)[:, None]
        costs = ((np.exp(-((np.array(LINE) - c) ** 2)) - labels) ** 2).mean(axis=1) + (ridge or 0) * c[
            :, 0
        ] ** 2
        low, high = check(found, costs.min(), B=b)
        assert high - low < 0.25
    assert found.formula is None and found.parameters is None
    assert sb.Result.from_json(found.to_json()) == found and sb.verify(found).ok


def test_a_fit_with_two_constants_and_an_open_range():
    found = sb.erm(H("tanh(a*x + b)", "a in (0, B); b in [-A, A]"), sb.Sample(LINE, y=[0, 1, 0]))
    a, b = np.meshgrid(np.linspace(0, 2, 801), np.linspace(-1, 1, 801))
    check(found, np.min(sum((np.tanh(a * x + b) - y) ** 2 for x, y in zip(LINE, [0, 1, 0]))) / 3, A=1, B=2)


def test_symbolic_points_get_two_ends():
    found = sb.empirical_rademacher(H("exp(-(x - c)^2)", "c in [-1, 1]"), [0, "a"])
    for a in (-2, 0.3, 5):
        assert check(found, search.rademacher(bump, [(-1, 1)], [0, a]), a=a)[0] > 0


def test_a_composed_kernel_class_lies_between_a_few_functions_and_its_chain():
    x = np.array(LINE, float)
    root = np.linalg.cholesky(np.exp(-((x[:, None] - x) ** 2)))
    found = sb.empirical_rademacher(RBF.hull().compose("tanh"), LINE)

    def squashed(theta, row, y):
        return np.tanh(sum(theta[k] * row[:, k] for k in range(3)))

    truth = search.rademacher(squashed, [(-1, 1)] * 3, root, project=search.onto_ball(1))
    low, high = check(found, truth)
    assert 0.95 * truth < low and high < 1.2 * truth and sb.verify(found).ok


def test_a_composed_sum_with_a_listed_class():
    rows = np.array([[1, 0, 1], [0, 1, -1]])
    found = sb.empirical_rademacher((LINES + sb.FiniteClass(rows)).compose("tanh"), LINE)
    values = np.tanh(np.linspace(-1, 1, 20_001)[:, None, None] * np.array(LINE) + rows).reshape(-1, 3)
    truth = (values @ np.array(list(product((1, -1), repeat=3))).T).max(axis=0).mean() / 3
    assert check(found, truth)[0] > 0.7 * truth


@pytest.mark.parametrize("values", ["{-1, 1}", "[-1, 1]", "(-1, 1)"])
def test_a_member_of_all_functions_gives_equal_points_one_value(values):
    sample = sb.Sample([2, 2, 1], y=[1, -1, 1])
    result = sb.empirical_rademacher(sb.classes.all_functions(values).loss_class("absolute").hull(), sample)
    rows = [(abs(a - 1), abs(a + 1), abs(b - 1)) for a, b in product((-1, 1), repeat=2)]
    truth = np.mean([max(np.dot(rows, signs)) / 3 for signs in product((-1, 1), repeat=3)])
    assert truth - 0.01 <= result.lower <= truth + 1e-12 <= result.upper + 2e-12


def test_a_union_inside_a_composed_sum_is_taken_member_by_member():
    found = sb.empirical_rademacher(
        ((LINES | H("v*x^2", "v in [0, 1]")) + H("b", "b in [0, 1]")).compose("tanh"), LINE
    )
    lines = search.suprema(lambda t, x, y: np.tanh(t[0] * x + t[1]), [(-1, 1), (0, 1)], LINE)
    squares = search.suprema(lambda t, x, y: np.tanh(t[0] * x**2 + t[1]), [(0, 1), (0, 1)], LINE)
    low, high = check(found, np.mean([max(a.value, b.value) for a, b in zip(lines, squares)]))
    assert high - low < 1e-5 and sb.verify(found).ok


def test_what_is_still_refused():
    with pytest.raises(UnsupportedError, match="No exact method"):
        sb.empirical_rademacher(BUMPS, LINE, method="exact")
    with pytest.raises(UnsupportedError, match="rademacher_bound"):
        sb.empirical_rademacher(sb.AbstractClass(size=4), LINE)
    with pytest.raises(sb.SymboundError, match="defined"):
        sb.empirical_rademacher(H("log(1 + w*x)*sin(w)", "w in [-B, B]"), LINE)


def test_a_bound_reads_the_upper_end_only_if_it_is_handed_one():
    sample = sb.Sample(LINE, y=[0, 1, 1], where="x in [0, 3]; y in [0, 1]")
    found = sb.empirical_rademacher(BUMPS, sample)
    own = sb.generalization_bound(BUMPS, sample=sample, cost="absolute")
    handed = sb.generalization_bound(BUMPS, sample=sample, cost="absolute", complexity=found)
    assert "nested-classes" not in lemmas(own)
    (b,) = found.upper.free_symbols
    assert float(handed.terms["complexity"].subs(b, 1)) == pytest.approx(2 * ends(found, B=1)[1])
    assert sb.verify(handed).ok


def test_an_enclosure_assumes_that_the_class_has_a_member():
    problem = {"ask": "sup", "class": "relu(a*x + b)^2", "points": [1], "signs": [1], "constants": "B > 0"}
    problem |= {"where": "a > 1; b >= 0; a^2 + b^2 <= B"}
    (condition,) = sb.ask(problem).conditions
    (size,) = condition.free_symbols
    assert [bool(condition.subs(size, k)) for k in (0.5, 1, 1.01)] == [False, False, True]
    with pytest.raises(EmptySetError):
        sb.ask(problem | {"constants": "0 < B <= 1"})
    unsolved = sb.ask(problem | {"where": "a in (0, 3]; b in [0, 1]; 1/a + log(a) + b <= B", "timeout": 0.2})
    assert "Assumed. The constants are such that F is not empty." in unsolved.to_text()
