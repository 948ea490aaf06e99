"""The scripts in proofs/ and the Python examples in the docs assert their own answers."""

import doctest
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if ">>>" in page.read_text("utf-8")
]


@pytest.mark.parametrize("script", sorted(ROOT.glob("proofs/*.py")), ids=lambda path: path.stem)
def test_proof(script, capsys):
    runpy.run_path(str(script))
    assert "Answer (" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_page(page):
    text = page.read_text("utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed == 0
