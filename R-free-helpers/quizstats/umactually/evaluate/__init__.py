"""The back-test: each season predicted from those before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import starmap
from pathlib import Path

import numpy as np
import polars as pl

from quizstats.core import cache, stan
from quizstats.core.draws import win_shares
from quizstats.core.errors import InputError
from quizstats.core.project import PACKAGE
from quizstats.umactually.data import Game, League
from quizstats.umactually.evaluate.ratings import RIVALS
from quizstats.umactually.model import Model, Posterior, quick_fit
from quizstats.umactually.model.forecast import SEED, game_odds
from quizstats.umactually.model.questions import Odds, probability, simulate

MAX_SEASONS = 10
_MODELS: tuple[Model, ...] = ("published", "current")
_COLUMNS = {
    "season": pl.Int64,
    "episode": pl.String,
    "method": pl.String,
    "target": pl.String,
    "count": pl.Int64,
    "total": pl.Float64,
}


def backtest(league: League) -> pl.DataFrame:
    """A row for each held-out game, method and target: the `total` of its `count` scores.

    The target `winner` is scored by log loss, team games aside, and `questions` by the log
    probability of each question's winners. A league of one season has no rows.
    """
    code = [stan.program("skill"), PACKAGE / "core", PACKAGE / "umactually"]
    tools = [*map(cache.path_digest, code), *map(version, ["numpy", "openskill", "trueskill"])]

    def season(past: League, games: list[Game]) -> pl.DataFrame:
        def build(folder: Path) -> None:
            # Until its newest season began, the league was this past, and was fitted in full.
            rows = _scores(past, games, reuse_full=past.seasons == league.seasons[:-1])
            pl.DataFrame(list(rows), _COLUMNS, orient="row").write_parquet(folder / "scores")

        key = cache.digest(*tools, _content(past.games), _content(games))
        return pl.read_parquet(cache.entry("backtests", key, build) / "scores", glob=False)

    return pl.concat([pl.DataFrame(schema=_COLUMNS), *starmap(season, held_out(league))])


def held_out(league: League) -> Iterator[tuple[League, list[Game]]]:
    """For each recent season from the third on (the second, of two): its past and its games."""
    seasons = league.seasons
    for season in (seasons[2:] or seasons[1:])[-MAX_SEASONS:]:
        if games := [game for game in league.games if game.season == season and game.winners]:
            yield league.before(season), games


def log_score(odds: Odds, game: Game) -> float:
    """The sum, over questions, of the log predictive probability of the exact set of winners."""
    return float(
        sum(np.log(probability(odds, q, won).mean()) for q, won in enumerate(game.winners))
    )


def equalised(posterior: Posterior) -> Posterior:
    """The same hosts and kinds of question, but every player as quick as the players' mean."""
    common = np.log(np.exp(posterior.skill).mean(axis=1))
    skill = np.broadcast_to(common[:, None], posterior.skill.shape)
    return replace(posterior, skill=skill, average=common, spread=np.zeros_like(common))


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


def _scores(past: League, games: list[Game], reuse_full: bool) -> Iterator[tuple[object, ...]]:
    posteriors: dict[str, Posterior] = {}
    for model in _MODELS:
        # The article's model may have no case for any of a league's games.
        with suppress(InputError):
            posteriors[model] = quick_fit(past, model, reuse_full=reuse_full and model == "current")
    equal = equalised(posteriors["current"]) if "current" in posteriors else None
    solo = [game for game in past.games if not game.has_teams]
    rivals = {method: learn(solo) for method, learn in RIVALS.items()}
    for game in games:
        where, forecasts = (game.season, game.code), {}
        for method, posterior in posteriors.items():
            rng = np.random.default_rng([SEED, game.season, game.episode])
            odds = game_odds(posterior, game, rng)
            yield *where, method, "questions", len(game.winners), log_score(odds, game)
            wins = win_shares(simulate(odds, rng).sum(axis=1)).sum(axis=0)
            # A win that no draw happened to produce is unlikely, not impossible.
            forecasts[method] = (wins + 0.5) / (wins + 0.5).sum()
        if equal:
            odds = game_odds(equal, game, np.random.default_rng([SEED, game.season, game.episode]))
            yield *where, "equal", "questions", len(game.winners), log_score(odds, game)
        if not game.has_teams:
            forecasts |= {method: rival(game.players) for method, rival in rivals.items()}
            outcome = win_shares(np.array(game.scores))
            for method, chances in forecasts.items():
                yield *where, method, "winner", 1, -outcome @ np.log(chances)


def _content(games: Sequence[Game]) -> str:
    """The games as text, without their quirks: a set of those has no steady order."""
    return repr([replace(game, quirks=frozenset()) for game in games])
