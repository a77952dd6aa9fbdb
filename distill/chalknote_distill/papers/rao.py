"""Rao's four systems for goals: RNNs or BERTs, one for each facet or one for all three."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from transformers import AutoTokenizer

from chalknote.tokens import Splitter
from chalknote_distill.papers.networks import Bert, Classifier, Rnn
from chalknote_distill.papers.recipe import Rao, RaoSystem
from chalknote_distill.papers.systems import Predictions, token_ids
from chalknote_distill.papers.words import WordVectors
from chalknote_distill.rows import Row
from chalknote_distill.targets import HEADS, Encoder
from chalknote_distill.training import fit

_FACET_COLUMNS = range(HEADS["facets"].start, HEADS["facets"].stop)


def goal_rows(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.kind == "goal" and not row.care]


@dataclass
class GoalNetworks:
    encoder: Encoder
    networks: list[Classifier]

    def predict(self, rows: Sequence[Row]) -> Predictions:
        ids = token_ids(self.encoder, rows)
        scores = torch.cat([network.probabilities(ids)[1] for network in self.networks], 1)
        return Predictions(facets=(scores >= 0.5).tolist())


def train(
    recipe: Rao, system: RaoSystem, rows: Sequence[Row], words: WordVectors, seed: int, folder: Path
) -> GoalNetworks:
    """The seed also draws the rows, so at one seed all four systems learn from the same goals."""
    goals = goal_rows(rows)
    name = system.encoder
    tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer if name else words.tokenizer()
    encoder = Encoder(Splitter(tokenizer), recipe.longest)
    examples = [encoder(row) for row in Random(seed).sample(goals, min(recipe.rows, len(goals)))]
    vectors = torch.from_numpy(words.table())
    networks = []
    for columns in [list(_FACET_COLUMNS)] if system.shared else [[column] for column in _FACET_COLUMNS]:
        torch.manual_seed(seed)
        body = Bert(name) if name else Rnn(vectors, recipe.rnn_width)
        network = Classifier(body, recipe.bert_dropout if name else 0.0, columns, topic=False)
        fit(network, lambda _: examples, system.schedule, folder / f"checkpoint-{columns[0]}.pt", seed)
        network.zero_grad()
        networks.append(network)
    return GoalNetworks(encoder, networks)
