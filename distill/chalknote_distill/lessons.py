"""What the student trains on: each row's labels, blended with what the teachers made of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np

from chalknote.model import Array
from chalknote_distill.hard_questions import thinned
from chalknote_distill.noise import Noiser
from chalknote_distill.recipe import Round
from chalknote_distill.recombine import (
    RECOMBINED_GOALS,
    Recombiner,
    goals_by_source,
    new_rows,
    questions_by_source,
)
from chalknote_distill.rows import Row
from chalknote_distill.run import Run
from chalknote_distill.soft_labels import Ids, Soft, ensemble_outputs, share_axes
from chalknote_distill.targets import HEADS, OUTPUTS, Example
from chalknote_distill.teacher import labelled

_TAGS = slice(HEADS["idea"].start, OUTPUTS)


def transfer_rows(run: Run) -> list[Row]:
    """The corpus, and the unlabelled rows recombined from it."""
    rows, student, seed = run.corpus.train, run.recipe.student, run.recipe.seed
    noiser = Noiser(rows, run.recipe.noise)
    any_kind = Recombiner(rows, noiser, seed).rows(student.recombined) if student.recombined else ()
    questions = questions_by_source(rows, student.recombined_questions, seed)
    goals = goals_by_source(rows, student.recombined_goals, noiser, seed)
    known = thinned(run, [*rows, *new_rows(chain(any_kind, questions), rows)], student.easy_questions)
    return [*known, *new_rows(goals, known, RECOMBINED_GOALS)]


def _blend(hard: Array, weight: Array, soft: Array, trust: Array, share: float) -> tuple[Array, Array]:
    """Cross-entropy is linear in its target, so one mixed target does the work of two losses."""
    soft_share = np.where(weight > 0, share, 1.0).astype(np.float32) * (trust > 0)
    return hard + soft_share * (soft - hard), np.where(weight > 0, weight, trust)


@dataclass
class Lessons:
    run: Run
    rows: list[Row]
    #: Empty for a student trained with no teacher.
    soft: dict[Ids, Soft] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.examples = [self.run.encoder(row) for row in self.rows]
        self._noiser = Noiser(self.run.corpus.train, self.run.recipe.noise)

    @classmethod
    def of(cls, run: Run, teachers: Mapping[Path, float]) -> "Lessons":
        """``teachers`` gives the folder of each network that teaches, and its say."""
        if not teachers:
            return cls(run, labelled(run.corpus.train))
        lessons = cls(run, transfer_rows(run))
        lessons._ask(teachers)
        return lessons

    def _ask(self, teachers: Mapping[Path, float]) -> None:
        specialist = self.run.recipe.goal_teacher
        goals: list[Ids] = []
        rest: list[Ids] = []
        for row, example in zip(self.rows, self.examples, strict=True):
            is_goal = row.kind in ("goal", "fragment") or row.source == RECOMBINED_GOALS
            (goals if specialist and is_goal else rest).append(tuple(example.ids))
        if not specialist:
            self.soft = ensemble_outputs(teachers, rest)
            return
        first, folder = next(iter(teachers)), self.run.folder / specialist.stage
        # Whichever of the two has read before lends its axes to the other.
        share_axes(folder, first)
        self.soft = ensemble_outputs(teachers, rest)
        share_axes(first, folder)
        self.soft |= ensemble_outputs({folder: 1.0}, goals)

    def _taught(self, row: Row, example: Example, clean: Example, mend: Sequence[str]) -> Example:
        """A noisy copy keeps the teachers' verdicts on the clean text, but not those on each token."""
        soft, share = self.soft[tuple(clean.ids)], self.run.recipe.student.soft_share
        unlabelled = not clean.weight.any()
        # A teacher's word counts only on the heads that it was trained to answer for such a text.
        trust = (example.weight > 0).astype(np.float32)
        if row.is_question:
            trust[_TAGS] = 1
        if unlabelled:
            trust[HEADS["kind"]] = trust[HEADS["care"]] = 1
            trust[HEADS["facets"]] = max(0.1, float(soft.text[0]))
            trust[_TAGS] = soft.text[1]
        if not np.array_equal(example.target[HEADS["kind"]], clean.target[HEADS["kind"]]):
            trust[HEADS["kind"]] = 0
        for head in mend:
            trust[HEADS[head]] = 0
        verdict = soft.text.astype(np.float32)
        target, weight = _blend(example.target, example.weight, verdict, trust, share)
        if example.ids != clean.ids:
            return replace(example, target=target, weight=weight)
        token_trust = example.evidence_weight.copy()
        if unlabelled:
            token_trust[1:-1] = soft.text[0]
        evidence = _blend(
            example.evidence, example.evidence_weight, soft.evidence.astype(np.float32), token_trust, share
        )
        return Example(example.ids, target, weight, *evidence, soft.hidden, verdict, trust)

    def epoch(self, shape: Round, random: Random) -> list[Example]:
        examples = []
        for row, clean in zip(self.rows, self.examples, strict=True):
            for _ in range(shape.readings(row.source, random)):
                noisy = self._noiser(row, random)
                example = clean if noisy is row else self.run.encoder(noisy)
                examples.append(self._taught(row, example, clean, shape.mend) if self.soft else example)
        return examples
