"""What every format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from chalknote.errors import InputError

Subject = Literal["goal", "question"]
Format = Literal["delimited", "xlsx", "jsonl", "text", "moodle", "gift", "qti"]
#: Text, a number or a date from a sheet, or any value from JSON.
Cell = object

#: Stands where a question leaves a word out.
GAP = "_____"


@dataclass(slots=True)
class Item:
    """One goal or question."""

    text: str
    choices: Sequence[str] = ()
    id: str = ""
    #: The pupil who wrote a goal, and their class.
    name: str = ""
    group: str = ""
    #: It comes with a picture, a sound or a film.
    picture: bool = False


@dataclass(slots=True)
class Sheet:
    rows: list[list[Cell]]
    name: str = ""
    #: The index of the row of headings, and of each row that holds an item.
    header: int | None = None
    item_rows: list[int] = field(default_factory=list)
    #: The last row of each merged cell, by its first row and its column.
    merges: dict[tuple[int, int], int] = field(default_factory=dict)


@dataclass(frozen=True)
class Selection:
    """What the user says of a file. Whatever is left out is found from the file."""

    subject: Subject | None = None
    columns: Sequence[str] = ()
    sheets: Sequence[str] = ()


@dataclass
class Document:
    format: Format
    subject: Subject
    items: list[Item]
    #: The file, for the formats that are written back by editing it.
    data: bytes = b""
    #: The sheets whose rows are the items. A bank that is no table has none.
    sheets: list[Sheet] = field(default_factory=list)
    delimiter: str = ","
    #: Every column that could be read, and those that were.
    columns: list[str] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)
    #: What was passed over, in sentences for the user.
    notes: list[str] = field(default_factory=list)


class ChoiceNeeded(InputError):
    """The file could be read in more than one way."""

    def __init__(self, message: str, subject: Subject | None = None, columns: Sequence[str] = ()) -> None:
        super().__init__("choice_needed", message)
        self.subject = subject
        self.columns = list(columns)


def damaged(place: str, problem: str) -> InputError:
    return InputError("damaged", f"The file is damaged at {place}: {problem.rstrip('.')}.")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
