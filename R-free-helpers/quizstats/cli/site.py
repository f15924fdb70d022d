"""The commands `site`, `publish`, `new` and `fetch`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from quizstats.cli.output import Worksheet, print_notes
from quizstats.cli.pubquiz import HigherWins, Ignore, Keep, Layout, LowerWins, MinRounds
from quizstats.cli.quizbowl import Tossups
from quizstats.cli.umactually import PREVIEW_NOTE, Add, Episodes, Replace
from quizstats.core.errors import InputError

app = typer.Typer()


@app.command()
def site(
    out: Annotated[Path, typer.Option(help="The folder to build in.")] = Path("_site"),
    episodes: Episodes = None,
    add: Add = None,
    replace: Replace = False,
    quiz: Annotated[Path | None, typer.Option(help="Your pub quiz's score sheet.")] = None,
    buzzes: Annotated[
        Path | None, typer.Option(help="Your tournament: a table of buzzes or a folder of games.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="The title of your own report.")] = None,
    credit: Annotated[str | None, typer.Option(help="Whom your own report credits.")] = None,
    lower_wins: LowerWins = None,
    higher_wins: HigherWins = None,
    min_rounds: MinRounds = None,
    layout: Layout = None,
    keep: Keep = None,
    ignore: Ignore = None,
    tossups: Tossups = None,
    worksheet: Worksheet = None,
) -> None:
    """Build the report, or a report of your own from your files."""
    from quizstats.site import build

    # Each file is read here first, so that a bad one fails at once and in one message.
    inputs: dict[str, Any] = {"worksheet": worksheet, "title": title, "credit": credit}
    if episodes or add:
        from quizstats.umactually import model, read_league

        league = read_league(episodes, add or (), worksheet=worksheet, replace=replace)
        model.design(league, "current")
        print_notes([league.summary(), *league.notes, *([PREVIEW_NOTE] if add else [])])
        inputs |= {"episodes": episodes, "add": add, "replace": replace or None}
    reading: dict[str, Any] = {
        "lower_wins": lower_wins,
        "higher_wins": higher_wins,
        "layout": layout,
        "keep": keep,
        "ignore": ignore,
    }
    reading = {option: value for option, value in reading.items() if value}
    if quiz:
        from quizstats.pubquiz import read_quiz, standings, verdict

        scores = read_quiz(quiz, worksheet=worksheet, **reading)
        print_notes([*scores.reading(), verdict(standings(scores, min_rounds=min_rounds))])
        inputs |= {"sheet": quiz, "min_rounds": min_rounds, **reading}
    elif reading or min_rounds:
        raise InputError("The options for reading a score sheet need --quiz.")
    if buzzes:
        from quizstats.quizbowl import read_tournament

        tournament = read_tournament(buzzes, tossups=tossups, worksheet=worksheet)
        print_notes(tournament.coverage())
        if tournament.placed_games.is_empty():
            raise InputError(f"{buzzes.name} has no buzz with a position, so there is no BPA.")
        inputs |= {"buzzes": buzzes, "tossups": tossups}
    print_notes([*build(out, **inputs), f"The report is at {out / 'index.html'}"])


@app.command()
def publish(
    to: Annotated[
        Path | None, typer.Option(help="A folder to write to, in place of GitHub Pages.")
    ] = None,
    allow_removal: Annotated[
        bool, typer.Option("--allow-removal", help="Drop episodes that the last edition had.")
    ] = False,
    if_changed: Annotated[
        bool, typer.Option("--if-changed", help="Do nothing if the data and code are unchanged.")
    ] = False,
) -> None:
    """Build the report, keep each new edition in editions/, and publish it."""
    from quizstats.site import publish

    print_notes(publish(to, allow_removal=allow_removal, if_changed=if_changed))


@app.command()
def new(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Copy the report into a folder of your own."""
    from quizstats.site import new

    print_notes([f"Made {new(folder)}. In it, run `quizstats site` or `quarto preview`."])


@app.command()
def fetch(
    latest: Annotated[
        bool, typer.Option("--latest", help="Get the newest Um, Actually episodes instead.")
    ] = False,
    accept_losses: Annotated[
        bool,
        typer.Option("--accept-losses", help="As --latest, even if games or questions are gone."),
    ] = False,
) -> None:
    """Download the pinned data."""
    from quizstats.core import sources

    if latest or accept_losses:
        from quizstats.umactually import fetch_latest, read_league

        path = fetch_latest(accept_losses=accept_losses)
        print_notes([read_league(path).summary(), f"Saved as {path}"])
    else:
        print_notes(f"{name}: {sources.locate(name)}" for name in sources.catalogue())
