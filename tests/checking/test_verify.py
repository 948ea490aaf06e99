"""The report, its labels, and false results that hang together."""

import dataclasses
import json
import pickle
import random
import subprocess
import sys

import pytest
import sympy as sp

import symbound as sb
from symbound.checking.verifying.answers.answer_checks import ANSWERS
from symbound.checking.verifying.steps.kernel_check import KernelCheck
from symbound.derivation import notation as nt
from symbound.questions.ask import QUESTIONS
from tests.seeding import SEED, seeds

H = sb.HypothesisClass
LINES = H("w0 + w1*x", "w0, w1 in [-1, 1]")
FINITE = sb.AbstractClass(size=10)


@pytest.fixture(scope="module")
def lecture():
    return sb.empirical_rademacher(LINES, [1, 2])


def failed(report):
    return {check.name for check in report.failures}


def statuses(result):
    return [step.status for step in sb.verify(result, rng=SEED).steps]


def asked_as(result, **keys):
    """The same derivation, passed off as the answer to another problem."""
    data = json.loads(result.to_json())
    data["problem"] |= keys
    data["givens"] = []
    return sb.verify(sb.Result.from_json(json.dumps(data)), rng=SEED)


def test_every_question_has_a_check():
    assert set(QUESTIONS) - set(ANSWERS) == {"prove"}  # its answer is checked by the kernel
    checks = sb.verify(sb.prove("R(-F) = R(F)").proof).checks
    assert [check.status for check in checks if check.name == "Answer"] == ["proved"]


def test_exact_enumeration_is_a_proof(lecture):
    assert statuses(lecture) == ["proved"] * len(lecture.derivation)
    assert sb.verify(lecture).summary.startswith("Confirmed.")


def test_instances_and_simulations_prove_nothing(monkeypatch):
    monkeypatch.setattr(KernelCheck, "check", lambda *_: None)
    symbolic = statuses(sb.empirical_rademacher(H("w*x", "w in [-B, B]"), [1, 2]))
    simulated = statuses(sb.empirical_rademacher(LINES, range(40)))
    assert symbolic[:4] == simulated[:4] == ["tested"] * 4


def test_a_theorem_is_proved_from_its_formula_and_a_supplied_number_is_not_checked():
    result = sb.generalization_bound(sb.classes.thresholds(), n=100, complexity=0.1, empirical_cost=0)
    by_lemma = dict(zip((step.lemma.name for step in result.derivation), statuses(result)))
    assert (by_lemma["lecture-theorem"], by_lemma["supplied-complexity"]) == ("proved", "not checked")
    assert sb.verify(result).ok  # the number is a premise of the question


def test_the_report_is_frozen_and_exports(lecture, typeset):
    report = sb.verify(lecture)
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.steps = ()
    assert pickle.loads(pickle.dumps(report)) == report
    assert json.loads(report.to_json())["steps"][0]["status"] == "proved"
    for text in (str(report), report._repr_markdown_(), typeset(report.to_latex(document=True))):
        assert "Step 6: proved." in text


BY_THEOREM = {
    "one side": lambda: sb.generalization_bound(FINITE, n=100, empirical_cost=0.1),
    "two sides": lambda: sb.generalization_bound(FINITE, n=100, empirical_cost=0.1, two_sided=True),
    "divergence": lambda: sb.generalization_bound(n=100, kl=2, empirical_cost=0.1, two_sided=True),
    "test set": lambda: sb.holdout_bound(errors=3, n=200, two_sided=True),
    "sample size": lambda: sb.sample_size(FINITE, gap=0.1),
    "choice": lambda: sb.select_class([FINITE, FINITE], empirical_costs=[0.1, 0.2], n=300),
}


@pytest.mark.parametrize("name", BY_THEOREM)
def test_renaming_the_theorem_fails(name):
    result = BY_THEOREM[name]()
    text, old = result.to_json(), f'"{result.theorem}"'
    for new in ('"made-up"', '"evaluation"', '"markov"'):
        assert "Theorem" in failed(sb.verify(sb.Result.from_json(text.replace(old, new))))
    for new in ('"made-up"', '"supplied-complexity"', '"evaluation"'):
        assert sb.verify(sb.Result.from_json(text.replace(f'"name": {old}', f'"name": {new}'))).failures


