"""Latent skill from each round's order alone."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from quizstats.core import stan
from quizstats.core.arviz_export import data_tree
from quizstats.core.draws import intervals, win_shares
from quizstats.core.errors import InputError
from quizstats.pubquiz.data import Array, Quiz
from quizstats.pubquiz.rank import standings

if TYPE_CHECKING:
    from xarray import DataTree

EFFORT = stan.Effort(warmup=500, draws=1000, acceptance=0.95)
MAX_SCORES = 5_000


@dataclass(frozen=True)
class Posterior:
    """Draws of the model, on the first axis of `skill` and `spread`."""

    quiz: Quiz = field(repr=False)
    players: tuple[str, ...]  # those who played a round
    skill: Array  # draws by players
    spread: Array
    diagnostics: stan.Diagnostics
    statistics: stan.Statistics = field(repr=False)  # the sampler's

    def to_arviz(self) -> "DataTree":
        """The chains, the sampler's statistics and each round's log likelihood, for ArviZ."""
        points = _points(self.quiz, self.players)
        # A round in which nobody beat anybody has no say in the model.
        used = {
            index: log_likelihood(self.skill, scores)
            for index, scores in enumerate(points.T)
            if len(np.unique(scores[~np.isnan(scores)])) > 1
        }
        return data_tree(
            stan.CHAINS,
            {"skill": self.skill, "spread": self.spread},
            self.statistics,
            {"order": np.column_stack(list(used.values()))} if used else {},
            {"player": self.players, "round": [self.quiz.rounds[index] for index in used]},
            {"skill": ["player"], "order": ["round"]},
        )


def fit(
    quiz: Quiz, *, draws: int = EFFORT.draws, seed: int = EFFORT.seed, check: bool = True
) -> Posterior:
    """The posterior, with `draws` for each of four chains.

    With `check=False` there is one attempt, which comes back whether it passed or not.
    """
    _check_size(quiz)
    # By name, so that the order of the sheet's rows does not touch the draws.
    played = np.flatnonzero(~np.isnan(quiz.scores).all(axis=1))
    players = tuple(sorted(quiz.players[row] for row in played))
    effort = replace(EFFORT, draws=draws, seed=seed)
    run = stan.fit(stan.program("ranks"), stan_input(_points(quiz, players)), effort, check=check)
    spread = run.draws["sigma"][:, 0].astype(float)
    return Posterior(quiz, players, skills(run.draws), spread, run.diagnostics, run.statistics)


def latent_skill(quiz: Quiz, min_rounds: int | None = None) -> pl.DataFrame:
    """The standings by mean rank, with median `skill`, its intervals and `probability_best`."""
    _check_size(quiz)
    table = standings(quiz, min_rounds=min_rounds).select("rank", "player", "mean_rank", "rounds")
    posterior = fit(quiz)
    best = win_shares(posterior.skill).mean(axis=0)
    estimates = pl.DataFrame(
        {
            "player": posterior.players,
            **intervals(posterior.skill, "skill"),
            "probability_best": best,
        }
    )
    return table.join(estimates, on="player", how="left", maintain_order="left")


def log_likelihood(skill: Array, scores: Array) -> Array:
    """For each draw, the log probability of one round's order, summed over the orders in a tie."""
    rate = np.exp(skill)
    total = np.zeros(len(skill))
    for score in np.unique(scores[~np.isnan(scores)])[1:]:
        below = rate[:, scores < score].sum(axis=1, keepdims=True)
        total += _log_all_ahead(rate[:, scores == score] / below)
    return total


def _log_all_ahead(rate: Array) -> Array:
    """The log chance that racers, draws by rates, all finish before a deadline of rate 1."""
    racers = rate.shape[1]
    if racers == 1:
        return np.asarray(-np.log1p(1 / rate[:, 0]))
    # The sum over orders is too long, and inclusion and exclusion cancels to nothing. So this
    # integrates over the deadline, on a double-exponential grid as fine as the peak is narrow.
    width = (racers + 1) ** -0.5
    step = min(0.2, width / 2)
    grid = np.arange(-3, np.log(racers + 10 / width + 25), step)
    deadline = np.exp(grid - np.exp(-grid))
    terms = np.tile(np.log(step * deadline * (1 + np.exp(-grid))) - deadline, (len(rate), 1))
    for racer in rate.T:
        terms += np.log(-np.expm1(-np.outer(racer, deadline)))
    return np.asarray(np.logaddexp.reduce(terms, axis=1))


def _check_size(quiz: Quiz) -> None:
    played = ~np.isnan(quiz.scores)
    if played.any(axis=1).sum() < 2:
        raise InputError("The Bayesian model needs two players.")
    if played.sum() > MAX_SCORES:
        raise InputError(
            f"The Bayesian model takes at most {MAX_SCORES:,} scores, "
            f"and this quiz has {played.sum():,}."
        )


def _points(quiz: Quiz, players: tuple[str, ...]) -> Array:
    return quiz.order[[quiz.players.index(player) for player in players]]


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
