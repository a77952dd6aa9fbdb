"""What the commands share."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from chalknote.errors import ChalknoteError

model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A model bundle to use, such as a school's.",
)


class Commands(click.Group):
    """A group whose commands end with one line, not a traceback, when the user can put things right."""

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Windows gives a pipe a legacy code page, which can't hold what people type.
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except ChalknoteError as error:
            raise click.ClickException(str(error)) from None
