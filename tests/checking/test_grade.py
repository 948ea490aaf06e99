"""One typed answer: its spellings, near misses, the tolerance, and what cannot be decided."""

import dataclasses
import json
import pickle
import signal
import threading
from decimal import Decimal
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
import sympy as sp

import symbound as sb

H, R = sb.HypothesisClass, sb.empirical_rademacher
ANY = sb.Sample.symbolic("n")
BALL = H("dot(w, x)", "norm(w, 2) <= B")
LINES = H("w0 + w1*x", "w0, w1 in [-1, 1]")
PROBLEMS = {
    "3/2": lambda: R(LINES, [1, 2]),
    "3B/2": lambda: R(H("w0 + w1*x", "w0, w1 in [-B, B]"), [1, 2]),
    "inf": lambda: R(H("w*x", "w in R"), [1, 2]),
    "ball": lambda: R(BALL, [(1, 0), (0, 1), (1, 1)]),
    "|a|": lambda: R(H("w*x", "w in [-1, 1]"), ["a"]),
    "massart": lambda: sb.invert("2*exp(-n*eps^2/2) <= 1", "eps"),
    "BC": lambda: sb.rademacher_bound(
        BALL, sb.Sample.symbolic("n", where="norm(x, 2) <= C"), lemma="linear-l2"
    ),
    "norms": lambda: sb.rademacher_bound(BALL, ANY, lemma="linear-l2"),
    "growth": lambda: sb.growth_function(sb.classes.intervals()),
    "walk": lambda: R(H("w", "w in [-1, 1]"), ANY),
    "1301": lambda: sb.invert("2*M*exp(-2*n*eps^2) <= 0.03", "n", values={"M": 10, "eps": 0.05}),
    "size": lambda: sb.sample_size(sb.AbstractClass(size="M"), gap="eps", delta="delta"),
    "any M": lambda: sb.invert("2*M*exp(-2*n*eps^2) <= delta", "n"),
    "any gap": lambda: sb.sample_size(sb.AbstractClass(size=100), gap="eps", delta=0.05),
    "strict": lambda: sb.invert("n*eps > 5", "n"),
    "k points": lambda: sb.growth_function(sb.classes.thresholds(), "k"),
    "sup": lambda: sb.supremum(LINES, ANY),
    "cases": lambda: sb.supremum(H("w*x", "w >= 1"), [1, 2]),
    "p": lambda: sb.expected_rademacher(H("w*x", "w in [-1, 1]"), sb.Distribution("x ~ Bernoulli(p)"), n=1),
    "exact tail": lambda: sb.holdout_bound(errors=0, n=200, theorem="clopper-pearson"),
}
EVEN, ODD = "C(n, n/2)/2^n", "C(n - 1, (n - 1)/2)/2^(n - 1)"


@cache
def problem(name):
    return PROBLEMS[name]()


@cache
def worth(formula, constants=None):
    """A problem whose answer is this formula."""
    return sb.supremum(sb.FiniteClass([[formula]], constants=constants), signs=[1])


def each(table):
    return pytest.mark.parametrize(
        ("name", "answer"), [(k, a) for k, row in table.items() for a in row], ids=str
    )


