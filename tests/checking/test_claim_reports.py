"""`grade` and `verify` take what `prove` and `falsify` report."""

import json
from functools import cache

import pytest

import symbound as sb
from symbound.checking.verifying.saved import examine_saved

UNION = "R(union(F, G)) <= R(F) + R(G)"


@cache
def judged(verdict):
    claim, premises = {
        "proved": (UNION, "0 in F; 0 in G"),
        "refuted": (UNION, "F in [-B, B]"),
        "open": ("R(F*G) <= R(F) + R(G)", "F, G in [0, 1]"),
    }[verdict]
    judgement = sb.prove(claim, premises=premises, timeout=3 if verdict == "open" else 30)
    assert judgement.verdict == verdict
    return judgement


TRUE = [
    True, "true", "TRUE", " T ", "Yes.", "proved", "Proven", "The claim is true.", "It holds",
    "\\text{True}", "✓", "True, by contraction.", "true because sup is subadditive", "Answer: true",
    "True\nSplit the supremum.",
]  # fmt: skip
FALSE = [
    False, "false", "F", "no", "Refuted.", "disproved", "not true", "It doesn’t hold", "proved false",
    "**False**", "False in general", "Counterexample: F = {0}, G = {1}", "False - take n = 1",
    "not always true",
]  # fmt: skip
UNCLEAR = [
    "True if 0 is in both", "True, if 0 is in both", "False. No wait, true", "true/false",
    "true or false", "1", "F, G = {0}, {1}", "No counterexample exists", "Proof: take F = {0}",
    "not false", "not proved", "see sheet", "True?", "Proved: it is not so", "Yes, it fails",
    "No, it holds", "Counterexample: none", 0.5,
]  # fmt: skip


@pytest.mark.parametrize(
    ("answer", "says"), [(each, "proved") for each in TRUE] + [(each, "refuted") for each in FALSE]
)
def test_a_wrong_verdict_is_wrong_and_a_right_one_needs_a_reader(answer, says):
    right, wrong = (sb.grade(judged(each), answer) for each in sorted(("proved", "refuted"), key=says.__ne__))
    assert (right.correct, wrong.correct) == (None, False)
    assert (
        f"verdict is right, and a person must read the {'proof' if says == 'proved' else 'counter'}"
        in right.feedback
    )


@pytest.mark.parametrize("answer", UNCLEAR)
def test_an_unclear_verdict_is_never_marked_wrong(answer):
    for verdict in ("proved", "refuted"):
        grade = sb.grade(judged(verdict), answer)
        assert grade.correct is None and "no plain verdict" in grade.feedback


def test_a_proof_and_saved_judgements_are_keys_too(tmp_path):
    keys = (
        judged("proved").proof,
        judged("proved").proof.to_json(),
        judged("proved").to_json(),
        judged("refuted").to_json(),
    )
    assert [sb.grade(key, "false").verdict for key in keys] == ["wrong", "wrong", "wrong", "undecided"]
    assert sb.grade(keys[0], " ").verdict == "unreadable"
    (answers := tmp_path / "answers.csv").write_text("student,answer\nA,true\nB,false\n")
    assert sb.grade(judged("refuted"), answers).totals == {"A": 0, "B": None}
    with pytest.raises(sb.SymboundError, match="is a verdict"):
        sb.grade(keys[0], [{"signs": "++", "value": 1}])


@pytest.mark.slow
def test_an_open_claim_is_no_key():
    for key in (judged("open"), judged("open").nearest, judged("open").to_json()):
        with pytest.raises(sb.SymboundError, match="claim is open"):
            sb.grade(key, "true")


def test_only_a_settled_claim_is_confirmed():
    reports = [examine_saved(judged(each).to_json(), 0) for each in ("proved", "refuted", "open")]
    assert [each.verdict for each in reports] == ["confirmed", "confirmed", "not confirmed"]
    assert "claim is open" in reports[2].summary and reports[2].steps[0].status == "proved"
    assert examine_saved(sb.falsify(UNION).to_json(), 0).ok
    with pytest.raises(sb.SymboundError, match="nothing to check"):
        examine_saved(sb.falsify("R(F) >= 0", trials=3).to_json(), 0)


def with_problem(**keys):
    return lambda data: data | {"problem": data["problem"] | keys}


@pytest.mark.parametrize(
    ("verdict", "altered"),
    [
        ("refuted", lambda data: data | {"verdict": "proved"}),
        (
            "refuted",
            lambda data: (
                data | {"verdict": "proved", "proof": data["counterexample"], "counterexample": None}
            ),
        ),
        ("open", lambda data: data | {"verdict": "proved", "proof": data["nearest"], "nearest": None}),
        ("proved", lambda data: data | {"counterexample": data["proof"]}),
        ("proved", with_problem(claim="R(union(F, G)) <= R(F)")),
        ("proved", with_problem(premises="0 in F")),
        ("refuted", with_problem(values={"n": 5})),
    ],
)
def test_a_report_that_says_more_than_its_result_fails(verdict, altered):
    assert examine_saved(json.dumps(altered(json.loads(judged(verdict).to_json()))), 0).verdict == "failed"


def test_premises_that_only_the_report_lists_are_not_taken_as_checked():
    altered = with_problem(premises="0 in F; 0 in G")(json.loads(judged("refuted").to_json()))
    assert examine_saved(json.dumps(altered), 0).checks[-1].status in ("not checked", "failed")


@pytest.mark.parametrize("damage", [{"problem": None}, {"proof": 3}, {"proof": {}}, {"proof": []}])
def test_a_damaged_report_is_refused(damage):
    with pytest.raises(sb.SymboundError):
        examine_saved(json.dumps(json.loads(judged("proved").to_json()) | damage), 0)


@pytest.mark.slow
def test_verify_takes_the_reports_themselves():
    assert sb.verify(judged("proved")).ok and sb.verify(sb.falsify(UNION)).ok
    assert sb.verify(judged("open")).verdict == "not confirmed"
