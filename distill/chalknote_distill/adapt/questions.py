"""A school's questions, with whichever of its skills they have been given."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from chalknote.errors import InputError
from chalknote.files.cells import cell_text
from chalknote.files.columns import Columns
from chalknote.files.documents import Cell, Document, Selection, Sheet
from chalknote.files.patterns import simplified
from chalknote.files.reading import read_document
from chalknote_distill.adapt.sheet import NONE, SheetSkill, file_bytes
from chalknote_distill.corpus import fingerprint
from chalknote_distill.rows import Row

MOST_QUESTIONS = 20_000
#: The headings of a column of labels, the surest first.
_LABEL_HEADINGS = (r"skills?(?: ?codes?)?", "chalknote skills", "codes?|labels?", "standards?|subject")


@dataclass(frozen=True)
class Question:
    text: str
    choices: Sequence[str] = ()
    #: Places in the sheet of skills. Empty means that no skill fits, and None that nobody has said.
    skills: tuple[int, ...] | None = None


class SkillFinder:
    """Finds skills by their codes or names, in any letter case."""

    def __init__(self, skills: Sequence[SheetSkill]) -> None:
        self._places = {simplified(skill.name): at for at, skill in enumerate(skills)}
        names = [simplified(skill.name) for skill in skills]
        self._places = {name: at for name, at in self._places.items() if names.count(name) == 1}
        self._places |= {simplified(skill.code): at for at, skill in enumerate(skills)}

    def __call__(self, cell: Cell, place: str) -> tuple[int, ...] | None:
        if isinstance(cell, list):
            labels = [cell_text(label.get("code") if isinstance(label, dict) else label) for label in cell]
        elif (text := simplified(cell_text(cell))) in ("", NONE):
            return () if text else None
        else:
            labels = (
                [text] if text in self._places else re.split(";" if ";" in text else "[,|]", cell_text(cell))
            )
        for label in labels:
            if label.strip() and simplified(label) not in self._places:
                raise InputError(
                    "bad_skill", f"{place} has “{label.strip()[:80]}”, which is not in the skills sheet."
                )
        return tuple(sorted({self._places[simplified(label)] for label in labels if label.strip()}))


def _label_column(sheet: Sheet) -> int | None:
    headings = [simplified(heading) for heading in Columns(sheet).headings]
    places = (
        at for pattern in _LABEL_HEADINGS for at, text in enumerate(headings) if re.fullmatch(pattern, text)
    )
    return next(places, None)


def _labels(document: Document, find: SkillFinder) -> Iterator[tuple[int, ...] | None]:
    columns = [_label_column(sheet) for sheet in document.sheets]
    if all(column is None for column in columns):
        raise InputError("bad_column", "Labelled questions need a table with a column headed “skill”.")
    for sheet, column in zip(document.sheets, columns, strict=True):
        for index in sheet.item_rows:
            row = sheet.rows[index]
            place = f"Record {index}" if document.format == "jsonl" else f"Row {index + 1}"
            yield find(row[column] if column is not None and column < len(row) else None, place)


def read_questions(
    path: Path, columns: Sequence[str] = (), find: SkillFinder | None = None
) -> list[Question]:
    """Read any file that ``chalknote tag`` reads. With ``find``, read its column of skills too."""
    with file_bytes(path) as data:
        document = read_document(path.name, data, Selection("question", columns))
        labels = _labels(document, find) if find else [None] * len(document.items)
        pairs = zip(document.items, labels, strict=True)
        return [Question(item.text, item.choices, skills) for item, skills in pairs if item.text.strip()]


def distinct(questions: Iterable[Question]) -> list[Question]:
    """Keep each question once, with its last label: a copy in another fold would flatter the report."""
    kept: dict[str, Question] = {}
    for question in questions:
        key = fingerprint(Row(id="", text=question.text, choices=list(question.choices)))
        if question.skills is not None or key not in kept:
            kept[key] = question
    if len(kept) > MOST_QUESTIONS:
        raise InputError(
            "too_long", f"There are {len(kept):,} questions, and the limit is {MOST_QUESTIONS:,}."
        )
    return list(kept.values())
