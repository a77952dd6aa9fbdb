"""The words of a question, without the HTML or Markdown around them."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from chalknote.files.documents import GAP, Item
from chalknote.files.safe_xml import Element, local_name

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<!--")
#: For text that is not said to be HTML. It is narrow, since a question about code may hold a tag.
SURE_HTML = re.compile(r"</(?:p|div|span|b|i|strong|em|sub|sup)>|<br ?/?>|<img\s", re.IGNORECASE)
# In "If a<b and c>d", what follows the sign is neither the end of a tag nor an attribute.
_LESS_THAN = re.compile(
    r"<(?=[a-z])(?![\w:-]++(?:\s*+/?>|\s++(?:controls|autoplay|nowrap|(?:[\w-]++\s++){0,4}[\w:-]++\s*+=)))",
    re.IGNORECASE,
)
_POWER = re.compile(r"(?<=\d)(?=<sup\b[^<>]*+>[-−+]?\d)", re.IGNORECASE)
_MEDIA_LINK = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|mp3|ogg|wav|m4a|mp4|webm)$", re.IGNORECASE)
_MEDIA = {"img", "svg", "object", "embed", "iframe", "audio", "video", "canvas"}
_UNSEEN = {"script", "style", "head", "annotation", "feedbackInline", "rubricBlock"}
_GAPS = {"textEntryInteraction", "inlineChoiceInteraction", "gap", "printedVariable"}
_INLINE = {
    *("a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark", "q", "s"),
    *("small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var", "hottext", "mi", "mn", "mo"),
}


class Words(NamedTuple):
    text: str
    picture: bool = False


def tidy(text: str) -> str:
    return " ".join(text.split())


def words_of(root: Element, skipping: Iterable[str] = ()) -> Words:
    """What a reader sees of an HTML or QTI element, leaving out the elements named."""
    unseen = {*_UNSEEN, *skipping}
    parts: list[str] = []
    picture = False
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, node in walk:
        name = local_name(node)
        space = "" if name in _INLINE or not name else " "
        if event != "start":
            if node is not root:
                bar = "/" if node.getnext() is not None and local_name(node.getparent()) == "mfrac" else ""
                parts += [bar or space, "" if bar else node.tail or ""]
            continue
        picture = picture or name in _MEDIA or bool(name == "a" and _MEDIA_LINK.search(node.get("href", "")))
        if node is not root and (name in unseen or name in _MEDIA or name in _GAPS):
            parts.append(f" {GAP}" if name in _GAPS else "")
            walk.skip_subtree()
        else:
            parts += [space, node.text or ""]
    return Words(tidy("".join(parts)), picture)


def plain_words(source: str, markup: str = "html") -> Words:
    """``markup`` is ``plain``, ``markdown``, or anything else for HTML."""
    if markup.startswith("plain"):
        return Words(tidy(source))
    if markup == "markdown":
        from markdown_it import MarkdownIt  # Few banks need it.

        source = MarkdownIt().render(source)
    source = _POWER.sub("^", _LESS_THAN.sub("&lt;", source))  # Without the ^, 10 to the 8th reads as 108.
    if not _TAG.search(source):
        return Words(tidy(html.unescape(source)))
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    return words_of(etree.fromstring(b"<body>" + source.encode(errors="replace"), parser))


def question_item(name: str, stem: Iterable[Words], choices: Iterable[Words]) -> Item:
    stem, choices = list(stem), list(choices)
    return Item(
        " ".join(part.text for part in stem if part.text),
        [choice.text for choice in choices if choice.text],
        id=tidy(name),
        picture=any(part.picture for part in (*stem, *choices)),
    )


def paired(left: Words, right: Words) -> Words:
    """One line of a matching question."""
    return Words(" → ".join(filter(None, (left.text, right.text))), left.picture or right.picture)
