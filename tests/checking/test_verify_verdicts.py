"""A result is confirmed only if its answer was checked, and a true one does not fail."""

import dataclasses
import json
import subprocess
from pathlib import Path

import pytest
import sympy as sp

import symbound as sb
from symbound.checking.verifying.steps import relation_check, table_check
from symbound.derivation.steps import say
from tests.seeding import SEED

H, S, K = sb.HypothesisClass, sb.Sample, sb.classes
G, R = sb.generalization_bound, sb.empirical_rademacher
CUTS, LINES, FREE = K.thresholds(), H("w0 + w1*x", "w0, w1 in [-1, 1]"), K.polynomials(1, None)
NUMBERS = S([1, 2, 3, 4], y=[1, 0, 3, 1])
NOISY = "x ~ Uniform(-1, 1); y = x + e; e ~ Normal(0, 1)"
COIN = "x ~ Uniform(0, 1); y ~ Bernoulli(x)"
# Wrong answers, as version 0.1.0 saved them.
WRONG = json.loads((Path(__file__).parent / "wrong_format_1.json").read_text("utf-8"))


def saved(name):
    return sb.Result.from_json(json.dumps(WRONG[name]))


def status(report, name):
    return next(check.status for check in report.checks if check.name == name)


def valued(result, value):
    return dataclasses.replace(result, value=value, lower=value, upper=value, parts={}, alternatives=())


def with_step(result, index, **changes):
    steps = list(result.derivation)
    steps[index] = dataclasses.replace(steps[index], **changes)
    return dataclasses.replace(result, derivation=dataclasses.replace(result.derivation, steps=tuple(steps)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "check"),
    [
        ("a gap above 1", "Assumptions"),
        ("a gap above 1, at a given delta", "Assumptions"),
        ("distinct points among two", "Assumptions"),
        ("distinct values of a constant", "Assumptions"),
        ("signs for labels in an interval", "Step 1"),
    ],
)
def test_a_saved_wrong_answer_fails(name, check):
    report = sb.verify(saved(name), rng=SEED)
    assert (report.verdict, report.ok, bool(report)) == ("failed", False, False)
    assert report.summary.startswith("FAILED.")
    assert check in {failure.name for failure in report.failures}


@pytest.mark.parametrize("name", ["a fit that forgot its labels", "a hinge on the label 0"])
def test_an_answer_to_a_misread_problem_is_not_confirmed(name):
    report = sb.verify(saved(name), rng=SEED)
    assert (report.verdict, report.ok, report.failures) == ("not confirmed", False, ())
    assert report.summary.startswith("Not confirmed. Answer:")
    assert json.loads(report.to_json())["verdict"] == "not confirmed"


@pytest.mark.slow
def test_an_assumption_that_no_instance_meets_is_no_pass():
    result = R(H("w*x", "w in [-B, B]"), [1, 2])
    (radius,) = result.value.free_symbols
    verdicts = [
        sb.verify(with_step(result, 0, assumed=(say("{}", condition),))).verdict
        for condition in (
            sp.Gt(radius, 10**6),
            sp.Gt(sp.sin(radius) + sp.cos(radius), 2),
            sp.Gt(-(radius**2) - radius, 1, evaluate=False),
        )
    ]
    assert verdicts == ["confirmed", "not confirmed", "failed"]


def test_an_inner_result_that_is_not_confirmed_leaves_the_whole_open():
    whole = dataclasses.replace(R(LINES, [1, 2]), parts={"inner": saved("a hinge on the label 0")})
    assert sb.verify(whole).summary.startswith("Not confirmed. Part inner: Answer:")


@pytest.mark.parametrize(("module", "name"), [(table_check, "check"), (relation_check, "_at_most")])
@pytest.mark.parametrize("at", [0, 1])
def test_an_exception_in_one_instance_is_no_pass(module, name, at, monkeypatch):
    result, original, calls = R(H("w*x", "w in [-B, B]"), [1, 2]), getattr(module, name), []

    def breaking(*arguments):
        calls.append(None)
        return original(*arguments) if len(calls) != at + 1 else 1 / 0

    monkeypatch.setattr(module, name, breaking)
    report = sb.verify(result)
    assert report.verdict == "not confirmed"
    assert "broke down with ZeroDivisionError" in report.summary


@pytest.mark.slow
def test_points_repeat_where_nothing_excludes_it():
    result = R(CUTS, S.symbolic("n"))
    (index,) = (k for k, step in enumerate(result.derivation) if step.assumed)
    assert sb.verify(result, rng=SEED).ok
    assert status(sb.verify(with_step(result, index, assumed=()), rng=SEED), "Answer") == "failed"


