"""A sheet that may have been handed out stays as it is, whatever the next run is given."""

import csv
import shutil
from pathlib import Path

import pytest

import symbound as sb
from symbound.assignments import solved_problem

KEPT = Path(__file__).with_name("folder_format_1")  # as the first release wrote it. Never write it again.


def slope(values, name="a"):
    """Its answer is the drawn value."""
    keys = f'class = "w*x"\nwhere = "w in [-1, 1]"\npoints = ["{name}"]\nvary.{name} = "{values}"\n'
    return '[[problem]]\nask = "rademacher"\n' + keys


WIDE = slope("1..40")


@pytest.fixture
def run(build, key_rows, tmp_path):
    """The variant and the answers of each student. A roster is its rows, or a letter for each student."""

    def build_for(roster, text=WIDE, **options):
        rows = ["name", *(f"Student {k}" for k in roster)] if isinstance(roster, str) else roster
        (tmp_path / "class.csv").write_text("\n".join(rows), encoding="utf-8")
        files = build(text, roster=tmp_path / "class.csv", **{"formats": "markdown"} | options)
        return sheets_in(key_rows(files))

    return build_for


def sheets_in(rows):
    sheets = {}
    for row in rows:
        who = (row["name"] or row["student"]).removeprefix("Student ")
        sheets[who] = (*sheets.get(who, [row["variant"]]), row["answer"])
    return sheets


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.slow
@pytest.mark.parametrize("text", [WIDE, slope("1..3") + slope("1..2", "b")], ids=["wide", "short"])
def test_students_come_and_go(run, text):
    seen = {}
    for roster in ("ABC", "CA", "DAC", "EC", "BFEDCA"):
        for student, sheet in run(roster, text).items():
            assert seen.setdefault(student, sheet) == sheet
    assert len({sheet[0] for sheet in seen.values()}) == len({sheet[1:] for sheet in seen.values()}) == 6


@pytest.mark.slow
def test_a_sheet_that_somebody_had_is_not_given_again(run, build):
    first = run("AB", slope("1..2"))
    with pytest.raises(sb.SymboundError, match="3 are needed, with 1 that others had before"):
        run("AC", slope("1..2"))
    assert run("ACB", slope("1..3")) == first | {"C": ("3", "3")}
    assert "Student C is new" in build.notes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["id,name", "7,Student A", "8,Student B"], ["id,name", "8,Pupil Second", "7,Pupil First"]),
        (["id,name", "7,Student A", "8,Student B"], ["email,name", "b@x,Student B", "a@x,Student A"]),
        (["id,name", "1,Student A", "2,Student B"], ["id,name", "1,Student B", "2,Student A"]),
        (["id", "007", "008"], ["id,name", "8,Student B", "7.0,Student A"]),
        (["name", "Student Á", "Student B"], ["name", '"B, STUDENT"', "student a"]),
        (["name", "Studnet First", "Student Second"], ["name", "Student M. Second", "Student First"]),
    ],
)
def test_a_student_may_be_spelt_anew(run, before, after):
    first = list(run(before).values())
    assert list(run(after).values()) == first[::-1]
    assert list(run(before).values()) == first


def test_two_who_were_taken_for_one_both_keep_their_questions(run, build):
    first = run(["id,name", "7,Student A"])["A"]
    assert run(["id,name", "9,Student A"])["A"] == first and "is taken to be" in build.notes
    assert run(["id,name", "7,Student A", "9,Student A"])["A"] == (*first, first[1])


@pytest.mark.slow
def test_an_edit_leaves_the_drawn_values(run, build):
    first = run("ABC", WIDE + slope("41..80", "b"))
    moved = run("CBA", slope("41..90", "b") + slope("1..9", "c") + WIDE)
    assert {who: (variant, a, b) for who, (variant, b, _, a) in moved.items()} == first
    doubled = run("ABC", WIDE.replace("[-1, 1]", "[-2, 2]"))
    assert [int(doubled[k][1]) for k in "ABC"] == [2 * int(first[k][1]) for k in "ABC"]
    assert "Problem 1 has changed" in build.notes
    assert run("ABC", WIDE + slope("41..80", "b")) == first


