"""Each way to type a formula gives what the plain one gives, and what has two readings is refused."""

import pytest

import symbound as sb
from symbound.language.parser import parse_clauses
from symbound.language.text_names import names_in_text, with_values

LINE, PLANE = [1, 2], [(1, 0), (1, 2)]
BOX = "w0, w1 in [-1, 1]"


def seen(result):
    return result.value, str(result)


def supremum(formula, where=None, points=LINE):
    return seen(sb.supremum(sb.HypothesisClass(formula, where), points, [-1, 1]))


@pytest.mark.parametrize(
    ("plain", "where", "spellings"),
    [
        (
            "w0 + w1*x",
            BOX,
            [
                "w0 + w1 x",
                "w_0 + w_1x",
                "w0+w1x",
                "w₀ + w₁x",
                "𝑤0 + 𝑤1𝑥",
                "w0 + w1·x",
                "w0 + w1×x",
                "w0\u00a0+\u200bw1\u2009x",
                r"$w_{0} + w_{1}\,x$",
                "f(x) = w0 + w1 x",
                r"h_w(x) := w_0 + w_1 \cdot x",
                r"x \mapsto w_0 + w_1 x",
                "ｗ０ ＋ w1 x",
            ],
        ),
        (
            "2*x - 3*(x + 1)",
            None,
            ["2x − 3(x + 1)", "2 x – 3 (x+1)", r"2x - 3\left(x + 1\right)", "(2)(x) — 3(x+1)"],
        ),
        ("x^2 + x^-1", None, ["x**2 + x**-1", "x² + x⁻¹", "x^{2} + x^{-1}"]),
        ("a*(x - 1)^2", "a in [0, 1]", ["a(x - 1)^2", "a (x-1)²"]),
        ("a*x^2 + b*x", "a, b in [0, 1]", ["ax^2 + bx", "𝑎𝑥² + 𝑏𝑥"]),
        ("(1/2)*x + sqrt(x)", None, [r"\frac{1}{2}x + \sqrt{x}", r"\tfrac12 x + \sqrt x", "½x + √x"]),
        ("w10*tanh(x)", "w10 in [0, 1]", [r"w_{10} \tanh x", r"w₁₀\tanh\left(x\right)", "w10 tanh x"]),
        ("sin(x)^2*cos(x)", None, [r"\sin^2 x \cos x", "sin²(x) cos(x)"]),
        (
            "2*abs(x - 3) - abs(x)*abs(x)",
            None,
            ["2|x - 3| - |x||x|", r"2\lvert x-3\rvert - \left|x\right| |x|"],
        ),
        ("theta*x + lambda", "theta, lambda in [0, 1]", ["θx + λ", r"\theta x + \lambda", "𝜃𝑥 + 𝜆"]),
        ("sign(x - t)", "t in R", [r"\operatorname{sign}(x - t)", r"\text{sign}\left(x − t\right)"]),
        ("S*N*x + E*I", "S, N, E, I in {1, 2}", ["S N x + E I"]),
    ],
)
def test_formulas(plain, where, spellings):
    expected = supremum(plain, where)
    for spelling in spellings:
        assert supremum(spelling, where) == expected, spelling


@pytest.mark.parametrize(
    "spelling",
    [
        "w·x",
        "w^T x",
        "w^Tx",
        "wᵀx",
        "<w, x>",
        "⟨w, x⟩",
        r"\mathbf{w}^\top \mathbf{x}",
        r"\langle w, x \rangle",
    ],
)
def test_inner_products(spelling):
    assert supremum(spelling, "norm(w) <= B", PLANE) == supremum("dot(w, x)", "norm(w) <= B", PLANE)


