"""Solving typed inequalities, against scans and roots that mpmath computes."""

import json
import math
import operator
import random
from fractions import Fraction
from itertools import product

import mpmath as mp
import pytest
import sympy as sp

import symbound as sb
from symbound.bounds.least_integer import least_integer
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import say
from symbound.errors import InputError, UnsupportedError
from symbound.numerics.facts import Facts
from tests.seeding import SEED, scaled

HOEFFDING = "2*M*exp(-2*n*eps^2) <= delta"
VC = "sqrt((8/n)*log(4*(2*n)^d/delta)) <= eps"
KL = "0.1*log(0.1/p) + 0.9*log(0.9/(1 - p)) <= 0.01"


@pytest.fixture(autouse=True)
def digits():
    with mp.workdps(60):
        yield


def number(value):
    return mp.mpf(str(sp.N(value, 50)))


def at(value, **values):
    return value.subs({symbol: sp.Rational(str(values[symbol.name])) for symbol in value.free_symbols})


def scan(holds, last=3000):
    return 1 + max((n for n in range(1, last) if not holds(n)), default=0)


@pytest.mark.parametrize(("size", "least"), [(1, 840), (10, 1301), (100, 1761)])
def test_hoeffding_sample_sizes(size, least):
    values = {"M": size, "eps": 0.05, "delta": 0.03}
    result = sb.invert(HOEFFDING, "n", values=values)
    assert (result.value, result.kind) == (least, "exact")
    assert at(sb.invert(HOEFFDING, "n").value, **values) == least


def test_a_formula_for_a_count_is_never_below_one():
    assert at(sb.invert(HOEFFDING, "n").value, M=0.1, eps=0.05, delta=0.9) == 1
    known = sb.invert(HOEFFDING, "n", constants="M >= 1; 0 < delta < 1").value
    M, delta, eps = sorted(known.free_symbols, key=str)
    assert known == sp.ceiling(sp.log(2 * M / delta) / (2 * eps**2))


@pytest.mark.parametrize(("d", "eps"), [(10, "0.05"), (3, "0.1"), (10**6, "0.01"), (10**9, "0.0001")])
def test_a_vc_sample_size_holds_at_n_and_fails_just_before(d, eps):
    def gap(n):
        return mp.sqrt(8 * (mp.log(80) + d * mp.log(2 * n)) / n)

    values = {"d": d, "eps": eps, "delta": 0.05}
    n = int(sb.invert(VC, "n", values=values).value)
    assert gap(n) <= mp.mpf(eps) < gap(n - 1)
    assert sb.invert("4*(2*n)^d*exp(-n*eps^2/8) <= delta", "n", values=values).value == n
    assert sb.invert(f"n >= 8/{eps}^2*log(4*(2*n)^{d}/0.05)", "n").value == n
    assert d != 10 or n == 452957


def test_the_sample_size_moves_the_right_way():
    def least(**values):
        return sb.invert(VC, "n", values={"d": 3, "eps": 0.1, "delta": 0.05} | values).value

    assert least(delta=0.1) < least() < least(delta=0.01)
    assert least(eps=0.2) < least() < least(d=4)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("n^2 <= 2^n", lambda n: n**2 <= 2**n),
        ("n^2 < 2^n", lambda n: n**2 < 2**n),
        ("n^10 < 2^n", lambda n: n**10 < 2**n),
        ("2^(-n) <= 1/1024", lambda n: n >= 10),
        ("2^(-n) < 1/1024", lambda n: n > 10),
        ("log2(n)/n < 0.25", lambda n: n**4 < 2**n),
        ("sin(n)/n <= 0.01", lambda n: mp.sin(n) / n <= 0.01),
        ("(n - 1000)^2 > 0", lambda n: n != 1000),
        ("n^2 - 100*n + 99 >= 0", lambda n: n**2 - 100 * n + 99 >= 0),
        ("abs(n - 50) >= 10", lambda n: abs(n - 50) >= 10),
        ("1/(n - 5) <= 2", lambda n: n > 5),
        ("(n - 500)/(n - 500) <= 2", lambda n: n != 500),
        ("log(n - 5) <= n", lambda n: n > 5),
        ("min(1, 10/n) <= 0.5", lambda n: n >= 20),
        ("floor(n/2) >= 7", lambda n: n >= 14),
        ("log(n)/n <= 1", lambda n: True),
        ("log(n)/n <= 0.0462", lambda n: mp.log(n) / n <= 0.0462),  # last fails just before a power of 10
        ("50*0.99^n <= 0.05", lambda n: 1000 * 99**n <= 100**n),
        ("7*0.9^n + 4*0.9^n <= 1", lambda n: 11 * 9**n <= 10**n),
        ("sqrt(2/n) + 3/n <= 0.1", lambda n: mp.sqrt(2 / mp.mpf(n)) + 3 / mp.mpf(n) <= 0.1),
    ],
)
def test_a_count_is_just_past_the_last_failure(text, holds):
    assert sb.invert(text, "n").value == scan(holds)


