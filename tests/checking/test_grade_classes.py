"""The answer key, and a whole class's answers."""

import csv
import io
import json
import pickle
from decimal import Decimal

import pytest

import symbound as sb
from symbound.checking.grading import grade_class
from symbound.checking.grading.answer_key import KeyRow, key_text, read_key

LINES = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]")


@pytest.fixture(scope="module")
def rows():
    first, second = (sb.empirical_rademacher(LINES, points) for points in ([1, 2], [1, 4]))
    noise = sb.Distribution("x ~ Uniform(-1, 1); y = e; e ~ Normal(0, 1)")
    spread = sb.bias_variance(sb.HypothesisClass("w", "w in R"), noise, n=4)
    return [
        KeyRow.of("1", first, marks=4, student="Zoë", variant="A"),
        KeyRow.of("1", second, marks=4, student="Bo", variant="B"),
        KeyRow.of("1", first, marks=4, student="=Cy", variant="A"),
        KeyRow.of("2a", spread, part="variance", marks=0.5),
    ]


@pytest.fixture
def save(tmp_path):
    def write(text, name="answers.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def key(rows, save):
    return save(key_text(rows), "key.csv")


def verdicts(report):
    return [(row.student, row.problem, row.verdict) for row in report.rows]


def test_the_key_reads_back(rows, key):
    assert read_key(key) == rows
    first = next(csv.DictReader(io.StringIO(key_text(rows))))
    assert (first["format_version"], first["answer"], float(first["decimal"])) == ("1", "3/2", 1.5)
    assert sb.ask(json.loads(first["question"])).value * 2 == 3


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("student,problem,answer\nZoë,1.0,3/2\nZoë,2a,0.25\nBo,1,3/2\nBo,2a,1/4\n", "utf-8"),
        ("student,1,2a\nZoë,3/2,0.25\nBo,3/2,1/4", "utf-8-sig"),
        ("Quiz 4\r\n\r\nName;Q1;Problem 2(a);\r\nZoë;1,5;0,25;\r\n;;;\r\nBo;1,5;25%;\r\n", "cp1252"),
        (
            "ID\tName\tAnswer\tQuestion\n7\tZoë\t1.5\t1\n7\tZOË\t.25\t2A\n8\tBo\t1.5\t1\n8\tBo\t.25\t2a",
            "utf-16",
        ),
    ],
)
def test_long_and_wide_files_give_the_same_marks(key, save, text, encoding):
    report = sb.grade(key, save(text, encoding=encoding))
    assert [row.verdict for row in report.rows] == ["correct"] * 2 + ["wrong", "correct"] + ["missing"] * 2
    assert report.totals == {"Zoë": Decimal("4.5"), "Bo": Decimal("0.5"), "=Cy": 0}
    assert report.correct is False and "=Cy is in the key, but has no row of answers." in report.notices


def test_a_variant_stands_in_for_a_name(key, save):
    report = sb.grade(key, save("student,variant,1,2a\nDi,b,5/2,1/4\nEd,Z,5/2,1/4\nBo,A,5/2,1/4\n"))
    assert [report.totals[name] for name in ("Di", "Ed", "Bo")] == [4.5, None, 4.5]
    assert any("Bo names another variant" in notice for notice in report.notices)


def test_nothing_is_dropped(key, save):
    lines = [
        "Zoë,1,3/2",
        "Zoë,1,2",
        "Zoë,2a,",
        "Bo,1,5/2",
        "Bo,1,5/2",
        "Bo,2a,0,25",
        "Bo,9,1",
        "Al,1,1",
        ",2a,1/4",
    ]
    report = sb.grade(key, save("student,problem,answer\n" + "\n".join(lines)))
    assert verdicts(report)[:8] == [
        ("Zoë", "1", "undecided"),
        ("Zoë", "2a", "missing"),
        ("Bo", "1", "correct"),
        ("Bo", "2a", "undecided"),
        ("Bo", "9", "undecided"),
        ("Al", "2a", "missing"),
        ("Al", "1", "undecided"),
        ("(row 10)", "2a", "correct"),
    ]
    assert report.rows[0].marks is None and "correct, then wrong" in report.rows[0].feedback
    assert {"Row 10 names no student.", "Bo has problem 1 more than once (row 5, 6)."} <= {*report.notices}
    assert pickle.loads(pickle.dumps(report)) == report


