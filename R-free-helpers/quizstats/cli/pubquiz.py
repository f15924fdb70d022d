"""The command `pubquiz`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from quizstats.cli.output import Format, Worksheet, print_frame, print_notes
from quizstats.core.errors import InputError

app = typer.Typer()

LowerWins = Annotated[
    list[str] | None,
    typer.Option(metavar="ROUND", help="A round in which lower is better. May be repeated."),
]
HigherWins = Annotated[
    list[str] | None,
    typer.Option(metavar="ROUND", help="A round in which the longest time wins. May be repeated."),
]
MinRounds = Annotated[
    int | None, typer.Option(help="The fewest rounds that earn a place. By default, half.")
]
Layout = Annotated[
    Literal["rows", "columns", "long"] | None,
    typer.Option(help="Players in rows, players in columns, or a score a row."),
]
Keep = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A round or player to count after all. May be repeated."),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A row or column to leave out. May be repeated."),
]


@app.command()
def pubquiz(
    sheet: Annotated[Path, typer.Argument(help="The score sheet: CSV, TSV, xlsx or ods.")],
    system: Annotated[
        Literal["rank", "total", "imputed", "percentage", "z-score"],
        typer.Option(help="How to score it."),
    ] = "rank",
    compare: Annotated[bool, typer.Option("--compare", help="Show all five systems.")] = False,
    bayes: Annotated[
        bool, typer.Option("--bayes", help="Add latent skill and the chance of being the best.")
    ] = False,
    chart: Annotated[
        Path | None, typer.Option(help="Save the path to victory, as .svg or .png.")
    ] = None,
    lower_wins: LowerWins = None,
    higher_wins: HigherWins = None,
    min_rounds: MinRounds = None,
    layout: Layout = None,
    keep: Keep = None,
    ignore: Ignore = None,
    worksheet: Worksheet = None,
    output: Format = "table",
) -> None:
    """Score a pub quiz by mean rank."""
    from quizstats import pubquiz

    if compare + bayes + (system != "rank") > 1:
        raise InputError("Choose one of --system, --compare and --bayes.")
    quiz = pubquiz.read_quiz(
        sheet,
        lower_wins=lower_wins or (),
        higher_wins=higher_wins or (),
        layout=layout,
        keep=keep or (),
        ignore=ignore or (),
        worksheet=worksheet,
    )
    print_notes(quiz.reading())
    if bayes:
        table = pubquiz.latent_skill(quiz, min_rounds)
    elif compare:
        table = pubquiz.compare_systems(quiz, min_rounds)
    else:
        table = pubquiz.standings(quiz, system, min_rounds)
    if chart:
        from quizstats.pubquiz.charts import save_path

        save_path(quiz, chart, min_rounds)
    shown = {name: ".2f" if kind.is_float() else "" for name, kind in table.schema.items()}
    print_frame(table, output, shown | ({"probability_best": ".0%"} if bayes else {}))
    print_notes([pubquiz.verdict(table)])
    if unplaced := pubquiz.unplaced(quiz, min_rounds):
        print_notes([f"{unplaced} `--min-rounds` sets how many it needs."])
