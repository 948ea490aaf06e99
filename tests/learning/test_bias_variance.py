import pickle
import re

import pytest
import sympy as sp

import symbound as sb

LINES = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in R")
SLOPES = sb.HypothesisClass("w*x", where="w in R")
CONSTANTS = sb.HypothesisClass("c", where="c in R")
VECTORS = sb.HypothesisClass("dot(w, x)", where="w in R^d")
SINE = "x ~ Uniform(-1, 1); y = sin(pi*x)"
NORMAL = "x ~ Normal(0, 1); y = 2*x + e; e ~ Normal(0, s)"
NOISY = "x ~ Uniform(-1, 1); y = x + e; e ~ Normal(0, 1)"
TABLE = sb.Distribution.table({(0, -1): 0.25, (0, 1): 0.25, (1, 1): 0.5})
n, s, x = sp.Symbol("n", integer=True, positive=True), sp.Symbol("s", positive=True), sp.Symbol("x")


def same(a, b):
    return sp.cancel(sp.expand(a - b)) == 0


@pytest.fixture(scope="module")
def sine_by_lines():
    return sb.bias_variance(LINES, SINE, 2)


def test_a_constant_fitted_to_a_sine():
    result = sb.bias_variance(CONSTANTS, SINE, 2)
    assert (result.bias_squared.value, result.variance.value, result.noise.value) == (
        sp.S.Half,
        sp.S(1) / 4,
        0,
    )


@pytest.mark.slow
def test_a_line_fitted_to_a_sine(sine_by_lines):
    slope = (sp.EulerGamma + sp.log(2 * sp.pi) - sp.Ci(2 * sp.pi)) / sp.pi
    assert same(sine_by_lines.mean_predictor.value, slope * x)
    assert same(sine_by_lines.bias_squared.value, sp.S.Half + slope**2 / 3 - 2 * slope / sp.pi)
    assert float(sine_by_lines.variance) == pytest.approx(1.676282, abs=5e-7)
    assert {part.kind for part in sine_by_lines.parts.values()} == {"exact"}


def test_the_whole_derivation_holds_those_of_the_terms(sine_by_lines):
    assert sine_by_lines.derivation[0].lemma.name == "bias-variance"
    for name in ("bias_squared", "variance", "noise", "mean_predictor"):
        assert set(sine_by_lines.parts[name].derivation) <= set(sine_by_lines.derivation)


@pytest.mark.slow
def test_symbolic_size_noise_and_point():
    assert same(sb.bias_variance(CONSTANTS, NORMAL, "n").variance.value, (4 + s**2) / n)
    assert same(sb.bias_variance(SLOPES, NORMAL, "n", at="x").variance.value, s**2 * x**2 / (n - 2))
    own = sp.Symbol("t", positive=True)
    result = sb.bias_variance(CONSTANTS, NORMAL, 2, at=own)
    assert result.bias_squared.value == 4 * own**2
    assert "holds only for n > 3" in sb.bias_variance(LINES, NORMAL, "n").to_text()


def test_the_bias_is_squared_before_it_is_averaged():
    assert sb.bias_variance(CONSTANTS, "x ~ Uniform{-1, 1}; y = x", 5).bias_squared.value == 1


def test_ridge_spares_the_intercept_unless_asked():
    distribution = "x ~ Normal(0, 1); y ~ Normal(3, 1)"
    assert sb.bias_variance(CONSTANTS, distribution, 4, ridge=2).mean_predictor.value == 3
    assert sb.bias_variance(CONSTANTS, distribution, 4, ridge=2, penalise_bias=True).mean_predictor.value == 1


def test_the_variance_peaks_where_points_and_weights_are_about_as_many():
    distribution = "x ~ Normal(0, 1)^4; y = x1 + e; e ~ Normal(0, 1)"
    variances = [sb.bias_variance(VECTORS, distribution, size).variance.value for size in range(2, 7)]
    assert [value is sp.oo for value in variances] == [False, True, True, True, False]


