"""softplus is one line of numerics/functions.py, and works in every kind of question."""

import math
from itertools import product

import numpy as np
import pytest
import sympy as sp

import symbound as sb

UNIT = sb.HypothesisClass("softplus(w*x)", "w in [-1, 1]")


def test_only_one_file_names_it(root):
    """The kernel states what it trusts of each function a second time, on purpose."""
    paths = (path for path in (root / "symbound").rglob("*.py") if "kernel" not in path.parts[-3:-1])
    naming = [path.name for path in paths if '"softplus"' in path.read_text("utf-8")]
    assert naming == ["functions.py"]


def test_a_supremum_is_exact_and_verified_and_typeset(typeset):
    found = sb.supremum(UNIT, [2], [1])
    assert (found.kind, found.value) == ("exact", sp.log(1 + sp.exp(2)))
    assert sb.verify(sb.Result.from_json(found.to_json())).verdict == "confirmed"
    assert "softplus" in typeset(found.to_latex(document=True))


def test_an_enclosure_holds_the_complexity():
    points = np.array([1, -2, 3])
    rows = np.logaddexp(0, np.linspace(-1, 1, 20_001)[:, None] * points)
    truth = np.mean([(rows @ signs).max() / 3 for signs in product((-1, 1), repeat=3)])
    found = sb.empirical_rademacher(UNIT, points, method="enclosure")
    assert found.lower - 1e-8 <= truth <= found.upper < truth + 1e-3
    assert sb.verify(found).verdict == "confirmed"


@pytest.mark.slow
def test_a_bound_finds_its_slope_and_range():
    units = sb.HypothesisClass("dot(w, x)", "norm(w, 2) <= B").compose("softplus")
    bound = sb.rademacher_bound(units, sb.Sample.symbolic("n", where="norm(x, 2) <= C"))
    assert str(bound.value) == "B*C/sqrt(n)"
    sample = sb.Sample.symbolic("n", where="x in [-1, 1]; y in [0, 1]")
    guarantee = sb.generalization_bound(UNIT, sample=sample, n=100, cost="absolute", empirical_cost=0)
    assert sb.verify(bound).verdict == sb.verify(guarantee).verdict == "confirmed"


@pytest.mark.slow
def test_falsify_tells_its_slope():
    assert sb.falsify("R(softplus(F)) <= R(F)", trials=40).counterexample is None
    assert sb.falsify("R(softplus(F)) <= R(F)/2").counterexample is not None


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        ("softplus(2)", True),
        (r"\operatorname{softplus}(-2) + 2", True),
        ("ln(1 + e^2)", True),
        ("softplus 1", False),
    ],
)
def test_grade_reads_it(answer, is_right):
    assert (sb.grade(sb.supremum(UNIT, [2], [1]), answer).verdict == "correct") == is_right


def test_an_inequality_with_it_is_solved():
    assert sb.invert("softplus(-n/10) <= 1/100", "n").value == math.ceil(-10 * math.log(math.expm1(0.01)))


def test_a_mean_of_it_is_enclosed():
    found = sb.expected_cost("softplus(x)", "x ~ Uniform(0, 1); y = 0", cost="absolute")
    assert float(found) == pytest.approx(np.logaddexp(0, (np.arange(10**5) + 0.5) / 10**5).mean())
