"""New unlabelled goals and other text, made from the parts of labelled ones, for the teachers to label."""

from collections.abc import Callable, Sequence
from random import Random

from chalknote.results import Role
from chalknote_distill.noise import FOLLOW_UP_SOURCE, Noiser, splice
from chalknote_distill.rows import Row

_LEAD_INS = (
    "my goal is to ", "i want to ", "i will ", "i would like to ", "i plan to ", "i hope to ",
    "i am going to ", "i need to ", "i wanna ", "i'm going to ", "i'd like to ", "we will ", "students will ",
)  # fmt: skip


def _bounds(row: Row, role: Role) -> tuple[int, int] | None:
    return next(((span["start"], span["end"]) for span in row.spans or [] if span["role"] == role), None)


class Recombiner:
    def __init__(self, rows: Sequence[Row], noiser: Noiser, seed: int) -> None:
        self._random = Random(seed)
        self._noiser = noiser
        self._goals = [row for row in rows if row.kind == "goal"]
        self._other = [row for row in rows if row.kind == "other"] or self._goals
        self._follow_ups = [row for row in rows if row.source == FOLLOW_UP_SOURCE] or self._goals
        self._deadlines = [r.text[slice(*at)] for r in self._goals if (at := _bounds(r, "deadline"))] or [""]

    def _change_deadline(self, goal: Row) -> Row:
        deadline = self._random.choice(self._deadlines)
        if at := _bounds(goal, "deadline"):
            return splice(goal, *at, deadline if self._random.random() < 0.4 else "")
        if self._random.random() < 0.3:
            return splice(goal, 0, 0, deadline + " ")
        end = len(goal.text.rstrip(".!; "))
        return splice(goal, end, end, " " + deadline)

    def _change_lead_in(self, goal: Row) -> Row:
        for lead_in in _LEAD_INS:
            if goal.text.lower().startswith(lead_in):
                return splice(goal, 0, len(lead_in), self._random.choice([*_LEAD_INS, "", "", "", ""]))
        return self._drop_words(goal)

    def _drop_words(self, row: Row) -> Row:
        words = row.text.split()
        start = self._random.randrange(len(words))
        del words[start : start + self._random.choice((1, 2, 3, len(words)))]
        return Row(id=row.id, text=" ".join(words))

    def _follow_up(self, goal: Row) -> Row:
        sentence = self._random.choice(self._follow_ups).text
        return Row(id=goal.id, text=f"{goal.text.rstrip('.')}. {sentence}")

    def _text(self) -> str:
        random = self._random
        changes: list[Callable[[Row], Row]] = [self._change_deadline, self._change_lead_in, self._follow_up]
        if random.random() < 0.2:
            row = self._drop_words(random.choice(self._other))
        else:
            row = random.choices(changes, weights=(5, 5, 1))[0](random.choice(self._goals))
        if row.text and random.random() < 0.1:
            row = self._noiser.among_sentences(row, random, most=2)
        return row.text

    def rows(self, count: int) -> list[Row]:
        texts = dict.fromkeys(self._text().strip() for _ in range(count if self._goals else 0))
        return [Row(id=f"recombined-{i}", source="recombined", text=t) for i, t in enumerate(texts) if t]
