"""Steps that `verify` decides exactly, where it would else only search: each with a false neighbour."""

from dataclasses import replace
from functools import cache

import pytest
import sympy as sp

import symbound as sb
from symbound.checking.verifying.steps import step_checker
from symbound.checking.verifying.steps.verdicts import BY_SEARCH, Verdict
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation
from tests.checking.test_verify_by_kernel import with_step
from tests.checking.test_verify_theorems import DECLARED, with_problem

H = sb.HypothesisClass
TINY = sp.Rational(1, 10**7)
RESULTS = {
    "a limit at infinity": (
        lambda: sb.empirical_rademacher(H("sigmoid(w*x)", "w in R"), [1, 2]),
        "critical-points",
    ),
    "tanh": (lambda: sb.supremum(H("tanh(w*x)", "w >= 0"), [1, 2], [1, -1]), "critical-points"),
    "a wave": (lambda: sb.supremum(H("cos(w*x)", "w in R"), [1, 2], [1, -1]), "critical-points"),
    "an open end": (lambda: sb.supremum(H("exp(w)*x", "w <= 0"), [1, 2]), "reparametrisation"),
    "a ray": (lambda: sb.supremum(H("w*x", "w <= -2"), [1, 3]), "support-box"),
    "a product": (lambda: sb.empirical_rademacher(H("a*b*x + a", "a, b in [1, 3]"), [1, 2]), "endpoints"),
    "a polytope": (
        lambda: sb.empirical_rademacher(H("a*x + b", "a, b in [-1, 1]; abs(a) + abs(b) <= B"), [1, 2]),
        "enumeration",
    ),
    "thresholds": (lambda: sb.growth_function(H("x <= t", "t in R"), "n"), "growth-line"),
    "one hypothesis": (lambda: sb.growth_function(H("1 >= 0"), "n"), "growth-line"),
    "either way": (lambda: sb.growth_function(H("x < a or x > b", "a, b in R"), "m"), "growth-line"),
    "shattered": (lambda: sb.vc_dimension(H("x1 <= a and x2 <= b", "a, b in R")), "shattered-set"),
    "not shattered": (lambda: sb.vc_dimension(H("x1 <= a and x2 <= b", "a, b in R")), "vc-extreme-points"),
    "tails": (lambda: sb.holdout_bound(errors=7, n=90, two_sided=True), "certified-limit"),
    "a least count": (lambda: sb.invert("1/n^2 + 3/n <= 0.1", "n"), "least-count"),
    "from there on": (lambda: sb.invert("n^3/2^n <= 1", "n"), "least-count"),
}


@pytest.fixture
def by_search(monkeypatch):
    monkeypatch.setattr(step_checker.StepChecker, "_main", lambda *_: Verdict("tested", BY_SEARCH))


@cache
def cited(name):
    ask, lemma = RESULTS[name]
    result = replace(ask(), alternatives=())
    places = [k for k, step in enumerate(result.derivation) if step.lemma.name == lemma]
    assert places, [step.lemma.name for step in result.derivation]
    return result, places


