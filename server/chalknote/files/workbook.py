"""Reading XLSX."""

import io
import posixpath
import re
from collections import deque
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from chalknote.files.archive import Archive
from chalknote.files.cells import column_index, shared
from chalknote.files.documents import Cell, Sheet, damaged
from chalknote.files.limits import check_shape
from chalknote.files.safe_xml import children, parse

WORKBOOK = "xl/workbook.xml"
_LINKS = "xl/_rels/workbook.xml.rels"
_LONGEST_TAG = 1_000
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?(?<=\s)r=["']([A-Za-z]{1,7})(\d{1,12})["'][^<>]*(?<!/)>""")
_VALUELESS = re.compile(rb' t="e"|</f>(?:<v ?/>|<v></v>|</c>)')
_PLACE = re.compile(r"([A-Z]{1,3})([1-9][0-9]{0,6})")


def sheet_parts(archive: Archive) -> dict[str, str]:
    """Where in the zip each sheet is."""
    targets = {link.get("Id"): link.get("Target", "") for link in parse(archive.read(_LINKS), _LINKS)}
    return {
        sheet.get("name", ""): posixpath.normpath(posixpath.join("/xl", targets.get(link, "")))[1:]
        for sheet in parse(archive.read(WORKBOOK), WORKBOOK).iter("{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }


def _extent(chunks: Iterator[bytes]) -> tuple[int, int, bool, bool]:
    """The counts of rows and columns, whether a cell may have no value, and whether any may be merged.

    calamine sets memory aside for a sheet's whole rectangle, which one stray cell can make vast.
    """
    letters: set[bytes] = set()
    rows, unfinished, valueless, merged = 0, b"", False, False
    for chunk in chunks:
        xml = unfinished + chunk
        unfinished = xml[-_LONGEST_TAG:]
        valueless = valueless or bool(_VALUELESS.search(xml))
        merged = merged or b"mergeCell" in xml
        if cells := _FILLED_CELL.findall(xml):
            names, numbers = zip(*cells, strict=True)
            letters.update(names)
            rows = max(rows, *map(int, numbers))
            check_shape(rows)
    columns = max((column_index(column.decode()) + 1 for column in letters), default=0)
    return rows, columns, valueless, merged


def _valueless_cells(archive: Archive, part: str) -> Iterator[tuple[int, int, str]]:
    """calamine reads these as empty. Excel takes a pupil's "- read more" for a formula, and shows #NAME?."""
    for row in children(archive.chunks(part), "sheetData", part):
        for cell in row.iterfind("{*}c"):
            formula, value, kind = cell.findtext("{*}f"), cell.findtext("{*}v"), cell.get("t")
            if formula and (value == "#NAME?" or not (value or kind == "str")):
                text = formula if formula.startswith(("-", "+")) else "=" + formula
            else:
                text = value if value and kind == "e" else ""
            if text and (place := _PLACE.fullmatch(cell.get("r", ""))):
                yield int(place[2]) - 1, column_index(place[1]), text


def _rows(sheet: CalamineSheet, width: int) -> Iterator[list[Cell]]:
    """calamine leaves out empty columns on the left, and formulas that have no value yet."""
    if sheet.start is None:
        return
    margin: list[Cell] = [""] * sheet.start[1]
    for row in sheet.iter_rows():
        yield [*margin, *map(shared, row), *[""] * (width - len(margin) - len(row))]


def read_workbook(data: bytes, archive: Archive) -> list[Sheet]:
    """The visible sheets, with every row and column in its place."""
    parts = sheet_parts(archive)
    for name in archive.names:
        if name not in parts.values():
            deque(archive.chunks(name), 0)  # calamine would unzip past the size that a part declares.
    sheets: list[Sheet] = []
    place, height = WORKBOOK, 0
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for entry in workbook.sheets_metadata:
            if entry.visible == SheetVisibleEnum.Visible and entry.name in parts:
                place = f"the sheet “{entry.name}”"
                rows, columns, valueless, merged = _extent(archive.chunks(parts[entry.name]))
                height += rows
                check_shape(height, columns)
                sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=merged)
                cells = list(_rows(sheet, columns))
                for row, column, text in _valueless_cells(archive, parts[entry.name]) if valueless else ():
                    if row < rows and column < columns:
                        cells += ([""] * columns for _ in range(row + 1 - len(cells)))
                        cells[row][column] = text
                merges = {first: last[0] for first, last in sheet.merged_cell_ranges} if merged else {}
                sheets.append(Sheet(cells, entry.name, merges=merges))
    except CalamineError:
        raise damaged(place, "it cannot be read. Open it in a spreadsheet and save it again") from None
    return sheets
