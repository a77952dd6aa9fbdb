"""A school's sheet of skills."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from chalknote.errors import ChalknoteError, InputError
from chalknote.files.archive import Archive
from chalknote.files.cells import cell_text
from chalknote.files.delimited import read_delimited
from chalknote.files.documents import Sheet
from chalknote.files.json_lines import read_json_lines
from chalknote.files.limits import check_size
from chalknote.files.markup import tidy
from chalknote.files.patterns import simplified
from chalknote.files.text import decode
from chalknote.files.workbook import read_workbook

MOST_SKILLS = 500
#: What a labelled question has in place of a code when no skill fits it.
NONE = "none"
_LONGEST_CELL = 2000
_MOST_PHRASES = 24
_NAME_WORDS = 12
_OF_SKILL = r"(?:(?:skill|standard|outcome|objective) ?)?"
#: For each column, its headings, the surest first.
_HEADINGS = {
    "code": (_OF_SKILL + "code", _OF_SKILL + "(?:id|ref|reference)"),
    "name": (_OF_SKILL + "name", _OF_SKILL + "title", "skill|standard|outcome|objective"),
    "description": (_OF_SKILL + "description", "descriptor|definition|statement|details?"),
}


@dataclass(frozen=True)
class SheetSkill:
    code: str
    name: str
    description: str

    @property
    def whole(self) -> str:
        return f"{self.name}: {self.description}" if self.description else self.name

    @property
    def phrases(self) -> list[str]:
        """The description's parts. A question is usually about just one of them."""
        parts = re.split(r"[;•]|[.?!]\s", self.description)
        parts = parts if len(parts) > 1 else self.description.split(",")
        return [part.strip(" .") for part in parts if re.search(r"\w", part)][:_MOST_PHRASES] or [self.name]


@contextmanager
def file_bytes(path: Path) -> Iterator[bytes]:
    """A file's contents. A refusal inside the block names the file, since a command reads several."""
    try:
        check_size(path.stat().st_size)
        yield path.read_bytes()
    except OSError as error:
        raise ChalknoteError(f"{path}: {error.strerror}.") from error
    except InputError as error:
        raise ChalknoteError(f"{path}: {error}") from error


def _sheets(path: Path, data: bytes) -> list[Sheet]:
    if data.startswith(b"PK"):
        return read_workbook(data, Archive(data))
    if path.suffix.lower() in (".jsonl", ".json"):
        return [Sheet(read_json_lines(decode(data)))]
    return [Sheet(read_delimited(decode(data))[0])]


def _columns(cells: list[str]) -> dict[str, int]:
    """Where each column is, if these cells are the headings."""
    headings = [simplified(cell) for cell in cells]
    found: dict[str, int] = {}
    for role, patterns in _HEADINGS.items():
        places = (
            at for pattern in patterns for at, text in enumerate(headings) if re.fullmatch(pattern, text)
        )
        if (place := next(places, None)) is not None:
            found[role] = place
    return found if "code" in found and len(found) > 1 else {}


def _refusal(place: str, problem: str) -> InputError:
    return InputError("bad_skill", f"{place} {problem}.")


def _skills_in(sheet: Sheet) -> Iterator[tuple[str, SheetSkill]]:
    columns: dict[str, int] = {}
    width = 0
    for number, row in enumerate(sheet.rows, 1):
        cells = [tidy(cell_text(cell)) for cell in row]
        if headings := _columns(cells):
            columns, width = headings, len(cells)
        elif columns and any(cells):
            place = f"Row {number}" + (f" of “{sheet.name}”" if sheet.name else "")
            if any(cells[width:]):
                raise _refusal(place, "has more cells than headings. Put its description in quotation marks")
            if (listed := columns.get("description", len(row))) < len(row):
                # A list typed down one cell keeps its parts apart.
                cells[listed] = "; ".join(filter(None, map(tidy, cell_text(row[listed]).splitlines())))
            cells += [""] * width
            code, name, description = (cells[columns[role]] if role in columns else "" for role in _HEADINGS)
            if not code or not (name or description):
                raise _refusal(
                    place, "needs a code, and a name or a description. Fill them in, or delete the row"
                )
            if max(map(len, (code, name, description))) > _LONGEST_CELL:
                raise _refusal(place, f"has a cell of more than {_LONGEST_CELL:,} characters")
            if code.casefold() == NONE or ";" in code:
                raise _refusal(place, f"needs another code: “{NONE}” means no skill, and “;” joins two")
            yield place, SheetSkill(code, name or " ".join(description.split()[:_NAME_WORDS]), description)


def read_sheet(path: Path) -> list[SheetSkill]:
    """Read every table of skills in a CSV, TSV, XLSX or JSON Lines file."""
    skills: dict[str, SheetSkill] = {}
    with file_bytes(path) as data:
        for sheet in _sheets(path, data):
            for place, skill in _skills_in(sheet):
                if skills.setdefault(skill.code.casefold(), skill) != skill:
                    raise _refusal(place, f"has the code “{skill.code}”, which another skill has")
                if len(skills) > MOST_SKILLS:
                    raise _refusal("The sheet", f"has more than {MOST_SKILLS} skills. Adapt for one subject")
        if not skills:
            raise _refusal("No skills", "were found. List them under the headings code, name and description")
    return list(skills.values())
