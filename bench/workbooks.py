"""Writes a CSV file as a workbook, spelled as Excel or LibreOffice would.

Usage: workbooks.py CSV FORMAT TARGET
"""

import csv
import struct
import sys
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from xml.sax.saxutils import escape

Value = str | int | float | bool | date | None
Rows = Iterable[list[Value]]


def typed(text: str) -> Value:
    if not text:
        return None
    if text in ("true", "false"):
        return text == "true"
    if not text.removeprefix("-")[0].isdigit():
        return text
    try:
        if "-" in text[1:]:
            return date.fromisoformat(text)
        return float(text) if "." in text else int(text)
    except ValueError:
        return text


def write_zip(path: str, parts: dict[str, Iterable[bytes]]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as part:
                for piece in pieces:
                    part.write(piece)


def record(kind: int, layout: str = "", *values: float, text: bytes = b"") -> bytes:
    data = struct.pack("<" + layout, *values) + text
    return (
        bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data
    )


def wide(text: str) -> bytes:
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def write_xlsb(rows: Rows, path: str) -> None:
    strings: dict[str, int] = {}

    def cell(column: int, value: Value) -> bytes:
        if value is None:
            return b""
        if isinstance(value, str):
            return record(7, "3I", column, 0, strings.setdefault(value, len(strings)))
        if isinstance(value, bool):
            return record(4, "IIB", column, 0, value)
        if isinstance(value, date):
            return record(2, "3I", column, 1, (value - date(1899, 12, 30)).days << 2 | 2)
        if isinstance(value, int) and 0 <= value < 1 << 29:
            return record(2, "3I", column, 0, value << 2 | 2)
        return record(5, "IId", column, 0, value)

    rows = list(rows)
    last = len(rows[0]) - 1
    table = [b"".join(cell(*each) for each in enumerate(row)) for row in rows]
    sheet = [record(129), record(148, "4I", 0, len(table) - 1, 0, last), record(145)]
    sheet += [record(0, "IIH3x3I", n, 0, 300, 1, 0, last) + row for n, row in enumerate(table)]
    book = [record(131), record(143), record(156, "II", 0, 1, text=wide("r") + wide("Orders"))]
    formats = [record(47, "HH12x", 0, number) for number in (0, 14)]
    shared = [record(19, "B", 0, text=wide(text)) for text in strings]
    link = (
        b'<Relationships><Relationship Id="r" Target="worksheets/sheet1.bin" Type="http://schemas.'
        b'openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>'
    )
    parts: dict[str, Iterable[bytes]] = {
        "xl/workbook.bin": [*book, record(144), record(157, "26x"), record(132)],
        "xl/_rels/workbook.bin.rels": [link],
        "xl/styles.bin": [record(617, "I", 2), *formats, record(618)],
        "xl/sharedStrings.bin": [record(159, "II", len(shared), len(shared)), *shared, record(160)],
        "xl/worksheets/sheet1.bin": [*sheet, record(146), record(130)],
    }
    write_zip(path, parts)


def ods_cell(value: Value) -> str:
    if value is None:
        return "<table:table-cell/>"
    if isinstance(value, str):
        kind, stored = "string", ""
    elif isinstance(value, bool):
        kind, stored = "boolean", f' office:boolean-value="{str(value).lower()}"'
    elif isinstance(value, date):
        kind, stored = "date", f' office:date-value="{value}"'
    else:
        kind, stored = "float", f' office:value="{value}"'
    return (
        f'<table:table-cell office:value-type="{kind}"{stored} calcext:value-type="{kind}">'
        f"<text:p>{escape(str(value))}</text:p></table:table-cell>"
    )


def write_ods(rows: Rows, path: str) -> None:
    def content() -> Iterator[bytes]:
        yield b"<office:document-content><office:body><office:spreadsheet>"
        yield b'<table:table table:name="Orders">'
        for row in rows:
            cells = "".join(map(ods_cell, row))
            yield f'<table:table-row table:style-name="ro1">{cells}</table:table-row>'.encode()
        yield b"</table:table></office:spreadsheet></office:body></office:document-content>"

    parts: dict[str, Iterable[bytes]] = {
        "mimetype": [b"application/vnd.oasis.opendocument.spreadsheet"],
        "META-INF/manifest.xml": [b"<manifest:manifest/>"],
        "content.xml": content(),
    }
    write_zip(path, parts)


def write_xls(rows: Rows, path: str) -> None:
    import xlwt  # type: ignore[import-not-found]

    book = xlwt.Workbook()
    sheet = book.add_sheet("Orders")
    plain, day = xlwt.XFStyle(), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(number, column, value, day if isinstance(value, date) else plain)
    book.save(path)


if __name__ == "__main__":
    source, kind, target = sys.argv[1:]
    with open(source, newline="") as lines:
        write = {"xls": write_xls, "xlsb": write_xlsb, "ods": write_ods}[kind]
        write((list(map(typed, row)) for row in csv.reader(lines)), target)
