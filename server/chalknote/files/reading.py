"""Telling a file's format, and reading it."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from chalknote.errors import InputError
from chalknote.files import qti
from chalknote.files.archive import Archive
from chalknote.files.delimited import NO_SEPARATOR, read_delimited
from chalknote.files.documents import Cell, Document, Format, Item, Selection, Sheet, counted
from chalknote.files.gift import is_gift, read_gift
from chalknote.files.headings import find_header
from chalknote.files.json_lines import read_json_lines
from chalknote.files.limits import check_shape, check_size, limited
from chalknote.files.moodle import read_moodle
from chalknote.files.patterns import NUMBERED, PICTURE
from chalknote.files.safe_xml import parse, root_name
from chalknote.files.tables import read_tables
from chalknote.files.text import decode, lines
from chalknote.files.typed_quiz import is_quiz, read_quiz
from chalknote.files.workbook import WORKBOOK, read_workbook

_FORMATS = "CSV, TSV, XLSX, JSON Lines, text, Moodle XML, GIFT, Aiken and QTI"
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|quiz|questestinterop|assessmentItem|!DOCTYPE)")
_JSON = re.compile(r'\s*+\[?\s*\{\s*"')
_BARE_SEPARATOR = re.compile(r"[,;|](?! |\d{3}\b)")
_SAMPLE = 20_000
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\xd0\xcf\x11\xe0": "an old Office file, or one with a password",
    b"{\\rtf": "rich text",
}
_MOST_LINES_A_QUESTION = 12


def _unknown(what: str) -> InputError:
    return InputError("unknown_format", f"This file is {what}. Chalknote reads {_FORMATS}.")


def _bank(format: Format, items: Iterable[Item], selection: Selection) -> Document:
    if selection.subject == "goal":
        raise InputError("wrong_subject", "This file is a question bank, not a class’s goals.")
    if selection.columns or selection.sheets:
        raise InputError("bad_column", "This file is not a table, so it has no columns or sheets to choose.")
    return Document(format, "question", limited(items))


def _moodle_bank(format: Format, data: bytes, selection: Selection) -> Document:
    passed: list[str] = []
    items = read_moodle(data, passed) if format == "moodle" else read_gift(decode(data), passed)
    document = _bank(format, items, selection)
    if passed:
        document.notes.append(f"Left untagged: {counted(len(passed), 'description')}, from {passed[0]}.")
    return document


def _read_zip(data: bytes, selection: Selection) -> Document:
    archive = Archive(data)
    if WORKBOOK in archive.names:
        return read_tables("xlsx", read_workbook(data, archive), selection)
    if {"word/document.xml", "ppt/presentation.xml", "content.xml", "Index/Document.iwa"} & {*archive.names}:
        raise _unknown("from an office program, but not XLSX")
    return _bank("qti", qti.read_package(archive), selection)


def _read_xml(data: bytes, selection: Selection) -> Document:
    root = root_name(data)
    if root == "quiz":
        return _moodle_bank("moodle", data, selection)
    if root in qti.ROOTS:
        return _bank("qti", qti.read_qti(parse(data)), selection)
    raise _unknown("XML, but neither Moodle XML nor QTI questions")


def _read_list(text: str, selection: Selection) -> Document:
    """One goal or question a line, or a typed quiz."""
    check_shape(text.count("\n") // _MOST_LINES_A_QUESTION)
    written = [line.strip() for line in lines(text)]
    if selection.subject != "goal" and is_quiz(written):
        notes: list[str] = []
        document = _bank("text", read_quiz(written, notes), selection)
        document.notes = notes
        if selection.subject or any(item.choices for item in document.items):
            return document
    sheet = Sheet(limited([NUMBERED.sub("", line)] for line in written if line))
    return read_tables("text", [sheet], selection)


def _read_table(text: str, selection: Selection) -> Document:
    rows, delimiter = read_delimited(text)
    header = find_header(rows, selection)
    # In a list of one column, commas are the writer's own.
    listed = not _BARE_SEPARATOR.search(text, 0, _SAMPLE) if header is None else len(rows[header]) == 1
    if listed and delimiter != "\t":
        rows, delimiter = read_delimited(text, NO_SEPARATOR)[0], ","
    return read_tables("delimited", [Sheet(rows)], selection, delimiter)


def _is_table(text: str, selection: Selection) -> bool:
    """Excel's "Unicode text" is a table, as is any text whose first rows split under headings."""
    top = [line for line in text[:_SAMPLE].splitlines() if line.strip()][:40]
    split: list[list[Cell]] = [[*re.split("[,;\t]", line)] for line in top[:5]]
    header = find_header(split, selection)
    if header is not None and len(split[header]) > 1:
        # "Name, in order, the planets." splits under a heading too, but the lines below it don't split.
        below = split[header + 1 :]
        if sum(len(row) > 1 for row in below) * 2 >= len(below):
            return True
    tabbed = sum("\t" in line.strip() and not NUMBERED.match(line) for line in top)
    return tabbed * 2 > len(top) and not is_quiz(top)


def _read_text(data: bytes, suffix: str, selection: Selection) -> Document:
    text = decode(data)
    if suffix == ".gift":
        return _moodle_bank("gift", data, selection)
    if suffix in (".jsonl", ".ndjson", ".json") or _JSON.match(text):
        return read_tables("jsonl", [Sheet(read_json_lines(text), header=0)], selection)
    if suffix in (".csv", ".tsv"):
        return _read_table(text, selection)
    if selection.subject != "goal" and is_gift(text):
        return _moodle_bank("gift", data, selection)
    return _read_table(text, selection) if _is_table(text, selection) else _read_list(text, selection)


def _give_ids(items: list[Item]) -> None:
    """Each item keeps the file's name for it, made unique, or takes its number."""
    taken: set[str] = set()
    for number, item in enumerate(items, 1):
        item.id = item.id or str(number)
        while item.id in taken:
            item.id += f" ({number})"
        taken.add(item.id)


def read_document(name: str, data: bytes, selection: Selection) -> Document:
    """Read a file's goals or questions. Raises :class:`InputError`, with the cause, if it can't."""
    check_size(len(data))
    suffix = PurePath(name).suffix.lower()
    for signature, what in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise _unknown(what)
    if not data.strip():
        raise InputError("empty", "The file is empty.")
    if data.startswith(b"PK\x03\x04"):
        document = _read_zip(data, selection)
    elif suffix in (".xlsx", ".zip"):
        raise _unknown(f"named {suffix}, but is not one")
    elif suffix == ".xml" or _XML.match(data):
        data = data.lstrip()
        document = _read_xml(data, selection)
    else:
        document = _read_text(data, suffix, selection)
    if document.format in ("xlsx", "moodle", "gift"):
        document.data = data
    _give_ids(document.items)
    if document.subject == "question":
        for item in document.items:
            item.picture = item.picture or bool(PICTURE.search(item.text))
    if not document.items:
        document.notes.append(f"The file holds no {document.subject}s: none of its rows is filled in.")
    return document
