"""Any file gives a result or a SymboundError, and a table written in any style gives back its numbers."""

import contextlib
import csv
import io
import random
import re
from datetime import date
from fractions import Fraction

import pytest

import symbound as sb
from symbound.assignments.roster import read_roster
from symbound.checking.grading.answer_key import read_key
from symbound.checking.grading.spreadsheets import read_sheet
from tests.model.workbooks import packed, parts_of, with_cells, workbook
from tests.seeding import seeds

READERS = (
    sb.Sample.read,
    lambda path: sb.Sample.read(path, label="name"),
    lambda path: sb.Sample.read(path, inputs=[2], label=1),
    read_roster,
    read_key,
    lambda path: read_sheet(path, lambda header: "name" in header, ""),
)
CELLS = [
    "", "", " ", "0", "1", "2", "-3", "1.5", "1,5", "1,234", "1.234", "1,234.5", "1.234,5", "1\u00a0234",
    "1/3", "1/0", "1e5", "1e999", "1e-99999", "9" * 5000, "1/" + "9" * 5000, ".", "-", "²", "٣", "NA", "#N/A",
    "name", "id", "a", "Total", '"', '""', "\n", "\r", "\0", "\ufeff", "\u2028", "é", "sep=;", "```", "=1+1",
    "Unnamed: 0", "#", "# a", "X", "format_version", "problem", "question", "{}", "__import__('os')",
]  # fmt: skip
ATTRIBUTES = [
    "", "0", "-1", "1e9", "nan", "inf", "9" * 30, "9" * 5000, "s", "b", "e", "d", "str", "A0", "B2", "ZZZZ1",
    "XFD1048576", "A1:XFD1048576", "C3:A1", "A:A", "1:2", "_xD800_", "../..", "/", "hidden", "&", "&#0;",
]  # fmt: skip
TEXT = b'format_version,problem,question,name\n1,2,{},Ann\n1,3.5,"{}",Bo\n'


def read_all(path, content):
    path.write_bytes(content)
    for reader in READERS:
        with contextlib.suppress(sb.SymboundError):
            found = reader(path)
            if isinstance(found, sb.Sample):
                data = found._as_data()
                assert sb.Sample(data["points"], data.get("y")).size == found.size


def damaged(rng, content):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(content) + 1)
        size = rng.choice([0, 1, 1, 4])
        content[at : at + size] = rng.randbytes(size) if rng.random() < 0.7 else rng.choice(CELLS).encode()
    return bytes(content)


def any_text(rng):
    cells, width, delimiter = rng.sample(CELLS, 5) + CELLS[3:6], rng.randint(1, 4), rng.choice(",;\t|  ")
    rows = [
        rng.choices(cells, k=max(0, width + rng.choice([0, 0, 0, 0, 1, -1])))
        for _ in range(rng.randint(0, 6))
    ]
    return "\n".join(map(delimiter.join, rows)).encode(rng.choice(["utf-8", "utf-8", "utf-16", "utf-16-le"]))


def any_workbook(rng, parts):
    parts = dict(parts)
    for name in rng.choices(
        list(parts), [9 if "sheet1" in name else 1 for name in parts], k=rng.randint(1, 3)
    ):
        spans = [
            m.span() for m in re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+|<[^<>]*/>|<c .*?</c>', parts[name])
        ]
        start, end = rng.choice(spans or [(0, 0)])
        new = rng.choice(
            [rng.choice(ATTRIBUTES).encode(), parts[name][slice(*rng.choice(spans or [(0, 0)]))]]
        )
        parts[name] = parts[name][:start] + new + parts[name][end:]
    return packed({name: part for name, part in parts.items() if rng.random() > 0.01})


@pytest.fixture(scope="module")
def books():
    def change(sheet):
        sheet.merge_cells("A2:A3")
        sheet.row_dimensions[5].hidden = sheet.column_dimensions["E"].hidden = True

    rows = [["name", "a", "b"], ["Ann", 1.5, date(2026, 1, 2)], [None, 2, "=1"], ["Bo", 3, True]]
    shared = '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="n" s="0"><f>1</f><v>1.5</v></c></row>'
    contents = [workbook(change, Data=rows), with_cells(shared, texts="<si><t>name</t></si>")]
    return [
        {
            name: part
            for name, part in parts_of(each).items()
            if "theme" not in name and "docProps" not in name
        }
        for each in contents
    ]


@pytest.mark.slow
def test_any_text(tmp_path):
    for rng in map(random.Random, seeds(400)):
        read_all(tmp_path / "any.csv", any_text(rng) if rng.random() < 0.7 else damaged(rng, TEXT))


@pytest.mark.slow
def test_any_workbook(tmp_path, books):
    for rng in map(random.Random, seeds(120)):
        parts = rng.choice(books)
        read_all(
            tmp_path / "any.xlsx",
            any_workbook(rng, parts) if rng.random() < 0.7 else damaged(rng, packed(parts)),
        )


def spelled(rng, number, mark):
    forms = [f"{float(number)}", f"{float(number):.6f}", f"{float(number):.8e}", str(number)]
    return rng.choice(forms).replace(".", mark).replace("-", rng.choice("-−"))


@pytest.mark.slow
def test_a_table_in_any_style_gives_back_its_numbers(tmp_path):
    for seed in seeds(300):
        rng = random.Random(seed)
        width, delimiter = rng.randint(2, 4), rng.choice(",;\t")
        points = [
            [Fraction(rng.randint(-99_999, 99_999), 100) for _ in range(width)]
            for _ in range(rng.randint(3, 6))
        ]
        mark = rng.choice(".,")
        rows = [[spelled(rng, number, mark) for number in point] for point in points]
        if rng.random() < 0.8:
            rows = [[f"Größe {k} " for k in range(width)], *rows]
            if rng.random() < 0.3:
                rows = [[str(k - 1) if k else "", *row] for k, row in enumerate(rows)]
            if rng.random() < 0.3:
                rows.insert(0, ["A title"] + [""] * rng.choice([0, len(rows[0]) - 1]))
        rows.insert(rng.randint(0, len(rows)), [""] * rng.choice([0, width]))
        text = io.StringIO()
        text.write(rng.choice(["", "", f"sep={delimiter}\n"]))
        style = {
            "lineterminator": rng.choice(["\n", "\r\n", "\r"]),
            "quoting": rng.choice([0, csv.QUOTE_ALL]),
        }
        csv.writer(text, delimiter=delimiter, **style).writerows([*row, *[""] * (seed % 2)] for row in rows)
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
        content = text.getvalue().replace("−", "-") if encoding == "cp1252" else text.getvalue()
        (path := tmp_path / "styled.csv").write_bytes(content.encode(encoding))
        found = sb.Sample.read(path)._as_data()["points"]
        assert [[Fraction(str(cell)) for cell in row] for row in found] == points, content
