"""QTI 1.2 and 2.x, as one XML file or a zipped package."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from chalknote.errors import InputError
from chalknote.files.archive import Archive
from chalknote.files.documents import Item, damaged
from chalknote.files.markup import SURE_HTML, Words, plain_words, question_item, words_of
from chalknote.files.safe_xml import Element, local_name, parse

ROOTS = ("questestinterop", "assessmentItem")
_CHOICES = ("simpleChoice", "inlineChoice", "simpleAssociableChoice", "gapText")
_MEDIA = ("matimage", "mataudio", "matvideo")


def _material(node: Element) -> Words:
    if local_name(node) in _MEDIA:
        return Words("", picture=True)
    if len(node):
        return words_of(node)
    html = "html" in (node.get("texttype") or local_name(node)) or local_name(node) == "mat_formattedtext"
    source = node.text or ""
    return plain_words(source, "html" if html or SURE_HTML.search(source) else "plain")


def _materials(holder: Element, outside: str = "") -> Words:
    parts = [
        _material(node)
        for node in holder.iter(
            *(f"{{*}}{name}" for name in ("mattext", "matemtext", "mat_formattedtext", *_MEDIA))
        )
        if not outside or next(node.iterancestors(f"{{*}}{outside}"), None) is None
    ]
    return Words(" ".join(part.text for part in parts if part.text), any(part.picture for part in parts))


def _version_1(item: Element, presentation: Element) -> Item:
    responses = presentation.findall(".//{*}response_lid")
    choices = [_materials(label) for label in presentation.iter("{*}response_label")]
    if len(responses) > 1:  # A matching question repeats its options for each thing to match.
        choices = list(dict.fromkeys(choices))
    stem = _materials(presentation, outside="response_label")
    return question_item(item.get("ident") or item.get("title", ""), [stem], choices)


def _version_2(item: Element) -> Item:
    bodies = item.findall("{*}itemBody")
    choices = [
        words_of(node) for body in bodies for node in body.iter(*(f"{{*}}{name}" for name in _CHOICES))
    ]
    return question_item(item.get("identifier", ""), (words_of(body, _CHOICES) for body in bodies), choices)


def read_qti(root: Element) -> Iterator[Item]:
    if local_name(root) == "assessmentItem":
        yield _version_2(root)
    elif local_name(root) == "questestinterop":
        for item in root.iter("{*}item"):
            kinds = [entry.text for entry in item.iter("{*}fieldentry")]
            if "text_only_question" not in kinds:  # Canvas's instructions between questions.
                presentation = item.find("{*}presentation")
                yield (
                    Item("", id=item.get("ident", ""))
                    if presentation is None
                    else _version_1(item, presentation)
                )


def read_package(archive: Archive) -> Iterator[Item]:
    """Every question in the zip: in its test's order if it has one, else in the zip's."""
    found: dict[str, list[Item]] = {}
    ordered: list[str] = []
    for name in archive.names:
        if name.lower().endswith((".xml", ".qti", ".dat")) and not posixpath.basename(name).startswith("._"):
            data = archive.read(name)
            if name.lower().endswith(".dat") and b"<" not in data[:8]:  # Not every .dat file is XML.
                continue
            root = parse(data, name)
            found[name] = list(read_qti(root))
            for link in root.iter("{*}assessmentItemRef"):
                ordered.append(posixpath.normpath(posixpath.join(name, "..", unquote(link.get("href", "")))))
    if not any(found.values()):
        raise InputError(
            "unknown_format", "This zip holds no QTI questions. Unzip it, and give the file inside."
        )
    seen: set[tuple[str, ...]] = set()
    for name in dict.fromkeys([*ordered, *found]):
        if name not in found:
            raise damaged(name, "the test lists this question, but the zip doesn’t hold it")
        # A Canvas course holds each quiz twice, in two files.
        items = [((item.id, item.text, *item.choices), item) for item in found[name]]
        yield from (item for key, item in items if key not in seen)
        seen.update(key for key, _ in items)
