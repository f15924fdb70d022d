"""The figures and tables that any tournament's chapter shows."""

from typing import Literal

import polars as pl

from quizstats.core.wording import listed
from quizstats.exhibits.chapter import Chapter
from quizstats.exhibits.markup import Shown
from quizstats.exhibits.tables import Columns
from quizstats.quizbowl import charts
from quizstats.quizbowl.data import Tournament
from quizstats.quizbowl.rank import bpa

type Unit = Literal["player", "team"]

_PER_CATEGORY = 5
_WHO = {"rank": "Rank", "player": "Player", "team": "Team"}


def leader(table: pl.DataFrame, unit: Unit) -> str:
    """Who is first, in a sentence."""
    first = table.filter(rank=1)
    if first.is_empty():
        return f"No {unit} has enough tossups with positions for a rank."
    return f"The highest {unit} BPA is {first['bpa'][0]:.1f}, for {listed(first[unit], most=3)}."


def leaders(chapter: Chapter, table: pl.DataFrame, unit: Unit) -> Shown | None:
    """The top of `bpa(..., intervals=True)`, as a chart."""
    if not table["rank"].count():
        return None
    return chapter.figure(
        f"bpa-top-{unit}s",
        charts.leaders(table),
        title=f"The {unit}s with the highest BPA: {chapter.edition.name}",
        note="Exact BPA, with 95% intervals from resampling games.",
        alt=f"Interval chart of BPA. {leader(table, unit)}",
    )


def rankings(chapter: Chapter, table: pl.DataFrame, unit: Unit) -> Shown:
    """All of it, as a table."""
    columns: Columns = {
        **{name: heading for name, heading in _WHO.items() if name in table},
        "bpa": ("BPA", ".2f"),
        "lower_95": ("From", ".1f"),
        "upper_95": ("To", ".1f"),
        "games": "Games",
        **({"powers": "Powers"} if table["powers"].sum() else {}),
        "gets": "Gets",
        "negs": "Negs",
        "points_per_game": ("PPG", ".1f"),
        "mean_position": ("Mean buzz", ".0%"),
    }
    return chapter.table(
        f"bpa-{unit}s",
        table,
        columns,
        title=f"Every {unit}'s BPA: {chapter.edition.name}",
        note="With its 95% interval, tossup points per game (PPG) and the mean position of a "
        "correct buzz. A rank needs positions in half of the games played"
        + (", and a quarter of the median player's tossups." if unit == "player" else "."),
    )


def categories(chapter: Chapter, tournament: Tournament) -> Shown:
    """The leading players in each category."""
    table = bpa(tournament, per_category=True).filter(pl.col("bpa") > 0).drop_nulls("rank")
    return chapter.table(
        "bpa-categories",
        table.group_by("category", maintain_order=True).head(_PER_CATEGORY),
        {"category": "Category", **_WHO, "bpa": ("BPA", ".2f"), "tossups_heard": ("Heard", ".0f")},
        title=f"The leading players in each category: {chapter.edition.name}",
    )


def variations(chapter: Chapter, movers: pl.DataFrame) -> Shown:
    """The result of `validity.movers`."""
    columns: Columns = {
        "player": "Player",
        "negs": "Negs",
        "bpa": ("BPA", ".1f"),
        "rank": "Rank",
        "live_bpa": ("Live", ".1f"),
        "live_rank": "Rank",
        "adjusted_bpa": ("Neg-adjusted", ".1f"),
        "adjusted_rank": "Rank",
    }
    title = "The leading players by BPA, live BPA and neg-adjusted BPA"
    return chapter.table("bpa-variations", movers, columns, title=title)