@pytest.mark.parametrize("where", ["equal", "small or large"])
def test_constants_are_awkward(where):
    result = R(H("w*x", "w in [-A*B*C*D, A*B*C*D]"), [1, 2])
    a, b, *others = names = sorted(result.value.free_symbols, key=str)
    is_extreme = sp.Or(*(sp.Or(k < sp.Rational(1, 5), k > 4) for k in names))
    value = sp.Piecewise(
        (0, sp.And(*(sp.Eq(a, k) for k in (b, *others))) if where == "equal" else is_extreme),
        (result.value, True),
    )
    assert status(sb.verify(valued(result, value), rng=SEED), "Answer") == "failed"


def test_a_bound_rests_on_the_complexity_that_it_was_given():
    words = S([1, 2, 3, 4], y=["no", "yes", "no", "yes"])
    false = dataclasses.replace(R(CUTS, words), upper=sp.Rational(1, 4))
    assert sb.verify(G(CUTS, sample=words, complexity=false)).failures


def test_a_bound_rests_on_the_signs_that_were_drawn():
    result = G(CUTS, sample=S(range(6), y=[1, -1] * 3), theorem="mcera-direct", draws=7)
    (index,) = (k for k, step in enumerate(result.derivation) if step.lemma.name == "drawn-suprema")
    assert sb.verify(result).ok
    less = result.derivation[index].right - sp.Rational(1, 1000)
    assert sb.verify(with_step(result, index, right=less)).steps[index].status == "failed"


def test_a_finite_variance_is_not_confirmed_as_infinite():
    assert status(sb.verify(valued(sb.bias_variance(FREE, NOISY, 8, draws=50), sp.oo)), "Answer") != "tested"


def test_a_counterexample_must_meet_its_premises():
    found = sb.falsify("R(F) <= 1/4", premises="F in [0, 1]", trials=30).counterexample
    classes = {"F": ((1,), (2,))}
    assert sb.verify(found).ok
    assert "premise" in str(
        sb.verify(dataclasses.replace(found, witness=found.witness | {"classes": classes}))
    )


