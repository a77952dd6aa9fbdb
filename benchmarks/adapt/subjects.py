"""``adapt`` beside two baselines on nine MMLU subjects. Usage: python benchmarks/adapt/subjects.py DATA"""

import sys
from collections import defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel, AutoTokenizer

from chalknote.bundle import Bundle, read_bundle
from chalknote.skills import load_skills
from chalknote_distill.adapt.command import ENCODER
from chalknote_distill.adapt.questions import Question
from chalknote_distill.adapt.reader import Reader
from chalknote_distill.adapt.sheet import read_sheet
from chalknote_distill.adapt.teaching import teach, with_skills
from chalknote_distill.card import markdown_table
from chalknote_distill.rows import read_objects
from chalknote_distill.targets import length_batches, pad_ids

SKILLS = read_sheet(Path(__file__).with_name("subjects.csv"))
CODES = [skill.code for skill in SKILLS]
LABELS, SEEDS, STRENGTHS = (0, 8, 32), 5, (1, 10, 100)


def read(path: Path) -> list[Question]:
    rows = [row for _, row in read_objects(path) if row["subject"] in CODES]
    return [Question(row["text"], tuple(row["choices"]), (CODES.index(row["subject"]),)) for row in rows]


def whole(questions: list[Question]) -> list[str]:
    return [" ".join([question.text, *question.choices]) for question in questions]


@torch.no_grad()
def embed(texts: list[str]) -> dict[str, Any]:
    """As sentence-transformers runs the model: in float, mean-pooled and of unit length."""
    model = AutoModel.from_pretrained(ENCODER)
    ids = AutoTokenizer.from_pretrained(ENCODER)(texts, truncation=True, max_length=256)["input_ids"]
    vectors = torch.empty(len(texts), model.config.hidden_size)
    for batch in length_batches([len(own) for own in ids], 1024):
        padded = pad_ids([ids[index] for index in batch])
        vectors[batch] = (model(padded, attention_mask=padded != 0)[0] * (padded != 0)[..., None]).sum(1)
    return dict(zip(texts, torch.nn.functional.normalize(vectors).numpy(), strict=True))


def regression(features: Any, train: list[Question], test_features: Any, test: list[Question]) -> float:
    """Generous to the baseline: its regularisation is the best on the test rows."""
    labels, truth = (np.ravel([question.skills or () for question in part]) for part in (train, test))
    fitted = (LogisticRegression(C=strength, max_iter=300).fit(features, labels) for strength in STRENGTHS)
    return float(max(model.score(test_features, truth) for model in fitted))


def adapted(reader: Reader, given: list[Question], test: list[Question], folder: Path) -> float:
    """Read off the finished graph, as the annotator does. A question left with no skill counts as wrong."""
    teach(reader, SKILLS, given, folder)
    find = load_skills(Bundle(folder, with_skills(read_bundle().manifest, "Subjects", SKILLS), ""))
    assert find
    best = [tuple(CODES.index(skill["code"]) for skill in find(q.text, q.choices)[:1]) for q in test]
    return float(np.mean([found == question.skills for found, question in zip(best, test, strict=True)]))


def main(data: Path, folder: Path) -> None:
    pool, test = read(data / "unlabelled/other-subject-questions.jsonl"), read(data / "dev/subjects.jsonl")
    described = [Question(skill.whole, (), (index,)) for index, skill in enumerate(SKILLS)]
    vectors, reader = embed(whole([*described, *pool, *test])), Reader(ENCODER, folder)
    unlabelled = [Question(question.text, question.choices) for question in pool]
    scores: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for count in LABELS:
        for seed in range(SEEDS if count else 1):
            order = Random(seed).sample(pool, len(pool))
            labelled = [q for own in described for q in [q for q in order if q.skills == own.skills][:count]]
            train = [*described, *labelled]
            words = TfidfVectorizer(sublinear_tf=True).fit(whole(train))
            taken = set(whole(labelled))
            rest = [question for question in unlabelled if whole([question])[0] not in taken]
            counts = [words.transform(whole(part)) for part in (train, test)]
            frozen = [[vectors[text] for text in whole(part)] for part in (train, test)]
            for name, score in {
                "TF-IDF, logistic regression": regression(counts[0], train, counts[1], test),
                "Frozen all-MiniLM-L6-v2, logistic regression": regression(frozen[0], train, frozen[1], test),
                "`adapt`": adapted(reader, labelled, test, folder),
                "`adapt`, with unlabelled questions": adapted(reader, [*labelled, *rest], test, folder),
            }.items():
                scores[name][count].append(100 * score)
    rows = [
        [name, *(f"{np.mean(s):.1f}" + f" ({min(s):.1f}–{max(s):.1f})" * (len(s) > 1) for s in own.values())]
        for name, own in scores.items()
    ]
    print(markdown_table(["Accuracy, %", *(f"{count} labels a skill" for count in LABELS)], rows))
    print(f"{len(test)} test questions; labels drawn from {len(pool):,} others.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
