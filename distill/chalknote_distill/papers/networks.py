"""The papers' networks. A body turns padded ids into one vector a text; a classifier puts heads on it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from chalknote_distill.losses import IDEA_TO_TOPIC
from chalknote_distill.targets import HEADS, Batch, length_batches, pad_ids

_BATCH_TOKENS = 2048


class Rnn(nn.Module):
    """One tanh layer over fixed word vectors, read at the last token."""

    def __init__(self, vectors: Tensor, width: int) -> None:
        super().__init__()
        self.width = width
        self.words = nn.Embedding.from_pretrained(vectors)
        self.layer = nn.RNN(vectors.shape[1], width, batch_first=True)

    def forward(self, ids: Tensor) -> Tensor:
        states: Tensor = self.layer(self.words(ids))[0]
        return states[torch.arange(len(ids)), (ids != 0).sum(1) - 1]


class Bert(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(name, attn_implementation="eager")
        self.width: int = self.encoder.config.hidden_size

    def forward(self, ids: Tensor) -> Tensor:
        pooled: Tensor = self.encoder(ids, attention_mask=ids != 0).pooler_output
        return pooled


class Cnn(nn.Module):
    """Filters of several widths over word vectors, each keeping its strongest match (Kim 2014)."""

    def __init__(self, vectors: Tensor, widths: Sequence[int], filters: int) -> None:
        super().__init__()
        self.width = len(widths) * filters
        self.words = nn.Embedding.from_pretrained(vectors, freeze=False, padding_idx=0)
        self.spans = list(widths)
        # A convolution, written as a product with each run of words: on a CPU that trains faster.
        self.filters = nn.ModuleList(nn.Linear(span * vectors.shape[1], filters) for span in widths)

    def forward(self, ids: Tensor) -> Tensor:
        length, longest = ids.shape[1], max(self.spans)
        words = self.words(functional.pad(ids, (0, longest - 1)))
        runs = torch.cat([words[:, at : at + length] for at in range(longest)], -1)
        matches = [
            layer(runs[..., : span * words.shape[2]])
            for span, layer in zip(self.spans, self.filters, strict=True)
        ]
        return (torch.cat(matches, -1).relu() * (ids != 0)[..., None]).max(1).values


class Classifier(nn.Module):
    """A softmax over topics, if asked for, and a sigmoid for each of ``columns`` of the shared targets."""

    def __init__(
        self, body: Rnn | Bert | Cnn, dropout: float, columns: Sequence[int], *, topic: bool
    ) -> None:
        super().__init__()
        self.body, self.dropout = body, nn.Dropout(dropout)
        self.columns, self.topics = list(columns), IDEA_TO_TOPIC.shape[1] if topic else 0
        self.heads = nn.Linear(body.width, self.topics + len(columns))

    def _logits(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        logits = self.heads(self.dropout(self.body(ids))).float()
        return logits[:, : self.topics], logits[:, self.topics :]

    def forward(self, batch: Batch) -> Tensor:
        """The plain sum of the heads' losses, each where a row has its label."""
        topics, flags = self._logits(batch["ids"])
        target, weight = batch["target"], batch["weight"]
        loss = functional.binary_cross_entropy_with_logits(
            flags, target[:, self.columns], weight[:, self.columns], reduction="sum"
        )
        if self.topics:
            wanted = (target * weight)[:, HEADS["idea"]] @ IDEA_TO_TOPIC.to(target.device)
            loss = loss - (wanted * topics.log_softmax(-1)).sum()
        return loss

    @torch.no_grad()
    def probabilities(self, sequences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Those of the topics and those of the columns, a row for each sequence."""
        topics, flags = (torch.empty(len(sequences), size) for size in (self.topics, len(self.columns)))
        for batch in length_batches([len(ids) for ids in sequences], _BATCH_TOKENS):
            topics[batch], flags[batch] = self._logits(pad_ids([sequences[index] for index in batch]))
        return topics.softmax(-1), flags.sigmoid()