@pytest.mark.parametrize(
    ("hypotheses", "distribution", "size", "options"),
    [
        (LINES, NOISY, 4, {}),
        (LINES, NOISY, 2, {"ridge": 0.1}),
        (LINES, "x ~ Uniform(-1, 1); y = x^2", 2, {}),
        (LINES, "x ~ Uniform{1..3}; y ~ Normal(x, 1)", 2, {}),
        (SLOPES, NOISY, 3, {}),
        (SLOPES, NOISY, 1, {"at": 0}),
        (SLOPES, "x ~ Uniform(1, 2); y ~ Normal(x, 1)", 2, {}),
        (SLOPES, "x ~ Uniform(0, 1); y ~ Normal(x, x)", 2, {}),
        (sb.HypothesisClass("w*x", where="w in [-9, 9]"), NOISY, 1, {}),
    ],
)
def test_a_variance_is_not_called_infinite_where_a_premise_fails(hypotheses, distribution, size, options):
    assert sb.bias_variance(hypotheses, distribution, size, draws=100, **options).variance.value.is_finite


def test_a_mean_that_does_not_exist_is_no_number():
    result = sb.bias_variance(LINES, NOISY, 2, method="monte-carlo")
    assert (result.variance.kind, result.variance.value) == ("exact", sp.oo)
    assert (result.bias_squared.lower, result.bias_squared.upper) == (-sp.oo, sp.oo)
    assert "does not apply" in result.to_text()
    with pytest.raises(sb.SymboundError):
        float(result.bias_squared)


def test_each_part_has_its_own_kind():
    result = sb.bias_variance(LINES, NOISY, 10, draws=400)
    kinds = {name: part.kind for name, part in result.parts.items() if name != "standard_error"}
    assert [name for name, kind in kinds.items() if kind == "estimate"] == ["variance", "total"]
    assert "least-squares-unbiased" in {step.lemma.name for step in result.mean_predictor.derivation}
    assert (result.kind, result.lower, result.upper, result.bias_squared.value) == (
        "estimate",
        -sp.oo,
        sp.oo,
        0,
    )
    assert result.standard_error == result.variance.standard_error > 0
    assert "Warning" not in result.to_text()


def test_an_integral_without_a_closed_form_is_enclosed():
    result = sb.bias_variance(sb.HypothesisClass("x"), "x ~ Uniform(0, 1); y = sin(x^3)", 2)
    t = sp.Symbol("t")
    assert (result.kind, result.variance.kind) == ("enclosure", "exact")
    assert result.lower <= sp.Integral((t - sp.sin(t**3)) ** 2, (t, 0, 1)).evalf(20) <= result.upper


def test_a_class_that_holds_a_noiseless_target_finds_it():
    assert sb.bias_variance(LINES, "x ~ Exponential(1); y = 1 - a*x", 3).value == 0


@pytest.mark.parametrize(
    ("distribution", "size", "warning"),
    [("x ~ Uniform(-1, 1); y = sign(x)", 2, "may be infinite"), (NOISY, 4, "may understate")],
)
def test_heavy_tails_get_a_warning(distribution, size, warning):
    result = sb.bias_variance(LINES, distribution, size, draws=200)
    assert all(warning in " ".join(part.to_text().split()) for part in (result, result.variance))


def test_a_simulation_follows_its_seed():
    first, again, other = (sb.bias_variance(LINES, SINE, 6, draws=200, rng=seed).value for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.slow
def test_a_class_without_a_fast_solver_is_fitted_by_erm():
    hypotheses = sb.HypothesisClass("c", where="c in {0, 1}")
    result = sb.bias_variance(hypotheses, "x ~ Uniform(0, 1); y = x", 1, draws=40)
    assert result.variance.kind == "estimate"
    assert float(result.variance) == pytest.approx(0.25, abs=0.08)


def test_ties_are_explained():
    assert "least norm" in " ".join(sb.bias_variance(LINES, TABLE, 2).to_text().split())
    assert "least norm" in " ".join(sb.bias_variance(LINES, TABLE, 9).to_text().split())


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((LINES, "x ~ Uniform(0, 1)", 3), {}, "no y"),
        ((LINES, sb.Distribution.table({(0, "a"): 0.5, (1, "b"): 0.5}), 3), {}, "words"),
        ((LINES, NOISY, 0), {}, "whole number"),
        ((LINES, NOISY, "n"), {}, "give n a value"),
        ((LINES, NOISY, 5), {"method": "exact"}, "No exact rule"),
        ((LINES, NOISY, 5), {"draws": 3}, "at least 20"),
        ((LINES, NOISY, 5), {"ridge": -1}, "negative"),
        ((LINES, NOISY, 5), {"at": [1, 2]}, "Wrong dimension"),
        ((LINES, NOISY, 5), {"at": "w0"}, "cannot name"),
        ((LINES, TABLE, 2), {"at": 0.5}, "a value that x takes"),
        ((VECTORS, "x ~ Normal(0, 1)^d; y = x1", 5), {}, "dimension"),
        ((sb.FiniteClass([[1, 0]]), NOISY, 2), {}, "one formula"),
        ((sb.HypothesisClass("w*log(x)", where="w in R"), NOISY, 5), {}, "undefined"),
        ((LINES, "u ~ Normal(0, 1); x = u^2; y = u", 5), {}, "Declare x first"),
    ],
)
def test_refusals(arguments, options, message):
    with pytest.raises(sb.SymboundError, match=message):
        sb.bias_variance(*arguments, **options)


