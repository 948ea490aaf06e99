"""The lowest jinja2 that is allowed must keep a template in its sandbox."""

import pytest

import symbound as sb
from symbound.assignments.rendering import TEMPLATES
from symbound.errors import InputError


@pytest.mark.parametrize("escape", ['("{0.__class__}"|attr("format"))(1)', '"{0.__class__}".format(1)'])
def test_a_template_cannot_reach_private_attributes(tmp_path, escape):
    (tmp_path / "own").mkdir()
    for template in TEMPLATES.iterdir():
        (tmp_path / "own" / template.name).write_text(f"<< {escape} >>")
    problem = '[[problem]]\nask = "vc"\nclass = "x >= t"\nwhere = "t in R"\n'
    (tmp_path / "quiz.toml").write_text(f'title = "Quiz"\ntemplates = "own"\n{problem}')
    with pytest.raises(InputError, match="unsafe"):
        sb.sheet(tmp_path / "quiz.toml", tmp_path / "out", formats=["markdown"])
