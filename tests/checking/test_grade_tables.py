"""A worked table of sign vectors."""

import json
import pickle
from fractions import Fraction
from itertools import product

import pytest
import sympy as sp

import symbound as sb

H, R = sb.HypothesisClass, sb.empirical_rademacher
LECTURE = [(-1, -1, 1, -1, 2.5), (-1, 1, 1, 1, 1.5), (1, -1, 1, -1, 2.5), (1, 1, 1, 1, 1.5)]
TITLES = ("sigma1", "sigma2", "w0", "w1", "value")


def findings(row):
    return row.value_correct, row.feasible, row.maximiser, row.gives_value


@pytest.mark.slow
def test_the_lectures_table(lines, typeset):
    report = sb.grade(R(lines, [1, 2]), [dict(zip(TITLES, row)) for row in LECTURE])
    assert [row.value_correct for row in report.rows] == [True, False, False, False]
    assert [row.maximiser for row in report.rows] == [False, True, True, True]
    assert [row.right_value * 2 for row in report.rows] == [5, 1, 1, 5]
    assert all(row.feasible and row.gives_value is False for row in report.rows)
    assert report.correct is False and not report.missing and not report.repeated
    assert pickle.loads(pickle.dumps(report)) == report
    assert json.loads(report.to_json())["rows"][1]["right_value"] == "1/2"
    assert "3 have a wrong value" in typeset(report.to_latex(document=True))


def test_every_finding_against_brute_force(lines):
    def score(signs, w0, w1):
        return Fraction(sum(sign * (w0 + w1 * x) for sign, x in zip(signs, (1, 2))), 2)

    cases = list(product(product((-1, 1), repeat=2), (-1, 0, 2), (-1, 1), (Fraction(1, 2), Fraction(5, 2))))
    report = sb.grade(R(lines, [1, 2]), [dict(zip(("signs", *TITLES[2:]), case)) for case in cases])
    for row, (signs, w0, w1, value) in zip(report.rows, cases, strict=True):
        best, reached = max(score(signs, *w) for w in product((-1, 1), repeat=2)), score(signs, w0, w1)
        assert findings(row) == (value == best, w0 < 2, w0 < 2 and reached == best, reached == value)


def test_the_lectures_table_as_it_is_typeset(lines, tmp_path):
    path = tmp_path / "table.csv"
    body = "−1;−1;1;−1;2,5\n-1;+1;1;1;1,5\n+1;-1;1;-1;2,5\n+1;+1;1;1;1,5\n"
    path.write_text("Example\n\nσ_1;$\\sigma_{2}$;w_0;w₁;$\\frac{\\sum f(x)}{2}$\n" + body, encoding="utf-16")
    report = sb.grade(R(lines, [1, 2]), path)
    assert [findings(row)[::2] for row in report.rows] == [(True, False), *[(False, True)] * 3]


def test_missing_repeated_and_unreadable_rows(lines):
    rows = [{"signs": signs, "sup": "5/2"} for signs in ("++", "(+1, 1)", "−−", "(1) (1)", "+++")]
    report = sb.grade(R(lines, [1, 2]), rows)
    assert report.missing == ((-1, 1), (1, -1)) and report.repeated == ((1, 1),)
    assert [row.correct for row in report.rows] == [True, True, True, False, False]
    assert "Missing sign vectors: (- +), (+ -)" in report.feedback
    whole = [{"signs": s, "value": v} for s, v in zip(("--", "-+", "+-", "++"), (2.5, 0.5, 0.5, 2.5))]
    assert sb.grade(R(lines, [1, 2]), whole).correct is True
    assert sb.grade(R(lines, [1, 2]), whole[1:]).correct is False


DISC = H("dot(w, x)", "norm(w) <= B"), [(1, 0), (0, 1)]
HULL = H("dot(w, x)", "w in hull{(1, 0), (0, 1)}"), [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("problem", "row", "expected"),
    [
        (DISC, {"w": "(B/√2, B/√2)", "value": "B/√2"}, (True, True, True, True)),
        (DISC, {"w1": "0.7072B", "w2": "0.7072B", "value": "0.707B"}, (True, False, False, True)),
        (DISC, {"w1": "0.7071B", "w2": "0.70712B", "value": "0.707B"}, (True, True, True, True)),
        (DISC, {"w": ["B", 0], "value": "B/2"}, (False, True, False, True)),
        (DISC, {"w": "(1/2, 1/2)", "value": "B/√2"}, (True, False, False, False)),
        (DISC, {"w": "B", "value": "B/√2"}, (True, None, False, None)),
        (HULL, {"w": "(1/3, 2/3)", "value": "1/2"}, (True, True, True, True)),
        (HULL, {"w": "(2, -1)", "value": "1/2"}, (True, False, False, True)),
        ((H("x >= t", "t in R"), [1, 2]), {"t": -7, "value": 1}, (True, True, True, True)),
        ((H("x >= t", "t in R"), [1, 2]), {"t": 1.5, "value": 1}, (True, True, False, False)),
        ((H("w*x", "w in {1, 3}"), [1, -1]), {"w": 2, "value": 0}, (True, False, False, True)),
        ((H("w*x", "0 < w < 1"), [1, 1]), {"w": 1, "value": 1}, (True, False, False, True)),
        ((H("w*x", "0 < w < 1"), [1, 1]), {"w": "", "value": 1}, (True, None, None, None)),
        ((H("w*x", "w in R"), [1, 1]), {"w": "inf", "value": sp.oo}, (True, None, None, None)),
        ((sb.FiniteClass([[1, 0], [1, 1]]),), {"value": 1}, (True, None, None, None)),
    ],
)
def test_weights(problem, row, expected):
    assert findings(sb.grade(R(*problem), [{"signs": "++", **row}]).rows[0]) == expected


def test_the_convention_applies_to_each_row():
    result = R(H("w*x", "w in [0, 1]"), [1, 2], convention="bartlett-mendelson")
    assert findings(sb.grade(result, [{"signs": "--", "w": 1, "value": 3}]).rows[0]) == (True,) * 4


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([], "list of rows"),
        ([{"sigma1": 1, "value": 1}], "sigma1 to sigma2"),
        ([{"signs": "++", "w0": 1, "value": 1}], "each of w0, w1"),
        ([{"signs": "++", "a": 1, "b": 1}], "one column of values"),
    ],
)
def test_a_table_of_the_wrong_shape_is_refused(lines, rows, words):
    with pytest.raises(sb.SymboundError, match=words):
        sb.grade(R(lines, [1, 2]), rows)


def test_other_questions_have_no_table():
    with pytest.raises(sb.SymboundError, match="given points"):
        sb.grade(sb.vc_dimension(sb.classes.thresholds()), [{"signs": "+", "value": 1}])


def test_a_row_is_about_its_supremum(lines):
    rows = sb.grade(R(lines, [1, 2]), [{"signs": "++", "value": 1}, {"signs": "Mean", "value": 1.5}]).rows
    assert rows[0].feedback.startswith("The value is wrong. The supremum is 5/2.")
    assert "sum up the others" in rows[1].feedback
