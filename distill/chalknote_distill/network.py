"""One shared encoder under every head. Teachers and students are all this class."""

from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel, AutoTokenizer

from chalknote.results import ROLES
from chalknote_distill.targets import HEADS, OUTPUTS

#: The width to which a teacher's hidden states are compressed for caching.
HIDDEN_WIDTH = 96
_ATTENDING = slice(HEADS["facets"].start, HEADS["care"].stop)


class Logits(NamedTuple):
    #: Every text-level output; see ``targets.HEADS``.
    text: Tensor
    evidence: Tensor
    states: Tensor
    embedding: Tensor


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self._attending = _ATTENDING.stop - _ATTENDING.start
        self.text = nn.Linear(width, OUTPUTS)
        self.token = nn.Linear(width, len(ROLES) + 2 * self._attending)
        #: Maps a student's states onto a teacher's. Used only in training.
        self.imitation = nn.Linear(width, HIDDEN_WIDTH)
        for layer in (self.text, self.token):
            nn.init.normal_(layer.weight, std=0.005)

    @torch.no_grad()
    def rescale(self, scale: Tensor, shift: Tensor) -> None:
        """Make every text-level logit ``scale`` times what it was, plus ``shift``."""
        self.text.weight *= scale[:, None]
        self.text.bias.mul_(scale).add_(shift)
        self.token.weight[-self._attending :] *= scale[_ATTENDING, None]
        self.token.bias[-self._attending :] *= scale[_ATTENDING]

    def forward(self, states: Tensor, mask: Tensor | None = None) -> Logits:
        # Encoders differ tenfold in the size of their states; this lets one learning rate suit all.
        states = functional.layer_norm(states, [self.width])
        evidence, attention, votes = self.token(states).split([len(ROLES), *[self._attending] * 2], dim=-1)
        if mask is None:
            embedding = states.mean(1)
        else:
            embedding = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
            attention = attention.masked_fill(~mask[..., None], -1e4)
        # A facet can hang on two words in sixty, which a mean would drown: each attends to its own too.
        attended = (attention.softmax(1) * votes).sum(1)
        before, own, after = self.text(embedding).split(
            [_ATTENDING.start, self._attending, OUTPUTS - _ATTENDING.stop], dim=-1
        )
        return Logits(torch.cat([before, own + attended, after], -1), evidence, states, embedding)


class Network(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        encoder.pooler = None
        self.encoder = encoder
        self.heads = Heads(encoder.config.hidden_size)

    @classmethod
    def pretrained(cls, name: str, tokenizer: Tokenizer, dropout: float = 0.0) -> Self:
        """A pretrained encoder with fresh heads, its embeddings rearranged to the run's vocabulary."""
        # Eager attention has the quicker backward pass on a CPU.
        encoder = AutoModel.from_pretrained(
            name, attn_implementation="eager", hidden_dropout_prob=dropout, attention_probs_dropout_prob=0.0
        )
        own = AutoTokenizer.from_pretrained(name)
        known = own.get_vocab() | {"[CLS]": own.cls_token_id, "[SEP]": own.sep_token_id}
        rows = [
            known.get(tokenizer.id_to_token(i), own.unk_token_id) for i in range(tokenizer.get_vocab_size())
        ]
        weights = encoder.get_input_embeddings().weight.detach()[rows]
        encoder.set_input_embeddings(nn.Embedding.from_pretrained(weights, freeze=False))
        encoder.config.vocab_size = len(rows)
        return cls(encoder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        network = cls(AutoModel.from_config(AutoConfig.from_pretrained(folder), attn_implementation="eager"))
        network.load_state_dict(load_file(folder / "network.safetensors"))
        return network.eval()

    def save(self, folder: Path) -> None:
        self.encoder.config.save_pretrained(folder)
        save_file(self.state_dict(), folder / "network.safetensors")

    @torch.no_grad()
    def blend(self, other: Self, share: float) -> None:
        """Move every weight this share of the way to that of a network of the same shape."""
        for own, theirs in zip(self.parameters(), other.parameters(), strict=True):
            own.lerp_(theirs, share)

    def freeze(self, layers: int) -> None:
        if layers:
            self.encoder.requires_grad_(False)
            self.encoder.encoder.layer[layers:].requires_grad_(True)

    def forward(self, ids: Tensor, nudge: Tensor | float = 0.0) -> Logits:
        mask = ids != 0
        # Passing embeddings keeps an encoder from taking one of the run's ids for its own padding.
        words = self.encoder.get_input_embeddings()(ids) + nudge
        states = self.encoder(inputs_embeds=words, attention_mask=mask).last_hidden_state
        with torch.autocast(ids.device.type, enabled=False):
            logits: Logits = self.heads(states.float(), mask)
        return logits
