"""Forecasts of a game between any line-up."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from quizstats.core.draws import intervals, win_shares
from quizstats.core.errors import InputError
from quizstats.core.names import name_key, suggestions
from quizstats.core.wording import listed
from quizstats.umactually.league import MAX_QUESTIONS, MAX_SIDES, MAX_TEAM_SIZE, Game
from quizstats.umactually.model import Posterior, shininess
from quizstats.umactually.questions import Odds, odds, simulate

SEED = 1


def matchup(
    posterior: Posterior,
    names: Sequence[str],
    *,
    questions: int = 13,
    host: str | None = None,
    newcomers: Sequence[str] = (),
) -> pl.DataFrame:
    """Each side's chance of winning (ties split evenly) and its score. `A+B` is a team.

    A name must be a player's or one of `newcomers`, who are drawn from the population.
    """
    if not 1 <= questions <= MAX_QUESTIONS:
        raise InputError(f"A game needs 1 to {MAX_QUESTIONS} questions.")
    sides = _line_up(names, posterior.players, newcomers)
    plan = posterior.design
    host = _host(host, [*plan.hosts, plan.newest_host]) if host else plan.newest_host
    rng = np.random.default_rng(SEED)
    shiny = rng.random((len(posterior.average), questions)) < plan.shiny_share
    scores = simulate(odds(posterior, sides, host, shiny.astype(float), rng), rng).sum(axis=1)
    return score_table(sides, scores)


def game_odds(posterior: Posterior, game: Game, rng: np.random.Generator) -> Odds:
    """The odds of a real game, with its own line-up, host and kinds of question."""
    shiny = shininess(game, posterior.design.shiny_share)
    return odds(posterior, game.sides, game.host, shiny, rng)


def replay(posterior: Posterior, game: Game) -> pl.DataFrame:
    """The forecast of a real game, beside the questions that each side really won."""
    rng = np.random.default_rng(SEED)
    scores = simulate(game_odds(posterior, game, rng), rng).sum(axis=1)
    return score_table(game.sides, scores).with_columns(actual=pl.Series(game.tally))


def score_table(sides: Sequence[Sequence[str]], scores: NDArray[np.int64]) -> pl.DataFrame:
    """A summary of simulated scores, which are draws by sides."""
    return pl.DataFrame(
        {
            "player": ["+".join(side) for side in sides],
            "win_probability": win_shares(scores).mean(axis=0),
            "expected_score": scores.mean(axis=0),
            **intervals(scores, "median_score"),
        }
    )


def _line_up(
    names: Sequence[str], players: Sequence[str], newcomers: Sequence[str]
) -> list[list[str]]:
    known = {name_key(name): name for name in [*newcomers, *players]}

    def find(name: str) -> str:
        if name_key(name) in known:
            return known[name_key(name)]
        close = suggestions(name, players)
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(
            f"Nobody named {name.strip()!r} has played.{hint} "
            "To play a newcomer, name them with --new too."
        )

    sides = [
        [find(n) for n in ([name] if name_key(name) in known else name.split("+"))]
        for name in names
    ]
    if not 2 <= len(sides) <= MAX_SIDES or max(map(len, sides)) > MAX_TEAM_SIZE:
        raise InputError(f"A game needs 2 to {MAX_SIDES} sides of up to {MAX_TEAM_SIZE} players.")
    name, count = Counter(name for side in sides for name in side).most_common(1)[0]
    if count > 1:
        raise InputError(f"{name} is in the line-up twice.")
    return sides


def _host(name: str, hosts: Sequence[str]) -> str:
    for host in hosts:
        if name_key(host) == name_key(name):
            return host
    raise InputError(f"{name!r} has not hosted. The hosts are {listed(dict.fromkeys(hosts))}.")
