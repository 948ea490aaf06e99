"""What a supremum claims beside a plain value: limits, empty sets, definedness and the checks of a kernel."""

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound import HypothesisClass as H
from symbound.errors import EmptySetError, InputError, UnsupportedError
from tests.numerics.reference import words


@pytest.mark.slow
@pytest.mark.parametrize("where", ["a > 1; b >= 0; a^2 + b^2 <= 1", "a + b >= 2; a^2 + b^2 < 2"])
@pytest.mark.parametrize("formula", ["a*x + b", "relu(a*x + b)^2"])
def test_a_strict_bound_that_touches_a_disc_leaves_nothing(formula, where):
    with pytest.raises(EmptySetError):
        sb.empirical_rademacher(H(formula, where), [1])
    with pytest.raises(EmptySetError):
        sb.erm(H(formula, where), sb.Sample([1], y=[3]))


def test_a_limit_on_a_ball_points_along_the_sums_that_grow():
    found = sb.supremum(H("a*u*x + b*u - 5*u - exp(-u)", "a^2 + b^2 <= 1; u >= 0"), ["sqrt(24)"], [1])
    assert found.value == 0 and "a = 2·sqrt(6)/5, u = ∞, b = 1/5" in words(found)


def test_a_factor_that_may_vanish_leaves_an_unbounded_class_finite_there():
    found = sb.supremum(H("B*(w - x)^2", "w in R", constants="B >= 0"), [1], [1])
    (factor,) = found.value.free_symbols
    assert [found.value.subs(factor, value) for value in (0, 2)] == [0, sp.oo]


def test_a_scaled_class_does_not_take_over_that_the_supremum_is_missed():
    found = sb.supremum(H("-B*(w - x)^2", "w > 0", constants="B >= 0"), [-1], [1])  # attained if B = 0
    assert found.attained is None and "For U: The supremum is not attained" in words(found)


def test_a_supremum_that_may_be_infinite_is_called_attained_only_where_it_is_not():
    found = sb.supremum(H("w*x", "w in R"), ["a", "b"], [1, 1])
    assert "Where it is finite, the supremum is attained at w = 0" in words(found)


@pytest.mark.parametrize(
    ("formula", "where", "points", "refusal"),
    [
        ("sqrt(w - x)", "w in [1/2, 2]", [1], InputError),
        ("sqrt(x) + sqrt(w - x)", "w in [1/2, 2]", [1], InputError),
        ("log(x) + 1/(w - x)", "w in [1/2, 2]", [1], InputError),
        ("sqrt(w + 1) + sqrt(w - x)", "w in [1/2, 2]", [1], InputError),
        ("sqrt(w - x) + u", "w in [1/2, 2]; u in [0, 1]", [1], InputError),
        ("sqrt(w - x + u)", "w in [1/2, 2]; u, v in R; u^2 + v^2 <= 1", [1], UnsupportedError),
        ("1/(w - x)", "w in [0, 2]", [1], InputError),
        ("1/(w - x)", "w in [0, 2]", ["a"], UnsupportedError),
        ("sqrt(w - x)", "w in [0, 2]", ["a"], UnsupportedError),
    ],
)
def test_a_formula_must_be_defined_throughout(formula, where, points, refusal):
    with pytest.raises(refusal, match="defined for") as raised:
        sb.supremum(H(formula, where), points, [1])
    assert type(raised.value) is refusal


def test_intervals_are_halved_until_they_show_a_formula_defined():
    found = sb.supremum(H("sqrt(exp(a*b) - sin(a*b*x) - 0.9)", "a, b in [-1, 1]"), [1], [1], tol=0.01)
    assert found.lower - 1e-9 <= np.sqrt(np.e - np.sin(1) - 0.9) <= found.upper + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize(
    ("where", "best"),
    [
        ("a^2 + b^2 = 1; a, b in [-1/2, 1]", 3 / 4 + 3**0.5 / 2),
        ("a^2/4 + b^2 <= 1; a, b in [-3, 1]", 10**0.5),
        ("a^2 + b^2 <= 1; a in [1/2, 1]; b in [-1, 1]", 3**0.5 / 2 - 3 / 4),
        ("a^4 + a*b + b^4 <= 9; a, b in [-1, 1]", 5 / 2),
        ("abs(a)^(1/2) + abs(b)^(1/2) <= 1; a, b in [0, 2]", 1),
        ("a^2 + b^2 <= 0; a, b in [-1/2, 1]", 0),
        ("abs(2*a)^3 + abs(b)^3 <= 1; a in [-1/4, 1]; b in [-1, 1]", 3 / 8 + (7 / 8) ** (1 / 3)),
    ],
)
def test_other_sets_in_a_box_are_not_taken_for_a_ball_about_a_point_of_it(where, best):
    found = sb.supremum(H("a*x + b", where), [-1, -2], [1, 1], method="enclosure", tol=0.01)
    assert found.lower - 1e-9 <= best <= found.upper + 1e-9 <= found.lower + 0.03


@pytest.mark.parametrize(
    ("kernel", "support", "is_kernel"),
    [
        ("min(x, z)", "x in [0, 1]", True),
        ("min(x, z)", "x in [-1, 1]", False),
        ("x*z - 10^4", "x in [5, 6]", False),
        ("(x - 5)*(x - 6)*(z - 5)*(z - 6)*(11 - 3*x - 3*z)", "x in [5, 6]", False),
    ],
)
def test_a_kernel_is_tried_on_the_support(kernel, support, is_kernel):
    arguments = sb.KernelClass(kernel), sb.Sample.symbolic("n", dimension=1, where=support)
    if is_kernel:
        assert sb.supremum(*arguments).kind == "exact"
    else:
        with pytest.raises(InputError, match="no kernel"):
            sb.supremum(*arguments)


@pytest.mark.parametrize(("kernel", "constants"), [("c - 2*c*(x - z)^2", "c > 0"), ("-c*x*z", "c >= 0")])
def test_a_gram_matrix_with_symbols_is_refuted_by_a_small_minor(kernel, constants):
    with pytest.raises(InputError, match="semidefinite"):
        sb.supremum(sb.KernelClass(kernel, constants=constants), [1, 3], [1, -1])


def test_a_kernel_in_many_dimensions():
    points = np.random.default_rng(0).integers(-3, 4, (3, 20))
    gram, signs = (1 + points @ points.T) ** 2, np.array([1, -1, 1])
    found = sb.supremum(sb.KernelClass("(1 + dot(x, z))^2"), points, signs)
    assert found.value == sp.sqrt(int(signs @ gram @ signs)) / 3
