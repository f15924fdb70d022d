"""Forecasts of a game between any line-up."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from quizstats.core.draws import intervals, win_shares
from quizstats.core.errors import InputError
from quizstats.core.names import name_key, suggestions
from quizstats.core.options import option
from quizstats.core.wording import listed
from quizstats.umactually.data import MAX_QUESTIONS, MAX_SIDES, MAX_TEAM_SIZE, Game
from quizstats.umactually.model import Design, Posterior, shininess
from quizstats.umactually.model.questions import Odds, odds, simulate

SEED = 1


def matchup(
    posterior: Posterior,
    names: Sequence[str],
    *,
    questions: int = 13,
    host: str | None = None,
    newcomers: str | Sequence[str] = (),
) -> pl.DataFrame:
    """Each side's chance of winning (ties split evenly) and its score. `A+B` is a team.

    A name must be a player's or one of `newcomers`, who are drawn from the population.
    """
    posterior.diagnostics.require_passed()
    if not 1 <= questions <= MAX_QUESTIONS:
        raise InputError(
            f"{option('questions')} must be from 1 to {MAX_QUESTIONS}, not {questions}."
        )
    plan = posterior.design
    sides = _line_up(names, plan, [newcomers] if isinstance(newcomers, str) else newcomers)
    host = _host(host, [*plan.hosts, plan.newest_host]) if host else plan.newest_host
    rng = np.random.default_rng(SEED)
    shiny = rng.random((len(posterior.average), questions)) < plan.shiny_share
    scores = simulate(odds(posterior, sides, host, shiny.astype(float), rng), rng).sum(axis=1)
    return pl.DataFrame(score_columns(sides, scores))


def game_odds(posterior: Posterior, game: Game, rng: np.random.Generator) -> Odds:
    """The odds of a real game, with its own line-up, host and kinds of question."""
    shiny = shininess(game, posterior.design.shiny_share)
    return odds(posterior, game.sides, game.host, shiny, rng)


def simulated_scores(
    posterior: Posterior, game: Game, rng: np.random.Generator
) -> NDArray[np.int64]:
    """A real game played again for each draw: draws by sides."""
    posterior.diagnostics.require_passed()
    return np.asarray(simulate(game_odds(posterior, game, rng), rng).sum(axis=1))


def replay(posterior: Posterior, game: Game) -> pl.DataFrame:
    """The forecast of a real game, beside the questions that each side really won."""
    scores = simulated_scores(posterior, game, np.random.default_rng(SEED))
    return pl.DataFrame(score_columns(game.sides, scores) | {"actual": game.tally})


def score_columns(sides: Sequence[Sequence[str]], scores: NDArray[np.int64]) -> dict[str, Any]:
    """A summary of simulated scores, which are draws by sides."""
    return {
        "player": ["+".join(side) for side in sides],
        "win_probability": win_shares(scores).mean(axis=0),
        "expected_score": scores.mean(axis=0),
        **intervals(scores, "median_score"),
    }


def _line_up(names: Sequence[str], plan: Design, newcomers: Sequence[str]) -> list[list[str]]:
    known = {name_key(name): name for name in [*newcomers, *plan.players]}

    def find(name: str) -> str:
        if name_key(name) not in known:
            raise InputError(_unknown(name.strip(), plan))
        return known[name_key(name)]

    sides = [
        [find(n) for n in ([name] if name_key(name) in known else name.split("+"))]
        for name in names
    ]
    if not 2 <= len(sides) <= MAX_SIDES or max(map(len, sides)) > MAX_TEAM_SIZE:
        raise InputError(
            f"A game needs 2 to {MAX_SIDES} sides of up to {MAX_TEAM_SIZE} players. "
            "Give each side separately, and join team mates with +."
        )
    name, count = Counter(name for side in sides for name in side).most_common(1)[0]
    if count > 1:
        raise InputError(f"{name} is in the line-up twice. Name each player once.")
    return sides


def _unknown(name: str, plan: Design) -> str:
    if not name_key(name):
        return "A name in the line-up is empty. Write a team as A+B."
    advice = f"To play them as a newcomer, add {option('newcomers', name)}."
    if name_key(name) in map(name_key, plan.unranked):
        return f"{name} has only scores without questions, so their skill is unknown. {advice}"
    close = suggestions(name, [*plan.players, *plan.unranked])
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    return f"Nobody named {name!r} has played.{hint} {advice}"


def _host(name: str, hosts: Sequence[str]) -> str:
    for host in hosts:
        if name_key(host) == name_key(name):
            return host
    raise InputError(
        f"{name!r} has not hosted a game with questions. The hosts are "
        f"{listed(dict.fromkeys(hosts))}: use one, such as {option('host', hosts[-1])}."
    )
