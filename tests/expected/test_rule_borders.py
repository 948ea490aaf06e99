"""Where a rule for the expected complexity stops applying, and the helpers that decide it."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy as sp
from flint import arb

import symbound as sb
from symbound import limits
from symbound.complexity.expected import general_simulator, net_counts, simulators
from symbound.complexity.expected.draws import NUMBERS_AT_ONCE, Simulation
from symbound.complexity.expected.expected_problem import ExpectedRademacher
from symbound.complexity.expected.line_classes import on_the_line
from symbound.complexity.expected.mean_formulas import conclude, midpoint_and_error
from symbound.complexity.expected.unbounded_directions import unbounded_direction
from symbound.derivation.steps import Proof
from symbound.errors import InputError, TooLargeError, UnsupportedError
from symbound.model.distributions.distribution import as_distribution
from symbound.numerics.effort import Effort
from symbound.solving.planner import attempt
from symbound.suprema.conventions import convention_named
from tests.expected.brute import over_samples

H = sb.HypothesisClass
UNIFORM, HALF = "x ~ Uniform(0, 1)", Fraction(1, 2)
ANY = {"values": "[0, 1]"}


def problem_of(hypotheses, distribution=UNIFORM, n=3, convention="standard"):
    if isinstance(distribution, dict):
        distribution = sb.Distribution.table(distribution)
    return ExpectedRademacher(
        hypotheses, as_distribution(distribution), sp.S(n), "n", convention_named(convention), Effort.of()
    )


@pytest.mark.parametrize("law", ["Bernoulli(1/2)", "1/2*Uniform(0, 1) + 1/2*Bernoulli(1/2)"])
@pytest.mark.parametrize("members", [ANY, {"sum": [{"class": ANY}, {"class": "w", "where": "w in [0, 1]"}]}])
def test_all_functions_on_points_that_repeat_need_the_dimension(law, members):
    with pytest.raises(UnsupportedError, match="give d a value"):
        sb.ask({"ask": "expected-rademacher", "class": members, "distribution": f"x ~ ({law})^d", "n": 2})


def test_all_functions_in_each_dimension():
    def answer(law):
        return sb.ask({"ask": "expected-rademacher", "class": ANY, "distribution": f"x ~ {law}", "n": 2})

    # Two equal points give 1/4, and two distinct ones 1/2.
    assert [answer(f"Bernoulli(1/2)^{d}").value for d in (1, 3)] == [Fraction(3, 8), Fraction(15, 32)]
    assert (distinct := answer("Uniform(0, 1)^d")).value == HALF and "d = 1" not in distinct.to_text()


@pytest.mark.parametrize(
    ("formula", "where", "changes"),
    [
        ("abs(x - a) <= b", "a in R; b >= 0", (2, 1)),
        ("abs(x - b) <= a", "a >= 0; b in R", (2, 1)),
        ("a >= abs(x - b)", "a >= 0; b in R", (2, 1)),
        ("(x + a)^2 >= b^2", "a, b in R", (1, 2)),
        ("abs(x - a) <= -b", "a in R; b >= 0", None),
        ("abs(x - a) <= b^2 + 1", "a in R; b >= 0", None),
        ("abs(x - a) <= b", "a in R; b >= 1", None),
        ("abs(x - a^2) <= b", "a in R; b >= 0", None),
        ("(x - a)^3 <= b", "a in R; b >= 0", None),
        ("abs(x - a) = b", "a in R; b >= 0", None),
        ("a + b*x + c*x^2 >= 0", "a, b, c in R", (2, 2)),
        ("a + b*x^2 >= 0", "a, b in R", None),
        ("a*x + b*x^2 + c*(x + x^2) >= 0", "a, b, c in R", None),
    ],
)
def test_a_band_or_a_polynomial_must_reach_every_labeling_of_its_kind(formula, where, changes):
    line = on_the_line(problem_of(H(formula, where)))
    assert (line and line.family.changes) == changes


@pytest.mark.parametrize(("outcomes", "steps"), list(product((1, 2, 4), (1, 2, 5))))
def test_the_number_of_net_counts(outcomes, steps):
    vectors = (sum(map(abs, z)) for z in product(range(-steps, steps + 1), repeat=outcomes))
    assert net_counts._reachable(outcomes, steps) == sum(k <= steps and (steps - k) % 2 == 0 for k in vectors)


@pytest.mark.parametrize(
    "factor", ["1 - sqrt(2)", "sqrt(2) - 1", "sqrt(3) - sqrt(2)", "2 - sqrt(3) - sqrt(2)"]
)
def test_corners_keep_their_side_under_any_unit(factor):
    corners = net_counts.corners_of(problem_of(H(f"w*x*({factor})", "w in {1, 3}"), {1: HALF, 2: HALF}))
    weights = np.array([[1.0, 0], [-1, 0], [3, -2]])
    sums = weights @ [1, 2] * float(sp.sympify(factor))
    assert float(corners.unit) * corners.best(weights) == pytest.approx(np.maximum(sums, 3 * sums))


@pytest.mark.parametrize(
    ("largest", "n", "fits"),
    [(2**50 - 1, 4, True), (2**50, 4, False), (2**52, 1, False), (2**1100, 1, False)],
)
def test_corners_are_kept_only_while_floats_add_them_exactly(largest, n, fits):
    square = H("a*x + b", "a, b in {-1, 1}")  # two signed sums of n terms
    assert (net_counts.corners_of(problem_of(square, {1: HALF, largest: HALF}, n)) is not None) is fits


@pytest.mark.parametrize(
    ("where", "point"),
    [("w in {1, sqrt(2)}", 2), ("w in {1, 2}", "sqrt(2)"), ("w in {1, n}", 2), ("w >= 0", 2)],
)
def test_corners_are_whole_numbers_that_hold_for_any_sample(where, point):
    assert net_counts.corners_of(problem_of(H("w*x", where), {1: HALF, point: HALF})) is None


def test_a_ball_keeps_its_radius_as_the_error():
    middle, error = midpoint_and_error(arb(3, 2.0**-40))
    assert middle == 3 and 2.0**-40 < error < 2.0**-39
    assert midpoint_and_error(arb(3))[1] > 0
    assert midpoint_and_error(arb(3, 0.01)) is None and midpoint_and_error(arb("inf")) is None


def test_an_error_goes_to_both_sides():
    proof = Proof(sp.Symbol("R"))
    conclude(proof, problem_of(H("w", "w in [0, 1]")).context, sp.S(5), sp.S.Half)
    assert proof.current.args == (5, Fraction(9, 2), Fraction(11, 2))


@pytest.mark.parametrize(
    ("feature", "law", "may_differ"),
    [
        ("relu(x - 1/2)/100", "Uniform(0, 1)", True),
        ("min(x - 1/2, 0)/100", "Uniform(0, 1)", True),
        ("relu(sin(x) - 1/2)", "Normal(0, 1)", True),
        ("relu(sin(x) - 1/2)", "Uniform(0, 1)", True),
        ("-relu(sin(x) - 1/2)", "Uniform(0, 1)", True),
        ("relu(x - 1000.999)", "Uniform(1000, 1001.5)", True),
        ("relu(sin(x) - 1/2)", "Uniform(-1/2, 1/2)", False),
        ("relu(sin(x) - 1)", "Normal(0, 1)", False),
        ("indicator(x <= 0)", "Exponential(1)", False),  # not 0 at one end, which has no mass
        ("indicator(x >= 0)", "-Exponential(1)", False),
        ("relu(sin(pi*x) - 1/2)", "1/2*Uniform(-1, 0) + 1/2*Uniform(1, 2)", False),
        ("relu(sin(x) - 1/2)", "Uniform(0, b)", False),
        ("relu(sin(x) - 1/2)", "Uniform(1/3, 1/3 + 1e-30)", False),
    ],
)
def test_a_free_weight_escapes_only_on_a_set_of_positive_probability(feature, law, may_differ):
    clauses = f"e ~ {law[1:]}; x = -e" if law[0] == "-" else f"x ~ {law}"
    problem = problem_of(H(f"w*({feature})", "w in R"), clauses)
    assert (unbounded_direction(problem.context, problem.on_any_sample) is not None) is may_differ


BALL = "w in R^2; norm(w, 2) <= 1"
LAW = {1: HALF, 2: HALF}


@pytest.mark.parametrize(
    ("hypotheses", "distribution", "n", "numbers"),
    [
        (H("w*x", "w in [0, 1]"), dict.fromkeys(range(50), Fraction(1, 50)), 9, 50),
        (H("w1*x + w2", BALL), UNIFORM, 900, 900),
        (H("x >= t", "t in R"), UNIFORM, 900, 900),
        (sb.KernelClass("x*z", radius=1), UNIFORM, 90, 8_100),
    ],
)
def test_a_simulation_keeps_to_its_counts_of_numbers(hypotheses, distribution, n, numbers):
    simulator = attempt(Simulation(problem_of(hypotheses, distribution, n)))
    assert simulator.at_once > 1 and simulator.at_once * numbers <= NUMBERS_AT_ONCE
    assert simulator.draws > 20 and simulator.draws * numbers <= limits.DRAWN_NUMBERS


def test_a_sample_counts_each_of_its_coordinates(monkeypatch):
    monkeypatch.setattr(limits, "DRAWN_NUMBERS", 6)
    plane = H("dot(w, x)", BALL), "x ~ Uniform(0, 1)^2"
    assert attempt(Simulation(problem_of(*plane, 3)))
    with pytest.raises(TooLargeError, match="may hold 6 numbers"):
        attempt(Simulation(problem_of(*plane, 4)))


def test_a_drawn_gram_matrix_with_a_negative_form_is_no_kernel(monkeypatch):
    monkeypatch.setattr("symbound.suprema.kernel_supremum.Gram.check_formula", lambda _: None)
    simulator = attempt(Simulation(problem_of(sb.KernelClass("(x - z)^2", radius=1))))
    with pytest.raises(InputError, match="not positive semidefinite"):
        simulator.draw(np.random.default_rng(0), 20)


@pytest.mark.parametrize("convention", ["standard", "absolute"])
def test_signed_sums_of_a_set_without_a_centre_and_with_an_idle_weight(convention):
    simplex = H("w1*x + w3*(x^2 - 5)", "w in R^3; w >= 0; sum(w) = 1")
    (plan,) = simulators.by_signed_sums.plans(Simulation(problem_of(simplex, LAW, 3, convention)))
    found = plan.run().draw(np.random.default_rng(0), 20_000).suprema.low / 3
    truth = over_samples([lambda x: x, lambda _: 0, lambda x: x * x - 5], LAW, 3, convention)
    assert found.mean() == pytest.approx(float(truth), abs=5 * found.std() / math.sqrt(20_000))


def test_a_sample_that_is_solved_on_its_own_has_exact_atoms_and_mean_totals():
    # The prediction is 5 at 1/3, and would be 0 at the nearest float.
    problem = problem_of(H("5*indicator(3*x = 1)"), {Fraction(1, 3): 1}, 9)
    (plan,) = general_simulator.by_solving.plans(Simulation(problem))
    drawn = plan.run().draw(np.random.default_rng(1), 1)
    assert drawn.totals[0] != 0 and drawn.suprema.low == pytest.approx(5 * drawn.totals)


def test_the_middle_of_the_range_is_taken_off_each_draw():
    # Without that, the sum of the signs times 1000 would swamp the interval.
    shifted = H("w*x", "w in [1000, 1001]"), sb.Distribution.table({1: 1}), 2
    result = sb.expected_rademacher(*shifted, method="monte-carlo", draws=401)
    assert result.lower < Fraction(1, 4) < result.upper < 0.35


def test_the_question_is_kept_with_its_size():
    assert sb.expected_rademacher(H("x >= t", "t in R"), UNIFORM, 2).problem["n"] == 2


def test_an_interval_that_misses_is_still_an_interval():
    one_function = H("x"), sb.Distribution.table({-1: HALF, 1: HALF}), 9
    results = [
        sb.expected_rademacher(*one_function, method="monte-carlo", draws=9, delta=0.99, rng=seed)
        for seed in range(6, 11)
    ]
    assert all(r.kind == "enclosure" and 0 <= r.lower < r.upper < 0.5 for r in results)
    # In three of these runs the average and its margin lie below 0, and the margin alone is kept.
    margin = 2 * math.sqrt(math.log(2 / 0.99) / (2 * 81))
    assert sum(float(r.upper) == pytest.approx(margin, rel=0.01) for r in results) == 3
