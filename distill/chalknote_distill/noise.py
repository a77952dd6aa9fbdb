"""Changes to a row that keep its labels true: typos, gaps, background sentences, a bare stem."""

import re
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from chalknote.results import Span
from chalknote_distill.recipe import Noise
from chalknote_distill.rows import Row
from chalknote_distill.spelling import misspell

BACKGROUND_SOURCE = "written-other-background"
FOLLOW_UP_SOURCE = "written-goals-follow-ups"

_FOLLOW_UP_BACKGROUND = 0.7
_GAP_RATE = 0.12


def splice(row: Row, start: int, end: int, new: str) -> Row:
    """Replace part of the text, moving the spans with their words."""
    shift = len(new) - (end - start)
    spans: list[Span] = [
        {
            "role": span["role"],
            "start": span["start"] + shift if span["start"] >= end else min(span["start"], start),
            "end": max(span["end"], end) + shift if span["end"] > start else span["end"],
        }
        for span in row.spans or []
    ]
    return replace(row, text=row.text[:start] + new + row.text[end:], spans=row.spans and spans)


def with_typos(row: Row, random: Random) -> Row:
    rate = 0.06 if row.is_question else random.choice((0.1, 0.3, 0.6))
    unpunctuated = random.random() < 0.4
    for found in reversed(list(re.finditer(r"[A-Za-z]{2,}|['’]|[.,?!](?= |$)", row.text))):
        if len(found[0]) == 1:
            if unpunctuated and len(row.text) > 1:
                row = splice(row, *found.span(), "")
        elif random.random() < rate:
            row = splice(row, *found.span(), misspell(found[0], random))
    return row


def with_gaps(row: Row, random: Random) -> Row:
    def thinned(text: str) -> str:
        return " ".join(word for word in text.split() if random.random() > _GAP_RATE) or text

    choices = random.sample(row.choices, len(row.choices))
    # What is left may no longer read as a question, so it teaches only the tags.
    return replace(row, text=thinned(row.text), choices=list(map(thinned, choices)), kind=None)


class Noiser:
    def __init__(self, rows: Sequence[Row], settings: Noise) -> None:
        self._settings = settings
        self._background = [row.text for row in rows if row.source == BACKGROUND_SOURCE]
        self._other = [row.text for row in rows if row.kind == "other" and not row.care]

    def among_sentences(self, row: Row, random: Random, most: int = 5) -> Row:
        """Set a row among sentences that state no aim, as a window of a long text would find it."""
        pool = self._background if self._background and random.random() < 0.75 else self._other
        if not pool:
            return row
        count = random.randint(1, most)
        sentences = (
            random.choices(pool, k=1) * count if random.random() < 0.15 else random.choices(pool, k=count)
        )
        room = 64 - len(row.text.split())
        while sentences and sum(len(sentence.split()) for sentence in sentences) > room:
            sentences.pop()
        cut = random.randint(0, len(sentences))
        before, after = "".join(s + " " for s in sentences[:cut]), "".join(" " + s for s in sentences[cut:])
        stop = "." if after and row.text[-1].isalnum() and random.random() < 0.7 else ""
        row = splice(splice(row, len(row.text), len(row.text), stop + after), 0, 0, before)
        # Far into a long goal, a sentence that only adds its deadline or measure must still read as a goal.
        return replace(row, kind="goal") if row.source == FOLLOW_UP_SOURCE else row

    def __call__(self, row: Row, random: Random) -> Row:
        if row.choices and random.random() < self._settings.stem_only:
            row = stem_only(row)
        if row.is_question and random.random() < self._settings.gaps:
            row = with_gaps(row, random)
        background = self._settings.background if row.kind in ("goal", "other") else 0
        if random.random() < (_FOLLOW_UP_BACKGROUND if row.source == FOLLOW_UP_SOURCE else background):
            row = self.among_sentences(row, random)
        # Teachers spell better than pupils do.
        typos = self._settings.typos / (3 if row.is_question else 1)
        return with_typos(row, random) if random.random() < typos else row


def stem_only(row: Row) -> Row:
    """A question as it is first typed. A stem that asks nothing by itself teaches no kind."""
    asks = "?" in row.text or "__" in row.text
    return replace(row, choices=[], kind=row.kind if asks else None)
