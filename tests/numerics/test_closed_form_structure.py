"""Structure that closed forms use, and what their derivations say."""

import pytest
import sympy as sp

import symbound as sb
from symbound import HypothesisClass as H

B, a = sp.Symbol("B", positive=True), sp.Symbol("a", real=True)
TANH = H("tanh(w*x)", "w in [-B, B]")


def words(result):
    return " ".join(result.to_text().split())


def compared(result):
    return [step for step in result.derivation if step.lemma.name == "critical-points"]


def test_opposite_signs_are_solved_once_where_the_set_is_symmetric():
    result = sb.empirical_rademacher(TANH, [1, 2])
    assert len(compared(result)) == 2
    assert "Replacing w by -w shows that σ = (-1, +1) has the same supremum" in words(result)
    lopsided = sb.empirical_rademacher(H("tanh(w*x)", "w in [-B, 2*B]"), [1, 2])
    assert len(compared(lopsided)) == 4


def test_many_sums_get_one_worked_example():
    result = sb.empirical_rademacher(H("x*w/(1 + w^2) + w^2*x^2", "w in [0, 3]"), [1, 2, 4])
    (step,) = compared(result)
    assert step.table is not None
    assert "The other sign vectors go the same way" in words(result)


@pytest.mark.parametrize(
    ("formula", "where", "equation"),
    [
        (
            "tanh(w*x)",
            "w in [-B, B]",
            "With u = exp(2·w), the derivative is 0 where u^4 - 2·u^3 - 2·u^2 - 2·u + 1",
        ),
        ("sin(w*x)", "w in R", "With u = cos(w), the derivative is 0 where 4·u^2 + u - 2 = 0."),
        ("cos(w*x)", "w in R", "and where cos(w) = -1"),
    ],
)
def test_the_equation_of_the_critical_points_is_stated(formula, where, equation):
    assert equation in words(sb.empirical_rademacher(H(formula, where), [1, 2]))


def test_a_ray_has_small_integers_and_reaches_the_limit():
    found = sb.supremum(H("tanh(w0 + w1*x)", "w0, w1 in R"), [1, 2, 3], signs=[-1, -1, 1])
    assert (found.value, found.attained) == (1, False)
    assert "(-5·t, 2·t)" in words(found)


@pytest.mark.parametrize(("formula", "where"), [("exp(w*x)", "w in R"), ("relu(w*x + b)", "w, b in R")])
def test_an_unbounded_class_is_infinite_on_many_points(formula, where):
    result = sb.empirical_rademacher(H(formula, where), list(range(1, 40)))
    assert (result.kind, result.value) == ("exact", sp.oo)


def test_a_peak_beats_the_end_beyond_it_without_a_solved_crossing():
    found = sb.supremum(H("x*log(u) - u", "u in (0, B]"), [1], signs=[1])
    assert found.value == sp.Piecewise((sp.log(B) - B, B <= 1), (-1, True))


def test_an_unsolved_crossing_still_has_a_witness():
    found = sb.supremum(H("(u*x - 1)^2*exp(u)", "u in [-2, B]; u <= 9", constants="B > 0"), [1], signs=[1])
    for bound, best in ((1, -1), (3, 3)):
        assert found.witness["u"].subs(B, bound) == best
        assert found.value.subs(B, bound) == (best - 1) ** 2 * sp.exp(best)


def test_points_that_scale_stretch_the_bound():
    scaled, plain = (sb.empirical_rademacher(TANH, points).value for points in (["a", "2*a"], [1, 2]))
    assert not scaled.has(sp.Max)
    for bound, point in ((1, -0.3), (1, 0.3), (0.5, -3), (2, 1), (1, 0)):
        assert float(scaled.subs({B: bound, a: point})) == pytest.approx(
            float(plain.subs(B, bound * abs(point)))
        )


def test_two_bounds_are_compared_with_each_other():
    result = sb.empirical_rademacher(H("relu(w*x + b)", "w in [-B, B]; b in [-C, C]"), [-1, 2])
    assert "7·B/8 + C/4 if C ≥ 2·B" in words(result)


@pytest.mark.slow
def test_no_table_is_given_for_a_range_that_is_empty():
    result = sb.empirical_rademacher(H("(w*x - 1)^2", "w in [-B, C]"), [-1, 3], convention="absolute")
    assert not sb.verify(result).failures
