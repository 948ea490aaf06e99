"""What cannot be answered is refused, or answered by a bound that says so."""

import pytest

import symbound as sb

H, C = sb.HypothesisClass, sb.classes
QUESTIONS = [lambda h: sb.labelings(h, [1, 2]), sb.vc_dimension, sb.growth_function]
SCATTERED = [(k * k % 31, k**3 % 37) for k in range(45)]


@pytest.mark.parametrize("ask", QUESTIONS)
@pytest.mark.parametrize(
    ("formula", "where", "message"),
    [
        ("x >= t", "t in [1, 0]", "empty"),
        ("x >= t", "t^2 < 0", "empty"),
        ("a <= x <= b", "a, b in R; a < b; b < a", "empty"),
        ("a*x + b >= 0", "a + b > 1; a <= 0; b <= 1", "empty"),
        ("x >= t", "t in {1, 2}; t > 2", "empty"),
        ("w*x", "w in [0, 1]", "two outputs"),
        ("sign(x - a) + sign(x - b)", "a, b in R", "two outputs"),
        ("x/w >= 1", "w in R", "undefined"),
        ("1/(x - t) >= 1", "t in R", "undefined"),
    ],
)
def test_bad_classes(ask, formula, where, message):
    with pytest.raises(sb.SymboundError, match=message):
        ask(H(formula, where))


@pytest.mark.parametrize("ask", QUESTIONS)
def test_outputs_that_may_be_equal(ask):
    with pytest.raises(sb.SymboundError, match="outputs are equal"):
        ask(H("B*sign(x - t)", "t in R", constants="B >= 0"))


@pytest.mark.parametrize("n", [0, -1, 2.5, "2*n", "pi", "", None, [3], 10**19])
def test_a_bad_number_of_points(n):
    with pytest.raises(sb.SymboundError):
        sb.growth_function(C.thresholds(), n)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (lambda: sb.labelings(C.squares(), SCATTERED), "limited to"),
        (lambda: sb.labelings(C.polynomial_thresholds(12), list(range(40))), "too many"),
        (lambda: sb.labelings(C.all_functions(), list(range(40))), "fewer points"),
        (lambda: sb.labelings(H("sin(w*x) >= 0", "w in [0, 10^6]"), [1, 2]), "periods"),
        (lambda: sb.labelings(H("sin(a*x + b) >= 0", "a, b in [0, 1]"), [1, 2]), "cannot be listed"),
        (lambda: sb.labelings(C.thresholds(), sb.Sample.symbolic("n")), "growth function"),
        (lambda: sb.labelings(C.half_spaces(2), SCATTERED, timeout=1e-9), "timeout"),
        (lambda: sb.labelings(C.discs(), SCATTERED[:9], timeout=1e-9), "timeout"),
        (lambda: sb.growth_function(C.all_functions(), 10**9), "limited to"),
        (lambda: sb.empirical_rademacher(C.intervals(), sb.Sample.symbolic("n")), "closed form"),
        (
            lambda: sb.supremum(C.thresholds().loss_class("zero_one"), sb.Sample([1, 2, 3], y=[0, 1, 2])),
            "labels",
        ),
    ],
)
def test_what_is_out_of_reach_says_why(question, message):
    with pytest.raises(sb.SymboundError, match=message):
        question()


@pytest.mark.parametrize(
    ("ask", "truth"),
    [
        (lambda **options: sb.vc_dimension(C.squares(), **options), 3),
        (lambda **options: sb.vc_dimension(C.discs(), **options), 3),
        (lambda **options: sb.vc_dimension(C.intervals(2), **options), 4),
        (lambda **options: sb.growth_function(C.discs(), 5, **options), 26),
        (lambda **options: sb.growth_function(C.squares(), 3, **options), 8),
        (lambda **options: sb.growth_function(H("a*x1 + b*x2 >= 0", "a, b > 0"), 4, **options), 5),
    ],
)
def test_without_time_the_answer_still_holds_the_truth(ask, truth):
    result = ask(timeout=1e-9)
    assert result.lower <= truth <= result.upper
    assert (result.kind == "exact") == (result.lower == result.upper)
