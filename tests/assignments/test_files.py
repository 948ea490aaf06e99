"""Mistakes in a problem file are placed, text stays text, and no file is lost."""

import json
import os

import pytest
from typer.testing import CliRunner

import symbound as sb
from symbound.cli.app import app

GOOD = '[[problem]]\nask = "rademacher"\nclass = "w*x"\nwhere = "w in [-1, 1]"\npoints = [1, 2]\n'
NASTY = "=A&B 5% a_b #1 $x$ \\input{y} {é} Łą ễ"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GOOD + GOOD.replace("where", "wher"), "problem 2, key 'wher'.*Did you mean 'where'"),
        (GOOD.replace('"rademacher"', '"radmacher"'), "problem 1, key 'ask'.*Did you mean 'rademacher'"),
        (GOOD.replace("ask", "aks"), "problem 1, key 'aks'.*Did you mean 'ask'"),
        ("titel = 'A'\n" + GOOD, "key 'titel'.*Did you mean 'title'"),
        (GOOD + "[[problem.part]]\nmark = 1", r"problem 1\(a\), key 'mark'.*Did you mean 'marks'"),
        (GOOD + "delat = 1\n[[problem.part]]", "problem 1, key 'delat'.*Did you mean 'delta'"),
        (GOOD.replace("w*x", "w*(x"), "problem 1, key 'class': Syntax error"),
        (GOOD.replace("[-1, 1]", "[-1, "), "problem 1, key 'where': Syntax error"),
        (GOOD + "convention = 'abs'", "problem 1, key 'convention'"),
        (GOOD.replace("[1, 2]", "[[1], [2, 3]]"), "problem 1, key 'points': Wrong dimension"),
        (GOOD + "marks = 'four'", "key 'marks'"),
        (GOOD + "marks = 3\n[[problem.part]]\nmarks = 1", "key 'marks': the parts add up to 1"),
        (GOOD + "space = '1cm}\\input{x'", "key 'space'"),
        (GOOD + "figure = 'none.png'", "key 'figure': there is no file"),
        (GOOD + "answer = 'variance'", "key 'answer'"),
        (GOOD + "vary.q = [1]", "table 'vary', key 'q'"),
        (GOOD + "vary.points = { count = 2, values = '1..3' }", "key 'points': it has a fixed value too"),
        (GOOD + "require.non_zero = true", "key 'non_zero'.*Did you mean 'nonzero'"),
        (GOOD + 'text_latex = "\\frac 1 2"', "key 'text_latex'.*single quotes"),
        (GOOD + GOOD.replace('"w*x"', "w*x"), "problem 2: this is not valid TOML"),
        (GOOD.replace("[[problem]]", "[problem]"), "double brackets"),
        ("format_version = 2\n" + GOOD, "reads version 1"),
        ("notation.size = 'm'\n" + GOOD.replace("[-1, 1]", "[-m, m]"), "problem 1: the name m"),
        ("", "has no problem"),
    ],
)
def test_a_mistake_names_the_problem_and_the_key(build, text, cause):
    with pytest.raises(sb.SymboundError, match=cause):
        build(text)


@pytest.mark.slow
def test_text_stays_text_and_a_name_is_no_path_or_formula(build, typeset, key_rows, tmp_path):
    quoted = json.dumps(NASTY)
    (tmp_path / "d.csv").write_text(f"{NASTY}\n1\n2\n", encoding="utf-8")
    (tmp_path / "class.csv").write_text(f"name\n{NASTY}\n../../up\n", encoding="utf-8")
    problem = GOOD.replace("points = [1, 2]", "data = 'd.csv'").replace("[-1, 1]", "[-c, c]")
    words = f"title = {quoted}\ntext = {quoted}\nnote_latex = '$\\alpha$'\nvary.c = [1, 2]"
    files = build(f"title = {quoted}\n{problem}{words}", roster=tmp_path / "class.csv")
    name = "a-001-a-b-5-a-b-1-x-input-y-e-a-e"
    assert {f"{name}.tex", "a-002-up.tex"} <= files.keys()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.toml", "class.csv", "d.csv", "out"]
    assert key_rows(files)[0]["student"] == "'" + NASTY
    text = " ".join(typeset(files[f"{name}-solutions.tex"]).split())
    assert text.count("A&B 5%") == text.count("#1 $x$") == text.count("input{y}") == 5
    assert "α" in text and "U+" not in text
    assert files[f"{name}.md"].count(r"=A\&B 5% a\_b \#1 \$x\$ \\input\{y\} \{é\}") == 5


def test_a_character_without_a_glyph_is_reported(build):
    build("title = '学'\n" + GOOD)
    assert "no glyph for 学" in build.notes


