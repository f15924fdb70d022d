"""Sentences about a league whose truth depends on its data, however small or new it is."""

import numpy as np
import polars as pl

from quizstats.core.wording import by_evidence, counted, listed
from quizstats.umactually.data import League
from quizstats.umactually.evaluate.holdout import MODELS
from quizstats.umactually.model import Posterior, host_effect

_NO_BACKTEST = "There is no earlier season to predict from yet."


def finding(league: League, rankings: pl.DataFrame, leaderboard: pl.DataFrame) -> str:
    best = rankings.row(0, named=True)
    sentence = (
        f"After {counted(len(league.games), 'game')}, up to {league.games[-1].code}, "
        f"{best['player']} tops the power rankings, with a {best['probability_best']:.0%} chance "
        f"of being the best of {rankings['rank'].count():,} players."
    )
    return f"{sentence} {most_wins(leaderboard)}." if leaderboard.height else sentence


def most_wins(leaderboard: pl.DataFrame) -> str:
    first = leaderboard.filter(rank=1)
    verb = "has" if first.height == 1 else "share"
    return f"{listed(first['player'], most=3)} {verb} the most wins, {first['wins'][0]}"


def movers(moved: pl.DataFrame | None) -> str:
    if moved is None:
        return "These games do not carry on from the article's, so there is nobody to compare."
    top = moved.row(0, named=True)
    games, model = moved.select(pl.col("new_games", "new_model").abs().mean()).row(0)
    return (
        f"{top['player']} has moved furthest, {'up' if top['moved'] > 0 else 'down'} "
        f"{abs(top['moved']):.0f} places in mean rank. On average, new games have moved the "
        f"article's {moved.height} players by {games:.1f} places, and the new model by {model:.1f}."
    )


def hosts(posterior: Posterior) -> str:
    usual, newest = posterior.design.hosts[0], posterior.design.newest_host
    others = [
        host for host in (newest, *posterior.design.hosts) if host_effect(host) in posterior.effects
    ]
    if not others:
        return (
            "Every game so far has had the same host, so there is no change of host to allow for."
        )
    low, middle, high = np.exp(
        -np.quantile(posterior.effects[host_effect(others[0])], [0.975, 0.5, 0.025])
    )
    return (
        f"For the same players, the odds that nobody scores under {others[0]} are {middle:.2f} "
        f"times those under {usual} (95% interval {low:.2f} to {high:.2f})."
    )


def winners(ranking: pl.DataFrame) -> str:
    """From `backtest.ranking`."""
    ours = ranking.filter(method=MODELS["current"])
    if ours.is_empty():
        return _NO_BACKTEST
    games, difference, error = ours.select("games", "difference", "difference_error").row(0)
    verdict = by_evidence(
        -difference,
        error,
        "picks winners better than guessing does",
        "cannot be told from guessing at picking winners",
        "picks winners worse than guessing does",
    )
    return (
        f"Over {counted(games, 'game')} that it had not seen, the current model {verdict}: "
        f"its log loss differs by {_with_error(difference, error)}."
    )


def questions(by_season: pl.DataFrame) -> str:
    """From `backtest.questions_by_season`, whose last row is every season together."""
    if by_season.is_empty():
        return ""
    count, difference, error = by_season.select("questions", "difference", "difference_error").row(
        -1
    )
    verdict = by_evidence(
        difference, error, "does better than", "cannot be told from", "does worse than"
    )
    return (
        f"On {counted(count, 'question')}, the current model {verdict} the article's: its log "
        f"score per question differs by {_with_error(difference, error)}."
    )


def _with_error(value: float, error: float | None) -> str:
    return f"{value:+.3f}".replace("-", "−") + (
        "" if error is None else f", with a standard error of {error:.3f}"
    )
