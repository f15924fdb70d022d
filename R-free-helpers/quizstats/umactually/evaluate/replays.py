"""Every game replayed from the posterior, and set beside what happened."""

import numpy as np
import polars as pl

from quizstats.umactually.data import League
from quizstats.umactually.model import Posterior, thinned
from quizstats.umactually.model.forecast import SEED, game_odds, score_columns
from quizstats.umactually.model.questions import simulate

_DRAWS = 2000


def replay_all(posterior: Posterior, league: League) -> pl.DataFrame:
    """A row for each side of each game: its forecast, and the questions that it really won.

    `below` and `at_most` are the chances of a lower score and of no higher one. `surprise` is
    the chance of a game at least as far from its expected scores: small is surprising.
    """
    posterior = thinned(posterior, _DRAWS)
    rows = []
    for game in (game for game in league.games if game.winners):
        rng = np.random.default_rng([SEED, game.season, game.episode])
        scores = simulate(game_odds(posterior, game, rng), rng).sum(axis=1)
        actual = np.array(game.tally)
        distance = ((np.vstack([actual, scores]) - scores.mean(axis=0)) ** 2).sum(axis=1)
        columns = score_columns(game.sides, scores) | {
            "actual": actual,
            "below": (scores < actual).mean(axis=0),
            "at_most": (scores <= actual).mean(axis=0),
        }
        surprise = (distance >= distance[0]).mean()
        rows += [(game.code, *side, surprise) for side in zip(*columns.values(), strict=True)]
    return pl.DataFrame(rows, ["episode", *columns, "surprise"], orient="row")
