"""`verify` puts the steps of the other questions before the kernel."""

import json
from dataclasses import replace

import pytest
import sympy as sp

import symbound as sb
from symbound.checking.verifying.steps.kernel_check import KernelCheck
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Step
from symbound.lemmas.lemma_catalogue import all_lemmas

H = sb.HypothesisClass
LINES = H("w0 + w1*x", "w0, w1 in [-B, B]")
BALL = H("dot(w, x)", "norm(w, 2) <= B")
STEPS, LABELLED = sb.classes.thresholds(), sb.Sample([1, 2, 3], y=[1, -1, 1])
IN_A_BALL = sb.Sample.symbolic("n", where="norm(x, 2) <= C")
RESULTS = {
    "box": (lambda: sb.empirical_rademacher(LINES, [1, 2]), "support-box", "enumeration"),
    "absolute": (lambda: sb.empirical_rademacher(LINES, [1, 3], convention="absolute"), "absolute-value"),
    "disc": (lambda: sb.empirical_rademacher(BALL, [(1, 0), (1, 2)]), "support-lp-ball", "substitution"),
    "signs": (lambda: sb.supremum(H("w*x", "w in [-1, 3]"), [1, 2], [1, -1]), "support-box"),
    "curved": (lambda: sb.empirical_rademacher(H("w^2*x + w", "w in [-1, 1]"), [1, 2]), "critical-points"),
    "chain": (lambda: sb.rademacher_bound(BALL, IN_A_BALL), "jensen", "linear-l2", "largest-points"),
    "loss": (
        lambda: sb.rademacher_bound(H("tanh(dot(w, x))", "norm(w, 2) <= B"), IN_A_BALL, lemma="linear-l2"),
        "contraction",
    ),
    "kinks": (lambda: sb.empirical_rademacher(H("abs(a + b*x)", "a, b in [0, 1]"), [-1, 2]), "substitution"),
    "bias": (
        lambda: sb.bias_variance(H("c", "c in R"), "x ~ Uniform(0, 2); y ~ Normal(x^2, s)", n="n"),
        "three-terms",
    ),
    "excess": (
        lambda: sb.excess_risk(
            H("c", "c in R"),
            "x ~ Exponential(2); y = x + e; e ~ Uniform(-1, 1)",
            cost="squared",
            predictor={"c": 3},
        ),
        "evaluation",
    ),
    "bayes": (
        lambda: sb.optimal_predictor("y ~ Uniform{0, 1}; x ~ Normal(3*y, 1)", cost="zero_one"),
        "evaluation",
    ),
    "unbiased": (
        lambda: sb.expected_empirical_cost(
            "2*x", "x ~ Bernoulli(1/3); y ~ Normal(x, 1)", cost="squared", n="n"
        ),
        "evaluation",
    ),
}
# Some steps of these are only tested.
IN_PART = {
    "count": lambda: sb.invert("M*exp(-n*eps) <= 0.01", "n", values={"M": 7, "eps": "1/3"}),
    "size": lambda: sb.sample_size(sb.AbstractClass(size="N"), gap="eps", delta="delta"),
    "given cost": lambda: sb.generalization_bound(STEPS, n="m", empirical_cost=0.2, two_sided=True),
    "on points": lambda: sb.generalization_bound(
        STEPS, sample=LABELLED, predictor={"t": 2}, theorem="lecture-theorem"
    ),
    "noise": lambda: sb.expected_cost(
        "x1*x2", "x1 ~ Uniform(0, 1); x2 ~ Normal(x1, 2); y ~ Normal(x1 + x2, x1)", cost="squared"
    ),
    "renamed": lambda: sb.bias_variance(H("w*x", "w in R"), "x ~ Uniform{1, 2}; y ~ Normal(w*x, 1)", n=2),
    "recoded": lambda: sb.expected_cost("sign(x)", "x ~ Uniform{-1, 1}; y ~ Bernoulli(1/4)"),
    "listed": lambda: sb.empirical_rademacher(H("w*x", "w in {1, 2, 3}, w^2 <= 5"), [1, 2]),
    "0 and 1": lambda: sb.empirical_rademacher(H("indicator(x >= t)", "t in R"), [1, 2]),
    "latent": lambda: sb.optimal_predictor(
        "x0 ~ Normal(0, 1); x ~ Uniform(0, 1); y ~ Normal(x + x0, 1)", cost="squared"
    ),
    "selection": lambda: sb.select_class([STEPS, sb.classes.intervals()], LABELLED),
}


