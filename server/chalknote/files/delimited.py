"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO

from chalknote.files.cells import cell_text, shared
from chalknote.files.documents import Cell, damaged
from chalknote.files.headings import find_header
from chalknote.files.limits import MOST_BYTES, check_shape, limited
from chalknote.files.patterns import FORMULA, role_of
from chalknote.files.text import lines

#: Reads each row as one cell: decoded text never holds it.
NO_SEPARATOR = "\ud800"
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?[,;\t]*\r?\n', re.IGNORECASE)
_SAMPLE_ROWS = 100
# These match a whole cell, so they are found only where a row was split in the right places.
_PLAIN_ROLES = ("name", "group", "id", "submitted", "goal", "question", "text")

csv.field_size_limit(MOST_BYTES)


def _fit(text: str, delimiter: str) -> tuple[bool, int, int]:
    """Whether the first rows split under headings, how many split into as many cells, and into how many.

    ``csv.Sniffer`` is no use here: it gives up at a title row, and takes commas in prose for separators.
    """
    reader = csv.reader(lines(text), delimiter=delimiter)
    rows: list[list[Cell]] = [[*row] for row in islice(reader, _SAMPLE_ROWS) if len(row) > 1]
    widths = Counter(map(len, rows))
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    header = find_header(rows)
    return (
        header is not None and any(role_of(str(cell)) in _PLAIN_ROLES for cell in rows[header]),
        count,
        width,
    )


def _unmerged(row: list[str]) -> list[list[str]]:
    """Two stray quotation marks make one cell of all that lies between. Its lines are then rows alike."""
    if not any("\t" in cell and "\n" in cell for cell in row):
        return [row]
    typed = "\t".join(f'"{cell}"' if "\n" in cell else cell for cell in row)
    rows = [line.rstrip("\r\n").split("\t") for line in lines(typed)]
    shapes = {(len(cells), bool(cells[0])) for cells in rows if any(cells)}
    return rows if len(shapes) == 1 else [row]


def _rows(text: str, delimiter: str, *, quoted: bool = True) -> Iterator[list[Cell]]:
    first = next((line for line in lines(text) if delimiter in line), "")
    reader = csv.reader(
        lines(text),
        delimiter=delimiter,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=first.count(delimiter) == first.count(delimiter + " ") > 0,
    )
    start = 1
    try:
        for number, row in enumerate(reader, 1):
            check_shape(number, len(row))
            merged = delimiter == "\t" and reader.line_num > start
            for cells in _unmerged(row) if merged else [row]:
                yield [*map(shared, cells)]
            start = reader.line_num + 1
    except csv.Error:
        raise damaged(f"line {start}", 'a quotation mark (") is not closed where its cell ends') from None


def read_delimited(text: str, delimiters: str = "\t;,|") -> tuple[list[list[Cell]], str]:
    """The rows, and the separator that they use."""
    if declared := _SEPARATOR_LINE.match(text):
        text, delimiters = text[declared.end() :], declared[1]
    delimiter = max(delimiters, key=lambda candidate: (_fit(text, candidate), candidate == ","))
    # Google Sheets doesn't quote cells between tabs, so there a quotation mark may be the pupil's own.
    bare = delimiter in ("\t", NO_SEPARATOR) and re.search(
        r'(?:^|\t)"[^"\t\n]*"[^"\t\r\n]', text, re.MULTILINE
    )
    return limited(_rows(text, delimiter, quoted=not bare)), delimiter


def _inert(cell: Cell) -> str:
    """A spreadsheet takes a leading apostrophe to mean that what follows is text."""
    text = cell_text(cell)
    return "'" + text if FORMULA.match(text) else text


def write_delimited(
    rows: Iterable[Sequence[Cell]], out: IO[bytes], delimiter: str = ",", encoding: str = "utf-8-sig"
) -> None:
    """Without the byte-order mark of ``utf-8-sig``, Excel misreads accents."""
    text = io.TextIOWrapper(out, encoding=encoding, errors="replace", newline="")
    try:
        csv.writer(text, delimiter=delimiter).writerows([_inert(cell) for cell in row] for row in rows)
    finally:
        text.detach()
