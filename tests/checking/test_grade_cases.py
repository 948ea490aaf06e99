"""Marking answers by cases, and answers that hold a root of a polynomial."""

import pytest
import sympy as sp

import symbound as sb
from symbound.checking.grading.answer_key import KeyRow, key_text, read_key
from symbound.numerics.real_root import RealRoot
from tests.by_cases import HINGE, HINGE_PARTS, TANH, TANH_PARTS, B, Q, claimed, rising, x

KEY = claimed(rising(*HINGE_PARTS), HINGE)
ROWS = ["3B/2 if B <= 1/3", "(9B + 1)/8 if 1/3 < B <= 1", "(17B + 3)/16 if 1 < B ≤ 3", "B + 3/8 if B > 3"]
ROOT = sp.CRootOf(x**5 - x - 1, 0)
WITH_ROOTS = claimed(rising(B * ROOT, ROOT, RealRoot(0, -B, -1, 0, 0, 0, 1)), TANH)


def is_right(key, answer):
    grade = sb.grade(key, answer)
    assert grade.verdict in ("correct", "wrong"), grade.feedback
    return grade.verdict == "correct"


@pytest.mark.parametrize(
    "answer",
    [
        "; ".join(ROWS),
        "R = " + ", ".join(ROWS[::-1]),
        "\n".join(ROWS),
        "3B/2 if B < 1/3, (9B + 1)/8 else if B < 1, (17B + 3)/16 if B < 3, otherwise B + 3/8",
        "min(3B/2, (9B + 1)/8, (17B + 3)/16, B + 3/8)",
        "min(3B/2, (9B + 1)/8, (17B + 3)/16)*indicator(B <= 3) + (B + 3/8)*indicator(B > 3)",
        str(KEY.value),
        KEY.to_text().split("(exact).")[1],
        KEY.to_markdown().split("$$")[1],
    ],
)
def test_an_answer_by_cases_can_be_typed_in_many_ways(answer):
    assert is_right(KEY, answer)


@pytest.mark.parametrize(
    ("old", "new"), [("1/3", "333/1000"), ("1/3", "334/1000"), ("3)/16", "4)/16"), ("+ 3/8", "+ 3/7")]
)
def test_a_misplaced_break_or_a_wrong_piece_is_wrong(old, new):
    assert not is_right(KEY, "; ".join(ROWS).replace(old, new))


def test_a_narrow_piece_of_the_key_counts():
    key = claimed(rising(B, 700, 2 * B, Q(700_001, 1000), B), TANH)
    assert not is_right(key, "B")
    assert not is_right(key, "2B if 700 < B <= 700 + 1/2000, otherwise B")
    assert is_right(key, "2B if 700 < B <= 700 + 1/1000, otherwise B")


def test_the_feedback_states_ranges_and_roots():
    assert "17·B/16 + 3/16 if 1 < B ≤ 3; B + 3/8 if B > 3." in sb.grade(KEY, "B").feedback
    assert "B·ρ, where ρ ≈ 1.1673 is the only real root" in sb.grade(claimed(B * ROOT, TANH), "B").feedback


def test_an_irrational_break_may_be_rounded():
    key = claimed(rising(*TANH_PARTS), TANH)
    answer = "tanh(2B)/2 if B <= {}, otherwise (tanh(B) + tanh(2B) + 0.300283)/4"
    assert is_right(key, answer.format("0.5306"))
    assert not is_right(key, answer.format("0.7"))


def test_a_root_is_typed_as_a_decimal_or_by_its_polynomial():
    key = claimed(B * ROOT, TANH)
    assert is_right(key, "1.1673 B")
    assert is_right(key, "B*CRootOf(-2x^5 + 2x + 2, 0)")
    assert not is_right(key, "B*CRootOf(x^5 - x - 2, 0)")
    assert not is_right(key, "B*CRootOf(x^5 - x - 1, 1)")
    for text in ("CRootOf((x - 1)^5, 0)", "CRootOf(x^5)", "CRootOf(x^999 - 2, 0)"):
        assert sb.grade(key, text).verdict == "unreadable"


def test_the_text_of_a_key_is_read_back_and_marked_right(tmp_path):
    (tmp_path / "key.csv").write_text(key_text([KeyRow.of("1", WITH_ROOTS)]), encoding="utf-8")
    (row,) = read_key(tmp_path / "key.csv")
    assert is_right(WITH_ROOTS, row.answer)
    assert is_right(WITH_ROOTS, WITH_ROOTS.value)
    assert not is_right(WITH_ROOTS, row.answer.replace("RealRoot(0, -B", "RealRoot(0, -2*B"))


@pytest.mark.parametrize(
    ("answer", "is_meant"),
    [
        ("RealRoot(-1, -B, 0, 1)", True),
        ("CRootOf(x^2 - B, -1)", True),
        ("sqrt(B)", True),
        ("RealRoot(-2, -B, 0, 1)", False),
        ("RealRoot(-3, -B, 0, 1)", False),
    ],
)
def test_a_negative_rank_counts_from_the_largest_root(answer, is_meant):
    assert is_right(claimed(RealRoot(-1, -B, 0, 1), TANH), answer) == is_meant
