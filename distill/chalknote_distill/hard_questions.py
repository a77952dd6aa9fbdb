"""Thinning out the questions that the starting bundle finds easy, to spend the time on the others."""

from collections.abc import Sequence
from random import Random

import numpy as np

from chalknote.model import Array
from chalknote.results import KINDS
from chalknote_distill.rows import Row
from chalknote_distill.run import Run
from chalknote_distill.soft_labels import ensemble_outputs
from chalknote_distill.start import start_stage
from chalknote_distill.targets import HEADS, Example

_SURE_WITHIN = 0.1


def is_easy(example: Example, scores: Array) -> bool:
    """Whether the scores show a question, sure of every concept and right about those with a label."""
    if scores[HEADS["kind"]].argmax() != KINDS.index("question"):
        return False
    at = HEADS["concepts"]
    wanted = np.where(example.weight[at] > 0, example.target[at], scores[at]).round()
    return bool(np.all(abs(scores[at] - wanted) < _SURE_WITHIN) and 0.5 not in example.target[at])


def thinned(run: Run, rows: Sequence[Row], easy_share: float) -> list[Row]:
    """The rows, keeping only this share of the easy questions."""
    if easy_share == 1:
        return list(rows)
    questions = {i: run.encoder(row) for i, row in enumerate(rows) if row.kind in ("question", None)}
    soft = ensemble_outputs({start_stage(run): 1.0}, [tuple(e.ids) for e in questions.values()])
    easy = {i for i, e in questions.items() if is_easy(e, soft[tuple(e.ids)].text.astype(np.float32))}
    # Each text draws its own lot, so that new rows leave the teachers' cached outputs in use.
    return [row for i, row in enumerate(rows) if i not in easy or Random(row.text).random() < easy_share]
