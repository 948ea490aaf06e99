import pickle
import re

import numpy as np
import pytest
import sympy as sp
from sklearn.datasets import load_diabetes, load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression, QuantileRegressor, Ridge
from sklearn.svm import SVC

import symbound as sb

R, H, x = sp.Rational, sb.HypothesisClass, sp.Symbol("x")
LINES, PLANES = H("w0 + w1*x", "w0, w1 in R"), H("b + dot(w, x)", "b in R; w in R^d")
DATA = sb.Sample([1, 2, 3, 4], y=[1, 3, 2, 5])
MIXED, APART = (sb.Sample([1, 2, 3, 4], y=y) for y in ([0, 1, 0, 1], [0, 0, 1, 1]))


def weights(result):
    return [float(value) for value in result.parameters.values()]


def lemmas(result):
    return {step.lemma.name for step in result.derivation}


def by_name(value):
    return value.xreplace({symbol: sp.Symbol(symbol.name) for symbol in value.free_symbols})


def test_a_line_by_the_normal_equations():
    fit = sb.erm(LINES, DATA)
    assert (fit.kind, fit.value, fit.cost.value) == ("exact", R(27, 40), R(27, 40))
    assert (fit.formula, fit.parameters, fit.unique) == (11 * x / 10, {"w0": 0, "w1": R(11, 10)}, True)
    assert {"empirical-risk-minimisation", "matrix-form", "normal-equations"} <= lemmas(fit)
    assert sb.empirical_cost(fit.formula, DATA, cost="squared").value == fit.value
    assert sb.erm(LINES, DATA, cost="(y - f)^2").value == fit.value


@pytest.mark.parametrize(
    ("options", "model"),
    [
        ({}, LinearRegression()),
        ({"method": "enclosure"}, LinearRegression()),
        ({"ridge": 0.001}, Ridge(alpha=0.442)),
        ({"ridge": 0.001, "method": "enclosure"}, Ridge(alpha=0.442)),
    ],
)
def test_least_squares_agrees_with_scikit_learn_on_diabetes(options, model):
    points, y = load_diabetes(return_X_y=True)
    fit, model = sb.erm(PLANES, sb.Sample(points, y=y), **options), model.fit(points, y)
    cost = np.mean((model.predict(points) - y) ** 2)
    assert fit.kind == options.get("method", "exact")
    assert weights(fit) == pytest.approx([model.intercept_, *model.coef_], rel=1e-6)
    assert float(fit.cost) == pytest.approx(cost, rel=1e-7)
    assert float(fit) == pytest.approx(cost + options.get("ridge", 0) * model.coef_ @ model.coef_, rel=1e-10)


@pytest.mark.slow
def test_constrained_and_absolute_fits_agree_with_scikit_learn_on_diabetes():
    points, y = load_diabetes(return_X_y=True)
    sample = sb.Sample(points, y=y)
    positive = LinearRegression(positive=True).fit(points, y)
    fit = sb.erm(H("b + dot(w, x)", "b in R; w in R^d; w >= 0"), sample)
    assert fit.kind == "exact" and "first-order-optimality" in lemmas(fit)
    assert weights(fit) == pytest.approx([positive.intercept_, *positive.coef_])
    median, fit = QuantileRegressor(alpha=0).fit(points, y), sb.erm(PLANES, sample, cost="absolute")
    assert fit.kind == "exact" and "subgradient-optimality" in lemmas(fit)
    assert float(fit) == pytest.approx(np.abs(median.predict(points) - y).mean(), rel=1e-9)


def test_hinge_and_logistic_agree_with_scikit_learn_on_iris():
    points, y = (each[50:] for each in load_iris(return_X_y=True))
    sample = sb.Sample(points, y=y)
    for cost, model in (
        ("hinge", SVC(kernel="linear", tol=1e-9)),
        ("logistic", LogisticRegression(solver="newton-cholesky", tol=1e-12)),
    ):
        fit, model = sb.erm(PLANES, sample, cost=cost, ridge=1 / 200), model.fit(points, y)
        assert weights(fit) == pytest.approx([*model.intercept_, *model.coef_[0]], rel=1e-3)
        assert fit.kind == ("exact" if cost == "hinge" else "enclosure")
        assert fit.upper - fit.lower < 1e-9 and fit.attained


