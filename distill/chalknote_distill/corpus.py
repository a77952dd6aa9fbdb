"""Gathering the project's own text and outside sets into one checked corpus."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from msgspec import Struct

from chalknote_distill.ngss import standards_rows
from chalknote_distill.rows import CorpusError, Row, parse_row, read_objects

OWN_CORPUS = Path(str(files("chalknote_corpus")))
FOLDERS = ("train", "unlabelled", "labels", "dev", "ngss")


class Corpus(Struct):
    #: Labelled rows, and unlabelled ones for the teachers to label.
    train: list[Row]
    #: The half of the evaluation text that thresholds are tuned on.
    calibration: list[Row]
    #: The half that is reported.
    test: list[Row]


def fingerprint(row: Row) -> str:
    """What two copies of a text share, whatever their case, spacing and punctuation."""
    text = unicodedata.normalize("NFKC", " ".join([row.text, *sorted(row.choices)])).casefold()
    return re.sub(r"\W+", "", text) or text


def _objects(roots: Sequence[Path], folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for root in roots:
        for path in sorted((root / folder).glob("*.jsonl")):
            yield from read_objects(path)


def _training_rows(roots: Sequence[Path]) -> Iterator[tuple[str, Row]]:
    corrections: dict[str, tuple[str, dict[str, Any]]] = {}
    for place, fields in _objects(roots, "labels"):
        if not isinstance(fields.get("id"), str):
            raise CorpusError(f"{place}: labels need the id of their row")
        corrections[fields["id"]] = place, corrections.get(fields["id"], ("", {}))[1] | fields
    for folder in ("train", "unlabelled"):
        for place, fields in _objects(roots, folder):
            row = parse_row(fields, place, labelled=folder == "train")
            if row.id in corrections:
                labels_place, labels = corrections[row.id]
                row = parse_row(fields | labels, labels_place, labelled=True)
            yield place, row
    for root in roots:
        yield from ((str(root / "ngss"), row) for row in standards_rows(root / "ngss"))


def _evaluation_rows(roots: Sequence[Path]) -> Iterator[tuple[str, Row]]:
    for place, fields in _objects(roots, "dev"):
        # A set labelled in another scheme has choices but none of these labels.
        if {"kind", "is_goal", "idea"} & fields.keys() or "choices" not in fields:
            yield place, parse_row(fields, place, labelled=True)


def read_corpus(data: Sequence[Path] = ()) -> Corpus:
    """Read the project's corpus and each outside folder. A text that comes twice is kept once."""
    for root in data:
        if not any((root / folder).is_dir() for folder in FOLDERS):
            raise CorpusError(f"{root} has none of the folders {', '.join(FOLDERS)}.")
    roots = [OWN_CORPUS, *data]
    held_out = {fingerprint(row): (place, row) for place, row in _evaluation_rows(roots)}
    train: dict[str, Row] = {}
    for place, row in _training_rows(roots):
        key = fingerprint(row)
        if key in held_out:
            raise CorpusError(
                f"{place}: this text is also evaluation text, at {held_out[key][0]}. Remove one."
            )
        train.setdefault(key, row)

    halves: tuple[list[Row], list[Row]] = ([], [])
    for _, row in held_out.values():
        halves[hashlib.sha256(row.id.encode()).digest()[0] % 2].append(row)
    return Corpus(list(train.values()), *halves)
