"""A network and its loss as one module, which is what the trainer takes."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from chalknote_distill.losses import evidence_loss, hidden_loss, rare_label_weights, text_loss
from chalknote_distill.network import Network
from chalknote_distill.targets import Batch, Example


class Objective(nn.Module):
    positive: Tensor

    def __init__(self, network: Network, examples: Sequence[Example], hidden_weight: float = 0.0) -> None:
        super().__init__()
        self.network = network
        self._hidden_weight = hidden_weight
        targets = torch.from_numpy(np.stack([example.target for example in examples]))
        weights = torch.from_numpy(np.stack([example.weight for example in examples]))
        self.register_buffer("positive", rare_label_weights(targets, weights))

    def forward(self, batch: Batch) -> Tensor:
        logits = self.network(batch["ids"])
        with torch.autocast(logits.text.device.type, enabled=False):
            loss = text_loss(logits.text, batch, self.positive) + evidence_loss(logits.evidence, batch)
            if "hidden" in batch:
                loss = loss + self._hidden_weight * hidden_loss(
                    self.network.heads.imitation(logits.states), batch
                )
        return loss