def test_the_bias_is_penalised_only_if_asked():
    constants, sample = H("c", "c in R"), sb.Sample([0, 1], y=[1, 3])
    assert sb.erm(constants, sample, ridge=1).parameters == {"c": 2}
    fit = sb.erm(constants, sample, ridge=1, penalise_bias=True)
    assert (fit.parameters, fit.value, fit.cost.value) == ({"c": 1}, 3, 2)


def test_rank_deficiency_gives_the_shortest_weights_and_describes_the_others():
    fit = sb.erm(H("a + b*x + c*x^2", "a, b, c in R"), sb.Sample([1, 2, 2], y=[1, 2, 4]))
    assert weights(fit) == pytest.approx(np.linalg.pinv([[1, 1, 1], [1, 2, 4], [1, 2, 4]]) @ [1, 2, 4])
    assert (fit.value, fit.unique) == (R(2, 3), False)
    assert "t·(2, -3, 1)" in " ".join(str(fit).split())


@pytest.mark.slow
def test_symbolic_data_ridge_and_bounds():
    a, b, c, weight, limit = sp.symbols("a b c lambda B")
    fit = sb.erm(LINES, sb.Sample([0, "a"], y=["b", "c"]))
    assert fit.value == 0 and sp.simplify(by_name(fit.parameters["w1"]) - (c - b) / a) == 0
    assert "a ≠ 0" in str(fit)
    slope = sb.erm(H("w*x", "w in R"), DATA, ridge="lambda").parameters["w"]
    assert sp.simplify(by_name(slope) - 33 / (30 + 4 * weight)) == 0
    clipped = by_name(sb.erm(H("w*x", "w in [-B, B]"), DATA).parameters["w"])
    assert [clipped.subs(limit, value) for value in (1, 2)] == [1, R(11, 10)]


def test_the_formula_for_any_number_of_points_holds_for_four():
    general = sb.erm(LINES, sb.Sample.symbolic("n")).value

    def total(each):
        inputs = each.function.atoms(sp.Indexed)
        points = ({"x": R(a), "y": R(b)} for a, b in zip((1, 2, 3, 4), (1, 3, 2, 5)))
        return sum(each.function.xreplace({v: point[v.base.name] for v in inputs}) for point in points)

    assert by_name(general.xreplace({each: total(each) for each in general.atoms(sp.Sum)})).subs("n", 4) == R(
        27, 40
    )


def test_a_ball_is_exact_where_it_closes_and_else_enclosed():
    assert sb.erm(H("w0 + w1*x", "w0^2 + w1^2 <= 4"), DATA).value == R(27, 40)
    nearest = sb.erm(sb.classes.linear(), sb.Sample([(1, 0), (0, 1)], y=[3, 4]))
    assert (nearest.kind, nearest.value, nearest.parameters) == ("exact", 8, {"w1": R(3, 5), "w2": R(4, 5)})
    fit, angles = sb.erm(H("w0 + w1*x", "w0^2 + w1^2 <= 1"), DATA), np.linspace(0, 2, 200_001)
    costs = (
        sum((np.cos(angles) + np.sin(angles) * a - b) ** 2 for a, b in zip((1, 2, 3, 4), (1, 3, 2, 5))) / 4
    )
    assert fit.kind == fit.cost.kind == "enclosure" and "duality-gap" in lemmas(fit)
    assert fit.lower <= costs.min() <= fit.upper + 1e-8 and fit.upper - fit.lower < 1e-6


def test_an_open_set_has_an_infimum():
    fit = sb.erm(H("w*x", "w in (0, 1)"), DATA)
    assert (fit.value, fit.attained, fit.formula, fit.parameters) == (R(3, 4), False, None, None)


