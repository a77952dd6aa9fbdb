"""``chalknote goals`` and ``chalknote tag``. The work is imported late, to keep other commands quick."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from chalknote.cli_support import model_option

_FILE = click.Path(dir_okay=False, path_type=Path)
_SHARED = [
    click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path)),
    click.option(
        "--column",
        "columns",
        metavar="NAME",
        multiple=True,
        help="The column to read, by heading or letter. Repeat it to join several.",
    ),
    click.option(
        "--sheet", "sheets", metavar="NAME", multiple=True, help="Read only this sheet of a workbook."
    ),
    click.option(
        "-o", "--output", type=_FILE, metavar="OUT", help="Where to save. Its ending sets the format."
    ),
    click.option(
        "--jobs", type=click.IntRange(1, 60), help="How many cores to use.  [default: 2, if there are two]"
    ),
    model_option,
]


def _shared_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SHARED):
        command = option(command)
    return command


@click.command()
@_shared_options
def goals(**options: Any) -> None:
    """Judge a class's goals.

    FILE is CSV, TSV, XLSX, JSON Lines or text. OUT is your table with columns added (.csv, .tsv, .xlsx),
    a report to print (.html), or .jsonl, which is also what a pipe gets.
    """
    from chalknote.batch.terminal import Job

    Job("goal", **options).run()


@click.command()
@_shared_options
@click.option("--qmatrix", type=_FILE, metavar="CSV", help="Also save a Q-matrix of items by skills.")
@click.option(
    "--level",
    type=click.Choice(["topics", "ideas", "standards", "skills"]),
    help="The Q-matrix's skills.  [default: topics, or an adapted model's skills]",
)
@click.option(
    "--concepts/--no-concepts", default=True, help="Whether the Q-matrix has crosscutting concepts."
)
@click.option("--category", metavar="NAME", default="", help="A Moodle category for the imported copies.")
def tag(**options: Any) -> None:
    """Tag a bank of science questions.

    FILE is a table, a Kahoot, Quizizz or Blooket sheet, Moodle XML, GIFT, Aiken, QTI or a numbered quiz.
    OUT is as for goals, or the same Moodle XML (.xml) or GIFT (.gift) with tags added.
    """
    from chalknote.batch.terminal import Job

    Job("question", **options).run()