def status_of(result, index):
    return (
        sb.verify(replace(result, witness=result.witness if result.problem["ask"] == "vc" else None))
        .steps[index]
        .status
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", RESULTS)
def test_the_step_is_proved(name):
    result, places = cited(name)
    report = sb.verify(result)
    assert report.ok and {report.steps[k].status for k in places} == {"proved"}, report


@pytest.mark.slow
@pytest.mark.parametrize("name", RESULTS)
def test_a_false_neighbour_is_not_proved_even_if_a_search_passes_it(name, by_search):
    result, places = cited(name)
    step = result.derivation[index := places[0]]
    shifts = [1] if step.right.is_Integer and step.relation != "=" else [TINY]
    for shift in {"≥": shifts, "≤": [-shifts[0]], "=": [TINY, -TINY]}[step.relation]:
        right = step.right + shift if step.right.is_Integer else nt.Terms(step.right, shift)
        assert status_of(with_step(result, index, right=right), index) != "proved"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a limit at infinity", "tanh", "a wave"])
def test_a_supremum_that_is_too_high_fails(name):
    result, (index, *_) = cited(name)
    too_high = nt.Terms(result.derivation[index].right, TINY)
    assert status_of(with_step(result, index, right=too_high, table=None), index) == "failed"


@pytest.mark.parametrize(
    ("condition", "where"),
    [
        ("x >= t", "t in {1, 2, 3}"),
        ("x = t", "t in R"),
        ("t <= x <= t + 1", "t in R"),
        ("x >= t", "t in [0, 1]"),
    ],
)
def test_changes_of_label_count_only_if_they_can_be_placed_anywhere(condition, where, by_search):
    result, (index,) = cited("thresholds")
    other = with_problem(result, {"class": condition, "where": where})
    assert status_of(replace(other, derivation=replace(other.derivation, givens=())), index) == "tested"


def test_the_first_count_that_meets_an_inequality_is_not_the_one_from_which_it_holds(by_search):
    result, (index,) = cited("from there on")
    name, _, fails = result.derivation[index].right.args[1].args[0].args
    first = nt.Smallest(nt.Chain(name, ":", nt.Chain(fails.args[0], "≤", fails.args[2])))
    assert status_of(with_step(result, index, right=first), index) == "tested"


@pytest.mark.slow
def test_nothing_follows_from_an_enclosure_with_its_ends_out_of_order():
    result, (index, *_) = cited("tanh")
    empty = nt.Within(0, nt.Terms(0, TINY), nt.Terms(0, TINY / 2))
    assert sb.verify(with_step(result, index, right=empty, table=None)).steps[index].status != "proved"


@pytest.mark.slow
def test_nothing_follows_from_a_step_that_the_kernel_refutes(by_search):
    result, (index, *_) = cited("tanh")
    w = sp.Symbol("w")
    largest = nt.Terms(100, nt.Sup(nt.Power(w, 2), w, nt.Chain(w, "∈", nt.Span(0, TINY, "[]"))))
    result = with_step(result, index, left=largest, right=100 - TINY / 10, table=None)
    result = with_step(result, index + 1, left=largest, right=100 + TINY / 10, table=None, equations=())
    assert status_of(result, index) == "failed" and status_of(result, index + 1) != "proved"


@pytest.mark.slow
def test_a_test_set_says_nothing_of_another_predictor():
    result, _ = cited("tails")
    letter, predictor = result.derivation[0].left.args
    assert status_of(result, 0) == "proved"
    assert status_of(with_step(result, 0, left=st.Risk(letter, st.Star(predictor))), 0) != "proved"


@pytest.mark.slow
def test_changes_of_label_say_nothing_of_a_class_that_a_step_defines():
    result, (index,) = cited("thresholds")
    x, level = sp.symbols("x t")
    formula = nt.Chain(x, "↦", nt.Cases(1, nt.Chain(x, "≤", level), -1))
    few = nt.Braces(nt.Chain(formula, ":", nt.Chain(level, "∈", nt.Braces(*range(40)))))
    assert status_of(with_step(result, index, equations=(Equation(nt.Script("H"), few),)), index) != "proved"


@pytest.mark.slow
@pytest.mark.parametrize(("name", "factor"), [("shattered", sp.S.Half), ("not shattered", 5)])
def test_a_certificate_is_not_one_for_a_multiple_of_the_dimension(name, factor, by_search):
    result, (index, *_) = cited(name)
    multiple = nt.Product(*result.derivation[index].left.args, factor)
    assert status_of(with_step(result, index, left=multiple), index) != "proved"


@pytest.mark.slow
def test_the_last_failure_is_a_whole_number_only_if_n_is_a_count(by_search):
    result, _ = cited("from there on")
    name = result.derivation[0].left.args[0]
    last = nt.Largest(nt.Chain(name, ":", nt.Chain(name, "<", sp.Rational(19, 2))))
    result = with_step(result, 1, left=nt.Terms(1, last))
    assert status_of(result, 1) == "proved"
    assert status_of(with_problem(result, {"integer": False}), 1) != "proved"


@pytest.mark.slow
def test_the_premises_of_a_theorem_are_not_shown_for_a_class_that_a_step_defines():
    result = replace(DECLARED["bounded"](), alternatives=())
    index = next(k for k, step in enumerate(result.derivation) if step.lemma.name == result.theorem)
    x, w = sp.symbols("x w")
    formula = nt.Chain(x, "↦", nt.Cases(1000, nt.Chain(w, "=", nt.Over(nt.Root(2), 3)), nt.Product(w, x)))
    wider = nt.Braces(nt.Chain(formula, ":", nt.Chain(w, "∈", nt.Span(-1, 1, "[]"))))
    equations = (*result.derivation[index].equations, Equation(nt.Script("F"), wider))
    assert status_of(result, index) == "proved"
    assert status_of(with_step(result, index, equations=equations), index) != "proved"


def test_a_multiple_of_the_dimension_is_not_evaluated_as_the_dimension():
    result = sb.vc_dimension(H("x >= t", "t in R"))
    multiple = nt.Product(*result.derivation[2].left.args, 5)
    assert status_of(with_step(result, 2, left=multiple), 2) == "failed"