def test_high_degree_is_exact_and_its_formula_can_be_fed_back():
    draw = np.random.default_rng(0)
    points = draw.uniform(-1, 1, 60)
    sample = sb.Sample(points, y=(y := np.sin(3 * points) + draw.normal(size=60) / 5))
    fit = sb.erm(sb.classes.polynomials(10, 10**6), sample)
    residuals = np.polyval(np.polyfit(points, y, 10), points) - y
    assert fit.kind == "exact" and float(fit) == pytest.approx(np.mean(residuals**2), rel=1e-9)
    assert float(sb.empirical_cost(fit.formula, sample, cost="squared")) == pytest.approx(float(fit))


@pytest.mark.slow
def test_a_large_sample_is_enclosed_even_with_a_repeated_feature():
    draw = np.random.default_rng(1)
    points = draw.integers(0, 9, size=(13_000, 3))
    points[:, 2] = points[:, 0] + points[:, 1]
    y = points @ [1, 2, 3] + draw.normal(size=len(points))
    fit, model = sb.erm(PLANES, sb.Sample(points, y=y)), LinearRegression().fit(points, y)
    assert fit.kind == "enclosure" and fit.upper - fit.lower < 1e-8
    assert fit.lower <= np.mean((model.predict(points) - y) ** 2) <= fit.upper


def test_labels_are_mapped_for_classification_only():
    fit = sb.erm(sb.classes.thresholds(), sb.Sample([1, 2, 3, 4], y=["no", "yes", "no", "yes"]))
    assert (fit.value, fit.parameters, fit.unique) == (R(1, 4), {"t": R(3, 2)}, False)
    text = " ".join(str(fit).split())
    assert "“no” is read as -1" in text and "2 labelings of the sample tie" in text and "leftmost" in text
    assert {"best-labeling", "cheapest-changes"} <= lemmas(fit)
    assert sb.erm(H("c", "c in R"), APART).parameters == {"c": R(1, 2)}


def test_a_cost_table_moves_the_threshold():
    table = {(0, 0): 0, (1, 1): 0, (1, 0): 10, (0, 1): 1}
    fit = sb.erm(sb.classes.thresholds(), MIXED, cost=table)
    assert (fit.value, fit.parameters, fit.unique) == (R(1, 4), {"t": R(7, 2)}, True)


