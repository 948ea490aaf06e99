"""verify, prove, falsify and grade exit with 1 on a fault, and with 2 on a refusal."""

import json

import pytest
from typer.testing import CliRunner

import symbound as sb
from symbound.cli.app import app


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def saved(tmp_path, lines):
    (path := tmp_path / "r.json").write_text(
        sb.empirical_rademacher(lines, [1, 2]).to_json(), encoding="utf-16"
    )
    return path


@pytest.mark.slow
def test_verify(saved):
    assert run("verify", saved).exit_code == 0
    data = json.loads(saved.read_text("utf-16"))
    data["problem"]["points"] = [1, 3]
    saved.write_text(json.dumps(data))
    assert (run("verify", saved).exit_code, run("verify", saved, "-o", saved).exit_code) == (1, 2)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["R(union(F, G)) <= R(F) + R(G)"], 1, "Counterexample"),
        (["R(F + G) <= R(F) + R(G)", "--trials", 20], 0, "not refuted in 20 trials"),
        (
            [
                "R(F) <= c",
                "--class",
                "F = w*x",
                "--where",
                "w in [-1, 1]",
                "--points",
                "3",
                "--values",
                "c = 2",
            ],
            1,
            "= 1",
        ),
        (["R(F) <= 1", "--class", "F = w*x"], 2, "--where"),
    ],
)
def test_falsify(arguments, status, words):
    outcome = run("falsify", *arguments)
    assert outcome.exit_code == status and words in outcome.output


BOUND = ["--class", "F = w*x", "--where", "w in [-1, 1]", "--points", "3"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["R(union(F, G)) <= R(F) + R(G)", "--premises", "0 in F; 0 in G"], 0, "That proves the claim."),
        (["R(union(F, G)) <= R(F) + R(G)"], 1, "Counterexample"),
        (["R(F) <= c", *BOUND, "--values", "c = 3"], 0, "That proves the claim."),
        (["R(F) <= c", *BOUND, "--values", "c = 2"], 1, "Counterexample"),
        (["R(F) <= 1", "--class", "F = w*x"], 2, "--where"),
        (["R(F) <="], 2, "symbound:"),
        (["R(F*G) <= R(F) + R(G)", "--premises", "F, G in [0, 1]", "--timeout", 2], 3, "The claim is open"),
    ],
)
def test_prove(arguments, status, words):
    outcome = run("prove", *arguments)
    assert outcome.exit_code == status and words in outcome.output


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "claim", "wrong"), [("prove", "R(-F) = R(F)", "false"), ("falsify", "R(F) <= 0", "7")]
)
def test_what_was_written_about_a_claim_can_be_verified_and_graded(tmp_path, command, claim, wrong):
    run(command, claim, "-o", path := tmp_path / "claim.json")
    outcome = run("verify", path)
    assert outcome.exit_code == 0 and "Verdict: proved." in outcome.output
    assert ("Wrong. The claim is true." if command == "prove" else "'counterexample'") in run(
        "grade", path, wrong
    ).output


@pytest.mark.parametrize(("answer", "status"), [(r"\frac{3}{2}", 0), ("3", 1), ("-1.5", 1), ("3/(", 1)])
def test_grade_one_answer(saved, answer, status):
    assert run("grade", saved, answer).exit_code == status


def test_grade_a_class_into_a_table(saved, tmp_path):
    (answers := tmp_path / "answers.csv").write_text("student,answer\nA,1.5\nB,3\n")
    assert run("grade", saved, answers, "-o", tmp_path / "marks.csv").exit_code == 1
    rows = (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()[1:]
    assert [row.split(",")[3] for row in rows] == ["correct", "wrong"]
    assert run("grade", saved, answers, "-o", answers).exit_code == 2


def test_a_course_may_call_the_sample_size_m():
    result = sb.growth_function(sb.classes.thresholds(both_directions=True))
    assert [sb.grade(result, answer).correct for answer in ("2m", "2*N", "m + 1", "m + n")] == [
        True,
        True,
        False,
        False,
    ]


def test_a_drawn_constant_goes_into_an_implicit_product_as_a_factor():
    doubled = sb.HypothesisClass("2a w x", "w in [-1, 1]", constants="a > 0")
    found = sb.falsify("R(F) < 2a", values={"F": doubled, "a": 3, "sample": "1"}).counterexample
    assert (found.witness["left"], found.witness["right"]) == (6, 6)
