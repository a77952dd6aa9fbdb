"""New unlabelled rows, made from the parts of labelled ones, for the teachers to label."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from random import Random

from chalknote.results import Role
from chalknote_distill.graft import Grafter
from chalknote_distill.noise import FOLLOW_UP_SOURCE, Noiser, splice
from chalknote_distill.recombine_questions import QuestionRecombiner
from chalknote_distill.rows import Row

RECOMBINED_GOALS = "recombined-goals"

_LEAD_INS = (
    "my goal is to ", "i want to ", "i will ", "i would like to ", "i plan to ", "i hope to ",
    "i am going to ", "i need to ", "i wanna ", "i'm going to ", "i'd like to ", "we will ", "students will ",
)  # fmt: skip
_AMONG_SENTENCES = 0.04


def _bounds(row: Row, role: Role) -> tuple[int, int] | None:
    return next(((span["start"], span["end"]) for span in row.spans or [] if span["role"] == role), None)


class Recombiner:
    def __init__(self, rows: Sequence[Row], noiser: Noiser, seed: int | str) -> None:
        self._random = Random(seed)
        self._noiser = noiser
        self._goals = [row for row in rows if row.kind == "goal"]
        self._other = [row for row in rows if row.kind == "other"]
        self._question = QuestionRecombiner(rows, self._random)
        self._grafters: dict[object, Grafter] = {
            "goal": Grafter(self._goals, self._random),
            "other": Grafter(self._other, self._random),
        }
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
        grafter = self._grafters[row.kind]
        return self._random.choice((grafter.cross, grafter.refill))(row)

    def _goal(self) -> Row:
        changes = (self._graft, self._change_deadline, self._change_lead_in, self._follow_up)
        change = self._random.choices(changes, weights=(30, 5, 3, 1))[0]
        return self._sometimes_among_sentences(change(self._random.choice(self._goals)))

    def _other_text(self) -> Row:
        change = self._random.choice((self._graft, self._graft, self._drop_words))
        return self._sometimes_among_sentences(change(self._random.choice(self._other)))

    def _sometimes_among_sentences(self, row: Row) -> Row:
        if row.text and self._random.random() < _AMONG_SENTENCES:
            return self._noiser.among_sentences(row, self._random, most=2)
        return row

    def rows(self, count: int) -> Iterator[Row]:
        """A larger count begins with the same rows."""
        weights = (5 * bool(self._goals), bool(self._other), 4 * bool(self._question.questions))
        for _ in range(count if any(weights) else 0):
            yield self._random.choices((self._goal, self._other_text, self._question), weights)[0]()


def _stocks(rows: Sequence[Row], names: Iterable[str]) -> Iterator[tuple[str, list[Row]]]:
    """Each name has its own stock and seed, so a change to one source leaves the others' rows cached."""
    for name in names:
        yield name, [row for row in rows if fnmatchcase(row.source, name)]
        rows = [row for row in rows if not fnmatchcase(row.source, name)]


def questions_by_source(rows: Sequence[Row], counts: Mapping[str, int], seed: int) -> Iterator[Row]:
    for name, stock in _stocks(rows, counts):
        make = QuestionRecombiner(stock, Random(f"{seed}-{name}"))
        for _ in range(counts[name] if make.questions else 0):
            yield make()


def goals_by_source(
    rows: Sequence[Row], counts: Mapping[str, int], noiser: Noiser, seed: int
) -> Iterator[Row]:
    for name, stock in _stocks([row for row in rows if row.kind == "goal"], counts):
        yield from Recombiner(stock, noiser, f"{seed}-{name}").rows(counts[name])


def new_rows(made: Iterable[Row], corpus: Sequence[Row], source: str = "recombined") -> list[Row]:
    """The rows whose text is new, without whatever labels their parts had."""
    known = {(row.text, *row.choices) for row in corpus} | {(row.text,) for row in corpus}
    rows: list[Row] = []
    for row in made:
        if (text := row.text.strip()) and (key := (text, *row.choices)) not in known:
            known.add(key)
            rows.append(Row(id=f"{source}-{len(rows)}", source=source, text=text, choices=row.choices))
    return rows
