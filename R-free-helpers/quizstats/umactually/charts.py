"""Charts of Um, Actually results. Each takes a frame from this package and returns a ggplot."""

import plotnine as p9
import polars as pl

from quizstats.exhibits import charts
from quizstats.exhibits.tables import Columns
from quizstats.exhibits.theme import (
    BLUE,
    GREY,
    MUTED,
    ORANGE,
    PALE,
    PALE_BLUE,
    PALE_ORANGE,
    theme_quiz,
)

RANKING_COLUMNS: Columns = {
    "rank": "Rank",
    "player": "Player",
    "mean_rank": ("Mean rank", ".1f"),
    "skill": ("Skill", ".2f"),
    "lower_95": ("95% from", ".2f"),
    "upper_95": ("To", ".2f"),
    "probability_best": ("Chance best", ".1%"),
    "wins": "Wins",
    "games": "Games",
}
_INTERVALS = ("lower_95", "lower_66", "upper_66", "upper_95")


def wins(leaders: pl.DataFrame, top: int = 10) -> p9.ggplot:
    """Wins, with a tie that straddles the cut in grey."""
    straddles = pl.col("rank") + pl.len().over("rank") - 1 > top
    colour = pl.when(straddles).then(pl.lit(GREY)).otherwise(pl.lit(BLUE))
    return charts.bars(
        leaders["rank", "player", "wins"], "player", "wins", axis="Games won", colour=colour
    )


def games_and_wins(table: pl.DataFrame) -> p9.ggplot:
    """How many players have each record."""
    counts = table.group_by("games", "wins").len("players").sort("games", "wins")
    whole = range(max(counts["games"]) + 1)
    return (
        p9.ggplot(counts, p9.aes("games", "wins"))
        + p9.geom_abline(slope=1 / 3, color=ORANGE, linetype="dashed")
        + p9.geom_point(p9.aes(size="players"), color=BLUE, alpha=0.8, stroke=0)
        + p9.scale_size_continuous(range=(3, 10))
        + p9.scale_x_continuous(breaks=list(whole[::2]))
        + p9.scale_y_continuous(breaks=list(whole), expand=(0.08, 0))
        + p9.labs(x="Games played", y="Games won")
        + theme_quiz(3.6, grid="xy")
    )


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


def forecasts(table: pl.DataFrame) -> p9.ggplot:
    """Each side's forecast score and chance of winning."""
    return charts.ranges(
        table.drop("expected_score"),
        "player",
        "median_score",
        axis="Score, and chance of winning",
        number="d",
        text=("win_probability", ".0%"),
        group="game" if "game" in table else None,
    )


def replays(table: pl.DataFrame) -> p9.ggplot:
    """Each side's forecast score in some games, with its `actual` score."""
    frame = table.drop("expected_score", "win_probability")
    return charts.ranges(
        frame, "player", "median_score", axis="Score", number="d", group="game", mark="actual"
    )


def head_to_head(pairs: pl.DataFrame) -> p9.ggplot:
    """The chance that the row's player is better than the column's."""
    shade = p9.scale_fill_gradient2(PALE_ORANGE, PALE, PALE_BLUE, midpoint=0.5, limits=(0, 1))
    players = pairs["player"].unique(maintain_order=True).to_list()
    return charts.grid(
        pairs, "player", "other", "chance_better", number=".0%", shade=shade, columns=players
    )


def unanswered(seasons: pl.DataFrame, most: int = 30) -> p9.ggplot:
    """The latest seasons' rates, with the newest host's in orange."""
    frame = seasons.tail(most).with_columns(label=pl.format("{} ({})", "season", "host"))
    is_newest = pl.col("host") == pl.col("host").last()
    colour = pl.when(is_newest).then(pl.lit(ORANGE)).otherwise(pl.lit(BLUE))
    axis = "Questions that nobody won"
    return charts.bars(
        frame, "label", "rate", axis=axis, side="Season", number=".0%", colour=colour
    )


def predicted_and_actual(replays: pl.DataFrame) -> p9.ggplot:
    """Every side of every game, with those outside their 95% interval as orange crosses."""
    frame = replays.select(
        "episode",
        "player",
        "expected_score",
        "actual",
        inside_95=pl.col("actual").is_between("lower_95", "upper_95"),
    )
    return (
        p9.ggplot(frame, p9.aes("expected_score", "actual", color="inside_95", shape="inside_95"))
        + p9.geom_abline(color=MUTED, linetype="dotted")
        # As pixels, so that the file does not grow with every game.
        + p9.geom_point(alpha=0.55, size=2, stroke=0.3, raster=True)
        + p9.scale_color_manual({True: BLUE, False: ORANGE})
        + p9.scale_shape_manual({True: "o", False: "X"})
        + p9.scale_y_continuous(breaks=charts.breaks(0, max(frame["actual"]), whole=True))
        + p9.labs(x="Expected score", y="Questions won")
        + theme_quiz(3.8, grid="xy")
    )


def backtest(summary: pl.DataFrame) -> p9.ggplot:
    """Each method's log loss less the baseline's, with a 95% interval."""
    frame = charts.with_interval(summary, "difference", "difference_error")
    return charts.ranges(
        frame,
        "method",
        "difference",
        axis="Log loss minus that of guessing",
        text=("score", ".3f"),
        reference=0,
    )


def forking_paths(paths: pl.DataFrame) -> p9.ggplot:
    """The tree of `questions.pair_paths`, with the paths to the first two players in blue."""
    leaves = paths.with_columns(y=-pl.int_range(pl.len())).with_columns(
        fork=pl.col("y").mean().over("first"),
        root=pl.col("y").mean(),
        wanted=pl.concat_list("first", "second").list.sort() == ["A", "B"],
        total=pl.format("= {}", pl.col("chance").round(2)),
    )
    forks = leaves.sort("wanted").group_by("first", maintain_order=True).last()

    def node(frame: pl.DataFrame, x: float, y: str, name: str) -> p9.geom_label:
        written = [f"{who}: {p:.2f}" for who, p in frame.select(name, f"{name}_chance").iter_rows()]
        mapping = p9.aes(y=y, label="text", color="wanted")
        return p9.geom_label(mapping, frame.with_columns(text=pl.Series(written)), x=x, size=9)

    return (
        p9.ggplot(paths)
        + p9.geom_segment(
            p9.aes(y="root", yend="fork", color="wanted", size="wanted"), forks, x=0.3, xend=1
        )
        + p9.geom_segment(
            p9.aes(y="fork", yend="y", color="wanted", size="wanted"), leaves, x=1, xend=2
        )
        + node(forks, 1, "fork", "first")
        + node(leaves, 2, "y", "second")
        + p9.geom_text(p9.aes(y="y", label="total", color="wanted"), leaves, x=2.75, size=9)
        + p9.scale_color_manual({True: BLUE, False: MUTED})
        + p9.scale_size_manual({True: 1.4, False: 0.4})
        + p9.scale_x_continuous(
            limits=(0.3, 3),
            breaks=[1, 2, 2.75],
            labels=["First\npoint", "Second\npoint", "Whole\npath"],
        )
        + p9.scale_y_continuous(breaks=[], expand=(0.1, 0))
        + p9.labs(x="", y="")
        + theme_quiz(3.2, grid="")
    )
