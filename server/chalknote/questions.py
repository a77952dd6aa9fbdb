"""Reading a question's tags off the model's scores."""

import numpy as np

from chalknote.manifest import Label, Manifest
from chalknote.model import Window
from chalknote.results import Question, Tag

MOST_CONCEPTS = 2
CLOSEST_STANDARDS = 3


def pooled(windows: list[Window], output: str) -> list[float]:
    """An output's mean over the windows, each weighted by how much it reads as a question."""
    values = [getattr(window.scores, output) for window in windows]
    weights = [float(window.scores.kind[1]) + 0.01 for window in windows]
    mean: list[float] = (values[0] if len(values) == 1 else np.average(values, 0, weights)).tolist()
    return mean


def _ranked(scores: list[float]) -> list[int]:
    return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)


def _tag(label: Label, score: float) -> Tag:
    return {"code": label.code, "name": label.name, "score": round(score, 4)}


def read_question(windows: list[Window], manifest: Manifest) -> Question:
    labels, thresholds = manifest.labels, manifest.thresholds
    topics, ideas, standards, concepts = (
        pooled(windows, output) for output in ("topic", "idea", "standard", "concepts")
    )

    best, *others = _ranked(topics)
    sure = topics[best] >= thresholds.sure_topic
    second = next(index for index in others if index < len(labels.topics))
    topic = idea = None
    if best < len(labels.topics):
        topic = _tag(labels.topics[best], topics[best])
        prefix = topic["code"] + "."
        within = [index for index, label in enumerate(labels.ideas) if label.code.startswith(prefix)]
        closest = max(within, key=ideas.__getitem__)
        idea = _tag(labels.ideas[closest], ideas[closest])

    *real_standards, no_standard = standards
    homes = _ranked(real_standards)[:CLOSEST_STANDARDS]
    has_home = topic is not None and standards[homes[0]] > no_standard

    by_score = _ranked(concepts)
    found = [index for index in by_score if concepts[index] >= thresholds.concepts[index]][:MOST_CONCEPTS]
    return {
        "topic": topic,
        "idea": idea,
        "standard": labels.standards[homes[0]].code if has_home else None,
        "standards": [_tag(labels.standards[index], standards[index]) for index in homes],
        "concepts": [_tag(labels.concepts[index], concepts[index]) for index in found],
        "skills": [],
        "sure": sure,
        "runner_up": None if sure else _tag(labels.topics[second], topics[second]),
        "prompt": None if found else labels.concepts[by_score[0]].prompt,
    }
