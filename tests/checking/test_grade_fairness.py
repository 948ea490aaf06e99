"""No student gets a zero from our misreading."""

from functools import cache
from math import log, sqrt

import pytest

import symbound as sb
from symbound.checking.grading.answer_key import KeyRow, key_text

PAIR = sb.FiniteClass([[1, 1], [1, -1]])  # its complexity is 1/2
BALL = sb.HypothesisClass("dot(w, x)", "norm(w, 2) <= B")
PROBLEMS = {
    "1301": lambda: sb.invert("20*exp(-n/200) <= 0.03", "n"),
    "pair": lambda: sb.rademacher_bound(PAIR),
    "pair by name": lambda: sb.rademacher_bound(PAIR, lemma="massart-centred"),
    "ball": lambda: sb.rademacher_bound(BALL, sb.Sample.symbolic("n", where="norm(x, 2) <= C")),
    "test set": lambda: sb.holdout_bound(errors=0, n=200),
    "vc": lambda: sb.generalization_bound(sb.AbstractClass(vc_dimension=1), n=1000),
    "any size": lambda: sb.sample_size(sb.classes.thresholds(), gap="eps", delta="delta"),
    "tie": lambda: sb.cross_validate([sb.classes.thresholds()], sb.Sample([1, 2, 3], y=[0, 1, 1]), k=3),
    "vc size": lambda: sb.sample_size(sb.AbstractClass(vc_dimension=10), gap=0.05),
}


@cache
def problem(name):
    return PROBLEMS[name]() if name in PROBLEMS else sb.supremum(sb.FiniteClass([[name]]), signs=[1])


# fmt: off
VERDICTS = {
    "1301": {
        "correct": ["n >= 1300.46", "n ≥ 200 ln(2000/3)", "n > 1300", "m > 1300,46", "n >= 1300.46 ≈ 1301"],
        "undecided": ["n >= 1.30e3", "n >= 1300.0", "1301!"],
        "wrong": ["n >= 1300", "n >= 1299.5", "n >= 1301.2", "n > 1299", "1300.46"],
    },
    "1/3": {
        "correct": [
            "333*10^-3", r"333 \times 10^{-3}", "3333·10⁻⁴", "3.33e−1", "0.(3)", "0,(3)", r"0.\overline{3}",
            r"0.\dot3", "0.3\u0305", r"R = 0.3\bar{3}",
        ],
        "undecided": ["0·333", "0.3(3)", "333*10-3", "3.33e^-1", "0.333 +- 0.01", "0.333 (1/3)"],
        "wrong": ["33*10^-2", "333*10^-2", "0.(6)", "0.3(4)", "0·667", "333/1000"],
    },
    "-1/6": {"correct": ["-167*10^-3", r"-0.1\overline{6}"], "undecided": ["-0.1(6)"]},
    "3/2": {"correct": ["0.5(3)", "1.4\\overline{9}"], "undecided": ["1(1/2)", "1-1/2"]},
    "pair": {
        "correct": ["sqrt(log(2)/2)", "sqrt(log(2))", "0.833", "1/2", "0.55"],
        "undecided": ["inf", "77777"],
        "wrong": ["0.45", "sqrt(log(2))/2", "-1"],
    },
    "pair by name": {"correct": ["sqrt(log(2)/2)"], "wrong": ["sqrt(log(2))"]},
    "ball": {"correct": ["2BC/√n", "BC"], "undecided": ["BC/n"], "wrong": ["-BC"]},
    "test set": {"correct": ["3/200", sqrt(log(20) / 400)], "wrong": ["0.01"]},
    "vc": {"correct": [sqrt(8 / 1000 * log(80 * 2001))], "undecided": ["0.1"]},
    "any size": {"undecided": ["n >= 64 ln(64/(δ ε^2))/ε^2"]},
    "tie": {"undecided": ["1"]},
    "vc size": {"correct": ["400700"], "wrong": ["400699"]},
}
# fmt: on


@pytest.mark.parametrize(
    ("name", "answer", "verdict"),
    [(name, a, verdict) for name, rows in VERDICTS.items() for verdict, row in rows.items() for a in row],
)
def test_verdict(name, answer, verdict):
    assert sb.grade(problem(name), answer, timeout=None).verdict == verdict


@pytest.fixture
def mark(tmp_path):
    """Against a key whose problems 1 and 2 have the answers 3/2 and 2."""

    def grade(*lines, students=("",), names=("3/2", "2")):
        rows = [
            KeyRow.of(str(k), problem(name), marks=2, student=student, variant=student and str(number))
            for number, student in enumerate(students, 1)
            for k, name in enumerate(names, 1)
        ]
        (tmp_path / "key.csv").write_text(key_text(rows))
        (tmp_path / "answers.csv").write_text("\n".join(lines))
        return sb.grade(tmp_path / "key.csv", tmp_path / "answers.csv")

    return grade


def marks_of(report):
    return [row.marks for row in report.rows]


