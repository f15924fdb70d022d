"""Who is best, according to a posterior."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from quizstats.core.draws import intervals, win_shares
from quizstats.core.errors import InputError
from quizstats.core.wording import listed
from quizstats.umactually.data import League
from quizstats.umactually.model import Array, Posterior
from quizstats.umactually.rank import wins


def power_rankings(posterior: Posterior, league: League) -> pl.DataFrame:
    """Players by their mean rank over the draws, with median skill, intervals and record.

    Those whose only games have scores without questions come last, with just their record.
    """
    table = pl.DataFrame(
        {
            "player": posterior.players,
            "mean_rank": mean_ranks(posterior, posterior.players),
            **intervals(posterior.skill, "skill"),
            "probability_best": win_shares(posterior.skill).mean(axis=0),
        }
    )
    unranked = pl.DataFrame({"player": posterior.design.unranked}, {"player": pl.String})
    return (
        pl.concat([table, unranked], how="diagonal")
        .join(wins(league).select("player", "wins", "games"), on="player", how="left")
        .with_columns(pl.col("wins", "games").fill_null(0))
        .select(pl.col("mean_rank").rank("min").alias("rank"), pl.all())
        .sort("rank", "player", nulls_last=True)
    )


def mean_ranks(posterior: Posterior, players: Sequence[str]) -> Array:
    """Each player's rank among these players, averaged over the draws."""
    order = np.argsort(-_skills(posterior, players), axis=1)
    places = np.broadcast_to(np.arange(1, len(players) + 1), order.shape)
    return np.bincount(order.ravel(), places.ravel()) / len(order)


def chance_better(posterior: Posterior, players: Sequence[str]) -> Array:
    """A matrix: the chance that the row's player has more skill than the column's."""
    skill = np.ascontiguousarray(_skills(posterior, players).T)
    # Counting packed bits is several times as fast as a mean of booleans.
    better = [np.bitwise_count(np.packbits(row > skill, axis=1)).sum(axis=1) for row in skill]
    return np.array(better) / len(posterior.skill)


def head_to_head(posterior: Posterior, players: Sequence[str]) -> pl.DataFrame:
    """`chance_better`, with a row for each pair."""
    chances = chance_better(posterior, players)
    rows = [
        (player, other, chances[row, column])
        for row, player in enumerate(players)
        for column, other in enumerate(players)
        if row != column
    ]
    return pl.DataFrame(rows, schema=["player", "other", "chance_better"], orient="row")


def _skills(posterior: Posterior, players: Sequence[str]) -> Array:
    posterior.diagnostics.require_passed()
    column = {player: index for index, player in enumerate(posterior.players)}
    if unknown := [player for player in players if player not in column]:
        raise InputError(f"The model has no skill for {listed(unknown)}: choose ranked players.")
    return posterior.skill[:, [column[player] for player in players]]