@pytest.mark.parametrize(
    ("plain", "spellings"),
    [
        (
            "w in R^d; norm(w, 2) <= B",
            ["w ∈ ℝ^d; ||w||_2 ≤ B", "w∈ℝᵈ, ||w|| ⩽ B", r"w \in \mathbb{R}^{d}, \|w\|_2 \le B"],
        ),
        ("w in R^2; norm(w, 1) <= 1", ["w ∈ ℝ²; ‖w‖₁ ≤ 1", r"w \in \R^2; \lVert w \rVert_1 \leq 1"]),
        ("norm(w, inf) <= 1", ["||w||_inf <= 1", "‖w‖∞ ≤ 1", r"\left\|w\right\|_{\infty} \le 1"]),
        ("dot(w, w) <= 4", ["⟨w, w⟩ ≤ 4", "w^Tw <= 4"]),
        ("w in {-1, 1}^d", [r"w \in \{-1, 1\}^d", "w ∈ {±1}^d"]),
        ("w in {1..3}^2", [r"w \in \{1, \dots, 3\}^2", "w ∈ {1, 2, …, 3}²"]),
    ],
)
def test_parameter_sets(plain, spellings):
    expected = supremum("dot(w, x)", plain, PLANE)
    for spelling in spellings:
        assert supremum("w·x", spelling, PLANE) == expected, spelling


def test_a_dot_between_numbers_is_a_product():
    assert sb.vc_dimension(sb.HypothesisClass("sign(a·x + b)", "a, b ∈ ℝ")).value == 2
    with pytest.raises(sb.SymboundError, match="Wrong dimension"):
        supremum("a·x", "a in [0, 1]", PLANE)


def test_declared_names_and_exponents_keep_their_meaning():
    assert supremum("w_1x*x + ax", "w_1x, ax in {4}")[0] == 2
    assert supremum("x^T - max", "T in {3}; max in {1}", [1, 3])[0] == 13
    assert supremum("||x - 4| - 1|", None, [4, 9])[0] == supremum("x", None, [1, 4])[0]


@pytest.mark.parametrize(
    ("ask", "plain", "spelling"),
    [
        (
            lambda t: sb.expected_cost("x", t, cost="squared"),
            "x ~ Uniform(0, 1); y = 2*x*(1 - x)",
            r"x \sim \text{Uniform}(0, 1); y = 2x(1 − x)",
        ),
        (lambda t: sb.expected_cost(t, "x ~ Uniform(0, 1); y = x", cost="squared"), "3*x^2", "f(x) = 3x²"),
        (
            lambda t: sb.expected_cost("x", "x ~ Uniform{0, 1}; y = 1", cost=t),
            "2*abs(f - y)",
            "c(f, y) = 2|f − y|",
        ),
        (
            lambda t: sb.invert(t, "n", values={"eps": 0.1}),
            "2*exp(-2*n*eps^2) <= 1/20",
            r"2\exp(-2n\,eps²) \le \frac{1}{20}",
        ),
        (
            lambda t: sb.empirical_rademacher(sb.KernelClass(t), PLANE),
            "(dot(x, z) + 1)^2",
            "k(x, z) = (x·z + 1)²",
        ),
        (
            lambda t: sb.empirical_rademacher(sb.HypothesisClass("w*x", "|w| ≤ 1"), t),
            "2*a, a/2",
            r"2a, \frac{a}{2}",
        ),
        (
            lambda t: sb.supremum(sb.HypothesisClass("f(x) = 2x").compose(t), LINE, [1, 1]),
            "3*f^2 + f/2",
            r"3f² + \frac f 2",
        ),
        (
            lambda t: sb.supremum((sb.HypothesisClass("x") * t).compose("f f"), LINE, [1, 1]),
            "3/2",
            r"$\frac32$",
        ),
        (
            lambda t: sb.rademacher_bound(
                sb.HypothesisClass("w·x", "‖w‖ ≤ B"), sb.Sample.symbolic("n", where=t)
            ),
            "norm(x, 2) <= C",
            "‖x‖₂ ≤ C",
        ),
    ],
)
def test_other_texts(ask, plain, spelling):
    result = ask(spelling)
    assert seen(result) == seen(ask(plain))
    assert sb.ask(result.problem).value == result.value


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("1/2x", ["(1/2)*x", "1/(2*x)"]),
        ("a/2 (x + 1)", ["(a/2)*(x + 1)", "a/(2*(x + 1))"]),
        ("x^2a", ["x^2*a", "x^(2*a)"]),
        ("sin x^2", ["sin(x)^2", "sin(x^2)"]),
        ("sin 2x", ["sin(2)*x", "sin(2*x)"]),
        ("√2x", ["sqrt(2)*x", "sqrt(2*x)"]),
        ("a|x|a|x|", ["abs(...)*a*abs(...)", "abs(...*abs(a)*...)"]),
        ("|a|x - 1| - 1|", ["two ways"]),
        ("w1x", ["w1*x", "w1x in"]),
        ("f(x + 1)", ["Unknown function", "f*(x + 1)"]),
        ("a(1)*x", ["Unknown function"]),
        ("1e3x", ["1e3*x", "1*e3*x"]),
        ("2½x", ["2*1/2", "(2 + 1/2)"]),
        ("a^T x^2", ["dot(a, x)^2", "dot(a, x^2)"]),
        ("swish x", ["brackets after a function"]),
        ("x 2", ["operator is missing"]),
        ("\frac{x}{2}", [r"\frac", "raw string"]),
        ("\beta x", [r"\beta", "raw string"]),
        ("a \tanh(x)", [r"\tanh", "raw string"]),
        (r"\int x", [r"\int has no meaning"]),
    ],
)
def test_two_readings_are_refused(formula, words):
    with pytest.raises(sb.SymboundError) as caught:
        sb.HypothesisClass(formula, "a in [0, 1]")
    assert all(word in str(caught.value) for word in words), str(caught.value)


