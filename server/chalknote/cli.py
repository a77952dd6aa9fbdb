"""The ``chalknote`` command."""

import json
import threading
from pathlib import Path

import click

from chalknote.annotator import Annotator
from chalknote.batch.commands import goals, tag
from chalknote.cli_support import Commands, model_option
from chalknote.pairing import connection_code, user_secret
from chalknote.plain_text import describe
from chalknote.results import MODES, Mode

port_option = click.option("--port", type=click.IntRange(1, 65535), default=8737, show_default=True)


@click.group(cls=Commands, commands=[goals, tag])
@click.version_option(package_name="chalknote")
def main() -> None:
    """Offline feedback on goals and science questions."""


@main.command()
@click.argument("text")
@click.option("--mode", type=click.Choice(MODES), default="auto", show_default=True)
@click.option("--choice", "choices", multiple=True, help="One of a question's choices. Repeat for each.")
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
@model_option
def check(text: str, mode: Mode, choices: tuple[str, ...], as_json: bool, model: Path | None) -> None:
    """Judge one goal or tag one question."""
    annotation = Annotator(model).annotate(text, mode, choices)
    click.echo(json.dumps(annotation) if as_json else describe(text, annotation))


@main.command()
@port_option
@model_option
@click.option("--no-open", is_flag=True, help="Don't open the page in a browser.")
def serve(port: int, model: Path | None, no_open: bool) -> None:
    """Run the helper and its page, on this computer only."""
    # Imported here so that the other commands don't wait for Flask.
    import webbrowser

    from chalknote import serving
    from chalknote.app import create_app

    with serving.listen(port) as listener:
        app = create_app(Annotator(model), port=port, secret=user_secret())
        address = f"http://{serving.HOST}:{port}/"
        click.echo(f"Chalknote is ready at {address} (Ctrl+C stops it).")
        click.echo(
            f"To connect the extension, paste into its options the code from: chalknote code --port {port}"
        )
        if not no_open:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serving.serve(app, listener)


@main.command()
@port_option
def code(port: int) -> None:
    """Print the code that connects an extension to this user's helper."""
    click.echo(connection_code(port, user_secret()))