@pytest.mark.slow
def test_a_run_that_would_lose_the_key_needs_force(run, build, tmp_path):
    first, before = run("AB"), snapshot(tmp_path / "out")
    for again, cause in (
        (lambda: run("AB", seed=5), "seed 0"),
        (lambda: run("AB", "seed = 5\n" + WIDE), "seed 0"),
        (lambda: run("AB", slope("50..60")), "no longer gives the numbers of variant 1 and 1 more"),
        (lambda: run("AB", WIDE.replace("w*x", "w*(x")), "Syntax error"),
        (lambda: run("CD"), "Nobody on the roster"),
        (lambda: run(["id,name", "1,Student A", "2,Student A"]), r"not clear if Student A \(1\)"),
        (lambda: build(WIDE), "Give --roster"),
        (lambda: build(WIDE, variants=2), "Give --roster"),
    ):
        with pytest.raises(sb.SymboundError, match=cause):
            again()
        assert snapshot(tmp_path / "out") == before
    assert run("B", force=True) == {"B": first["B"]}
    assert all(int(answer) >= 50 for _, answer in run("AB", slope("50..60"), force=True).values())


@pytest.mark.slow
def test_numbered_variants_stay_when_their_count_changes(build, key_rows, run):
    def answers(count):
        rows = key_rows(build(slope("1..3") + slope("1..4", "b"), variants=count, formats="markdown"))
        return [(a["answer"], b["answer"]) for a, b in zip(rows[::2], rows[1::2])]

    build(WIDE)  # a first look, which binds nobody
    three, ten = answers(3), answers(10)
    assert ten[:3] == three and len(set(ten)) == 10
    assert answers(2) == three[:2] and "again: variant 3, variant 4" in build.notes
    assert answers(10) == ten
    with pytest.raises(sb.SymboundError, match="Give --variants"):
        build(WIDE)


@pytest.mark.slow
def test_files_of_other_formats_stay_while_they_fit_the_key(run, tmp_path):
    def left():
        return sorted(path.name for path in (tmp_path / "out").glob("*[ab].tex"))

    run("AB", formats=["latex", "markdown"])
    run("BA")
    assert left() == ["a-001-student-a.tex", "a-002-student-b.tex"]
    run("B")
    assert left() == ["a-002-student-b.tex"]
    run("B", WIDE.replace("[-1, 1]", "[-2, 2]"))
    assert left() == []


@pytest.fixture
def released(tmp_path):
    shutil.copytree(KEPT, tmp_path / "out")
    with (KEPT / "a-key.csv").open(encoding="utf-8-sig") as file:
        return (KEPT / "a.toml").read_text(), sheets_in(csv.DictReader(file))


@pytest.mark.slow
def test_a_folder_of_the_first_release_is_carried_on(run, build, released):
    """It was made with the seed 3, for students A to D."""
    text, first = released
    now = run(["id,name", "4,Student D", "5,Student E", "2,Student B"], text)
    assert [now[k] for k in "BD"] == [first[k] for k in "BD"] and "has changed" not in build.notes
    assert now["E"][0] == "5" and now["E"][1:] not in [sheet[1:] for sheet in first.values()]
    assert run("CA", text) == {k: first[k] for k in "CA"}


def test_such_a_folder_is_not_guessed_at(run, released, tmp_path):
    text, _ = released
    with pytest.raises(sb.SymboundError, match="the file and the seed that made them"):
        run("AB", text.replace("[-1, 1]", "[-2, 2]"))
    (tmp_path / "out" / "a-key.csv").unlink()
    with pytest.raises(sb.SymboundError, match="Put the key back"):
        run("BA", text)


@pytest.mark.slow
def test_the_key_stands_in_for_a_lost_record(run, tmp_path):
    first = run("ABC")
    (tmp_path / "out" / ".a.symbound.json").unlink()
    assert run("CB", force=True) == {k: first[k] for k in "CB"}


def test_only_a_failed_check_blocks_a_sheet(run, build, monkeypatch):
    class Unconfirmed:
        ok, failures = False, ()

    first = run("AB")
    monkeypatch.setattr(
        solved_problem, "verify", lambda r: Unconfirmed if str(r.value) == first["B"][1] else sb.verify(r)
    )
    assert run("AB") == first
    assert "problem 1: verify could not confirm the answer, so check it yourself (variant 2)." in build.notes
