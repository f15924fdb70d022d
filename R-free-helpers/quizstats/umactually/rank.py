"""What can be counted without a model."""

import polars as pl

from quizstats.core.wording import listed
from quizstats.umactually.data import League


def wins(league: League) -> pl.DataFrame:
    """The leaderboard, and its rival measures. Team games never count."""
    score, questions = pl.col("score"), pl.col("questions")
    rate = score.filter(questions > 0).sum() / questions.sum()
    return (
        league.appearances.filter(~pl.col("team_game"))
        .group_by("player")
        .agg(
            wins=pl.col("won").sum(),
            games=pl.len(),
            win_rate=pl.col("won").mean(),
            points=score.sum(),
            points_per_question=rate.fill_nan(None),
            best_game=score.max(),
        )
        .select(pl.col("wins").rank("min", descending=True).alias("rank"), pl.all())
        .sort("rank", "games", "player")
    )


def unanswered(league: League) -> pl.DataFrame:
    """For each season, its main host and the share of questions that nobody won."""
    rows = [(game.season, game.host, not won) for game in league.games for won in game.winners]
    return (
        pl.DataFrame(rows, schema=["season", "host", "unanswered"], orient="row")
        .group_by("season")
        .agg(pl.col("host").mode().min(), pl.col("unanswered").sum(), questions=pl.len())
        .with_columns(rate=pl.col("unanswered") / pl.col("questions"))
        .sort("season")
    )


def data_report(league: League) -> pl.DataFrame:
    """Each quirk of the data: how many episodes have it, which, and what is done about it."""
    rows = [
        (quirk.value[0].capitalize(), len(codes), listed(codes, most=9), quirk.value[1])
        for quirk, codes in league.quirks().items()
    ]
    schema = {"quirk": pl.String, "count": pl.Int64, "episodes": pl.String, "handling": pl.String}
    return pl.DataFrame(rows, schema=schema, orient="row")
