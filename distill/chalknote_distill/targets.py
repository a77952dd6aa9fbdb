"""A row as the network meets it: token ids, and a target for each output that the row has a label for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from msgspec import UNSET
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from chalknote.goals import EVIDENCE
from chalknote.model import Array
from chalknote.results import FACETS, KINDS, ROLES
from chalknote.tokens import Splitter, Tokens
from chalknote_distill.rows import Row
from chalknote_distill.scheme import CONCEPTS, IDEAS, STANDARDS

_SIZES = {
    "kind": len(KINDS),
    "facets": len(FACETS),
    "care": 1,
    "idea": len(IDEAS),
    "standard": len(STANDARDS),
    "concepts": len(CONCEPTS),
}
#: Where each head lies in the one vector of text-level outputs.
HEADS = {
    name: slice(end - size, end)
    for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
}
OUTPUTS = sum(_SIZES.values())
#: The heads that choose one label. Each output of the others is a yes or no of its own.
EXCLUSIVE = ("kind", "idea", "standard")

# Other text forced into goal mode should earn no ticks, but a goal that looks like other text should
# keep its own. So other text pulls the facets down only gently.
_NO_FACETS_WEIGHT = 0.1


@dataclass(slots=True)
class Example:
    ids: list[int]
    #: A probability for each text-level output, and its weight: 0 where there is no label.
    target: Array
    weight: Array
    #: The same for each token and role.
    evidence: Array
    evidence_weight: Array
    #: The teacher's hidden state for each token, compressed.
    hidden: NDArray[np.float16] | None = None
    #: The teachers' own probability for each text-level output, and how far each is trusted.
    verdict: Array | None = None
    trust: Array | None = None


def text_targets(row: Row) -> tuple[Array, Array]:
    target, weight = np.zeros(OUTPUTS, np.float32), np.zeros(OUTPUTS, np.float32)

    def put(head: str, values: Sequence[float | None], strength: float = 1.0) -> None:
        target[HEADS[head]], weight[HEADS[head]] = values, strength

    def votes(names: Sequence[str], given: Sequence[bool | None]) -> list[float | None]:
        return [0.5 if name in row.disputed else label for name, label in zip(names, given, strict=True)]

    if row.kind in KINDS:
        put("kind", [kind == row.kind for kind in KINDS])
    if None not in row.facets:
        put("facets", votes(FACETS, row.facets))
    elif row.kind in ("other", "question"):
        put("facets", [False] * len(FACETS), _NO_FACETS_WEIGHT)
    if row.kind is not None:
        put("care", [bool(row.care)])
    if row.idea is not UNSET:
        put("idea", [idea == row.idea for idea in IDEAS])
    if row.standard is not UNSET:
        put("standard", [standard == row.standard for standard in STANDARDS])
    if row.concepts is not None:
        put("concepts", votes(CONCEPTS, [concept in row.concepts for concept in CONCEPTS]))
    return target, weight


def evidence_targets(row: Row, tokens: Tokens, length: int) -> tuple[Array, Array]:
    """For each role and each of a framed window's ``length`` tokens: the label, and whether it is known."""
    target, weight = np.zeros((2, length, len(ROLES)), np.float32)
    if row.spans is not None and None not in row.facets:
        offsets = np.array(tokens.encoding.offsets[: length - 2]).reshape(-1, 2)
        words = slice(1, len(offsets) + 1)
        for facet, (role, shown_when) in EVIDENCE.items():
            spans = [span for span in row.spans if span["role"] == role]
            # Evidence that should be there but was not quoted is unknown, not absent.
            known = bool(spans) or getattr(row, facet) != shown_when
            weight[words, ROLES.index(role)] = known and facet not in row.disputed
            for span in spans:
                inside = (offsets[:, 0] < span["end"]) & (offsets[:, 1] > span["start"])
                target[words, ROLES.index(role)][inside] = 1
    return target, weight


@dataclass(frozen=True)
class Encoder:
    """Turns rows into examples. A row longer than one window is trained on its first."""

    splitter: Splitter
    window: int

    def __call__(self, row: Row) -> Example:
        tokens = self.splitter.split(row.text, row.choices)
        ids = self.splitter.frame(tokens.ids[: self.window])
        return Example(ids, *text_targets(row), *evidence_targets(row, tokens, len(ids)))


Batch = dict[str, Tensor]


def pad_ids(sequences: Sequence[Sequence[int]]) -> Tensor:
    """Pad with ``[PAD]``, which is token 0."""
    return pad_sequence([torch.tensor(ids) for ids in sequences], batch_first=True)


def collate(examples: Sequence[Example]) -> Batch:
    batch = {"ids": pad_ids([example.ids for example in examples])}
    for field in ("target", "weight", "evidence", "evidence_weight"):
        batch[field] = pad_sequence([torch.from_numpy(getattr(e, field)) for e in examples], batch_first=True)
    known = [(i, torch.from_numpy(e.hidden)) for i, e in enumerate(examples) if e.hidden is not None]
    if known:
        batch["hidden"] = torch.zeros(*batch["ids"].shape, known[0][1].shape[1])
        batch["hidden_weight"] = torch.zeros(batch["ids"].shape)
        batch["verdict"], batch["trust"] = torch.zeros(2, *batch["target"].shape)
        for index, hidden in known:
            for field in ("verdict", "trust"):
                batch[field][index] = torch.from_numpy(getattr(examples[index], field))
            batch["hidden"][index, : len(hidden)] = hidden
            batch["hidden_weight"][index, : len(hidden)] = 1
    return batch


def length_batches(lengths: Sequence[float], batch_tokens: int) -> list[list[int]]:
    """Indices in batches of like length, so that little time goes on padding."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > batch_tokens:
            batches.append([])
        batches[-1].append(index)
    return batches
