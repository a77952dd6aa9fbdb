"""The teacher stage: fine-tune each teacher on the labelled rows."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import torch

from chalknote_distill.hard_questions import thinned
from chalknote_distill.network import Network
from chalknote_distill.noise import Noiser
from chalknote_distill.objective import Objective
from chalknote_distill.recipe import Teacher
from chalknote_distill.rows import Row
from chalknote_distill.run import Run
from chalknote_distill.training import accelerator, fit

CHECKPOINT = "checkpoint.pt"
SOURCES = "sources.json"


def labelled(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.kind is not None or row.idea is not msgspec.UNSET]


def finish(network: Network, rows: Sequence[Row], folder: Path) -> None:
    """Save a trained network, with a count of the rows behind it for the model card."""
    if accelerator().is_main_process:
        network.save(folder)
        (folder / SOURCES).write_bytes(msgspec.json.encode(Counter(row.source for row in rows)))
        (folder / CHECKPOINT).unlink(missing_ok=True)


def train_teacher(run: Run, teacher: Teacher) -> None:
    recipe, rows = run.recipe, labelled(run.corpus.train)
    earlier = recipe.pass_before(teacher)

    def work(folder: Path) -> None:
        read = thinned(run, rows, teacher.easy_questions)
        torch.manual_seed(recipe.seed)
        if earlier:
            network = Network.load(run.folder / earlier.stage)
        else:
            network = Network.pretrained(teacher.encoder, run.tokenizer, teacher.dropout)
        network.freeze(teacher.frozen_layers)
        noiser = Noiser(rows, recipe.noise)
        fit(
            Objective(network, [run.encoder(row) for row in rows]),
            lambda random: [
                run.encoder(noiser(row, random))
                for row in read
                for _ in range(teacher.readings(row.source, random))
            ],
            teacher,
            folder / CHECKPOINT,
            recipe.seed + (recipe.teachers.index(teacher) if earlier else 0),
        )
        finish(network, read, folder)

    settings = msgspec.structs.replace(teacher, weight=1.0)
    origin = run.stamp(earlier.stage, "teacher") if earlier else run.stamp("vocabulary", "corpus")
    inputs = (settings, rows, recipe.seed, recipe.window, recipe.noise, origin)
    run.stage(teacher.stage, inputs, work)
