"""What the user calls a quantity changes no answer, and no letter of a derivation stands for two things."""

import random
import re

import pytest
import sympy as sp

import symbound as sb
from symbound.derivation.steps import mapped
from tests.properties.checks import put
from tests.seeding import seeds

H, R, S = sb.HypothesisClass, sb.empirical_rademacher, sb.supremum
X, B, G = sb.expected_rademacher, sb.rademacher_bound, sb.generalization_bound
NEUTRAL = "zeta"
LETTERS = [
    "a",
    "c",
    "d",
    "g",
    "h",
    "i",
    "j",
    "k",
    "l",
    "m",
    "p",
    "q",
    "r",
    "s",
    "t",
    "u",
    "v",
    "A",
    "C",
    "E",
    "G",
    "I",
    "J",
    "K",
    "L",
    "M",
    "N",
    "S",
    "T",
    "V",
    "X",
    "alpha",
    "beta",
    "gamma",
    "delta",
    "epsilon",
    "lambda",
    "phi",
    "rho",
    "sigma",
    "theta",
    "f",
]
NOTATION = {"f", "i", "j", "sigma"}  # as in f(x_i) and σ_i, which keep their letters beside a constant's
ANY = sb.Sample.symbolic("n")
IN_BALL = sb.Sample.symbolic("n", where="norm(x, 2) <= 3")
IN_CUBE = sb.Sample.symbolic("n", where="norm(x, inf) <= 3")
DATA = sb.Sample([0, 1, 2], y=[1, 0, 3])
WORDS = sb.Sample([1, 2, 3], y=["no", "yes", "no"])
SLOPES, CUTS = H("w*x", "w in [-1, 1]"), H("x >= w", "w in R")
LINES = H("w0 + w1*x", "w0, w1 in R")
PLANE = [(1, 0), (1, 1)]

# Each problem has one name in it, with the letters that are known to be at stake there.
PROBLEMS = {
    "radius": ("sigma", lambda z: R(H("w*x", f"w in [-{z}, {z}]"), [1, 2])),
    "parameter": ("f sigma", lambda z: R(H(f"{z}*x + w0", f"{z}, w0 in [-1, 2]"), [1, 2])),
    "point": ("v", lambda z: R(SLOPES, [z, 2])),
    "ellipsoid": ("A c", lambda z: R(H("dot(w, x)", f"w in R^2; w1^2 + w1*w2 + w2^2 <= {z}^2"), PLANE)),
    "kernel": ("k K l", lambda z: S(sb.KernelClass(f"{z} + x*z", constants=f"{z} > 0"), ANY)),
    "threshold": ("m h", lambda z: R(H(f"x >= {z}", f"{z} in R"), ANY)),
    "dimension": ("v l", lambda z: S(H(f"dot(w, x)/{z}", f"w in R^{z}; norm(w, 1) <= 2"), ANY)),
    "weights": ("d", lambda z: S(H(f"dot({z}, x)", f"norm({z}, 2) <= 2"), ANY)),
    "labelings": ("h", lambda z: sb.labelings(H(f"x >= {z}", f"{z} in R"), [1, 2])),
    "growth": ("k l", lambda z: sb.growth_function(H("dot(w, x) >= 0", "w in R^D"), z)),
    "vc": ("a t", lambda z: sb.vc_dimension(H(f"sin({z}*x) >= 0", f"{z} in R"))),
    "expected, size": ("k j", lambda z: X(SLOPES, "x ~ Uniform(0, 1)", z)),
    "expected, end": ("k T", lambda z: X(SLOPES, f"x ~ Uniform(0, {z})", "n")),
    "expected, parameter": ("T", lambda z: X(H(f"{z}*x", f"{z} in [-1, 1]"), "x ~ Uniform(0, 1)", 2)),
    "chain, size": ("j k", lambda z: B(H("dot(w, x)", "w in R^D; norm(w, 1) <= 2"), IN_CUBE, n=z)),
    "chain, radius": ("k phi", lambda z: B(H("tanh(dot(w, x))", f"w in R^D; norm(w) <= {z}"), IN_BALL)),
    "chain, any points": ("i", lambda z: B(SLOPES, ANY, n=z)),
    "chain, outer function": ("t", lambda z: B(H("sin(w*x)", "w in [0, 2]"), IN_BALL, n=z)),
    "bound": ("C N", lambda z: G(sb.AbstractClass(size=8), n=z, cost_range="[0, 2]")),
    "sample size": ("t", lambda z: sb.sample_size(sb.AbstractClass(size=z), 0.1, 0.05)),
    "test set": ("p l", lambda z: sb.holdout_bound(errors=0, n=z)),
    "inequality": ("E", lambda z: sb.invert(f"2*{z}*exp(-n/50) <= 0.05", "n")),
    "expected cost": (
        "C",
        lambda z: sb.expected_cost(f"{z}*x", "x ~ Uniform(0, 1); y = x^2", cost="squared"),
    ),
    "empirical cost": ("C", lambda z: sb.empirical_cost(f"{z}*x", DATA, cost="squared")),
    "optimal": (
        "t",
        lambda z: sb.optimal_predictor(f"x ~ Uniform(0, 1); y ~ Normal(x, {z})", cost="squared"),
    ),
    "least squares": ("X t", lambda z: sb.erm(H(f"{z}*x + w0*x", f"{z}, w0 in R"), DATA)),
    "fitted cut": ("h", lambda z: sb.erm(H(f"x >= {z}", f"{z} in R"), WORDS)),
    "excess": (
        "G g",
        lambda z: sb.excess_risk(H("w*x", "w in R"), "x ~ Uniform(0, 1); y = 1", predictor={"w": z}),
    ),
    "variance": (
        "q",
        lambda z: sb.bias_variance(LINES, f"x ~ Normal(0, 1); y = {z}; {z} ~ Normal(0, 1)", "n"),
    ),
    "validation": ("p", lambda z: sb.cross_validate([H(z, f"{z} in R"), LINES], DATA, k=3)),
}
# The theorems for a test set have one letter for the errors and one for the confidence.
SHARED = {"test set": {"k", "delta"}}


