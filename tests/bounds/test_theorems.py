"""How each kind of declaration enters the theorems. Their own tests are in tests/lemmas/bounds.py."""

import pickle
from itertools import product

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.numerics.sign_blocks import random_signs
from tests.bounds import theorem_oracle as oracle
from tests.bounds.theorem_oracle import log, mp, sqrt

bound = sb.generalization_bound
THRESHOLDS = sb.classes.thresholds()
BALL = sb.HypothesisClass("dot(w, x)", where="w in R^d; norm(w, 2) <= 2")
XS, YS = [1, 2, 2, 3, 5], [1, -1, 1, -1, 1]
POINTS = sb.Sample(XS, y=YS)
LABELINGS = [[1 if x >= t else -1 for x in XS] for t in range(7)]
TABLE = {(-1, -1): 1, (-1, 1): 7, (1, -1): 4, (1, 1): 2}
VECTORS = [(3, 0), (0, 1), (1, 2), (-2, 2)]

both_forms = pytest.mark.parametrize("form", ["expected", "empirical"])
both_sides = pytest.mark.parametrize("sides", [1, 2])


def agrees(result, expected, within=1e-10):
    """A bound may be rounded, but only upward."""
    value = oracle.number(sp.N(result.value, 30))
    assert -1e-25 <= value - expected <= within * max(abs(expected), 1e-3)
    assert result.kind == "upper_bound" and result.upper == result.value
    assert abs(sp.N(sum(result.terms.values()), 30) - sp.N(result.value, 30)) < 1e-25


def anywhere(support):
    return sb.Sample.symbolic("n", where=support)


def ball_on_vectors():
    sums = (
        [sum(s * v[j] for s, v in zip(signs, VECTORS)) for j in (0, 1)]
        for signs in product((-1, 1), repeat=4)
    )
    return 2 * sum(map(mp.norm, sums)) / 16 / 4


@pytest.mark.slow
@both_sides
@pytest.mark.parametrize("outputs", [(-1, 1), (0, 1)])
def test_lecture_theorem(sides, outputs):
    cuts = sb.HypothesisClass("x >= t", where="t in R", outputs=outputs)
    options = {"delta": 0.02, "two_sided": sides == 2}
    expected = bound(cuts, n=100, distribution="x ~ Exponential(2)", empirical_cost=0.1, **options)
    gap = oracle.lecture(oracle.thresholds_complexity(100), 100, 0.02, sides)
    agrees(expected, oracle.number(0.1) + gap)
    assert (expected.theorem, expected.form) == ("lecture-theorem", "expected")
    assert (expected.confidence, expected.limit) == (sp.Rational(49, 50), sp.Rational(1, 10))
    assert float(expected.lower) == (pytest.approx(0.1 - gap) if sides == 2 else -mp.inf)
    assert expected.vacuous is False and str(expected.rate) == "1/sqrt(n)"

    empirical = bound(cuts, sample=POINTS, predictor={"t": 2}, **options)
    agrees(empirical, mp.mpf(3) / 5 + oracle.lecture(oracle.mean_supremum(LABELINGS), 5, 0.02, sides, True))
    assert empirical.form == "empirical" and empirical.vacuous is True


def test_the_exact_complexity_serves_for_a_trillion_points():
    result = bound(THRESHOLDS, n=10**12, distribution="x ~ Uniform(0, 1)")
    agrees(result, oracle.lecture(oracle.thresholds_complexity(10**12), 10**12, 0.05))


@both_forms
@both_sides
def test_bounded_cost(form, sides):
    options = {"n": 80, "complexity": 0.25, "cost_range": "[-1, 2]", "two_sided": sides == 2}
    result = bound(theorem=f"rademacher-{form}", **options)
    agrees(result, oracle.rademacher(0.25, 80, 0.05, 3, sides, form == "empirical"))
    agrees(bound(theorem="rademacher-empirical-sharp", **options), oracle.sharp(0.25, 80, 0.05, 3, sides))


@both_sides
def test_cost_table(sides):
    options = {"cost": TABLE, "two_sided": sides == 2}
    of_costs = oracle.mean_supremum(LABELINGS) * 5 / 2
    assert of_costs >= oracle.mean_supremum([[TABLE[pair] for pair in zip(row, YS)] for row in LABELINGS])
    result = bound(THRESHOLDS, sample=POINTS, predictor={"t": 3}, **options)
    agrees(result, mp.mpf(7 + 1 + 7 + 4 + 2) / 5 + oracle.rademacher(of_costs, 5, 0.05, 6, sides, True))
    of_costs = sqrt(2 * log(501) / 500) * 5 / 2
    agrees(bound(THRESHOLDS, n=500, **options), oracle.rademacher(of_costs, 500, 0.05, 6, sides))


