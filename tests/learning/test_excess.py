from itertools import combinations

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.seeding import seeds

R, H = sp.Rational, sb.HypothesisClass
a, b, c, d, x = sp.symbols("a b c d x")
LINES, THRESHOLDS = H("w0 + w1*x", "w0, w1 in R"), sb.classes.thresholds()
NOISY_LINE = sb.Distribution("x ~ Uniform(-10, 10); y = a + b*x + e; e ~ Normal(0, 1)")
PARABOLA = sb.Distribution("x ~ Uniform(0, 1); y = x^2")
BELLS = sb.Distribution("y ~ Uniform{0, 1}; x ~ Normal(2*y - 1, 1/2)")


def same(value, expected):
    return sp.simplify(value.xreplace({s: sp.Symbol(s.name) for s in value.free_symbols}) - expected) == 0


def lemmas(result):
    return {step.lemma.name for step in result.derivation}


def test_constants_and_lines_under_a_noisy_line():
    constants = sb.excess_risk(H("c", "c in R"), NOISY_LINE)
    assert constants.bayes.value == 1 and constants.estimation is None and same(constants.best_formula, a)
    assert same(constants.value, 100 * b**2 / 3) and constants.approximation.value == constants.value
    for predictor in ("c + d*x", {"w0": "c", "w1": "d"}):
        found = sb.excess_risk(LINES, NOISY_LINE, predictor=predictor)
        assert found.approximation.value == 0 and found.value == found.estimation.value
        assert same(found.value, (a - c) ** 2 + 100 * (b - d) ** 2 / 3)
        assert {"excess-risk-split", "second-moments", "excess-quadratic"} <= lemmas(found)


@pytest.mark.slow
@pytest.mark.parametrize(("where", "best"), [("w0, w1 in R", x - R(1, 6)), ("w0, w1 in [0, 1]", 3 * x / 4)])
def test_the_parts_are_the_integrals(where, best):
    lines, sample = H("w0 + w1*x", where), sb.Sample([0, 1], y=[0, 1])
    for given in ({"sample": sample}, {"predictor": sb.erm(lines, sample)}, {"predictor": "x"}):
        found = sb.excess_risk(lines, PARABOLA, **given)
        assert found.best_formula == best and found.value == sp.integrate((x - x**2) ** 2, (x, 0, 1))
        assert found.approximation.value == sp.integrate((best - x**2) ** 2, (x, 0, 1))
        assert found.estimation.value == found.value - found.approximation.value


@pytest.mark.slow
def test_thresholds_between_two_bells():
    table = {(0, 0): 0, (1, 1): 0, (1, 0): 10, (0, 1): 1}
    found = sb.excess_risk(THRESHOLDS, BELLS, cost=table)
    assert found.value == 0 and found.best_formula.args[0].cond == (x - sp.log(10) / 8 >= 0)
    found = sb.excess_risk(THRESHOLDS, BELLS, sample=sb.Sample([-1, 0, 1], y=[0, 0, 1]))
    expected = (sp.erfc(3 / sp.sqrt(2)) + sp.erfc(1 / sp.sqrt(2))) / 4 - sp.erfc(sp.sqrt(2)) / 2
    assert same(found.value, expected) and "cut-at-crossings" in lemmas(found)
    intervals = sb.excess_risk(sb.classes.intervals(), BELLS)
    assert (intervals.value, intervals.best_formula) == (0, None)


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(6))
def test_classifiers_on_steps_and_on_points(seed):
    tenths = np.random.default_rng(seed).integers(1, 10, 5).tolist()
    steps = " + ".join(f"{p}/10*indicator({k} <= x < {k + 1})" for k, p in enumerate(tenths))
    table = {(R(2 * k + 1, 2), y): R(p if y else 10 - p, 50) for k, p in enumerate(tenths) for y in (0, 1)}
    runs = [(k, 5) for k in range(6)] if seed % 2 else [(0, 0), *combinations(range(6), 2)]
    least = min(sum(10 - p if i <= k < j else p for k, p in enumerate(tenths)) for i, j in runs)
    bayes = sum(min(p, 10 - p) for p in tenths)
    for distribution in (
        sb.Distribution(f"x ~ Uniform(0, 5); y ~ Bernoulli({steps})"),
        sb.Distribution.table(table),
    ):
        found = sb.excess_risk(THRESHOLDS if seed % 2 else sb.classes.intervals(), distribution)
        assert (found.bayes.value, found.value) == (R(bayes, 50), R(least - bayes, 50))
        labels = [found.best_formula.subs(x, R(2 * k + 1, 2)) for k in range(5)]
        assert sum(10 - p if label == 1 else p for label, p in zip(labels, tenths)) == least


