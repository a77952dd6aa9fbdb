"""A table's rows as goals or questions."""

import re
from collections.abc import Iterator, Sequence

from chalknote.errors import InputError
from chalknote.files.cells import cell_text
from chalknote.files.columns import Columns, listed
from chalknote.files.documents import (
    Cell,
    ChoiceNeeded,
    Document,
    Format,
    Item,
    Selection,
    Sheet,
    Subject,
    counted,
    damaged,
)
from chalknote.files.headings import find_header, full_rows_above
from chalknote.files.markup import SURE_HTML, plain_words
from chalknote.files.patterns import INSTRUCTION, RULE

_CHOICE_BREAK = re.compile(r"[\n|]")


def _texts(row: list[Cell], columns: Sequence[int]) -> list[str]:
    return [text for at in columns if at < len(row) and (text := cell_text(row[at]).strip())]


def _choice_columns(columns: Columns) -> list[int]:
    lettered = [at for at, heading in enumerate(columns.headings) if re.fullmatch("[A-Ha-h]", heading)]
    if columns.having("wrong"):  # Then the right answer is written out, not pointed to by its number.
        return columns.having("right", "wrong")
    found = columns.having("choice") or (lettered if len(lettered) > 1 else [])
    return sorted(found, key=lambda at: re.sub(r"\d+", lambda n: n[0].zfill(2), columns.headings[at].lower()))


def _choices(row: list[Cell], columns: list[int]) -> list[str]:
    if len(columns) != 1 or columns[0] >= len(row):
        return _texts(row, columns)
    cell = row[columns[0]]
    if isinstance(cell, dict):  # {"text": […], "label": […]}, or {"A": …, "B": …}
        cell = cell.get("text", [*cell.values()])
    given = cell if isinstance(cell, list) else _CHOICE_BREAK.split(cell_text(cell))
    parts: list[Cell] = [part.get("text", part) if isinstance(part, dict) else part for part in given]
    return _texts(parts, range(len(parts)))


def _without_html(item: Item) -> Item:
    if SURE_HTML.search(item.text):
        item.text, picture = plain_words(item.text)
        item.picture |= picture
    item.choices = [
        plain_words(choice).text if SURE_HTML.search(choice) else choice for choice in item.choices
    ]
    return item


def _nested(item: Item, cell: Cell) -> None:
    """A JSON record may hold its question as an object: ``{"question": {"stem": …, "choices": […]}}``."""
    if isinstance(cell, dict) and isinstance(stem := cell.get("stem", cell.get("text")), str):
        item.text, item.choices = stem.strip(), item.choices or _choices([cell.get("choices")], [0])


def _pupil(row: list[Cell], names: list[int], emails: list[int]) -> str:
    """Microsoft Forms has an account's name, or "anonymous" for its address, beside a name that was typed."""
    parts: list[str] = []
    for part in _texts(row, names):
        if not {*part.casefold().split()} <= {*" ".join(parts).casefold().split()}:
            parts.append(part)
    return " ".join(parts or [text for text in _texts(row, emails) if text != "anonymous"])


def _filled_down(sheet: Sheet, start: int, columns: list[int]) -> Iterator[list[Cell]]:
    """The rows from ``start``, with each merged cell of these columns repeated in every row that it spans."""
    spans: dict[int, tuple[Cell, int]] = {}
    for index in range(start, len(sheet.rows)):
        row = sheet.rows[index]
        if sheet.merges:
            spans |= {at: (row[at], last) for at in columns if (last := sheet.merges.get((index, at)))}
            spanning = {at: cell for at, (cell, last) in spans.items() if index <= last}
            row = [spanning.get(at, cell) for at, cell in enumerate(row)]
        yield row


def _row_items(document: Document, sheet: Sheet, columns: Columns, chosen: list[int]) -> Iterator[Item]:
    asks = document.subject == "question"
    choices = _choice_columns(columns) if asks else []
    names, emails = ([], []) if asks else (columns.names(chosen), columns.having("email")[:1])
    groups = [] if asks else columns.having("group")[:1]
    ids = [at for at in columns.having("id") if at not in chosen][:1]
    pictures = columns.having("picture") if asks else []
    header = [] if sheet.header is None else sheet.rows[sheet.header]
    everything = range(columns.width)

    for index, whose in enumerate(_filled_down(sheet, columns.start, names + emails + groups), columns.start):
        row = sheet.rows[index]
        item = Item(
            " ".join(_texts(row, chosen)),
            _choices(row, choices) if choices else (),
            id="".join(_texts(row, ids)),
            name=_pupil(row, names, emails),
            group="".join(_texts(whose, groups)),
            picture=bool(_texts(row, pictures)),
        )
        if len(chosen) == 1 and chosen[0] < len(row):
            _nested(item, row[chosen[0]])
        if row == header or (asks and INSTRUCTION.match(item.text)) or RULE.match(item.text + item.name):
            continue
        # A record, a list's bare "2." or a lone "" in a CSV file is a blank answer, not an empty row.
        written = document.format == "jsonl" or (document.format != "xlsx" and row == [""])
        if not (item.text or item.choices or item.name or item.picture or written):
            # A template numbers its rows, and sets their time limits, before anyone fills them in.
            filled = _texts(row, everything)
            unfilled = (
                not item.id.strip("0123456789.") if choices else (names or emails) and filled == [item.id]
            )
            if unfilled or not filled:
                continue
        # Only now, since a name that is merged across an empty row doesn't make that row a blank answer.
        if sheet.merges:
            item.name = _pupil(whose, names, emails)
        sheet.item_rows.append(index)
        yield _without_html(item) if asks else item


