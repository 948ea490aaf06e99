"""Data, rosters, answers and keys in .xlsx files."""

import csv
import io
import re
from datetime import date, datetime

import pandas as pd
import pytest
from openpyxl.xml.constants import SHEET_MAIN_NS

import symbound as sb
from symbound import limits
from symbound.assignments.roster import Student, read_roster
from symbound.checking.grading.answer_key import KeyRow, key_text, read_key
from symbound.errors import InputError, TooLargeError
from symbound.model.files.cells import Uncomputed
from symbound.model.files.tablefile import read_table
from tests.model.workbooks import SHEET, edited, packed, parts_of, with_cells, workbook

ROWS = [["a", "b", "kind"], [1.5, 2, "x"], [-3, 0.3, "y"]]
CLEAN = workbook(Data=ROWS)
NOTES = [["About"], ["Measured by Ann"]]
ONE = '<row r="1"><c r="A1"><v>1</v></c></row>'
STYLES = "xl/styles.xml"
STRICT = "http://purl.oclc.org/ooxml/spreadsheetml/main"
FILTER = (
    '<autoFilter ref="A1:C3"><filterColumn colId="2"><customFilters>'
    '<customFilter operator="notEqual" val=" "/></customFilters></filterColumn></autoFilter>'
)


@pytest.fixture
def save(tmp_path):
    def saved(content, sheet=""):
        (tmp_path / "book.xlsx").write_bytes(content)
        return tmp_path / f"book.xlsx{sheet}"

    return saved


def changed(rows=ROWS, **cells):
    def change(sheet):
        for name, value in cells.items():
            sheet[name] = value

    return workbook(change, Data=rows)


def hidden(kind, key):
    return workbook(lambda sheet: setattr(getattr(sheet, kind)[key], "hidden", True), Data=ROWS)


def merged(cells, rows=ROWS):
    return workbook(lambda sheet: sheet.merge_cells(cells), Data=rows)


def by_pandas():
    pd.DataFrame(ROWS[1:], columns=ROWS[0], index=[7, 3]).to_excel(content := io.BytesIO())
    return content.getvalue()


def renamed(content, old, new):
    parts = parts_of(content).items()
    return packed({name.replace(old, new): part.replace(old.encode(), new.encode()) for name, part in parts})


def cached(formula, value):
    parts = parts_of(changed(B3="=" + formula))
    start, _, rest = parts[SHEET].partition(b"</f>")
    return packed(parts | {SHEET: start + f"</f><v>{value}</v>".encode() + rest[rest.index(b"</c>") :]})


