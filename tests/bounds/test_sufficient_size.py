"""A formula for a sufficient sample size is enough, and so is each step that leads to it."""

import math
from types import SimpleNamespace

import pytest
import sympy as sp

import symbound as sb
from symbound.bounds.guarantees.sample_size import _is_no_larger
from symbound.bounds.sufficient_size import _power_above, enough_points
from symbound.derivation.steps import Proof
from symbound.errors import UnsupportedError
from symbound.model.setting import SIZE
from symbound.numerics.facts import Facts
from tests.bounds.typed import A, N, U


@pytest.mark.parametrize(
    ("count", "bound"),
    [
        (N**2 - N + 2, (3, 2)),
        ((N - 1) ** 3 + 1, (2, 3)),
        (3 * N * (2 * N + 1) ** 2, (27, 3)),
        (sp.binomial(2 * N, 3) + N, (9, 3)),
        # At n = 1, each of these exceeds the bound that its parts suggest.
        ((N - 100) ** 2 + 1, None),
        ((N - 100) * (N - 200), None),
        (sp.binomial(N - 5, 2) + 1, None),
        (sp.binomial(N / 10, 3), None),
        (2**N, None),
        (N**U, None),
        (N + U, None),
        ((N + sp.log(N)) ** 2, None),
    ],
    ids=str,
)
def test_one_power_above_a_count(count, bound):
    found = _power_above(count, N, Facts())
    assert found == bound
    assert not found or all(count.subs(N, k) <= found[0] * k ** found[1] for k in range(1, 9))


def test_a_growth_bound_that_starts_high_gets_no_formula_that_is_too_small():
    """Taken for 2n², it gave 56 points for a gap of 1. The theorem needs over 2·log(10^60) = 276."""
    with pytest.raises(UnsupportedError, match="Give eps a value"):
        sb.sample_size(sb.AbstractClass(growth="(n - 10^30)^2 + 1"), gap="eps")


@pytest.mark.slow
def test_the_power_that_bounds_a_count_is_the_one_that_its_step_quotes():
    assert sb.verify(sb.sample_size(sb.AbstractClass(growth="n^2 - n + 2"), gap="eps")).ok


@pytest.mark.parametrize("gap", [sp.Rational(1, 2), sp.Rational(1, 30)])
def test_the_bound_is_within_the_gap_from_that_size_on(gap):
    line = sp.sqrt(sp.log(5 * N**3 + N) / N) + sp.sqrt(2 / N)
    size = int(enough_points(Proof(line), A, N, Facts(), [])[-1].right.args[1].subs(A, gap))
    for n in (size, size + 1, 2 * size):
        assert math.sqrt(math.log(5 * n**3 + n) / n) + math.sqrt(2 / n) <= gap


@pytest.mark.parametrize(
    ("square", "gap"),
    [
        (1 / N, A),
        (sp.log(N) / N, A / N),
        ((sp.log(N) + sp.log(2**N + 1)) / N, A),
        (sp.log(N) ** 2 / N, A),
        (U * sp.log(N) / N, A),
        (U**2 * sp.log(N) / N, A),
        (sp.log(N) / N**2, A),
    ],
    ids=str,
)
def test_other_shapes_get_no_formula(square, gap):
    assert enough_points(Proof(sp.sqrt(square)), gap, N, Facts(), []) is None


@pytest.mark.parametrize(
    ("ours", "theirs", "is_no_larger"),
    [
        (0, U**2, True),
        (A / N, A / sp.sqrt(N), True),
        (A / sp.sqrt(N), A / sp.sqrt(N), True),
        (11 * A / (10 * N), A / sp.sqrt(N), False),  # at n = 1 alone
        (1, A, False),
    ],
)
def test_a_size_is_the_least_only_if_no_other_complexity_is_ever_smaller(ours, theirs, is_no_larger):
    def report(value):
        known = SimpleNamespace(value=sp.sympify(value).xreplace({N: SIZE}))
        return SimpleNamespace(claim=SimpleNamespace(known=known), case=SimpleNamespace(facts=Facts()))

    assert _is_no_larger(report(ours), report(theirs)) == is_no_larger
