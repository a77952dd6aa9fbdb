"""The multi-task loss. Each part counts only where a row has its label, hard or soft."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from chalknote_distill.recipe import Head
from chalknote_distill.scheme import IDEAS, TOPICS, topic_of
from chalknote_distill.targets import EXCLUSIVE, HEADS, Batch

#: Sums ideas into their topics.
IDEA_TO_TOPIC = torch.tensor([[float(topic_of(idea) == topic) for topic in TOPICS] for idea in IDEAS])

_HEAD_WEIGHTS = {"kind": 0.7, "facets": 1.0, "care": 1.0, "idea": 0.5, "standard": 0.4, "concepts": 1.5}
_TOPIC_WEIGHT = 0.4
_EVIDENCE_WEIGHT = 0.12
_TEMPERATURE = 3.0
# The cache holds half-precision numbers, which round to 0 below the one and to 1 within the other.
_LEAST, _HALF_PRECISION = 6e-8, 2.5e-4


def probabilities(text_logits: Tensor) -> Tensor:
    parts = [
        text_logits[:, at].softmax(-1) if head in EXCLUSIVE else text_logits[:, at].sigmoid()
        for head, at in HEADS.items()
    ]
    return torch.cat(parts, -1)


def rare_label_weights(targets: Tensor, weights: Tensor) -> Tensor:
    """How much more a yes counts than a no: above 1 for care and the rarer concepts."""
    rate = ((targets * weights).sum(0) + 1) / (weights.sum(0) + 2)
    positive = torch.ones_like(rate)
    for head in ("care", "concepts"):
        positive[HEADS[head]] = (0.25 / rate[HEADS[head]]).sqrt().clamp(1, 3)
    return positive


def text_loss(logits: Tensor, batch: Batch, positive: Tensor | None = None) -> Tensor:
    """Summed over the batch, so that every row counts the same whatever batch it falls in."""
    total = logits.new_zeros(())
    for head, at in HEADS.items():
        target, weight = batch["target"][:, at], batch["weight"][:, at]
        if head in EXCLUSIVE:
            loss = -target * logits[:, at].log_softmax(-1)
        else:
            loss = functional.binary_cross_entropy_with_logits(
                logits[:, at], target, reduction="none", pos_weight=None if positive is None else positive[at]
            )
        total = total + _HEAD_WEIGHTS[head] * (loss * weight).sum()
    ideas, to_topic = HEADS["idea"], IDEA_TO_TOPIC.to(logits.device)
    topics = (logits[:, ideas].softmax(-1) @ to_topic).clamp_min(1e-9).log()
    wanted = (batch["target"] * batch["weight"])[:, ideas] @ to_topic
    return total - _TOPIC_WEIGHT * (wanted * topics).sum()


def softened_loss(logits: Tensor, batch: Batch, weights: Mapping[Head, float]) -> Tensor:
    """The distance from the teachers at a high temperature (Hinton et al. 2015), on the heads named.

    Most of their probabilities are near 0 or 1. Only at a high temperature does it show how near.
    """
    verdict = batch["verdict"].clamp(_LEAST, 1 - _HALF_PRECISION)
    theirs = [
        verdict[:, at].log() if head in EXCLUSIVE else verdict[:, at].logit() for head, at in HEADS.items()
    ]
    weight = torch.zeros_like(verdict)
    for head, strength in weights.items():
        weight[:, HEADS[head]] = strength * batch["trust"][:, HEADS[head]]
    softened = {"target": probabilities(torch.cat(theirs, -1) / _TEMPERATURE), "weight": weight}
    return _TEMPERATURE**2 * text_loss(logits / _TEMPERATURE, softened)


def evidence_loss(logits: Tensor, batch: Batch) -> Tensor:
    return _EVIDENCE_WEIGHT * functional.binary_cross_entropy_with_logits(
        logits, batch["evidence"], batch["evidence_weight"], reduction="sum"
    )


def hidden_loss(imitation: Tensor, batch: Batch) -> Tensor:
    """Each row's mean squared distance from the teacher's states, which are scaled to unit variance."""
    weight = batch["hidden_weight"]
    errors = (imitation - batch["hidden"]).square().mean(-1)
    return ((errors * weight).sum(1) / weight.sum(1).clamp_min(1)).sum()
