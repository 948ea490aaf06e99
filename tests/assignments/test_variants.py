"""Variants are distinct, reproducible, meet their requirements, and have a key that grades them."""

import io
import json
import sys
from fractions import Fraction
from itertools import product

import pytest

import symbound as sb
from symbound.numerics import progress

SLOPES = """
[[problem]]
ask = "rademacher"
class = "w*x"
where = "w in [-c, c]"
text = "The radius is <<c>>, and <<this>> stays."
marks = 2
vary = { points = { count = 3, values = "-4..6" }, c = "1..3" }
"""
FEW = '[[problem]]\nask = "rademacher"\nclass = "w*x"\nwhere = "w in [-1, 1]"\npoints = ["a"]\nvary.a = %s\n'


def by_brute_force(question):
    radius, points = int(question["where"][-2]), question["points"]
    totals = [
        abs(sum(s * x for s, x in zip(signs, points))) for signs in product((-1, 1), repeat=len(points))
    ]
    return Fraction(radius * sum(totals), len(totals) * len(points))


@pytest.mark.slow
def test_each_variant_is_distinct_right_and_as_required(build, key_rows):
    files = build(SLOPES + "require = { by_hand = true, max_denominator = 3 }", variants=8)
    rows = key_rows(files)
    assert len({row["question"] for row in rows}) == 8
    for number, row in enumerate(rows, 1):
        question = json.loads(row["question"])
        assert Fraction(row["answer"]) == by_brute_force(question) != 0
        assert Fraction(row["answer"]).denominator <= 3
        handout = files[f"a-{number:03}.tex"]
        assert f"({', '.join(map(str, question['points']))})" in handout
        assert f"The radius is {question['where'][-2]}, and \\textless" in handout


@pytest.mark.slow
def test_a_seed_gives_the_same_bytes_and_a_late_student_changes_no_other_sheet(build, tex):
    first, second = (build(SLOPES, variants=2, formats=["latex", "pdf"]) for _ in range(2))
    assert first == second and first["a-001.pdf"].startswith(b"%PDF")
    assert build(SLOPES, variants=3)["a-002.tex"] == first["a-002.tex"]
    assert build(SLOPES, variants=2, seed=1, force=True)["a-key.csv"] != first["a-key.csv"]
    assert build("seed = 1\n" + SLOPES, variants=2) == build(SLOPES, variants=2, seed=1)


def test_problems_with_few_variants_still_give_distinct_sheets(build, key_rows):
    rows = key_rows(build(FEW % "[1, 2]" + FEW % '"-3..-1"', variants=6))
    assert {(a["answer"], b["answer"]) for a, b in zip(rows[::2], rows[1::2])} == set(product("12", "123"))
    assert "problem 1: 2 of the 2 possible variants" in build.notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FEW % '"0..2"' + "require.nonzero = true", "only 2 distinct sheets.*1 gave an answer that is zero"),
        (FEW % '["sqrt(2)", 1]' + "require.rational = true", "irrational"),
        (
            FEW % '"0.1..0.3 step 0.1"' + "require.max_denominator = 5",
            "2 gave an answer that is over a denom",
        ),
        ("require.finite = true\n" + FEW.replace("[-1, 1]", "R") % "[1, 2]", "0 of the 2.*infinite"),
        (FEW.replace("[-1, 1]", "[0, a]") % "[1, -1]", "1 gave no answer"),
        (FEW.replace('"a"', "1").replace("vary.a = %s", ""), "No problem of a.toml varies"),
    ],
)
def test_too_few_variants_are_explained(build, tmp_path, text, cause):
    with pytest.raises(sb.SymboundError, match=cause):
        build(text, variants=3)
    assert not (tmp_path / "out").exists()


def test_a_negative_value_is_put_in_as_a_whole_and_a_key_may_vary(build, key_rows):
    text = (
        FEW.replace('["a"]', '["a² - 2a - 2"]') % "[-2]"
        + '[[problem]]\nask = "holdout"\nerrors = 0\nvary.n = [1]'
    )
    assert [float(row["decimal"]) for row in key_rows(build(text))] == [6, 0.95]


def test_a_name_in_a_one_line_table_may_vary(build, key_rows):
    text = """[[problem]]
        ask = "optimal-predictor"
        distribution_table = "0, no: p; 0, yes: 1 - p"
        vary.p = [0.25]"""
    assert key_rows(build(text))[0]["answer"] == "1/4"


@pytest.mark.slow
def test_the_key_grades_a_class(build, key_rows, tmp_path):
    (tmp_path / "class.csv").write_text("ID;First name;Last name\n7;Zoë;A\n8;Bo;B\n", encoding="cp1252")
    files = build(SLOPES, roster=tmp_path / "class.csv")
    assert "Name: Zoë A (7)" in files["a-001-zoe-a.md"]
    right = by_brute_force(json.loads(key_rows(files)[0]["question"]))
    (tmp_path / "answers.csv").write_text(f"id,1\n7,{right}\n8,1000\n")
    marks = sb.grade(tmp_path / "out" / "a-key.csv", tmp_path / "answers.csv")
    assert [row.correct for row in marks.rows] == [True, False]
    (tmp_path / "answers.csv").write_text(f"name,1\nbo b,1000\nZoë A,{right}\n", encoding="utf-8")
    marks = sb.grade(tmp_path / "out" / "a-key.csv", tmp_path / "answers.csv")
    assert [row.verdict for row in marks.rows] == ["wrong", "correct"]


def test_a_name_that_two_students_share_gets_no_mark(build, tmp_path):
    (tmp_path / "class.csv").write_text("id,name\n7,A\n8,A\n")
    build(FEW % "[1, 2]", roster=tmp_path / "class.csv")
    (tmp_path / "answers.csv").write_text("name,1\nA,1\n")
    marks = sb.grade(tmp_path / "out" / "a-key.csv", tmp_path / "answers.csv")
    assert [row.verdict for row in marks.rows] == ["undecided", "missing", "missing"]


@pytest.mark.parametrize(
    ("roster", "outcome"),
    [
        ("A\nB\n", ["A", "B"]),
        ('Section 2\n\nName\n"B, A"\n', ["B, A"]),
        ("name\temail\nA\ta@x\nA\tb@x\n", ["a@x", "b@x"]),
        ("name\nA\na\n", "listed 2 times"),
        ("name\nB, A\n", "row 2 has more cells"),
        ("name,group\n,3\n", "row 2 has no name"),
        ("A,1\nB,2\n", "no row names the columns"),
        ("name\n", "no students"),
    ],
)
def test_rosters(build, key_rows, tmp_path, roster, outcome):
    (path := tmp_path / "class.csv").write_text(roster)
    if isinstance(outcome, list):
        assert [row["student"] for row in key_rows(build(FEW % "[1, 2]", roster=path))] == outcome
    else:
        with pytest.raises(sb.SymboundError, match=outcome):
            build(FEW % "[1, 2]", roster=path)


@pytest.mark.parametrize("wanted", [True, False])
def test_variants_show_a_progress_bar_at_a_terminal(build, monkeypatch, wanted):
    stream = io.StringIO()
    stream.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    build(FEW % "[1, 2]", variants=2, progress=wanted)
    assert ("Sheets" in stream.getvalue()) == wanted
