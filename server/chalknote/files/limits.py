"""The most that a file may hold."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from chalknote.errors import InputError

MEGABYTE = 1024 * 1024
MOST_BYTES = 200 * MEGABYTE
MOST_UNZIPPED_BYTES = 300 * MEGABYTE
MOST_ROWS = 200_000
MOST_CELLS = 5_000_000
MOST_COLUMNS = 2_000

T = TypeVar("T")


def too_large(what: str) -> InputError:
    return InputError("too_long", f"The file is too large: it has more than {what}. Split it into parts.")


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise too_large(f"{MOST_BYTES // MEGABYTE} MB")


def check_shape(rows: int, columns: int = 1) -> None:
    for count, most, noun in (
        (rows, MOST_ROWS, "rows or questions"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise too_large(f"{most:,} {noun}")


def limited(rows: Iterable[T]) -> list[T]:
    """All the rows, or a refusal as soon as there are too many."""
    taken = list(islice(rows, MOST_ROWS + 1))
    check_shape(len(taken))
    return taken
