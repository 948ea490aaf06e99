"""A file's bytes are decoded to the text that was saved, or refused."""

import random

import pytest

import symbound as sb
from symbound.derivation.decoding import UNICODE, decoded
from symbound.derivation.files import read_text
from tests.seeding import seeds

WESTERN = ["Zoë", "Größe", "Åsa", "µg", "°C", "€", "½", "x²", "O’Neil", "É", "±1", "“a”", "1\u00a0234"]
OTHERS = ["σ_1", "w₁", "√m", "李雷", "Иван", "Łukasz", "−3", "∈", "Nguyễn"]
ALL = (*UNICODE, "cp1252")


@pytest.mark.parametrize("encoding", ALL)
def test_a_short_table_is_never_misread(encoding):
    """Detectors that go by how plausible the letters are take some of these in UTF-8 for Windows-1252."""
    for rng in map(random.Random, seeds(100)):
        words = WESTERN if encoding == "cp1252" else WESTERN + OTHERS
        rows = [
            f"{rng.randrange(99)},{rng.choice(words)},{rng.randrange(99)}\n" for _ in range(rng.randint(1, 4))
        ]
        assert decoded("".join(rows).encode(encoding), ALL) == "".join(rows)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(encoding):
    text = "1,cat\n" * 100_000 + "2,Zoë\n"
    assert decoded(text.encode(encoding), ALL) == text


def test_a_problem_file_or_result_in_a_code_page_is_refused(tmp_path):
    (path := tmp_path / "a.toml").write_text('title = "Łódź"\n', "cp1250")
    with pytest.raises(sb.SymboundError, match="not UTF-8"):
        read_text(path, 100)
