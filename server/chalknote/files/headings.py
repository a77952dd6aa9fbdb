"""Finding a table's row of headings, and the columns that hold the goals or questions."""

import re
from collections.abc import Sequence
from itertools import islice
from statistics import median_low

from chalknote.errors import InputError
from chalknote.files.cells import cell_text, column_index, column_letters
from chalknote.files.documents import Cell, ChoiceNeeded, Sheet, Subject
from chalknote.files.markup import tidy
from chalknote.files.patterns import PROMPT, role_of, simplified

_SEARCHED_ROWS = 40
_TITLE_LINES = 4
_PROSE_WORDS = 3
_LETTERS = re.compile(r"(?:column )?([a-z]{1,2})")
_CANVAS_QUESTION = re.compile(r"\d+: ")
_WORDY_ROLES = ("", "goal_box", "question_box")


def _filled(row: Sequence[Cell]) -> list[str]:
    return [text for cell in row if (text := cell_text(cell).strip())]


def _header_score(cells: list[str], wanted: Sequence[str]) -> int:
    """How sure it is that these cells are headings. A pupil's "Score more goals" must not pass for one."""
    score = 0
    for cell in cells:
        role = role_of(cell)
        if simplified(cell) in wanted:
            score += 10
        elif role in ("goal", "question", "text"):
            score += 2
        elif role == "goal_box":
            score += bool(PROMPT.search(cell))
        elif role:
            score += len(cells) > 1
    return score


def find_header(rows: list[list[Cell]], columns: Sequence[str] = ()) -> int | None:
    top = list(
        islice(((at, cells) for at, row in enumerate(rows) if (cells := _filled(row))), _SEARCHED_ROWS)
    )
    if not top:
        return None
    usual = median_low(len(cells) for _, cells in top)
    wanted = [simplified(name) for name in columns if not _LETTERS.fullmatch(simplified(name))]
    first_full = next(at for at, cells in top if len(cells) >= usual)
    # A row must be as full as the rows below it, so that a title or "Class: 7B" is passed over.
    ranked = [
        (len(cells) >= usual, score, -at)
        for position, (at, cells) in enumerate(top)
        if len(cells) > 1 or (usual == 1 and position < _TITLE_LINES)
        if (score := _header_score(cells, wanted)) > (at != first_full)
    ]
    return -max(ranked)[2] if ranked else None


class Columns:
    """The columns of a sheet whose ``header`` has been looked for."""

    def __init__(self, sheet: Sheet) -> None:
        self.start = 0 if sheet.header is None else sheet.header + 1
        self.width = max(map(len, sheet.rows), default=0)
        header = [] if sheet.header is None else sheet.rows[sheet.header]
        self.headings = [tidy(cell_text(cell)) for cell in header] + [""] * (self.width - len(header))
        self._spellings = [simplified(heading) for heading in self.headings]
        self.roles = [role_of(heading) for heading in self.headings]
        body = (row for row in islice(sheet.rows, self.start, None) if _filled(row))
        self._sample = list(islice(body, _SEARCHED_ROWS))

    def having(self, *roles: str) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def label(self, column: int) -> str:
        """What to call a column, in a way that ``named`` takes back."""
        unique = self._spellings[column] and self._spellings.count(self._spellings[column]) == 1
        return self.headings[column] if unique else f"Column {column_letters(column)}"

    def labels(self) -> list[str]:
        return [self.label(at) for at in range(self.width) if self.headings[at] or self._values(at)]

    def named(self, name: str) -> int:
        """The column with this heading, or this letter, or the only one whose heading holds these words."""
        wanted = simplified(name)
        found = [at for at, spelling in enumerate(self._spellings) if spelling == wanted]
        if not found and (letters := _LETTERS.fullmatch(wanted)) and column_index(letters[1]) < self.width:
            return column_index(letters[1])
        found = found or [at for at, spelling in enumerate(self._spellings) if wanted in spelling]
        if len(found) != 1:
            problem = "More than one column is" if found else "No column is"
            raise InputError(
                "bad_column", f"{problem} called “{name}”. The columns are {_listed(self.labels())}."
            )
        return found[0]

    def subject(self) -> Subject | None:
        if self.having("question", "choice", "wrong", "mark"):
            return "question"
        if self.having("goal", "goal_box"):
            return "goal"
        return "question" if self.having("question_box") or len(self.asked_in_header()) > 2 else None

    def asked_in_header(self) -> list[str]:
        """The questions of a results sheet, whose rows are pupils' answers. Any other sheet has none."""
        answered = self.having("submitted", "name", "email", "mark")
        if not answered or (self.having("question", "choice") and not self.having("mark")):
            return []
        numbered = [at for at, heading in enumerate(self.headings) if _CANVAS_QUESTION.match(heading)]
        # Only a form's own columns make it certain enough that a heading of a word or two is a question.
        fewest_words = 1 if self.having("submitted", "mark") else _PROSE_WORDS
        asked = [self.headings[at].partition(": ")[2] for at in numbered]
        asked = asked or [self.headings[at] for at in self.having(*_WORDY_ROLES)]
        return [text for text in asked if role_of(text) in _WORDY_ROLES and len(text.split()) >= fewest_words]

    def by_heading(self, subject: Subject) -> list[int]:
        """The columns whose headings say that they hold the subject, leaving out those of numbers."""
        for roles in ((subject, f"{subject}_box"), ("text",)):
            if found := [at for at in self.having(*roles) if self._holds_words(at)]:
                return found
        return []

    def find(self, subject: Subject) -> int:
        found = self.by_heading(subject)
        if not found:
            pool = [
                at for at in self.having("id", *_WORDY_ROLES) if self._values(at) and self._holds_words(at)
            ]
            prose = [at for at in pool if self._is_prose(at)]
            unknown = [at for at in pool if at in prose or self.roles[at] != "id"]
            found = (unknown if self.start else prose or unknown) or self.having(subject, "text")
        if len(found) == 1:
            return found[0]
        names = _listed([self.label(at) for at in found] or self.labels())
        problem = (
            f"The {subject}s could be in" if found else f"No heading names the {subject}s. The columns are"
        )
        raise ChoiceNeeded(f"{problem} {names}.", subject, self.labels())

    def _values(self, column: int) -> list[Cell]:
        return [row[column] for row in self._sample if column < len(row) and cell_text(row[column]).strip()]

    def _holds_words(self, column: int) -> bool:
        values = self._values(column)
        return not values or any(isinstance(cell, str) and any(map(str.isalpha, cell)) for cell in values)

    def _is_prose(self, column: int) -> bool:
        return median_low(len(cell_text(cell).split()) for cell in self._values(column)) >= _PROSE_WORDS


def _listed(names: list[str], most: int = 12) -> str:
    shown = ", ".join(f"“{name[:80]}”" for name in names[:most])
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")