def with_step(result, index, **changes):
    steps = list(result.derivation)
    steps[index] = replace(steps[index], **changes)
    return replace(result, derivation=replace(result.derivation, steps=tuple(steps)))


@pytest.mark.parametrize("name", RESULTS)
def test_every_step_is_proved_and_the_report_names_the_lemmas(name):
    ask, *lemmas = RESULTS[name]
    saved = sb.Result.from_json(replace(ask(), alternatives=()).to_json())
    report = sb.verify(saved)
    assert [check.status for check in report.steps] == ["proved"] * len(saved.derivation)
    assert set(lemmas) <= set(report.lemmas) <= {step.lemma.name for step in saved.derivation}
    assert json.loads(report.to_json())["lemmas"] == list(report.lemmas)
    assert all(lemma in report.to_text() for lemma in lemmas)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*RESULTS, *IN_PART])
def test_the_kernel_alone_proves_no_step_that_is_slightly_off(name, monkeypatch):
    """Each step is contradicted by a little, where it stands. That also finds facts that are at odds."""
    check, tried, proved = KernelCheck.check, [], []

    def with_false_twins(self, step, scope, verdict, *more):
        for relation, shift in (("≤", -1), ("≥", 1)):
            if step.relation != relation:
                twin = replace(step, relation=relation, right=nt.Terms(step.right, sp.Rational(shift, 997)))
                alone = replace(self, kernel=replace(self.kernel), observed=list(self.observed))
                tried.append(twin)
                verdict_on_twin = check(alone, twin, scope, Verdict("tested", "unseen"), *more)
                proved.extend([twin] * bool(verdict_on_twin and verdict_on_twin.status != "failed"))
        found = check(self, step, scope, verdict, *more)
        proved.extend([step] * self.is_at_odds)
        return found

    monkeypatch.setattr(KernelCheck, "check", with_false_twins)
    result = (IN_PART[name] if name in IN_PART else RESULTS[name][0])()
    assert sb.verify(replace(result, alternatives=())).ok
    assert len(tried) >= len(result.derivation) and proved == []


@pytest.mark.slow
def test_what_holds_for_the_given_sample_is_not_concluded_of_all():
    result = IN_PART["given cost"]()
    cost = st.EmpiricalRisk(*sp.symbols("C f"))
    for left in (cost, st.Expectation(cost, nt.Script("D"))):
        more = Step(left, "=", sp.Rational(1, 5), all_lemmas()["evaluation"], ())
        longer = replace(result.derivation, steps=(*result.derivation, more))
        found = sb.verify(replace(result, derivation=longer, alternatives=())).steps[-1].status
        assert (found == "proved") == (left == cost)


@pytest.mark.parametrize(
    ("index", "lemma"), [(0, "massart"), (1, "contraction"), (2, "sauer-shelah"), (3, "jensen")]
)
def test_a_true_step_that_cites_the_wrong_lemma_fails(index, lemma):
    result = sb.empirical_rademacher(LINES, [1, 2])
    wrong = all_lemmas()[lemma]
    checks = sb.verify(with_step(result, index, lemma=wrong)).steps
    assert [check.status == "failed" for check in checks] == [k == index for k in range(len(checks))]


@pytest.mark.parametrize("lemma", ["massart", "linearity", "walk-abs"])
def test_a_saved_step_without_bindings_fails_among_steps_with_them(lemma):
    data = json.loads(sb.empirical_rademacher(sb.FiniteClass([[1, 2], [1, -1]])).to_json())
    index, step = next((k, step) for k, step in enumerate(data["steps"]) if "bindings" not in step)
    step["lemma"] |= {"name": lemma, "statement": all_lemmas()[lemma].statement}
    checks = sb.verify(sb.Result.from_json(json.dumps(data))).steps
    assert [k for k, check in enumerate(checks) if check.status == "failed"] == [index]
    assert "wrong lemma" in checks[index].reason


def test_a_step_that_needs_no_lemma_is_proved_though_the_kernel_cannot_read_its_bindings():
    result = sb.empirical_rademacher(sb.FiniteClass([[-1, 1, 1, 1, -1, 1, -1, -1, -1, -1]]))
    checks = {step.lemma.name: check for step, check in zip(result.derivation, sb.verify(result).steps)}
    assert checks["hamming-distance"].status == "proved"


