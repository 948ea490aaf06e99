import csv

import pytest

import symbound as sb


@pytest.fixture
def build(tmp_path):
    """Writes a problem file, builds it into tmp_path/out, and returns each file's content by name."""

    def run(text, **options):
        (tmp_path / "a.toml").write_text(text, encoding="utf-8")
        built = sb.sheet(
            tmp_path / "a.toml", tmp_path / "out", **{"formats": ["latex", "markdown"]} | options
        )
        run.notes = " ".join(built.notes)
        contents = {path.name: path.read_bytes() for path in built.files}
        return {
            name: c.decode("utf-8-sig") if name[-3:] in ("tex", ".md", "csv") else c
            for name, c in contents.items()
        }

    return run


@pytest.fixture
def key_rows():
    return lambda files: list(csv.DictReader(files["a-key.csv"].splitlines()))
