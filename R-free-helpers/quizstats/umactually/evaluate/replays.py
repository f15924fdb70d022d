"""Every game replayed from the posterior, and set beside what happened."""

import numpy as np
import polars as pl

from quizstats.umactually.data import League
from quizstats.umactually.model import Posterior, thinned
from quizstats.umactually.model.forecast import SEED, game_odds, score_table
from quizstats.umactually.model.questions import simulate

_DRAWS = 2000


def replay_all(posterior: Posterior, league: League) -> pl.DataFrame:
    """A row for each side of each game: its forecast, and the questions that it really won.

    `below` and `at_most` are the chances of a lower score and of no higher one. `surprise` is
    the chance of a game at least as far from its expected scores: small is surprising.
    """
    posterior = thinned(posterior, _DRAWS)
    tables = []
    for game in (game for game in league.games if game.winners):
        rng = np.random.default_rng([SEED, game.season, game.episode])
        scores = simulate(game_odds(posterior, game, rng), rng).sum(axis=1)
        actual = np.array(game.tally)
        distance = ((np.vstack([actual, scores]) - scores.mean(axis=0)) ** 2).sum(axis=1)
        checks = {
            "actual": actual,
            "below": (scores < actual).mean(axis=0),
            "at_most": (scores <= actual).mean(axis=0),
            "surprise": (distance >= distance[0]).mean(),
        }
        table = score_table(game.sides, scores).with_columns(**checks)
        tables.append(table.select(pl.lit(game.code).alias("episode"), pl.all()))
    return pl.concat(tables)


def coverage(replays: pl.DataFrame) -> pl.DataFrame:
    """How many actual scores fell in each central interval.

    Whole scores make an interval hold more than its name says. `adjusted` counts a score on
    the edge in part (Czado, Gneiting and Held, 2009), and should be near `interval`.
    """
    below, at_most = pl.col("below"), pl.col("at_most")

    def summary(level: int) -> pl.DataFrame:
        tail = (1 - level / 100) / 2
        part = (at_most.clip(tail, 1 - tail) - below.clip(tail, 1 - tail)) / (at_most - below)
        return replays.select(
            interval=pl.lit(level / 100),
            scores=pl.len(),
            inside=pl.col("actual").is_between(f"lower_{level}", f"upper_{level}").mean(),
            adjusted=part.fill_nan(0).mean(),
        )

    return pl.concat([summary(66), summary(95)])


def surprises(replays: pl.DataFrame, top: int = 8) -> pl.DataFrame:
    """The games furthest from their forecasts."""
    expected = pl.col("expected_score").round(1).cast(pl.String)
    return (
        replays.group_by("episode")
        .agg(
            players=pl.col("player").str.join(", "),
            expected=expected.str.join(", "),
            actual=pl.col("actual").cast(pl.String).str.join(", "),
            surprise=pl.col("surprise").first(),
        )
        .sort("surprise", "episode")
        .head(top)
    )
