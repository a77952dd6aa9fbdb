"""The one training loop: seeded, resumable, and on whatever devices Accelerate finds."""

import math
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, send_to_device
from torch import nn
from tqdm import tqdm

from chalknote_distill.recipe import Schedule
from chalknote_distill.targets import Example, collate, length_batches

CHECKPOINT_SECONDS = 120.0

#: Makes one pass's examples, with fresh noise.
Epoch = Callable[[Random], Sequence[Example]]


@cache
def accelerator() -> Accelerator:
    has_bfloat16 = (
        torch.cuda.is_bf16_supported() if torch.cuda.is_available() else torch.cpu._is_avx512_bf16_supported()
    )
    return Accelerator(
        mixed_precision="bf16" if has_bfloat16 else "no",
        # A batch need not hold a label for every head.
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )


def plan_batches(epoch: Epoch, schedule: Schedule, seed: int) -> list[list[Example]]:
    """Every batch of a run, in order. It follows from the seed, so a resumed run meets the same ones."""
    plan: list[list[Example]] = []
    for number in range(math.ceil(schedule.epochs)):
        random = Random(f"{seed}-{number}")
        examples = epoch(random)
        # Blurring the lengths changes a row's companions from pass to pass.
        lengths = [len(example.ids) + random.random() * 2 for example in examples]
        batches = length_batches(lengths, schedule.batch_tokens)
        random.shuffle(batches)
        kept = math.ceil(len(batches) * min(1.0, schedule.epochs - number))
        plan += [[examples[index] for index in batch] for batch in batches[:kept]]
    return plan


def _optimizer(model: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            rate = schedule.head_learning_rate if "heads." in name else schedule.learning_rate
            groups.setdefault((rate, schedule.weight_decay if parameter.ndim > 1 else 0.0), []).append(
                parameter
            )
    return torch.optim.AdamW(
        [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()],
        betas=(0.9, 0.99),
        fused=True,
    )


def fit(model: nn.Module, epoch: Epoch, schedule: Schedule, checkpoint: Path, seed: int) -> None:
    """Train a module that maps a batch to its summed loss. Goes on from ``checkpoint`` if that exists."""
    devices = accelerator()
    plan = plan_batches(epoch, schedule, seed)
    rows_per_batch = sum(map(len, plan)) / len(plan)
    steps = max(1, len(plan) // devices.num_processes)
    warmup = max(1.0, schedule.warmup * steps)

    def rate(step: int) -> float:
        return min(
            (step + 1) / warmup, 1 - (1 - schedule.final_rate) * (step - warmup) / max(1, steps - warmup), 1
        )

    model.to(devices.device).train()
    optimizer = _optimizer(model, schedule)
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, rate)
    parts: tuple[Any, ...] = (model, optimizer, scheduler)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint, map_location=devices.device), strict=True):
            part.load_state_dict(state)
    prepared = devices.prepare(model)

    first, saved, mean_loss = scheduler.last_epoch, time.monotonic(), 0.0
    quiet = not devices.is_main_process
    progress = tqdm(
        range(first, steps), checkpoint.parent.name, steps, initial=first, mininterval=2, disable=quiet
    )
    for step in progress:
        torch.manual_seed(seed + step)
        examples = plan[(step * devices.num_processes + devices.process_index) % len(plan)]
        loss = prepared(send_to_device(collate(examples), devices.device)) / rows_per_batch
        devices.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 5.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        scheduler.step()
        mean_loss += (loss.item() - mean_loss) / min(step - first + 1, 100)
        progress.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
        if devices.is_main_process and time.monotonic() - saved >= CHECKPOINT_SECONDS:
            partial = checkpoint.with_suffix(".tmp")
            torch.save([part.state_dict() for part in parts], partial)
            partial.replace(checkpoint)
            saved = time.monotonic()
    devices.unwrap_model(prepared, keep_fp32_wrapper=False).cpu().eval()
    devices.free_memory()