@pytest.mark.slow
def test_saved_text_is_checked_on_one_thread(monkeypatch):
    """On many cores, a buffer for each thread fills the memory cap."""
    run, seen = subprocess.run, {}
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "128")
    monkeypatch.setattr(
        subprocess, "run", lambda *words, **keys: seen.update(keys["env"]) or run(*words, **keys)
    )
    assert sb.verify(R(LINES, [1, 2]).to_json()).ok
    assert {seen[name] for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX")} == {"1"}


# With the value by hand. E|σ1·x1 + σ2·x2| is 22/9 for x in 1..3, and the best weight is 2.
ONCE_FAILED = {
    "a pole": (lambda: sb.invert("1/(n-1) <= 0.3", "n"), 5),
    "a table with a pole": (lambda: sb.invert("1/(n-1) <= 1", "n"), 2),
    "a root": (lambda: sb.invert("1/sqrt(n - 2) <= 5", "n"), 3),
    "a bound in the points": (
        lambda: sb.rademacher_bound(H("w*x", "w in [-1, 1]"), distribution="x ~ Normal(0, 1)", n=4),
        sp.Rational(1, 2),
    ),
    "opposite signs": (
        lambda: sb.expected_rademacher(
            H("w*x", "w in [1, 2]"), "x ~ Uniform{1..3}", 2, convention="absolute"
        ),
        sp.Rational(22, 9),
    ),
    "a direction in a square": (lambda: R(H("(u*x)^2", "u >= 0.5"), [-10, 1]), sp.oo),
    "one part unbounded": (
        lambda: R(H("u + v*x", "u >= 1; v in [-2, -1] or v in [0, 1]").hull(), [0.5], convention="absolute"),
        sp.oo,
    ),
    "a label that never comes": (
        lambda: sb.expected_cost("x", "x ~ Uniform(-3, -2); y = 1 + indicator(x > 0)", cost="hinge"),
        0,
    ),
    "no errors": (
        lambda: sb.holdout_bound(errors=0, n=100, delta=0.001),
        1 - sp.Rational(1, 1000) ** sp.Rational(1, 100),
    ),
    "a fit on one kind of label": (
        lambda: sb.empirical_cost(sb.erm(CUTS, S([1, 2, 3, 4], y=[1, 1, 2, 2])), S([1, 2], y=[1, 1])),
        0,
    ),
}


@pytest.mark.parametrize("name", ONCE_FAILED)
def test_a_true_result_is_confirmed(name):
    ask, value = ONCE_FAILED[name]
    report = sb.verify(result := ask(), rng=SEED)
    assert result.value == value
    assert report.ok, str(report)


def two_sums():
    parts = H("w*x + u", "w in [-1, 1]; u in [0, 1]"), H("abs(w*x + u)", "w in [0, 4]; u in [0, 3]")
    return sb.rademacher_bound(parts[0] + parts[1], S.symbolic("n", where="x in [-1, 1]"))


CONFIRMED = {
    "a name that is defined twice": two_sums,
    "coded labels in the support": lambda: G(
        LINES, sample=S.symbolic("n", where="x in [0, 1]; y in {1, 2}"), cost="hinge"
    ),
    "a share of a symbolic delta": lambda: sb.select_class(
        [sb.AbstractClass(size=3)] * 2, empirical_costs=[0, 0.3], n=99, delta="delta"
    ),
    "a large sample": lambda: G(
        H("w*x", "w in [-1, 1]"), sample=S.symbolic(1000, where="x in [0, 1]"), margin=1
    ),
    "a sphere": lambda: sb.rademacher_bound(
        H("tanh(dot(w, x))", "w in R^2; norm(w, 2) = 1"), [(1, 0), (1, 2)]
    ),
    "a kernel's sum of zero": lambda: sb.supremum(
        sb.KernelClass("dot(x, z)", 1), [(0, 1), (2, 1), (2, 3), (0, 3)], [1, -1, 1, -1]
    ),
    "a typed optimal label": lambda: sb.excess_risk(CUTS, "x ~ Uniform(0, 1); y ~ Bernoulli(0.5)"),
    "a hinge on other outputs": lambda: G(2 * CUTS, n=1000, cost="hinge"),
    "a sign that is also an output": lambda: R(H("x >= t", "t in [-2, -1]", outputs=(1, 2)), [0, 1]),
    "a divergence from 0": lambda: sb.holdout_bound(errors=0, n=30, theorem="kl-inversion", two_sided=True),
    "part of a ball": lambda: R(
        H("dot(w, x)", "w >= 0; norm(w) <= 0.5"), [(-2, 0), (-2, -2)], convention="absolute"
    ),
    "a cost that overflows": lambda: G(
        H("w*x", "w in [0, B]"),
        sample=S.symbolic("n", where="x in [-20*B, 20*B]; y in {0, 1}"),
        cost="logistic",
    ),
    "narrow constants": lambda: R(H("w*x", "w in [-B, B]", constants="100 <= B <= 100.5"), [1, 2]),
    "a premise": lambda: sb.falsify("R(abs(F)) <= R(F)/2", premises="symmetric(F); 0 in F").counterexample,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CONFIRMED)
def test_no_false_alarm(name):
    report = sb.verify(CONFIRMED[name](), rng=SEED)
    assert report.ok, str(report)


WIDENED = {
    "a ridge on the hinge": lambda: sb.erm(FREE, S([1, 2, 3, 4], y=[1, -1, 1, 1]), cost="hinge", ridge=0.1),
    "a kernel fit": lambda: sb.erm(sb.KernelClass("exp(-(x - z)^2)", 1), NUMBERS),
    "any action": lambda: sb.optimal_predictor(
        "x ~ Uniform{1, 2}; y ~ Uniform{0, x, 5}", cost="max(3*(y - f), f - y)"
    ),
    "a rule by cases": lambda: sb.expected_cost({"x < 1/4": 0, "otherwise": 1}, COIN),
    "a third action": lambda: sb.optimal_predictor(
        COIN, cost=sb.Cost.table([[0, 10], [10, 0], [3, 3]], labels=[0, 1], predictions=[0, 1, "reject"])
    ),
    "a listed class on datasets": lambda: sb.expected_empirical_cost(
        H("c", "c in {0, 2}"), "x ~ Uniform{1..2}; y ~ Bernoulli(x/3)", 3
    ),
    "many labelings": lambda: sb.labelings(K.intervals(), range(18)),
    "a growth function at a number": lambda: sb.growth_function(CUTS, 40),
    "another convention": lambda: sb.falsify("Rabs(F) <= R(F)").counterexample,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", WIDENED)
def test_the_true_value_is_confirmed_and_a_smaller_one_is_not(name):
    result = WIDENED[name]()
    report = sb.verify(result, rng=SEED)
    assert report.ok, str(report)
    assert status(sb.verify(valued(result, result.value * 2 / 3), rng=SEED), "Answer") not in (
        "tested",
        "proved",
    )


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"ridge": 2}, {"cost": "absolute"}])
def test_folds_are_fitted_again(options):
    result = sb.cross_validate([LINES], NUMBERS, folds=[[0, 1], [2, 3]], **options)
    assert sb.verify(result, rng=SEED).ok
    other = json.loads(result.to_json())
    other["problem"]["y"] = [9, 0, 3, 1]
    assert status(sb.verify(sb.Result.from_json(json.dumps(other)), rng=SEED), "Answer") != "tested"