def test_other_costs_on_a_finite_distribution():
    distribution = sb.Distribution.table({(0, 0): 0.25, (1, 1): 0.5, (2, 0): 0.25})
    found = sb.excess_risk(LINES, distribution, cost="absolute", predictor="x")
    assert (found.bayes.value, found.approximation.value, found.estimation.value) == (0, R(1, 2), 0)
    assert "proportional-sample" in lemmas(found)
    found = sb.excess_risk(H("k*x", "k in {0, 1}"), PARABOLA, cost="absolute", predictor={"k": 0})
    assert (found.approximation.value, found.estimation.value, found.best_formula) == (R(1, 6), R(1, 6), x)


def test_a_case_that_reaches_the_least_cost_beats_one_that_approaches_it():
    found = sb.excess_risk(H("w*x", "w in (0, 1)") | H("w*x", "w in [1, 2]"), "x ~ Uniform(0, 1); y = x")
    assert (found.value, found.best_formula) == (0, x) and "approached" not in str(found)


@pytest.mark.slow
def test_a_union_of_finite_classifiers_tries_each_hypothesis_once():
    union = H("x >= t", "t in {0, 1/2}") | H("x <= t", "t in {0, 1}")
    found = sb.excess_risk(union, "x ~ Uniform(0, 1); y = sign(x - 1/3)")
    text = " ".join(str(found).split())
    assert found.value == R(1, 6) and "each of the 4 cases" in text and "g ∈ F1, t = 1/2" in text
    assert "cases tie" not in text and "member" not in text


@pytest.mark.parametrize(
    ("hypotheses", "distribution", "options", "message"),
    [
        (LINES, PARABOLA, {"predictor": "x^2"}, "not in the class"),
        (sb.classes.polynomials(1), PARABOLA, {"predictor": "2*x"}, "not in the class"),
        (sb.classes.polynomials(1), PARABOLA, {"predictor": {"w0": 0, "w1": 2}}, "not in the class"),
        (THRESHOLDS, BELLS, {"predictor": "x"}, "not in the class"),
        (LINES, PARABOLA, {"cost": "absolute"}, "not known under this distribution"),
        (H("x >= t", "t in [1, 2]"), BELLS, {}, "free to reach"),
        (LINES, PARABOLA, {"predictor": "x", "sample": [1]}, "not both"),
        (THRESHOLDS, BELLS, {"sample": sb.Sample([0, 1], y=[1, 2])}, "never gives the label 2"),
        (LINES, "x ~ Uniform(0, 1)", {}, "needs labels"),
        (
            H("k*x", "k in {0, 1}"),
            "x ~ Uniform(0, 1); y = 1",
            {"cost": "exp(-y*f)"},
            r"was not found\. No prediction may be optimal: [^.]* cannot reach\. Choose another cost\.$",
        ),
    ],
)
def test_refusals(hypotheses, distribution, options, message):
    with pytest.raises(sb.SymboundError, match=message):
        sb.excess_risk(hypotheses, distribution, **options)


@pytest.mark.slow
def test_it_is_saved_and_typeset(typeset):
    found = sb.excess_risk(LINES, NOISY_LINE, predictor="c + d*x")
    loaded = sb.Result.from_json(found.to_json())
    assert (loaded.estimation.value, loaded.problem) == (found.estimation.value, found.problem)
    bounded = sb.excess_risk(H("w0 + w1*x", "w0, w1 in [0, 1]"), PARABOLA).to_latex()
    document = loaded.to_latex(document=True).replace(r"\end{document}", bounded + r"\end{document}")
    assert "approximation error" in typeset(document)
