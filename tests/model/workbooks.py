"""Workbooks for the tests: written by openpyxl, and then edited where it cannot write what Excel does."""

import io
import zipfile

import openpyxl

SHEET = "xl/worksheets/sheet1.xml"


def workbook(change=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book.worksheets[0])
    book.save(content := io.BytesIO())
    return content.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def edited(content, old, new, part=SHEET):
    parts = parts_of(content)
    assert old.encode() in parts[part], parts[part]
    return packed(parts | {part: parts[part].replace(old.encode(), new.encode())})


def with_cells(rows, after="", texts=""):
    """From the XML of the rows, of what follows them, and of the shared texts."""
    parts = parts_of(workbook(Data=[]))
    parts[SHEET] = f"<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>".encode()
    parts["xl/sharedStrings.xml"] = f"<sst>{texts}</sst>".encode()
    links = "xl/_rels/workbook.xml.rels"
    if b"sharedStrings" not in parts[links]:
        link = b'<Relationship Id="s" Type="/sharedStrings" Target="sharedStrings.xml"/>'
        parts[links] = parts[links].replace(b"</Relationships>", link + b"</Relationships>")
    return packed(parts)
