"""Moodle XML."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import IO

from lxml import etree

from chalknote.files.documents import GAP, Item
from chalknote.files.markup import Words, paired, plain_words, question_item
from chalknote.files.moodle_tags import is_own, tag_for, under_category
from chalknote.files.safe_xml import Element, children, chunks_of, rewrite

_CLOZE = re.compile(r"\{\d*:([A-Z_]+):((?:[^\\{}]|\\.)*+)\}")
_CLOZE_OPTION = re.compile(r"(?:^|~)(?:=|%-?[\d.]+%)?((?:[^\\~#]|\\.)*+)(?:[^\\~]|\\.)*+")
_NUMBERED_GAP = re.compile(r"\[\[\d+\]\]")
# The answers of these are what a pupil may type, which the pupil never sees.
_TYPED = {"shortanswer", "numerical", "calculated", "calculatedsimple", "essay"}


def _words(holder: Element | None) -> Words:
    if holder is None:
        return Words("")
    text = holder.find("text")
    if text is not None and len(text):  # HTML that was written without being escaped.
        return plain_words(etree.tostring(text, encoding="unicode", with_tail=False))
    return plain_words(holder.findtext("text") or "", holder.get("format", "html"))


def _is_question(node: Element) -> bool:
    return node.tag == "question" and node.get("type") not in ("category", "description")


def _item(question: Element) -> Item:
    text, picture = _words(question.find("questiontext"))
    choices = [] if question.get("type") in _TYPED else [_words(node) for node in question.iterfind("answer")]
    choices += [
        paired(_words(node), _words(node.find("answer"))) for node in question.iterfind("subquestion")
    ]
    choices += [_words(node) for node in question.iterchildren("dragbox", "selectoption", "drag")]
    for kind, options in _CLOZE.findall(text):
        if kind.startswith("M"):  # MULTICHOICE, MULTIRESPONSE and their short forms.
            choices += [
                Words(re.sub(r"\\(.)", r"\1", option).strip()) for option in _CLOZE_OPTION.findall(options)
            ]
    stem = Words(
        _NUMBERED_GAP.sub(GAP, _CLOZE.sub(GAP, text)),
        picture or bool(question.findtext("image", "").strip()) or question.find("file") is not None,
    )
    name = question.findtext("idnumber") or question.findtext("name/text") or ""
    return question_item(name, [stem], dict.fromkeys(choices) if _CLOZE.search(text) else choices)


def read_moodle(data: bytes, descriptions: list[str]) -> Iterator[Item]:
    for node in children(chunks_of(io.BytesIO(data)), "quiz"):
        if _is_question(node):
            yield _item(node)
        elif node.tag == "question" and node.get("type") == "description":
            descriptions.append(f"line {node.sourceline}")


def _retag(question: Element, labels: Sequence[str]) -> None:
    tags = question.find("tags")
    if tags is None:
        tags = etree.SubElement(question, "tags")
        tags.tail = "\n  "
    for tag in tags.findall("tag"):
        if is_own(tag.findtext("text") or ""):
            tags.remove(tag)
    for label in labels:
        etree.SubElement(etree.SubElement(tags, "tag"), "text").text = tag_for(label)


def _category(path: str) -> Element:
    question = etree.Element("question", type="category")
    etree.SubElement(etree.SubElement(question, "category"), "text").text = path
    question.tail = "\n"
    return question


def write_moodle(data: bytes, labels: Iterator[Sequence[str]], category: str, out: IO[bytes]) -> None:
    def edit(_quiz: Element, nodes: Iterator[Element]) -> Iterator[Element]:
        placed = not category
        for node in nodes:
            path = node.find("category/text") if node.get("type") == "category" else None
            if category and path is not None:
                path.text, placed = under_category(path.text or "", category), True
            elif node.tag == "question" and not placed:
                placed = True
                yield _category(under_category("", category))
            if _is_question(node):
                _retag(node, next(labels))
            yield node

    rewrite(chunks_of(io.BytesIO(data)), out, "quiz", edit)
