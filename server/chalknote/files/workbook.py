"""Reading XLSX."""

import io
import posixpath
import re

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from chalknote.files.archive import Archive
from chalknote.files.cells import column_index
from chalknote.files.documents import Sheet, damaged
from chalknote.files.limits import check_shape
from chalknote.files.safe_xml import parse

WORKBOOK = "xl/workbook.xml"
_LINKS = "xl/_rels/workbook.xml.rels"
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?(?<=\s)r=["']([A-Za-z]{1,7})(\d{1,12})["'][^<>]*(?<!/)>""")


def sheet_parts(archive: Archive) -> dict[str, str]:
    """Where in the zip each sheet is."""
    targets = {link.get("Id"): link.get("Target", "") for link in parse(archive.read(_LINKS), _LINKS)}
    return {
        sheet.get("name", ""): posixpath.normpath(posixpath.join("/xl", targets.get(link, "")))[1:]
        for sheet in parse(archive.read(WORKBOOK), WORKBOOK).iter("{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }


def _extent(xml: bytes) -> tuple[int, int]:
    """calamine sets memory aside for a sheet's whole rectangle, which one stray cell can make vast."""
    rows, letters = 0, set()
    for cell in _FILLED_CELL.finditer(xml):
        rows = max(rows, int(cell[2]))
        letters.add(cell[1])
        if rows & 0xFFF == 0:
            check_shape(rows)
    return rows, max((column_index(column.decode()) + 1 for column in letters), default=0)


def read_workbook(data: bytes, archive: Archive) -> list[Sheet]:
    """The visible sheets, with every row and column in its place."""
    parts = sheet_parts(archive)
    for name in archive.names:
        if name not in parts.values():
            archive.read(name)  # calamine would unzip past the size that a part declares.
    sheets: list[Sheet] = []
    place, height = WORKBOOK, 0
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for entry in workbook.sheets_metadata:
            if entry.visible == SheetVisibleEnum.Visible and entry.name in parts:
                place = f"the sheet “{entry.name}”"
                rows, columns = _extent(archive.read(parts[entry.name]))
                height += rows
                check_shape(height, columns)
                sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=False)
                # A formula with no value yet reads as nothing, but its column is taken.
                cells = sheet.to_python(skip_empty_area=False)
                sheets.append(Sheet([[*row, *[""] * (columns - len(row))] for row in cells], entry.name))
    except CalamineError:
        raise damaged(place, "it cannot be read. Open it in a spreadsheet and save it again") from None
    return sheets
