"""How roots of polynomials and values by cases read on the page."""

import re
import shutil
import subprocess

import pytest
import sympy as sp

import symbound as sb
from symbound.derivation.notation import Within
from symbound.numerics.real_root import RealRoot
from tests.by_cases import SQUARED_PARTS, TANH_PARTS, B, claimed, rising, with_steps, x

ROOT = sp.CRootOf(x**5 - x - 1, 0)
LONG = x**24 - sum((1000 + 37 * k) * x**k for k in range(24))
WIDE = sum(sp.sqrt(p) * B**k / (k + 3) for k, p in enumerate(sp.primerange(70)))


def test_a_root_is_stated_at_its_first_use_and_with_the_answer():
    result = with_steps(claimed(ROOT / 4), 2 * ROOT, 3 * ROOT)
    statement = "where ρ ≈ 1.1673 is the only real root of z^5 - z - 1."
    first, second, last = sb.Result.from_json(result.to_json()).to_text().split("\nStep ")[1:]
    assert [part.count(statement) for part in (first, second, last)] == [1, 0, 1]
    assert "= ρ/4 ≈ 0.29182599457\n" + statement in last
    assert repr(result) == f"<Result ρ/4 (exact, standard convention), {statement[:-1]}>"
    for page in (result.to_markdown(), result.to_latex()):
        assert page.count("only real root") == 2 and r"\rho" in page and "RootOf" not in page


@pytest.mark.parametrize(
    ("root", "place"),
    [
        *zip(sp.real_roots(sp.chebyshevt(7, x) * 3 - 1), [
            "smallest", "second smallest", "third smallest", "fourth smallest",
            "third largest", "second largest", "largest",
        ]),
        *zip(sp.real_roots(x**6 - x - 1), ["smaller", "larger"]),
    ],
)  # fmt: skip
def test_a_root_is_told_apart_by_its_place(root, place):
    assert f"is the {place} real root of" in repr(claimed(root))


def test_a_root_that_moves_is_never_called_the_largest():
    text = claimed(RealRoot(2, -B, -4, 0, 1)).to_text()
    assert "where ρ(B) is the third smallest real root z of z^3 - 4·z - B." in text


def test_letters_give_way_to_the_names_of_the_problem():
    rho, z, first = sp.symbols("rho z B1", positive=True)
    assert "τ ≈ 1.1673 is the only real root of u^5 - u - 1" in repr(claimed(rho * z * ROOT))
    assert "if B > b1" in repr(claimed(rising(first, TANH_PARTS[1], B)))


def test_a_long_polynomial_is_broken_and_keeps_every_term():
    text = claimed(sp.CRootOf(LONG, 0)).to_text()
    assert max(map(len, text.splitlines())) <= 100
    written = text.split("root of\n")[1].replace("\n", "").replace("·", "*").replace("z", "x")
    assert sp.sympify(written) == LONG


def test_cases_in_one_symbol_state_their_ranges():
    result = claimed(rising(*SQUARED_PARTS))
    rows = result.to_text().splitlines()[-4:]
    assert [row.split("   if ")[1] for row in rows] == ["B ≤ 1/5", "1/5 < B ≤ 1/2", "1/2 < B ≤ 1", "B > 1"]
    assert len({row.replace("\u0302", "").index(" if ") for row in rows}) == 1
    assert r"\text{if } \frac{1}{2} < B \le 1" in result.to_latex()
    strict = sp.Piecewise((1, B < 1), (B, sp.sqrt(2) >= B), (2, B < 3), (0, True))
    assert "1 if B < 1; B if 1 ≤ B ≤ sqrt(2) ≈ 1.41421; 2 if sqrt(2) < B < 3; 0 if B ≥ 3" in repr(
        claimed(strict)
    )


def test_an_enclosure_in_steps_has_a_row_for_each():
    lower = sp.Piecewise((0, sp.S.Half > B), (1, B < 2), (2, True))
    rows = "[0, 3] if B < 0.5; [1, 3] if 0.5 ≤ B < 2; [2, 3] if B ≥ 2"
    assert rows in repr(claimed(Within(lower, lower, 3)))


def test_a_long_break_gets_a_name():
    text = claimed(rising(*TANH_PARTS)).to_text()
    assert "if B ≤ B1 ≈ 0.530638" in text and "where B1 = acosh(" in text


def test_cases_that_may_overlap_say_that_the_first_counts():
    value = sp.Piecewise((1, x >= B), (2, 2 * x >= B), (3, True))
    assert re.findall("(?:else )?if|otherwise", repr(claimed(value))) == ["if", "else if", "otherwise"]


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX")
def test_wide_pieces_stay_on_the_page(tmp_path):
    inverses = sum(each(ROOT / 2) for each in (sp.atanh, sp.asinh, sp.atan, sp.acos)) + sp.acosh(ROOT)
    result = claimed(rising(inverses, ROOT, WIDE, 2, sp.CRootOf(LONG, 0) * B))
    assert max(map(len, result.to_text().splitlines())) <= 100
    assert "resizebox" not in result.to_latex()
    result.to_pdf(tmp_path / "page.pdf")
    boxes = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "page.pdf", "-"], text=True)
    assert max(map(float, re.findall(r'xMax="([0-9.]+)"', boxes))) < 541  # the right margin
