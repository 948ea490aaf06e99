"""A sheet sets true and false claims alike, and its key marks the verdict."""

from pathlib import Path

import pytest

import symbound as sb

CLAIMS = Path(__file__).with_name("claims.toml").read_text("utf-8")
LINES = 'values = { F = { class = "w0 + w1*x", where = "w0, w1 in [-1, 1]" }, sample = [1, 2] }'


def problem(claim, more=""):
    return f'title = "A"\n[[problem]]\nask = "prove"\nclaim = "{claim}"\nspace = "3cm"\n{more}\n'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "more"),
    [
        ("R(5*F) <= @*R(F)", ""),
        ("R(5*F + G) <= @*R(F) + R(G)", 'premises = "F in [-B, B]; 0 in G"'),
        ("Rn(5*F) <= @*Rn(F)", ""),
        ("3*R(F) <= @", LINES),
    ],
)
def test_the_handouts_of_a_true_and_a_false_claim_differ_only_in_the_claim(build, key_rows, claim, more):
    true, false = (build(problem(claim.replace("@", digit), more)) for digit in "74")
    assert [key_rows(each)[0]["answer"] for each in (true, false)] == ["true", "false"]
    for name in ("a.md", "a.tex"):
        assert len(true[name]) == len(false[name])
        assert [pair for pair in zip(true[name], false[name]) if pair[0] != pair[1]] == [("7", "4")]
    assert "Prove this claim, or give a counterexample." in true["a.md"]
    assert "The claim is true." in true["a-solutions.md"] and "proves the claim" in true["a-solutions.md"]
    assert "The claim is false." in false["a-solutions.md"] and "Answer (" in false["a-solutions.md"]
    assert [each["a-solutions.md"].count("**Claim.**") for each in (true, false)] == [1, 1]


def test_the_handout_states_a_given_sample_and_the_solution_derives_what_the_proof_uses(build):
    files = build(problem("R(F) <= 2", LINES))
    assert "**Sample.**" in files["a.md"] and "Known" not in files["a.md"]
    assert "Average over the sign vectors" in files["a-solutions.md"]


def test_an_unbounded_class_is_not_said_to_be_bounded(build):
    values = 'values = { F = { class = "w*x", where = "w in R" }, sample = [1] }'
    files = build(problem("R(F) <= 2", values))
    assert "bounded" not in files["a.md"] and "The claim is false." in files["a-solutions.md"]


@pytest.mark.slow
def test_variants_differ_in_their_verdicts_and_are_marked_by_them(build, key_rows, typeset, tmp_path):
    files = build(CLAIMS, variants=2)
    rows = key_rows(files)
    assert sorted((row["problem"], row["answer"]) for row in rows) == [
        *[("1a", "true")] * 2, *[("1b", "false")] * 2,
        ("2", "false"), ("2", "true"), ("3", "false"), ("3", "true")
    ]  # fmt: skip
    assert all(
        ("2*F" in row["question"]) == (row["answer"] == "true") for row in rows if row["problem"] == "2"
    )
    assert typeset(files["a-001-solutions.tex"]).count("Verdict.") == 4
    assert "Verdict" not in typeset(files["a-001.tex"])
    assert build(CLAIMS, variants=2) == files and "changed" not in build.notes

    (answers := tmp_path / "answers.csv").write_text(
        "student,variant,1a,1b,2,3\nA,1,T,yes,true,\nB,2,?,No.,true,\n"
    )
    marks = sb.grade(tmp_path / "out" / "a-key.csv", answers)
    found = {(row.student, row.problem): (row.verdict, row.marks) for row in marks.rows}
    assert [found["A", "1a"], found["A", "1b"], found["B", "1b"]] == [
        ("undecided", None),
        ("wrong", 0),
        ("undecided", None),
    ]
    assert {found["A", "2"], found["B", "2"]} == {("undecided", None), ("wrong", 0)}
    assert found["A", "3"] == ("missing", 0) and not marks.notices


def test_a_key_whose_verdict_was_edited_marks_nobody_wrong(build, tmp_path):
    (key := tmp_path / "key.csv").write_text(
        build(problem("R(-F) = R(F)"))["a-key.csv"].replace(",true,", ",FALSE,")
    )
    (answers := tmp_path / "answers.csv").write_text("student,1\nA,false\n")
    marks = sb.grade(key, answers)
    assert marks.rows[0].verdict == "undecided" and "The key gives FALSE" in marks.notices[0]


@pytest.mark.slow
def test_a_drawn_n_is_the_size_of_the_sample(build, key_rows):
    files = build(problem("R(F) <= 2/n", 'premises = "F in [-1, 1]"\nvary.n = [2, 3]'), variants=2)
    verdicts = {"n = 2" in row["question"]: row["answer"] for row in key_rows(files)}
    assert verdicts == {True: "true", False: "false"}


@pytest.mark.slow
def test_an_open_claim_is_refused_by_its_place(build, tmp_path):
    text = problem("R(F*G) <= R(F) + R(G)", 'premises = "F, G in [0, 1]"\ntimeout = 2')
    with pytest.raises(
        sb.SymboundError, match=r"a\.toml, problem 1, keys 'claim', 'premises': The claim is open"
    ):
        build(text)
    assert not (tmp_path / "out" / "a.md").exists()


@pytest.mark.parametrize(
    ("more", "words"), [("require.nonzero = true", "a verdict"), ('answer = "proof"', "Leave it out")]
)
def test_a_verdict_has_no_value_or_part(build, more, words):
    with pytest.raises(sb.SymboundError, match=words):
        build(problem("R(-F) = R(F)", more))


def test_falsify_sends_a_true_claim_to_prove(build):
    with pytest.raises(sb.SymboundError, match='use ask = "prove"'):
        build(problem("R(-F) = R(F)", "trials = 5").replace('"prove"', '"falsify"'))


@pytest.mark.slow
def test_whole_claims_may_be_drawn(build, key_rows):
    text = '[[problem]]\nask = "prove"\nvary.claim = ["R(-F) = R(F)", "R(-F) = -R(F)"]'
    assert sorted(row["answer"] for row in key_rows(build(text, variants=2))) == ["false", "true"]


@pytest.mark.slow
def test_values_that_leave_a_claim_open_are_skipped(build, key_rows):
    more = 'premises = "F, G in [0, 1]"\ntimeout = 4\nvary.c = [1, 2]'
    rows = key_rows(build(problem("R(F*G) <= c*(R(F) + R(G))", more), variants=1, seed=1))
    assert [row["answer"] for row in rows] == ["true"] and "<= 2*" in rows[0]["question"]


def test_ask_gives_what_settles_the_claim():
    proof, refutation = (
        sb.ask({"ask": "prove", "claim": "R(c*F) = 2*R(F)", "values": f"c = {c}"}) for c in (-2, 3)
    )
    assert proof.derivation.title == "Proof" and sb.ask(proof.problem).derivation == proof.derivation
    assert refutation.witness["constants"] == {"c": 3}