# fmt: off
RIGHT = {
    "3/2": [
        "3/2", " 1.5 ", "1,5", "150%", r"150\%", "6/4", "1 + 1/2", "R = 3/2", "= 3/2", "Answer: 1.5.", "3÷2",
        r"$\hat{R}_{\mathcal{D}}(\mathcal{F}) = \frac32 = 1.5$", r"\(\boxed{\dfrac{3}{2}}\)", r"{3 \over 2}",
        "R ≈ 1.50", "15e-01", "0.15 × 10¹", "2 − ½", "√(9/4)", "ln(e^(3/2))", "log2(8)/2", r"\log_4 8",
        "３/２", "Bias² = 1.5",
        r"\sqrt[3]{27/8}", "3!/4", "⌈1.2⌉ - 0.5", "|-3/2|", 1.5, Fraction(3, 2), Decimal("1.5"),
        np.float32(1.5), sp.Rational(3, 2), sp.Float(1.5),
    ],
    "3B/2": [
        "3B/2", r"\frac{3B}{2}", r"\frac{3}{2}B", "1.5B", "1.5 B", "(3/2)B", "3/2*B", "B + B/2", "3|B|/2",
        "3 sqrt(B^2)/2", "3B²/(2B)", r"1.5\cdot B", 3 * sp.Symbol("B") / 2,
    ],
    "inf": ["inf", "∞", r"+\infty", "Infinity", "unbounded", "R = oo", float("inf"), sp.oo],
    "ball": ["B(2+√2)/6", "B/3 + B sqrt(2)/6", "0.569B", r"\frac{B}{3}\left(1 + \frac{1}{\sqrt2}\right)"],
    "|a|": ["|a|", "abs(a)", "sqrt(a^2)", "max(a, -a)", r"\left|a\right|", "a if a > 0, otherwise -a"],
    "massart": [r"\sqrt{\frac{2\ln 2}{n}}", "sqrt(log(4)/n)", "1.177/√n", "ε ≥ (2ln(2)/n)^0.5"],
    "BC": ["BC/sqrt(n)", "CB/√n", "B C n^(-1/2)", r"R \le \frac{BC}{\sqrt n}", "sqrt(B^2C^2/n)"],
    "norms": [r"\frac{B}{n}\sqrt{\sum_{i=1}^n \|x_i\|_2^2}", "B sqrt(Σ_i Σ_j x_{i,j}^2)/n"],
    "growth": [
        r"$\binom{n+1}{2} + 1$", r"{n \choose 2} + n + 1", "n(n+1)/2 + 1", "0.5n² + 0.5n + 1",
        r"\sum_{k=0}^{2}\binom{n}{k}", "C(n, 2) + n + 1",
    ],
    "walk": [
        r"2^{1-n}\binom{n-1}{\lfloor n/2 \rfloor}", f"{EVEN} if n is even, {ODD} if n is odd",
        rf"\begin{{cases}} {EVEN} & n \text{{ even}} \\ {ODD} & \text{{otherwise}} \end{{cases}}",
    ],
    "1301": ["1301", 1301, 1301.0, "n ≥ 1301", "1 301", "ceil(200 ln(2000/3))"],
    "size": [r"\lceil \frac{\ln(M/\delta)}{2\varepsilon^2} \rceil", "n >= (ln M + log 1/δ)/(2ε²)"],
    "any M": ["ceil(ln(2M/δ)/(2ε²))"],
    "any gap": ["n >= 3.80/ε²", "ceil(3.8/ε²)", "n > ln(2000)/(2ε²)"],
    "strict": ["n > 5/ε", "floor(5/ε) + 1"],
    "k points": ["k + 1", "n + 1"],
    "sup": ["(|Σ_i σ_i| + |Σ_i σ_i x_i|)/n"],
    "cases": ["σ1/2 + σ2 if σ2 < 0, otherwise ∞"],
    "p": ["p", "|p|", "min(p, 1)"],
    "exact tail": ["1 - (1/20)^(1/200)", "1.49%", "C(f) <= 0.01487"],
}
WRONG = {
    "3/2": [
        "2", "-3/2", "2/3", "1.51", "1.5%", "301/200", "inf", "3/2 + 10^-900", "1/0", "sqrt(-1)", "inf - inf",
        "sqrt(-1) - sqrt(-1) + 3/2", "3/2 + 1 - tanh(200)", "4/2 = 2", Fraction(1499, 1000),
    ],
    "3B/2": ["1.5", "B", "3B^2/2", "1.5B + 0.0001", "1.5 min(B, 10^30)", "1.5 max(B, 10^-30)", "3⌊B⌋/2"],
    "inf": ["-inf", "10^1000", "0"],
    "ball": ["0.57", "0.58B", "B(2 + 665857/470832)/6", "B(2 + √2 + exp(-500))/6"],
    "|a|": ["a", "-a", "sqrt(a)^2", "a^2"],
    "BC": ["BC/n", "B/sqrt(n)", "B²/sqrt(n)", "BC/sqrt(min(n, 5000))"],
    "norms": [r"\frac{B}{n}\sum_{i=1}^n \|x_i\|", r"\frac{B}{n}\sqrt{\sum_{i=1}^n \|x_i\|_1^2}"],
    "growth": ["C(n, 2) + 1", "n(n+1)/2 + 1 + C(n, 40)", "0.5n² + 0.5n + 1.001", "n(n+1)/2 + 1 + ⌊n/10^9⌋"],
    "walk": [EVEN, ODD, "sqrt(2/(pi n))"],
    "1301": ["1300", "1302", "1301.2", "1.3e3"],
    "any M": ["ceil(ln(M/δ)/(2ε²))", "floor(ln(2M/δ)/(2ε²))", "n = ln(2M/δ)/(2ε²)"],
    "any gap": ["n >= 3.7/ε²", "floor(3.80/ε²)", "n = 3.80/ε²", "n >= 19/(5ε²)"],
    "strict": ["n >= 5/ε"],
    "sup": ["|Σ_i σ_i (1 + x_i)|/n"],
    "cases": ["σ1/2 + σ2", "∞"],
    "p": ["min(p, 0.9)", "p^2"],
    "exact tail": ["3/200"],
}
AMBIGUOUS = {
    "3/2": ["1,500", "1½", r"1\frac{1}{2}", "9^1/2/2", "ln 2/3", "2e-1"],
    "3B/2": ["3/2B", "3/2 (B)", "√2B", "ln 2B", "2^2B", "e^-2B", "sin^-1(B)"],
}
UNREADABLE = {
    "3/2": [
        "", None, float("nan"), True, b"1.5", [1.5], "1 1/2", "3/2 or 2", "(1,5)", "3/", "(3/2", "3/2)", "B",
        "R <= 3/2", "R != 3/2", "R^2 = 3/2", "(1.5)", "3-Feb", "03/02/2024", "1.2.3",
        "1 + ... + 2", "marks.csv",
        r"\frac{3}", r"\input{x}", "__import__('os').getcwd()", "\0", sp.I, sp.nan, sp.Symbol("q"), sp.true,
    ],
    "3B/2": ["3b/2", "B2", "3Bn/2"],
    "1301": ["1,301", "1.301", "n <= 1301", "n > 1301"],
    "massart": ["ε ≤ sqrt(log(4)/n)"],
    "norms": ["B sqrt(Σ_i x_i^2)/n"],
}
HOSTILE = [
    "9^9^9", "9^9^9^9", "(" * 10_000 + "1" + ")" * 10_000, "(" * 900 + "1" + ")" * 900, "-" * 1500 + "1",
    "2^" * 900 + "2", r"\sqrt" * 390 + "2", "√" * 1900 + "2", r"\frac" * 300, "|" * 1999, "$" * 1999 + "1",
    "binomial(10^100, 10^99)", r"\binom{10^9}{10^8}", "(10^9)!", "((9!)!)!", "sin(10^4000)", "1e999999999",
    "9" * 1999, "1e4000*" * 250 + "B", "(B + 1)^1000000", "B^B^B^B^B", "(((((B+9)^12)^12)^12)^12)^12",
    r"\sum_{i=1}^{10^9} i", r"\sum_{i=1}^{999}\sum_{k=1}^{999} B", "floor(exp(10^30))", "(-1)^(10^3000)",
    "B" * 1999, "exp(-exp(exp(100)))", "2^(1/10^3000)", "BinomialSum(10^30, 10^29)",
]
# fmt: on


