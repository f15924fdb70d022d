"""The command line. Commands import what they need when they run, to keep `--help` quick."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from quizstats.cli import pubquiz, quizbowl, site, umactually
from quizstats.cli.output import print_notes
from quizstats.core.errors import QuizstatsError
from quizstats.core.options import in_command

_OBJECTS_BETWEEN_COLLECTIONS = 500_000

app = typer.Typer(
    help="Who is really best at trivia?",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for commands in (site, umactually, pubquiz, quizbowl):
    app.add_typer(commands.app)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"quizstats {version('quizstats')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command. A failure that the user can act on is one message and exit status 2."""
    in_command.set(True)
    # Libraries load many objects that are never garbage, and searching them slows a short command.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    try:
        app(prog_name="quizstats")
    except (QuizstatsError, OSError) as error:
        print_notes([f"Error: {error}"])
        sys.exit(2)