SAME = {
    "clean": lambda: CLEAN,
    "pandas": by_pandas,
    "numbers as text": lambda: changed(A2=" 1,5", B2="2", B3="3e-1"),
    "off the corner": lambda: workbook(Data=[[], *([None, *row] for row in ROWS)]),
    "merged title": lambda: merged("A1:C1", [["Survey"], [], *ROWS]),
    "a sheet of notes": lambda: workbook(Notes=NOTES, Data=ROWS, Empty=[]),
    "other columns": lambda: workbook(Other=[["p"], [1]], Data=ROWS),
    "hidden sheet": lambda: workbook(lambda s: setattr(s, "sheet_state", "hidden"), Old=ROWS[:2], Data=ROWS),
    "formula": lambda: cached("0.1+0.2", 0.1 + 0.2),
    "17 digits": lambda: edited(CLEAN, "<v>0.3</v>", "<v>0.29999999999999999</v>"),
    "percent": lambda: workbook(lambda s: setattr(s["B3"], "number_format", '0% "days"'), Data=ROWS),
    "claims every cell": lambda: edited(CLEAN, '"A1:C3"', '"A1:XFD1048576"'),
    "an unusual font": lambda: edited(CLEAN, '<family val="2"', '<family val="34"', STYLES),
    "Strict Open XML": lambda: packed(
        {
            name: part.replace(SHEET_MAIN_NS.encode(), STRICT.encode())
            for name, part in parts_of(CLEAN).items()
        }
    ),
    "a large picture": lambda: packed(parts_of(CLEAN) | {"xl/media/image1.bmp": bytes(5_000_000)}),
    "a far cell with only a style": lambda: edited(
        CLEAN, "</sheetData>", '<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'
    ),
    "a filter": lambda: edited(CLEAN, "</sheetData>", "</sheetData>" + FILTER),
    "claims too few": lambda: edited(CLEAN, '"A1:C3"', '"A1:A1"'),
    "merges all below": lambda: edited(
        CLEAN, "</sheetData>", '</sheetData><mergeCells><mergeCell ref="A4:XFD1048576"/></mergeCells>'
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_workbooks_as_people_save_them(save, form):
    data = sb.Sample.read(save(SAME[form]()), label="Kind")._as_data()
    assert (data["points"], data["y"]) == ([[1.5, 2], [-3, 0.3]], ["x", "y"])
    assert data["source"]["inputs"] == ["a", "b"]


REFUSED = {
    "row 3, column 'b': the value of its formula was not saved": lambda: changed(B3="=1+1"),
    "row 3, column 'kind': the value of its formula": lambda: changed(C3="=C2"),
    "row 2, column 'a': the cell is a date": lambda: changed(A2=date(2026, 1, 2)),
    "row 3, column 'b': the cell holds the error '#DIV/0!'": lambda: changed(B3="#DIV/0!"),
    "row 3, column 'a': the cell is empty": lambda: changed(A3=None),
    "row 2, column 'b': the cell is merged": lambda: merged("A2:B2"),
    "row 3 is hidden": lambda: hidden("row_dimensions", 3),
    "column 'b' is hidden": lambda: hidden("column_dimensions", "B"),
    "sheets 'Train', 'Test' is meant.*book.xlsx#Train": lambda: workbook(Train=ROWS, Test=ROWS),
    "no visible sheet": lambda: workbook(Data=[]),
    r"\.ods file": lambda: packed({"mimetype": b"application/vnd.oasis.opendocument.spreadsheet"}),
    "zip archive": lambda: packed({"data.csv": b"1"}),
    "damaged": lambda: CLEAN[:-40],
    "it is damaged": lambda: with_cells(ONE.replace('"1"', f'"{10**30}"')),
    "times its size": lambda: with_cells(ONE + " " * 5_000_000),
    "span more than": lambda: with_cells(
        '<row><c r="XFD1"><v>1</v></c></row>' + "<row><c><v>1</v></c></row>" * 400
    ),
    "no spreadsheet writes": lambda: edited(
        with_cells(ONE), "<worksheet", '<!DOCTYPE w [<!ENTITY a "1">]><worksheet'
    ),
    "XML that no": lambda: with_cells("<row>" * 100),
    "a cell is longer": lambda: with_cells(f'<row r="{"1" * 1_200_000}"/>'),
    "its sheets span": lambda: with_cells(ONE + '<row r="6000"><c r="XFD6000"><v>1</v></c></row>'),
    "or 250,000,000 characters": lambda: with_cells(
        '<row><c t="s"><v>0</v></c></row>' * 8_000, texts=f"<si><t>{'a' * 500_000}</t></si>"
    ),
    "workbook it is damaged": lambda: with_cells(ONE + ONE),
    "a workbook it is damaged": lambda: with_cells(ONE.replace("A1", "A900000")),
    "holds XML that": lambda: packed(
        parts_of(CLEAN) | {STYLES: parts_of(CLEAN)[STYLES].decode().encode("utf-16")}
    ),
    "as a workbook it is damaged": lambda: with_cells('<row><c t="s"><v>-1</v></c></row>', texts="<si/>"),
    "row 2, column 'b': the cell is a date": lambda: renamed(
        changed(B2=date(2026, 1, 2)), "styles.xml", "s.xml"
    ),
    "it holds XML": lambda: with_cells("<row><c><row/><v>1</v></c></row>"),
    "an Office file, but no": lambda: packed({"_rels/.rels": b"", "word/document.xml": b""}),
    "row 3, column 'b': the cell is a date": lambda: edited(
        workbook(lambda s: setattr(s["B3"], "number_format", "0%"), Data=ROWS),
        'numFmtId="9"',
        'numFmtId="31"',
        STYLES,
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_read_is_named(save, message):
    with pytest.raises(sb.SymboundError, match=f"book.xlsx: .*{message}"):
        sb.Sample.read(save(REFUSED[message]()), label="kind")


def test_xml_entities_neither_open_files_nor_expand_without_end(save, tmp_path):
    (other := tmp_path / "other.txt").write_text("7")
    nested = "".join(f'<!ENTITY e{k} "{f"&e{k + 1};" * 10}">' for k in range(9)) + '<!ENTITY e9 "1111">'
    for entities in (f'<!ENTITY e0 SYSTEM "{other.as_uri()}">', nested):
        content = with_cells(ONE.replace(">1<", ">&e0;<"))
        with pytest.raises(InputError, match="no spreadsheet writes"):
            sb.Sample.read(save(edited(content, "<worksheet", f"<!DOCTYPE w [{entities}]><worksheet")))


def test_a_sheet_is_named_after_the_file(save):
    content = workbook(Train=ROWS, Test=ROWS[:2])
    data = sb.Sample.read(save(content, "#test"), label="kind")._as_data()
    assert (data["points"], data["source"]["file"]) == ([[1.5, 2]], "book.xlsx#Test")
    with pytest.raises(InputError, match="The sheets are 'Train', 'Test'"):
        sb.Sample.read(save(content, "#Tset"))


def test_a_label_that_is_merged_downwards_belongs_to_each_row(save):
    assert sb.Sample.read(save(merged("C2:C3")), label="kind")._labels == ("x", "x")


def test_doubtful_cells_matter_only_where_they_are_read(save):
    assert sb.Sample.read(save(changed(B2="=1", C2=date(2026, 1, 2))), inputs="a").size == 2
    assert sb.Sample.read(save(hidden("column_dimensions", "B")), inputs=["a", "b"]).dimension == 2


def test_shared_texts_are_joined_from_their_runs(save, monkeypatch):
    texts = "<si><r><t>Zo</t></r><r><t>e\u0308_x0020_A</t></r><rPh><t>zoh</t></rPh></si>"
    content = with_cells('<row><c><v>1</v></c><c t="s"><v>0</v></c></row>' * 2, texts=texts)
    assert sb.Sample.read(save(content), label=2)._labels == ("Zoë A", "Zoë A")
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", 3)
    with pytest.raises(TooLargeError, match="more than 3 cells"):
        sb.Sample.read(save(content), label=2)


def test_a_whole_number_keeps_digits_that_a_float_would_lose(save):
    content = with_cells("<row><c><v>12345678901234567891</v></c></row>")
    assert list(read_table(save(content), bool)) == [(1, ["12345678901234567891"])]


def test_a_formula_without_a_value_is_seen_beyond_the_last_value(save):
    content = with_cells(ONE + '<row r="3"><c r="B3"><f>A1</f></c></row>')
    assert list(read_table(save(content), bool)) == [(1, ["1", ""]), (3, ["", "=…"])]


def test_a_roster(save):
    rows = [["Section 2"], ["ID", "Name", "Born"], [123, "Ann", date(2005, 1, 2)], ["20240001.0", "Bo"]]
    content = workbook(lambda sheet: setattr(sheet["A3"], "number_format", "00000"), Class=rows, Notes=NOTES)
    assert read_roster(save(content)) == [Student("Ann", "00123"), Student("Bo", "20240001")]
    with pytest.raises(InputError, match="row 3, column 'name': the cell holds the error"):
        read_roster(save(changed(rows, B3="#REF!")))


def test_answers_and_their_key(save):
    result = sb.empirical_rademacher(sb.HypothesisClass("w*x", "w in [-1, 1]"), [1, 1])
    rows = [["Zeitstempel", "student", "answer"], [datetime(2026, 1, 2, 3), "Ann", 0.5], [None, "Bo", "1/3"]]
    assert [row.correct for row in sb.grade(result, save(changed(rows))).rows] == [True, False]
    with pytest.raises(InputError, match="row 3, column 'answer': the cell is a date"):
        sb.grade(result, save(changed(rows, C3=date(2026, 1, 2))))
    key = [KeyRow.of("1", result, marks=2, student="Ann")]
    cells = [[int(c) if c.isdigit() else c for c in row] for row in csv.reader(io.StringIO(key_text(key)))]
    assert read_key(save(workbook(Key=cells))) == key


def with_formula(cell, calculation, below="", link=""):
    """The columns a and b. `cell` is the content of B2, and `below` that of B3."""
    texts = "".join(f'<c t="str"><v>{title}</v></c>' for title in "ab")
    rows = [texts, f"<c><v>1</v></c><c>{cell}</c>", f"<c><v>2</v></c><c>{below or '<v>5</v>'}</c>"]
    content = with_cells("".join(f"<row>{row}</row>" for row in rows))
    content = edited(content, 'fullCalcOnLoad="1"', calculation, "xl/workbook.xml")
    return edited(content, "</Relationships>", link + "</Relationships>", "xl/_rels/workbook.xml.rels")


ZERO = "<f>A2*0</f><v>0</v>"
CHAIN = '<Relationship Id="c" Type="/calcChain" Target="calcChain.xml"/>'


@pytest.mark.parametrize("calculation", ['fullCalcOnLoad="1"', 'calcMode="manual" calcOnSave="0"'])
def test_the_placeholder_of_a_formula_is_not_zero(save, calculation):
    path = save(with_formula(ZERO, calculation))
    for options in ({}, {"label": "b"}):
        with pytest.raises(InputError, match=r"row 2, column 'b': the value of its formula .* recalculate"):
            sb.Sample.read(path, **options)
    assert sb.Sample.read(path, inputs="a").size == 2


@pytest.mark.parametrize(("calculation", "link"), [('iterate="false"', ""), ('fullCalcOnLoad="1"', CHAIN)])
def test_a_formula_that_was_computed_may_be_zero(save, calculation, link):
    path = save(with_formula(ZERO, calculation, link=link))
    assert sb.Sample.read(path, inputs="b")._as_data()["points"] == [0, 5]


def test_an_array_formula_leaves_placeholders_in_all_its_cells(save):
    content = with_formula('<f t="array" ref="B2:B3">A2:A3</f><v>0</v>', 'fullCalcOnLoad="1"', "<v>0</v>")
    assert [type(cells[1]) for _, cells in read_table(save(content), bool)] == [str, Uncomputed, Uncomputed]


def test_a_placeholder_is_no_name_no_answer_and_no_key(save):
    def with_placeholder(rows):
        parts = parts_of(workbook(Data=rows))
        sheet = re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>0</v>", parts[SHEET])
        assert b"</f><v>0</v>" in sheet
        return save(packed(parts | {SHEET: sheet}))

    result = sb.empirical_rademacher(sb.HypothesisClass("w*x", "w in [-1, 1]"), [1, 1])
    header, row = csv.reader(io.StringIO(key_text([KeyRow.of("1", result, marks=2)])))
    row[header.index("marks")] = "=1+1"
    for reader, rows in [
        (read_roster, [["id", "name"], ["=1+1", "Ann"]]),
        (lambda path: sb.grade(result, path), [["student", "answer"], ["Ann", "=1/2"]]),
        (read_key, [header, row]),
    ]:
        with pytest.raises(InputError, match=r"row 2, .*the value of its formula"):
            reader(with_placeholder(rows))