def names_on_page(result):
    formulas = []
    mapped(result.derivation, formulas.append)
    return {symbol.name for formula in formulas for symbol in formula.atoms(sp.Symbol)}


def at_numbers(formula, name):
    """Symbols are found by their names alone, as a reader finds them."""
    rows = [[1, -2, 3, 1], [2, 5, -1, 4], [7, 1, 2, -3], [1, 1, 6, 2], [3, -4, 1, 5]]
    is_wide = any(entry.rank == 2 for entry in formula.atoms(sp.Indexed))
    x = rows if is_wide else [row[0] for row in rows]
    values = {"n": 5, "d": 2, "d'": 2, "D": 4, name: 2}
    return float(put(formula, values, sigma=[1, -1, -1, 1, 1], x=x))


@pytest.mark.parametrize("seed", seeds(1))
@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_name_changes_nothing(problem, seed):
    known, ask = PROBLEMS[problem]
    neutral = ask(NEUTRAL)
    page = names_on_page(neutral)
    for name in [*known.split(), *random.Random(f"{problem} {seed}").sample(LETTERS, 2)]:
        if problem == "dimension" and name in "ij":
            continue  # refused, as is tested below
        found = ask(name)
        assert found.kind == neutral.kind
        assert at_numbers(found.value, name) == pytest.approx(at_numbers(neutral.value, NEUTRAL)), name
        if name not in NOTATION | SHARED.get(problem, set()):
            assert len(names_on_page(found)) >= len(page), name
        assert sb.Result.from_json(found.to_json()).derivation == found.derivation


def test_an_index_captures_no_symbol_of_the_callers():
    w, x, i = sp.Symbol("w"), sp.Symbol("x"), sp.Symbol("i", integer=True, positive=True)
    found = S(H(w * x**i, "w in [-1, 1]", constants="i > 0"), ANY).value
    assert put(found, {"i": 2, "n": 2}, sigma=[1, 1], x=[3, 4]) == sp.Rational(3**2 + 4**2, 2)


@pytest.mark.parametrize("name", "ij")
def test_an_index_cannot_name_the_dimension(name):
    with pytest.raises(sb.SymboundError, match="cannot name the dimension"):
        S(H(f"dot(w, x)/{name}", f"w in R^{name}; norm(w) <= 1"), ANY)


def test_the_dimension_is_one_symbol_in_all_declarations():
    found = B(H("dot(w, x)", "norm(w) <= 1/d"), sb.Sample.symbolic("n", where="x in [0, 1]^d")).value
    d, n = sp.symbols("d n", integer=True, positive=True)
    assert found == 1 / sp.sqrt(d * n)


def test_a_chain_has_its_rate_in_the_callers_size():
    assert str(B(SLOPES, ANY, n="m").rate) == "1/sqrt(m)"
    with pytest.raises(sb.SymboundError, match="'m' is a constant already"):
        B(H("w*x", "w in [-m, m]"), ANY, n="m")


def test_a_fitted_formula_has_no_constant_named_as_its_input():
    with pytest.raises(sb.SymboundError, match="'x' is an input of the fitted formula"):
        sb.erm(LINES, sb.Sample([0, "x"], y=[1, 2]))
    assert sb.erm(LINES, sb.Sample(["x1", "x2"], y=[1, 2])).value == 0


def test_a_page_says_which_sigma_is_which():
    remark = "is not one of the signs"
    assert remark in re.sub(r"\s+", " ", X(SLOPES, "x ~ Normal(0, sigma)", "n").to_text())
    assert remark not in re.sub(r"\s+", " ", X(SLOPES, "x ~ Normal(0, s)", "n").to_text())
    assert "σ'" in R(H("sigma*x", "sigma in [0, 1]"), [1]).to_text()


def test_the_risk_gives_way_to_a_constant_c():
    text = sb.empirical_cost("C*x", DATA, cost="squared").to_text()
    assert "L̂(f)" in text and "Ĉ" not in text