def _check_widths(sheet: Sheet, delimiter: str) -> None:
    """Typed by hand, a CSV file has separators inside cells, which would cut a goal short."""
    if sheet.header is None:
        return
    width = len(sheet.rows[sheet.header])
    for number, row in enumerate(sheet.rows[sheet.header :], sheet.header + 1):
        if _texts(row, range(width, len(row))):
            remedy = f"Put text that holds “{delimiter}” in quotation marks"
            raise damaged(f"row {number}", f"it has more cells than headings. {remedy}")


def _usable(sheets: list[Sheet], selection: Selection) -> list[Sheet]:
    by_name = {sheet.name.casefold(): sheet for sheet in sheets}
    wanted = {name.casefold() for name in selection.sheets}
    if not wanted <= set(by_name):
        names = ", ".join(f"“{sheet.name}”" for sheet in sheets if sheet.name) or "none"
        raise InputError("bad_sheet", f"No sheet has that name. The file’s sheets: {names}.")
    sheets = [sheet for name, sheet in by_name.items() if name in (wanted or by_name)]
    if filled := [sheet for sheet in sheets if any(_texts(row, range(len(row))) for row in sheet.rows)]:
        return filled
    raise InputError("empty", "The file is empty.")


def _fits(columns: Columns, subject: Subject, named: Sequence[str]) -> bool:
    if not named:
        return bool(columns.by_heading(subject) or (subject == "question" and columns.asked_in_header()))
    try:
        return bool([columns.named(name) for name in named])
    except InputError:
        return False


def _header_items(tables: list[tuple[Sheet, Columns]]) -> Iterator[Item]:
    """Classes that sat the same quiz each have a sheet with the same questions."""
    seen: set[str] = set()
    for _, columns in tables:
        asked = columns.asked_in_header()
        yield from (_without_html(Item(text)) for text in asked if text not in seen)
        seen.update(asked)


def _passed_over(sheet: Sheet, columns: Columns, others: list[int]) -> Iterator[str]:
    if above := full_rows_above(sheet):
        place = f"row {(sheet.header or 0) + 1}" + (sheet.name and f" of “{sheet.name}”")
        yield f"Taken for a title, and not read: {counted(above, 'row')} above the headings in {place}."
    if others:
        names = listed([columns.label(at) for at in others])
        yield f"Not read: {names}. If a text goes on in other columns, choose them too."


def read_tables(format: Format, sheets: list[Sheet], selection: Selection, delimiter: str = ",") -> Document:
    """Read each sheet that has the right headings, as for a workbook with a sheet for each class."""
    sheets = _usable(sheets, selection)
    for sheet in sheets:
        if sheet.header is None:
            sheet.header = find_header(sheet.rows, selection)
        if format == "delimited":
            _check_widths(sheet, delimiter)
    tables = [(sheet, Columns(sheet)) for sheet in sheets]
    subject = selection.subject or next(filter(None, (columns.subject() for _, columns in tables)), None)
    if subject is None:
        raise ChoiceNeeded("Does this file hold a class’s goals, or questions?")
    fitting = [table for table in tables if _fits(table[1], subject, selection.columns)]
    fitting = fitting or [max(tables, key=lambda table: len(table[0].rows))]
    document = Document(format, subject, [], delimiter=delimiter, columns=fitting[0][1].labels())

    def is_results(columns: Columns) -> bool:
        return subject == "question" and not selection.columns and bool(columns.asked_in_header())

    # The first sheet sets the kind, so that pupils' answers are never read as rows of a bank.
    asked = is_results(fitting[0][1])
    fitting = [table for table in fitting if is_results(table[1]) == asked]
    if asked:
        document.items = list(_header_items(fitting))
        document.notes.append("This is a results sheet: its headings were tagged, not pupils’ answers.")

    for sheet, columns in [] if asked else fitting:
        chosen = [columns.named(name) for name in selection.columns] or [columns.find(subject)]
        others = [] if selection.columns else columns.other_boxes(subject, chosen)
        document.notes += [
            note for note in _passed_over(sheet, columns, others) if note not in document.notes
        ]
        document.chosen = document.chosen or [columns.label(column) for column in chosen]
        items = list(_row_items(document, sheet, columns, chosen))
        if subject == "goal" and len(fitting) > 1:
            for item in items:
                item.group = item.group or sheet.name
        document.items += items
        document.sheets.append(sheet)

    if len(tables) > 1:
        read = ", ".join(f"“{sheet.name}”" for sheet, _ in fitting)
        document.notes.append(f"Of the {len(tables)} sheets, these were read: {read}.")
    return document