@each(RIGHT)
def test_right_answers(name, answer):
    grade = sb.grade(problem(name), answer)
    assert grade.correct is True and grade.slip is None and grade.feedback.startswith("Correct.")


@each(WRONG)
def test_wrong_answers(name, answer):
    grade = sb.grade(problem(name), answer)
    assert (grade.correct, grade.verdict) == (False, "wrong")


@each(AMBIGUOUS)
def test_two_readings_are_both_offered(name, answer):
    grade = sb.grade(problem(name), answer)
    assert grade.verdict == "unreadable" and "two ways" in grade.feedback and " or " in grade.feedback


@each(UNREADABLE)
def test_unreadable_answers(name, answer):
    grade = sb.grade(problem(name), answer)
    assert (grade.correct, grade.verdict) == (False, "unreadable")


@pytest.mark.parametrize("answer", [*HOSTILE, 10**5000, sp.Pow(9, 9**9, evaluate=False)], ids=lambda _: "")
def test_hostile_answers_end_without_the_clock(answer):
    before = threading.active_count(), signal.getsignal(signal.SIGINT)
    grade = sb.grade(problem("3B/2"), answer, timeout=None)
    assert grade.correct is not True and len(grade.feedback) < 400
    assert (threading.active_count(), signal.getsignal(signal.SIGINT)) == before


