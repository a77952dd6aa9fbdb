"""The teacher's own table with columns added, or a new table for a bank that was none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from chalknote.files.cells import cell_text
from chalknote.files.delimited import write_delimited
from chalknote.files.documents import Cell, Document, Sheet
from chalknote.files.workbook_editing import Edits, blank_workbook, edit_workbook

#: The new cells of each item, in the items' order.
Added = Iterator[Sequence[str]]
_WIDTHS = range(10, 61)


def _sheets(document: Document) -> list[Sheet]:
    """Each with a row of headings."""
    if document.sheets:
        return [
            sheet
            if sheet.header is not None
            else replace(
                sheet, rows=[[], *sheet.rows], header=0, item_rows=[at + 1 for at in sheet.item_rows]
            )
            for sheet in document.sheets
        ]
    most_choices = max((len(item.choices) for item in document.items), default=0)
    header: list[Cell] = ["ID", document.subject.title(), *(f"Choice {n + 1}" for n in range(most_choices))]
    rows: list[list[Cell]] = [[item.id, item.text, *item.choices] for item in document.items]
    return [Sheet([header, *rows], header=0, item_rows=list(range(1, len(rows) + 1)))]


def _places(sheet: Sheet, headings: Sequence[str]) -> list[int]:
    """A heading left by an earlier run keeps its column. New ones go after the last column in use."""
    present = [cell_text(cell) for cell in sheet.rows[sheet.header or 0]]
    free = iter(range(width := max(map(len, sheet.rows)), width + len(headings)))
    return [present.index(heading) if heading in present else next(free) for heading in headings]


def _edits(sheet: Sheet, headings: Sequence[str], added: Added) -> Edits:
    places = _places(sheet, headings)
    values = chain([headings], islice(added, len(sheet.item_rows)))
    for index, cells in zip([sheet.header or 0, *sheet.item_rows], values, strict=True):
        yield index, dict(zip(places, cells, strict=True))


def _whole_rows(sheet: Sheet, headings: Sequence[str], added: Added) -> Iterator[list[Cell]]:
    done = 0
    for index, cells in _edits(sheet, headings, added):
        yield from sheet.rows[done:index]
        row = sheet.rows[index] + [""] * (max(cells) + 1 - len(sheet.rows[index]))
        for column, cell in cells.items():
            row[column] = cell
        yield row
        done = index + 1
    yield from sheet.rows[done:]


def write_csv(
    document: Document, headings: Sequence[str], added: Added, out: IO[bytes], delimiter: str
) -> None:
    rows = chain.from_iterable(_whole_rows(sheet, headings, added) for sheet in _sheets(document))
    write_delimited(rows, out, delimiter)


def _shape(sheet: Sheet, headings: Sequence[str]) -> tuple[int, int]:
    return len(sheet.rows), max(*map(len, sheet.rows), max(_places(sheet, headings)) + 1)


def _widths(sheet: Sheet, headings: Sequence[str]) -> list[int]:
    longest = [_WIDTHS[0]] * _shape(sheet, headings)[1]
    top = sheet.rows[sheet.header :][:50]
    for column, cell in chain(zip(_places(sheet, headings), headings, strict=True), *map(enumerate, top)):
        longest[column] = min(max(longest[column], len(cell_text(cell)) + 2), _WIDTHS[-1])
    return longest


def write_xlsx(document: Document, headings: Sequence[str], added: Added, out: IO[bytes]) -> None:
    sheets = {sheet.name or "Chalknote": sheet for sheet in _sheets(document)}
    own = document.format == "xlsx" and {sheet.header is not None for sheet in document.sheets} == {True}

    def edits(sheet: Sheet) -> Edits:
        if own:
            return _edits(sheet, headings, added)
        return enumerate(dict(enumerate(row)) for row in _whole_rows(sheet, headings, added))

    edit_workbook(
        document.data if own else blank_workbook({name: _widths(sheets[name], headings) for name in sheets}),
        {name: (_shape(sheet, headings), edits(sheet)) for name, sheet in sheets.items()},
        out,
    )