@both_forms
def test_margin(form):
    sample = sb.Sample(VECTORS, y=["no", "yes", "yes", "yes"], where="norm(x, 2) <= 3")
    result = bound(BALL, sample=sample, predictor={"w": [-0.1, 0.2]}, margin=0.4, form=form)
    ramp = mp.mpf(1) / 4 + mp.mpf(1) / 2 + mp.mpf(1) / 4  # the margins are 0.3, 0.2, 0.3 and 0.6
    complexity = ball_on_vectors() if form == "empirical" else mp.mpf(2 * 3) / 2
    agrees(result, ramp / 4 + oracle.margin(complexity, 0.4, 4, 0.05, form == "empirical"))


@both_forms
@both_sides
@pytest.mark.parametrize(
    ("cost", "slope", "width"),
    [("absolute", 1, 7), ("3*abs(f - y)", 3, 21), ("hinge", 1, 7), ("logistic", 1, log(1 + mp.e**6))],
)
def test_lipschitz_cost(form, sides, cost, slope, width):
    sample = sb.Sample(VECTORS, y=[1, -1, 1, 1], where="norm(x, 2) <= 3; y in [-1, 1]")
    result = bound(BALL, sample=sample, cost=cost, form=form, two_sided=sides == 2)
    complexity = ball_on_vectors() if form == "empirical" else 3
    assert result.theorem == "lipschitz-regression"
    agrees(result, oracle.lipschitz(complexity, slope, width, 4, 0.05, sides, form == "empirical"))


@both_forms
@both_sides
def test_squared_cost(form, sides):
    sample = sb.Sample(VECTORS, y=[1, 0, 1, 2], where="norm(x, 2) <= 3; y in [-1, 5]")
    result = bound(BALL, sample=sample, theorem="squared-loss", form=form, two_sided=sides == 2)
    complexity = ball_on_vectors() if form == "empirical" else 3
    agrees(result, oracle.squared(complexity, 11, 4, 0.05, sides, form == "empirical"))


@both_forms
def test_excess_risk(form):
    result = bound(THRESHOLDS, sample=POINTS, cost=TABLE, theorem="erm-excess-risk", form=form)
    of_class = oracle.mean_supremum(LABELINGS) if form == "empirical" else 1
    of_class = min(of_class, sqrt(2 * log(6) / 5))
    agrees(result, oracle.excess(of_class * 5 / 2, 5, 0.05, 6, form == "empirical"))


@both_sides
def test_counting_hypotheses(sides):
    options = {"n": 300, "delta": 0.01, "two_sided": sides == 2}
    finite = bound(sb.AbstractClass(size=10**40), cost_range="[1, 5]", **options)
    agrees(finite, oracle.finite(10**40, 300, 0.01, 4, sides))
    grid = sb.HypothesisClass("a <= x <= b", where="a in {1..9}; b in {1, 5, 7}")
    agrees(bound(grid, theorem="finite-class", **options), oracle.finite(27, 300, 0.01, 1, sides))
    occam = bound(prior="2^(-20)", cost_range="[0, 3]", **options)
    agrees(occam, oracle.occam(mp.mpf(2) ** -20, 300, 0.01, 3, sides))


def test_a_listed_class_counts_hypotheses_and_not_labelings():
    listed = sb.FiniteClass([LABELINGS[0]] * 3 + [LABELINGS[3]])
    agrees(bound(listed, sample=POINTS, predictor=3), mp.mpf(3) / 5 + oracle.finite(4, 5, 0.05))


def test_no_errors():
    result = bound(sb.AbstractClass(size=1000), n=500, empirical_cost=0, theorem="finite-class-realizable")
    agrees(result, oracle.realizable(1000, 500, 0.05))
    assert result.rate == 1 / sp.Symbol("n", integer=True, positive=True)


@pytest.mark.parametrize(("d", "n"), [(3, 2), (3, 3), (1, 50), (10, 10**4), (10, 10**12)])
@pytest.mark.parametrize("growth", ["best", "sauer", "polynomial", "exponential"])
def test_vc_bounds(d, n, growth):
    count, options = getattr(oracle, growth.replace("best", "sauer"))(d), {"n": n, "growth": growth}
    binary = sb.AbstractClass(vc_dimension=d)
    agrees(bound(binary, theorem="vc-mohri", **options), oracle.mohri(count, n, 0.05))
    for two_sided in (False, True):
        agrees(
            bound(binary, theorem="vc-vapnik", two_sided=two_sided, **options), oracle.vapnik(count, n, 0.05)
        )