@pytest.mark.slow
def test_tex_runs_without_shell_escape(build, tex, tmp_path):
    latex = f"\\immediate\\write18{{touch {tmp_path}/ran}}\\ifnum\\pdfshellescape>0 \\undefined\\fi"
    assert "a.pdf" in build(GOOD + f"text_latex = '{latex}'", formats=["pdf"])
    assert not (tmp_path / "ran").exists()


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.slow
def test_a_failed_run_leaves_earlier_output_whole(build, tex, tmp_path, monkeypatch):
    build(GOOD)
    before, changed, real = snapshot(tmp_path / "out"), GOOD.replace("[1, 2]", "[1, 3]"), os.replace
    with pytest.raises(sb.SymboundError, match="Undefined control sequence"):
        build(changed + "note_latex = '\\nosuch'", formats=["latex", "pdf"])
    for failing in (0, 3, 5):  # at the first file, midway, and at the last
        calls = iter(range(100))

        def replace(*paths, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(28, "No space left on device")
            real(*paths)

        monkeypatch.setattr(os, "replace", replace)
        with pytest.raises(sb.SymboundError, match="No space"):
            build(changed)
        assert snapshot(tmp_path / "out") == before


def test_a_solution_that_fails_its_check_stops_the_run(build, tmp_path, monkeypatch):
    from dataclasses import replace

    from symbound.assignments import solved_problem

    monkeypatch.setattr(
        solved_problem,
        "outcome_for",
        lambda problem: replace(right := sb.ask(problem), value=right.value + 1),
    )
    with pytest.raises(sb.SymboundError, match="problem 1: the solution failed its own check"):
        build(GOOD)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_only_force_replaces_a_file_that_was_edited_or_is_foreign(build, tmp_path):
    (out := tmp_path / "out").mkdir()
    for name in ("a.tex", "a-key.csv", "a-solutions.md"):  # first a foreign one, and then edited ones
        (out / name).write_text("mine")
        before = snapshot(out)
        with pytest.raises(sb.SymboundError, match=f"{name}.*--force"):
            build(GOOD)
        assert snapshot(out) == before
        assert build(GOOD, force=True)[name] != "mine"


@pytest.mark.slow
def test_stale_files_go_unless_they_were_edited_and_an_input_is_never_replaced(build, tmp_path):
    build(GOOD)
    (tmp_path / "out" / "a.md").write_text("mine")
    build(GOOD.replace("[1, 2]", "[1, 3]"), formats=["latex"])
    assert [path.name for path in (tmp_path / "out").glob("*.md")] == ["a.md"]
    (tmp_path / "out" / "a-key.csv").write_text("x\n1\n")
    with pytest.raises(sb.SymboundError, match="own inputs"):
        build(GOOD.replace("points = [1, 2]", "data = 'out/a-key.csv'"), force=True)


@pytest.mark.slow
def test_the_starter_builds_as_it_is_and_templates_can_be_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = lambda *words: CliRunner().invoke(app, ["sheet", *words])  # noqa: E731
    assert run("--new", "--new-templates", "look").exit_code == 0
    assert (run("--new").exit_code, run().exit_code) == (2, 2)
    assert run("assignment.toml", "-o", "out", "--format", "latex").exit_code == 0
    assert "\\frac{3\\,B}{2}" in (tmp_path / "out" / "assignment-solutions.tex").read_text()
    (tmp_path / "a.toml").write_text("templates = 'look'\n" + GOOD)
    (tmp_path / "look" / "sheet.md").write_text("[<< problems[0].solution >>]")
    assert run("a.toml", "--format", "markdown").exit_code == 0
    assert (tmp_path / "a.md").read_text() == "[]" != (tmp_path / "a-solutions.md").read_text()
    (tmp_path / "look" / "sheet.md").write_text("<< title.__class__.__mro__ >>")
    assert "The template sheet.md has a mistake" in run("a.toml", "--format", "markdown").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_template_may_be_in_any_unicode_encoding(tmp_path, encoding):
    (tmp_path / "look").mkdir()
    (tmp_path / "look" / "sheet.md").write_bytes("Übung\r\n<< problems | length >>".encode(encoding))
    (tmp_path / "a.toml").write_text("templates = 'look'\n" + GOOD)
    sb.sheet(tmp_path / "a.toml", formats="markdown")
    assert (tmp_path / "a.md").read_text("utf-8") == "Übung\n1"


PLAIN = '[[problem]]\nask = "vc"\nclass = "x >= t"\nwhere = "t in R"\ntext = """Two\nlines"""\n'


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_make_no_difference(tmp_path, ending):
    sheets = []
    for text in (PLAIN, PLAIN.replace("\n", ending)):
        (tmp_path / "a.toml").write_bytes(text.encode())
        sheets.append([file.read_bytes() for file in sb.sheet(tmp_path / "a.toml", formats="markdown").files])
    assert sheets[0] == sheets[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"```toml\n{PLAIN}```", "Markdown fence"),
        (PLAIN.replace('"vc"', "“vc”"), "problem 1.*curly quotes"),
        (PLAIN.replace("ask = ", "ask =\u00a0"), "no-break"),
        (PLAIN.replace('"t in R"', "t in R"), "needs quotes"),
        (PLAIN + "#" * 2_000_000, "larger than 2,000,000 bytes"),
    ],
    ids=["fence", "curly", "space", "bare", "huge"],
)
def test_what_pasting_leaves_is_named(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text, "utf-8")
    with pytest.raises(sb.SymboundError, match=cause):
        sb.sheet(tmp_path / "a.toml")