@pytest.mark.slow
def test_results_are_saved_and_typeset(sine_by_lines, typeset):
    results = [
        sine_by_lines,
        sb.bias_variance(LINES, NORMAL, "n", at="t"),
        sb.bias_variance(LINES, NOISY, 2),
        sb.bias_variance(LINES, SINE, 6, draws=100),
        sb.bias_variance(sb.HypothesisClass("x >= t", where="t in R"), TABLE, 2),
    ]
    for result in results:
        for copy in (sb.Result.from_json(result.to_json()), pickle.loads(pickle.dumps(result))):
            assert (copy.problem, copy.variance.to_text()) == (result.problem, result.variance.to_text())
    head, _ = results[0].to_latex(document=True).split(results[0].to_latex())
    text = typeset(head + "\n".join(result.to_latex() for result in results) + r"\end{document}")
    assert text.count("squared bias") >= len(results)


def test_a_simulated_mean_predictor_keeps_the_digits_that_cancel():
    formula = " + ".join(f"w{k}*x^{k}" for k in range(9))
    hypotheses = sb.HypothesisClass(formula, where=", ".join(f"w{k}" for k in range(9)) + " in R")
    result = sb.bias_variance(hypotheses, "x ~ Uniform(0, 1); y ~ Normal(sin(6*x), 0.3)", 100, draws=400)
    assert float(result.mean_predictor.value.subs(x, 0.75)) == pytest.approx(float(sp.sin(4.5)), abs=0.03)


@pytest.mark.parametrize("ridge", [None, 0.01])
def test_inputs_far_from_the_origin_change_nothing(ridge):
    near, far = (
        sb.bias_variance(LINES, f"x ~ Uniform({c}, {c} + 1); y = (x - {c})^2", 9, draws=400, ridge=ridge)
        for c in (0, 10**6)
    )
    assert float(far.variance) == pytest.approx(float(near.variance), rel=1e-2)


def test_the_label_may_be_drawn_before_the_input():
    backward = sb.bias_variance(LINES, "y ~ Normal(0, 1); x ~ Normal(y, 1)", 7)
    forward = sb.bias_variance(LINES, "x ~ Normal(0, sqrt(2)); y ~ Normal(x/2, 1/sqrt(2))", 7)
    assert (backward.noise.value, backward.value) == (sp.S.Half, forward.value)


def test_a_label_without_a_finite_variance_is_not_simulated():
    with pytest.raises(sb.SymboundError, match="mean square"):
        sb.bias_variance(CONSTANTS, "x ~ Uniform(0, 1); y = 1/x", 3)


def test_weights_in_an_unbounded_polyhedron_are_not_taken_for_bounded():
    wedge = sb.HypothesisClass("w0 + w1*x", where="w0 + w1 >= 0; w1 - w0 >= 0")
    assert "heavy tails are not ruled out" in sb.bias_variance(wedge, NOISY, 2, draws=20).variance.to_text()


@pytest.mark.parametrize("ask", [sb.bias_variance, sb.expected_empirical_cost])
@pytest.mark.parametrize("distribution", [TABLE, NORMAL, NOISY])
def test_every_output_repeats_the_class(ask, distribution):
    result = ask(sb.HypothesisClass("b + 2w₁ x", where="b, w_1 ∈ ℝ"), distribution, 4, draws=20)
    for each in (result, *(part for part in result.parts.values() if isinstance(part, sb.Result))):
        assert "x ↦ b + 2·w1·x : b, w1 ∈ ℝ" in each.to_text()
        for typeset in (each.to_latex(), each.to_markdown()):
            assert r"\mapstob+2w_{1}x:b,w_{1}\in\mathbb{R}" in re.sub(r"\s|\\,|\\allowbreak", "", typeset)
