"""What the player finder looks up. The browser computes nothing."""

import json

import numpy as np
import polars as pl

from quizstats.umactually.data import League
from quizstats.umactually.model import Posterior
from quizstats.umactually.model.rankings import chance_better, power_rankings

MAX_COMPARED = 1000


def finder_script(posterior: Posterior, league: League) -> bytes:
    """A script for `assets/finder.js`: each player's record and games, and every pair's odds."""
    rankings = power_rankings(posterior, league)
    games: dict[str, list[list[str]]] = {}
    for game in league.games:
        for side, score in zip(game.sides, game.scores, strict=True):
            others = ", ".join(
                f"{'+'.join(other)} {points}"
                for other, points in zip(game.sides, game.scores, strict=True)
                if other != side
            )
            result = "won" if score == max(game.scores) else "lost"
            result += ", team game" if game.has_teams else ""
            for player in side:
                games.setdefault(player, []).append([game.code, str(score), result, others])
    shown = rankings.select(
        "player", "rank", "wins", "games", pl.col("skill", "lower_95", "upper_95").round(2)
    )
    ranked = rankings.drop_nulls("rank")["player"]
    better = chance_better(posterior, ranked.head(MAX_COMPARED).to_list())
    cards = [row | {"played": games[row["player"]]} for row in shown.iter_rows(named=True)]
    data = {
        "players": cards[: len(ranked)],
        "unranked": cards[len(ranked) :],
        "percentBetter": np.rint(100 * better).astype(int).tolist(),
    }
    return f"showFinder({json.dumps(data, separators=(',', ':'))});\n".encode()
