"""Choosing the one next step for a goal, and the writer's words to quote in it."""

import re

from chalknote.manifest import Tips
from chalknote.results import Facet

_SENTENCE_END = re.compile(r"[.!?]+(?: +|$)|\n")
# Spelt out, because Python and JavaScript disagree on what \s holds.
_WORD = re.compile(r"[^ \t\r\n\xa0]+")
_LETTERS = re.compile(r"[a-z]+")


def quote(text: str, position: int, most_words: int) -> str:
    """The sentence that holds ``position``, cut to the words around it if it is long."""
    start, end = 0, len(text)
    for stop in _SENTENCE_END.finditer(text):
        if stop.end() <= position:
            start = stop.end()
        else:
            end = max(stop.start(), position + 1)
            break
    words = _WORD.findall(text, start, end)
    before = len(_WORD.findall(text, start, position))
    first = max(0, min(before - most_words // 3, len(words) - most_words))
    last = first + most_words
    return ("…" if first else "") + " ".join(words[first:last]) + ("…" if last < len(words) else "")


def choose_tips(
    text: str, missing: list[Facet], *, aim: str, vague: str, wording: Tips
) -> tuple[str, dict[Facet, str]]:
    """The tip to show, and a tip for each missing facet, for worksheets that give each its own box."""
    # Asking to sharpen a goal about body size would be asking for a number on it.
    about_body = not set(_LETTERS.findall(text.lower())).isdisjoint(wording.body_words)
    tips = {
        facet: (wording.body if about_body else wording.missing[facet]).replace(
            "{words}", " ".join(_WORD.findall(vague)) if facet == "specific" else aim
        )
        for facet in missing
    }
    return (tips[missing[0]] if missing else wording.complete.replace("{words}", aim)), tips
