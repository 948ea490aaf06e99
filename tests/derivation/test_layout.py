"""What a lecturer would otherwise change by hand."""

import pytest
import sympy as sp

import symbound as sb
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.line_breaks import break_lines
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.formula_printer import Pen
from symbound.derivation.steps import Proof
from symbound.derivation.widths import width
from symbound.lemmas.arithmetic_lemmas import EVALUATION

x, B = sp.symbols("x B")


def cases(count):
    return sp.Piecewise(*((k, x < k) for k in range(count)), (-1, True), evaluate=False)


def test_an_indicator_is_not_read_as_a_digit():
    indicator = nt.Call(nt.Mark("indicator"), x > 0)
    assert Pen(latex=True).inline(nt.Product(2, indicator)) == r"2 \cdot \mathbf{1}(x > 0)"


def test_cases_are_one_list():
    written = Pen(latex=True).inline(cases(3))
    assert (written.count(r"\begin{cases}"), written.count(r"\text{if }")) == (1, 3)
    assert Pen(latex=False).inline(cases(2)) == "(0 if x < 0, otherwise (1 if x < 1, otherwise -1))"


def test_hundreds_of_cases_are_elided():
    assert Pen(latex=False).inline(cases(600)).endswith("(2 if x < 2, otherwise …, otherwise -1)))")
    assert Pen(latex=True).inline(cases(600)).count(r"\\") == 4


def test_a_cell_has_a_slash_and_keeps_its_brackets():
    pen = Pen(latex=True)
    written = [pen.slashed(value) for value in (-2 * B / 3, (B + 1) / x, 1 / (2 * B), -B)]
    assert written == [r"-2\,B/3", "(B + 1)/x", r"1/(2\,B)", "-B"]


def test_a_short_class_stands_beside_its_label(lines):
    assert r"\textbf{Class.} $\mathcal{F} = " in sb.empirical_rademacher(lines, [1, 2]).to_latex()


def test_a_long_class_breaks_at_its_colon():
    declared = sb.vc_dimension(sb.classes.intervals(3)).derivation.givens[0].formula
    first, second = break_lines(Pen(latex=True)(declared), 31, width)
    assert "b_{3}" in first and second.startswith(":")


def test_a_page_has_six_digits_and_a_terminal_eleven():
    bound = sb.generalization_bound(sb.AbstractClass(size=10), n=100, empirical_cost=0.1, delta=0.05)
    assert r"\approx 0.262762" + "\n" in bound.to_latex()
    assert "≈ 0.26276236307" in bound.to_text()


def test_a_fraction_in_lowest_terms_is_not_repeated():
    fit = sb.erm(sb.classes.thresholds(), sb.Sample([1, 2, 3, 4], y=[-1, 1, -1, 1]))
    assert [str(step.right) for step in fit.derivation].count("1/4") == 1


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (nt.Power(st.Log(x), 2), r"\log(x)^{2}"),
        (nt.Product(nt.Product(3, st.Log(2)), x), r"3\,\log(2)\,x"),
        (nt.Product(nt.Root(st.Log(x)), B), r"\sqrt{\log x}\,B"),
        (nt.Power(nt.Decimal(sp.Rational(1, 10**7)), 2), r"(1 \times 10^{-7})^{2}"),
        ((x**3) ** B, "(x^{3})^{B}"),
        (nt.Power(st.Star(x), 2), "(x^{*})^{2}"),
    ],
)
def test_what_follows_stays_outside(form, expected):
    assert Pen(latex=True).inline(form) == expected


def test_a_bound_by_an_enclosure_is_not_shown_to_lie_in_it():
    proof = Proof(x)
    proof.at_most(B, EVALUATION, ())
    proof.equals(nt.Within(2, 1, 3), EVALUATION, ())
    assert str(Derivation("Title", (), tuple(proof.steps))).endswith("x ≤ [1, 3]\n")


def test_coordinates_are_explained_where_they_are_shown():
    for formula, is_shown in [("w1*x1 + w2*x2^2", True), ("dot(w, x)", False)]:
        found = sb.supremum(sb.HypothesisClass(formula, "w in [-1, 1]^d"), sb.Sample.symbolic("n"))
        assert found.to_text().count("Coordinate j") == is_shown


@pytest.mark.slow
def test_a_proof_repeats_only_a_short_subject():
    long = sb.prove("R(union(F + u(x), F - u(x))) <= R(F) + sqrt(sum(u(x)^2))/n")
    lines = [line.strip() for line in long.to_text().splitlines() if line.startswith("    ")]
    assert lines[0].startswith("R̂_D((F + u(x)) ∪")
    assert [line[0] for line in lines[1:]] == [step.relation for step in long.derivation][1:]
    short = sb.prove("R(abs(2*F + G)) <= 2*R(F) + R(G)")
    assert short.to_text().count("    R̂_D(|2·F + G|) ") == len(short.derivation)
