"""One row of the corpus, and reading files of them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from chalknote.errors import ChalknoteError
from chalknote.results import FACETS, Span
from chalknote_distill.scheme import CONCEPTS, IDEAS, STANDARDS, topic_of


class CorpusError(ChalknoteError):
    """The corpus can't be trained on as it is."""


class Row(Struct, kw_only=True, omit_defaults=True):
    """A text with whichever labels it has. For a question's labels, null means "none" and unset "unknown"."""

    id: str
    text: str
    source: str = "unknown"
    choices: list[str] = []
    #: A fragment is part of a goal, as typed in one box of a worksheet: it has facets but teaches no kind.
    kind: Literal["goal", "question", "other", "fragment"] | None = None
    specific: bool | None = None
    measurable: bool | None = None
    time_bound: bool | None = None
    care: bool | None = None
    spans: list[Span] | None = None
    topic: str | UnsetType | None = UNSET
    idea: str | UnsetType | None = UNSET
    standard: str | UnsetType | None = UNSET
    concepts: list[str] | None = None
    #: The facets or concepts on which readers disagreed.
    disputed: list[str] = []
    #: The kind of writing, by which evaluation rows are reported.
    style: str | None = None

    @property
    def facets(self) -> list[bool | None]:
        return [getattr(self, facet) for facet in FACETS]

    @property
    def is_question(self) -> bool:
        return self.kind == "question" or bool(self.choices) or self.idea is not UNSET


def _check(row: Row) -> None:
    if not row.text.strip():
        raise ValueError("the text is empty")
    if row.kind in ("goal", "fragment") and None in row.facets:
        raise ValueError("a goal needs specific, measurable and time_bound")
    if any(not 0 <= span["start"] < span["end"] <= len(row.text) for span in row.spans or []):
        raise ValueError("a span lies outside the text")
    for label, known in ((row.idea, IDEAS), (row.standard, STANDARDS)):
        if label is not UNSET and label not in known:
            raise ValueError(f"unknown label {label}")
    if unknown := set(row.concepts or []) - set(CONCEPTS):
        raise ValueError(f"unknown concept {min(unknown)}")
    if unknown := set(row.disputed) - {*FACETS, *CONCEPTS}:
        raise ValueError(f"{min(unknown)} is disputed, but is no facet or concept")
    if row.topic is not UNSET and (row.idea is UNSET or row.topic != topic_of(row.idea)):
        raise ValueError("the topic is not that of the idea")


def parse_row(fields: dict[str, Any], place: str, *, labelled: bool) -> Row:
    """Check a row. In a labelled file, a row that doesn't name its kind shows it by the labels it has."""
    if labelled and "kind" not in fields:
        asks = "idea" in fields or "topic" in fields
        has_aim = fields.get("is_goal", fields.get("specific") is not None)
        fields = {**fields, "kind": "question" if asks else "goal" if has_aim else "other"}
    try:
        row = msgspec.convert(fields, Row)
        _check(row)
    except (msgspec.ValidationError, ValueError) as error:
        raise CorpusError(f"{place}: {error}") from error
    return row


def read_objects(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines file, with its file and line."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise CorpusError(f"{path}: cannot be read as UTF-8 text ({error})") from error
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{path}, line {number}"
            try:
                yield place, msgspec.json.decode(line, type=dict[str, Any])
            except msgspec.DecodeError as error:
                raise CorpusError(f"{place}: {error}") from error
