"""The report of a search, what the search leaves behind, and refusals."""

import dataclasses
import json
import pickle
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbound as sb
from symbound.checking.falsifying.counterexample_search import find_smallest
from symbound.model.class_tree import combinators
from tests.properties.checks import examples

UNION = "R(union(F, G)) <= R(F) + R(G)"
LINES = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-B, B]")


@pytest.fixture(scope="module")
def refuted():
    return sb.falsify("R(union(F, G + 1)) <= R(F) + R(G)", values={"F": LINES, "B": 0.5}, premises="n >= 2")


@pytest.fixture(scope="module")
def survived():
    return sb.falsify(UNION, premises=["0 in F", "0 in G"], trials=12)


def formats(report):
    return report.to_text(), report.to_markdown(), report.to_latex(), report.to_json(), repr(report)


@pytest.mark.slow
def test_finding_nothing_is_never_called_a_proof(survived):
    assert (survived.counterexample, survived.trials, survived.rejected) == (None, 12, 0)
    for text in formats(survived):
        assert "not refuted in 12 trials" in text
        assert "prove" not in text.lower()
    assert json.loads(survived.to_json())["counterexample"] is None


@pytest.mark.slow
def test_reports_are_frozen_and_travel(refuted, survived):
    for report in (refuted, survived):
        assert formats(pickle.loads(pickle.dumps(report))) == formats(report)
        assert (str(report), report._repr_markdown_()) == formats(report)[:2]
        with pytest.raises(dataclasses.FrozenInstanceError):
            report.trials = 0
    saved = json.loads(refuted.to_json())["counterexample"]
    assert sb.Result.from_json(json.dumps(saved)) == refuted.counterexample
    assert refuted.to_text() == refuted.counterexample.to_text()


def test_the_problem_asks_it_again(refuted):
    problem = json.loads(json.dumps(refuted.counterexample.problem))
    assert problem.pop("ask") == "falsify"
    assert problem["values"] == {"F": {"class": "w0 + w1*x", "where": "w0, w1 in [-B, B]"}, "B": "1/2"}
    assert sb.falsify(**problem) == refuted