@pytest.mark.parametrize(
    ("truth", "answer", "tolerance", "correct"),
    [
        ("1/3", "0.333", None, True),
        ("1/3", "0.33", None, False),
        ("1/3", "0.3", None, False),
        ("1/3", "0.33", 0.01, True),
        ("1/3", "333/1000", None, False),
        ("1/3", "0.3333333333", 0, False),
        ("2", "2.01", None, True),
        ("2", "2.0100001", None, False),
        ("2", "1.99", None, True),
        ("2", "1.9899999", None, False),
        ("0", "0.0", None, True),
        ("0", "1e-30", None, False),
        ("1/30000", "0.000", None, False),
        ("1/30000", "3.33e-5", None, True),
        ("-1/3", "-0.333", None, True),
        ("255/256", "1", None, False),
        ("1000/3", "333", None, True),
        ("1000", "1001", None, False),
        ("pi", "22/7", None, False),
        ("a/3 - 2*b/3", "0.333a - 0.667b", None, True),
        ("a/3 - 2*b/3", "0.333a - 0.677b", None, False),
    ],
)
def test_tolerance(truth, answer, tolerance, correct):
    options = {} if tolerance is None else {"tolerance": tolerance}
    assert sb.grade(worth(truth), answer, **options).correct is correct


def test_the_tolerance_is_stated():
    assert "0.5%" in sb.grade(worth("1/3"), "0.333").feedback
    coarse = sb.grade(worth("1/3"), "0.3", tolerance=0.02)
    assert "2%" in coarse.feedback and coarse.slip == "rounding"


@pytest.mark.parametrize(
    ("constants", "right", "wrong"),
    [
        ("a > 1", "max(a, 1)", "max(a, 1.1)"),
        ("a in [2.5, 2.6]", "min(a, 2.6)", "min(a, 2.55)"),
        ("a + b = 1; a > 0; b > 0", "1 - b", "b"),
        ("a > b; b > 1000", "max(a, 1000)", "max(a, 2000)"),
        ("a in {1..9}", "floor(a)", "min(a, 8)"),
        ("a in {1, 3}", "(a^2 + 3)/4", "(a^2 + 1)/2"),
        ("a < 0", "-|a|", "|a|"),
    ],
)
def test_declared_conditions(constants, right, wrong):
    assert sb.grade(worth("a", constants), right).correct is True
    assert sb.grade(worth("a", constants), wrong).correct is False


def test_an_enclosure_decides_only_as_far_as_it_is_narrow():
    narrow = R(H("sin(w*x)", "w in [0, 10]"), [1, 2, 3], method="enclosure")
    assert narrow.kind == "enclosure"
    assert sb.grade(narrow, f"{float(narrow):.3f}").correct is True
    assert sb.grade(narrow, f"{float(narrow) + 0.01:.3f}").correct is False
    wide = R(LINES, range(12), method="monte-carlo", draws=200)
    assert sb.grade(wide, float(wide)).correct is None
    far = sb.grade(wide, "1000.5")
    assert far.correct is False and "with probability 0.999" in far.feedback


def test_a_bound_on_an_unknown_value_does_not_refute_what_lies_below_it():
    bound = sb.growth_function(sb.classes.rectangles(), "m")
    verdicts = [sb.grade(bound, text).correct for text in (r"\sum_{i=0}^4 \binom{m}{i}", "m + 1", "2^m")]
    assert bound.kind == "upper_bound" and verdicts == [True, None, False]


def test_undecided_passes_for_neither():
    estimate = dataclasses.replace(problem("3/2"), kind="estimate")
    for grade in (
        sb.grade(estimate, "1.5"),
        sb.grade(problem("3B/2"), "3B/2", timeout=1e-9),
        sb.grade(problem("3/2"), "3/2 + exp(-10^9)"),
        sb.grade(problem("3/2"), "2 = 3/2"),
        sb.grade(problem("|a|"), "a^2/|a|"),
    ):
        assert grade.correct is None and grade.feedback.startswith("Undecided.")
        with pytest.raises(sb.SymboundError):
            bool(grade)