@pytest.mark.parametrize("growth", ["sauer", "polynomial", "exponential"])
def test_a_million_dimensions_and_a_trillion_points(growth):
    d, n = 10**6, 10**12

    def sauer(k):  # from the top term down, where each is a millionth of the one before
        return sum(mp.binomial(k, d - i) for i in range(8))

    count = sauer if growth == "sauer" else getattr(oracle, growth)(d)
    for theorem, formula in (("vc-vapnik", oracle.vapnik), ("vc-mohri", oracle.mohri)):
        result = bound(sb.AbstractClass(vc_dimension=d), n=n, theorem=theorem, growth=growth)
        assert float(result) == pytest.approx(formula(count, n, 0.05), rel=1e-12)


def test_the_growth_function_of_a_typed_class():
    result = bound(sb.classes.intervals(), n=40, theorem="vc-vapnik")
    agrees(result, oracle.vapnik(lambda k: mp.mpf(k * (k + 1) // 2 + 1), 40, 0.05))


@pytest.mark.parametrize(("low", "width"), [(0, 1), (-1, 4)])
@pytest.mark.parametrize("n", [8, 1000, 10**12])
def test_pac_bayes(low, width, n):
    options = {"n": n, "kl": 5, "empirical_cost": low + width / 4, "cost_range": (low, low + width)}
    result = bound(two_sided=True, **options)
    assert result.theorem == "pac-bayes-kl"
    agrees(result, low + width * oracle.pac_kl_end(0.25, 5, n, 0.05), within=1e-6)
    assert (
        0 <= low + width * oracle.pac_kl_end(0.25, 5, n, 0.05, 0) - oracle.number(result.lower.n(40)) < 1e-8
    )
    relaxed = bound(theorem="pac-bayes-mcallester", **options)
    agrees(relaxed, low + width / 4 + oracle.mcallester(5, n, 0.05, width))


def drawn_signs(draws, seed):
    return [list(row) for row in random_signs(len(XS), draws, np.random.PCG64(seed)).dense]


def drawn_cases():
    """A class, a cost, its range, the costs of the hypotheses that can be best, and a sign for each point."""
    errors = [[int(f != y) for f, y in zip(row, YS)] for row in LABELINGS]
    for outputs in ((-1, 1), (0, 1)):  # under the 0-1 cost, a drawn sign stands for itself times -y
        cuts = sb.HypothesisClass("x >= t", where="t in R", outputs=outputs)
        yield cuts, "zero_one", (0, 1), errors, [-y for y in YS]
    cuts = sb.HypothesisClass("x >= t", where="t in {0..6}")
    yield cuts, TABLE, (1, 7), [[TABLE[pair] for pair in zip(row, YS)] for row in LABELINGS], [1] * 5
    slopes = sb.HypothesisClass("w*x", where="w in {-1, 0, 2}")
    yield slopes, "absolute", (0, 11), [[abs(w * x - y) for x, y in zip(XS, YS)] for w in (-1, 0, 2)], [1] * 5
    lines = sb.HypothesisClass("a + b*x", where="a in [2, 3]; b in [1, 2]")
    corners = [[a + b * x - y for x, y in zip(XS, YS)] for a in (2, 3) for b in (1, 2)]
    yield lines, "abs(f - y)", (0, 14), corners, [1] * 5


@pytest.mark.parametrize(("hypotheses", "cost", "ends", "rows", "flips"), list(drawn_cases()))
def test_monte_carlo_forms(hypotheses, cost, ends, rows, flips):
    sample = sb.Sample(XS, y=YS, where="x in [0, 5]; y in [-1, 1]")
    centred = [[value - sum(ends) / 2 for value in row] for row in rows]
    signs = [[s * flip for s, flip in zip(draw, flips)] for draw in drawn_signs(7, 3)]
    mean, width = oracle.mean_supremum(centred, signs), ends[1] - ends[0]
    options = {"sample": sample, "cost": cost, "draws": 7, "rng": 3}
    for sides in (1, 2):
        direct = bound(hypotheses, theorem="mcera-direct", two_sided=sides == 2, **options)
        agrees(direct, oracle.mcera_direct(mean, 5, 0.05, width, sides), within=1e-3)
    result = bound(hypotheses, theorem="mcera-mcrapper", **options)
    agrees(result, oracle.mcrapper(mean, 5, 7, 0.05, width), within=1e-3)


@pytest.mark.slow
def test_textbook_forms_in_symbols():
    n, delta, rho, b, c, y, m, size, k, d = names = sp.symbols("n delta rho B C Y M N K d", positive=True)
    ball = sb.HypothesisClass("dot(w, x)", where="w in R^p; norm(w, 2) <= B")
    support, epsilon = anywhere("norm(x, 2) <= C; y in [-Y, Y]"), sp.sqrt(sp.log(1 / delta) / (2 * n))
    for options, expected in [
        ({"hypotheses": ball, "sample": support, "margin": "rho"}, 2 * b * c / rho / sp.sqrt(n) + epsilon),
        (
            {"hypotheses": ball, "sample": support, "cost": "squared"},
            4 * (b * c + y) * b * c / sp.sqrt(n) + (b * c + y) ** 2 * epsilon,
        ),
        (
            {"hypotheses": sb.AbstractClass(size="N"), "cost_range": "[0, M]"},
            m * sp.sqrt(sp.log(size / delta) / (2 * n)),
        ),
        (
            {"hypotheses": sb.AbstractClass(vc_dimension="d"), "growth": "exponential"},
            sp.sqrt(2 * d * sp.log(sp.E * n / d) / n) + epsilon,
        ),
        ({"kl": "K"}, sp.sqrt((k + sp.log(2 * sp.sqrt(n) / delta)) / (2 * n))),
    ]:
        result = bound(delta="delta", **options)
        value = result.value.xreplace(
            {s: sp.Symbol(s.name, positive=True) for s in result.value.free_symbols}
        )
        point = dict(zip(names, (900, sp.Rational(1, 7), 3, 5, 11, 13, 17, 19, 23, 29)))
        assert float(value.subs(point)) == pytest.approx(float(expected.subs(point)), rel=1e-12)
        assert (result.limit, result.vacuous, str(result.confidence)) == (0, None, "1 - delta")


def test_limits_that_are_not_zero():
    rich = bound(sb.classes.all_functions(), empirical_cost=0.25)
    assert (rich.limit, rich.rate, rich.vacuous) == (sp.Rational(5, 4), 1, True)
    assert bound(THRESHOLDS, delta="exp(-8*n)").limit == 2
    growing = sb.HypothesisClass("w*x", where="abs(w) <= sqrt(n); w in R")
    assert bound(growing, n=100, sample=anywhere("x in [-1, 1]"), margin=1).limit is None


@pytest.mark.slow
def test_results_are_saved_and_typeset(typeset):
    results = [
        bound(THRESHOLDS, sample=POINTS, predictor={"t": 2}, theorem="mcera-mcrapper", draws=5),
        bound(THRESHOLDS, sample=POINTS, predictor={"t": 2}, cost=TABLE, two_sided=True),
        bound(BALL, sample=anywhere("norm(x, 2) <= C"), cost="hinge", theorem="erm-excess-risk"),
        bound(n=1000, kl=5, empirical_cost=0.1, two_sided=True),
        sb.compare_bounds(sb.AbstractClass(size=50), n=100, empirical_cost=0, prior="2^(-30)"),
        sb.sample_size(sb.AbstractClass(vc_dimension=10), 0.05, theorem="vc-vapnik"),
    ]
    for result in results:
        assert sb.Result.from_json(result.to_json()).to_text() == result.to_text()
        assert pickle.loads(pickle.dumps(result)).to_text() == result.to_text()
    body, whole = results[0].to_latex(), results[0].to_latex(document=True)
    assert "MCRapper" in typeset(whole.replace(body, "\n".join(result.to_latex() for result in results)))


def test_only_a_formula_in_n_hides_the_rate():
    yes_or_no = sb.Distribution.table({(0, "n"): 0.5, (1, "y"): 0.5})
    assert sb.generalization_bound(sb.classes.thresholds(), distribution=yes_or_no, n=100).rate is not None
    anywhere = sb.Sample.symbolic("n", where="norm(x, 2) <= 1")
    for growing in (sb.HypothesisClass("w*x", "w in [-n, n]"), sb.classes.relu_network(["n", 1])):
        assert sb.generalization_bound(growing, sample=anywhere, n=100, margin=1).rate is None
    assert sb.generalization_bound(sb.AbstractClass(size=10), n=100, cost_range="[-n, 0]").rate is None