@pytest.mark.parametrize("cost", ["squared", "(y - f)^2", "f^2 - 2*f*y + y^2"])
def test_a_cost_is_known_by_its_formula(cost):
    fit = sb.erm(H("w0 + w1*x", "w0, w1 in R"), sb.Sample([0, 1, 2], y=[1, 0, 3]), cost="squared", ridge=1)
    answer = next(check for check in asked_as(fit, cost=cost).checks if check.name == "Answer")
    assert answer.status == "tested"


@pytest.mark.slow
def test_premises_are_searched():
    sample = sb.Sample([0, 1], y=[0, 1], where="x in [0, 1]; y in [0, 1]")
    squared = sb.generalization_bound(LINES, sample=sample, cost="squared", empirical_cost=0)
    assert sb.verify(squared).ok
    assert "must be at least" in str(asked_as(squared, support="x in [0, 1]; y in [-9, 9]"))
    binary = sb.generalization_bound(sb.classes.thresholds(), n=50, theorem="vc-mohri")
    assert "two outputs" in str(asked_as(binary, **{"class": "t*x"}))


@pytest.mark.parametrize(
    ("ask", "keys"),
    [
        (lambda: sb.vc_dimension(sb.classes.thresholds()), {"class": "t <= x <= t + 1"}),
        (lambda: sb.empirical_rademacher(H("w*x", "w in R"), [1, 2]), {"where": "w in [-9, 9]"}),
        (lambda: sb.empirical_rademacher(LINES, [1, 2]), {"where": "w0, w1 in [-1, 2]"}),
        (lambda: sb.invert("n^2 >= 50", "n"), {"inequality": "n^2 >= 49"}),
        (
            lambda: sb.expected_cost("x", sb.Distribution("x ~ Normal(0, 1); y = 0"), cost="squared"),
            {"distribution": "x ~ Normal(0, 1.1); y = 0"},
        ),
    ],
)
def test_the_answer_is_recomputed_from_the_problem(ask, keys):
    assert "Answer" in failed(asked_as(ask(), **keys))


def test_a_doubtful_simulation_gets_more_draws():
    result = sb.expected_rademacher(LINES, "x ~ Uniform(0, 1)", 2)
    value = result.value * sp.Rational(11, 10)
    assert "Answer" in failed(sb.verify(dataclasses.replace(result, value=value, lower=value, upper=value)))


def test_each_form_of_a_number_must_have_its_value(lecture):
    *steps, last = lecture.derivation
    last = dataclasses.replace(last, right=nt.Shown(nt.Chain(nt.Over(3, 2), "=", 2), lecture.value))
    derivation = dataclasses.replace(lecture.derivation, steps=(*steps, last))
    assert "another value" in str(sb.verify(dataclasses.replace(lecture, derivation=derivation)))


def test_a_direction_comes_with_true_signs():
    result = sb.empirical_rademacher(H("w*x", "w in R"), [1, 2])
    doubled = result.witness | {"signs": tuple(2 * sign for sign in result.witness["signs"])}
    assert failed(sb.verify(dataclasses.replace(result, witness=doubled))) == {"Witness"}


