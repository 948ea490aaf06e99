import pytest
import sympy as sp

import symbound as sb


def symbols_of(where, formula="dot(w, x)", **options):
    result = sb.supremum(sb.HypothesisClass(formula, where, **options), [(1, -2)], [1])
    return {symbol.name: bool(symbol.is_positive) for symbol in result.value.free_symbols}


@pytest.mark.parametrize(
    ("where", "positive"),
    [
        ("w in [-B, B]^2", {"B": True}),
        ("w in R^2; -B <= w <= B", {"B": True}),
        ("w in [c - r, c + r]^2", {"c": False, "r": True}),
        ("w in R^2; w1^2 + w2^2 <= B^2", {"B": True}),
        ("w in R^2; w1^2/a^2 + w2^2/b^2 <= 1", {"a": True, "b": True}),
        ("w >= 0; sum(w) = B", {"B": True}),
        ("w in [a, b]^2", {"a": False, "b": False}),
    ],
)
def test_radii_are_positive_and_other_constants_real(where, positive):
    assert symbols_of(where) == positive


def test_a_declaration_overrides_the_default():
    assert symbols_of("w in [-B, B]^2", constants="B in R") == {"B": False}


def test_that_the_set_is_not_empty_is_listed_as_assumed():
    assert "Assumed. The answer holds where a ≤ b" in str(
        sb.empirical_rademacher(sb.HypothesisClass("w*x", "w in [a, b]"), [1])
    )


def test_what_is_known_of_constants_simplifies_the_answer(lines):
    a = sp.Symbol("a", positive=True)
    assert sb.empirical_rademacher(lines, sb.Sample(["a", 1], constants="a > 1")).value == a / 2 + sp.S.Half


def test_a_sum_shares_constants_and_renames_parameters_apart():
    slopes = sb.HypothesisClass("w*x", "w in [-B, B]")
    result = sb.supremum(slopes - sb.HypothesisClass("w", "w in [0, B]"), [2], [1])
    radius = sp.Symbol("B", positive=True)
    assert (result.value, result.witness) == (2 * radius, {"w": radius, "w'": 0})


@pytest.mark.parametrize("where", ["w >= 0; w1 + w2 + w3 = 1", "w in [0, 1]; w1 + w2 + w3 = 1"])
def test_a_bare_name_beside_its_coordinates_is_their_vector(where):
    assert sb.supremum(sb.HypothesisClass("w1*x + w2 + w3", where), [2], [1]).value == 2


def test_a_radius_stays_a_constant_whatever_it_is_called():
    assert sb.supremum(sb.HypothesisClass("w1*x", "w1 in [-w, w]"), [1], [1]).value == sp.Symbol(
        "w", positive=True
    )
