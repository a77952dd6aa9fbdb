"""Aiken, and quizzes as people type them: numbered questions with lettered choices."""

import re
from collections.abc import Iterator, Sequence

from chalknote.files.documents import Item, counted, damaged
from chalknote.files.patterns import ANSWER, LETTERED, NUMBERED

_NEXT_CHOICE = re.compile(r"(?<=\s)(?=\(?[b-hB-H]\) )|(?:(?<=\s\s)|(?<=\t))(?=[b-hB-H]\. )")
_KEY_HEADING = re.compile(r"(?:answers|answer key|mark scheme):?", re.IGNORECASE)
_AFTER_ANSWER = re.compile(r"(?:explanation|feedback|rationale|points?|marks?)\s*:", re.IGNORECASE)


def _letter(line: str) -> int | None:
    """Which choice a line says that it is, from 0."""
    found = LETTERED.match(line)
    return ord(found[1].lower()[0]) - ord("a") if found else None


def is_quiz(lines: Sequence[str]) -> bool:
    letters = set(map(_letter, lines))
    return (0 in letters and (1 in letters or any(map(ANSWER.match, lines)))) or _is_numbered(lines)


def _is_numbered(lines: Sequence[str]) -> bool:
    """As many numbers as sets of choices or, with no choices, on more than one line in three."""
    numbers = sum(bool(NUMBERED.match(line)) for line in lines)
    firsts = sum(_letter(line) == 0 for line in lines)
    return numbers >= (firsts or max(2, sum(map(bool, lines)) // 3 + 1))


def _one_choice_a_line(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        for part in [line] if _letter(line) is None else _NEXT_CHOICE.split(line):
            yield number, part.strip()


def _without_key(lines: Sequence[str], notes: list[str]) -> Sequence[str]:
    """An answer key at the end is numbered as the questions are."""
    start, *more = [at for at, line in enumerate(lines) if _KEY_HEADING.fullmatch(line)] or [0]
    if more or not start or any(line.endswith("?") or _letter(line) == 0 for line in lines[start:]):
        return lines
    notes.append(f"The answer key, from line {start + 1} on, was not read.")
    return lines[:start]


def read_quiz(lines: Sequence[str], notes: list[str]) -> Iterator[Item]:
    lines = _without_key(lines, notes)
    title_lines = 0
    numbered = _is_numbered(lines)
    stem: list[str] = []
    choices: list[str] = []
    begun = answered = after_gap = False

    for number, line in _one_choice_a_line(lines):
        letter = _letter(line)
        starts = bool(NUMBERED.match(line)) and numbered
        if not line:
            after_gap = True
            continue
        if numbered and not begun and not starts and not line.endswith("?"):
            title_lines += 1
        elif (stem and ANSWER.match(line)) or (answered and _AFTER_ANSWER.match(line)):
            answered = True
        elif stem and letter == len(choices) and not answered:
            choices.append(LETTERED.sub("", line))
        elif letter == 0 or (choices and letter is not None and letter < 8 and not (answered or after_gap)):
            raise damaged(f"line {number}", "this choice is out of order, or has no question above it")
        elif starts or not stem or answered or (after_gap and (bool(choices) or not numbered)):
            if stem:
                yield Item(" ".join(stem).strip(), choices)
            stem, choices, begun, answered = [NUMBERED.sub("", line)], [], True, False
        elif not choices:
            stem.append(line)
        elif numbered:
            choices[-1] += " " + line
        else:
            yield Item(" ".join(stem), choices)
            stem, choices = [line], []
        after_gap = False
    if title_lines:
        notes.append(
            f"Taken for a title, and not read: {counted(title_lines, 'line')} above the first question."
        )
    if stem:
        yield Item(" ".join(stem).strip(), choices)
