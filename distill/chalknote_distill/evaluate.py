"""The evaluate stage: teachers, student and int8 student side by side, into the bundle's model card."""

from functools import cache, partial
from pathlib import Path

from chalknote.annotator import Annotator, Pipeline
from chalknote.model import Model
from chalknote_distill.card import write_card
from chalknote_distill.export import BUNDLE
from chalknote_distill.pipelines import averaged, calibrated, pipeline, precomputed
from chalknote_distill.run import Run
from chalknote_distill.scoring import Answer, answer
from chalknote_distill.student import student_stage
from chalknote_distill.thresholds import tune


def stage_model(run: Run, stage: str) -> Model:
    """A trained network, calibrated, ready to score any evaluation row."""
    return precomputed(run, calibrated(run, stage, "all"), [*run.corpus.calibration, *run.corpus.test])


def _answers(run: Run, model: Pipeline) -> list[Answer]:
    return [answer(model, row) for row in run.corpus.test]


def tuned_answers(run: Run, model: Model) -> list[Answer]:
    tuned = pipeline(run, model)
    tune(tuned, run.corpus.calibration)
    return _answers(run, tuned)


def evaluate(run: Run) -> Path:
    """Write the model card and return its path."""
    bundle = run.finished("export", "export") / BUNDLE
    stages = {f"Teacher {teacher.name}": teacher.stage for teacher in run.recipe.teachers}
    stages |= {"Student, no teacher": student_stage(run, taught=False), "Student": student_stage(run)}
    stages = {name: stage for name, stage in stages.items() if run.has(stage)}
    # An early pass that teaches nothing is only a step towards the teacher that goes on from it.
    earlier = filter(None, map(run.recipe.pass_before, run.recipe.teachers))
    steps = {
        teacher.stage for teacher in earlier if not teacher.weight and teacher != run.recipe.goal_teacher
    }
    model_of, says = cache(partial(stage_model, run)), run.recipe.says
    models: dict[str, Model] = {}
    for name, stage in stages.items():
        if name.startswith("Student") and len(says) > 1:
            models["Ensemble"] = averaged(list(map(model_of, says)), list(says.values()))
        if stage not in steps:
            models[name] = model_of(stage)
    compared = {name: tuned_answers(run, model) for name, model in models.items()}
    if run.starting_bundle:
        compared = {"Starting bundle": _answers(run, Annotator(run.starting_bundle))} | compared
    return write_card(run, bundle, stages, compared, shipped=_answers(run, Annotator(bundle)))
