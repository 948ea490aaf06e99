"""Inequalities that go by cases, against a scan in exact fractions."""

import operator
import random
from fractions import Fraction
from itertools import pairwise

import pytest

import symbound as sb
from symbound.errors import InputError, UndecidedError, UnsupportedError
from tests.seeding import seeds

MARKS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# Every break and crossing is a whole number up to 9, so the halves stand for all that lies between.
GRID = [Fraction(k, 2) for k in range(1, 21)]


def condition(draw):
    low, high = sorted(draw.sample(range(1, 6), 2))
    mark = draw.choice(list(MARKS))
    return draw.choice(
        [
            (f"B {mark} {low}", lambda b: MARKS[mark](b, low)),
            (f"{2 * high} {mark} 2*B", lambda b: MARKS[mark](high, b)),
            (f"B in [{low}, inf)", lambda b: b >= low),
            (f"B in ({low}, {high}]", lambda b: low < b <= high),
            (f"B in {{{low}, {high}}}", lambda b: b in (low, high)),
            (f"not (B = {low})", lambda b: b != low),
        ]
    )


@pytest.mark.parametrize("seed", seeds(60))
def test_the_threshold_is_where_a_scan_sees_the_only_change(seed):
    draw = random.Random(seed)
    (case, applies), mark = condition(draw), draw.choice(list(MARKS))
    jump, level = draw.choice((-3, -1, 2, 4)), draw.randint(1, 6)
    limit, side, end = draw.random() < 0.5, draw.choice(list(MARKS)), draw.randint(1, 5)
    scan = [(b, MARKS[mark](b + jump * applies(b), level)) for b in GRID if not limit or MARKS[side](b, end)]
    changes = [(before, after) for before, after in pairwise(scan) if before[1] != after[1]]

    def solve():
        text = f"B + ({jump})*indicator({case}) {mark} {level}"
        return sb.invert(text, "B", constants=f"B {side} {end}" if limit else None)

    if len(changes) != 1:
        words = f"{len(changes)} times" if changes else "holds for every" if scan[0][1] else "fails for every"
        with pytest.raises(sb.SymboundError, match=words):
            solve()
        return
    threshold, holds_there = next(each for each in changes[0] if each[0].denominator == 1)
    relation = (">≥", "<≤")[scan[0][1]][holds_there]
    result = solve()
    assert result.value == threshold
    assert f"exactly when B {relation} B*" in " ".join(result.to_text().split())


@pytest.mark.parametrize(
    ("inequality", "constants", "error", "words"),
    [
        ("B + 5*indicator(B = 5) >= 7", "B >= 5", UnsupportedError, "2 times"),
        ("(B - 1)^2*indicator(B < 3) + indicator(B >= 3) > 0", None, UnsupportedError, "2 times"),
        ("B + 5*indicator(sign(B - 1) > 0) <= 4", None, InputError, "compare B with a number"),
        ("B + 5*indicator(B > 1) + a*indicator(B < 0) <= 4", "B > a", InputError, "depends on a"),
        ("a*B + 5*indicator(B > 1) <= 4", "B < a", InputError, "depends on a"),
        ("B + 5*indicator(B > 1) <= 4", "B > 3; B < 2", UnsupportedError, "too few values"),
        ("sqrt(B - 1)^2*indicator(B < 3) + 5*indicator(B >= 3) <= 4", None, UndecidedError, "apart"),
    ],
)
def test_no_threshold_is_given_where_there_may_be_none(inequality, constants, error, words):
    with pytest.raises(error, match=words):
        sb.invert(inequality, "B", constants=constants)


def test_a_zero_on_a_break_is_found_exactly():
    assert sb.invert("B^2*indicator(B < sqrt(2)) + 3*indicator(B >= sqrt(2)) <= 2", "B").value ** 2 == 2
