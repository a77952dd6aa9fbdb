"""A Q-matrix: which skills each item needs."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import IO, Literal, get_args

from chalknote.batch.judging import Judged
from chalknote.batch.labels import codes
from chalknote.errors import InputError
from chalknote.files.delimited import write_delimited
from chalknote.files.documents import Item, counted
from chalknote.manifest import Labels

Level = Literal["topics", "ideas", "standards", "skills"]
LEVELS: tuple[Level, ...] = get_args(Level)
#: With fewer items for a skill, even the DINA model's parameters are not identified.
FEWEST_ITEMS = 3
_MOST_NAMED = 40


def _named(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


class QMatrix:
    def __init__(self, labels: Labels, level: Level | None = None, *, concepts: bool = True) -> None:
        self._level: Level = level or ("skills" if labels.skills else "topics")
        if not (skills := getattr(labels, self._level)):
            raise InputError("bad_level", "This model has no skills of a school’s own. Choose another level.")
        own = [label.code for label in skills]
        # A school's skill may have a concept's code, such as "patterns". The column is then the school's.
        self._concepts = [label.code for label in labels.concepts if concepts and label.code not in own]
        self._order = [*own, *self._concepts]
        self._own = {label.code for label in labels.skills if self._level == "skills"}
        self._rows: list[tuple[str, tuple[str, ...]]] = []

    def add(self, item: Item, judged: Judged) -> None:
        found = codes(judged["question"])
        concepts = [code for code in found.get("concepts", []) if code in self._concepts]
        self._rows.append((item.id, (*found.get(self._level, []), *concepts)))

    def _counts(self) -> Counter[str]:
        return Counter(skill for _, skills in self._rows for skill in skills)

    def write(self, out: IO[bytes]) -> None:
        """Every item keeps its row, to line up with the responses. A skill that no item needs is left out."""
        counts = self._counts()
        used = [skill for skill in self._order if counts[skill]]
        rows = ([name, *("1" if skill in skills else "0" for skill in used)] for name, skills in self._rows)
        write_delimited(chain([["item", *used]], rows), out, encoding="utf-8")

    def warnings(self) -> list[str]:
        counts = self._counts()
        bare = [name for name, skills in self._rows if not skills]
        thin = [
            f"{skill} ({counts[skill]})"
            for skill in self._order
            if counts[skill] < FEWEST_ITEMS and (counts[skill] or skill in self._own)
        ]
        found = {
            f"{counted(len(bare), 'item')} with no skill, to drop or label before fitting a model": bare,
            f"{counted(len(thin), 'skill')} with too few items (under {FEWEST_ITEMS})": thin,
        }
        return [f"Q-matrix: {problem}: {_named(names)}." for problem, names in found.items() if names]