@pytest.mark.slow
def test_random_inequalities_agree_with_a_scan():
    rng = random.Random(SEED)
    pieces = [
        ("{a}/n", lambda n, a: a / n),
        ("sqrt({a}/n)", lambda n, a: math.sqrt(a / n)),
        ("log({a}*n)/n", lambda n, a: math.log(a * n) / n),
        ("n^2*exp(-n/{a})", lambda n, a: n**2 * math.exp(-n / a)),
        ("{a}*cos(n)/(n + 1)", lambda n, a: a * math.cos(n) / (n + 1)),
        ("{a}*0.9^n", lambda n, a: a * 0.9**n),
        ("n/(n^2 + {a})", lambda n, a: n / (n**2 + a)),
    ]
    for _ in range(scaled(60)):
        terms = [
            (*rng.choice(pieces), rng.randint(1, 9), rng.choice((1, 1, -1))) for _ in range(rng.randint(1, 3))
        ]
        level = rng.choice((0.2137, 0.3719, 1.0301))
        text = " ".join(f"{'+' if sign > 0 else '-'} {form.format(a=a)}" for form, _, a, sign in terms)

        def holds(n, terms=terms, level=level):
            return sum(sign * f(n, a) for _, f, a, sign in terms) <= level

        assert sb.invert(f"{text} <= {level}", "n").value == scan(holds), text


def test_another_name_can_be_a_count():
    formula = sb.invert("M*(1 - eps)^m <= delta", "m", integer=True)
    assert at(formula.value, M=50, eps=0.01, delta=0.05) == scan(lambda m: 1000 * 99**m <= 100**m)
    assert "Assumed: 1 - ε > 0" in formula.to_text().replace("\n", " ")
    assert sb.invert("1/n <= 0.3", "n", integer=False).value == sp.Rational(10, 3)


@pytest.mark.slow
def test_implicit_bounds_have_their_positive_root():
    values = {"n": 10000, "delta": 0.05}
    first = (1 + mp.sqrt(1 + 10000 * (mp.log(120) + 50 * mp.log(20000)))) / 10000
    second = (2 + mp.sqrt(4 + 19996 * (mp.log(80) + 50 * mp.log(10**8)))) / 19996
    for text, root in [
        ("eps <= sqrt((2*eps + log(6*(2*n)^50/delta))/n)", first),
        ("eps^2 = (2*eps + log(6*(2*n)^50/delta))/n", first),
        ("eps <= sqrt((4*eps*(1 + eps) + log(4*(n^2)^50/delta))/(2*n))", second),
    ]:
        result = sb.invert(text, "eps", values=values)
        assert result.kind == "exact"
        assert mp.almosteq(number(result.value), root, 1e-40)
        assert mp.almosteq(number(at(sb.invert(text, "eps").value, **values)), root, 1e-40)


@pytest.mark.parametrize(
    "text", ["4*(2*n+1)*exp(-n*eps^2/8) <= delta", "sqrt(8/n*log(4*(2*n+1)/delta)) <= eps"]
)
def test_a_probability_above_one_is_called_vacuous(text):
    result = sb.invert(text, "delta", values={"n": 100, "eps": 0.1})
    assert result.value == 804 * sp.exp(-sp.Rational(1, 8))
    assert result.vacuous
    assert "vacuous" in result.to_text()
    assert "δ ≥ δ*" in result.to_text()
    assert "vacuous" not in sb.invert(text, "delta", values={"n": 10**5, "eps": 0.1}).to_text()


def test_huge_powers_are_never_written_out():
    n, d = 2333731286042, 10**6
    values = {"n": n, "d": d, "eps": 0.01}
    result = sb.invert("4*((2*n)^d + 1)*exp(-n*eps^2/8) <= delta", "delta", values=values)
    truth = 4 * mp.exp(d * mp.log(2 * n) - mp.mpf(n) / 80000)
    saved = json.loads(result.to_json())
    assert saved["lower"] <= truth <= saved["upper"] < 0.05
    gap = sb.invert(VC, "eps", values={"n": 10**12, "d": d, "delta": 0.05}).value
    assert mp.almosteq(number(gap), mp.sqrt(8 * (mp.log(80) + d * mp.log(2e12)) / 10**12), 1e-40)