@pytest.mark.parametrize(
    "lines",
    [
        ("name,Question 1,Response 1,Right answer 1,Question 2,Response 2", "A,Find R.,7,1.5,Find d.,2"),
        ("name,Question 1,Answer 1,Auto Score 1,Question 2,Answer 2", "A,Find R.,7,0,Find d.,2"),
        ("name,Question 1 Score,Question 1 Response,Question 2 Response", "A,1.5,7,2"),
        ("name,Q1,Q1 [Score],Q2,Total score", "A,7,1.5,2,0"),
        ("name,problem,Correct answer,Student answer", "A,1,1.5,7", "A,2,2,2"),
        ("name,1,2", "Max points,2,2", "A,7,2", "Right answer,1.5,2", "Median,7,2"),
    ],
)
def test_only_the_students_answers_are_marked(mark, lines):
    assert [(row.student, row.answer, row.marks) for row in mark(*lines).rows] == [
        ("A", "7", 0),
        ("A", "2", 2),
    ]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (("name,41: Find R,1.0,42: Find d,2", "A,3/2,0,2,0"), "no column is called"),
        (("name,What is R?,1,What is d?,2", "A,3/2,0,2,0"), "no column is called"),
        (("name,Q1,Q2,Total", "A,1,2,3", "B,0,,0"), "look like scores"),
        (("name,Q1,Q2", "Points Possible,2,2", "A,1,2"), "look like scores"),
        (("name,Response 1,Answer 1", "A,,1.5"), "it is not clear"),
        (("name,problem,answer,response", "A,1,1.5,7"), "it is not clear"),
        (("format_version,student,problem,answer", "1,A,1,1.5"), "this is an answer key"),
    ],
)
def test_what_may_be_no_answers_is_refused(mark, lines, cause):
    with pytest.raises(sb.SymboundError, match=cause):
        mark(*lines)


def test_a_lone_column_of_scores_is_no_answer(tmp_path):
    (path := tmp_path / "answers.csv").write_text("name,Score\nA,1\n")
    with pytest.raises(sb.SymboundError, match="which column holds the answers"):
        sb.grade(problem("3/2"), path)


def test_an_unreadable_answer_has_no_mark_and_no_total(mark):
    report = mark("name,1,2", "A,one and a half,2", "B,,2")
    assert report.totals == {"A": None, "B": 2} and marks_of(report) == [None, 2, 0, 2]
    assert "A,1,one and a half,unreadable,,2," in report.to_csv()


@pytest.mark.parametrize(
    ("lines", "marks"),
    [
        (("name,1,2", "A,1.5,2"), [2, 2, 0, 0]),
        (("name,1,2", "A,1.5,2", "b@x,1.5,2"), [2, 2, None, None, None, None]),
        (("name,1,2", 'A,1.5,"2', "B,1.5,2"), [2, None, None, None]),
        (("name,1,Second", "A,1.5,2", "B,,2"), [2, None, 0, None]),
        (("name,problem,answer", "A,1,1.5", "A,2,2", "B,one,1.5"), [2, 2, None, None, None]),
        (("name,variant,1,2", "A,2,7,2", "B,2,7,2"), [None, 2, 0, 2]),
    ],
)
def test_an_answer_that_may_be_misplaced_gets_no_zero(mark, lines, marks):
    assert marks_of(mark(*lines, students="AB")) == marks


@pytest.mark.parametrize("edit", [(",3/2,", ",7,"), (",1.5,", ",7,")])
def test_nobody_gets_a_zero_for_the_answer_that_the_key_shows(tmp_path, edit):
    (tmp_path / "key.csv").write_text(key_text([KeyRow.of("1", problem("3/2"))]).replace(*edit))
    (tmp_path / "answers.csv").write_text("name,1\nA,7\nB,1.5")
    assert marks_of(sb.grade(tmp_path / "key.csv", tmp_path / "answers.csv")) == [None, 1]


def test_a_sheet_gives_no_marks_for_a_bound_that_is_merely_large(mark):
    report = mark("name,1", "A,sqrt(log 2)", "B,1000", "C,0.4", names=["pair"])
    assert marks_of(report) == [2, None, 0]


def test_a_row_about_the_class_is_no_student_anywhere(mark, tmp_path):
    assert mark("name,1,2", "A,1.5,2", students=["Points Possible", "A"]).totals == {"A": 4}
    (tmp_path / "a.toml").write_text('[[problem]]\nask = "holdout"\nerrors = 0\nvary.n = "5..9"')
    (roster := tmp_path / "class.csv").write_text(
        "Student,ID,Quiz\n  Points Possible,,2\nStudent A,7,1\nSum,8,1\nAverage,,1\n"
    )
    built = sb.sheet(tmp_path / "a.toml", roster=roster, formats="markdown")
    handouts = [path.stem for path in built.files if path.suffix == ".md" and "solutions" not in path.stem]
    assert handouts == ["a-001-student-a", "a-002-sum"] and "'Points Possible'" in built.notes[0]
