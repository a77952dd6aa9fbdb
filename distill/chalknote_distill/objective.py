"""A network and its loss as one module, which is what the trainer takes."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from chalknote_distill.losses import evidence_loss, hidden_loss, rare_label_weights, softened_loss, text_loss
from chalknote_distill.network import Network
from chalknote_distill.recipe import Head
from chalknote_distill.targets import HEADS, Batch, Example


class Objective(nn.Module):
    positive: Tensor

    def __init__(
        self,
        network: Network,
        examples: Sequence[Example],
        hidden_weight: float = 0.0,
        nudge: float = 0.0,
        softened: Mapping[Head, float] | None = None,
    ) -> None:
        super().__init__()
        self.network = network
        self._hidden_weight = hidden_weight
        self._nudge = nudge
        self._softened = softened
        targets = torch.from_numpy(np.stack([example.target for example in examples]))
        weights = torch.from_numpy(np.stack([example.weight for example in examples]))
        self.register_buffer("positive", rare_label_weights(targets, weights))

    def forward(self, batch: Batch) -> Tensor:
        return self._loss(batch, self._worst_nudge(batch) if self._nudge and self.training else 0.0)

    def _worst_nudge(self, batch: Batch) -> Tensor:
        """For each row, the small move of its word vectors that most raises the loss (Miyato et al. 2017)."""
        ids = batch["ids"]
        still = torch.zeros(*ids.shape, self.network.heads.width, device=ids.device, requires_grad=True)
        # Care can hang on one number, whose vector lies close to those of harmless amounts.
        weight = batch["weight"].clone()
        weight[:, HEADS["care"]] = 0
        (slope,) = torch.autograd.grad(self._loss(batch | {"weight": weight}, still), still)
        return self._nudge * functional.normalize(slope.flatten(1)).view_as(slope)

    def _loss(self, batch: Batch, nudge: Tensor | float) -> Tensor:
        logits = self.network(batch["ids"], nudge)
        with torch.autocast(logits.text.device.type, enabled=False):
            loss = text_loss(logits.text, batch, self.positive) + evidence_loss(logits.evidence, batch)
            if "hidden" in batch:
                if self._softened:
                    loss = loss + softened_loss(logits.text, batch, self._softened)
                loss = loss + self._hidden_weight * hidden_loss(
                    self.network.heads.imitation(logits.states), batch
                )
        return loss
