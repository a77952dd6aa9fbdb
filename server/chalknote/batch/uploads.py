"""What the page sends about a file, and the work done on it, in a process of its own.

Readers and writers are imported inside each task, so that the helper's own process never holds them.
"""

import io
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from chalknote.batch.judging import Judged
from chalknote.bundle import read_bundle
from chalknote.errors import InputError
from chalknote.files.documents import ChoiceNeeded, Document, Selection, Subject
from chalknote.files.limits import MEGABYTE
from chalknote.manifest import Manifest

MOST_BYTES = 32 * MEGABYTE
MOST_ITEMS = 20_000
#: The byte before a reply. After ``REFUSED`` come the code and the message.
ANSWERED, REFUSED = b"+", b"-"
T = TypeVar("T")


class Upload(Struct, kw_only=True):
    name: str
    #: In base64.
    data: bytes
    subject: Subject | None = None
    columns: list[str] = []


class Download(Upload, kw_only=True):
    #: A file's ending, or ``qmatrix``.
    output: str
    answers: list[Judged]
    category: str = ""
    level: str | None = None


def decode(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise InputError("bad_json", "The body is not the JSON that this route takes.") from None


def _document(upload: Upload) -> Document:
    from chalknote.files.reading import read_document

    if len(upload.data) <= MOST_BYTES:
        document = read_document(upload.name, upload.data, Selection(upload.subject, upload.columns))
        if len(document.items) <= MOST_ITEMS:
            return document
    raise InputError(
        "too_long",
        f"The page takes up to {MOST_BYTES // MEGABYTE} MB and {MOST_ITEMS:,} rows. "
        "For more, run “chalknote goals” or “chalknote tag” in a terminal.",
    )


def read(body: bytes, manifest: Manifest) -> dict[str, Any]:
    """The file's items, or a ``question`` that the teacher must answer first."""
    try:
        document = _document(decode(body, Upload))
    except ChoiceNeeded as choice:
        return {"question": str(choice), "subject": choice.subject, "columns": choice.columns, "chosen": []}
    # One character past the limit is enough to be judged too long, and keeps the batches small.
    most = manifest.max_characters + 1
    return {
        "subject": document.subject,
        "format": document.format,
        "columns": document.columns,
        "chosen": document.chosen,
        "notes": document.notes,
        "items": [
            replace(item, text=" ".join([item.text, *item.choices])[:most], choices=())
            if len(item.text) + sum(map(len, item.choices)) > most
            else item
            for item in document.items
        ],
        "labels": manifest.labels,
        "tips": manifest.tips,
    }


def write(body: bytes, manifest: Manifest) -> dict[str, Any]:
    from chalknote.batch.outputs import Output
    from chalknote.batch.qmatrix import LEVELS, QMatrix
    from chalknote.files.moodle_tags import IMPORT_NOTE

    download = decode(body, Download)
    document = _document(download)
    if len(download.answers) != len(document.items):
        raise InputError("bad_answers", "There must be one answer for each of the file’s items.")
    out = io.BytesIO()
    if download.output == "qmatrix":
        if download.level is not None and download.level not in LEVELS:
            raise InputError("bad_level", f"The level must be one of {', '.join(LEVELS)}.")
        matrix = QMatrix(manifest.labels, download.level)
        for item, judged in zip(document.items, download.answers, strict=True):
            matrix.add(item, judged)
        matrix.write(out)
        notes = matrix.warnings()
    else:
        output = Output(document, manifest, download.output, download.name, download.category)
        output.write(download.answers, out)
        notes = [IMPORT_NOTE] if output.for_moodle else []
    return {"data": out.getvalue(), "notes": notes}


def main(task: str, model: str) -> None:
    """Answer the body on standard input."""
    work, manifest = {"read": read, "write": write}[task], read_bundle(Path(model)).manifest
    try:
        reply = ANSWERED + msgspec.json.encode(work(sys.stdin.buffer.read(), manifest))
    except InputError as refusal:
        reply = REFUSED + msgspec.json.encode([refusal.code, str(refusal)])
    sys.stdout.buffer.write(reply)


if __name__ == "__main__":
    main(*sys.argv[1:])
