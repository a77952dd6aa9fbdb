"""The first half of the second graph: a sentence encoder, left as it is, and the features read off it."""

import math
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from chalknote.errors import ChalknoteError
from chalknote.manifest import Windows
from chalknote.model import Array, load_graph
from chalknote.skills import skill_windows
from chalknote.tokens import Splitter
from chalknote_distill.adapt.questions import Question
from chalknote_distill.graph import OPSET, Graph, quantize
from chalknote_distill.network import Network
from chalknote_distill.vocabulary import SPECIAL_TOKENS, prune_vocabulary

WINDOWS = Windows(size=192, stride=144)
#: What the reader hands to the head, with the axes whose length varies.
SEAM = {"meaning": {}, "style": {}, "tokens": {0: "length"}, "token_weights": {0: "length"}}
_EVERY_TOKEN = 10**6


class Features(NamedTuple):
    """A row for each text. Every part has unit length, so that none outweighs another."""

    #: The sentence embedding.
    meaning: Array
    #: The mean of the tokens' vectors before any layer, which keeps notation and turns of phrase.
    style: Array
    #: Which tokens occur, the rarer counting for more.
    words: sparse.csr_array

    def take(self, rows: Sequence[int]) -> "Features":
        return Features._make(part[list(rows)] for part in self)


def _rarity(tokenizer: Tokenizer) -> Tensor:
    """Stands in for inverse document frequency: BERT lists its letters, then its words commonest first."""
    rarity, rank = [0.0] * len(SPECIAL_TOKENS), 0
    for index in range(len(SPECIAL_TOKENS), tokenizer.get_vocab_size()):
        is_word = len(tokenizer.id_to_token(index)) > 1
        rank += is_word
        rarity.append(math.log(2 + rank / 100) if is_word else 0.5)
    return torch.tensor(rarity)


class _ReaderGraph(Graph):
    def __init__(self, network: Network, rarity: Tensor) -> None:
        super().__init__(network, WINDOWS.size + 2)
        self.rarity = nn.Parameter(rarity)

    def forward(self, input_ids: Tensor) -> dict[str, Tensor]:
        first = self.norm(self.words(input_ids) + self.places[: input_ids.shape[1]])
        last = self.layers(first[None]).reshape(1, -1, self.heads.width)
        meaning, style = (functional.normalize(states.mean(1)) for states in (last, first))
        tokens = input_ids[0]
        # A token that comes several times shares one weight among its places.
        weights = self.rarity[tokens] / (tokens[:, None] == tokens).float().sum(1)
        length = (weights * self.rarity[tokens]).sum().sqrt().clamp_min(1e-6)
        return dict(zip(SEAM, (meaning, style, tokens, weights / length), strict=True))


def export(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    axes: Mapping[str, Mapping[int, str]],
    path: Path,
) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracer warns of each constant that it folds.
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,
        )


class Reader:
    """The encoder in int8, as the bundle holds it, so that the head learns from what it will be given."""

    def __init__(self, encoder: str, folder: Path) -> None:
        try:
            # The shipped tokenizer is pruned to goals and science. A school's subject needs every word.
            self.tokenizer = prune_vocabulary(encoder, [], _EVERY_TOKEN)
            network = Network.pretrained(encoder, self.tokenizer)
        except (OSError, ValueError, TypeError) as error:
            raise ChalknoteError(
                f"Cannot load the encoder {encoder}. Go online, or give its folder with --encoder."
            ) from error
        if network.encoder.config.model_type != "bert":
            raise ChalknoteError(f"{encoder} is not a BERT encoder.")
        self.width: int = network.encoder.config.hidden_size
        source, ids = folder / "reader.onnx", torch.arange(8)[None]
        axes = {"input_ids": {1: "length"}, **SEAM}
        export(_ReaderGraph(network, _rarity(self.tokenizer)), {"input_ids": ids}, list(SEAM), axes, source)
        network.encoder.config.save_pretrained(folder)  # The quantizer looks for it there.
        self.graph = quantize(source)
        self._run = load_graph(self.graph, list(SEAM))

    def read(self, questions: Sequence[Question]) -> Features:
        """A long question's features are the mean of its windows'."""
        splitter, size = Splitter(self.tokenizer), self.tokenizer.get_vocab_size()
        meanings, styles = np.zeros((2, len(questions), self.width), np.float32)
        words = [sparse.csr_array((0, size), dtype=np.float32)]
        for row, question in enumerate(tqdm(questions, "Reading", delay=2, leave=False, disable=None)):
            windows = skill_windows(splitter, WINDOWS, question.text, question.choices)
            meaning, style, tokens, weights = map(np.concatenate, zip(*map(self._run, windows), strict=True))
            meanings[row], styles[row] = meaning.mean(0), style.mean(0)
            words.append(sparse.csr_array((weights / len(windows), (tokens * 0, tokens)), (1, size)))
        return Features(meanings, styles, sparse.vstack(words, format="csr"))
