"""How often does a few friends' league pass its diagnostics at the first attempt? Takes minutes."""

from itertools import product

import numpy as np
import polars as pl

from quizstats import umactually
from quizstats.core.editions import Edition
from quizstats.umactually.data import Game, League
from quizstats.umactually.model.questions import Odds, simulate

PLAYERS = (2, 3, 4)
GAMES = (25, 50, 100)
GAPS = (0.0, 0.5, 2.0)  # in skill, from the worst player to the best
QUESTIONS = 13
# The average skill, and the chance that a question is shared.
HABITS = {"like the show": (0.5, 0.05), "never shared": (0.5, 0.0), "always answered": (20.0, 0.0)}


def league(players: int, games: int, gap: float, habit: str, seed: int) -> League:
    """The same players in every game."""
    average, shared = HABITS[habit]
    skill = average + np.linspace(-gap / 2, gap / 2, players)
    odds = Odds(
        np.tile(skill, (games, 1)), np.full((games, QUESTIONS), shared), np.full(games, 0.1)
    )
    names = tuple(f"Player {number}" for number in range(players))
    played = []
    for number, won in enumerate(simulate(odds, np.random.default_rng(seed)), 1):
        winners = tuple(frozenset(np.flatnonzero(sides).tolist()) for sides in won)
        scores = tuple(won.sum(axis=0).tolist())
        played.append(Game(1, number, "Host", tuple(zip(names)), scores, winners))
    return League(tuple(played), names, Edition.of_simulation("small league", ""))


def trial() -> pl.DataFrame:
    rows = []
    for seed, case in enumerate(product(PLAYERS, GAMES, GAPS, HABITS)):
        result = umactually.fit(league(*case, seed), check=False).diagnostics
        rows.append((*case, result.passed, result.rhat, result.ess, result.divergences))
    columns = ["players", "games", "gap", "habit", "passed", "rhat", "ess", "divergences"]
    return pl.DataFrame(rows, columns, orient="row")


if __name__ == "__main__":
    fits = trial()
    summary = fits.group_by("gap", maintain_order=True).agg(
        pl.len().alias("leagues"), pl.sum("passed"), pl.max("rhat"), pl.min("ess")
    )
    print(summary.write_csv(float_precision=3))
    print(fits.filter(~pl.col("passed")).write_csv(float_precision=3))
