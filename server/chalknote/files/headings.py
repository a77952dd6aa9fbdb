"""Finding a table's row of headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median_low

from chalknote.files.cells import cell_text
from chalknote.files.documents import Cell, Selection, Sheet, Subject
from chalknote.files.patterns import FIRST_PERSON, OPEN_ENDED, PROMPT, role_of, simplified

SEARCHED_ROWS = 40
_TITLE_LINES = 4
LETTERS = re.compile(r"(?:column )?([a-z]{1,2})")
_LONGEST_STARTER = 6


def filled(row: Sequence[Cell]) -> list[str]:
    return [text for cell in row if (text := cell_text(cell).strip())]


def _asks_for_goal(cell: str) -> bool:
    """Of texts that mention a goal, "My goal is…" is a heading. "My goal is to read more…" is a pupil's."""
    if FIRST_PERSON.match(cell):
        return bool(OPEN_ENDED.search(cell)) and len(cell.split()) <= _LONGEST_STARTER
    return bool(PROMPT.search(cell))


def _cell_scores(
    cells: list[str], below: list[str], wanted: Sequence[str], subject: Subject | None
) -> Iterator[int]:
    """How sure it is that each cell is a heading. ``below`` holds the cells of the next row."""
    for cell in cells:
        role = role_of(cell)
        if simplified(cell) in wanted:
            yield 10
        elif role in ("goal", "question", "text"):
            yield 2
        elif role == "goal_box":  # Or the first of a list of questions: "What is the aim of a fair test?"
            in_list = subject == "question" or (not subject and len(cells) == 1 and "?" in "".join(below))
            yield not in_list and _asks_for_goal(cell)
        elif role == "question_box":  # Or the first of "Question 1: …", "Question 2: …"
            yield len(cells) > 1 and role not in map(role_of, below)
        else:
            yield bool(role) and len(cells) > 1


def _top_rows(rows: list[list[Cell]]) -> list[tuple[int, list[str]]]:
    return list(islice(((at, cells) for at, row in enumerate(rows) if (cells := filled(row))), SEARCHED_ROWS))


def find_header(rows: list[list[Cell]], selection: Selection | None = None) -> int | None:
    selection = selection or Selection()
    if not (top := _top_rows(rows)):
        return None
    usual = median_low(len(cells) for _, cells in top)
    wanted = [name for name in map(simplified, selection.columns) if not LETTERS.fullmatch(name)]
    first_full = next(at for at, cells in top if len(cells) >= usual)
    ranked: list[tuple[bool, int, int]] = []
    for position, (at, cells) in enumerate(top):
        if len(cells) == 1 and (usual > 1 or position >= _TITLE_LINES):
            continue
        below = top[position + 1][1] if position + 1 < len(top) else []
        scores = list(_cell_scores(cells, below, wanted, selection.subject))
        # In a list, a sentence cut at its commas may have a piece or two like "time" and "score".
        if usual == 1 and at != first_full and max(scores) < 2 and not all(scores):
            continue
        if sum(scores) > (at != first_full):
            # A row must be as full as the rows below it, so that a title or "Class: 7B" is passed over.
            ranked.append((len(cells) >= usual, sum(scores), -at))
    return -max(ranked)[2] if ranked else None


def full_rows_above(sheet: Sheet) -> int:
    """How many rows above the headings are as full as they are, and so may be no title."""
    if sheet.header is None:
        return 0
    width = len(filled(sheet.rows[sheet.header]))
    return sum(len(filled(row)) >= width for row in sheet.rows[: sheet.header])
