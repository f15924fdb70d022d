"""The charts that more than one chapter draws."""

import plotnine as p9
import polars as pl

from quizstats.core.wording import counted
from quizstats.exhibits import charts
from quizstats.exhibits.theme import BLUE, GREY, ORANGE

_INTERVALS = ("lower_95", "lower_66", "upper_66", "upper_95")


def wins(leaderboard: pl.DataFrame, top: int = 10, most: int | None = None) -> p9.ggplot:
    """The winners in the first `top` places, in at most `most` bars. A tie at the cut is grey."""
    leaders, tied = _leaders(leaderboard, top)
    colour = pl.when(pl.col("rank").is_in(tied)).then(pl.lit(GREY)).otherwise(pl.lit(BLUE))
    return charts.bars(leaders[:most], "player", "wins", axis="Games won", colour=colour)


def wins_note(leaderboard: pl.DataFrame, top: int = 10, most: int | None = None) -> str:
    leaders, tied = _leaders(leaderboard, top)
    note = "A tie for first is a win for all in it."
    if tied:
        note += " Grey bars are tied for the last place shown."
    if unseen := leaders.height - leaders[:most].height:
        note += f" That tie holds {counted(unseen, 'more player')}."
    return note


def skills(rankings: pl.DataFrame, average: float, group: str | None = None) -> p9.ggplot:
    """Skill with its intervals, against a dotted line for the average player."""
    frame = rankings.drop_nulls("skill").select(
        *filter(None, [group]), "player", "skill", *_INTERVALS
    )
    colour = pl.when(pl.col("skill") < average).then(pl.lit(ORANGE)).otherwise(pl.lit(BLUE))
    return charts.ranges(
        frame.with_columns(average_skill=average),
        "player",
        "skill",
        axis="Skill (log odds)",
        group=group,
        reference=average,
        colour=colour,
    )


def skills_note(rankings: pl.DataFrame, average: float) -> str:
    below = ", and anyone below it is orange" if (rankings["skill"] < average).any() else ""
    return (
        "Medians, with 66% (thick) and 95% (thin) intervals. "
        f"The dotted line is the average player{below}."
    )


def _leaders(leaderboard: pl.DataFrame, top: int) -> tuple[pl.DataFrame, list[int]]:
    """The winners in the first `top` places, and the place of any tie that runs past them."""
    leaders = leaderboard.filter(pl.col("rank") <= top, pl.col("wins") > 0)
    tied = leaders.filter(pl.col("rank") + pl.len().over("rank") - 1 > top)["rank"].to_list()
    return leaders["rank", "player", "wins"], tied
