"""Running a network over many texts at once."""

from collections.abc import Iterator, Sequence

import torch
from tqdm import tqdm

from chalknote_distill.network import Logits, Network
from chalknote_distill.targets import length_batches, pad_ids
from chalknote_distill.training import accelerator

_BATCH_TOKENS = 2048


def each_logits(
    network: Network, sequences: Sequence[Sequence[int]], *, exact: bool = False
) -> Iterator[tuple[int, Logits]]:
    """Each sequence's index and unpadded logits, shortest first. ``exact`` rules out bfloat16."""
    device = accelerator().device
    network.to(device).eval()
    batches = length_batches([len(ids) for ids in sequences], _BATCH_TOKENS)
    quick = not exact and accelerator().mixed_precision == "bf16"
    for batch in tqdm(batches, "reading", mininterval=2, leave=False):
        with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=quick):
            text, evidence, states, embedding = network(pad_ids([sequences[i] for i in batch]).to(device))
        for row, index in enumerate(batch):
            at, length = slice(row, row + 1), len(sequences[index])
            parts = (text[at], evidence[at, :length], states[at, :length], embedding[at])
            yield index, Logits(*(part.cpu() for part in parts))
    network.cpu()