@pytest.mark.parametrize(
    ("text", "constants", "f", "guess", "mark"),
    [
        (
            "exp(-100*p^2) + exp(-30*p) <= 0.05",
            None,
            lambda p: mp.exp(-100 * p**2) + mp.exp(-30 * p) - mp.mpf(1) / 20,
            0.17,
            "≥",
        ),
        ("p*exp(p) < 3", None, lambda p: p * mp.exp(p) - 3, 1, "<"),
        (
            "3 >= sqrt(log(1/p)) + log(1/p)^2",
            None,
            lambda p: mp.sqrt(-mp.log(p)) + mp.log(p) ** 2 - 3,
            0.25,
            "≥",
        ),
        (
            KL,
            "p > 0.1",
            lambda p: mp.log(1 / (10 * p)) + 9 * mp.log(9 / (10 - 10 * p)) - mp.mpf(1) / 10,
            0.15,
            "≤",
        ),
    ],
)
def test_without_a_closed_form_the_threshold_is_enclosed(text, constants, f, guess, mark):
    result = sb.invert(text, "p", constants=constants)
    assert result.kind == "enclosure"
    assert float(result.lower) <= mp.findroot(f, guess) <= float(result.upper) < float(result.lower) + 1e-14
    assert f"p {mark} p*" in result.to_text()


def test_constants_can_choose_among_crossings():
    result = sb.invert("1 - (1 - p)^10 <= 0.05", "p", constants="0 < p < 1")
    assert mp.almosteq(number(result.value), 1 - mp.root(mp.mpf(19) / 20, 10), 1e-40)
    with pytest.raises(InputError, match="no threshold"):
        sb.invert("p^2 <= 4", "p", constants="p < 1")


@pytest.mark.parametrize(
    ("text", "unknown", "options", "words"),
    [
        ("sin(n) <= 0.5", "n", {}, "keeps holding"),
        ("sin(n/10^9) <= 0.5", "n", {}, "keeps holding"),
        ("n <= 100", "n", {}, "fails for all large"),
        ("1/n + n/10^20 <= 0.1", "n", {}, "fails for every"),
        ("1/n + log(log(n))/1000 <= 0.1", "n", {}, "keeps holding"),
        ("1/n <= 0", "n", {}, "fails for every"),
        ("sqrt(100 - n) <= 5", "n", {}, "keeps holding"),
        (VC, "n", {}, "Give d, delta, eps a value"),
        ("n^2 = 4", "n", {}, "inequality"),
        (KL, "p", {}, "cross 2 times"),
        ("(p - 1)^2 <= 0", "p", {}, "touch"),
        ("1/(p - 1) <= 2", "p", {}, "pole"),
        ("p + 1 >= 0", "p", {}, "no threshold"),
        ("2*exp(-p^2) <= 3", "p", {}, "no threshold"),
        ("log(a)/n <= 1", "n", {"values": {"a": -1}}, "undefined"),
        ("1/n <= a", "n", {"values": {"b": 1}}, "does not occur"),
        ("1/n <= a", "n", {"values": {"n": 1}}, "is the unknown"),
        ("1/n <= a", "n", {"values": {"a": "2*n"}}, "without the unknown"),
        ("1/n <= a", "n", {"values": {"a": 2}, "constants": "a < 1"}, "do not meet"),
        ("1/n <= a", "n", {"constants": "n > 5"}, "cannot restrict"),
        ("1/n <= a", "m", {}, "does not occur"),
        ("log(2*Mn)/n <= 0.1", "n", {}, r"two ways. Write M\*n"),
        ("2*exp(-2*neps^2) <= delta", "n", {}, r"Write n\*eps"),
        ("exp(-neps)/n <= delta", "delta", {"values": {"eps": 0.1}}, r"Write n\*eps"),
        ("(en/d)^d <= n^9", "n", {}, r"Write e\*n"),
        ("q^n <= 0.1", "n", {}, r"^If log\(q\) > 0, the inequality holds only while"),
        ("1 - a/n >= c", "n", {}, "^If c - 1 > 0, the inequality holds only while"),
        ("q^p <= 0.1", "p", {}, r"^If log\(q\) > 0, there is no threshold"),
        ("p*exp(p) <= 3", "p", {"constants": "p < 0.005"}, "holds for every p between 0 and 1/200"),
        ("p*exp(p) <= 3", "p", {"constants": "5 < p < 4"}, "too few values"),
        ("1/n", "n", {}, "two sides"),
        ("0 <= 1/n <= 1", "n", {}, "two sides"),
        ("tan(n) <= 1", "n", {}, "cannot be solved"),
        ("cosh(acosh(n/100)) >= 0.5", "n", {}, "cannot be solved"),
        ("eval(n) <= 1", "n", {}, "Unknown function"),
    ],
)
def test_refusals(text, unknown, options, words):
    with pytest.raises(sb.SymboundError, match=words):
        sb.invert(text, unknown, **options)