@pytest.mark.parametrize(
    "declare",
    [
        lambda: sb.HypothesisClass("a*x + b", "a >= 0 b >= 0"),
        lambda: sb.Sample("a b"),
        lambda: sb.Sample([1], where="x in {a b}"),
        lambda: sb.Distribution("x ~ Uniform(0, 1); y = ax + b"),
    ],
)
def test_a_lost_separator_is_no_product_and_a_product_is_no_constant(declare):
    with pytest.raises(sb.SymboundError, match="two ways"):
        declare()


@pytest.mark.parametrize("value", ["12", "-1/2"])
@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("2a + a x", "2*A + A*x"),
        ("x a", "x*A"),
        ("a² x", "A^2*x"),
        (r"\frac{a}{2} + \frac x a", "A/2 + x/A"),
        ("a(x + 1)", "A*(x + 1)"),
        ("xᵃ", "x^A"),
        ("a_1x - a|x|", "5*x - A*abs(x)"),
        (r"x\cdot a \tanh a", "x*A*tanh(A)"),
    ],
)
def test_values_take_the_place_of_names(text, plain, value):
    filled = with_values(text, {"a": value, "a_1": "5"})
    assert supremum(filled)[0] == supremum(plain.replace("A", f"({value})"))[0]


def test_names_in_clauses_and_laws():
    assert names_in_text("w ∈ ℝ^d; ‖w‖ₚ ≤ 2B₁") == {"w", "d", "p", "B1"}
    assert names_in_text("x ~ Uniform{1..k}; y = sin(θx)") == {"x", "k", "y", "theta"}
    assert with_values("x ~ Normal(0, s)^d", {"s": "0.5", "d": "3"}) == "x ~ Normal(0, 0.5)^3"
    assert (names_in_text("a?"), with_values("a?", {"a": "1"})) == (set(), "a?")


def test_each_element_of_a_set_can_be_read_again():
    (clause,) = parse_clauses("y ∈ {±1, ½}")
    assert [item.place.text for item in clause.children[1].children] == ["-1", "1", "½"]