def test_a_stray_comma_does_not_shift_answers(key, save):
    report = sb.grade(key, save("student,1,2a\nZoë,3/2,1/4\nBo,2,5,\n=Cy,3/2,1/4\n"))
    assert report.totals == {"Zoë": 4.5, "Bo": None, "=Cy": 4.5}


def test_an_open_quote_is_pointed_out(lines, save):
    report = sb.grade(sb.empirical_rademacher(lines, [1, 2]), save('student,answer\nAl,"3/2\nBo,3/2\n'))
    assert any("quote" in notice for notice in report.notices)


def test_identical_problems_are_solved_once(key, save, monkeypatch):
    asked = []
    monkeypatch.setattr(grade_class, "ask", lambda question: asked.append(question) or sb.ask(question))
    report = sb.grade(key, save("student,1,2a\nZoë,3/2,1/4\nBo,5/2,1/4\n=Cy,1.5,1/4\n"))
    assert report.correct is True and len(asked) == 3 and not report.notices


@pytest.mark.slow
def test_students_text_stays_text(lines, save, typeset):
    texts = ["=1+1", "+3/2", "-3/2", "@SUM(A1)", "\t=1", "x;=1", r"$a_1$ & \input{b} % #", "<b>*c*|[d](e)"]
    sheet = io.StringIO()
    csv.writer(sheet).writerows([("name", "Task"), *((text, text) for text in texts)])
    report = sb.grade(sb.empirical_rademacher(lines, [1, 2]), save(sheet.getvalue()))
    table = list(csv.reader(io.StringIO(report.to_csv())))
    assert len(table) == len(texts) + 1 and table[2][:5] == ["'+3/2", "1", "'+3/2", "correct", "1"]
    cells = [part.strip() for row in table for cell in row for part in cell.split(";")]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert r"\<b\>\*c\*\|\[d\](e)" in report.to_markdown()
    assert "input{b}" in typeset(report.to_latex(document=True))
    assert json.loads(report.to_json())["rows"][0]["student"] == "=1+1"


def test_an_edited_decimal_is_pointed_out(rows, save):
    key = save(key_text(rows).replace(",1.5,", ",2,"), "key.csv")
    report = sb.grade(key, save("student,1\nZoë,3/2\n"))
    assert report.rows[0].correct and any("The key gives 2 " in notice for notice in report.notices)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("\n1,Bo", "\n2,Bo", "row 3: It has format version '2'"),
        (",4,", ",four,", "marks must be a number"),
        (",4,", ",,", "marks must be a number"),
        (",4,", ',"1,500",', "marks must be a number"),
        ("\n1,Bo", "\none,Bo", "must be 1, not 'one'"),
        ("\n1,Bo", "\nTotal,,,,,,8\n1,Bo", "row 3: It holds no question. If it gives totals"),
        ("question\n", "question\n,,,,,,(points)\n", "row 2: It holds no question"),
        ('"{', '"[', "JSON object"),
        ('"{', '"// mine {', "breaks off at '// mine"),
        ("question\n", "task\n", "no row names the columns"),
        ("Bo,,B", "Zoë,,B", "two different rows"),
        (",variance,", ",varience,", "no part 'varience'"),
        ("rademacher", "rademaker", "Problem 1 of the key cannot be solved"),
    ],
)
def test_a_faulty_key_is_refused(rows, save, old, new, words):
    with pytest.raises(sb.SymboundError, match=words):
        sb.grade(save(key_text(rows).replace(old, new), "key.csv"), save("student,1,2a\nZoë,1,1\n"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no row names the columns"),
        ("who,1\nZoë,1", "no row names the columns"),
        ("student,answer\nZoë,1", "Add a column 'problem'"),
        ("student,7\nZoë,1", "no column is called"),
        ("student,answer,answer,problem\nZoë,1,2,1", "two columns"),
        ("student,1\n\0", "not a text file"),
    ],
)
def test_a_faulty_file_of_answers_is_refused(key, save, text, words):
    with pytest.raises(sb.SymboundError, match=words):
        sb.grade(key, save(text))
