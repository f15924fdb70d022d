"""Charts of pub-quiz results. Each takes a frame from this package and returns a ggplot."""

import plotnine as p9
import polars as pl

from quizstats.core.files import PathLike
from quizstats.exhibits import charts, images
from quizstats.exhibits.citation import source_line
from quizstats.exhibits.theme import BLUE, MUTED, PALE, PALE_BLUE
from quizstats.pubquiz.data import Quiz
from quizstats.pubquiz.rank import path_to_victory
from quizstats.pubquiz.rank.systems import SYSTEMS

MOST_ROUNDS = 8
PATH_NOTE = "The leaders' mean rank after each round. A missed round leaves it as it was."
_FORMATS = {"score": "g", "proportion": ".0%", "rank": "g"}


def rounds(frame: pl.DataFrame, measure: str) -> p9.ggplot:
    """One measure of `round_by_round`, for the first rounds. Darker is higher, or a better rank."""
    shown = frame.filter(pl.col("round_number") <= MOST_ROUNDS).select("player", "round", measure)
    ends = (PALE_BLUE, PALE) if measure == "rank" else (PALE, PALE_BLUE)
    return charts.grid(
        shown,
        "player",
        "round",
        measure,
        number=_FORMATS[measure],
        shade=p9.scale_fill_gradient(*ends),
        columns=shown["round"].unique(maintain_order=True).to_list(),
    )


def rounds_note(quiz: Quiz, most_players: int = 10) -> str:
    """What `rounds` leaves out."""
    is_cut = len(quiz.rounds) > MOST_ROUNDS or len(quiz.players) > most_players
    return "A gap is a missed round." + (
        " Only the leaders and the first rounds are shown." * is_cut
    )


def path(frame: pl.DataFrame) -> p9.ggplot:
    """The result of `path_to_victory`."""
    axes = ("After round", "Mean rank so far")
    return charts.lines(
        frame, "round_number", "running_mean_rank", "player", axes=axes, downwards=True
    )


def save_path(quiz: Quiz, target: PathLike, min_rounds: int | None = None) -> None:
    """Write the path to victory as SVG or PNG."""
    caption = images.Caption("The path to victory", PATH_NOTE, source_line(quiz.edition))
    images.save(path(path_to_victory(quiz, min_rounds)), caption, target)


def simulated(frame: pl.DataFrame, group: str, value: str, axis: str, *, signed: bool) -> p9.ggplot:
    """Each system's result with a 95% Monte Carlo interval, and mean rank picked out."""
    is_rank = pl.col("system") == SYSTEMS["rank"].title
    return charts.ranges(
        charts.with_interval(frame.select(group, "system", value, "error"), value, "error"),
        "system",
        value,
        axis=axis,
        number=".0%",
        text=(value, "+.1%" if signed else ".1%"),
        group=group,
        reference=0 if signed else None,
        colour=pl.when(is_rank).then(pl.lit(BLUE)).otherwise(pl.lit(MUTED)),
    )


def skills(table: pl.DataFrame, top: int = 10) -> p9.ggplot:
    """The most skilled in `latent_skill`, with each one's chance of being the best."""
    frame = table.drop_nulls("skill").sort("skill", descending=True).head(top)
    return charts.ranges(
        frame.drop("rank", "mean_rank"),
        "player",
        "skill",
        axis="Skill, and chance of being best",
        text=("probability_best", ".0%"),
        reference=0,
    )
