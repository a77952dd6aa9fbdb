"""GIFT, Moodle's text format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from chalknote.files.documents import GAP, Item, damaged
from chalknote.files.markup import Words, paired, plain_words, question_item
from chalknote.files.moodle_tags import PREFIX, tag_for, under_category
from chalknote.files.text import lines

_CATEGORY = "$CATEGORY:"
# While a question is split up, each escaped character hides as a surrogate, which decoded text never holds.
_ESCAPED = re.compile(r"\\([\\:#={}~n])")
_HIDDEN_FROM = 0xD800
_REVEALED = {_HIDDEN_FROM + ord(sign): sign for sign in "\\:#={}~"} | {_HIDDEN_FROM + ord("n"): "\n"}
_MARKUP = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_WEIGHT = re.compile(r"\s*%-?[\d.]+%")
_ID = re.compile(r"\[id:((?:\\\]|[^\]\n]){1,255})\]")
_OWN_TAG = re.compile(rf" ?\[tag: ?{PREFIX}[^\[\]\n]*\]", re.IGNORECASE)
_SIGNS = re.compile(r"^[ \t]*(?:::.+::|\$CATEGORY:)|\{\s*+(?:[=~#]|(?:T|F|TRUE|FALSE)?\s*[#}])", re.MULTILINE)
_AIKEN_ANSWER = re.compile(r"^ANSWER: ?[A-Z][ \r]*$", re.MULTILINE | re.IGNORECASE)


def is_gift(text: str) -> bool:
    return bool(_SIGNS.search(text)) and not _AIKEN_ANSWER.search(text)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("//")


@dataclass(slots=True)
class _Block:
    """A question with its comments, a category line, or an empty line."""

    number: int
    lines: list[str]

    @property
    def body(self) -> str:
        written = "".join(line for line in self.lines if not _is_comment(line)).strip()
        return _ESCAPED.sub(lambda found: chr(_HIDDEN_FROM + ord(found[1])), written)


def _blocks(text: str) -> Iterator[_Block]:
    block = _Block(1, [])
    for number, line in enumerate(lines(text), 1):
        if line.strip() and not line.lstrip().startswith(_CATEGORY):
            block.lines.append(line)
        else:
            yield block
            yield _Block(number, [line])
            block = _Block(number + 1, [])
    yield block


def _is_question(body: str) -> bool:
    return ("{" in body or "}" in body) and not body.startswith(_CATEGORY)


def _words(source: str, markup: str) -> Words:
    if named := _MARKUP.match(source):
        source, markup = source[named.end() :], named[1]
    return plain_words(source.translate(_REVEALED), markup)


def _choices(answers: str, markup: str) -> list[Words]:
    answers = answers.partition("####")[0].strip()
    if answers.partition("#")[0].strip().upper() in ("T", "F", "TRUE", "FALSE"):
        return [Words("True"), Words("False")]
    options = [_WEIGHT.sub("", option.partition("#")[0], 1) for option in re.split("[=~]", answers)]
    if "~" in answers and not answers.startswith("#"):
        return [_words(option, markup) for option in options]
    if "->" in answers:
        pairs = (option.partition("->") for option in options)
        return [paired(_words(left, markup), _words(right, markup)) for left, _, right in pairs]
    return []  # What a pupil must type is no choice.


def _item(block: _Block, body: str) -> Item:
    name = ""
    if body.startswith("::") and "::" in body[2:]:
        name, _, body = body[2:].partition("::")
    before, _, rest = body.partition("{")
    answers, closed, after = rest.partition("}")
    if not closed or "}" in before:
        raise damaged(
            f"line {block.number}", "this question’s { and } don’t match, or an empty line splits it"
        )
    if "{" in rest or "}" in after:
        problem = (
            "there is a second pair of braces. Put an empty line between questions, or write \\{ and \\}"
        )
        raise damaged(f"line {block.number}", problem)
    markup = named[1] if (named := _MARKUP.match(before)) else "moodle"
    stem = _words(before + GAP + after, markup)
    # Answers at the end of a finished sentence leave no gap in it.
    asked, _, tail = stem.text.rpartition(GAP)
    if not any(map(str.isalnum, tail)) and (
        not tail.strip() or asked.rstrip().endswith(("?", ".", ":", "!"))
    ):
        stem = _words(before, markup)
    if stated := _ID.search("".join(filter(_is_comment, block.lines))):
        name = stated[1]
    return question_item(name.translate(_REVEALED), [stem], _choices(answers, markup))


def read_gift(text: str, descriptions: list[str]) -> Iterator[Item]:
    for block in _blocks(text):
        if _is_question(body := block.body):
            yield _item(block, body)
        elif body and not body.startswith(_CATEGORY):
            descriptions.append(f"line {block.number}")


def _retagged(block: _Block, labels: Sequence[str], newline: str) -> list[str]:
    kept: list[str] = []
    for line in block.lines:
        cleaned = _OWN_TAG.sub("", line) if _is_comment(line) else line
        if cleaned == line or cleaned.strip() != "//":
            kept.append(cleaned)
    if labels:
        start = next(at for at, line in enumerate(kept) if not _is_comment(line))
        kept.insert(start, "//" + "".join(f" [tag:{tag_for(label)}]" for label in labels) + newline)
    return kept


def write_gift(text: str, labels: Iterator[Sequence[str]], category: str, out: IO[bytes]) -> None:
    newline = "\r\n" if "\r\n" in text else "\n"
    placed = not category
    for block in _blocks(text):
        body, written = block.body, block.lines
        if _is_question(body):
            written = _retagged(block, next(labels), newline)
        if category and body.startswith(_CATEGORY):
            path = under_category(written[0].partition(_CATEGORY)[2], category)
            written, placed = [f"{_CATEGORY} {path}{newline}"], True
        elif body and not placed:
            written, placed = [f"{_CATEGORY} {under_category('', category)}{newline * 2}", *written], True
        out.write("".join(written).encode())
