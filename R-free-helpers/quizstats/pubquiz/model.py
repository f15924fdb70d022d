"""Latent skill from each round's order alone."""

from typing import Any

import numpy as np
import polars as pl

from quizstats.core import stan
from quizstats.core.draws import intervals, win_shares
from quizstats.core.errors import InputError
from quizstats.pubquiz.data import Array, Quiz
from quizstats.pubquiz.rank import standings

EFFORT = stan.Effort(warmup=500, draws=1000, acceptance=0.95)
MAX_SCORES = 5_000


def latent_skill(quiz: Quiz, min_rounds: int | None = None) -> pl.DataFrame:
    """The standings by mean rank, with median `skill`, its intervals and `probability_best`."""
    played = ~np.isnan(quiz.scores)
    if played.any(axis=1).sum() < 2 or played.sum() > MAX_SCORES:
        raise InputError(f"The Bayesian model needs two players and at most {MAX_SCORES:,} scores.")
    table = standings(quiz, min_rounds=min_rounds).select("rank", "player", "mean_rank", "rounds")
    # By name, so that the order of the sheet's rows does not touch the draws.
    players = sorted(table.filter(pl.col("rounds") > 0)["player"])
    data = stan_input(quiz.order[[quiz.players.index(player) for player in players]])
    skill = skills(stan.fit(stan.program("ranks"), data, EFFORT).draws)
    best = win_shares(skill).mean(axis=0)
    estimates = pl.DataFrame(
        {"player": players, **intervals(skill, "skill"), "probability_best": best}
    )
    return table.join(estimates, on="player", how="left", maintain_order="left")


def skills(draws: stan.Draws) -> Array:
    """Draws by players, where the average player has skill 0."""
    return (draws["sigma"] * draws["eta"]).astype(float)


def stan_input(points: Array) -> dict[str, Any]:
    """Each round's players from worst to best, and for each of them, those whom they beat."""
    player: list[int] = []
    alone: list[list[int]] = []
    tied: list[list[int]] = []
    ties = 0
    for scores in points.T:
        _, sizes = np.unique(scores[~np.isnan(scores)], return_counts=True)
        start = len(player) + 1
        player += (np.argsort(scores, kind="stable")[: sizes.sum()] + 1).tolist()
        # Whoever came last beat nobody, and adds no term.
        for first, size in zip(start + np.cumsum(sizes)[:-1], sizes[1:], strict=True):
            if size == 1:
                alone.append([start, int(first)])
            else:
                ties += 1
                tied += [[start, int(first), int(first + member), ties] for member in range(size)]
    return {
        "players": len(points),
        "entries": len(player),
        "player": player,
        "singles": len(alone),
        "ties": ties,
        "members": len(tied),
        **_columns(alone, "single_round_start", "single"),
        **_columns(tied, "member_round_start", "member_tie_start", "member", "member_tie"),
    }


def _columns(rows: list[list[int]], *names: str) -> dict[str, list[int]]:
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}
