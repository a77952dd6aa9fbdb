"""The second half of the second graph: how like each description a question is, plus what labels teach."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from scipy.optimize import minimize
from scipy.special import log_softmax
from torch import Tensor, nn
from torch.nn import functional

from chalknote.model import Array
from chalknote.skills import OUTPUT
from chalknote_distill.adapt.questions import Question
from chalknote_distill.adapt.reader import SEAM, Features, Reader, export
from chalknote_distill.adapt.sheet import SheetSkill

# These figures were chosen on NGSS ideas and on MMLU questions other than those that docs/adapt.md reports.

#: A question less like every description than this, by cosine, has none of the skills.
_FLOOR = 0.16
#: From cosines to logits.
_SHARPNESS = 13.0
#: The variance of the prior on each learnt weight.
_FREEDOM = 10.0
#: How many unlabelled questions a description counts for, and how sharply they are shared among skills.
_DESCRIPTION_WORTH, _SHARING, _SHARING_ROUNDS = 3.0, 20.0, 3


class Likeness(nn.Module):
    """The mean of two cosines for each skill: to its centre, and to the nearest part of its description."""

    def __init__(self, reader: Reader, skills: Sequence[SheetSkill]) -> None:
        super().__init__()
        texts = [[skill.whole, skill.name, *skill.phrases] for skill in skills]
        meaning = reader.read([Question(text) for own in texts for text in own]).meaning
        parts = torch.from_numpy(meaning).split([len(own) for own in texts])
        most = max(map(len, parts))
        # Repeating a skill's parts to one length leaves its nearest the same.
        self.parts = nn.Parameter(torch.stack([own[torch.arange(most) % len(own)] for own in parts]))
        centres = [own[0] + functional.normalize(own[2:].mean(0), dim=0) for own in parts]
        self.centres = nn.Parameter(functional.normalize(torch.stack(centres)))
        self.requires_grad_(False)

    def forward(self, meaning: Tensor) -> Tensor:
        nearest = (meaning @ self.parts.flatten(0, 1).T).reshape(-1, *self.parts.shape[:2]).amax(2)
        likeness = (nearest + meaning @ self.centres.T) / 2
        return torch.cat([likeness, torch.full_like(likeness[:, :1], _FLOOR)], 1)

    def settle(self, unlabelled: Array) -> None:
        """Move each centre towards the questions that it attracts: few are worded like a description."""
        meaning, described = torch.from_numpy(unlabelled), self.centres.clone()
        for _ in range(_SHARING_ROUNDS):
            shares = (_SHARING * self(meaning)).softmax(1)[:, :-1]
            self.centres.copy_(functional.normalize(_DESCRIPTION_WORTH * described + shares.T @ meaning))

    def logits(self, features: Features) -> Array:
        logits: Array = (_SHARPNESS * self(torch.from_numpy(features.meaning))).numpy()
        return logits


@dataclass
class Lesson:
    """What labels add to the descriptions' logits: a linear function of the features."""

    dense: Array
    #: The tokens that the labelled questions hold, and a row of weights for each.
    tokens: Any
    words: Array

    def logits(self, features: Features) -> Array:
        logits: Array = np.hstack(features[:2]) @ self.dense + features.words[:, self.tokens] @ self.words
        return logits


def targets(labels: Sequence[tuple[int, ...]], skills: int) -> Array:
    """A question with two skills is half of each. The last column is none."""
    wanted = np.zeros((len(labels), skills + 1), np.float32)
    for row, own in zip(wanted, labels, strict=True):
        row[list(own) or [skills]] = 1 / (len(own) or 1)
    return wanted


def learn(features: Features, prior: Array, wanted: Array) -> Lesson:
    """Logistic regression on top of ``prior``. With no labels, it adds nothing."""
    counts = wanted.sum(0)
    counts[-1] = counts[-1] or counts[:-1].mean()
    # Schools label some skills far more than others. Allowing for that in training alone keeps those
    # skills from swallowing the rest (logit adjustment; Menon et al. 2021).
    offset = prior + np.log(counts + 0.5)
    tokens = np.unique(features.words.indices)
    dense, words = np.hstack(features[:2]), features.words[:, tokens]
    width, shape = dense.shape[1], (dense.shape[1] + len(tokens), wanted.shape[1])

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(shape).astype(np.float32)
        found = log_softmax(offset + dense @ weights[:width] + words @ weights[width:], axis=1)
        errors = np.exp(found) - wanted
        gradient = np.vstack([dense.T @ errors, words.T @ errors]).ravel() + flat / _FREEDOM
        return float(flat @ flat / (2 * _FREEDOM) - (wanted * found).sum()), gradient

    options = {"maxiter": 60, "maxcor": 5, "ftol": 1e-4}
    best = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options).x
    weights = best.reshape(shape).astype(np.float32)
    return Lesson(weights[:width], tokens, weights[width:])


class _HeadGraph(nn.Module):
    def __init__(self, likeness: Likeness, lesson: Lesson, vocabulary: int) -> None:
        super().__init__()
        self.likeness = likeness
        self.dense = nn.Parameter(torch.from_numpy(lesson.dense))
        # Only tokens that were seen take up a row. The rest share one of zeros.
        self.words = nn.Parameter(functional.pad(torch.from_numpy(lesson.words), (0, 0, 1, 0)))
        rows = torch.zeros(vocabulary, dtype=torch.int32)
        rows[lesson.tokens] = torch.arange(1, len(lesson.tokens) + 1, dtype=torch.int32)
        self.rows = nn.Parameter(rows, requires_grad=False)

    def forward(self, meaning: Tensor, style: Tensor, tokens: Tensor, token_weights: Tensor) -> Tensor:
        learnt = (
            torch.cat([meaning, style], 1) @ self.dense + token_weights[None] @ self.words[self.rows[tokens]]
        )
        scores: Tensor = (_SHARPNESS * self.likeness(meaning) + learnt).softmax(1)[0]
        return scores


def write_graph(reader: Reader, likeness: Likeness, lesson: Lesson, path: Path) -> None:
    """Join the reader and the head into one graph, from token ids to the skills' probabilities."""
    examples = (torch.ones(1, reader.width), torch.ones(1, reader.width), torch.arange(8), torch.ones(8))
    head = _HeadGraph(likeness, lesson, reader.tokenizer.get_vocab_size())
    export(head, dict(zip(SEAM, examples, strict=True)), [OUTPUT], SEAM, path)
    second = onnx.compose.add_prefix(onnx.load(path), "head/", rename_outputs=False)
    seam = [(name, f"head/{name}") for name in SEAM]
    onnx.save(onnx.compose.merge_models(onnx.load(reader.graph), second, seam), path)