@pytest.mark.parametrize("signs", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_formula_that_is_wrong_at_one_sign_vector_fails(signs):
    result = sb.supremum(H("w*x", "w in [0, 1]"), [1, 2])
    letters = sorted(result.value.atoms(sp.Indexed), key=str)
    value = result.value + sp.prod(1 + sign * letter for sign, letter in zip(signs, letters, strict=True))
    assert "Answer" in failed(sb.verify(dataclasses.replace(result, value=value, lower=value, upper=value)))


def test_a_maximum_over_partial_sums_is_evaluated_beyond_one_point():
    report = sb.verify(sb.supremum(sb.classes.thresholds(), sb.Sample.symbolic("n")), rng=SEED)
    assert report.steps[2].reason.endswith("in 3 instances of the problem.")


def test_a_false_alternative_fails_the_whole():
    result = sb.rademacher_bound(sb.FiniteClass([[1, 1], [1, -1]]))
    wrong = dataclasses.replace(result, value=sp.S.Zero)
    assert sb.verify(dataclasses.replace(result, alternatives=(wrong,))).failures


def test_steps_out_of_order_are_found(lecture):
    first, second, third, *rest = lecture.derivation
    shuffled = dataclasses.replace(lecture.derivation, steps=(first, third, second, *rest))
    assert "Chain" in failed(sb.verify(dataclasses.replace(lecture, derivation=shuffled)))


def test_a_problem_cannot_name_a_file(lecture):
    assert "does not name a file" in str(asked_as(lecture, data="points.csv", points=None))


@pytest.mark.parametrize("bad", [None, 3, "not json"])
def test_what_is_no_result_is_refused(bad):
    with pytest.raises(sb.SymboundError):
        sb.verify(bad)


def test_running_out_of_time_is_not_a_pass(lecture):
    with pytest.raises(sb.SymboundError, match="timeout"):
        sb.verify(lecture, timeout=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(1))
def test_random_problems_raise_no_false_alarm(seed):
    draw = random.Random(seed)
    sets = [
        "w in [0, 2]^d",
        "norm(w, 3) <= B",
        "w >= 0; sum(w) = 1",
        "w in [-1, 1]^d; sum(w) <= 0.5",
        "w in R^d",
    ]
    for where in sets:
        points = [[draw.randint(-30, 30) / 10 for _ in range(2)] for _ in range(draw.randint(1, 4))]
        convention = draw.choice(["standard", "absolute", "bartlett-mendelson"])
        report = sb.verify(
            sb.empirical_rademacher(H("dot(w, x)", where), points, convention=convention), rng=seed
        )
        assert report.summary.startswith("Confirmed"), str(report)


@pytest.mark.slow
def test_it_loads_none_of_the_rules(lecture):
    script = (
        "import sys, symbound as sb; assert sb.verify(sb.Result.from_json(sys.stdin.read())).ok;"
        "print(*{name.split('.')[1] for name in sys.modules if name.startswith('symbound.')})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], input=lecture.to_json(), text=True)
    assert {"suprema", "shattering", "complexity", "bounds", "learning"}.isdisjoint(loaded.split())


STEP_CLASS = sb.classes.thresholds()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hypotheses", "convention"),
    [
        (STEP_CLASS, "bartlett-mendelson"),
        (STEP_CLASS, "absolute"),
        (STEP_CLASS.loss_class(), "standard"),
        (-3 * STEP_CLASS, "standard"),
        (STEP_CLASS.hull(), "absolute"),
    ],
    ids=range(5),
)
def test_the_labelings_of_any_sample_are_those_of_the_classifiers_inside(hypotheses, convention):
    law = sb.Distribution("x ~ Normal(0, 1); y = x > 0")
    assert sb.verify(sb.expected_rademacher(hypotheses, law, n=5, convention=convention), rng=SEED).ok


@pytest.mark.slow
def test_an_assumption_on_a_sample_size_that_is_sought_does_not_fail():
    large = sb.AbstractClass(vc_dimension=10**6)
    assert not sb.verify(sb.sample_size(large, gap=0.01, theorem="vc-vapnik", growth="exponential")).failures


@pytest.mark.slow
@pytest.mark.parametrize(
    "ask",
    [
        lambda: sb.empirical_rademacher(H("w^(x - 2)", "w in (0, 1]"), [1, 3]),
        lambda: sb.supremum(H("x*(cos(w) - w) > 0", "w in [0, 1]"), [1, -1], [1, 1], convention="absolute"),
        lambda: sb.generalization_bound(
            H("w*x", "w in [-1, 1]"), sample=sb.Sample([1, 1], y=[0, 1], where="x, y in {0, 1}"), cost="hinge"
        ),
        lambda: sb.expected_rademacher(
            H("dot(w, x)", "w in [-1, 2]^d"), sb.Distribution("x1 ~ Normal(1, 1); x2 ~ Normal(2, 3)"), n="n"
        ),
    ],
    ids=["a pole at an open end", "doubtful labelings", "one clause for x and y", "two folded normal laws"],
)
def test_these_true_results_do_not_fail(ask):
    assert sb.verify(ask(), rng=SEED).failures == ()
