"""Parsing XML without following its entities or links."""

import io
import secrets
from collections.abc import Callable, Iterable, Iterator
from typing import IO

from lxml import etree

from chalknote.errors import InputError
from chalknote.files.documents import damaged

Element = etree._Element
_CHUNK_BYTES = 64 * 1024


def local_name(node: Element | None) -> str:
    """An element's name without its namespace. A comment has none."""
    return node.tag.rpartition("}")[2] if node is not None and isinstance(node.tag, str) else ""


def chunks_of(source: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: source.read(_CHUNK_BYTES), b"")


def _growing(source: Iterator[bytes], part: str, container: str | None) -> Iterator[tuple[Element, bool]]:
    """The first element named ``container``, or the root, after each chunk, and whether it is whole."""
    parser = etree.XMLPullParser(
        events=("start",),
        tag=container and f"{{*}}{container}",
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        strip_cdata=False,
        huge_tree=True,  # One picture in a Moodle bank can pass libxml2's 10 MB for a text node.
    )
    found: Element | None = None
    whole = False
    while not whole:
        try:
            if chunk := next(source, b""):
                parser.feed(chunk)
            else:
                whole = True
                parser.close()
        except etree.XMLSyntaxError as error:
            # The parser's own message may quote the text.
            place = f"{part}{part and ', '}line {error.position[0]}, column {error.position[1]}"
            raise damaged(place, "the XML is cut short" if whole else "the XML is not valid") from None
        for _, element in parser.read_events():
            if found is None:
                found = element
                declarations = element.getroottree().docinfo.internalDTD
                if declarations is not None and declarations.entities():
                    raise InputError("entities", "The file declares XML entities, which are never followed.")
        if found is not None:
            yield found, whole
    if found is None:
        raise damaged(part or "line 1", f"it has no <{container}>")


def root_name(data: bytes, part: str = "") -> str:
    return local_name(next(_growing(chunks_of(io.BytesIO(data)), part, None))[0])


def parse(data: bytes, part: str = "") -> Element:
    *_, (root, _) = _growing(chunks_of(io.BytesIO(data)), part, None)
    return root


def _stream(source: Iterator[bytes], part: str, container: str) -> Iterator[Element]:
    """The container, then each of its children, which is dropped from the tree to keep memory flat."""
    begun = False
    for parent, whole in _growing(source, part, container):
        finished = parent[:] if whole else parent[:-1]
        if not begun and (finished or whole):
            begun = True
            yield parent
        for child in finished:
            yield child  # While it is still in place, so that it keeps its namespaces' prefixes.
            parent.remove(child)


def children(source: Iterator[bytes], container: str, part: str = "") -> Iterator[Element]:
    stream = _stream(source, part, container)
    next(stream)
    return stream


def rewrite(
    source: Iterator[bytes],
    out: IO[bytes],
    container: str,
    edit: Callable[[Element, Iterator[Element]], Iterable[Element]],
    part: str = "",
) -> None:
    """Copy a document as UTF-8. ``edit`` gets the container and its children, and gives the new children."""
    stream = _stream(source, part, container)
    parent = next(stream)
    marker = secrets.token_hex()

    def around_children() -> list[bytes]:
        text, parent.text = parent.text or "", (parent.text or "") + marker
        whole = etree.tostring(parent.getroottree(), encoding="UTF-8", xml_declaration=True)
        parent.text = text
        return whole.split(marker.encode())

    # ``edit`` is called first, so that it may change what stands above the container.
    edited = edit(parent, stream)
    out.write(around_children()[0])
    for child in edited:
        out.write(etree.tostring(child, encoding="utf-8"))
    out.write(around_children()[1] + b"\n")
