"""Nadeem and Ostendorf's systems for questions: the SVM, LSA with nearest neighbours, and the CNNs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC

from chalknote.errors import ChalknoteError
from chalknote.tokens import Splitter
from chalknote_distill.papers.networks import Classifier, Cnn
from chalknote_distill.papers.recipe import Nadeem, NadeemSystem
from chalknote_distill.papers.systems import Predictions, System, token_ids
from chalknote_distill.papers.words import WordVectors, whole_text
from chalknote_distill.rows import Row
from chalknote_distill.scheme import CONCEPTS, TOPICS
from chalknote_distill.targets import HEADS, Encoder, Example
from chalknote_distill.training import fit

Sets = Mapping[str, Sequence[Row]]
_CONCEPT_COLUMNS = range(HEADS["concepts"].start, HEADS["concepts"].stop)


def _named(flags: Sequence[Sequence[bool]]) -> list[list[str]]:
    return [[concept for concept, flag in zip(CONCEPTS, row, strict=True) if flag] for row in flags]


@dataclass
class Classical:
    features: Any
    topic: Any
    concepts: Any

    def predict(self, rows: Sequence[Row]) -> Predictions:
        features = self.features.transform([whole_text(row) for row in rows])
        topics = [TOPICS[index] for index in self.topic.predict(features)]
        return Predictions(topics=topics, concepts=_named(self.concepts.predict(features)))


def _train_classical(recipe: Nadeem, model: str, sets: Sets, seed: int) -> Classical:
    if model == "svm":
        features = TfidfVectorizer(ngram_range=(1, 3), sublinear_tf=True)
        topic, concepts = LinearSVC(random_state=seed), OneVsRestClassifier(LinearSVC(random_state=seed))
    else:
        reduce = TruncatedSVD(recipe.vector_width, random_state=seed)
        features = make_pipeline(TfidfVectorizer(sublinear_tf=True, dtype=np.float32), reduce, Normalizer())
        topic, concepts = (KNeighborsClassifier(recipe.neighbours, weights="distance") for _ in range(2))
    topic.fit(
        features.fit_transform([whole_text(row) for row in sets["T"]]),
        [TOPICS.index(row.topic or None) for row in sets["T"]],
    )
    concepts.fit(
        features.transform([whole_text(row) for row in sets["TC"]]),
        np.array([[concept in (row.concepts or []) for concept in CONCEPTS] for row in sets["TC"]], int),
    )
    return Classical(features, topic, concepts)


@dataclass
class QuestionNetworks:
    encoder: Encoder
    networks: list[Classifier]
    threshold: float

    def predict(self, rows: Sequence[Row]) -> Predictions:
        ids, found = token_ids(self.encoder, rows), Predictions()
        for network in self.networks:
            topics, concepts = network.probabilities(ids)
            if network.topics:
                found.topics = [TOPICS[index] for index in topics.argmax(1).tolist()]
            if network.columns:
                found.concepts = _named((concepts > self.threshold).tolist())
        return found


def equal_shares(sets: Sequence[Sequence[Example]], random: Random) -> list[Example]:
    """One pass in which each set counts the same, as when batches alternate: smaller sets repeat."""
    size = max(map(len, sets))
    return [
        example
        for own in sets
        for example in [*own] * (size // len(own)) + random.sample(own, size % len(own))
    ]


def _train_networks(
    recipe: Nadeem, system: NadeemSystem, sets: Sets, words: WordVectors, seed: int, folder: Path
) -> QuestionNetworks:
    encoder = Encoder(Splitter(words.tokenizer()), recipe.longest)
    networks = []
    for task in ("topic", "concepts", "both"):
        if not (stages := getattr(system, task)):
            continue
        torch.manual_seed(seed)
        vectors = torch.from_numpy(words.table())
        if not system.pretrained:
            vectors[1:].uniform_(-0.25, 0.25)
        columns = [] if task == "topic" else _CONCEPT_COLUMNS
        body = Cnn(vectors, recipe.widths, recipe.filters)
        network = Classifier(body, recipe.dropout, columns, topic=task != "concepts")
        for number, stage in enumerate(stages.split("→")):
            examples = [[encoder(row) for row in sets[name]] for name in stage.split("/")]
            if not all(examples):
                raise ChalknoteError(
                    f"{system.name}: a set of {stage} is empty. C needs an ngss folder in --data."
                )
            checkpoint = folder / f"checkpoint-{task}-{number}.pt"
            fit(network, partial(equal_shares, examples), recipe.schedule, checkpoint, seed)
        networks.append(network)
    return QuestionNetworks(encoder, networks, recipe.threshold)


def train(
    recipe: Nadeem, system: NadeemSystem, sets: Sets, words: WordVectors, seed: int, folder: Path
) -> System:
    if system.model == "cnn":
        return _train_networks(recipe, system, sets, words, seed, folder)
    return _train_classical(recipe, system.model, sets, seed)
