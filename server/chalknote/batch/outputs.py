"""Writing a judged file in each form that a teacher can ask for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import IO, Any

import msgspec

from chalknote.batch import labels
from chalknote.batch.judging import Judged
from chalknote.errors import InputError
from chalknote.files.documents import Document, Item
from chalknote.files.gift import write_gift
from chalknote.files.moodle import write_moodle
from chalknote.files.text import decode
from chalknote.manifest import Manifest

_REPORT = Path(__file__).parent.parent / "static" / "report-template.txt"
_REPORT_DATA = b"CHALKNOTE_RESULTS"
_FOR_ALL = (".csv", ".tsv", ".xlsx", ".jsonl", ".html")
#: The endings under which a bank is written back in its own format.
TAGGED = {"moodle": (".xml",), "gift": (".gift", ".txt")}


def describe(item: Item) -> dict[str, Any]:
    return {"id": item.id, "text": item.text, "choices": item.choices, "name": item.name, "group": item.group}


def _own_fields(document: Document) -> Iterator[dict[str, Any]]:
    """A JSON record's keys may be the same as an answer's, so they are kept apart."""
    if document.format != "jsonl" or not document.sheets:
        return repeat({})
    sheet = document.sheets[0]
    records = (zip(sheet.rows[0], sheet.rows[index], strict=False) for index in sheet.item_rows)
    return ({"fields": {key: value for key, value in record if value is not None}} for record in records)


@dataclass(frozen=True)
class Output:
    """Made before any work is done, so that a form which can't be written is refused at once."""

    document: Document
    manifest: Manifest
    suffix: str
    title: str = ""
    category: str = ""

    def __post_init__(self) -> None:
        own = TAGGED.get(self.document.format, ())
        if self.suffix not in (*_FOR_ALL, *own):
            endings = ", ".join((*own[:1], *_FOR_ALL))
            raise InputError("bad_output", f"The results of this file can be saved as {endings}.")
        if self.category and self.suffix not in own:
            raise InputError("bad_output", "A category is for Moodle XML or GIFT saved in its own format.")

    @property
    def for_moodle(self) -> bool:
        return self.suffix not in _FOR_ALL

    def write(self, answers: Iterable[Judged], out: IO[bytes]) -> None:
        """``answers`` holds one for each item, and is read as it is needed."""
        document = self.document
        if self.suffix == ".jsonl":
            for item, judged, fields in zip(document.items, answers, _own_fields(document), strict=False):
                out.write(msgspec.json.encode({**judged, **describe(item), **fields}) + b"\n")
        elif self.suffix == ".html":
            self._write_report(answers, out)
        elif not self.for_moodle:
            self._write_table(answers, out)
        elif document.format == "moodle":
            write_moodle(document.data, map(labels.tags, answers), self.category, out)
        else:
            write_gift(decode(document.data), map(labels.tags, answers), self.category, out)

    def _write_table(self, answers: Iterable[Judged], out: IO[bytes]) -> None:
        from chalknote.files.table_output import write_csv, write_xlsx  # XlsxWriter is slow to import.

        document, vocabulary = self.document, self.manifest.labels
        headings = labels.headings(document.subject, vocabulary)
        added = (labels.cells(document.subject, vocabulary, judged) for judged in answers)
        if self.suffix == ".xlsx":
            write_xlsx(document, headings, added, out)
        else:
            comma = ";" if document.delimiter == ";" else ","  # Where Excel wrote semicolons, it wants them.
            write_csv(document, headings, added, out, "\t" if self.suffix == ".tsv" else comma)

    def _write_report(self, answers: Iterable[Judged], out: IO[bytes]) -> None:
        """The page that ``extension/src/results`` is built into, around JSON Lines: a heading, then rows."""

        def write_line(value: object) -> None:
            # With no "<" in it, nothing that a pupil wrote can end the script element.
            out.write(msgspec.json.encode(value).replace(b"<", b"\\u003c") + b"\n")

        before, after = _REPORT.read_bytes().split(_REPORT_DATA, 1)
        out.write(before)
        write_line(
            {
                "subject": self.document.subject,
                "title": self.title,
                "labels": self.manifest.labels,
                "tips": self.manifest.tips,
            }
        )
        for item, judged in zip(self.document.items, answers, strict=True):
            write_line({**judged, **describe(item)})
        out.write(after)
