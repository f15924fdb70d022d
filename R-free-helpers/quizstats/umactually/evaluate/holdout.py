"""Each season predicted from the seasons before it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from quizstats.core.draws import win_shares
from quizstats.core.errors import InputError
from quizstats.umactually import model
from quizstats.umactually.data import Game, League
from quizstats.umactually.evaluate.ratings import RIVALS
from quizstats.umactually.model.forecast import SEED, game_odds
from quizstats.umactually.model.questions import Odds, probability, simulate

MODELS: dict[model.Model, str] = {"published": "Article's model", "current": "Current model"}
EFFORT = replace(model.EFFORT, draws=750)
MAX_SEASONS = 10
_COLUMNS = {
    "season": pl.Int64,
    "episode": pl.String,
    "method": pl.String,
    "count": pl.Int64,
    "total": pl.Float64,
}


@dataclass(frozen=True)
class Backtest:
    """A row for each held-out game and method: the `total` of its `count` scores."""

    winners: pl.DataFrame  # log loss on the winner, team games aside: lower is better
    questions: pl.DataFrame  # log probability of each question's winners: higher is better


def backtest(league: League) -> Backtest:
    """Score every method on the held-out seasons. A league of one season has none."""
    winners, questions = [], []
    for past, games in held_out(league):
        posteriors = {}
        for name, label in MODELS.items():
            # The article's model may have no case for any of a league's games.
            with suppress(InputError):
                posteriors[label] = model.fit(past, name, EFFORT)
        solo = [game for game in past.games if not game.has_teams]
        rivals = {label: learn(solo) for label, learn in RIVALS.items()}
        for game in games:
            forecasts = {}
            for label, posterior in posteriors.items():
                rng = np.random.default_rng([SEED, game.season, game.episode])
                odds = game_odds(posterior, game, rng)
                questions.append(
                    (game.season, game.code, label, len(game.winners), log_score(odds, game))
                )
                wins = win_shares(simulate(odds, rng).sum(axis=1)).sum(axis=0)
                # A win that no draw happened to produce is unlikely, not impossible.
                forecasts[label] = (wins + 0.5) / (wins + 0.5).sum()
            if not game.has_teams:
                forecasts |= {label: rival(game.players) for label, rival in rivals.items()}
                outcome = win_shares(np.array(game.scores))
                winners += [
                    (game.season, game.code, label, 1, -outcome @ np.log(chances))
                    for label, chances in forecasts.items()
                ]
    return Backtest(
        *(pl.DataFrame(rows, schema=_COLUMNS, orient="row") for rows in (winners, questions))
    )


def held_out(league: League) -> Iterator[tuple[League, list[Game]]]:
    """For each recent season from the third on (the second, of two): its past and its games."""
    seasons = league.seasons
    for season in (seasons[2:] or seasons[1:])[-MAX_SEASONS:]:
        games = [game for game in league.games if game.season == season and game.winners]
        yield league.before(season), games


def log_score(odds: Odds, game: Game) -> float:
    """The sum, over questions, of the log predictive probability of the exact set of winners."""
    return float(
        sum(np.log(probability(odds, q, won).mean()) for q, won in enumerate(game.winners))
    )


def summarise(scores: pl.DataFrame, baseline: str) -> pl.DataFrame:
    """Each method's mean score and its difference from a baseline, on the games that all scored.

    Standard errors treat games as the independent units, and are null for a single game.
    """
    common = scores.filter(pl.len().over("episode") == pl.col("method").n_unique())
    base = common.filter(method=baseline).select("episode", base="total")
    count, games = pl.col("count"), pl.len()

    def mean(total: pl.Expr) -> pl.Expr:
        return total.sum() / count.sum()

    def error(total: pl.Expr) -> pl.Expr:
        variance = ((total - count * mean(total)) ** 2).sum() * games / (games - 1)
        return pl.when(games > 1).then(variance.sqrt() / count.sum())

    total, gap = pl.col("total"), pl.col("total") - pl.col("base")
    return (
        common.join(base, on="episode", maintain_order="left")
        .group_by("method", maintain_order=True)
        .agg(
            games=games,
            count=count.sum(),
            score=mean(total),
            score_error=error(total),
            difference=mean(gap),
            difference_error=error(gap),
        )
    )


def ranking(result: Backtest) -> pl.DataFrame:
    """Every method's log loss on winners against guessing, the best first."""
    return summarise(result.winners, "Guessing").drop("count").sort("difference", "method")


def questions_by_season(result: Backtest) -> pl.DataFrame:
    """Both models' log score per question in each held-out season, then in all of them."""
    published, current = MODELS.values()
    parts = {
        str(s): part for (s,), part in result.questions.group_by("season", maintain_order=True)
    }
    rows = []
    for season, scores in (parts | {"All": result.questions}).items():
        summary = {row["method"]: row for row in summarise(scores, published).iter_rows(named=True)}
        if ours := summary.get(current):
            rows.append(
                (
                    season,
                    ours["count"],
                    summary[published]["score"],
                    ours["score"],
                    ours["difference"],
                    ours["difference_error"],
                )
            )
    numbers = dict.fromkeys(["published", "current", "difference", "difference_error"], pl.Float64)
    return pl.DataFrame(
        rows, schema={"season": pl.String, "questions": pl.Int64, **numbers}, orient="row"
    )
