"""Which of a table's columns hold the goals or questions, and which name the pupils."""

from collections.abc import Sequence
from itertools import islice
from statistics import median_low

from chalknote.errors import InputError
from chalknote.files.cells import cell_text, column_index, column_letters
from chalknote.files.documents import Cell, ChoiceNeeded, Sheet, Subject
from chalknote.files.headings import LETTERS, SEARCHED_ROWS, filled
from chalknote.files.markup import tidy
from chalknote.files.patterns import ABOUT, CANVAS_QUESTION, OPEN_ENDED, role_of, simplified

_PROSE_WORDS = 3
_WORDY_ROLES = ("", "goal_box", "question_box")


def _mostly_questions(cells: Sequence[Cell]) -> bool:
    return sum("?" in cell_text(cell) for cell in cells) * 2 > len(cells)


class Columns:
    """The columns of a sheet whose ``header`` has been looked for."""

    def __init__(self, sheet: Sheet) -> None:
        self.start = 0 if sheet.header is None else sheet.header + 1
        self.width = max(map(len, sheet.rows), default=0)
        header = [] if sheet.header is None else sheet.rows[sheet.header]
        self.headings = [tidy(cell_text(cell)) for cell in header] + [""] * (self.width - len(header))
        self._spellings = [simplified(heading) for heading in self.headings]
        self.roles = [role_of(heading) for heading in self.headings]
        body = (row for row in islice(sheet.rows, self.start, None) if filled(row))
        self._sample = list(islice(body, SEARCHED_ROWS))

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
        if not found and (letters := LETTERS.fullmatch(wanted)) and column_index(letters[1]) < self.width:
            return column_index(letters[1])
        found = found or [at for at, spelling in enumerate(self._spellings) if wanted in spelling]
        if len(found) != 1:
            problem = "More than one column is" if found else "No column is"
            raise InputError(
                "bad_column", f"{problem} called “{name}”. The columns are {listed(self.labels())}."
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
        if not self.having("submitted", "name", "email", "mark") or self._is_bank():
            return []
        # Canvas numbers its questions' headings, or in New Quizzes puts each after its "ItemType".
        canvas = [text.partition(": ")[2] for text in self.headings if CANVAS_QUESTION.match(text)] or [
            text
            for before, text in zip(self._spellings, self.headings[1:], strict=False)
            if before == "itemtype"
        ]
        if canvas:
            return [text for text in canvas if role_of(text) not in ("name", "group", "email")]
        # Only a form's own columns make it certain enough that a heading of a word or two is a question.
        fewest_words = 1 if self.having("submitted", "mark") else _PROSE_WORDS
        return [
            text
            for text, role in zip(self.headings, self.roles, strict=True)
            if role in _WORDY_ROLES or (role in ("right", "choice") and text.endswith("?"))
            if len(text.split()) >= fewest_words
        ]

    def _is_bank(self) -> bool:
        """Whether the questions are in the cells, although a column is headed "Name" or "Timestamp"."""
        if self.having("mark"):
            return False
        wordy = self.having(*_WORDY_ROLES)
        asking = any(self.headings[at].endswith("?") for at in wordy)
        if named := self.having("question"):
            unlike = not any(_mostly_questions(self._values(at)) for at in named)
            return bool(self.having("choice")) or not (asking and unlike and self.having("submitted"))
        if len(self.having("choice")) > 1:
            return True
        return not (asking or self.having("submitted")) and any(
            _mostly_questions(self._values(at)) for at in wordy
        )

    def names(self, chosen: list[int]) -> list[int]:
        """The columns that name the pupil who wrote in the ``chosen`` ones."""
        if not self.start:
            before = [at for at in range(chosen[0]) if at not in chosen and self._values(at)]
            return before if self.width == 2 else [at for at in before if self._may_be_names(at)]
        found = [at for at in self.having("name") if at not in chosen]
        if self._spellings.count(self._spellings[chosen[0]]) == 1:
            return found
        # Tables side by side: each goal belongs to the nearest name on its left.
        nearest = {
            max((at for at in found if at < column and self._spellings[at] == spelling), default=None)
            for column in chosen
            for spelling in {self._spellings[at] for at in found}
        }
        return [at for at in found if at in nearest] or found

    def other_boxes(self, subject: Subject, chosen: list[int]) -> list[int]:
        """The headed columns that may hold more of the same goal, or a question's background."""
        return [
            at
            for at in self.having(*_WORDY_ROLES)
            if at not in chosen and self.headings[at] and self._values(at)
            if self._is_prose(at) or (subject == "goal" and OPEN_ENDED.search(self.headings[at]))
        ]

    def by_heading(self, subject: Subject) -> list[int]:
        """The columns whose headings say that they hold the subject, leaving out those of numbers."""
        for roles in ((subject, f"{subject}_box"), ("text",)):
            if found := [at for at in self.having(*roles) if self._holds_words(at)]:
                return found
        return []

    def find(self, subject: Subject) -> int:
        found = self.by_heading(subject)
        if len(found) == 1 and self._only_mentions_goal(found[0]):
            found = sorted([*found, *filter(self._is_prose, self.other_boxes(subject, found))])
        if not found:
            pool = [
                at for at in self.having("id", *_WORDY_ROLES) if self._values(at) and self._holds_words(at)
            ]
            prose = [at for at in pool if self._is_prose(at)]
            unknown = [at for at in pool if at in prose or self.roles[at] != "id"]
            found = (unknown if self.start else prose or unknown) or self.having(subject, "text")
        if len(found) == 1:
            return found[0]
        names = listed([self.label(at) for at in found] or self.labels())
        problem = (
            f"The {subject}s could be in" if found else f"No heading names the {subject}s. The columns are"
        )
        raise ChoiceNeeded(f"{problem} {names}.", subject, self.labels())

    def _only_mentions_goal(self, column: int) -> bool:
        heading = self._spellings[column]
        short = "what" not in heading and bool(self._values(column)) and not self._is_prose(column)
        return self.roles[column] == "goal_box" and (short or bool(ABOUT.match(heading)))

    def _may_be_names(self, column: int) -> bool:
        numbered = any(map(str.isdigit, cell_text(self._values(column)[0])))
        return not numbered and not self._is_prose(column)

    def _values(self, column: int) -> list[Cell]:
        return [row[column] for row in self._sample if column < len(row) and cell_text(row[column]).strip()]

    def _holds_words(self, column: int) -> bool:
        values = self._values(column)
        return not values or any(isinstance(cell, str) and any(map(str.isalpha, cell)) for cell in values)

    def _is_prose(self, column: int) -> bool:
        return median_low(len(cell_text(cell).split()) for cell in self._values(column)) >= _PROSE_WORDS


def listed(names: list[str], most: int = 12) -> str:
    shown = ", ".join(f"“{name[:80]}”" for name in names[:most])
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")
