"""The ``adapt`` command."""

from pathlib import Path

import click

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("sheet", required=False, type=_FILE)
@click.option("-o", "--output", required=True, type=_FOLDER, help="The folder for the new bundle.")
@click.option("--name", help="The scheme's name, as cards show it. [default: the sheet's file name]")
@click.option("--questions", multiple=True, type=_FILE, help="Unlabelled questions. Repeat for more.")
@click.option("--labelled", multiple=True, type=_FILE, help="A table of questions with a skill column.")
@click.option("--corrections", multiple=True, type=_FILE, help="Corrections saved from the page.")
@click.option("--column", "columns", multiple=True, help="The questions' column, if it is not found.")
@click.option("--model", type=_FOLDER, help="The bundle to start from. [default: the shipped one]")
@click.option("--encoder", default=ENCODER, show_default=True, help="A BERT sentence encoder, or its folder.")
def adapt(
    sheet: Path | None,
    output: Path,
    name: str | None,
    questions: tuple[Path, ...],
    labelled: tuple[Path, ...],
    corrections: tuple[Path, ...],
    columns: tuple[str, ...],
    model: Path | None,
    encoder: str,
) -> None:
    """Teach Chalknote a school's own skills, or its corrections.

    SHEET lists the skills, under the headings code, name and description.
    """
    if not sheet and (questions or labelled or not corrections):
        raise click.UsageError("Give a sheet of skills, or --corrections alone.")
    from chalknote.annotator import Annotator
    from chalknote_distill.adapt import school
    from chalknote_distill.adapt.questions import SkillFinder, read_questions
    from chalknote_distill.adapt.sheet import read_sheet

    base = Annotator(model)
    school.check_output(output, base.bundle.folder)
    given = school.School(name or (sheet or output.resolve()).stem, read_sheet(sheet) if sheet else ())
    for path in questions:
        given.questions += read_questions(path, columns)
    for path in labelled:
        given.questions += read_questions(path, columns, SkillFinder(given.skills))
    for path in corrections:
        given.add_corrections(path, base)
    click.echo(school.adapt(base, given, encoder, output))
    click.echo(f"\nThe bundle is in {output}. Give it to --model, or import it in the extension’s options.")
