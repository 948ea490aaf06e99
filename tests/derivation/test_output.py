import json
from fractions import Fraction

import pytest
import sympy as sp

import symbound as sb
from tests.gallery import GALLERY


def test_the_lecture_example_reads_as_a_teacher_writes_it(lines):
    result = sb.empirical_rademacher(lines, [1, 2])
    names = [step.lemma.name for step in result.derivation]
    assert names == [
        "empirical-rademacher",
        "substitution",
        "linear-reduction",
        "support-box",
        "enumeration",
        "evaluation",
    ]
    rows = result.derivation[4].table.rows
    assert [str(row[-1]) for row in rows] == ["5/2", "1/2", "1/2", "5/2"]
    assert "(1/2)·E_σ[|v0| + |v1|]" in str(result)
    assert r"\hat{R}_{\mathcal{D}}(\mathcal{F})" in result.to_latex()
    assert r"\documentclass" not in result.to_latex()


def test_six_points_get_a_tally_that_can_be_checked_by_hand(lines):
    assert "E_σ|v0| = (20·0 + 30·2 + 12·4 + 2·6)/64 = 15/8" in str(sb.empirical_rademacher(lines, range(6)))


def test_a_huge_fraction_shows_as_a_decimal_and_stays_exact():
    result = GALLERY["huge fraction"]()
    assert result.value.q > 10**4300
    assert "≈ 0.0056418253" in result.to_text()
    assert r"\approx 0.0056418253" in result.to_latex()
    assert json.loads(result.to_json())["value"].startswith("0.0056418253")


def test_a_long_sum_is_elided():
    result = GALLERY["many roots"]()
    assert " + … + " in result.to_text()
    assert len(result.to_text()) < 4000


def test_json_bounds_are_rounded_outward():
    saved = json.loads(sb.empirical_rademacher(sb.FiniteClass([["1/3"], ["-1/3"]])).to_json())
    assert Fraction(saved["lower"]) < Fraction(1, 3) < Fraction(saved["upper"])
    assert (saved["format_version"], saved["kind"], saved["value"], saved["confidence"]) == (
        1,
        "exact",
        "1/3",
        1,
    )


@pytest.mark.parametrize("name", ["infinite", "symbolic points"])
def test_json_has_null_where_there_is_no_number(name):
    saved = json.loads(GALLERY[name]().to_json())
    assert saved["decimal"] is saved["lower"] is saved["upper"] is None


@pytest.mark.parametrize(
    "tree",
    [
        ["Lambda", ["Symbol", "x", []]],
        ["Symbol", "\\input{x}", []],
        ["Mark", ["Word", "\\input"]],
        "1 + 1",
        ["Rational", "1", "0"],
    ],
)
def test_only_whitelisted_nodes_are_read_back(lines, tree):
    saved = json.loads(sb.empirical_rademacher(lines, [1, 2]).to_json())
    saved["steps"][0]["right"] = tree
    with pytest.raises(sb.SymboundError, match="not a result that symbound saved"):
        sb.Result.from_json(json.dumps(saved))


def test_a_later_format_is_refused_by_name():
    with pytest.raises(sb.SymboundError, match="format version 2"):
        sb.Result.from_json('{"format_version": 2}')


def test_a_result_saved_in_format_1_opens_whole(root):
    text = (root / "tests" / "derivation" / "format_1.json").read_text()
    saved = sb.Result.from_json(text)
    assert saved.value == 3 * sp.Symbol("B", positive=True) / 2
    assert sb.ask(saved.problem).value == saved.value
    assert json.loads(saved.to_json()) == json.loads(text)
    assert "3·B/2" in saved.to_text()


def test_column_names_stay_text(tmp_path, typeset):
    path = tmp_path / "a_b & c.csv"
    path.write_text("50% \\input{x},é $y$ #1 θ 长,<b>*|" + "w" * 120 + "\n1,2,3\n4,5,6\n", encoding="utf-8")
    result = sb.empirical_rademacher(sb.HypothesisClass("dot(w, x)", "w in [0, 1]^d"), sb.Sample.read(path))
    text = " ".join(typeset(result.to_latex(document=True)).split())
    assert r"50% \input{x}" in text
    assert "$y$ #1 θ [U+957F]" in text
    assert r"\$y\$ \#1" in result.to_markdown()
    assert "<b>" not in result.to_markdown()


def test_a_pdf_is_written(lines, tmp_path, tex):
    sb.empirical_rademacher(lines, [1, 2]).to_pdf(tmp_path / "answer.pdf")
    assert (tmp_path / "answer.pdf").read_bytes().startswith(b"%PDF")


def test_without_tex_the_old_file_stays(lines, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (tmp_path / "answer.pdf").write_text("old")
    with pytest.raises(sb.SymboundError, match="needs pdflatex"):
        sb.empirical_rademacher(lines, [1, 2]).to_pdf(tmp_path / "answer.pdf")
    assert (tmp_path / "answer.pdf").read_text() == "old"
