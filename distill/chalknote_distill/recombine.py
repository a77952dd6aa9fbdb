"""New unlabelled rows, made from the parts of labelled ones, for the teachers to label."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from chalknote.results import Role
from chalknote_distill.graft import Grafter
from chalknote_distill.noise import FOLLOW_UP_SOURCE, Noiser, splice, stem_only
from chalknote_distill.rows import Row

_LEAD_INS = (
    "my goal is to ", "i want to ", "i will ", "i would like to ", "i plan to ", "i hope to ",
    "i am going to ", "i need to ", "i wanna ", "i'm going to ", "i'd like to ", "we will ", "students will ",
)  # fmt: skip
_STEM_ONLY = 0.3
_AMONG_SENTENCES = 0.04


def _bounds(row: Row, role: Role) -> tuple[int, int] | None:
    return next(((span["start"], span["end"]) for span in row.spans or [] if span["role"] == role), None)


def _stock(row: Row) -> tuple[object, object]:
    """What rows must share to lend each other parts."""
    return row.kind, row.topic


def _questions_by_concept(rows: Sequence[Row]) -> list[list[Row]]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.kind == "question" and row.concepts is not None:
            for name in row.concepts or ["none"]:
                groups[name].append(row)
    # Half of all questions have no concept, so that group is listed more than once.
    return [group for name, group in groups.items() for _ in range(3 if name == "none" else 1)]


class Recombiner:
    def __init__(self, rows: Sequence[Row], noiser: Noiser, seed: int) -> None:
        self._random = Random(seed)
        self._noiser = noiser
        self._goals = [row for row in rows if row.kind == "goal"]
        self._other = [row for row in rows if row.kind == "other"]
        self._questions = _questions_by_concept(rows)
        self._known = {row.text for row in rows}
        stocks = defaultdict(list)
        for row in rows:
            stocks[_stock(row)].append(row)
        self._grafters = {key: Grafter(stock, self._random) for key, stock in stocks.items()}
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

    def _graft(self, row: Row) -> Row:
        grafter = self._grafters[_stock(row)]
        return self._random.choice((grafter.cross, grafter.refill))(row)

    def _goal(self) -> Row:
        changes = (self._graft, self._change_deadline, self._change_lead_in, self._follow_up)
        change = self._random.choices(changes, weights=(30, 5, 3, 1))[0]
        return self._sometimes_among_sentences(change(self._random.choice(self._goals)))

    def _other_text(self) -> Row:
        change = self._random.choice((self._graft, self._graft, self._drop_words))
        return self._sometimes_among_sentences(change(self._random.choice(self._other)))

    def _question(self) -> Row:
        # Every concept is drawn as often as the next, so that the rare ones get their share of new rows.
        question = self._random.choice(self._random.choice(self._questions))
        row = self._graft(question)
        return stem_only(row) if self._random.random() < _STEM_ONLY else row

    def _sometimes_among_sentences(self, row: Row) -> Row:
        if row.text and self._random.random() < _AMONG_SENTENCES:
            return self._noiser.among_sentences(row, self._random, most=2)
        return row

    def rows(self, count: int) -> list[Row]:
        """At most ``count`` rows, since repeats are left out. A larger count begins with the same ones."""
        weights = (5 * bool(self._goals), bool(self._other), 4 * bool(self._questions))
        rows: list[Row] = []
        for _ in range(count if any(weights) else 0):
            made = self._random.choices((self._goal, self._other_text, self._question), weights)[0]()
            if (text := made.text.strip()) and text not in self._known:
                self._known.add(text)
                rows.append(
                    Row(id=f"recombined-{len(rows)}", source="recombined", text=text, choices=made.choices)
                )
        return rows
