"""The commands `add`, `wins`, `skill` and `matchup`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from quizstats.cli.output import Format, Worksheet, print_frame, print_notes
from quizstats.core.wording import listed

if TYPE_CHECKING:
    from quizstats.umactually import League, Posterior

app = typer.Typer()

PREVIEW_NOTE = "This is a preview: --add keeps nothing. To keep episodes, run `quizstats add FILE`."

Episodes = Annotated[Path | None, typer.Option(help="Episodes to use in place of the newest data.")]
Add = Annotated[
    list[Path] | None,
    typer.Option(help="Episodes to preview on top, without keeping them. May be repeated."),
]
Replace = Annotated[
    bool,
    typer.Option("--replace", help="Let an episode replace a known one with mostly other players."),
]
Seasons = Annotated[str | None, typer.Option(help="Only these seasons, such as 1-8.")]
ModelName = Annotated[
    Literal["current", "published"], typer.Option(help="This report's model, or the article's.")
]


@app.command("add")
def add_episodes(
    files: Annotated[list[Path], typer.Argument(help="Tables of typed episodes.")],
    replace: Replace = False,
    worksheet: Worksheet = None,
) -> None:
    """Check typed Um, Actually episodes, and keep them in the report."""
    from quizstats import umactually

    print_notes(umactually.add_episodes(files, replace=replace, worksheet=worksheet))


@app.command()
def wins(
    episodes: Episodes = None,
    add: Add = None,
    replace: Replace = False,
    seasons: Seasons = None,
    worksheet: Worksheet = None,
    output: Format = "table",
) -> None:
    """Rank Um, Actually players by games won."""
    from quizstats import umactually

    table = umactually.wins(_league(episodes, add, replace, seasons, worksheet))
    counts = dict.fromkeys(["rank", "player", "wins", "games"], "")
    print_frame(
        table, output, counts | {"win_rate": ".0%", "points_per_question": ".3f", "best_game": ""}
    )


@app.command()
def skill(
    model: ModelName = "current",
    episodes: Episodes = None,
    add: Add = None,
    replace: Replace = False,
    seasons: Seasons = None,
    worksheet: Worksheet = None,
    output: Format = "table",
) -> None:
    """Rank Um, Actually players by latent skill."""
    from quizstats import umactually

    league = _league(episodes, add, replace, seasons, worksheet)
    table = umactually.power_rankings(_fit(league, model), league)
    if unranked := league.scores_only_players:
        print_notes([f"Listed last with no rank, having only scores: {listed(unranked)}."])
    skills = dict.fromkeys(["skill", "lower_95", "upper_95"], ".2f")
    shown = {"rank": "", "player": "", "mean_rank": ".1f", **skills, "probability_best": ".1%"}
    print_frame(table, output, shown | {"wins": "", "games": ""})


@app.command()
def matchup(
    names: Annotated[list[str], typer.Argument(help="Two or more sides. A+B is a team.")],
    model: ModelName = "current",
    questions: Annotated[int, typer.Option(help="The length of the game.")] = 13,
    host: Annotated[str | None, typer.Option(help="By default, the newest host.")] = None,
    new: Annotated[
        list[str] | None,
        typer.Option(help="A name in the line-up who has never played. May be repeated."),
    ] = None,
    chart: Annotated[Path | None, typer.Option(help="Save the forecast, as .svg or .png.")] = None,
    episodes: Episodes = None,
    add: Add = None,
    replace: Replace = False,
    seasons: Seasons = None,
    worksheet: Worksheet = None,
    output: Format = "table",
) -> None:
    """Forecast an Um, Actually game."""
    from quizstats import umactually

    league = _league(episodes, add, replace, seasons, worksheet)
    table = umactually.matchup(
        _fit(league, model), names, questions=questions, host=host, newcomers=new or ()
    )
    if chart:
        from quizstats.umactually.model.forecast_chart import save_matchup

        save_matchup(table, league, chart, questions=questions, host=host)
    shown = {"player": "", "win_probability": ".1%", "expected_score": ".1f"}
    print_frame(table, output, shown | {"lower_95": "", "upper_95": ""})


def _league(
    episodes: Path | None,
    add: list[Path] | None,
    replace: bool,
    seasons: str | None,
    worksheet: str | None,
) -> "League":
    from quizstats.umactually import read_league

    league = read_league(episodes, add or (), seasons=seasons, worksheet=worksheet, replace=replace)
    print_notes([league.summary(), *league.notes])
    if add:
        print_notes([PREVIEW_NOTE])
    return league


def _fit(league: "League", model: ModelName) -> "Posterior":
    from quizstats.umactually import fit

    posterior = fit(league, model)
    print_notes(posterior.design.notes)
    return posterior
