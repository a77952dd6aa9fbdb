"""The ``chalknote-distill`` command. Each stage imports torch only when it runs, so ``--help`` needs none."""

import shutil
from collections.abc import Callable
from functools import wraps
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chalknote.cli_support import Commands, model_option
from chalknote.errors import ChalknoteError
from chalknote_distill.adapt.command import adapt
from chalknote_distill.recipe import RECIPES, Recipe, read_recipe

if TYPE_CHECKING:
    from chalknote_distill.run import Run

data_option = click.option(
    "--data",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of outside sets, in train, unlabelled, labels, dev and ngss. Repeat for more.",
)
output_option = click.option(
    "-o", "--output", type=click.Path(file_okay=False, path_type=Path), help="Copy the finished bundle here."
)


@click.group(cls=Commands)
def main() -> None:
    """Train Chalknote's model. A stage that is done is skipped, and one that was killed resumes."""
    if find_spec("torch") is None or find_spec("optimum") is None:
        raise ChalknoteError('Training needs the distill extra: pip install ".[distill]"')


main.add_command(adapt)


def with_run(command: Callable[..., None]) -> Callable[..., None]:
    @click.option(
        "--recipe", type=click.Path(path_type=Path), help="A TOML recipe. [default: the shipped model's]"
    )
    @click.option(
        "--run",
        "folder",
        type=click.Path(file_okay=False, path_type=Path),
        help="Where stages keep their work. [default: runs/NAME]",
    )
    @wraps(command)
    def start(recipe: Path | None, folder: Path | None, **options: Any) -> None:
        from chalknote_distill.run import Run

        settings = read_recipe(recipe or RECIPES / "default.toml", Recipe)
        command(Run(settings, folder or Path("runs") / settings.name), **options)

    return start


def _corpus(run: "Run", data: tuple[Path, ...]) -> None:
    from chalknote_distill.corpus import read_corpus
    from chalknote_distill.prepare import prepare

    rows = read_corpus(data)
    prepare(run, rows)
    click.echo(
        f"Rows: {len(rows.train):,} to train, {len(rows.calibration):,} to tune, {len(rows.test):,} to report"
    )


def _teachers(run: "Run", names: tuple[str, ...] = ()) -> None:
    from chalknote_distill.teacher import train_teacher

    teachers = {teacher.name: teacher for teacher in run.recipe.teachers}
    if unknown := set(names) - teachers.keys():
        raise ChalknoteError(f"The recipe has no teacher {min(unknown)}. It has: {', '.join(teachers)}.")
    for name in names or teachers:
        train_teacher(run, teachers[name])


def _evaluate(run: "Run", output: Path | None) -> None:
    from chalknote_distill.evaluate import evaluate

    card = evaluate(run)
    if output:
        shutil.copytree(card.parent, output, dirs_exist_ok=True)
    click.echo(f"The bundle and its {card.name} are in {output or card.parent}")


@main.command()
@data_option
@with_run
def corpus(run: "Run", data: tuple[Path, ...]) -> None:
    """Check and gather the rows, and prune the vocabulary."""
    _corpus(run, data)


@main.command()
@click.argument("names", nargs=-1)
@with_run
def teacher(run: "Run", names: tuple[str, ...]) -> None:
    """Train the recipe's teachers, or those named."""
    _teachers(run, names)


@main.command()
@click.option(
    "--no-teacher", is_flag=True, help="Train the same student on the labels alone, for comparison."
)
@with_run
def student(run: "Run", no_teacher: bool) -> None:
    """Distil the teachers into the student."""
    from chalknote_distill.student import train_student

    train_student(run, taught=not no_teacher)


@main.command()
@with_run
def export(run: "Run") -> None:
    """Make the int8 bundle, and tune its thresholds."""
    from chalknote_distill.export import export_bundle

    click.echo(f"The bundle is in {export_bundle(run)}")


@main.command()
@output_option
@with_run
def evaluate(run: "Run", output: Path | None) -> None:
    """Score every network of the run, into the bundle's model card."""
    _evaluate(run, output)


@main.command("all")
@data_option
@output_option
@with_run
def all_stages(run: "Run", data: tuple[Path, ...], output: Path | None) -> None:
    """Run every stage, from corpus to model card."""
    from chalknote_distill.export import export_bundle
    from chalknote_distill.student import train_student
    from chalknote_distill.training import accelerator

    _corpus(run, data)
    _teachers(run)
    train_student(run)
    if accelerator().is_main_process:
        export_bundle(run)
        _evaluate(run, output)


@main.command()
@data_option
@model_option
@click.option(
    "--recipe", type=click.Path(path_type=Path), help="A TOML recipe. [default: the papers' settings]"
)
@click.option("--run", "folder", type=click.Path(path_type=Path), default="runs/papers", show_default=True)
@click.option("--docs", type=click.Path(path_type=Path), default="docs", show_default=True)
@click.option(
    "--glove",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A GloVe text file. [default: train word vectors on the corpus]",
)
def papers(
    data: tuple[Path, ...],
    model: Path | None,
    recipe: Path | None,
    folder: Path,
    docs: Path,
    glove: Path | None,
) -> None:
    """Train the two papers' systems, and set them beside the shipped model in DOCS/papers.md."""
    from chalknote.annotator import Annotator
    from chalknote_distill.papers.page import write_page
    from chalknote_distill.papers.recipe import Papers
    from chalknote_distill.papers.study import Study, snapshot
    from chalknote_distill.run import Run

    settings = read_recipe(recipe or RECIPES / "papers.toml", Papers)
    run = Run(read_recipe(RECIPES / "default.toml", Recipe), folder)
    snapshot(run, data)
    click.echo(f"The table is in {write_page(Study(settings, run, glove), Annotator(model), docs)}")
