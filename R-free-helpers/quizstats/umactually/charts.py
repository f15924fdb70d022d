"""The charts that more than one chapter draws."""

import plotnine as p9
import polars as pl

from quizstats.exhibits import charts
from quizstats.exhibits.theme import BLUE, GREY, ORANGE

_INTERVALS = ("lower_95", "lower_66", "upper_66", "upper_95")


def wins(leaderboard: pl.DataFrame, top: int = 10, most: int | None = None) -> p9.ggplot:
    """The winners in the first `top` places, in at most `most` bars. A tie at the cut is grey."""
    leaders = leaderboard.filter(pl.col("rank") <= top, pl.col("wins") > 0)
    tied = leaders.filter(pl.col("rank") + pl.len().over("rank") - 1 > top)["rank"].to_list()
    colour = pl.when(pl.col("rank").is_in(tied)).then(pl.lit(GREY)).otherwise(pl.lit(BLUE))
    frame = leaders["rank", "player", "wins"][:most]
    return charts.bars(frame, "player", "wins", axis="Games won", colour=colour)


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
