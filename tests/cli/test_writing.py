"""No writer loses or exposes what was there."""

import os
import stat
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import symbound as sb
from symbound.cli.app import app

pytestmark = pytest.mark.skipif(os.name != "posix", reason="modes, links and pipes are POSIX's")
ASK = ["labelings", "x >= t", "--where", "t in R", "--points", "1"]
SHEET = '[[problem]]\nask = "labelings"\nclass = "x >= t"\nwhere = "t in R"\npoints = [1]\n'
WRITERS = {
    "r.md": [*ASK, "-o", "r.md"],
    "r.svg": [*ASK, "--plot", "r.svg"],
    "a-key.csv": ["sheet", "a.toml", "--format", "markdown", "--force"],
    "marks.csv": ["grade", "r.json", "answers.csv", "-o", "marks.csv"],
}


def run(*arguments):
    return CliRunner().invoke(app, arguments)


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.toml").write_text(SHEET)
    (tmp_path / "r.json").write_text(sb.labelings(sb.classes.thresholds(), [1]).to_json())
    (tmp_path / "answers.csv").write_text("student,answer\nStudent A,2\n")


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("name", WRITERS)
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path, name, link):
    real = tmp_path / ("elsewhere" if link else name)
    real.touch(0o600)
    os.utime(real, (0, 0))
    if link:
        link(real, name)
    assert run(*WRITERS[name]).exit_code == 0
    assert real.samefile(name) and real.stat().st_size and real.stat().st_mtime
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


def test_so_does_a_pdf(tex, tmp_path):
    (path := tmp_path / "r.pdf").touch(0o600)
    sb.labelings(sb.classes.thresholds(), [1]).to_pdf(path)
    assert path.read_bytes().startswith(b"%PDF") and stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("name", WRITERS)
def test_a_pipe_is_refused(tmp_path, name):
    os.mkfifo(name)
    outcome = run(*WRITERS[name])
    assert outcome.exit_code == 2 and "a pipe or a device" in outcome.stderr and (tmp_path / name).is_fifo()


@pytest.mark.slow
def test_the_file_that_the_shell_appends_to_is_not_replaced(tmp_path):
    (log := tmp_path / "log.txt").write_text("earlier")
    with log.open("a") as file:
        process = subprocess.run([sys.executable, "-m", "symbound", *ASK, "-o", log], stdout=file)
    assert (process.returncode, log.read_text()) == (2, "earlier")


@pytest.mark.parametrize("name", ["marks.csv", "marks.md"])
def test_marks_are_written_again_only_while_nobody_has_edited_them(tmp_path, name):
    grade, marks = ("grade", "r.json", "answers.csv", "-o", name), tmp_path / name
    run(*grade)
    (tmp_path / "answers.csv").write_text("student,answer\nStudent A,two or so\n")
    assert run(*grade).exit_code == 1 and "Unreadable" in marks.read_text("utf-8")
    marks.write_bytes(edited := marks.read_bytes().replace(b"Unreadable", b"Fine"))
    assert "edited since" in run(*grade).stderr and marks.read_bytes() == edited
    (tmp_path / f".{name}.symbound.json").unlink()
    assert run(*grade).exit_code == 2 and marks.read_bytes() == edited


@pytest.mark.parametrize(
    ("arguments", "name", "source"),
    [
        (WRITERS["marks.csv"], "marks.csv", "r.json"),
        (["plot", "r.json", "-o", "r.svg"], "r.svg", "r.json"),
        ([*ASK[:-2], "--data", "answers.csv", "--plot", "r.svg"], "r.svg", "answers.csv"),
    ],
)
def test_an_input_is_not_replaced_under_another_name(tmp_path, arguments, name, source):
    before = (tmp_path / source).read_bytes()
    os.symlink(source, name)
    assert "own inputs" in run(*arguments).stderr and (tmp_path / source).read_bytes() == before
