"""The student stage: prune a small encoder in rounds, training it after each."""

from functools import cache, partial
from pathlib import Path

import torch
from msgspec.structs import replace

from chalknote_distill.lessons import Lessons
from chalknote_distill.network import Network
from chalknote_distill.objective import Objective
from chalknote_distill.pruning import keep_layers, prune
from chalknote_distill.recipe import Round
from chalknote_distill.run import Run
from chalknote_distill.teacher import CHECKPOINT, finish
from chalknote_distill.training import fit, plan_batches

_IMPORTANCE_ROWS = 2000


def student_stage(run: Run, *, taught: bool = True, number: int | None = None) -> str:
    """The name of a round's stage: by default the last, which holds the finished student."""
    return f"{'student' if taught else 'untaught'}-{number or len(run.recipe.student.rounds)}"


def train_student(run: Run, *, taught: bool = True) -> None:
    """Train the student, or the same student with no teacher, to show what distilling gains."""
    recipe, student = run.recipe, run.recipe.student
    lessons = cache(partial(Lessons.of, run, taught=taught))

    def work(number: int, shape: Round, folder: Path) -> None:
        seed = recipe.seed + number
        torch.manual_seed(seed)
        if number > 1:
            network = Network.load(run.folder / student_stage(run, taught=taught, number=number - 1))
        else:
            network = Network.pretrained(student.encoder, run.tokenizer, student.dropout)
            if student.layers is not None:
                keep_layers(network, student.layers)
        objective = Objective(network, lessons().examples, student.hidden_weight)
        some_rows = partial(lessons().epoch, share=_IMPORTANCE_ROWS / len(lessons().rows))
        sample = plan_batches(some_rows, replace(shape, epochs=1), -seed)
        prune(objective, sample, shape.heads, shape.feed_forward)
        fit(objective, partial(lessons().drilled_epoch, shape), shape, folder / CHECKPOINT, seed)
        finish(network, lessons().rows + lessons().drill_rows(shape), folder)

    teachers = [(run.stamp(f"teacher-{t.name}", "teacher"), t.weight) for t in recipe.ensemble if taught]
    common = (teachers, run.stamp("corpus", "corpus"), recipe.seed, recipe.window, recipe.noise)
    for number, shape in enumerate(student.rounds, 1):
        inputs = (common, replace(student, rounds=student.rounds[:number]))
        run.stage(student_stage(run, taught=taught, number=number), inputs, partial(work, number, shape))
