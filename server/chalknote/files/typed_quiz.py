"""Aiken, and quizzes as people type them: numbered questions with lettered choices."""

import re
from collections.abc import Iterator, Sequence

from chalknote.files.documents import Item, counted, damaged
from chalknote.files.patterns import AFTER_ANSWER, ANSWER, KEY_HEADING, LETTERED, NEXT_CHOICE, NUMBERED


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
        for part in [line] if _letter(line) is None else NEXT_CHOICE.split(line):
            yield number, part.strip()


def _without_key(lines: Sequence[str], notes: list[str]) -> Sequence[str]:
    """An answer key at the end is numbered as the questions are."""
    start, *more = [at for at, line in enumerate(lines) if KEY_HEADING.match(line)] or [0]
    if more or not start or any(line.endswith("?") or _letter(line) == 0 for line in lines[start:]):
        return lines
    notes.append(f"The answer key, from line {start + 1} on, was not read.")
    return lines[:start]


def _number(line: str) -> int | None:
    found = NUMBERED.match(line)
    return int(re.sub(r"\D", "", found[0])) if found else None


def _stem_end(lines: Sequence[str], lead: int) -> int | None:
    """Where the choices start, if this line opens a stem that lists statements: "1. …", "2. …"."""
    end = lead + 1
    while end < len(lines) and _number(lines[end]) == end - lead and not lines[end].endswith(("?", ":")):
        end += 1
    if end - lead < 3 or end == len(lines) or not lines[lead]:
        return None
    closing = lines[end].endswith(("?", ":")) and _number(lines[end]) is None and _letter(lines[end]) is None
    opening = lines[lead].endswith(("?", ":", "."))
    if not (opening or closing) or _letter(lines[lead]) is not None or ANSWER.match(lines[lead]):
        return None
    # Under a title, numbers that carry on after the choices are the questions' own.
    following = next(filter(None, (_number(lines[at]) for at in range(end, len(lines)))), None)
    if following == end - lead and _number(lines[lead]) is None:
        return None
    end += closing
    return end if end < len(lines) and _letter(lines[end]) == 0 else None


def _with_whole_stems(lines: Sequence[str]) -> Sequence[str]:
    """Aiken, with each stem that lists statements on one line. Empty lines keep the others in place."""
    if not any(map(ANSWER.match, lines)):
        return lines
    joined = list(lines)
    for lead in range(len(joined)):
        if end := _stem_end(joined, lead):
            joined[lead:end] = [" ".join(joined[lead:end]), *[""] * (end - lead - 1)]
    return joined


def read_quiz(lines: Sequence[str], notes: list[str]) -> Iterator[Item]:
    lines = _with_whole_stems(_without_key(lines, notes))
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
        elif (stem and ANSWER.match(line)) or (answered and AFTER_ANSWER.match(line)):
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