def test_parts_and_saved_results(tmp_path):
    noise = sb.Distribution("x ~ Uniform(-1, 1); y = e; e ~ Normal(0, s)")
    variance = sb.bias_variance(H("w", "w in R"), noise, n=4).variance
    (tmp_path / "saved.json").write_text(variance.to_json())
    for key in (variance, variance.to_json(), tmp_path / "saved.json"):
        assert [sb.grade(key, text).correct for text in ("s²/4", "s²")] == [True, False]
    assert sb.grade(worth("a", "a > 1").to_json(), "max(a, 1)").correct is True


def test_a_grade_is_a_frozen_record_that_keeps_text_as_text(typeset):
    grade = sb.grade(problem("3/2"), r"$x & y_1 % \input{z} <b> #")
    assert pickle.loads(pickle.dumps(grade)) == grade and len({grade, grade}) == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        grade.verdict = "correct"
    assert json.loads(grade.to_json())["verdict"] == "unreadable"
    assert r"\$x \& y\_1 % \\input\{z\} \<b\>" in grade._repr_markdown_()
    assert "input{z}" in typeset(grade.to_latex(document=True))


@pytest.mark.parametrize(
    "options", [{"tolerance": -1}, {"tolerance": 5}, {"tolerance": "1%"}, {"timeout": 0}]
)
def test_the_callers_mistakes_raise(options):
    with pytest.raises(sb.SymboundError):
        sb.grade(problem("3/2"), "1.5", **options)
    with pytest.raises(sb.SymboundError, match="Grade against a Result"):
        sb.grade("3/2", "1.5")


FREE = H("w0 + w1*x", "w0, w1 in R")


@pytest.mark.parametrize(
    ("hypotheses", "points", "y", "verdicts"),
    [
        (FREE, [0, 1, 2], [1, 0, 3], {"f(x) = x + 0.333": True, "x": False, "t + 1/3": False}),
        (FREE, [0, 1, 2], [1, 0, 1], {"0x + 2/3": True, "x": False}),
        (FREE, [1, 1], [1, 3], {"1 + x": True, "2x": None}),
        (H("dot(w, x)", "w in R^2"), [(1, 0), (0, 1)], [2, 0], {"2 x_1 + 0 x_2": True, "2 x2": False}),
        (
            sb.classes.thresholds(),
            [1, 2],
            [-1, 1],
            {"sign(x - 3/2)": True, "sign(x - 2)": None, "x >= 2": None},
        ),
    ],
)
def test_another_predictor_is_wrong_only_if_none_can_be_as_good(hypotheses, points, y, verdicts):
    fit = sb.erm(hypotheses, sb.Sample(points, y=y))
    assert {text: sb.grade(fit, {"formula": text}).correct for text in verdicts} == verdicts


def test_an_optimal_predictor_may_differ_off_the_support():
    best = sb.optimal_predictor("x ~ Uniform(0, 1); y = 2*x", cost="squared")
    assert [sb.grade(best, {"formula": text}).correct for text in ("2x", "2|x|")] == [True, None]
    with pytest.raises(sb.SymboundError, match="no part 'formula'"):
        sb.grade(problem("3/2"), {"formula": "x"})


def test_a_difference_is_shown_at_plain_values():
    assert "differ at B = 1, C = 2, n = 1." in sb.grade(problem("BC"), "B²/sqrt(n)").feedback
    assert "differ at B = 1/100." in sb.grade(problem("3B/2"), "1.5B + 0.0001").feedback


@pytest.mark.parametrize(
    ("inside", "outside"),
    [
        ("asinh(2)", "asin(2)"),
        ("acosh(2)", "acosh(1/2)"),
        ("atanh(1/2)", "atanh(1)"),
        ("cot(1)", "cot(0)"),
        ("Si(1) + Ci(1)", "Ci(-1)"),
        ("Ei(-1)", "Ei(0)"),
        ("LambertW(1)", "LambertW(-1)"),
        ("LambertW(-1/4, -1)", "LambertW(1, -1)"),
    ],
)
def test_the_functions_of_our_own_answers(inside, outside):
    result = worth(f"{float(sp.sympify(inside)):.6f}")
    assert sb.grade(result, f"1.0 ({inside})").correct is True
    assert sb.grade(result, 1.0 * sp.sympify(inside)).correct is True
    assert "undefined" in sb.grade(result, outside).feedback