@pytest.mark.slow
def test_reports_typeset(refuted, survived, typeset, tmp_path):
    assert "Counterexample" in typeset(refuted.to_latex(document=True))
    assert "not refuted in 12 trials" in typeset(survived.to_latex(document=True))
    survived.to_pdf(tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_the_working_is_shown():
    text = sb.falsify("R(F^2) <= c*R(F)", values={"F": [[0, 1], [3, -1]], "c": 1}).to_text()
    for line in (
        "F = {(0, 1), (3, -1)}",
        "R̂_D(F^2) = R̂_D({(0, 1), (9, 1)})",
        "(1/4)·(-1/2 + 1/2 + 4 + 5) = 9/4",
    ):
        assert line in text
    assert "R̂_D(F^2) - c·R̂_D(F) = 3/2" in text


@pytest.mark.slow
def test_a_new_process_gives_the_same_answer_and_leaves_nothing(tmp_path, root):
    claim = "R(max(F, G)) <= max(R(F), R(G))"
    script = (
        "import random, hypothesis, symbound as sb\n"
        "before = random.getstate(), repr(hypothesis.settings())\n"
        f"report = sb.falsify({claim!r}, rng=7)\n"
        "assert before == (random.getstate(), repr(hypothesis.settings()))\n"
        "print(report.to_json(), end='')"
    )
    environment = {"PYTHONPATH": str(root), "PYTHONHASHSEED": "1"}
    run = subprocess.run(
        [sys.executable, "-W", "error", "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert (run.stdout, run.stderr) == (sb.falsify(claim, rng=7).to_json(), "")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@examples(3)
@given(st.integers(1, 5))
def test_inside_another_hypothesis_test(factor):
    assert sb.falsify(f"R({factor}*F) < {factor}*R(F)").counterexample.value == 0


@pytest.mark.slow
def test_inside_a_test_that_keeps_its_health_checks(capsys):
    @settings(database=None, deadline=None, max_examples=2)
    @given(st.booleans())
    def outer(_):
        assert sb.falsify(UNION).counterexample is not None

    outer()
    assert capsys.readouterr() == ("", "")


def test_a_timeout_ends_the_search_and_is_reported():
    report = sb.falsify("R(F + G) = R(F) + R(G)", trials=10**6, timeout=0.05)
    assert report.timed_out and report.counterexample is None and report.trials < 10**6
    assert "Time ran out" in " ".join(report.to_text().split())


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("R(F)", {}, "A claim is a comparison"),
        ("R(F) <= 1 or R(F) > 1", {}, "A claim is a comparison"),
        ("R(F <= 1", {}, "Syntax error"),
        ("__import__('os').getcwd() = 1", {}, "Syntax error"),
        (None, {}, "must be text"),
        ("R(F) <= F", {}, "'F' is a class"),
        ("R(F) <= x", {}, "changes from point to point"),
        ("R(f) <= 1", {}, "holds no class"),
        ("size(H) <= (e*n/d)^d", {}, "exp"),
        ("Rad(F) <= 1", {}, "Unknown quantity"),
        ("R(tahn(F)) <= 1", {}, "Did you mean tan"),
        ("R(F, G) <= 1", {}, "takes one class"),
        ("R(F) <= log(2, n)", {}, "takes 1 argument"),
        ("R(F) <= norm(F, 2)", {}, "maxnorm"),
        ("maxnorm(F, 1/2) <= 1", {}, "from 1 on"),
        ("union(F, G) <= 1", {}, "inside R"),
        ("R(abs(hull(F))) <= R(F)", {}, "Take the hull last"),
        ("size(hull(F)) <= 2", {}, "infinitely many"),
        ("R(F/R(F)) <= 1", {}, "cannot stand inside"),
        ("R(compose(F, F)) <= 1", {}, "formula in f"),
        ("R(F) <= 1", {"premises": "F <= G"}, "one class at a time"),
        ("R(F) <= 1", {"premises": "|F| <= 2"}, "size"),
        ("R(F) <= k", {"premises": "k in Z"}, "Expected a set"),
        ("R(F) <= 1", {"premises": "bounded(F)"}, "must be a condition"),
        ("R(F) <= c", {"premises": "c > 1; c < 0"}, "No case was found"),
        ("R(F) >= 0", {"premises": "n >= 50"}, "at most 12 points"),
        ("R(F) <= 1", {"values": {"G": LINES}}, "does not use"),
        ("R(F) <= 1", {"values": [LINES]}, "must map names"),
        ("R(F) <= c", {"values": {"c": None}}, "must be text, a number"),
        ("R(F) <= B", {"values": {"F": LINES, "B": -1}}, "No case was found"),
        ("R(F) <= R(G)", {"values": {"F": [[1]], "G": [[1, 2]]}}, "same number of points"),
        ("R(F) <= 1", {"values": {"F": sb.AbstractClass(size=4)}}, "by a formula"),
        ("size(F) <= 1", {"values": {"F": LINES}, "trials": 2}, "members listed"),
        ("R(F) <= 1", {"trials": 0}, "trials must be"),
        ("R(F) <= 1", {"timeout": -1}, "timeout must be"),
        ("R(F) <= 1", {"rng": "a"}, "rng must be"),
        ("10^10^10 <= 1", {}, "too large"),
        ("sup(f, f in F) <= 1", {}, "changes from point to point"),
        ("u(x) <= 1", {}, "changes from point to point"),
        ("Esigma(sigma) = 0", {}, "changes from point to point"),
        ("erm(F) <= 1", {}, "changes from point to point"),
        ("sup(mean(f), f in F) <= mean(f)", {}, "stands outside"),
        ("sup(mean(f), f) <= 1", {}, "name of its own and a class"),
        ("sup(sup(mean(f), f in F), f in G) <= 1", {}, "already has a meaning"),
        ("sup(a(f), f in F) <= 1", {}, "Unknown function"),
        ("sup(R(F - f), f in F) <= 1", {}, "cannot stand inside a class"),
        ("R(F + erm(F)) <= 1", {}, "fixed in advance"),
        ("R(F - risk(u(x))) <= 1", {}, "cannot stand inside"),
        ("R(F - max(u(x))) <= 1", {}, "cannot stand inside"),
        ("sum(risk(f), f in F) <= 1", {}, "known only there"),
        ("risk(F) <= 1", {}, "'F' is a class"),
        ("Esigma(risk(sigma)) = 0", {}, "takes a new point"),
        ("E(risk(ghost(u(x)))) = 0", {}, "needs a point of the sample"),
        ("mean(ghost(u(x))) = 0", {"trials": 3}, "only inside E"),
        ("sup(mean(f*sum(x)), f in F) = 0", {}, "over the coordinates"),
        ("sup(mean(f), f in hull(F)) = 0", {"trials": 3}, "cannot be listed"),
        ("growth(H) <= 1", {}, "takes 2 arguments"),
        ("P(R(F)) <= 1", {}, "Expected a comparison"),
        ("every(f <= 1, f in F)", {}, "premise of its own"),
        ("R(compose(f, F, G)) <= 1", {}, "For two classes"),
        ("Rn(F) <= 1", {"values": {"F": [[0], [1]]}}, "all samples"),
    ],
)
def test_bad_input_is_refused(claim, options, message):
    with pytest.raises(sb.SymboundError, match=message):
        sb.falsify(claim, **options)


@pytest.mark.parametrize("reason", [TimeoutError, SystemExit])
@pytest.mark.parametrize("last", [2, 5, 30])
def test_an_attempt_may_be_broken_off_before_its_choices(reason, last):
    calls = iter(range(1, 1000))

    def attempt(draw):
        if next(calls) == last:
            raise reason
        draw(sb.strategies.elements(range(2**12)))

    with pytest.raises(reason):
        find_smallest(attempt, 100, Random(0))


def test_hypothesis_shrinks_what_is_found():
    def attempt(draw):
        rows = draw(sb.strategies.predictions(2, max_size=8, values=(0, 1, -1)))
        return rows if len(rows) >= 3 else None

    assert len(find_smallest(attempt, 100, Random(0))) == 3


def test_a_counterexample_is_kept_when_shrinking_is_cut_short(monkeypatch):
    monkeypatch.setattr("symbound.limits.CLAIM_SHRINKS", 0)
    assert sb.falsify(UNION).counterexample.value > 0


@pytest.mark.slow
def test_a_large_counterexample_is_not_held_up_by_shrinking():
    report = sb.falsify("sum(x) <= 5", premises="n >= 300")
    assert report.counterexample.witness["n"] == 300 and not report.timed_out


@pytest.mark.slow
def test_large_classes_are_drawn():
    (rows,) = sb.falsify("size(F) <= 9").counterexample.witness["classes"].values()
    assert len(rows) == 10


def test_the_formula_of_a_claim_is_no_combinator_of_problem_files():
    assert sb.falsify("R(F*G) < 0").counterexample is not None
    assert {"sum", "scale", "compose", "union", "hull"} <= combinators().keys()


def test_a_value_at_which_a_premise_is_undefined_is_not_drawn():
    assert sb.falsify("min(abs(F)) >= 1/2", premises="abs(1/F) <= 2", trials=20).counterexample is None
    with pytest.raises(sb.SymboundError, match="No case was found"):
        sb.falsify("R(F) < 0", values={"F": [[0]]}, premises="1/F <= 2")
