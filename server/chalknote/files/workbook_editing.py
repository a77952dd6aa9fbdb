"""Writing XLSX by putting cells into a workbook's own XML.

Loading and saving with a spreadsheet library would lose pictures, charts and formulas' values, and pass
pupils' words through temporary files.
"""

import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import IO

import xlsxwriter
from lxml import etree

from chalknote.errors import InputError
from chalknote.files.archive import Archive
from chalknote.files.cells import cell_text, column_index, column_letters
from chalknote.files.documents import Cell
from chalknote.files.safe_xml import Element, rewrite
from chalknote.files.workbook import sheet_parts

#: A row's index and the cells to put in it, by column. Rows come in order.
Edits = Iterable[tuple[int, Mapping[int, Cell]]]

_MOST_CHARACTERS = 32_767
_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,9}|-?(?:0|[1-9][0-9]{0,6})\.[0-9]{0,6}[1-9]")
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"


def blank_workbook(widths: Mapping[str, list[int]]) -> bytes:
    """Empty sheets of these names, with columns of these widths."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        for name, columns in widths.items():
            sheet = workbook.add_worksheet(name)
            for column, width in enumerate(columns):
                sheet.set_column(column, column, width)
    return data.getvalue()


def _add_cell(row: Element, namespace: str, place: str, value: Cell) -> Element:
    text = cell_text(value.isoformat(" ") if isinstance(value, datetime.datetime) else value)
    if len(text) > _MOST_CHARACTERS:
        raise InputError("too_long", f"Cell {place} is too long for an XLSX file. Save as .csv instead.")
    cell = etree.SubElement(row, namespace + "c", r=place)
    if _PLAIN_NUMBER.fullmatch(text):
        etree.SubElement(cell, namespace + "v").text = text
    elif text:
        # An inline string is never a formula, whatever it starts with.
        cell.set("t", "inlineStr")
        words = etree.SubElement(etree.SubElement(cell, namespace + "is"), namespace + "t")
        words.text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if text != text.strip():
            words.set(_KEEP_SPACES, "preserve")
    return cell


def _put_cells(row: Element, namespace: str, number: int, values: Mapping[int, Cell]) -> Element:
    cells: dict[int, Element] = {}
    column = -1
    for cell in row.iterfind(namespace + "c"):
        letters = cell.get("r", "").rstrip("0123456789")
        column = column_index(letters) if letters else column + 1
        cells[column] = cell
    reordered = bool(cells) and min(values, default=column + 1) <= column
    for column in sorted(values):
        old = cells.get(column)
        cells[column] = _add_cell(row, namespace, f"{column_letters(column)}{number}", values[column])
        if old is not None and (style := old.get("s")):
            cells[column].set("s", style)
    if reordered:
        row[:] = [cells[column] for column in sorted(cells)]
    row.attrib.pop("spans", "")
    return row


def _merged(edits: Edits, namespace: str, rows: Iterator[Element]) -> Iterator[Element]:
    def numbered() -> Iterator[tuple[int, Element]]:
        number = 0
        for row in rows:
            if row.tag == namespace + "row":
                number = int(row.get("r", number + 1))
                yield number, row

    existing = numbered()
    waiting = next(existing, None)
    for index, values in edits:
        while waiting and waiting[0] <= index:
            yield waiting[1]
            waiting = next(existing, None)
        if waiting and waiting[0] == index + 1:
            yield _put_cells(waiting[1], namespace, index + 1, values)
            waiting = next(existing, None)
        else:
            row = etree.Element(namespace + "row", r=str(index + 1), nsmap={None: namespace[1:-1]})
            yield _put_cells(row, namespace, index + 1, values)
    if waiting:
        yield waiting[1]
    yield from (row for _, row in existing)


def _edit_sheet(
    edits: Edits, shape: tuple[int, int], data: Element, rows: Iterator[Element]
) -> Iterator[Element]:
    # Some readers stop at the size that a sheet declares.
    for dimension in data.itersiblings("{*}dimension", preceding=True):
        dimension.set("ref", f"A1:{column_letters(max(shape[1], 1) - 1)}{max(shape[0], 1)}")
    return _merged(edits, str(data.tag).removesuffix("sheetData"), rows)


def edit_workbook(data: bytes, sheets: Mapping[str, tuple[tuple[int, int], Edits]], out: IO[bytes]) -> None:
    """Copy a workbook with edits to the sheets named, each given with its new count of rows and columns.

    The sheets' edits are drawn in the order given.
    """
    archive = Archive(data)
    parts = sheet_parts(archive)
    edited = {parts[name]: sheet for name, sheet in sheets.items()}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as copy:
        for name in archive.names:
            if name not in edited:
                copy.writestr(name, archive.read(name))
        for name, (shape, edits) in edited.items():
            with copy.open(name, "w") as part:
                rewrite(
                    archive.chunks(name),
                    part,
                    "sheetData",
                    partial(_edit_sheet, edits, shape),
                    name,
                )
