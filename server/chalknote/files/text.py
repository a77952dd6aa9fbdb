"""Bytes as text, and text as lines."""

import re
from collections.abc import Iterator

from bs4.dammit import UnicodeDammit

from chalknote.errors import InputError

# str.splitlines would also break at characters that people paste into a cell, such as U+2028.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# Text copied from a chat or a README often comes inside a code fence.
_FENCED = re.compile(r"\s*+```\w*+(.*)```\s*+", re.DOTALL)


def decode(data: bytes) -> str:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise InputError(
            "unknown_format",
            f"This is not text that Chalknote can read: line {line} holds a zero byte. "
            "Save it as CSV UTF-8 or XLSX.",
        )
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


def lines(text: str) -> Iterator[str]:
    """Each line, with its ending."""
    return (line[0] for line in _LINE.finditer(text))