@pytest.mark.slow
def test_unions_of_intervals_on_hundreds_of_points():
    points = np.arange(400)
    y = np.where(points // 50 % 2, 1, -1)
    y[[10, 75, 260]] *= -1
    errors = [400 * sb.erm(sb.classes.intervals(k), sb.Sample(points, y=y)).value for k in (3, 4, 5)]
    assert errors == [49 + 2, 3, 2]  # three intervals give up a block, which holds 49 positive points


def test_separable_data_need_no_list_of_labelings():
    points, y = load_iris(return_X_y=True)
    fit = sb.erm(sb.classes.half_spaces(), sb.Sample(points, y=y == 0))
    *w, b = weights(fit)
    assert fit.value == 0 and "cheapest-everywhere" in lemmas(fit)
    assert ((points @ w + b >= 0) == (y == 0)).all()


def test_finite_classes_and_all_functions():
    fit = sb.erm(sb.FiniteClass([[1, 1, 1, 1], [-1, 1, 1, 1], [-1, -1, -1, 1]]), APART)
    assert (fit.value, fit.index, fit.predictions, fit.unique) == (R(1, 4), 1, (-1, 1, 1, 1), False)
    assert "every-hypothesis" in lemmas(fit)
    assert sb.erm(H("k*x", "k in {0..3}"), DATA).parameters == {"k": 1}
    fit = sb.erm(sb.classes.all_functions(), sb.Sample([1, 1, 1, 2], y=[0, 1, 1, 0]))
    assert (fit.value, fit.predictions) == (R(1, 4), (1, 1, 1, -1)) and "point-by-point" in lemmas(fit)


def test_cases_are_fitted_one_by_one():
    fit = sb.erm(H("a*x^k", "a in R; k in {1..3}"), sb.Sample([1, 2, 3], y=[2, 8, 18]))
    assert (fit.value, fit.parameters) == (0, {"a": 2, "k": 2}) and "best-case" in lemmas(fit)


@pytest.mark.slow
def test_a_union_of_classifiers_names_the_member_that_won():
    inner = -1 * (sb.classes.thresholds() | H("x >= 2"))
    for other, labels, words in (
        (H("x >= 9"), [1, 1, 1, -1], "with f̂ ∈ F1, t = 7/2."),
        (H("abs(x - c) <= 1/2", "c in {2, 3}"), [-1, 1, -1, -1], "with f̂ ∈ F3, c = 2."),
        (H("x >= 4"), [-1, -1, -1, 1], "with f̂ ∈ F3."),
    ):
        text = " ".join(str(sb.erm(inner | other, sb.Sample([1, 2, 3, 4], y=labels))).split())
        assert words in text and "member" not in text


def test_the_steps_of_least_squares_can_be_followed():
    text = " ".join(str(sb.erm(H("w*x + b", "w, b in R"), DATA)).split())
    assert "linear in θ = (w, b)" in text and "(1/4)·(39 - 363/10)" in text
    assert "linear in w = (w0, w1)" in str(sb.erm(LINES, DATA))
    assert "X = [1, 0.13; 1, 0.5]" in str(sb.erm(LINES, sb.Sample([0.13, 0.5], y=[1, 2])))
    mixed = sb.erm(LINES, sb.Sample([0, 1], y=["1/3", "1/10007"]))
    assert re.search(r"f̂\(x\) ≈ 0\.333\d* - 0\.333\d*·x", str(mixed))


def test_a_cost_is_known_by_its_formula():
    for name, typed in (("hinge", "max(1 - f*y, 0)"), ("logistic", "log(exp(-f*y) + 1)")):
        own = sb.erm(LINES, sb.Sample([1, 2, 3, 4], y=[-1, 1, -1, 1]), cost=typed)
        assert (own.kind, own.value) == ((named := sb.erm(LINES, MIXED, cost=name)).kind, named.value)
    # A typed cost leaves the labels as they are. At w = 1/2 the two costs are 0 and 3/2.
    assert sb.erm(H("w", "w in R"), sb.Sample([1, 2], y=[2, -1]), cost="max(1 - f*y, 0)").value == R(3, 4)


@pytest.mark.slow
def test_separable_logistic_fits_are_not_attained():
    fit = sb.erm(LINES, APART, cost="logistic")
    assert (fit.kind, fit.value, fit.attained, fit.formula) == ("exact", 0, False, None)
    partly = sb.erm(LINES, sb.Sample([1, 2, 2, 3], y=[0, 0, 1, 1]), cost="logistic")
    assert partly.attained is False and "separation" in lemmas(partly)
    assert partly.lower <= sp.log(2) / 2 <= partly.upper < partly.lower + 1e-9
    assert sb.erm(LINES, APART, cost="logistic", ridge=0.1).attained
    assert sb.erm(H("w0 + w1*x", "w0 + w1 <= 0"), APART, cost="logistic").attained is False


@pytest.mark.parametrize("ridge", [0, 1])
def test_an_equation_among_free_weights_is_certified(ridge):
    options = {"cost": "logistic", "ridge": ridge, "penalise_bias": True}
    fit, b = sb.erm(H("a + b*x", "a + b = 1"), MIXED, **options), np.linspace(-1, 1, 200_001)
    costs = sum(np.logaddexp(0, -y * (1 - b + b * a)) for a, y in zip((1, 2, 3, 4), (-1, 1, -1, 1))) / 4
    assert fit.lower <= (costs + ridge * ((1 - b) ** 2 + b**2)).min() <= fit.lower + 1e-8
    assert sum(fit.parameters.values()) == 1


def test_a_nonlinear_class_is_enclosed():
    points, y = np.array([1, 2, 3, 5, 8]), np.array([1, 0, -1, 1, 0])
    fit = sb.erm(H("sin(w*x)", "w in [0, 3]"), sb.Sample(points, y=y))
    grid = ((np.sin(np.linspace(0, 3, 300_001)[:, None] * points) - y) ** 2).mean(axis=1).min()
    assert fit.kind == "enclosure" and "branch-and-bound" in lemmas(fit)
    assert fit.lower <= grid <= fit.upper + 1e-8 and fit.upper - fit.lower < 1e-6


@pytest.mark.parametrize("cost", ["squared", "absolute", "hinge", "logistic"])
def test_the_ball_of_the_linear_kernel_is_the_euclidean_ball(cost):
    sample = sb.Sample([(1, 0), (1, 2), (-1, 1), (0, 3)], y=[1, -1, 1, -1])
    kernel = sb.erm(sb.KernelClass("dot(x, z)", radius=0.4), sample, cost=cost)
    plain = sb.erm(sb.classes.linear(radius=0.4), sample, cost=cost)
    assert max(kernel.lower, plain.lower) <= min(kernel.upper, plain.upper) and "representer" in lemmas(
        kernel
    )
    assert kernel.upper - kernel.lower < 1e-6
    assert float(sb.empirical_cost(kernel.formula, sample, cost=cost)) == pytest.approx(
        float(plain), rel=1e-5
    )


@pytest.mark.parametrize(
    ("hypotheses", "sample", "options", "message"),
    [
        (LINES, [1, 2], {}, "needs labels"),
        (LINES, sb.Sample([1, 2], y=["no", "yes"]), {}, "needs numbers"),
        (LINES, MIXED, {"cost": "zero_one"}, "for classifiers"),
        (LINES, DATA, {"cost": "hinge"}, "two kinds of label"),
        (LINES, DATA, {"ridge": -1}, "must not be negative"),
        (LINES, DATA, {"method": "monte-carlo"}, "no sampling"),
        (LINES, MIXED, {"cost": "logistic", "method": "exact"}, "No exact method"),
        (LINES, sb.Sample.symbolic("n"), {"cost": "absolute"}, "only least squares"),
        (H("exp(-(w - x)^2)", "w in [-B, B]"), DATA, {"method": "exact"}, "No exact method"),
        (H("w*y", "w in R"), DATA, {}, "cannot use the label"),
        (sb.classes.thresholds(), MIXED, {"ridge": 1}, "ridge needs"),
        (sb.classes.thresholds(), DATA, {"cost": {(1, 1): 0, (-1, 1): 1}}, "does not know the label"),
        (sb.AbstractClass(size=3), MIXED, {}, "typed as a formula"),
    ],
)
def test_refusals(hypotheses, sample, options, message):
    with pytest.raises(sb.SymboundError, match=message):
        sb.erm(hypotheses, sample, **options)


@pytest.mark.slow
def test_results_are_saved_and_typeset(typeset):
    results = [
        sb.erm(LINES, DATA, ridge="lambda"),
        sb.erm(sb.classes.polynomials(3), DATA),
        sb.erm(LINES, sb.Sample.symbolic("n")),
        sb.erm(LINES, MIXED, cost="hinge"),
        sb.erm(LINES, APART, cost="logistic"),
        sb.erm(sb.classes.intervals(2), MIXED),
    ]
    for result in results:
        loaded = sb.Result.from_json(result.to_json())
        assert (loaded.to_latex(), loaded.problem) == (result.to_latex(), result.problem)
        assert pickle.loads(pickle.dumps(result)).parameters == loaded.parameters == result.parameters
    body = "".join(result.to_latex() for result in results[1:])
    document = results[0].to_latex(document=True).replace(r"\end{document}", body + r"\end{document}")
    assert "normal equations" in typeset(document)
