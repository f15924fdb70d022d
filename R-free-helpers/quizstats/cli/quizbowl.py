"""The command `bpa`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from quizstats.cli.output import Format, Worksheet, print_frame, print_notes
from quizstats.core.errors import InputError

app = typer.Typer()

Tossups = Annotated[
    int | None, typer.Option(help="The tossups in a game, without overtime. By default, 20.")
]

_LEADERS_PER_CATEGORY = 5
_DEFAULT_CURVES = 4
_NOT_SHOWN = ("games_with_positions", "tournament", "room")


@app.command()
def bpa(
    path: Annotated[
        Path | None,
        typer.Argument(
            help="A table of buzzes or a folder of .qbj games. By default, 2018 ACF Regionals."
        ),
    ] = None,
    by: Annotated[Literal["player", "team", "game"], typer.Option(help="What to rank.")] = "player",
    per_category: Annotated[
        bool, typer.Option("--per-category", help="Rank within each category.")
    ] = False,
    method: Annotated[
        Literal["exact", "published", "solo"],
        typer.Option(help="This report's definition, the thread's, or as if playing alone."),
    ] = "exact",
    live: Annotated[bool, typer.Option("--live", help="Only tossups that nobody negged.")] = False,
    neg_adjusted: Annotated[
        bool, typer.Option("--neg-adjusted", help="Subtract area for each neg.")
    ] = False,
    intervals: Annotated[bool, typer.Option("--intervals", help="Add 95% intervals.")] = False,
    chart: Annotated[Path | None, typer.Option(help="Save buzz curves, as .svg or .png.")] = None,
    curve: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A player or team for --chart. May be repeated."),
    ] = None,
    tossups: Tossups = None,
    worksheet: Worksheet = None,
    output: Format = "table",
) -> None:
    """Rank quizbowl players, teams or games by how early they buzz."""
    from quizstats import quizbowl

    if curve and not chart:
        raise InputError("--curve needs a file to be drawn in. Add `--chart curves.png`.")
    tournament = quizbowl.read_tournament(path, tossups=tossups, worksheet=worksheet)
    print_notes(tournament.coverage())
    table = quizbowl.bpa(
        tournament,
        by,
        per_category=per_category,
        method=method,
        live=live,
        neg_adjusted=neg_adjusted,
        intervals=intervals,
    )
    if chart:
        from quizstats.quizbowl.charts import save_curves

        leaders = quizbowl.leading_names(table, _DEFAULT_CURVES)
        save_curves(tournament, curve or leaders, chart)
    if per_category and output == "table":
        table = table.group_by("category", maintain_order=True).head(_LEADERS_PER_CATEGORY)[
            table.columns
        ]
        print_notes(
            [f"The first {_LEADERS_PER_CATEGORY} in each category. --format csv gives all."]
        )
    if by == "player" and output == "table":
        both = {alias: f"{name}, as {alias}" for alias, name in tournament.known_names.items()}
        table = table.with_columns(table["player"].replace(both))
    shown = {
        name: ".2f" if kind.is_float() and name != "tossups_heard" else ""
        for name, kind in table.schema.items()
        if name not in _NOT_SHOWN
    }
    print_frame(table, output, shown)