@pytest.mark.slow
def test_a_caller_can_vouch_for_a_decreasing_side():
    n, reason = sp.Symbol("n", integer=True, positive=True), say("It decreases.")
    left = nt.Root(nt.Over(nt.Product(8, st.Log(nt.Product(80, nt.Binomials(nt.Product(2, n), 3)))), n))

    def gap(k):
        return mp.sqrt(8 * mp.log(80 * sum(mp.binomial(2 * k, i) for i in range(4))) / k)

    least = int(least_integer(left, sp.Rational(1, 20), n, Facts(), decreasing=reason)[-1].right)
    assert gap(least) <= mp.mpf(1) / 20 < gap(least - 1)
    assert least_integer(left, sp.Integer(50), n, Facts(), start=7, decreasing=reason)[-1].right == 7
    with pytest.raises(UnsupportedError, match="still too large"):
        least_integer(left, sp.Integer(0), n, Facts(), decreasing=reason)


def test_sympy_input_is_answered_in_its_own_symbols():
    n, a = sp.symbols("n a")
    assert sb.invert(1 / n <= a, n).value == sp.ceiling(1 / a)


@pytest.mark.slow
def test_results_read_back_and_typeset(typeset):
    results = [
        sb.invert(HOEFFDING, "n"),
        sb.invert(HOEFFDING, "n", values={"M": 10, "eps": 0.05, "delta": 0.03}),
        sb.invert(VC, "n", values={"d": 10**6, "eps": 0.01, "delta": 0.05}),
        sb.invert(VC, "delta", values={"d": 10**6, "eps": 0.01, "n": 10**12}),
        sb.invert("eps <= sqrt((2*eps + log(6*(2*n)^50/delta))/n)", "eps", values={"n": 10000}),
        sb.invert("sqrt(2*v*log(1/delta)/n) + log(1/delta)/(3*n) <= eps", "n"),
        sb.invert(KL, "p", constants="p > 0.1"),
    ]
    for result in results:
        copy = sb.Result.from_json(result.to_json())
        assert (copy, copy.to_latex()) == (result, result.to_latex())
        problem = json.loads(json.dumps(result.problem))
        assert problem.pop("ask") == "invert"
        assert sb.invert(**problem).to_text() == result.to_text()
        assert not result.value.has(nt.Notation)
    first = results[0].to_latex(document=True)
    rest = "".join(result.to_latex() for result in results[1:])
    assert typeset(first.replace(r"\end{document}", rest + r"\end{document}")).count("Answer") == len(results)


def test_a_condition_on_the_unknown_is_stated_with_the_answer():
    assert "As long as 3 - p > 0," in sb.invert("(3 - p)^k <= 1/2", "p").to_text()
    result = sb.invert("c/(n - 1) <= eps", "n")
    assert "n - 1 ≠ 0" in result.to_text()
    assert at(result.value, c=1, eps=0.1) == 11


def test_a_word_or_a_declared_name_is_one_name():
    result = sb.invert("1/n <= margin*gap*KL*Rn*dn", "n", values={"Rn": 2}, constants="dn > 0")
    assert at(result.value, margin=0.1, gap=0.1, KL=1, dn=5) == 10


def test_a_sign_that_the_answer_rests_on_is_stated():
    assert "a > 0" in sb.invert("a*p <= 1", "p", constants="p > a").to_text()


@pytest.mark.slow
@pytest.mark.parametrize(("mark", "compare"), [(">", operator.gt), (">=", operator.ge)])
@pytest.mark.parametrize(
    ("left", "f"),
    [
        ("a*n - b", lambda n, a, b: a * n - b),
        ("b - a/n", lambda n, a, b: b - a / n),
        ("a*n^2 - b*n", lambda n, a, b: a * n**2 - b * n),
        ("a*n - b/n", lambda n, a, b: a * n - b / n),
        ("b - a/(n - 2)", lambda n, a, b: b - a / (n - 2) if n != 2 else -math.inf),
        ("a*2^n - b", lambda n, a, b: a * 2**n - b),
    ],
)
def test_a_formula_holds_wherever_its_assumptions_do(left, f, mark, compare):
    """For constants of either sign, and with the two sides exactly equal at some of the counts."""
    result = sb.invert(f"{left} {mark} c", "n", constants="a, b, c in R; b > c")
    assumed = [chain.args for step in result.derivation for (chain,) in step.assumed]
    assert {sign.name for _, sign, _ in assumed} <= {">"}
    cases = [{"a": a, "b": b, "c": c} for a, b, c in product((-2, 1, 4), (-1, 3, 6), (-3, 2, 5)) if b > c]
    allowed = [case for case in cases if all(at(nt.plain(form), **case) > 0 for form, *_ in assumed)]
    assert allowed
    for case in allowed:
        a, b, c = map(Fraction, case.values())
        assert at(result.value, **case) == scan(lambda n, a=a, b=b, c=c: compare(f(n, a, b), c), 40), case
