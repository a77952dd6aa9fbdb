"""Texts to time: the project's evaluation goals, its questions, and long passages."""

from random import Random

from chalknote_distill.corpus import OWN_CORPUS
from chalknote_distill.rows import read_objects


def _sample(name: str, count: int) -> list[str]:
    texts = [fields["text"] for _, fields in read_objects(OWN_CORPUS / name)]
    return Random(0).sample(texts, count)


def timed_texts() -> dict[str, list[str]]:
    passages = _sample("train/other-long.jsonl", 80)
    return {
        "goals": _sample("dev/dev-pupils.jsonl", 60),
        "questions": _sample("train/questions-classroom.jsonl", 60),
        "300 words": [" ".join(" ".join(passages[start::8]).split()[:300]) for start in range(8)],
    }
