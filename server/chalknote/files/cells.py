"""A cell's value as text, and its place as a spreadsheet names it."""

import json
import sys

from chalknote.files.documents import Cell

_LONGEST_SHARED = 4


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return str(cell)


def shared(cell: Cell) -> Cell:
    """One copy of a short text, such as a class's name, however many rows hold it."""
    return sys.intern(cell) if type(cell) is str and len(cell) <= _LONGEST_SHARED else cell


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def column_index(letters: str) -> int:
    index = 0
    for letter in letters.upper():
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1
