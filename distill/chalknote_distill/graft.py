"""New rows from the parts of like ones, joined where they share words, which keeps most grammatical."""

import re
from collections import defaultdict
from collections.abc import Iterable
from random import Random

from chalknote_distill.rows import Row

Words = list[str]
# Stands as a word before each choice, so that the end of a stem brings its own choices along.
_CHOICE = "␞"
_FILLER_LENGTHS = (1, 2, 3)
_SENTENCE_BREAK = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")


def _words(row: Row) -> Words:
    return f" {_CHOICE} ".join([row.text, *row.choices]).split()


def _row(words: Words) -> Row:
    text, *choices = (part.strip() for part in " ".join(words).split(_CHOICE))
    return Row(id="", text=text, choices=list(filter(None, choices)))


def _neighbours(words: Words, at: int, length: int) -> tuple[str, str]:
    return "".join(words[:at][-1:]).lower(), "".join(words[at + length :][:1]).lower()


def reask(scene: Row, asking: Row) -> Row:
    """One question's setting with another's last sentence and choices: the same nouns, a different task."""
    setting, task = _SENTENCE_BREAK.split(scene.text)[:-1], _SENTENCE_BREAK.split(asking.text)[-1]
    return Row(id="", text=" ".join([*setting, task]), choices=asking.choices)


class Grafter:
    """Takes parts from one stock of rows, such as the goals, or the questions on a topic."""

    def __init__(self, stock: Iterable[Row], random: Random) -> None:
        self._random = random
        self._places: dict[str, list[tuple[Words, int]]] = defaultdict(list)
        self._fillers: dict[tuple[str, str], list[Words]] = defaultdict(list)
        for words in map(_words, stock):
            for at, word in enumerate(words):
                self._places[word.lower()].append((words, at))
                length = random.choice(_FILLER_LENGTHS)
                self._fillers[_neighbours(words, at, length)].append(words[at : at + length])

    def cross(self, row: Row) -> Row:
        """The start of a row of the stock, and what follows its last word in another."""
        words = _words(row)
        at = self._random.randrange(len(row.text.split()))
        other, joint = self._random.choice(self._places[words[at].lower()])
        return _row(words[:at] + other[joint:])

    def refill(self, row: Row) -> Row:
        """Swap a few words for others that stand between the same neighbours elsewhere."""
        words, random = _words(row), self._random
        for _ in range(2 + len(words) // 9):
            at, length = random.randrange(len(words)), random.choice(_FILLER_LENGTHS)
            if fillers := self._fillers.get(_neighbours(words, at, length)):
                words[at : at + length] = random.choice(fillers)
        return _row(words)
