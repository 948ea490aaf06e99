"""The manual's links lead somewhere, its commands run, and its catalogue is current."""

import csv
import math
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from symbound.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8").replace("\\\n", " "), re.DOTALL)
    lines = (shlex.split(line, comments=True) for block in blocks for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["symbound"]]


def test_the_lemma_catalogue_is_current():
    maker = runpy.run_path(str(ROOT / "docs" / "make_lemmas.py"))
    assert maker["PAGE"].read_text("utf-8") == maker["page"](), "Run: python docs/make_lemmas.py"


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"(?<!\\)\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / (path or page.name)
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text("utf-8")] == []


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda path: path.name)
def test_the_commands_of_a_page_run_in_order(page, tex, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "proofs" / "data", tmp_path / "proofs" / "data")
    (tmp_path / "class.csv").write_text("name\nA\n")
    (tmp_path / "answers.csv").write_text("student,1\nA,3B/2\n")
    monkeypatch.chdir(tmp_path)
    for words in commands(page):
        outcome = CliRunner().invoke(app, words)
        finds_a_fault = words[0] in ("falsify", "grade") and isinstance(outcome.exception, SystemExit)
        assert outcome.exit_code in (0, int(finds_a_fault)), (words, outcome.output)


@pytest.mark.slow
def test_the_architectures_theorem_needs_no_other_edit(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    lemma, definition = re.findall(r"```python\n((?:VC_ONE_SAMPLE =|@theorem).*?)```", page, re.DOTALL)
    shutil.copytree(ROOT / "symbound", tmp_path / "symbound")
    definition = f"from symbound.lemmas.generalization_lemmas import VC_ONE_SAMPLE\n{definition}"
    for path, text in (
        ("lemmas/generalization_lemmas", lemma),
        ("bounds/guarantees/counting_theorems", definition),
    ):
        with (tmp_path / f"symbound/{path}.py").open("a", encoding="utf-8") as module:
            module.write(f"\n\n{text}")
    keys = 'ask = "bound"\ntheorem = "vc-one-sample"\nclass = "x >= t"\nwhere = "t in R"\nn = 9000'
    (tmp_path / "a.toml").write_text(f"[[problem]]\n{keys}")
    command = [sys.executable, "-m", "symbound", "sheet", "a.toml", "--format", "markdown"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "could not confirm" not in run.stderr
    assert "Use the VC bound with one sample" in (tmp_path / "a.md").read_text("utf-8")
    (row,) = csv.DictReader((tmp_path / "a-key.csv").read_text("utf-8-sig").splitlines())
    assert float(row["decimal"]) == pytest.approx(math.sqrt(32 / 9000 * math.log(8 * 9001 / 0.05)))


def test_each_name_and_file_in_the_architecture_exists(root):
    page = re.sub(r"```.*?```", "", (root / "docs" / "architecture.md").read_text("utf-8"), flags=re.DOTALL)
    for path in re.findall(r"`([\w/]+\.pyi?|\w+(?:/\w+)+)`", page):
        assert (root / path).exists() or (root / "symbound" / path).exists(), path
    stops = re.findall(r"^\| ((?:`\w+`,? )+)\| ((?:`[\w/]+\.py`,? )+)\|", page, re.MULTILINE)
    assert len(stops) > 20
    for names, paths in stops:
        source = "".join(
            (root / "symbound" / path).read_text("utf-8") for path in re.findall("`(.*?)`", paths)
        )
        for name in re.findall("`(.*?)`", names):
            assert re.search(rf"^(def|class) {name}\b", source, re.MULTILINE), name
