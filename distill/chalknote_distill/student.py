"""The student stage: prune a small encoder in rounds, training it after each."""

from functools import cache, partial
from pathlib import Path

import torch
from msgspec.structs import replace

from chalknote.errors import ChalknoteError
from chalknote_distill.lessons import Lessons
from chalknote_distill.network import Network
from chalknote_distill.objective import Objective
from chalknote_distill.pruning import prune
from chalknote_distill.recipe import Round
from chalknote_distill.run import Run
from chalknote_distill.start import start_stage
from chalknote_distill.teacher import CHECKPOINT, finish
from chalknote_distill.training import fit, plan_batches

_IMPORTANCE_ROWS = 2000


def student_stage(run: Run, *, taught: bool = True, number: int | None = None) -> str:
    """The name of a round's stage: by default the last, which holds the finished student."""
    return f"{'student' if taught else 'untaught'}-{number or len(run.recipe.student.rounds)}"


def train_student(run: Run, *, taught: bool = True) -> None:
    """Train the student, or the same student with no teacher, to show what distilling gains."""
    recipe, student = run.recipe, run.recipe.student
    stamps = [(run.stamp(teacher.stage, "teacher"), teacher.weight) for teacher in recipe.ensemble if taught]
    if taught and recipe.goal_teacher:
        stamps.append((run.stamp(recipe.goal_teacher.stage, "teacher"), 1.0))
    earlier = [start_stage(run)]
    teachers = {run.folder / stage: say for stage, say in recipe.says.items() if taught}
    # Its earlier selves hold what a bundle learnt from its own teachers, and they outvote a stray label.
    self_taught = taught and not teachers and run.starting_bundle

    # Rounds with the same teachers share their lessons, which take minutes to gather.
    taught_by = cache(partial(Lessons.of, run, teachers))

    def work(number: int, shape: Round, folder: Path) -> None:
        seed = recipe.seed + number
        torch.manual_seed(seed)
        selves = earlier[:-1] if shape.mend and number > 1 else earlier
        lessons = Lessons.of(run, dict.fromkeys(selves, 1.0)) if self_taught else taught_by()
        network = Network.load(earlier[-1])
        objective = Objective(network, lessons.examples, student.hidden_weight, shape.nudge, shape.softened)
        glance = replace(shape, epochs=1, drill={}, review=min(1, _IMPORTANCE_ROWS / len(lessons.rows)))
        sample = plan_batches(partial(lessons.epoch, glance), glance, -seed)
        prune(objective, sample, shape.heads, shape.feed_forward)
        start = Network.load(earlier[0]) if shape.fall_back else None
        if start and start.encoder.num_parameters() != network.encoder.num_parameters():
            raise ChalknoteError("fall_back needs a student that no round has pruned.")
        fit(objective, partial(lessons.epoch, shape), shape, folder / CHECKPOINT, seed)
        if start:
            network.blend(start, shape.fall_back)
        finish(network, lessons.rows, folder)

    common = (stamps, run.stamp("corpus", "corpus"), recipe.seed, recipe.window, recipe.noise)
    for number, shape in enumerate(student.rounds, 1):
        inputs = (common, replace(student, rounds=student.rounds[:number]))
        name = student_stage(run, taught=taught, number=number)
        earlier.append(run.stage(name, inputs, partial(work, number, shape)))