def test_lemmas_that_were_replaced_by_a_falsehood_fail():
    data = json.loads(sb.vc_dimension(sb.classes.thresholds()).to_json())
    for step in data["steps"]:
        step["lemma"]["statement"] = "1 = 2"
    assert {check.status for check in sb.verify(sb.Result.from_json(json.dumps(data))).steps} == {"failed"}


def test_a_result_without_bindings_is_confirmed():
    data = json.loads(sb.empirical_rademacher(LINES, [1, 2]).to_json())
    first, *_ = (step.pop("bindings") for step in data["steps"])
    assert not any(step.bindings for step in sb.Result.from_json(json.dumps(data)).derivation)
    assert first == [{"F": ["Script", ["Word", "F"]]}]
    assert sb.verify(sb.Result.from_json(json.dumps(data))).ok


@pytest.mark.parametrize("premises", ["0 in F; 0 in G", "n >= 5"])
def test_a_counterexample_must_meet_the_premises_of_its_problem(premises):
    data = json.loads(sb.falsify("R(union(F, G)) <= R(F) + R(G)").counterexample.to_json())
    data["problem"]["premises"] = premises
    assert "does not hold" in sb.verify(sb.Result.from_json(json.dumps(data))).failures[0].reason


def proves(result, left, relation, right):
    """Whether the kernel alone proves one more step after those of the result."""
    more = Step(left, relation, sp.S(right), all_lemmas()["evaluation"], ())
    longer = replace(result, derivation=replace(result.derivation, steps=(*result.derivation, more)))
    found, check = [], KernelCheck.check
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(KernelCheck, "check", lambda *parts: found.append(check(*parts)))
        sb.verify(replace(longer, alternatives=(), parts={}))
    return bool(found[-1])


@pytest.mark.slow
def test_a_letter_of_the_page_may_be_a_random_variable():
    result, z = sb.expected_cost("2*x", "x ~ Normal(0, 1); y ~ Normal(x, 1)", cost="squared"), sp.Symbol("z")
    assert not proves(result, st.Expectation(z**2), "=", nt.Power(st.Expectation(z), 2))
    assert proves(result, st.Expectation(sp.Symbol("y") ** 2), "=", 2)


@pytest.mark.slow
def test_a_case_need_be_defined_only_where_it_applies():
    result = sb.supremum(H("a*w - w^3*x", "|w| <= 1", constants="a in R"), [1], [1])
    assert not proves(result, nt.Bars(sp.Symbol("a")), "=", sp.Symbol("a"))


@pytest.mark.slow
def test_a_new_name_for_the_weights_does_not_bind_the_old_ones():
    result, (w, w0) = sb.erm(H("w0 + w1*x", "w0, w1 in R"), LABELLED, cost="squared"), sp.symbols("w w0")
    assert not proves(result, st.Extremum("min", w0**2, w), "=", w0**2)


@pytest.mark.slow
def test_a_parameter_may_be_called_d():
    hypotheses, x = H("max(a*x, d)", "|a| <= 1, |d| <= 1"), "x ~ Uniform(0, 1)"
    assert sb.verify(sb.rademacher_bound(hypotheses, n=100, distribution=x)).ok
    result = sb.empirical_rademacher(H("a*x + d", "|a| <= 1, |d| <= 1"), [1, 2])
    assert not proves(result, result.derivation[0].left, "=", sp.Rational(1))
    assert proves(result, result.derivation[0].left, "=", sp.Rational(3, 2))


@pytest.mark.slow
def test_a_constant_of_the_problem_is_not_fitted():
    result = sb.bias_variance(H("c", constants="c in R"), "x ~ Uniform(0, 1); y ~ Normal(x, 1)", n=3)
    assert not proves(result, st.Expectation(sp.Symbol("c"), nt.Script("D")), "=", sp.S.Half)


@pytest.mark.slow
def test_nothing_is_proved_after_a_step_that_the_facts_contradict():
    result = sb.empirical_rademacher(LINES, [1, 2])
    false = Step(result.derivation[0].left, "=", sp.S(-1), all_lemmas()["evaluation"], ())
    longer = replace(result, derivation=replace(result.derivation, steps=(*result.derivation, false)))
    assert proves(result, sp.Symbol("B"), "≥", 0) and not proves(longer, sp.Symbol("B"), "≤", 0)
