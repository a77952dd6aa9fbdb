"""The teachers' outputs on the student's texts, cached so that no text is read twice."""

import shutil
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import torch
from numpy.typing import NDArray

from chalknote_distill.inference import each_logits
from chalknote_distill.losses import probabilities
from chalknote_distill.network import HIDDEN_WIDTH, Network
from chalknote_distill.training import accelerator

Ids = tuple[int, ...]
_SHARD_TEXTS = 4000
_BASIS_TEXTS = 600


class Soft(NamedTuple):
    text: NDArray[np.float16]
    evidence: NDArray[np.float16]
    hidden: NDArray[np.float16]


def _save(value: object, path: Path) -> None:
    torch.save(value, path.with_suffix(".tmp"))
    path.with_suffix(".tmp").replace(path)


def _save_compression(network: Network, sequences: Sequence[Ids], path: Path) -> None:
    """The mean and leading principal axes of the token states, scaled to unit variance overall."""
    sample = sequences[:: max(1, len(sequences) // _BASIS_TEXTS)]
    states = torch.cat([logits.states[0] for _, logits in each_logits(network, sample)])
    mean = states.mean(0)
    axes = torch.linalg.eigh(states.T.cov()).eigenvectors.flip(1)[:, :HIDDEN_WIDTH]
    axes = torch.nn.functional.pad(axes, (0, HIDDEN_WIDTH - axes.shape[1]))
    _save((mean, axes / ((states - mean) @ axes).std()), path)


def share_axes(teacher_folder: Path, other_pass: Path) -> None:
    """Compress another pass's states as this teacher's are, so that one student can imitate both."""
    source, copy = (folder / "soft" / "axes.pt" for folder in (teacher_folder, other_pass))
    # A pass that has axes keeps them, since its cached states lie along them.
    if accelerator().is_main_process and source.exists() and not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(source, copy)


def _read_cache(folder: Path) -> dict[Ids, Soft]:
    cache: dict[Ids, Soft] = {}
    for path in folder.glob("shard-*.pt"):
        # Mapped, so that every process shares one copy of a cache that runs to gigabytes.
        keys, text, evidence, hidden = torch.load(path, mmap=True)
        cuts = np.cumsum([len(ids) for ids in keys])[:-1]
        parts = (text.numpy(), np.split(evidence.numpy(), cuts), np.split(hidden.numpy(), cuts))
        cache.update(zip(keys, map(Soft, *parts), strict=True))
    return cache


def _fill_cache(teacher_folder: Path, sequences: Sequence[Ids]) -> None:
    """Each process reads its share of the texts that the cache lacks."""
    folder, devices = teacher_folder / "soft", accelerator()
    folder.mkdir(exist_ok=True)
    missing = sorted(set(sequences) - _read_cache(folder).keys())
    if not missing:
        return
    network = Network.load(teacher_folder)
    if devices.is_main_process and not (folder / "axes.pt").exists():
        _save_compression(network, missing, folder / "axes.pt")
    # No process may add to the cache until all have seen what it lacks.
    devices.wait_for_everyone()
    mean, axes = torch.load(folder / "axes.pt")
    share = missing[devices.process_index :: devices.num_processes]
    outputs = (
        (share[i], probabilities(out.text), out.evidence[0].sigmoid(), (out.states[0] - mean) @ axes)
        for i, out in each_logits(network, share)
    )
    while shard := list(islice(outputs, _SHARD_TEXTS)):
        keys, *parts = zip(*shard, strict=True)
        _save((keys, *(torch.cat(part).half() for part in parts)), folder / f"shard-{uuid4()}.pt")


def _outputs(folder: Path, sequences: Sequence[Ids]) -> dict[Ids, Soft]:
    _fill_cache(folder, sequences)
    accelerator().wait_for_everyone()
    return _read_cache(folder / "soft")


def ensemble_outputs(teachers: Mapping[Path, float], sequences: Sequence[Ids]) -> dict[Ids, Soft]:
    """The teachers' weighted mean. Hidden states can't be averaged across encoders: they are the first's."""
    caches = [_outputs(folder, sequences) for folder in teachers]
    weights = list(teachers.values())
    return {
        ids: Soft(
            np.average([cache[ids].text for cache in caches], 0, weights).astype(np.float16),
            np.average([cache[ids].evidence for cache in caches], 0, weights).astype(np.float16),
            caches[0][ids].hidden,
        )
        for ids in sequences
    }
