"""Keys, saved results and answers as they are kept and as people save them."""

import csv
from decimal import Decimal
from pathlib import Path

import pytest

import symbound as sb
from symbound import limits
from symbound.checking.grading.answer_key import KeyRow, key_text, read_key

KEPT = Path(__file__).with_name("key_format_1.csv")
ANSWERS = """student,1,2a,2b,3,4,5
Zoë Adler,2.5B,2,n(n + 1)/2 + 1,1740,0.25,1.49%
23,2.5B,3,2^n,1521,1/2,1 - 0.05^(1/200)
"""


@pytest.fixture
def save(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture(scope="module")
def result():
    return sb.empirical_rademacher(sb.HypothesisClass("w0 + w1*x", "w0, w1 in [-1, 1]"), [1, 2])


@pytest.fixture
def key(result, save):
    return save("key.csv", key_text([KeyRow.of("1", result, marks=2), KeyRow.of("2", result)]))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_key_of_format_version_1_opens_whole_and_marks(suffix, save):
    """These files stand for keys that instructors have kept. Never write them again."""
    path = KEPT.with_suffix(suffix)
    with KEPT.open(encoding="utf-8-sig") as file:
        lines = list(csv.DictReader(file))
    for row, line in zip(read_key(path), lines, strict=True):
        cells = row.student, row.name, row.variant, row.label, row.part, str(row.marks), row.decimal
        titles = "student", "name", "variant", "problem", "part", "marks", "decimal"
        assert cells == tuple(line[title] for title in titles) and row.answer == line["answer"].lstrip("'")
    report = sb.grade(path, save("answers.csv", ANSWERS))
    assert [row.correct for row in report.rows] == [*[True] * 6, False, False, False, True, False, True]
    assert report.totals == {"Zoë Adler": Decimal("9.5"), "23": 3} and not report.notices


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("student,1,2\nAl,1.5,2\nTotal,1.5,2\n", "Row 3 was not marked, since 'Total'"),
        ("no.,student,1,2\n1,Al,1.5,2\nAverage:,,1.5,2\n", "Row 3 was not marked, since 'Average:'"),
        ("student,1,2\n    Points Possible,2,1\nAl,1.5,2\n", "Row 2 was not marked"),
        ("student,problem,answer\nAl,1,1.5\nAl,2,2\nSum,3,3.5\n", "Row 4 was not marked"),
        ("student,1,2\n,(number),-\nAl,1.5,2\n", "Row 2 was not marked, since it names no student"),
        ("student,,1E+00,2\nAl,late,1.5,2\n", "not read: number 2, which has no title"),
    ],
)
def test_what_is_no_answer_gets_a_notice_and_no_marks(key, save, text, notice):
    report = sb.grade(key, save("answers.csv", text))
    assert report.totals == {"Al": 2} and any(notice in each for each in report.notices)


def test_a_student_of_the_key_is_never_a_total(result, save):
    key = save("key.csv", key_text([KeyRow.of("1", result, student="Sum")]))
    assert sb.grade(key, save("answers.csv", "student,1\nSum,1.5\n")).totals == {"Sum": 1}


def test_a_problem_without_a_column_is_pointed_out(key, save):
    report = sb.grade(key, save("answers.csv", "student,2\nAl,1.5\n"))
    assert report.notices == ("These problems have no column, so they were not marked: 1.",)
    assert [row.marks for row in report.rows] == [None, 1]


@pytest.mark.parametrize(
    ("text", "marks"), [("2.5E+00", "2.5"), ("2,5e+01", "25"), ("１０", "10"), ("1E+1", "10")]
)
def test_marks_in_any_number_format(result, save, text, marks):
    plain = key_text([KeyRow.of("1", result, marks=7)])
    key = save("key.csv", plain.replace(",7,", f',"{text}",').replace("\n1,", "\n1.00E+00,"))
    assert str(read_key(key)[0].marks) == marks


def test_a_saved_result_may_stand_in_a_code_fence(result, save):
    fenced = f"```json\n{result.to_json()}```\n"
    assert sb.grade(fenced, "1.5").correct and sb.grade(save("saved.json", fenced), "1.5").correct


@pytest.mark.parametrize("comment", ["// week 4\n", "# week 4\n\n"])
def test_a_comment_before_a_saved_result_is_named_as_the_cause(result, save, comment):
    with pytest.raises(sb.SymboundError, match=r"saved\.json: .*no comments"):
        sb.grade(save("saved.json", comment + result.to_json()), "1.5")


@pytest.mark.parametrize("start", ['{"format_version": 1', "format_version,problem,question\n"])
def test_a_huge_key_is_refused_unread(save, start):
    path = save("key", start)
    with path.open("r+b") as file:
        file.truncate(max(limits.SAVED_BYTES, limits.HELD_BYTES) + 1)
    with pytest.raises(sb.SymboundError, match="larger than"):
        sb.grade(path, "1")


def test_feedback_calls_the_sample_size_what_the_sheet_does(save):
    ball = sb.classes.linear(2, "B")
    bound = sb.rademacher_bound(ball, sb.Sample.symbolic("n", where="norm(x, 2) <= C"), lemma="linear-l2")
    key = save("key.csv", key_text([KeyRow.of("1", bound, size_letter="m")]))
    assert read_key(key)[0].answer == "B*C/sqrt(m)"
    answers = save("answers.csv", "student,1\nAl,BC/√m\nBo,BC/√n\nCy,BC√m\nDi,BC/√q\n")
    right, other, slip, unreadable = (row.feedback for row in sb.grade(key, answers).rows)
    assert right == other and right.startswith("Correct. The bound is B·C/sqrt(m).")
    assert ", m = 2." in slip and "the factor 1/m" in slip
    assert unreadable.endswith("The symbols here are B, C, m.")
