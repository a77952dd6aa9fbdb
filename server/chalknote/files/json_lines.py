"""JSON Lines, or one JSON list, as a table whose headings are the keys."""

import json
import re
from collections.abc import Iterator

from chalknote.files.documents import Cell, damaged
from chalknote.files.limits import check_shape, limited
from chalknote.files.patterns import role_of

_SPACE = re.compile(r"\s*")
_HALF_CHARACTER = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
_LIST_KEYS = ("questions", "goals", "items", "records", "rows", "results", "data")


def _line(text: str, position: int) -> str:
    return "line " + str(text.count("\n", 0, position) + 1)


def _unwrapped(value: object) -> object:
    """The list in a file that is one object, such as ``{"title": "Cells", "questions": […]}``."""
    if not isinstance(value, dict):
        return value
    lists = [
        found for key, found in value.items() if key.casefold() in _LIST_KEYS and isinstance(found, list)
    ]
    is_record = any(
        role_of(key) in ("goal", "question", "text") and isinstance(value[key], str) for key in value
    )
    return lists[0] if len(lists) == 1 and not is_record else value


def _records(text: str) -> Iterator[dict[str, Cell]]:
    decoder = json.JSONDecoder(parse_constant=str)
    first, end = len(text) - len(text.lstrip()), 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
            if _HALF_CHARACTER.search(text, start, end):  # Half an emoji can't be written to any file.
                value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError) as error:
            # A record that is cut short is noticed only on a later line, but a list is one long record.
            position = getattr(error, "pos", start) if text[start] == "[" else start
            raise damaged(_line(text, position), "it is not valid JSON") from None
        if start == first and not text[end:].strip():
            value = _unwrapped(value)
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict | str):
                raise damaged(_line(text, start), 'each record must be an object, such as {"text": "…"}')
            yield record if isinstance(record, dict) else {"text": record}


def read_json_lines(text: str) -> list[list[Cell]]:
    headings: list[Cell] = []
    places: dict[str, int] = {}

    def row_of(number: int, record: dict[str, Cell]) -> list[Cell]:
        cells: dict[int, Cell] = {}
        for key, value in record.items():
            # Another letter case is the same key, unless one record has both.
            spelling = key.casefold() if places.get(key.casefold()) not in cells else f"\0{key}"
            if spelling not in places:
                places[spelling] = len(headings)
                headings.append(key)
            cells[places[spelling]] = value
        check_shape(number, len(headings))
        return [cells.get(place) for place in range(len(headings))]

    return [headings, *limited(row_of(*numbered) for numbered in enumerate(_records(text), 1))]
