"""New unlabelled questions, made from the parts of labelled ones on the same topic."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from chalknote_distill.graft import Grafter, reask
from chalknote_distill.noise import stem_only
from chalknote_distill.rows import Row

_STEM_ONLY = 0.25


def _by_concept(questions: Sequence[Row]) -> list[list[Row]]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in questions:
        for name in row.concepts or ["none"]:
            groups[name].append(row)
    # Half of all questions have no concept, so that group is listed more than once.
    return [group for name, group in groups.items() for _ in range(3 if name == "none" else 1)]


class QuestionRecombiner:
    def __init__(self, rows: Sequence[Row], random: Random) -> None:
        self._random = random
        self.questions = [row for row in rows if row.kind == "question" and row.concepts is not None]
        self._by_concept = _by_concept(self.questions)
        self._by_topic: dict[object, list[Row]] = defaultdict(list)
        for row in self.questions:
            self._by_topic[row.topic].append(row)
        self._grafters = {topic: Grafter(stock, random) for topic, stock in self._by_topic.items()}

    def __call__(self) -> Row:
        random = self._random
        # Every concept is drawn as often as the next, so that the rare ones get their share of new rows.
        question = random.choice(random.choice(self._by_concept))
        grafter, other = self._grafters[question.topic], random.choice(self._by_topic[question.topic])
        change = random.choices(("cross", "refill", "reask"), weights=(5, 3, 2))[0]
        if change == "reask":
            row = reask(*random.sample([question, other], 2))
        else:
            row = grafter.cross(question) if change == "cross" else grafter.refill(question)
        return stem_only(row) if random.random() < _STEM_ONLY else row
