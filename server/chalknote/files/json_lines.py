"""JSON Lines, or one JSON list, as a table whose headings are the keys."""

import json
import re
from collections.abc import Iterator

from chalknote.files.documents import Cell, damaged
from chalknote.files.limits import check_shape, limited

_SPACE = re.compile(r"\s*")
_HALF_CHARACTER = re.compile(r"\\ud[89a-f]", re.IGNORECASE)


def _line(text: str, position: int) -> str:
    return "line " + str(text.count("\n", 0, position) + 1)


def _records(text: str) -> Iterator[dict[str, Cell]]:
    decoder = json.JSONDecoder(parse_constant=str)
    end = 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
            if _HALF_CHARACTER.search(text, start, end):  # Half an emoji can't be written to any file.
                value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError) as error:
            # A record that is cut short is noticed only on a later line, but a list is one long record.
            position = getattr(error, "pos", start) if text[start] == "[" else start
            raise damaged(_line(text, position), "it is not valid JSON") from None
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
