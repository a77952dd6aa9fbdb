"""Tuning a manifest's thresholds on the calibration half."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from chalknote.annotator import Pipeline
from chalknote.questions import pooled
from chalknote.results import FACETS
from chalknote_distill.rows import Row
from chalknote_distill.scheme import TOPICS

_GRID = np.linspace(0.1, 0.9, 81)
# Tuned above the promised 95%, because a threshold looks better on the rows that chose it.
_SURE_PRECISION = 0.965
# Half of the promised 1%, for the same reason.
_CARE_FALSE_ALARMS = 0.005


def best_threshold(scores: ArrayLike, truth: ArrayLike, beta: float = 1.0) -> float:
    """The threshold with the best F-score, steadied for labels with only a dozen examples.

    Decisions are softened, and each label is averaged with its calibrated score, so that no single row
    can move the threshold far.
    """
    score = np.asarray(scores, dtype=float)
    if not np.any(truth):
        return 0.5
    expected = (np.asarray(truth, dtype=float) + score) / 2
    chosen = 1 / (1 + np.exp((_GRID[:, None] - score) / 0.05))
    return round(float(_GRID[(chosen @ expected / (chosen.sum(1) + beta**2 * expected.sum())).argmax()]), 2)


def sure_threshold(confidence: Sequence[float], right: Sequence[bool]) -> float:
    """The lowest confidence above which answers are right often enough to be called sure."""
    order = np.argsort(confidence)[::-1]
    precision = np.cumsum(np.array(right)[order]) / np.arange(1, len(order) + 1)
    passing = np.flatnonzero(precision >= _SURE_PRECISION)
    return round(max(0.5, confidence[order[passing[-1]]]), 3) if len(passing) else 1.0


def tune(model: Pipeline, rows: Sequence[Row]) -> None:
    """Set the thresholds in the model's manifest."""
    thresholds = model.manifest.thresholds
    scored = [(row, windows) for row in rows if (windows := model.score(row.text, row.choices)[1])]
    for index, kind in enumerate(("goal", "question")):
        scores = [max(window.scores.kind[index] for window in windows) for _, windows in scored]
        # Most of what people type is neither, far more than in these rows, so false alarms count double.
        setattr(thresholds, kind, best_threshold(scores, [row.kind == kind for row, _ in scored], beta=0.5))

    goals = [(row, windows[0].scores) for row, windows in scored if row.kind == "goal" or row.care]
    # To praise a harmful goal is worse than to offer a kind word that was not needed.
    thresholds.care = best_threshold([s.care[0] for _, s in goals], [bool(r.care) for r, _ in goals], beta=2)
    goals = [(row, scores) for row, scores in goals if row.kind == "goal"]
    if ordinary := [float(scores.care[0]) for row, scores in goals if not row.care]:
        thresholds.care = max(thresholds.care, round(float(np.quantile(ordinary, 1 - _CARE_FALSE_ALARMS)), 3))
    for index, facet in enumerate(FACETS):
        truth = [row.facets[index] for row, _ in goals]
        thresholds.facets[facet] = best_threshold([s.facets[index] for _, s in goals], np.array(truth, bool))

    questions = [(row, windows) for row, windows in scored if row.concepts is not None]
    if questions:
        concepts = np.array([pooled(windows, "concepts") for _, windows in questions])
        # Calibration has already used each concept's few labels. To use them again fits their noise.
        thresholds.concepts = [best_threshold(scores, truth=scores) for scores in concepts.T]
        topics = np.array([pooled(windows, "topic") for _, windows in questions])
        right = [
            TOPICS[best] == row.topic for best, (row, _) in zip(topics.argmax(1), questions, strict=True)
        ]
        thresholds.sure_topic = sure_threshold(topics.max(1).tolist(), right)
